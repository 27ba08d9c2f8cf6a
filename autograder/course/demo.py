"""`autograder demo`: the main job, from release to marks, on a made-up class."""

from pathlib import Path

from autograder.course.load import load_from_course
from autograder.course.made_up import write_class
from autograder.course.release.build import release
from autograder.grade import Options, grade
from autograder.gradebook.results import Track
from autograder.model.release import open_release
from autograder.output import updating, write
from autograder.reports.summary import Summary
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.sandbox.launch import Unconfined

CLASS_SIZE = 30


def run_demo(name: str, out: Path, track: Track) -> list[Summary]:
    with updating(out, "demo") as update:
        write(
            update.new / "README.txt", "Every submission here is made up. Open marks/index.html.\n"
        )
    release(load_from_course(name), "made-up-term", out / "release")
    with updating(out / "submissions", "demo") as update:
        write_class(open_release(out / "release"), update.new, CLASS_SIZE)
        empty = [path.name for path in update.new.iterdir() if not any(path.iterdir())]
    for student in empty:
        (out / "submissions" / student).mkdir(exist_ok=True)
    with best_launcher() as launch:
        options = Options(unconfined=launch is Unconfined)
    return grade(out / "release", out / "submissions", out / "marks", options, track)
