"""Multiplies a formula out into a ratio of polynomials, where it is one."""

from functools import cache
from string import ascii_uppercase

from sympy import QQ, Expr, Symbol
from sympy.polys.rings import PolyElement, PolyRing

from autograder.answers.exact import Unreadable

Ratio = tuple[PolyElement, PolyElement]
SYMBOLS = [Symbol(letter) for letter in ascii_uppercase]
MAX_TERMS = 300
TOO_BIG = "This formula is too large to check. Please simplify it."


@cache
def _ring(letters: int) -> PolyRing:
    return PolyRing(SYMBOLS[:letters], QQ)


def as_ratio(value: Expr, letters: int) -> Ratio | None:
    """Return its top and bottom. Nothing is cancelled, since that can take any length of time."""
    ring = _ring(letters)
    if value.is_Rational or value.is_Symbol:
        return ring(value), ring.one
    if value.is_Pow and value.exp.is_Integer:
        if not (base := as_ratio(value.base, letters)):
            return None
        if value.exp < 0 and not base[0]:
            raise Unreadable("This divides by zero.")
        parts = [base[::-1] if value.exp < 0 else base] * abs(int(value.exp))
    elif value.is_Add or value.is_Mul:
        parts = [ratio for part in value.args if (ratio := as_ratio(part, letters))]
        if len(parts) < len(value.args):
            return None
    else:
        return None
    top, bottom = ring.zero if value.is_Add else ring.one, ring.one
    for above, below in parts:
        if not value.is_Add:
            top, bottom = top * above, bottom * below
        elif below == bottom:
            top += above
        else:
            top, bottom = top * below + above * bottom, bottom * below
        if max(len(top), len(bottom)) > MAX_TERMS:
            raise Unreadable(TOO_BIG)
    return top, bottom
