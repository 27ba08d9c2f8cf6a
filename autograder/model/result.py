"""The outcome of marking one submission. Every report and platform reads this and nothing else."""

from collections.abc import Iterable
from typing import Literal

import msgspec

Status = Literal[
    "right",
    "partial",
    "wrong",
    "not attempted",
    "unreadable",
    "crashed",
    "timed out",
    "read",  # Part B in a student's own check: readable, and marked later.
    "held",  # Waiting for a TA's decision.
]


class CheckResult(msgspec.Struct, frozen=True):
    name: str
    claim: str
    points: int
    passed: bool
    passed_public: bool | None  # On the public cases alone; None for a hidden check.
    waived: bool = False  # It failed, but its rule was charged in an earlier function.


class Example(msgspec.Struct, frozen=True):
    """The smallest call that went wrong."""

    call: str
    expected: str
    actual: str


class CellResult(msgspec.Struct, frozen=True):
    name: str
    score: int
    max_score: int
    status: Status
    typed: str = ""
    read_as: str = ""
    message: str = ""
    mistake: str | None = None
    line: int | None = None


class Override(msgspec.Struct, frozen=True):
    automatic_score: int
    reason: str
    decided_on: int | None = None  # The automatic score when this decision was first applied.


class Item(msgspec.Struct, frozen=True):
    id: str
    kind: Literal["code", "hand", "concept"]
    score: int
    max_score: int
    status: Status
    mistake: str | None
    message: str
    title: str = ""
    part: Literal["code", "A", "B"] = "code"
    pending: int = 0  # Points that only the staff run can mark.
    line: int | None = None
    example: Example | None = None
    traceback: tuple[str, ...] = ()
    printed: str = ""
    checks: tuple[CheckResult, ...] = ()
    cells: tuple[CellResult, ...] = ()
    override: Override | None = None
    unanswered: tuple[str, ...] = ()  # Wrong helpers that it calls in a way of its own.


def total(items: Iterable[Item]) -> int:
    return sum(item.score for item in items)


class Note(msgspec.Struct, frozen=True):
    """A problem with a file, rather than with one item."""

    file: str
    line: int | None
    message: str

    @property
    def text(self) -> str:
        # Messages about code name their own line, and a notebook's answers have no line numbers.
        has_line = self.line is not None and self.file.lower().endswith(".txt")
        return f"{self.file}{f', line {self.line}' if has_line else ''}: {self.message}"


class Result(msgspec.Struct, frozen=True):
    format: int
    student: str
    assignment: str
    term: str
    score: int | None  # None only when the grader itself failed.
    max_score: int
    flags: tuple[str, ...]
    items: tuple[Item, ...]
    release: str = ""
    sheet_of: str = ""  # The id that picked the Part B sheet.
    code_file: str = ""
    answers_file: str = ""
    notes: tuple[Note, ...] = ()
    decision: str = ""  # Why a TA accepted a Part B that was held.

    folder: str = ""  # The name of the submission's folder, in a class.

    @property
    def has_work(self) -> bool:
        return bool(self.code_file) or any(cell.typed for item in self.items for cell in item.cells)

    @property
    def pending(self) -> int:
        return sum(item.pending for item in self.items)

    @property
    def covered(self) -> int:
        return self.max_score - self.pending
