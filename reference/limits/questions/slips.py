"""Slips that are made on paper. Each question says what number a slip would give."""

from fractions import Fraction

from autograder.definitions import Slip

LEAST_GAP = Fraction(1, 40)  # Any nearer to the key, and a slip could not be told from it.

ACCURACY = Slip("hand-accuracy", "This counts being right. The question asks about being wrong.")
BAYES_IS_PERFECT = Slip(
    "hand-bayes-is-perfect",
    "Even the Bayes classifier is wrong when the less likely class comes up.",
)
EXACTLY_TWICE = Slip(
    "hand-exactly-twice-bayes", "Twice the Bayes error is only an upper bound. The limit is lower."
)
ONE_WAY = Slip(
    "hand-one-way-only", "Two labels can differ in two ways: A then B, or B then A. Count both."
)
UNWEIGHTED = Slip("hand-unweighted", "You took a plain mean. Weight each part by its share.")
COUNT = Slip("hand-count-not-fraction", "This is a count. Divide it by the number of voters.")
ALL_ROWS = Slip("hand-divides-by-n", "Only the rows with the query's input vote. Divide by those.")
FORGOT_ROOT = Slip("hand-share-as-side", "This is the share of the points. The side is its root.")
SIDE_AS_SHARE = Slip("hand-side-as-share", "This is the side. Raise it to the power p.")
PURITY = Slip("hand-gini-without-one-minus", "This is the sum of the squares. Subtract it from 1.")
MINORITY = Slip(
    "hand-error-as-gini", "This is the share of the smaller class. Use 1 minus the squared shares."
)
SUMMED = Slip("hand-summed-sides", "You added the two impurities. Weight each by its share first.")
ON_A_VALUE = Slip("hand-threshold-on-value", "Put the threshold halfway between two values.")
SUM_NOT_MEAN = Slip("hand-sum-not-mean", "This is the sum of the points. Divide by their number.")
WITH_OLD_CENTRE = Slip(
    "hand-includes-old-centre", "You included the old centre in the mean. Use only the points."
)
NOT_NORMALISED = Slip(
    "hand-not-normalised", "This is the share in raw units. Normalise the features first."
)
