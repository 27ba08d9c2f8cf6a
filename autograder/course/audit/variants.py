"""Audits every variant of every question, by marking its keys and its slips."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from autograder.answers.forms import match_sides, read_answer
from autograder.answers.numbers import Match
from autograder.marking.follow_through import keys_that_follow
from autograder.marking.parts import mark_question
from autograder.model.assignment import author_errors
from autograder.model.release import Pool, Release, Variant
from autograder.model.result import Item
from autograder.model.typed import AnswerFile, Entry
from autograder.parallel import run_all


def faults(staff: Release, public: Release) -> Iterator[str]:
    frozen = staff.frozen
    for question, sealed in zip(frozen.part_a, public.frozen.part_a, strict=True):
        yield from _question(public, sealed, question)
    for found in run_all(partial(_of_a_pool, staff), [*zip(frozen.part_a), *frozen.pools]):
        yield from found


def _of_a_pool(staff: Release, pool: Pool) -> list[str]:
    with author_errors(staff.assignment.root):
        found = [fault for question in pool for fault in _question(staff, question, question)]
        return [*found, *islice((fault for q in pool for fault in follows_faults(staff, q)), 1)]


def _question(release: Release, question: Variant, keyed: Variant) -> Iterator[str]:
    def marked(typed: dict[str, str]) -> Item:
        entries = {name: Entry(text, 1) for name, text in typed.items()}
        return mark_question(release, question, "B", AnswerFile(entries=entries))

    keys = {cell.name: str(cell.key) for cell in keyed.cells}
    if (item := marked(keys)).status != "right":
        yield f"{question.name}: its own keys are not accepted. {item.message}"
    for at, cell in enumerate(keyed.cells):
        if not cell.working:
            yield f"{cell.name}: it has no worked solution. Give its `working`."
        if cell.places_needed > 1 and cell.points < 2:
            yield f"{cell.name}: it may be rounded, so give it `points=2`, to allow a part mark"
        for slip in cell.slips:
            typed = {name: keys[name] for name in cell.uses} | {cell.name: str(slip.key)}
            if marked(typed).cells[at].mistake != slip.name:
                yield f"{cell.name}: the slip {slip.name} is not named"


def follows_faults(staff: Release, question: Variant) -> Iterator[str]:
    for cell, worked in keys_that_follow(staff, question):
        answers = (read_answer(key, cell.form) for key in worked)
        if not any(min(match_sides(a, str(cell.key), cell.form)) is Match.RIGHT for a in answers):
            yield (
                f"{staff.assignment.place_of(cell.name)}: from the earlier keys, `follows` does "
                f"not give the key of {cell.name}. It gives "
                f"{worked[0] if worked else 'an error, or a float'}, not {cell.key}."
            )
