"""Marks every function in a student's file, charging each slip once."""

from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.marking.code_findings import code_findings, code_notes, problem_line
from autograder.marking.scoring import score_run
from autograder.marking.showing import place, show_lines, show_problem
from autograder.marking.trials import run_exercise
from autograder.model.release import Exercise, Release
from autograder.model.result import Candidate, CheckResult, Item, Status, total
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import Loaded, Problem, Program
from autograder.sandbox.session import Session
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
        self.sound: list[str] = []
        self.slow: list[str] = []
        self.endless: list[str] = []
        self.charged: set[str] = set()

    def mark(self, exercise: Exercise) -> Item:
        name, started = exercise.name, self.session.seconds
        if name in self.session.loaded.written:
            item = self.mark_written(exercise)
        else:
            item = self.mark_unwritten(exercise)
        if item.status != "right" or any(check.waived for check in item.checks):
            self.broken.append(name)
        else:
            self.sound.append(name)
        if item.status == "timed out":
            self.endless.append(name)
        if self.session.seconds - started >= _SLOW_SECONDS:
            self.slow.append(name)
        return item

    def mark_written(self, exercise: Exercise) -> Item:
        item, helpers = self.attempt(exercise, self.endless)
        suspects = self.broken + (self.slow if item.status == "timed out" else [])
        if item.status != "right" and set(suspects) - set(self.endless):
            self.session.forget()
            retried, used = self.attempt(exercise, suspects)
            is_better = retried.score > item.score or (
                retried.score == item.score and not item.mistake
            )
            if used and not self.release.is_staff:
                helpers = used  # There is no reference, so this only finds what to mend first.
            elif used and is_better:
                item, helpers = retried, used
            item = replace(item, unanswered=retried.unanswered)
        if item.status != "right":
            item = self.with_the_definition_that_counts(item)
        if helpers:
            item = replace(item, stood_in=tuple(helpers))
            item = self.mention(item, listed(helpers))
        if self.release.is_staff and item.status not in ("right", "timed out") and not item.mistake:
            item = self.look_for_a_misfit(exercise, item)
        if item.score and self.release.is_staff:
            rules = {check.name: check.rule for check in exercise.checks}
            self.charged |= {rule for c in item.checks if not c.passed and (rule := rules[c.name])}
        if problem := self.problem_in(exercise.name) if item.status != "right" else None:
            item = replace(item, message=f"{show_problem(self.source, problem)} {item.message}")
        line = item.line or self.session.loaded.written[exercise.name]
        return replace(item, line=min(max(line, 1), self.source.count("\n") + 1))

    def look_for_a_misfit(self, exercise: Exercise, item: Item) -> Item:
        """A helper can pass its own checks and still break its caller: by indices as floats, say.

        That costs the first such caller 1 point. For the rest, the helper counts as broken.
        """

        def without(helpers: list[str]) -> tuple[Item, list[str]]:
            self.session.forget(usual_types=helpers)
            return self.attempt(exercise, self.broken + helpers)

        if not self.sound:
            return item
        mended, used = without(self.sound)
        misfits = [name for name in used if name in self.sound]
        if mended.status != "right" or not misfits:
            return item
        misfits = next(([n] for n in misfits if without([n])[0].status == "right"), misfits)
        self.broken += misfits
        self.sound = [name for name in self.sound if name not in misfits]
        message = (
            f"It works with our {listed(misfits)}, but not with yours, so look at what yours "
            f"returns here. This costs 1 point, once. {item.message}"
        )
        return replace(
            item,
            score=max(item.score, mended.score - 1),
            status="partial",
            message=message,
            checks=mended.checks,
        )

    def attempt(self, exercise: Exercise, replaced: list[str]) -> tuple[Item, list[str]]:
        """The mark with those earlier functions answered by the judge, and the ones it called."""
        stand_ins = {
            name: self.release.assignment.solution.get(name, _unavailable) for name in replaced
        }
        run = run_exercise(self.release, exercise, self.session, stand_ins)
        item = score_run(self.release, exercise, run, self.source, self.charged)
        if item.status != "right" and self.release.is_staff:
            item = replace(item, unanswered=tuple(sorted(run.unanswered)))
        return item, [name for name in stand_ins if name in run.asked]

    def mention(self, item: Item, helpers: str) -> Item:
        if self.release.is_staff:
            message = f"It calls {helpers}, so it was marked with a right version of that."
            return replace(item, message=f"{item.message} {message}")
        if item.status == "right":
            return item
        message = f"It calls {helpers}, which is not right yet. Mend that first."
        return replace(item, message=message, mistake=None, example=None, traceback=())

    def mark_unwritten(self, exercise: Exercise) -> Item:
        if problem := self.problem_in(exercise.name):
            item = _not_run(exercise, "crashed", show_problem(self.source, problem))
            traceback = show_lines(self.source, problem.error.lines)
            return replace(item, line=problem_line(problem), traceback=traceback)
        if line := self.session.loaded.stubs.get(exercise.name):
            message = "Not started yet. Its docstring says what to do."
            return replace(_not_run(exercise, "not attempted", message), line=line)
        message = f"There is no function called {exercise.name}. Check the spelling of its name."
        return _not_run(exercise, "not attempted", message)

    def problem_in(self, name: str) -> Problem | None:
        """In a later definition than the one that ran, or else in one of the student's modules."""
        loaded = self.session.loaded
        found = (p for p in reversed(loaded.problems) if name in p.names and not p.module)
        in_modules = (p for p in loaded.problems if p.module and name in loaded.written)
        own = (p for p in found if p.first > loaded.written.get(name, 0))
        return next(own, None) or next(in_modules, None)

    def with_the_definition_that_counts(self, item: Item) -> Item:
        loaded = self.session.loaded
        twice = loaded.reached_from(item.id, self.names) & set(loaded.defined_twice)
        if not twice:
            return item
        name = min(twice)
        where = place(self.source, loaded.defined_twice[name])
        said = f"`{name}` is defined more than once, and the last one counts ({where})."
        return replace(item, message=f"{item.message} {printable(said)}")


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
