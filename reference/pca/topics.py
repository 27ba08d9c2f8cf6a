"""What the tutor teaches, in the lesson's order."""

from autograder.definitions import topic

_MEAN = "Add up each feature by itself, and divide by the number of points."
_VARIANCE = "Subtract the mean from each value. Add the squares of those, and divide by m - 1."
_COVARIANCE = (
    "In each row, multiply centred x by centred y. Add those, with their signs, and divide by m "
    "- 1."
)
_EIGENVALUE = r"For `[[a, b], [b, c]]`, it is $(a + c + \sqrt{(a - c)^2 + 4b^2})/2$."
_DIRECTION = (
    r"For `[[a, b], [b, c]]`, start from $(b, \lambda_1 - a)$. Then divide it by its length."
)
_CODE = (
    "Subtract the mean from the point. Then take the dot product with the direction of length 1."
)
_ERROR = "Take the squared code from the squared length of the centred point."
_CAPTURED = "Divide the larger eigenvalue by the total variance."

CENTRING = topic(
    "Centring",
    why="PCA looks for lines through the origin. Centring moves the origin to the middle of the "
    "points, so that the line can follow their shape and not their position.",
    hints={
        "whole_mean": _MEAN,
        "why_centre": "Sketch the cloud and the origin. The line must go through the origin.",
        "mean_x": _MEAN,
        "centred_x": "Subtract the mean of x from that row's x.",
        "mean": _MEAN,
        "centred_row": "Subtract the mean point from that row, one feature at a time.",
    },
    terms={
        "PCA": "PCA describes each point with fewer numbers, while it loses as little as possible.",
        "feature": "A feature is one measurement of each example.",
        "mean": "The mean is the sum of the values divided by how many there are.",
        "centring": "Centring subtracts the mean from every point.",
        "origin": "The origin is the point where every feature is 0.",
        "unsupervised": "An unsupervised method learns from the points alone, with no labels.",
    },
    explain={
        "Why do we subtract the training mean from a new point, and not the mean of the new "
        "points?": [
            "The components describe steps away from the training mean.",
            "So every code must start from there, or codes could not be compared.",
            "With one new point, its own mean would make its code 0, wherever it is.",
        ]
    },
)

COVARIANCE = topic(
    "Variance and covariance",
    why="Variance measures how much one feature spreads. Covariance measures how two features move "
    "together. Between them, they give the spread of the points in every direction.",
    hints={
        **dict.fromkeys(("whole_xx", "whole_yy", "variance_x", "c_xx", "c_yy"), _VARIANCE),
        **dict.fromkeys(("whole_xy", "covariance_xy", "c_xy"), _COVARIANCE),
    },
    terms={
        "variance": "The variance is the sum of the squared centred values, divided by m - 1.",
        "covariance": (
            "The covariance is positive if two features rise together, and negative if one falls "
            "as the other rises."
        ),
        "covariance matrix": (
            "The covariance matrix has the variances on its diagonal, and the covariances "
            "elsewhere."
        ),
        "standard deviation": "The standard deviation is the square root of the variance.",
        "m": "m is the number of points.",
    },
)

DIRECTIONS = topic(
    "Principal directions",
    why="The direction with the most variance tells the points apart best. It is an eigenvector of "
    "the covariance matrix, and its eigenvalue is that variance.",
    hints={
        "whole_eigenvalue": _EIGENVALUE,
        "whole_direction": _DIRECTION,
        "two_programs": (
            "Is the second vector a multiple of the first? If not, find their dot product."
        ),
        "eigenvalue_1": _EIGENVALUE,
        "eigenvalue_2": "The two eigenvalues add up to the total variance, a + c.",
        "singular_value": r"An eigenvalue is $s^2/(m - 1)$. Solve that for s.",
        "direction": _DIRECTION,
        "variance_along": (
            "Along (u, v), it is $au^2 + 2buv + cv^2$, divided by the squared length of (u, v)."
        ),
        "variance_there": "Put that value of t into the formula.",
        "changing_units": (
            "What does the change do to the variance of x? Compare that with the variance of y."
        ),
    },
    terms={
        "eigenvector": "An eigenvector of a matrix is a direction that the matrix only stretches.",
        "eigenvalue": "Here an eigenvalue is the variance of the points along its eigenvector.",
        "principal component": (
            "The principal components are the directions of most variance, at right angles to "
            "each other."
        ),
        "direction": "A direction is a vector of length 1.",
        "SVD": (
            "The SVD splits a table into directions and their sizes, which gives the components "
            "directly."
        ),
        "singular value": (
            "A singular value is the root of the sum of the squared codes along one component."
        ),
    },
    explain={
        "Why is the smaller eigenvalue 0 when points with two features lie exactly on a line?": [
            "An eigenvalue is the variance along its direction.",
            "At right angles to the line, the points do not vary at all.",
            "So one component keeps everything.",
        ]
    },
)

CODES = topic(
    "Codes and reconstruction",
    why="A code says how far along a component a point lies, so one number stands in for several. "
    "What it forgets is the step at right angles, and that is the error.",
    hints={"whole_code": _CODE, "whole_error": _ERROR, "code": _CODE, "squared_error": _ERROR},
    terms={
        "code": "A point's code says how far along each component it lies from the mean.",
        "dot product": (
            "For the dot product, multiply matching entries of two vectors, and add the results."
        ),
        "reconstruction": (
            "A reconstruction starts at the mean, and goes as far along each component as the "
            "code says."
        ),
        "squared error": (
            "A point's squared error is the squared distance from it to its reconstruction."
        ),
    },
)

KEPT_AND_LOST = topic(
    "Variance kept, and error",
    why=(
        "By Pythagoras, squared codes plus squared errors make a total that never changes. So to "
        "keep the most variance is also to make the least error."
    ),
    hints={
        "whole_captured": _CAPTURED,
        "two_goals": (
            "For each direction, the squared codes plus the squared errors equal the total."
        ),
        "total_error": "Multiply the eigenvalue that is dropped by m - 1.",
        "captured": _CAPTURED,
    },
    terms={
        "variance captured": (
            "The variance captured is the kept eigenvalues' share of the total variance."
        ),
        "total variance": (
            "The total variance is the sum of the features' variances, and also of the eigenvalues."
        ),
        "reconstruction error": (
            "The reconstruction error is the total squared error of all the points."
        ),
    },
    explain={
        "Why is nothing lost if a table has 3 features and you keep 3 components?": [
            "Three directions at right angles can reach every point.",
            "So PCA has only turned the axes, and each reconstruction is exact.",
        ]
    },
)

UNCORRELATED = topic(
    "Uncorrelated codes",
    why="PCA turns the axes until no straight-line link is left between the codes. A curved link "
    "cannot be removed by turning, so the codes may still depend on each other.",
    hints={
        "code_covariance": (
            "The codes are uncorrelated, and the variance of each is its eigenvalue."
        ),
        "how_related": (
            "Sketch the six points. Does y rise or fall overall? Does knowing x narrow down y?"
        ),
    },
    terms={
        "uncorrelated": "Two features are uncorrelated if their covariance is 0.",
        "independent": (
            "Two features are independent if one tells you nothing at all about the other."
        ),
        "representation": "A representation is a way of describing each point with numbers.",
    },
    explain={
        "Why can PCA throw away the very direction that separates two classes?": [
            "PCA is unsupervised, so it never sees the labels.",
            "It keeps the directions with the most variance.",
            "The classes may differ along a direction that has little variance.",
        ]
    },
)
