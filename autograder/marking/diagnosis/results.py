"""Says how a wrong result is related to the right one, part by part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.definitions.typeset import listed
from autograder.marking.comparing import WRONG_SHAPE, aligned
from autograder.marking.diagnosis.cause import SEVERAL, Cause
from autograder.marking.trials import Miss, Outcome, Runner, Trial
from autograder.model.release import FrozenCheck, Hint
from autograder.sandbox.values import pack, stacked, unpack

RESHAPED = Hint("wrong-shape", "has the right numbers, but not their shape. Compare the brackets.")
ROUNDED = Hint("rounded-result", "is rounded. Return it with all its digits.")
WHOLE = None  # In place of the number of a part.


@dataclass(frozen=True)
class _Relation:
    words: str
    holds: Callable[[Any, Any, Arguments], object]  # Of the result, the right one and the call.
    name: str | None = None


def wrong_parts(runner: Runner, trial: Trial) -> tuple[list[int], int]:
    """Which parts of a returned tuple are ever wrong, and how many there are. Else ([0], 1)."""
    if trial.check.is_property:
        return [0], 1
    wrong: set[int] = set()
    sizes = set()
    for case, fault in trial.misses:
        right = unpack(case.outputs[0])
        has_parts = isinstance(right, tuple) and isinstance(fault.actual, tuple | np.ndarray)
        if not has_parts or len(fault.actual) != len(right):
            return [0], 1
        sizes.add(len(right))
        for at, part in enumerate(fault.actual):
            alone = (*right[:at], part, *right[at + 1 :])
            if at not in wrong and runner.comparer.difference(alone, right, case.inputs):
                wrong.add(at)
    return (sorted(wrong), sizes.pop()) if wrong and len(sizes) == 1 else ([0], 1)


def relation(runner: Runner, trial: Trial) -> Cause | None:
    """The right result, but transposed, say; on every case of the check."""
    if trial.check.is_property or len({pack(f.actual) for _, f in trial.misses}) < SEVERAL:
        return None
    relations = list(_relations(runner, trial.misses[0]))
    wrong, size = wrong_parts(runner, trial)
    for parts in ([WHOLE], wrong) if size > 1 else ([WHOLE],):
        found = {at: _first(relations, runner, trial.scored, at) for at in parts}
        if all(found.values()):
            return _cause(runner, {at: each for at, each in found.items() if each})
    return None


def no_work(runner: Runner, trial: Trial) -> Cause | None:
    """A constant, or an argument handed back. Either can be right by chance."""

    def echo(code: str, at: int, entry: int | slice) -> _Relation:
        return _Relation(
            f"is always just `{code}`.", lambda got, _, call: _same(got, call[at][entry])
        )

    first = trial.misses[0].fault.actual
    if trial.check.is_property or first is None or isinstance(first, str):
        return None
    relations = [_Relation("is always the same.", lambda got, right, _: _same(got, first))]
    for at, name in enumerate(runner.parameters):
        relations += [
            echo(name, at, slice(None)),
            *(echo(f"{name}[{n}]", at, n) for n in (0, 1, -1)),
        ]
    found = _first(relations, runner, trial.outcomes, WHOLE)
    return Cause(f"The result {found.words}", is_trivial=True) if found else None


def description(runner: Runner, trial: Trial) -> str:
    """What all the wrong results have in common, though that does not make them one slip."""
    if trial.check.is_property or len(trial.misses) < SEVERAL:
        return ""
    wrong, size = wrong_parts(runner, trial)
    said = []
    if right := [f"`result[{at}]`" for at in range(size) if at not in wrong]:
        others = listed(f"`result[{at}]`" for at in wrong)
        said.append(f"In this check it always gets {listed(right)} right, but not {others}.")
    misses = [Outcome(*miss) for miss in trial.misses]
    for at in wrong if size > 1 else [WHOLE]:
        if found := _first(list(_signs()), runner, misses, at):
            said.append(f"Whenever it is wrong, {_subject(at).replace('The', 'the')} {found.words}")
    return " ".join(said)


def _cause(runner: Runner, found: dict[int | None, _Relation]) -> Cause:
    def shows_on(miss: Miss) -> bool:
        return all(_holds(each, runner, Outcome(*miss), at) for at, each in found.items())

    def explains(check: FrozenCheck, miss: Miss) -> bool:
        return check.is_property or shows_on(miss)

    statement = " ".join(f"{_subject(at)} {each.words}" for at, each in found.items())
    name = next((each.name for each in found.values() if each.name), None)
    return Cause(statement, explains, slip=name or statement, name=name, shows_on=shows_on)


def _subject(at: int | None) -> str:
    return "The result" if at is WHOLE else f"`result[{at}]`"


def _first(
    relations: Sequence[_Relation], runner: Runner, outcomes: Sequence[Outcome], at: int | None
) -> _Relation | None:
    wrong_first = sorted(outcomes, key=lambda outcome: not outcome.fault)
    return next((r for r in relations if all(_holds(r, runner, o, at) for o in wrong_first)), None)


def _holds(relation: _Relation, runner: Runner, outcome: Outcome, at: int | None) -> bool:
    case, fault = outcome
    if fault and fault.error:
        return False
    right = unpack(case.outputs[0])
    actual = aligned(fault.actual, right, runner.comparer.align) if fault else right
    try:
        with np.errstate(all="ignore"):
            if at is not WHOLE:
                actual, right = actual[at], right[at]
            return right is not None and bool(relation.holds(actual, right, unpack(case.inputs)))
    except WRONG_SHAPE:
        return False


def _same(one: Any, other: Any) -> bool:
    if isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    one = stacked(one)
    return np.shape(one) == np.shape(other) and np.allclose(one, other, rtol=1e-6, atol=1e-9)


def _relations(runner: Runner, first: Miss) -> Iterator[_Relation]:
    def made_by(words: str, make: Callable[[Any], Any]) -> _Relation:
        return _Relation(words, lambda got, right, _: _same(got, make(np.asarray(right))))

    yield made_by("is the right one transposed: its rows should be its columns.", np.transpose)
    yield _Relation(
        RESHAPED.hint,
        lambda got, right, _: _same(np.ravel(got), np.ravel(right)),
        RESHAPED.name,
    )
    yield _Relation(
        ROUNDED.hint,
        lambda got, right, _: any(_same(got, np.round(right, n)) for n in (12, *range(1, 6))),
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
    for size, size_of in _sizes(runner.parameters, unpack(first.case.inputs)).items():
        yield from _scalings(size, size_of)
    yield _Relation(
        "has the right parts, but in the wrong order. Check the order in the docstring.",
        lambda got, right, _: (
            isinstance(right, tuple) and any(_same(got, each) for each in permutations(right[:4]))
        ),
    )
    yield _Relation(
        "holds the right answer, but also something more. Return only what the docstring asks for.",
        lambda got, right, _: (
            _same(got[: len(right)], right)
            if isinstance(right, tuple)
            else isinstance(got, tuple) and any(_same(part, right) for part in got[:2])
        ),
    )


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


def _scalings(size: str, size_of: Callable[[Arguments], float]) -> Iterator[_Relation]:
    def by(words: str, factor: Callable[[float], float]) -> _Relation:
        def holds(got: Any, right: Any, call: Arguments) -> bool:
            return _same(got, np.asarray(right) * factor(size_of(call)))

        return _Relation(f"is the right one {words}.", holds)

    yield by(f"multiplied by {size}", lambda n: n)
    yield by(f"divided by {size}", lambda n: 1 / n)
    yield by(f"multiplied by n/(n - 1), where n is {size}", lambda n: n / (n - 1))
    yield by(f"multiplied by (n - 1)/n, where n is {size}", lambda n: (n - 1) / n)


def _signs() -> Iterator[_Relation]:
    def of(words: str, holds: Callable[[Any, Any], object]) -> _Relation:
        return _Relation(words, lambda got, right, _: holds(stacked(got), right))

    yield of("is None. Is a `return` missing?", lambda got, right: got is None)
    yield of("is not made of numbers.", lambda got, right: isinstance(got, str))
    yield of("holds nan (not a number).", lambda got, right: np.isnan(got).any())
    yield of(
        "is a single number, where an array is wanted.",
        lambda got, right: np.ndim(got) == 0 < np.ndim(right),
    )
    yield of("has too many dimensions.", lambda got, right: np.ndim(got) > np.ndim(right))
    yield of("has too few dimensions.", lambda got, right: np.ndim(got) < np.ndim(right))
    yield of("holds too many numbers.", lambda got, right: np.size(got) > np.size(right))
    yield of("holds too few numbers.", lambda got, right: np.size(got) < np.size(right))
    yield of("has the wrong shape.", lambda got, right: np.shape(got) != np.shape(right))
    yield of(
        "has the right numbers, in the wrong order.",
        lambda got, right: _same(np.sort(got, axis=None), np.sort(right, axis=None)),
    )
