"""Students' copies do not update. So after a change, their work must still mean what it did."""

import dataclasses
import re
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.marking.comparing import Comparer
from autograder.model.assignment import Assignment
from autograder.model.release import Exercise, Frozen, FrozenCheck, Key, Variant
from autograder.model.stubs import Stubs
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import unpack, unpack_call
from autograder.text import decode

START_AGAIN = "If no student has this release yet, release into a new folder instead."


def refuse_other_settings(assignment: Assignment, earlier: Frozen, settings_file: str) -> None:
    if earlier.settings_file and not settings_file:
        raise UserError(
            f"This was released with --settings {earlier.settings_file}. Give it again."
        )
    if gone := set(earlier.settings.libraries) - set(assignment.settings.libraries):
        raise UserError(
            f"Students were told that they may import {min(gone)}, so put it back in `libraries`. "
            f"{START_AGAIN}"
        )
    if (assignment.settings.name or assignment.name) != earlier.name:
        raise UserError(
            f"This was released as {earlier.name}, so put that `name` back. {START_AGAIN}"
        )


def new_work(assignment: Assignment, earlier: Frozen) -> list[str]:
    """The functions and questions that students' copies do not ask for."""
    return [name for name in assignment.items() if name not in earlier.points_by_item()]


def keeping_the_replaced(work: list[str], assignment: Assignment, earlier: Frozen) -> Frozen:
    """What has gone while new work came was replaced, and not dropped. So students keep it."""
    gone = earlier.points_by_item().keys() - set(assignment.every_item())
    can_stay = {q.name for q in earlier.labelled().values() if not q.needs_its_code}
    if gone - can_stay:
        raise _replaced(min(work), min(gone - can_stay))

    def flagged(questions: Iterable[Variant]) -> tuple[Variant, ...]:
        return tuple(replace(q, is_superseded=True) if q.name in gone else q for q in questions)

    return replace(
        earlier, part_a=flagged(earlier.part_a), pools=tuple(map(flagged, earlier.pools))
    )


def without(work: list[str], assignment: Assignment, earlier: Frozen) -> Assignment:
    """The rest keeps its points, which its author may have lowered to make room."""
    settings = assignment.settings
    points = {**earlier.points_by_item(), **settings.points}
    kept = replace(settings, leave_out=(*settings.leave_out, *work), points=points)
    return dataclasses.replace(assignment, settings=kept)


def refuse_other_questions(earlier: Frozen, now: Frozen) -> None:
    old, new = set(earlier.cell_names()), set(now.cell_names())
    if new - old and old - new:
        raise _replaced(min(new - old), min(old - new))
    if new - old:
        raise UserError(
            f"Students' copies of this release do not ask for {min(new - old)}, so they would lose "
            f"its points. Take that cell out. {START_AGAIN}"
        )
    for one, other in ((earlier, now), (now, earlier)):
        if moved := {q.name for q in one.part_a} & {q.name for q in other.part_b}:
            raise UserError(f"{min(moved)} has changed part. Put it back. {START_AGAIN}")
    for was, asked in product(earlier.written, now.written):
        gone = {each.name for each in was.rubric} - {each.name for each in asked.rubric}
        if was.name == asked.name and gone:
            raise UserError(
                f"Answers may have been marked with {min(gone)} in the rubric of {was.name}. "
                f"Put it back, with 0 points if need be. {START_AGAIN}"
            )
        if (
            was.name == asked.name
            and was.statement != asked.statement
            and was.rubric != asked.rubric
        ):
            raise UserError(
                f"In {was.name}, the question has changed, and so has its rubric. Students "
                f"would be marked on a question that they never saw. {START_AGAIN}"
            )
    released = _by_place(earlier)
    for place, question in _by_place(now).items():
        if place in released:
            _refuse_another_question(released[place], question)


