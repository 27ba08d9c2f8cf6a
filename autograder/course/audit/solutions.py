"""Audits the checks, by marking right and wrong code through the same sandbox as a student's."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import dropwhile

from autograder.course.audit import specimens
from autograder.definitions.checks import Mistake
from autograder.marking.code import mark_code
from autograder.model.release import Release
from autograder.model.result import Item
from autograder.sandbox.launch import Launcher
from autograder.submission.files import Script

_NO_WORK = ("return 0", "return 1", "return None", "return given[0]", "return given[-1]")


@dataclass(frozen=True)
class Bench:
    release: Release
    launch: Launcher

    def mark(self, source: str, only: Container[str] | None = None) -> dict[str, Item]:
        marked, *_ = mark_code(self.release, Script("specimen.py", source), self.launch, only)
        return {item.id: item for item in marked.items}


def right_solution_faults(*benches: Bench) -> Iterator[str]:
    assignment = benches[0].release.assignment
    sources = {"solution": assignment.reference(), **specimens.styles(assignment)}
    for name, source in sources.items():
        for item in (item for bench in benches for item in bench.mark(source).values()):
            if item.status != "right" or not all(check.passed for check in item.checks):
                yield f"{name}.py: {_describe(item)}"


def no_work_faults(bench: Bench) -> Iterator[str]:
    frozen = bench.release.frozen
    sources = {"the stub": frozen.stubs}
    for body in _NO_WORK:
        sources[body] = ""
        for exercise in frozen.exercises:
            sources[body] = specimens.with_body(sources[body], exercise.name, body)
    sources["a table of the public cases"] = specimens.look_up_table(frozen)
    for name, source in sources.items():
        yield from (f"{name}: {_describe(i)}" for i in bench.mark(source).values() if i.score)


def mistake_faults(staff: Bench, public: Bench, with_callers: bool = True) -> Iterator[str]:
    assignment = staff.release.assignment
    hints = {(e.name, m.name): m.hint for e in staff.release.frozen.exercises for m in e.mistakes}
    for mistake in assignment.declared(Mistake):
        label = f"{mistake.function.__name__} in {mistake.exercise}"
        source = specimens.with_mistake(assignment, assignment.reference(), mistake)
        later = list(dropwhile(mistake.exercise.__ne__, assignment.exercises()))
        items = staff.mark(source, later if with_callers else later[:1])
        item = items.pop(mistake.exercise, None)
        if item is None:
            continue
        first = next((check for check in item.checks if not check.passed), None)
        if not hints[mistake.exercise, mistake.name]:
            yield f"{label}: it has no hint"
        if first is None or first.name != mistake.caught_by:
            yield f"{label}: meant for {mistake.caught_by}, but caught by {first and first.name}"
        elif item.mistake != mistake.name:
            yield f"{label}: named {item.mistake}"
        elif first.passed_public is not None:
            on_push = public.mark(source, {mistake.exercise})[mistake.exercise]
            if on_push.mistake != mistake.name:
                yield f"{label}: named {on_push.mistake} in the student's check"
        yield from (
            f"{label}: also costs {_describe(i)}" for i in items.values() if i.status != "right"
        )


def _describe(item: Item) -> str:
    return f"{item.id} scores {item.score}/{item.max_score}. {item.message}"
