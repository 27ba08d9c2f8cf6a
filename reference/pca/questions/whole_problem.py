"""For the tutor: one table, from its mean to a point's error."""

from fractions import Fraction
from functools import cache
from itertools import permutations

from sympy import sqrt

from autograder.definitions import (
    NOT_NEGATIVE,
    SHARE,
    Cell,
    Numbers,
    operand,
    question,
    quotient,
    table,
)
from reference.pca.questions import slips
from reference.pca.questions.covariance import covariance_cell
from reference.pca.questions.directions import unit


@cache
def uncorrelated_steps() -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Steps along a direction and across it. These have no covariance, so it is a component."""
    alongs = (
        (-2, -1, 0, 1, 2),
        (-2, -2, 0, 2, 2),
        (-3, -1, 0, 1, 3),
        (-3, 0, 0, 1, 2),
        (-2, -2, 1, 1, 2),
    )
    acrosses = sorted(
        {
            *permutations((-1, -1, 0, 1, 1)),
            *permutations((-1, 0, 0, 0, 1)),
            *permutations((-2, 0, 0, 1, 1)),
        }
    )
    pairs = ((along, across) for along in alongs for across in acrosses)
    return [(a, b) for a, b in pairs if sum(x * y for x, y in zip(a, b, strict=True)) == 0]


@question("practice")
def whole_problem(numbers: Numbers) -> tuple[str, list[Cell]]:
    """PCA from start to finish."""
    p, q = numbers.choice("direction", ((2, 1), (1, 2), (2, -1), (1, -2)))
    along, across = numbers.choice("steps", uncorrelated_steps())
    mean, order = numbers.integers("mean", 2, 8, 14), numbers.sample("order", range(5), 5)
    gaps = [(along[n] * p - across[n] * q, along[n] * q + across[n] * p) for n in order]
    xs, ys = ([mean[axis] + gap[axis] for gap in gaps] for axis in (0, 1))
    cells = [
        covariance_cell("whole_xx", "What is the variance of x?", xs, xs),
        covariance_cell("whole_yy", "What is the variance of y?", ys, ys),
        covariance_cell("whole_xy", "What is the covariance of x and y?", xs, ys),
    ]
    a, c, b = (float(cell.key) for cell in cells)
    large, small = (Fraction(5 * sum(step**2 for step in steps), 4) for steps in (along, across))
    row = numbers.integer("row", 1, 5)
    (x, y), dot = gaps[row - 1], 5 * along[order[row - 1]]
    error = x * x + y * y - dot**2 // 5
    numbers.require(dot and error)
    given = f"Use the direction $({p}, {q})/\\sqrt{{5}}$."
    return f"Here are five points.\n\n{table({'x': xs, 'y': ys})}", [
        Cell(
            "whole_mean",
            "What is the mean point?",
            (*mean,),
            f"The values of x add up to ${' + '.join(map(str, xs))} = {sum(xs)}$. Those of y add "
            f"up to ${' + '.join(map(str, ys))} = {sum(ys)}$. Divide each by 5 to get {(*mean,)}.",
            slips={slips.SUM_NOT_MEAN: (sum(xs), sum(ys))},
        ),
        *cells,
        Cell(
            "whole_eigenvalue",
            "What is the larger eigenvalue of the covariance matrix?",
            large,
            f"The matrix has a = {a:g}, b = {b:g} and c = {c:g}. The root in the formula is "
            f"$\\sqrt{{{operand(a - c)}^2 + 4 \\times {operand(b)}^2}} = "
            f"{float(large - small):g}$. So $\\lambda_1 = ({a + c:g} + "
            f"{float(large - small):g})/2 = {float(large):g}$.",
            slips={slips.OTHER_EIGENVALUE: small, slips.DIAGONAL: Fraction(max(a, c))},
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "whole_direction",
            "What is the first principal direction, with length 1? Either sign is right.",
            unit(p, q),
            f"The vector $(b, \\lambda_1 - a)$ is ({b:g}, {float(large) - a:g}). That lies along "
            f"{p, q}, whose length is $\\sqrt{{5}}$. Divide by that length to get $({p}, "
            f"{q})/\\sqrt{{5}}$.",
            either_sign=True,
            slips={
                slips.NOT_UNIT: (Fraction(b), large - Fraction(a)),
                slips.OTHER_EIGENVALUE: unit(-q, p),
            },
        ),
        Cell(
            "whole_code",
            f"{given} What is the code of row {row}?",
            dot / sqrt(5),
            f"Row {row} minus the mean is {x, y}. Its dot product with {p, q} is ${p} \\times "
            f"{operand(x)} + {operand(q)} \\times {operand(y)} = {dot}$. Divide by $\\sqrt{{5}}$ "
            f"to get about {dot / 5**0.5:.2f}.",
            slips={slips.NOT_UNIT: dot, slips.OPPOSITE: -dot / sqrt(5)},
        ),
        Cell(
            "whole_error",
            f"{given} What is the squared error when row {row} is reconstructed? Use its exact "
            "code.",
            error,
            f"The centred point has the squared length ${operand(x)}^2 + {operand(y)}^2 = "
            f"{x * x + y * y}$. Its squared code is ${quotient(dot**2, 5)}$. The error is the "
            f"rest: ${x * x + y * y} - {dot**2 // 5} = {error}$.",
            slips={slips.WHOLE_LENGTH: x * x + y * y},
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "whole_captured",
            "What share of the variance does the first component capture?",
            large / (large + small),
            f"The total variance is ${a:g} + {c:g} = {a + c:g}$. The larger eigenvalue is "
            f"{float(large):g}. Divide that by the total to get about "
            f"{float(large) / (a + c):.2f}.",
            slips={
                slips.OTHER_EIGENVALUE: small / (large + small),
                slips.DIAGONAL: Fraction(max(a, c)) / (large + small),
            },
            expects=SHARE,
        ),
    ]
