"""Questions on directions, codes and errors: on paper, and on the penguins."""

from fractions import Fraction
from functools import cache
from typing import Any

from sympy import Symbol, sqrt

from assignments.common.penguins import penguins
from autograder.definitions import (
    NOT_NEGATIVE,
    SHARE,
    Cell,
    Numbers,
    operand,
    question,
    quotient,
    tex,
    with_decimal,
)
from reference.pca import solution
from reference.pca.questions import slips


@question("A")
def one_code(numbers: Numbers) -> tuple[str, list[Cell]]:
    """A code and its error."""
    p, q = numbers.choice("direction", ((3, 4), (4, 3), (3, -4), (4, -3)))
    mean, (x, y) = numbers.integers("mean", 2, 2, 9), numbers.integers("gap", 2, -5, 5)
    point, code = (mean[0] + x, mean[1] + y), Fraction(p * x + q * y, 5)
    error = x * x + y * y - code**2
    statement = (
        f"The mean is {(*mean,)}. We keep one component, which points the same way as the vector "
        f"{p, q}. Use this direction, not its opposite. A new point is P = {point}."
    )
    return statement, [
        Cell(
            "code",
            "What is the code of P?",
            code,
            f"The vector has length 5, so the component is {p / 5, q / 5}. P minus the mean is "
            f"{x, y}. Their dot product is ${p / 5} \\times {operand(x)} + {operand(q / 5)} "
            f"\\times {operand(y)} = {float(code):g}$.",
            points=2,
            slips={
                slips.NOT_UNIT: 5 * code,
                slips.NOT_CENTRED: Fraction(p * point[0] + q * point[1], 5),
                slips.OPPOSITE: -code,
            },
        ),
        Cell(
            "squared_error",
            "What is the squared error when P is reconstructed from its code?",
            error,
            "Take the squared code from the squared length of the centred point: "
            f"$({operand(x)}^2 + {operand(y)}^2) - {operand(float(code))}^2 = {x * x + y * y} - "
            f"{float(code**2):g} = {float(error):g}$.",
            points=2,
            slips={
                slips.ERROR_NOT_SQUARED: Fraction(abs(q * x - p * y), 5),
                slips.WHOLE_LENGTH: x * x + y * y,
            },
            follows=lambda code: x * x + y * y - code**2,
            expects=NOT_NEGATIVE,
        ),
    ]


@cache
def unit(x: Any, y: Any) -> tuple[Any, Any]:
    return x / sqrt(x * x + y * y), y / sqrt(x * x + y * y)


@cache
def share_of_roots(large: int, small: int) -> Any:
    return sqrt(large) / (sqrt(large) + sqrt(small))


