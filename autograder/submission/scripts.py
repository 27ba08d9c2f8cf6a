"""A student's code as text. Only the sandbox ever parses it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.sandbox.statements import NEW_BLOCK


@dataclass(frozen=True)
class Script:
    file: str
    source: str


def function_lines(source: str, name: str) -> set[int]:
    """The numbers of the lines from each `def` of this name to the next block."""
    return {number for block in _definitions(source, name) for number, _ in block}


def edited_functions(source: str, stubs: str, names: Iterable[str]) -> set[str]:
    """The text of each function that differs from its stub, without spaces and comments."""
    return {body for name in names for body in _bodies(source, name) - _bodies(stubs, name)}


def _bodies(source: str, name: str) -> set[str]:
    return {
        re.sub(r"#.*|\s|\(\)", "", "\n".join(line for _, line in block))
        for block in _definitions(source, name)
    }


def _definitions(source: str, name: str) -> Iterator[list[tuple[int, str]]]:
    start = re.compile(rf"^[ \t]*def +{name}\b", re.MULTILINE)
    for _, found in zip(range(10), start.finditer(source), strict=False):
        first = source.count("\n", 0, found.start()) + 1
        rest = source[found.start() :].split("\n")
        end = next((at for at, line in enumerate(rest) if at and NEW_BLOCK.match(line)), len(rest))
        yield list(enumerate(rest[:end], first))
