"""The one marking path. The student's check, Actions, `grade` and nbgrader all come here."""

import re
from collections.abc import Container
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from msgspec.structs import replace

from autograder.marking.code import mark_code
from autograder.marking.code_flags import code_flags
from autograder.marking.parts import mark_question
from autograder.model.findings import Flag
from autograder.model.release import Release, Sheet
from autograder.model.result import Item, Note, Result, total
from autograder.model.stored import FORMAT
from autograder.sandbox.launch import Launcher
from autograder.submission.answer_file import AnswerFile
from autograder.submission.files import SHEET_FILE, Submission

_ID_CHANGED = (
    "Your Part B questions are for {shown}, but this file says {now}, who gets other numbers. If "
    "you have answered some of those, put `student: {shown}` back: staff can still tell whose "
    "work it is. If not, delete {sheet} and run: python check.py --student {now}"
)


@dataclass(frozen=True)
class Owner:
    """Whose submission it is, as staff know it. Ids are compared in lower case."""

    id: str
    other_ids: frozenset[str] = frozenset()
    class_ids: Container[str] = frozenset()
    may_use_any_sheet: bool = False


def mark(
    release: Release,
    submission: Submission,
    owner: Owner,
    launch: Launcher,
    only: Container[str] | None = None,
) -> Result:
    frozen, answers = release.frozen, submission.answers
    items, notes = mark_code(release, submission.script, launch, only)
    flags = list(submission.flags)
    if submission.script:
        flags += code_flags(submission.script, frozen.stubs, items, notes)
    if about_answers := [Note(answers.file, *problem) for problem in answers.problems]:
        flags.append(Flag.ANSWER_FILE.saying(f"{about_answers[0].text}"))
    notes += about_answers

    claimed = answers.student
    if (shown := submission.sheet_shown) and shown.casefold() != claimed.casefold():
        if not release.is_staff:
            advice = _ID_CHANGED.format(shown=shown, now=claimed, sheet=SHEET_FILE)
            notes.append(Note(answers.file, None, advice))
        elif _earned(release, shown, answers) > _earned(release, claimed, answers):
            claimed = shown
    sheet_of = claimed or owner.id
    part_a = _mark_part(release, frozen.part_a, "A", answers)
    part_b = _mark_part(release, frozen.sheet_for(sheet_of), "B", answers)
    if any(cell.status == "unreadable" for item in part_a + part_b for cell in item.cells):
        flags.append(Flag.UNREADABLE.saying("some answers could not be read"))
    if mismatch := _release_mismatch(release, answers):
        flags.append(Flag.WRONG_RELEASE.saying(f"{mismatch}"))
        notes.append(Note(answers.file, None, mismatch))
        part_a, part_b = ([_held(item, mismatch) for item in part] for part in (part_a, part_b))
    elif claimed or any(item.status != "not attempted" for item in part_b):
        flag, is_held = _sheet_mismatch(release, answers, claimed, owner)
        flags += [flag] if flag else []
        if is_held:
            message = "These answers name another student's sheet, so a TA will look at them."
            part_b = [_held(item, message) for item in part_b]
    items += [item for item in part_a + part_b if only is None or item.id in only]
    return Result(
        FORMAT,
        owner.id,
        frozen.assignment,
        frozen.term,
        total(items),
        sum(item.max_score for item in items),
        tuple(flags),
        tuple(items),
        frozen.id,
        sheet_of,
        submission.script.file if submission.script else "",
        answers.file,
        tuple(notes),
    )


def _mark_part(
    release: Release, questions: Sheet, part: Literal["A", "B"], answers: AnswerFile
) -> list[Item]:
    items = (mark_question(release, question, part, answers) for question in questions)
    return [replace(item, title=f"{part}{n}. {item.title}") for n, item in enumerate(items, 1)]


def _release_mismatch(release: Release, answers: AnswerFile) -> str | None:
    if answers.format > FORMAT:
        return f"The answers have format {answers.format}, which needs a newer autograder."
    if answers.release and not _is_meant_for(answers.release.casefold(), release.frozen.id):
        return (
            f"The answers were written for release {answers.release}, not {release.frozen.id}, "
            "so their numbers differ and they were not marked."
        )
    return None


def _is_meant_for(typed: str, release_id: str) -> bool:
    """A stray key press spoils an id. It does not make it another release's."""
    if re.fullmatch(f"[0-9a-f]{{{len(release_id)}}}", typed):
        return typed == release_id
    return SequenceMatcher(None, typed, release_id).ratio() > 0.8


def _earned(release: Release, student: str, answers: AnswerFile) -> int:
    """What the answers earn on that student's sheet."""
    return total(_mark_part(release, release.frozen.sheet_for(student), "B", answers))


def _sheet_mismatch(
    release: Release, answers: AnswerFile, claimed: str, owner: Owner
) -> tuple[str | None, bool]:
    """A flag for the TA, and whether Part B is held."""
    if not claimed:
        details = f"Part B names no student, so the sheet of {owner.id} was used"
        return Flag.NO_ID.saying(details), False
    if claimed.casefold() in (owner.id.casefold(), *owner.other_ids) or owner.may_use_any_sheet:
        return None, False
    details = (
        f"{'Part B' if claimed == answers.student else SHEET_FILE} names {claimed}. It earns "
        f"{_earned(release, claimed, answers)} on that sheet, and "
        f"{_earned(release, owner.id, answers)} on the sheet of {owner.id}"
    )
    is_held = claimed.casefold() in owner.class_ids
    return (Flag.HELD if is_held else Flag.OTHER_ID).saying(details), is_held


def _held(item: Item, message: str) -> Item:
    cells = tuple(
        replace(cell, score=0, status="held", message="", mistake=None) for cell in item.cells
    )
    return replace(item, score=0, status="held", mistake=None, message=message, cells=cells)
