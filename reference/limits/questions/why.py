"""Concept questions. Each wrong option is a misconception, with the reply that it needs."""

from autograder.definitions import choice

HOW_NEAR = choice(
    "how_near",
    "1-NN and the Bayes error",
    "With endless training data, how does the error of a 1-NN classifier "
    "compare with the Bayes error?",
    "It is from one to two times as large.",
    "Nothing beats the Bayes error, and twice the Bayes error is an upper bound for 1-NN.",
    {
        "exactly-twice-bayes": (
            "It is always exactly two times as large.",
            "Twice is only a bound. With a Bayes error of 0.3, the limit can be 0.42.",
        ),
        "one-nn-reaches-bayes": (
            "It always becomes equal to it.",
            "One neighbour's label is still noisy, however near that neighbour is.",
        ),
        "one-nn-beats-bayes": (
            "It falls to 0, which is below it.",
            "Only the training error is 0. On new points nothing beats the Bayes classifier.",
        ),
    },
)

THE_EXCESS = choice(
    "the_excess",
    "Where the extra error comes from",
    "Even with endless training data, 1-NN has more error than the Bayes classifier. Why?",
    "It copies one label, which may be an unlikely one.",
    "The Bayes classifier always picks the likeliest class. One "
    "neighbour's label is a random draw.",
    {
        "excess-from-ties": (
            "It breaks ties at random, not by a fixed rule.",
            "The extra error remains when there are no ties, and under any fixed rule for ties.",
        ),
        "excess-from-distance": (
            "Its nearest neighbour stays too far away.",
            "With endless data that distance falls to 0, and the extra error remains.",
        ),
        "excess-from-bias": (
            "It cannot follow a curved boundary.",
            "1-NN can follow any shape. Its trouble is that it also follows the noise.",
        ),
    },
)

ALL_VOTE = choice(
    "all_vote",
    "When pooling works",
    "All the examples at distance 0 from the query vote. When does this reach the Bayes error?",
    "When each input comes up again and again.",
    "Then each input has many voters, and their shares tend to its true chances.",
    {
        "pooling-always-works": (
            "With endless data, even if no input ever repeats.",
            "If no input repeats, then no example is at distance 0, and nobody votes.",
        ),
        "pooling-needs-clean-labels": (
            "Only when the labels have no noise.",
            "Noise is what the vote overcomes: many noisy labels show the likeliest class.",
        ),
        "pooling-needs-balance": (
            "Only when the classes are equally common.",
            "The shares tend to the true chances, whatever those are.",
        ),
    },
)

USELESS_FEATURES = choice(
    "useless_features",
    "One useful feature among 100",
    "There are 100 independent features with equal spreads, and the target is exactly the first "
    "one. Why does 1-NN do badly with a few hundred training points?",
    "The other 99 features decide which point is nearest.",
    "They make up 99% of a typical squared distance, and kNN cannot learn to ignore them.",
    {
        "blames-noise": (
            "There is too much noise in the targets.",
            "There is no noise: the target equals the first feature exactly.",
        ),
        "blames-scaling": (
            "The features have not been normalised.",
            "The spreads are equal already. Normalising cannot tell which feature matters.",
        ),
        "blames-linearity": (
            "It cannot learn a straight-line rule.",
            "With the first feature alone, 1-NN learns this rule almost perfectly.",
        ),
    },
)

DIAGONAL = choice(
    "diagonal",
    "A diagonal boundary",
    "The class is 1 exactly when $x_2 > x_1$. Why is this hard for our decision tree?",
    "Each split can look at only one feature.",
    "Every cut is parallel to an axis, so the tree needs a staircase. One linear rule is exact.",
    {
        "tree-cannot-fit-sample": (
            "No tree can fit all the training points.",
            "A deep tree fits any such training set. It is new points that it gets wrong.",
        ),
        "blames-overlap": (
            "The two classes overlap near the line.",
            "The classes do not overlap at all. The Bayes error is 0.",
        ),
        "blames-gini": (
            "Gini impurity picks the wrong thresholds.",
            "No choice of thresholds can make a slanted cut.",
        ),
    },
)

