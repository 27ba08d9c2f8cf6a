"""The same check, figures and tutor, called from a notebook's cells."""

import html
import os
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import Markdown, display

from autograder.model.result import Result
from autograder.student import practice, progress
from autograder.student.check import item_named
from autograder.student.command import mark_own, own_release
from autograder.student.figures.page import as_html
from autograder.student.sheet import question_markdown
from autograder.submission.answer_file import read_answers
from autograder.submission.files import Script, Submission, own_modules
from autograder.submission.notebooks import NotebookCell, split_cells
from autograder.text import decode

_RELEASE = own_release()
_NAMES = _RELEASE.frozen.cell_names()
_NO_ID = (
    f"Your id is {_RELEASE.frozen.settings.in_a_notebook().id_words}. Write it after `student:` in "
    "the cell at the start of Part B, and run that cell."
)
_NEW_ID = (
    "A new id has new Part B questions, so your earlier answers will not fit. Put the old id "
    "back, or run each question cell again and answer it again."
)
_shell: Any = get_ipython()
_typed: dict[str, str] = {}
_cells_run: list[str] = []


class NotFinished(Exception):
    """How `nbgrader validate` learns that a check failed."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def answers(line: str, cell: str) -> None:
    """The `%%answers` magic: remembers a cell's answers, replacing earlier ones."""
    given = read_answers(cell, _NAMES)
    if _typed.get("student") and given.student.casefold() not in ("", _student().casefold()):
        print(_NEW_ID)
    _typed.update({name: entry.text for name, entry in given.entries.items()})
    for bad in given.bad_lines:
        print(f"Line {bad.line + 1}: {bad.message}")


def check(task: str) -> None:
    result = _mark({item_named(_RELEASE.frozen, task)})
    is_unclaimed = not result.sheet_of and result.items[0].part == "B"
    text = _NO_ID if is_unclaimed else "\n".join(progress.item_lines(result.items[0]))
    if os.environ.get("NBGRADER_VALIDATING") and (
        is_unclaimed or not progress.is_done(result.items[0])
    ):
        raise NotFinished(text)
    print(text)


def question(name: str) -> None:
    """Show one question from the student's own sheet."""
    student = _student()
    for number, found in enumerate(_RELEASE.frozen.sheet_for(student), 1):
        if found.name == name:
            text = question_markdown(found, f"B{number}") if student else _NO_ID
            display(Markdown(text))  # type: ignore[no-untyped-call]


def explore() -> None:
    if os.environ.get("NBGRADER_VALIDATING"):
        return  # Nobody would see it, and slow code could run out of nbgrader's time.
    from autograder.student.explore import own_page  # Matplotlib is slow to load.

    result = _mark(set(_RELEASE.frozen.functions))
    statuses = {item.id: item.status for item in result.items}
    page = html.escape(as_html(own_page(_RELEASE, Path.cwd(), _shell.user_ns, statuses)))
    frame = (
        f'<iframe title="Figures" style="border:0;width:100%;height:50em" srcdoc="{page}"></iframe>'
    )
    display({"text/html": frame, "text/plain": "Run this cell to see the figures."}, raw=True)  # type: ignore[no-untyped-call]


def practise() -> None:
    practice.practise(Path.cwd())


def _student() -> str:
    return read_answers(_answers_text(), _NAMES).student


def _answers_text() -> str:
    return "\n".join(f"{name}: {text}" for name, text in _typed.items())


def _mark(only: set[str]) -> Result:
    """Mark the cells that have been run, in a fresh process, as staff will mark the saved ones."""
    source = split_cells(map(NotebookCell, _cells_run), _NAMES).code
    beside = {
        path.name: decode(path.read_bytes()) for path in Path().glob("*.py") if path.is_file()
    }
    script = Script("this notebook", source, own_modules("", source, beside))
    answers = read_answers(_answers_text(), _NAMES)
    return mark_own(_RELEASE, Submission((script,), (answers,)), only)


def _remember(outcome: ExecutionResult | None) -> None:
    cell = str(outcome.info.raw_cell) if outcome and outcome.info else ""
    if cell in _cells_run:
        _cells_run.remove(cell)
    _cells_run.append(cell)


_shell.register_magic_function(answers, "cell")
_shell.events.register("post_run_cell", _remember)
