"""Markdown and TeX for statements and worked solutions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from autograder.answers import exact


@lru_cache(maxsize=4096, typed=True)  # Or 10.5 would be taken for 21/2.
def tex(value: Any) -> str:
    """An exact number or a formula, or a tuple of them."""
    if isinstance(value, tuple):
        return f"({', '.join(map(tex, value))})"
    if isinstance(value, float):
        return f"{value:g}"
    if not isinstance(value, int | Fraction | sympy.Rational):
        return str(sympy.latex(value, ln_notation=True))
    if value.denominator == 1:
        return str(value)
    return _fraction(value.numerator, value.denominator)


def _fraction(top: int, bottom: int) -> str:
    return rf"-\frac{{{-top}}}{{{bottom}}}" if top < 0 else rf"\frac{{{top}}}{{{bottom}}}"


def operand(value: Any) -> str:
    """A number that follows a sign or takes a power: in brackets if it is negative."""
    return f"({tex(value)})" if value < 0 else tex(value)


def with_decimal(value: Any) -> str:
    """An exact number, then its decimal where that differs."""
    close = exact.approximate(exact.rebuilt(sympy.sympify(value, strict=True)))
    if close.denominator == 1:
        return tex(value)
    if 1000 % close.denominator == 0:
        return f"{tex(value)} = {float(close):g}"
    return rf"{tex(value)} \approx {float(round(close, 2)):.2f}"


def quotient(top: int, bottom: int) -> str:
    """A division as it was set up, and then its result: `6/4 = 1.5`, or `7/3 ≈ 2.33`."""
    value, start = Fraction(top, bottom), _fraction(top, bottom)
    if value.denominator == 1:
        return f"{start} = {value}"
    return start + with_decimal(value).removeprefix(tex(value))


def table(rows: Mapping[str, Iterable[object]], counted: str = "Row") -> str:
    """A table with one column for each point, numbered from 1."""
    cells = [[heading, *map(str, entries)] for heading, entries in rows.items()]
    width = len(cells[0])
    lines = [[counted, *map(str, range(1, width))], [":--", *[":-:"] * (width - 1)], *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last
