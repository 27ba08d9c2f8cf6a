"""Questions that are answered by hand, and the numbers drawn for them."""

import inspect
import json
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from string import ascii_lowercase
from typing import Any, Literal, TypeVar, get_args
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from sympy import Expr, Float, Symbol

from autograder.answers.exact import Unreadable
from autograder.answers.forms import (
    CountForm,
    DirectionForm,
    Form,
    FormulaForm,
    MatrixForm,
    NumberForm,
    RowsForm,
    ShareForm,
    SizeForm,
    VectorForm,
    WordForm,
)
from autograder.errors import UserError

T = TypeVar("T")
Part = Literal["A", "B", "practice"]
Turn = tuple[str, int]  # A secret that a pool's variants share, and one variant's place in it.


class Redraw(Exception):
    """These numbers would make an unfair or unfriendly question."""


class Numbers:
    """Draws each named value once. Given stored values, it returns those instead."""

    def __init__(
        self, rng: random.Random, stored: Mapping[str, Any] | None = None, turn: Turn | None = None
    ) -> None:
        self._rng, self._turn = rng, turn
        self.drawn = dict(stored or {})
        self.used: set[str] = set()
        self.is_released = stored is not None

    def once(self, name: str, make: Callable[[random.Random], T]) -> T:
        """Whatever `make` draws. It is stored as JSON, so use lists, numbers and strings."""
        self.used.add(name)
        if name not in self.drawn:
            self.drawn[name] = json.loads(json.dumps(make(self._rng)))
        value: T = self.drawn[name]
        return value

    def integer(self, name: str, low: int, high: int) -> int:
        return self.once(name, lambda rng: rng.randint(low, high))

    def integers(self, name: str, count: int, low: int, high: int) -> list[int]:
        return self.once(name, lambda rng: [rng.randint(low, high) for _ in range(count)])

    def sample(self, name: str, options: Iterable[T], count: int) -> list[T]:
        return self.once(name, lambda rng: rng.sample(list(options), count))

    def choice(self, name: str, options: Sequence[T]) -> T:
        return self.once(name, lambda rng: rng.choice(options))

    def require(self, condition: object, why: str = "") -> None:
        """Draw again unless this holds. Numbers that students already have are kept."""
        if not condition and not self.is_released:
            raise Redraw(why)

    def spread(self, name: str, value: object, among: Sequence[object]) -> None:
        """Draw again until `value` is the one whose turn it is, so each is as common in a pool."""
        if self._turn:
            self.require(value == _whose_turn(self._turn, name, among))

    def in_turn(self, name: str, options: Iterable[T]) -> T:
        """One of the options, such that each is as common in a pool."""
        among, turn = list(options), self._turn
        return self.once(
            name, lambda rng: _whose_turn(turn, name, among) if turn else rng.choice(among)
        )


def _whose_turn(turn: Turn, name: str, among: Sequence[T]) -> T:
    seed, place = turn
    lap, at = divmod(place, len(among))
    return among[_shuffled(f"{seed}:{name}:{lap}", len(among))[at]]


@lru_cache(maxsize=64)
def _shuffled(seed: str, count: int) -> list[int]:
    return random.Random(seed).sample(range(count), count)


@dataclass(frozen=True)
class Slip:
    name: str
    hint: str


SHARE = ShareForm()
NOT_NEGATIVE = SizeForm()


def count_of(total: int) -> Form:
    """A whole number from 0 to `total`."""
    return CountForm(total=total)


def rows_of(total: int) -> Form:
    """Row numbers from 1 to `total`."""
    return RowsForm(total=total)


def formula_in(*letters: Symbol) -> Form:
    """A formula that may use these letters, even where the key happens to lack one."""
    return FormulaForm(letters=tuple(sorted(letter.name for letter in letters)))


