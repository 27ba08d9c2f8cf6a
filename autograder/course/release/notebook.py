"""The assignment as a notebook, made from the same handout, stubs and questions."""

import ast
import base64
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course.release.folders import fill
from autograder.course.release.handout import ASKS, lesson
from autograder.model.points import Points
from autograder.model.release import Frozen, Release, Variant
from autograder.model.stored import as_json
from autograder.model.stubs import Stubs, first_line, placeholders
from autograder.output import files_in
from autograder.platforms.nbgrader_points import cell_points
from autograder.student import route, sheet
from autograder.student.figures.page import PAGE_FILE
from autograder.submission.notebooks import (
    ANSWERS_MAGIC,
    END_CELL,
    LESSON_PREFIX,
    TEST_PREFIX,
    WRITE_HERE,
    WRITTEN_CELL,
    WRITTEN_END,
    WRITTEN_PREFIX,
)

_Json = dict[str, Any]


@dataclass(frozen=True)
class Work:
    """What is filled in. With nothing, it is the notebook that students start from."""

    code: str
    student: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)
    around_placeholders: tuple[str, str] | None = None  # nbgrader's comments, before and after.


def notebook(release: Release, student_folder: Path, work: Work) -> bytes:
    cells = list(_cells(release, student_folder, work))
    metadata = {
        "kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"},
        "language_info": {"name": "python"},
        "autograder": {"release": release.frozen.id},
    }
    return as_json({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}, 1)


