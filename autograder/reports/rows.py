"""The little of each result that the class-wide reports need, so that memory stays small."""

from dataclasses import dataclass

from autograder.model.findings import Flag, kind_of
from autograder.model.result import Result


@dataclass(frozen=True, slots=True)
class Row:
    student: str
    score: int | None
    flags: tuple[str, ...]
    scores: dict[str, int]  # By item.
    mistakes: tuple[tuple[str, str], ...]  # Each is a name and the item that it was made in.
    roster_cells: tuple[str, ...]
    changes: tuple[tuple[str, int | None, int | None], ...]  # An item or "total", before, after.

    @property
    def took_part(self) -> bool:
        return self.score is not None and Flag.MISSING not in map(kind_of, self.flags)


def summarise(result: Result, before: Result | None, roster_cells: tuple[str, ...]) -> Row:
    mistakes = {
        (name, item.id): None
        for item in result.items
        for name in (item.mistake, *(cell.mistake for cell in item.cells))
        if name
    }
    changes: list[tuple[str, int | None, int | None]] = []
    if before:
        old = {item.id: item.score for item in before.items}
        changes = [(i.id, old.get(i.id), i.score) for i in result.items if old.get(i.id) != i.score]
        if changes or before.score != result.score:
            changes.insert(0, ("total", before.score, result.score))
    scores = {item.id: item.score for item in result.items}
    return Row(
        result.student, result.score, result.flags, scores, (*mistakes,), roster_cells, (*changes,)
    )