LEAVES = choice(
    "most_leaves",
    "How many leaves",
    "You grow a tree on 20 different points with 2 features and 2 classes, with `max_depth=10`. "
    "What is the most leaves that it can have?",
    "20",
    "Each leaf holds at least one training point, so there are no more leaves than points.",
    {
        "leaves-from-depth": ("1024", "That many leaves would need 1024 training points."),
        "leaves-are-classes": ("2", "Many leaves can predict the same class."),
        "each-feature-once": ("4", "A tree can split on the same feature again and again."),
    },
)

SIMPLE = choice(
    "simple_representations",
    "Simple representations",
    "Which three things can make a representation simple?",
    "Few numbers; mostly zeros; numbers that do not depend on each other.",
    "These are the low-dimensional, the sparse and the independent representations.",
    {
        "simple-means-scaled": (
            "Few numbers; a mean of zero; numbers that all have the same spread.",
            "Centring and scaling change the units, but not how much there is to describe.",
        ),
        "simple-needs-labels": (
            "Few numbers; mostly zeros; numbers that predict the labels.",
            "These kinds of simplicity need no labels.",
        ),
        "simple-means-dense": (
            "Few numbers; no zeros; numbers that are strongly correlated.",
            "Correlated numbers repeat each other, which is wasteful.",
        ),
    },
)

ONE_HOT = choice(
    "one_hot_kind",
    "One-hot codes",
    "Points with 2 features get one-hot codes from 50 centres. What kind "
    "of representation is this?",
    "Sparse, but not low-dimensional.",
    "Each code has 50 numbers, which is more than 2, and 49 of them are 0.",
    {
        "sparse-means-small": (
            "Low-dimensional, but not sparse.",
            "The code has 50 numbers where the point had 2, and nearly all are 0.",
        ),
        "one-hot-is-independent": (
            "Sparse, and also independent.",
            "If one entry is 1, you know that all the others are 0.",
        ),
        "one-hot-is-lossless": (
            "Sparse, and it loses nothing.",
            "All the points of a cluster get the same code.",
        ),
    },
)

# For the tutor only.

WHY_WEIGHT = choice(
    "why_weight",
    "Weighting the sides",
    "Why is each side of a split weighted by its size?",
    "So that cutting off one point does not look like a great split.",
    "A single point is always pure, but it tells us little about the rest.",
    {
        "weights-balance-tree": (
            "So that the two sides are forced to be the same size.",
            "An uneven split can still be the best one.",
        ),
        "weights-balance-classes": (
            "So that a rare class counts for more than a common one.",
            "The weights count points. They do not look at the classes.",
        ),
    },
    part="practice",
)

WHY_NO_SCALING = choice(
    "why_no_scaling",
    "Trees and units",
    "You change one feature from metres to millimetres, and grow the tree again. What changes?",
    "Only the thresholds for that feature.",
    "A split depends only on the order of the values, and the order stays the same.",
    {
        "trees-need-scaling": (
            "That feature is chosen more often.",
            "That happens with distances. Impurity counts labels, and ignores units.",
        ),
        "trees-grow-with-range": (
            "The tree becomes deeper.",
            "The same groups of points can be split off, so the shape is the same.",
        ),
    },
    part="practice",
)

WHY_MORE_DATA = choice(
    "why_more_data",
    "The Bayes error and data",
    "What happens to the Bayes error when you collect more training points?",
    "It stays the same.",
    "It belongs to the true chances, and not to any sample. Only better features can lower it.",
    {
        "data-lowers-bayes": (
            "It falls towards 0.",
            "More data brings a learner closer to the Bayes error, but does not move it.",
        ),
        "data-raises-bayes": (
            "It rises, as more noise comes in.",
            "The share of noisy labels does not change with the size of the sample.",
        ),
    },
    part="practice",
)

WHY_NEW_FEATURE = choice(
    "why_new_feature",
    "A better feature",
    "The class is 1 exactly when x + y > 10. Which new feature lets a tree get it with one split?",
    "x + y",
    "The boundary is then one threshold on one feature.",
    {
        "scaling-fixes-slant": ("2x", "Stretching one axis leaves the boundary slanted."),
        "wrong-diagonal": ("x - y", "That runs along the boundary, not across it."),
    },
    part="practice",
)
