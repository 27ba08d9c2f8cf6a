"""Takes the code and the answers out of a notebook, or out of a script exported from one."""

import ast
import json
import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import msgspec

from autograder.model.release import WrittenQuestion
from autograder.model.typed import HEADERS
from autograder.sandbox.messages import CELL_MARK, NOT_CODE, encodable
from autograder.submission.search import MAX_BYTES

ANSWERS_MAGIC = "%%answers"
LESSON_PREFIX = "lesson-"
TEST_PREFIX = "check-"  # Starts the id of the cell that checks an item.
WRITTEN_PREFIX = "written-"  # Starts the id of the cell for a written answer.
WRITTEN_CELL, END_CELL = "part-w", "part-end"  # These come before and after the written answers.
WRITE_HERE = "YOUR ANSWER HERE"
WRITTEN_END = "That is the last question. Save your notebook before you hand it in."
_HEADING = re.compile(r"### W\d+\. (.*?) \([\d.]+ points?\)")
_OUR_CELLS = (TEST_PREFIX, "answers-", "ask-", "code-", LESSON_PREFIX, "part-")
_WRAPPERS = ("%%time", "%%capture", "%%prun", "%%writefile")  # Their body is still Python.
_ANNOTATED = re.compile(r"\s*\w+ *: *(int|float|bool|str|list|tuple|dict|set|\w+\.\w+)\S* *=")
_STARTS_CODE = re.compile(r"(?m)^(def \w+ *\(|class \w+ *[(:]|import \w|from \S+ import )")
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
# How nbconvert writes a magic: its name, and its last argument.
_CALLED_MAGIC = re.compile(
    rf"(\s*)get_ipython\(\)\.run_(?:cell|line)_magic\('(\w+)'(?:, ({_STRING})){{1,2}}\)"
)


class NotANotebook(ValueError):
    pass


@dataclass(frozen=True)
class Parts:
    """What one file holds."""

    code: str
    answers: str
    # From cells that Jupyter would not take for answers. These only fill in blanks.
    spare_answers: str = ""
    release: str = ""  # The one that the notebook was made for.
    files: dict[str, str] = field(default_factory=dict)  # Modules that `%%writefile` makes.
    written: dict[str, str] = field(default_factory=dict)


class NotebookCell(msgspec.Struct):
    source: str | list[str] = ""
    cell_type: str = "code"
    input: str | list[str] = ""  # Where format 3 keeps the source.
    id: Any = None
    metadata: Any = None

    @property
    def name(self) -> str:
        """Ours, if it still has one. Some editors keep only a cell's id, or move that."""
        about = self.metadata if isinstance(self.metadata, dict) else {}
        ours = about.get("autograder")
        return str(ours.get("id") if isinstance(ours, dict) else self.id or about.get("id"))

    @property
    def text(self) -> str:
        text = "".join(self.source or self.input)
        return re.sub("\r\n?", "\n", encodable(text))


class _Notebook(msgspec.Struct):
    cells: list[NotebookCell] | None = None
    worksheets: list["_Notebook"] = []  # Where format 3 keeps the cells.
    metadata: dict[str, Any] = {}


def read_notebook(
    text: str, names: Collection[str], written: Sequence[WrittenQuestion] = ()
) -> Parts:
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)
    except (ValueError, RecursionError) as error:
        raise NotANotebook(f"it is damaged, or is not a notebook ({error})") from error
    if notebook.cells is None and not notebook.worksheets:
        raise NotANotebook("it has no cells, so it is not a notebook")
    cells = [cell for page in (notebook, *notebook.worksheets) for cell in page.cells or ()]
    parts = split_cells(cells, names)
    if len(parts.code) > MAX_BYTES[".py"] or len(parts.answers) > MAX_BYTES[".txt"]:
        raise NotANotebook(f"its code is over the limit of {MAX_BYTES['.py']:,} characters")
    ours = notebook.metadata.get("autograder")
    release = str(ours.get("release", "")) if isinstance(ours, dict) else ""
    spare = parts.spare_answers[: MAX_BYTES[".txt"]]
    return replace(parts, spare_answers=spare, release=release, written=_written(cells, written))


