"""Marks every function in a student's file, charging each slip once."""

import dataclasses
from collections.abc import Container, Sequence
from typing import Any

from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.marking.code_findings import code_findings, code_notes, problem_line
from autograder.marking.diagnosis.cause import Cause
from autograder.marking.diagnosis.causes import STEPS, Context, Diagnosis
from autograder.marking.scoring import Scored, score, with_reasons
from autograder.marking.showing import place, show_lines, show_problem
from autograder.marking.trials import Runner, Trial
from autograder.model.release import Exercise, Release
from autograder.model.result import Candidate, CheckResult, Item, Reason, Status, total
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import Loaded, Problem, Program
from autograder.sandbox.session import Session, Way
from autograder.submission.files import Script
from autograder.text import printable

# A helper that took this long could make its callers run out of time through no fault of theirs.
_SLOW_SECONDS = 0.2


def mark_code(
    release: Release, script: Script | None, launch: Launcher, only: Container[str] | None = None
) -> list[Candidate]:
    """The marks for the script; and for running it to its end, where that would earn more."""
    exercises = release.frozen.exercises
    wanted = [e for e in exercises if only is None or e.name in only]
    if script is None or not wanted:
        items = (_not_run(e, "not attempted", "There is no code for this.") for e in wanted)
        return [Candidate(script.file if script else "", tuple(items))]
    names = tuple(exercise.name for exercise in exercises)

    def marked(to_the_end: bool) -> tuple[Candidate, Loaded]:
        with Session(launch, Program(script.source, names, script.modules, to_the_end)) as session:
            marker = _Marker(release, script.source, session)
            items = tuple(marker.mark(exercise) for exercise in wanted)
        notes = code_notes(script, session.loaded, items)
        findings = tuple(code_findings(script, session.loaded, names, items))
        return Candidate(script.file, items, notes, findings, to_the_end=to_the_end), session.loaded

    usual, loaded = marked(to_the_end=False)
    if loaded.has_set_aside and any(item.status != "right" for item in usual.items):
        other, _ = marked(to_the_end=True)
        if total(other.items) > total(usual.items):
            return [usual, other]
    return [usual]


