"""What a student and a TA should know about a file of code, once it has been marked."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from autograder.definitions.typeset import listed
from autograder.marking.rule import FunctionMark
from autograder.marking.showing import show_problem
from autograder.model.findings import CODE, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Item, Note
from autograder.sandbox.messages import Error, Loaded, Problem
from autograder.sandbox.values import is_plain
from autograder.submission.files import Script
from autograder.text import printable

# Signs of code that a student's own Python may run, by the version that first did.
_NEWER_SYNTAX = {
    (3, 12): re.compile(
        r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}\n]*(?:\1|\\|\n\s*\w)[^{}]*\}"""  # f"{d["k"]}"
        r"|\b(?:def|class) +\w+\[|(?m:^\s*type +\w+\S* *=)"
    ),
    (3, 14): re.compile(r"\bexcept +[\w.]+ *,[\w., ]+:"),
}
_NEWER_FUNCTIONS = {
    **dict.fromkeys(["math.sumprod", "itertools.batched"], (3, 12)),
    **dict.fromkeys(["math.fma", "copy.replace"], (3, 13)),
    **{f"heapq.heap{verb}_max": (3, 14) for verb in ("ify", "push", "pop", "replace", "pushpop")},
}


def code_notes(script: Script, loaded: Loaded, items: Sequence[Item]) -> tuple[Note, ...]:
    """Every syntax error, and each other line that failed where that may have cost points."""
    needed = {n for item in items if item.status != "right" for n in loaded.reached_from(item.id)}
    told = (
        problem
        for problem in loaded.problems
        if problem.is_syntax or problem.module or needed.intersection(problem.names)
    )
    notes = (Note(script.file, problem_line(p), show_problem(script.source, p)) for p in told)
    return tuple(notes)[:20]


def problem_line(problem: Problem) -> int | None:
    return max(problem.error.lines[0], 1) if problem.error.lines and not problem.module else None


def code_findings(
    release: Release,
    script: Script,
    loaded: Loaded,
    items: Sequence[Item],
    marks: Mapping[str, FunctionMark],
) -> Iterator[Finding]:
    order = release.frozen.functions
    wrong = [item for item in items if item.status != "right"]
    if all(item.status == "not attempted" for item in items):
        yield Finding(Kind.NOT_STARTED, "no function has been written", CODE, "student")
    for item in wrong:
        mark = marks.get(item.id)
        runs = (mark.checked.own, mark.checked.runner) if mark else ()
        errors = {reply.error for run in runs for reply in run.replies.values() if reply.error}
        if mark and mark.is_unknown:
            details = f"{item.id} took so long that its part marks could not be worked out"
            yield Finding(Kind.TOO_SLOW, details, item.id, holds=True)
        elif not item.score and item.status != "not attempted":
            details = f"{item.id} was written, but earned 0 of {item.max_score}"
            yield Finding(Kind.NO_POINTS, details, item.id)
        needed = loaded.reached_from(item.id, stop_at=order)
        problems = [p for p in loaded.problems if p.module or needed.intersection(p.names)]
        if version := _newer_python(script, errors, problems):
            here = f"{sys.version_info.major}.{sys.version_info.minor}"
            details = f"{item.id} seems to need Python {version}, but it was marked with {here}"
            yield Finding(Kind.NEWER_PYTHON, details, item.id, "student", holds=True)
        elif problems:
            yield Finding(Kind.NOT_LOADED, show_problem(script.source, problems[0]), item.id)
        raised = (*errors, *(problem.error for problem in problems))
        if any(error.name == "PermissionError" or error.stopped == "death" for error in raised):
            details = f"{item.id} did something that the sandbox refuses, or that stops Python"
            yield Finding(Kind.REFUSED, details, item.id)
        if item.status == "timed out":
            yield Finding(Kind.TIMED_OUT, f"{item.id} was stopped for taking too long", item.id)
        # A kernel uses the cell that was run last, which may not be the lowest.
        if script.file.lower().endswith(".ipynb") and (twice := needed & {*loaded.defined_twice}):
            details = f"of the versions of {min(twice)}, the last was marked"
            yield Finding(Kind.DEFINED_TWICE, details, item.id)
    yield from _shared_code(loaded, order, [i for i in wrong if i.status != "not attempted"])


@cache
def unmarkable(release: Release) -> list[Finding]:
    """Format 1 stored a dict or a set as words about it, so any one would pass for any other."""
    details = "this release does not hold the right results of {}. Run `autograder release` again"
    return [
        Finding(Kind.NOT_REGRADED, details.format(exercise.name), exercise.name, holds=True)
        for exercise in release.frozen.exercises
        if any(
            b"an object of type" in case.outputs[0] and not is_plain(case.outputs[0])
            for check in exercise.checks
            for case in check.hidden
        )
    ]


def _newer_python(script: Script, errors: Iterable[Error], problems: Sequence[Problem]) -> str:
    """Returns the version that has the syntax or the function that failed, if it is after ours."""
    unread = []
    for problem in (each for each in problems if each.is_syntax):
        lines = script.modules.get(problem.module, script.source).split("\n")
        unread += lines[max(problem.first - 1, 0) : problem.last][:200]
    text = "\n".join(line[:200] for line in unread)
    versions = [version for version, signs in _NEWER_SYNTAX.items() if signs.search(text)]
    missing = {error.missing for error in (*errors, *(problem.error for problem in problems))}
    for function, version in _NEWER_FUNCTIONS.items():
        module, name = function.split(".")
        if function in missing or (name in missing and f"{module} import *" in script.source):
            versions.append(version)
    return ".".join(map(str, max((v for v in versions if sys.version_info < v), default=())))


def _shared_code(loaded: Loaded, order: Sequence[str], wrong: list[Item]) -> Iterator[Finding]:
    """A function that several wrong ones rely on, and that the reference could not answer for."""
    users: dict[str, list[str]] = {}
    for item in wrong:
        reached = loaded.reached_from(item.id, stop_at=order[: order.index(item.id)])
        for helper in sorted(reached.intersection(loaded.helpers).union(item.unanswered)):
            users.setdefault(helper, []).append(item.id)
    if shared := [helper for helper, names in users.items() if len(names) > 1]:
        helper, names = shared[0], users[shared[0]]
        details = (
            f"{listed(names)} rely on {printable(helper)}, "
            "so one slip may have cost points more than once"
        )
        yield from (Finding(Kind.SHARED_CODE, details, name) for name in names[1:])
