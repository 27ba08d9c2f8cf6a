"""A tiny assignment, for testing the engine quickly."""

import numpy as np


def total(values: np.ndarray) -> float:
    """Return the sum.

    >>> total(np.array([1, 2]))
    3.0
    """
    raise NotImplementedError


def average(values: np.ndarray) -> float:
    """Return the mean.

    >>> average(np.array([1, 2]))
    1.5
    """
    raise NotImplementedError
