"""The forms that an answer can take, with one class for each."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import msgspec

from autograder.answers import exact, spelling
from autograder.answers.arrays import read_array
from autograder.answers.exact import Unreadable
from autograder.answers.numbers import Match, is_rounded_working, match_number
from autograder.answers.reading import Number, describe, read_number

# One side of a chain: numbers in reading order, or a word or set of rows in a fixed spelling.
Side = tuple[Number, ...] | str

_TIE = re.compile(r"(its |it is |there is )?(a )?(tie|tied|draw)")


@dataclass(frozen=True)
class Answer:
    sides: tuple[Side, ...]
    read_as: str
    either_sign: bool = False  # A direction that was written with ±.

    @property
    def judged(self) -> list[Side]:
        """The sides that must each be right."""
        *others, last = self.sides
        kept = (
            side
            for side in others
            if isinstance(side, str) or isinstance(last, str) or not is_rounded_working(side, last)
        )
        return [*kept, last]

    @property
    def contradicts_itself(self) -> bool:
        """Are its sides so different that they cannot all be right, whatever the key is?"""
        *others, last = self.judged
        return not all(max(_match(side, last), _match(last, side)) for side in others)


class _Form(msgspec.Struct, frozen=True, tag_field="kind", omit_defaults=True):
    """Each form can `read` text, say `how_to_write` it, and give a `value` in an author's types."""

    shape: tuple[int, ...] = ()
    options: tuple[str, ...] = ()

    is_numeric: ClassVar[bool] = True
    takes_either_sign: ClassVar[bool] = False


class NumberForm(_Form, frozen=True, tag="number"):
    def read(self, typed: str) -> Answer:
        numbers = [read_number(side) for side in spelling.sides(typed)]
        return Answer(tuple((n,) for n in numbers), ", which is ".join(map(describe, numbers)))

    def how_to_write(self) -> str:
        return "a number"

    def value(self, side: Side) -> Any:
        return _evaluated(side)[0]


class VectorForm(_Form, frozen=True, tag="vector"):
    def read(self, typed: str) -> Answer:
        chain = spelling.sides(typed)
        texts = [t.removeprefix("±").strip() for t in chain] if self.takes_either_sign else chain
        advice = f"Write this in the form {self.how_to_write()}."
        sides = [read_array(text, self.shape, advice) for text in texts]
        shown = ", which is ".join(self.show([_bare(entry) for entry in side]) for side in sides)
        return Answer(tuple(sides), shown, either_sign=chain[0].startswith("±"))

    def show(self, entries: list[str]) -> str:
        return f"({', '.join(entries)})"

    def how_to_write(self) -> str:
        return self.show(["_"] * math.prod(self.shape))

    def value(self, side: Side) -> Any:
        return _evaluated(side)


class DirectionForm(VectorForm, frozen=True, tag="direction"):
    takes_either_sign: ClassVar[bool] = True


class MatrixForm(VectorForm, frozen=True, tag="matrix"):
    def show(self, entries: list[str]) -> str:
        return f"[[{'], ['.join(', '.join(row) for row in self._rows(entries))}]]"

    def value(self, side: Side) -> Any:
        return self._rows(_evaluated(side))

    def _rows(self, entries: Sequence[Any]) -> tuple[Sequence[Any], ...]:
        width = self.shape[1]
        return tuple(entries[at : at + width] for at in range(0, len(entries), width))


class RowsForm(_Form, frozen=True, tag="rows"):
    """Row numbers in any order. With the shape (1,), just one."""

    is_numeric: ClassVar[bool] = False

    def read(self, typed: str) -> Answer:
        chain = spelling.sides(typed)
        text = re.sub(r"\b(rows?|points?|and)(?![a-z])|[#,;:()\[\]{}]", " ", chain[0])
        is_readable = len(chain) == 1 and re.fullmatch(r"( *[0-9]{1,3}(?![0-9]))+ *", text)
        if self.shape and (not is_readable or len(text.split()) > 1):
            raise Unreadable("Write just one row number, such as 5.")
        is_run_together = not self.shape and re.fullmatch(" *[0-9]{3} *", text)
        if not is_readable or is_run_together:
            raise Unreadable("Write row numbers only, with commas between them, such as 2, 5, 6.")
        rows = sorted(map(int, text.split()))
        if len(set(rows)) < len(rows):
            raise Unreadable("The same row is here twice. Write each row once.")
        side = ", ".join(map(str, rows))
        return Answer((side,), f"rows {side}" if len(rows) > 1 else f"row {side}")

    def how_to_write(self) -> str:
        return "one row number" if self.shape else "row numbers, with commas between them"

    def value(self, side: Side) -> Any:
        return {int(row) for row in str(side).split(",")}


class WordForm(_Form, frozen=True, tag="word"):
    is_numeric: ClassVar[bool] = False

    def read(self, typed: str) -> Answer:
        # A split is named by its feature, as in x ≤ 3.
        text = spelling.sides(re.split("≤|<", typed)[0])[-1].strip("()[]{}*.! ")
        text = re.sub(r"^(predict )?(class|label|option|choice) \(?", "", text)
        text = "tie" if _TIE.fullmatch(text) else text
        for option in self.options:
            if option.lower() == text:
                return Answer((option,), option)
        raise Unreadable(f"Write just one of these: {self.how_to_write()}.")

    def how_to_write(self) -> str:
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"

    def value(self, side: Side) -> Any:
        return side


Form = NumberForm | VectorForm | DirectionForm | MatrixForm | RowsForm | WordForm


@lru_cache(maxsize=4096)
def read_answer(typed: str, form: Form) -> Answer:
    """Read typed text. This needs no key, so students can run it. Raises `Unreadable`."""
    return form.read(typed)


def match_sides(answer: Answer, key: str, form: Form) -> list[Match]:
    """How each side of the answer matches a key, which is written as a student would type it."""
    wanted = read_answer(key, form).sides[0]
    choices = [wanted, opposite(wanted)] if form.takes_either_sign else [wanted]
    return max(([_match(side, choice) for side in answer.judged] for choice in choices), key=min)


def opposite(side: Side) -> Side:
    assert not isinstance(side, str)
    return tuple(Number(exact.negate(number.value), f"-{number.shown}") for number in side)


def _match(side: Side, key: Side) -> Match:
    if isinstance(side, str) or isinstance(key, str):
        return Match.RIGHT if side == key else Match.WRONG
    return min(match_number(a, b.value) for a, b in zip(side, key, strict=True))


def _bare(entry: Number) -> str:
    return re.sub(r"^\(([^()]*)\)$", r"\1", entry.shown)


def _evaluated(side: Side) -> tuple[Any, ...]:
    assert not isinstance(side, str)
    entries = tuple(exact.evaluated(number.value) for number in side)
    if None in entries:
        raise Unreadable(exact.TOO_BIG)
    return entries
