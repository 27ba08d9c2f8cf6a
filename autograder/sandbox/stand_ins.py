"""In the worker: lets the reference answer in place of one of the student's functions."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import FunctionType
from typing import Any

import numpy as np


class Unanswered(RuntimeError):
    """The call is outside what the reference answers, so the student's own function gets it."""


@contextmanager
def standing_in(
    names: dict[str, Any], name: str, parameters: tuple[str, ...], ask: Callable[..., Any]
) -> Iterator[None]:
    """Meanwhile, calls of `name` go to `ask`, which takes `parameters` by position."""
    own = names.get(name)
    if isinstance(own, FunctionType) and not own.__closure__:
        # Changing the function itself reaches its aliases too, such as `metric=distance`.
        kept = FunctionType(own.__code__, own.__globals__, name, own.__defaults__)
        kept.__kwdefaults__ = own.__kwdefaults__
        own.__code__ = _forward.__code__
        own.__kwdefaults__ = {"_to": _by_position(kept, parameters, ask)}
        yield
        own.__code__, own.__kwdefaults__ = kept.__code__, kept.__kwdefaults__
    else:
        names[name] = _by_position(own, parameters, ask)
        yield
        names[name] = own
        if own is None:
            del names[name]


def in_the_style_of(own: Any, value: Any, from_arrays: bool) -> Any:
    """Returns a stand-in's result in the types of `own`, a result of the student's function.

    Callers may rely on those: on `.index` of a list, on a mask of bools, or on `.item()`.
    """
    if isinstance(value, np.ndarray):
        if _holds_bools(own) and np.isin(value, (0, 1)).all():
            value = value.astype(bool)
        if isinstance(own, np.matrix) and value.ndim == 2:
            return value.view(np.matrix)
        return type(own)(value.tolist()) if type(own) in (list, tuple) else value
    if isinstance(value, tuple):
        if not isinstance(own, list | tuple) or len(own) != len(value):
            return value
        make = getattr(own, "_make", type(own))  # A named tuple has this.
        return make(map(partial(in_the_style_of, from_arrays=from_arrays), own, value))
    is_numpys = isinstance(own, np.generic) or (from_arrays and type(own) not in (int, float))
    return np.asarray(value)[()] if is_numpys and type(value) in (int, float) else value


def _holds_bools(own: Any) -> bool:
    while isinstance(own, list | tuple) and own:
        own = own[0]
    return isinstance(own, bool) or getattr(own, "dtype", None) == np.bool_


def _forward(*arguments: object, _to: Callable[..., Any], **keywords: object) -> Any:
    return _to(*arguments, **keywords)


def _by_position(
    own: Any, parameters: tuple[str, ...], ask: Callable[..., Any]
) -> Callable[..., Any]:
    """A student may have renamed the parameters, given them defaults, or added more."""

    @cache
    def signature() -> inspect.Signature:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        as_set = inspect.Signature([inspect.Parameter(name, kind) for name in parameters])
        return inspect.signature(own) if callable(own) else as_set

    def as_documented(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Sequence[Any]:
        if not keywords and (own is None or len(arguments) == len(parameters)):
            return arguments
        given = signature().bind(*arguments, **keywords)
        for added in list(signature().parameters.values())[len(parameters) :]:
            value = given.arguments.get(added.name, added.default)
            if value is not added.default and not np.array_equal(value, added.default):
                return [object()]  # Only the student knows this option, so the judge refuses.
        given.apply_defaults()
        return [*given.args, *given.kwargs.values()][: len(parameters)]

    def call(*arguments: object, **keywords: object) -> Any:
        try:
            answer = ask(*as_documented(arguments, keywords))
        except Unanswered:
            if own is None:
                raise
            return own(*arguments, **keywords)
        if answer is None:
            # Callers may rely on their own function's way to say "nothing", as in (None, None).
            with suppress(Exception):
                nothing = own(*arguments, **keywords)
                if any(part is None for part in nothing):
                    return nothing
        return answer

    return call
