"""Who is in the class, and which work is whose. A name is matched exactly, or not at all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.gradebook.decisions import ACCEPT, REJECT, Decision
from autograder.gradebook.record import UNKNOWN_WORK, ManifestRow
from autograder.gradebook.roster import Group, Person, Roster
from autograder.model.findings import ANONYMOUS, FOLDER
from autograder.text import comparable, printable

_NOT_IN_A_PATH = re.compile(r'[/\\\n\t?:*"<>|]|^\.')  # On Windows, or in an Actions artifact.


@dataclass(frozen=True, eq=False)
class Member:
    """Somebody who gets a row in `grades.csv`."""

    student: str  # Also the name of their folder of reports.
    rows: tuple[ManifestRow, ...] = ()
    person: Person | None = None
    groups: tuple[Group, ...] = ()

    def works_with(self, other: "Member | None") -> bool:
        return other is self or bool(other and set(self.groups) & set(other.groups))

    @cached_property
    def works(self) -> list[ManifestRow]:
        return [row for row in self.rows if row.has_work]

    @cached_property
    def work_digest(self) -> str:
        """Empty if it is not known."""
        last = (version.digest for row in self.works for version in row.history[-1:])
        digests = sorted({*(row.digest for row in self.works), *last} - {""})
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
        self._named: dict[str, list[Member]] = {}
        self.in_group: dict[Group, list[Member]] = defaultdict(list)
        for member in members:
            for group in member.groups:
                self.in_group[group].append(member)

    def find(self, name: str) -> Member | None:
        person, key = self.roster.find(name), comparable(name)
        on_roster = self._by_person.get(person) if person else None
        in_group = self.in_group[group] if (group := self.roster.find_group(name)) else []
        found = self._by_label.get(key) or on_roster or self._by_folder.get(key)
        return found or next(iter(in_group), None)

    def with_partners(self, name: str) -> list[Member]:
        """Everybody whose work would go by this name."""
        named = self.all_named(name)
        partners = (each for one in named for g in one.groups for each in self.in_group[g])
        return list(dict.fromkeys([*named, *partners]))

    def all_named(self, name: str) -> list[Member]:
        """One member, or all those of a group."""
        if name not in self._named:
            group, member = self.roster.find_group(name), self.find(name)
            self._named[name] = self.in_group[group] if group else [member] if member else []
        return self._named[name]


def class_list(
    today: Sequence[ManifestRow],
    kept: Sequence[ManifestRow],
    roster: Roster,
    decisions: Sequence[Decision],
) -> ClassList:
    rows, is_new = [*today, *kept], {row.path for row in today}
    roster = roster.with_groups((row.name, login) for row in rows for login in row.team)
    owners = _decided_owners(rows, roster, decisions)
    owned: dict[Person | Group | str, list[ManifestRow]] = defaultdict(list)
    for row in rows:
        name = owners.get(row.path, row.name)
        owned[roster.find_group(name) or roster.find(name) or comparable(name)].append(row)
    groups: dict[Person | str, list[Group]] = defaultdict(list)
    for group in roster.groups.values():
        for each in group.members:
            groups[each].append(group)
    names = roster.names_like([name for row in rows for name in row.team or (row.name,)])
    students = (person for person in names if person.is_student)
    members: dict[str, Member] = {}
    for owner in dict.fromkeys([*owned, *students, *groups]):
        if isinstance(owner, Group):
            continue
        sharers = [owner, *(each for group in groups[owner] for each in (group, *group.members))]
        own = [row for each in dict.fromkeys(sharers) for row in owned.get(each, ())]
        if any(row.has_work and row.path in is_new for row in own):  # New work replaces old.
            own = [r for r in own if r.path in is_new or r.path in owners or not r.is_fetched]
        own.sort(key=lambda row: (row.path in owners, not row.has_work, row.path not in is_new))
        person = owner if isinstance(owner, Person) else None
        name = names[owner] if isinstance(owner, Person) else owner
        if first := next((row for row in own if row in owned.get(owner, ())), None):
            name = owners.get(first.path, first.name)
        label = _NOT_IN_A_PATH.sub("_", printable(name, 100).strip()) or "_"
        while comparable(label) in members:
            label += "+"
        members[comparable(label)] = Member(label, tuple(own), person, tuple(groups[owner]))
    return ClassList([members[key] for key in sorted(members)], roster)


def row_named(rows: Sequence[ManifestRow], name: str) -> ManifestRow | None:
    """By its folder's exact name if there is one, since two folders may differ only in case."""
    exact = [row for row in rows if row.path == name]
    alike = [
        row for row in rows if comparable(name) in (comparable(row.path), comparable(row.name))
    ]
    return next(iter(exact or alike), None)


def claims(rows: Iterable[ManifestRow], roster: Roster) -> list[ManifestRow]:
    """Anonymous work whose typed id is that of a person whom no other work names."""
    naming: dict[Person | None, list[ManifestRow]] = defaultdict(list)
    for row in rows:
        if row.is_anonymous and not roster.find(row.name):
            naming[roster.find(row.typed_id)].append(row)
    return [found[0] for person, found in naming.items() if person and len(found) == 1]


def _decided_owners(
    rows: Sequence[ManifestRow], roster: Roster, decisions: Sequence[Decision]
) -> dict[str, str]:
    """From lines such as `ann,folder,ann-1,…`: each path, with the name of its owner."""
    owners: dict[str, str] = {}
    if any(decision.item == ANONYMOUS for decision in decisions):
        owners = {row.path: row.typed_id for row in claims(rows, roster)}
    for decision in decisions:
        if decision.item != FOLDER or decision.value in (ACCEPT, REJECT):
            continue
        student, row = decision.student, row_named(rows, str(decision.value))
        if row is None:
            raise decision.refusal(f"there is no folder called {decision.value!r}.")
        is_known = roster.find(student) or roster.find_group(student)
        if not is_known and (own := row_named(rows, student)):
            student = own.name
        elif not is_known and roster.path:
            raise decision.refusal(f"{student!r} is not one person on the roster.")
        owners[row.path] = student
    return owners
