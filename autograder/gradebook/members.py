"""Who is in the class, and which work is whose. A name is matched exactly, or not at all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.gradebook.decisions import ACCEPT, REJECT, Decision
from autograder.gradebook.record import UNKNOWN_WORK, ManifestRow
from autograder.gradebook.roster import Person, Roster
from autograder.model.findings import FOLDER
from autograder.text import comparable, printable


@dataclass(frozen=True, eq=False)
class Member:
    """Somebody who gets a row in `grades.csv`."""

    student: str  # Also the name of their folder of reports.
    rows: tuple[ManifestRow, ...] = ()
    person: Person | None = None

    @property
    def works(self) -> list[ManifestRow]:
        return [row for row in self.rows if row.has_work]

    @property
    def work_digest(self) -> str:
        """Empty if it is not known."""
        digests = sorted({row.digest for row in self.works})
        return (
            "" if any(d.startswith(UNKNOWN_WORK) for d in digests) else " ".join(digests) or "none"
        )


class ClassList:
    def __init__(self, members: Sequence[Member], roster: Roster) -> None:
        self.members, self.roster = members, roster
        self._by_label = {comparable(member.student): member for member in members}
        self._by_person = {member.person: member for member in members if member.person}
        self._by_folder = {
            comparable(name): member
            for member in members
            for row in member.rows
            for name in (row.path, row.name)
        }

    def find(self, name: str) -> Member | None:
        person, key = self.roster.find(name), comparable(name)
        on_roster = self._by_person.get(person) if person else None
        return self._by_label.get(key) or on_roster or self._by_folder.get(key)


def class_list(
    today: Sequence[ManifestRow],
    kept: Sequence[ManifestRow],
    roster: Roster,
    decisions: Sequence[Decision],
) -> ClassList:
    rows, is_new = [*today, *kept], {row.path for row in today}
    owners = _decided_owners(rows, roster, decisions)
    groups: dict[Person | str, list[ManifestRow]] = defaultdict(list)
    for row in rows:
        name = owners.get(row.path, row.name)
        groups[roster.find(name) or comparable(name)].append(row)
    names = roster.names_like([row.name for row in rows])
    groups |= {person: [] for person in names if person.is_student and person not in groups}
    members: dict[str, Member] = {}
    for owner, own in groups.items():
        if any(row.has_work and row.path in is_new for row in own):  # New work replaces old.
            own = [row for row in own if row.path in is_new or row.path in owners]
        own.sort(key=lambda row: (row.path in owners, not row.has_work, row.path not in is_new))
        person = owner if isinstance(owner, Person) else None
        name = names[person] if person and not own else owners.get(own[0].path, own[0].name)
        label = re.sub(r"[/\\\n\t]|^\.|^\*$", "_", printable(name, 100).strip()) or "_"
        while comparable(label) in members:
            label += "+"
        members[comparable(label)] = Member(label, tuple(own), person)
    return ClassList([members[key] for key in sorted(members)], roster)


def row_named(rows: Sequence[ManifestRow], name: str) -> ManifestRow | None:
    """By its folder's exact name if there is one, since two folders may differ only in case."""
    exact = [row for row in rows if row.path == name]
    alike = [
        row for row in rows if comparable(name) in (comparable(row.path), comparable(row.name))
    ]
    return next(iter(exact or alike), None)


def _decided_owners(
    rows: Sequence[ManifestRow], roster: Roster, decisions: Sequence[Decision]
) -> dict[str, str]:
    """From lines such as `ann,folder,ann-1,…`: each path, with the name of its owner."""
    owners: dict[str, str] = {}
    for decision in decisions:
        if decision.item != FOLDER or decision.value in (ACCEPT, REJECT):
            continue
        student, row = decision.student, row_named(rows, str(decision.value))
        if row is None:
            raise decision.refusal(f"there is no folder called {decision.value!r}.")
        if not roster.find(student) and (own := row_named(rows, student)):
            student = own.name
        elif not roster.find(student) and roster.path:
            raise decision.refusal(f"{student!r} is not one person on the roster.")
        owners[row.path] = student
    return owners
