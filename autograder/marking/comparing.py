"""Runs one check on one input. Students, the reference and known mistakes all come this way."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.definitions.checks import Failure, Function
from autograder.definitions.inputs import Arguments
from autograder.marking.showing import show_value
from autograder.model.release import Release, Tolerance
from autograder.sandbox.conversions import like, numeric, stacked
from autograder.sandbox.values import Other, parts_of, unpack_call
from autograder.text import plural

# What a property or a symptom raises when it meets a result of the wrong shape.
WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_NOT_NUMBERS = "The result should be a number or an array of numbers."
_WRONG = "The value is wrong."


@dataclass(frozen=True)
class Comparer:
    """Compares one function's results."""

    tolerance: Tolerance
    align: Function | None

    def difference(self, actual: Any, expected: Any, arguments: bytes) -> str | None:
        """How a plain result differs from the expected one, in words; None if it does not."""
        slack = _slack(arguments, self.tolerance)
        if self.align:
            actual = aligned(like(expected, actual), expected, self.align)
        return _Comparison(slack, self.tolerance).of(actual, expected, "")


@lru_cache(maxsize=64)
def comparer_for(release: Release, exercise: str) -> Comparer:
    return Comparer(release.frozen.tolerance, release.assignment.aligner(exercise))


@lru_cache(maxsize=4096)
def _slack(arguments: bytes, tolerance: Tolerance) -> float:
    """The noise that arithmetic on these arguments can leave where the right result is 0."""
    parts = parts_of(unpack_call(arguments))
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    if not arrays and tolerance.of_square:
        sizes = (abs(part) for part in parts if isinstance(part, int | float))
        return tolerance.of_square * max([1, *(size for size in sizes if size <= 1e5)]) ** 2
    # Labels and counts are not measurements.
    measured = (a for a in arrays if a.dtype.kind == "f" or (a.ndim > 1 and a.dtype.kind == "i"))
    largest = (float(np.abs(array).max(initial=0)) for array in measured)
    return tolerance.of_input * max([1.0, *filter(math.isfinite, largest)])


def aligned(actual: Any, expected: Any, align: Function | None) -> Any:
    """The result with any free choice made as `expected` makes it, if its form allows that."""
    if align:
        with suppress(*WRONG_SHAPE), np.errstate(all="ignore"):
            return align(actual, expected)
    return actual


def property_failure(test: Function, function: Function, inputs: Arguments) -> Failure | None:
    try:
        with np.errstate(all="ignore"):
            test(function, *inputs)
    except Failure as failure:
        return failure
    except AssertionError as failure:
        return Failure(str(failure).partition("\n")[0])
    except WRONG_SHAPE:
        # The reference passed on these inputs at release, so the result is what differs.
        return Failure("The result does not have the form that the docstring describes.")
    return None


