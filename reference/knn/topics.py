"""What the tutor teaches, in the lesson's order."""

from autograder.definitions import topic

_DISTANCE = "Find the gap in each feature. Square the gaps, add them, and take the square root."
_ON_A_LINE = (
    "Write down how far each x is from the query, with no minus signs. Pick the smallest three."
)
_SHARE = "Count the Bs among the K nearest rows. Then divide by K."
_VOTE = "List the labels of the K nearest rows. The commonest wins, and equal counts are a tie."
_ERROR = "Compare that row of predictions with the true labels. Divide the mistakes by 10."

DISTANCES = topic(
    "Distances",
    why=(
        "kNN needs one number that says how alike two points are. Straight-line distance is that "
        "number. Squaring stops gaps of opposite signs from cancelling, and the root undoes the "
        "squaring."
    ),
    hints={
        "distance_1d": (
            "Take the smaller number from the larger. Subtracting a negative number adds."
        ),
        "distance_2d": _DISTANCE,
        "distance_3d": _DISTANCE,
        "plane_distance": _DISTANCE,
        "skipping_the_root": (
            "Imagine a training point moving away from the query. What does its score do?"
        ),
    },
    terms={
        "distance": (
            "The distance between two points is the length of the straight line that joins them."
        ),
        "Euclidean distance": "Euclidean distance is ordinary straight-line distance.",
        "feature": "A feature is one measurement of each example, such as its age.",
        "gap": "A gap is the difference between two points in one feature.",
        "point": "A point is one example, given by its features.",
        "query": "The query is the new point that we want a prediction for.",
    },
    explain={
        "Why can a program skip the square root when it only needs to find the nearest points?": [
            "A larger sum of squares always has a larger root.",
            "So the points come in the same order, and the same ones are nearest.",
            "The root is still needed to report a distance.",
        ]
    },
)

NEIGHBOURS = topic(
    "Finding the neighbours",
    why="Points that are near each other tend to have the same answer. So the nearest training "
    "points are the best evidence that we have about the query.",
    hints={
        "line_rows": _ON_A_LINE,
        "plane_rows": (
            "For each row, square its two gaps from the query and add them. You can skip the root."
        ),
    },
    terms={
        "K": "K is the number of neighbours that vote, and you choose it.",
        "kNN": "kNN predicts for a new point by looking at the K most similar examples.",
        "neighbour": "The neighbours are the K training points that are nearest to the query.",
        "training point": "A training point is an example whose answer we already know.",
        "label": "A label is the known class of an example.",
        "class": "A class is one of the groups that an example can be in, such as A or B.",
    },
)

SHARES = topic(
    "Shares of the vote",
    why="We do not know the true chance of each class. The share of the neighbours in that class "
    "is our estimate of it. Dividing by K makes the shares add up to 1, as chances must.",
    hints={"line_share": _SHARE, "plane_share3": _SHARE, "plane_share5": _SHARE},
    terms={
        "share": "The share of a class is its number of votes divided by K.",
        "probability": (
            "A probability, or chance, is a number from 0 to 1 that says how likely something is."
        ),
        "vote": "Each neighbour gives one vote to its own class.",
    },
    explain={
        "Why do we divide each class's count by K, when that never changes the winner?": [
            "The counts add up to K, so the shares add up to 1.",
            "A share estimates the chance of that class, so it says how sure we can be.",
        ]
    },
)

PREDICTIONS = topic(
    "Predictions and ties",
    why=(
        "Picking the likeliest class makes the fewest mistakes in the long run, and the largest "
        "share is our guess at that class. For a number, the mean of the neighbours does the "
        "same job."
    ),
    hints={
        **dict.fromkeys(("line_k3", "line_k4", "plane_k1", "plane_k4", "plane_k5"), _VOTE),
        "kinds_of_tie": "Compare the Kth distance with the next one. Then count the votes.",
        "widest_tie": (
            "Try giving every class the same number of votes. If that fails, try one class fewer."
        ),
        "regress_rows": _ON_A_LINE,
        "regress_mean": "Add the targets of the three nearest rows, and divide by 3.",
        "boundary_line": (
            "The line goes through the midpoint. At right angles to the slope m, the slope is -1/m."
        ),
    },
    terms={
        "tie": (
            "A tie is when classes have equal votes, or when points are equally far from the query."
        ),
        "boundary": (
            "The boundary is the line where the prediction changes from one class to another."
        ),
        "regression": "Regression is predicting a number, and not a class.",
        "target": "A target is the known number that goes with an example.",
        "midpoint": "The midpoint is halfway between two points.",
        "slope": "The slope of a line is how far it rises for each step to the right.",
    },
    explain={
        "Why can kNN regression never predict a value above the largest training target?": [
            "Its prediction is a mean of some training targets.",
            "A mean is never above the largest of its values.",
            "kNN fits no trend, so it cannot carry one on beyond the data.",
        ]
    },
)

