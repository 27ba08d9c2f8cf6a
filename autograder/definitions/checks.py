"""Checks on a function, and the known mistakes that they must catch."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.definitions.inputs import Arguments, Inputs

Function = Callable[..., Any]


class Failure(AssertionError):
    """A property does not hold. `mistake` names the cause where it is certain."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


def require(condition: object, message: str, mistake: str | None = None) -> None:
    if not condition:
        raise Failure(message, mistake)


@dataclass(frozen=True)
class Check:
    exercise: str
    name: str
    claim: str
    points: int
    inputs: Inputs
    test: Function | None = None  # A property. Without one, outputs must equal the reference's.
    rule: str | None = None  # Such as a rule for ties. `verify` holds later functions to it too.
    use: Function | None = None  # Is handed the exercise and the inputs, and returns the output.


@dataclass(frozen=True)
class Mistake:
    exercise: str
    name: str
    hint: str
    caught_by: str
    function: Function
    trivial: bool  # It can be written with no real work, so it earns nothing.
    file: str


@dataclass(frozen=True)
class Symptom:
    exercise: str
    checks: tuple[str, ...]
    name: str
    hint: str
    shows: Callable[[Arguments, Any, Any], object]


@dataclass(frozen=True)
class Alignment:
    exercise: str
    align: Callable[[Any, Any], Any]


def values(
    exercise: str, points: int, rule: str | None = None, given: Inputs | None = None
) -> Callable[[Function], Check]:
    """Decorate a function that draws arguments. Its docstring is the claim that students see.

    With `given`, that draws them, and the function uses the exercise: as a class must be used.
    """

    def declare(function: Function) -> Check:
        name, claim, use = function.__name__, _docstring(function), function if given else None
        return Check(exercise, name, claim, points, given or function, rule=rule, use=use)

    return declare


def holds(exercise: str, points: int, given: Inputs) -> Callable[[Function], Check]:
    """Decorate a property. It is handed the implementation, then what `given` draws."""

    def declare(test: Function) -> Check:
        return Check(exercise, test.__name__, _docstring(test), points, given, test)

    return declare


def mistake(
    exercise: str, caught_by: str, name: str | None = None, trivial: bool = False
) -> Callable[[Function], Mistake]:
    """Decorate a wrong solution. Its docstring is the hint; another with its name may lend one."""

    def declare(function: Function) -> Mistake:
        label = name or re.sub("_|(?<=[a-z])(?=[A-Z])", "-", function.__name__).lower()
        file = inspect.getfile(function)
        return Mistake(exercise, label, _docstring(function), caught_by, function, trivial, file)

    return declare


def symptom(exercise: str, *checks: str) -> Callable[[Function], Symptom]:
    """Name a mistake whose outputs vary, by a test of (arguments, actual, expected)."""

    def declare(shows: Function) -> Symptom:
        return Symptom(exercise, checks, shows.__name__.replace("_", "-"), _docstring(shows), shows)

    return declare


def aligns(exercise: str) -> Callable[[Function], Alignment]:
    """Decorate (actual, expected) -> actual, with any free choice made as `expected` makes it."""
    return lambda align: Alignment(exercise, align)


def _docstring(function: Function) -> str:
    return " ".join((function.__doc__ or "").split())
