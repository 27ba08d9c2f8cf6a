"""A release as it is stored. The students' copy is the same, with every secret left out."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import msgspec
from msgspec.structs import replace

from autograder.answers.forms import Form, WordForm, read_answer
from autograder.answers.sealed import Seal
from autograder.answers.taught import as_taught
from autograder.errors import UserError
from autograder.model.assignment import Assignment, load_assignment
from autograder.model.points import Points, added, all_scaled, scaled
from autograder.model.settings import Settings
from autograder.model.stored import read_json
from autograder.model.stubs import Stubs
from autograder.sandbox.libraries import versions
from autograder.sandbox.messages import Program
from autograder.text import comparable

FILE_NAME = "release.json"
# No packed value starts with this. With an exception's name, it is the output of a mistake.
RAISED = b"\xc1"


def has_raised(output: bytes | None) -> bool:
    """Returns whether a known mistake raised an exception. Format 3 stored no bytes for that."""
    return output is not None and output[:1] in (RAISED, b"")


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Case(_Stored, frozen=True):
    """Everything is packed plain data. For a check of values, the inputs are the one call."""

    inputs: bytes
    calls: tuple[bytes, ...]
    outputs: tuple[bytes, ...]  # The reference's, one for each call.
    mistakes: dict[int, bytes] = {}  # By place in `Exercise.mistakes`; only where they are wrong.
    is_textbook: bool = False


class FrozenCheck(_Stored, frozen=True):
    name: str
    claim: str
    points: int
    is_property: bool
    rule: str | None = None
    public: tuple[Case, ...] = ()
    hidden: tuple[Case, ...] = ()
    # Simpler cases, which never fail a check. They show how far a wrong function gets.
    public_ladder: tuple[Case, ...] = ()
    hidden_ladder: tuple[Case, ...] = ()


class Hint(_Stored, frozen=True):
    """What a student is told about a known mistake in code."""

    name: str
    hint: str
    trivial: bool = False


class Exercise(_Stored, frozen=True):
    name: str
    points: int
    checks: tuple[FrozenCheck, ...]
    mistakes: tuple[Hint, ...]
    set_points: Points | None = None  # By the settings. Its marks are scaled to this.

    @property
    def worth(self) -> Points:
        return self.points if self.set_points is None else self.set_points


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
    def taught_key(self) -> str:
        return as_taught(str(self.key), self.form)

    @property
    def places_needed(self) -> int:
        """The decimal places that give the key exactly; 3 stands for any more than 2."""
        side = read_answer(str(self.key), self.form).sides[0]
        values = [number.value for number in side] if isinstance(side, tuple) else []
        fits = (p for p in range(3) if all(v.is_Rational and 10**p % v.q == 0 for v in values))
        return next(fits, 3)


class Variant(_Stored, frozen=True):
    """One question, with one draw of its numbers."""

    name: str
    title: str
    kind: Literal["hand", "concept"]
    statement: str
    cells: tuple[FrozenCell, ...]
    numbers: dict[str, Any] = {}
    set_points: Points | None = None  # By the settings. Its marks are scaled to this.
    is_superseded: bool = False  # The course now asks another question in its place.

    @property
    def points(self) -> int:
        return sum(cell.points for cell in self.cells)

    @property
    def worth(self) -> Points:
        return self.points if self.set_points is None else self.set_points

    @property
    def cell_worths(self) -> dict[str, Points]:
        worths = all_scaled([cell.points for cell in self.cells], self.points, self.worth)
        return {cell.name: worth for cell, worth in zip(self.cells, worths, strict=True)}

    @property
    def wording(self) -> str:
        """Returns all the text that a student is shown, whose words they may use in an answer."""
        return " ".join([self.title, self.statement, *(f"{c.name} {c.prompt}" for c in self.cells)])

    @property
    def is_lettered(self) -> bool:
        """A `concept` or a `choice`, whose statement holds the whole question."""
        return bool(getattr(self.cells[0].form, "texts", ()))

    @property
    def needs_its_code(self) -> bool:
        """Without `follows` or `accepts`, the stored keys are all that marking needs."""
        return any(cell.uses or cell.any_example for cell in self.cells)

    def rests_on_a_choice(self, cell: FrozenCell) -> bool:
        """Is it a number worked from a cell that a student may round, or give either sign?"""
        used = [earlier for earlier in self.cells if earlier.name in cell.uses]
        return cell.form.is_numeric and any(
            c.form.takes_either_sign or c.places_needed > 2 for c in used
        )


class RubricItem(_Stored, frozen=True):
    name: str
    points: Points
    text: str


class WrittenQuestion(_Stored, frozen=True):
    """The same for everybody. The students' copy has no model answer and no rubric."""

    name: str
    title: str
    statement: str
    worth: Points
    model: str = ""
    rubric: tuple[RubricItem, ...] = ()


