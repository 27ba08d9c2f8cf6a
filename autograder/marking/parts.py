"""Marks an answer file: Part A, Part B on one sheet, and written answers. It runs no code."""

from collections.abc import Container
from typing import Literal

from msgspec.structs import replace

from autograder.marking.follow_through import CellMarker
from autograder.marking.weights import weighted
from autograder.model.findings import ANSWERS, PART_B, RELEASE, Finding, Kind
from autograder.model.points import Points
from autograder.model.release import Release, Sheet, Variant, WrittenQuestion
from autograder.model.result import Candidate, CellResult, Item, Note, Status, total
from autograder.model.typed import SHEET_FILE, AnswerFile, Entry
from autograder.text import comparable, plural, printable

MAX_WRITTEN = 100_000
_ID_CHANGED = (
    "Your Part B questions are for {shown}, but this file says {now}, who gets other numbers. If "
    "you have answered some of those, put `student: {shown}` back: staff can still tell whose "
    "work it is. If not, delete {sheet} and run: python check.py --student {now}"
)
_NOT_UNICODE = (
    "{file} was not saved as UTF-8, so a sign in this answer could not be read. In your editor, "
    "choose Save As, and then the encoding UTF-8."
)


def mark_answers(
    release: Release, answers: AnswerFile, only: Container[str] | None = None
) -> Candidate:
    """On the sheet that the file names. If the sheet beside it would earn more, a TA decides."""
    named, shown = answers.student, answers.sheet_shown
    marked = mark_on_sheet(release, answers, named or shown, only)
    if not named or not shown or comparable(named) == comparable(shown):
        return marked
    if not release.is_staff:
        advice = _ID_CHANGED.format(shown=shown, now=named, sheet=SHEET_FILE)
        return replace(marked, notes=(*marked.notes, Note(answers.file, None, advice)))
    other = mark_on_sheet(release, answers, shown, only)
    if total(other.items) <= total(marked.items):
        return marked
    details = (
        f"{answers.file} names {named}, and {SHEET_FILE} names {shown}. Part B earns "
        f"{part_b_score(marked)} on the sheet of {named}, and {part_b_score(other)} on that "
        f"of {shown}"
    )
    return replace(
        other, findings=(*other.findings, Finding(Kind.HELD, details, PART_B, holds=True))
    )


def mark_on_sheet(
    release: Release, answers: AnswerFile, sheet_of: str, only: Container[str] | None = None
) -> Candidate:
    frozen, items = release.frozen, []
    parts: dict[Literal["A", "B"], Sheet] = {"A": frozen.part_a, "B": frozen.sheet_for(sheet_of)}
    for part, sheet in parts.items():
        for number, question in enumerate(sheet, 1):
            if only is None or question.name in only:
                item = mark_question(release, question, part, answers)
                item = weighted(item, question.worth)
                items.append(replace(item, title=f"{part}{number}. {item.title}"))
    for number, asked in enumerate(frozen.written, 1):
        if only is None or asked.name in only:
            items.append(_written(release, asked, f"W{number}. {asked.title}", answers))
    notes = [Note(answers.file, bad.line, bad.message) for bad in answers.bad_lines]
    findings = [
        Finding(Kind.ANSWER_FILE, note.text, bad.cell or ANSWERS)
        for bad, note in zip(answers.bad_lines[:3], notes, strict=False)
    ]
    findings += [
        Finding(Kind.TO_MARK, f"{item.title} waits for a marker", item.id, holds=True)
        for item in items
        if item.status == "to mark"
    ]
    if mismatch := _release_mismatch(release, answers):
        notes.append(Note(answers.file, None, f"{mismatch[0].upper()}{mismatch[1:]}."))
        if answers.given:
            findings.append(Finding(Kind.WRONG_RELEASE, mismatch, RELEASE, holds=True))
    for cell in (cell for item in items for cell in item.cells if cell.status == "unreadable"):
        if answers.is_unicode or cell.typed.isascii():
            findings.append(Finding(Kind.UNREADABLE, f"{cell.name} could not be read", cell.name))
        else:
            notes.append(Note(answers.file, cell.line, _NOT_UNICODE.format(file=answers.file)))
            details = f"{answers.file} is not saved as UTF-8, so {cell.name} could not be read"
            findings.append(Finding(Kind.NOT_READ, details, cell.name, holds=True))
    return Candidate(answers.file, (*items,), (*notes,), (*findings,), answers, sheet_of)


def _written(release: Release, asked: WrittenQuestion, title: str, answers: AnswerFile) -> Item:
    """Only a person can mark it, unless it is blank."""
    entry = answers.entries.get(asked.name, Entry("", 0))
    status: Status = (
        "not attempted" if not entry.text else "to mark" if release.is_staff else "read"
    )
    message = "" if entry.text else "No answer yet."
    words = plural(len(entry.text.split()), "word") if entry.text else ""
    typed = printable(entry.text, MAX_WRITTEN)
    cell = CellResult(
        asked.name, 0, asked.worth, status, typed, words, message, line=entry.line or None
    )
    later = 0 if release.is_staff else asked.worth
    return Item(
        asked.name,
        "written",
        0,
        asked.worth,
        status,
        None,
        message,
        title,
        "W",
        later,
        cell.line,
        cells=(cell,),
    )


def part_b_score(marked: Candidate) -> Points:
    return total(item for item in marked.items if item.part == "B")


def _release_mismatch(release: Release, answers: AnswerFile) -> str:
    if answers.format > AnswerFile.FORMAT:
        return f"the answers have format {answers.format}, which needs a newer autograder"
    if answers.release.casefold() not in ("", release.frozen.id):
        return (
            f"the `release:` line says {answers.release}, but these questions are release "
            f"{release.frozen.id}. It is a typing slip, or the answers are for other numbers"
        )
    return ""


def mark_question(
    release: Release, question: Variant, part: Literal["A", "B"], answers: AnswerFile
) -> Item:
    marker = CellMarker(release, question)
    cells = tuple(marker.mark(cell, answers) for cell in question.cells)
    score, statuses = total(cells), {cell.status for cell in cells}
    first = next((c for c in cells if c.status not in ("right", "read")), cells[0])
    status: Status = "partial" if score else "wrong"
    if len(statuses) == 1:
        status = first.status
    elif not score and "wrong" not in statuses:
        status = "unreadable" if "unreadable" in statuses else "partial"
    return Item(
        question.name,
        question.kind,
        score,
        question.points,
        status,
        next((cell.mistake for cell in cells if cell.mistake), None),
        first.message if len(statuses) == 1 else f"{first.name}: {first.message}",
        title=question.title,
        part=part,
        later=sum(cell.points for cell in question.cells if cell.key is None),
        line=first.line,
        cells=cells,
    )
