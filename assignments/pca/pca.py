"""Principal component analysis. Replace each `raise NotImplementedError` with your own code.

These things are true for every function:

- Arguments are NumPy arrays, except `n_components`, which is an int.
- `points` has m rows (one for each point) and p columns (one for each feature).
- An array holds decimals (float64) or whole numbers (int64). The checks use numbers between
  -1000 and 1000, except that one check of `fit_pca` uses much larger ones.
- Where a variance is needed, m is at least 2 and the points are not all equal.
- `n_components` is at least 1, and at most the smaller of m - 1 and p.
- Do not change the arrays that you are given, and do not round your results.
- You may return a list instead of an array, and you may call your earlier functions.
"""

import numpy as np


def centre(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `(centred, mean)`: the points minus their mean, and the mean of each column.

    >>> centre(np.array([[1, 10], [4, 30]]))
    (array([[ -1.5, -10. ],
           [  1.5,  10. ]]), array([ 2.5, 20. ]))
    """
    raise NotImplementedError


def covariance(points: np.ndarray) -> np.ndarray:
    """Return the p by p covariance matrix of the columns, dividing by m - 1.

    The points are not always centred. With one column, the result is a 1 by 1 matrix.

    >>> covariance(np.array([[1, 5], [2, 3], [3, 1]]))
    array([[ 1., -2.],
           [-2.,  4.]])
    """
    raise NotImplementedError


def fit_pca(points: np.ndarray, n_components: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return `(mean, components, variances)` for the first `n_components` directions.

    Centre the points, but do not scale them. Then use their SVD. Do not form the covariance
    matrix: that loses small variances when another variance is huge.

    `components` has one row for each direction, largest variance first. The rows have length 1
    and are at right angles to each other. Either sign is right. If two variances are equal,
    any pair of such rows in their plane is right. `variances` divides by m - 1.

    >>> fit_pca(np.array([[0, 1], [3, 5], [6, 9]]), 1)
    (array([3., 5.]), array([[0.6, 0.8]]), array([25.]))
    """
    raise NotImplementedError


def encode(points: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Return the codes, with one row for each point and one column for each component.

    Use the `mean` and `components` that you are given. They may come from other points.

    >>> encode(np.array([[6, 9], [7, 2]]), np.array([3.0, 5.0]), np.array([[0.6, 0.8]]))
    array([[5.],
           [0.]])
    """
    raise NotImplementedError


def decode(codes: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Return the points that the codes stand for, with one row for each row of `codes`.

    >>> decode(np.array([[5], [0]]), np.array([3.0, 5.0]), np.array([[0.6, 0.8]]))
    array([[6., 9.],
           [3., 5.]])
    """
    raise NotImplementedError


def variance_captured(points: np.ndarray, n_components: int) -> float:
    """Return one number from 0 to 1: the share of the total variance that the first
    `n_components` principal directions capture together.

    >>> variance_captured(np.array([[3, 0], [-3, 0], [0, 1], [0, -1]]), 1)
    0.9
    """
    raise NotImplementedError


def reconstruction_error(points: np.ndarray, mean: np.ndarray, components: np.ndarray) -> float:
    """Return the total squared error after encoding the points and decoding them again.

    Add the squared gaps over every point and every feature. The rows of `components` have
    length 1 and are at right angles, but they are not always the best directions. `mean` can
    come from other points.

    >>> reconstruction_error(np.array([[6, 9], [7, 2]]), np.array([3, 5]), np.array([[0.6, 0.8]]))
    25.0
    """
    raise NotImplementedError
