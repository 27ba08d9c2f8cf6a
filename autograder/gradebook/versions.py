"""One member's mark, from the version of their work that the deadline leaves worth most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import Overrides
from autograder.gradebook.final import final_mark
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.lateness import Lateness, Timed
from autograder.gradebook.members import Member, row_named
from autograder.gradebook.record import ManifestRow
from autograder.gradebook.results import ResultStore
from autograder.gradebook.sheets import Sheets
from autograder.marking.mark import mark
from autograder.model.findings import FILES, FOLDER, LATE, Finding, Kind
from autograder.model.result import Result
from autograder.sandbox.launch import Unconfined
from autograder.submission.files import Submission

_ROUNDING = 0.015  # nbgrader scales each item, and we scale their sum.
_ON_TIME = (
    "later work would earn no more after its penalty, so the work that was on time was marked"
)


@dataclass
class Versions:
    store: ResultStore
    sheets: Sheets
    lateness: Lateness
    overrides: Overrides

    def best_mark(self, member: Member, about: Sequence[Finding], decided: Decided) -> FinalMark:
        days = decided.ruling(LATE)
        candidates = {row: self.lateness.candidates(member, row, days) for row in member.rows}
        latest = {row: each[0] for row, each in candidates.items()}
        on_time = {row: each[-1] for row, each in candidates.items()}
        mark_on = partial(self._mark, member, about)
        if latest == on_time:
            return mark_on(latest, decided)
        plain = decided.without_rulings_on_files()
        unruled = mark_on(on_time, plain)

        def beats(late: FinalMark, early: FinalMark) -> bool:
            """A pending mark needs a person, unless it could not win whatever they say."""
            at_best = sum(self.store.load(each.digest).score for each in on_time.values())
            written = (item for item in early.items if item.kind == "written")
            at_best += sum(i.max_score if i.status == "to mark" else i.score for i in written)
            frozen = self.store.release.frozen
            to_beat = frozen.on_scale(at_best) if early.score is None else early.score
            return late.score is None or late.score > to_beat

        def better(is_late_ruled_on: bool) -> FinalMark:
            late = latest, decided if is_late_ruled_on else plain
            early = on_time, plain if is_late_ruled_on and not unruled.pending else decided
            if beats(mark_on(*late), mark_on(*early)):
                return mark_on(*late)  # Again, since `decided` remembers the last that it scored.
            return _with(mark_on(*early), Finding(Kind.LATE, _ON_TIME, LATE, "student"))

        # A ruling such as `part_b,reject` is about the version that the TA was shown, unless it
        # names a file that only the other has.
        was_late_shown = beats(mark_on(latest, plain), unruled)
        try:
            return better(was_late_shown)
        except UserError:
            return better(not was_late_shown)

    def _mark(
        self,
        member: Member,
        about: Sequence[Finding],
        timed: dict[ManifestRow, Timed],
        decided: Decided,
    ) -> FinalMark:
        # Of two submissions that earn the same, the first counts.
        rows = sorted(timed, key=lambda row: timed[row].days_late or 0)
        results = {row.path: self.store.load(timed[row].digest) for row in rows}
        about = [*about, *(each for row in rows for each in self._about(row, results[row.path]))]
        final = final_mark(
            self.sheets, member, results or self._nothing, about, decided, self.overrides
        )
        if not (counted := row_named(rows, final.folder)):
            return final
        # Where the code and the answers were handed in apart, the later one decides.
        apart = [row for row in member.works if set(row.parts).isdisjoint(counted.parts)]
        last = max([counted, *apart], key=lambda row: timed[row].days_late or 0)
        final = self.lateness.applied(final, last, timed[last])
        there, here = counted.platform_score, final.raw_score
        if there is not None and here is not None and abs(there - here) > _ROUNDING:
            details = f"{counted.source} has {counted.platform_score}, so mark it again there"
            return _with(final, Finding(Kind.NOT_REGRADED, details))
        return final

    def _about(self, row: ManifestRow, result: Result) -> Iterator[Finding]:
        marked_against = result.provenance.release_digest
        if not row.is_fetched and row.parts:
            details = "the repository could not be collected, so the earlier work was used"
            yield Finding(Kind.NOT_READ, details, FILES, holds=not row.commit)
        if marked_against not in ("", self.store.provenance.release_digest):
            details = f"the release or its format has changed since {row.path} was marked"
            yield Finding(Kind.NOT_REGRADED, details)

    @cached_property
    def _nothing(self) -> dict[str, Result]:
        absent = Finding(Kind.MISSING, "there is no submission", FOLDER, "student")
        blank = mark(self.store.release, Submission(), Unconfined)
        return {"": replace(blank, about_files=(absent,))}


def _with(final: FinalMark, finding: Finding) -> FinalMark:
    return replace(final, findings=(*final.findings, finding), flags=(*final.flags, finding.flag))
