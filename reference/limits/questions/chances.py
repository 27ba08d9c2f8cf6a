"""Questions on the Bayes classifier, the limit of 1-NN, and many features."""

from fractions import Fraction
from typing import Any

from sympy import Rational, Symbol

from autograder.definitions import (
    NOT_NEGATIVE,
    SHARE,
    Cell,
    Numbers,
    listed,
    question,
    quotient,
    rows_of,
    table,
    tex,
)
from reference.limits.questions import slips

SHARES = sorted({Fraction(count, size) for size in (3, 4, 5) for count in range(1, size)})


def decimal(value: Fraction) -> str:
    return f"{float(value):g}"


@question("A")
def flipped_labels(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Flipped labels."""
    flip = Fraction(numbers.integer("flip", 12, 44), 100)
    numbers.require(flip != Fraction(3, 10))  # The handout works that one.
    limit = 2 * flip * (1 - flip)
    statement = (
        "A fixed rule gives each input the label A or B. Then each label is flipped with the "
        f"chance {decimal(flip)}."
    )
    return statement, [
        Cell(
            "flip_bayes",
            "What is the Bayes error?",
            decimal(flip),
            "The Bayes classifier follows the rule, so it is wrong exactly when the label is "
            f"flipped. That has the chance {decimal(flip)}.",
            points=2,
            slips={slips.ACCURACY: 1 - flip, slips.BAYES_IS_PERFECT: 0},
            expects=SHARE,
        ),
        Cell(
            "flip_limit",
            "What is the limit of the error of 1-NN, with endless training data?",
            decimal(limit),
            f"Two labels differ with the chance $1 - {decimal(1 - flip)}^2 - {decimal(flip)}^2 = "
            f"{decimal(limit)}$.",
            points=2,
            slips={
                slips.EXACTLY_TWICE: 2 * flip,
                slips.ONE_WAY: limit / 2,
                slips.ACCURACY: 1 - limit,
            },
            expects=SHARE,
        ),
    ]


@question("B")
def small_world(numbers: Numbers) -> tuple[str, list[Cell]]:
    """The Bayes classifier and 1-NN."""
    tenths = numbers.sample("weights", numbers.choice("set", ((6, 3, 1), (7, 2, 1), (5, 4, 1))), 3)
    weights = [Fraction(tenth, 10) for tenth in tenths]
    chances = numbers.sample("chances", [half / 2 for half in range(1, 20) if half != 10], 3)
    of_b = [Fraction(tenths) / 10 for tenths in chances]
    numbers.require(min(of_b) < Fraction(1, 2) < max(of_b))
    row = numbers.integer("row", 1, 3)
    least, differ = [min(p, 1 - p) for p in of_b], [2 * p * (1 - p) for p in of_b]

    def weighted(errors: list[Fraction]) -> tuple[Any, str]:
        pairs = list(zip(weights, errors, strict=True))
        total = sum((weight * error for weight, error in pairs), Fraction(0))
        terms = " + ".join(f"{decimal(weight)} \\times {decimal(e)}" for weight, e in pairs)
        return total, f"${terms} = {decimal(total)}$."

    (bayes, bayes_sum), (limit, limit_sum) = weighted(least), weighted(differ)
    numbers.spread("limit", round(10 * limit), (2, 3, 4, 5))
    plain_bayes, plain_limit = (sum(errors, Fraction(0)) / 3 for errors in (least, differ))
    numbers.require(min(abs(bayes - plain_bayes), abs(limit - plain_limit)) >= slips.LEAST_GAP)
    likeliest = "B" if of_b[row - 1] > Fraction(1, 2) else "A"
    rows = {"Weight": map(decimal, weights), "Chance of B": map(decimal, of_b)}
    return (
        f"There are three possible inputs, and two classes, A and B.\n\n{table(rows, 'Input')}",
        [
            Cell(
                "bayes_class",
                f"What does the Bayes classifier predict for input {row}?",
                likeliest,
                f"The chance of B is {decimal(of_b[row - 1])}, so {likeliest} is the "
                "likelier class.",
                options=("A", "B"),
            ),
            Cell(
                "bayes_rate",
                "What is the Bayes error?",
                decimal(bayes),
                "At each input, the error is the smaller of the two chances: "
                f"{listed(map(decimal, least))}. Weight those: {bayes_sum}",
                points=2,
                slips={slips.ACCURACY: 1 - bayes, slips.UNWEIGHTED: plain_bayes},
                expects=SHARE,
            ),
            Cell(
                "nn_limit",
                "What is the limit of the error of 1-NN?",
                decimal(limit),
                "At each input, two labels differ with the chance $1 - p^2 - (1 - p)^2$. That "
                f"gives {listed(map(decimal, differ))}. Weight those: {limit_sum}",
                points=2,
                slips={
                    slips.EXACTLY_TWICE: 2 * bayes,
                    slips.ONE_WAY: limit / 2,
                    slips.ACCURACY: 1 - limit,
                    slips.UNWEIGHTED: plain_limit,
                },
                expects=SHARE,
            ),
            Cell(
                "pooled_limit",
                "Now let all the examples at distance 0 vote. What is the limit of that error?",
                decimal(bayes),
                "Their shares tend to the true chances, so the vote becomes the Bayes classifier, "
                f"whose error is {decimal(bayes)}.",
                points=2,
                slips={
                    slips.BAYES_IS_PERFECT: 0,
                    slips.ACCURACY: 1 - bayes,
                    slips.UNWEIGHTED: plain_bayes,
                },
                expects=SHARE,
                follows=lambda bayes_rate: bayes_rate,
            ),
        ],
    )


@question("B")
def any_flip_chance(numbers: Numbers) -> tuple[str, list[Cell]]:
    """The limit for any flip chance."""
    percent, p = numbers.integer("noisy", 5, 99), Symbol("p")
    noisy = Rational(percent, 100)
    limit, bayes = 2 * noisy * p * (1 - p), noisy * p
    statement = (
        f"A fixed rule gives each input the label A or B. For {percent}% of the inputs, each label "
        "is then flipped with the chance p, which is less than a half. No other label is flipped."
    )
    return statement, [
        Cell(
            "limit_in_p",
            "What is the limit of the error of 1-NN?",
            limit,
            "Where labels are flipped, two of them differ with the chance $1 - p^2 - (1 - p)^2 = "
            f"2p(1 - p)$. Weight that by ${tex(noisy)}$, to get ${tex(limit)}$.",
            slips={
                slips.EXACTLY_TWICE: 2 * bayes,
                slips.ONE_WAY: limit / 2,
                slips.ACCURACY: 1 - limit,
            },
        ),
        Cell(
            "excess_in_p",
            "By how much is that limit above the Bayes error?",
            (limit - bayes).expand(),
            f"The Bayes error is ${tex(bayes)}$. Subtract that, to get "
            f"${tex((limit - bayes).expand())}$.",
            slips={slips.BAYES_IS_PERFECT: limit},
            follows=lambda limit_in_p: limit_in_p - bayes,
        ),
    ]


@question("B")
def zero_distance(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Neighbours at distance 0."""
    xs = numbers.integers("xs", 8, 1, 3)
    labels = numbers.sample("labels", "AB" * 5, 8)
    query = max(sorted(set(xs)), key=xs.count)
    rows = [row for row, x in enumerate(xs, 1) if x == query]
    count = sum(labels[row - 1] == "B" for row in rows)
    numbers.require(0 < count < len(rows) < 7)
    share = Fraction(count, len(rows))
    numbers.spread("share", share, SHARES)
    return f"The query is x = {query}.\n\n{table({'x': xs, 'Label': labels})}", [
        Cell(
            "pooled_rows",
            "Which rows are at distance 0 from the query?",
            set(rows),
            f"Rows {listed(rows)} have x = {query}.",
            expects=rows_of(8),
        ),
        Cell(
            "pooled_share",
            "If all those rows vote, what is the share of B?",
            share,
            f"B has {count} of these {len(rows)} votes, so its share is "
            f"${quotient(count, len(rows))}$.",
            points=2,
            slips={slips.COUNT: count, slips.ALL_ROWS: Fraction(count, 8)},
            expects=SHARE,
            follows=lambda pooled_rows: Fraction(
                sum(labels[row - 1] == "B" for row in pooled_rows), len(pooled_rows)
            ),
        ),
    ]


CUBE = "Points are spread evenly through a cube whose sides have length 1."


@question("practice")
def small_cube(numbers: Numbers) -> tuple[str, list[Cell]]:
    """A small cube."""
    side, features = Fraction(numbers.integer("side", 6, 9), 10), numbers.integer("features", 3, 9)
    return CUBE, [
        Cell(
            "cube_inside",
            f"With {features} features, what share of the points is inside a smaller cube whose "
            f"sides have length {decimal(side)}?",
            side**features,
            f"Each feature keeps the share {decimal(side)} of the points that are left. So the "
            f"share is ${decimal(side)}^{{{features}}} \\approx {float(side**features):.4f}$.",
            slips={slips.SIDE_AS_SHARE: side},
            expects=SHARE,
        )
    ]


@question("B")
def curse(numbers: Numbers) -> tuple[str, list[Cell]]:
    """The curse of dimensionality."""
    features = numbers.integer("dimensions", 2, 12)
    parts = numbers.choice("one_in", (3, 4, 5, 8, 12, 16, 20, 25, 40, 50, 100, 200, 500, 1000))
    root = Rational(1, parts) ** Rational(1, features)
    numbers.spread("side", round(10 * parts ** (-1 / features)), range(2, 10))
    return CUBE, [
        Cell(
            "cube_side",
            f"With {features} features, how long are the sides of a cube that holds "
            f"1/{parts} of the points?",
            root,
            f"A cube with the side s holds the share $s^{{{features}}}$. So the side is "
            f"$(1/{parts})^{{1/{features}}} \\approx {float(root):.4f}$.",
            points=2,
            slips={slips.FORGOT_ROOT: Fraction(1, parts)},
            expects=NOT_NEGATIVE,
        )
    ]
