"""Splits a student's file into top-level statements, saving all that a syntax error spares."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

FILE_NAME = "<your code>"
CELL_MARK = "# %% cell "
NEW_BLOCK = re.compile(rf"(def|class|import|from) |@|if __name__|{CELL_MARK}")
_PARSER_GAVE_UP = (ValueError, RecursionError, MemoryError)


def statements(source: str) -> Iterator[ast.stmt | SyntaxError]:
    try:
        found: list[ast.stmt | SyntaxError] = list(ast.parse(source, FILE_NAME).body)
    except (SyntaxError, *_PARSER_GAVE_UP):
        found = [item for start, lines in _blocks(source) for item in _salvage(start, lines)]
    for item in found:
        if isinstance(item, ast.Import):
            # In `import pandas, numpy`, the first must not take the second with it.
            yield from (ast.copy_location(ast.Import([name]), item) for name in item.names)
        else:
            yield item


def is_stub(statement: ast.stmt) -> bool:
    """Is this a function with nothing in it but a docstring and a placeholder?"""

    def is_placeholder(line: ast.stmt) -> bool:
        if isinstance(line, ast.Raise):
            return "NotImplementedError" in ast.dump(line)
        is_text = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
        return is_text or isinstance(line, ast.Pass)

    return isinstance(statement, ast.FunctionDef) and all(map(is_placeholder, statement.body))


def _blocks(source: str) -> Iterator[tuple[int, list[str]]]:
    lines = source.split("\n")
    starts = [
        at
        for at, line in enumerate(lines)
        if at == 0 or (NEW_BLOCK.match(line) and not lines[at - 1].startswith("@"))
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start, lines[start:end]


def _salvage(start: int, lines: list[str]) -> list[ast.stmt | SyntaxError]:
    """The block's statements before its first error, that error, and the constants after it."""
    whole = _parse(start, lines)
    if not isinstance(whole, SyntaxError):
        return [*whole]
    at = (whole.lineno or 1) - start - 1
    if isinstance(whole, IndentationError) and _is_pushed_in(lines, at):
        line = lines[at].lstrip()
        imported = [] if line.startswith("def") else _salvage(start + at, [line, *lines[at + 1 :]])
        return [*_salvage(start, lines[:at]), whole, *imported]
    margins = [at for at, line in enumerate(lines) if re.match(r"[^\s#)\]}]", line)][:50]
    saved: list[ast.stmt | SyntaxError] = []
    for end in reversed(margins):
        if not isinstance(before := _parse(start, lines[:end]), SyntaxError):
            saved += before
            margins = [at for at in margins if at > end]
            break
    for at, end in pairwise([*margins, len(lines)]):
        if not isinstance(after := _parse(start + at, lines[at:end]), SyntaxError):
            saved += [found for found in after if isinstance(found, ast.Assign | ast.AnnAssign)]
    return [*saved, whole]


def _is_pushed_in(lines: list[str], at: int) -> bool:
    """Would this line have started a block of its own, but for a stray space?"""
    is_in_function = lines[0].startswith(("def", "class", "@"))
    starts = "def" if is_in_function else "def|import|from"
    return 0 <= at < len(lines) and bool(re.match(rf"\s+({starts}) ", lines[at]))


def _parse(start: int, lines: list[str]) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.increment_lineno(ast.parse("\n".join(lines), FILE_NAME), start).body
    except SyntaxError as error:
        error.filename, error.lineno = FILE_NAME, start + (error.lineno or 1)
        error.msg = re.sub(r"(?<=line )\d+", lambda line: str(start + int(line[0])), error.msg)
        return error
    except _PARSER_GAVE_UP:
        return SyntaxError("Python cannot read this", (FILE_NAME, start + 1, 1, ""))
