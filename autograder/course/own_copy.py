"""`autograder init`: an instructor's own copy of the course."""

import shutil
from pathlib import Path

from autograder import BUNDLED
from autograder.course.load import ENGINE, engine_course
from autograder.errors import UserError
from autograder.model.assignment import PUBLIC, SECRET
from autograder.output import files_in, write

_PARTS = (
    PUBLIC,
    SECRET,
    "docs",
    "CHANGELOG.md",
    "LICENSE",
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
    draft = folder / ".partial"
    if folder.is_file() or {path.name for path in folder.glob("*")} - {".git", draft.name}:
        raise UserError(f"{folder} is not empty, so it was left alone. Choose a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.rmtree(draft, ignore_errors=True)  # Of a run that was cut short.
    sources = {part: engine_course() / part for part in _PARTS} | {"autograder": ENGINE}
    for part, source in sources.items():
        for path in files_in(source) if source.is_dir() else [source]:
            if BUNDLED not in path.relative_to(source).parts:
                write(draft / part / path.relative_to(source), path.read_bytes())
    write(draft / "README.md", _README)
    for path in draft.iterdir():
        path.rename(folder / path.name)
    draft.rmdir()
