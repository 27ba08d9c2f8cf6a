"""`--groups`: who works with whom, where the roster does not say."""

from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.gradebook.roster import GROUP_HEADINGS, Person, Roster, read_roster_table
from autograder.text import decode, printable


class _Team(msgspec.Struct):
    slug: str  # `classroom50-group-HASH-7`, whose repository is `PREFIX-group-7`.
    members: list[str]


class _Teams(msgspec.Struct):
    teams: list[_Team]


class _TeamsFile(msgspec.Struct):
    """Classroom 50's `teams.json`."""

    assignments: dict[str, _Teams]


def with_groups_from(path: Path, roster: Roster, assignment: str) -> Roster:
    if path.is_file() and decode(path.read_bytes()).lstrip().startswith("{"):
        return roster.with_groups(_from_classroom50(path, assignment))
    table = read_roster_table(path)
    if (group := table.column(*GROUP_HEADINGS)) is None:
        raise UserError(f"{path} needs a column called group or group_name.")
    # Canvas's file has the group's id too, which could be some person's id as well.
    columns = [at for at, heading in enumerate(table.headings) if "group" not in heading.lower()]
    places: list[tuple[str, Person | str]] = []
    for line, row in (each for each in table.rows if each[1][group]):
        people = {person for at in columns if (person := roster.find(row[at]))}
        if roster.path and len(people) != 1:
            raise UserError(f"{path}, line {line}, is not one person on the roster.")
        places.append((row[group], people.pop() if people else row[min(columns, default=0)]))
    return roster.with_groups(places)


def _from_classroom50(path: Path, assignment: str) -> list[tuple[str, Person | str]]:
    try:
        found = msgspec.json.decode(decode(path.read_bytes()), type=_TeamsFile).assignments
    except msgspec.MsgspecError as error:
        raise UserError(f"{path} is not Classroom 50's teams.json ({error}).") from None
    slugs = [slug for slug in found if assignment in slug.split("-")]
    if len(slugs) != 1:
        raise UserError(
            f"{path} should have one assignment with {assignment} in its name. It has: "
            f"{printable(', '.join(found))}."
        )
    teams = found[slugs[0]].teams
    return [(f"group-{t.slug.rpartition('-')[2]}", login) for t in teams for login in t.members]
