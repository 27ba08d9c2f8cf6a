"""Runs one check on one input. Students, the reference and known mistakes all come this way."""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.definitions.checks import Failure, Function
from autograder.definitions.inputs import Arguments
from autograder.sandbox.values import stacked, unpack

# Loose enough for float32, and for distances found by expanding the square.
SHARE_OF_RESULT = 1e-5
SHARE_OF_INPUT = 1e-6
# What a property or a symptom raises when it meets a result of the wrong shape.
WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@lru_cache(maxsize=4096)
def slack_for(arguments: bytes) -> float:
    """The error allowed for the size of the measurements. Labels and counts are not those."""
    arrays = [a for a in unpack(arguments) if isinstance(a, np.ndarray) and a.size]
    sizes = (float(np.abs(a).max()) for a in arrays if a.ndim > 1 or a.dtype.kind == "f")
    return SHARE_OF_INPUT * max([1.0, *sizes])


def difference(actual: Any, expected: Any, slack: float, align: Function | None) -> str | None:
    """How a plain result differs from the expected one, in words; None if it does not."""
    if align:
        with suppress(*WRONG_SHAPE), np.errstate(all="ignore"):
            actual = align(actual, expected)
    return _difference(actual, expected, slack)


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


def _difference(actual: Any, expected: Any, slack: float) -> str | None:
    if actual is None or isinstance(actual, str) or expected is None or isinstance(expected, str):
        if type(actual) is type(expected) and actual == expected:
            return None
        return "It returned None. Is a return missing?" if actual is None else _NOT_NUMBERS
    if isinstance(expected, tuple):
        if not isinstance(actual, tuple | np.ndarray) or len(actual) != len(expected):
            return f"It should return {len(expected)} things together, as the docstring shows."
        parts = (_difference(a, e, slack) for a, e in zip(actual, expected, strict=True))
        return next(
            (f"Look at part {n} of the result. {p}" for n, p in enumerate(parts, 1) if p), None
        )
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
    allowed = slack + SHARE_OF_RESULT * size if wanted.dtype.kind == "f" else 1e-6 * (1 + size)
    for a, e in zip(gots, wanteds, strict=True):
        # Only a known mistake's output holds infinity or nan.
        if not (abs(a - e) <= allowed or a == e or (math.isnan(a) and math.isnan(e))):
            has_nan = any(map(math.isnan, gots))
            return "The result holds nan (not a number)." if has_nan else "The value is wrong."
    return None


_NOT_NUMBERS = "The result should be a number or an array of numbers."


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
