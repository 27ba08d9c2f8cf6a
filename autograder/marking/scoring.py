"""Turns one function's trials into its mark, with a reason for each lost point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from autograder.marking.diagnosis.cause import OVERWRITES, OVERWRITES_ANY
from autograder.marking.diagnosis.causes import Context, Diagnosis, diagnose
from autograder.marking.diagnosis.results import wrong_parts
from autograder.marking.reasons import explain
from autograder.marking.showing import awkwardness, show_call
from autograder.marking.trials import Runner, Trial
from autograder.model.points import Points
from autograder.model.result import CheckResult, Example, Item, Reason, Status
from autograder.sandbox.values import unpack_call
from autograder.text import printable

_CHARGED = "An earlier function lost points for this slip, so it costs nothing more."
_NO_WORK = "The other checks earn their points only when it is right on all our simplest calls."


@dataclass(frozen=True)
class Scored:
    item: Item
    slips: frozenset[str] = frozenset()  # The slips and rules that it was charged for.
    edits: dict[str, int] = field(default_factory=dict)  # That mend those slips, by function.


def score(
    runner: Runner,
    own: Runner,
    trials: Sequence[Trial],
    context: Context,
    known: Sequence[Diagnosis] = (),
) -> Scored:
    """`own` runs the student's file as it is, so examples come from there."""
    changed, covered = runner.changed, sum(trial.check.points for trial in trials)
    found, works, explained = list(known), True, []
    if not all(trial.passed for trial in trials):
        with runner.session.experimenting():
            found, works = (found, True) if known else diagnose(runner, trials, context)
            explained = [explain(each, own, context.source) for each in found]
    costly = [each for each in found if not works or each.cause.slip not in context.charged]
    reasons = [
        replace(reason, points=_cost(runner, each))
        if each in costly
        else replace(reason, message=f"{reason.message} {_CHARGED}")
        for each, (reason, _) in zip(found, explained, strict=True)
    ]
    statements = [each.cause.statement for each in costly]
    slips = {key for each in costly for key in (each.cause.slip, each.evidence.check.rule) if key}
    if changed and all(reason.mistake != OVERWRITES.name for reason in reasons):
        call = min(changed, key=awkwardness)
        example = Example(show_call(runner.exercise.name, call), "", "")
        points = 0 if costly or OVERWRITES.name in context.charged else 1
        has_others = any(isinstance(each, list | set | dict) for each in unpack_call(call))
        hint = OVERWRITES_ANY if has_others else OVERWRITES.hint
        reasons.append(Reason(hint, points, "", OVERWRITES.name, example))
        statements.append(hint if points else "")
        slips.add(OVERWRITES.name)
    reasons = _with_a_quarter_kept(reasons, covered) if works else _with_none_kept(reasons, covered)
    earned = covered - sum(reason.points for reason in reasons)
    item = Item(
        runner.exercise.name,
        "code",
        earned,
        runner.exercise.points,
        _status(trials, earned, covered),
        None,
        "Right.",
        title=runner.exercise.name,
        later=runner.exercise.points - covered,
        line=next((line for _, line in explained if line), None),
        printed=printable(own.printed),
        checks=tuple(_check_result(trial, costly) for trial in trials),
        diagnosis=" ".join(filter(None, statements)) or None,
    )
    mends = (each.cause.mended.way.edits for each in found if each.cause.mended)
    edits = {function: number for mend in mends for function, number in mend.items()}
    return Scored(with_reasons(item, reasons), frozenset(slips if works else ()), edits)


def with_reasons(item: Item, reasons: Sequence[Reason]) -> Item:
    """The item's own mistake and example are those of the first reason that cost something."""
    if not reasons:
        return item
    telling = [reason for reason in reasons if reason.points] or reasons
    shown = next((reason for reason in telling if reason.example), telling[0])
    return replace(
        item,
        reasons=tuple(reasons),
        message=" ".join(reason.message for reason in reasons),
        mistake=next((reason.mistake for reason in telling if reason.mistake), None),
        example=shown.example,
        traceback=shown.traceback,
    )


def _cost(runner: Runner, found: Diagnosis) -> int:
    """Each check costs the share of the result that is wrong, but a slip costs only so much."""
    cost = Fraction(0)
    for trial in found.trials:
        wrong, size = wrong_parts(runner, trial)
        cost += Fraction(trial.check.points * len(wrong), size)
    one_slip = min(found.trials[0].check.points, max(runner.exercise.points // 2, 1))
    most = found.cause.costs_at_most or found.cause.count * one_slip
    return math.ceil(min(cost, Fraction(most)) if found.cause.slip else cost)


def _with_none_kept(reasons: list[Reason], covered: int) -> list[Reason]:
    rest = covered - sum(reason.points for reason in reasons)
    return [*reasons, Reason(_NO_WORK, rest)] if rest else reasons


def _with_a_quarter_kept(reasons: list[Reason], covered: int) -> list[Reason]:
    may_lose: Points = max(covered - math.ceil(covered / 4), 1)
    kept = []
    for reason in reasons:
        kept.append(replace(reason, points=min(reason.points, may_lose)))
        may_lose -= kept[-1].points
    return kept


def _status(trials: Sequence[Trial], earned: Points, covered: int) -> Status:
    errors = [fault.error for trial in trials for _, fault in trial.misses]
    if earned == covered:
        return "right"
    if any(error and error.stopped == "time" for error in errors):
        return "timed out"
    return "partial" if earned else "crashed" if any(errors[:1]) else "wrong"


def _check_result(trial: Trial, costly: Sequence[Diagnosis]) -> CheckResult:
    check = trial.check
    paid = (t for each in costly for t in (each.trials[:1] if each.cause.slip else each.trials))
    waived = not trial.passed and all(each is not trial for each in paid)
    return CheckResult(
        check.name, check.claim, check.points, trial.passed, trial.passed_public, waived
    )
