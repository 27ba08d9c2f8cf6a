import numpy as np


def total(values: np.ndarray) -> float:
    return float(np.add.reduce(values))


def average(values: np.ndarray) -> float:
    return total(values) / values.size