Sheet = tuple[Variant, ...]  # One variant of each question in a part.
Pool = tuple[Variant, ...]  # Every variant of one question.


class Tolerance(_Stored, frozen=True):
    """How far a function's result may be from the reference's."""

    of_result: float  # A share of the largest expected decimal.
    of_input: float  # A share of the largest measurement in the call.
    of_whole: float  # A share of the largest expected whole number.
    # Where no argument is an array, this share of the largest one's square replaces `of_input`.
    of_square: float | None = None


# Loose enough for float32, and for distances found by expanding the square.
TOLERANCE = Tolerance(of_result=1e-5, of_input=1e-6, of_whole=1e-6, of_square=1e-13)


class Frozen(_Stored, frozen=True, kw_only=True):
    """All that was drawn for a term."""

    FORMAT: ClassVar[int] = 4

    format: int
    id: str
    assignment: str
    title: str
    term: str
    stubs: str
    tolerance: Tolerance
    exercises: tuple[Exercise, ...]
    part_a: Sheet
    pools: tuple[Pool, ...]
    picks_once: bool = False  # An id takes the same place in every pool, as it did in format 1.
    settings: Settings = Settings()
    seed: str | None = None
    practice: tuple[Variant, ...] = ()
    written: tuple[WrittenQuestion, ...] = ()
    not_asked: tuple[str, ...] = ()  # Functions that were left out, which others may still call.
    dropped_cells: tuple[str, ...] = ()  # Taken out in mid-term, so answer files still have them.
    settings_file: str = ""  # If --settings was given.

    @property
    def name(self) -> str:
        """In a gradebook or an nbgrader course, where two labs may come from one assignment."""
        return self.settings.name or self.assignment

    @property
    def functions(self) -> tuple[str, ...]:
        return tuple(exercise.name for exercise in self.exercises)

    @property
    def total_points(self) -> Points:
        return added(self.points_by_item().values())

    @property
    def out_of(self) -> Points:
        return added([self.settings.out_of]) if self.settings.out_of else self.total_points

    def on_scale(self, points: Points) -> Points:
        return scaled(points, self.total_points, self.out_of) if self.settings.out_of else points

    @property
    def part_b(self) -> Sheet:
        """Any sheet, for the names and points that all of them share."""
        return tuple(pool[0] for pool in self.pools)

    @property
    def variants(self) -> list[Variant]:
        return [*self.part_a, *(variant for pool in self.pools for variant in pool)]

    def sheet_for(self, student: str) -> Sheet:
        return tuple(pool[at] for pool, at in zip(self.pools, self.picks(student), strict=True))

    def picks(self, student: str) -> list[int]:
        """The place of this id's variant in each pool."""
        if self.picks_once:
            return [_pick(f"{self.id}:{student.casefold()}", pool) for pool in self.pools]
        name = comparable(student)
        return [_pick(f"{self.id}:{pool[0].name}:{name}", pool) for pool in self.pools]

    def labelled(self) -> dict[str, Variant]:
        """Each question by its label, such as B3."""
        parts = (("A", self.part_a), ("B", self.part_b))
        return {f"{part}{n}": q for part, sheet in parts for n, q in enumerate(sheet, 1)}

    def points_by_item(self) -> dict[str, Points]:
        items: list[Exercise | Variant | WrittenQuestion]
        items = [*self.exercises, *self.part_a, *self.part_b, *self.written]
        return {item.name: item.worth for item in items}

    def labels(self) -> dict[str, str]:
        """The name for each label, with W1 for the first written question."""
        written = {f"W{n}": question.name for n, question in enumerate(self.written, 1)}
        return {label: question.name for label, question in self.labelled().items()} | written

    def cell_names(self) -> list[str]:
        """Every name in an answer file."""
        cells = [cell.name for question in self.part_a + self.part_b for cell in question.cells]
        return cells + self.written_names()

    def written_names(self) -> list[str]:
        return [question.name for question in self.written]


