"""CSV files: read as a spreadsheet may have saved them, and written to open safely in one."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from autograder.errors import UserError
from autograder.text import decode, printable

MAX_BYTES = 10_000_000
TITLE_ROWS = 20
_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-+=@])")
Rows = list[tuple[int, list[str]]]  # With their line numbers.


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: Rows
    delimiter: str = ","
    # By line, with their spaces and line breaks. Line 0 is the header.
    as_written: dict[int, list[str]] = field(default_factory=dict)

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that it has, whatever its case and spacing."""
        have = [simplified(heading) for heading in self.headings]
        return next((have.index(name) for name in names if name in have), None)


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_table(path: Path, columns: Collection[str]) -> Table:
    """The header is the first row that has all of `columns`. Titles above it are skipped."""

    def find_header(rows: Rows) -> int | None:
        tops = enumerate(rows[:TITLE_ROWS])
        return next((at for at, (_, row) in tops if {*map(simplified, row)} >= {*columns}), None)

    return read_any_table(path, find_header, f"a header row with {', '.join(columns)}")


def read_any_table(path: Path, find_header: Callable[[Rows], int | None], needs: str) -> Table:
    if not path.is_file():
        raise UserError(f"There is no file called {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    text = decode(path.read_bytes())
    readings = []
    for delimiter in ",;\t|" if "\0" not in text else "":
        written = dict(_rows(path, text, delimiter))
        tidied = ((line, [" ".join(cell.split()) for cell in row]) for line, row in written.items())
        rows = [(line, row) for line, row in tidied if any(row)]
        if (at := find_header(rows)) is not None:
            written[0] = written[rows[at][0]]
            readings.append((rows[at][1], rows[at + 1 :], delimiter, written))
    if not readings:
        raise UserError(f"{path} needs {needs}. Save it as CSV.")
    # A comma inside `Ames, Ann` splits some rows. The true separator splits the header too.
    header, rows, delimiter, written = max(
        readings, key=lambda reading: (len(reading[0]) > 1, len(reading[1]), len(reading[0]))
    )
    _refuse_open_quotes(path, text, delimiter)
    while not header[-1]:
        header.pop()
    for line, row in rows:
        if any(row[len(header) :]):
            raise UserError(
                f"{path}, line {line}, has more cells than the header. Put a cell that holds a "
                "comma inside double quotes."
            )

    def padded(row: list[str]) -> list[str]:
        return (row + [""] * len(header))[: len(header)]

    rows = [(line, padded(row)) for line, row in rows if padded(row) != header]
    return Table(header, rows, delimiter, {line: padded(row) for line, row in written.items()})


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, row) for row in reader)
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


def as_csv(lines: Iterable[Sequence[object]]) -> str:
    return exact_csv([inert(c) if isinstance(c, str) else c for c in row] for row in lines)


def exact_csv(lines: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    # Excel reads accents rightly only after a byte-order mark, which other tools may trip over.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def inert(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    # Some spreadsheets split at semicolons and tabs too, so what follows those must be safe.
    return _FORMULA.sub(r"\1'", printable(cell, 5000))
