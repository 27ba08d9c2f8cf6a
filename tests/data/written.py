from autograder.definitions import written

WHY = written(
    "why",
    "Why",
    "Why does an outlier move the mean?",
    "Every value counts in the sum, and the count stays the same as before.",
    {
        "the_sum": (2, "Every value is in the sum."),
        "the_count": (1, "The count does not change."),
        "muddle": (-2, "It confuses the mean with the median."),
    },
)

WHEN = written(
    "when",
    "When",
    "When is the median better?",
    "When a few values are far from all the others, as with incomes.",
    {"skewed": (2, "A few values lie far out.")},
)
