"""k-nearest neighbours. Replace each `raise NotImplementedError` with your own code.

These things are true for every function:

- Arguments are NumPy arrays, except `k`, which is an int. A table has one row for each point.
- An array holds decimals (float64) or whole numbers (int64). The checks use numbers between
  -1000 and 1000.
- Labels are whole numbers from 0 to 999. They are not always 0, 1, 2.
- `k` is at least 1, and at most the number of points.
- A rule for ties in one function holds in the later functions too.
- Do not change the arrays that you are given, and do not round your results.
- You may return a list instead of an array, and you may call your earlier functions.
"""

import numpy as np


def distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the Euclidean (straight-line) distance between two points.

    The points have the same number of coordinates: one or more.

    >>> distance(np.array([1, 2]), np.array([4, 6]))
    5.0
    """
    raise NotImplementedError


def pairwise_distances(queries: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return a table of distances, with one row for each query and one column for each point.

    A query may be equal to a point. Their distance is then 0.

    >>> pairwise_distances(np.array([[0], [5]]), np.array([[1], [3], [9]]))
    array([[1., 3., 9.],
           [4., 2., 4.]])
    """
    raise NotImplementedError


def nearest_neighbours(points: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Return the row indices of the `k` points nearest to one query, nearest first.

    Indices start at 0. If two distances are equal, the lower index comes first.
    A point that is equal to the query counts as a neighbour.

    >>> nearest_neighbours(np.array([[9], [2], [6], [5]]), np.array([4]), 3)
    array([3, 1, 2])
    """
    raise NotImplementedError


def vote_fractions(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the share of `labels` that is in each class: its count times 1/K.

    K is the number of labels. Give one share for each entry of `classes`, in that order.
    Every label is in `classes`. A class with no votes has the share 0.

    >>> vote_fractions(np.array([7, 2, 7, 7]), np.array([7, 5, 2]))
    array([0.75, 0.  , 0.25])
    """
    raise NotImplementedError


def majority_vote(labels: np.ndarray) -> int:
    """Return the commonest label. If several are equally common, return the smallest of those.

    >>> majority_vote(np.array([8, 3, 1, 8, 3]))
    3
    """
    raise NotImplementedError


def knn_classify(points: np.ndarray, labels: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    """Return one label for each query: the commonest label among its `k` nearest points.

    `labels[i]` is the label of `points[i]`. Exactly `k` points vote, and each has one vote.
    Ties follow the rules of `nearest_neighbours` and `majority_vote`.

    >>> knn_classify(np.array([[0], [1], [8]]), np.array([4, 4, 9]), np.array([[2], [7]]), 1)
    array([4, 9])
    """
    raise NotImplementedError


def knn_regress(points: np.ndarray, targets: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    """Return one number for each query: the mean target of its `k` nearest points.

    `targets[i]` is the target of `points[i]`. Ties follow the rule of `nearest_neighbours`.

    >>> knn_regress(np.array([[0], [1], [8]]), np.array([10, 15, 40]), np.array([[2], [7]]), 2)
    array([12.5, 27.5])
    """
    raise NotImplementedError


def fit_normaliser(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `(mean, scale)`. Each of them has one number for each column.

    The scale is the standard deviation, dividing by n, the number of rows (not by n - 1).
    If all the values in a column are equal, its scale is 1.

    >>> fit_normaliser(np.array([[0, 5], [4, 5]]))
    (array([2., 5.]), array([2., 1.]))
    """
    raise NotImplementedError


def normalise(points: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Return z-scores: from each value subtract its column's mean, then divide by its scale.

    Use the `mean` and `scale` that you are given. They may come from other points.

    >>> normalise(np.array([[7, 5]]), np.array([2.0, 5.0]), np.array([2.0, 1.0]))
    array([[2.5, 0. ]])
    """
    raise NotImplementedError


def error_rate(predicted: np.ndarray, actual: np.ndarray) -> float:
    """Return the share of places, from 0 to 1, where two lists of labels differ.

    >>> error_rate(np.array([3, 3, 8, 8]), np.array([3, 8, 8, 8]))
    0.25
    """
    raise NotImplementedError


def validation_errors(
    train_points: np.ndarray,
    train_labels: np.ndarray,
    val_points: np.ndarray,
    val_labels: np.ndarray,
    ks: np.ndarray,
) -> np.ndarray:
    """Return one error rate for each K in `ks`, in the order of `ks`.

    For each K, classify the validation points with the training points as neighbours.
    Then compare with `val_labels`. Do not normalise anything in this function.

    >>> points, labels = np.array([[0], [1], [8]]), np.array([4, 4, 9])
    >>> validation_errors(points, labels, np.array([[2], [7]]), np.array([4, 9]), np.array([3, 1]))
    array([0.5, 0. ])
    """
    raise NotImplementedError


def choose_k(ks: np.ndarray, errors: np.ndarray) -> int:
    """Return the K with the least error. If several share it, return the smallest of those.

    `errors[i]` is the error rate of `ks[i]`, from 0 to 1. `ks` may be in any order.

    >>> choose_k(np.array([9, 1, 5]), np.array([0.1, 0.3, 0.1]))
    5
    """
    raise NotImplementedError
