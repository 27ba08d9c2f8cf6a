"""A student's code as text. Only the sandbox ever parses it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.sandbox.statements import CELL_MARK, NEW_BLOCK


@dataclass(frozen=True)
class Script:
    file: str
    source: str

    @property
    def is_notebook(self) -> bool:
        return self.file.lower().endswith(".ipynb")


def function_lines(source: str, name: str) -> set[int]:
    """The numbers of the lines from each `def` of this name to the next block."""
    return {number for block in _definitions(source, name) for number, _ in block}


def versions(source: str, stubs: str, name: str) -> set[str]:
    """Each different text of this function, apart from its stub."""

    def texts(code: str) -> set[str]:
        blocks = ("\n".join(line for _, line in block) for block in _definitions(code, name))
        return {"\n".join(code_lines(block)) for block in blocks}

    return texts(source) - texts(stubs)


def up_to_last_function(source: str, names: Iterable[str]) -> str:
    """A notebook's code, without the cells after the last that defines one of these."""
    last = max((line for name in names for line in function_lines(source, name)), default=0)
    lines = source.split("\n")
    later = (at for at in range(last, len(lines)) if lines[at].startswith(CELL_MARK))
    return "\n".join(lines[: next(later, len(lines))])


def calls_by_function(source: str) -> dict[str, set[str]]:
    """For each top-level function, in order, the others that it seems to call."""
    words: dict[str, set[str]] = {}
    inside: set[str] = set()
    for line in code_lines(source):
        if NEW_BLOCK.match(line):
            inside = set()
        if start := re.match(r"def +(\w+)", line):
            words[start[1]] = inside
        if not line.lstrip().startswith(">>>"):
            inside.update(re.findall(r"\b(\w+)\(", line))
    return {name: {word for word in called if word in words} for name, called in words.items()}


def code_lines(source: str) -> list[str]:
    """Without comments and blank lines. nbgrader adds brackets to the stubs, so those go too."""
    lines = (line.partition("#")[0].rstrip() for line in source.split("\n"))
    return [line.replace("NotImplementedError()", "NotImplementedError") for line in lines if line]


def _definitions(source: str, name: str) -> Iterator[list[tuple[int, str]]]:
    start = re.compile(rf"^[ \t]*def +{name}\b", re.MULTILINE)
    for _, found in zip(range(10), start.finditer(source), strict=False):
        first = source.count("\n", 0, found.start()) + 1
        rest = source[found.start() :].split("\n")
        end = next((at for at, line in enumerate(rest) if at and NEW_BLOCK.match(line)), len(rest))
        yield list(enumerate(rest[:end], first))
