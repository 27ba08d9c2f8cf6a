"""Turns one function's run into its mark and its feedback."""

from collections.abc import Container

from msgspec.structs import replace

from autograder.marking.naming import SEVERAL, match_outputs, match_presentation, match_symptom
from autograder.marking.showing import show_call, show_error, show_lines, show_value
from autograder.marking.trials import Run, Trial
from autograder.model.release import Exercise, Hint, Release
from autograder.model.result import CheckResult, Example, Item, Points
from autograder.sandbox.values import unpack
from autograder.text import printable

_WAIVED = "This breaks a rule that an earlier function lost points for, so it costs nothing more."
OVERWRITES_INPUT = Hint(
    "overwrites-input",
    "Your function changes an array that it was given, so the caller loses their data. "
    "Make a new array instead: `x = x - y` makes one, but `x -= y` and `x[i] = ...` do not.",
)


def score_run(
    release: Release, exercise: Exercise, run: Run, source: str, charged: Container[str]
) -> Item:
    """`charged` holds the rules that have already cost points in an earlier function."""
    checks = tuple(_check_result(trial, charged) for trial in run.trials)
    kept = [check for check in checks if check.passed or check.waived]
    covered = sum(check.points for check in checks)
    item = Item(
        exercise.name,
        "code",
        sum(check.points for check in kept),
        exercise.points,
        "right",
        None,
        _WAIVED if any(check.waived for check in checks) else "Right.",
        title=exercise.name,
        later=exercise.points - covered,
        printed=printable(run.printed),
        checks=checks,
    )
    first = next(
        (t for t, check in zip(run.trials, checks, strict=True) if check not in kept), None
    )
    if first:
        by_outputs = match_outputs(release, exercise, run.trials)
        known = by_outputs or match_presentation(release, exercise, first)
        mistake = by_outputs or match_symptom(release, exercise, first) or known
        item = replace(item, score=_part_marks(item.score, covered, run, known))
        item = _explain(item, first, mistake, source)
    if run.changed and item.score:
        # Past the first check, this is the likelier cause: whole numbers cannot take decimals.
        is_cause = first is not run.trials[0] or not item.mistake
        item = replace(
            item,
            score=min(item.score, covered - 1),
            status=item.status if first else "partial",
            mistake=OVERWRITES_INPUT.name if is_cause else item.mistake,
            message=f"{item.message if first else ''} {OVERWRITES_INPUT.hint}".strip(),
            example=item.example or Example(show_call(exercise.name, run.changed), "", ""),
        )
    return item


def _part_marks(score: Points, covered: int, run: Run, known: Hint | None) -> Points:
    if known:
        return 0 if known.trivial else max(score, min(1, covered - 1))
    return score if any(map(_shows_real_work, run.trials)) else 0


def _explain(item: Item, failed: Trial, mistake: Hint | None, source: str) -> Item:
    case, fault = next((c, f) for c, f in zip(failed.cases, failed.faults, strict=True) if f)
    expected = "" if failed.check.is_property else show_value(unpack(case.outputs[0]))
    actual = "" if fault.error else show_value(fault.actual)
    item = replace(
        item,
        status="partial" if item.score else "wrong",
        mistake=mistake.name if mistake else None,
        message=mistake.hint
        if mistake
        else f"{fault.message} What should happen: {failed.check.claim}",
        example=Example(show_call(item.id, fault.call), expected, actual),
    )
    if not (error := fault.error):
        return item
    return replace(
        item,
        status="timed out" if error.stopped == "time" else "partial" if item.score else "crashed",
        message=f"{show_error(error)} {mistake.hint if mistake else ''}".strip(),
        line=error.lines[-1] if error.lines else None,
        traceback=show_lines(source, error.lines),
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
