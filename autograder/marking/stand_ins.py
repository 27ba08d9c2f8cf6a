"""Runs each function's checks, with the reference standing in for earlier ones that are wrong."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from autograder.marking.trials import Runner, Trial
from autograder.model.release import Exercise, Release
from autograder.sandbox.session import Session, StandIn, Way
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import unpack_call


@dataclass(frozen=True)
class CheckedFunction:
    """How one function did on its checks."""

    runner: Runner  # The run that counts.
    trials: list[Trial]
    own: Runner  # The run of the student's file as it is.

    @property
    def points(self) -> int:
        """Those of the checks that this release has."""
        return sum(trial.check.points for trial in self.trials)

    @property
    def is_right(self) -> bool:
        return all(trial.passed for trial in self.trials) and not self.runner.changed

    @property
    def stood_in(self) -> tuple[str, ...]:
        """The wrong functions that it calls."""
        return tuple(name for name in self.runner.way.stand_ins if name in self.runner.asked)

    @property
    def waits(self) -> bool:
        """Whether it needs a stand-in, and this release has no reference."""
        return bool(self.stood_in) and not self.runner.release.reference and not self.is_right


def run_checks(
    release: Release, session: Session, exercises: Sequence[Exercise]
) -> dict[str, CheckedFunction]:
    """Returns the better run of each function that has been written."""
    results: dict[str, CheckedFunction] = {}
    for exercise in (each for each in exercises if each.name in session.loaded.written):
        # Nobody waits a second time for one endless loop.
        endless = [name for name, error in session.stops.items() if error.stopped == "time"]
        own = _runner(release, session, exercise, endless)
        results[exercise.name] = CheckedFunction(own, own.trials(), own)
    session.forget()  # A cache may hold what a wrong function gave.
    earlier, wrong = list[str](), list(release.frozen.not_asked if release.reference else ())
    for exercise in exercises:
        first = results.get(exercise.name)
        if first and not first.is_right:
            results[exercise.name] = _with_stand_ins(first, wrong, earlier)
        if not first or not first.is_right:
            wrong.append(exercise.name)
        earlier.append(exercise.name)
    return results


def _with_stand_ins(
    first: CheckedFunction, wrong: list[str], earlier: list[str]
) -> CheckedFunction:
    """Returns a second run, unless the first is better."""
    own, replaced = first.own, wrong
    if any(trial.was_stopped for trial in first.trials):  # A slow function can stop its caller.
        called = own.session.loaded.reached_from(own.exercise.name)
        replaced = [name for name in dict.fromkeys(wrong + earlier) if name in called]
    if set(replaced) <= set(own.way.stand_ins):
        return first
    helped = _runner(own.release, own.session, own.exercise, [*own.way.stand_ins, *replaced])
    second = CheckedFunction(helped, helped.trials(), own)
    is_better = _points_passed(second) >= _points_passed(first)
    return second if second.stood_in and is_better else first


def _points_passed(checked: CheckedFunction) -> int:
    """Returns 0 if the main check fails, since the others then earn nothing by themselves."""
    passed = sum(trial.check.points for trial in checked.trials if trial.passed)
    return passed + (not checked.runner.changed) if checked.trials[0].passed else 0


def _runner(release: Release, session: Session, exercise: Exercise, replaced: list[str]) -> Runner:
    return Runner(release, exercise, session, Way({n: _stand_in(release, n) for n in replaced}))


@cache
def _stand_in(release: Release, name: str) -> StandIn:
    """A function's own cases give the types that it takes. If it has none, its annotations do."""
    function = release.assignment.solution.get(name)  # A student's own check has no reference.
    parameters = inspect.signature(function or (lambda *arguments, **keywords: None)).parameters
    checks = (check for e in release.frozen.exercises if e.name == name for check in e.checks)
    calls = (unpack_call((check.public + check.hidden)[0].calls[0]) for check in checks)
    are_arrays = ("ndarray" in str(each.annotation) for each in parameters.values())
    annotated = tuple(np.zeros(0) if is_array else None for is_array in are_arrays)
    usual = next((call for call in calls if not use_in(call)), annotated)
    return StandIn(name, tuple(parameters), usual)
