"""A class list. People are matched by its values, so its headings can be in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.tables import TITLE_ROWS, Rows, Table, read_any_table, simplified
from autograder.text import comparable, printable

_ID_HEADINGS = {"username", "id", "email"}  # Where there is one, it shows which row is the header.
GROUP_HEADINGS = ("groupname", "group")
_FULL_NAMES = ("name", "fullname", "studentname")
_PARTS_OF_NAMES = ("firstname", "givenname", "forename", "lastname", "familyname", "surname")
_SECTIONS = ("section", "sections", "tutorial", "class", "lab", "cohort", *GROUP_HEADINGS)
_STAFF_ROLES = {
    *("teacher", "instructor", "lecturer", "tutor", "staff", "admin", "owner"),
    *("ta", "hta", "teaching assistant", "non-editing teacher"),
}


@dataclass(frozen=True)
class Person:
    line: int
    cells: tuple[str, ...]
    is_student: bool


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    members: tuple[Person | str, ...]  # A name, where it matches nobody on the roster.


@dataclass(frozen=True)
class Roster:
    path: Path | None = None
    headings: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()
    holders: dict[str, list[Person]] = field(default_factory=dict)  # By comparable value.
    groups: dict[str, Group] = field(default_factory=dict)  # By `group_key`.
    name_columns: tuple[int, ...] = ()  # The best first, where a platform's export shows that.

    def find(self, name: str) -> Person | None:
        """The person who alone has this value."""
        found = self.holders.get(comparable(name), [])
        return found[0] if len(found) == 1 else None

    def find_group(self, name: str) -> Group | None:
        """A person's own name comes first, unless they are in that group."""
        group, person = self.groups.get(group_key(name)), self.find(name)
        return group if group and (not person or person in group.members) else None

    def with_groups(self, places: Iterable[tuple[str, Person | str]]) -> "Roster":
        """Each place is a group's name, and one of its members."""
        groups = dict(self.groups)
        for name, who in ((name, who) for name, who in places if name):
            group = groups.get(group_key(name), Group(name, ()))
            member = (self.find(who) or comparable(who)) if isinstance(who, str) else who
            if member not in group.members:
                groups[group_key(name)] = Group(group.name, (*group.members, member))
        return replace(self, groups=groups)

    def name_of(self, person: Person, columns: Iterable[int] = ()) -> str:
        """The first of these values that is theirs alone."""
        columns = columns or self.name_columns
        own = (person.cells[at] for at in columns if self.find(person.cells[at]) is person)
        return next(own, "")

    def full_name(self, person: Person) -> str:
        return " ".join(filter(None, (person.cells[at] for at in self._name_columns)))

    def section(self, person: Person) -> str:
        simple = list(map(simplified, self.headings))
        return next((person.cells[simple.index(each)] for each in _SECTIONS if each in simple), "")

    @cached_property
    def _name_columns(self) -> list[int]:
        """For showing only. By English headings, or else the first that looks like names."""
        simple = list(map(simplified, self.headings))
        for wanted in (_FULL_NAMES, _PARTS_OF_NAMES):
            found = [simple.index(each) for each in wanted if each in simple]
            if found := [at for at in found if any(person.cells[at] for person in self.people)]:
                return found[:1] if wanted is _FULL_NAMES else found
        for at in (at for at, heading in enumerate(simple) if heading not in _SECTIONS):
            cells = [person.cells[at] for person in self.people]
            names = {cell for cell in cells if re.fullmatch(r"[^\d@]+ [^\d@]+", cell)}
            if 2 * len(names) > len(cells):
                return [at]
        return []

    def names_like(self, folders: Collection[str]) -> dict[Person, str]:
        """A name for each person, from the column that the folders are named by."""
        wanted = {comparable(name) for name in folders if not self.find_group(name)}

        def fitness(at: int) -> tuple[int, bool, bool, bool, bool]:
            values = [person.cells[at] for person in self.people]
            found = {value for cell in values for value in _values(cell)}
            return (
                len(wanted & found),
                at in self.name_columns[:1],
                _all_differ(values),
                bool(re.search("username|login", simplified(self.headings[at]))),
                simplified(self.headings[at]) in _ID_HEADINGS,
            )

        columns = sorted(range(len(self.headings)), key=fitness, reverse=True)
        names = {}
        for person in self.people:
            own = self.name_of(person, columns)
            self._refuse_a_repeat(person, columns[0], has_no_name=not own)
            names[person] = own.removeprefix("@")
        return names

    def _refuse_a_repeat(self, person: Person, at: int, has_no_name: bool) -> None:
        value = comparable(person.cells[at])
        same = [p.line for p in self.holders.get(value, []) if comparable(p.cells[at]) == value]
        if len(same) > 1 and (has_no_name or simplified(self.headings[at]) in _ID_HEADINGS):
            raise UserError(
                f"{self.path} has {printable(value)} twice, on lines {same[0]} and {same[1]}. "
                "Keep one."
            )
        if has_no_name:
            raise UserError(f"{self.path}, line {person.line}, has no value of its own. Add an id.")


