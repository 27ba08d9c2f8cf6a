"""Finds the simplest call that shows a clue on the student's own file."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from autograder.hints.clue import Clue
from autograder.marking.near_miss import right_parts
from autograder.marking.showing import awkwardness, show_call, show_value
from autograder.marking.trials import STEPS, Miss, Outcome, Runner, Trial
from autograder.model.release import Case, FrozenCheck
from autograder.model.result import Example
from autograder.sandbox.values import unpack

_MOST_TRIES = 3
_VARIES = Clue(
    "The same call does not always give the same result. Does the function keep something from "
    "earlier calls, in a list that is made outside it or as a default argument? Or does it use "
    "random numbers?"
)


class Shown(NamedTuple):
    clue: Clue  # Another than was given, if the function's results turn out to vary.
    miss: Miss
    example: Example | None


def find_example(clue: Clue, trial: Trial, own: Runner) -> Shown:
    """Returns the plainest case that shows the clue, if one does when the file is run afresh."""
    check = trial.check
    misses = sorted(filter(clue.shows_on, trial.all_misses), key=lambda m: plainness(m.case))
    if clue.name:  # A wrong value shows a mistake better than an error does.
        misses.sort(key=lambda miss: bool(miss.fault.error))
    # Every call after the one that was stopped shares its error, so only the first is sure.
    for miss in trial.misses:
        if miss.fault.was_stopped and clue.shows_on(miss):
            return Shown(clue, miss, _example(own, check, miss))
    # A stand-in may have shaped a result. Then the student's own file does not give it.
    theirs = list(islice((miss for miss in misses if _is_repeated(own, check, miss)), _MOST_TRIES))
    theirs.sort(key=lambda miss: len(right_parts(own, [Outcome(*miss)])))
    for miss in theirs:
        again = _afresh(own)
        if (seen := again.fault(check, miss.case)) and own.are_alike(seen, miss.fault):
            return Shown(clue, miss, _example(again, check, miss))
    for case, fault in theirs:
        again = _afresh(own)
        own.session.call(own.exercise.name, [fault.call], again.way)
        if (seen := again.fault(check, case)) and not seen.was_stopped:
            miss = Miss(case, seen)
            return Shown(_VARIES, miss, _example(again, check, miss, before=[fault.call]))
    return Shown(clue, (misses or trial.misses)[0], None)


def plainness(case: Case) -> tuple[object, ...]:
    """Returns a key that sorts cases for showing. One column, say, can hide a slip."""
    is_long, *rest = awkwardness(case.calls[0])
    return is_long, not case.is_textbook, *rest


def _is_repeated(runner: Runner, check: FrozenCheck, miss: Miss) -> bool:
    if not all(call in runner.replies for call in miss.case.calls):
        runner = runner.but(steps=STEPS)
    seen = runner.fault(check, miss.case)
    return bool(seen and runner.are_alike(seen, miss.fault))


def _afresh(own: Runner) -> Runner:
    own.session.forget()
    return own.but(steps=STEPS)


def _example(own: Runner, check: FrozenCheck, miss: Miss, before: Sequence[bytes] = ()) -> Example:
    case, fault = miss
    calls = "\n".join(show_call(own.exercise.name, call) for call in [*before, fault.call])
    expected = "" if check.is_property else show_value(unpack(case.outputs[0]))
    return Example(calls, expected, "" if fault.error else show_value(own.result_in(miss)))
