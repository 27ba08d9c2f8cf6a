"""A plain folder that holds one folder for each student."""

import hashlib
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.record import ManifestRow
from autograder.model.typed import ANSWERS_FILE
from autograder.submission.search import ARCHIVES, DOCUMENTS, MAX_BYTES, file_kind
from autograder.text import printable

_TOOLS = (
    *(".git", ".github", ".idea", ".ipynb_checkpoints", ".venv", ".vscode"),
    *("__MACOSX", "__pycache__"),
)
_MAY_BE_WORK = (*MAX_BYTES, *ARCHIVES, *DOCUMENTS)


def places_in(submissions: Path, source: str) -> dict[ManifestRow, Path | None]:
    """A loose file may be somebody's work, so it gets a row too."""
    if not submissions.is_dir():
        raise UserError(f"{submissions} is not a folder. Give the folder of submissions.")
    places: dict[ManifestRow, Path | None] = {}
    batch = hashlib.sha256(bytes(submissions.resolve())).hexdigest()[:12]
    for path in sorted(submissions.iterdir()):
        name = path.name if printable(path.name) == path.name else ascii(path.name)[1:-1]
        if path.is_symlink() or path.is_dir():
            if name not in _TOOLS:
                places[ManifestRow(name, name, source, batch, is_loose=name.startswith("."))] = path
        elif file_kind(name) in _MAY_BE_WORK and not name.startswith((".", "README")):
            stem = name.rpartition(".")[0] or name
            places[ManifestRow(name, stem, source, batch, is_loose=True)] = path
    is_one_submission = (submissions / ANSWERS_FILE).exists()
    has_students = any(not row.is_loose or row.path.lower().endswith(".zip") for row in places)
    if is_one_submission or not has_students:
        raise UserError(f"{submissions} should hold one folder for each student.")
    return places
