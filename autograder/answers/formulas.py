"""Formulas: reading one in the letters that a question uses, and deciding if two are equal."""

import random
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain
from string import ascii_uppercase

from sympy import Abs, Expr, Symbol

from autograder.answers import exact, regions, spelling
from autograder.answers.exact import Unreadable
from autograder.answers.ratios import SYMBOLS, TOO_BIG, Ratio, as_ratio
from autograder.answers.reading import NotANumber, read_number
from autograder.answers.regions import Point, value_at

# The least, the greatest and the denominator of each letter's value, for each kind of point.
_KINDS = ((50, 950, 1009), (110, 900, 101), (2, 30, 1), (200, 9000, 11), (-900, 900, 103))
_POINTS, _LEAST_POINTS = 5 * len(_KINDS), 3
# One letter with a subscript or with arguments, as in P_e and E(p), though it could be a product.
_NAME = re.compile(r"\w(\d*|_\{?[^\W_]+\}?) ?([(\[][^\W\d]\w*(, ?\w+)*[)\]])?")


@dataclass(frozen=True)
class Formula:
    value: Expr  # Its first letter is the symbol A, its second is B, and so on.
    letters: tuple[str, ...]
    shown: str

    def is_right_for(self, key: "Formula") -> bool:
        """Returns whether it has the key's value, at fixed points and round each change of form."""
        if self.value == key.value:
            return True
        if self.ratio and key.ratio:
            return bool(self.ratio[0] * key.ratio[1] == key.ratio[0] * self.ratio[1])
        # s/√n is √(s²/n) wherever a teacher would use it, but x is not |x|.
        with_negatives = any(each.ratio or each.value.has(Abs) for each in (self, key))
        fixed = [
            _fixed_point(len(self.letters), number)
            for number in range(_POINTS)
            if with_negatives or _KINDS[number % len(_KINDS)][0] > 0
        ]
        found = regions.points([key.value, self.value], fixed[0], with_negatives)
        agreed = 0
        for point in chain(fixed, found):
            with suppress(Unreadable):  # The key has no value there, or it is too large to check.
                wanted = value_at(key.value, point)
                try:
                    given = value_at(self.value, point)
                except Unreadable:
                    if self._stops_short(key, point):
                        return False
                    continue
                if exact.compare(given, wanted):
                    return False
                agreed += 1
        return agreed >= _LEAST_POINTS

    def _stops_short(self, key: "Formula", point: Point) -> bool:
        """Returns whether it leaves out a sign that the key allows for, as ln(x) does for ln|x|.

        Other letters have a range that only the question knows, so ln(a) + ln(b) is ln(ab).
        """
        signed = {letter for part in key.value.atoms(Abs) for letter in part.free_symbols}
        parts = regions.never_negative(self.value) if signed else ()
        return any(exact.sign(value_at(part, point)) < 0 for part in parts if part.has(*signed))

    def is_one_step_from(self, other: "Formula") -> bool:
        """Is it out by just one of several terms, or by a constant factor?"""
        if not (self.ratio and other.ratio):
            return False
        (top, bottom), (above, below) = self.ratio, other.ratio
        one, two = (top, above) if bottom == below else (top * below, above * bottom)
        is_scaled = bool(one) and one * two.LC == two * one.LC
        return is_scaled or len(one - two) == 1 < min(len(one), len(two))

    @cached_property
    def ratio(self) -> Ratio | None:
        """Its top and bottom, if it is a ratio of polynomials with fractions as coefficients."""
        return as_ratio(self.value, len(self.letters))

    @cached_property
    def fingerprint(self) -> str:
        """The same for equal formulas. Empty if it has no value between 0 and 1."""
        values = []
        for number in range(0, _POINTS, len(_KINDS)):
            with suppress(Unreadable):
                values.append(f"{number}:{exact.digits(self.at(number))}")
        return " ".join(values)

    def at(self, number: int) -> Expr:
        return value_at(self.value, _fixed_point(len(self.letters), number))

    def as_sympy(self) -> Expr:
        """For an author's code to work with."""
        if (value := exact.evaluated(self.value)) is None:
            raise Unreadable(TOO_BIG)
        return value.xreplace(dict(zip(SYMBOLS, map(Symbol, self.letters), strict=False)))


