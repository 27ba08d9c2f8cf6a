"""Takes the code and the answers out of a notebook, whatever was done to its cells."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import msgspec

from autograder.sandbox.statements import CELL_MARK

ANSWERS_MAGIC = "%%answers"
# Cell magics whose body is still Python.
_WRAPPERS = ("%%time", "%%capture", "%%prun", "%%writefile")
_SHELL_OR_MAGIC = re.compile(
    r"(\s*)(?:\w+ *= *)?(?:%[a-z]\w+(?: [^)\]]*)?$|%time|![^=]|\?\w)|[\w.]+\?+$"
)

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
        return re.sub("\r\n?", "\n", "".join(self.source))


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: dict[str, Any] = {}


def read_notebook(text: str, functions: Collection[str], names: Collection[str]) -> tuple[str, str]:
    """Its code as one script, and its answers as the text of an answer file."""
    try:
        notebook = msgspec.json.decode(text.encode(errors="replace"), type=_Notebook)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise NotANotebook(str(error)) from error
    defines = re.compile(rf"^def +({'|'.join(functions)}) *\(", re.MULTILINE)
    cells = []
    for cell in notebook.cells:
        text = re.sub(r"^```.*$", "", cell.text, flags=re.MULTILINE)
        is_work = defines.search(text) or _is_answers(text, names)
        is_work = is_work or text.lstrip().startswith(ANSWERS_MAGIC)
        is_code = cell.cell_type == "code" or re.match(r"\s*(import|def|from \w+ import) ", text)
        cells.append(text if is_work or is_code else "")
    script, answers = split_cells(cells, names)
    # A student may have deleted the line that says which release this is.
    ours = notebook.metadata.get("autograder")
    if isinstance(ours, dict) and not re.search(r"(?im)^\s*release\s*:", answers):
        answers += f"\nrelease: {ours.get('release', '')}"
    return script, answers


def split_cells(cells: Iterable[str], names: Collection[str]) -> tuple[str, str]:
    # The stubs need NumPy, so losing the cell that imports it costs nothing.
    code, answers = ["import numpy as np"], []
    for number, text in enumerate(cells, 1):
        start = text.lstrip()
        if start.startswith(ANSWERS_MAGIC) or _is_answers(text, names):
            answers += [line for line in text.split("\n") if not line.strip().startswith("%%")]
        elif start and (not start.startswith("%%") or start.startswith(_WRAPPERS)):
            code += [f"{CELL_MARK}{number}", *map(_without_magic, _outdented(text))]
    # A copied cell repeats its lines, which is no conflict.
    return "\n".join(code) + "\n", "\n".join(dict.fromkeys(answers))


def _is_answers(text: str, names: Collection[str]) -> bool:
    """Answers that were retyped without their first line."""
    lines = [
        line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")
    ]
    starts = [line.partition(":")[0].strip().casefold() for line in lines if ":" in line]
    return bool(lines) and 2 * sum(s in names or s == "student" for s in starts) > len(lines)


def _outdented(text: str) -> list[str]:
    """Jupyter ignores indentation that a whole cell shares with its first line."""
    lines = text.split("\n")
    first = next(line for line in lines if line.strip())
    margin = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(margin) for line in lines]


def _without_magic(line: str) -> str:
    if line.startswith("%%") or _OUR_LINE.match(line):
        return ""
    match = _SHELL_OR_MAGIC.match(line[:500])
    return f"{match[1] or ''}pass" if match else line
