"""Whole arrays at once: one-hot tables, a sorted sweep, and float32 results."""

from typing import Any

import numpy as np


def one_nn_limit(weights: Any, chances: Any) -> Any:
    return np.float32(1 - np.einsum("i,ic,ic", weights, chances, chances))


def pooled_chances(inputs: Any, classes: Any) -> Any:
    hot = np.eye(classes.max() + 1)[classes]
    return np.stack([hot[inputs == value].mean(axis=0) for value in np.unique(inputs)])


def gini(labels: Any) -> Any:
    return np.mean(labels[:, None] != labels)


def best_split(points: Any, labels: Any) -> Any:
    if not np.ptp(points, axis=0).any():
        return None
    order = points.argsort(axis=0)
    rising = np.take_along_axis(points, order, axis=0)
    running = (labels[order][..., None] == np.unique(labels)).cumsum(axis=0)
    sides = running[:-1], running[-1] - running[:-1]
    purity = sum((side**2).sum(axis=2) / side.sum(axis=2) for side in sides)
    row, feature = divmod(np.where(np.diff(rising, axis=0), purity, -1).argmax(), points.shape[1])
    return feature, rising[row : row + 2, feature].mean()


def kmeans_step(points: Any, centres: Any) -> Any:
    hot = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1) == np.c_[: len(centres)]
    sizes = hot.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, hot @ points / sizes, centres).astype(np.float32)