class _Marker:
    """Marks functions in order, remembering which earlier ones a later one cannot rely on."""

    def __init__(self, release: Release, source: str, session: Session) -> None:
        self.release, self.source, self.session = release, source, session
        self.names = [exercise.name for exercise in release.frozen.exercises]
        self.broken: list[str] = []
        self.slow: list[str] = []
        self.endless: list[str] = []
        self.misfits: list[str] = []  # Their types have cost a caller its point.
        # Each of the student's own helpers that gives just what a broken exercise gives.
        self.twins: dict[str, str] = {}
        self.charged: set[str] = set()

    def mark(self, exercise: Exercise) -> Item:
        name, started = exercise.name, self.session.seconds
        if name in self.session.loaded.written:
            item = self.mark_written(exercise)
        else:
            item = self.mark_unwritten(exercise)
        if item.status != "right" or any(reason.example for reason in item.reasons):
            self.broken.append(name)
        if item.status == "timed out":
            self.endless.append(name)
        if self.session.seconds - started >= _SLOW_SECONDS:
            self.slow.append(name)
        return item

    def mark_written(self, exercise: Exercise) -> Item:
        name = exercise.name
        earlier = self.names[: self.names.index(name)]
        context = Context(self.source, earlier, frozenset(self.charged))
        without_edits = dataclasses.replace(context, may_edit=False)
        own = self.runner(exercise, self.endless)
        trials = own.trials()
        runner, helped = own, trials
        if own.changed or not all(trial.passed for trial in trials):
            runner, helped = self.with_stand_ins(own, trials)
        helpers = [each for each in runner.way.stand_ins if each in runner.asked]
        is_right = all(trial.passed for trial in helped) and not runner.changed
        if helpers and not self.release.is_staff and not is_right:
            return self.waiting_for(helpers, score(own, own, trials, without_edits).item)
        scored = self.for_a_misfit(own, helped, context) or score(runner, own, helped, context)
        if runner is not own and not is_right:
            alone = score(own, own, trials, without_edits)
            if alone.item.score > scored.item.score:
                scored, helpers = alone, []
        item = scored.item
        if self.release.is_staff:
            self.charged |= scored.slips
            item = replace(item, stood_in=tuple(helpers))
            if not is_right:
                item = replace(item, unanswered=tuple(sorted(runner.unanswered)))
            if item.reasons and item.status != "timed out":
                self.twins |= dict.fromkeys(self.twins_of(own), name)
        line = item.line or self.session.loaded.written[name]
        return self.with_remarks(replace(item, line=min(max(line, 1), self.source.count("\n") + 1)))

    def runner(self, exercise: Exercise, replaced: Sequence[str]) -> Runner:
        """Those earlier functions are answered by the judge."""
        solution = self.release.assignment.solution
        stand_ins = {n: solution.get(self.twins.get(n, n), _unavailable) for n in replaced}
        return Runner(self.release, exercise, self.session, Way(stand_ins, tuple(self.misfits)))

    def with_stand_ins(self, own: Runner, trials: list[Trial]) -> tuple[Runner, list[Trial]]:
        """Run again with the broken functions replaced. A check that has passed stays passed."""
        was_stopped = any(fault.was_stopped for trial in trials for _, fault in trial.misses)
        suspects = [*self.broken, *self.twins, *(self.slow if was_stopped else [])]
        called = self.session.loaded.reached_from(own.exercise.name)
        if not set(suspects) - set(self.endless) or (was_stopped and called.isdisjoint(suspects)):
            return own, trials
        self.session.forget()
        helped = self.runner(own.exercise, suspects)
        helped.own = own if self.release.is_staff and not was_stopped else None
        again = helped.trials()
        if not helped.asked:
            return own, trials
        if not self.release.is_staff:
            return helped, trials  # There is no reference, so this only finds what to mend first.
        return helped, [old if old.passed else new for old, new in zip(trials, again, strict=True)]

    def for_a_misfit(self, own: Runner, trials: list[Trial], context: Context) -> Scored | None:
        """A helper can give right values and still break its caller: by indices as floats, say.

        That costs the first such caller 1 point. For the rest, the helper counts as broken.
        """
        failed = next((trial for trial in trials if not trial.passed), None)
        called = self.session.loaded.reached_from(own.exercise.name)
        helpers = [name for name in context.earlier if name in called]
        if not (failed and helpers and self.release.is_staff) or failed.misses[0].fault.was_stopped:
            return None

        def mended_by(names: list[str]) -> bool:
            self.session.forget()
            runner = self.runner(own.exercise, [*self.broken, *self.twins, *names])
            runner = runner.but(usual_types=(*self.misfits, *names), steps=STEPS)
            if runner.fault(failed.check, failed.misses[0].case):
                return False
            return all(trial.passed for trial in runner.trials())

        with self.session.experimenting():
            if not mended_by(helpers):
                return None
            misfits = next(([name] for name in helpers if mended_by([name])), helpers)
        self.misfits += misfits
        self.broken += misfits
        statement = (
            f"It works with our {listed(misfits)}, but not with yours, so look at what yours "
            "returns here. This costs 1 point, once."
        )
        cause = Cause(statement, slip=statement, costs_at_most=1)
        found = Diagnosis(cause, failed, [trial for trial in trials if not trial.passed])
        return score(own, own, trials, context, [found])

    def twins_of(self, own: Runner) -> list[str]:
        """The student's own helpers that give just what this function gives, on its main check."""
        loaded, name, check = self.session.loaded, own.exercise.name, own.exercise.checks[0]
        later = self.names[self.names.index(name) + 1 :]
        shared = {helper for each in later for helper in loaded.reached_from(each, self.names)}
        helpers = sorted(shared.intersection(loaded.reached_from(name, self.names), loaded.helpers))
        calls = [call for case in check.public + check.hidden for call in case.calls]
        given = [own.replies[call].value for call in calls]
        if not helpers or not any(given):
            return []
        with self.session.experimenting():
            way = own.but(steps=STEPS).way
            replies = {helper: self.session.call(helper, calls, way) for helper in helpers}
        return [each for each in helpers if [reply.value for reply in replies[each]] == given]

    def waiting_for(self, helpers: list[str], item: Item) -> Item:
        message = f"It calls {listed(helpers)}, which is not right yet. Mend that first."
        line = self.session.loaded.written[item.id]
        item = with_reasons(item, [Reason(message)])
        return replace(item, diagnosis=None, line=line, stood_in=tuple(helpers))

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
        if item.stood_in:
            called = printable(listed(item.stood_in))
            after.append(
                Reason(f"It calls {called}, so it was marked with a right version of that.")
            )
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
        message = f"There is no function called {exercise.name}. Check the spelling of its name."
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


def _unavailable(*arguments: Any, **keywords: Any) -> None:
    raise LookupError("A student's own check has no reference solution.")


def _not_run(exercise: Exercise, status: Status, message: str) -> Item:
    checks = tuple(
        CheckResult(c.name, c.claim, c.points, False, False if c.public else None)
        for c in exercise.checks
    )
    later = exercise.points - sum(check.points for check in checks)
    item = Item(exercise.name, "code", 0, exercise.points, status, None, message, exercise.name)
    return replace(item, checks=checks, later=later)
