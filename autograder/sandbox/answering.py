"""In the judge: runs a right function in place of a student's, on arguments that they chose."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.limits import TooManySteps, bounded
from autograder.sandbox.messages import MAX_VALUE_BYTES, Reply, frame
from autograder.sandbox.values import Other, pack, parts_of, stacked, unpack

_MAX_BYTES = 20_000
_MAX_WHOLE = 2000  # A label or an index can set the size of an array.
_MAX_BROADCAST = 1_000_000
# A class works on the same frozen inputs, so it asks the same small questions again and again.
_remembered: dict[tuple[Callable[..., Any], bytes, bool], bytes] = {}
_MAX_REMEMBERED, _MAX_REMEMBERED_BYTES = 20_000, 160


class TooLarge(Exception):
    """The call might take all the judge's time or memory."""


def answer_for(function: Callable[..., Any], arguments: bytes, as_numbers: bool) -> bytes | None:
    """A framed reply; or None, if the function has no answer in plain data."""
    if answer := _remembered.get((function, arguments, as_numbers)):
        return answer
    try:
        given = _small(arguments, as_numbers)
        with np.errstate(all="ignore"), bounded():
            result = function(*given)
        answer = framed(pack(result, as_numbers))
    except (TooLarge, TooManySteps):
        raise TooLarge from None
    except Exception:
        return None  # The exception's own text could quote the reference solution.
    is_short = answer and len(arguments) + len(answer) <= _MAX_REMEMBERED_BYTES
    if answer and is_short and len(_remembered) < _MAX_REMEMBERED:
        _remembered[function, arguments, as_numbers] = answer
    return answer


def framed(value: bytes) -> bytes | None:
    if len(value) > MAX_VALUE_BYTES or any(isinstance(p, Other) for p in parts_of(unpack(value))):
        return None
    return frame(Reply(value))


def _small(arguments: bytes, as_numbers: bool) -> list[Any]:
    given = unpack(arguments)
    values = [stacked(value) if as_numbers else value for value in given]
    parts = parts_of(values)
    if type(given) is not tuple or any(isinstance(part, Other) for part in parts):
        raise ValueError("not plain data")
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    spreads = (
        any(a.ndim == 3 for a in arrays) and math.prod(a.size for a in arrays) > _MAX_BROADCAST
    )
    if spreads or len(arguments) > _MAX_BYTES or not all(map(_is_small, parts)):
        raise TooLarge
    return values


def _is_small(value: Any) -> bool:
    if isinstance(value, np.ndarray):  # An empty one can still have a long side.
        is_whole = value.dtype.kind == "i"
        return value.size > 0 and value.ndim <= 3 and not (is_whole and value.max() > _MAX_WHOLE)
    return not isinstance(value, int) or abs(value) <= _MAX_WHOLE
