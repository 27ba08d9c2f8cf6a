"""What `grade` says when it has finished."""

from collections.abc import Sequence
from pathlib import Path

from autograder.reports.summary import Summary
from autograder.text import log_safe, plural

_MOST_LISTED = 30


def sum_up(rows: Sequence[Summary], out: Path, overrides: Path) -> str:
    waiting = [row for row in rows if row.pending]
    flagged = [row for row in rows if row.flags and not row.pending]
    changed = [row for row in rows if row.changes and row.changes[0][1] != row.score]
    lines = [
        f"Marked {plural(len(rows), 'student')}; {len(flagged)} flagged; {len(waiting)} pending."
    ]
    lines += _some([f"  - {log_safe(row.student)}: {', '.join(row.kinds)}" for row in flagged])
    if changed:
        lines.append(
            f"Marks changed for {plural(len(changed), 'student')}; see {out / 'changes.csv'}."
        )
        lines += _some([_change(row) for row in changed])
    if waiting:
        lines.append(f"Pending marks have no score. Decide each in {overrides}, and mark again.")
        lines += _some([_pending(row) for row in waiting])
    lines.append(f"Open {out / 'index.html'}. The marks are in {out / 'grades.csv'}.")
    return "\n".join(lines)


def _change(row: Summary) -> str:
    before, after = ("pending" if score is None else score for score in row.changes[0][1:])
    return f"  - {log_safe(row.student)}: {before} -> {after}"


def _pending(row: Summary) -> str:
    why, line = log_safe(row.why_pending, 2000), log_safe(row.settle_with, 2000)
    return f"  - {log_safe(row.student)}: {why}\n      {line}"


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines if more <= 0 else [*lines[:_MOST_LISTED], f"  and {more} more"]
