"""Audits every variant of every question, by marking its keys and its slips."""

from collections.abc import Iterator

from autograder.marking.follow_through import keys_that_follow, leads_to_its_key
from autograder.marking.parts import mark_question
from autograder.model.release import Release, Variant
from autograder.model.result import Item
from autograder.model.typed import AnswerFile, Entry


def faults(staff: Release, public: Release) -> Iterator[str]:
    frozen = staff.frozen
    for question, sealed in zip(frozen.part_a, public.frozen.part_a, strict=True):
        yield from _question(staff, question, question)
        yield from _question(public, sealed, question)
    for question in (question for pool in frozen.pools for question in pool):
        yield from _question(staff, question, question)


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
    if release.is_staff:
        for cell, worked in keys_that_follow(release, keyed):
            if not leads_to_its_key(cell, worked):
                yield f"{cell.name}: `follows` does not give the key from the earlier keys"
