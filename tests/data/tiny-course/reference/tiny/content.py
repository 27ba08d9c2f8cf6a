from fractions import Fraction

from assignments.tiny.checks import some_values

from autograder.definitions import Cell, Slip, choice, mistake, question, table, values

ONE_FEWER = Slip("hand-one-fewer", "Divide by the number of values.")


@values("total", points=30)
def adds(draw):
    """It adds the values."""
    return some_values(draw)


@values("average", points=20)
def divides(draw):
    """It divides the sum by the count."""
    return some_values(draw)


@mistake("total", "adds")
def drops_the_last(values):
    """You leave out the last value."""
    return sum(values[: len(values) - 1])


@question("A")
def a_sum(numbers):
    """A sum."""
    xs = numbers.integers("xs", 5, 1, 99)
    return table({"x": xs}), [Cell("sum", "What is the sum?", sum(xs), "Add them.", points=10)]


@question("B")
def a_mean(numbers):
    """A mean."""
    xs = numbers.integers("xs", 7, 1, 99)
    return table({"x": xs}), [
        Cell("own_sum", "What is the sum?", sum(xs), "Add them.", points=10),
        Cell(
            "own_mean",
            "What is the mean?",
            Fraction(sum(xs), 7),
            f"There are seven values, and they add up to {sum(xs)}, so divide that by 7.",
            points=10,
            slips={ONE_FEWER: Fraction(sum(xs), 6)},
            follows=lambda own_sum: own_sum / 7,
        ),
    ]


OUTLIER = choice(
    "outlier",
    "An outlier",
    "One value grows. What does the mean do?",
    "It grows.",
    "The sum grows.",
    {"mean-is-median": ("It stays.", "That can be true of the median.")},
    points=10,
)
