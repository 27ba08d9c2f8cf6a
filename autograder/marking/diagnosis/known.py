"""Names a mistake that the author listed, when the evidence points to exactly one."""

import copy
import warnings
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from autograder.definitions.checks import Function, Mistake, Symptom
from autograder.definitions.inputs import Arguments
from autograder.marking.comparing import WRONG_SHAPE, Comparer, comparer_for, property_failure
from autograder.marking.diagnosis.cause import SEVERAL, Cause
from autograder.marking.diagnosis.right_code import (
    Namespace,
    called_from,
    right_solutions,
    with_one_replaced,
)
from autograder.marking.trials import Fault, Miss, Runner, Trial
from autograder.model.release import RAISED, Case, FrozenCheck, Hint, Release
from autograder.sandbox.conversions import like
from autograder.sandbox.limits import TooManySteps, bounded
from autograder.sandbox.uses import invoke
from autograder.sandbox.values import pack, unpack, unpack_call

Agreement = Literal["both right", "same value", "both raise", "one raises", "differ"]
_INHERITED = "It acts as if its `{step}` step had this mistake:"


@dataclass(frozen=True)
class Suspect:
    hint: Hint
    output: Callable[[Case], bytes | None]  # None where it is right.
    function: Function | None  # Only staff have it.


def wrong_output(wrong: Function, comparer: Comparer, inputs: bytes, right: bytes) -> bytes | None:
    """Returns what a known mistake gives, in the types of the right result; None if that is it."""
    expected = unpack(right)
    try:
        actual = like(expected, unpack(pack(_run(wrong, unpack_call(inputs)))), keeps_tuples=True)
    except (Exception, TooManySteps):
        return RAISED
    return pack(actual) if comparer.difference(actual, expected, inputs) else None


@lru_cache(maxsize=4096)
def breaks(wrong: Function, test: Function, inputs: bytes, model: bytes) -> bool:
    """Does a known mistake fail a property on these inputs?"""

    def with_plain_data(*arguments: Any) -> Any:
        return like(unpack(model), unpack(pack(_run(wrong, copy.deepcopy(arguments)))))

    try:
        return bool(property_failure(test, with_plain_data, unpack_call(inputs)))
    except (Exception, TooManySteps):
        return True


def _run(wrong: Function, arguments: Arguments) -> Any:
    with warnings.catch_warnings(action="ignore"), bounded():  # It may divide by zero, or worse.
        return invoke(wrong, arguments)