def refuse_other_tasks(assignment: Assignment, earlier: Frozen, now: Frozen) -> None:
    released = {exercise.name: exercise for exercise in earlier.exercises}
    for exercise in now.exercises:
        comparer = Comparer(now.tolerance, assignment.aligner(exercise.name))
        is_reworded = _task(earlier, exercise.name) != _task(now, exercise.name)
        if _new_uses(released[exercise.name], exercise):
            raise UserError(
                f"A new check uses {exercise.name} in a way that students were not shown. Take it "
                f"out. {START_AGAIN}"
            )
        if is_reworded and _asks_more(released[exercise.name], exercise, comparer):
            line = assignment.stubs.definitions[exercise.name].lineno
            raise UserError(
                f"{assignment.place(assignment.stubs_file, line)}: the stub {exercise.name} or the "
                "given code has changed, and so have its checks or its results. Students would be "
                "marked on a task that they never saw. If the marking was wrong for the stub as "
                f"they have it, release that mend by itself. {START_AGAIN}"
            )


def refuse_other_data(assignment: Assignment, staff: Path, earlier: Frozen, now: Frozen) -> None:
    keys = _keys(now)
    if all(keys.get(place, key) == key for place, key in _keys(earlier).items()):
        return
    for path in assignment.data_files:
        old = staff / path.relative_to(assignment.root)
        if old.exists() and decode(old.read_bytes()) != decode(path.read_bytes()):
            raise UserError(
                f"{path.name} has changed, and so has a key. Students would be marked on data "
                "that they never saw. If the two changes are unrelated, release them one at a "
                f"time. {START_AGAIN}"
            )


def _task(frozen: Frozen, exercise: str) -> list[str]:
    stubs = Stubs(frozen.stubs)
    given = stubs.given(frozen.functions)
    return [stubs.text_of(node) for node in (*given, stubs.definitions[exercise])]


def _new_uses(old: Exercise, new: Exercise) -> set[str]:
    """The lines of each new check that has `given=`, unless it has only been renamed."""

    def lines(checks: Iterable[FrozenCheck]) -> set[str]:
        uses = (use_in(unpack_call((each.public + each.hidden)[0].inputs)) for each in checks)
        return {use.source.partition("(")[2] for use in uses if use}

    names = {check.name for check in old.checks}
    return lines(check for check in new.checks if check.name not in names) - lines(old.checks)


def _asks_more(old: Exercise, new: Exercise, comparer: Comparer) -> bool:
    cases = {check.name: check.public + check.hidden for check in old.checks}
    outputs = {case.calls: case.outputs for each in cases.values() for case in each}
    for check in new.checks:
        if check.name not in cases:
            return True
        for case in check.public + check.hidden:
            calls = zip(case.calls, case.outputs, outputs.get(case.calls, ()), strict=False)
            if any(comparer.difference(unpack(was), unpack(now), call) for call, now, was in calls):
                return True
    return False


def _by_place(frozen: Frozen) -> dict[tuple[str, int], Variant]:
    in_pools = {(q.name, at): q for pool in frozen.pools for at, q in enumerate(pool)}
    return {(q.name, -1): q for q in frozen.part_a} | in_pools


def _keys(frozen: Frozen) -> dict[tuple[int, str], object]:
    return {
        (at, cell.name): _steady(cell.key)
        for (_, at), q in _by_place(frozen).items()
        for cell in q.cells
    }


def _steady(key: Key) -> str:
    """The last places of a key that is worked in floats depend on the processor."""
    return re.sub(r"(\.\d{11})\d+", r"\1", str(key))


def _refuse_another_question(old: Variant, new: Variant) -> None:
    released = {cell.name: cell for cell in old.cells}
    for cell in new.cells:
        was = released.get(cell.name, cell)
        is_reworded = (new.statement, cell.prompt) != (old.statement, was.prompt)
        if is_reworded and _steady(cell.key) != _steady(was.key):
            raise UserError(
                f"In {new.name}, the question has changed, and so has the key of {cell.name}. "
                "Students would be marked on a question that they never saw. If the key was wrong "
                f"for the question as they have it, release that mend by itself. {START_AGAIN}"
            )


def _replaced(new: str, old: str) -> UserError:
    return UserError(
        f"{new} has replaced {old}, so students would lose their work on it. Put the old name "
        f"back. {START_AGAIN}"
    )
