"""Marks every function in a student's file, charging each slip once."""

import ast
import dataclasses
from collections.abc import Container, Sequence

from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.marking.code_findings import code_findings, code_notes, problem_line, unmarkable
from autograder.marking.diagnosis.causes import Context
from autograder.marking.scoring import Scored, score, with_reasons
from autograder.marking.showing import place, show_definitions, show_lines, show_problem
from autograder.marking.stand_ins import StandIns
from autograder.marking.trials import Runner
from autograder.marking.weights import weighted
from autograder.model.release import Exercise, Release
from autograder.model.result import Candidate, CheckResult, Item, Reason, Status, total
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import Problem
from autograder.sandbox.session import Session
from autograder.submission.files import Script
from autograder.text import printable


def mark_code(
    release: Release, script: Script | None, launch: Launcher, only: Container[str] | None = None
) -> Candidate:
    """Returns the better of two marks: without the file's scratch work, and as Python runs it."""
    exercises = release.frozen.exercises
    wanted = [e for e in exercises if only is None or e.name in only]
    if script is None or not wanted:
        message = "There is no code for this."
        items = (weighted(_not_run(e, "not attempted", message), e.worth) for e in wanted)
        return Candidate(script.file if script else "", tuple(items))
    program = release.program(script.source, script.modules)
    with Session(launch, program, release.reference) as session:
        marker = _Marker(release, script, session)
        usual = marker.mark_all(wanted)
    loaded = session.loaded
    is_done = all(item.status == "right" or item.id in loaded.stubs for item in usual.items)
    if is_done or not loaded.has_left_out:
        return usual

    def with_scratch() -> Session:
        whole = Session(launch, replace(program, with_scratch=True), release.reference)
        whole.stops = dict(session.stops)
        return whole

    with with_scratch() as trial:  # Much quicker than marking, and most scratch changes nothing.
        if not marker.differs_in(trial):
            return usual
    with with_scratch() as whole:
        other = _Marker(release, script, whole).mark_all(wanted)
    return replace(other, with_scratch=True) if total(other.items) >= total(usual.items) else usual


