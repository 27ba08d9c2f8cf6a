"""Names a mistake when the evidence points to exactly one. It never guesses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any, Literal

import numpy as np

from autograder.definitions.checks import Function, Symptom
from autograder.marking.comparing import WRONG_SHAPE, Comparer, aligned, comparer_for
from autograder.marking.trials import Fault, Trial
from autograder.model.release import RAISED, Case, Exercise, Hint, Release
from autograder.sandbox.values import unpack

SEVERAL = 3
ROUNDED = Hint("rounded-result", "The result is rounded. Return it with all its digits.")
RESHAPED = Hint("wrong-shape", "The numbers are right, but not their shape. Compare the brackets.")
Agreement = Literal["both right", "same value", "both raise", "one raises", "differ"]


def match_outputs(release: Release, exercise: Exercise, trials: Sequence[Trial]) -> Hint | None:
    """The known mistake that gives the student's outputs."""
    of_values = [trial for trial in trials if not trial.check.is_property]
    comparer = comparer_for(release, exercise.name)
    scores = [_evidence(at, of_values, comparer) for at in range(len(exercise.mistakes))]
    best = [m for m, s in zip(exercise.mistakes, scores, strict=True) if s and s == max(scores)]
    return best[0] if len({mistake.name for mistake in best}) == 1 else None


def match_symptom(release: Release, exercise: Exercise, trial: Trial) -> Hint | None:
    """The mistake whose sign shows on every case that the first failing check got wrong."""
    wrong = [(c, f) for c, f in zip(trial.cases, trial.faults, strict=True) if f]
    if any(fault.error for _, fault in wrong):
        return None
    if trial.check.is_property:
        named = next((fault for _, fault in wrong if fault.mistake), None)
        return Hint(named.mistake, named.message) if named and named.mistake else None
    found = [
        Hint(symptom.name, symptom.hint)
        for symptom in release.assignment.declared(Symptom)
        if symptom.exercise == exercise.name
        and trial.check.name in symptom.checks
        and len(wrong) >= SEVERAL
        and all(_shows(symptom.shows, case, fault) for case, fault in wrong)
    ]
    return found[0] if len(found) == 1 else None


def match_presentation(release: Release, exercise: Exercise, trial: Trial) -> Hint | None:
    """Slips that any function can have: the right numbers, but rounded or in another shape."""
    pairs = list(zip(trial.cases, trial.faults, strict=True))
    wrong = [(case, fault) for case, fault in pairs if fault]
    if trial.check.is_property or len({case.outputs for case, _ in wrong}) < SEVERAL:
        return None
    align = release.assignment.aligner(exercise.name)

    def in_every_part(test: Function) -> Function:
        return lambda _, actual, expected: all(
            starmap(test, _parts(aligned(actual, expected, align), expected))
        )

    for mistake, test in ((RESHAPED, _has_the_numbers), (ROUNDED, _is_right_or_rounded)):
        if all(not f.error and _shows(in_every_part(test), case, f) for case, f in wrong):
            return mistake
    return None


def _parts(actual: Any, expected: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(expected, tuple):
        return zip(actual, expected, strict=True)
    return [(actual, expected)]


def _has_the_numbers(actual: Any, expected: Any) -> bool:
    got, wanted = np.ravel(actual), np.ravel(expected)
    return got.shape == wanted.shape and np.allclose(got, wanted, rtol=1e-6, atol=1e-9)


def _is_right_or_rounded(actual: Any, expected: Any) -> bool:
    if np.shape(actual) != np.shape(expected):
        return False
    roundings = (np.allclose(actual, np.round(expected, n), rtol=0, atol=1e-9) for n in range(1, 6))
    return _has_the_numbers(actual, expected) or bool(np.any(actual) and any(roundings))


def _evidence(at: int, trials: Sequence[Trial], comparer: Comparer) -> int:
    """How many wrong outputs the mistake explains; 0 unless it explains the first failing check."""
    total: Counter[Agreement] = Counter()
    has_passed_one = has_failed_one = False
    for trial in trials:
        tally: Counter[Agreement] = Counter()
        for case, fault in zip(trial.cases, trial.faults, strict=True):
            tally[_agreement(case, fault, case.mistakes.get(at), comparer)] += 1
            if tally["differ"]:
                break
        # Writings of one mistake differ in where they crash, but never in a value.
        fits = not tally["differ"] and tally["one raises"] <= tally["same value"]
        if not fits and not has_failed_one:
            return 0
        if fits:
            total += tally
        has_passed_one |= trial.passed and not has_failed_one
        has_failed_one |= not trial.passed
    # Code that always raises shows nothing; code that raises only where the mistake does, does.
    works_somewhere = has_passed_one or total["same value"] or total["both right"] >= SEVERAL
    explained = total["same value"] + (total["both raise"] if works_somewhere else 0)
    return explained if explained >= SEVERAL else 0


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


def _shows(shows: Function, case: Case, fault: Fault) -> bool:
    try:
        with np.errstate(all="ignore"):
            return bool(shows(unpack(case.inputs), fault.actual, unpack(case.outputs[0])))
    except WRONG_SHAPE:
        return False
