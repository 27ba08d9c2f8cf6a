"""The forms that an answer can take, with one class for each."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import msgspec
from sympy import Expr, Integer, S

from autograder.answers import choices, exact, prose, spelling, words
from autograder.answers.arrays import read_array
from autograder.answers.exact import Unreadable
from autograder.answers.formulas import Formula, is_a_name, read_formula
from autograder.answers.numbers import Match, is_rounded_working, is_short, match_number, rounds
from autograder.answers.reading import Number, describe, read_number

# One side of a chain: numbers in reading order, a formula, or a word or rows in a fixed spelling.
Side = tuple[Number, ...] | Formula | str


@dataclass(frozen=True)
class Answer:
    sides: tuple[Side, ...]
    read_as: str
    either_sign: bool = False  # A direction that was written with ±.
    impossible: str = ""  # Why no key of its form could be this.

    @property
    def numbers(self) -> list[tuple[Number, ...]]:
        return [side for side in self.sides if isinstance(side, tuple)]

    @cached_property
    def judged(self) -> list[Side]:
        """The sides that must each be right: not working, nor the 8.6 of `√74 ≈ 8.6`."""
        if len(self.numbers) < 2:
            return list(self.sides)
        *others, last = self.numbers
        kept = [*(side for side in others if not is_rounded_working(side, last)), last]
        full = [side for side in kept if not is_short(side)]
        return [s for s in kept if not (is_short(s) and any(rounds(s, each) for each in full))]

    @property
    def may_be_a_rounded_formula(self) -> bool:
        return any(isinstance(s, Formula) and re.search(r"\.\d\d", s.shown) for s in self.sides)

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

    def plain(self, typed: str) -> str:
        return spelling.plain(typed)

    def find(self, text: str) -> list[prose.Span]:
        """Where a sentence holds what may be answers of this form."""
        return prose.find_numbers(text)

    def why_impossible(self, side: Side) -> str:
        return ""

    def show(self, entries: list[str]) -> str:
        return ", ".join(entries)


class NumberForm(_Form, frozen=True, tag="number"):
    def plain(self, typed: str) -> str:
        # A threshold may be written as its test, as in x ≤ 3.
        text = re.sub(r"(?<!\w)([^\W\d](?:_?\d)?) ?[≤<]", r"\1 =", spelling.plain(typed))
        return spelling.in_digits(text)

    def read(self, typed: str) -> Answer:
        sides = spelling.sides(typed)
        ends = re.fullmatch(r"(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)%?", "=".join(sides))
        if ends and float(ends[1]) < float(ends[2]):
            raise Unreadable("This could be a range or a subtraction. Please write one number.")
        numbers = self.read_sides(sides)
        return Answer(tuple((n,) for n in numbers), ", which is ".join(map(describe, numbers)))

    def read_sides(self, sides: list[str]) -> list[Number]:
        return [read_number(side) for side in sides]

    def how_to_write(self) -> str:
        return "a number"

    def value(self, side: Side) -> Any:
        return _evaluated(side)[0]


class SizeForm(NumberForm, frozen=True, tag="size"):
    """Such as a length or a variance."""

    def why_impossible(self, side: Side) -> str:
        return "This answer can never be negative." if exact.sign(_only(side)) < 0 else ""


class ShareForm(NumberForm, frozen=True, tag="share"):
    def why_impossible(self, side: Side) -> str:
        rule = "This answer must be between 0 and 1."
        if exact.compare(_only(side), S.One) > 0:
            return f"{rule} Divide a count by its total, and write a percentage with its % sign."
        return rule if exact.sign(_only(side)) < 0 else ""

    def how_to_write(self) -> str:
        return "a number from 0 to 1"


class CountForm(NumberForm, frozen=True, tag="count"):
    """How many of the `total`. `27/114` is 27, and its share may stand beside it."""

    total: int = 0

    def read_sides(self, sides: list[str]) -> list[Number]:
        numbers = [read_number(re.sub(rf"^(\d+) ?/ ?{self.total}$", r"\1", s)) for s in sides]
        count = next((number for number in numbers if number.value.is_Integer), None)
        if count is None:
            return numbers
        share = (Number(count.value / self.total, ""),)
        return [n for n in numbers if n is count or not rounds((n,), share)]

    def why_impossible(self, side: Side) -> str:
        count = _only(side)
        if exact.compare(count, Integer(round(exact.approximate(count)))):
            return "This answer must be a whole number. Give how many there are, not their share."
        is_possible = 0 <= round(exact.approximate(count)) <= self.total
        return "" if is_possible else f"This answer must be between 0 and {self.total}."

    def how_to_write(self) -> str:
        return "a whole number"


class VectorForm(_Form, frozen=True, tag="vector"):
    def plain(self, typed: str) -> str:
        text = spelling.plain(typed)
        return re.sub(r"\bx ?= ?([^ ,;]+)[ ,;]+(?:and )?y ?= ?([^ ,;()]+)", r"(\1, \2)", text)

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


class FormulaForm(_Form, frozen=True, tag="formula"):
    letters: tuple[str, ...] = ()

    is_numeric: ClassVar[bool] = False

    def read(self, typed: str) -> Answer:
        typed, *reason = re.split(r"(?i)[ ,(]+\b(?:because|since)\b", typed, maxsplit=1)
        said = spelling.plain("".join(reason))
        if hedge := words.DOUBT.search(said) or words.ALTERNATIVE.search(said):
            raise Unreadable(
                f'With "{hedge[0]}", this is not one definite answer. Write only the formula.'
            )
        typed = re.sub(r"(?i)^ *(it|the( [a-z]+){1,3}) is ", "", typed)
        start = spelling.plain(typed).partition("=")
        if start[1] and start[0].strip() in map(str.lower, self.letters):
            raise Unreadable(
                f"Write {self.how_to_write()}, with no `{start[0].strip()} =` before it."
            )
        chain = spelling.sides(typed, has_label=is_a_name(spelling.label(typed), self.letters))
        sides = tuple(read_formula(side, self.letters) for side in chain)
        return Answer(sides, ", which is ".join(side.shown for side in sides))

    def how_to_write(self) -> str:
        return f"a formula in {' and '.join(self.letters)}"

    def value(self, side: Side) -> Any:
        assert isinstance(side, Formula)
        return side.as_sympy()


class RowsForm(_Form, frozen=True, tag="rows"):
    """Row numbers in any order. With the shape (1,), just one."""

    total: int | None = None  # How many rows the table has.

    is_numeric: ClassVar[bool] = False

    def plain(self, typed: str) -> str:
        text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", spelling.plain(typed))
        # What joins two row numbers becomes a comma, so that the list is one stretch.
        return re.sub(r"(?<=[\d)])(,? and|,) ((rows?|points?) )?(?=#?\d)", ", ", text)

    def why_impossible(self, side: Side) -> str:
        rows = self.value(side)
        if min(rows) < 1:
            return "There is no row 0. The rows are numbered from 1, as in the table."
        if self.total and max(rows) > self.total:
            return f"There is no row {max(rows)}. The rows are numbered from 1 to {self.total}."
        return ""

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
    texts: tuple[str, ...] = ()  # What each option says, where the options are letters.

    is_numeric: ClassVar[bool] = False

    def plain(self, typed: str) -> str:
        return choices.with_letters(typed, dict(zip(self.options, self.texts, strict=False)))

    def find(self, text: str) -> list[prose.Span]:
        return choices.find(text, self.options)

    def read(self, typed: str) -> Answer:
        # Its own text comes first, since `root` and `sqrt` have one plain spelling.
        if typed.strip() in self.options:
            return Answer((typed.strip(),), typed.strip())
        if option := choices.spellings(self.options).get(spelling.plain(typed).strip("()[]{}*.! ")):
            return Answer((option,), option)
        raise Unreadable(f"Write just one of these: {self.how_to_write()}.")

    def how_to_write(self) -> str:
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"

    def value(self, side: Side) -> Any:
        return side


Form = (
    NumberForm | SizeForm | ShareForm | CountForm
    | VectorForm | DirectionForm | MatrixForm | FormulaForm | RowsForm | WordForm
)  # fmt: skip


def read_answer(typed: str, form: Form, question: str = "") -> Answer:
    """Read typed text. This needs no key, so students can run it. Raises `Unreadable`.

    The words of the `question` may stand beside the answer.
    """
    try:
        return _answer(typed, form, "")  # Most need no question, and so are shared by all sheets.
    except prose.NotAsserted:
        return _answer(typed, form, question)


@lru_cache(maxsize=4096)
def _answer(typed: str, form: Form, question: str) -> Answer:
    answer = _read(typed, form, _Reader(form, question))
    reasons = filter(None, map(form.why_impossible, answer.judged))
    return replace(answer, impossible=next(reasons, ""))


def _read(typed: str, form: Form, reader: prose.Reader) -> Answer:
    if isinstance(form, FormulaForm):
        return form.read(typed)  # Its letters could not be told from words.
    text = spelling.plain(typed)
    # The strict reading would pass over the "not" of `not x = 5`, and multiply out `16 (7 + 9)`.
    if form.options or not (prose.has_words(text) or re.search(r"[\d)] \(", text)):
        with suppress(Unreadable):
            return form.read(typed)
    try:
        stated = prose.statements(form.plain(typed), reader)
        return form.read(" = ".join(stated) if form.is_numeric else stated[0])
    except prose.NotAsserted:
        raise
    except Unreadable as in_prose:
        try:
            return form.read(typed)
        except Unreadable as strictly:
            raise (in_prose if prose.has_words(text) else strictly) from None


@dataclass(frozen=True)
class _Reader:
    form: Form
    question: str

    @property
    def options(self) -> tuple[str, ...]:
        return self.form.options

    def find(self, text: str) -> list[prose.Span]:
        return self.form.find(text)

    def how_to_write(self) -> str:
        return self.form.how_to_write()

    def agree(self, one: str, other: str) -> bool:
        try:
            if not self.form.is_numeric:
                return self.form.read(one) == self.form.read(other)
            judged = Answer(tuple(self.form.read(f"{one} = {other}").judged), "").numbers
        except Unreadable:
            return False
        return all(rounds(side, judged[0]) or rounds(judged[0], side) for side in judged)


def match_sides(answer: Answer, key: str, form: Form) -> list[Match]:
    """How each side of the answer matches a key, which is written as a student would type it."""
    return match_value(answer, read_answer(key, form).sides[0], form)


def match_value(answer: Answer, wanted: Side, form: Form) -> list[Match]:
    keys = [wanted, opposite(wanted)] if form.takes_either_sign else [wanted]
    return max(([_match(side, key) for side in answer.judged] for key in keys), key=min)


def as_text(side: Formula | str) -> str:
    """The same for equal answers."""
    return side.fingerprint if isinstance(side, Formula) else side


def opposite(side: Side) -> Side:
    assert isinstance(side, tuple)
    return tuple(Number(exact.negate(number.value), f"-{number.shown}") for number in side)


def _match(side: Side, key: Side) -> Match:
    if isinstance(side, Formula) and isinstance(key, Formula):
        return Match.RIGHT if side.is_right_for(key) else Match.WRONG
    if not isinstance(side, tuple) or not isinstance(key, tuple):
        return Match.RIGHT if side == key else Match.WRONG
    return min(match_number(a, b.value) for a, b in zip(side, key, strict=True))


def _only(side: Side) -> Expr:
    assert isinstance(side, tuple)
    return side[0].value


def _bare(entry: Number) -> str:
    return re.sub(r"^\(([^()]*)\)$", r"\1", entry.shown)


def _evaluated(side: Side) -> tuple[Any, ...]:
    assert isinstance(side, tuple)
    entries = tuple(exact.evaluated(number.value) for number in side)
    if None in entries:
        raise Unreadable(exact.TOO_BIG)
    return entries