@dataclass(frozen=True)
class Cell:
    """One line of `answers.txt`.

    The key's type gives the form: a number, a formula, a tuple (vector), a tuple of tuples
    (matrix), a set of row numbers, or one of the `options`. `expects` narrows it, so that a student
    is told of an impossible answer before the deadline. The parameters of `follows` are named after
    earlier cells, and it works the key out from a student's values for them.
    """

    name: str
    prompt: str
    key: Any
    working: str
    points: int = 1
    slips: Mapping[Slip, object] = field(default_factory=dict)
    options: Sequence[str] = ()
    either_sign: bool = False
    follows: Callable[..., Any] | None = None
    accepts: Callable[[Any], object] | None = None  # For "give an example": the key is just one.
    gives: Callable[[Any], str] | None = None  # A sentence on what a wrong example does give.
    expects: Form | None = None  # SHARE, NOT_NEGATIVE, count_of, rows_of or formula_in.

    @property
    def form(self) -> Form:
        if self.options:
            return WordForm(options=tuple(self.options))
        if isinstance(self.key, set | frozenset):
            return replace(self.expects or RowsForm(), shape=(1,) if len(self.key) == 1 else ())
        if not isinstance(self.key, tuple):
            return self.expects or (formula_in(*self.symbols) if self.symbols else NumberForm())
        if isinstance(self.key[0], tuple):
            return MatrixForm((len(self.key), len(self.key[0])))
        return (DirectionForm if self.either_sign else VectorForm)((len(self.key),))

    @property
    def symbols(self) -> frozenset[Symbol]:
        formulas = (v for v in (self.key, *self.slips.values()) if isinstance(v, Expr))
        return frozenset().union(*(formula.free_symbols for formula in formulas))

    @property
    def follows_with_numbers(self) -> bool:
        """`follows` can reach what was drawn only through its closure or its defaults."""
        held = [each.cell_contents for each in getattr(self.follows, "__closure__", None) or ()]
        held += getattr(self.follows, "__defaults__", None) or ()
        return any(not isinstance(each, Symbol) for each in held)

    @property
    def uses(self) -> tuple[str, ...]:
        """A parameter with a default, as in `lambda total, n=n: total / n`, is the author's own."""
        parameters = inspect.signature(self.follows).parameters.values() if self.follows else ()
        return tuple(each.name for each in parameters if each.default is each.empty)


Build = Callable[[Numbers], tuple[str, Sequence[Cell]]]


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    part: Part
    kind: Literal["hand", "concept"]
    build: Build
    practise: bool  # May the tutor ask it, with other numbers?
    needs_computer: bool = False


def question(
    part: Part, kind: Literal["hand", "concept"] = "hand", practise: bool = True
) -> Callable[[Build], Question]:
    """Decorate a function that returns a statement and its cells. Its docstring is the title.

    `practise=False` is for one that needs a computer. The tutor and a paper quiz leave it out.
    """
    if part not in get_args(Part) or kind not in ("hand", "concept"):
        raise TypeError('write @question("A"), @question("B") or @question("practice")')

    def declare(build: Build) -> Question:
        title = (inspect.getdoc(build) or "").rstrip(".")
        is_practised = practise and kind == "hand"
        return Question(build.__name__, title, part, kind, build, is_practised, not practise)

    return declare


@dataclass(frozen=True)
class MultipleChoice:
    """One version of a concept question. `among` maps a name to an option and the reply to it."""

    ask: str
    right: str  # The name of the right option.
    why: str
    among: Mapping[str, tuple[str, str]]


def concept(
    part: Part = "B", points: int = 1, practise: bool = False
) -> Callable[[Callable[[Numbers], MultipleChoice]], Question]:
    """Decorate a function that draws `MultipleChoice`. Its docstring is the title.

    `practise=True` lets the tutor ask it too. That needs plenty of numbers in every version.
    """

    def declare(draw: Callable[[Numbers], MultipleChoice]) -> Question:
        name, title = draw.__name__, (inspect.getdoc(draw) or "").rstrip(".")
        build = _lettered(name, draw, points)
        return Question(name, title, part, "concept", build, practise or part == "practice")

    return declare


