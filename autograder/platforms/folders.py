"""A plain folder that holds one folder for each student."""

import hashlib
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.record import ManifestRow
from autograder.model.typed import ANSWERS_FILE
from autograder.submission.search import ARCHIVES, DOCUMENTS, MAX_BYTES, Place, file_kind
from autograder.text import printable

OTHER_VERSIONS = ".versions"  # Where `collect` puts other pushes that may count.
_TOOLS = (
    *(".git", ".github", ".idea", ".ipynb_checkpoints", ".venv", ".vscode"),
    *("__MACOSX", "__pycache__", OTHER_VERSIONS),
)
_MAY_BE_WORK = (*MAX_BYTES, *ARCHIVES, *DOCUMENTS)


def batch_of(submissions: Path) -> str:
    return hashlib.sha256(bytes(submissions.resolve())).hexdigest()[:12]


def may_be_work(name: str, is_folder: bool) -> bool:
    if is_folder:
        return name not in _TOOLS
    return file_kind(name) in _MAY_BE_WORK and not name.startswith((".", "README"))


def places_in(
    submissions: Path, source: str, may_be_empty: bool = False
) -> dict[ManifestRow, Place | None]:
    """A loose file may be somebody's work, so it gets a row too."""
    if not submissions.is_dir():
        raise UserError(f"{submissions} is not a download from Canvas or Moodle. Unpack it first.")
    places: dict[ManifestRow, Place | None] = {}
    batch = batch_of(submissions)
    for path in sorted(submissions.iterdir()):
        name = path.name if printable(path.name) == path.name else ascii(path.name)[1:-1]
        is_folder = path.is_symlink() or path.is_dir()
        if may_be_work(name, is_folder):
            stem = name if is_folder else name.rpartition(".")[0] or name
            is_loose = not is_folder or name.startswith(".")
            places[ManifestRow(name, stem, source, batch, is_loose)] = path
    is_one_submission = (submissions / ANSWERS_FILE).exists()
    has_students = any(not row.is_loose or row.path.lower().endswith(".zip") for row in places)
    if is_one_submission or not (has_students or may_be_empty):
        raise UserError(f"{submissions} should hold one folder for each student.")
    return places
