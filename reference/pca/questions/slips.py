"""Slips that are made on paper. Each question says what number a slip would give."""

from autograder.definitions import Slip

SUM_NOT_MEAN = Slip("hand-sum-not-mean", "This is the sum. Divide by the number of points.")
REVERSED = Slip("hand-reversed-centring", "The sign is reversed. Subtract the mean from the point.")
OVER_M = Slip("hand-divides-by-m", "You divided by m, the number of points. PCA divides by m - 1.")
TIMES_M = Slip("hand-multiplies-by-m", "You multiplied by m, the number of points. Use m - 1.")
NOT_DIVIDED = Slip("hand-not-divided", "This is the sum. Divide it by m - 1.")
NOT_CENTRED = Slip("hand-not-centred", "You used the raw values. Subtract the mean first.")
STANDARD_DEVIATION = Slip(
    "hand-root-of-variance", "This is the standard deviation. A variance has no square root."
)
DROPPED_SIGNS = Slip(
    "hand-dropped-signs", "Keep the sign of each product: a positive times a negative is negative."
)
NOT_UNIT = Slip(
    "hand-direction-not-unit", "A direction must have length 1. Divide the vector by its length."
)
OTHER_EIGENVALUE = Slip(
    "hand-other-eigenvalue", "This belongs to the other eigenvalue. The first is the larger one."
)
DIAGONAL = Slip(
    "hand-diagonal-as-eigenvalue",
    "This is an entry on the diagonal. Those are the eigenvalues only when the covariance is 0.",
)
NO_ROOT = Slip("hand-singular-value-squared", "This is s². Take its square root.")
NO_M = Slip(
    "hand-forgot-m-minus-one", "An eigenvalue is a sum of squares divided by m - 1. Multiply back."
)
ERROR_NOT_SQUARED = Slip("hand-error-not-squared", "This is the distance. The error is its square.")
WHOLE_LENGTH = Slip(
    "hand-error-from-mean",
    "This is the squared distance to the mean. Measure to the reconstructed point instead.",
)
SHARE_OF_SINGULAR_VALUES = Slip(
    "hand-share-of-singular-values", "You used singular values. Use the eigenvalues."
)
OPPOSITE = Slip(
    "hand-opposite-sign",
    "The sign is reversed. Use the direction that is given, and subtract the mean from the point.",
)
COVARIANCE_ONCE = Slip(
    "hand-covariance-once", "The covariance is in the matrix twice, so its term is doubled."
)
