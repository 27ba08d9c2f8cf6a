"""Reads one typed number with a grammar. Nothing typed is ever run as Python."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from sympy import Expr, Integer, Rational, S, Symbol

from autograder.answers import exact, spelling
from autograder.answers.exact import Unreadable

MAX_OPERATIONS = 80


class NotANumber(Unreadable):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Write one number, such as 2/3, 0.67 or sqrt(5).")
        self.cause = cause


@dataclass(frozen=True)
class Number:
    value: Expr
    shown: str
    places: int | None = None  # Set only for a bare decimal, which may be a rounding.
    goes_on: bool = False  # It ended in "...", which says that digits were left off.
    factors: tuple[str, str] | None = None  # Set when it was two factors side by side.
    is_open: bool = False  # It ends in a logarithm with no brackets, as `ln 2` does.
    in_brackets: bool = False


@lru_cache(maxsize=4096)
def read_number(side: str) -> Number:
    """Read one side of a chain, as `spelling.sides` gives it."""
    if dots := re.fullmatch(r"(-? ?\d*[.,]\d+) ?\.{3} ?(%?)", side):
        number = read_number(dots[1] + dots[2])
        return replace(number, shown=f"{number.shown}…", goes_on=True)
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", _without_commas(side))
    text = re.sub(r"^(-?\d+\.\d+) ?[*x] ?10 ?\^ ?[({]?([+-]?\d+)[)}]?$", r"\1e\2", text)
    _refuse_two_readings(text)
    if len(re.findall(rf"[-+*/^x%({{\[]|{spelling.FUNCTIONS}", text)) > MAX_OPERATIONS:
        raise Unreadable(exact.TOO_BIG)
    try:
        parsed: object = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explain(text) from error
    assert isinstance(parsed, Number)
    return parsed


def describe(number: Number) -> str:
    """How it was read, with its size where that is not plain to see."""
    close = exact.approximate(number.value)
    if number.places is not None or not 1e-4 < abs(close) < 1e9:
        return number.shown
    rounded = round(close, 4)
    is_exact = number.value.is_Rational and rounded == close
    digits = f"{float(rounded):.4f}".rstrip("0").rstrip(".") if is_exact else f"{float(close):.4f}"
    return f"{number.shown} {'=' if is_exact else '≈'} {digits}"


def _without_commas(text: str) -> str:
    if both := re.search(r"log ?\((\d+),(\d+)\)", text):
        raise _two_readings(f"log({both[1]}.{both[2]})", f"log({both[1]}, {both[2]})")
    if re.search("pow|hypot|ratio", text):
        return text

    def rewrite(match: re.Match[str]) -> str:
        sign, digits = match.groups("")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
            raise _two_readings(match[0].replace(",", "."), match[0].replace(",", ""))
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
            return sign + digits.replace(",", "")
        return sign + digits.replace(",", ".")

    return re.sub(r"(^- ?)?([\d.]+(?:,[\d.]+)+)", rewrite, text)


def _refuse_two_readings(text: str) -> None:
    mixed = re.search(r"(?<![\d.^])(\d+) (\d+) ?/ ?(\d+)", text) or re.search(
        r"(?<![\d.^])(\d+) ?frac ?\{+(\d+)\}+ ?\{+(\d+)\}", text
    )
    if mixed:
        whole, top, bottom = mixed.groups()
        added, multiplied = f"{whole} + {top}/{bottom}", f"{whole} * {top}/{bottom}"
        if text[: mixed.start()].strip("( ") == "-":
            raise _two_readings(f"-({added})", f"-{multiplied}")
        raise _two_readings(added, multiplied)
    # In "0.67 (2/3)" the brackets may hold the same answer again, or a second guess.
    again = re.fullmatch(r"(.*[\d)}%]) \( ?(-?(?:[^-+()]|\([^()]*\))+)\)", text)
    if again and _first_word(again[2]) in ("", "x"):
        first, second = (part.strip() for part in again.groups())
        raise _two_readings(f"{first} = {second}", f"{first} * ({second})")
    if recurring := re.search(r"((?:^-)?\d+\.\d*)\((\d+)\)", text):
        start, part = recurring.groups()
        raise _two_readings(f"{start}{part * 3}...", f"{start} * {part}")


def _two_readings(one: str, other: str) -> Unreadable:
    return Unreadable(f"This could mean {one} or {other}. Please write the one that you mean.")


def _explain(text: str) -> Unreadable:
    if any(text.count(left) != text.count(right) for left, right in ("()", "[]", "{}")):
        return Unreadable("The brackets do not match. Each opening bracket needs its closing one.")
    if re.search(r"±|\bor\b|[,;]|\.\d+\.\d|\d \d", text):
        return NotANumber("This looks like more than one answer.")
    if word := _first_word(text):
        return NotANumber(f'"{word[:20]}" is not a number.')
    return NotANumber("This is not a complete number.")


def _first_word(text: str) -> str:
    found = re.search(r"[^\W\d]+", re.sub(rf"{spelling.FUNCTIONS}|\de|\bpi\b|[A-Z]", "", text))
    return found[0] if found else ""


def _tight(number: Number) -> str:
    """Its text, in brackets unless it is one piece already."""
    inside = number.shown
    while (shorter := re.sub(r"\([^()]*\)", "0", inside)) != inside:
        inside = shorter
    return number.shown if re.fullmatch(r"√?([\d.]+|[A-Zeπ])", inside) else f"({number.shown})"


def _logarithm(value: Expr, name: str, of: Number) -> Number:
    shown = _tight(of) if _tight(of).startswith("(") else f"({of.shown})"
    return Number(value, f"{name}{shown}", is_open=not of.in_brackets)


def _refuse_if_open(a: Number) -> None:
    """`ln 2x`, `ln x^2` and `ln 3/4` each have two readings."""
    if a.is_open:
        raise Unreadable("Put brackets round what the logarithm is taken of, as in ln(3/4).")


@v_args(inline=True)
class _Evaluate(Transformer[Token, Number]):
    def number(self, token: Token) -> Number:
        if len(token.partition("e")[2].lstrip("+-0")) > 3:
            raise Unreadable(exact.TOO_BIG)
        decimal = Decimal(token.value)
        value = exact.multiply(S.One, Rational(*decimal.as_integer_ratio()))
        return Number(value, token.value, places=-int(decimal.as_tuple().exponent))

    def percent(self, a: Number) -> Number:
        places = None if a.places is None else a.places + 2
        return Number(exact.divide(a.value, Integer(100)), f"{a.shown}%", places)

    def negate(self, a: Number) -> Number:
        return Number(exact.negate(a.value), f"-{a.shown}", a.places, False, a.factors, a.is_open)

    def brackets(self, a: Number) -> Number:
        return Number(a.value, _tight(a), a.places, in_brackets=True)

    def add(self, a: Number, b: Number) -> Number:
        return Number(exact.add(a.value, b.value), f"{a.shown} + {b.shown}")

    def subtract(self, a: Number, b: Number) -> Number:
        return Number(exact.add(a.value, exact.negate(b.value)), f"{a.shown} - {b.shown}")

    def multiply(self, a: Number, b: Number) -> Number:
        return Number(exact.multiply(a.value, b.value), f"{a.shown} × {b.shown}", is_open=b.is_open)

    def beside(self, a: Number, b: Number) -> Number:
        _refuse_if_open(a)
        return replace(self.multiply(a, b), factors=(a.shown, b.shown), is_open=b.is_open)

    def divide(self, a: Number, b: Number) -> Number:
        if b.shown.endswith("%") and not a.shown.endswith("%"):
            raise _two_readings(f"({a.shown}/{b.shown[:-1]})%", f"{a.shown}/({b.shown})")
        if b.places is not None:
            _refuse_if_open(a)
        if b.factors:
            first, second = b.factors
            raise _two_readings(f"({a.shown}/{first}) × {second}", f"{a.shown}/({b.shown})")
        return Number(exact.divide(a.value, b.value), f"{a.shown}/{b.shown}")

    def fraction(self, a: Number, b: Number) -> Number:
        return Number(exact.divide(a.value, b.value), f"({_tight(a)}/{_tight(b)})")

    def power(self, a: Number, b: Number) -> Number:
        _refuse_if_open(a)
        is_e = a.shown == "e"
        value = exact.exponential(b.value) if is_e else exact.power(a.value, b.value)
        return Number(value, f"{_tight(a)}^{_tight(b)}")

    def exponential(self, a: Number) -> Number:
        return self.power(self.e(), a)

    def logarithm(self, name: Token, a: Number) -> Number:
        """As in Python, `log` alone is the natural logarithm."""
        if base := name.removeprefix("ln").removeprefix("log"):
            return self.logarithm_of(Number(Integer(base), base), a)
        return _logarithm(exact.logarithm(a.value), "ln", a)

    def logarithm_to(self, name: Token, a: Number, base: Number) -> Number:
        if name != "log":
            raise NotANumber(f"{name} takes just one number.")
        return self.logarithm_of(base, self.brackets(a))

    def logarithm_of(self, base: Number, a: Number) -> Number:
        value = exact.divide(exact.logarithm(a.value), exact.logarithm(base.value))
        return _logarithm(value, f"log_{_tight(base)}", a)

    def e(self) -> Number:
        return Number(exact.exponential(S.One), "e")

    def pi(self) -> Number:
        return Number(S.Pi, "π")

    def letter(self, token: Token) -> Number:
        return Number(Symbol(token.value), token.value)

    def square(self, a: Number) -> Number:
        return self.power(a, Number(Integer(2), "2"))

    def root(self, name: Token, a: Number) -> Number:
        sign, index = ("√", 2) if name == "sqrt" else ("∛", 3)
        return Number(exact.power(a.value, Rational(1, index)), f"{sign}{_tight(a)}")

    def hypot(self, a: Number, b: Number) -> Number:
        return self.root(Token("ROOT", "sqrt"), self.add(self.square(a), self.square(b)))

    def absolute(self, a: Number) -> Number:
        return Number(exact.absolute(a.value), f"|{a.shown}|")


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Evaluate())