@dataclass(frozen=True, eq=False)
class Release:
    """What was drawn, with the assignment's code as it stood then."""

    frozen: Frozen
    assignment: Assignment

    @property
    def is_staff(self) -> bool:
        return self.frozen.seed is not None

    @cached_property
    def stubs(self) -> Stubs:
        """As students have them."""
        return Stubs(self.frozen.stubs)

    @cached_property
    def handed_out(self) -> str:
        """The same, or nothing if they hold no code that a student's may rely on."""
        return self.frozen.stubs if self.stubs.has_working_code(self.frozen.functions) else ""

    def program(self, source: str = "", modules: Mapping[str, str] = {}) -> Program:
        names, libraries = self.frozen.functions, self.frozen.settings.libraries
        data = map(str, self.assignment.data_files)
        return Program(source, names, dict(modules), libraries, self.handed_out, (*data,))

    @cached_property
    def reference(self) -> Program | None:
        """The solution, with any functions that students were not asked for. Only staff have it."""
        if not self.is_staff:
            return None
        program = self.program(self.assignment.reference())
        functions = program.functions + self.frozen.not_asked
        return replace(program, functions=functions, with_scratch=True)


def read_frozen(path: Path) -> Frozen:
    return read_json(path, Frozen, {1: _from_format_1, 3: _from_format_3})


def open_folder(folder: Path) -> Release:
    """Open `RELEASE/staff`, or a student's `checker`."""
    frozen = read_frozen(folder / FILE_NAME)
    versions(frozen.settings.libraries)  # Without one of them, right work would be marked wrong.
    return Release(frozen, load_assignment(folder.resolve(), frozen.assignment, frozen.settings))


def open_release(path: Path) -> Release:
    if not (path / "staff" / FILE_NAME).is_file():
        raise UserError(
            f"{path} is not a release: it has no staff/{FILE_NAME}. "
            "Give the folder that `autograder release --out` made."
        )
    if (path / ".ready").exists():
        raise UserError(f"{path} was left half updated. Run `autograder release` on it again.")
    return open_folder(path / "staff")


def _pick(text: str, pool: Pool) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()) % len(pool)


class _Frozen1(Frozen, frozen=True, kw_only=True):
    """Format 1 stored whole sheets, and left its tolerance to the engine."""

    sheets: tuple[Sheet, ...]
    pools: tuple[Pool, ...] = ()
    tolerance: Tolerance = Tolerance(of_result=1e-5, of_input=1e-6, of_whole=1e-6)


def _from_format_1(data: bytes) -> Frozen:
    fields = msgspec.structs.asdict(msgspec.json.decode(data, type=_Frozen1))
    pools = tuple(zip(*fields.pop("sheets"), strict=True))
    fields.update(pools=pools, picks_once=True)
    return _with_option_texts(Frozen(**fields))


def _from_format_3(data: bytes) -> Frozen:
    """Format 3 also said whether each exercise was of numbers alone."""
    return replace(msgspec.json.decode(data, type=Frozen), format=Frozen.FORMAT)


def _with_option_texts(old: Frozen) -> Frozen:
    """In format 1, what the options of a choice say was only in its statement."""

    def mended(question: Variant) -> Variant:
        said = dict(re.findall(r"(?m)^- \*\*\(([a-z])\)\*\* (.*)", question.statement))
        if not said or [cell.form.options for cell in question.cells] != [tuple(said)]:
            return question
        form = WordForm(options=tuple(said), texts=tuple(said.values()))
        return replace(question, cells=(replace(question.cells[0], form=form),))

    pools = tuple(tuple(map(mended, pool)) for pool in old.pools)
    return replace(old, format=Frozen.FORMAT, part_a=tuple(map(mended, old.part_a)), pools=pools)
