"""Runs each function's checks, with the reference standing in for earlier ones that are wrong."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from autograder.marking.trials import Runner, Trial
from autograder.model.release import Exercise, Release
from autograder.sandbox.session import Session, StandIn, Way
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import unpack_call

_STEPS_IN_A_TRY = 200_000  # So that nobody waits again for a loop that never ends.


@dataclass(frozen=True)
class CheckedFunction:
    """How one function did on its checks."""

    runner: Runner  # The run that counts.
    trials: list[Trial]
    own: Runner  # The run of the student's file as it is.
    # Earlier functions that pass their own checks, but whose results this one cannot use.
    misfits: tuple[str, ...] = ()

    @property
    def points(self) -> int:
        """Returns the points of the checks that this release has."""
        return sum(trial.check.points for trial in self.trials)

    @property
    def is_right(self) -> bool:
        has_passed = all(trial.passed for trial in self.trials)
        return has_passed and not self.runner.changed and not self.misfits

    @property
    def stood_in(self) -> tuple[str, ...]:
        """Returns the functions that it calls, and that the reference was asked to answer for."""
        return tuple(name for name in self.runner.way.stand_ins if name in self.runner.asked)

    @property
    def waits(self) -> bool:
        """Returns whether it needs a stand-in, and this release has no reference."""
        return bool(self.stood_in) and not self.runner.release.reference and not self.is_right


def run_checks(
    release: Release, session: Session, exercises: Sequence[Exercise]
) -> dict[str, CheckedFunction]:
    """Returns the better run of each function that has been written."""
    results: dict[str, CheckedFunction] = {}
    for exercise in (each for each in exercises if each.name in session.loaded.written):
        # Nobody waits a second time for one endless loop.
        endless = [name for name, error in session.stops.items() if error.stopped == "time"]
        own = Runner(release, exercise, session, Way(_stand_ins(release, endless)))
        results[exercise.name] = CheckedFunction(own, own.trials(), own)
    session.forget()  # A cache may hold what a wrong function gave.
    earlier, wrong = list[str](), list(release.frozen.not_asked if release.reference else ())
    for exercise in exercises:
        first = results.get(exercise.name)
        if first and not first.is_right:
            results[exercise.name] = _with_stand_ins(first, wrong, earlier)
            wrong += results[exercise.name].misfits  # So they cost a point only once.
        if not first or not first.is_right:
            wrong.append(exercise.name)
        earlier.append(exercise.name)
    return results


def _with_stand_ins(
    first: CheckedFunction, wrong: list[str], earlier: list[str]
) -> CheckedFunction:
    """Returns the best run. Ours answer in the student's types; after an error, in our own too."""
    best, own = first, first.own
    if set(wrong) - set(own.way.stand_ins):
        second = _run(own, wrong, in_our_types=False)
        best = second if second.stood_in and _worth(second) >= _worth(first) else first
    called = own.session.loaded.reached_from(own.exercise.name)
    wrong = [name for name in wrong if name in called]
    others = [name for name in earlier if name in called and name not in wrong]
    fewest_first = [(*wrong,), *((*wrong, name) for name in others), (*wrong, *others)]
    for replaced in dict.fromkeys(fewest_first) if own.release.reference else ():
        if replaced and _ends_an_error(best, replaced):
            run = _run(own, replaced, in_our_types=True)
            run = replace(run, misfits=tuple(name for name in run.stood_in if name in others))
            best = max(best, run, key=_worth)
    return best


def _ends_an_error(checked: CheckedFunction, replaced: Sequence[str]) -> bool:
    """Returns whether stand-ins would. One call shows that, and usually they would not."""
    calls = [fault.call for trial in checked.trials for _, fault in trial.misses if fault.error]
    runner = checked.own.but(stand_ins=_stand_ins(checked.own.release, replaced), in_our_types=True)
    runner.call(calls[:1], _STEPS_IN_A_TRY)
    return any(not reply.error for reply in runner.replies.values())


def _run(own: Runner, replaced: Sequence[str], in_our_types: bool) -> CheckedFunction:
    stand_ins = _stand_ins(own.release, [*own.way.stand_ins, *replaced])
    helped = own.but(stand_ins=stand_ins, in_our_types=in_our_types)
    return CheckedFunction(helped, helped.trials(), own)


def _worth(checked: CheckedFunction) -> int:
    """Returns a number that is larger for a better run. Only a main check can make it over 0."""
    passed = sum(trial.check.points for trial in checked.trials if trial.passed)
    bonus = (not checked.runner.changed) + (not checked.misfits)
    return passed + bonus if checked.trials[0].passed else 0


def _stand_ins(release: Release, names: Sequence[str]) -> dict[str, StandIn]:
    return {name: _stand_in(release, name) for name in names}


@cache
def _stand_in(release: Release, name: str) -> StandIn:
    """Returns a stand-in that takes the types in the function's cases, or in its annotations."""
    function = release.assignment.solution.get(name)  # A student's own check has no reference.
    parameters = inspect.signature(function or (lambda *arguments, **keywords: None)).parameters
    checks = (check for e in release.frozen.exercises if e.name == name for check in e.checks)
    calls = (unpack_call((check.public + check.hidden)[0].calls[0]) for check in checks)
    are_arrays = ("ndarray" in str(each.annotation) for each in parameters.values())
    annotated = tuple(np.zeros(0) if is_array else None for is_array in are_arrays)
    usual = next((call for call in calls if not use_in(call)), annotated)
    return StandIn(name, tuple(parameters), usual)
