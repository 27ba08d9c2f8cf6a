"""Runs one check on one input. Students, the reference and known mistakes all come this way."""

from typing import Any

import numpy as np

from autograder.definitions.checks import Failure, Function
from autograder.definitions.inputs import Arguments
from autograder.sandbox.values import stacked

# Loose enough for float32, and for distances found by expanding the square.
SHARE_OF_RESULT = 1e-5
SHARE_OF_INPUT = 1e-6
# What a property or a symptom raises when it meets a result of the wrong shape.
WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def difference(
    actual: Any, expected: Any, arguments: Arguments, align: Function | None = None
) -> str | None:
    """How a plain result differs from the expected one, in words; None if it does not."""
    with np.errstate(all="ignore"):
        if align:
            try:
                actual = align(actual, expected)
            except WRONG_SHAPE:
                pass
        return _difference(actual, expected, SHARE_OF_INPUT * _magnitude(arguments))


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
    if wanted.size == 0:
        return None
    size = np.abs(wanted).max()
    if not np.isfinite(size):  # Only a known mistake's output holds NaN or infinity.
        close = np.allclose(got, wanted, SHARE_OF_RESULT, slack, equal_nan=True)
    else:
        allowed = slack + SHARE_OF_RESULT * size if wanted.dtype.kind == "f" else 1e-6 * (1 + size)
        close = np.abs(got.astype(float) - wanted).max() <= allowed
    if close:
        return None
    return "The result holds nan (not a number)." if np.isnan(got).any() else "The value is wrong."


_NOT_NUMBERS = "The result should be a number or an array of numbers."


def _magnitude(arguments: Arguments) -> float:
    """The largest measurement among the arguments. Labels and counts are not measurements."""
    arrays = [a for a in arguments if isinstance(a, np.ndarray) and a.size]
    return max([1.0, *(np.abs(a).max() for a in arrays if a.ndim > 1 or a.dtype.kind == "f")])


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
