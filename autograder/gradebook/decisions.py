"""`overrides.csv`: what TAs have decided. It is applied again on every run, and never rewritten."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.tables import inert, read_table, simplified
from autograder.model.findings import (
    ANONYMOUS,
    ANSWERS,
    CODE,
    FILES,
    FOLDER,
    LATE,
    PART_B,
    RELEASE,
    SHEET,
    TOTAL,
)
from autograder.model.points import Points, tidy
from autograder.model.release import Frozen
from autograder.text import printable

OVERRIDES_FILE = "overrides.csv"
COLUMNS = ("student", "item", "score", "reason")
EVERYONE = "*"
ACCEPT, REJECT = "accept", "reject"
# Items that take a word in place of a score. None stands for any name: a folder, a file or an id.
_RULINGS = {
    FOLDER: None,
    CODE: None,
    ANSWERS: None,
    SHEET: None,
    FILES: (ACCEPT,),
    ANONYMOUS: (ACCEPT,),
    PART_B: (ACCEPT, REJECT),
    RELEASE: (ACCEPT, REJECT),
}


@dataclass(frozen=True)
class Decision:
    student: str
    item: str
    value: Points | str
    reason: str
    where: str = field(compare=False)

    @property
    def key(self) -> str:
        key = decision_key(self.item, self.value, self.reason)
        return f"{EVERYONE},{key}" if self.student == EVERYONE else key

    @property
    def is_score(self) -> bool:
        return not isinstance(self.value, str)

    def refusal(self, problem: str) -> UserError:
        return UserError(f"{self.where}: {printable(problem)}")


def decision_key(item: str, value: Points | str, reason: str) -> str:
    return f"{item},{value},{reason}"


@dataclass(frozen=True)
class Overrides:
    decisions: tuple[Decision, ...] = ()
    headings: Sequence[str] = COLUMNS
    delimiter: str = ","

    def line(self, *cells: str) -> str:
        """A decision, in the order and with the separator that this file has."""
        given = dict(zip(COLUMNS, map(inert, cells), strict=True))
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="")
        writer.writerow(given.get(simplified(heading), "") for heading in self.headings)
        return text.getvalue()


def read_overrides(path: Path, frozen: Frozen) -> Overrides:
    table, decisions = read_table(path, COLUMNS), []
    most = _points(frozen)
    names = _item_names(frozen, most)
    for line, row in table.rows:
        student, item, score, reason = (row[table.column(column) or 0] for column in COLUMNS)
        where = f"{path}, line {line}"
        if not reason:
            raise UserError(f"{where}: give a reason. The student will see it.")
        try:
            name, value = _meaning(item.casefold(), score, names, most)
        except ValueError as error:
            raise UserError(f"{where}: {printable(str(error))}") from None
        if student == EVERYONE and name in (FOLDER, SHEET):
            raise UserError(f"{where}: a decision on a {name} is for one student.")
        if student != EVERYONE and name == ANONYMOUS:
            raise UserError(f"{where}: a decision on {name} work is for everyone, so write *.")
        decisions.append(Decision(_as_typed(student), name, value, printable(reason), where))
    return Overrides(tuple(decisions), table.headings, table.delimiter)


def _meaning(
    item: str, score: str, names: dict[str, str], most: dict[str, Points]
) -> tuple[str, Points | str]:
    word = score.casefold()
    if item == LATE and item not in names:
        if not (word.isdecimal() and len(word) < 5) and word != ACCEPT:
            raise ValueError(f"for {LATE}, write the number of days. 0 is on time.")
        return item, "0" if word == ACCEPT else str(int(word))
    if item in _RULINGS and not (item in names and _number(score) is not None):
        allowed = _RULINGS[item]
        if not score or (allowed and word not in allowed):
            raise ValueError(f"for {item}, write {' or '.join(allowed or (ACCEPT, 'a name'))}.")
        return item, word if word in (ACCEPT, REJECT) else _as_typed(score)
    if item not in names:
        raise ValueError(
            f"{item!r} is not an item. Use total, a label such as B1, the name of a cell, one of "
            f"{', '.join([*_RULINGS, LATE])}, or a name from the header of grades.csv."
        )
    name, points = names[item], _number(score)
    if word == ACCEPT:
        return name, ACCEPT
    if points is None or not 0 <= points <= most[name] or (2 * points % 1 and points != most[name]):
        raise ValueError(f"{score!r} is not a whole or half number from 0 to {most[name]}.")
    return name, tidy(points)


def _item_names(frozen: Frozen, scored: Iterable[str]) -> dict[str, str]:
    """What each thing that a TA may write stands for. An item's own name comes before any other."""
    names = {"total": TOTAL, TOTAL: TOTAL}
    names |= {label.casefold(): question.name for label, question in frozen.labelled().items()}
    return names | {name.casefold(): name for name in scored}


def _points(frozen: Frozen) -> dict[str, Points]:
    items = frozen.points_by_item()
    cells = {name: p for q in frozen.labelled().values() for name, p in q.cell_worths.items()}
    return cells | items | {TOTAL: frozen.out_of}


def _as_typed(cell: str) -> str:
    """Our spreadsheets show `=1+1` as `'=1+1`."""
    return cell[1:] if inert(cell[1:]) == cell else cell


def _number(text: str) -> float | None:
    """As a spreadsheet may write it: 7, 7.5, 7,5 or 7E+00."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None
