"""Decides whether a typed number is a key: exactly, or as a correct rounding."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from sympy import Expr, Rational

from autograder.answers import exact
from autograder.answers.reading import Number

LEAST_PLACES = 2
MOST_PLACES = 12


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
        "This is close, but it needs at least 2 decimal places. Keep a last zero, as in 5.10.",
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


def match_number(number: Number, key: Expr) -> Match:
    if exact.compare(number.value, key) == 0:
        return Match.RIGHT
    if number.places is None or number.places < 1:
        return Match.WRONG
    return allow_dots(number, match_decimal(*judged_decimal(number), key))


def judged_decimal(number: Number) -> tuple[Expr, int]:
    """A bare decimal and its places. Places past the twelfth are noise from a pasted float."""
    assert number.places is not None
    if number.places <= MOST_PLACES:
        return number.value, number.places
    return Rational(round(exact.approximate(number.value), MOST_PLACES)), MOST_PLACES


def allow_dots(number: Number, match: Match) -> Match:
    """0.666... claims only that these are the first digits."""
    return Match.RIGHT if number.goes_on and match is Match.CUT_OFF else match


def match_decimal(value: Expr, places: int, key: Expr) -> Match:
    def within(halves: int) -> bool:
        reach = Rational(halves, 2 * 10**places)
        return exact.compare(value - reach, key) <= 0 <= exact.compare(value + reach, key)

    if not within(2):
        return Match.WRONG
    if within(1):
        enough = places >= LEAST_PLACES or exact.compare(value, key) == 0
        return Match.RIGHT if enough else Match.TOO_FEW_PLACES
    beyond = value + Rational(exact.sign(key), 10**places)
    is_cut_off = exact.compare(key, value) == exact.sign(key) == exact.compare(beyond, key)
    if places < LEAST_PLACES:
        return Match.TOO_FEW_PLACES if is_cut_off else Match.WRONG
    return Match.CUT_OFF if is_cut_off else Match.MISROUNDED
