"""Calls, values and errors, as a student reads them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.sandbox.messages import CELL_START, Error, Problem
from autograder.sandbox.values import unpack
from autograder.text import printable

_FEW_LINES = 300
_ADVICE = {
    "EOFError": "Nobody can type while your code is marked, so do not use input().",
    "SystemExit": "Use return to give back a result. Do not call exit().",
    "MemoryError": "It used too much memory. Does a list grow for ever?",
    "NotImplementedError": "Remove the line `raise NotImplementedError` when you are ready.",
    "RecursionError": "A function keeps calling itself and never stops.",
    "bitwise_xor": "In Python, `^` is not a power. Write `** 2` to square.",
    "math domain error": "Did you take the square root of a negative number?",
    "mismatch in its core dimension": "The shapes do not fit for `@`. Is a `.T` missing?",
    "UnboundLocalError": "Can an `if` or a loop skip the line that sets it? Or does it have the "
    "same name as a function that you call?",
    "NameError": "Is that name spelt correctly? If it needs an import, is there one that works?",
    "'tuple'": "A function may have returned several things. Unpack them: `a, b = f(x)`.",
    "'numpy.ndarray' object has no": "This is a NumPy array, not a list.",
    "PermissionError": "Marked code cannot use other files, programs or the network.",
}


def show_call(function: str, arguments: bytes) -> str:
    """Ready to paste into Python."""
    shown = [
        f"np.array({a.tolist()})" if isinstance(a, np.ndarray) else repr(a)
        for a in unpack(arguments)
    ]
    return f"{function}({', '.join(shown)})"


@lru_cache(maxsize=8192)
def awkwardness(arguments: bytes) -> tuple[bool, bool, int]:
    """Sorts calls for showing: those that fit in a few lines, in whole numbers, shortest first."""
    text = show_call("", arguments)
    return len(text) > _FEW_LINES, bool(re.search(r"\.(?!0\b)\d", text)), len(text)


def show_value(value: Any) -> str:
    return printable(_show(value), 600)


def show_error(error: Error, with_advice: bool = True) -> str:
    if error.stopped == "time":
        return "It took too long, so it was stopped. Is there a loop that never ends?"
    if error.stopped == "death":
        return printable(error.text, 500)
    said = f"{error.name}: {error.text}".rstrip(": .") + "."
    advice = next((advice for sign, advice in _ADVICE.items() if sign in said), "") * with_advice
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


def place(source: str, line: int) -> str:
    """Such as "line 3", or "cell 7, line 3" in code that came from a notebook."""
    for back, text in enumerate(reversed(source.split("\n")[: max(line, 0)])):
        if cell := CELL_START.fullmatch(text):
            return f"cell {cell[1]}, line {back}"
    return f"line {line}"


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray | list):
        return f"[{', '.join(_show(item) for item in value[:40])}{', …' * (len(value) > 40)}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_show, value[:40]))})"
    return repr(float(f"{value:.7g}")) if isinstance(value, float) else str(value)