def _written(cells: list[NotebookCell], questions: Sequence[WrittenQuestion]) -> dict[str, str]:
    """What is in each answer's own cell, or has been added in or after its question."""
    by_cell = {f"{WRITTEN_PREFIX}{question.name}": question.name for question in questions}
    texts: dict[str, list[str]] = defaultdict(list)
    current, is_at_the_end = "", False
    for cell in cells if questions else ():
        text = cell.text
        if heading := _HEADING.match(text):
            asked = next((q for q in questions if q.title == heading[1]), None)
            current = asked.name if asked else ""
            text = text[heading.end() :].replace(asked.statement, "") if asked else ""
        elif cell.name == WRITTEN_CELL:
            current, text = questions[0].name, ""
        elif cell.name == END_CELL or WRITTEN_END in text:
            text, is_at_the_end = text.replace(WRITTEN_END, ""), True
        elif cell.name.startswith(_OUR_CELLS):
            current = ""
        if is_at_the_end and cell.cell_type == "code" and cell.name not in by_cell:
            continue  # People try things out at the bottom of a notebook.
        if (name := by_cell.get(cell.name, current)) and (
            text := text.replace(WRITE_HERE, "").strip()
        ):
            texts[name].append(text)
    return {
        name: "\n\n".join(dict.fromkeys(parts))[: MAX_BYTES[".txt"]]
        for name, parts in texts.items()
    }


def split_cells(cells: Iterable[NotebookCell], names: Collection[str]) -> Parts:
    """A cell that was turned to text by accident is spare: it never replaces live work."""
    code: list[str] = []
    answers: list[str] = []
    spare: list[str] = []
    files: dict[str, str] = {}
    for number, cell in enumerate(cells, 1):
        text, is_code = cell.text, cell.cell_type == "code"
        if not is_code:
            text = re.sub(r"(?m)^```.*|\A#+ (?=def |class |import |from |%%)", "", text)
        magic = next(iter(_lines_of_code(text)), "")
        if written := re.fullmatch(r"%%writefile +(-a +|--append +)?(\w+\.py)", magic):
            appends, name = written.groups()
            files[name] = f"{files.get(name, '')}\n{text}" if appends else text
        if magic.startswith(ANSWERS_MAGIC):
            (answers if is_code else spare).append(re.sub(r"(?m)^ *%%.*", "", text))
        elif _looks_like_answers(text, names):
            spare.append(text)
        elif magic.startswith("%%") and not magic.startswith(_WRAPPERS):
            continue
        elif is_code or _STARTS_CODE.search(text):
            code.append(f"{CELL_MARK}{number}{'' if is_code else NOT_CODE}\n{text}")
    return Parts("\n".join(code) + "\n", "\n".join(answers), "\n".join(spare), files=files)


def read_script(text: str) -> Parts:
    """Exporters keep a magic as a call or as a comment. Any other script is left as it is."""
    lines, answers = text.split("\n"), []
    for at, line in enumerate(lines):
        bare = line.removeprefix("# ").rstrip()
        if called := _CALLED_MAGIC.fullmatch(line):
            indent, magic, body = called[1], f"%%{called[2]}", _unquoted(called[3])
            answers += [body] if magic == ANSWERS_MAGIC else []
            lines[at] = indent + (body if magic in _WRAPPERS else "pass")
        elif bare == ANSWERS_MAGIC:
            block = list(takewhile(_may_be_an_answer, lines[at + 1 : at + 200]))
            lines[at : at + 1 + len(block)] = [""] * (1 + len(block))
            if not _lines_of_code("\n".join(block)):
                block = [each[1:] for each in block if re.match(r"# ?\w+ *[:=]", each)]
            answers += block
        elif line.startswith("# %%") and bare.startswith(_WRAPPERS):
            block = list(takewhile(str.strip, lines[at + 1 : at + 2000]))
            if not _lines_of_code("\n".join(block)):
                lines[at + 1 : at + 1 + len(block)] = [each[2:] for each in block]
    return Parts("\n".join(lines), "\n".join(answers))


def _lines_of_code(text: str) -> list[str]:
    lines = map(str.strip, text.split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def _looks_like_answers(text: str, names: Collection[str]) -> bool:
    """Answers that were retyped without their first line; but not `mean: float = 0`."""
    lines = _lines_of_code(text)
    starts = [
        line.partition(":")[0].strip().casefold() for line in lines if not _ANNOTATED.match(line)
    ]
    return 2 * sum(start in names or start in HEADERS for start in starts) > len(lines)


def _may_be_an_answer(line: str) -> bool:
    if line.startswith(("# %%", "%%")):
        return False
    named = re.match(r"(\w+) *:", line)
    return not line.strip() or line[0] == "#" or bool(named and not keyword.iskeyword(named[1]))


def _unquoted(string: str) -> str:
    """One string literal, which is all the Python that the judge ever parses."""
    try:
        return encodable(str(ast.literal_eval(string)))
    except (SyntaxError, ValueError):
        return ""