@dataclass(frozen=True)
class _Comparison:
    slack: float
    tolerance: Tolerance

    def of(self, actual: Any, expected: Any, path: str) -> str | None:
        """`path` leads to one part of the result, as `[2]['a']` does."""
        if isinstance(expected, np.ndarray) and expected.dtype.kind == "U":
            expected = expected.tolist()
        pairs: Iterable[tuple[Any, Any, Any]]
        if isinstance(expected, tuple | list) and _has_entries(actual, len(expected)):
            pairs = zip(range(len(expected)), like([], actual), expected, strict=True)
        elif isinstance(expected, dict) and _has_keys(actual, expected):
            pairs = ((key, actual[key], expected[key]) for key in expected)
        else:
            problem = self.of_one_part(actual, expected)
            return f"Look at `result{path}`. {problem}" if problem and path else problem
        for key, got, wanted in pairs:
            is_equal = type(got) is type(wanted) in (int, float, str) and got == wanted
            if not is_equal and (problem := self.of(got, wanted, f"{path}[{show_value(key)}]")):
                return problem
        return None

    def of_one_part(self, actual: Any, expected: Any) -> str | None:
        if expected is None:
            return None if actual is None else "Here the result should be just None."
        if actual is None:
            return "It returned None. Is a return missing?"
        if isinstance(expected, Other):  # From a known mistake, or from a release of format 1.
            return None if repr(actual) == repr(expected) else _WRONG
        if isinstance(expected, tuple):
            return f"It should be a tuple of {len(expected)} things, as the docstring shows."
        if isinstance(expected, list):
            if not isinstance(actual, list | tuple | np.ndarray):
                return "It should be a list."
            return f"It holds {plural(len(actual), 'thing')}, but it should hold {len(expected)}."
        if isinstance(expected, str):
            if not isinstance(actual, str):
                return "It should be text (a str)."
            return None if actual == expected else "The text is not the same."
        if isinstance(expected, dict):
            if not isinstance(actual, dict):
                return "It should be a dict."
            return _unmatched("key", expected.keys() - actual.keys(), actual.keys() - expected)
        if isinstance(expected, set | frozenset):
            return self.of_sets(actual, expected)
        return self.of_numbers(actual, expected)

    def of_sets(self, actual: Any, expected: set[Any] | frozenset[Any]) -> str | None:
        if not isinstance(actual, set | frozenset):
            return "It should be a set."
        missing, extra = set(expected - actual), set(actual - expected)
        for wanted in list(missing) if len(missing) == len(extra) else ():
            if not (close := [got for got in extra if not self.of(got, wanted, "")]):
                break
            missing.remove(wanted)
            extra.remove(close[0])
        return _unmatched("member", missing, extra)

    def of_numbers(self, actual: Any, expected: Any) -> str | None:
        if isinstance(expected, int | float) and isinstance(actual, int | float):
            return self.of_entries([actual], [expected], isinstance(expected, float))
        if isinstance(expected, bool):
            return "It should be just True or False."
        if isinstance(actual, tuple | list) and isinstance(expected, int | float):
            return f"It is a {type(actual).__name__}, but it should be a single number."
        actual = stacked(numeric(actual))
        if not isinstance(actual, np.ndarray | int | float):
            return _NOT_NUMBERS
        got, wanted = np.asarray(actual), np.asarray(expected)
        if got.shape != wanted.shape:
            return f"The result is {_shape(got)}, but it should be {_shape(wanted)}."
        # For arrays this small, Python's own numbers are faster than NumPy's.
        gots, wanteds = got.ravel().tolist(), wanted.ravel().tolist()
        return self.of_entries(gots, wanteds, wanted.dtype.kind == "f")

    def of_entries(self, gots: list[Any], wanteds: list[Any], are_decimals: bool) -> str | None:
        if gots == wanteds:
            return None
        size = max((abs(e) for e in wanteds if abs(e) < math.inf), default=0)
        if are_decimals:
            allowed = self.slack + self.tolerance.of_result * size
        else:  # Never the next whole number.
            allowed = min(self.tolerance.of_whole * (1 + min(size, 10**9)), 0.25)
        if all(a == e or _is_within(a, e, allowed) for a, e in zip(gots, wanteds, strict=True)):
            return None
        return "The result holds nan (not a number)." if any(a != a for a in gots) else _WRONG


def _is_within(actual: float, expected: float, allowed: float) -> bool:
    if abs(actual) < 2**53 > abs(expected):
        return abs(actual - expected) <= allowed
    if abs(actual) < math.inf > abs(expected):  # A float would round 3**39 and 3**39 + 1 alike.
        return abs(Fraction(actual) - Fraction(expected)) <= allowed
    return actual != actual and expected != expected  # Both are nan.


def _has_entries(value: Any, count: int) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and len(value) == count


def _has_keys(value: Any, expected: dict[Any, Any]) -> bool:
    return isinstance(value, dict) and value.keys() == expected.keys()


def _unmatched(noun: str, missing: set[Any], extra: set[Any]) -> str | None:
    if missing:
        return f"The {noun} `{min(map(show_value, missing))}` is missing."
    return f"The {noun} `{min(map(show_value, extra))}` should not be there." if extra else None


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
