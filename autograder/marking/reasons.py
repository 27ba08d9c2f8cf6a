"""Puts a diagnosis into words, with the simplest call that shows it on the student's own file."""

from collections.abc import Sequence

from autograder.marking.diagnosis.causes import STEPS, Diagnosis
from autograder.marking.showing import awkwardness, show_call, show_error, show_lines, show_value
from autograder.marking.trials import Fault, Miss, Runner
from autograder.model.release import FrozenCheck
from autograder.model.result import Example, Reason
from autograder.sandbox.values import unpack

_MOST_TRIES = 6


def explain(found: Diagnosis, own: Runner, source: str) -> tuple[Reason, int | None]:
    """The reason, with no points yet, and the line that it is about."""
    cause, check = found.cause, found.evidence.check
    misses = [miss for miss in found.evidence.all_misses if cause.shows_on(miss)]
    misses = sorted(misses or found.evidence.misses, key=lambda m: awkwardness(m.fault.call))
    if stopped := [miss for miss in found.evidence.misses if miss.fault.was_stopped]:
        # Every call after the one that was stopped shares its error, so only the first is sure.
        before, (case, fault), seen = list[bytes](), stopped[0], stopped[0].fault
    else:
        before, (case, fault), seen = _repeated(own, check, misses[:_MOST_TRIES])
    calls = "\n".join(show_call(own.exercise.name, call) for call in [*before, seen.call])
    expected = "" if check.is_property else show_value(unpack(case.outputs[0]))
    example = Example(calls, expected, "" if seen.error else show_value(seen.actual))
    if error := fault.error:
        message = f"{show_error(error, with_advice=not cause.name)} {cause.statement}"
    else:
        is_vague = not cause.name and (check.is_property or not (cause.slip and cause.statement))
        message = f"{fault.message * is_vague} {cause.statement}"
    traceback = show_lines(source, [cause.line] if cause.line else error.lines if error else [])
    reason = Reason(message.strip(), 0, check.name, cause.name, example, traceback)
    return reason, cause.line or (error.lines[-1] if error and error.lines else None)


def _repeated(
    own: Runner, check: FrozenCheck, misses: Sequence[Miss]
) -> tuple[list[bytes], Miss, Fault]:
    """The calls to make first, a miss, and how it fails then on the file loaded afresh.

    A stand-in, a mend or an earlier call may have shaped a miss, so each is run again.
    """
    differently = []
    for before in (None, *([miss.fault.call] for miss in misses[:2])):
        for miss in misses:
            own.session.forget()
            alone = own.but(steps=STEPS)
            own.session.call(own.exercise.name, before or [], alone.way)
            if seen := alone.fault(check, miss.case):
                if own.are_alike(seen, miss.fault) or before:
                    return before or [], miss, seen
                differently.append((before or [], miss, seen))
        if differently:
            return differently[0]
    return [], misses[0], misses[0].fault
