"""The little of each final mark that the class-wide reports need, so that memory stays small."""

from dataclasses import dataclass, field

from autograder.gradebook.record import Standing
from autograder.gradebook.roster import Person
from autograder.model.final_mark import FinalMark
from autograder.model.findings import Kind
from autograder.model.points import Points

Change = tuple[str, Points | None, Points | None]  # An item or "total", before, and after.


@dataclass(frozen=True, slots=True)
class Summary:
    student: str
    score: Points | None
    pending: str = ""
    settle_with: str = ""
    flags: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    scores: dict[str, Points] = field(default_factory=dict)  # By item. Empty while it is pending.
    mistakes: tuple[tuple[str, str], ...] = ()  # Each is a name and the item that it was made in.
    person: Person | None = None
    changes: tuple[Change, ...] = ()
    folder: str = ""  # Of the work that counts.
    has_work: bool = False
    raw_score: Points | None = None
    days_late: int | None = None
    late_penalty: Points | None = None
    platform_lateness: str = ""

    @property
    def took_part(self) -> bool:
        return self.score is not None and Kind.MISSING not in self.kinds

    @property
    def has_our_fault(self) -> bool:
        return Kind.GRADER_FAULT in self.kinds

    @property
    def why_pending(self) -> str:
        """Without the line that it ends in."""
        return self.pending.removesuffix(self.settle_with).strip()


def summarise(final: FinalMark, before: Standing | None, person: Person | None) -> Summary:
    mistakes = {
        (name, item.id): None
        for item in final.items
        for name in [
            item.mistake,
            *(r.mistake for r in item.reasons),
            *(c.mistake for c in item.cells),
        ]
        if name
    }
    scores = final.scores
    changes: list[Change] = []
    if before:
        old = before.scores
        changes = [(i, old.get(i), new) for i, new in scores.items() if old and old.get(i) != new]
        if changes or before.score != final.score:
            changes.insert(0, ("total", before.score, final.score))
    return Summary(
        student=final.student,
        score=final.score,
        pending=final.pending,
        settle_with=final.settle_with,
        flags=final.flags,
        kinds=tuple(dict.fromkeys(finding.kind for finding in final.findings)),
        scores=scores,
        mistakes=tuple(mistakes),
        person=person,
        changes=tuple(changes),
        folder=final.folder,
        has_work=final.has_work,
        raw_score=final.raw_score,
        days_late=final.days_late,
        late_penalty=None if final.pending else final.late_penalty,
        platform_lateness=final.platform_lateness,
    )
