"""Questions to answer in words. They are set only with `written = true`."""

from autograder.definitions import written

EXPLAIN_NOISE = written(
    "explain_noise",
    "Noise and 1-NN",
    "Some labels are flipped at random. Explain why 1-NN stays worse than the Bayes "
    "classifier however much data it has, and what would close the gap.",
    "1-NN copies one training label, and that label may itself have been flipped. So it "
    "can be wrong through the query's noise or through the neighbour's, while the Bayes "
    "classifier suffers only the first. More data brings the neighbour closer, but its "
    "label is just as noisy. Letting more and more neighbours vote averages that noise "
    "away.",
    {
        "copies_noise": (1, "1-NN copies a single label, which may be flipped."),
        "closer_only": (1, "More data makes the neighbour closer, but no less noisy."),
        "more_voters": (1, "A vote of more and more neighbours closes the gap."),
    },
)

EXPLAIN_FEATURES = written(
    "explain_features",
    "Useless features",
    "A target is exactly the first of 100 independent features. Explain why nearest "
    "neighbours predicts it badly from a small sample, and suggest one remedy.",
    "Distance gives every feature an equal say, so the 99 useless ones decide who is "
    "nearest. The nearest point is then hardly closer than any other in the one feature "
    "that matters, and its target is little better than a random one. Choosing the useful "
    "feature first, or fitting a linear model, would find the pattern from few points.",
    {
        "equal_say": (1, "The useless features make up nearly all of each distance."),
        "not_near": (1, "The nearest point need not be near in the first feature."),
        "remedy": (1, "A remedy selects or weights the features, or uses a model that can."),
    },
)

EXPLAIN_DIAGONAL = written(
    "explain_diagonal",
    "A slanted boundary",
    "The class is 1 exactly when the second feature is larger than the first. Explain why "
    "a decision tree finds this hard, and how a new feature would help.",
    "Each split tests one feature, so every cut is parallel to an axis. The tree can only "
    "follow the diagonal with a staircase, which needs many leaves and many points, and "
    "is still wrong near the line. With the difference of the two features as a new one, "
    "a single split at 0 is always right.",
    {
        "axis_cuts": (1, "Each split is parallel to an axis."),
        "staircase": (1, "The tree needs a staircase of many splits, which is never exact."),
        "new_feature": (1, "With the difference of the features, one split is enough."),
    },
)
