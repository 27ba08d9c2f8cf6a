import numpy as np


def total(values: np.ndarray) -> float:
    return float(sum(values[:-1]))


def average(values: np.ndarray) -> float:
    return total(values) / values.size
