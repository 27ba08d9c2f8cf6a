"""The plain ways in which a wrong result can be related to the right one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.model.release import Hint
from autograder.sandbox.conversions import numbers_in, numeric, stacked
from autograder.sandbox.values import Other, pack, parts_of

RESHAPED = Hint("wrong-shape", "has the right numbers, but not their shape. Compare the brackets.")
ROUNDED = Hint("rounded-result", "is rounded. Return it with all its digits.")


@dataclass(frozen=True)
class Relation:
    words: str  # These follow "The result".
    holds: Callable[[Any, Any, Arguments], object]  # Of the result, the right one and the call.
    name: str | None = None
    least_share: float = 1  # For a sign: of the wrong results, before it is worth saying.
    is_of_numbers: bool = True  # It sees a list as an array, and never holds of text or a dict.


def _of_anything(words: str, holds: Callable[[Any, Any], object], share: float = 1) -> Relation:
    return Relation(words, lambda got, right, _: holds(got, right), None, share, False)


UNCHANGED = _of_anything("", lambda got, right: same(got, right))
_SHUFFLED = Relation(
    "has the right numbers, in the wrong order.",
    lambda got, right, _: not isinstance(right, tuple) and same(np.sort(got), np.sort(right)),
    least_share=1 / 2,
)


def as_numbers(value: Any) -> Any:
    """Raises TypeError for anything but numbers, arrays, None and tuples of these."""
    numbers = numeric(value)
    if any(isinstance(part, Other) for part in parts_of(numbers)):
        raise TypeError("not numbers")
    return numbers


def same(one: Any, other: Any) -> bool:
    if isinstance(other, tuple | list):
        return len(one) == len(other) and not isinstance(one, str) and all(map(same, one, other))
    if isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in other)
    wanted, got = numeric(other), stacked(numeric(one))
    if not isinstance(wanted, np.ndarray | int | float) or isinstance(got, Other | tuple):
        return pack(one) == pack(other)
    if not _are_amounts(wanted):
        return np.array_equal(np.round(got, 6), wanted)
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, rtol=1e-6, atol=1e-9)


def slips(parameters: Sequence[str], call: Arguments) -> Iterator[Relation]:
    """Each of these is one slip away from the right result."""

    def made_by(words: str, make: Callable[[Any], Any]) -> Relation:
        return Relation(words, lambda got, right, _: same(got, make(np.asarray(right))))

    yield _of_anything(
        "is None where it should be False. Is a `return False` missing?",
        lambda got, right: isinstance(right, bool) and got is (right or None),
    )
    yield _of_anything(
        "is the opposite of the right one.",
        lambda got, right: isinstance(right, bool) and got is (not right),
    )
    yield made_by("is the right one transposed: its rows should be its columns.", np.transpose)
    yield Relation(
        RESHAPED.hint,
        lambda got, right, _: same(np.ravel(got), np.ravel(right)),
        RESHAPED.name,
    )
    yield Relation(
        ROUNDED.hint,
        lambda got, right, _: any(same(got, np.round(right, n)) for n in (12, *range(1, 6))),
        ROUNDED.name,
    )
    yield made_by("is the right one in reverse order.", lambda right: right[::-1])
    yield made_by("is the right one with its sign changed.", np.negative)
    yield made_by("has lost its minus signs.", np.abs)
    yield made_by("has lost its decimals. Is it kept in an array of whole numbers?", np.trunc)
    yield made_by("is rounded to whole numbers. Return it with all its digits.", np.round)
    yield made_by("is 1 minus the right one.", lambda right: 1 - right)
    yield made_by("is 1 more than the right one.", lambda right: right + 1)
    yield made_by("is 1 less than the right one.", lambda right: right - 1)
    yield made_by("is the square of the right one.", np.square)
    yield made_by("is the square root of the right one.", np.sqrt)
    for size, size_of in _sizes(parameters, call).items():
        yield from _scalings(size, size_of)
    yield _SHUFFLED
    yield _of_anything(
        "has the right parts, but in the wrong order. Check the order in the docstring.",
        lambda got, right: (
            isinstance(right, tuple) and any(same(got, each) for each in permutations(right[:4]))
        ),
    )
    yield Relation(
        "holds the right answer, but also something more. Return only what the docstring asks for.",
        lambda got, right, _: (
            same(got[: len(right)], right)
            if isinstance(right, tuple)
            else isinstance(got, tuple) and any(same(part, right) for part in got[:2])
        ),
    )
    yield from _slips_in_text_and_collections()


def _slips_in_text_and_collections() -> Iterator[Relation]:
    def packed(things: Iterable[Any]) -> list[bytes]:
        return sorted(map(pack, things))

    yield _of_anything(
        "is right, except for its capital letters.", lambda got, right: got.lower() == right.lower()
    )
    yield _of_anything(
        "is right, except for its spaces.",
        lambda got, right: "".join(got.split()) == "".join(right.split()),
    )
    yield _of_anything(
        "is the right one in reverse order.",
        lambda got, right: isinstance(right, str | list) and same(got, right[::-1]),
    )
    yield _of_anything(
        "has the right things, in the wrong order.",
        lambda got, right: type(got) is type(right) is list and packed(got) == packed(right),
    )
    yield _of_anything(
        "has the right things, but they should be in a set.",
        lambda got, right: isinstance(right, set | frozenset) and packed(got) == packed(right),
    )
    yield _of_anything("has the right values, but a key has the wrong name.", _but_for_a_key)


def _but_for_a_key(got: Any, right: Any) -> bool:
    if not isinstance(right, dict):
        return same(got, right)
    theirs, ours = got.keys() - right.keys(), right.keys() - got.keys()
    names = dict(zip(ours, theirs, strict=True))
    is_one = len(names) <= 1 and len(names) < len(right)
    return is_one and all(_but_for_a_key(got[names.get(key, key)], right[key]) for key in right)


def _sizes(names: Sequence[str], call: Arguments) -> dict[str, Callable[[Arguments], float]]:
    def constant(number: int) -> Callable[[Arguments], float]:
        return lambda given: number

    def size(at: int, axis: int | None, less: int) -> Callable[[Arguments], float]:
        return lambda given: (given[at] if axis is None else given[at].shape[axis]) - less

    sizes = {str(number): constant(number) for number in (2, 100)}
    for at, (name, value) in enumerate(zip(names, call, strict=False)):
        axes = [None] if isinstance(value, int) else range(getattr(value, "ndim", 0))
        for axis in axes:
            code = name if axis is None else f"{name}.shape[{axis}]" if axis else f"len({name})"
            sizes |= {f"`{code}`": size(at, axis, 0), f"`{code} - 1`": size(at, axis, 1)}
    return sizes


def _scalings(size: str, size_of: Callable[[Arguments], float]) -> Iterator[Relation]:
    def by(words: str, factor: Callable[[float], float]) -> Relation:
        def holds(got: Any, right: Any, call: Arguments) -> bool:
            return same(got, np.asarray(right) * factor(size_of(call)))

        return Relation(f"is the right one {words}.", holds)

    yield by(f"multiplied by {size}", lambda n: n)
    yield by(f"divided by {size}", lambda n: 1 / n)
    yield by(f"multiplied by n/(n - 1), where n is {size}", lambda n: n / (n - 1))
    yield by(f"multiplied by (n - 1)/n, where n is {size}", lambda n: (n - 1) / n)


def signs(parameters: Sequence[str]) -> Iterator[Relation]:
    """These say how a result is wrong, but not that the rest is right."""

    def of(words: str, holds: Callable[[Any, Any], object], share: float = 1 / 3) -> Relation:
        return Relation(words, lambda got, right, _: holds(stacked(got), right), None, share)

    def not_from(at: int, name: str) -> Relation:
        def holds(got: Any, right: Any, call: Arguments) -> bool:
            is_chosen = np.asarray(right).dtype.kind == "i" and np.isin(right, call[at]).all()
            return bool(is_chosen and not np.isin(got, call[at]).all())

        return Relation(f"holds a value that is not in `{name}`.", holds, None, 1 / 2)

    def taken_from(at: int, name: str) -> Relation:
        def holds(got: Any, right: Any, call: Arguments) -> bool:
            is_taken = np.ndim(got) == 0 and got in call[at]
            return bool(is_taken and _are_amounts(right) and right not in call[at])

        words = f"is one of the numbers in `{name}`, and the right one is not."
        return Relation(words, holds, None, 0.9)

    def summary(at: int, name: str, method: str, axis: int | None) -> Relation:
        code = f"{name}.{method}({'' if axis is None else f'axis={axis}'})"
        return Relation(
            f"is just `{code}`.", lambda got, _, call: same(got, getattr(call[at], method)(axis))
        )

    yield _of_anything("is None.", lambda got, right: got is None, 1 / 3)
    yield _of_anything(
        "is not made of numbers.",
        lambda got, right: isinstance(numeric(got), Other) and as_numbers(right) is not None,
        1 / 3,
    )
    yield of("holds nan (not a number).", lambda got, right: np.isnan(got).any())
    yield of(
        "is a single number, where an array is wanted.",
        lambda got, right: np.ndim(got) == 0 < np.ndim(right),
    )
    yield of("has too many dimensions.", lambda got, right: np.ndim(got) > np.ndim(right))
    yield of("has too few dimensions.", lambda got, right: np.ndim(got) < np.ndim(right))
    yield of(
        "holds too many numbers.", lambda got, right: len(numbers_in(got)) > len(numbers_in(right))
    )
    yield of(
        "holds too few numbers.", lambda got, right: len(numbers_in(got)) < len(numbers_in(right))
    )
    yield of("has the wrong shape.", lambda got, right: np.shape(got) != np.shape(right))
    yield _SHUFFLED

    for at, name in enumerate(parameters):
        for method, axis in product(("min", "max", "sum", "mean"), (None, 0, 1)):
            yield summary(at, name, method, axis)
        yield not_from(at, name)
        yield taken_from(at, name)
    yield of(
        "is negative where it should not be.", lambda got, right: np.min(got) < 0 <= np.min(right)
    )
    yield of("is too small.", lambda got, right: np.all(got <= right) and _are_amounts(right), 0.9)
    yield of("is too large.", lambda got, right: np.all(got >= right) and _are_amounts(right), 0.9)


def _are_amounts(value: Any) -> bool:
    return np.asarray(value).dtype.kind == "f"


def echoes(parameters: Sequence[str], first: object) -> Iterator[Relation]:
    """These take no work. `first` is any one result."""

    def echo(code: str, at: int, entry: int | None) -> Relation:
        def holds(got: Any, right: Any, call: Arguments) -> bool:
            return same(got, call[at] if entry is None else call[at][entry])

        return Relation(f"is always just `{code}`.", holds, is_of_numbers=False)

    yield _of_anything("is always the same.", lambda got, right: same(got, first))
    for at, name in enumerate(parameters):
        yield echo(name, at, None)
        yield from (echo(f"{name}[{entry}]", at, entry) for entry in (0, 1, -1))
