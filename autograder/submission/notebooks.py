"""Takes the code and the answers out of a notebook, whatever was done to its cells."""

import builtins
import json
import re
from collections.abc import Collection, Iterable
from typing import Any

import msgspec

from autograder.model.release import Frozen
from autograder.sandbox.statements import CELL_MARK
from autograder.submission.answer_file import read_answers
from autograder.submission.scripts import code_lines, versions

ANSWERS_MAGIC = "%%answers"
_MAX_CELLS_RESCUED, _MAX_RESCUED_LENGTH = 300, 10_000
# Cell magics whose body is still Python.
_WRAPPERS = ("%%time", "%%capture", "%%prun", "%%writefile")
_SHELL_OR_MAGIC = re.compile(
    r"(\s*)(?:\w+ *= *)?(?:%[a-z]\w+(?: [^)\]]*)?$|%time|![^=]|\?\w)|[\w.]+\?+$"
)
_IMPORT = re.compile(r"(from [\w.]+ )?import [\w.*]+( as \w+)?(, ?[\w.]+( as \w+)?)*")
_OUR_LINE = re.compile(
    r"(check|question|explore|practise)\([^()]*\)\s*$|from autograder\.|.*NOT_SET_UP"
    r"|sys\.path\.insert\(0, tempfile|shutil\.unpack_archive"
)


class NotANotebook(ValueError):
    pass


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""

    @property
    def text(self) -> str:
        return re.sub("\r\n?", "\n", "".join(self.source).encode(errors="replace").decode())


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, Any] = {}


def read_notebook(text: str, frozen: Frozen, limit: int) -> tuple[str, str]:
    """Its code as one script, and its answers as the text of an answer file."""
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)
    except (ValueError, RecursionError) as error:
        raise NotANotebook(f"it is not a notebook ({error})") from error
    cells = [cell.text if cell.cell_type == "code" else "" for cell in notebook.cells]
    if sum(map(len, cells)) + len(cells) > limit:
        raise NotANotebook(f"its code is over the limit of {limit:,} characters")
    names = frozen.cell_names()
    script, answers = split_cells(cells, names)
    answered = {name for name, entry in read_answers(answers, names).entries.items() if entry.text}
    taken = _names_taken(script)
    for at, cell in enumerate(notebook.cells[:_MAX_CELLS_RESCUED]):
        if cell.cell_type != "code" and len(cell.text) <= _MAX_RESCUED_LENGTH:
            cells[at] = _rescued(cell.text, script, answered, taken, frozen)
    script, answers = split_cells(cells, names)
    # A student may have deleted the line that says which release this is.
    ours = notebook.metadata.get("autograder")
    if isinstance(ours, dict) and not re.search(r"(?im)^\s*release\s*:", answers):
        answers += f"\nrelease: {ours.get('release', '')}"
    return script, answers


def _rescued(text: str, script: str, answered: set[str], taken: set[str], frozen: Frozen) -> str:
    """Work in a cell that was turned to Markdown by accident. It never replaces live work."""
    text = re.sub(r"(?m)^```.*$", "", text)
    text = re.sub(r"^#+ (?=def |import |from |%%)", "", text)  # It was turned to a heading.
    if text.lstrip().startswith(ANSWERS_MAGIC) or _is_answers(text, frozen.cell_names()):
        lines = text.split("\n")
        kept = [line for line in lines if line.partition(":")[0].strip().casefold() not in answered]
        return "\n".join([ANSWERS_MAGIC, *kept])
    if (lines := code_lines(text)) and all(_IMPORT.fullmatch(line.strip()) for line in lines):
        return "\n".join(line.strip() for line in lines[:20] if _only_adds(line, taken))
    defined = re.findall(r"(?m)^def +(\w+) *\(", text)[:20]
    is_new = not any(versions(script, frozen.stubs, name) for name in defined)
    return text if defined and is_new else ""


def _names_taken(script: str) -> set[str]:
    """The builtins and what live code binds, with `*` if that cannot be known."""
    live = " ".join(re.findall(r"(?m)^(?:from \S+ )?import .*|^(?:def +)?\w+", script))
    return {*re.findall(r"\w+|\*", live), *dir(builtins)}


def _only_adds(line: str, taken: set[str]) -> bool:
    """Does this import leave every name that has a meaning as it is?"""
    names = [part.split()[-1] for part in line.partition("import ")[2].split(",")]
    return "*" not in names and "*" not in taken and taken.isdisjoint(names)


def split_cells(cells: Iterable[str], names: Collection[str]) -> tuple[str, str]:
    # The stubs need NumPy, so losing the cell that imports it costs nothing.
    code, answers = ["import numpy as np"], []
    for number, text in enumerate(cells, 1):
        start = text.lstrip()
        if start.startswith(ANSWERS_MAGIC) or _is_answers(text, names):
            answers += [line for line in text.split("\n") if not line.strip().startswith("%%")]
        elif start and (not start.startswith("%%") or start.startswith(_WRAPPERS)):
            code += [f"{CELL_MARK}{number}", *map(_without_magic, _outdented(text))]
    return "\n".join(code) + "\n", "\n".join(answers)


def _is_answers(text: str, names: Collection[str]) -> bool:
    """Answers that were retyped without their first line."""
    lines = [
        line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")
    ]
    starts = [line.partition(":")[0].strip().casefold() for line in lines if ":" in line]
    return bool(lines) and 2 * sum(s in names or s == "student" for s in starts) > len(lines)


def _outdented(text: str) -> list[str]:
    """Jupyter ignores pasted prompts, and indentation that a whole cell shares."""
    if text.lstrip().startswith(">>>"):
        text = re.sub(r"(?m)^ *(>>>|\.\.\.)( |$)", "", text)
    lines = text.split("\n")
    first = next(iter(code_lines(text)), "")
    margin = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(margin) for line in lines]


def _without_magic(line: str) -> str:
    if line.startswith("%%") or _OUR_LINE.match(line):
        return ""
    match = _SHELL_OR_MAGIC.match(line[:500])
    return f"{match[1] or ''}pass" if match else line
