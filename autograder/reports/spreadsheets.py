"""`grades.csv` and `changes.csv`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.model.release import Frozen
from autograder.reports.rows import Row
from autograder.text import printable


def grades(frozen: Frozen, rows: Sequence[Row], roster_headings: Sequence[str]) -> str:
    items = frozen.points_by_item()
    ours = ["student", "score", "max_score", "flags", *items]
    extra = [f"roster {h}" if h.casefold() in ours else h for h in roster_headings]
    lines: list[list[object]] = [[*ours[:4], *extra, *items]]
    for row in rows:
        cells = row.roster_cells or [""] * len(extra)
        start = [row.student, row.score, sum(items.values()), "; ".join(row.flags)]
        lines.append([*start, *cells, *map(row.scores.get, items)])
    return as_csv(lines)


def changes(rows: Sequence[Row]) -> str:
    lines = [(row.student, *change) for row in rows for change in row.changes]
    return as_csv([("student", "item", "before", "after"), *lines])


def as_csv(lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in line] for line in lines)
    # Excel reads accents rightly only after a byte-order mark, which other tools may trip over.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split at semicolons and tabs too, so what follows those must be safe.
    return _FORMULA.sub(r"\1'", printable(cell, 5000))


_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-+=@])")
