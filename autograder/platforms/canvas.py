"""Canvas: its bulk download, its gradebook export, and the file that it imports."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow
from autograder.gradebook.roster import Person, Roster
from autograder.gradebook.tables import Table, exact_csv, inert, simplified
from autograder.model.release import Frozen
from autograder.platforms.bulk import Files, Listing
from autograder.platforms.folders import batch_of
from autograder.platforms.scale import Scale, read_scale
from autograder.submission.search import Gathered, Place
from autograder.text import printable

SOURCE = "canvas"
# As in `amesann_LATE_901_5501_knn-1.py`, `anon_x7Kp2_5502_knn.py` and `amesann_901_text.html`.
_FILE = re.compile(
    r"(?P<start>(?:(?P<hidden>(?:LATE_)?anon_[^\W_]{5})|(?P<name>\w*?)(?:_LATE)?_(?P<user>\d+))"
    r"(?:_(?P<attachment>\d+)|(?=_(?:text|link)\.html$)))_(?P<file>.+)"
)
_ASSIGNMENT = re.compile(r"(.+) \(\d+\)")
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")
NOT_GRADED = ("EX", "N/A")  # Excused; or not given this assignment, or still anonymous.
# Canvas shows a returned file under the name of the student's own, such as answers.txt.
PAGE_START = b"<!-- To read your feedback, rename this file to feedback.html and open it. -->\n"


@dataclass(frozen=True)
class Export:
    table: Table  # Of the students alone.
    points: list[str]  # The row of points possible.
    id_column: int
    test_students: frozenset[str]

    @cached_property
    def assignments(self) -> list[int]:
        return [at for at, cell in enumerate(self.points) if read_scale(cell)]

    @cached_property
    def about_people(self) -> range:
        return range(min(self.assignments, default=len(self.points)))

    @cached_property
    def name_columns(self) -> tuple[int, ...]:
        login = self.table.column("sisloginid") or self.id_column
        return login, self.id_column, *self.about_people


def read_export(table: Table) -> Export | None:
    """It is known by its row of points, which may come after a row of posting policies."""
    id_column = 2 if table.headings[:2] == ["LastName", "FirstName"] else 1
    rows = table.rows if len(table.headings) > id_column else []
    tops = [row for _, row in rows[:2] if not row[id_column]]
    points = next((row for row in tops if row[0]), None)
    cells = zip(table.headings, points or (), strict=False)
    has_points = any(_ASSIGNMENT.fullmatch(heading) and read_scale(cell) for heading, cell in cells)
    if (
        not points
        or read_scale(points[0])
        or not (has_points or points[0].casefold() == "points possible")
    ):
        return None
    tests = frozenset(_user(row[id_column]) for _, row in rows if _is_the_test_student(row, table))
    students = [each for each in rows[len(tops) :] if _user(each[1][id_column]) not in tests]
    return Export(replace(table, rows=students), points, id_column, tests)


def download(listing: Listing, roster: Roster, export: Export | None) -> Download | None:
    matches = [m for m in listing.matching(_FILE) if not listing.tops[m.string][0][0]]
    by_user: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in matches:
        by_user[match["user"] or match["hidden"].removeprefix("LATE_")].append(match)
    # A TA's own names can look the same, as `lab_2_1001_ann.zip` and `ann_2027_01_knn.py` do.
    is_consistent = all(len({m["name"] for m in own}) == 1 for own in by_user.values())
    is_likely = export or listing.path.is_file() or (len(by_user) > 1 and is_consistent)
    if not matches or not is_likely:
        return None
    people = {_user(p.cells[export.id_column]): p for p in roster.people} if export else {}
    places: dict[ManifestRow, Place | None] = {}
    for user, own in by_user.items():
        first, person = own[0], people.get(user)
        if first["name"] == "studenttest" or (export and user in export.test_students):
            continue
        path = printable(f"{first['name']}_{user}" if first["user"] else user)
        name = roster.name_of(person) if person else path if export else user
        attached = [f"{m['start']}_feedback.html" for m in own if m["attachment"]]
        row = ManifestRow(
            path,
            name,
            SOURCE,
            batch_of(listing.path),
            is_a_groups=bool(export and person and _is_a_groups(first["name"], person, export)),
            is_anonymous=not first["user"] or not roster.path,
            lateness="LATE" if "LATE" in first["start"].split("_") else "",
            platform_penalty=0,
            feedback_name=min(attached, default=""),
        )
        places[row] = Gathered(listing.path, tuple(_files(listing, own)))
    return Download(places | listing.strays(matches), "")


def find_column(export: Export, frozen: Frozen, named: str, is_handed_in_here: bool) -> int | None:
    """The one that a TA named, or else the only one that can be this assignment's."""
    headings = {at: export.table.headings[at] for at in export.assignments}
    titles = {at: _ASSIGNMENT.sub(r"\1", heading) for at, heading in headings.items()}
    if named:
        found = [
            at for at in titles if simplified(named) in map(simplified, (titles[at], headings[at]))
        ]
        if len(found) != 1:
            raise UserError(
                f"--column should be one of: {printable(', '.join(headings.values()))}."
            )
        return found[0]
    ours = [_words(frozen.name), _words(frozen.title)]
    equal = [at for at, title in titles.items() if _words(title) in ours]
    holding = [at for at, title in titles.items() if any(each in _words(title) for each in ours)]
    found = equal or holding or (list(titles) if is_handed_in_here else [])
    return found[0] if len(found) == 1 else None


def scale_of(export: Export, column: int) -> Scale:
    scale = read_scale(export.points[column])
    assert scale
    return scale


def import_file(export: Export, column: int, marks: Mapping[Person, str]) -> str:
    """Without other columns or rows: a blank would erase a mark, and an old one undo a change."""
    table = export.table
    about = range((table.column("section") or export.about_people[-1]) + 1)
    lines = [table.headings, export.points]
    for person, mark in marks.items():
        lines.append([mark if at == column else cell for at, cell in enumerate(person.cells)])
    kept = ([inert(line[at]) for at in (*about, column)] for line in lines)
    return exact_csv(kept, ";" if table.delimiter == ";" else ",")


def _user(cell: str) -> str:
    """A data frame that has a blank row saves 901 as 901.0."""
    return cell.removesuffix(".0")


def _files(listing: Listing, own: list[re.Match[str]]) -> Files:
    """Canvas calls a second `helpers.py` `helpers-1.py`, which no import would find."""
    names = {match: _RESUBMITTED.sub("", match["file"]) for match in own}
    counts = Counter(names.values())
    return [
        file
        for match, name in names.items()
        for file in listing.files_of(match.string, name if counts[name] == 1 else match["file"])
    ]


def _is_the_test_student(row: list[str], table: Table) -> bool:
    """Its name is translated, but its login is always a digest."""
    login = row[table.column("sisloginid") or 0]
    is_named = "Student, Test" in (row[0], ", ".join(row[:2]))
    return is_named or bool(re.fullmatch("[0-9a-f]{40}", login))


def _is_a_groups(name: str, person: Person, export: Export) -> bool:
    """A group's files have its name, with the id of just one member. `amesann` is Ann's own."""
    own = " ".join(person.cells[at] for at in export.about_people)
    unaccented = unicodedata.normalize("NFKD", own).encode("ascii", "ignore").decode()
    words = sorted(_words(f"{own} {unaccented}").split(), key=len, reverse=True)
    # Some zips give other letters in an encoding that they do not name.
    return name.isascii() and bool(re.sub("|".join([*words, "_"]), "", name.lower()))


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])
