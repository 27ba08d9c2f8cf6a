"""`grades.csv` and `changes.csv`."""

from collections.abc import Container, Iterable, Sequence

from autograder.gradebook.tables import as_csv
from autograder.model.release import Frozen
from autograder.reports.summary import Summary


def grades(frozen: Frozen, rows: Sequence[Summary], roster_headings: Sequence[str]) -> str:
    items = frozen.points_by_item()
    first = ["student", "score", "max_score", "flags", "pending"]
    late = ["raw_score", "days_late", "late_penalty", "platform_lateness"]
    extra = apart_from([*first, *late, *items], roster_headings)
    lines: list[list[object]] = [[*first, *late, *extra, *items]]
    for row in rows:
        start = [row.student, row.score, frozen.out_of, "; ".join(row.flags), row.pending]
        start += [row.raw_score, row.days_late, row.late_penalty, row.platform_lateness]
        cells = row.person.cells if row.person else [""] * len(extra)
        lines.append([*start, *cells, *map(row.scores.get, items)])
    return as_csv(lines)


def apart_from(ours: Container[str], roster_headings: Iterable[str]) -> list[str]:
    return [f"roster {each}" if each.casefold() in ours else each for each in roster_headings]


def changes(rows: Sequence[Summary]) -> str:
    lines = [(row.student, *change) for row in rows for change in row.changes]
    return as_csv([("student", "item", "before", "after"), *lines])
