"""The author's right solutions, as namespaces in which one function can be made wrong."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from autograder.model.release import Release

Namespace = dict[str, Any]


@cache
def right_solutions(release: Release) -> list[Namespace]:
    """The reference, and then the styles, which may call earlier functions where it does not."""
    solutions: list[Namespace] = [release.assignment.solution]
    for name, source in release.assignment.styles().items():
        solutions.append(solutions[0] | {"__name__": name, "print": lambda *values, **more: None})
        with suppress(NameError):  # It may build on given code that the reference does not import.
            exec(source, solutions[-1])
    return solutions


@cache
def callers_of(release: Release, name: str) -> dict[str, Namespace]:
    """Returns each later exercise that calls this one in some right solution, with that one."""
    order, found = release.frozen.functions, dict[str, Namespace]()
    for later in order[order.index(name) + 1 :]:
        for solution in right_solutions(release):
            if name in called_from(solution, later):
                found.setdefault(later, solution)
    return found


def called_from(solution: Namespace, name: str) -> set[str]:
    reached, waiting = set[str](), [name]
    while waiting:
        if isinstance(function := solution.get(waiting.pop()), FunctionType):
            found = set(_names_in(function.__code__)) - reached
            reached |= found
            waiting += found
    return reached


def with_one_replaced(solution: Namespace, name: str, other: object) -> Namespace:
    copied = dict(solution)
    for key, old in solution.items():
        if isinstance(old, FunctionType) and old.__globals__["__name__"] == solution["__name__"]:
            copied[key] = FunctionType(old.__code__, copied, key, old.__defaults__, old.__closure__)
    copied[name] = other
    return copied


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
