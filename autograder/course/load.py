"""Finds the course that a command is run in."""

from pathlib import Path

from autograder import BUNDLED
from autograder.errors import UserError
from autograder.model.assignment import PUBLIC, SECRET, Assignment, load_assignment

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


def load_from_course(name: str, near: Path = Path()) -> Assignment:
    root = course_root(near)
    if name not in (names := assignment_names(root)):
        raise UserError(f"There is no assignment called {name}. There are: {', '.join(names)}.")
    return load_assignment(root, name)
