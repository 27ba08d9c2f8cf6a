"""Written answers in the formgrader, where they are ordinary cells to mark by hand."""

import re

import nbformat
from nbformat import NotebookNode

from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.rubrics import Rubrics
from autograder.model.points import scaled
from autograder.model.release import Frozen
from autograder.submission.notebooks import WRITTEN_PREFIX


def with_written_answer(cell: NotebookNode, frozen: Frozen, final: FinalMark) -> list[NotebookNode]:
    """The cell; and after a written answer, its rubric. nbgrader gives an unchanged cell 0."""
    marks = cell.metadata.get("nbgrader", {})
    for question in frozen.written:
        if marks.get("grade_id") == f"{WRITTEN_PREFIX}{question.name}":
            (item,) = (each for each in final.items if each.id == question.name)
            cell.source = _as_text(item.cells[0].typed) or cell.source
            points = Rubrics().points_of(question)
            lines = [f"**A good answer:** {question.model}", ""] + [
                f"- **{scaled(points[each.name], question.worth, marks['points'])}** {each.text}"
                for each in question.rubric
            ]
            rubric = nbformat.v4.new_markdown_cell(
                "\n".join(lines), id=f"rubric-{question.name}"[:64]
            )  # type: ignore[no-untyped-call]
            return [cell, rubric]
    return [cell]


def _as_text(answer: str) -> str:
    """nbgrader's pages would run any HTML, link or TeX in a student's Markdown."""
    escaped = re.sub(r"[<>&\[\]`*_#|!~:]", lambda sign: f"&#{ord(sign[0])};", answer)
    return escaped and f'<div class="tex2jax_ignore">{escaped.replace(chr(10), "<br>")}</div>'