FLEXIBILITY = topic(
    "Choosing K: bias, variance and the U-curve",
    why="K sets how flexible the model is. A small K follows noise, and a large K smooths away the "
    "pattern. Only points that were kept aside can show which K balances the two.",
    hints={
        "large_k": "Suppose that the whole smaller class is among the neighbours. Who wins then?",
        "reading_errors": "Compare each of the two errors with the best possible error.",
        "training_error": (
            "Treat each row as a query. Its nearest neighbour is itself, at distance 0."
        ),
        "u_shape": (
            "Does the model become more flexible or less? Does K move towards the bottom of the U?"
        ),
        **dict.fromkeys(("error_small_k", "error_middle_k", "error_large_k"), _ERROR),
        "best_k": "Find the number of mistakes for each K, and take the fewest.",
        "trusting_an_error": (
            "Had these points been used before, for anything? How many are there?"
        ),
    },
    terms={
        "bias": "Bias is error from a model that is too stiff to follow the true pattern.",
        "variance": (
            "A model has high variance if other training data would change its predictions a lot."
        ),
        "flexible": "A flexible model can bend to follow the training points closely.",
        "overfitting": (
            "Overfitting is following the noise in the training points, which hurts on new points."
        ),
        "noise": "Noise is the part of the data that is down to luck.",
        "error rate": "The error rate is the share of predictions that are wrong.",
        "training error": "Training error is the error rate on the training points themselves.",
        "validation point": "Validation points are kept out of training, and are used to choose K.",
        "validation error": (
            "Validation error is the error rate on the points kept aside to choose K."
        ),
        "test error": (
            "Test error is the error rate on points that played no part in training or in "
            "choosing K."
        ),
        "U-curve": "As K changes, error on new points usually falls and then rises again, in a U.",
        "Bayes error": "The Bayes error is the least error that any rule can have on new points.",
    },
    explain={
        "Why does one wrongly labelled training point harm K = 1 more than K = 9?": [
            "With K = 1, every query that is nearest to that point copies its label.",
            "With K = 9, the other eight neighbours outvote it.",
            "So a small K depends more on the luck of the data: it has high variance.",
        ]
    },
)

NORMALISING = topic(
    "Normalising",
    why=(
        "Distance adds up gaps in whatever units they have, so a feature with a large spread "
        "drowns out the others. Z-scores give every feature the same spread, and so the same say."
    ),
    hints={
        "age_mean": "Add the five ages, and divide by 5.",
        "age_spread": (
            "Square each gap from the mean. Take the mean of those squares, and then its root."
        ),
        "age_z": "Subtract the mean from the query's age. Then divide by the standard deviation.",
        "nearest_raw": "For each row, square the gap in age and the gap in rooms, and add them.",
        "nearest_scaled": (
            "Divide each gap by its feature's standard deviation before you square it."
        ),
        "why_normalise": "Which number tells you the size of a typical gap between two points?",
        "whose_statistics": "Find each formula's two numbers in the table.",
    },
    terms={
        "normalising": (
            "Normalising replaces each value by its z-score, so that units no longer matter."
        ),
        "z-score": "A z-score says how many standard deviations a value is above the mean.",
        "mean": "The mean is the sum of the values divided by how many there are.",
        "standard deviation": "The standard deviation is the size of a typical gap from the mean.",
        "leak": "A leak is when points that should be new have helped to build the model.",
    },
    explain={
        "Why can changing one feature from kilograms to grams change what kNN predicts?": [
            "Its gaps become 1,000 times as large, while the other gaps stay the same.",
            "So that feature now decides who is nearest, and other neighbours vote.",
            "After normalising, the unit would make no difference.",
        ]
    },
)

SUITABILITY = topic(
    "When kNN suits",
    why=(
        "kNN assumes no shape for the rule, so it can follow any curve. It pays for that by "
        "needing many points, by searching them all for each query, and by giving no reasons."
    ),
    hints={
        "judging_a_task": (
            "Check three things: points against features, the time allowed, and what is wanted."
        )
    },
    terms={
        "non-parametric": (
            "A non-parametric method assumes no formula for the rule, and uses the examples "
            "directly."
        ),
        "weight": (
            "A weight, or coefficient, is a number in a formula that says how much one feature "
            "counts."
        ),
        "curse of dimensionality": (
            "The curse of dimensionality is that, with many features, no point is really near."
        ),
    },
    explain={
        "Why is kNN quick to train, but slow to predict?": [
            "Training only stores the examples. No formula is fitted.",
            "Each prediction measures the distance to every stored example.",
        ]
    },
)
