"""Concept questions. Each wrong option is a misconception, with the reply that it needs."""

from autograder.definitions import choice

TWO_GOALS = choice(
    "two_goals",
    "Least error, most variance",
    "The points are centred. Direction P has the least reconstruction error. Direction Q gives "
    "the codes with the most variance. How do P and Q compare?",
    "They are always the same line.",
    "For each point, the squared code plus the squared error is its squared length. That total is "
    "fixed, so making one part largest makes the other smallest.",
    {
        "error-is-perpendicular": (
            "They are always at right angles.",
            "The errors are at right angles to the direction, but the two best directions agree.",
        ),
        "error-is-regression": (
            "Only P is the line that predicts y from x.",
            "Regression measures errors straight up. PCA measures them across the line.",
        ),
        "agree-only-if-scaled": (
            "They agree only if the spreads are equal.",
            "Pythagoras holds for every table, so the two goals always agree.",
        ),
    },
)

UNCORRELATED = choice(
    "uncorrelated",
    "What PCA achieves",
    "You fit PCA and encode the same points. What is always true of the first two codes?",
    "Their covariance is 0.",
    "PCA turns the axes until the covariance is 0. That removes straight-line links only: for "
    "points on a circle, each code still says a lot about the other.",
    {
        "uncorrelated-means-independent": (
            "They are independent.",
            "Uncorrelated is weaker than independent. One code can still be the other's square.",
        ),
        "codes-have-unit-variance": (
            "Each has the variance 1.",
            "The components have length 1. The variances of the codes are the eigenvalues.",
        ),
        "codes-separate-classes": (
            "They separate the classes.",
            "PCA never sees the labels. The classes may differ along a direction that it drops.",
        ),
    },
)

WHY_CENTRE = choice(
    "why_centre",
    "Why centre",
    "A small cloud of points lies around (500, 500). You take the SVD without centring. Where "
    "does the first direction point?",
    "From the origin towards the cloud.",
    "Without centring, the SVD finds the best line through the origin. That line must pass near "
    "the cloud, so the cloud's own shape hardly matters.",
    {
        "centring-does-not-matter": (
            "Along the longest side of the cloud.",
            "That is what centring gives. Without it, the distance from the origin counts most.",
        ),
        "uncentred-reverses-order": (
            "Along the shortest side of the cloud.",
            "The order of the directions is not reversed. The cloud's position takes over.",
        ),
        "svd-needs-centring": (
            "Nowhere: the SVD does not exist.",
            "Every table has an SVD. Without centring it answers a different question.",
        ),
    },
)

SIGN = choice(
    "opposite_signs",
    "Opposite signs",
    "Two programs fit the same points. One gives the component (0.6, 0.8), and the other gives "
    "(-0.6, -0.8). What differs between their results?",
    "Only the signs of the codes.",
    "Both describe the same line. The code and the component both change sign, so their product, "
    "and the reconstruction, stay the same.",
    {
        "sign-changes-reconstruction": (
            "The reconstructed points.",
            "The code changes sign too, and the two changes cancel.",
        ),
        "sign-changes-variance": (
            "The variance that is captured.",
            "Variance uses squares, so the sign has no effect.",
        ),
        "sign-changes-nothing": (
            "Nothing, not even the codes.",
            "A step forwards along one component is a step backwards along the other.",
        ),
    },
)

UNITS = choice(
    "changing_units",
    "Changing units",
    "One feature is changed from metres to millimetres. The other features stay as they are. "
    "What usually happens to the first component?",
    "It turns towards that feature.",
    "That feature's variance becomes a million times larger, and PCA follows the variance.",
    {
        "pca-ignores-units": (
            "It stays the same as before.",
            "Centring does not remove units. Only scaling the columns would.",
        ),
        "smaller-unit-less-weight": (
            "It turns away from that feature.",
            "A smaller unit makes the numbers larger, so their variance grows.",
        ),
        "component-grows": (
            "It becomes 1000 times longer.",
            "A component always has length 1. Only its direction can change.",
        ),
    },
)

# For the tutor only.

WHY_SVD = choice(
    "why_svd",
    "Why the SVD",
    "Why is the SVD of the centred points safer than the eigenvalues of their covariance matrix?",
    "It does not square the spreads first.",
    "Squaring doubles the number of digits between a huge spread and a small one, and a float has "
    "only about 16.",
    {
        "svd-finds-other-directions": (
            "It finds better directions in exact arithmetic.",
            "In exact arithmetic the two routes agree. They differ only in rounding.",
        ),
        "svd-centres": ("It centres the points for you.", "You must still centre the points."),
    },
    part="practice",
)

WHY_ALL_COMPONENTS = choice(
    "why_all_components",
    "Keeping everything",
    "A table has 3 features, and you keep 3 components. What is lost?",
    "Nothing: the axes have only been turned.",
    "Three directions at right angles reach every point, so the reconstruction is exact.",
    {
        "pca-always-loses": ("The noise.", "Only dropping a component loses anything."),
        "mean-is-lost": ("The mean of the points.", "Decoding adds the mean back."),
    },
    part="practice",
)

WHY_A_LINE = choice(
    "why_a_line",
    "Points on a line",
    "Some points in two dimensions lie exactly on one straight line. What is the smaller "
    "eigenvalue of their covariance matrix?",
    "It is 0.",
    "At right angles to the line the points do not vary at all.",
    {
        "eigenvalue-is-slope": (
            "It is the slope of the line.",
            "The slope sets the direction. An eigenvalue is the variance along a direction.",
        ),
        "negative-eigenvalue": (
            "It is negative if the line slopes down.",
            "An eigenvalue here is a variance, so it is never negative.",
        ),
    },
    part="practice",
)

WHY_TRAINING_MEAN = choice(
    "why_training_mean",
    "Encoding a new point",
    "You encode one new point. Which mean do you subtract?",
    "The mean of the training points.",
    "The components describe steps from the training mean, so every code must start there.",
    {
        "projects-with-new-mean": (
            "The mean of the new data.",
            "With one new point, that would make its code 0, wherever it is.",
        ),
        "projects-uncentred": (
            "None, since the fitting is finished.",
            "Then the code would measure from the origin, unlike the training codes.",
        ),
    },
    part="practice",
)
