"""Refuses an author's slips that would give away a key, or cost students marks."""

import re
from collections import Counter
from pathlib import Path

from autograder.course.release.folders import data_files
from autograder.definitions.checks import Check, Mistake
from autograder.definitions.questions import Question
from autograder.errors import UserError
from autograder.model.assignment import PUBLIC, SECRET, Assignment
from autograder.model.release import Frozen, Variant
from autograder.model.typed import HEADERS
from autograder.text import decode

TOTAL_POINTS = 100
MOST_IN_PART_A = 10
_START_AGAIN = "If no student has this release yet, release into a new folder instead."


def refuse_misplaced(assignment: Assignment) -> None:
    for thing in assignment.public:
        if isinstance(thing, Question | Mistake):
            raise UserError(
                f"{thing.name} is under {PUBLIC}/, which students get. Move it to {SECRET}/."
            )
    exercises = assignment.exercises()
    for thing in (*assignment.public, *assignment.secret):
        if isinstance(thing, Check | Mistake) and thing.exercise not in exercises:
            raise UserError(f"{thing.name} is for {thing.exercise}, but no stub has that name.")


def refuse_bad_names(frozen: Frozen) -> None:
    items = [e.name for e in frozen.exercises] + [q.name for q in frozen.part_a + frozen.part_b]
    for names in (items, frozen.cell_names()):
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise UserError(f"The name {repeated[0]} is used twice in {frozen.assignment}.")
    for name in frozen.cell_names():
        if name in HEADERS or not re.fullmatch("[a-z][a-z0-9_]{0,59}", name):
            raise UserError(
                f"A cell cannot be called {name!r}. Start with a letter, use only a to z, digits "
                f"and _, and avoid {', '.join(HEADERS)}."
            )


def refuse_bad_totals(frozen: Frozen) -> None:
    part_a = sum(question.points for question in frozen.part_a)
    if part_a > MOST_IN_PART_A:
        raise UserError(f"Part A has {part_a} points. It can be guessed at, so the most is 10.")
    code = sum(exercise.points for exercise in frozen.exercises)
    for sheet in zip(*frozen.pools, strict=True) if frozen.pools else [()]:
        if (total := code + part_a + sum(q.points for q in sheet)) != TOTAL_POINTS:
            raise UserError(
                f"{frozen.assignment} has {total} points ({code} for code, {part_a} in Part A). "
                f"Change some checks or cells so that it has {TOTAL_POINTS}."
            )


def refuse_unfair_changes(earlier: Frozen, now: Frozen) -> None:
    """Students' copies do not update, so their work must still mean what it did."""
    _refuse_renaming([e.name for e in earlier.exercises], [e.name for e in now.exercises])
    _refuse_renaming(earlier.cell_names(), now.cell_names())
    released = _by_place(earlier)
    for place, question in _by_place(now).items():
        if place in released:
            _refuse_another_question(released[place], question)


def refuse_other_data(assignment: Assignment, staff: Path, earlier: Frozen, now: Frozen) -> None:
    keys = _keys(now)
    if all(keys.get(place, key) == key for place, key in _keys(earlier).items()):
        return
    for path in data_files(assignment):
        old = staff / path.relative_to(assignment.root)
        if old.exists() and decode(old.read_bytes()) != decode(path.read_bytes()):
            raise UserError(
                f"{path.name} has changed, and so has a key. Students would be marked on data "
                "that they never saw. If the two changes are unrelated, release them one at a "
                f"time. {_START_AGAIN}"
            )


def new_work(earlier: Frozen, now: Frozen) -> list[str]:
    """The functions and cells that a copy of the earlier release does not ask for."""
    old, new = ([*(e.name for e in f.exercises), *f.cell_names()] for f in (earlier, now))
    return [name for name in new if name not in old]


def _by_place(frozen: Frozen) -> dict[tuple[str, int], Variant]:
    in_pools = {(q.name, at): q for pool in frozen.pools for at, q in enumerate(pool)}
    return {(q.name, -1): q for q in frozen.part_a} | in_pools


def _keys(frozen: Frozen) -> dict[tuple[int, str], object]:
    return {
        (at, cell.name): cell.key for (_, at), q in _by_place(frozen).items() for cell in q.cells
    }


def _refuse_another_question(old: Variant, new: Variant) -> None:
    released = {cell.name: cell for cell in old.cells}
    for cell in new.cells:
        was = released.get(cell.name, cell)
        if cell.key != was.key and (new.statement, cell.prompt) != (old.statement, was.prompt):
            raise UserError(
                f"In {new.name}, the question has changed, and so has the key of {cell.name}. "
                "Students would be marked on a question that they never saw. If the key was wrong "
                f"for the question as they have it, release that mend by itself. {_START_AGAIN}"
            )


def _refuse_renaming(old: list[str], new: list[str]) -> None:
    gone, added = set(old) - set(new), set(new) - set(old)
    if gone and added:
        raise UserError(
            f"{min(added)} has replaced {min(gone)}, so students would lose their work on it. Put "
            f"the old name back. {_START_AGAIN}"
        )
