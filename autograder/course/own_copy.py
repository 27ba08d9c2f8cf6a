"""`autograder init`: an instructor's own copy of the course."""

import shutil
from pathlib import Path

from autograder import BUNDLED
from autograder.course.load import ENGINE, engine_course
from autograder.errors import UserError
from autograder.model.assignment import PUBLIC, SECRET

_PARTS = (
    PUBLIC,
    SECRET,
    "docs",
    "CHANGELOG.md",
    "pyproject.toml",
    ".gitignore",
    ".github/workflows/mark.yml",
)


_README = """# Our course

This repository holds solutions and marks. **Keep it private.**

Install it with `pip install .`, and then follow the [instructor's page](docs/instructor.md) or the
[TA's page](docs/ta.md).
"""


def make_copy(folder: Path) -> None:
    """The engine comes too, so that the staff workflow needs nothing but this repository."""
    if folder.exists() and (not folder.is_dir() or any(p.name != ".git" for p in folder.iterdir())):
        raise UserError(f"{folder} is not empty, so it was left alone. Choose a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    sources = {part: engine_course() / part for part in _PARTS} | {"autograder": ENGINE}
    for part, source in sources.items():
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(
                source, folder / part, ignore=shutil.ignore_patterns("__pycache__", BUNDLED)
            )
        else:
            shutil.copyfile(source, folder / part)
    (folder / "README.md").write_text(_README, encoding="utf-8")
