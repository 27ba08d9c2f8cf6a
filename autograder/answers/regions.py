"""Finds a point on each side of every place where a formula may change its form.

That is where the inside of an absolute value, a root or a logarithm is 0 or has a pole. Any point
is a fair one to compare formulas at, so these places need only be found roughly.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from sympy import Abs, Expr, Rational, log, postorder_traversal
from sympy.polys.rings import PolyElement

from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.ratios import SYMBOLS, as_ratio

Point = tuple[Fraction, ...]  # A value for each letter.

MAX_LINES, MAX_PLACES, MAX_DEGREE, MAX_STEPS = 16, 16, 8, 3000
_HALVINGS = 60
_REACHES = [Fraction(10) ** power for power in (-9, -3, 0, 1, 2, 3, 6, 12, 30)]
_OFF_CENTRE = Fraction(37, 101)  # Different formulas often meet at a midpoint.


@lru_cache(maxsize=4096)
def value_at(value: Expr, point: Point) -> Expr:
    return exact.rebuilt(value, dict(zip(SYMBOLS, map(Rational, point), strict=False)))


def never_negative(value: Expr) -> Iterator[Expr]:
    """Yield each part that has to be 0 or more for the formula to have a value."""
    for part in postorder_traversal(value):
        if part.func is log or (part.is_Pow and not (part.exp.is_Rational and part.exp.q % 2)):
            yield part.args[0]


def points(values: Sequence[Expr], start: Point, with_negatives: bool) -> Iterator[Point]:
    """Yield the points that are reached from `start` by moving one letter at a time."""
    search = _Search([factor for value in values for factor in _insides(value)], with_negatives)
    found = [start]
    lines: set[tuple[Point, Point]] = set()
    for point in found:
        for at in range(len(point)):
            line = point[:at], point[at + 1 :]
            if line in lines or len(lines) == MAX_LINES:
                continue
            lines.add(line)
            for position in search.along(*line):
                if (moved := (*line[0], position, *line[1])) not in found:
                    found.append(moved)
                    yield moved


def _insides(value: Expr) -> Iterator[Expr]:
    """Yield the factors of what is in each absolute value, root and logarithm, innermost first."""
    for part in postorder_traversal(value):
        if part.func in (Abs, log) or (part.is_Pow and not part.exp.is_Integer):
            yield from _factors(part.args[0])


def _factors(value: Expr) -> Iterator[Expr]:
    if value.is_Mul or value.is_Pow:
        for part in value.args if value.is_Mul else [value.base]:
            yield from _factors(part)
    else:
        yield value


class _Search:
    """Its work is counted in steps and not in seconds, so that every machine finds the same."""

    def __init__(self, parts: list[Expr], with_negatives: bool) -> None:
        self.parts, self.with_negatives = list(dict.fromkeys(parts)), with_negatives
        self.steps = 0

    def along(self, before: Point, after: Point) -> list[Fraction]:
        """Return a value of one letter for each stretch of its line, with the others held."""
        letter = SYMBOLS[len(before)]
        held = dict(zip(SYMBOLS, map(Rational, (*before, 0, *after)), strict=False))
        places, turns = [Fraction(0)], []
        for part in (each for each in self.parts if each.has(letter)):
            try:
                on_line = exact.rebuilt(part, held | {letter: SYMBOLS[0]})
                zeros, more_turns = self._zeros(on_line, places)
            except Unreadable:
                continue
            places = list(dict.fromkeys([*places, *zeros]))[:MAX_PLACES]
            turns += more_turns
        ends = [min(places) - 1, *sorted(places), max(places) + 1]
        # From a turning point, another letter may reach a region that this line passes by.
        found = [*(_between(*pair) for pair in pairwise(ends)), *turns[:MAX_PLACES]]
        return [each for each in found if self.with_negatives or each > 0]

    def _zeros(self, part: Expr, near: list[Fraction]) -> tuple[list[Fraction], list[Fraction]]:
        """Return where a part in one letter is 0 or has a pole, and where it turns."""
        ratio = as_ratio(part, 1)
        if not ratio or max(each.degree() for each in ratio) > MAX_DEGREE:
            return self._crossings(lambda x: exact.sign(value_at(part, (x,))), near), []
        (zeros, turns), (poles, _) = map(self._roots, ratio)
        return zeros + poles, turns

    def _roots(self, polynomial: PolyElement) -> tuple[list[Fraction], list[Fraction]]:
        """Return its roots and its turning points. Between two turns there is one root at most."""
        terms = {power: Fraction(c.numerator, c.denominator) for (power,), c in polynomial.items()}
        if polynomial.degree() < 2:
            return [-terms.get(0, Fraction(0)) / terms[1]] if 1 in terms else [], []

        def sign(x: Fraction) -> int:
            value = sum(c * x**power for power, c in terms.items())
            return (value > 0) - (value < 0)

        turns, _ = self._roots(polynomial.diff(polynomial.ring.gens[0]))
        # At a double root it turns without crossing.
        return self._crossings(sign, [Fraction(0), *turns]) + turns, turns

    def _crossings(self, sign: Callable[[Fraction], int], near: list[Fraction]) -> list[Fraction]:
        """Return where a sign changes, looking outwards from the places that are `near`."""

        def tried(x: Fraction) -> int | None:
            self.steps += 1
            try:
                return sign(x) if self.steps <= MAX_STEPS else None
            except Unreadable:
                return None

        probes = {x + way * reach for x in near for reach in _REACHES for way in (-1, 0, 1)}
        signs = [(x, each) for x in sorted(probes) if (each := tried(x)) is not None]
        found = [x for x, each in signs if each == 0]
        for (low, first), (high, last) in pairwise(signs):
            if first * last < 0:
                for _ in range(_HALVINGS):
                    middle = (low + high) / 2
                    low, high = (middle, high) if tried(middle) == first else (low, middle)
                found.append(max(low, high, key=abs))
        return found


def _between(low: Fraction, high: Fraction) -> Fraction:
    """Return a fraction inside, with few digits, since long ones are slow to work with."""
    inside = low + (high - low) * _OFF_CENTRE
    return inside.limit_denominator(math.ceil(101 / min(high - low, Fraction(1))))
