"""Like with like: what a student has in common with others, so that it is decided once."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.gradebook.final_mark import FinalMark
from autograder.model.findings import Kind
from autograder.model.points import Points


class Alike(NamedTuple):
    item: str  # A function, or a cell.
    mistake: str  # Or else it is an answer that could not be read.
    typed: str
    score: Points  # Somebody who made a second slip too has another score, and is in another group.
    max_score: Points
    message: str


def alike_in(final: FinalMark) -> Iterator[Alike]:
    unread = {finding.item for finding in final.findings if finding.kind == Kind.UNREADABLE}
    for item in (item for item in final.items if not item.override and not final.override):
        for reason in (
            each for each in item.reasons if each.mistake and each.mistake == item.mistake
        ):
            if item.score < item.max_score:
                yield Alike(
                    item.id, str(reason.mistake), "", item.score, item.max_score, reason.message
                )
            break
        for cell in (cell for cell in item.cells if not cell.override):
            if cell.name in unread:
                yield Alike(cell.name, "", cell.typed, 0, cell.max_score, cell.message)
            elif cell.mistake and cell.score < cell.max_score:
                yield Alike(cell.name, cell.mistake, "", cell.score, cell.max_score, cell.message)
