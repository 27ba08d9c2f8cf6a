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
        found = [*ast.parse("import numpy as np").body]  # In case the error is in that line.
        found += [item for start, lines in _blocks(source) for item in _salvage(start, lines)]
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
    error_at = max((whole.lineno or 1) - start - 1, 0)
    margins = [at for at, line in enumerate(lines) if re.match(r"[^\s#)\]}]", line)][:50]
    # After a gap, an error may lie outside a function that is already complete.
    gaps = [at for at, line in enumerate(lines[: error_at + 1]) if re.match(r"\s*($|def )", line)]
    saved: list[ast.stmt | SyntaxError] = []
    for end in sorted({*margins, *gaps[-20:]}, reverse=True):
        before = _parse(start, lines[:end])
        if not isinstance(before, SyntaxError) and (end in margins or _is_complete(before)):
            saved += before
            margins = [at for at in margins if at > end]
            break
    for at, line in enumerate(lines[error_at:][:10], start + error_at):
        pushed_in = _parse(at, [line.lstrip()])
        if isinstance(pushed_in, SyntaxError) or not NEW_BLOCK.match(line.lstrip()):
            break
        saved += [found for found in pushed_in if isinstance(found, ast.Import | ast.ImportFrom)]
    for at, end in pairwise([*margins, len(lines)]):
        if not isinstance(after := _parse(start + at, lines[at:end]), SyntaxError):
            saved += [found for found in after if isinstance(found, ast.Assign | ast.AnnAssign)]
    return [*saved, whole]


def _is_complete(body: list[ast.stmt]) -> bool:
    """Does it end in a way that no further line of the same function could follow?"""
    match body[-1:]:
        case [ast.FunctionDef(body=inner) | ast.If(orelse=inner)]:
            return _is_complete(inner)
        case [ast.Return() | ast.Raise()]:
            return True
    return False


def _parse(start: int, lines: list[str]) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.increment_lineno(ast.parse("\n".join(lines), FILE_NAME), start).body
    except SyntaxError as error:
        error.filename, error.lineno = FILE_NAME, start + (error.lineno or 1)
        error.msg = re.sub(r"(?<=line )\d+", lambda line: str(start + int(line[0])), error.msg)
        return error
    except _PARSER_GAVE_UP:
        return SyntaxError("Python cannot read this", (FILE_NAME, start + 1, 1, ""))
