"""Questions on normalising and on choosing K."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import isqrt
from typing import Any

from sympy import Rational, sqrt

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
    with_decimal,
)
from reference.knn.questions import slips
from reference.knn.questions.neighbours import (
    line_of_points,
    mixed_labels,
    nearest_first,
    outcome,
    squared_distance,
    squares_in_full,
)


@cache
def gaps_with_spread(spread: int) -> list[tuple[int, ...]]:
    """Each way for five whole numbers to have the mean 0 and this standard deviation."""
    firsts = combinations_with_replacement(range(-2 * spread, 2 * spread + 1), 4)
    whole = ((*four, -sum(four)) for four in firsts)
    return [g for g in whole if g[4] >= g[3] and sum(x * x for x in g) == 5 * spread**2]


def column(rng: random.Random, spread: int, unit: int, mean: int) -> list[int]:
    return [mean + unit * gap for gap in rng.sample(rng.choice(gaps_with_spread(spread)), 5)]


def mean_and_spread(values: list[int]) -> tuple[int, int]:
    mean = sum(values) // 5
    return mean, isqrt(sum((x - mean) ** 2 for x in values) // 5)


def only_nearest(numbers: Numbers, squares: list[Any]) -> int:
    numbers.require(sorted(squares)[1] - min(squares) > Fraction(1, 5))
    return nearest_first(squares)[0]


@question("B")
def z_scores(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Normalising."""
    rooms = numbers.once("rooms", lambda rng: column(rng, 2, 1, rng.randint(5, 8)))
    ages = numbers.once(
        "ages",
        lambda rng: column(rng, rng.choice((2, 4, 6)), rng.randint(2, 5), rng.randint(60, 90)),
    )
    (mean, spread), (room_mean, room_spread) = mean_and_spread(ages), mean_and_spread(rooms)
    query = numbers.integer("age", min(ages), max(ages)), numbers.integer("room", 2, 11)
    numbers.require(query[0] not in ages and query[0] != mean)
    homes = list(zip(ages, rooms, strict=True))
    raw = [squared_distance(home, query) for home in homes]
    scaled = [
        Fraction(age - query[0], spread) ** 2 + Fraction(count - query[1], room_spread) ** 2
        for age, count in homes
    ]
    before, after = only_nearest(numbers, raw), only_nearest(numbers, scaled)
    numbers.require(before != after)
    gap, total = query[0] - mean, 5 * spread**2
    statement = (
        f"Five houses are the training points. The query is {query[0]} years old and has "
        f"{query[1]} rooms. For rooms, the mean is {room_mean} and the standard deviation is "
        f"{room_spread}. Standard deviations divide by n.\n\n{table({'Age': ages, 'Rooms': rooms})}"
    )
    return statement, [
        Cell(
            "age_mean",
            "What is the mean age?",
            mean,
            f"The ages add up to ${' + '.join(map(str, ages))} = {sum(ages)}$. The mean is "
            f"${quotient(sum(ages), 5)}$.",
            slips={slips.SUM_NOT_MEAN: sum(ages)},
        ),
        Cell(
            "age_spread",
            "What is the standard deviation of age?",
            spread,
            f"The gaps from the mean are {listed(age - mean for age in ages)}. Their squares add "
            f"up to {total}, so the standard deviation is $\\sqrt{{{total}/5}} = {spread}$.",
            slips={
                slips.N_MINUS_ONE: sqrt(Rational(total, 4)),
                slips.VARIANCE_AS_SPREAD: spread**2,
            },
            follows=lambda age_mean: sqrt(Rational(1, 5) * sum((x - age_mean) ** 2 for x in ages)),
            expects=NOT_NEGATIVE,
        ),
        Cell(
            "age_z",
            "What is the z-score of the query's age?",
            Fraction(gap, spread),
            f"Subtract the mean: ${query[0]} - {mean} = {gap}$. Divide by the standard deviation: "
            f"${quotient(gap, spread)}$.",
            points=2,
            slips={
                slips.REVERSED_Z: Fraction(-gap, spread),
                slips.NOT_DIVIDED: gap,
                slips.VARIANCE_AS_SPREAD: Fraction(gap, spread**2),
                slips.N_MINUS_ONE: gap / sqrt(Rational(total, 4)),
            },
            follows=lambda age_mean, age_spread: (query[0] - age_mean) / age_spread,
        ),
        Cell(
            "nearest_raw",
            "Which one row is nearest to the query, without normalising?",
            {before},
            f"{squares_in_full(homes, query)} Row {before} has the smallest.",
            expects=rows_of(5),
        ),
        Cell(
            "nearest_scaled",
            "Which one row is nearest after both features are normalised?",
            {after},
            f"Divide each gap in age by {spread}, and each gap in rooms by {room_spread}. The "
            f"squared distances are then about {listed(f'{float(s):.2f}' for s in scaled)}. "
            f"Row {after} has the smallest.",
            slips={slips.RAW_NEIGHBOUR: {before}},
            expects=rows_of(5),
            follows=lambda age_spread: {
                nearest_first(
                    [
                        ((a - query[0]) / age_spread) ** 2
                        + Rational(r - query[1], room_spread) ** 2
                        for a, r in homes
                    ]
                )[0]
            },
        ),
    ]


