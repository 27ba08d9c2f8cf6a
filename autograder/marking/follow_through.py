"""Marks a question's cells in order, following the student's roundings, signs and slips."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import product

from msgspec.structs import replace
from sympy import Rational

from autograder.answers.exact import Unreadable
from autograder.answers.forms import (
    Answer,
    Form,
    Side,
    VectorForm,
    match_sides,
    opposite,
    read_answer,
)
from autograder.answers.numbers import Match, match_number
from autograder.answers.reading import Number
from autograder.definitions.questions import Cell, Numbers, Question, written
from autograder.marking.cells import judge_answer
from autograder.marking.comparing import WRONG_SHAPE
from autograder.model.release import FrozenCell, Release, Variant
from autograder.model.result import CellResult
from autograder.model.typed import AnswerFile
from autograder.text import printable

_LARGEST_DENOMINATOR = 100
_SHORT_DECIMAL = "If this is rounded, give at least 2 decimal places."
_UNEQUAL = "The sides of = are not equal, so this cannot be right. Write just your final answer."
SIGN_MISMATCH = (
    "hand-sign-mismatch",
    "Either sign of the direction is right, but this answer must use the sign that you chose.",
)


class _Basis(StrEnum):
    """What a right answer was worked from, and what the student is told."""

    EXACT = "Right."
    ROUNDED = "Right, working from your own earlier values."
    MISTAKEN = "This follows correctly from your earlier answer, so it earns follow-through marks."


@dataclass
class _Values:
    """What a later cell may take this one to be."""

    exact: list[str]  # The key, in the student's choice of sign.
    accepted: list[Side] = field(default_factory=list)
    mistaken: list[Side] = field(default_factory=list)


def keys_that_follow(release: Release, question: Variant) -> Iterator[tuple[FrozenCell, list[str]]]:
    """Each cell that follows from others, worked from their keys. `verify` compares these."""
    marker = CellMarker(release, question)
    marker.values = {cell.name: _Values([str(cell.key)]) for cell in question.cells}
    return ((c, list(marker.follow(c, lambda values: []))) for c in question.cells if c.uses)


class CellMarker:
    def __init__(self, release: Release, question: Variant) -> None:
        self.release, self.question = release, question
        self.cells = {cell.name: cell for cell in question.cells}
        self.values: dict[str, _Values] = {}

    @cached_property
    def rules(self) -> dict[str, Cell]:
        """The cells as their author wrote them. Most right answers never need this."""
        questions = self.release.assignment.declared(Question)
        build = next(q.build for q in questions if q.name == self.question.name)
        numbers = Numbers(random.Random(0), self.question.numbers)
        return {cell.name: cell for cell in build(numbers)[1]}

    def mark(self, cell: FrozenCell, answers: AnswerFile) -> CellResult:
        entry = answers.entries.get(cell.name)
        typed, line = (entry.text, entry.line) if entry else ("", None)
        blank = CellResult(cell.name, 0, cell.points, "not attempted", message="No answer yet.")
        if isinstance(cell.key, str):
            self.values[cell.name] = _Values(self.exact_keys(cell))
        try:
            if entry and entry.problem:
                raise Unreadable(entry.problem)
            result = self.judge(cell, read_answer(typed, cell.form)) if typed else blank
        except Unreadable as error:
            result = replace(blank, status="unreadable", message=printable(str(error)))
        return replace(result, typed=printable(typed, 500), line=line)

    def judge(self, cell: FrozenCell, answer: Answer) -> CellResult:
        if cell.key is None:
            sides = (side for side in answer.sides if not isinstance(side, str))
            is_short = any(number.places == 1 for side in sides for number in side)
            message = _UNEQUAL if answer.contradicts_itself else _SHORT_DECIMAL if is_short else ""
            return CellResult(cell.name, 0, cell.points, "read", "", answer.read_as, message)
        if not isinstance(cell.key, str):
            return judge_answer(cell, answer, cell.key, self.release.frozen.id)
        if cell.any_example:
            return self.judge_example(cell, answer)
        values = self.values[cell.name]
        best = judge_answer(cell, answer, values.exact[0])
        for key, basis in self.candidates(cell):
            result = judge_answer(cell, answer, key)
            if result.status == "right":
                self.remember(cell, answer, key, basis)
                return replace(result, message=basis.value)
            best = result if result.score > best.score else best
        if cell.key not in values.exact and judge_answer(cell, answer, cell.key).status == "right":
            best = replace(best, mistake=SIGN_MISMATCH[0], message=SIGN_MISMATCH[1])
        # Made-up zeros and ones would make the later cells trivial.
        if best.mistake or not _is_trivial(answer.sides[-1]):
            values.mistaken = list(answer.sides)
        return best

    def judge_example(self, cell: FrozenCell, answer: Answer) -> CellResult:
        accepts = self.rules[cell.name].accepts
        assert accepts
        readings = map(_readings, answer.judged)
        if all(any(accepts(cell.form.value(side)) for side in each) for each in readings):
            return CellResult(
                cell.name, cell.points, cell.points, "right", "", answer.read_as, "Right."
            )
        message = "This example does not do what the question asks."
        return CellResult(cell.name, 0, cell.points, "wrong", "", answer.read_as, message)

    def exact_keys(self, cell: FrozenCell) -> list[str]:
        assert isinstance(cell.key, str)
        if cell.form.takes_either_sign:
            return [cell.key, f"-{cell.key}"]
        if all(self.values[name].exact == [self.cells[name].key] for name in cell.uses):
            return [cell.key]
        return list(self.follow(cell, lambda values: [])) or [cell.key]

    def remember(self, cell: FrozenCell, answer: Answer, key: str, basis: _Basis) -> None:
        """Note a right answer for the cells after it, with any choice of sign that it makes."""
        values, own = self.values[cell.name], [key]
        sides = list(answer.sides)
        if answer.either_sign:
            own, sides = [key, f"-{key}"], [*sides, *map(opposite, sides)]
        elif cell.form.takes_either_sign:
            as_vector = VectorForm(cell.form.shape)
            own = [key if match_sides(answer, key, as_vector)[0] is Match.RIGHT else f"-{key}"]
        kept = values.mistaken if basis is _Basis.MISTAKEN else values.accepted
        kept += [*sides, *(_side(each, cell.form) for each in own)]
        if basis is _Basis.EXACT:
            values.exact = own
            for name in cell.uses:
                self.settle_sign(name, cell, key)

    def settle_sign(self, name: str, cell: FrozenCell, key: str) -> None:
        """Where a direction left its sign open, the first answer that uses it settles it."""
        earlier = self.values[name]
        for option in earlier.exact if len(earlier.exact) > 1 else ():
            earlier.exact = [option]
            as_vector = VectorForm(self.cells[name].form.shape)
            if key in self.exact_keys(cell):
                earlier.accepted = [
                    side
                    for side in earlier.accepted
                    if match_sides(Answer((side,), ""), option, as_vector) == [Match.RIGHT]
                ]
                return

    def candidates(self, cell: FrozenCell) -> Iterator[tuple[str, _Basis]]:
        """Each key that the answer may match. The true key is first."""
        yield from ((key, _Basis.EXACT) for key in self.values[cell.name].exact)
        if cell.uses:
            yield from ((key, _Basis.ROUNDED) for key in self.follow(cell, lambda v: v.accepted))
        if any(self.values[name].mistaken for name in cell.uses):
            keys = self.follow(cell, lambda values: values.accepted + values.mistaken)
            yield from ((key, _Basis.MISTAKEN) for key in keys)

    def follow(self, cell: FrozenCell, own: Callable[[_Values], list[Side]]) -> Iterator[str]:
        """The cell worked from each mix of exact values and the student's `own` ones."""
        forms = [self.cells[name].form for name in cell.uses]
        choices = [
            _distinct(
                [*(_side(key, form) for key in self.values[name].exact), *own(self.values[name])]
            )
            for name, form in zip(cell.uses, forms, strict=True)
        ]
        follows = self.rules[cell.name].follows
        assert follows
        for sides in product(*choices):
            try:
                values = (form.value(side) for form, side in zip(forms, sides, strict=True))
                key = written(follows(*values))
                read_answer(key, cell.form)
            except WRONG_SHAPE:
                continue  # Nothing follows from these values: a row that does not exist, say.
            yield key


def _side(key: str, form: Form) -> Side:
    return read_answer(key, form).sides[0]


def _distinct(sides: list[Side]) -> list[Side]:
    """At most six, so that a long chain cannot multiply the work."""
    by_value = {s if isinstance(s, str) else tuple(n.value for n in s): s for s in sides}
    return list(by_value.values())[:6]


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


def _is_trivial(side: Side) -> bool:
    return not isinstance(side, str) and all(number.value in (0, 1, -1) for number in side)
