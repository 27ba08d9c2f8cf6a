"""Whose sheet Part B was answered on, and whether the answers fit a classmate's questions."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from autograder.definitions.typeset import listed
from autograder.gradebook.members import ClassList, Member
from autograder.gradebook.resemblance import fits_by_cell, rarity
from autograder.marking.parts import mark_on_sheet, part_b_score
from autograder.model.findings import PART_B, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Candidate
from autograder.model.typed import AnswerFile, Entry
from autograder.text import comparable

_HONEST_CLASSES = 100  # At most one in this many has any finding by chance.
_LEAST_CLASS = 30
_INNOCENT = (
    "They may have worked together, read from the wrong sheet, or changed their id after answering"
)


class Sheets:
    def __init__(self, release: Release, people: ClassList) -> None:
        self.release, self.people = release, people
        self.users: dict[str, list[Member]] = defaultdict(list)
        picks = []
        for member in people.members:
            typed = member.works[0].typed_id if member.works else ""
            self.users[comparable(typed)].append(member)
            picks.append(release.frozen.picks(typed or member.student))
        # A row for each member, and a column for each pool.
        self.picks = np.array(picks, dtype=int)

    def on_sheet(self, marked: Candidate, student: str) -> Candidate:
        return mark_on_sheet(self.release, marked.answers or AnswerFile(), student)

    def read_as(self, marked: Candidate, readings: Mapping[str, str]) -> Candidate:
        """Marked again, as if these had been typed. So each meets the student's own key."""
        typed = marked.answers or AnswerFile()
        entries = {
            name: Entry(text, typed.entries[name].line)
            for name, text in readings.items()
            if name in typed.entries
        }
        again = mark_on_sheet(
            self.release, replace(typed, entries=typed.entries | entries), marked.sheet_of
        )
        doubts = tuple(finding for finding in marked.findings if finding.kind == Kind.HELD)
        return replace(again, findings=again.findings + doubts)

    def checked(
        self, member: Member, marked: Candidate, fits: dict[str, str]
    ) -> tuple[Candidate, list[Finding]]:
        """The answers on the sheet that they are for, with what a TA should know about that."""
        named = marked.sheet_of
        is_own = not named or member.works_with(self.people.find(named))
        classmate = None if is_own else self._classmate_with(named, member)
        is_own |= not classmate and any(row.is_anonymous for row in member.rows)
        is_blank = not any(cell.typed for cell in marked.part_b_cells)
        if classmate and marked.is_attempted:
            details = f"the answers name {named}, a classmate's id. {self._earns(marked, member)}"
            finding = Finding(Kind.HELD, details, PART_B, holds=True)
            # With nothing to mark on that sheet, their feedback has no cause to show its keys.
            return self._on_own(marked, member) if is_blank else marked, [finding]
        if is_blank:
            return self._on_own(marked, member) if classmate or not named else marked, []
        findings = []
        if not named:
            marked = self._on_own(marked, member)
            cells = [cell for cell in marked.part_b_cells if cell.typed]
            is_doubtful = 2 * sum(cell.status == "right" for cell in cells) <= len(cells)
            earns = f"{part_b_score(marked)} on the sheet of {marked.sheet_of}"
            details = f"Part B names no student. It earns {earns}"
            findings.append(Finding(Kind.NO_ID, details, PART_B, holds=is_doubtful))
        elif not is_own:
            details = f"the answers name {named}. {self._earns(marked, member)}"
            findings.append(Finding(Kind.OTHER_ID, details, PART_B))
        return marked, findings + self._fits_a_classmate(member, marked.sheet_of, fits, is_own)

    def _classmate_with(self, named: str, member: Member) -> Member | None:
        others = [self.people.find(named), *self.users.get(comparable(named), [])]
        return next((other for other in others if other and not member.works_with(other)), None)

    def _has_own_id(self, member: Member) -> bool:
        ids = (row.typed_id or member.student for row in member.works)
        return all(member.works_with(self.people.find(each)) for each in ids)

    def _on_own(self, marked: Candidate, member: Member) -> Candidate:
        """A group may use its own sheet, or any member's."""
        partners = (each.student for each in self.people.with_partners(member.student))
        ids = [*(group.name for group in member.groups), *partners] or [member.student]
        return max((self.on_sheet(marked, each) for each in ids), key=part_b_score)

    def _earns(self, marked: Candidate, member: Member) -> str:
        on_own = part_b_score(self._on_own(marked, member))
        return f"Part B earns {part_b_score(marked)} on that sheet, and {on_own} on their own"

    def _fits_a_classmate(
        self, member: Member, sheet_of: str, fits: dict[str, str], is_own: bool
    ) -> list[Finding]:
        """A right answer on one's own sheet shows nothing, so it is left out."""
        frozen, members = self.release.frozen, self.people.members
        own = frozen.picks(sheet_of)
        counted = {
            name: fit
            for name, fit in fits_by_cell(frozen, fits).items()
            if not (is_own and fit.variants[own[fit.pool]])
        }
        scores, chances = rarity(list(counted.values()), self.picks)
        pairs = max(len(members), _LEAST_CLASS) ** 2
        unlikely = np.flatnonzero(chances[scores] * pairs * _HONEST_CLASSES <= 1).tolist()
        unlikely.sort(key=lambda at: -scores[at])
        found = [at for at in unlikely if not member.works_with(members[at])]
        if frozen.picks_once:
            # Whole sheets are often shared, so where both ids are unknown, neither stands out.
            found = [at for at in found if is_own or self._has_own_id(members[at])]
        if not found:
            return []
        names = listed(members[at].student for at in found[:3])
        theirs = self.picks[found[0]]
        cells = [name for name, fit in counted.items() if fit.variants[theirs[fit.pool]]]
        which = "wrong on their own sheet, and right" if is_own else "right"
        details = (
            f"{len(cells)} answers are {which} on the sheet of {names}: {', '.join(cells[:12])}"
            f"{' and others' if cells[12:] else ''}. Chance is very unlikely. {_INNOCENT}"
        )
        data = {"classmate": members[found[0]].student, "cells": " ".join(cells)}
        return [Finding(Kind.FITS_CLASSMATE, details, PART_B, holds=not is_own, data=data)]
