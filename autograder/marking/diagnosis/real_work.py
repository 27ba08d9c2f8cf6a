"""The signs that a wrong function holds real work. A constant or a look-up table shows none."""

from autograder.marking.diagnosis import results
from autograder.marking.diagnosis.cause import SEVERAL
from autograder.marking.diagnosis.relations import numbers_in
from autograder.marking.trials import Runner, Trial
from autograder.sandbox.values import pack, unpack, unpack_call

_LEAST_TEXTBOOK_CASES = 8


def is_right_on_the_textbook_case(runner: Runner, main: Trial) -> bool:
    ladder = main.check.public_ladder + main.check.hidden_ladder
    cases = [case for case in ladder if case.is_textbook]
    if len(cases) < _LEAST_TEXTBOOK_CASES or len({case.outputs for case in cases}) < 2:
        return False
    return main.passed or not any(fault for _, fault in runner.outcomes(main.check, cases))


def is_mostly_right(trial: Trial) -> bool:
    """Most cases right, with several different answers: more than a constant or a look-up gives.

    The staff run counts hidden cases only. Checks of one rule have too few answers to guess from.
    """
    if trial.check.is_property or trial.check.rule:
        return False
    outcomes = trial.scored[len(trial.check.public) if trial.check.hidden else 0 :]
    right = [case.outputs for case, fault in outcomes if not fault]
    return 3 * len(right) >= 2 * len(outcomes) and len(set(right)) >= SEVERAL


def is_right_beyond_guessing(runner: Runner, main: Trial) -> bool:
    """Several different answers with decimals in them, on cases that the student has not seen."""
    check = main.check
    cases = (check.hidden + check.hidden_ladder) or check.public
    right = {case.outputs[0] for case, fault in runner.outcomes(check, cases) if not fault}
    worked = [each for each in right if any(n and n % 1 for n in numbers_in(unpack(each)))]
    return not check.is_property and len(worked) >= SEVERAL


def has_a_right_part(runner: Runner, main: Trial) -> bool:
    """One that is neither a constant nor an argument."""
    wrong, size = results.wrong_parts(runner, main)
    pairs = [(unpack_call(case.inputs), unpack(case.outputs[0])) for case, _ in main.misses]
    for at in set(range(size)).difference(wrong):
        worked = {
            pack(right[at]) for given, right in pairs if pack(right[at]) not in map(pack, given)
        }
        if len(worked) >= SEVERAL:
            return True
    return False
