"""Changes a value's types, but not its contents, so that a list will do for an array."""

from itertools import chain, repeat
from typing import Any

import numpy as np

from autograder.sandbox.values import Other, is_text, parts_of


def like(model: Any, value: Any, keeps_tuples: bool = False) -> Any:
    """Returns `value` with a list, a tuple or an array wherever `model` has one.

    With `keeps_tuples`, several things that were returned together never become one array.
    """
    if type(value) is type(model) is np.ndarray and value.dtype == model.dtype:
        return value  # The usual case, first for speed.
    if isinstance(value, dict) and isinstance(model, dict):
        usual = next(iter(model.values()), None)
        return {key: like(model.get(key, usual), each, keeps_tuples) for key, each in value.items()}
    if not isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(model, np.ndarray):
        return value if keeps_tuples and isinstance(value, tuple) else _as_array(model, value)
    if not isinstance(model, list | tuple):
        return value
    items = value.tolist() if isinstance(value, np.ndarray) and value.ndim == 1 else value
    models = chain(model, repeat(model[-1] if model else None))
    return type(model)(map(like, models, items, repeat(keeps_tuples)))


def _as_array(model: np.ndarray, value: Any) -> Any:
    array = stacked(numeric(value))
    if not isinstance(array, np.ndarray):
        return np.array(value, dtype=str) if model.dtype.kind == "U" and is_text(value) else value
    is_mask = model.dtype.kind == "b" and np.isin(array, (0, 1)).all()
    return array.astype(bool) if is_mask else array


def numeric(value: Any) -> Any:
    """Returns plain data as numbers: a list is an array, True is 1, and text is `Other`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, float | Other):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) < 2**63 else Other("a huge whole number")
    if isinstance(value, np.ndarray) and value.dtype.kind in "fib":
        return value.astype(np.int64) if value.dtype.kind == "b" else value
    if type(value) is list and value and set(map(type, value)) == {float}:
        return np.array(value)  # For speed.
    if isinstance(value, list | tuple):
        items = tuple(map(numeric, value))
        return items if isinstance(value, tuple) else stacked(items)
    return Other("something that is not a number")


def stacked(value: Any) -> Any:
    """Returns a tuple of like numbers or arrays as one array, and anything else as it is."""
    if not isinstance(value, tuple):
        return value
    items = [stacked(item) for item in value]
    all_numeric = all(isinstance(item, np.ndarray | int | float) for item in items)
    if all_numeric and len({getattr(item, "shape", ()) for item in items}) <= 1:
        return np.array(items)
    return value


def numbers_in(value: Any) -> list[Any]:
    """Returns every number that is anywhere in the value."""
    parts = (part for part in parts_of(value) if not isinstance(part, list))
    arrays = (part for part in parts if isinstance(numeric(part), np.ndarray | int | float))
    return [number for part in arrays for number in np.ravel(part).tolist()]
