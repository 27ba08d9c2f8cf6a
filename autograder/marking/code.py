"""Marks every function in a student's file, charging each slip once."""

from collections.abc import Container, Sequence
from typing import Any

from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.marking.scoring import score_run
from autograder.marking.showing import place, show_error, show_lines
from autograder.marking.trials import run_exercise
from autograder.model.release import Exercise, Release
from autograder.model.result import CheckResult, Item, Note, Status, total
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import Error
from autograder.sandbox.session import Session
from autograder.submission.scripts import Script, code_lines, function_lines, up_to_last_function
from autograder.text import printable

# A helper that took this long could make its callers run out of time through no fault of theirs.
_SLOW_SECONDS = 0.2


def mark_code(
    release: Release, script: Script | None, launch: Launcher, only: Container[str] | None = None
) -> tuple[list[Item], list[Note]]:
    exercises = release.frozen.exercises
    wanted = [e for e in exercises if only is None or e.name in only]
    if script is None or not wanted:
        return [_not_run(e, "not attempted", "There is no code for this.") for e in wanted], []
    names = [exercise.name for exercise in exercises]

    def marked(source: str) -> tuple[list[Item], Sequence[Error]]:
        with Session(launch, source, names) as session:
            marker = _Marker(release, source, session)
            return [marker.mark(exercise) for exercise in wanted], session.loaded.problems

    items, problems = marked(script.source)
    # Later cells are used as a calculator. In a kernel they run after the functions are checked.
    if script.is_notebook and any(item.status in ("partial", "wrong", "crashed") for item in items):
        start = up_to_last_function(script.source, names)
        if code_lines(start) != code_lines(script.source):
            again = marked(start)
            if total(again[0]) > total(items):
                items, problems = again
    notes = [
        Note(script.file, _line(error), _load_message(script.source, error))
        for error in _worth_telling(problems, items)[:20]
    ]
    return items, notes


def lacks_a_name(item: Item) -> bool:
    """Is a function missing, or something that it uses? A line that did not run can cause that."""
    return "NameError" in item.message or (item.status != "right" and item.line is None)


def _worth_telling(problems: Sequence[Error], items: list[Item]) -> Sequence[Error]:
    """A worker has no data files, so lines that load and use one fail here but not at home."""
    if "FileNotFoundError" in (e.name for e in problems) and not any(map(lacks_a_name, items)):
        return [error for error in problems if error.name not in ("FileNotFoundError", "NameError")]
    return problems


class _Marker:
    """Marks functions in order, remembering which earlier ones a later one cannot rely on."""

    def __init__(self, release: Release, source: str, session: Session) -> None:
        self.release, self.source, self.session = release, source, session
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
        if helpers:
            item = self.mention(item, listed(helpers))
        if self.release.is_staff and item.status not in ("right", "timed out") and not item.mistake:
            item = self.look_for_a_misfit(exercise, item)
        if item.score and self.release.is_staff:
            rules = {check.name: check.rule for check in exercise.checks}
            self.charged |= {rule for c in item.checks if not c.passed and (rule := rules[c.name])}
        if problem := self.problem_inside(exercise.name) if item.status != "right" else None:
            item = replace(item, message=f"{_load_message(self.source, problem)} {item.message}")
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
        if problem := self.problem_inside(exercise.name):
            item = _not_run(exercise, "crashed", _load_message(self.source, problem))
            traceback = show_lines(self.source, problem.lines)
            return replace(item, line=_line(problem), traceback=traceback)
        if line := self.session.loaded.stubs.get(exercise.name):
            message = "Not started yet. Its docstring says what to do."
            return replace(_not_run(exercise, "not attempted", message), line=line)
        message = f"There is no function called {exercise.name}. Check the spelling of its name."
        return _not_run(exercise, "not attempted", message)

    def problem_inside(self, name: str) -> Error | None:
        problems = self.session.loaded.problems
        inside = function_lines(self.source, name) if problems else ()
        return next(
            (error for error in problems if error.lines[:1] and error.lines[0] in inside), None
        )


def _unavailable(*arguments: Any, **keywords: Any) -> None:
    raise LookupError("A student's own check has no reference solution.")


def _not_run(exercise: Exercise, status: Status, message: str) -> Item:
    checks = tuple(
        CheckResult(c.name, c.claim, c.points, False, False if c.public else None)
        for c in exercise.checks
    )
    pending = exercise.points - sum(check.points for check in checks)
    item = Item(exercise.name, "code", 0, exercise.points, status, None, message, exercise.name)
    return replace(item, checks=checks, pending=pending)


def _line(error: Error) -> int | None:
    return max(error.lines[0], 1) if error.lines else None


def _load_message(source: str, error: Error) -> str:
    where = place(source, error.lines[0]) if error.lines else "a line"
    return printable(f"Python could not run {where}. {show_error(error)}")
