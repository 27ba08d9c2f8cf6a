"""Audits the checks, by marking right and wrong code through the same sandbox as a student's."""

import ast
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from autograder.course.audit import specimens
from autograder.definitions.checks import Mistake
from autograder.hints.explain import explain
from autograder.marking.code import mark_code
from autograder.marking.right_code import called_from
from autograder.marking.trials import Runner
from autograder.model.assignment import Assignment, author_errors
from autograder.model.release import Exercise, FrozenCheck, Release
from autograder.model.result import Item
from autograder.model.stubs import Stubs
from autograder.parallel import run_all
from autograder.sandbox.launch import Launcher
from autograder.sandbox.session import Session, Way
from autograder.submission.files import Script

_NO_WORK = (
    "0",
    "1",
    "None",
    "''",
    "[]",
    "{}",
    "given",
    "given[0]",
    "given[1]",
    "given[-1]",
    "given[0][-1]",
)


@dataclass(frozen=True)
class Bench:
    release: Release
    launch: Launcher

    def mark(self, source: str, only: Container[str] | None = None) -> dict[str, Item]:
        marked = mark_code(self.release, Script("specimen.py", source), self.launch, only, explain)
        return {item.id: item for item in marked.items}

    def passes(self, source: str, exercise: Exercise) -> bool:
        """Much quicker than marking, which would also diagnose a failure."""
        with Session(self.launch, self.release.program(source)) as session:
            runner = Runner(self.release, exercise, session, Way())
            checks = (runner.outcomes(c, c.public + c.hidden) for c in exercise.checks)
            return not any(fault for each in checks for _, fault in each) and not runner.changed


def right_solution_faults(*benches: Bench) -> Iterator[str]:
    assignment = benches[0].release.assignment
    benches = (*benches, Bench(_with_the_ladder_scored(benches[0].release), benches[0].launch))
    sources = {"solution": assignment.reference(), **assignment.styles()}
    for name, source in sources.items():
        for item in (item for bench in benches for item in bench.mark(source).values()):
            if item.status != "right" or not all(check.passed for check in item.checks):
                yield f"{name}.py: {_describe(item)}"


def _with_the_ladder_scored(release: Release) -> Release:
    """Right code never climbs the ladder, but it must be able to."""

    def scored(check: FrozenCheck) -> FrozenCheck:
        return replace(check, public=check.public_ladder, hidden=check.hidden_ladder)

    exercises = (replace(e, checks=tuple(map(scored, e.checks))) for e in release.frozen.exercises)
    return Release(replace(release.frozen, exercises=tuple(exercises)), release.assignment)


def stub_faults(staff: Bench) -> Iterator[str]:
    assignment = staff.release.assignment
    stubs = Stubs(staff.release.frozen.stubs)
    for exercise in staff.release.frozen.exercises:
        stubs.definitions[exercise.name].body.append(ast.Pass())  # An untouched stub is not run.
    for item in (item for item in staff.mark(ast.unparse(stubs.tree)).values() if item.score):
        line = assignment.stubs.definitions[item.id].lineno
        yield (
            f"{assignment.place(assignment.stubs_file, line)}: the stub {item.id} earns "
            f"{item.score} of {item.max_score} with no work. Put `raise NotImplementedError` in "
            "place of its code, or take out the check that it passes."
        )


def no_work_faults(bench: Bench) -> Iterator[str]:
    yield from stub_faults(bench)
    frozen = bench.release.frozen
    sources = {}
    for body in (f"return {value}" for value in _NO_WORK):
        sources[f"`{body}`"] = "".join(
            specimens.with_body("", e.name, body) for e in frozen.exercises
        )
    sources["a table of the public cases"] = specimens.look_up_table(frozen)
    for name, items in zip(sources, run_all(bench.mark, list(sources.values())), strict=True):
        for item in (item for item in items.values() if item.score):
            passed = [check.name for check in item.checks if check.passed] or ["its main check"]
            yield (
                f"{item.id} earns {item.score}/{item.max_score} for {name}. Let {passed[0]} draw "
                "more kinds of input, with more varied results. Use `draw` for that, not `random`."
            )


def mistake_faults(staff: Bench, public: Bench, with_callers: bool = True) -> Iterator[str]:
    places = range(len(staff.release.assignment.declared(Mistake)))
    for found in run_all(partial(_faults_at, staff, public, with_callers), places):
        yield from found


def _faults_at(staff: Bench, public: Bench, with_callers: bool, place: int) -> list[str]:
    assignment = staff.release.assignment
    with author_errors(assignment.root):
        return list(_faults_of(assignment.declared(Mistake)[place], staff, public, with_callers))


def _faults_of(mistake: Mistake, staff: Bench, public: Bench, with_callers: bool) -> Iterator[str]:
    assignment = staff.release.assignment
    own = mistake.function.__name__
    label = f"{assignment.place_of(own)}: {own}"
    source = specimens.with_mistake(assignment, assignment.reference(), mistake)
    # A function that never calls the wrong one is just the reference, which has been marked.
    later = assignment.exercises()[assignment.exercises().index(mistake.exercise) :]
    callers = [n for n in later if _may_call(assignment, n, mistake.exercise)]
    items = staff.mark(source, [mistake.exercise, *(callers if with_callers else ())])
    item = items.pop(mistake.exercise)
    (exercise,) = (each for each in staff.release.frozen.exercises if each.name == item.id)
    first = next((check for check in item.checks if not check.passed), None)
    if not next(m.hint for m in exercise.mistakes if m.name == mistake.name):
        yield f"{label}: it has no hint. Give it a docstring."
    if first is None:
        yield f"{label}: no check catches it. Let {mistake.caught_by} draw inputs that show it."
    elif first.name != mistake.caught_by:
        yield f'{label}: another check catches it first. Write caught_by="{first.name}".'
    elif item.mistake != mistake.name:
        named = f"taken for {item.mistake}" if item.mistake else "not named"
        yield (
            f"{label}: it is {named}. It must give a wrong result, unlike any other "
            f"mistake's, on 3 different inputs. A student would read: {item.diagnosis}"
        )
    elif sum(bool(reason.mistake) for reason in item.reasons) > 1:
        yield f"{label}: taken for more than one slip. {item.message}"
    elif first.passed_public is not None:
        on_push = public.mark(source, {mistake.exercise})[mistake.exercise]
        if on_push.mistake != mistake.name:
            yield f"{label}: named {on_push.mistake} in the student's check"
    is_class = isinstance(mistake.function, type)  # The judge cannot answer for one.
    yield from (
        f"{label}: also costs {_describe(i)}"
        for i in items.values()
        if i.status != "right" and not is_class
    )


def _may_call(assignment: Assignment, caller: str, name: str) -> bool:
    is_class = isinstance(assignment.solution[caller], type)
    return is_class or name in called_from(assignment.solution, caller)


def _describe(item: Item) -> str:
    return f"{item.id} scores {item.score}/{item.max_score}. {item.message}"
