"""Kills, full disks, other people's folders and oversized input."""

import os
import resource
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograder.course.audit.specimens import with_body
from tests.commands import AUTOGRADER, autograder, run
from tests.helpers import DATA, contents, folder_of, grades, replace_in, scores, submit

pytestmark = pytest.mark.slow


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def marked_once(tiny, tmp_path):
    for name in ("ann", "bob"):
        submit(tiny, tmp_path / "class" / name)
    command = ("grade", folder_of(tiny), tmp_path / "class", "--out", tmp_path / "marks")
    autograder(*command)
    return command, tmp_path / "marks"


def test_marking_twice_gives_the_same_files_confined_or_not(marked_once):
    command, marks = marked_once
    before = contents(marks)
    shutil.rmtree(marks)
    autograder(*command, "--jobs", 1, "--unconfined")
    assert contents(marks) == before


@pytest.mark.parametrize("options", [("--jobs", "2"), ("--jobs", "1"), ("--unconfined",)])
def test_a_killed_grade_leaves_no_worker_and_the_old_marks(tiny, tmp_path, marked_once, options):
    command, marks = marked_once
    before = contents(marks)
    spins = "while True: pass"
    submit(tiny, tmp_path / "class/bob", with_body(tiny.assignment.reference(), "average", spins))
    (tmp_path / "tmp").mkdir()
    process = psutil.Popen(
        [sys.executable, "-m", "autograder", *command, *options],
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.DEVNULL,
    )

    def is_spinning(member):
        """Only a worker or its server is in the temporary folder, and only a loop takes so long."""
        with suppress(psutil.Error):
            return Path(member.cwd()).parent == tmp_path / "tmp" and member.cpu_times().user > 1

    wait_until(lambda: any(map(is_spinning, process.children(recursive=True))))
    family = process.children(recursive=True)
    process.kill()
    process.wait()

    def is_gone(member):
        with suppress(psutil.NoSuchProcess):
            return member.status() == psutil.STATUS_ZOMBIE
        return True

    assert family
    wait_until(lambda: all(map(is_gone, family)))
    assert before.items() <= contents(marks).items()
    submit(tiny, tmp_path / "class/bob", own_sum="")
    autograder(*command)
    assert scores(marks) == {"ann": 100, "bob": 90}


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))


def test_a_write_that_fails_changes_nothing(tiny, tmp_path, marked_once):
    command, marks = marked_once
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    again = ("release", "tiny", "--term", "2027-spring", "--out", out)
    submit(tiny, tmp_path / "class/ann", sum="")
    for arguments, folder in ((command, marks), (again, out)):
        before = contents(folder)
        options = {"cwd": DATA / "tiny-course", "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
        assert (
            "too large"
            in run(*AUTOGRADER, *arguments, status=1, preexec_fn=no_room, **options).text
        )
        assert contents(folder) == before


def test_no_command_writes_over_a_folder_that_it_did_not_make(tiny, tmp_path, marked_once):
    command, marks = marked_once
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/tiny.py").write_text("precious")
    release = ("release", "tiny", "--term", "t", "--out")
    for arguments in (release, command[:-1], ("init",), ("solution", folder_of(tiny))):
        autograder(*arguments, tmp_path / "mine", status=1, cwd=DATA / "tiny-course")
        assert contents(tmp_path / "mine") == {Path("tiny.py"): b"precious"}
    assert "did not make" in autograder(*release, marks, status=1, cwd=DATA / "tiny-course").text


def test_marks_for_another_release_are_not_replaced(knn, marked_once):
    command, marks = marked_once
    before = contents(marks)
    assert "another release" in autograder("grade", folder_of(knn), *command[2:], status=1).text
    assert contents(marks) == before


def test_a_fault_of_ours_fails_the_command_and_is_not_a_zero(tiny, tmp_path):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    replace_in(out / "staff/reference/tiny/content.py", "own_sum / 7", "no_such_name")
    submit(tiny, tmp_path / "class/ann", own_sum="5", own_mean="5/7")
    submit(tiny, tmp_path / "class/bob")
    autograder("grade", out, tmp_path / "class", "--out", tmp_path / "marks", status=1)
    rows = grades(tmp_path / "marks")
    assert (rows["ann"]["score"], rows["bob"]["score"]) == ("", "100")
    assert rows["ann"]["pending"].startswith("grader fault")
    (tmp_path / "marks/overrides.csv").write_text(
        "student,item,score,reason\nann,total mark,90,By hand"
    )
    autograder("grade", out, tmp_path / "class", "--out", tmp_path / "marks")
    assert scores(tmp_path / "marks") == {"ann": 90, "bob": 100}


def test_oversized_input_is_refused_under_a_cap_on_memory_and_time(tiny, tmp_path):
    work = tmp_path / "class"
    for name, file in (("code", "tiny.py"), ("answers", "answers.txt"), ("notebook", "tiny.ipynb")):
        with (submit(tiny, work / name) / file).open("ab") as opened:
            opened.truncate(10**10)
    submit(tiny, work / "one-answer", own_sum="9" * 90_000)
    submit(
        tiny,
        work / "result",
        with_body(tiny.assignment.reference(), "average", "return [0] * 10**7"),
    )
    submit(tiny, work / "nesting", f"{tiny.assignment.reference()}\nx = {'(' * 100_000}\n")
    submit(tiny, work / "repeats", tiny.assignment.reference() + "def average(:\n" * 30_000)
    (work / "bomb").mkdir()
    with zipfile.ZipFile(
        work / "bomb/work.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as bomb:
        for number in range(4):
            bomb.writestr(f"{number}/tiny.ipynb", bytes(101_000_000))
    (submit(tiny, work / "lines") / "answers.txt").write_text("x: 1\n" * 19_000)

    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    run(*AUTOGRADER, "grade", folder_of(tiny), work, "--out", tmp_path / "marks", preexec_fn=capped)
    rows = grades(tmp_path / "marks")
    assert all("over the limit" in rows[name]["flags"] for name in ("code", "answers", "notebook"))
    assert all("over the limit" in rows[name]["pending"] for name in ("code", "answers", "bomb"))
    deserved = {
        "one-answer": 90,
        "result": 70,
        "nesting": 100,
        "repeats": 100,
        "lines": 60,
        "notebook": 100,
    }
    assert {name: int(rows[name]["score"]) for name in deserved} == deserved


def test_a_regrade_keeps_commits_and_follows_a_new_prefix(tiny, tmp_path):
    marks, header = tmp_path / "marks", "student,repository,commit\n"
    for work, name in (("first", "hw-ann"), ("late", "hw-bob")):
        submit(tiny, tmp_path / work / name)
        (tmp_path / work / "commits.csv").write_text(f"{header}{name},{name},{'a' * 40}\n")
        autograder("grade", folder_of(tiny), tmp_path / work, "--out", marks)
    assert (marks / "commits.csv").read_text().count("a" * 40) == 2
    autograder("grade", folder_of(tiny), tmp_path / "late", "--out", marks, "--prefix", "hw")
    assert set(scores(marks)) == {"hw-ann", "bob"}
