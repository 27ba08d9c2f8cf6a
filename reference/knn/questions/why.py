"""Concept questions. Each wrong option is a misconception, with the reply that it needs."""

from autograder.definitions import choice

SMALL_K = choice(
    "small_k",
    "A small K",
    "You change K from 25 to 1, with the same training points. What usually happens?",
    "Bias falls and variance rises.",
    "One neighbour can follow any shape, so bias is low. It also follows the noise in single "
    "points, so variance is high.",
    {
        "small-k-is-simple": (
            "Bias rises and variance falls.",
            "That describes a larger K. A small K is the more flexible model.",
        ),
        "small-k-is-best": (
            "Both bias and variance fall.",
            "One neighbour copies one noisy label, so the result changes a lot with the data.",
        ),
        "small-k-is-worst": (
            "Both bias and variance rise.",
            "A small K can bend to any shape, so its bias is low.",
        ),
    },
)

LARGE_K = choice(
    "large_k",
    "A large K",
    "There are 60 training points in class A and 40 in class B. What does kNN do with K = 100?",
    "It predicts A for every query.",
    "All 100 points vote, wherever the query is. A always wins by 60 votes to 40.",
    {
        "large-k-is-a-line": (
            "It splits the classes with a straight line.",
            "The same 100 points vote for every query, so there is no boundary at all.",
        ),
        "shares-are-random": (
            "It predicts A for 60% of the queries.",
            "The share of A is 0.6 for every query, and the larger share always wins.",
        ),
        "more-votes-are-better": (
            "It gives the least possible error.",
            "With every point voting, the position of the query is ignored.",
        ),
    },
)

TRAINING_ERROR = choice(
    "zero_training_error",
    "Training error",
    "All the training points are different, and K = 1 has a training error of 0. What does this "
    "tell you about its error on new points?",
    "Nothing, because this happens with any labels.",
    "Each training point is its own nearest neighbour, so the training error is 0 even for random "
    "labels. Only points that were kept aside can show how good K = 1 is.",
    {
        "training-error-predicts": (
            "It will be close to 0, because the model fits the data.",
            "Each point only found itself. A new point cannot do that.",
        ),
        "zero-error-means-separable": (
            "It will be low, because the classes do not overlap.",
            "K = 1 has no training error even when the classes overlap completely.",
        ),
        "zero-error-means-useless": (
            "It will be the highest of any K, because of overfitting.",
            "K = 1 may overfit, but with clean, well separated classes it can be the best K.",
        ),
    },
)

U_SHAPE = choice(
    "u_shape",
    "Error against 1/K",
    "You plot error against 1/K, on noisy data. What do you usually see from left to right?",
    "Training error tends to fall. Validation error falls, then rises.",
    "To the right K is smaller, so the model is more flexible and fits the training points better. "
    "Validation error first gains from lower bias, then loses to higher variance.",
    {
        "test-follows-training": (
            "Training error tends to fall. Validation error falls with it, to the end.",
            "Near K = 1 the model fits noise, which hurts on new points.",
        ),
        "curves-swapped": (
            "Validation error tends to fall. Training error falls, then rises.",
            "Training error is lowest at K = 1, on the far right, so it makes no U.",
        ),
        "axis-reversed": (
            "Training error tends to rise. Validation error falls, then rises.",
            "That is the plot against K. Against 1/K, K = 1 is on the right.",
        ),
    },
)

ODD_K = choice(
    "odd_k",
    "An odd K",
    "Why do people prefer an odd K when there are two classes?",
    "The two classes cannot get equal numbers of votes.",
    "Two equal whole numbers add up to an even number, so an odd K cannot split equally.",
    {
        "odd-k-stops-distance-ties": (
            "Two points cannot be equally far from the query.",
            "K has no effect on the distances. It only affects the vote.",
        ),
        "odd-k-is-more-accurate": (
            "An odd K always has less error than the next even K.",
            "No such rule holds on real data. An odd K only avoids tied votes.",
        ),
        "odd-k-balances-classes": (
            "The larger class cannot outvote the smaller class.",
            "The larger class can still win. An odd K only avoids tied votes.",
        ),
    },
)

THREE_CLASSES = choice(
    "three_classes",
    "Ties with three classes",
    "There are three classes, and K = 5. Can the vote be tied for first place?",
    "Yes: two of the classes can be tied.",
    "The votes can split 2, 2, 1. An odd K rules out a tie only when there are two classes.",
    {
        "odd-k-never-ties": (
            "No: K is an odd number.",
            "Try the votes A, A, B, B, C. An odd K is enough only with two classes.",
        ),
        "tie-needs-all-classes": (
            "No: 5 cannot be divided by 3.",
            "A tie needs only the top two classes to be equal, as in A, A, B, B, C.",
        ),
        "three-way-tie": (
            "Yes: all three classes can be tied.",
            "Five votes cannot split equally among three classes, but they can split 2, 2, 1.",
        ),
    },
)

