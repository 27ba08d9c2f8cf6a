"""A class list: Classroom 50's, nbgrader's, or a spreadsheet's export."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.tables import read_table

# Columns that may identify a student, best first.
_ID_COLUMNS = (
    *("username", "githubusername", "githublogin", "github", "login", "loginid", "sisloginid"),
    *("netid", "id", "studentid", "userid", "idnumber", "studentnumber", "sisuserid", "lmsuserid"),
    *("rosteridentifier", "email", "emailaddress", "student"),
)
_STAFF_ROLES = ("teacher", "instructor", "ta", "hta", "staff", "admin", "owner")


@dataclass(frozen=True)
class Person:
    id: str
    ids: frozenset[str]  # All the ids that are theirs alone, in lower case.
    cells: tuple[str, ...]
    is_student: bool


@dataclass(frozen=True)
class Roster:
    headings: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()
    by_id: dict[str, Person] = field(default_factory=dict)

    def find(self, student: str) -> Person | None:
        return self.by_id.get(student.casefold())


def read_roster(path: Path, folders: Collection[str] = ()) -> Roster:
    """People are named by the id column that matches the most submission `folders`."""
    table = read_table(
        path, lambda names: names.intersection(_ID_COLUMNS), "a column called username, id or email"
    )
    columns = [at for name in _ID_COLUMNS if (at := table.column(name)) is not None]
    role = table.column("role")
    rows = [(line, row) for line, row in table.rows if not _is_summary(row)]
    lowered = {folder.casefold() for folder in folders}
    matches = {
        at: {(name, line) for line, row in rows if (name := _id(row[at]).casefold()) in lowered}
        for at in columns
    }
    main = max(columns, key=lambda at: len(matches[at]))
    for at in (at for at in columns if len(matches[at]) == len(matches[main])):
        ours, theirs = dict(matches[main]), dict(matches[at])
        if clash := [name for name in sorted(ours) if theirs.get(name, ours[name]) != ours[name]]:
            raise UserError(
                f"In {path}, {clash[0]} is one person's {table.headings[main]} and another's "
                f"{table.headings[at]}. Rename the column that the folders are not named by."
            )
    seen: dict[str, tuple[int, list[str]]] = {}
    for line, row in rows:
        name = next((_id(row[at]) for at in (main, *columns) if _id(row[at])), "")
        if not name:
            raise UserError(
                f"{path}, line {line}, has no {table.headings[main]}. Add one, or delete it."
            )
        first_line, first_row = seen.setdefault(name.casefold(), (line, row))
        if first_row != row:
            raise UserError(f"{path} has {name} twice, on lines {first_line} and {line}. Keep one.")
    # The start of an email address is often the login.
    aliases = {
        name: {
            alias.casefold()
            for cell in (_id(row[at]) for at in columns if row[at])
            for alias in (cell, cell.partition("@")[0])
        }
        for name, (_, row) in seen.items()
    }
    holders = Counter(alias for own in aliases.values() for alias in own)
    people = []
    for name, (_, row) in seen.items():
        own = [_id(row[at]) for at in (main, *columns) if _id(row[at])]
        ids = {name, *(alias for alias in aliases[name] if holders[alias] == 1)}
        is_student = role is None or row[role].casefold() not in _STAFF_ROLES
        people.append(Person(own[0], frozenset(ids), tuple(row), is_student))
    return Roster(tuple(table.headings), tuple(people), {i: p for p in people for i in p.ids})


def _id(cell: str) -> str:
    return cell.removeprefix("@")


def _is_summary(row: list[str]) -> bool:
    """A spreadsheet's own row, which holds a heading and at most some numbers."""
    is_heading = row[0].casefold() in ("points possible", "total", "```")
    return is_heading and not any(
        c.isalpha() for cell in row[1:] for c in cell.replace("(read only)", "")
    )
