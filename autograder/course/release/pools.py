"""Draws fair variants of each question: Part A, the pools of Part B, and the practice bank."""

import random
import re
from collections.abc import Iterable, Set
from itertools import combinations
from typing import Any

import msgspec

from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.forms import Form, match_sides, read_answer
from autograder.answers.numbers import Match
from autograder.definitions.questions import Cell, Numbers, Part, Question, Redraw, written
from autograder.errors import UserError
from autograder.model.assignment import Assignment
from autograder.model.release import Frozen, FrozenCell, FrozenSlip, Sheet, Variant

POOL_SIZE = 200
PRACTICE_VARIANTS = 8
_MAX_ATTEMPTS = 5000


def questions_in(assignment: Assignment, *parts: Part) -> list[Question]:
    """By hand first, then concepts; otherwise in the order written."""
    found = [q for part in parts for q in assignment.declared(Question) if q.part == part]
    return sorted(found, key=lambda question: question.kind == "concept")


def draw_sheet(
    assignment: Assignment, part: Part, seed: str, earlier: Sheet, avoid: Set[str], place: int = 0
) -> Sheet:
    kept = {question.name: question.numbers for question in earlier}
    sheet = tuple(
        draw_question(question, f"{seed}:{question.name}", kept.get(question.name), avoid, place)
        for question in questions_in(assignment, part)
    )
    was_in = {cell.name: question.name for question in earlier for cell in question.cells}
    for question in sheet:
        if old := {was_in.get(cell.name, question.name) for cell in question.cells} - {
            question.name
        }:
            raise _renamed(old, f"the question {question.name}")
    return sheet


def _renamed(old: set[str], new: str) -> UserError:
    return UserError(
        f"{new.capitalize()} was released as {min(old)}. A new name would give students new "
        "numbers, so put the old one back."
    )


def draw_practice(assignment: Assignment, seed: str, earlier: Frozen | None) -> tuple[Variant, ...]:
    """Variants of every question by hand, and concept questions that no sheet has.

    These are drawn first, because a pool of 200 could use up all the friendly numbers.
    """
    taken = numbers_in(earlier.variants if earlier else ())
    bank = []
    for question in (q for q in questions_in(assignment, "A", "B", "practice") if q.practise):
        kept = [q.numbers for q in (earlier.practice if earlier else ()) if q.name == question.name]
        for n in range(PRACTICE_VARIANTS if question.kind == "hand" else 1):
            stored = kept[n] if n < len(kept) else None
            bank.append(draw_question(question, f"{seed}:{question.name}:{n}", stored, taken))
            taken |= numbers_in(bank[-1:])
    return tuple(bank)


def numbers_in(questions: Iterable[Variant]) -> set[str]:
    """The parts that could give a key away: a table, or else each text that has its own numbers."""
    parts = set()
    for question in questions:
        if table := re.findall(r"(?m)^\|.*", question.statement):
            parts.add("".join(table))
        else:
            texts = [question.statement, *re.findall("`.*?`", question.statement)]
            texts += [cell.prompt for cell in question.cells]
            parts |= {text for text in texts if len(re.findall(r"\d+", text)) >= 2}
    return parts


def draw_question(
    question: Question,
    seed: str,
    stored: dict[str, Any] | None = None,
    avoid: Set[str] = frozenset(),
    place: int | None = None,
) -> Variant:
    rng = random.Random(f"{seed}:{place}")
    for attempt in range(_MAX_ATTEMPTS):
        # The practice bank may have taken all the numbers that give the value whose turn it is.
        turn = (seed, place) if place is not None and 2 * attempt < _MAX_ATTEMPTS else None
        numbers = Numbers(rng, stored, turn)
        try:
            statement, cells = question.build(numbers)
            variant = Variant(
                question.name,
                question.title,
                question.kind,
                statement,
                tuple(_freeze_cell(cell, numbers) for cell in cells),
                numbers.drawn,
            )
            numbers.require(avoid.isdisjoint(numbers_in([variant])))
        except Redraw:
            continue
        except Unreadable as error:
            raise UserError(f"A key of {question.name} cannot be read: {error}") from error
        if stored and (gone := set(stored) - numbers.used) and (new := numbers.used - set(stored)):
            raise _renamed(gone, f"in {question.name}, the draw {min(new)}")
        return variant
    raise UserError(
        f"No fair variant of {question.name} came up in {_MAX_ATTEMPTS} draws. Draw from wider "
        "ranges, and check that each slip can differ from the key and from the other slips."
    )


def _freeze_cell(cell: Cell, numbers: Numbers) -> FrozenCell:
    form = cell.form
    key = written(cell.key)
    if impossible := read_answer(key, form).impossible:
        raise UserError(f"The key of {cell.name} is {key}, but students are told: {impossible}")
    slips = [FrozenSlip(slip.name, slip.hint, written(v)) for slip, v in cell.slips.items()]
    keys = [key, *(str(slip.key) for slip in slips)]
    alike = {b for a, b in combinations(range(len(keys)), 2) if _alike(keys[a], keys[b], form)}
    numbers.require(not alike)
    made = FrozenCell(cell.name, cell.prompt, form, cell.points, key, cell.working, uses=cell.uses)
    # A slip added after release may clash with the students' numbers. Then it goes unnamed.
    distinct = tuple(slip for at, slip in enumerate(slips, 1) if at not in alike)
    return msgspec.structs.replace(made, slips=distinct, any_example=cell.accepts is not None)


def _alike(one: str, other: str, form: Form) -> bool:
    """Could one typed answer be taken for both?"""
    a, b = read_answer(one, form), read_answer(other, form)
    if isinstance(a.sides[0], str) or isinstance(b.sides[0], str):
        return min(match_sides(a, other, form)) is Match.RIGHT
    pairs = [
        (float(exact.approximate(x.value)), float(exact.approximate(y.value)))
        for x, y in zip(a.sides[0], b.sides[0], strict=True)
    ]
    signs = (1, -1) if form.takes_either_sign else (1,)
    return any(all(abs(x - sign * y) < 0.025 for x, y in pairs) for sign in signs)
