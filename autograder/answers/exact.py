"""Exact arithmetic on typed numbers, in bounded time.

Values are unevaluated SymPy trees, because SymPy's own simplification has no time bound.
A value made from fractions and roots that is not zero cannot be closer to zero than a bound that
its tree gives (Burnikel, Funke, Mehlhorn, Schirra and Schmitt, "A separation bound for real
algebraic expressions"). So enclosing it in a small enough interval decides its sign, with no
tolerance. No such bound is known for logarithms, e and π: see `_bits_that_show_zero`.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from mpmath import libmp
from sympy import Abs, Add, Expr, Mul, Pow, Rational, S, exp, integer_nthroot, log

MAX_SIZE_BITS = 4000
MAX_PRECISION_BITS = 2**14
MAX_ROOT = 6
_SPARE_BITS = 700  # Over 200 decimal places.
_LETTER_BITS = 4
TOO_BIG = "This number is too large or too complicated to check. Please simplify it."


class Unreadable(ValueError):
    """Text with no single value. The message tells the student why."""


class _Size(NamedTuple):
    """Bounds, in bits, on a value written as one fraction; and the roots inside it."""

    top: float
    bottom: float
    roots: frozenset[tuple[Expr, int]] = frozenset()
    others: frozenset[Expr] = frozenset()  # Its logarithms, its powers of e, and π.
    has_letters: bool = False


class _NeedMoreBits(ArithmeticError):
    pass


def add(a: Expr, b: Expr) -> Expr:
    return _bounded(a + b if a.is_Rational and b.is_Rational else Add(a, b, evaluate=False))


def multiply(a: Expr, b: Expr) -> Expr:
    return _bounded(a * b if a.is_Rational and b.is_Rational else Mul(a, b, evaluate=False))


def negate(a: Expr) -> Expr:
    return multiply(S.NegativeOne, a)


def divide(a: Expr, b: Expr) -> Expr:
    return multiply(a, power(b, S.NegativeOne))


def absolute(a: Expr) -> Expr:
    if has_letters(a):
        return Abs(a, evaluate=False)
    return negate(a) if sign(a) < 0 else a


def logarithm(a: Expr) -> Expr:
    if not has_letters(a) and sign(a) <= 0:
        raise Unreadable("This takes the logarithm of 0 or of a negative number.")
    return S.Zero if a is S.One else _bounded(log(a, evaluate=False))


def exponential(a: Expr) -> Expr:
    return S.One if a is S.Zero else _bounded(exp(a, evaluate=False))


def has_letters(value: Expr) -> bool:
    return _size(value).has_letters


def rebuilt(value: Expr, point: Mapping[Expr, Expr] = {}) -> Expr:
    """Any SymPy tree, made again by the functions here. `point` gives values to its letters."""
    if value.is_Rational or value.is_Symbol or value is S.Pi:
        return point.get(value, value)
    if value is S.Exp1:
        return exponential(S.One)
    parts = [rebuilt(part, point) for part in value.args]
    if value.is_Add or value.is_Mul or value.is_Pow:
        return reduce(add if value.is_Add else multiply if value.is_Mul else power, parts)
    if value.func not in (log, exp, Abs):
        raise Unreadable(f"{value} is not made from fractions, roots, powers, logarithms, e and π.")
    return {log: logarithm, exp: exponential, Abs: absolute}[value.func](*parts)


def power(base: Expr, exponent: Expr) -> Expr:
    base_sign = 1 if has_letters(base) else sign(base)
    if has_letters(exponent):
        return _bounded(Pow(base, exponent, evaluate=False))
    if base_sign == 0:
        if sign(exponent) <= 0:
            raise Unreadable("This divides by zero.")
        return S.Zero
    if not exponent.is_Rational or exponent.q > MAX_ROOT:
        if base_sign < 0:
            raise Unreadable("This power of a negative number has no value.")
        return exponential(multiply(exponent, logarithm(base)))
    if base_sign < 0 and exponent.q > 1:
        if exponent.q % 2 == 0:
            raise Unreadable("This takes the square root of a negative number.")
        result = power(negate(base), exponent)
        return negate(result) if exponent.p % 2 else result
    size = _size(base)
    if abs(exponent.p) > MAX_SIZE_BITS / max(size.top, size.bottom, 1):
        raise Unreadable(TOO_BIG)
    if base.is_Rational:
        top, top_is_exact = integer_nthroot(abs(base.p), exponent.q)
        bottom, bottom_is_exact = integer_nthroot(base.q, exponent.q)
        if top_is_exact and bottom_is_exact:
            return Rational(base_sign * top, bottom) ** exponent.p
    return _bounded(Pow(base, exponent, evaluate=False))


def compare(a: Expr, b: Expr) -> int:
    """-1, 0 or 1 as `a` is below, equal to or above `b`."""
    if a == b:
        return 0
    if a.is_Rational and b.is_Rational:
        return 1 if a.p * b.q > b.p * a.q else -1
    return sign(Add(a, Mul(S.NegativeOne, b, evaluate=False), evaluate=False))


@lru_cache(maxsize=4096)
def sign(value: Expr) -> int:
    if value.is_Rational:
        return int(value.p > 0) - int(value.p < 0)
    zero_bits, bits = _bits_that_show_zero(_size(value)), 64
    while bits <= MAX_PRECISION_BITS:
        try:
            low, high = _enclose(value, bits)
        except _NeedMoreBits:
            pass
        else:
            if low > 0 or high < 0:
                return 1 if low > 0 else -1
            if bits - (high - low).bit_length() > zero_bits:
                return 0
        bits *= 4
    raise Unreadable(TOO_BIG)


def _bits_that_show_zero(size: _Size) -> float:
    if size.others:  # Not a proof. It grows with the numbers, so that `ln(2) + 1e-900` differs.
        return size.top + size.bottom + _SPARE_BITS
    degree = math.prod(index for _, index in size.roots)
    return size.bottom + (degree - 1) * size.top + 8


@lru_cache(maxsize=4096)
def approximate(value: Expr) -> Fraction:
    """A fraction within 2**-128 of the value."""
    if value.is_Rational:
        return Fraction(value.p, value.q)
    bits = 256
    while bits <= MAX_PRECISION_BITS:
        try:
            low, high = _enclose(value, bits)
            if bits - (high - low).bit_length() >= 128:
                return Fraction(low, 1 << bits)
        except _NeedMoreBits:
            pass
        bits *= 4
    raise Unreadable(TOO_BIG)


def digits(value: Expr) -> int:
    """To 30 decimal places, for where only text can be compared."""
    return round(approximate(value) * 10**30)


def signed_square(value: Expr) -> Fraction | None:
    """The one way to write a fraction or the root of one: value × |value|. Else None."""
    close = approximate(value)
    square = (close * abs(close)).limit_denominator(10**12)
    root = Pow(Rational(abs(square)), S.Half, evaluate=False)
    return square if compare(value, root if square >= 0 else negate(root)) == 0 else None


def evaluated(value: Expr) -> Expr | None:
    """The value as ordinary SymPy, if it is small enough for SymPy to be quick with it."""
    size = _size(value)
    # SymPy would work out 2**(9**9), or take a billionth root, in full.
    exponents = [_size(each.exp) for each in size.others if each.is_Pow or each.func is exp]
    if any(max(each.top, each.bottom) > 16 for each in exponents):
        return None
    if max(size.top, size.bottom) <= 256 and math.prod(index for _, index in size.roots) <= 4:
        return value.doit()
    return None


def _bounded(value: Expr) -> Expr:
    size = _size(value)
    if max(size.top, size.bottom) > MAX_SIZE_BITS or len(size.roots) + len(size.others) > 16:
        raise Unreadable(TOO_BIG)
    return value


@lru_cache(maxsize=4096)
def _size(value: Expr) -> _Size:
    if value.is_Rational:
        return _Size(math.log2(abs(value.p) or 1), math.log2(value.q))
    if value.is_Symbol:
        return _Size(_LETTER_BITS, 0, has_letters=True)
    if value.is_Pow and value.exp.is_Rational:
        size = _size(value.base)
        top, bottom, roots = size.top, size.bottom, size.roots
        times, index = value.exp.p, value.exp.q
        if index > 1:
            top, roots = (top + (index - 1) * bottom) / index, roots | {(value.base, index)}
        if times < 0:
            top, bottom = bottom, top
        return size._replace(top=top * abs(times), bottom=bottom * abs(times), roots=roots)
    parts = [_size(part) for part in value.args]
    roots = frozenset().union(*(part.roots for part in parts))
    others = frozenset().union(*(part.others for part in parts))
    with_letters = any(part.has_letters for part in parts)
    top, bottom = sum(part.top for part in parts), sum(part.bottom for part in parts)
    if value.is_Add:
        top = max(part.top + bottom - part.bottom for part in parts) + math.log2(len(parts))
    elif not value.is_Mul:
        top = bottom = max(top, bottom, 2)
        if with_letters and value.func is not log:
            top = bottom = top + 16  # So that a tower of powers is never called small.
        elif value.func is exp:
            top = bottom = top + 1.5 * min(abs(int(approximate(value.exp))), MAX_SIZE_BITS)
        others |= {value}
    return _Size(top, bottom, roots, others, with_letters)


def _enclose(value: Expr, bits: int) -> tuple[int, int]:
    """Whole numbers with low <= value × 2**bits <= high."""
    if value.is_Rational:
        low = (value.p << bits) // value.q
        return low, low + 1
    if value is S.Pi or value.is_Function:
        return _enclose_other(value, bits)
    if value.is_Pow:
        return _enclose_power(_enclose(value.base, bits), value.exp.p, value.exp.q, bits)
    parts = [_enclose(part, bits) for part in value.args]
    if value.is_Add:
        return sum(low for low, _ in parts), sum(high for _, high in parts)
    product = parts[0]
    for part in parts[1:]:
        product = _enclose_product(product, part, bits)
    return product


@lru_cache(maxsize=1024)
def _enclose_other(value: Expr, bits: int) -> tuple[int, int]:
    if value is S.Pi:
        return libmp.pi_fixed(bits) - 2, libmp.pi_fixed(bits) + 2
    ends = _enclose(value.args[0], bits)
    reach = max(map(abs, ends)) >> bits
    if ends[0] <= 0 if value.func is log else reach > MAX_SIZE_BITS:
        raise _NeedMoreBits
    function, whole_bits = (libmp.mpf_log, 16) if value.func is log else (libmp.mpf_exp, 2 * reach)
    precision = bits + whole_bits + 32
    low, high = (function(libmp.from_man_exp(end, -bits), precision) for end in ends)
    return libmp.to_fixed(low, bits) - 2, libmp.to_fixed(high, bits) + 2


def _enclose_product(a: tuple[int, int], b: tuple[int, int], bits: int) -> tuple[int, int]:
    corners = [x * y for x in a for y in b]
    return min(corners) >> bits, (max(corners) >> bits) + 1


def _enclose_power(base: tuple[int, int], times: int, index: int, bits: int) -> tuple[int, int]:
    if index > 1:
        low, high = (integer_nthroot(max(end, 0) << bits * (index - 1), index)[0] for end in base)
        base = low, high + 1
    if times < 0:
        if base[0] <= 0 <= base[1]:
            raise _NeedMoreBits
        base = (1 << 2 * bits) // base[1], (1 << 2 * bits) // base[0] + 1
    result = 1 << bits, 1 << bits
    for digit in f"{abs(times):b}":
        result = _enclose_product(result, result, bits)
        if digit == "1":
            result = _enclose_product(result, base, bits)
    return result
