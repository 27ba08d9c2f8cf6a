"""Looks for one small change after which a check passes: to the call, or to a line of code."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import islice

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.marking.diagnosis.cause import Cause
from autograder.marking.showing import awkwardness, place
from autograder.marking.trials import Runner, Trial
from autograder.model.release import Case, FrozenCheck
from autograder.sandbox.messages import MAX_EDITS
from autograder.sandbox.values import unpack
from autograder.text import printable

Prepare = Callable[[Arguments], Arguments]
_Stages = list[tuple[FrozenCheck, list[Case]]]
# Most edits fail at once, and some of them by never ending.
_STEPS_IN_THE_FIRST_CALL = 20_000


def kept_between_calls(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Cause | None:
    """Does a failing call give something else when it is run alone, on the file loaded afresh?"""
    case, fault = min(trial.misses, key=lambda miss: awkwardness(miss.fault.call))
    afresh = runner.but(afresh=True)
    alone = afresh.fault(trial.check, case)
    if alone and alone.is_like(fault):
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


def other_arguments(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Cause | None:
    """If it gives the right result for `k - 1`, say, then it treats `k` as 1 more than it is."""
    stages = _stages(trial, trials)
    calls = [unpack(case.calls[0]) for each in trials for case, _ in each.scored]
    for statement, prepare in () if runner.prepare else _preparations(runner.parameters, calls):
        if _passes(prepared := runner.but(prepare=prepare), stages):
            return _cause(statement, prepared, slip=statement)
    return None


def small_edit(
    runner: Runner, trial: Trial, trials: Sequence[Trial], source: str, earlier: Container[str]
) -> Cause | None:
    """An edit to the function or to a helper, but not to the `earlier` exercises."""
    session, name, stages = runner.session, runner.exercise.name, _stages(trial, trials)
    reached = session.loaded.reached_from(name, stop_at=earlier)
    others = sorted(reached.intersection((*session.loaded.helpers, *session.loaded.written)))
    functions = [f for f in dict.fromkeys([name, *others]) if f not in runner.way.edits]
    counts = {f: min(session.edit(f, 0).count, MAX_EDITS) for f in functions}
    # Each function's likeliest edits come before any function's unlikely ones.
    edits = sorted(((n / count, f, n) for f, count in counts.items() for n in range(count)))
    for _, function, number in islice(edits, MAX_EDITS):
        made = runner.way.edits | {function: number}
        if not _passes(runner.but(edits=made, steps=_STEPS_IN_THE_FIRST_CALL), stages[:1]):
            continue
        if _passes(edited := runner.but(edits=made), stages[1:]):
            edit = session.edit(function, number)
            line = min(max(edit.line, 1), source.count("\n") + 1)
            mend = f". For example, {printable(edit.words, 300)}" if runner.release.is_staff else ""
            where = place(source, line) if edit.line else "your imports"
            statement = f"One small change to {where} makes this check pass{mend}."
            text = source.split("\n")[line - 1].strip()
            slip = f"{edit.words} in {text}" if edit.line else edit.words
            return _cause(statement, edited, slip, line if edit.line else None)
    return None


def _cause(statement: str, mended: Runner, slip: str, line: int | None = None) -> Cause:
    return Cause(
        statement,
        lambda check, miss: not mended.fault(check, miss.case),
        slip,
        mended=mended,
        line=line,
    )


def _stages(trial: Trial, trials: Sequence[Trial]) -> _Stages:
    """All that a remedy must get right, starting with what is quickest to rule one out."""
    misses = sorted(trial.all_misses, key=lambda miss: awkwardness(miss.fault.call))
    wrong = [miss.case for miss in misses]
    stages = [wrong[:1], wrong[1:2], wrong[2:6], [case for case, _ in trial.outcomes]]
    passed = [(each.check, [case for case, _ in each.scored]) for each in trials if each.passed]
    return [*((trial.check, cases) for cases in stages), *passed]


def _passes(runner: Runner, stages: _Stages) -> bool:
    return not any(fault for stage in stages for _, fault in runner.outcomes(*stage))


def _preparations(
    names: Sequence[str], calls: Sequence[Arguments]
) -> Iterator[tuple[str, Prepare]]:
    def changing(places: Container[int], change: Callable[[np.ndarray], object]) -> Prepare:
        return lambda given: tuple(change(v) if at in places else v for at, v in enumerate(given))

    def with_one_more(axis: int, at: int) -> Callable[[np.ndarray], object]:
        return lambda a: np.insert(a, at and a.shape[axis], np.take(a, 0, axis), axis)

    values = dict(enumerate(zip(*calls, strict=False)))
    arrays = [at for at in values if all(isinstance(v, np.ndarray) for v in values[at])]
    floats = [at for at in arrays if any(v.dtype.kind == "f" for v in values[at])]
    yield (
        "It is right when the same numbers are given as floats, but not when they are in an array "
        "of whole numbers. Such an array cannot hold decimals, and nor can a copy of it.",
        changing(floats, lambda array: array.astype(float)),
    )
    for at, name in zip(values, names, strict=False):
        if all(isinstance(v, int) for v in values[at]):
            yield f"It gives the right result for `{name} + 1`.", changing([at], lambda n: n - 1)
            yield f"It gives the right result for `{name} - 1`.", changing([at], lambda n: n + 1)
        elif at in arrays and values[at][0].ndim == 2:
            statement = f"It treats the rows of `{name}` as columns, and its columns as rows."
            yield statement, changing([at], np.transpose)
    for lead in arrays[:1]:
        is_table = values[lead][0].ndim == 2
        for axis, line in {-1: "column", 0: "row"}.items() if is_table else [(-1, "entry")]:
            sizes = {at: [v.shape[axis] for v in values[at]] for at in arrays}
            alike = [at for at in arrays if sizes[at] == sizes[lead]]
            for at, which in enumerate(("first", "last")):
                statement = f"It leaves out the {which} {line} of `{names[lead]}`."
                yield statement, changing(alike, with_one_more(axis, at))
