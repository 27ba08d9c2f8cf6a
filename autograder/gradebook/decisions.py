"""`overrides.csv`: what TAs have decided. It is applied again on every run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.answers.forms import read_answer
from autograder.errors import UserError
from autograder.gradebook.rubrics import Marking, Rubrics, read_ticks
from autograder.gradebook.tables import Table, as_typed, inert, read_table, simplified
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
from autograder.model.points import Points, added, tidy
from autograder.model.release import Frozen, WrittenQuestion
from autograder.text import printable

OVERRIDES_FILE = "overrides.csv"
COLUMNS = ("student", "item", "score", "reason")
# The review page adds these: who decided, when, and on what work.
SIGNED = ("by", "when", "work")
READ_AS = "read as "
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


class BadDecisionError(UserError):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(where, problem)
        self.where, self.problem = where, printable(problem)

    def __str__(self) -> str:
        return f"{self.where}: {self.problem}"


@dataclass(frozen=True)
class Decision:
    student: str
    item: str
    value: Points | str
    reason: str
    where: str = field(compare=False)
    by: str = ""
    when: str = ""
    work: str = ""
    line: int = field(default=0, compare=False)  # Its last.

    @property
    def key(self) -> str:
        key = decision_key(self.item, self.value, self.reason) + self.when + self.work
        return f"{EVERYONE},{key}" if self.student == EVERYONE else key

    @property
    def is_score(self) -> bool:
        return not isinstance(self.value, str)

    @property
    def reading(self) -> str:
        """What an answer should be read as, if that is what it decides."""
        return str(self.value)[len(READ_AS) :] if str(self.value).startswith(READ_AS) else ""

    def refusal(self, problem: str) -> UserError:
        return BadDecisionError(self.where, problem)


def decision_key(item: str, value: Points | str, reason: str) -> str:
    return f"{item},{value},{reason}"


@dataclass(frozen=True)
class Overrides:
    decisions: tuple[Decision, ...] = ()
    headings: Sequence[str] = COLUMNS
    delimiter: str = ","
    of_rubrics: tuple[Decision, ...] = ()  # These are for a text, and not for a student.
    rubrics: Rubrics = field(default_factory=Rubrics)

    def line(self, *cells: str) -> str:
        """A decision, in the order and with the separator that this file has."""
        given = dict(zip(COLUMNS + SIGNED, map(inert, cells), strict=False))
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="")
        writer.writerow(given.get(simplified(heading), "") for heading in self.headings)
        return text.getvalue()


def read_overrides(path: Path, frozen: Frozen) -> Overrides:
    return as_overrides(path, read_table(path, COLUMNS), frozen)


def as_overrides(path: Path, table: Table, frozen: Frozen) -> Overrides:
    most, places = _points(frozen), [table.column(name) for name in COLUMNS + SIGNED]
    names, written = _item_names(frozen, most), {each.name: each for each in frozen.written}
    decisions, of_rubrics, rubrics, shown = [], [], Rubrics(), str(path)
    for line, row in table.rows:
        student, item, score, reason, by, when, work = (
            "" if at is None else as_typed(row[at]) for at in places
        )
        where, reason = f"{shown}, line {line}", printable(reason)
        if not reason:
            raise BadDecisionError(where, "give a reason. The student will see it.")
        parts = re.fullmatch(r"(\w+)([@.])([\w-]+)", item.casefold())
        try:
            if parts and (question := written.get(names.get(parts[1], ""))):
                if student != EVERYONE:
                    raise ValueError("a line for a rubric is for everyone, so write *.")
                _add_to(rubrics, question, parts[2], parts[3], score, reason)
                of_rubrics.append(
                    Decision(student, item, score, reason, where, by, when, work, line)
                )
                continue
            name, value = _meaning(item.casefold(), score, names, most)
            _refuse_a_bad_reading(frozen, name, value)
        except ValueError as error:
            raise BadDecisionError(where, str(error)) from None
        if student == EVERYONE and (name in (FOLDER, SHEET) or str(value).startswith(READ_AS)):
            raise BadDecisionError(where, f"a decision on a {name} is for one student.")
        if student != EVERYONE and name == ANONYMOUS:
            raise BadDecisionError(where, f"a decision on {name} work is for everyone, so write *.")
        decisions.append(Decision(student, name, value, reason, where, by, when, work, line))
    return Overrides(tuple(decisions), table.headings, table.delimiter, tuple(of_rubrics), rubrics)


def _add_to(
    rubrics: Rubrics, question: WrittenQuestion, sign: str, part: str, score: str, reason: str
) -> None:
    """A later line takes the place of an earlier."""
    if sign == "@":
        rubrics.markings[question.name, part] = Marking(read_ticks(score, question), reason)
        return
    known, points = [each.name for each in question.rubric], _number(score)
    if part not in known:
        raise ValueError(f"the rubric of {question.name} has: {', '.join(known)}.")
    if points is None or not abs(points) <= question.worth:
        raise ValueError(f"{score!r} is not a number from -{question.worth} to {question.worth}.")
    rubrics.points[question.name, part] = added([points])


def _refuse_a_bad_reading(frozen: Frozen, name: str, value: Points | str) -> None:
    if isinstance(value, str) and value.startswith(READ_AS):
        asked = {c.name: (c.form, q.wording) for q in frozen.labelled().values() for c in q.cells}
        if name not in asked:
            raise ValueError(f"only a cell of Part A or Part B can be {READ_AS}something.")
        read_answer(value.removeprefix(READ_AS), *asked[name])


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
        return item, word if word in (ACCEPT, REJECT) else score
    if item not in names:
        raise ValueError(
            f"{item!r} is not an item. Use total, a label such as B1, the name of a cell, one of "
            f"{', '.join([*_RULINGS, LATE])}, or a name from the header of grades.csv."
        )
    name, points = names[item], _number(score)
    if word == ACCEPT:
        return name, ACCEPT
    if word.startswith(READ_AS):
        return name, READ_AS + score[len(READ_AS) :]
    if points is None or not 0 <= points <= most[name] or (2 * points % 1 and points != most[name]):
        raise ValueError(f"{score!r} is not a whole or half number from 0 to {most[name]}.")
    return name, tidy(points)


def _item_names(frozen: Frozen, scored: Iterable[str]) -> dict[str, str]:
    """What each thing that a TA may write stands for. An item's own name comes before any other."""
    names = {"total": TOTAL, TOTAL: TOTAL}
    names |= {label.casefold(): name for label, name in frozen.labels().items()}
    return names | {name.casefold(): name for name in scored}


def _points(frozen: Frozen) -> dict[str, Points]:
    items = frozen.points_by_item()
    cells = {name: p for q in frozen.labelled().values() for name, p in q.cell_worths.items()}
    return cells | items | {TOTAL: frozen.out_of}


def _number(text: str) -> float | None:
    """As a spreadsheet may write it: 7, 7.5, 7,5 or 7E+00."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None
