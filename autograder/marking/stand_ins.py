"""Lets the reference answer for a student's broken functions, so that callers lose nothing."""

import inspect
from collections.abc import Sequence
from functools import cache

import numpy as np

from autograder.definitions.typeset import listed
from autograder.marking.diagnosis.cause import Cause
from autograder.marking.diagnosis.causes import STEPS, Diagnosis
from autograder.marking.trials import Runner, Trial, are_the_same
from autograder.model.release import Exercise, Release
from autograder.model.result import Item
from autograder.sandbox.session import Session, StandIn, Way
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import unpack_call

# A helper that took this long could make its callers run out of time through no fault of theirs.
_SLOW_SECONDS = 0.2


class StandIns:
    """Remembers which of one file's functions a later one cannot rely on."""

    def __init__(self, release: Release, session: Session) -> None:
        self.release, self.session = release, session
        # Nobody loses points for a function that they were not asked to write.
        self.broken: list[str] = [*release.frozen.not_asked] if release.is_staff else []
        self.slow: list[str] = []
        self.endless: list[str] = []
        self.misfits: list[str] = []  # Their types have cost a caller its point.
        # Each of the student's own helpers that gives just what a broken exercise gives.
        self.twins: dict[str, str] = {}
        self.edits: dict[str, int] = {}  # Those that mend such a helper, whose slip was charged.

    def remember(self, item: Item, seconds: float) -> None:
        # A slip that was charged earlier leaves a function its points, but not its results.
        if item.status != "right" or item.example:
            self.broken.append(item.id)
        if item.status == "timed out":
            self.endless.append(item.id)
        if seconds >= _SLOW_SECONDS:
            self.slow.append(item.id)

    def own(self, exercise: Exercise) -> Runner:
        """The student's file as it is, except that nothing waits again for an endless function."""
        return self._runner(exercise, self.endless)

    def again(self, own: Runner, trials: list[Trial]) -> tuple[Runner, list[Trial]]:
        """If it failed, with the broken functions replaced. A check that passed stays passed."""
        if all(trial.passed for trial in trials) and not own.changed:
            return own, trials
        was_stopped = any(fault.was_stopped for trial in trials for _, fault in trial.misses)
        suspects = [*self.broken, *self.twins, *(self.slow if was_stopped else [])]
        called = self.session.loaded.reached_from(own.exercise.name)
        edits = {helper: number for helper, number in self.edits.items() if helper in called}
        is_apart = was_stopped and called.isdisjoint(suspects)
        if not edits and (is_apart or not set(suspects) - set(self.endless)):
            return own, trials
        self.session.forget()
        helped = self._runner(own.exercise, suspects).but(edits=edits)
        helped.own = own if self.release.is_staff and not was_stopped else None
        again = helped.trials()
        if not helped.asked and not edits:
            return own, trials
        if not self.release.is_staff:
            return helped, trials  # There is no reference, so this only finds what to mend first.
        return helped, [old if old.passed else new for old, new in zip(trials, again, strict=True)]

    def misfit(self, own: Runner, trials: list[Trial], earlier: Sequence[str]) -> Diagnosis | None:
        """A helper can give right values and still break its caller: by indices as floats, say.

        That costs the first such caller 1 point. For the rest, the helper counts as broken.
        """
        failed = [trial for trial in trials if not trial.passed]
        if not failed or failed[0].misses[0].fault.was_stopped or not self.release.is_staff:
            return None
        called = self.session.loaded.reached_from(own.exercise.name)
        helpers = [name for name in earlier if name in called]

        def is_mended_by(names: list[str]) -> bool:
            self.session.forget()
            runner = self._runner(own.exercise, [*self.broken, *self.twins, *names])
            runner = runner.but(usual_types=(*self.misfits, *names), steps=STEPS)
            if runner.fault(failed[0].check, failed[0].misses[0].case):
                return False
            return all(trial.passed for trial in runner.trials())

        with self.session.experimenting():
            if not helpers or not is_mended_by(helpers):
                return None
            misfits = next(([name] for name in helpers if is_mended_by([name])), helpers)
        self.misfits += misfits
        self.broken += misfits
        statement = (
            f"It works with our {listed(misfits)}, but not with yours, so look at what yours "
            "returns here. This costs 1 point, once."
        )
        return Diagnosis(Cause(statement, slip=statement, costs_at_most=1), failed[0], failed)

    def find_twins(self, own: Runner, names: Sequence[str]) -> None:
        """Among the helpers that this broken function shares with later ones."""
        loaded, name, main = self.session.loaded, own.exercise.name, own.exercise.checks[0]
        later = names[names.index(name) + 1 :]
        shared = {helper for each in later for helper in loaded.reached_from(each, names)}
        cases = [case for case in main.public + main.hidden for _ in case.calls]
        calls = [call for case in main.public + main.hidden for call in case.calls]
        results = [own.replies[call] for call in calls]
        for helper in sorted(shared.intersection(loaded.reached_from(name, names), loaded.helpers)):
            with self.session.experimenting():
                replies = self.session.call(helper, calls, own.but(steps=STEPS).way)
            are_twins = all(map(are_the_same, replies, results, cases))
            if are_twins and any(each.value for each in results):
                self.twins[helper] = name

    def _runner(self, exercise: Exercise, replaced: Sequence[str]) -> Runner:
        stand_ins = {n: _stand_in(self.release, self.twins.get(n, n)) for n in replaced}
        return Runner(self.release, exercise, self.session, Way(stand_ins, tuple(self.misfits)))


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
