"""Writes a function's mark as an item, with a reason for each point that it lost."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.marking.code_findings import problem_line
from autograder.marking.rule import FunctionMark
from autograder.marking.showing import place, show_definitions, show_lines, show_problem
from autograder.model.release import Exercise, Release
from autograder.model.result import CheckResult, Item, Reason, Status
from autograder.sandbox.messages import Loaded, Problem
from autograder.text import printable


class Cause(NamedTuple):
    """One slip in words, and what it breaks: the names of checks."""

    reason: Reason  # Any points in it are ignored.
    breaks: list[str]
    line: int | None = None
    statement: str = ""  # When or how the code goes wrong.


Explain = Callable[[FunctionMark, str], Sequence[Cause]]  # It is also given the file's source.


def no_hints(mark: FunctionMark, source: str) -> Sequence[Cause]:
    return ()


def written_item(mark: FunctionMark, source: str, explain: Explain) -> Item:
    """Returns the item for a function that was run."""
    checked, exercise = mark.checked, mark.checked.runner.exercise
    loaded, name = checked.runner.session.loaded, exercise.name
    causes = _with_points(explain(mark, source) if mark.costs and not checked.waits else (), mark)
    problem = _problem_in(checked.runner.release, loaded, name) if mark.costs else None
    before = [show_problem(source, problem)] if problem else []
    after = map(Reason, _remarks(mark, source))
    reasons = (*map(Reason, before), *(cause.reason for cause in causes), *after)
    first = causes[0] if causes else Cause(Reason(""), [])
    line = min(max(first.line or loaded.written[name], 1), source.count("\n") + 1)
    return Item(
        name,
        "code",
        mark.earned,
        exercise.points,
        _status(mark),
        first.reason.mistake,
        " ".join(reason.message for reason in reasons if reason.message)
        or ("It fails a check." if mark.costs else "Right."),
        title=name,
        later=exercise.points - checked.points,
        line=line,
        example=first.reason.example,
        traceback=first.reason.traceback,
        printed=printable(checked.own.printed),
        checks=tuple(
            CheckResult(t.check.name, t.check.claim, t.check.points, t.passed, t.passed_public)
            for t in checked.trials
        ),
        stood_in=checked.stood_in,
        unanswered=tuple(sorted(checked.runner.unanswered)) if mark.costs else (),
        diagnosis=" ".join(before + [c.statement for c in causes if c.statement]) or None,
        reasons=reasons,
        working="" if checked.waits else mark.working,
        code=show_definitions(source, loaded.written[name], line) if mark.costs else "",
    )


def unwritten_item(
    release: Release, exercise: Exercise, loaded: Loaded | None = None, source: str = ""
) -> Item:
    """Returns the item for a function that is missing, is a stub, or could not be read."""
    name, checks = exercise.name, exercise.checks
    item = Item(
        name,
        "code",
        0,
        exercise.points,
        "not attempted",
        None,
        "There is no code for this.",
        title=name,
        later=exercise.points - sum(check.points for check in checks),
        checks=tuple(
            CheckResult(c.name, c.claim, c.points, False, False if c.public else None)
            for c in checks
        ),
    )
    if loaded is None:
        return item
    if problem := _problem_in(release, loaded, name):
        message, line = show_problem(source, problem), problem_line(problem)
        traceback = show_lines(source, problem.error.lines)
        item = replace(item, status="crashed", message=message, diagnosis=message, line=line)
        code = show_definitions(source, line, line) if line else ""
        return replace(item, traceback=traceback, code=code)
    if line := loaded.stubs.get(name):
        return replace(item, message="Not started yet. Its docstring says what to do.", line=line)
    kind = "class" if isinstance(release.stubs.definitions[name], ast.ClassDef) else "function"
    message = f"There is no {kind} called {name}. Check the spelling of its name."
    return replace(item, message=message)


def _with_points(causes: Sequence[Cause], mark: FunctionMark) -> list[Cause]:
    """Returns the causes, dearest first, and one with no words for each cost that is left."""
    costs, priced = dict(mark.costs), []
    for cause in (*causes, *(Cause(Reason("", check=name), [name]) for name in mark.costs)):
        paid = [costs.pop(name) for name in cause.breaks if name in costs]
        message = cause.reason.message
        if len(paid) > 1:
            terms = " + ".join(map(str, paid))
            message += f" This fails {len(paid)} of our checks, which cost {terms} points."
        if paid or message:
            reason = replace(cause.reason, points=sum(paid), message=message)
            priced.append(cause._replace(reason=reason))
    return sorted(priced, key=lambda cause: -cause.reason.points)


def _status(mark: FunctionMark) -> Status:
    errors = [fault.error for trial in mark.checked.trials for _, fault in trial.misses]
    if not mark.costs:
        return "right"
    if any(error and error.stopped == "time" for error in errors):
        return "timed out"
    return "partial" if mark.earned else "crashed" if any(errors[:1]) else "wrong"


def _remarks(mark: FunctionMark, source: str) -> Iterator[str]:
    """Yields what else the student needs to know about how the function was run."""
    checked, runner = mark.checked, mark.checked.runner
    loaded = runner.session.loaded
    reached = loaded.reached_from(runner.exercise.name, runner.release.frozen.functions)
    if mark.costs and (twice := reached & set(loaded.defined_twice)):
        where = place(source, loaded.defined_twice[min(twice)])
        name = printable(min(twice))
        yield f"`{name}` is defined more than once, and the last one counts ({where})."
    unanswered = sorted(runner.unanswered) if mark.costs else []
    if checked.waits:
        called = listed(checked.stood_in)
        yield (
            f"It calls {called}, which is not right yet. Mend that first. Staff will mark this "
            f"function with a right {called}, so there it loses points only for its own slips."
        )
    elif unanswered:
        yield f"It calls {listed(unanswered)} in a way that we could not replace with ours."
    if replaced := [n for n in checked.stood_in if n not in (*runner.unanswered, *checked.misfits)]:
        yield f"It calls {listed(replaced)}, so it was marked with a right version of that."


def _problem_in(release: Release, loaded: Loaded, name: str) -> Problem | None:
    """Returns one in a later definition than ran, in a line that it needs, or in a module."""
    found = (p for p in reversed(loaded.problems) if name in p.names and not p.module)
    own = (p for p in found if p.first > loaded.written.get(name, 0))
    needed = loaded.reached_from(name, release.frozen.functions) - {name}
    others = [p for p in loaded.problems if p.module or needed.intersection(p.names)]
    others.sort(key=lambda problem: not problem.module)  # That is why its import failed.
    return next(own, None) or (others[0] if others and name in loaded.written else None)
