"""The whole class: applies the roster and the decisions to every stored result."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import EVERYONE, REJECT, Decision, Overrides
from autograder.gradebook.final import final_mark
from autograder.gradebook.manifest import Manifest
from autograder.gradebook.members import Member, class_list
from autograder.gradebook.ownership import ownership_findings
from autograder.gradebook.record import ClassRecord, ManifestRow, Stamp, Standing
from autograder.gradebook.results import ResultStore
from autograder.gradebook.roster import Roster
from autograder.gradebook.sheets import Sheets
from autograder.marking.mark import mark
from autograder.model.final_mark import FinalMark
from autograder.model.findings import FILES, FOLDER, Finding, Kind
from autograder.model.result import Result
from autograder.sandbox.launch import Unconfined
from autograder.submission.files import Submission


class Gradebook:
    def __init__(
        self,
        store: ResultStore,
        manifest: Manifest,
        roster: Roster,
        overrides: Overrides,
        earlier: ClassRecord,
    ) -> None:
        self.store, self.manifest, self.overrides = store, manifest, overrides
        self.people = class_list(manifest.today, manifest.kept, roster, overrides.decisions)
        self.before = self._earlier_standings(earlier)
        self.decided = self._decisions_by_member()
        self.standings: dict[str, Standing] = {}
        self.left_out: list[Member] = []
        for member, decided in self.decided.items():
            if decided.ruling(FOLDER) == REJECT:
                if member.person:
                    problem = f"{member.student} is on the roster, so they cannot be left out."
                    raise decided.rulings[FOLDER].refusal(problem)
                self.left_out.append(member)
                self.standings[member.student] = Standing(None, {}, decided.stamps())

    def final_marks(self) -> Iterator[tuple[Member, FinalMark]]:
        """One at a time, so that memory does not grow with the class."""
        release = self.store.release
        about, sheets = ownership_findings(self.people, self.decided), Sheets(release, self.people)
        for owner, finding in self._about_downloads():
            about[owner].append(finding)
        absent = Finding(Kind.MISSING, "there is no submission", FOLDER, "student")
        nothing = {"": replace(mark(release, Submission(), Unconfined), about_files=(absent,))}
        for member in (each for each in self.people.members if each not in self.left_out):
            results = {row.path: self.store.load(row.digest) for row in member.rows}
            for row in member.rows:
                about[member] += self._about(row, results[row.path])
            decided = self.decided[member]
            final = final_mark(
                sheets, member, results or nothing, about[member], decided, self.overrides
            )
            self.standings[member.student] = Standing(final.score, final.scores, decided.stamps())
            yield member, final

    def record(self, prefix: str) -> ClassRecord:
        manifest = tuple(
            replace(row, members=() if member in self.left_out else (member.student,))
            for member in self.people.members
            for row in member.rows
        )
        release = self.store.release.frozen.id
        replaced = tuple(replace(row, members=(owner.student,)) for owner, row in self._replaced)
        return ClassRecord(ClassRecord.FORMAT, release, prefix, manifest, self.standings, replaced)

    @cached_property
    def _replaced(self) -> list[tuple[Member, ManifestRow]]:
        left = [row for member in self.people.members for row in member.rows]
        rows = self.manifest.replaced_after(left)
        return [(member, row) for row in rows if (member := self.people.find(row.name))]

    def _about_downloads(self) -> Iterator[tuple[Member, Finding]]:
        """Where a student's work has come in two downloads, the other may be the one meant."""
        for row in self.manifest.passed_over:
            if member := self.people.find(row.name):
                details = f"today's {row.path} is empty or already replaced, so it does not count"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER)
        for member, old in self._replaced:
            if lost := set(old.parts).difference(*(row.parts for row in member.works)):
                details = f"their new work has no {min(lost)}, but the work that it replaced had"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER, holds=True)
            elif all(row.score < old.score for row in member.works):
                details = f"their new work replaced {old.path}, which earned {old.score}"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER)

    def _about(self, row: ManifestRow, result: Result) -> Iterator[Finding]:
        marked_against = result.provenance.release_digest
        if not row.is_fetched and row.parts:
            details = "the repository could not be collected, so the earlier work was used"
            yield Finding(Kind.NOT_READ, details, FILES, holds=not row.commit)
        if marked_against not in ("", self.store.provenance.release_digest):
            yield Finding(Kind.NOT_REGRADED, f"the release has changed since {row.path} was marked")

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
            member = self.people.find(decision.student)
            if member is None:
                raise decision.refusal(
                    f"there is no student called {decision.student!r}. For everyone, write *."
                )
            own[member].append(decision)
        # A ruling for everyone was made on the work that was there, and not on any that came later.
        applied = {key for standing in self.before.values() for key in standing.stamps}
        unseen = {each.key: Stamp("other work") for each in for_everyone if each.key in applied}
        decided = {}
        for member in self.people.members:
            stamps = unseen | (self.before[member].stamps if member in self.before else {})
            decisions = for_everyone + own[member] if member.works else own[member]
            decided[member] = Decided(decisions, stamps, member.work_digest)
        return decided
