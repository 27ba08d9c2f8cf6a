"""One student's mark, after identity and decisions: `result.json`, which every report reads."""

from typing import ClassVar

import msgspec

from autograder.model.findings import Finding
from autograder.model.points import Points
from autograder.model.result import Item, Note, Override, Provenance


class FinalMark(msgspec.Struct, frozen=True, kw_only=True):
    FORMAT: ClassVar[int] = 2

    format: int
    student: str
    assignment: str
    term: str
    score: Points | None  # None while it is pending.
    max_score: Points  # The scale of the scores here. Each item keeps its own points.
    pending: str  # Why; empty if the mark is final.
    settle_with: str  # A line for overrides.csv that would make it final.
    flags: tuple[str, ...]  # The findings, in words.
    findings: tuple[Finding, ...]  # Those that no decision has resolved.
    items: tuple[Item, ...]
    override: Override | None  # Of the total.
    decisions: tuple[str, ...]  # The reason for each decision that is not a score.
    notes: tuple[Note, ...]
    release: str
    sheet_of: str
    folder: str
    code_file: str
    answers_file: str
    provenance: Provenance
    group: str = ""
    raw_score: Points | None = None  # Before the late penalty.
    days_late: int | None = None  # None if that is not known, or there is no deadline.
    late_penalty: Points = 0
    handed_in_at: str = ""  # By the deadline's clock.
    platform_lateness: str = ""  # In the platform's own words.
    keys_withheld: bool = False  # Somebody may still hand in.

    @property
    def has_work(self) -> bool:
        return any(item.status != "not attempted" for item in self.items)

    @property
    def scores(self) -> dict[str, Points]:
        """By item. A pending mark has none."""
        return {} if self.pending else {item.id: item.score for item in self.items}
