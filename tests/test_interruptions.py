"""The smaller commands, on a full disk and killed in mid-write."""

import resource
import shutil
import signal
import sys

import pytest

from tests.commands import ROOT, run
from tests.helpers import contents, folder_of

pytestmark = pytest.mark.slow
COMMANDS = {
    "gradebook": ("marks", "--out", "term.csv"),
    "quiz": ("release", "--roster", "roster.csv", "--out", "quiz"),
    "solution": ("release", "bob"),
    "new": ("own_lab",),
    "init": ("copy",),
}
# Python ignores the signal for a file that is too large. Left alone, it kills us in that write.
START = "import signal; signal.signal(signal.SIGXFSZ, {}); from autograder.cli import main; main()"


def with_room_for(size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    return limit


def files_to_see(folder):
    found = contents(folder).items()
    return {path: data for path, data in found if not any(p[0] == "." for p in path.parts)}


@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_is_half_written_and_a_rerun_finishes(course, tmp_path_factory, command):
    def attempt(folder, handler="signal.SIG_IGN", **options):
        start = (sys.executable, "-B", "-c", START.format(handler))
        return run(
            *start,
            command,
            *COMMANDS[command],
            cwd=folder,
            env={"PYTHONPATH": str(ROOT)},
            **options,
        )

    course.hand_in("ann")
    course.roster("username\nann\n")
    course.grade()
    shutil.copytree(folder_of(course.release), course.root / "release")
    (course.root / "term.csv").write_text("student,total,max_total,pending\n")
    clean = shutil.copytree(course.root, tmp_path_factory.mktemp("clean"), dirs_exist_ok=True)
    attempt(clean)
    before, finished = files_to_see(course.root), files_to_see(clean)
    room = with_room_for(40 if command in ("gradebook", "solution") else 1000)
    assert "too large" in attempt(course.root, status=1, preexec_fn=room).text
    killed = attempt(course.root, "signal.SIG_DFL", status=None, preexec_fn=room)
    assert killed.returncode == -signal.SIGXFSZ
    left = files_to_see(course.root)
    assert left.keys() >= before.keys() and left != finished
    assert all(data in (before.get(path), finished[path]) for path, data in left.items())
    attempt(course.root)
    assert files_to_see(course.root) == finished


def test_a_students_answers_and_progress_outlast_a_full_disk(tiny, tmp_path):
    folder = shutil.copytree(folder_of(tiny) / "student", tmp_path / "work")
    run(sys.executable, "-B", "practice.py", cwd=folder, given="show\n")
    # Python itself can leave half of a .pyc file, so those are made beforehand.
    run(sys.executable, "-m", "compileall", "-q", "checker", cwd=folder)
    before = contents(folder)
    for script in (("practice.py",), ("check.py", "--student", "ann")):
        options = {"given": "show\n", "status": 2, "preexec_fn": with_room_for(40)}
        assert "too large" in run(sys.executable, "-B", *script, cwd=folder, **options).text
        assert contents(folder) == before
