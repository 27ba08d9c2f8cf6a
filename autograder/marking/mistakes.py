"""Matches a function's wrong results to one of the mistakes that the author listed."""

import copy
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from autograder.definitions.checks import Function, Mistake, Symptom
from autograder.definitions.inputs import Arguments
from autograder.marking.comparing import WRONG_SHAPE, Comparer, comparer_for, property_failure
from autograder.marking.right_code import Namespace, callers_of, with_one_replaced
from autograder.marking.trials import Fault, Miss, Runner, Trial
from autograder.model.release import RAISED, Case, FrozenCheck, Hint, Release, has_raised
from autograder.sandbox.conversions import like
from autograder.sandbox.limits import TooManySteps, bounded
from autograder.sandbox.uses import invoke
from autograder.sandbox.values import pack, unpack, unpack_call

SEVERAL = 3  # Fewer cases than this are no evidence.
Agreement = Literal["both right", "same value", "both raise", "one raises", "differ"]
_INHERITED = "It acts as if its `{step}` step had this mistake:"


@dataclass(frozen=True)
class Suspect:
    """One way in which a listed mistake is written."""

    hint: Hint
    output: Callable[[Case], bytes | None]  # None where it is right.
    function: Function | None  # Only staff have it.


@dataclass(frozen=True)
class MatchedMistake:
    """A listed mistake that accounts for a failed check."""

    hint: Hint
    shows_on: Callable[[Miss], bool]  # Is the mistake's own effect to be seen in this case?
    explains: Callable[[FrozenCheck, Miss], bool]  # Would it make this case fail, in any check?


