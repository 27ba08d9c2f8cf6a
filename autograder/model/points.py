"""Points, which are kept to 2 decimal places."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, pairwise

Points = int | float


def tidy(points: Points) -> Points:
    """7, not 7.0."""
    return int(points) if points % 1 == 0 else points


def rounded(points: Decimal, places: int = 2) -> Points:
    """With a half rounded up."""
    return tidy(float(points.quantize(Decimal(10) ** -places, ROUND_HALF_UP)))


def added(parts: Iterable[Points]) -> Points:
    return tidy(round(sum(parts), 2))


def scaled(points: Points, old_most: Points, new_most: Points, places: int = 2) -> Points:
    if old_most == new_most or not old_most:
        return points
    return rounded(Decimal(str(points)) * Decimal(str(new_most)) / Decimal(str(old_most)), places)


def all_scaled(
    parts: Sequence[Points], old_most: Points, new_most: Points, places: int = 2
) -> list[Points]:
    """Rounded so that they still add up: thirds of 1 are 0.33, 0.34 and 0.33."""
    ends = [scaled(end, old_most, new_most, places) for end in accumulate(parts, initial=0)]
    return [tidy(round(end - start, places)) for start, end in pairwise(ends)]
