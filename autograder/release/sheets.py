"""Draws fair variants of each question: Part A, the pool of sheets, and the practice bank."""

import random
import re
from collections.abc import Container, Iterable
from itertools import combinations
from typing import Any

import msgspec

from autograder import frozen
from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.forms import Form, match_sides, read_answer
from autograder.answers.numbers import Match
from autograder.definitions.assignment import Assignment
from autograder.definitions.questions import Cell, Numbers, Part, Question, Redraw, written
from autograder.errors import UserError

POOL_SIZE = 200
PRACTICE_VARIANTS = 8
_MAX_ATTEMPTS = 5000


def questions_in(assignment: Assignment, *parts: Part) -> list[Question]:
    """By hand first, then concepts; otherwise in the order written."""
    found = [q for part in parts for q in assignment.declared(Question) if q.part == part]
    return sorted(found, key=lambda question: question.kind == "concept")


def draw_sheet(
    assignment: Assignment, part: Part, seed: str, earlier: frozen.Sheet = ()
) -> frozen.Sheet:
    kept = {question.name: question.numbers for question in earlier}
    return tuple(
        draw_question(question, f"{seed}:{question.name}", kept.get(question.name))
        for question in questions_in(assignment, part)
    )


def draw_practice(
    assignment: Assignment,
    seed: str,
    marked: Iterable[frozen.Sheet],
    earlier: Iterable[frozen.Question],
) -> tuple[frozen.Question, ...]:
    """Variants of every question by hand, and concept questions that no sheet has."""
    taken = {fingerprint(question) for sheet in marked for question in sheet}
    bank = []
    for question in questions_in(assignment, "A", "B", "practice"):
        if not question.practise:
            continue
        kept = [old.numbers for old in earlier if old.name == question.name]
        for n in range(PRACTICE_VARIANTS if question.kind == "hand" else 1):
            stored = kept[n] if n < len(kept) else None
            bank.append(draw_question(question, f"{seed}:{question.name}:{n}", stored, taken))
            taken.add(fingerprint(bank[-1]))
    return tuple(bank)


def fingerprint(question: frozen.Question) -> str:
    """What makes two variants the same: their table, or their words if they have none."""
    table = re.findall(r"^\|.*", question.statement, re.MULTILINE)
    return "".join(table or [question.statement, *(cell.prompt for cell in question.cells)])


def draw_question(
    question: Question, seed: str, stored: dict[str, Any] | None = None, avoid: Container[str] = ()
) -> frozen.Question:
    rng = random.Random(seed)
    for _ in range(_MAX_ATTEMPTS):
        numbers = Numbers(rng, stored)
        try:
            statement, cells = question.build(numbers)
            variant = frozen.Question(
                question.name,
                question.title,
                question.kind,
                statement,
                tuple(_freeze_cell(cell, numbers) for cell in cells),
                numbers.drawn,
            )
            numbers.require(fingerprint(variant) not in avoid)
        except Redraw:
            continue
        except Unreadable as error:
            raise UserError(f"A key of {question.name} cannot be read: {error}") from error
        return variant
    raise UserError(
        f"No fair variant of {question.name} came up in {_MAX_ATTEMPTS} draws. Draw from wider "
        "ranges, and check that each slip can differ from the key and from the other slips."
    )


def _freeze_cell(cell: Cell, numbers: Numbers) -> frozen.Cell:
    form = cell.form
    key = written(cell.key)
    slips = [frozen.Slip(slip.name, slip.hint, written(v)) for slip, v in cell.slips.items()]
    keys = [key, *(str(slip.key) for slip in slips)]
    alike = {b for a, b in combinations(range(len(keys)), 2) if _alike(keys[a], keys[b], form)}
    numbers.require(not alike)
    made = frozen.Cell(cell.name, cell.prompt, form, cell.points, key, cell.working, uses=cell.uses)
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
    signs = (1, -1) if form.kind == "direction" else (1,)
    return any(all(abs(x - sign * y) < 0.025 for x, y in pairs) for sign in signs)