@question("B")
def principal_directions(numbers: Numbers) -> tuple[str, list[Cell]]:
    """From covariance to codes."""
    p, q = numbers.choice("direction", [(p, q) for p in (1, 2, 3) for q in (-3, -2, -1, 1, 2, 3)])
    numbers.require(p != abs(q))
    small, stretch = numbers.integer("small", 1, 9), numbers.integer("stretch", 1, 3)
    m, mean = numbers.integer("m", 5, 12), numbers.integers("mean", 2, 2, 9)
    gaps = numbers.integers("gap_p", 2, 1, 4), numbers.integers("gap_q", 2, -4, 2)
    a, b, c = small + stretch * p * p, stretch * p * q, small + stretch * q * q
    large, length = a + c - small, sqrt(p * p + q * q)
    point_p, point_q = ((mean[0] + x, mean[1] + y) for x, y in gaps)

    def code_cell(name: str, point: tuple[int, int], x: int, y: int) -> Cell:
        code = (p * x + q * y) / length
        return Cell(
            f"code_{name.lower()}",
            f"Using your direction, what is the code of the new point {name} = {point}?",
            code,
            f"{name} minus the mean is {x, y}. Its dot product with {p, q} is ${p} \\times "
            f"{operand(x)} + {operand(q)} \\times {operand(y)} = {p * x + q * y}$. Divide by "
            f"${tex(length)}$ to get about {float(code):.2f}. The opposite direction gives the "
            "opposite sign.",
            points=2,
            slips={
                slips.NOT_UNIT: p * x + q * y,
                slips.NOT_CENTRED: (p * point[0] + q * point[1]) / length,
            },
            follows=lambda direction: direction[0] * x + direction[1] * y,
        )

    statement = (
        f"A table has m = {m} points. Their mean is {(*mean,)}, and their covariance matrix is "
        f"`[[{a}, {b}], [{b}, {c}]]`."
    )
    return statement, [
        Cell(
            "eigenvalue_1",
            "What is the larger eigenvalue?",
            large,
            f"$\\lambda_1 = \\frac{{{a + c} + \\sqrt{{{operand(a - c)}^2 + 4 \\times "
            f"{operand(b)}^2}}}}{{2}} = \\frac{{{a + c} + {large - small}}}{{2}} = {large}$.",
            points=2,
            slips={slips.OTHER_EIGENVALUE: small, slips.DIAGONAL: max(a, c)},
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "eigenvalue_2",
            "What is the smaller eigenvalue?",
            small,
            f"The eigenvalues add up to {a + c}, so $\\lambda_2 = {a + c} - {large} = {small}$.",
            slips={slips.OTHER_EIGENVALUE: large, slips.DIAGONAL: min(a, c)},
            follows=lambda eigenvalue_1: a + c - eigenvalue_1,
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "singular_value",
            "What is the largest singular value of the centred table?",
            sqrt((m - 1) * large),
            f"Its square is m - 1 times the eigenvalue: ${m - 1} \\times {large} = "
            f"{(m - 1) * large}$. The square root of that is "
            f"${with_decimal(sqrt((m - 1) * large))}$.",
            points=2,
            slips={
                slips.NO_ROOT: (m - 1) * large,
                slips.NO_M: sqrt(large),
                slips.TIMES_M: sqrt(m * large),
            },
            follows=lambda eigenvalue_1: sqrt((m - 1) * eigenvalue_1),
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "direction",
            "What is the first principal direction, with length 1? Either sign is right.",
            unit(p, q),
            f"The vector $(b, \\lambda_1 - a)$ is {b, large - a}, which lies along {p, q}. Divide "
            f"by its length to get ${tex((p, q))}/{tex(length)}$, or the opposite direction.",
            points=2,
            either_sign=True,
            slips={slips.NOT_UNIT: (p, q), slips.OTHER_EIGENVALUE: unit(-q, p)},
            follows=lambda eigenvalue_1: unit(b, eigenvalue_1 - a),
        ),
        code_cell("P", point_p, *gaps[0]),
        code_cell("Q", point_q, *gaps[1]),
        Cell(
            "total_error",
            f"With only the first component, what is the total squared error of the {m} points?",
            (m - 1) * small,
            f"It is m - 1 times the dropped eigenvalue: ${m - 1} \\times {small} = "
            f"{(m - 1) * small}$.",
            points=2,
            slips={
                slips.NO_M: small,
                slips.TIMES_M: m * small,
                slips.OTHER_EIGENVALUE: (m - 1) * large,
            },
            follows=lambda eigenvalue_2: (m - 1) * eigenvalue_2,
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "captured",
            "What share of the variance does the first component capture?",
            Fraction(large, a + c),
            f"The total variance is ${large} + {small} = {a + c}$. The first eigenvalue's share "
            f"of it is ${quotient(large, a + c)}$.",
            points=2,
            slips={
                slips.OTHER_EIGENVALUE: Fraction(small, a + c),
                slips.SHARE_OF_SINGULAR_VALUES: share_of_roots(large, small),
            },
            follows=lambda eigenvalue_1, eigenvalue_2: eigenvalue_1 / (eigenvalue_1 + eigenvalue_2),
            expects=SHARE,
        ),
        Cell(
            "code_covariance",
            f"With both components, what is the covariance matrix of the {m} points' codes?",
            ((large, 0), (0, small)),
            "The codes are uncorrelated, and their variances are the eigenvalues: "
            f"`[[{large}, 0], [0, {small}]]`.",
            slips={slips.OTHER_EIGENVALUE: ((small, 0), (0, large))},
            follows=lambda eigenvalue_1, eigenvalue_2: ((eigenvalue_1, 0), (0, eigenvalue_2)),
        ),
    ]


