"""`grades.csv` and `changes.csv`."""

from collections.abc import Sequence

from autograder.gradebook.tables import as_csv
from autograder.model.release import Frozen
from autograder.reports.summary import Summary


def grades(frozen: Frozen, rows: Sequence[Summary], roster_headings: Sequence[str]) -> str:
    items = frozen.points_by_item()
    ours = ["student", "score", "max_score", "flags", "pending", *items]
    extra = [f"roster {h}" if h.casefold() in ours else h for h in roster_headings]
    lines: list[list[object]] = [[*ours[:5], *extra, *items]]
    for row in rows:
        cells = row.roster_cells or [""] * len(extra)
        start = [row.student, row.score, sum(items.values()), "; ".join(row.flags), row.pending]
        lines.append([*start, *cells, *map(row.scores.get, items)])
    return as_csv(lines)


def changes(rows: Sequence[Summary]) -> str:
    lines = [(row.student, *change) for row in rows for change in row.changes]
    return as_csv([("student", "item", "before", "after"), *lines])
