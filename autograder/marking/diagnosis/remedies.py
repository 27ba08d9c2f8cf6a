"""Looks for one small change after which a check passes: to the call, or to a line of code."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.marking.diagnosis.cause import MORE, OVERWRITES, SEVERAL, Cause
from autograder.marking.showing import awkwardness, place
from autograder.marking.trials import Runner, Trial
from autograder.model.release import Case, FrozenCheck
from autograder.sandbox.conversions import numeric
from autograder.sandbox.messages import MAX_EDITS
from autograder.sandbox.values import pack, unpack_call
from autograder.text import printable

T = TypeVar("T")
Prepare = Callable[[Arguments], Arguments]
_Stages = list[tuple[FrozenCheck, list[Case]]]
# Most edits fail at once, and some of them by never ending.
_STEPS_IN_THE_FIRST_CALL = 20_000
_ONLY_FLOATS = (
    "It is right when the same numbers are given as floats, but not when they are in an array of "
    "whole numbers. Such an array cannot hold decimals, and nor can a copy of it."
)


def kept_between_calls(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Cause | None:
    """Does a failing call give something else when it is run alone, on the file loaded afresh?"""
    case, fault = min(trial.misses, key=lambda miss: awkwardness(miss.fault.call))
    afresh = runner.but(afresh=True)
    alone = afresh.fault(trial.check, case)
    if alone and runner.are_alike(alone, fault):
        return None
    if _passes(afresh, _stages(trial, trials)):
        statement = (
            "Each call is right when it is run alone, but the function keeps something from "
            "earlier calls. Is a list or other value made outside it, or as a default argument?"
        )
        return _cause(statement, afresh, slip="kept between calls")
    statement = (
        "The same call does not always give the same result. The function keeps something from "
        "earlier calls, or it uses random numbers."
    )
    return Cause(statement)


def unused_arguments(runner: Runner, trial: Trial) -> list[str]:
    """Those that can be changed in every call without changing any result."""
    calls = [case.calls[0] for case, fault in trial.scored if not (fault and fault.error)]
    results = [runner.reply_to(call).value for call in calls]

    def is_unused(at: int) -> bool:
        changed = runner.but(prepare=_changing([at], _disturbed))
        return all(
            changed.reply_to(call).value == r for call, r in zip(calls, results, strict=True)
        )

    if trial.check.is_property or not _takes_numbers(trial) or len(set(results)) < SEVERAL:
        return []
    return [name for at, name in enumerate(runner.parameters(trial.check)) if is_unused(at)]


def other_arguments(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Cause | None:
    """If it gives the right result for `k - 1`, say, then it treats `k` as 1 more than it is."""
    if runner.prepare or not all(map(_takes_numbers, trials)):
        return None
    calls = [unpack_call(case.calls[0]) for each in trials for case, _ in each.scored]
    ways = dict(_preparations(runner.parameters(trial.check), calls))
    if not (
        found := _search({w: runner.but(prepare=ways[w]) for w in ways}.items(), trial, trials)
    ):
        return None
    statement, mended, is_whole = found
    if is_whole and statement == _ONLY_FLOATS and mended.changed:  # As `points -= mean` does.
        return replace(_cause(OVERWRITES.hint, mended, OVERWRITES.name), name=OVERWRITES.name)
    if is_whole:
        return _cause(statement, mended, slip=statement)
    return Cause(f"{statement} {MORE}", shows_work=True)


def small_edit(
    runner: Runner, trial: Trial, trials: Sequence[Trial], source: str, earlier: Container[str]
) -> Cause | None:
    """An edit to the function or to a helper, but not to the `earlier` exercises."""
    session, name = runner.session, runner.exercise.name
    reached = session.loaded.reached_from(name, stop_at=earlier)
    others = sorted(reached.intersection((*session.loaded.helpers, *session.loaded.written)))
    functions = [f for f in dict.fromkeys([name, *others]) if f not in runner.way.edits]
    counts = {f: min(session.edit(f, 0).count, MAX_EDITS) for f in functions}
    # Each function's likeliest edits come before any function's unlikely ones.
    edits = sorted((n / count, f, n) for f, count in counts.items() for n in range(count))
    edited = (
        ((f, n), runner.but(edits=runner.way.edits | {f: n})) for _, f, n in edits[:MAX_EDITS]
    )
    if not (found := _search(edited, trial, trials)):
        return None
    which, mended, is_whole = found
    edit, lines = session.edit(*which), source.split("\n")
    line = edit.line if 1 <= edit.line <= len(lines) else None
    where = place(source, line) if line else "your imports"
    effect = "this check pass" if is_whole else "it right on our simplest calls"
    statement = f"One small change to {where} makes {effect}."
    if runner.release.is_staff:
        statement += f" For example, {printable(edit.words, 300)}."
    if is_whole:
        return _cause(statement, mended, f"{edit.words} {line and lines[line - 1].strip()}", line)
    return Cause(f"{statement} {MORE}", shows_work=True, line=line)


def _search(
    candidates: Iterable[tuple[T, Runner]], trial: Trial, trials: Sequence[Trial]
) -> tuple[T, Runner, bool] | None:
    """The first that mends the check (True); or else the first that mends its textbook cases."""
    first, *stages = _stages(trial, trials)
    textbook = [(trial.check, [case for case, _ in trial.ladder if case.is_textbook])]
    in_part = None
    for label, runner in candidates:
        if not _passes(replace(runner, own=None).but(steps=_STEPS_IN_THE_FIRST_CALL), [first]):
            continue
        if _passes(runner, stages):
            return label, runner, True
        if not in_part and first[1][0].is_textbook and _passes(runner, textbook):
            in_part = label, runner, False
    return in_part


def _cause(statement: str, mended: Runner, slip: str, line: int | None = None) -> Cause:
    return Cause(
        statement,
        lambda check, miss: not mended.fault(check, miss.case),
        slip,
        mended=mended,
        line=line,
    )


def _stages(trial: Trial, trials: Sequence[Trial]) -> _Stages:
    """What a remedy must mend, with the quickest to rule one out first; and must not spoil."""
    misses = sorted(trial.all_misses, key=lambda m: (not m.case.is_textbook, len(m.fault.call)))
    wrong = [miss.case for miss in misses]
    stages = [wrong[:1], wrong[1:2], wrong[2:6], wrong[-3:], [case for case, _ in trial.outcomes]]
    right = [(each.check, [case for case, fault in each.scored if not fault]) for each in trials]
    return [*((trial.check, cases) for cases in stages), *right]


def _passes(runner: Runner, stages: _Stages) -> bool:
    return not any(fault for stage in stages for _, fault in runner.outcomes(*stage))


def _takes_numbers(trial: Trial) -> bool:
    """Returns whether every argument is a number, an array of numbers, None or a tuple of these."""
    calls = (case.calls[0] for case, _ in trial.scored)
    return all(pack(numeric(unpack_call(call))) == call for call in calls)


def _changing(places: Container[int], change: Callable[[Any], object]) -> Prepare:
    return lambda given: tuple(change(v) if at in places else v for at, v in enumerate(given))


def _disturbed(value: object) -> object:
    if isinstance(value, np.ndarray):
        other = 2 * np.roll(value, 1) + 1
        other.flat[:1] = 0  # A new order and new names alone would leave a count unchanged.
        return other
    if not isinstance(value, int | float):
        return None
    return 1 if value > 1 else value + 1


def _preparations(
    names: Sequence[str], calls: Sequence[Arguments]
) -> Iterator[tuple[str, Prepare]]:
    def with_one_more(axis: int, at: int) -> Callable[[np.ndarray], object]:
        return lambda a: np.insert(a, at and a.shape[axis], np.take(a, 0, axis), axis)

    values = dict(enumerate(zip(*calls, strict=False)))
    arrays = [at for at in values if all(isinstance(v, np.ndarray) for v in values[at])]
    floats = [at for at in arrays if any(v.dtype.kind == "f" for v in values[at])]
    yield _ONLY_FLOATS, _changing(floats, lambda array: array.astype(float))
    for at, name in zip(values, names, strict=False):
        if all(isinstance(v, int) for v in values[at]):
            yield f"It works as if `{name}` were 1 larger.", _changing([at], lambda n: n - 1)
            yield f"It works as if `{name}` were 1 smaller.", _changing([at], lambda n: n + 1)
        elif at in arrays and values[at][0].ndim == 2:
            statement = f"It treats the rows of `{name}` as columns, and its columns as rows."
            yield statement, _changing([at], np.transpose)
    for lead in arrays[:1]:
        is_table = values[lead][0].ndim == 2
        for axis, line in {-1: "column", 0: "row"}.items() if is_table else [(-1, "entry")]:
            sizes = {at: [v.shape[axis] for v in values[at]] for at in arrays}
            alike = [at for at in arrays if sizes[at] == sizes[lead]]
            for at, which in enumerate(("first", "last")):
                statement = f"It leaves out the {which} {line} of `{names[lead]}`."
                yield statement, _changing(alike, with_one_more(axis, at))
