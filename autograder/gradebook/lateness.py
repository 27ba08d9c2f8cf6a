"""Applies the deadline to a class: which versions of the work may count, and at what cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.deadline import Deadline
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.members import ClassList, Member
from autograder.gradebook.record import ManifestRow, Version
from autograder.model.findings import FOLDER, LATE, Finding, Kind
from autograder.model.points import rounded
from autograder.text import log_safe, printable


@dataclass(frozen=True)
class Timed:
    """One version of a submission."""

    digest: str
    days_late: int | None = None
    shown_time: str = ""


class Lateness:
    def __init__(self, deadline: Deadline | None, people: ClassList, downloaded: datetime) -> None:
        self.deadline, self.downloaded = deadline, downloaded
        self.extended: dict[Member, datetime] = {}
        self.unused: list[str] = []  # Extensions for people who have handed in nothing yet.
        self.is_open = False
        if deadline is None:
            return
        last_due = max([deadline.due, *deadline.extensions.values()])
        self.is_open = datetime.now(UTC) <= deadline.closes(last_due)
        for name, due in sorted(deadline.extensions.items(), key=lambda each: each[1]):
            named = people.with_partners(name)  # A group hands in once, so it has one due time.
            if not named and people.roster.path:
                raise UserError(
                    f"{deadline.path}: `extensions.{printable(name)}` is not one person or group "
                    "on the roster."
                )
            self.unused += [] if named else [name]
            self.extended |= dict.fromkeys(named, due)

    def candidates(self, member: Member, row: ManifestRow, ruling: str | None) -> list[Timed]:
        """The latest first. `ruling` is the days late that a TA has set for the very last."""
        found = [self._timed(member, version) for version in self._versions(member, row)]
        found = [each for each in found if each.digest]
        if ruling is None:
            return found or [Timed(row.digest)]
        on_time = [each for each in found if each.days_late == 0 and int(ruling)]
        last = next((version.digest for version in reversed(row.history) if version.digest), "")
        return [Timed(last or row.digest, int(ruling)), *on_time]

    def findings(self, member: Member) -> Iterator[Finding]:
        if not (deadline := self.deadline):
            return
        due = self.extended.get(member, deadline.due)
        # A file that could not be read is not yet work, since a TA may rule that it does not count.
        is_blank = not any(row.parts for row in member.rows)
        if is_blank and member in self.extended and self.downloaded <= deadline.closes(due):
            details = "they have no work, but their extension was still open when this was fetched"
            yield Finding(Kind.NOT_DUE, details, FOLDER, holds=True)
        for row in (row for row in member.rows if row.platform_penalty is None and row.is_fetched):
            versions = self._versions(member, row)
            if not versions and row.has_work:
                details = f"it is not known when {row.path} was handed in"
                yield Finding(Kind.UNKNOWN_TIME, details, LATE, holds=True)
            elif row.read_at and not deadline.days_late(row.read_at, due) and not self.is_open:
                details = f"{row.path} was collected before it was due, so collect it again"
                yield Finding(Kind.UNKNOWN_TIME, details, LATE, holds=True)
            elif lacking := [each for each in versions if not each.digest]:
                details = (
                    f"the work of {self._timed(member, lacking[0]).shown_time} may count, but it "
                    "was not collected. Collect again with this --deadline"
                )
                yield Finding(Kind.UNKNOWN_TIME, details, LATE, holds=True)
            elif versions and versions[0] != row.history[-1]:
                last = self._timed(member, row.history[-1]).shown_time
                details = f"the work of {last} came after the last day, so it was not counted"
                yield Finding(Kind.LATE, details, LATE, "student")

    def applied(self, final: FinalMark, row: ManifestRow, timed: Timed) -> FinalMark:
        final = replace(
            final,
            days_late=timed.days_late,
            handed_in_at=timed.shown_time,
            platform_lateness=row.lateness,
        )
        if final.score is None:
            return final
        penalty = min(row.platform_penalty or 0, final.score)
        # A total that a TA has set is the final mark.
        if self.deadline and timed.days_late and not penalty and not final.override:
            penalty = self.deadline.penalty(timed.days_late, final.score, final.max_score)
        left = Decimal(str(final.score)) - Decimal(str(penalty))
        return replace(final, score=rounded(left), late_penalty=penalty)

    def advice(self, rows: Sequence[ManifestRow]) -> Iterator[str]:
        if self.deadline and any(row.platform_penalty is not None for row in rows):
            yield "The platform applies its own late policy, so ours takes nothing off."
        if self.unused:
            yield f"These extensions match no work: {log_safe(', '.join(self.unused), 999)}."
        if self.is_open:
            yield "Work can still be handed in, so these pages show only marks. Mark again later."

    def _versions(self, member: Member, row: ManifestRow) -> list[Version]:
        is_known = all(version.time for version in row.history)
        if not self.deadline or row.platform_penalty is not None or not is_known:
            return []
        return self.deadline.candidates(row.history, self.extended.get(member, self.deadline.due))

    def _timed(self, member: Member, version: Version) -> Timed:
        assert self.deadline
        days = self.deadline.days_late(version.time, self.extended.get(member, self.deadline.due))
        shown = f"{self.deadline.moment(version.time):%Y-%m-%d %H:%M:%S %Z}"
        return Timed(version.digest, days, shown)
