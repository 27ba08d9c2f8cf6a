"""Questions on centring and covariance."""

import random
from fractions import Fraction
from typing import Any

from sympy import Rational, sqrt

from autograder.definitions import (
    NOT_NEGATIVE,
    Cell,
    Numbers,
    listed,
    operand,
    question,
    quotient,
    table,
)
from reference.pca.questions import slips


def whole_mean_column(rng: random.Random, count: int) -> list[int]:
    while sum(gaps := [rng.randint(-4, 4) for _ in range(count)]) or gaps.count(0) > 2:
        pass
    mean = rng.randint(5, 12)
    return [mean + gap for gap in gaps]


def centred(values: list[int], mean: Any = None) -> list[Any]:
    return [x - (sum(values) // len(values) if mean is None else mean) for x in values]


def products(xs: list[Any], ys: list[Any]) -> list[Any]:
    return [x * y for x, y in zip(xs, ys, strict=True)]


def covariance_cell(
    name: str, prompt: str, xs: list[int], ys: list[int], follows: Any = None
) -> Cell:
    terms, m = products(centred(xs), centred(ys)), len(xs)
    key = Fraction(sum(terms), m - 1)
    wrong = {
        slips.OVER_M: Fraction(sum(terms), m),
        slips.NOT_DIVIDED: sum(terms),
        slips.NOT_CENTRED: Fraction(sum(products(xs, ys)), m - 1),
    }
    if xs is ys:
        wrong[slips.STANDARD_DEVIATION] = sqrt(Rational(key))
        working = f"The centred values are {listed(centred(xs))}. Their squares are {listed(terms)}"
    else:
        wrong[slips.DROPPED_SIGNS] = Fraction(sum(map(abs, terms)), m - 1)
        pairs = zip(centred(xs), centred(ys), strict=True)
        shown = (f"${x} \\times {operand(y)} = {x * y}$" for x, y in pairs)
        working = f"The products of the centred values are {listed(shown)}"
    working += (
        f". They add up to {sum(terms)}. Divide by m - 1 to get ${quotient(sum(terms), m - 1)}$."
    )
    expects = NOT_NEGATIVE if xs is ys else None
    return Cell(name, prompt, key, working, 2, wrong, follows=follows, expects=expects)


def covariance_about(xs: list[int], x_mean: Any, ys: list[int], y_mean: Any) -> Any:
    return sum(products(centred(xs, x_mean), centred(ys, y_mean))) / (len(xs) - 1)


def two_columns(numbers: Numbers, count: int) -> tuple[list[int], list[int], int, int]:
    xs, ys = (numbers.once(name, lambda rng: whole_mean_column(rng, count)) for name in "xy")
    return xs, ys, sum(xs) // count, sum(ys) // count


@question("A")
def centring(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Centring and variance."""
    xs, ys, mean, y_mean = two_columns(numbers, 5)
    row = numbers.integer("row", 1, 5)
    gap = xs[row - 1] - mean
    return f"Here are five points.\n\n{table({'x': xs, 'y': ys})}", [
        Cell(
            "mean_x",
            "What is the mean of x?",
            mean,
            f"The values add up to ${' + '.join(map(str, xs))} = {sum(xs)}$. The mean is "
            f"${quotient(sum(xs), 5)}$.",
            slips={slips.SUM_NOT_MEAN: sum(xs)},
        ),
        Cell(
            "centred_x",
            f"What is the centred value of x in row {row}?",
            gap,
            f"Subtract the mean: ${xs[row - 1]} - {mean} = {gap}$.",
            slips={slips.REVERSED: -gap, slips.NOT_CENTRED: xs[row - 1]},
            follows=lambda mean_x: xs[row - 1] - mean_x,
        ),
        covariance_cell(
            "variance_x", "What is the variance of x?", xs, xs,
            lambda mean_x: covariance_about(xs, mean_x, xs, mean_x),
        ),
        covariance_cell(
            "covariance_xy", f"The mean of y is {y_mean}. What is the covariance of x and y?",
            xs, ys, lambda mean_x: covariance_about(xs, mean_x, ys, y_mean),
        ),
    ]  # fmt: skip


@question("B")
def covariance_matrix(numbers: Numbers) -> tuple[str, list[Cell]]:
    """A covariance matrix."""
    xs, ys, x_mean, y_mean = two_columns(numbers, 6)
    row = numbers.integer("row", 1, 6)
    x, y = xs[row - 1], ys[row - 1]
    return f"Here are six points.\n\n{table({'x': xs, 'y': ys})}", [
        Cell(
            "mean",
            "What is the mean point?",
            (x_mean, y_mean),
            f"The values of x add up to {sum(xs)}, and those of y to {sum(ys)}. Divide each by 6 "
            f"to get {x_mean, y_mean}.",
            slips={slips.SUM_NOT_MEAN: (sum(xs), sum(ys))},
        ),
        Cell(
            "centred_row",
            f"What is row {row} after centring?",
            (x - x_mean, y - y_mean),
            f"{x, y} minus {x_mean, y_mean} is {x - x_mean, y - y_mean}.",
            slips={slips.REVERSED: (x_mean - x, y_mean - y), slips.NOT_CENTRED: (x, y)},
            follows=lambda mean: (x - mean[0], y - mean[1]),
        ),
        covariance_cell(
            "c_xx", "What is the variance of x?", xs, xs,
            lambda mean: covariance_about(xs, mean[0], xs, mean[0]),
        ),
        covariance_cell(
            "c_yy", "What is the variance of y?", ys, ys,
            lambda mean: covariance_about(ys, mean[1], ys, mean[1]),
        ),
        covariance_cell(
            "c_xy", "What is the covariance of x and y?", xs, ys,
            lambda mean: covariance_about(xs, mean[0], ys, mean[1]),
        ),
    ]  # fmt: skip