def read_formula(side: str, letters: tuple[str, ...]) -> Formula:
    """Read one side of a chain, as `spelling.sides` gives it."""
    names = str.maketrans(dict(zip(ascii_uppercase, letters, strict=False)))
    text = "".join(_tokens(side, letters))
    try:
        number = read_number(text)
    except NotANumber:
        raise Unreadable(f"This is not a complete formula. {_advice(letters)}") from None
    except Unreadable as error:
        said = re.sub(r"(?<![A-Za-z])[A-Z](?![a-z])", lambda m: m[0].translate(names), str(error))
        raise Unreadable(said) from None
    formula = Formula(number.value, letters, number.shown.translate(names))
    if not formula.ratio and not _has_a_value(formula):
        raise Unreadable("This formula has no value for ordinary numbers.")
    return formula


def is_a_name(label: str, letters: tuple[str, ...]) -> bool:
    """Returns whether this only names the answer, as `f(p)` does and `p(1-p)` does not."""
    if _NAME.fullmatch(label):
        return True
    try:
        return not any(token.isupper() for token in list(_tokens(label, letters)))
    except Unreadable:
        return True


def with_symbols_of(value: Expr, letters: tuple[str, ...]) -> Formula:
    """An author's own expression, for comparing with how it reads back."""
    ours = dict(zip(letters, SYMBOLS, strict=False))
    point = {symbol: ours.get(symbol.name, symbol) for symbol in value.free_symbols}
    return Formula(exact.rebuilt(value, point), letters, str(value))


def _tokens(side: str, letters: tuple[str, ...]) -> Iterator[str]:
    """`2px` is `2`, `A` and `B`, if the letters are p and x."""
    own = {_spelt(letter): ascii_uppercase[at] for at, letter in enumerate(letters)}
    words = sorted({*own, *spelling.FUNCTIONS.split("|"), "pi", "e"}, key=len, reverse=True)
    number = r"[\d.]+" if "e" in own else r"[\d.]+(?:e[+-]?\d+)?"
    text = _spelt(side) if "x" in own else re.sub(r"(?<=\S) x (?=[\w(])", "*", _spelt(side))
    for found in re.finditer(rf"{number}|{'|'.join(map(re.escape, words))}|([^\W\d_]+)|.", text):
        if found[1]:
            raise Unreadable(f'"{found[1][:20]}" is not part of this formula. {_advice(letters)}')
        yield own.get(found[0], found[0])


def _spelt(text: str) -> str:
    """`β₀`, `\\beta_{0}` and `beta0` are one letter."""

    def in_latin(greek: re.Match[str]) -> str:
        return " " + unicodedata.name(greek[0]).split()[-1].lower().replace("lamda", "lambda")

    text = re.sub("[α-ω]", in_latin, spelling.plain(text)).strip()
    return re.sub(r"(?<!log)_(?:\{(\w+)\})?", r"\1", text)


def _advice(letters: tuple[str, ...]) -> str:
    first = letters[0]
    return f"Use only numbers and {', '.join(letters)}, as in 3*{first}^2 - {first}/2 + 1."


def _has_a_value(formula: Formula) -> bool:
    for number in range(_POINTS):
        with suppress(Unreadable):
            return formula.at(number) is not None
    return False


@cache
def _fixed_point(letters: int, number: int) -> Point:
    low, high, bottom = _KINDS[number % len(_KINDS)]
    tops = random.Random(number).sample(range(low, high), letters)
    return tuple(Fraction(top, bottom) for top in tops)
