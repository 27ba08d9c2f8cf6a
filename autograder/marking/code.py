"""Marks every function in a student's file."""

from collections.abc import Container, Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from autograder.marking.code_findings import code_findings, code_notes, unmarkable
from autograder.marking.items import Explain, no_hints, unwritten_item, written_item
from autograder.marking.rule import FunctionMark, apply_rule
from autograder.marking.stand_ins import run_checks
from autograder.marking.weights import weighted
from autograder.model.points import scaled
from autograder.model.release import Exercise, Release
from autograder.model.result import Candidate
from autograder.sandbox.launch import Launcher
from autograder.sandbox.session import Session
from autograder.submission.files import Script
from autograder.text import printable

Marks = dict[str, FunctionMark]  # For each function that has been written.


def mark_code(
    release: Release,
    script: Script | None,
    launch: Launcher,
    only: Container[str] | None = None,
    explain: Explain = no_hints,
) -> Candidate:
    """Returns the better of two marks: without the file's scratch work, and as Python runs it.

    `explain` is called once every mark is settled, and gives only words.
    """
    wanted = [e for e in release.frozen.exercises if only is None or e.name in only]
    if script is None or not wanted:
        items = (weighted(unwritten_item(release, each), each.worth) for each in wanted)
        return Candidate(script.file if script else "", tuple(items))
    program = release.program(script.source, script.modules)
    with ExitStack() as stack:
        session = stack.enter_context(Session(launch, program, release.reference))
        marks, with_scratch = _marks(release, session, wanted), False
        if session.loaded.has_left_out and not _is_all_right(session, marks, wanted):
            whole = Session(launch, replace(program, with_scratch=True), release.reference)
            whole.stops = dict(session.stops)
            if _differs_in(stack.enter_context(whole), session, marks):
                whole.forget()
                others = _marks(release, whole, wanted)
                if _total(others) >= _total(marks):
                    session, marks, with_scratch = whole, others, True
        candidate = _candidate(release, script, session, marks, wanted, explain)
    return replace(candidate, with_scratch=with_scratch)


def _marks(release: Release, session: Session, wanted: Sequence[Exercise]) -> Marks:
    # A student who checks one function must still learn that another, which it calls, is wrong.
    needed = {name for each in wanted for name in session.loaded.reached_from(each.name)}
    exercises = [each for each in release.frozen.exercises if each.name in needed]
    results = run_checks(release, session, exercises)
    return {each.name: apply_rule(results[each.name]) for each in wanted if each.name in results}


def _is_all_right(session: Session, marks: Marks, wanted: Sequence[Exercise]) -> bool:
    begun = (each.name for each in wanted if each.name not in session.loaded.stubs)
    return all(name in marks and not marks[name].costs for name in begun)


def _differs_in(whole: Session, usual: Session, marks: Marks) -> bool:
    """Returns whether the whole file has other functions, or other wrong results.

    That is much quicker than marking it, and most scratch work changes nothing.
    """
    if whole.loaded.written != usual.loaded.written:
        return True
    failed = (mark.checked for mark in marks.values() if mark.costs)
    for runner in dict.fromkeys(r for checked in failed for r in (checked.own, checked.runner)):
        again = runner.but(session=whole)
        again.trials()
        if any(runner.replies.get(call) != reply for call, reply in again.replies.items()):
            return True
    return False


def _total(marks: Marks) -> float:
    exercises = ((mark.earned, mark.checked.runner.exercise) for mark in marks.values())
    return sum(scaled(earned, each.points, each.worth) for earned, each in exercises)


def _candidate(
    release: Release,
    script: Script,
    session: Session,
    marks: Marks,
    wanted: Sequence[Exercise],
    explain: Explain,
) -> Candidate:
    items = []
    for exercise in wanted:
        if mark := marks.get(exercise.name):
            item = written_item(mark, script.source, explain)
        else:
            item = unwritten_item(release, exercise, session.loaded, script.source)
        items.append(weighted(item, exercise.worth))
    findings = (*code_findings(release, script, session.loaded, items, marks), *unmarkable(release))
    notes = code_notes(script, session.loaded, items)
    source = printable(script.source, len(script.source))
    return Candidate(script.file, tuple(items), notes, findings, source=source)
