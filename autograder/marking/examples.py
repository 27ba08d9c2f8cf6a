"""Marks a cell that asks for any example."""

from collections.abc import Iterator

from sympy import Rational

from autograder.answers.forms import Answer, Side
from autograder.answers.numbers import Match, match_number
from autograder.answers.reading import Number
from autograder.definitions.questions import Cell
from autograder.model.release import FrozenCell
from autograder.model.result import CellResult

_LARGEST_DENOMINATOR = 100


def judge_example(cell: FrozenCell, answer: Answer, rule: Cell) -> CellResult:
    assert rule.accepts
    for side in answer.judged:
        if not any(rule.accepts(cell.form.value(each)) for each in _readings(side)):
            gives = answer.impossible or (rule.gives(cell.form.value(side)) if rule.gives else "")
            message = f"This example does not do what the question asks. {gives}".strip()
            return CellResult(cell.name, 0, cell.points, "wrong", "", answer.read_as, message)
    return CellResult(cell.name, cell.points, cell.points, "right", "", answer.read_as, "Right.")


def _readings(side: Side) -> Iterator[Side]:
    """As typed; then with fractions that round to its decimals, such as 44/3 for 14.67."""
    yield side
    if isinstance(side, str):
        return
    for bottom in range(3, _LARGEST_DENOMINATOR + 1) if any(map(_may_be_rounded, side)) else ():
        near = tuple(_nearest(n, bottom) if _may_be_rounded(n) else n for n in side)
        if all(match_number(n, x.value) is Match.RIGHT for n, x in zip(side, near, strict=True)):
            yield near


def _may_be_rounded(number: Number) -> bool:
    """2.50 is a half, and not something that rounds to a half."""
    return number.places is not None and number.value.q > 4


def _nearest(number: Number, bottom: int) -> Number:
    return Number(Rational((number.value * bottom + Rational(1, 2)) // 1, bottom), number.shown)
