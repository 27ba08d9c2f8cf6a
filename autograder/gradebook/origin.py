"""`MARKS/record/origin.json`: what the last run was given, so that it can be run again alone."""

import hashlib
import os
from pathlib import Path
from typing import ClassVar

import msgspec

from autograder.errors import UserError
from autograder.gradebook.decisions import OVERRIDES_FILE, Decision, Overrides
from autograder.gradebook.record import ManifestRow
from autograder.model.stored import as_json, read_json

ORIGIN_FILE = "record/origin.json"
JOURNAL_FILE = "record/review.jsonl"  # The review page's own. No command replaces it.


class Origin(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    release: str
    release_from_here: str  # For when the two folders have been moved together.
    overrides: str  # Empty if it is the usual file.
    downloaded: str
    on_the_platform: tuple[Decision, ...]
    passed_over: tuple[ManifestRow, ...]
    work: str  # A digest of all but the decisions.
    decisions: str  # And one of those.

    def release_folder(self, marks: Path) -> Path:
        for folder in (marks.resolve() / self.release_from_here, Path(self.release)):
            if (folder / "staff").is_dir():
                return folder
        raise UserError(f"The release was in {self.release}. Say where it is now, with --release.")

    def overrides_file(self, marks: Path) -> Path:
        return Path(self.overrides) if self.overrides else marks / OVERRIDES_FILE


def read_origin(marks: Path) -> Origin:
    if not (marks / ORIGIN_FILE).exists():
        if (marks / "grades.csv").exists():
            raise UserError(f"{marks} was made by an older version. Run `autograder grade` again.")
        raise UserError(f"{marks} holds no marks. Give the folder that `grade --out` made.")
    return read_json(marks / ORIGIN_FILE, Origin)


def from_here(release: Path, marks: Path) -> str:
    same_drive = release.resolve().anchor == marks.resolve().anchor
    return os.path.relpath(release.resolve(), marks.resolve()) if same_drive else ""


def digest_of(*things: object) -> str:
    return hashlib.sha256(as_json(things)).hexdigest()[:32]


def digest_of_decisions(overrides: Overrides) -> str:
    return digest_of(
        [(each.student, each.key) for each in overrides.decisions + overrides.of_rubrics]
    )
