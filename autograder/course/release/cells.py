"""Freezes the cells of a question, and refuses any that could not be marked as its author means."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from sympy import Expr, Float

from autograder.answers import exact, prose, spelling
from autograder.answers.exact import Unreadable
from autograder.answers.forms import Form, FormulaForm, RowsForm, match_sides, read_answer
from autograder.answers.formulas import Formula, with_symbols_of
from autograder.answers.numbers import Match
from autograder.definitions.questions import Cell, Numbers, Slip, written
from autograder.errors import UserError
from autograder.model.assignment import Assignment
from autograder.model.points import added
from autograder.model.release import (
    FrozenCell,
    FrozenSlip,
    Pool,
    RubricItem,
    Variant,
    WrittenQuestion,
)
from autograder.model.typed import HEADERS


class BadCell(Exception):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem)
        self.name = name


def freeze_cells(cells: Sequence[Cell], numbers: Numbers) -> tuple[FrozenCell, ...]:
    frozen: list[FrozenCell] = []
    for cell in cells:
        try:
            frozen.append(_freeze(cell, numbers, [earlier.name for earlier in frozen]))
        except Unreadable as error:
            raise BadCell(cell.name, f"{cell.name} cannot be marked. {error}") from error
    return tuple(frozen)


def _freeze(cell: Cell, numbers: Numbers, earlier: list[str]) -> FrozenCell:
    uses = cell.uses
    if unknown := [name for name in uses if name not in earlier]:
        raise Unreadable(
            f"`follows` takes {unknown[0]}, which is not an earlier cell of this question. "
            f"Name each parameter after one of: {', '.join(earlier) or 'there are none'}."
        )
    if type(cell.points) is not int or cell.points < 0:
        raise Unreadable(
            "Give it a whole number of points. [points] in the settings can give parts."
        )
    if not all(isinstance(slip, Slip) for slip in cell.slips):
        raise Unreadable('Write its slips as {Slip("its-name", "The hint."): the_wrong_value}.')
    key, form = written(cell.key), cell.form
    _refuse_if_misread(cell.key, key, form)
    answer = read_answer(key, form)
    if impossible := answer.impossible:
        raise Unreadable(f"Its key is {key}, but students are told: {impossible}")
    side = answer.sides[0]
    size = max(abs(exact.approximate(n.value)) for n in side) if isinstance(side, tuple) else 0
    why = f"the key of {cell.name} was 0.00 to 2 decimal places, so ask for it in smaller units"
    numbers.require(not 0 < 200 * size <= 1, why)
    slips = [FrozenSlip(slip.name, slip.hint, written(v)) for slip, v in cell.slips.items()]
    keys, names = [key, *(str(slip.key) for slip in slips)], ["the key", *(s.name for s in slips)]
    alike = {
        b: a for a, b in combinations(range(len(keys)), 2) if are_alike(keys[a], keys[b], form)
    }
    for one, other in alike.items():
        why = f"in {cell.name}, {names[one]} could not be told from {names[other]}"
        numbers.require(False, why)
    # A slip added after release may clash with the students' numbers. Then it goes unnamed.
    distinct = tuple(slip for at, slip in enumerate(slips, 1) if at not in alike)
    is_open = cell.accepts is not None
    return FrozenCell(
        cell.name, cell.prompt, form, cell.points, key, cell.working, distinct, uses, is_open
    )


def _refuse_if_misread(value: object, key: str, form: Form) -> None:
    """The key is stored as a student would type it, so that text must mean the same."""
    if form.options:
        if not all(isinstance(option, str) for option in form.options) or key not in form.options:
            raise Unreadable(f"Its key, {key!r}, must be one of its `options`, which are text.")
        return
    if isinstance(value, str) and prose.has_words(spelling.plain(value)):
        raise Unreadable(
            f"Its key is the text {value!r}. For words, list every answer to choose from in "
            "`options=(...)`, or use `choice`. For a formula, use SymPy's symbols."
        )
    if isinstance(form, RowsForm) and not re.fullmatch(r"\d{1,3}(, \d{1,3})*", key):
        raise Unreadable("A set must hold one or more row numbers, from 1 to 999.")
    if isinstance(value, tuple) and any(getattr(entry, "free_symbols", ()) for entry in value):
        raise Unreadable("A tuple can hold only numbers. Give each formula a cell of its own.")
    letters = form.letters if isinstance(form, FormulaForm) else ()
    if len({letter.casefold() for letter in letters}) < len(letters):
        raise Unreadable("Typed capitals are not told from small letters, so rename a symbol.")
    if not isinstance(value, Expr) or value.is_Rational:
        return
    meant = None if value.has(Float) else with_symbols_of(value, letters)
    side = read_answer(key, form).sides[0]
    if meant and isinstance(side, Formula) and not side.is_right_for(meant):
        raise Unreadable(f"Its key, {key}, would be read as {side.shown}. Rename its symbols.")


def are_alike(one: str, other: str, form: Form) -> bool:
    """Could one typed answer be taken for both?"""
    a, b = read_answer(one, form), read_answer(other, form)
    if not isinstance(a.sides[0], tuple) or not isinstance(b.sides[0], tuple):
        # The earlier one is tried first, so ln(x) can be a slip for ln|x|.
        return min(match_sides(b, one, form)) is Match.RIGHT
    pairs = [
        (exact.approximate(x.value), exact.approximate(y.value))
        for x, y in zip(a.sides[0], b.sides[0], strict=True)
    ]
    signs = (1, -1) if form.takes_either_sign else (1,)
    return any(all(40 * abs(x - sign * y) < 1 for x, y in pairs) for sign in signs)


def freeze_written(assignment: Assignment) -> Iterator[WrittenQuestion]:
    for each in assignment.written():
        rubric = tuple(
            RubricItem(name, added([p]), text) for name, (p, text) in each.rubric.items()
        )
        worth = assignment.settings.points_for(each.name)
        worth = added(max(item.points, 0) for item in rubric) if worth is None else worth
        yield WrittenQuestion(each.name, each.title, each.ask.strip(), worth, each.model, rubric)


def refuse_bad_names(assignment: Assignment, questions: Sequence[Variant]) -> None:
    names = [cell.name for question in questions for cell in question.cells]
    for name, count in Counter(names + [each.name for each in assignment.written()]).items():
        if count > 1:
            problem = f"the name {name} is used twice. Each cell of an assignment needs its own."
        elif name in HEADERS or not re.fullmatch("[a-z][a-z0-9_]{0,59}", name):
            problem = (
                f"a cell cannot be called {name!r}. Start with a letter, use only a to z, digits "
                f"and _, and avoid {', '.join(HEADERS)}."
            )
        else:
            continue
        raise UserError(f"{assignment.place_of(name)}: {problem}")


def refuse_uneven_pools(assignment: Assignment, pools: Sequence[Pool]) -> None:
    for pool in pools:
        if len({tuple((cell.name, cell.points) for cell in q.cells) for q in pool}) > 1:
            raise UserError(
                f"{assignment.place_of(pool[0].name)}: the cells of {pool[0].name} must have the "
                "same names and points whatever is drawn, so that every student can earn as much."
            )
