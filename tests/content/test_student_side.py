"""Each assignment, in a student's own check and tutor."""

import json
import shutil
import sys

import pytest

from autograder.course.made_up import write_class
from autograder.course.release.public import as_students_have_it
from autograder.marking.mark import mark
from autograder.model.stored import read_json
from autograder.student.plain_text import plain_text
from autograder.student.practice import Attempt, Bank, next_question
from autograder.submission.files import read_submission
from tests.helpers import NAMES, folder_of, run


@pytest.mark.parametrize("name", NAMES)
def test_public_verdicts_are_the_same_on_push_and_for_staff(live, launch, tmp_path, name):
    staff = live(name)
    write_class(staff, tmp_path, 10, accidents=False)
    for work in tmp_path.iterdir():
        submission = read_submission(work, staff)
        results = [mark(r, submission, launch) for r in (staff, as_students_have_it(staff))]
        for ours, theirs in zip(*(result.items for result in results), strict=True):
            if not ours.stood_in and not theirs.stood_in:
                verdicts = [c.passed_public for c in ours.checks if c.passed_public is not None]
                assert verdicts == [check.passed for check in theirs.checks]
            for a, b in zip(ours.cells, theirs.cells, strict=True) if ours.part == "A" else ():
                assert "follow-through" in a.message or (a.score, a.status) == (b.score, b.status)


@pytest.mark.parametrize("name", NAMES)
def test_the_tutor_through_a_dozen_questions_and_a_restart(live, tmp_path, name):
    folder = shutil.copytree(folder_of(live(name)) / "student", tmp_path / "work")
    bank, attempts, lines, hints = read_json(folder / "checker/practice.json", Bank), [], [], []
    for number in range(12):
        question, cell = next_question(bank, attempts)
        slip = cell.slips[0] if number in (1, 6) and cell.slips else None
        lines.append("what??\n" * (number % 4 == 0) + f"{slip.key if slip else cell.key}\n")
        hints += [slip.hint] if slip else []
        attempts.append(Attempt(cell.name, question.title, question.kind == "concept", not slip))
    said = "".join(
        run(sys.executable, "practice.py", cwd=folder, given="".join(some)).text
        for some in (lines[:7], lines[7:])
    )
    flat = " ".join(said.split())
    assert hints and all(hint in flat for hint in hints)
    assert said.count("Right. It was read as") == 12 - len(hints)
    assert "Here is a similar one" in said
    assert (flat.count("costs nothing"), said.count("Strengths:"), said.count("Working:")) == (
        3,
        2,
        12,
    )
    assert "Question 13" in said and "Which one is right?" in said
    assert len(json.loads((folder / ".practice-progress.json").read_bytes())["attempts"]) == 12
    for question in bank.questions:
        for text in (question.statement, *(cell.working for cell in question.cells)):
            assert not set(plain_text(text)) & set("\\${}"), text
