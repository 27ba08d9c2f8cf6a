"""`MARKS/record`: what is known of a class. The pages and spreadsheets are made from it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import msgspec

from autograder.model.result import Points

RECORD_FILE = "record/class.json"
UNKNOWN_WORK = "format-1-"  # Starts the digest of work that was marked before digests were kept.
ROSTER_FILE = "record/roster.csv"


class ManifestRow(msgspec.Struct, frozen=True, omit_defaults=True):
    """One submission."""

    path: str  # The name of its folder.
    name: str  # The same, without any prefix.
    source: str
    batch: str = ""  # Stands for the folder of submissions that it came in.
    is_loose: bool = False  # A file or a hidden folder, whose name may be nobody's.
    commit: str = ""
    is_fetched: bool = True
    digest: str = ""  # Also the name of its stored result.
    has_work: bool = False
    parts: tuple[str, ...] = ()  # Which of the code and the answers are attempted.
    score: Points = 0  # Before any decision.
    typed_id: str = ""
    other_ids: tuple[str, ...] = ()  # In answer files that do not count.
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Download:
    """What a platform's source finds."""

    places: dict[ManifestRow, Path | None] = field(default_factory=dict)
    prefix: str | None = None  # Where the platform states it.


class Stamp(msgspec.Struct, frozen=True, array_like=True):
    """What a decision was first applied to."""

    work: str  # Empty if that is unknown.
    automatic_score: Points | None = None


class Standing(msgspec.Struct, frozen=True, omit_defaults=True):
    """One student, as the last run left them."""

    score: Points | None
    scores: dict[str, Points]  # By item.
    stamps: dict[str, Stamp] = {}  # By `Decision.key`.


class ClassRecord(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    release: str
    prefix: str = ""
    manifest: tuple[ManifestRow, ...] = ()
    standings: dict[str, Standing] = {}
    replaced: tuple[ManifestRow, ...] = ()  # Each has the batch of the work that replaced it.


def result_file(digest: str) -> str:
    return f"record/results/{digest}.json"


def student_folder(student: str) -> str:
    return f"students/{student}"
