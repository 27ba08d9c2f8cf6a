import csv
import json
import os
import shutil
import tarfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.course.audit.solutions import Bench
from autograder.course.load import load_with_settings
from autograder.course.release.build import release
from autograder.course.solution import keys_for
from autograder.grade import Options, grade
from autograder.marking.showing import show_value
from autograder.model.release import open_release
from autograder.sandbox.values import pack, unpack
from autograder.student.sheet import answers_text
from tests.commands import ROOT

DATA = ROOT / "tests/data"
NAMES = ("knn", "pca", "limits")


def program(*names):
    """A program that `.ci/run` installs. Elsewhere, the test is skipped without it."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{names[0]} is not installed")
    assert found, f"{names[0]} is not installed"
    return found


def submit(release, folder, code=None, student=None, **answers):
    """A submission that is right, apart from the code and the answers that are given."""
    student = student or folder.name
    folder.mkdir(parents=True, exist_ok=True)
    source = release.assignment.reference() if code is None else code
    (folder / f"{release.frozen.assignment}.py").write_text(source, "utf-8")
    text = answers_text(release.frozen, student, keys_for(release, student) | answers)
    (folder / "answers.txt").write_text(text, "utf-8")
    return folder


def marked_code(release, launch, code):
    """The items for the reference with some functions replaced. Every example is tried out."""
    source = f"{release.assignment.reference()}\n{code}"
    items = Bench(release, launch).mark(source)
    for item in (item for item in items.values() if item.reasons):
        lost = item.max_score - item.later - item.score
        assert sum(reason.points for reason in item.reasons) == lost
        for example in (r.example for r in item.reasons if r.example and r.example.actual):
            if "random" not in code:
                assert _result_of(source, example.call) == example.actual != example.expected
    return items


def _result_of(source, calls):
    names = {}
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
        return show_value(unpack(pack([eval(call, names) for call in calls.split("\n")][-1])))


def losses(items):
    return {
        name: item.max_score - item.score for name, item in items.items() if item.status != "right"
    }


def recorded(name):
    """Typed answers with their verdicts or meanings. All are synthetic and model-labelled."""
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def release_of(course, name, out, seed=1, settings=None, **options):
    """Released in this process."""
    assignment = load_with_settings(course, name, settings)
    release(
        assignment,
        "2027-spring",
        out,
        seed,
        settings_file=settings.name if settings else "",
        **options,
    )
    return open_release(out)


def folder_of(release):
    return release.assignment.root.parent


def grades(marks):
    with (marks / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def scores(marks):
    """None while a mark is pending."""
    rows = grades(marks)
    assert all(bool(row["score"]) != bool(row["pending"]) for row in rows.values())
    return {name: float(row["score"]) if row["score"] else None for name, row in rows.items()}


def result(marks, student):
    return json.loads((marks / "students" / student / "result.json").read_bytes())


def items(marks, student):
    return {item["id"]: item for item in result(marks, student)["items"]}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def unpack_format_1(name, folder):
    with tarfile.open(DATA / "format-1" / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def unpack_format_3(name, folder):
    with tarfile.open(DATA / "format-3" / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    for path in (folder / "marks/record/origin.json", *folder.glob("course/nbgrader_config.py")):
        replace_in(path, "/ROOT", str(folder))
    return folder


@dataclass
class Course:
    """A class in `root`, marked in this process. With no code to run, that takes a moment."""

    release: object
    root: Path

    @property
    def marks(self):
        return self.root / "marks"

    def hand_in(self, folder, student=None, batch="class", **answers):
        """Answers only, which are right unless they are given. An empty id is left blank."""
        place = self.root / batch / folder
        place.mkdir(parents=True, exist_ok=True)
        student = folder if student is None else student
        typed = keys_for(self.release, student or folder) | answers
        text = answers_text(self.release.frozen, student, typed)
        (place / "answers.txt").write_text(text, "utf-8")
        return place

    def roster(self, text):
        (self.root / "roster.csv").write_text(text, "utf-8")

    def decide(self, *lines):
        self.marks.mkdir(exist_ok=True)
        path = self.marks / "overrides.csv"
        start = path.read_text("utf-8") if path.exists() else "student,item,score,reason\n"
        path.write_text(start + "".join(f"{line}\n" for line in lines), "utf-8")

    def grade(self, batch="class", **options):
        roster = self.root / "roster.csv"
        options = {
            "roster": roster if roster.exists() else None,
            "jobs": 1,
            "unconfined": True,
        } | options
        grade(folder_of(self.release), self.root / batch, self.marks, Options(**options))
        return scores(self.marks)

    def settle(self, student, batch="class"):
        """Add the line that the pending mark shows, and mark again."""
        line = result(self.marks, student)["settle_with"]
        assert line and grades(self.marks)[student]["pending"].endswith(line)
        self.decide(line)
        return self.grade(batch)

    def kinds(self, student):
        return [finding["kind"] for finding in result(self.marks, student)["findings"]]

    def page(self, student):
        return (self.marks / "students" / student / "feedback.html").read_text("utf-8")
