"""Marks a question's cells in order, following the student's roundings, signs and slips."""

import copy
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import product

from msgspec.structs import replace
from sympy import Symbol

from autograder.answers.exact import Unreadable
from autograder.answers.forms import (
    Answer,
    Form,
    FormulaForm,
    ShareForm,
    Side,
    VectorForm,
    match_sides,
    opposite,
    read_answer,
)
from autograder.answers.numbers import Match, is_short
from autograder.definitions.questions import Cell, Numbers, Question, in_symbols, written
from autograder.marking.cells import EXACT_FORMULA, judge_answer
from autograder.marking.comparing import WRONG_SHAPE
from autograder.marking.examples import judge_example
from autograder.marking.invented import are_all_equal, is_close, is_trivial
from autograder.model.release import FrozenCell, Release, Variant
from autograder.model.result import CellResult
from autograder.model.typed import AnswerFile
from autograder.text import printable

_SHORT_DECIMAL = "If this is rounded, give at least 2 decimal places."
_SAME_SLIP = "{hint} You made the same slip in {first}, so it costs nothing more here."
_NOT_FOLLOWED = "This follows from your {name}, but that {fault}, so it earns no marks."
_IMPOSSIBLE = "is not a possible value"
_TRIVIAL = "is wrong and leaves little to work out"
_NO_WORK = (
    "This follows from your earlier answer. But a step as short as this earns marks only if an "
    "earlier answer in the question is right or close."
)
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
    fault: str = ""  # Why nothing is earned from the mistaken ones.


def keys_that_follow(release: Release, question: Variant) -> Iterator[tuple[FrozenCell, list[str]]]:
    """Each cell that follows from others, worked from their keys."""
    marker = CellMarker(release, question)
    marker.values = {cell.name: _Values([str(cell.key)]) for cell in question.cells}
    return ((c, list(marker.follow(c, lambda values: []))) for c in question.cells if c.uses)


