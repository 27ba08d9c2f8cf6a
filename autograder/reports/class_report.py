"""`index.html`: what a TA must look at, and what the class needs taught again."""

import statistics
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from autograder.answers.numbers import NEAR_MISSES
from autograder.hints.clue import OVERWRITES
from autograder.hints.relations import RESHAPED, ROUNDED
from autograder.marking.follow_through import SIGN_MISMATCH
from autograder.model.findings import Kind
from autograder.model.points import scaled
from autograder.model.release import Frozen
from autograder.reports.feedback import STAFF_COPY
from autograder.reports.html import templates
from autograder.reports.item_figures import item_figures
from autograder.reports.summary import Summary, by_cause

MISTAKES_SHOWN = 8  # In code, and again in questions.


def page(
    frozen: Frozen,
    rows: Sequence[Summary],
    left_out: Sequence[str] = (),
    keys_withheld: bool = False,
) -> str:
    name = STAFF_COPY if keys_withheld else "feedback.html"
    marked = [row for row in rows if row.took_part]
    scores = [row.score or 0 for row in marked]
    edges = [scaled(tenths, 10, frozen.out_of) for tenths in range(11)]
    bands = Counter(min(bisect(edges, score), 10) - 1 for score in scores)
    settled = [row for row in rows if row.marked]
    functions = set(frozen.functions)
    questions = set(frozen.points_by_item()) - functions
    return templates.get_template("index.html").render(
        frozen=frozen,
        rows=rows,
        left_out=left_out,
        keys_withheld=keys_withheld,
        scores=scores,
        mean=statistics.fmean(scores or [0]),
        median=statistics.median(scores or [0]),
        bands=[(edges[band], edges[band + 1], bands[band]) for band in range(10)],
        tallest=max(bands.values(), default=1),
        items=item_figures(frozen, rows),
        pending=by_cause(rows, lambda row: row.doubts[:1]),
        flagged=by_cause(rows, lambda row: row.remarks),
        to_mark=Counter(f.item for row in rows for f in row.findings if f.kind == Kind.TO_MARK),
        sections=_by_section(rows),
        mistakes={
            "In code": _commonest(settled, functions, _code_hints(frozen)),
            "In questions": _commonest(settled, questions, _question_hints(frozen)),
        },
        link=lambda student: f"students/{quote(student, safe='')}/{name}",
    )


def _by_section(rows: Sequence[Summary]) -> dict[str, list[Summary]]:
    """Groups of two or three are no use as headings."""
    sections: dict[str, list[Summary]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.section):
        sections[row.section].append(row)
    return sections if 8 * len(sections) <= len(rows) else {"": list(rows)}


def _commonest(
    rows: Sequence[Summary], items: set[str], hints: dict[str, str]
) -> list[tuple[str, str, dict[str, str]]]:
    """Each mistake, with its hint, and who made it in which item."""
    made: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        for name, item in row.mistakes:
            if item in items:
                made[name].setdefault(row.student, item)
    names = sorted(made, key=lambda name: (-len(made[name]), name))[:MISTAKES_SHOWN]
    return [(name, hints.get(name, ""), made[name]) for name in names]


def _code_hints(frozen: Frozen) -> dict[str, str]:
    known = [mistake for exercise in frozen.exercises for mistake in exercise.mistakes]
    of_results = {m.name: f"The result {m.hint}" for m in (ROUNDED, RESHAPED)}
    return of_results | {m.name: m.hint for m in (OVERWRITES, *reversed(known))}


def _question_hints(frozen: Frozen) -> dict[str, str]:
    cells = [c for q in frozen.variants for c in q.cells]
    hints = {slip.name: slip.hint for cell in cells for slip in cell.slips}
    return hints | dict([*NEAR_MISSES.values(), SIGN_MISMATCH])