def companions(release: Release, student_folder: Path) -> dict[str, bytes]:
    """The files that go beside the notebook. The checker is one file, to upload or copy easily."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in files_in(student_folder / "checker"):
            entry = zipfile.ZipInfo(path.relative_to(student_folder / "checker").as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    data = {path.name: path.read_bytes() for path in release.assignment.data_files}
    beside = (student_folder / name for name in ("requirements.txt", PAGE_FILE))
    others = {path.name: path.read_bytes() for path in beside if path.exists()}
    return {"checker.zip": packed.getvalue(), **others, **data}


def _cells(release: Release, student_folder: Path, work: Work) -> Iterator[_Json]:
    frozen = release.frozen
    code, points = Stubs(work.code), cell_points(frozen)
    waiting = list(frozen.functions)
    rules = (ast.get_docstring(release.stubs.tree) or "").partition("\n\n")[2]
    settings = frozen.settings.in_a_notebook()
    # The checker is the release's own, and an old one cannot install libraries.
    installs = (student_folder / "checker/autograder/student/libraries.py").exists()
    values = {"frozen": frozen, "settings": settings, "rules": rules, "installs": installs}
    yield _locked("markdown", "start", fill("notebook-start.md", **values))
    yield _locked("code", "setup", fill("notebook-setup.py", **values))
    if waiting:
        yield _cell("code", "imports", code.without(waiting))

    markdown = _with_images(lesson(release.assignment), student_folder)
    sections = re.split(r"(?m)^(?=## )", markdown)[1:]
    for number, section in enumerate(sections, 1):
        yield _locked("markdown", f"{LESSON_PREFIX}{number}", section)
        # Each stub follows the section that says "Write `name`"; any others come last.
        asked = "".join(ASKS.findall(section))
        for name in [n for n in waiting if f"`{n}`" in asked or number == len(sections)]:
            yield _code_cell(code, name, work)
            yield _test(name, points[name])
            waiting.remove(name)
    if (student_folder / "explore.py").exists():
        text = "## Your own figures\n\nThis draws the lesson's figures with your functions."
        text += " You can run it at any time, even before you have written them."
        yield _locked("markdown", "figures-text", text)
        yield _locked("code", "figures", "explore()")
    yield _locked("markdown", "points", fill("marks.md", frozen=frozen))

    if frozen.part_a:
        yield _locked("markdown", "part-a", "## Part A\n\nEveryone has these numbers.")
    for number, question in enumerate(frozen.part_a, 1):
        text = sheet.question_markdown(question, f"A{number}")
        yield _locked("markdown", f"ask-{question.name}", text)
        yield from _answer_and_test(question, work, points[question.name])
    if frozen.pools:
        yield from _part_b(frozen, work, points)
    if frozen.written:
        yield from _written(frozen, work, points)


def _written(frozen: Frozen, work: Work, points: Mapping[str, Points]) -> Iterator[_Json]:
    start = "## Written answers\n\nDouble-click the cell below each question, and answer there."
    yield _locked("markdown", WRITTEN_CELL, f"{start} A person marks these.")
    for question, asked in zip(frozen.written, sheet.written_markdown(frozen), strict=True):
        yield _locked("markdown", f"ask-{question.name}", asked)
        answer, worth = work.answers.get(question.name, WRITE_HERE), points[question.name]
        yield _cell(
            "markdown",
            f"{WRITTEN_PREFIX}{question.name}",
            answer,
            grade=True,
            solution=True,
            points=worth,
        )
    yield _locked("markdown", END_CELL, WRITTEN_END)


def _part_b(frozen: Frozen, work: Work, points: Mapping[str, Points]) -> Iterator[_Json]:
    settings = frozen.settings.in_a_notebook()
    yield _locked(
        "markdown",
        "part-b",
        f"## Part B\n\nThese questions have your own numbers. Your id is {settings.id_words}. "
        "Write it after `student:` below, and run that cell. Then run each `question(...)` cell "
        f"to see your question.\n\n{route.GROUP_RULE}",
    )
    yield _cell(
        "code", "student", "\n".join([ANSWERS_MAGIC, *sheet.header_lines(frozen, work.student)])
    )
    for question in frozen.sheet_for(work.student):
        yield _locked("code", f"ask-{question.name}", f'question("{question.name}")')
        yield from _answer_and_test(question, work, points[question.name])


def _code_cell(code: Stubs, name: str, work: Work) -> _Json:
    node = code.definitions[name]
    lines, found = code.source.split("\n"), placeholders(node)
    for each in found if work.around_placeholders else ():
        before, after = (" " * each.col_offset + text for text in work.around_placeholders or ())
        lines[each.lineno - 1] = f"{before}\n{lines[each.lineno - 1]}"
        lines[(each.end_lineno or 0) - 1] += f"\n{after}"
    source = "\n".join(lines[first_line(node) - 1 : node.end_lineno])
    # nbgrader would empty a solution cell that has no such comments.
    marks = {"solution": True} if found or not work.around_placeholders else {}
    return _cell("code", f"code-{name}", source, **marks)


def _answer_and_test(question: Variant, work: Work, points: Points) -> Iterator[_Json]:
    # Not a solution cell: nbgrader would replace its lines with a Python stub.
    lines = [ANSWERS_MAGIC, *sheet.answer_lines(question, work.answers)]
    yield _cell("code", f"answers-{question.name}", "\n".join(lines))
    yield _test(question.name, points)


def _test(item: str, points: Points) -> _Json:
    # nbgrader gives full marks to a cell that ends quietly, so without our step it must raise.
    source = fill("notebook-test.py", item=item).strip()
    return _cell("code", f"{TEST_PREFIX}{item}", source, grade=True, locked=True, points=points)


def _locked(kind: str, name: str, source: str) -> _Json:
    return _cell(kind, name, source.strip(), locked=True)


def _cell(kind: str, name: str, source: str, **marks: object) -> _Json:
    metadata: dict[str, Any] = {"autograder": {"id": name}}
    if marks:
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        metadata["nbgrader"] = {**plain, "task": False, "grade_id": name, **marks}
    running: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"id": name[:64], "cell_type": kind, "metadata": metadata, "source": source, **running}


def _with_images(markdown: str, student_folder: Path) -> str:
    def embedded(link: re.Match[str]) -> str:
        image = base64.b64encode((student_folder / link[1]).read_bytes()).decode()
        return f"](data:image/png;base64,{image})"

    return re.sub(r"\]\((figures/\w+\.png)\)", embedded, markdown)