def read_roster_table(path: Path) -> Table:
    return read_any_table(path, _find_header, "a header row, and a row for each student")


def group_key(name: str) -> str:
    """GitHub writes `Red Team` as `red-team`, and Moodle drops some signs."""
    return " ".join(re.findall(r"[^\W_]+", comparable(name).replace("'", ""))) or name


def as_roster(path: Path, table: Table) -> Roster:
    role, group = table.column("role"), table.column(*GROUP_HEADINGS)
    lines = {tuple(row): line for line, row in reversed(table.rows) if _is_a_person(row)}
    people = tuple(
        Person(line, row, role is None or row[role].casefold() not in _STAFF_ROLES)
        for row, line in sorted(lines.items(), key=lambda each: each[1])
    )
    # One person's login can be in another's row, as a first name or a partner. Those give way.
    columns = [[person.cells[at] for person in people] for at in range(len(table.headings))]
    ids: dict[str, dict[Person, None]] = defaultdict(dict)
    others: dict[str, dict[Person, None]] = defaultdict(dict)
    for at, heading in enumerate(table.headings):
        own = set(columns[at]) - {""}
        refers_to_people = any(own <= set(earlier) for earlier in columns[:at])
        is_ids = _all_differ(columns[at]) and not refers_to_people
        is_ids |= simplified(heading) in _ID_HEADINGS
        for person in people if at != group else ():
            for value in _values(person.cells[at]):
                (ids if is_ids else others)[value][person] = None
    holders = {value: list(found) for value, found in (others | ids).items()}
    roster = Roster(path, tuple(table.headings), people, holders)
    students = (person for person in people if person.is_student)
    return roster if group is None else roster.with_groups((p.cells[group], p) for p in students)


def _values(cell: str) -> set[str]:
    """The start of an email address is often the login."""
    value = comparable(cell)
    return {value, value.partition("@")[0]} - {""}


def _all_differ(cells: list[str]) -> bool:
    filled = [comparable(cell) for cell in cells if cell]
    return len(set(filled)) == len(filled)


def _find_header(rows: Rows) -> int | None:
    """A title is narrower than the table under it."""
    widths = [max(at for at, cell in enumerate(row) if cell) for _, row in rows]
    counts = Counter(widths)
    usual = max(counts, key=lambda width: (counts[width], -width), default=0)
    tops = range(min(len(rows), TITLE_ROWS))
    named = [at for at in tops if _ID_HEADINGS.intersection(map(simplified, rows[at][1]))]
    return next(iter(named or [at for at in tops if widths[at] >= usual]), None)


def _is_a_person(row: list[str]) -> bool:
    """Not a ruled line, and not a spreadsheet's row of totals."""
    is_total = row[0].casefold() == "total" and not any(map(str.isalpha, "".join(row[1:])))
    return any(map(str.isalnum, "".join(row))) and not is_total
