"""The little of each final mark that the class-wide reports need, so that memory stays small."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.record import Standing
from autograder.gradebook.roster import Person, Roster
from autograder.model.findings import Finding, Kind
from autograder.model.points import Points

Change = tuple[str, Points | None, Points | None]  # An item or "total", before, and after.


@dataclass(frozen=True, slots=True)
class Summary:
    student: str
    score: Points | None
    pending: str = ""
    settle_with: str = ""
    flags: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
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
    name: str = ""
    section: str = ""
    # By item, where that is settled. So a written answer that waits does not hide the rest.
    marked: dict[str, Points] = field(default_factory=dict)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(dict.fromkeys(finding.kind for finding in self.findings))

    @property
    def doubts(self) -> list[Finding]:
        """What holds the mark, apart from written answers."""
        return [each for each in self.findings if each.is_a_doubt]

    @property
    def remarks(self) -> list[Finding]:
        return [each for each in self.findings if not each.holds]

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


def summarise(
    final: FinalMark, before: Standing | None, person: Person | None, roster: Roster
) -> Summary:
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
    is_in_doubt = any(each.is_a_doubt for each in final.findings)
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
        findings=final.findings,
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
        name=roster.full_name(person) if person else "",
        section=roster.section(person) if person else "",
        marked=scores
        or ({} if is_in_doubt else {i.id: i.score for i in final.items if i.status != "to mark"}),
    )


def by_cause(
    rows: Iterable[Summary], pick: Callable[[Summary], Sequence[Finding]]
) -> dict[Kind, list[Summary]]:
    """The commonest first."""
    found: dict[Kind, list[Summary]] = defaultdict(list)
    for row in rows:
        for kind in dict.fromkeys(finding.kind for finding in pick(row)):
            found[kind].append(row)
    return dict(sorted(found.items(), key=lambda each: -len(each[1])))