@question("B")
def any_direction(numbers: Numbers) -> tuple[str, list[Cell]]:
    """The variance along any direction."""
    a, c = numbers.sample("variances", range(3, 40), 2)
    b, slope = numbers.choice("b", (-9, -7, -5, -4, -2, 2, 3, 5, 6, 8)), numbers.integer("t", 2, 4)
    numbers.require(b * b < a * c)
    t = Symbol("t")
    top = a + 2 * b * t + c * t**2
    there = Fraction(a + 2 * b * slope + c * slope**2, 1 + slope**2)
    statement = (
        f"Some points have the covariance matrix `[[{a}, {b}], [{b}, {c}]]`. A direction points "
        "the same way as the vector (1, t)."
    )
    return statement, [
        Cell(
            "variance_along",
            "What is the variance of the points along that direction?",
            top / (1 + t**2),
            f"Put u = 1 and v = t into $au^2 + 2buv + cv^2$, to get ${tex(top)}$. "
            f"The vector has the squared length $1 + t^2$, so divide by that: "
            f"${tex(top / (1 + t**2))}$.",
            slips={slips.NOT_UNIT: top, slips.COVARIANCE_ONCE: (top - b * t) / (1 + t**2)},
        ),
        Cell(
            "variance_there",
            f"What is that variance when t = {slope}?",
            there,
            f"Put t = {slope} into the formula. The top is ${a} + {operand(2 * b)} \\times "
            f"{slope} + {c} \\times {slope**2} = {top.subs(t, slope)}$. Divide by $1 + {slope}^2$ "
            f"to get ${quotient(int(top.subs(t, slope)), 1 + slope**2)}$.",
            points=2,
            slips={slips.NOT_UNIT: top.subs(t, slope)},
            follows=lambda variance_along: variance_along.subs(t, slope),
            expects=NOT_NEGATIVE,
        ),
    ]


@question("B", kind="concept")
def same_code(numbers: Numbers) -> tuple[str, list[Cell]]:
    """What a code forgets."""
    p, q = numbers.sample("direction", (1, 2, 3, 5), 2)
    x, y = numbers.integers("point", 2, 1, 9)

    def moves_the_code(to: tuple[Any, Any]) -> str:
        if to == (x, y):
            return "It is the same point."
        change = float(p * (to[0] - x) + q * (to[1] - y)) / (p * p + q * q) ** 0.5
        return f"Its code differs from the code of {x, y} by {abs(change):.3g}."

    return f"We keep one component, which points the same way as the vector {p, q}.", [
        Cell(
            "same_code",
            f"Give any point, other than {x, y}, that has exactly the same code as {x, y}.",
            (x - q, y + p),
            f"A step at right angles to the component does not change the code. {-q, p} is such "
            f"a step, so one answer is {x - q, y + p}.",
            points=2,
            accepts=lambda to: to != (x, y) and (p * (to[0] - x) + q * (to[1] - y)).expand() == 0,
            gives=moves_the_code,
        )
    ]


@question("B", practise=False)
def real_penguins(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Your code on real data."""
    start = numbers.integer("start", 0, 200)
    end = start + numbers.choice("count", (60, 80, 100, 120, 140))
    points = penguins()[0][start:end, :3]
    # These keys are floats, right to about 15 places. Typed decimals are judged to only 12.
    raw, scaled = (solution.variance_captured(x, 1) for x in (points, points / points.std(axis=0)))
    numbers.require(raw - scaled > 0.05)
    statement = (
        "Load `penguins.csv` as the lesson shows. Your points are "
        f"`points = table[{start}:{end}, :3]`, which are three measurements in millimetres."
    )
    return statement, [
        Cell(
            "penguins_raw",
            "What share of the variance does one component capture?",
            f"{raw:.15f}",
            f"`variance_captured(points, 1)` gives {raw:.4f}.",
            points=2,
            expects=SHARE,
        ),
        Cell(
            "penguins_scaled",
            "What is that share if you first divide each column by its standard deviation?",
            f"{scaled:.15f}",
            f"The share is now {scaled:.4f}. It falls because flipper length, which has the "
            "largest spread in millimetres, no longer counts for more than the others.",
            points=2,
            expects=SHARE,
        ),
    ]
