"""What `grade` says when it has finished."""

from collections.abc import Sequence
from pathlib import Path

from autograder.model.findings import Kind
from autograder.reports.summary import Summary
from autograder.text import log_safe, plural

_MOST_LISTED = 30


def sum_up(rows: Sequence[Summary], out: Path, overrides: Path) -> str:
    waiting = [row for row in rows if row.pending]
    flagged = [row for row in rows if row.remarks and not row.doubts]
    changed = [row for row in rows if row.changes and row.changes[0][1] != row.score]
    lines = [
        f"Marked {plural(len(rows), 'student')}; {len(flagged)} flagged; {len(waiting)} pending."
    ]
    lines += _some([f"  - {log_safe(row.student)}: {_kinds(row)}" for row in flagged])
    if changed:
        lines.append(
            f"Marks changed for {plural(len(changed), 'student')}; see {out / 'changes.csv'}."
        )
        lines += _some([_change(row) for row in changed])
    if to_mark := sum(f.kind == Kind.TO_MARK for row in rows for f in row.findings):
        lines.append(f"Written answers that wait for a marker: {to_mark}.")
    if doubtful := [row for row in waiting if row.doubts]:
        lines.append(f"Pending marks have no score. Each shows a line for {overrides}.")
        lines += _some([_pending(row) for row in doubtful])
    if waiting or flagged:
        verb = "decide" if waiting else "look at"
        lines.append(f"To {verb} them in your browser, run: autograder review {out}")
    lines.append(f"Open {out / 'index.html'}. The marks are in {out / 'grades.csv'}.")
    return "\n".join(lines)


def _kinds(row: Summary) -> str:
    return ", ".join(dict.fromkeys(finding.kind for finding in row.remarks))


def _change(row: Summary) -> str:
    before, after = ("pending" if score is None else score for score in row.changes[0][1:])
    return f"  - {log_safe(row.student)}: {before} -> {after}"


def _pending(row: Summary) -> str:
    why, line = log_safe(row.why_pending, 2000), log_safe(row.settle_with, 2000)
    return f"  - {log_safe(row.student)}: {why}\n      {line}"


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines if more <= 0 else [*lines[:_MOST_LISTED], f"  and {more} more"]