@question("B")
def choosing_k(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Choosing K."""
    ks = sorted(numbers.sample("ks", range(1, 26, 2), 3))
    ks = [1, *ks][-3:]  # A release may have stored just two, beside K = 1.
    truth = numbers.sample("truth", "AB" * 6, 10)
    size = len(truth)
    missed = numbers.once(
        "missed", lambda rng: [rng.sample(range(size), rng.choice((1, 2, 3, 4, 6, 7))) for _ in ks]
    )
    counts = [len(rows) for rows in missed]
    numbers.require(counts.count(max(counts)) == 1)
    rows = {"True label": truth}
    cells = []
    for k, which, wrong in zip(ks, ("small", "middle", "large"), missed, strict=True):
        rows[f"Predicted, K = {k}"] = [
            "AB"[(label == "B") != (at in wrong)] for at, label in enumerate(truth)
        ]
        rate = Fraction(len(wrong), size)
        cells.append(
            Cell(
                f"error_{which}_k",
                f"What is the error rate for K = {k}?",
                rate,
                f"K = {k} is wrong in {'rows' if wrong[1:] else 'row'} "
                f"{listed(sorted(at + 1 for at in wrong))}. So its error rate is "
                f"${quotient(len(wrong), size)}$.",
                slips={slips.ACCURACY: 1 - rate, slips.ERROR_COUNT: len(wrong)},
                expects=SHARE,
            )
        )

    def best(error_small_k: Any, error_middle_k: Any, error_large_k: Any) -> int:
        return min(zip((error_small_k, error_middle_k, error_large_k), ks, strict=True))[1]

    cells.append(
        Cell(
            "best_k",
            "Which K do you choose? If two are equally good, choose the smaller.",
            best(*counts),
            f"For K = {listed(ks)}, the numbers of mistakes are {listed(counts)}. The smallest K "
            f"that has the fewest is {best(*counts)}.",
            slips={slips.WORST_K: ks[counts.index(max(counts))]},
            follows=best,
        )
    )
    return (
        f"Here are {size} validation points, and what kNN predicts for each.\n\n{table(rows)}",
        cells,
    )


@question("practice")
def training_error(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Training error."""
    xs = line_of_points(numbers, 5)[0]
    labels = numbers.once("labels", lambda rng: mixed_labels(rng, 5))
    numbers.require(all(len({abs(x - other) for other in xs}) == 5 for x in xs))
    orders = [nearest_first([abs(x - other) for other in xs]) for x in xs]
    predicted = [outcome(labels, order[:3]) for order in orders]
    left_out = [outcome(labels, order[1:4]) for order in orders]
    rate, slip = (
        Fraction(sum(a != b for a, b in zip(guesses, labels, strict=True)), 5)
        for guesses in (predicted, left_out)
    )
    numbers.require(rate)
    votes = (
        f"Row {row} has the neighbours {listed(order[:3])}, which predict {guess}."
        for row, (order, guess) in enumerate(zip(orders, predicted, strict=True), 1)
    )
    return f"These are the training points.\n\n{table({'x': xs, 'Label': labels})}", [
        Cell(
            "training_error",
            "With K = 3, what is the error rate on these training points?",
            rate,
            f"Each point is one of its own 3 neighbours. {' '.join(votes)} That is {5 * rate} "
            f"wrong, so the error rate is ${with_decimal(rate)}$.",
            slips={slips.ONLY_ITSELF: 0, slips.LEAVES_SELF_OUT: slip, slips.ACCURACY: 1 - rate},
            expects=SHARE,
        )
    ]
