"""The outcome of marking one submission."""

from collections.abc import Iterable
from typing import ClassVar, Literal

import msgspec

from autograder.model.findings import ANSWERS, CODE, Finding
from autograder.model.points import Points, added
from autograder.model.typed import AnswerFile

Status = Literal[
    "right",
    "partial",
    "wrong",
    "not attempted",
    "unreadable",
    "crashed",
    "timed out",
    "read",  # Part B in a student's own check: readable, and marked later.
    "held",  # Not counted, because it may be for other questions.
    "to mark",  # A written answer that no person has marked yet.
]


class CheckResult(msgspec.Struct, frozen=True):
    name: str
    claim: str
    points: Points
    passed: bool
    passed_public: bool | None  # On the public cases alone; None for a hidden check.


class Example(msgspec.Struct, frozen=True):
    """The smallest call that went wrong."""

    call: str
    expected: str
    actual: str


class Reason(msgspec.Struct, frozen=True):
    """Why a function lost some of its points. With no points, it is a remark."""

    message: str
    points: Points = 0
    check: str = ""  # The first that it made fail.
    mistake: str | None = None
    example: Example | None = None
    traceback: tuple[str, ...] = ()


class Override(msgspec.Struct, frozen=True):
    automatic_score: Points
    reason: str


class CellResult(msgspec.Struct, frozen=True):
    name: str
    score: Points
    max_score: Points
    status: Status
    typed: str = ""
    read_as: str = ""
    message: str = ""
    mistake: str | None = None
    line: int | None = None
    override: Override | None = None


class Tick(msgspec.Struct, frozen=True):
    """One item of a rubric, for one answer."""

    text: str
    points: Points
    is_met: bool


class Item(msgspec.Struct, frozen=True):
    id: str
    kind: Literal["code", "hand", "concept", "written"]
    score: Points
    max_score: Points
    status: Status
    mistake: str | None
    message: str
    title: str = ""
    part: Literal["code", "A", "B", "W"] = "code"
    later: Points = 0  # Points that only the staff run can mark.
    line: int | None = None
    example: Example | None = None
    traceback: tuple[str, ...] = ()
    printed: str = ""
    checks: tuple[CheckResult, ...] = ()
    cells: tuple[CellResult, ...] = ()
    override: Override | None = None
    stood_in: tuple[str, ...] = ()  # Wrong helpers that the judge answered for.
    unanswered: tuple[str, ...] = ()  # Wrong helpers that it calls in a way of its own.
    diagnosis: str | None = None  # When or how the code goes wrong, as runs of it have shown.
    reasons: tuple[Reason, ...] = ()  # `message` joins these, and `example` is the first one's.
    working: str = ""  # How the rule for code gives this score, unless the reasons show that.
    code: str = ""  # Where it lost points: the student's own lines, numbered. `line` has a `>`.
    ticks: tuple[Tick, ...] = ()

    @property
    def explanation(self) -> tuple[Reason, ...]:
        """Code that never ran has only a message."""
        whole = Reason(self.message, 0, "", self.mistake, self.example, self.traceback)
        return self.reasons or (whole,)

    def claim_of(self, reason: Reason) -> str:
        """What its check asks for, unless its message says so already."""
        claim = next((check.claim for check in self.checks if check.name == reason.check), "")
        return "" if claim in reason.message else claim

    @property
    def covered(self) -> Points:
        return added([self.max_score, -self.later])

    @property
    def handed_in_as(self) -> str:
        return CODE if self.part == "code" else ANSWERS


def total(parts: Iterable[Item | CellResult]) -> Points:
    return added(part.score for part in parts)


class Note(msgspec.Struct, frozen=True):
    """For the student: a problem in a file, rather than in one item."""

    file: str
    line: int | None
    message: str

    @property
    def text(self) -> str:
        # Messages about code name their own line, and a notebook's answers have no line numbers.
        has_line = self.line is not None and self.file.lower().endswith(".txt")
        return f"{self.file}{f', line {self.line}' if has_line else ''}: {self.message}"


RUN_TO_ITS_END = " run to its end"  # It is also in decisions that were made on such results.


class Candidate(msgspec.Struct, frozen=True, omit_defaults=True):
    """The marks that one file earns, for its code or for its answers."""

    file: str
    items: tuple[Item, ...]
    notes: tuple[Note, ...] = ()
    findings: tuple[Finding, ...] = ()
    answers: AnswerFile | None = None  # Kept so that a TA can choose another sheet.
    sheet_of: str = ""  # The id that picked the sheet.
    with_scratch: bool = False  # It was run whole, as Python would run it.
    to_the_end: bool = False  # Only in stored results of 0.2.0, which kept that run as a rival.
    source: str = ""  # For a TA to read.

    @property
    def name(self) -> str:
        return self.file + RUN_TO_ITS_END if self.to_the_end else self.file

    @property
    def is_attempted(self) -> bool:
        return any(item.status != "not attempted" for item in self.items)

    @property
    def part_b_cells(self) -> list[CellResult]:
        return [cell for item in self.items if item.part == "B" for cell in item.cells]


class Provenance(msgspec.Struct, frozen=True):
    """What made a result. It is reused while all of these are unchanged. Empty is unknown."""

    engine: str = ""
    engine_digest: str = ""  # Of its code, with the versions of Python and NumPy.
    release_digest: str = ""
    submission_digest: str = ""


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """What a release makes of a submission. It does not say whose work that is."""

    FORMAT: ClassVar[int] = 1

    format: int
    provenance: Provenance = Provenance()
    # The first of each is the one that counts, unless a TA chooses another.
    code: tuple[Candidate, ...]
    answers: tuple[Candidate, ...]
    about_files: tuple[Finding, ...] = ()
    # For each Part B cell, the variants whose key is what was typed, as bits in hexadecimal.
    fits: dict[str, str] = {}

    @property
    def items(self) -> tuple[Item, ...]:
        return self.code[0].items + self.answers[0].items

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.code[0].notes + self.answers[0].notes

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.about_files + self.code[0].findings + self.answers[0].findings

    @property
    def code_file(self) -> str:
        return self.code[0].file

    @property
    def answers_file(self) -> str:
        return self.answers[0].file

    @property
    def sheet_of(self) -> str:
        return self.answers[0].sheet_of

    @property
    def has_work(self) -> bool:
        """Is there work, or something unread that may be work?"""
        is_attempted = self.code[0].is_attempted or self.answers[0].is_attempted
        return is_attempted or any(finding.holds for finding in self.findings)

    @property
    def score(self) -> Points:
        return total(self.items)

    @property
    def later(self) -> Points:
        return added(item.later for item in self.items)

    @property
    def covered(self) -> Points:
        return added(item.covered for item in self.items)
