"""`verify --mutants`: changes the reference in small ways, to see which changes the checks miss.

Mutation libraries run a test command for each mutant and know nothing of NumPy's axes. Here a
mutant is one more submission, checked in milliseconds.
"""

import ast
import copy
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from autograder.course.audit.solutions import Bench
from autograder.course.audit.verify import FITS_TOGETHER, Audit
from autograder.course.lint import faults
from autograder.course.release.build import draw
from autograder.errors import UserError
from autograder.model.assignment import Assignment
from autograder.model.release import Exercise, Release
from autograder.model.stubs import Stubs
from autograder.parallel import run_all
from autograder.sandbox.changes import changes
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.sandbox.launch import Launcher

EQUIVALENTS = "equivalent-mutants.toml"


@dataclass(frozen=True)
class Mutant:
    function: str
    change: str
    source: str


def verify(assignment: Assignment, seed: str) -> Iterator[Audit]:
    if found := faults.find(assignment):
        yield Audit(FITS_TOGETHER, found)
        return
    frozen, _ = draw(assignment, "verify", seed, pool_size=1, with_figures=False)
    release = Release(frozen, assignment)
    with best_launcher(release.program()) as launch:
        yield from survey(release, launch)


def survey(release: Release, launch: Launcher) -> Iterator[Audit]:
    path, bench = release.assignment.secret_folder / EQUIVALENTS, Bench(release, launch)
    try:
        reasons = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} cannot be read: {error}") from error
    exercises = release.frozen.exercises
    outcomes = run_all(partial(_survivors, bench), exercises)
    for name, (count, alive) in zip(release.frozen.functions, outcomes, strict=True):
        known = reasons.get(name, {})
        yield Audit(
            f"{name}: {count} mutants, {count - len(alive)} caught, "
            f"{sum(bool(known.get(change)) for change in alive)} equivalent",
            [f'survived: "{change}"' for change in alive if not known.get(change)]
            + [f'listed, but did not survive: "{c}"' for c in known if c not in alive],
        )


def _survivors(bench: Bench, exercise: Exercise) -> tuple[int, list[str]]:
    """How many mutants there are, and the changes that no check notices."""
    made = list(mutants(bench.release.assignment.reference(), exercise.name))
    return len(made), [each.change for each in made if bench.passes(each.source, exercise)]


def mutants(source: str, function: str) -> Iterator[Mutant]:
    target = Stubs(source).definitions.get(function)
    if target is None:
        return
    parts = target.body if isinstance(target, ast.ClassDef) else [target]
    functions = [part for part in parts if isinstance(part, ast.FunctionDef)]
    nodes = (
        (node, [each.arg for each in part.args.args if each.arg != "self"])
        for part in functions
        for statement in part.body[bool(ast.get_docstring(part)) :]
        for node in ast.walk(statement)
    )
    seen = set()
    for node, arguments in nodes:
        for changed in changes(node, arguments):
            # Seeding the copy's memo puts the changed node where the old one stood.
            mutated = ast.unparse(copy.deepcopy(target, {id(node): changed}))
            lines = zip(ast.unparse(target).split("\n"), mutated.split("\n"), strict=True)
            change = next((new.strip() for old, new in lines if old != new), None)
            if change and mutated not in seen:
                seen.add(mutated)
                yield Mutant(function, change, f"{source}\n\n{mutated}\n")
