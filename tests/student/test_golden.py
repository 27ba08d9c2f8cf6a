"""What a student reads, word for word. To accept a change: UPDATE_GOLDEN=1 pytest -k golden"""

import os
import shutil
import sys

import pytest
from bs4 import BeautifulSoup

from tests.commands import autograder, run, script
from tests.helpers import DATA, folder_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("golden")]
WIDTH = {"COLUMNS": "80"}
STUDENTS = ("made-up-08", "made-up-10-stubs", "made-up-12-crash", "made-up-13-syntax-error")


def compare(name, text):
    path = DATA / "golden" / name
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.fixture(scope="module")
def term(knn, tmp_path_factory):
    """The stored class, marked again on the release that has today's checker."""
    root = shutil.copytree(folder_of(knn).parent, tmp_path_factory.mktemp("golden") / "term")
    autograder("grade", "release", "class", "--out", "marks", "--roster", "roster.csv", cwd=root)
    return root


def test_the_files_that_a_student_starts_with(term, tmp_path):
    folder = shutil.copytree(term / "release/student", tmp_path / "work")
    said = run(
        sys.executable, "check.py", "--student", "ann", cwd=folder, status=1, env=WIDTH
    ).stdout
    compare("check-start.txt", said)
    for name in ("README.md", "SHEET.md", "answers.txt"):
        compare(name, (folder / name).read_text("utf-8"))


@pytest.mark.parametrize("student", STUDENTS)
def test_the_check(term, tmp_path, student):
    folder = shutil.copytree(term / "release/student", tmp_path / "work")
    shutil.copytree(term / "class" / student, folder, dirs_exist_ok=True)
    said = script("check.py", cwd=folder, status=1, env=WIDTH).stdout
    compare(f"check-{student}.txt", said)


@pytest.mark.parametrize("student", [*STUDENTS, "made-up-09-copied-sheet"])
def test_the_feedback(term, student):
    page = (term / "marks/students" / student / "feedback.html").read_text("utf-8")
    lines = BeautifulSoup(page, "html.parser").body.get_text().split("\n")
    compare(
        f"feedback-{student}.txt", "".join(f"{line.strip()}\n" for line in lines if line.strip())
    )
