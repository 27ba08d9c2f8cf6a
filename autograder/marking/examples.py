"""Marks a cell that asks for any example."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from sympy import Rational

from autograder.answers.forms import Answer, Side
from autograder.answers.numbers import Match, match_number
from autograder.answers.reading import Number
from autograder.definitions.questions import Cell, in_symbols
from autograder.marking.comparing import WRONG_SHAPE
from autograder.model.release import FrozenCell
from autograder.model.result import CellResult

_LARGEST_DENOMINATOR = 100


def judge_example(cell: FrozenCell, answer: Answer, rule: Cell) -> CellResult:
    assert rule.accepts
    for side in answer.judged:
        values = (in_symbols(cell.form.value(each), rule.symbols) for each in _readings(side))
        if not any(_outcome(rule.accepts, value) for value in values):
            value = in_symbols(cell.form.value(side), rule.symbols)
            gives = answer.impossible or (rule.gives and _outcome(rule.gives, value)) or ""
            message = f"This example does not do what the question asks. {gives}".strip()
            return CellResult(cell.name, 0, cell.points, "wrong", "", answer.read_as, message)
    return CellResult(cell.name, cell.points, cell.points, "right", "", answer.read_as, "Right.")


def _outcome(function: Callable[[Any], object], value: Any) -> object:
    """None if the author's function has no answer for this value, as with 1/0."""
    with suppress(*WRONG_SHAPE):
        return function(value) or None
    return None


def _readings(side: Side) -> Iterator[Side]:
    """As typed; then with fractions that round to its decimals, such as 44/3 for 14.67."""
    yield side
    if not isinstance(side, tuple):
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
