"""Calls that go through an author's own function, which is how a class is marked.

That function is handed the class and the arguments, and returns plain data. Its source travels as
the last argument, so a worker runs just what the judge ran on the reference.
"""

import __future__

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from autograder.sandbox.values import Use

USE_FILE = "<the check>"


def use_in(arguments: tuple[object, ...]) -> Use | None:
    return arguments[-1] if arguments and isinstance(arguments[-1], Use) else None


def invoke(exercise: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Makes one call, which starts with no figure left open by an earlier one."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    if use := use_in(arguments):
        return compiled(use)(exercise, *arguments[:-1])
    return exercise(*arguments)


@cache
def compiled(use: Use) -> Callable[..., Any]:
    names: dict[str, Callable[..., Any]] = {}
    code = compile(use.source, USE_FILE, "exec", __future__.annotations.compiler_flag)
    exec(code, {"np": np}, names)
    (function,) = names.values()
    return function
