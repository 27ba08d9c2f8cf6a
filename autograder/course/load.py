"""Finds the course that a command is run in, and loads an assignment with its settings."""

import difflib
import sys
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from autograder import BUNDLED
from autograder.errors import UserError
from autograder.model.assignment import (
    COMMON,
    PUBLIC,
    SECRET,
    Assignment,
    author_errors,
    load_assignment,
)
from autograder.model.settings import SETTINGS_FILE, Settings, read_settings
from autograder.sandbox.libraries import modules_of

ENGINE = Path(__file__).parents[1]


def course_root(near: Path = Path()) -> Path:
    """The course that we or `near` are in, or else the one that came with the engine."""
    starts = (Path.cwd(), near.resolve())
    places = (place for start in starts for place in (start, *start.parents))
    # A release's staff folder holds a frozen copy, which is not for editing.
    courses = (p for p in places if (p / PUBLIC).is_dir() and (p / SECRET).is_dir())
    return next((p for p in courses if not (p / "release.json").exists()), engine_course())


def engine_course() -> Path:
    """Inside the package when it was installed from a wheel; beside it in a checkout."""
    return ENGINE / BUNDLED if (ENGINE / BUNDLED).is_dir() else ENGINE.parent


def assignment_names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in (root / PUBLIC).glob("*/handout.md"))


def load_from_course(name: str, near: Path = Path(), settings: Path | None = None) -> Assignment:
    root = course_root(near)
    if name not in (names := assignment_names(root)):
        if (root / PUBLIC / name).is_dir() and name != COMMON:
            raise UserError(f"{PUBLIC}/{name}/handout.md is missing. Write the lesson there.")
        raise UserError(
            f"There is no assignment called {name} in {root}. There are: {', '.join(names)}."
        )
    return load_with_settings(root, name, settings)


def load_with_settings(root: Path, name: str, settings: Path | None = None) -> Assignment:
    path = settings or root / PUBLIC / name / SETTINGS_FILE
    chosen = read_settings(path) if settings or path.exists() else Settings()
    libraries = tuple(dict.fromkeys(_installed_name(each, path) for each in chosen.libraries))
    assignment = load_assignment(root, name, replace(chosen, libraries=libraries))
    _refuse_unknown_items(assignment, path)
    return assignment


def _installed_name(library: str, path: Path) -> str:
    """pip's name for it, such as scikit-learn for `sklearn`."""
    if library.casefold() == "numpy":
        return "numpy"
    if library in sys.stdlib_module_names:
        raise UserError(f"{path}: the standard library is always allowed, so take out {library}.")
    found = [each.name for each in metadata.distributions(name=library)]
    found = found or metadata.packages_distributions().get(library, [])
    if not found:
        raise UserError(f"{path}: {library} is not installed. Run: python -m pip install {library}")
    if library == ENGINE.name or ENGINE.name in modules_of(found[:1]):
        raise UserError(f"{path}: {library} holds the solutions, so marked code cannot have it.")
    return found[0].casefold()


def _refuse_unknown_items(assignment: Assignment, path: Path) -> None:
    with author_errors(assignment.root):
        compile(assignment.stubs.source, assignment.stubs_file, "exec")
    items = assignment.every_item()
    for name in (*assignment.settings.leave_out, *assignment.settings.points):
        if name in Settings.__struct_fields__ and name not in items:
            raise UserError(f"{path}: move the line for {name} above [points].")
        if name not in items:
            close = difflib.get_close_matches(name, items, n=1)
            raise UserError(
                f"{path}: {name} is not a function or a question of {assignment.name}. "
                + (f"Did you mean {close[0]}? " if close else "")
                + f"They are: {', '.join(items)}."
            )
