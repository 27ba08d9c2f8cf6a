"""A TA's decisions, which are applied again after every regrade."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.tables import read_table
from autograder.model.findings import Flag, kind_of
from autograder.model.release import Frozen
from autograder.model.result import Item, Override, Result, total
from autograder.text import printable

FILE_NAME = "overrides.csv"
COLUMNS = ("student", "item", "score", "reason")
PART_B = "part_b"


@dataclass(frozen=True)
class Decisions:
    """For one student."""

    scores: dict[str, tuple[int, str]] = field(default_factory=dict)
    accepted_sheet: list[str] = field(default_factory=list)  # The reason, if Part B was accepted.


def read_overrides(
    path: Path, frozen: Frozen, student_named: Callable[[str], str | None]
) -> dict[str, Decisions]:
    table = read_table(path, lambda names: names.issuperset(COLUMNS), ", ".join(COLUMNS))
    most = frozen.points_by_item()
    holders = {cell.name: q.name for q in frozen.part_a + frozen.sheets[0] for cell in q.cells}
    found: dict[str, Decisions] = {}
    for line, row in table.rows:
        name, item, score, reason = (row[table.column(column) or 0] for column in COLUMNS)
        student, item, where = student_named(name), item.casefold(), f"{path}, line {line}"
        if student is None:
            raise UserError(f"{where}: there is no student called {printable(name)!r}.")
        if not reason:
            raise UserError(f"{where}: give a reason. The student will see it.")
        decisions = found.setdefault(student, Decisions())
        if (item, score.casefold()) == (PART_B, "accept"):
            decisions.accepted_sheet.append(printable(reason))
            continue
        if item in holders and item not in most:
            raise UserError(
                f"{where}: {item} is part of {holders[item]}. Override that, as a whole."
            )
        if item not in most:
            raise UserError(f"{where}: {printable(item)!r} is not one of {', '.join(most)}.")
        points = _number(score)
        if points not in range(most[item] + 1):
            raise UserError(
                f"{where}: {printable(score)!r} is not a whole number from 0 to {most[item]}."
            )
        decision = int(points or 0), printable(reason)
        if decisions.scores.setdefault(item, decision) != decision:
            raise UserError(f"{where}: {item} is already overridden for {student}. Keep one line.")
    return found


def apply_overrides(result: Result, decisions: Decisions, before: Result | None) -> Result:
    """Earlier overrides are undone first, so a deleted line stops counting."""
    earlier = {item.id: item for item in before.items} if before else {}

    def decided(item: Item) -> Item:
        automatic = item.override.automatic_score if item.override else item.score
        if item.id not in decisions.scores:
            return replace(item, score=automatic, override=None)
        score, reason = decisions.scores[item.id]
        old, decided_on = earlier.get(item.id), None
        if old and old.override and (old.score, old.override.reason) == (score, reason):
            decided_on = old.override.decided_on
        override = Override(automatic, reason, automatic if decided_on is None else decided_on)
        return replace(item, score=score, override=override)

    items = tuple(map(decided, result.items))
    flags = [flag for flag in result.flags if kind_of(flag) != Flag.OLD_OVERRIDE]
    flags += [
        Flag.OLD_OVERRIDE.saying(
            f"{item.id} was set to {item.score} when it earned {override.decided_on}, "
            f"but it now earns {override.automatic_score}"
        )
        for item in items
        if (override := item.override)
        and override.automatic_score not in (override.decided_on, item.score)
    ]
    return replace(
        result,
        items=items,
        score=None if result.score is None else total(items),
        flags=tuple(flags),
        decision=" ".join(decisions.accepted_sheet),
    )


def _number(text: str) -> float | None:
    """As a spreadsheet may write it: 7, 7.0, 7,0 or 7E+00."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None
