"""Slips that are made on paper. Each question says what number a slip would give."""

from autograder.definitions import Slip

FORGOT_ROOT = Slip(
    "hand-forgot-root", "This is the sum of the squared gaps. Now take its square root."
)
ADDED_GAPS = Slip(
    "hand-added-gaps", "This adds the gaps. Add their squares, then take one root of the total."
)
NEGATIVE_SQUARE = Slip(
    "hand-negative-square", "A negative gap has a positive square: (-2)² is 4, not -4."
)
DOUBLE_NEGATIVE = Slip(
    "hand-double-negative", "Subtracting a negative number adds: 1 - (-2) is 3, not -1."
)
NEGATIVE_DISTANCE = Slip("hand-negative-distance", "A distance is never negative.")
FROM_ORIGIN = Slip(
    "hand-distance-from-origin",
    "This is a distance from the origin. Subtract the two points first.",
)
SIGNED_GAPS = Slip(
    "hand-signed-gaps",
    "You ranked the gaps with their signs. A gap of -4 is farther than one of 1.",
)
COUNT_NOT_FRACTION = Slip(
    "hand-count-not-fraction", "This is a count. Multiply it by 1/K to make it a share."
)
DIVIDES_BY_N = Slip(
    "hand-divides-by-n", "You divided by the number of rows. Divide by K, the number of neighbours."
)
OTHER_CLASS = Slip("hand-other-class", "This is the share of the other class.")
ODDS = Slip("hand-odds", "You divided by the votes of the other class. Divide by all K votes.")
SUM_NOT_MEAN = Slip("hand-sum-not-mean", "This is the sum. Divide by how many values you added.")
MEDIAN = Slip("hand-median-not-mean", "This is the middle value. Take the mean of the values.")
MEAN_OF_INPUTS = Slip(
    "hand-averages-inputs", "This is the mean of the neighbours' x values. Use their targets."
)
N_MINUS_ONE = Slip(
    "hand-n-minus-one", "You divided by n - 1. In this assignment the spread divides by n."
)
VARIANCE_AS_SPREAD = Slip(
    "hand-variance-as-spread", "You used the variance. The standard deviation is its square root."
)
REVERSED_Z = Slip("hand-reversed-z", "The sign is reversed. Subtract the mean from the value.")
NOT_DIVIDED = Slip("hand-centres-only", "Now divide by the standard deviation.")
RAW_NEIGHBOUR = Slip(
    "hand-not-normalised", "This is the nearest row in raw units. Compare z-scores instead."
)
ACCURACY = Slip("hand-accuracy", "This counts the right predictions. Count the wrong ones.")
SHARE_NOT_COUNT = Slip(
    "hand-share-not-count", "This is the share that are wrong. Give their number."
)
ERROR_COUNT = Slip(
    "hand-error-count", "This is the number of mistakes. Divide it by the number of points."
)
WORST_K = Slip("hand-worst-k", "This K has the largest error. Choose the least.")
LEAVES_SELF_OUT = Slip(
    "hand-leaves-self-out", "For training error, each point counts as its own nearest neighbour."
)
JOINS_THE_POINTS = Slip(
    "hand-joins-the-points",
    "This line goes through both points. The boundary crosses it at right angles, halfway along.",
)
SLOPE_SIGN = Slip("hand-slope-sign", "At right angles to the slope m, the slope is -1/m, not 1/m.")
THROUGH_A_POINT = Slip(
    "hand-through-a-point", "The slope is right, but the line must go through the midpoint."
)
LEAK = Slip(
    "hand-fitted-on-all-rows",
    "This is the count when the normaliser is fitted on all 342 rows. Fit it on the training "
    "rows only.",
)
ONLY_ITSELF = Slip(
    "hand-only-itself", "That is the training error for K = 1. Here two other points vote too."
)
