"""The decisions that apply to one student, and what they do to items and findings."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from autograder.gradebook.decisions import ACCEPT, EVERYONE, REJECT, Decision
from autograder.gradebook.record import Stamp
from autograder.gradebook.rubrics import with_score
from autograder.model.findings import FOLDER, LATE, PART_B, SHEET, TOTAL, Finding, Kind
from autograder.model.points import Points
from autograder.model.result import Candidate, CellResult, Item, Override, total
from autograder.model.typed import text_id

Scored = TypeVar("Scored", Item, CellResult)


def signature(subject: str) -> str:
    """Short enough for `overrides.csv`, and never taken for a number by a spreadsheet."""
    return subject and "w" + hashlib.sha256(subject.encode()).hexdigest()[:10]


class Decided:
    """A score stands whatever happens. But once the work changes, no decision resolves anything."""

    def __init__(
        self, decisions: Sequence[Decision] = (), stamps: Mapping[str, Stamp] = {}, work: str = ""
    ) -> None:
        self.work, self.earlier = work, stamps
        # A student's own line beats the line for everyone, and a later word beats an earlier.
        self.decisions = sorted(decisions, key=lambda decision: decision.student != EVERYONE)
        self.scores: dict[str, Decision] = {}
        for decision in (each for each in self.decisions if each.is_score):
            old = self.scores.get(decision.item, decision)
            is_more_exact = old.student == EVERYONE and decision.student != EVERYONE
            # The review page changes a score by adding a line, so that this can be undone.
            if old.key != decision.key and not is_more_exact and not (old.when or decision.when):
                raise decision.refusal(f"{decision.item} is already overridden. Keep one line.")
            self.scores[decision.item] = decision
        self.rulings = {d.item: d for d in self.decisions if not d.is_score}
        self.automatic: dict[str, Points] = {}
        self.texts: dict[str, str] = {}  # What was typed, where a decision is about just that.

    def without_rulings_on_files(self) -> "Decided":
        """For a version of the work that they were not about."""
        kept = [d for d in self.decisions if d.is_score or d.reading or d.item in (FOLDER, LATE)]
        other = Decided(kept, self.earlier, self.work)
        other.automatic, other.texts = self.automatic, self.texts
        return other

    def is_current(self, decision: Decision) -> bool:
        if decision.work:
            return decision.work == signature(self.subject_of(decision.item))
        stamp = self.earlier.get(decision.key)
        return stamp is None or stamp.work in ("", self.subject_of(decision.item))

    def subject_of(self, item: str) -> str:
        return self.texts.get(item, self.work)

    def look_at(self, answers: Candidate) -> dict[str, str]:
        """Ties decisions to these answers' text. Returns how a TA has said to read some of them."""
        readings = {name: d for name, d in self.rulings.items() if d.reading}
        for item in answers.items:
            for cell in (c for c in item.cells if item.kind == "written" or c.name in readings):
                self.texts[cell.name] = text_id(cell.typed)
        return {name: d.reading for name, d in readings.items() if self.is_current(d)}

    def ruling(self, item: str) -> str | None:
        decision = self.rulings.get(item)
        return str(decision.value) if decision and self.is_current(decision) else None

    def settles(self, item: str) -> bool:
        return self.resolves(Finding(Kind.HELD, "", item))

    def resolves(self, finding: Finding, question: str | None = None) -> bool:
        """`question` holds the cell that the finding is about."""
        about = {finding.item, question, TOTAL, SHEET if finding.item == PART_B else None}
        return any(
            decision.item in about
            and self.is_current(decision)
            and (decision.is_score or finding.kind not in (Kind.GRADER_FAULT, Kind.TO_MARK))
            and (decision.student != EVERYONE or finding.item != FOLDER)
            for decision in (*self.scores.values(), *self.rulings.values())
        )

    def withholds(self, item: str, findings: Sequence[Finding]) -> bool:
        """For `part_b` and `release`: might those answers be for other questions?"""
        if ruling := self.ruling(item):
            return ruling == REJECT
        is_accepted = self.ruling(TOTAL) == ACCEPT or (item == PART_B and self.ruling(SHEET))
        doubts = (f.item for f in findings if f.kind in (Kind.HELD, Kind.WRONG_RELEASE))
        return not is_accepted and item in doubts

    def scored(self, item: Item) -> Item:
        if item.kind == "written":  # A score for another text says nothing about this one.
            if item.id not in self.scores or not self.is_current(self.scores[item.id]):
                return item
            item = self._set(item, item.id)
            return with_score(item, item.score)
        if any(cell.name in self.scores and cell.name != item.id for cell in item.cells):
            cells = tuple(
                self._set(cell, cell.name) if cell.name != item.id else cell for cell in item.cells
            )
            item = replace(item, cells=cells, score=total(cells))
        return self._set(item, item.id)

    def override(self, name: str, automatic: Points) -> tuple[Points, Override | None]:
        decision = self.scores.get(name)
        if decision is None or isinstance(decision.value, str):
            return automatic, None
        self.automatic[name] = automatic
        return decision.value, Override(automatic, decision.reason)

    def outdated(self) -> Iterator[Finding]:
        """Call this once the scores have been set."""
        for name, automatic in self.automatic.items():
            decision = self.scores[name]
            was = self.earlier.get(decision.key, Stamp("")).automatic_score
            if (
                was is not None
                and name not in self.texts
                and automatic not in (was, decision.value)
            ):
                details = (
                    f"{name} was set to {decision.value} when it earned {was}, "
                    f"but it now earns {automatic}"
                )
                yield Finding(Kind.OLD_OVERRIDE, details, name)

    def lapsed(self) -> Iterator[Finding]:
        """Without these words a mark would change, and no other finding need say so."""
        for item, decision in self.rulings.items():
            if (
                not self.is_current(decision)
                and item != FOLDER
                and (item == SHEET or decision.value == REJECT)
            ):
                details = f"the work has changed since the decision `{item},{decision.value}`"
                yield Finding(
                    Kind.OLD_OVERRIDE, details, PART_B if item == SHEET else item, holds=True
                )

    def stamps(self) -> dict[str, Stamp]:
        stamps = {}
        for decision in (d for d in self.decisions if d.student != EVERYONE or not d.is_score):
            subject = self.subject_of(decision.item)
            new = Stamp(subject, self.automatic.get(decision.item) if decision.is_score else None)
            old = self.earlier.get(decision.key, new)
            stamps[decision.key] = Stamp(old.work or subject, old.automatic_score)
        return stamps

    def _set(self, scored: Scored, name: str) -> Scored:
        score, override = self.override(name, scored.score)
        return replace(scored, score=score, override=override) if override else scored