def listed_mistake(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> MatchedMistake | None:
    """Returns a mistake that fits the failed check, and the checks that passed before it."""
    if trial.check.is_property:
        return _named_by_property(runner, trial)
    suspects = own_suspects(runner.release, runner.exercise.name)
    best = _best(suspects, trial, trials, runner.comparer)
    if not best and trial is trials[0] and _is_constant(trial):
        return None  # A constant can look like a mistake in some step, but it has no steps.
    best = best or _inherited_mistakes(runner, trial, trials)
    if len({each.hint.name for each in best}) == 1:
        return as_match(best[0], runner)
    if (sign := _symptom(runner, trial)) or not best:
        return sign
    # Several mistakes have this effect. It is one slip, but nothing shows which.
    worst = max(best, key=lambda each: each.hint.trivial)
    return replace(as_match(worst, runner), shows_on=lambda miss: False)


def could_be_listed(runner: Runner, case: Case, fault: Fault) -> bool:
    """Returns whether one of this function's listed mistakes goes wrong in the same way."""
    outputs = {each.output(case) for each in own_suspects(runner.release, runner.exercise.name)}
    agreements = {_agreement(case, fault, output, runner.comparer) for output in outputs}
    return bool(fault.error) or "same value" in agreements


def wrong_output(wrong: Function, comparer: Comparer, inputs: bytes, right: bytes) -> bytes | None:
    """Returns what a known mistake gives, in the types of the right result; None if that is it."""
    expected = unpack(right)
    try:
        actual = like(expected, unpack(pack(_run(wrong, unpack_call(inputs)))), keeps_tuples=True)
    except (Exception, TooManySteps) as error:
        return RAISED + type(error).__name__.encode()
    return pack(actual) if comparer.difference(actual, expected, inputs) else None


def exposes(
    wrong: Function, test: Function | None, comparer: Comparer, inputs: bytes, right: bytes
) -> bool:
    """Returns whether a known mistake fails this case, of a property or else of values."""
    if test:
        return _breaks(wrong, test, inputs, right)
    return wrong_output(wrong, comparer, inputs, right) is not None


@lru_cache(maxsize=4096)
def _breaks(wrong: Function, test: Function, inputs: bytes, model: bytes) -> bool:
    """Returns whether a known mistake fails a property on these inputs."""

    def with_plain_data(*arguments: Any) -> Any:
        return like(unpack(model), unpack(pack(_run(wrong, copy.deepcopy(arguments)))))

    try:
        return bool(property_failure(test, with_plain_data, unpack_call(inputs)))
    except (Exception, TooManySteps):
        return True


def as_match(suspect: Suspect, runner: Runner) -> MatchedMistake:
    def explains(check: FrozenCheck, miss: Miss) -> bool:
        if not check.is_property:
            return suspect.output(miss.case) is not None
        wrong, case = suspect.function, miss.case
        return wrong is None or _breaks(wrong, runner.test_of(check), case.inputs, case.outputs[0])

    def shows_on(miss: Miss) -> bool:
        output = suspect.output(miss.case)
        if error := miss.fault.error:  # Releases of format 3 did not store the kind of error.
            return output in (RAISED + error.name.encode(), b"")
        return _agreement(*miss, output, runner.comparer) == "same value"

    return MatchedMistake(suspect.hint, shows_on, explains)


@cache
def own_suspects(release: Release, name: str) -> list[Suspect]:
    (exercise,) = (each for each in release.frozen.exercises if each.name == name)
    written = [m.function for m in release.assignment.declared(Mistake) if m.exercise == name]

    def suspect(at: int, hint: Hint) -> Suspect:
        if release.is_staff:
            return _run_here(hint, written[at], comparer_for(release, name))
        return Suspect(hint, lambda case: case.mistakes.get(at), None)

    return [suspect(at, hint) for at, hint in enumerate(exercise.mistakes)]


def _is_constant(trial: Trial) -> bool:
    results = {pack(fault.actual) if fault else case.outputs[0] for case, fault in trial.scored}
    return len(results) == 1


def _run(wrong: Function, arguments: Arguments) -> Any:
    with warnings.catch_warnings(action="ignore"), bounded():  # It may divide by zero, or worse.
        return invoke(wrong, arguments)


def _inherited_mistakes(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> list[Suspect]:
    """Returns the mistakes of earlier functions that fit, as if they were written again here."""
    steps = _inherited_suspects(runner.release, runner.exercise.name)
    found = [_best(suspects, trial, trials, runner.comparer) for suspects in steps]
    names = Counter(name for best in found for name in {each.hint.name for each in best})
    likeliest = (s for best in found for s in best if names[s.hint.name] == max(names.values()))
    calls = tuple(case.inputs for case, _ in trial.scored)
    return [s for s in likeliest if not _ignores_its_data(s.function, runner.comparer, calls)]


@cache
def _ignores_its_data(wrong: Any, comparer: Comparer, calls: tuple[bytes, ...]) -> bool:
    """Returns whether its results depend neither on its first argument nor on one other array.

    A mistake can wipe out a step, and then code that does no work has the same results.
    """

    def is_ignored(at: int, given: Arguments) -> bool:
        other = 2 * np.roll(given[at], 1) + 1
        other.flat[:1] = 0  # A new order and new names alone would leave a count unchanged.
        changed = pack((*given[:at], other, *given[at + 1 :]))
        return wrong_output(wrong, comparer, changed, pack(_run(wrong, given))) is None

    ignored = []
    for at, argument in enumerate(unpack_call(calls[0])):
        with suppress(Exception, TooManySteps):  # It cannot be judged on these calls.
            is_array = isinstance(argument, np.ndarray)
            if is_array and all(is_ignored(at, unpack_call(call)) for call in calls):
                ignored.append(at)
    return 0 in ignored and len(ignored) > 1


def _named_by_property(runner: Runner, trial: Trial) -> MatchedMistake | None:
    named = next((fault for _, fault in trial.misses if fault.mistake), None)
    if named is None or any(fault.error for _, fault in trial.misses):
        return None
    name = str(named.mistake)
    suspects = own_suspects(runner.release, runner.exercise.name)
    writings = [as_match(each, runner) for each in suspects if each.hint.name == name]
    return MatchedMistake(
        Hint(name, named.message),
        lambda miss: miss.fault.mistake == name,
        lambda check, miss: any(each.explains(check, miss) for each in writings),
    )


def _symptom(runner: Runner, trial: Trial) -> MatchedMistake | None:
    """Returns the mistake whose sign shows on every case that the check got wrong."""
    found = [
        each
        for each in runner.release.assignment.declared(Symptom)
        if each.exercise == runner.exercise.name
        and trial.check.name in each.checks
        and len(trial.misses) >= SEVERAL
        and all(_shows(each, miss) for miss in trial.misses)
    ]
    if len(found) != 1:
        return None
    (one,) = found
    return MatchedMistake(
        Hint(one.name, one.hint),
        lambda miss: _shows(one, miss),
        lambda check, miss: not miss.fault.mistake if check.is_property else _shows(one, miss),
    )


def _shows(sign: Symptom, miss: Miss) -> bool:
    case, fault = miss
    try:
        with np.errstate(all="ignore"):
            given = unpack_call(case.inputs), fault.actual, unpack(case.outputs[0])
            return not fault.error and bool(sign.shows(*given))
    except WRONG_SHAPE:
        return False


def _best(
    suspects: Sequence[Suspect], trial: Trial, trials: Sequence[Trial], comparer: Comparer
) -> list[Suspect]:
    scores = [_evidence(suspect, trial, trials, comparer) for suspect in suspects]
    return [each for each, s in zip(suspects, scores, strict=True) if s and s == max(scores)]


def _evidence(suspect: Suspect, trial: Trial, trials: Sequence[Trial], comparer: Comparer) -> int:
    """Returns how many wrong outputs it explains, if it fits this check and earlier passes."""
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
    """Returns None unless it fits. Writings of a mistake may crash apart, but agree in values."""
    tally: Counter[Agreement] = Counter()
    for case, fault in trial.scored:
        tally[_agreement(case, fault, suspect.output(case), comparer)] += 1
        if tally["differ"]:
            return None
    return tally if tally["one raises"] <= tally["same value"] else None


def _agreement(
    case: Case, fault: Fault | None, output: bytes | None, comparer: Comparer
) -> Agreement:
    raised = bool(fault and fault.error)
    if raised or has_raised(output):
        return "both raise" if raised and has_raised(output) else "one raises"
    if fault is None or output is None:
        return "both right" if fault is None and output is None else "differ"
    differs = comparer.difference(fault.actual, unpack(output), case.inputs)
    return "differ" if differs else "same value"


def _run_here(hint: Hint, function: Function, comparer: Comparer) -> Suspect:
    """Returns a suspect that is run on this computer, where `eig` may give another order."""
    output = cache(lambda inputs, right: wrong_output(function, comparer, inputs, right))
    return Suspect(hint, lambda case: output(case.inputs, case.outputs[0]), function)


@cache
def _inherited_suspects(release: Release, name: str) -> list[list[Suspect]]:
    """Returns the mistakes of each earlier function that a right solution calls, latest first."""
    if not release.is_staff:
        return []
    comparer, order = comparer_for(release, name), release.frozen.functions

    def suspect(solution: Namespace, step: str, known: Suspect) -> Suspect:
        function = with_one_replaced(solution, step, known.function)[name]
        words = f"{_INHERITED.format(step=step)} {known.hint.hint}"
        return _run_here(Hint(known.hint.name, words, known.hint.trivial), function, comparer)

    steps = []
    for step in reversed(order[: order.index(name)]):
        if solution := callers_of(release, step).get(name):
            steps.append([suspect(solution, step, each) for each in own_suspects(release, step)])
    return steps
