"""Turns one function's run into its mark and its feedback."""

from collections.abc import Container

from autograder.frozen import Exercise, Mistake, Release
from autograder.marking.naming import SEVERAL, match_outputs, match_presentation, match_symptom
from autograder.marking.result import CheckResult, Example, Item, Status
from autograder.marking.showing import show_call, show_error, show_lines, show_value
from autograder.marking.trials import Run, Trial
from autograder.sandbox.values import unpack
from autograder.text import printable

OVERWRITES_INPUT = Mistake(
    "overwrites-input",
    "Your function changes an array that it was given, so the caller loses their data. "
    "Make a new array instead: `x = x - y` makes one, but `x -= y` and `x[i] = ...` do not.",
)


def score_run(
    release: Release, exercise: Exercise, run: Run, source: str, charged: Container[str]
) -> Item:
    """`charged` holds the rules that have already cost points in an earlier function."""
    checks = tuple(_check_result(trial, charged) for trial in run.trials)
    covered = sum(check.points for check in checks)
    score = sum(check.points for check in checks if check.passed or check.waived)
    failed = [t for t, c in zip(run.trials, checks, strict=True) if not (c.passed or c.waived)]
    status: Status = "right"
    lines: tuple[int, ...] = ()
    mistake, example, message = None, None, "Right."
    if failed:
        by_outputs = match_outputs(release, exercise, run.trials)
        known = by_outputs or match_presentation(failed[0])
        if known:
            score = 0 if known.trivial else max(score, min(1, covered - 1))
        elif not any(map(_shows_real_work, run.trials)):
            score = 0
        first = failed[0]
        case, fault = next((c, f) for c, f in zip(first.cases, first.faults, strict=True) if f)
        mistake = by_outputs or match_symptom(release, exercise, first) or known
        if run.changed and first is not run.trials[0]:
            mistake = OVERWRITES_INPUT  # Writing into whole numbers also cuts decimals off.
        status = "partial" if score else "wrong"
        message = f"{fault.message} What should happen: {first.check.claim}"
        expected = "" if first.check.is_property else show_value(unpack(case.outputs[0]))
        actual = "" if fault.error else show_value(fault.actual)
        example = Example(show_call(exercise.name, fault.call), expected, actual)
        if error := fault.error:
            status = "timed out" if error.stopped == "time" else "partial" if score else "crashed"
            message, lines = show_error(error), error.lines
        if mistake:
            message = f"{message} {mistake.hint}" if fault.error else mistake.hint
    if run.changed and score and not mistake:
        score, status, mistake = min(score, covered - 1), "partial", OVERWRITES_INPUT
        message = f"{message} {mistake.hint}" if failed else mistake.hint
        example = example or Example(show_call(exercise.name, run.changed), "", "")
    elif not failed and any(check.waived for check in checks):
        message = "This breaks a rule that an earlier function already lost points for, "
        message += "so it costs nothing more."
    return Item(
        exercise.name,
        "code",
        score,
        exercise.points,
        status,
        mistake.name if mistake else None,
        message,
        title=exercise.name,
        pending=exercise.points - covered,
        line=lines[-1] if lines else None,
        example=example,
        traceback=show_lines(source, lines),
        printed=printable(run.printed),
        checks=checks,
    )


def _check_result(trial: Trial, charged: Container[str]) -> CheckResult:
    check = trial.check
    crashed = any(fault and fault.error for fault in trial.faults)
    waived = not trial.passed and not crashed and check.rule is not None and check.rule in charged
    return CheckResult(
        check.name, check.claim, check.points, trial.passed, trial.passed_public, waived
    )


def _shows_real_work(trial: Trial) -> bool:
    """Most cases right, with several different answers: more than a constant or a look-up gives.

    The staff run counts hidden cases only. Checks of one rule have too few answers to guess from.
    """
    if trial.check.is_property or trial.check.rule:
        return False
    start = len(trial.check.public) if trial.check.hidden else 0
    outcomes = list(zip(trial.cases, trial.faults, strict=True))[start:]
    right = [case.outputs for case, fault in outcomes if not fault]
    return 3 * len(right) >= 2 * len(outcomes) and len(set(right)) >= SEVERAL
