"""`commits.csv`: which commit was collected from each student."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UserError
from autograder.gradebook.tables import read_table
from autograder.reports.spreadsheets import as_csv

FILE_NAME = "commits.csv"
NOT_COLLECTED = "not-collected.csv"  # The same columns, for repositories that could not be fetched.


class Collected(NamedTuple):
    student: str
    repository: str
    commit: str  # Empty if the repository was.


def read(path: Path) -> list[Collected]:
    columns = Collected._fields
    table = read_table(path, lambda names: names.issuperset(columns), ", ".join(columns))
    rows = []
    for line, row in table.rows:
        rows.append(Collected(*(row[table.column(name) or 0] for name in columns)))
        if not re.fullmatch("([0-9a-f]{40})?", rows[-1].commit):
            raise UserError(f"{path}, line {line}: a commit is written as 40 digits and letters.")
    return rows


def as_text(rows: Iterable[Collected]) -> str:
    return as_csv([Collected._fields, *rows])
