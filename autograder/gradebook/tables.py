"""Reads a CSV file as a spreadsheet may have saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from autograder.errors import UserError
from autograder.text import decode

MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[tuple[int, list[str]]]  # With their line numbers.

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that it has, whatever its case and spacing."""
        have = [simplified(heading) for heading in self.headings]
        return next((have.index(name) for name in names if name in have), None)


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_table(path: Path, is_header: Callable[[set[str]], object], needs: str) -> Table:
    """The header is the first row that `is_header` accepts. Titles above it are skipped."""
    if not path.is_file():
        raise UserError(f"There is no file called {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    text = decode(path.read_bytes())
    readings = []
    for delimiter in ",;\t|":
        rows = list(_rows(path, text, delimiter))
        for at, (_, row) in enumerate(rows[:20]):
            if is_header({simplified(cell) for cell in row}):
                readings.append((row, rows[at + 1 :], delimiter))
                break
    if not readings:
        raise UserError(f"{path} needs a header row with {needs}. Save it as CSV.")
    header, rows, delimiter = max(readings, key=lambda reading: len(reading[0]))
    _refuse_open_quotes(path, text, delimiter)
    while not header[-1]:
        header.pop()
    for line, row in rows:
        if any(row[len(header) :]):
            raise UserError(
                f"{path}, line {line}, has more cells than the header. Put a cell that holds a "
                "comma inside double quotes."
            )
    padded = [(line, (row + [""] * len(header))[: len(header)]) for line, row in rows]
    return Table(header, [(line, row) for line, row in padded if any(row) and row != header])


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader)
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}, cannot be read: {error}.") from error


def _refuse_open_quotes(path: Path, text: str, delimiter: str) -> None:
    """A cell may run over several lines, but a forgotten quote must not swallow other rows."""
    lines = text.split("\n")
    ends = [0, *(line for line, _ in _rows(path, text, delimiter))]
    for start, end in pairwise(ends):
        row = csv.reader(lines[start:end], delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            if end - start > 1:
                next(row)
        except csv.Error:
            raise UserError(f'{path}, line {start + 1}, has a " that is not closed.') from None
