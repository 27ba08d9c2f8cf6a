"""`commits.csv`: which commit was collected from each student."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow
from autograder.gradebook.tables import as_csv, read_table
from autograder.platforms.folders import places_in

FILE_NAME = "commits.csv"
NOT_COLLECTED = "not-collected.csv"  # The same columns, for repositories that could not be fetched.


class Collected(NamedTuple):
    student: str
    repository: str
    commit: str  # Empty if the repository was.


def download(submissions: Path) -> Download | None:
    """What `collect` made. It has already taken the prefix off."""
    if not (submissions / FILE_NAME).is_file():
        return None
    commit_of = {row.student: row.commit for row in read(submissions / FILE_NAME)}
    found = places_in(submissions, "collect")
    places = {replace(row, commit=commit_of.get(row.path, "")): at for row, at in found.items()}
    failed = read(submissions / NOT_COLLECTED) if (submissions / NOT_COLLECTED).exists() else []
    for student, _, commit in failed:
        if all(row.path != student for row in found):
            places[ManifestRow(student, student, "collect", commit=commit, is_fetched=False)] = None
    return Download(places, "")


def joined(folders: Iterable[Path]) -> list[Collected]:
    """A late submission's commit joins the earlier ones."""
    paths = [folder / FILE_NAME for folder in folders]
    return list({row.student: row for p in paths if p.exists() for row in read(p)}.values())


def read(path: Path) -> list[Collected]:
    columns = Collected._fields
    table = read_table(path, columns)
    rows = []
    for line, row in table.rows:
        rows.append(Collected(*(row[table.column(name) or 0] for name in columns)))
        if not re.fullmatch("([0-9a-f]{40})?", rows[-1].commit):
            raise UserError(f"{path}, line {line}: a commit is written as 40 digits and letters.")
    return rows


def as_text(rows: Iterable[Collected]) -> str:
    return as_csv([Collected._fields, *rows])
