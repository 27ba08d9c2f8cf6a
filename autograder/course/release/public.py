"""The public form of a release: no seed, no hidden case, and no key that can be read."""

from msgspec.structs import replace

from autograder.answers.sealed import seal
from autograder.errors import UserError
from autograder.model.release import (
    Exercise,
    Frozen,
    FrozenCell,
    FrozenSlip,
    Release,
    Variant,
    WrittenQuestion,
)


def public_form(staff: Frozen) -> Frozen:
    # Each part is built from named fields, so that a field added later is secret by default.
    return Frozen(
        format=staff.format,
        id=staff.id,
        assignment=staff.assignment,
        title=staff.title,
        term=staff.term,
        stubs=staff.stubs,
        tolerance=staff.tolerance,
        exercises=tuple(map(_public_exercise, staff.exercises)),
        part_a=tuple(sealed(question, staff.id) for question in staff.part_a),
        pools=tuple(tuple(map(_statement, pool)) for pool in staff.pools),
        picks_once=staff.picks_once,
        written=tuple(
            WrittenQuestion(q.name, q.title, q.statement, q.worth) for q in staff.written
        ),
        settings=staff.settings,
        dropped_cells=staff.dropped_cells,
    )


def as_students_have_it(staff: Release) -> Release:
    return Release(public_form(staff.frozen), staff.assignment.without_secrets())


def _public_exercise(exercise: Exercise) -> Exercise:
    checks = tuple(replace(c, hidden=(), hidden_ladder=()) for c in exercise.checks if c.public)
    return replace(exercise, checks=checks)


def _statement(question: Variant) -> Variant:
    cells = tuple(FrozenCell(c.name, c.prompt, c.form, c.points) for c in question.cells)
    return Variant(
        question.name,
        question.title,
        question.kind,
        question.statement,
        cells,
        set_points=question.set_points,
    )


def sealed(question: Variant, release_id: str) -> Variant:
    public, cells = _statement(question), []
    for cell, shown in zip(question.cells, public.cells, strict=True):
        salt = f"{release_id}:{cell.name}:"
        try:
            if cell.any_example or question.rests_on_a_choice(cell):
                raise ValueError(
                    "it asks for an example, or follows from a rounded value or a sign"
                )
            key = seal(str(cell.key), cell.form, salt)
            slips = [
                FrozenSlip(s.name, s.hint, seal(str(s.key), cell.form, salt + s.name))
                for s in cell.slips
            ]
        except ValueError as error:
            raise UserError(
                f"{cell.name} cannot be in Part A: {error}. Move it to Part B."
            ) from error
        cells.append(replace(shown, key=key, slips=tuple(slips)))
    return replace(public, cells=tuple(cells))