class _Marker:
    """Marks functions in order, remembering what the earlier ones were charged for."""

    def __init__(self, release: Release, script: Script, session: Session) -> None:
        self.release, self.script, self.session = release, script, session
        self.source = script.source
        self.names = [exercise.name for exercise in release.frozen.exercises]
        self.stand_ins = StandIns(release, session)
        self.charged: set[str] = set()
        self.failed: list[Runner] = []  # What each function gave, if it failed a check.

    def mark_all(self, wanted: Sequence[Exercise]) -> Candidate:
        script, loaded = self.script, self.session.loaded
        # A student who checks one function must still learn that a helper of it is wrong.
        needed = {name for each in wanted for name in loaded.reached_from(each.name)}
        helpers_too = [each for each in self.release.frozen.exercises if each.name in needed]
        tried = wanted if self.release.is_staff else helpers_too
        marks = {each.name: weighted(self.mark(each), each.worth) for each in tried}
        items = tuple(marks[each.name] for each in wanted)
        errors = {
            runner.exercise.name: {reply.error for reply in runner.replies.values() if reply.error}
            for runner in self.failed
        }
        findings = (
            *code_findings(script, loaded, self.names, items, errors),
            *unmarkable(self.release),
        )
        source = printable(script.source, len(script.source))
        notes = code_notes(script, loaded, items)
        return Candidate(script.file, items, notes, findings, source=source)

    def differs_in(self, other: Session) -> bool:
        """Returns whether another run of the file has other functions, or other wrong results."""
        if other.loaded.written != self.session.loaded.written:
            return True
        for runner in self.failed:
            again = runner.but(session=other)
            again.trials()
            if any(runner.replies.get(call) != reply for call, reply in again.replies.items()):
                return True
        return False

    def mark(self, exercise: Exercise) -> Item:
        started = self.session.seconds
        if exercise.name in self.session.loaded.written:
            item = self.mark_written(exercise)
        else:
            item = self.mark_unwritten(exercise)
        self.stand_ins.remember(item, self.session.seconds - started)
        if item.status in ("right", "not attempted") or not item.line:
            return item
        first = self.session.loaded.written.get(item.id, item.line)
        return replace(item, code=show_definitions(self.source, first, item.line))

    def mark_written(self, exercise: Exercise) -> Item:
        name = exercise.name
        context = Context(self.source, self.names[: self.names.index(name)], {*self.charged})
        own = self.stand_ins.own(exercise)
        trials = own.trials()
        runner, helped = self.stand_ins.again(own, trials)
        if own.changed or not all(trial.passed for trial in trials):
            self.failed += dict.fromkeys([own, runner])
        used = tuple(each for each in runner.way.stand_ins if each in runner.asked)
        used += tuple(helper for helper in runner.way.edits if helper not in used)
        is_right = all(trial.passed for trial in helped) and not runner.changed

        def alone() -> Scored:
            return score(own, own, trials, dataclasses.replace(context, may_edit=False))

        if used and not is_right and not self.release.is_staff:
            waiting = Reason(f"It calls {listed(used)}, which is not right yet. Mend that first.")
            item = replace(with_reasons(alone().item, [waiting]), diagnosis=None, stood_in=used)
            return replace(item, line=self.session.loaded.written[name])
        if misfit := self.stand_ins.misfit(own, helped, context.earlier):
            scored = score(own, own, helped, context, [misfit])
        else:
            scored = score(runner, own, helped, context)
        if runner is not own and not is_right and (other := alone()).item.score > scored.item.score:
            scored, used = other, ()  # A stand-in never makes a mark worse.
        item = scored.item
        if self.release.is_staff:
            self.charged |= scored.slips
            helpers = self.session.loaded.helpers
            self.stand_ins.edits |= {f: n for f, n in scored.edits.items() if f in helpers}
            unanswered = () if is_right else tuple(sorted(runner.unanswered))
            item = replace(item, stood_in=used, unanswered=unanswered)
            if item.reasons and item.status != "timed out":
                self.stand_ins.find_twins(own, self.names)
        line = item.line or self.session.loaded.written[name]
        return self.with_remarks(replace(item, line=min(max(line, 1), self.source.count("\n") + 1)))

    def with_remarks(self, item: Item) -> Item:
        """What else the student needs to know, before and after the reasons."""
        loaded, before, after = self.session.loaded, [], []
        if item.status != "right":
            if problem := self.problem_in(item.id):
                before.append(Reason(show_problem(self.source, problem)))
                item = replace(
                    item, diagnosis=f"{before[0].message} {item.diagnosis or ''}".strip()
                )
            if twice := loaded.reached_from(item.id, self.names) & set(loaded.defined_twice):
                where = place(self.source, loaded.defined_twice[min(twice)])
                said = (
                    f"`{min(twice)}` is defined more than once, and the last one counts ({where})."
                )
                after.append(Reason(printable(said)))
        if replaced := [name for name in item.stood_in if name not in item.unanswered]:
            called = printable(listed(replaced))
            said = f"It calls {called}, so it was marked with a right version of that."
            after.append(Reason(said))
        if item.unanswered:
            called = printable(listed(item.unanswered))
            after.append(Reason(f"It calls {called} in a way that we could not replace with ours."))
        return with_reasons(item, [*before, *item.reasons, *after])

    def mark_unwritten(self, exercise: Exercise) -> Item:
        if problem := self.problem_in(exercise.name):
            item = _not_run(exercise, "crashed", show_problem(self.source, problem))
            traceback = show_lines(self.source, problem.error.lines)
            line = problem_line(problem)
            return replace(item, line=line, traceback=traceback, diagnosis=item.message)
        if line := self.session.loaded.stubs.get(exercise.name):
            message = "Not started yet. Its docstring says what to do."
            return replace(_not_run(exercise, "not attempted", message), line=line)
        is_class = isinstance(self.release.stubs.definitions[exercise.name], ast.ClassDef)
        kind = "class" if is_class else "function"
        message = f"There is no {kind} called {exercise.name}. Check the spelling of its name."
        return _not_run(exercise, "not attempted", message)

    def problem_in(self, name: str) -> Problem | None:
        """In a later definition than the one that ran, in a line that it needs, or in a module."""
        loaded = self.session.loaded
        found = (p for p in reversed(loaded.problems) if name in p.names and not p.module)
        own = (p for p in found if p.first > loaded.written.get(name, 0))
        needed = loaded.reached_from(name, self.names) - {name}
        others = [p for p in loaded.problems if p.module or needed.intersection(p.names)]
        others.sort(key=lambda problem: not problem.module)  # That is why its import failed.
        return next(own, None) or (others[0] if others and name in loaded.written else None)


def _not_run(exercise: Exercise, status: Status, message: str) -> Item:
    checks = tuple(
        CheckResult(c.name, c.claim, c.points, False, False if c.public else None)
        for c in exercise.checks
    )
    later = exercise.points - sum(check.points for check in exercise.checks)
    item = Item(exercise.name, "code", 0, exercise.points, status, None, message, exercise.name)
    return replace(item, checks=checks, later=later)
