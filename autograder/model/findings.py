"""What a person should know about a submission, as data. A flag is a finding in words."""

from enum import StrEnum
from typing import Literal

import msgspec

from autograder.text import printable

# What a finding or a decision can be about, beside a function, a question or a cell.
FOLDER = "folder"  # Whose work it is.
FILES = "files"  # Work that was not read.
CODE, ANSWERS = "code", "answers"  # Which file holds them.
WRITTEN = "written answers"
RELEASE = "release"
PART_B, SHEET = "part_b", "sheet"
LATE = "late"  # By how many days.
ANONYMOUS = "anonymous"  # Whether work with no name belongs to the id that was typed in it.
TOTAL = "total mark"  # Not just "total", which can be the name of a function.


class Kind(StrEnum):
    MISSING = "missing"
    NO_CODE = "no code"
    NOT_STARTED = "not started"
    NO_ANSWERS = "no answers"
    NOT_READ = "not read"
    TWO_FILES = "two files"
    DEFINED_TWICE = "defined twice"
    SHARED_CODE = "shared code"
    NOT_LOADED = "code did not all load"
    NEWER_PYTHON = "newer Python"
    TIMED_OUT = "timed out"
    REFUSED = "refused"
    NO_POINTS = "0 for code"
    TOO_SLOW = "too slow to mark"
    ANSWER_FILE = "answer file"
    UNREADABLE = "unreadable"
    WRONG_RELEASE = "wrong release"
    TO_MARK = "written answer"
    HELD = "held"
    NO_ID = "no id"
    OTHER_ID = "other id"
    FITS_CLASSMATE = "fits a classmate's questions"
    UNKNOWN = "unknown"
    TWO_SUBMISSIONS = "two submissions"
    UNKNOWN_TIME = "unknown time"
    NOT_DUE = "not due"
    LATE = "late"
    OLD_OVERRIDE = "old override"
    NOT_REGRADED = "not regraded"
    GRADER_FAULT = "grader fault"


class Finding(msgspec.Struct, omit_defaults=True):
    kind: Kind
    details: str  # For people to read. Programs use the other fields.
    item: str = TOTAL  # A decision on this resolves it.
    audience: Literal["staff", "student"] = "staff"  # Staff see both.
    holds: bool = False  # The mark is pending until it is resolved.
    data: dict[str, str] = {}

    def __post_init__(self) -> None:
        self.details = printable(self.details, 700)

    @property
    def is_a_doubt(self) -> bool:
        """It holds the mark for a decision, and not just until a written answer is marked."""
        return self.holds and self.kind != Kind.TO_MARK

    @property
    def flag(self) -> str:
        return f"{self.kind}: {self.details}"
