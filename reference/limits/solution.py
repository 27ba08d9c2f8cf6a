"""The reference solution."""

from typing import Any

import numpy as np


def bayes_classify(chances: np.ndarray) -> np.ndarray:
    return np.asarray(chances.argmax(axis=1))


def bayes_error(weights: np.ndarray, chances: np.ndarray) -> float:
    return float(weights @ (1 - chances.max(axis=1)))


def one_nn_limit(weights: np.ndarray, chances: np.ndarray) -> float:
    return float(weights @ (1 - np.sum(chances**2, axis=1)))


def pooled_chances(inputs: np.ndarray, classes: np.ndarray) -> np.ndarray:
    counts = np.zeros((inputs.max() + 1, classes.max() + 1))
    np.add.at(counts, (inputs, classes), 1)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def nearest_to_farthest(points: np.ndarray, query: np.ndarray) -> float:
    lengths = np.linalg.norm(points - query, axis=1)
    return float(lengths.min() / lengths.max())


def gini(labels: np.ndarray) -> float:
    return float(1 - np.sum((np.bincount(labels) / len(labels)) ** 2))


def split_impurity(values: np.ndarray, labels: np.ndarray, threshold: float) -> float:
    left, right = labels[values <= threshold], labels[values > threshold]
    return (len(left) * gini(left) + len(right) * gini(right)) / len(labels)


def best_split(points: np.ndarray, labels: np.ndarray) -> tuple[int, float] | None:
    splits = []
    for feature, values in enumerate(points.T):
        distinct = np.unique(values)
        for threshold in (distinct[:-1] + distinct[1:]) / 2:
            splits.append((split_impurity(values, labels, threshold), feature, float(threshold)))
    return min(splits)[1:] if splits else None


def grow_tree(points: np.ndarray, labels: np.ndarray, max_depth: int) -> Any:
    split = best_split(points, labels) if max_depth > 0 and len(set(labels)) > 1 else None
    if split is None:
        return int(np.bincount(labels).argmax())
    feature, threshold = split
    goes_left = points[:, feature] <= threshold
    left = grow_tree(points[goes_left], labels[goes_left], max_depth - 1)
    right = grow_tree(points[~goes_left], labels[~goes_left], max_depth - 1)
    return feature, threshold, left, right


def predict_tree(tree: Any, points: np.ndarray) -> np.ndarray:
    if not isinstance(tree, tuple):
        return np.full(len(points), tree)
    feature, threshold, left, right = tree
    goes_left = points[:, feature] <= threshold
    return np.where(goes_left, predict_tree(left, points), predict_tree(right, points))


def cluster_codes(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    squares = [np.sum((points - centre) ** 2, axis=1) for centre in centres]
    return np.asarray(np.eye(len(centres), dtype=int)[np.argmin(squares, axis=0)])


def kmeans_step(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    moved = centres.astype(float)
    for index, members in enumerate(cluster_codes(points, centres).T == 1):
        if members.any():
            moved[index] = points[members].mean(axis=0)
    return moved
