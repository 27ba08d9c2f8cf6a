"""Decides whether a typed number is a key: exactly, or as a correct rounding."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from fractions import Fraction

from sympy import Expr, Rational, S

from autograder.answers import exact
from autograder.answers.reading import Number

LEAST_PLACES = 2
MOST_PLACES = 12
_FAR = Fraction(1, 16)  # Past any near miss, so most wrong numbers need no exact arithmetic.


class Match(IntEnum):
    """How close an answer is, worst first. A chain or a vector is as good as its worst part."""

    WRONG = 0
    MISROUNDED = 1
    TOO_FEW_PLACES = 2
    CUT_OFF = 3
    RIGHT = 4


# The name and the message of each near miss.
NEAR_MISSES = {
    Match.MISROUNDED: (
        "hand-misrounded",
        "This is close, but the last digit is not right. Round only once, at the end.",
    ),
    Match.TOO_FEW_PLACES: (
        "hand-too-few-places",
        "This is close, but it needs at least 2 decimal places.",
    ),
    Match.CUT_OFF: (
        "hand-truncated",
        "The digits are cut off, not rounded. If the next digit is 5 or more, round up.",
    ),
}


def explain(sides: Iterable[Match]) -> str:
    """The message for a chain whose sides matched like this."""
    matches = set(sides)
    if min(matches) is Match.RIGHT:
        return "Right."
    if min(matches) in NEAR_MISSES:
        return NEAR_MISSES[min(matches)][1]
    if Match.RIGHT in matches:
        return "Only part of this is right. Each side of = must be the answer, exact or rounded."
    return "This is not the right answer."


def is_rounded_working(side: Sequence[Number], last: Sequence[Number]) -> bool:
    """Is it a sum on decimals that the last side rounds, as in `3*1.414 = 4.24`?"""
    return (
        any(number.places is None and "." in number.shown for number in side)
        and any((number.places or 0) >= LEAST_PLACES for number in last)
        and all(match_number(b, a.value) is Match.RIGHT for a, b in zip(side, last, strict=True))
    )


def is_short(side: Sequence[Number]) -> bool:
    """Has it too few places, as in `2.2` or `3.74e18`?"""
    return any(map(_is_short, side))


def _is_short(number: Number) -> bool:
    return number.places is not None and 0 != number.places < LEAST_PLACES


def rounds(side: Sequence[Number], other: Sequence[Number]) -> bool:
    """Is each entry equal to the other side's, or a true rounding of it to any decimal places?"""
    return all(
        match_number(a, b.value) is Match.RIGHT
        or (_is_short(a) and _within(a.value, Rational(10) ** -(a.places or 0) / 2, b.value))
        for a, b in zip(side, other, strict=True)
    )


def match_number(number: Number, key: Expr) -> Match:
    if abs(exact.approximate(number.value) - exact.approximate(key)) > _FAR:
        return Match.WRONG
    if exact.compare(number.value, key) == 0:
        return Match.RIGHT
    # Places past the twelfth are noise from a pasted float, unless the key is itself that small.
    is_tiny = exact.sign(key) and _within(S.Zero, Rational(1, 10**MOST_PLACES), key)
    most = max(number.places or 0, MOST_PLACES) if is_tiny else MOST_PLACES
    return match_rounded(number, lambda value, places: match_decimal(value, places, key), most)


def match_rounded(
    number: Number, match: Callable[[Expr, int], Match], most: int = MOST_PLACES
) -> Match:
    """A number that is not the key itself. `match` judges a decimal with so many places."""
    value, places = number.value, number.places
    if places is None:
        return Match.WRONG
    if places < LEAST_PLACES and value != 0 and match(value, LEAST_PLACES) is Match.RIGHT:
        return Match.RIGHT  # 5.1 is 5.10.
    if places > most:
        value, places = Rational(round(exact.approximate(value), most)), most
    found = match(value, places) if places >= 1 else Match.WRONG
    # 0.666... claims only that these are the first digits.
    return Match.RIGHT if number.goes_on and found is Match.CUT_OFF else found


def match_decimal(value: Expr, places: int, key: Expr) -> Match:
    step = Rational(1, 10**places)
    if not _within(value, step, key):
        return Match.WRONG
    if _within(value, step / 2, key):
        enough = places >= LEAST_PLACES or exact.compare(value, key) == 0
        return Match.RIGHT if enough else Match.TOO_FEW_PLACES
    if places < LEAST_PLACES:
        return Match.WRONG
    beyond = value + exact.sign(key) * step
    is_cut_off = exact.compare(key, value) == exact.sign(key) == exact.compare(beyond, key)
    return Match.CUT_OFF if is_cut_off else Match.MISROUNDED


def _within(value: Expr, reach: Expr, key: Expr) -> bool:
    return exact.compare(value - reach, key) <= 0 <= exact.compare(value + reach, key)
