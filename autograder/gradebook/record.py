"""`MARKS/record`: what is known of a class. The pages and spreadsheets are made from it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

import msgspec

from autograder.gradebook.decisions import Decision
from autograder.model.points import Points
from autograder.submission.search import Place

RECORD_FILE = "record/class.json"
UNKNOWN_WORK = "format-1-"  # Starts the digest of work that was marked before digests were kept.
# Copies of what `grade` was last given.
ROSTER_FILE = "record/roster.csv"
GROUPS_FILE = "record/groups.txt"
DEADLINE_FILE = "record/deadline.toml"


class Version(msgspec.Struct, frozen=True, array_like=True):
    """A submission as it stood after one push or upload."""

    time: str  # In ISO 8601. With no offset, it is by the deadline's clock. Empty if it is unknown.
    commit: str = ""
    digest: str = ""  # Empty if it was not collected.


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
    members: tuple[str, ...] = ()  # The first one's page is the one that a group is sent.
    team: tuple[str, ...] = ()  # Who the platform says that the group is.
    is_a_groups: bool = False  # Though the platform does not say who is in it.
    is_anonymous: bool = False  # Its name is no id that a student would type.
    history: tuple[Version, ...] = ()  # The earliest is first.
    read_at: str = ""  # When that was read, where later pushes may have followed.
    lateness: str = ""  # In the platform's own words.
    platform_penalty: Points | None = None  # Set where the platform applies its own late policy.
    platform_score: Points | None = None  # Where the platform has marked it too.
    feedback_name: str = ""  # In the zip that goes back to the platform.


@dataclass(frozen=True)
class Download:
    """What a platform's source finds."""

    places: dict[ManifestRow, Place | None] = field(default_factory=dict)
    prefix: str | None = None  # Where the platform states it.
    other_versions: dict[ManifestRow, Place] = field(default_factory=dict)  # By path and commit.
    decisions: tuple[Decision, ...] = ()  # That TAs made on the platform.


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
    column: str = ""  # Of Canvas's export, where a TA has named it.


def is_a_time(text: str) -> bool:
    """In ISO 8601 with an offset, and in a year that leaves room to count days from it."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return False
    return time.tzinfo is not None and 1970 < time.year < 9998


def result_file(digest: str) -> str:
    return f"record/results/{digest}.json"


def student_folder(student: str) -> str:
    return f"students/{student}"
