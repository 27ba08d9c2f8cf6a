"""Linear regression."""

import numpy as np


def with_ones(x: np.ndarray) -> np.ndarray:
    """Return a table of x, after a column of ones."""
    return np.column_stack([np.ones(len(x)), np.asarray(x, dtype=float)])


class Line:
    """A least-squares line.

    >>> Line().fit(np.array([0, 1]), np.array([1, 3])).predict(np.array([2]))
    array([5.])
    """

    def __init__(self) -> None:
        self.intercept = self.slope = 0.0

    def fit(self, x: np.ndarray, y: np.ndarray) -> "Line":
        """Set `intercept` and `slope`, and return the line itself."""
        raise NotImplementedError

    def predict(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def slope_error(x: np.ndarray, y: np.ndarray) -> float:
    """Return the standard error of the slope.

    >>> slope_error(np.array([0, 1, 2]), np.array([0, 3, 0]))
    1.7320508
    """
    raise NotImplementedError
