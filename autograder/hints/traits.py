"""Says when a function goes wrong, by the traits of the inputs on which it is right."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.hints.clue import Clue
from autograder.marking.trials import Runner, Trial
from autograder.sandbox.values import pack, unpack_call

Trait = Callable[[Any], object]

# The most that it may be likely, by chance alone, that no wrong case has the trait.
_CHANCE = 1e-5
_TWO_COLUMNS, _TWO_VALUES, _FLOATS = "has 2 columns", "holds only 0 and 1", "is an array of floats"
_SEVERAL_ROWS, _TWO_ENTRIES, _NOT_NEGATIVE = (
    "has more than one row",
    "has 2 entries",
    "holds no negative number",
)
_TEXTBOOK = {_TWO_COLUMNS, _TWO_VALUES, _FLOATS, _SEVERAL_ROWS, _NOT_NEGATIVE}
_OF_A_COUNT: dict[str, Trait] = {
    "is 1": lambda n: n == 1,
    "is more than 0": lambda n: n > 0,
    "is more than 1": lambda n: n > 1,
    "is odd": lambda n: n % 2,
}
_OF_A_TABLE: dict[str, Trait] = {
    "has 1 column": lambda a: a.shape[1] == 1,
    _TWO_COLUMNS: lambda a: a.shape[1] == 2,
    "has more than one column": lambda a: a.shape[1] > 1,
    "has 1 or 2 columns": lambda a: a.shape[1] <= 2,
    "has 1 row": lambda a: len(a) == 1,
    _SEVERAL_ROWS: lambda a: len(a) > 1,
    "has as many rows as columns": lambda a: len(a) == a.shape[1],
    "has more rows than columns": lambda a: len(a) > a.shape[1],
    "has no column whose values are all equal": lambda a: np.ptp(a, axis=0).all(),
    "has no value twice in one column": lambda a: np.diff(np.sort(a, axis=0), axis=0).all(),
}
_OF_A_ROW: dict[str, Trait] = {
    "has 1 entry": lambda a: len(a) == 1,
    _TWO_ENTRIES: lambda a: len(a) == 2,
    "has more than one entry": lambda a: len(a) > 1,
    "is sorted": lambda a: np.all(np.diff(a) >= 0),
}
_OF_A_WHOLE_ROW: dict[str, Trait] = {
    _TWO_VALUES: lambda a: set(a) <= {0, 1},
    "holds only 0, 1 and 2": lambda a: set(a) <= {0, 1, 2},
    "holds 0, 1, 2 and so on, with no gap": lambda a: set(a) == set(range(len(set(a)))),
    "holds at most two different values": lambda a: len(set(a)) <= 2,
    "holds more than one value": lambda a: len(set(a)) > 1,
    "does not hold 0": lambda a: a.all(),
}
_OF_AN_ARRAY: dict[str, Trait] = {
    _FLOATS: lambda a: a.dtype.kind == "f",
    "holds only whole numbers": lambda a: np.all(a % 1 == 0),
    _NOT_NEGATIVE: lambda a: np.all(a >= 0),
    "holds only numbers between -10 and 10": lambda a: np.all(np.abs(a) < 10),
    "holds only numbers between -100 and 100": lambda a: np.all(np.abs(a) < 100),
}
_OF_A_COLLECTION: dict[str, Trait] = {
    "is not empty": len,
    "holds more than one thing": lambda things: len(things) > 1,
    "holds nothing twice": lambda things: len(set(map(pack, things))) == len(things),
}
_OF_A_TEXT: dict[str, Trait] = {
    "is not empty": len,
    "has no capital letter": lambda text: text == text.lower(),
    "has no space in it": lambda text: not any(map(str.isspace, text)),
    "has only single spaces, between its words": lambda text: text == " ".join(text.split()),
    "has only letters and spaces": lambda text: all(map(str.isalpha, text.split())),
}


def textbook_traits(arguments: Arguments) -> int:
    """How plain a call is. With no table in it, a row is a point, and should have 2 entries."""
    found = [trait for value in arguments for trait in _traits_of(value)]
    has_table = any(np.ndim(value) == 2 for value in arguments if isinstance(value, np.ndarray))
    are_points = not has_table and _FLOATS in found
    return sum(trait in _TEXTBOOK or (are_points and trait == _TWO_ENTRIES) for trait in found)


def right_when(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Clue | None:
    """Returns a clue if the inputs on which the function is right have a trait in common."""
    names, trait = runner.parameters(trial.check), _never_wrong_with(runner, trial)
    if not trait:
        return None
    # A check may mix two kinds of input, which differ in more than the kind that matters.
    alike = [each for each in trials if runner.parameters(each.check) == names]
    others = [t for t in alike if t.check is not trial.check and not t.check.is_property]
    outside = [
        bool(fault)
        for each in others
        for case, fault in each.scored
        if trait not in _traits(case.inputs, names)
    ]
    if 2 * sum(outside) < len(outside):
        return None
    return Clue(f"In this check, it is always right when {trait}.")


def _never_wrong_with(runner: Runner, trial: Trial) -> str:
    """Returns the widest trait that no wrong case has, if chance cannot explain that."""
    names = runner.parameters(trial.check)
    right = [_traits(case.calls[0], names) for case, fault in trial.outcomes if not fault]
    spoilt = {trait for _, fault in trial.all_misses for trait in _traits(fault.call, names)}
    clean = Counter(trait for each in right for trait in each if trait not in spoilt)
    for trait, count in clean.most_common(1):
        if math.comb(len(right), count) <= _CHANCE * math.comb(len(trial.outcomes), count):
            return trait
    return ""


@lru_cache(maxsize=8192)
def _traits(call: bytes, names: tuple[str, ...]) -> tuple[str, ...]:
    given = dict(zip(names, unpack_call(call), strict=False))
    found = [f"`{name}` {trait}" for name, value in given.items() for trait in _traits_of(value)]
    tables = {n: v for n, v in given.items() if isinstance(v, np.ndarray) and v.ndim == 2}
    for one, other in combinations(tables, 2):
        if len(tables[one]) == len(tables[other]):
            found.append(f"`{one}` has as many rows as `{other}`")
    return tuple(found)


def _traits_of(value: object) -> Iterator[str]:
    if isinstance(value, bool):
        kinds: dict[str, Trait] = {f"is {value}": lambda truth: True}
    elif isinstance(value, int):
        kinds = _OF_A_COUNT
    elif isinstance(value, str):
        kinds = _OF_A_TEXT
    elif isinstance(value, list | set | dict):
        kinds = _OF_A_COLLECTION
    elif not isinstance(value, np.ndarray) or not value.size or value.dtype.kind not in "fi":
        kinds = {}
    elif value.ndim == 1:
        kinds = (_OF_A_WHOLE_ROW if value.dtype.kind == "i" else {}) | _OF_A_ROW | _OF_AN_ARRAY
    else:
        kinds = _OF_A_TABLE | _OF_AN_ARRAY
    return (words for words, has in kinds.items() if has(value))
