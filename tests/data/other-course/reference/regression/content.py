import sympy
from reference.regression import solution

from autograder.definitions import Cell, Slip, mistake, question, table, values

NO_INTERCEPT = Slip("no-intercept", "Add the intercept.")
NATURAL = Slip("natural-logarithm", "Use logarithms to the base 2.")


def points(draw):
    count = draw.integer(3, 8)
    return draw.rng.choice(20, count, replace=False), draw.decimals(count)


@values("Line", points=8, given=points)
def fits(Line, x, y):
    """It finds the intercept and the slope."""
    line = Line().fit(x, y)
    return line.intercept, line.slope


@values("Line", points=4, given=points)
def predicts(Line, x, y):
    """It predicts from them."""
    return Line().fit(x, y).predict(x + 1)


@values("slope_error", points=6)
def any_points(draw):
    """It divides by n - 2."""
    x, y = points(draw)
    draw.assume(len(set(y)) > 1)
    return x, y


@mistake("Line", caught_by="predicts")
class DropsIntercept(solution.Line):
    """Your prediction leaves out the intercept."""

    def predict(self, x):
        return self.slope * x


@question("A")
def surprise(numbers):
    """Entropy."""
    p = sympy.Rational(numbers.integer("ones", 5, 40), 97)
    nats = -p * sympy.log(p) - (1 - p) * sympy.log(1 - p)
    key = nats / sympy.log(2)
    cell = Cell("entropy", "What is its entropy, in bits?", key, "Add.", 2, {NATURAL: nats})
    return f"A coin shows heads with the chance {p}.", [cell]


@question("B")
def by_hand(numbers):
    """A regression line."""
    ys, at = numbers.integers("ys", 3, 1, 90), numbers.integer("at", 4, 9)
    x, slope = sympy.Symbol("x", real=True), sympy.Rational(ys[2] - ys[0], 2)
    numbers.require(slope)
    line = sympy.Rational(sum(ys), 3) + slope * (x - 1)
    return table({"x": (0, 1, 2), "y": ys}), [
        Cell("line", "What is the line?", line, "So.", 6, {NO_INTERCEPT: slope * x}),
        Cell(
            "there", f"What is y at {at}?", line.subs(x, at), "So.", 4,
            follows=lambda line, at=at: line.subs(x, at),
        ),
    ]  # fmt: skip
