"""Calls, values and errors, as a student reads them."""

import ast
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from autograder.sandbox.messages import CELL_START, Error, Problem
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import Use, unpack_call
from autograder.text import printable

_FEW_LINES = 300
_MOST_SHOWN = 40
_MOST_LINES = 120
_BRACKETS: dict[type, str] = {
    list: "[%s]",
    tuple: "(%s)",
    set: "{%s}",
    dict: "{%s}",
    frozenset: "frozenset({%s})",
}
_ADVICE = {
    "EOFError": "Nobody can type while your code is marked, so do not use input().",
    "SystemExit": "Use return to give back a result. Do not call exit().",
    "MemoryError": "It used too much memory. Does a list grow for ever?",
    "NotImplementedError": "That part is not written yet. Put your own code in place of that line.",
    "RecursionError": "A function keeps calling itself and never stops.",
    "bitwise_xor": "In Python, `^` is not a power. Write `** 2` to square.",
    "Cannot cast ufunc": "An array of whole numbers cannot hold decimals, and nor can a copy of "
    "it. Make one that can, with `.astype(float)`.",
    "cannot unpack non-iterable NoneType": "That line needs several values, but it got None.",
    "math domain error": "Did you take the square root of a negative number?",
    "mismatch in its core dimension": "The shapes do not fit for `@`. Is a `.T` missing?",
    "UnboundLocalError": "Can an `if` or a loop skip the line that sets it? Or does it have the "
    "same name as a function that you call?",
    "NameError": "Is that name spelt correctly? If it needs an import, is there one that works?",
    "'tuple'": "A function may have returned several things. Unpack them: `a, b = f(x)`.",
    "'numpy.ndarray' object has no": "This is a NumPy array, not a list.",
    "FileNotFoundError": "Marked code can read only the files that came with the assignment, "
    "and those that it has written.",
    "cannot import name": "If that is a file of your own, has one of Python's modules the same "
    "name? Then rename yours.",
    "PermissionError": "Marked code cannot use other files, programs or the network.",
}


def show_call(function: str, arguments: bytes) -> str:
    """Ready to paste into Python."""
    given = unpack_call(arguments)
    if use := use_in(given):
        return _show_use(function, use, given[:-1])
    return f"{function}({', '.join(map(as_code, given))})"


def _show_use(exercise: str, use: Use, given: tuple[object, ...]) -> str:
    """Each argument by name, and then the author's lines."""
    (function,) = ast.parse(use.source).body
    assert isinstance(function, ast.FunctionDef)
    if [node for node in ast.walk(function) if isinstance(node, ast.Return)] != function.body[-1:]:
        return f"{use.source}\n{function.name}({', '.join([exercise, *map(as_code, given)])})"
    names = (parameter.arg for parameter in function.args.args)
    values = zip(names, [exercise, *map(as_code, given)], strict=False)
    lines = [f"{name} = {value}" for name, value in values if name != value]
    *body, last = map(ast.unparse, function.body)
    return "\n".join([*lines, *body, last.removeprefix("return ")])


def as_code(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return _in_brackets(value, as_code, None) or _exactly(value)


@lru_cache(maxsize=8192)
def awkwardness(arguments: bytes) -> tuple[bool, bool, int]:
    """Sorts calls for showing: those that fit in a few lines, in whole numbers, shortest first."""
    text = show_call("", arguments)
    return len(text) > _FEW_LINES, bool(re.search(r"\.(?!0\b)\d", text)), len(text)


def show_value(value: object) -> str:
    return printable(_show(value), 600)


def show_error(error: Error, with_advice: bool = True) -> str:
    if error.stopped == "time":
        return "It took too long, so it was stopped. Is there a loop that never ends?"
    if error.stopped == "death":
        return printable(error.text, 500)
    first_line = error.text.strip().partition("\n")[0]
    said = f"{error.name}: {first_line}".rstrip(": .") + "."
    advice = next((each for sign, each in _ADVICE.items() if with_advice and sign in said), "")
    return printable(f"{said} {advice}".strip(), 700)


def show_problem(source: str, problem: Problem) -> str:
    line = problem.error.lines[0] if problem.error.lines else problem.first
    where = f"line {line} of {problem.module}.py" if problem.module else place(source, line)
    return printable(f"Python could not run {where}. {show_error(problem.error)}")


def show_lines(source: str, numbers: Sequence[int]) -> tuple[str, ...]:
    """The student's own lines. The numbers come from the worker, so they may be anything."""
    lines = source.split("\n")
    return tuple(
        printable(f"{place(source, number)}: {lines[number - 1].strip()}", 200)
        for number in numbers[-5:]
        if 1 <= number <= len(lines)
    )


def numbered(source: str) -> list[tuple[int, str]]:
    """Each line with its number. In a notebook they start again in each cell, whose mark has 0."""
    lines, number = [], 0
    for text in source.rstrip("\n").split("\n"):
        number = 0 if CELL_START.fullmatch(text) else number + 1
        lines.append((number, text))
    return lines


def show_definitions(source: str, first: int, failing: int) -> str:
    """The definition that starts at `first`, and any other that holds the line `failing`."""
    lines = numbered(source)
    margins = [at for at, (_, text) in enumerate(lines) if re.match(r"[^\s#)\]}]|# %%", text)]
    shown: list[str] = []
    for start in sorted(
        {max([0, *(at for at in margins if at < line)]) for line in (first, failing)}
    ):
        end = next((at for at in margins if at > start), len(lines))
        in_docstring = False
        for at, (number, text) in enumerate(lines[start:end][:_MOST_LINES], start):
            # The docstring is ours, and often longer than the code.
            is_ours = in_docstring or text.lstrip().startswith('"""')
            in_docstring = is_ours and in_docstring != bool(text.count('"""') % 2)
            mark = ">" if at + 1 == failing != first else " "
            if mark == ">" or (text.strip() and not is_ours):
                shown.append(printable(f"{mark}{number:>3}  {text}", 200))
    return "\n".join(shown)


def place(source: str, line: int) -> str:
    """Such as "line 3", or "cell 7, line 3" in code that came from a notebook."""
    for back, text in enumerate(reversed(source.split("\n")[: max(line, 0)])):
        if cell := CELL_START.fullmatch(text):
            return f"cell {cell[1]}, line {back}"
    return f"line {line}"


def _show(value: object) -> str:
    if isinstance(value, np.ndarray):
        return _show(value[: _MOST_SHOWN + 1].tolist())
    if isinstance(value, float):
        return repr(float(f"{value:.7g}"))
    return _in_brackets(value, _show, _MOST_SHOWN) or _exactly(value)


def _in_brackets(value: Any, show: Callable[[Any], str], most: int | None) -> str:
    """Empty unless it is a collection that holds something."""
    if type(value) not in _BRACKETS or not value:
        return ""
    if isinstance(value, dict):
        items = [f"{show(key)}: {show(value[key])}" for key in islice(value, most)]
    elif isinstance(value, set | frozenset):
        items = sorted(map(show, value), key=lambda text: (len(text), text))[:most]
    else:
        items = list(map(show, value[:most]))
    inside = ", ".join([*items, "…"] if len(value) > len(items) else items)
    is_single = isinstance(value, tuple) and len(value) == 1
    return _BRACKETS[type(value)] % (f"{inside}," if is_single else inside)


def _exactly(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 10_000:
        return hex(value)  # Python will not write so many decimal digits.
    return repr(value.item() if isinstance(value, np.generic) else value)
