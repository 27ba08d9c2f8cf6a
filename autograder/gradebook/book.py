"""The whole class: applies the roster and the decisions to every stored result."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from autograder.gradebook.deadline import Deadline
from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import EVERYONE, REJECT, Decision, Overrides
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.lateness import Lateness
from autograder.gradebook.manifest import Manifest
from autograder.gradebook.members import Member, class_list
from autograder.gradebook.ownership import ownership_findings
from autograder.gradebook.record import ClassRecord, ManifestRow, Stamp, Standing
from autograder.gradebook.results import ResultStore
from autograder.gradebook.roster import Person, Roster
from autograder.gradebook.sheets import Sheets
from autograder.gradebook.versions import Versions
from autograder.model.findings import ANONYMOUS, FOLDER, Finding, Kind


class Gradebook:
    def __init__(
        self,
        store: ResultStore,
        manifest: Manifest,
        roster: Roster,
        overrides: Overrides,
        earlier: ClassRecord,
        deadline: Deadline | None,
        downloaded: datetime,
        doubts: Mapping[Person, str],
    ) -> None:
        """`doubts` says why a person with no work here may have some elsewhere."""
        self.store, self.manifest, self.roster, self.doubts = store, manifest, roster, doubts
        self.earlier, self.deadline, self.downloaded = earlier, deadline, downloaded
        self._on_people: list[Decision] | None = None
        self._settled: set[Member] | None = None
        self._apply(overrides)

    def deciding(self, overrides: Overrides) -> "Gradebook":
        """The same class with other decisions. Only what they change is worked out again."""
        other = copy.copy(self)
        other._apply(overrides)
        return other

    def _apply(self, overrides: Overrides) -> None:
        self.overrides = overrides
        on_people = [each for each in overrides.decisions if each.item in (FOLDER, ANONYMOUS)]
        if on_people != self._on_people:
            self._on_people, self._settled = on_people, None
            self.people = class_list(
                self.manifest.today, self.manifest.kept, self.roster, on_people
            )
            self.lateness = Lateness(self.deadline, self.people, self.downloaded)
            self.before = self._earlier_standings(self.earlier)
            self._sheets = Sheets(self.store.release, self.people)
            self._replaced = self._replaced_work()
        self.decided = self._decisions_by_member()
        ruled = {member: decided for member, decided in self.decided.items() if decided.decisions}
        if (settled := {m for m in ruled if ruled[m].settles(FOLDER)}) != self._settled:
            self._settled, self.about = settled, ownership_findings(self.people, self.decided)
            for owner, finding in self._about_downloads():
                self.about[owner].append(finding)
        self._versions = Versions(self.store, self._sheets, self.lateness, overrides)
        self.standings: dict[str, Standing] = {}
        self.left_out: list[Member] = []
        for member, decided in ruled.items():
            if decided.ruling(FOLDER) == REJECT:
                if member.person:
                    problem = f"{member.student} is on the roster, so they cannot be left out."
                    raise decided.rulings[FOLDER].refusal(problem)
                self.left_out.append(member)
                self.standings[member.student] = Standing(None, {}, decided.stamps())

    @property
    def members(self) -> list[Member]:
        return [member for member in self.people.members if member not in self.left_out]

    def final_mark(self, member: Member) -> FinalMark:
        findings = [*self.about[member], *self.lateness.findings(member)]
        final = self._versions.best_mark(member, findings, self.decided[member])
        stamps = self.decided[member].stamps()
        self.standings[member.student] = Standing(final.score, final.scores, stamps)
        return replace(final, keys_withheld=self.lateness.is_open)

    def record(self, prefix: str, column: str) -> ClassRecord:
        owners: dict[ManifestRow, list[str]] = defaultdict(list)
        # A page can hold the reason for a decision on one member, which the others should not see.
        for member in sorted(self.people.members, key=lambda m: len(self.decided[m].decisions)):
            for row in member.rows:
                owners[row] += [] if member in self.left_out else [member.student]
        manifest = tuple(replace(row, members=(*students,)) for row, students in owners.items())
        release = self.store.release.frozen.id
        replaced = tuple(
            replace(row, members=tuple(member.student for member in members))
            for row, members in self._replaced.items()
        )
        return ClassRecord(
            ClassRecord.FORMAT, release, prefix, manifest, self.standings, replaced, column
        )

    def _replaced_work(self) -> dict[ManifestRow, list[Member]]:
        left = [row for member in self.people.members for row in member.rows]
        rows = self.manifest.replaced_after(left)
        return {row: members for row in rows if (members := self.people.with_partners(row.name))}

    def _about_downloads(self) -> Iterator[tuple[Member, Finding]]:
        """Where a student's work has come in two downloads, the other may be the one meant."""
        for row in self.manifest.passed_over:
            for member in self.people.with_partners(row.name):
                details = f"today's {row.path} is empty or already replaced, so it does not count"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER)
        for member in self.people.members:
            if member.person and member.person in self.doubts and not member.rows:
                yield member, Finding(Kind.MISSING, self.doubts[member.person], FOLDER, holds=True)
        for member, old in ((m, old) for old, members in self._replaced.items() for m in members):
            if lost := set(old.parts).difference(*(row.parts for row in member.works)):
                details = f"their new work has no {min(lost)}, but the work that it replaced had"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER, holds=True)
            elif all(row.score < old.score for row in member.works):
                details = f"their new work replaced {old.path}, which earned {old.score}"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER)

    def _earlier_standings(self, earlier: ClassRecord) -> dict[Member, Standing]:
        """With a new prefix, roster or folder, the same student can have a new name."""
        by_path = {row.path: member for member in self.people.members for row in member.rows}
        was = {
            student: by_path.get(row.path) for row in earlier.manifest for student in row.members
        }
        found: dict[Member, Standing] = {}
        for student, standing in earlier.standings.items():
            member = self.people.find(student) or was.get(student)
            if member and (member.student == student or member not in found):
                found[member] = standing
        return found

    def _decisions_by_member(self) -> dict[Member, Decided]:
        own: dict[Member, list[Decision]] = defaultdict(list)
        for_everyone = [each for each in self.overrides.decisions if each.student == EVERYONE]
        for decision in (each for each in self.overrides.decisions if each.student != EVERYONE):
            if not (members := self.people.all_named(decision.student)):
                raise decision.refusal(
                    f"there is no student called {decision.student!r}. For everyone, write *."
                )
            for member in members:
                own[member].append(decision)
        # A ruling for everyone was made on the work that was there, and not on any that came later.
        applied = (
            {key for each in self.before.values() for key in each.stamps} if for_everyone else ()
        )
        unseen = {each.key: Stamp("other work") for each in for_everyone if each.key in applied}
        decided = {}
        for member in self.people.members:
            stamps = unseen | (self.before[member].stamps if member in self.before else {})
            decisions = for_everyone + own[member] if member.works else own[member]
            decided[member] = Decided(decisions, stamps, member.work_digest)
        return decided
