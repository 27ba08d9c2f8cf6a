"""Splits code into top-level statements. A syntax error costs only the statement that holds it.

A script is one cell, so scripts and notebooks are read in the same way.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from autograder.sandbox.messages import CELL_START, NOT_CODE
from autograder.sandbox.pasted import line_starts, tidied, without_magic

_GUARD = re.compile(r"if.*\b__name__ *==|if.*== *__name__")
_NEW_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s)\]}]")
_BINDS = re.compile(r"(?m)\A\s*(\w+) *=|^\s*(?:def|class) +(\w+)")
_MOST_MAGICS = 200
_MOST_STRAYS = 20


@dataclass(frozen=True)
class Parsed:
    node: ast.stmt
    # From under `if __name__`, or from a text cell. It only supplies names that are missing.
    is_spare: bool


@dataclass(frozen=True)
class Broken:
    error: SyntaxError
    first: int
    last: int
    name: str  # What it was meant to define, if that is plain.


def statements(source: str) -> Iterator[Parsed | Broken]:
    lines = source.split("\n")
    marks = {at for at, line in enumerate(lines) if CELL_START.fullmatch(line)}
    for start, end in pairwise(sorted({0, *marks, len(lines)})):
        is_text = start in marks and lines[start].endswith(NOT_CODE)
        for found in _cell(start, lines[start:end], is_text):
            if isinstance(found, Parsed) or not is_text:
                yield found


def is_stub(statement: ast.stmt) -> bool:
    """Is this a function that holds only a docstring and a placeholder, or a class of those?"""

    def is_placeholder(line: ast.stmt) -> bool:
        if isinstance(line, ast.Raise):
            return "NotImplementedError" in ast.dump(line)
        is_text = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
        is_method = isinstance(statement, ast.ClassDef) and is_stub(line)
        return is_text or is_method or isinstance(line, ast.Pass)

    if isinstance(statement, ast.ClassDef):  # `class Empty(Exception): pass` is finished.
        return any(map(is_stub, statement.body)) and all(map(is_placeholder, statement.body))
    return isinstance(statement, ast.FunctionDef) and all(map(is_placeholder, statement.body))


def _cell(skip: int, lines: list[str], spare: bool, strays: int = 0) -> Iterator[Parsed | Broken]:
    """`skip` counts the lines of the file that come before these."""
    if not isinstance(whole := _parse(skip, lines), SyntaxError):
        yield from _flattened(whole, spare)
        return
    lines = tidied(lines)
    depths = line_starts(lines)
    previous = dict(zip(list(depths)[1:], depths, strict=False))
    margins = [
        at
        for at in depths
        if at not in previous or (_NEW_STATEMENT.match(lines[at]) and lines[previous[at]][0] != "@")
    ]
    end = 0
    for number, start in enumerate(margins):
        if start < end:
            continue
        # It runs to the next line at the margin that is outside its brackets.
        later = (margins[n] for n in range(number + 1, len(margins)))
        end = next((at for at in later if depths[at] <= depths[start]), len(lines))
        found = _parse(skip + start, lines[start:end])
        if isinstance(found, SyntaxError):
            end = margins[number + 1] if number + 1 < len(margins) else len(lines)
            yield from _broken(skip + start, lines[start:end], found, spare, strays)
        else:
            yield from _flattened(found, spare)


def _broken(
    skip: int, lines: list[str], error: SyntaxError, spare: bool, strays: int
) -> Iterator[Parsed | Broken]:
    """A stray indent joins two statements. The first is whole, so the rest is read by itself."""
    if strays < _MOST_STRAYS:
        if _GUARD.match(lines[0]):
            yield from _cell(skip + 1, lines[1:], True, strays + 1)
            return
        starts = [at for at in line_starts(lines) if 0 < at < (error.lineno or 0) - skip]
        for end in reversed(starts[-5:]):
            before = _parse(skip, lines[:end])
            if not isinstance(before, SyntaxError) and _is_complete(before[-1:], at_margin=True):
                rest = list(_cell(skip + end, lines[end:], True, strays + 1))
                yield from _flattened(before, spare)
                if all(isinstance(found, Parsed) for found in rest):
                    yield Broken(error, skip + end + 1, skip + len(lines), "")
                yield from rest
                return
    bound = _BINDS.search("\n".join(lines[:5]))
    yield Broken(error, skip + 1, skip + len(lines), (bound[1] or bound[2]) if bound else "")


def _is_complete(last: list[ast.stmt], at_margin: bool = False) -> bool:
    """Could no indented line after this statement be a working part of it?"""
    match last:
        case [ast.FunctionDef(body=inner) | ast.If(orelse=inner)]:
            return _is_complete(inner[-1:])
        case [ast.Return() | ast.Raise()]:
            return True
    return at_margin and not any(hasattr(node, "body") for node in last)


def _flattened(body: list[ast.stmt], spare: bool) -> Iterator[Parsed]:
    for node in body:
        if isinstance(node, ast.Import):
            # In `import pandas, numpy`, the first must not take the second with it.
            yield from (Parsed(ast.copy_location(ast.Import([n]), node), spare) for n in node.names)
        elif isinstance(node, ast.If) and _GUARD.match(f"if {ast.unparse(node.test)}"):
            yield from _flattened(node.body, True)
            yield from _flattened(node.orelse, spare)
        else:
            if isinstance(node, ast.Try):  # Nor must one import in a `try` take the next.
                imports = [n for n in node.body if isinstance(n, ast.Import | ast.ImportFrom)]
                yield from _flattened([*imports], spare)
            yield Parsed(node, spare)


def _parse(skip: int, lines: list[str]) -> list[ast.stmt] | SyntaxError:
    """A line is taken for one of Jupyter's commands only after Python has refused it."""
    lines = lines.copy()
    for _ in range(_MOST_MAGICS):
        try:
            tree = ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if (python := without_magic(lines[at])) != lines[at]:
                lines[at] = python
                continue
            error.lineno = skip + at + 1
            error.msg = re.sub(r"(?<=line )\d+", lambda line: str(skip + int(line[0])), error.msg)
            return error
        except (ValueError, RecursionError, MemoryError):
            break
        return (ast.increment_lineno(tree, skip) if skip else tree).body
    return SyntaxError("Python cannot read this", ("", skip + 1, 1, ""))
