"""`autograder demo`: the main job, from release to marks, on a made-up class."""

from collections.abc import Callable
from pathlib import Path

from autograder.course.load import load_from_course
from autograder.course.made_up import write_class
from autograder.course.release.build import release
from autograder.grade import Options, grade
from autograder.gradebook.results import Track
from autograder.model.release import open_release
from autograder.output import updating, write
from autograder.reports.summary import Summary
from autograder.sandbox.confinement.forkserver import CannotConfine

CLASS_SIZE = 30


def run_demo(name: str, out: Path, track: Track, say: Callable[[str], None]) -> list[Summary]:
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
    folders = out / "release", out / "submissions", out / "marks"
    try:
        return grade(*folders, Options(), track)
    except CannotConfine as error:
        say(f"Code cannot be confined here ({error.args[0]}). This is ours, so it is run anyway.")
        return grade(*folders, Options(unconfined=True), track)
