"""Questions to answer in words. They are set only with `written = true`."""

from autograder.definitions import written

EXPLAIN_GOALS = written(
    "explain_goals",
    "One direction, two goals",
    "Explain why the direction that keeps the most variance is also the one with the "
    "least squared error.",
    "Each centred point is its projection on the direction plus an error at right angles "
    "to it. By Pythagoras, its squared length is the squared code plus the squared error. "
    "Those lengths do not depend on the direction, so the two totals have a fixed sum. "
    "The variance is the total of the squared codes divided by m - 1, so raising it must "
    "lower the error.",
    {
        "pythagoras": (
            1,
            "A centred point's squared length is its squared code plus its squared error.",
        ),
        "fixed_sum": (1, "The total squared length is the same for every direction."),
        "one_rises": (1, "The squared codes give the variance, so more variance means less error."),
    },
)

EXPLAIN_CENTRING = written(
    "explain_centring",
    "Centring",
    "A long, thin cloud of points lies far from the origin. Explain what the first "
    "direction would be if you did not centre the points, and how centring mends that. "
    "What must you subtract from a new point?",
    "Without centring, the method finds the best line through the origin. That line "
    "points at the cloud, whatever its shape. Centring moves the origin to the middle of "
    "the cloud, so the line can follow the way in which the points are spread. From a new "
    "point you subtract the mean of the training points.",
    {
        "towards_mean": (1, "Without centring, the direction points from the origin to the cloud."),
        "follows_spread": (1, "After centring, it follows the spread of the points."),
        "training_mean": (1, "A new point has the training mean taken from it."),
    },
)

EXPLAIN_CODES = written(
    "explain_codes",
    "Uncorrelated codes",
    "PCA's codes are uncorrelated. Explain what that means, and why it does not make them "
    "independent. Give an example.",
    "Uncorrelated means that their covariance is 0, so there is no straight-line link "
    "between them. Independent means much more: one tells you nothing at all about the "
    "other. Points on a circle have a covariance of 0, but if x is at its largest then y "
    "must be 0.",
    {
        "covariance": (1, "Uncorrelated means a covariance of 0, or no straight-line link."),
        "independent": (1, "Independent means that one says nothing at all about the other."),
        "example": (1, "An example has a curved link and a covariance of 0."),
    },
)
