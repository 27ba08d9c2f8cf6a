"""A student's own folder, used as the README says."""

import ast
import re
import shutil
import signal
import subprocess
import sys

import pytest

from autograder.course.audit import specimens
from autograder.course.audit.solutions import Bench
from autograder.course.release.public import as_students_have_it
from tests.commands import run, script
from tests.helpers import folder_of, replace_in, submit


@pytest.fixture
def folder(knn, tmp_path):
    return shutil.copytree(folder_of(knn) / "student", tmp_path / "my work")


def test_a_student_with_only_the_requirements(knn, folder, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")

    def python(*arguments, **options):
        return run(tmp_path / "venv/bin/python", *arguments, cwd=folder, **options).text

    assert "pip install -r requirements.txt" in python("check.py", status=1)
    python("-m", "pip", "install", "-q", "--no-compile", "-r", "requirements.txt")
    said = python("check.py", "--student", "Ann-Lee", status=1)
    assert "You have 0 of the 61 points" in said and "Next: distance (knn.py, line" in said
    assert knn.frozen.sheet_for("ann-lee")[0].statement in (folder / "SHEET.md").read_text("utf-8")
    assert python("explore.py").count("Yours will appear when") == 3

    wrong = "print('my note')\nreturn sum((given[0] - given[1]) ** 2)"
    submit(
        knn, folder, specimens.with_body(knn.assignment.reference(), "distance", wrong), "Ann-Lee"
    )
    said = python("check.py", "distance", status=1)
    assert "forgot-root" in said and "| my note" in said
    said = python("-m", "pytest", "-k", "distance", status=1)
    assert "forgot-root" in said and "checker" not in said

    submit(knn, folder, student="Ann-Lee")
    assert "Everything is done" in python("check.py")
    assert " passed" in python("-m", "pytest")
    python("explore.py")
    assert len(list((folder / "my-figures").glob("*.png"))) == 3
    submit(knn, folder, student="Ann-Lee", regress_mean="1 1/2")
    assert "could mean" in python("check.py", status=1)


def test_a_traceback_shows_only_the_students_lines(knn, folder):
    submit(
        knn, folder, "def helper(x):\n    return x[99]\ndef distance(a, b):\n    return helper(a)"
    )
    said = script("check.py", "distance", cwd=folder, status=1).text
    assert re.findall(r"line \d+: .*", said) == ["line 4: return helper(a)", "line 2: return x[99]"]
    said = run(sys.executable, "-m", "pytest", "-k", "detour", cwd=folder, status=1).text
    assert "IndexError" in said and "checker" not in said


def test_hypothesis_shrinks_a_live_failure(knn, folder):
    submit(knn, folder, specimens.with_body(knn.assignment.reference(), "distance", "return -1"))
    options = ("-k", "live and detour", "--hypothesis-seed=0")
    said = run(sys.executable, "-m", "pytest", *options, cwd=folder, status=1).text
    assert re.search(r"Smallest failing call: distance\(np.array\(\[-?\d\.\d\]\), ", said)


def test_asking_for_a_sheet_never_changes_an_answer(knn, folder):
    path = folder / "answers.txt"
    replace_in(path, "distance_2d: ", "distance_2d: √5 # my note")
    replace_in(path, "best_k: \n", "")
    path.write_bytes(path.read_text("utf-8").encode("utf-16"))
    script("check.py", "--student", "ann", cwd=folder, status=1)
    replace_in(path, "best_k: ", "best_k: 3")
    before = path.read_bytes()
    assert "distance_2d: √5 # my note" in before.decode()
    script("check.py", "--student", "ann", cwd=folder, status=1)
    assert "other numbers" in script("check.py", "--student", "bob", cwd=folder, status=2).text
    assert path.read_bytes() == before


def test_on_push_a_caller_is_told_what_to_mend_first(knn, launch):
    source = specimens.with_body(knn.assignment.reference(), "majority_vote", "return 0")
    item = Bench(as_students_have_it(knn), launch).mark(source)["knn_classify"]
    assert item.message.startswith("It calls majority_vote, which is not right yet. Mend that")


def test_the_check_works_with_nothing_that_only_posix_has(knn, folder, tmp_path):
    """The platform is renamed, and POSIX's modules and calls are removed, in both processes."""
    pretend = (
        "import os, signal, subprocess, sys, numpy, tempfile\n"
        "sys.platform = 'other'\n"
        "sys.modules.update(dict.fromkeys(['resource', 'fcntl', 'pwd', 'termios', 'pty']))\n"
        "del os.fork, os.killpg, os.sysconf, os.sched_getaffinity, signal.setitimer, signal.alarm\n"
    )
    start = folder / "checker/autograder/__init__.py"
    start.write_text(pretend + start.read_text())
    submit(
        knn, folder, specimens.with_body(knn.assignment.reference(), "normalise", "while 1: pass")
    )
    said = run(sys.executable, "check.py", cwd=folder, status=1, env={"PYTHONIOENCODING": "cp1252"})
    assert "You have 57 of the 61" in said.text and "timed out" in said.text
    for path in (folder / "checker").rglob("*.py"):
        for call in (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call)):
            # A distribution's `read_text` takes a name, and always reads UTF-8.
            method = getattr(call.func, "attr", "")
            if method == "write_text" or (method == "read_text" and not call.args):
                assert "encoding" in [keyword.arg for keyword in call.keywords], path


def test_ctrl_c_leaves_the_tutor_cleanly(folder):
    pipe = subprocess.PIPE
    command = [sys.executable, "practice.py"]
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe) as tutor:
        seen = b""
        while not seen.endswith(b"\n> "):
            seen += tutor.stdout.read(1) or pytest.fail(seen.decode())
        tutor.send_signal(signal.SIGINT)
        said, errors = tutor.communicate()
    assert (tutor.returncode, errors) == (0, b"")
    assert b"saved" in said


def test_checking_one_function_names_the_helper_that_is_wrong(knn, folder):
    submit(
        knn, folder, specimens.with_body(knn.assignment.reference(), "majority_vote", "return 0")
    )
    said = script("check.py", "knn_classify", cwd=folder, status=1).text
    assert "It calls majority_vote, which is not right yet" in said and "mend majority_vote" in said
