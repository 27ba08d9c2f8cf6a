"""The reference solution."""

import numpy as np


def distance(a: np.ndarray, b: np.ndarray) -> float:
    # With the axis, this can stand in for a student's version that is given a whole table.
    length: float = np.sqrt(np.sum((a - b) ** 2, axis=-1))
    return length


def pairwise_distances(queries: np.ndarray, points: np.ndarray) -> np.ndarray:
    gaps = queries[:, np.newaxis, :] - points[np.newaxis, :, :]
    return np.asarray(np.sqrt(np.sum(gaps**2, axis=2)))


def nearest_neighbours(points: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    distances = pairwise_distances(query[np.newaxis, :], points)[0]
    return np.argsort(distances, kind="stable")[:k]


def vote_fractions(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return np.array([np.count_nonzero(labels == label) / len(labels) for label in classes])


def majority_vote(labels: np.ndarray) -> int:
    classes, counts = np.unique(labels, return_counts=True)
    return int(classes[np.argmax(counts)])


def knn_classify(points: np.ndarray, labels: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    return np.array([majority_vote(labels[nearest_neighbours(points, q, k)]) for q in queries])


def knn_regress(points: np.ndarray, targets: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    return np.array([np.mean(targets[nearest_neighbours(points, q, k)]) for q in queries])


def fit_normaliser(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spread = points.std(axis=0)
    return points.mean(axis=0), np.where(spread == 0, 1.0, spread)


def normalise(points: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.asarray((points - mean) / scale)


def error_rate(predicted: np.ndarray, actual: np.ndarray) -> float:
    # With the axis, this too can stand in for a version that is given a whole table.
    share: float = np.mean(predicted != actual, axis=-1)
    return share


def validation_errors(
    train_points: np.ndarray,
    train_labels: np.ndarray,
    val_points: np.ndarray,
    val_labels: np.ndarray,
    ks: np.ndarray,
) -> np.ndarray:
    predictions = [knn_classify(train_points, train_labels, val_points, k) for k in ks]
    return np.array([error_rate(predicted, val_labels) for predicted in predictions])


def choose_k(ks: np.ndarray, errors: np.ndarray) -> int:
    return int(ks[errors == errors.min()].min())
