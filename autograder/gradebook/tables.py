"""CSV files: read as a spreadsheet may have saved them, and written to open safely in one."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from autograder.errors import UserError
from autograder.text import decode, printable

MAX_BYTES = 10_000_000
TITLE_ROWS = 20
_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-+=@])")
Rows = list[tuple[int, list[str]]]  # With their line numbers.
FindHeader = Callable[[Rows], int | None]
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: Rows
    delimiter: str = ","
    # By line, with their spaces and line breaks. Line 0 is the header.
    as_written: dict[int, list[str]] = field(default_factory=dict)
    header_line: int = 1

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that it has, whatever its case and spacing."""
        have = [simplified(heading) for heading in self.headings]
        return next((have.index(name) for name in names if name in have), None)


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_table(path: Path, columns: Collection[str], text: str | None = None) -> Table:
    """The header is the first row that has all of `columns`. Titles above it are skipped."""

    def find_header(rows: Rows) -> int | None:
        tops = enumerate(rows[:TITLE_ROWS])
        return next((at for at, (_, row) in tops if {*map(simplified, row)} >= {*columns}), None)

    text = decode(read_bytes(path)) if text is None else text
    # Only a separator that splits the header is worth trying on a long file.
    tops = {each: islice(_tidied(_rows(path, text, each)), TITLE_ROWS) for each in _DELIMITERS}
    fitting = [each for each in tops if "\0" not in text and find_header([*tops[each]]) is not None]
    return _as_table(path, text, fitting, find_header, f"a header row with {', '.join(columns)}")


def read_any_table(path: Path, find_header: FindHeader, needs: str) -> Table:
    text = decode(read_bytes(path))
    return _as_table(path, text, _DELIMITERS if "\0" not in text else "", find_header, needs)


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file called {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    return path.read_bytes()


def _tidied(rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    tidied = ((line, [" ".join(cell.split()) for cell in row]) for line, row in rows)
    return ((line, row) for line, row in tidied if any(row))


def _as_table(
    path: Path, text: str, delimiters: Iterable[str], find_header: FindHeader, needs: str
) -> Table:
    readings = []
    for delimiter in delimiters:
        written = dict(_rows(path, text, delimiter))
        rows = list(_tidied(written.items()))
        if (at := find_header(rows)) is not None:
            written[0] = written[rows[at][0]]
            readings.append((rows[at][1], rows[at + 1 :], delimiter, written, rows[at][0]))
    if not readings:
        raise UserError(f"{path} needs {needs}. Save it as CSV.")
    # A comma inside `Ames, Ann` splits some rows. The true separator splits the header too.
    header, rows, delimiter, written, header_line = max(
        readings, key=lambda reading: (len(reading[0]) > 1, len(reading[1]), len(reading[0]))
    )
    _refuse_open_quotes(path, text, delimiter, sorted({0, *written}))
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
    return Table(
        header, rows, delimiter, {line: padded(row) for line, row in written.items()}, header_line
    )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, row) for row in reader)
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}, cannot be read: {error}.") from error


def _refuse_open_quotes(path: Path, text: str, delimiter: str, ends: list[int]) -> None:
    """A cell may run over several lines, but a forgotten quote must not swallow other rows."""
    lines = text.split("\n")
    for start, end in ((start, end) for start, end in pairwise(ends) if end - start > 1):
        row = csv.reader(lines[start:end], delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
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


def as_typed(cell: str) -> str:
    """Undoes `inert`."""
    return re.sub(r"(^|;)'(?=[\s\"]*[-+=@])", r"\1", cell) if "'" in cell else cell
