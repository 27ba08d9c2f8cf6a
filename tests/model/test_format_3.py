"""What version 0.2.0 stored must open for ever. Never regenerate `data/format-3`."""

import shutil

import pytest

from autograder.model.release import open_release
from tests.commands import autograder
from tests.helpers import grades, items, scores, unpack_format_3
from tests.platforms.outside import table_in
from tests.review.conftest import Server

# Out of 105. Late work loses 10% or 25% of that, and `hal` has a written answer that waits.
STORED = {
    **dict.fromkeys(["ann@u.example", "fay@u.example", "gus@u.example"], 105),
    **dict.fromkeys(["cy@u.example", "di@u.example"], 95),
    "bob@u.example": 94 - 10.5,
    "ed@u.example": 75,
    "hal@u.example": None,
    "ivy": 105 - 26.25,
    "jo@u.example": 0,
    "kim@u.example": 94.5,
}


def verdicts(marks):
    return {
        (student, name): (item["score"], item["status"], item["mistake"], item.get("ticks"))
        for student in grades(marks)
        for name, item in items(marks, student).items()
    }


@pytest.mark.parametrize("given", [["download.zip"], ["late"], ["download.zip", "late"]], ids=str)
def test_a_class_keeps_its_marks_and_decisions_whichever_work_is_given_again(tmp_path, given):
    marks = unpack_format_3("tiny", tmp_path) / "marks"
    before, upload = verdicts(marks), table_in(marks / "upload/grades.csv")
    assert scores(marks) == STORED
    for submissions in given:
        autograder("grade", "release", submissions, "--out", "marks", cwd=tmp_path)
    assert (scores(marks), verdicts(marks)) == (STORED, before)
    assert table_in(marks / "upload/grades.csv") == upload
    assert not any("old override" in row["flags"] for row in grades(marks).values())


def test_its_marks_can_be_reviewed_and_joined_without_being_marked_again(tmp_path):
    marks = unpack_format_3("tiny", tmp_path) / "marks"
    server = Server(marks)
    assert "Checked by a TA" in server.ask("decisions")[1]
    server.set("hal@u.example", "when", 1)
    server.stop()
    assert scores(marks) == STORED | {"hal@u.example": 104}
    autograder("gradebook", marks, "--out", tmp_path / "term.csv")
    totals = {row[0]: float(row[-3]) for row in table_in(tmp_path / "term.csv")[1:]}
    assert totals == scores(marks)


@pytest.mark.parametrize("name", ["regression", "tally"])
def test_classes_libraries_and_text_are_marked_as_they_were(tmp_path, name):
    marks = unpack_format_3(name, tmp_path) / "marks"
    before = scores(marks), verdicts(marks)
    autograder("grade", "release", "class", "--out", "marks", cwd=tmp_path)
    assert (scores(marks), verdicts(marks)) == before


def test_a_release_can_be_mended_and_keeps_its_sheets_and_cases(tmp_path):
    out = unpack_format_3("tiny", tmp_path) / "release"
    before = open_release(out).frozen
    for top in ("assignments", "reference"):
        shutil.copytree(out / "staff" / top, tmp_path / "course" / top)
    autograder("release", "tiny", "--term", before.term, "--out", out, cwd=tmp_path / "course")
    after = open_release(out).frozen
    assert (after.id, after.pools, after.exercises) == (before.id, before.pools, before.exercises)
