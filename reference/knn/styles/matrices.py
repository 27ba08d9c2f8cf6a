"""Whole arrays at once: the expanded square, float32 results, and labels as floats."""

from typing import Any

import numpy as np


def distance(a: Any, b: Any) -> Any:
    return np.array(np.sqrt(np.einsum("i,i", a - b, a - b)), dtype=np.float32)


def pairwise_distances(queries: Any, points: Any) -> Any:
    squares = (queries**2).sum(1, keepdims=True) + (points**2).sum(1) - 2 * queries @ points.T
    return np.sqrt(np.clip(squares, 0, None)).astype(np.float32)


def nearest_neighbours(points: Any, query: Any, k: int) -> Any:
    return np.lexsort((np.arange(len(points)), pairwise_distances(query[None], points)[0]))[:k]


def vote_fractions(labels: Any, classes: Any) -> Any:
    return (labels[:, None] == classes).mean(axis=0, dtype=np.float32)


def majority_vote(labels: Any) -> Any:
    return np.bincount(labels).argmax()


def knn_classify(points: Any, labels: Any, queries: Any, k: int) -> Any:
    predicted = np.zeros(len(queries))
    for i, row in enumerate(pairwise_distances(queries, points).argsort(axis=1, kind="stable")):
        predicted[i] = majority_vote(labels[row[:k]])
    return predicted


def knn_regress(points: Any, targets: Any, queries: Any, k: int) -> Any:
    rows = pairwise_distances(queries, points).argsort(axis=1, kind="mergesort")[:, :k]
    return np.average(targets[rows], axis=1)


def fit_normaliser(points: Any) -> Any:
    spread = points.std(axis=0, keepdims=True)
    return points.mean(axis=0, keepdims=True), np.where(spread < 1e-12, 1, spread + 1e-8)


def normalise(points: Any, mean: Any, scale: Any) -> Any:
    return ((points - mean) / (scale + 1e-10)).astype(np.float32)


def error_rate(predicted: Any, actual: Any) -> Any:
    return np.count_nonzero(predicted - actual) / actual.size


def validation_errors(x: Any, y: Any, val_x: Any, val_y: Any, ks: Any) -> Any:
    votes = y[pairwise_distances(val_x, x).argsort(axis=1, kind="stable")]
    return [error_rate(np.apply_along_axis(majority_vote, 1, votes[:, :k]), val_y) for k in ks]


def choose_k(ks: Any, errors: Any) -> Any:
    return np.sort(ks)[np.argmax(1 - errors[np.argsort(ks)])]
