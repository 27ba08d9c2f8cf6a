"""Files of format 1 must open for ever. Never regenerate `data/format-1`."""

import hashlib
import json
import re
import shutil

import pytest

from autograder import definitions
from autograder.model.release import open_release
from tests.commands import autograder
from tests.helpers import (
    DATA,
    NAMES,
    Course,
    grades,
    items,
    replace_in,
    result,
    scores,
    unpack_format_1,
)

GRADE = ("grade", "release", "class", "--out", "marks")
# Each of these had a number, and now waits for a person. `nick` picks a classmate's whole sheet.
NOW_PENDING = {"made-up-09-copied-sheet", "wrong-release", "nickname"}
AS_BEFORE = (
    "made-up-09-copied-sheet,part_b,reject,x",
    "wrong-release,release,reject,x",
    "nickname,part_b,accept,x",
)
# These make one slip in several cells of a question, and each cell was charged for it.
REFUNDS = {
    "pca": {
        ("made-up-07", "covariance_matrix"): 2,
        ("made-up-08", "principal_directions"): 3,
        ("made-up-10-stubs", "principal_directions"): 2,
    }
}


def verdicts(marks):
    fields = ("score", "status", "mistake")
    return {
        (student, name): [item[field] for field in fields]
        for student in grades(marks)
        for name, item in items(marks, student).items()
    }


def old_scores(marks):
    return {student: int(row["score"]) for student, row in grades(marks).items()}


def test_the_tiny_class_keeps_its_marks_but_for_one_slip_that_now_costs_half(tmp_path):
    old = shutil.copytree(DATA / "format-1/tiny", tmp_path / "old")
    before = verdicts(old / "marks")
    assert "ann: 61 -> 75" in autograder(*GRADE, cwd=old).text
    assert verdicts(old / "marks") == before | {("ann", "total"): [15, "partial", "drops-the-last"]}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("with_work", [pytest.param(True, marks=pytest.mark.slow), False])
def test_a_real_class_keeps_its_marks_whether_marked_again_or_carried_over(
    tmp_path, name, with_work
):
    unpack_format_1(name, tmp_path)
    course = Course(open_release(tmp_path / "release"), tmp_path)
    before, totals = verdicts(course.marks), old_scores(course.marks)
    for (student, item), points in REFUNDS.get(name, {}).items():
        score, _, mistake = before[student, item]
        before[student, item] = [score + points, "partial", mistake]
        totals[student] += points
    for folder in [] if with_work else list((tmp_path / "class").iterdir()):
        if folder.name != "made-up-01":
            shutil.rmtree(folder)
    found = course.grade(unconfined=False, jobs=None)
    waiting = {student for student, score in found.items() if score is None}
    assert waiting == NOW_PENDING - (set() if with_work else {"nickname"})
    course.decide(*AS_BEFORE)
    found, after = course.grade(), verdicts(course.marks)
    for (student, item), (score, status, mistake) in before.items():
        # Wrong code that is marked again gets today's part marks, which are never fewer here.
        if with_work and item in course.release.assignment.exercises() and status != "right":
            assert after[student, item][0] >= score and after[student, item][1] != "right"
            totals[student] += after[student, item][0] - score
            before[student, item] = [*after[student, item][:2], mistake]
    assert (found, after) == (totals, before)
    assert totals["just-inside"] == 100 > totals["just-outside"]
    assert not any("old override" in row["flags"] for row in grades(course.marks).values())
    course.decide("made-up-09-copied-sheet,part_b,accept,y")
    assert course.grade()["made-up-09-copied-sheet"] > totals["made-up-09-copied-sheet"]


@pytest.mark.parametrize("name", NAMES)
def test_a_release_of_format_1_gives_everybody_the_sheet_that_it_gave(pinned, name):
    stored = json.loads((pinned(name).assignment.root / "release.json").read_bytes())
    frozen = pinned(name).frozen
    for student in ("ann", "Zoë", "s1234567"):
        digest = hashlib.sha256(f"{stored['id']}:{student.casefold()}".encode()).hexdigest()
        sheet = stored["sheets"][int(digest, 16) % len(stored["sheets"])]
        assert [q.statement for q in frozen.sheet_for(student)] == [q["statement"] for q in sheet]


def test_a_decision_outlasts_a_run_without_the_work(tmp_path):
    unpack_format_1("pca", tmp_path)
    course = Course(open_release(tmp_path / "release"), tmp_path)
    for batch, student in (("late", "made-up-03"), ("again", "accepted")):
        shutil.copytree(tmp_path / "class" / student, tmp_path / batch / student)
        assert course.grade(batch)["accepted"] == 100


def test_a_damaged_result_of_format_1_loses_nobody(tmp_path):
    old = shutil.copytree(DATA / "format-1/tiny", tmp_path / "old")
    shutil.copytree(old / "marks/students/ann", old / "marks/students/bob")
    made = json.loads((old / "marks/autograder-files.json").read_bytes())
    made["files"].append("students/bob/result.json")
    (old / "marks/autograder-files.json").write_text(json.dumps(made))
    for student in ("ann", "bob"):
        (old / "marks/students" / student / "result.json").write_text('{"format": 1, "stu')
    autograder(*GRADE, cwd=old)
    assert scores(old / "marks") == {"ann": 75, "bob": None}


def test_every_name_that_a_stored_course_imports_is_offered_by_definitions(pinned):
    sources = [p.read_text("utf-8") for n in NAMES for p in pinned(n).assignment.root.rglob("*.py")]
    lines = re.findall(r"(?m)^from autograder\S* import (.*)", "\n".join(sources))
    imported = {name for line in lines for name in line.split(", ")}
    assert len(imported) >= 21 and imported <= set(definitions.__all__)


def test_a_newer_format_is_named_and_not_misread(tmp_path):
    old = shutil.copytree(DATA / "format-1/tiny", tmp_path / "old")
    replace_in(old / "class/ann/answers.txt", "format: 1", "format: 2")
    autograder(*GRADE, cwd=old)
    assert "format 2" in grades(old / "marks")["ann"]["pending"]
    replace_in(old / "release/staff/release.json", '"format":1', '"format":99')
    assert "Install a newer autograder" in autograder(*GRADE, cwd=old, status=1).text


def test_a_result_says_what_made_it(course):
    course.hand_in("ann")
    course.grade()
    made_by = result(course.marks, "ann")["provenance"]
    assert autograder("--version").stdout.split() == ["autograder", made_by["engine"]]
    assert all(made_by.values())
