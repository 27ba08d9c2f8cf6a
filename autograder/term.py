"""`autograder gradebook`: joins a term's marks in one spreadsheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.earlier import held_in_format_1, read_final_mark, read_record
from autograder.gradebook.record import ROSTER_FILE, student_folder
from autograder.gradebook.roster import GROUP_HEADINGS, Person, Roster
from autograder.gradebook.tables import as_csv, simplified
from autograder.model.points import Points, added, rounded
from autograder.model.stored import write_whole
from autograder.platforms.sources import read_roster
from autograder.reports.spreadsheets import apart_from
from autograder.text import comparable, decode

_LAST_COLUMNS = ("total", "max_total", "pending")


@dataclass(frozen=True, eq=False)
class _Marks:
    folder: Path
    assignment: str
    out_of: Points
    scores: dict[str, Points | None]  # By student.
    roster: Roster
    columns: Sequence[int]  # Of the roster, without a platform's marks and times.


@dataclass(eq=False)
class _Row:
    names: list[str] = field(default_factory=list)
    cells: dict[str, str] = field(default_factory=dict)  # By the roster's headings.
    scores: dict[_Marks, Points | None] = field(default_factory=dict)


def write_gradebook(folders: Sequence[Path], out: Path) -> tuple[int, int]:
    """Returns the number of students, and of those without a total."""
    _refuse_to_replace(out)
    term = [_read_marks(folder) for folder in folders]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise UserError("A folder of marks is given twice, so it would count twice.")
    repeats = Counter(marks.assignment for marks in term)
    titles = {m: m.assignment if repeats[m.assignment] == 1 else str(m.folder) for m in term}
    rows = sorted(_joined(term), key=lambda row: comparable(row.names[0]))
    headings = list(dict.fromkeys(heading for row in rows for heading in row.cells))
    ours = ["student", *titles.values(), *_LAST_COLUMNS]
    lines: list[list[object]] = [[ours[0], *apart_from(ours, headings), *ours[1:]]]
    for row in rows:
        scores = [row.scores.get(marks) for marks in term]
        why = [
            f"{titles[marks]} is pending" if marks in row.scores else f"not in {titles[marks]}"
            for marks, score in zip(term, scores, strict=True)
            if score is None
        ]
        total = None if why else rounded(sum(map(Decimal, map(str, scores)), Decimal(0)))
        cells = [row.cells.get(heading, "") for heading in headings]
        most = added(marks.out_of for marks in term)
        lines.append([row.names[0], *cells, *scores, total, most, "; ".join(why)])
    write_whole(out, as_csv(lines))
    return len(rows), sum(bool(line[-1]) for line in lines[1:])


def _read_marks(folder: Path) -> _Marks:
    record = read_record(folder) if folder.is_dir() else None
    standings = record.standings if record else {}
    # A TA drops a student by deleting their folder, and a folder that was left out never had one.
    scores = {
        s: each.score for s, each in standings.items() if (folder / student_folder(s)).is_dir()
    }
    if not scores:
        raise UserError(f"{folder} holds no marks. Give the folders that `grade --out` made.")
    scores |= dict.fromkeys(held_in_format_1(folder) & scores.keys())
    final = read_final_mark(folder / student_folder(min(scores)))
    has_roster = (folder / ROSTER_FILE).exists()
    roster, export = read_roster(folder / ROSTER_FILE) if has_roster else (Roster(), None)
    about = export.about_people if export else range(len(roster.headings))
    columns = [at for at in about if simplified(roster.headings[at]) not in GROUP_HEADINGS]
    return _Marks(folder, final.assignment, final.max_score, scores, roster, columns)


def _joined(term: Sequence[_Marks]) -> list[_Row]:
    """Two names are one student's if they are equal, or if either one's roster says so."""
    rows: list[_Row] = []
    known: dict[Person | str, _Row] = {}
    for at, marks in enumerate(term):
        find = marks.roster.find
        known |= {person: row for row in rows for name in row.names if (person := find(name))}
        for student, score in marks.scores.items():
            people = [each.roster.find(student) for each in reversed(term[: at + 1])]
            keys: list[Person | str] = [comparable(student), *filter(None, people)]
            own = find(student)
            cells = {marks.roster.headings[c]: own.cells[c] for c in marks.columns} if own else {}
            likely = (known[key] for key in keys if key in known and marks not in known[key].scores)
            row = next((each for each in likely if _agrees(each, student, cells)), None)
            if row is None:
                rows.append(row := _Row())
            row.names.append(student)
            row.scores[marks] = score
            known |= dict.fromkeys(keys, row)
            row.cells |= cells
    return rows


def _agrees(row: _Row, student: str, cells: dict[str, str]) -> bool:
    """The login `lee` is not Kim Lee, if the column of logins gives her another."""
    names = {comparable(name) for name in row.names}
    pairs = ({comparable(cells[h]), comparable(row.cells[h])} for h in cells if row.cells.get(h))
    differing = {value for pair in pairs if len(pair - {""}) > 1 for value in pair}
    return comparable(student) in names or not differing & {*names, comparable(student)}


def _refuse_to_replace(out: Path) -> None:
    if out.suffix.lower() != ".csv":
        raise UserError(
            f"The gradebook is a CSV file, so end its name in .csv, not {out.suffix!r}."
        )
    if out.exists():
        header = decode(out.read_bytes()).partition("\n")[0]
        if not simplified(header).endswith(simplified("".join(_LAST_COLUMNS))):
            raise UserError(f"{out} is not an earlier gradebook, so it was left alone.")