def own_mistake(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Cause | None:
    """The known mistake in this function that gives the student's outputs."""
    suspects = own_suspects(runner.release, runner.exercise.name)
    best = _best(suspects, trial, trials, runner.comparer)
    return as_cause(best[0], runner) if len({each.hint.name for each in best}) == 1 else None


def inherited_mistake(
    runner: Runner, trial: Trial, trials: Sequence[Trial], charged: Container[str]
) -> Cause | None:
    """A mistake that is known in an earlier function, written again here or in a helper."""
    steps = _inherited_suspects(runner.release, runner.exercise.name)
    found = [_best(suspects, trial, trials, runner.comparer) for suspects in steps]
    again = [each for best in found for each in best if each.hint.name in charged]
    # Different slips in different steps can have one effect. Then none of them is named.
    names = Counter(name for best in found for name in {each.hint.name for each in best})
    likeliest = [name for name, count in names.items() if count == max(names.values())]
    fitting = [each for best in found for each in best if [each.hint.name] == likeliest]
    return next((as_cause(each, runner) for each in again + fitting), None)


def named_by_property(runner: Runner, trial: Trial) -> Cause | None:
    named = next((fault for _, fault in trial.misses if fault.mistake), None)
    if named is None or any(fault.error for _, fault in trial.misses):
        return None
    name = str(named.mistake)
    suspects = own_suspects(runner.release, runner.exercise.name)
    writings = [as_cause(each, runner) for each in suspects if each.hint.name == name]
    return Cause(
        named.message,
        lambda check, miss: any(each.explains(check, miss) for each in writings),
        slip=name,
        name=name,
        shows_on=lambda miss: miss.fault.mistake == name,
    )


def symptom(runner: Runner, trial: Trial) -> Cause | None:
    """The mistake whose sign shows on every case that the check got wrong."""
    found = [
        each
        for each in runner.release.assignment.declared(Symptom)
        if each.exercise == runner.exercise.name
        and trial.check.name in each.checks
        and len(trial.misses) >= SEVERAL
        and all(_shows(each, miss) for miss in trial.misses)
    ]
    if len(found) != 1 or trial.check.is_property:
        return None
    (one,) = found
    return Cause(
        one.hint,
        lambda check, miss: not miss.fault.mistake if check.is_property else _shows(one, miss),
        slip=one.name,
        name=one.name,
        shows_on=lambda miss: _shows(one, miss),
    )


def _shows(sign: Symptom, miss: Miss) -> bool:
    case, fault = miss
    try:
        with np.errstate(all="ignore"):
            given = unpack_call(case.inputs), fault.actual, unpack(case.outputs[0])
            return not fault.error and bool(sign.shows(*given))
    except WRONG_SHAPE:
        return False


def as_cause(suspect: Suspect, runner: Runner) -> Cause:
    def explains(check: FrozenCheck, miss: Miss) -> bool:
        if not check.is_property:
            return suspect.output(miss.case) is not None
        wrong, case = suspect.function, miss.case
        return wrong is None or breaks(wrong, runner.test_of(check), case.inputs, case.outputs[0])

    def shows_on(miss: Miss) -> bool:
        agreement = _agreement(*miss, suspect.output(miss.case), runner.comparer)
        return agreement in ("same value", "both raise")

    name, hint, is_trivial = suspect.hint.name, suspect.hint.hint, suspect.hint.trivial
    return Cause(hint, explains, slip=name, name=name, is_trivial=is_trivial, shows_on=shows_on)


def _best(
    suspects: Sequence[Suspect], trial: Trial, trials: Sequence[Trial], comparer: Comparer
) -> list[Suspect]:
    if trial.check.is_property:
        return []
    scores = [_evidence(suspect, trial, trials, comparer) for suspect in suspects]
    return [each for each, s in zip(suspects, scores, strict=True) if s and s == max(scores)]


def _evidence(suspect: Suspect, trial: Trial, trials: Sequence[Trial], comparer: Comparer) -> int:
    """How many wrong outputs it explains; 0 unless it fits this check and those passed before."""
    total = _tally(suspect, trial, comparer)
    if total is None or not total["same value"] + total["both raise"]:
        return 0
    at = [each.check.name for each in trials].index(trial.check.name)
    passed_before = [each for each in trials[:at] if each.passed]
    for other in (*passed_before, *trials[at + 1 :]):
        tally = None if other.check.is_property else _tally(suspect, other, comparer)
        if tally is None and any(other is each for each in passed_before):
            return 0
        total += tally or Counter()
    # Code that always raises shows nothing; code that raises only where the mistake does, does.
    works_somewhere = passed_before or total["same value"] or total["both right"] >= SEVERAL
    explained = total["same value"] + (total["both raise"] if works_somewhere else 0)
    return explained if explained >= SEVERAL else 0


def _tally(suspect: Suspect, trial: Trial, comparer: Comparer) -> Counter[Agreement] | None:
    """None unless it fits. Writings of one mistake differ in where they crash, never in a value."""
    tally: Counter[Agreement] = Counter()
    for case, fault in trial.scored:
        tally[_agreement(case, fault, suspect.output(case), comparer)] += 1
        if tally["differ"]:
            return None
    return tally if tally["one raises"] <= tally["same value"] else None


def _agreement(
    case: Case, fault: Fault | None, output: bytes | None, comparer: Comparer
) -> Agreement:
    if fault and fault.error and (fault.error.stopped or fault.error.name == "NameError"):
        return "differ"
    raised = bool(fault and fault.error)
    if raised or output == RAISED:
        return "both raise" if raised and output == RAISED else "one raises"
    if fault is None or output is None:
        return "both right" if fault is None and output is None else "differ"
    differs = comparer.difference(fault.actual, unpack(output), case.inputs)
    return "differ" if differs else "same value"


@cache
def own_suspects(release: Release, name: str) -> list[Suspect]:
    (exercise,) = (each for each in release.frozen.exercises if each.name == name)
    written = [m.function for m in release.assignment.declared(Mistake) if m.exercise == name]

    def suspect(at: int, hint: Hint) -> Suspect:
        if release.is_staff:
            return _run_here(hint, written[at], comparer_for(release, name))
        return Suspect(hint, lambda case: case.mistakes.get(at), None)

    return [suspect(at, hint) for at, hint in enumerate(exercise.mistakes)]


def _run_here(hint: Hint, function: Function, comparer: Comparer) -> Suspect:
    """Like the student's code, `eig` or `argpartition` can give another order on this processor."""
    output = cache(lambda inputs, right: wrong_output(function, comparer, inputs, right))
    return Suspect(hint, lambda case: output(case.inputs, case.outputs[0]), function)


@cache
def _inherited_suspects(release: Release, name: str) -> list[list[Suspect]]:
    """For each earlier function that a right solution calls, its mistakes. The latest is first."""
    if not release.is_staff:
        return []
    comparer, order = comparer_for(release, name), [e.name for e in release.frozen.exercises]

    def suspect(solution: Namespace, step: str, known: Suspect) -> Suspect:
        function = with_one_replaced(solution, step, known.function)[name]
        words = f"{_INHERITED.format(step=step)} {known.hint.hint}"
        return _run_here(Hint(known.hint.name, words, known.hint.trivial), function, comparer)

    steps = []
    for step in reversed(order[: order.index(name)]):
        callers = (s for s in right_solutions(release) if step in called_from(s, name))
        if solution := next(callers, None):
            steps.append([suspect(solution, step, each) for each in own_suspects(release, step)])
    return steps
