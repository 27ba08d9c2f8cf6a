"""The whole class: applies the roster and the decisions to every stored result."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from autograder.gradebook.deadline import Deadline
from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import EVERYONE, REJECT, Decision, Overrides
from autograder.gradebook.final import final_mark
from autograder.gradebook.lateness import Lateness, Timed
from autograder.gradebook.manifest import Manifest
from autograder.gradebook.members import Member, class_list, row_named
from autograder.gradebook.ownership import ownership_findings
from autograder.gradebook.record import ClassRecord, ManifestRow, Stamp, Standing
from autograder.gradebook.results import ResultStore
from autograder.gradebook.roster import Roster
from autograder.gradebook.sheets import Sheets
from autograder.marking.mark import mark
from autograder.model.final_mark import FinalMark
from autograder.model.findings import FILES, FOLDER, LATE, Finding, Kind
from autograder.model.result import Points, Result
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
        deadline: Deadline | None,
    ) -> None:
        self.store, self.manifest, self.overrides = store, manifest, overrides
        self.people = class_list(manifest.today, manifest.kept, roster, overrides.decisions)
        self.sheets = Sheets(store.release, self.people)
        self.lateness = Lateness(deadline, self.people)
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
        about = ownership_findings(self.people, self.decided)
        for owner, finding in self._about_downloads():
            about[owner].append(finding)
        for member in (each for each in self.people.members if each not in self.left_out):
            final = self._final_mark(member, [*about[member], *self.lateness.findings(member)])
            stamps = self.decided[member].stamps()
            self.standings[member.student] = Standing(final.score, final.scores, stamps)
            yield member, replace(final, keys_withheld=self.lateness.is_open)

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

    def _final_mark(self, member: Member, about: list[Finding]) -> FinalMark:
        decided = self.decided[member]
        timed = {row: self._best_version(member, row) for row in member.rows}
        # Of two submissions that earn the same, the first counts.
        rows = sorted(timed, key=lambda row: timed[row].days_late or 0)
        results = {row.path: self.store.load(timed[row].digest) for row in rows}
        about += [finding for row in rows for finding in self._about(row, results[row.path])]
        final = final_mark(
            self.sheets, member, results or self._nothing, about, decided, self.overrides
        )
        if not (counted := row_named(rows, final.folder)):
            return final
        # Where the code and the answers were handed in apart, the later one decides.
        apart = [row for row in member.works if set(row.parts).isdisjoint(counted.parts)]
        last = max([counted, *apart], key=lambda row: timed[row].days_late or 0)
        final = self.lateness.applied(final, last, timed[last])
        if counted.platform_score not in (None, final.raw_score) and not final.pending:
            details = f"{counted.source} has {counted.platform_score}, so mark it again there"
            finding = Finding(Kind.NOT_REGRADED, details)
            findings, flags = (*final.findings, finding), (*final.flags, finding.flag)
            return replace(final, findings=findings, flags=flags)
        return final

    def _best_version(self, member: Member, row: ManifestRow) -> Timed:
        """Late work never leaves a student worse off. A TA's scores apply to the one that wins."""
        decided = self.decided[member]
        latest, *on_time = self.lateness.candidates(member, row, decided.ruling(LATE))
        if not on_time:
            return latest
        rulings = Decided(list(decided.rulings.values()), decided.earlier, decided.work)

        def earns(timed: Timed) -> Points:
            result = self.store.load(timed.digest)
            final = final_mark(self.sheets, member, {row.path: result}, (), rulings)
            score = self.lateness.applied(final, row, timed).score
            # While the latest is pending, a person has yet to say what it earns.
            return score if score is not None else math.inf if timed is latest else result.score

        return max(*on_time, latest, key=earns)

    @cached_property
    def _nothing(self) -> dict[str, Result]:
        absent = Finding(Kind.MISSING, "there is no submission", FOLDER, "student")
        blank = mark(self.store.release, Submission(), Unconfined)
        return {"": replace(blank, about_files=(absent,))}

    @cached_property
    def _replaced(self) -> dict[ManifestRow, list[Member]]:
        left = [row for member in self.people.members for row in member.rows]
        rows = self.manifest.replaced_after(left)
        return {row: members for row in rows if (members := self.people.with_partners(row.name))}

    def _about_downloads(self) -> Iterator[tuple[Member, Finding]]:
        """Where a student's work has come in two downloads, the other may be the one meant."""
        for row in self.manifest.passed_over:
            for member in self.people.with_partners(row.name):
                details = f"today's {row.path} is empty or already replaced, so it does not count"
                yield member, Finding(Kind.TWO_SUBMISSIONS, details, FOLDER)
        for name, doubt in self.manifest.doubts.items():
            if (owner := self.people.find(name)) and not owner.rows:
                yield owner, Finding(Kind.MISSING, doubt, FOLDER, holds=True)
        for member, old in ((m, old) for old, members in self._replaced.items() for m in members):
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
            if not (members := self.people.all_named(decision.student)):
                raise decision.refusal(
                    f"there is no student called {decision.student!r}. For everyone, write *."
                )
            for member in members:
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
