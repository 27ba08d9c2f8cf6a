"""A release as it is stored. The students' copy is the same, with every secret left out."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.answers.forms import Form, read_answer
from autograder.answers.sealed import Seal
from autograder.errors import UserError
from autograder.model.assignment import Assignment, load_assignment
from autograder.model.stored import read_json

FILE_NAME = "release.json"
RAISED = b""  # Stands for the output of a known mistake that raised an exception.


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Case(_Stored, frozen=True):
    """Everything is packed plain data. For a check of values, the inputs are the one call."""

    inputs: bytes
    calls: tuple[bytes, ...]
    outputs: tuple[bytes, ...]  # The reference's, one for each call.
    mistakes: dict[int, bytes] = {}  # By place in `Exercise.mistakes`; only where they are wrong.


class FrozenCheck(_Stored, frozen=True):
    name: str
    claim: str
    points: int
    is_property: bool
    rule: str | None = None
    public: tuple[Case, ...] = ()
    hidden: tuple[Case, ...] = ()


class Hint(_Stored, frozen=True):
    name: str
    hint: str
    trivial: bool = False


class Exercise(_Stored, frozen=True):
    name: str
    points: int
    checks: tuple[FrozenCheck, ...]
    mistakes: tuple[Hint, ...]


# As a student would type it; or sealed; or, in the students' Part B, absent.
Key = str | Seal | None


class FrozenSlip(_Stored, frozen=True):
    name: str
    hint: str
    key: Key


class FrozenCell(_Stored, frozen=True):
    name: str
    prompt: str
    form: Form
    points: int
    key: Key = None
    working: str = ""
    slips: tuple[FrozenSlip, ...] = ()
    uses: tuple[str, ...] = ()
    any_example: bool = False

    @property
    def places_needed(self) -> int:
        """The decimal places that give the key exactly; 3 stands for any more than 2."""
        side = read_answer(str(self.key), self.form).sides[0]
        values = [] if isinstance(side, str) else [number.value for number in side]
        fits = (p for p in range(3) if all(v.is_Rational and 10**p % v.q == 0 for v in values))
        return next(fits, 3)


class Variant(_Stored, frozen=True):
    name: str
    title: str
    kind: Literal["hand", "concept"]
    statement: str
    cells: tuple[FrozenCell, ...]
    numbers: dict[str, Any] = {}

    @property
    def points(self) -> int:
        return sum(cell.points for cell in self.cells)

    def rests_on_a_choice(self, cell: FrozenCell) -> bool:
        """Is it a number worked from a cell that a student may round, or give either sign?"""
        used = [earlier for earlier in self.cells if earlier.name in cell.uses]
        return cell.form.is_numeric and any(
            c.form.takes_either_sign or c.places_needed > 2 for c in used
        )


Sheet = tuple[Variant, ...]


class Frozen(_Stored, frozen=True):
    format: int
    id: str
    assignment: str
    title: str
    term: str
    stubs: str
    exercises: tuple[Exercise, ...]
    part_a: Sheet
    sheets: tuple[Sheet, ...]
    seed: str | None = None
    practice: tuple[Variant, ...] = ()

    def sheet_for(self, student: str) -> Sheet:
        return self.sheets[self.sheet_number(student)]

    def sheet_number(self, student: str) -> int:
        digest = hashlib.sha256(f"{self.id}:{student.casefold()}".encode(errors="replace")).digest()
        return int.from_bytes(digest) % len(self.sheets)

    def points_by_item(self) -> dict[str, int]:
        items: list[Exercise | Variant] = [*self.exercises, *self.part_a, *self.sheets[0]]
        return {item.name: item.points for item in items}

    def cell_names(self) -> list[str]:
        return [cell.name for question in self.part_a + self.sheets[0] for cell in question.cells]


@dataclass(frozen=True)
class Release:
    """What was drawn, with the assignment's code as it stood then."""

    frozen: Frozen
    assignment: Assignment

    @property
    def is_staff(self) -> bool:
        return self.frozen.seed is not None


def open_folder(folder: Path) -> Release:
    """Open `RELEASE/staff`, or a student's `checker`."""
    frozen = read_json(folder / FILE_NAME, Frozen)
    return Release(frozen, load_assignment(folder.resolve(), frozen.assignment))


def open_release(path: Path) -> Release:
    if not (path / "staff" / FILE_NAME).is_file():
        raise UserError(
            f"{path} is not a release: it has no staff/{FILE_NAME}. "
            "Give the folder that `autograder release --out` made."
        )
    if (path / ".ready").exists():
        raise UserError(f"{path} was left half updated. Run `autograder release` on it again.")
    return open_folder(path / "staff")
