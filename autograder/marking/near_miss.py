"""Finds how near a function is to passing its main check: one slip away, or partly working."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from autograder.marking.mistakes import SEVERAL, MatchedMistake, could_be_listed, listed_mistake
from autograder.marking.small_edits import SmallEdit, passes, simplest_first, small_edits
from autograder.marking.stand_ins import CheckedFunction
from autograder.marking.trials import STEPS, Outcome, Runner, Trial
from autograder.model.release import Case, FrozenCheck
from autograder.sandbox.conversions import numbers_in
from autograder.sandbox.values import pack, unpack, unpack_call

_LEAST_TEXTBOOK_CASES = 8
_STEPS_AFTER_A_STOP = 50_000


class Nearness(Enum):
    ONE_SLIP = auto()
    REAL_WORK = auto()
    FAR = auto()
    UNKNOWN = auto()  # The search could not be made, or could not be finished.


@dataclass(frozen=True)
class NearMiss:
    nearness: Nearness
    main: Trial  # With an outcome of its own for each case, even after an endless loop.
    mistake: MatchedMistake | None = None
    edit: SmallEdit | None = None  # It makes the main check pass.


def how_near(checked: CheckedFunction) -> NearMiss:
    """Returns the slip that explains the main check's failure, or else whether there is work."""
    session = checked.runner.session
    if checked.waits:
        return NearMiss(Nearness.UNKNOWN, checked.trials[0])
    with session.experimenting():
        found = _search(checked.runner, checked.trials)
        return NearMiss(Nearness.UNKNOWN, found.main) if session.is_out_of_time else found


def textbook_cases(check: FrozenCheck) -> list[Case]:
    """Returns the check's plainest inputs; or none, if they are too few to show anything."""
    cases = [case for case in check.public_ladder + check.hidden_ladder if case.is_textbook]
    is_enough = len(cases) >= _LEAST_TEXTBOOK_CASES and len({case.outputs for case in cases}) > 1
    return sorted(cases, key=lambda case: len(case.inputs)) if is_enough else []


def right_parts(runner: Runner, outcomes: Sequence[Outcome]) -> set[int]:
    """Returns the places in a returned tuple that are right in every case that has a tuple."""
    found = []
    for case, fault in outcomes:
        if isinstance(right := unpack(case.outputs[0]), tuple):
            got = fault.actual if fault else right
            parts = got if isinstance(got, tuple) and len(got) == len(right) else ()
            alone = ((*right[:at], part, *right[at + 1 :]) for at, part in enumerate(parts))
            wrong = [runner.comparer.difference(each, right, case.inputs) for each in alone]
            found.append({at for at, difference in enumerate(wrong) if not difference})
    return set.intersection(*found) if found else set()


def _search(runner: Runner, trials: Sequence[Trial]) -> NearMiss:
    main, check = trials[0], trials[0].check
    runner = runner.but(steps=STEPS)
    if main.was_stopped:
        # The calls after the stop were never made. With few steps, a loop is just another error.
        runner = runner.but(steps=_STEPS_AFTER_A_STOP)
        again = runner.trial(check)
        main = main if again.passed else again
    mistake = listed_mistake(runner, main, [main, *trials[1:]])
    if mistake and not mistake.hint.trivial:
        return NearMiss(Nearness.ONE_SLIP, main, mistake)
    plain = textbook_cases(check) or [case for case, _ in main.scored]
    parts = _parts_that_take_work(plain)
    has_work = _is_right_beyond_guessing(main) or _shows_work(runner, check, plain, parts)
    # One case rules most edits out. If work is still to be found, it is a textbook case.
    wrong = [] if has_work else list(islice((c for c in plain if runner.fault(check, c)), 1))
    cases = wrong + simplest_first(main)
    for edit in small_edits(runner.but(steps=STEPS), cases[0]):
        if passes(edit.runner, check, cases):
            return NearMiss(Nearness.ONE_SLIP, main, mistake, edit)
        has_work = has_work or _shows_work(edit.runner, check, wrong + plain, parts)
    return NearMiss(Nearness.REAL_WORK if has_work else Nearness.FAR, main, mistake)


def _shows_work(runner: Runner, check: FrozenCheck, cases: Sequence[Case], parts: set[int]) -> bool:
    """Returns whether it is right on these cases: wholly, in one part, or but for a mistake."""
    if check.is_property:
        return False
    for count in (1, 3, 8, len(cases)):  # Most edits are ruled out by the first few.
        trial = Trial(check, runner.outcomes(check, cases[:count]))
        if any(fault.error for _, fault in trial.misses[:1]):
            return False
        is_right = trial.passed or bool(parts and parts & right_parts(runner, trial.scored))
        if not is_right and not all(could_be_listed(runner, *miss) for miss in trial.misses):
            return False
    if is_right:
        return True
    # On such plain cases, a mistake can give a constant, or one of the numbers that it was given.
    worked = {
        pack(fault.actual) for case, fault in trial.misses if _new_numbers(fault.actual, case)
    }
    mistake = listed_mistake(runner, trial, [trial]) if len(worked) >= SEVERAL else None
    return bool(mistake and not mistake.hint.trivial)


def _is_right_beyond_guessing(main: Trial) -> bool:
    """Returns whether it works out several different decimals, on cases that it has not seen."""
    unseen = main.scored[len(main.check.public) if main.check.hidden else 0 :]
    right = ((unpack(case.outputs[0]), case) for case, fault in unseen if not fault)
    worked = {pack(value) for value, case in right if any(n % 1 for n in _new_numbers(value, case))}
    return not main.check.is_property and len(worked) >= SEVERAL


def _new_numbers(result: object, case: Case) -> set[float]:
    return {*numbers_in(result)} - {*numbers_in(unpack_call(case.inputs))}


def _parts_that_take_work(cases: Sequence[Case]) -> set[int]:
    """Returns the places in a returned tuple that hold neither a constant nor an argument."""
    worked: dict[int, set[bytes]] = defaultdict(set)
    for case in cases:
        right, given = unpack(case.outputs[0]), set(map(pack, unpack_call(case.inputs)))
        for at, part in enumerate(right if isinstance(right, tuple) else ()):
            worked[at] |= {pack(part)} - given
    return {at for at, values in worked.items() if len(values) > 1}