class CellMarker:
    def __init__(self, release: Release, question: Variant) -> None:
        self.release, self.question = release, question
        self.cells = {cell.name: cell for cell in question.cells}
        self.values: dict[str, _Values] = {}
        self.charged: dict[str, str] = {}  # For each slip so far, the cell that paid for it.
        self.typed: dict[str, Side] = {}
        self.shows_work = False  # A number or rows so far are right, close, or a known slip.

    @cached_property
    def rules(self) -> dict[str, Cell]:
        """The cells as their author wrote them. Most right answers never need this."""
        questions = self.release.assignment.declared(Question)
        build = next(q.build for q in questions if q.name == self.question.name)
        numbers = Numbers(random.Random(0), self.question.numbers)
        return {cell.name: cell for cell in build(numbers)[1]}

    def copy(self) -> "CellMarker":
        """To try out an answer on."""
        other = copy.copy(self)
        if self.question.needs_its_code:
            other.rules = self.rules
        other.values = {name: copy.copy(values) for name, values in self.values.items()}
        other.charged, other.typed = dict(self.charged), dict(self.typed)
        return other

    def mark(self, cell: FrozenCell, answers: AnswerFile) -> CellResult:
        entry = answers.entries.get(cell.name)
        typed, line = (entry.text, entry.line) if entry else ("", None)
        blank = CellResult(cell.name, 0, cell.points, "not attempted", message="No answer yet.")
        if isinstance(cell.key, str):
            self.values[cell.name] = _Values(self.exact_keys(cell))
        try:
            if entry and entry.problem:
                raise Unreadable(entry.problem)
            wording = self.question.wording
            result = self.judge(cell, read_answer(typed, cell.form, wording)) if typed else blank
        except Unreadable as error:
            result = replace(blank, status="unreadable", message=printable(str(error)))
        return replace(self.charge_once(cell, result), typed=printable(typed, 500), line=line)

    def charge_once(self, cell: FrozenCell, result: CellResult) -> CellResult:
        if result.mistake not in (SIGN_MISMATCH[0], *(slip.name for slip in cell.slips)):
            return result
        first = self.charged.setdefault(result.mistake, cell.name)
        if first == cell.name:
            return result
        message = _SAME_SLIP.format(hint=result.message, first=first)
        return replace(result, score=cell.points, status="right", message=message)

    def judge(self, cell: FrozenCell, answer: Answer) -> CellResult:
        if cell.key is None:
            return _read_back(cell, answer)
        if not isinstance(cell.key, str):
            return judge_answer(cell, answer, cell.key, self.release.frozen.id)
        if cell.any_example:
            return judge_example(cell, answer, self.rules[cell.name])
        values = self.values[cell.name]
        self.typed[cell.name] = answer.sides[-1]
        best = judge_answer(cell, answer, values.exact[0])
        for key, basis in self.candidates(cell):
            result = judge_answer(cell, answer, key)
            is_followed = basis is _Basis.MISTAKEN and result.score > best.score
            if is_followed and (reason := self.why_not_followed(cell, answer)):
                best = best if best.mistake else replace(best, message=reason)
                break
            if result.status == "right":
                self.remember(cell, answer, key, basis)
                return replace(result, message=basis.value)
            best = result if result.score > best.score else best
        if cell.key not in values.exact and judge_answer(cell, answer, cell.key).status == "right":
            best = replace(best, mistake=SIGN_MISMATCH[0], message=SIGN_MISMATCH[1])
        true = _side(values.exact[0], cell.form)
        values.mistaken = list(answer.sides)
        is_slip = any(slip.name == best.mistake for slip in cell.slips)
        if answer.impossible:
            values.fault = _IMPOSSIBLE
        elif not best.mistake and any(is_trivial(side, true) for side in answer.sides):
            values.fault = _TRIVIAL
        self.shows_work |= not cell.form.options and (
            is_slip or is_close(answer.sides[-1], true, cell.form)
        )
        return best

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
        self.shows_work |= not cell.form.options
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

    def why_not_followed(self, cell: FrozenCell, answer: Answer) -> str:
        """Why an answer that follows from earlier wrong ones earns nothing, if it does not."""
        if answer.impossible:
            return answer.impossible
        for name in (name for name in cell.uses if self.values[name].mistaken):
            if self.values[name].fault or self.is_levelled(name):
                return _NOT_FOLLOWED.format(name=name, fault=self.values[name].fault or _TRIVIAL)
        # A short step gives one of a few shares, or uses none of the question's numbers, as in
        # "double your last answer". Anybody can make one follow, on any variant.
        is_worked = cell.form.is_numeric or isinstance(cell.form, FormulaForm)
        is_short_step = is_worked and not self.rules[cell.name].follows_with_numbers
        is_easy = isinstance(cell.form, ShareForm) or is_short_step
        return _NO_WORK if is_easy and not self.shows_work else ""

    def is_levelled(self, name: str) -> bool:
        """Did all the inputs of some step get one value, as when two eigenvalues are both 5?"""
        for uses in (cell.uses for cell in self.question.cells if name in cell.uses):
            typed = [side for each in uses if (side := self.typed.get(each))]
            keys = {str(self.cells[each].key) for each in uses}
            if len(typed) == len(uses) and len(keys) > 1 and are_all_equal(typed):
                return True
        return False

    def follow(self, cell: FrozenCell, own: Callable[[_Values], list[Side]]) -> Iterator[str]:
        """The cell worked from each mix of exact values and the student's `own` ones."""
        forms = tuple(self.cells[name].form for name in cell.uses)
        choices = [
            _distinct(
                [*(_side(key, form) for key in self.values[name].exact), *own(self.values[name])]
            )
            for name, form in zip(cell.uses, forms, strict=True)
        ]
        follows = self.rules[cell.name].follows
        assert follows
        symbols = frozenset().union(*(self.rules[name].symbols for name in cell.uses))
        keys = (_worked(follows, forms, sides, symbols, cell.form) for sides in product(*choices))
        return filter(None, keys)


@lru_cache(maxsize=4096)
def _worked(
    follows: Callable[..., object],
    forms: tuple[Form, ...],
    sides: tuple[Side, ...],
    symbols: frozenset[Symbol],
    form: Form,
) -> str | None:
    try:
        values = (each.value(side) for each, side in zip(forms, sides, strict=True))
        key = written(follows(*(in_symbols(value, symbols) for value in values)))
        read_answer(key, form)
    except WRONG_SHAPE:
        return None  # Nothing follows from these values: a row that does not exist, say.
    return key


def _read_back(cell: FrozenCell, answer: Answer) -> CellResult:
    """All that can be said without the key."""
    if answer.impossible:
        raise Unreadable(f"This was read as {answer.read_as}. {answer.impossible}")
    message = ""
    if answer.contradicts_itself:
        message = _UNEQUAL
    elif any(is_short(side) for side in answer.judged if isinstance(side, tuple)):
        message = _SHORT_DECIMAL
    elif answer.may_be_a_rounded_formula:
        message = EXACT_FORMULA
    return CellResult(cell.name, 0, cell.points, "read", "", answer.read_as, message)


def _side(key: str, form: Form) -> Side:
    return read_answer(key, form).sides[0]


def _distinct(sides: list[Side]) -> list[Side]:
    """At most six, so that a long chain cannot multiply the work."""
    by_value = {tuple(n.value for n in s) if isinstance(s, tuple) else s: s for s in sides}
    return list(by_value.values())[:6]
