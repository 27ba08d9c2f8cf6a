"""Questions to answer in words. They are set only with `written = true`."""

from autograder.definitions import written

EXPLAIN_K = written(
    "explain_k",
    "Too small and too large",
    "A friend says that K = 1 must be best, because its training error is 0. Explain why "
    "that is a poor reason, and what goes wrong if K is very large instead. How should "
    "they choose K?",
    "With K = 1 each training point is its own nearest neighbour, so the training error "
    "is 0 whatever the data are. It says nothing about new points, and one noisy label is "
    "enough to mislead K = 1. A very large K lets far-off points vote, which smooths away "
    "the real pattern. They should compare the Ks on points that were kept aside.",
    {
        "own_neighbour": (
            1,
            "The training error is 0 only because each point is its own neighbour.",
        ),
        "large_k": (1, "A very large K smooths away the real pattern."),
        "kept_aside": (1, "K is chosen by the error on points that were not used for training."),
    },
)

EXPLAIN_SCALE = written(
    "explain_scale",
    "Units",
    "You predict a house's price from its area in square metres and its number of "
    "bedrooms. Explain why you should normalise first, with a small example in numbers. "
    "Which points give the mean and the standard deviation?",
    "Distance adds up the squared gaps, so the feature with larger numbers decides who is "
    "nearest. A gap of 20 square metres adds 400, but a gap of 3 bedrooms adds only 9, "
    "although it may matter more. As z-scores, the two have an equal say. The mean and "
    "the standard deviation come from the training points alone, and are then used for "
    "every query.",
    {
        "larger_wins": (1, "The feature with the larger numbers dominates the distance."),
        "example": (1, "An example in numbers shows one feature outweighing the other."),
        "training_only": (
            1,
            "The mean and the standard deviation come from the training points only.",
        ),
    },
)

EXPLAIN_TIES = written(
    "explain_ties",
    "Ties",
    "People often choose an odd K. Explain which ties that prevents, and describe two "
    "kinds of tie that can still happen.",
    "With two classes, an odd number of votes cannot be split equally, so the vote cannot "
    "tie. With three or more classes it still can, as when K = 3 and each class has one "
    "vote. Also, two points can be equally far from the query, so that it is not clear "
    "which is the Kth nearest.",
    {
        "two_classes": (1, "With two classes, an odd number of votes cannot split equally."),
        "more_classes": (1, "The vote can still tie with three or more classes."),
        "equal_distances": (1, "Points can still be at equal distances from the query."),
    },
)
