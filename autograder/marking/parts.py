"""A question's cells, summed up as one item."""

from typing import Literal

from autograder.marking.follow_through import CellMarker
from autograder.model.release import Release, Variant
from autograder.model.result import Item, Status
from autograder.submission.answer_file import AnswerFile


def mark_question(
    release: Release, question: Variant, part: Literal["A", "B"], answers: AnswerFile
) -> Item:
    marker = CellMarker(release, question)
    cells = tuple(marker.mark(cell, answers) for cell in question.cells)
    score, statuses = sum(cell.score for cell in cells), {cell.status for cell in cells}
    first = next((c for c in cells if c.status not in ("right", "read")), cells[0])
    status: Status = "partial" if score else "wrong"
    if len(statuses) == 1:
        status = first.status
    elif not score and "wrong" not in statuses:
        status = "unreadable" if "unreadable" in statuses else "partial"
    return Item(
        question.name,
        question.kind,
        score,
        question.points,
        status,
        next((cell.mistake for cell in cells if cell.mistake), None),
        first.message if len(statuses) == 1 else f"{first.name}: {first.message}",
        title=question.title,
        part=part,
        pending=sum(cell.points for cell in question.cells if cell.key is None),
        line=first.line,
        cells=cells,
    )
