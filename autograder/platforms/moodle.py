"""Moodle: its bulk download, and its offline grading worksheet.

The worksheet's headings are in the teacher's language, so its columns are known by their places
and their values: Identifier, the name and other fields, Status, Group, Marker, Grade, Maximum
grade, Grade can be changed, Last modified (submission), Online text, Last modified (grade).
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow, Version
from autograder.gradebook.roster import Person, Roster, group_key
from autograder.gradebook.tables import Table, exact_csv, inert
from autograder.platforms.bulk import Files, Listing
from autograder.platforms.folders import batch_of
from autograder.platforms.scale import Scale, read_scale
from autograder.submission.search import Gathered, Place
from autograder.text import comparable, printable

SOURCE = "moodle"
# As in `Ann Ames_5001_assignsubmission_file`. With folders off, the file's name follows.
_FOLDER = re.compile(
    r"(?P<name>[^_]*)_(?:(?P<number>\d+)_|(?=assignsub))"
    r"(?:assignsubmission_[a-z]+|file|onlinetext)(?:_(?P<file>.*))?"
)
_IDENTIFIER = re.compile(r"\D+(\d+)")  # `Participant 5001`
_TIME = re.compile(r"-|.*\d\d\D+\d.*[:.]\d\d.*")  # A date, and then a time of day.


@dataclass(frozen=True)
class Worksheet:
    table: Table
    grade: int
    scale: Scale
    times: list[int]  # When the work was last changed, if it is handed in here; and the grade.

    @cached_property
    def status(self) -> int:
        """A status joins its remarks with dashes, as in `Submitted - 2 days late`."""
        columns = [at for at in range(1, self.grade) if all(_cells(self.table, at))]
        with_remarks = [at for at in columns if " - " in "".join(_cells(self.table, at))]
        others = [at for at in columns if at != self.table.column("group")]
        return self.table.column("status") or (with_remarks[:1] or others or [1])[-1]

    @cached_property
    def about_people(self) -> range:
        return range(1, self.status)

    @cached_property
    def name_columns(self) -> tuple[int, ...]:
        """The identifier is the last choice, since it differs from one assignment to the next."""
        emails = (at for at in self.about_people if "@" in "".join(_cells(self.table, at)))
        return *emails, *self.about_people, 0


def read_worksheet(table: Table) -> Worksheet | None:
    # Moodle's own import skips a row that has no identifier, too.
    rows = [each for each in table.rows if _IDENTIFIER.fullmatch(each[1][0])]
    if 2 * len(rows) <= len(table.rows):
        return None
    table = replace(table, rows=rows)
    columns = range(len(table.headings))
    times = [at for at in columns if all(map(_TIME.fullmatch, _cells(table, at)))]
    for at in reversed(columns[3:]):
        scales = set(map(read_scale, _cells(table, at)))
        is_after_grades = all(not cell or read_scale(cell) for cell in _cells(table, at - 1))
        scale = scales.pop() if len(scales) == 1 and is_after_grades else None
        if scale and at + 1 not in times and (later := [time for time in times if time > at]):
            return Worksheet(table, at - 1, scale, later)
    return None


def download(listing: Listing, roster: Roster, sheet: Worksheet | None) -> Download | None:
    if not (matches := listing.matching(_FOLDER)):
        return None
    files: dict[tuple[str, str], Files] = defaultdict(list)
    for match in matches:
        own = listing.files_of(match.string, match["file"] or match.string)
        files[match["name"], match["number"] or ""] += own
    people = {_number(person): person for person in roster.people} if sheet else {}
    grouped = _with_groups({name for name, _ in files}, roster, sheet) if sheet else roster
    namesakes = Counter(name for name, _ in files)
    places: dict[ManifestRow, Place | None] = {}
    for (name, number), own in files.items():
        path = printable("_".join(filter(None, (name, number, "assignsubmission_file"))))
        person, label = people.get(number), name if namesakes[name] == 1 and not sheet else path
        team: list[Person] = []
        if group := grouped.find_group(name):  # Its number is the group's, and not a member's.
            team = [each for each in group.members if isinstance(each, Person)]
            person, label = next(iter(team), None), group.name
        elif sheet and person:
            label = roster.name_of(person)
        time = handed_in(person, sheet) if sheet and person else ""
        row = ManifestRow(
            path,
            printable(label),
            SOURCE,
            batch_of(listing.path),
            team=() if roster.find_group(name) else tuple(map(roster.name_of, team)),
            is_anonymous=not roster.path or bool(sheet and not sheet.about_people),
            history=(Version(_in_iso(time)),) if time else (),
            lateness=person.cells[sheet.status] if sheet and person else "",
            feedback_name=f"{path}/feedback.html",
        )
        places[row] = Gathered(listing.path, tuple(own))
    if sheet and all(row.name == row.path for row in places):
        raise UserError(
            f"{roster.path} is the worksheet of another assignment than {listing.path}."
        )
    return Download(places | listing.strays(matches), "")


def handed_in(person: Person, sheet: Worksheet) -> str:
    return person.cells[sheet.times[0]].strip("-") if len(sheet.times) > 1 else ""


def feedback_name(person: Person) -> str:
    """For work that was handed in elsewhere. Moodle reads only the number."""
    return f"Participant_{_number(person)}_assignsubmission_file/feedback.html"


def import_file(sheet: Worksheet, marks: Mapping[Person, str]) -> str:
    """Feedback comments stay as they are, since Moodle would take any change for a new comment."""
    lines = [sheet.table.as_written[0]]
    for person, mark in marks.items():
        line = list(sheet.table.as_written[person.line])
        line[1 : sheet.grade + 1] = [*map(inert, line[1 : sheet.grade]), mark]
        for at in range(sheet.times[0] + 1, sheet.times[-1]):
            line[at] = ""  # A student's online text, which Moodle does not read back.
        lines.append(line)
    return exact_csv(lines, sheet.table.delimiter)


def _cells(table: Table, at: int) -> list[str]:
    return [row[at] for _, row in table.rows]


def _number(person: Person) -> str:
    return _IDENTIFIER.sub(r"\1", comparable(person.cells[0]))


def _with_groups(folders: set[str], roster: Roster, sheet: Worksheet) -> Roster:
    """In a group assignment, one column holds the names that the folders have."""
    for at in range(2, sheet.grade):
        if set(map(group_key, folders)) <= set(map(group_key, _cells(sheet.table, at))):
            return roster.with_groups((person.cells[at], person) for person in roster.people)
    return roster


def _in_iso(time: str) -> str:
    """Empty if it cannot be read, or can be read in two ways, as `01/03/2027` can."""
    orders = ("DMY",) if re.search(r"[^\W\d]{3}", time) else ("DMY", "MDY")
    readings = {_date_reader(order)(time) for order in orders}
    return readings.pop() if len(readings) == 1 else ""


@cache
def _date_reader(order: str) -> Callable[[str], str]:
    from dateparser import DateDataParser  # It is slow to load.

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    parser = DateDataParser(settings=settings, try_previous_locales=True)

    def read(time: str) -> str:
        found = parser.get_date_data(time).date_obj
        return str(found.isoformat()) if found else ""

    return read