def choice(
    name: str,
    title: str,
    ask: str,
    right: str,
    why: str,
    wrong: Mapping[str, tuple[str, str]],
    points: int = 1,
    part: Part = "B",
) -> Question:
    """A concept question with one version. `wrong` is like `MultipleChoice.among`."""
    options = MultipleChoice(ask, "", why, {"": (right, ""), **wrong})
    build = _lettered(name, lambda numbers: options, points)
    return Question(name, title, part, "concept", build, practise=part == "practice")


def _lettered(name: str, draw: Callable[[Numbers], MultipleChoice], points: int) -> Build:
    def build(numbers: Numbers) -> tuple[str, list[Cell]]:
        options = draw(numbers)
        if not isinstance(options, MultipleChoice) or options.right not in options.among:
            raise UserError(
                f"{name} must return `MultipleChoice`, whose `right` is a name in `among`."
            )
        texts = {role: text for role, (text, _) in options.among.items()}
        letters = dict(zip(texts, _letters(name, numbers, texts), strict=True))
        numbers.spread("right", letters[options.right], sorted(letters.values()))
        said = dict(sorted((letters[role], text) for role, text in texts.items()))
        slips = {
            Slip(role, reply): letters[role]
            for role, (_, reply) in options.among.items()
            if role != options.right
        }
        form = WordForm(options=tuple(said), texts=tuple(said.values()))
        key = letters[options.right]
        cell = Cell(name, "Which one is right?", key, options.why, points, slips, expects=form)
        listed = (f"- **({letter})** {text}" for letter, text in said.items())
        return "\n".join([options.ask, "", *listed]), [cell]

    return build


def _letters(question: str, numbers: Numbers, texts: Mapping[str, str]) -> list[str]:
    """A letter for each option. After release it follows the option's text, or else its role."""
    options = [[crc32(text.encode()), role] for role, text in texts.items()]
    order = numbers.sample("order", range(len(options)), len(options))
    released = numbers.once("options", lambda rng: options)
    if len(released) > len(options):
        raise UserError(f"{question} has lost an option since release. Reword it instead.")
    places: dict[int, int] = {}
    for part in (0, 1):
        for (at, option), (place, old) in product(enumerate(options), enumerate(released)):
            if option[part] == old[part] and at not in places and place not in places.values():
                places[at] = place
    free = (place for place in range(len(options)) if place not in places.values())
    for at in range(len(options)):
        places[at] = places[at] if at in places else next(free)
    numbers.drawn["options"] = [options[at] for at in sorted(places, key=places.__getitem__)]
    order = [*order, *range(len(order), len(options))]  # An option added after release.
    return [ascii_lowercase[order[places[at]]] for at in range(len(options))]


def in_symbols(value: Any, symbols: Iterable[Symbol]) -> Any:
    """To SymPy, a plain x is not the author's `Symbol("x", positive=True)`."""
    own = {Symbol(symbol.name): symbol for symbol in symbols}
    return value.xreplace(own) if own and isinstance(value, Expr) else value


def written(value: object) -> str:
    """A key as a student would type it."""
    if isinstance(value, set | frozenset):
        return ", ".join(map(str, sorted(value)))
    if isinstance(value, tuple) and value:
        inside = ", ".join(map(written, value))
        is_matrix = isinstance(value[0], tuple)
        rows = (f"[{written(row)[1:-1]}]" for row in value)
        return f"[{', '.join(rows)}]" if is_matrix else f"({inside})"
    if isinstance(value, float) or (
        isinstance(value, Expr) and value.free_symbols and value.has(Float)
    ):
        raise Unreadable(
            f"{value!r} is not exact. Use whole numbers, Fraction or SymPy's Rational."
        )
    if isinstance(value, bool) or not isinstance(value, str | int | np.integer | Fraction | Expr):
        raise Unreadable(
            f"{value!r} is a {type(value).__name__}. A key is a number, a SymPy formula, a tuple, "
            "a set of row numbers, or one of the cell's `options`."
        )
    return _written(value)


_written = lru_cache(maxsize=4096)(str)
