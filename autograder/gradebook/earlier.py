"""Opens the record of earlier marks. Marks of format 1 had none, so it is made from their files."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.decisions import decision_key
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.record import (
    RECORD_FILE,
    UNKNOWN_WORK,
    ClassRecord,
    ManifestRow,
    Stamp,
    Standing,
    student_folder,
)
from autograder.marking.parts import mark_on_sheet
from autograder.model.findings import CODE, FILES, RELEASE, TOTAL, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Candidate, Item, Note, Override, Result
from autograder.model.stored import Damaged, read_json
from autograder.model.typed import AnswerFile, Entry
from autograder.output import made_files

# The flags that are not worked out afresh, with the item that each is about.
_KEPT = {
    **dict.fromkeys((Kind.NO_CODE, Kind.NOT_STARTED, Kind.TWO_FILES, Kind.DEFINED_TWICE), CODE),
    **dict.fromkeys((Kind.SHARED_CODE, Kind.NOT_LOADED, Kind.TIMED_OUT), CODE),
    **dict.fromkeys((Kind.NOT_READ, Kind.NO_ANSWERS, Kind.ANSWER_FILE), FILES),
    Kind.WRONG_RELEASE: RELEASE,
    Kind.GRADER_FAULT: TOTAL,
}


class _Override1(Override, frozen=True):
    decided_on: int | None = None


class _Item1(Item, frozen=True):
    override: _Override1 | None = None


class Marks1(msgspec.Struct, frozen=True):
    """A `result.json` of format 1."""

    FORMAT: ClassVar[int] = 1

    student: str
    score: int | None
    flags: tuple[str, ...]
    items: tuple[_Item1, ...]
    release: str = ""
    sheet_of: str = ""
    code_file: str = ""
    answers_file: str = ""
    notes: tuple[Note, ...] = ()
    folder: str = ""


def read_record(marks: Path) -> ClassRecord:
    if (marks / RECORD_FILE).exists():
        return read_json(marks / RECORD_FILE, ClassRecord)
    if RECORD_FILE in made_files(marks):
        raise UserError(f"{marks / RECORD_FILE} is missing. Restore it, or use a new folder.")
    rows, standings, release = [], {}, ""
    for path in sorted(marks.glob("students/*/result.json")):
        student = path.parent.name
        key = f"{UNKNOWN_WORK}{hashlib.sha256(student.encode()).hexdigest()[:16]}"
        row = ManifestRow(student, student.rstrip("+"), "folders", digest=key, members=(student,))
        try:
            old = read_json(path, Marks1)
        except Damaged:
            rows.append(replace(row, has_work=True))
            continue
        release, standings[student] = old.release, _standing(old)
        attempted = (item for item in old.items if item.status != "not attempted")
        parts = tuple(dict.fromkeys(item.handed_in_as for item in attempted))
        if old.folder or parts or _kinds(old).keys() & {Kind.NOT_READ, Kind.GRADER_FAULT}:
            rows.append(replace(row, path=old.folder or student, has_work=bool(parts), parts=parts))
    return ClassRecord(ClassRecord.FORMAT, release, _shared_prefix(rows), tuple(rows), standings)


def result_from_format_1(release: Release, marks: Path, row: ManifestRow) -> Result:
    """Its overrides are undone, since `overrides.csv` applies them again."""
    old = read_json(marks / student_folder(row.members[0]) / "result.json", Marks1)
    code = tuple(_automatic(item) for item in old.items if item.part == "code")
    entries = {
        cell.name: Entry(
            cell.typed, cell.line or 0, cell.message if cell.status == "unreadable" else ""
        )
        for item in old.items
        for cell in item.cells
    }
    # Held answers were stored with no marks, but what was typed is enough to mark them.
    answers = mark_on_sheet(release, AnswerFile(old.answers_file, entries), old.sheet_of)
    holding = {Kind.WRONG_RELEASE, Kind.GRADER_FAULT, *([] if row.has_work else [Kind.NOT_READ])}
    findings = (
        Finding(Kind(kind), details, _KEPT[Kind(kind)], holds=kind in holding)
        for kind, details in _kinds(old).items()
        if kind in _KEPT
    )
    return Result(
        format=Result.FORMAT,
        code=(Candidate(old.code_file, code, old.notes),),
        answers=(answers,),
        about_files=tuple(findings),
    )


def held_in_format_1(marks: Path) -> set[str]:
    """Those whose number was only a flag's placeholder, since no mark could be pending."""
    doubts = {Kind.UNKNOWN, Kind.HELD, Kind.WRONG_RELEASE, Kind.TWO_SUBMISSIONS}
    paths = () if (marks / RECORD_FILE).exists() else marks.glob("students/*/result.json")
    return {path.parent.name for path in paths if doubts & _kinds(read_json(path, Marks1)).keys()}


def read_final_mark(folder: Path) -> FinalMark:
    """For marks that are used without marking again."""
    return read_json(folder / "result.json", FinalMark, {1: _final_mark_from_format_1})


def _final_mark_from_format_1(data: bytes) -> FinalMark:
    old = msgspec.json.decode(data, type=Marks1)
    fields = msgspec.json.decode(data) | {"findings": [], "decisions": [], "provenance": {}}
    pending = _kinds(old).get(Kind.UNKNOWN, "")
    added = {"pending": pending, "settle_with": "", "override": None, "folder": old.folder}
    return msgspec.convert(fields | added, FinalMark)


def _kinds(old: Marks1) -> dict[str, str]:
    """Format 1 stored its findings only as `kind: details`."""
    return {kind: details for kind, _, details in (flag.partition(": ") for flag in old.flags)}


def _automatic(item: Item) -> Item:
    return (
        replace(item, score=item.override.automatic_score, override=None) if item.override else item
    )


def _standing(old: Marks1) -> Standing:
    stamps = {
        decision_key(item.id, item.score, item.override.reason): Stamp("", item.override.decided_on)
        for item in old.items
        if item.override
    }
    return Standing(old.score, {item.id: item.score for item in old.items}, stamps)


def _shared_prefix(rows: list[ManifestRow]) -> str:
    """A prefix that was taken off just one folder was a guess, and is not kept."""
    found = Counter(
        row.path.removesuffix(row.name) for row in rows if row.path.endswith(f"-{row.name}")
    )
    return next((start.rstrip("-") for start, count in found.most_common(1) if count > 1), "")