SKIPPING_THE_ROOT = choice(
    "skipping_the_root",
    "Skipping the square root",
    "A program uses squared distances to find the neighbours, and each neighbour has one vote. "
    "Why are its predictions the same as with true distances?",
    "Squaring keeps the distances in the same order.",
    "Distances are never negative, so a larger distance always has a larger square. The same "
    "points are nearest, and they cast the same votes.",
    {
        "squares-are-close": (
            "Each square is very close to its distance.",
            "A distance of 10 has the square 100. The values change, but not their order.",
        ),
        "squares-keep-ratios": (
            "Squaring multiplies all distances by one number.",
            "2 becomes 4, but 10 becomes 100. The ratios change, and only the order is kept.",
        ),
        "root-cancels-in-vote": (
            "The square cancels when you divide the votes by K.",
            "The vote counts labels. It does not use the sizes of the distances.",
        ),
    },
)

WHY_NORMALISE = choice(
    "why_normalise",
    "Why normalise",
    "One feature is income in pounds, and another is age in years. What does normalising do?",
    "It stops income from deciding the distance alone.",
    "Gaps in income are thousands of times larger than gaps in age. Z-scores give both features "
    "the same spread, so the units no longer matter.",
    {
        "normalising-makes-normal": (
            "It gives each feature a bell-shaped distribution.",
            "A z-score shifts and stretches a feature. It does not change its shape.",
        ),
        "normalising-finds-relevance": (
            "It gives more weight to the more useful feature.",
            "Normalising never looks at the labels, so it cannot know which feature is useful.",
        ),
        "normalising-keeps-neighbours": (
            "It makes the sums faster, with the same neighbours.",
            "Each feature is divided by a different number, so the neighbours can change.",
        ),
    },
)

WHOSE_STATISTICS = choice(
    "whose_statistics",
    "Whose mean and spread",
    "Which mean and standard deviation should you use to normalise the validation points?",
    "Those of the training points.",
    "Queries must be measured with the same ruler as the training points, and nothing about "
    "them may be used in building the model.",
    {
        "new-data-own-statistics": (
            "Those of the validation points.",
            "Then the same raw value would get different z-scores in the two sets.",
        ),
        "statistics-from-all-data": (
            "Those of both sets together.",
            "Then the validation points help to build the model, so the test is no longer fair.",
        ),
        "new-data-not-scaled": (
            "None: leave those points as they are.",
            "Then you would compare raw values with z-scores, which are in different units.",
        ),
    },
)

GOOD_CHOICE = choice(
    "good_choice",
    "When kNN suits",
    "For which task is kNN the best fit?",
    "20,000 points, 3 useful features, and a curved boundary.",
    "With many points and few features, the nearest points really are near. And kNN needs no "
    "formula for the curve.",
    {
        "more-features-help": (
            "60 points and 500 features, most of them useless.",
            "The useless features decide the distances, so the neighbours are not really alike.",
        ),
        "knn-explains": (
            "A report that must say how much each feature matters.",
            "kNN has no weights or coefficients to read.",
        ),
        "no-training-means-fast": (
            "Instant answers from 50 million points, on a tiny device.",
            "kNN must store every point, and search them for each prediction.",
        ),
    },
)

# For the tutor only.

WHY_DIVIDE_BY_K = choice(
    "why_divide_by_k",
    "Shares",
    "Why do we multiply each class's count by 1/K?",
    "So that the results add up to 1, like chances.",
    "The counts add up to K. After dividing by K they estimate the chance of each class.",
    {
        "share-changes-winner": (
            "So that a different class can win.",
            "Every count is divided by the same K, so the winner stays the same.",
        ),
        "share-weights-distance": (
            "So that far neighbours count for less.",
            "Every neighbour still has one equal vote.",
        ),
    },
    part="practice",
)

WHY_KEEP_A_TEST_SET = choice(
    "why_keep_a_test_set",
    "Validation and test",
    "You tried 50 values of K and kept the one with the least validation error. Is that "
    "error a fair estimate for new data?",
    "No, it is probably a little too low.",
    "The winner was partly lucky on those points. A separate test set gives a fair figure.",
    {
        "chooses-on-test-set": (
            "Yes, since those points were never neighbours.",
            "They were used to choose K, so they did influence the model.",
        ),
        "selection-raises-error": (
            "No, it is probably a little too high.",
            "You picked the lowest of 50 noisy figures, so luck pushes it down.",
        ),
    },
    part="practice",
)

WHY_REGRESSION_STAYS_INSIDE = choice(
    "why_regression_stays_inside",
    "Far from the data",
    "All the training targets are between 10 and 30. What can kNN regression predict for a "
    "query far beyond the training points?",
    "Only a value between 10 and 30.",
    "The prediction is a mean of training targets, so it stays within their range.",
    {
        "knn-extrapolates": (
            "A value above 30, if the trend is upwards.",
            "kNN fits no trend. It only averages targets that it has seen.",
        ),
        "knn-needs-close-points": (
            "Nothing, since the query has no neighbours.",
            "Some K points are always the nearest, however far away they are.",
        ),
    },
    part="practice",
)

WHY_ONE_BAD_LABEL = choice(
    "why_one_bad_label",
    "One wrong label",
    "One training point in the middle of class A is wrongly labelled B. Which K does this "
    "harm most?",
    "K = 1.",
    "With K = 1, every query nearest to that point copies its label. A larger K outvotes it.",
    {
        "more-neighbours-more-harm": (
            "K = 9.",
            "The point is in more votes, but the eight other neighbours outvote it.",
        ),
        "noise-harms-equally": (
            "Every K equally.",
            "One wrong vote decides the result only when there are very few votes.",
        ),
    },
    part="practice",
)
