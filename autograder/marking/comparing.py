"""Runs one check on one input. Students, the reference and known mistakes all come this way."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.definitions.checks import Failure, Function
from autograder.definitions.inputs import Arguments
from autograder.model.release import Release, Tolerance
from autograder.sandbox.values import stacked, unpack

# What a property or a symptom raises when it meets a result of the wrong shape.
WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Comparer:
    """Compares one function's results."""

    tolerance: Tolerance
    align: Function | None

    def difference(self, actual: Any, expected: Any, arguments: bytes) -> str | None:
        """How a plain result differs from the expected one, in words; None if it does not."""
        slack = self.tolerance.of_input * _largest_measurement(arguments)
        return _difference(aligned(actual, expected, self.align), expected, slack, self.tolerance)


@lru_cache(maxsize=64)
def comparer_for(release: Release, exercise: str) -> Comparer:
    return Comparer(release.frozen.tolerance, release.assignment.aligner(exercise))


@lru_cache(maxsize=4096)
def _largest_measurement(arguments: bytes) -> float:
    """At least 1. Labels and counts are not measurements."""
    arrays = [a for a in unpack(arguments) if isinstance(a, np.ndarray) and a.size]
    sizes = (float(np.abs(a).max()) for a in arrays if a.ndim > 1 or a.dtype.kind == "f")
    return max([1.0, *sizes])


def aligned(actual: Any, expected: Any, align: Function | None) -> Any:
    """The result with any free choice made as `expected` makes it, if its form allows that."""
    if align:
        with suppress(*WRONG_SHAPE), np.errstate(all="ignore"):
            return align(actual, expected)
    return actual


def property_failure(test: Function, function: Function, inputs: Arguments) -> Failure | None:
    try:
        with np.errstate(all="ignore"):
            test(lambda *arguments: stacked(function(*arguments)), *inputs)
    except Failure as failure:
        return failure
    except WRONG_SHAPE:
        # The reference passed on these inputs at release, so the result is what differs.
        return Failure("The result does not have the form that the docstring describes.")
    return None


def _difference(
    actual: Any, expected: Any, slack: float, tolerance: Tolerance, path: str = ""
) -> str | None:
    """`path` leads to one part of the result, as `[2][0]` does."""
    has_parts = isinstance(actual, tuple | np.ndarray)
    if isinstance(expected, tuple) and has_parts and len(actual) == len(expected):
        parts = enumerate(zip(actual, expected, strict=True))
        found = (_difference(a, e, slack, tolerance, f"{path}[{at}]") for at, (a, e) in parts)
        return next(filter(None, found), None)
    problem = _difference_in_part(actual, expected, slack, tolerance)
    return f"Look at `result{path}`. {problem}" if problem and path else problem


def _difference_in_part(
    actual: Any, expected: Any, slack: float, tolerance: Tolerance
) -> str | None:
    if actual is None or isinstance(actual, str) or expected is None or isinstance(expected, str):
        if type(actual) is type(expected) and actual == expected:
            return None
        if expected is None:
            return "Here the result should be just None."
        return "It returned None. Is a return missing?" if actual is None else _NOT_NUMBERS
    if isinstance(expected, tuple):
        return f"It should be a tuple of {len(expected)} things, as the docstring shows."
    if isinstance(actual, tuple) and isinstance(expected, int | float):
        return "It is a tuple, but it should be a single number."
    actual = stacked(actual)
    if isinstance(actual, tuple):
        return _NOT_NUMBERS
    got, wanted = np.asarray(actual), np.asarray(expected)
    if got.shape != wanted.shape:
        return f"The result is {_shape(got)}, but it should be {_shape(wanted)}."
    # For arrays this small, Python's own numbers are faster than NumPy's.
    gots, wanteds = got.ravel().tolist(), wanted.ravel().tolist()
    if gots == wanteds:
        return None
    size = max(filter(math.isfinite, map(abs, wanteds)), default=0)
    if wanted.dtype.kind == "f":
        allowed = slack + tolerance.of_result * size
    else:
        allowed = min(tolerance.of_whole * (1 + size), 0.25)  # Never the next whole number.
    for a, e in zip(gots, wanteds, strict=True):
        # Only a known mistake's output holds infinity or nan.
        if not (abs(a - e) <= allowed or a == e or (math.isnan(a) and math.isnan(e))):
            has_nan = any(map(math.isnan, gots))
            return "The result holds nan (not a number)." if has_nan else "The value is wrong."
    return None


_NOT_NUMBERS = "The result should be a number or an array of numbers."


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
