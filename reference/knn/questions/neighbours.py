"""Questions on distances, neighbours, votes and regression."""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from sympy import Rational, Symbol, sqrt

from autograder.definitions import (
    NOT_NEGATIVE,
    SHARE,
    Cell,
    Numbers,
    listed,
    operand,
    question,
    quotient,
    rows_of,
    table,
    tex,
    with_decimal,
)
from reference.knn.questions import slips

OUTCOMES = ("A", "B", "tie")
# Among the nearest 3 and the nearest 5. No share is common, and the vote is never all one way.
VOTES_FOR_B = ((0, 1), (0, 2), (1, 1), (1, 3), (2, 2), (2, 4), (3, 3), (3, 4))


def squared_distance(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


def nearest_first(distances: Sequence[Any]) -> list[int]:
    """Row numbers, from 1."""
    return sorted(range(1, len(distances) + 1), key=lambda row: distances[row - 1])


def squares_in_full(points: Sequence[Sequence[int]], query: Sequence[int]) -> str:
    sums = (
        f"${abs(x - query[0])}^2 + {abs(y - query[1])}^2 = {squared_distance((x, y), query)}$"
        for x, y in points
    )
    return f"In row order, the squared distances are {listed(sums)}."


def outcome(labels: Sequence[str], rows: Iterable[int]) -> str:
    lead = sum(1 if labels[row - 1] == "A" else -1 for row in rows)
    return "A" if lead > 0 else "B" if lead < 0 else "tie"


def mixed_labels(rng: random.Random, count: int) -> list[str]:
    return rng.sample(["A", "B"] * 4, count)


def distance_cell(name: str, prompt: str, a: Sequence[int], b: Sequence[int]) -> Cell:
    gaps = [x - y for x, y in zip(a, b, strict=True)]
    total, signed = squared_distance(a, b), sum(gap * abs(gap) for gap in gaps)
    wrong = {
        slips.FORGOT_ROOT: total,
        slips.ADDED_GAPS: sum(map(abs, gaps)),
        slips.FROM_ORIGIN: sqrt(sum(x * x for x in b)),
    }
    if 0 < signed < total:
        wrong[slips.NEGATIVE_SQUARE] = sqrt(signed)
    squares = " + ".join(f"{operand(gap)}^2" for gap in gaps)
    working = f"The gaps are {listed(gaps)}. Their squares add up to ${squares} = {total}$. "
    working += (
        f"The distance is the square root of {total}, which is ${with_decimal(sqrt(total))}$."
    )
    return Cell(name, prompt, sqrt(total), working, 2, wrong, expects=NOT_NEGATIVE)


def share_cell(
    name: str, labels: list[str], order: list[int], k: int, start: str = "", **extra: Any
) -> Cell:
    count = sum(labels[row - 1] == "B" for row in order[:k])
    wrong = {
        slips.COUNT_NOT_FRACTION: Fraction(count),
        slips.DIVIDES_BY_N: Fraction(count, len(labels)),
        slips.OTHER_CLASS: Fraction(k - count, k),
    }
    if count < k - 1:
        wrong[slips.ODDS] = Fraction(count, k - count)
    if count == 0:
        wrong = {slips.OTHER_CLASS: Fraction(1)}
    working = (
        f"{votes(labels, order, k)} B has {count} of those votes, so its share is "
        f"${quotient(count, k)}$."
    )
    prompt = f"With K = {k}, what is the share of class B?"
    working = f"{start} {working}".strip()
    return Cell(name, prompt, Fraction(count, k), working, slips=wrong, expects=SHARE, **extra)


def prediction_cell(
    name: str, labels: list[str], order: list[int], k: int, start: str = "", **extra: Any
) -> Cell:
    key = outcome(labels, order[:k])
    working = f"{votes(labels, order, k)} So {'it is a tie' if key == 'tie' else f'{key} wins'}."
    prompt = f"With K = {k}, what is predicted?"
    return Cell(name, prompt, key, f"{start} {working}".strip(), options=OUTCOMES, **extra)


def votes(labels: list[str], order: list[int], k: int) -> str:
    shown = listed(f"{row} ({labels[row - 1]})" for row in order[:k])
    return f"The nearest row is {shown}." if k == 1 else f"The {k} nearest rows are {shown}."


def three_rows(rows: set[int]) -> set[int]:
    if len(rows) != 3:
        raise ValueError("Nothing follows from this.")
    return rows


def share_of_b(labels: list[str], rows: set[int]) -> Fraction:
    return Fraction(sum(labels[row - 1] == "B" for row in three_rows(rows)), 3)


def outcome_of_share(share: Any) -> str:
    return "B" if 2 * share > 1 else "A" if 2 * share < 1 else "tie"


def line_of_points(numbers: Numbers, count: int) -> tuple[list[int], Fraction, list[int], str]:
    """Values of x, a query with no tied distances, the rows nearest first, and the working."""
    xs = sorted(numbers.sample("xs", range(1, 17), count))
    query = Fraction(numbers.integer("query", 10 * xs[1], 10 * xs[-2]), 10)
    numbers.require(query.denominator > 2)
    gaps = [abs(x - query) for x in xs]
    working = f"Take the gap between each x and {float(query):g}, without its sign. In row order, "
    working += f"the distances are {listed(f'{float(gap):g}' for gap in gaps)}."
    return xs, query, nearest_first(gaps), working


def rows_cell(name: str, order: list[int], working: str, **extra: Any) -> Cell:
    working += f" The three smallest are in rows {listed(order[:3])}."
    prompt = "Which 3 rows are nearest to the query?"
    return Cell(name, prompt, set(order[:3]), working, expects=rows_of(len(order)), **extra)


@question("A")
def distances(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Distances."""
    high, low = numbers.integer("high", 1, 9), numbers.integer("low", -9, -1)
    a, b = numbers.integers("a", 2, -3, 7), numbers.integers("b", 2, -3, 7)
    c, d = numbers.integers("c", 3, -2, 5), numbers.integers("d", 3, -2, 5)
    numbers.require(a[0] > b[0] and a[1] < b[1] and abs(a[0] - b[0]) > abs(a[1] - b[1]))
    numbers.require(all(x != y for x, y in zip(c, d, strict=True)))
    line = Cell(
        "distance_1d",
        f"What is the distance from {high} to {low} on a line?",
        high - low,
        f"The gap is ${high} - ({low}) = {high - low}$.",
        slips={slips.DOUBLE_NEGATIVE: abs(high + low), slips.NEGATIVE_DISTANCE: low - high},
        expects=NOT_NEGATIVE,
    )
    return "Use the Euclidean (straight-line) distance.", [
        line,
        distance_cell("distance_2d", f"What is the distance from {(*a,)} to {(*b,)}?", a, b),
        distance_cell("distance_3d", f"What is the distance from {(*c,)} to {(*d,)}?", c, d),
    ]


@question("A")
def vote_on_a_line(numbers: Numbers) -> tuple[str, list[Cell]]:
    """A vote with one feature."""
    xs, query, order, working = line_of_points(numbers, 7)
    labels = numbers.once("labels", lambda rng: mixed_labels(rng, 7))
    return f"The query is x = {float(query):g}.\n\n{table({'x': xs, 'Label': labels})}", [
        rows_cell("line_rows", order, working, slips={slips.SIGNED_GAPS: {1, 2, 3}}),
        share_cell(
            "line_share", labels, order, 3, points=2,
            follows=lambda line_rows: share_of_b(labels, line_rows),
        ),
        prediction_cell(
            "line_k3", labels, order, 3,
            follows=lambda line_rows, line_share: outcome_of_share(
                line_share if line_rows == set(order[:3]) else share_of_b(labels, line_rows)
            ),
        ),
        prediction_cell("line_k4", labels, order, 4, working),
    ]  # fmt: skip


@question("B")
def vote_in_a_plane(numbers: Numbers) -> tuple[str, list[Cell]]:
    """A vote with two features."""
    query = numbers.integers("query", 2, 2, 8)

    def untied_points(rng: random.Random) -> list[list[int]]:
        drawn = ([rng.randint(0, 10), rng.randint(0, 10)] for _ in range(40))
        by_distance = {squared_distance(point, query): point for point in drawn if point != query}
        return list(by_distance.values())[:7]

    points = numbers.once("points", untied_points)
    labels = numbers.sample("labels", "AB" * 5, 7)
    squares = [squared_distance(point, query) for point in points]
    order = nearest_first(squares)
    near = [labels[row - 1] for row in order]
    numbers.spread("votes", (near[:3].count("B"), near[:5].count("B")), VOTES_FOR_B)
    row = numbers.choice("row", [r for r in order[2:] if 0 not in points[r - 1]] or [1])
    xs, ys = zip(*points, strict=True)
    working = squares_in_full(points, query)
    return f"The query is {(*query,)}.\n\n{table({'x': xs, 'y': ys, 'Label': labels})}", [
        distance_cell(
            "plane_distance", f"How far is row {row} from the query?", query, points[row - 1]
        ),
        rows_cell("plane_rows", order, working),
        share_cell(
            "plane_share3", labels, order, 3, points=2,
            follows=lambda plane_rows: share_of_b(labels, plane_rows),
        ),
        share_cell("plane_share5", labels, order, 5, working),
        *(prediction_cell(f"plane_k{k}", labels, order, k, working) for k in (1, 4)),
        prediction_cell(
            "plane_k5", labels, order, 5,
            follows=lambda plane_share5: outcome_of_share(plane_share5),
        ),
    ]  # fmt: skip


@question("B")
def regression(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Predicting a number."""
    xs, query, order, working = line_of_points(numbers, 8)
    numbers.spread("first", min(order[:3]), range(1, 7))
    targets = numbers.sample("targets", range(10, 81), 8)
    near = [targets[row - 1] for row in order[:3]]
    mean = Fraction(sum(near), 3)
    prediction = Cell(
        "regress_mean",
        "With K = 3, what number is predicted?",
        mean,
        f"Their targets add up to ${' + '.join(map(str, near))} = {sum(near)}$. The mean is "
        f"${quotient(sum(near), 3)}$.",
        points=2,
        slips={
            slips.SUM_NOT_MEAN: sum(near),
            slips.MEDIAN: sorted(near)[1],
            slips.DIVIDES_BY_N: Fraction(sum(near), len(xs)),
            slips.MEAN_OF_INPUTS: Fraction(sum(xs[row - 1] for row in order[:3]), 3),
        },
        follows=lambda regress_rows: Fraction(
            sum(targets[row - 1] for row in three_rows(regress_rows)), 3
        ),
    )
    statement = f"The query is x = {float(query):g}.\n\n{table({'x': xs, 'Target': targets})}"
    return statement, [rows_cell("regress_rows", order, working), prediction]


@question("B")
def boundary(numbers: Numbers) -> tuple[str, list[Cell]]:
    """The line between two regions."""
    a, b = numbers.integers("a", 2, 0, 9), numbers.integers("b", 2, 0, 9)
    across, up = b[0] - a[0], b[1] - a[1]
    numbers.require(across and up and (a[0] + b[0]) % 2 == (a[1] + b[1]) % 2 == 0)
    middle, x = ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2), Symbol("x")

    def line(slope: Any, point: Sequence[int]) -> Any:
        return point[1] + slope * (x - point[0])

    slope = Rational(-across, up)
    statement = (
        f"There are only two training points: {(*a,)} has the label A, and {(*b,)} has the label "
        "B. With K = 1, a straight line divides the queries (x, y) into those two classes."
    )
    return statement, [
        Cell(
            "boundary_line",
            "What is y on that line?",
            line(slope, middle),
            f"The line goes through the midpoint, {middle}. The slope from A to B is "
            f"${tex(Rational(up, across))}$, and the line is at right angles to that, so its slope "
            f"is ${tex(slope)}$. That gives $y = {tex(line(slope, middle))}$.",
            points=2,
            slips={
                slips.JOINS_THE_POINTS: line(Rational(up, across), middle),
                slips.SLOPE_SIGN: line(-slope, middle),
                slips.THROUGH_A_POINT: line(slope, a),
            },
        )
    ]


@question("B", kind="concept")
def disagreement(numbers: Numbers) -> tuple[str, list[Cell]]:
    """When K changes the answer."""

    def somewhere(rng: random.Random) -> list[int]:
        start = rng.randint(1, 180)
        return rng.sample(range(start, start + 20), 6)

    xs = sorted(numbers.once("xs", somewhere))
    labels = numbers.once("labels", lambda rng: mixed_labels(rng, 6))

    def order_at(query: Any) -> list[int]:
        return nearest_first([abs(x - query) for x in xs])

    def disagree(query: Any) -> bool:
        order = order_at(query)
        return outcome(labels, order[:1]) != outcome(labels, order[:3])

    def both_predict(query: Any) -> str:
        order = order_at(query)
        return f"{votes(labels, order, 3)} So K = 1 and K = 3 both predict {labels[order[0] - 1]}."

    examples = [x for x in xs if disagree(x) and len({abs(x - other) for other in xs}) == 6]
    numbers.require(examples and not disagree(xs[0]) and not disagree(xs[-1]))
    order = order_at(examples[0])
    return (
        "If two rows are equally far from your query, the lower row counts as nearer.\n\n"
        + table({"x": xs, "Label": labels})
    ), [
        Cell(
            "disagree_at",
            "Give any query x at which K = 1 and K = 3 predict different classes.",
            examples[0],
            f"One answer is x = {examples[0]}. {votes(labels, order, 3)} "
            "The nearest row is outvoted by the other two.",
            points=2,
            accepts=disagree,
            gives=both_predict,
        )
    ]
