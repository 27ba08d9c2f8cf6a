"""Plain Python: loops, lists and dicts."""

import math
from typing import Any


def distance(a: Any, b: Any) -> Any:
    total = 0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total**0.5


def pairwise_distances(queries: Any, points: Any) -> Any:
    return [[distance(query, point) for point in points] for query in queries]


def nearest_neighbours(points: Any, query: Any, k: int) -> Any:
    gaps = [distance(point, query) for point in points]
    rows = []
    for _ in range(k):
        rows.append(gaps.index(min(gaps)))
        gaps[rows[-1]] = math.inf
    return rows


def vote_fractions(labels: Any, classes: Any) -> Any:
    return tuple(list(labels).count(label) * (1 / len(labels)) for label in classes)


def majority_vote(labels: Any) -> Any:
    counts: dict[int, int] = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    return min(counts, key=lambda label: (-counts[label], label))


def knn_classify(points: Any, labels: Any, queries: Any, k: int) -> Any:
    print("classifying", len(queries), "queries")
    return [majority_vote([labels[i] for i in nearest_neighbours(points, q, k)]) for q in queries]


def knn_regress(points: Any, targets: Any, queries: Any, k: int) -> Any:
    return [sum(targets[i] for i in nearest_neighbours(points, q, k)) / k for q in queries]


def fit_normaliser(points: Any) -> Any:
    means, scales = [], []
    for column in zip(*points, strict=True):
        means.append(sum(column) / len(column))
        scales.append(math.sqrt(sum((x - means[-1]) ** 2 for x in column) / len(column)) or 1)
    return [means, scales]


def normalise(points: Any, mean: Any, scale: Any) -> Any:
    return [[(x - mean[j]) * (1 / scale[j]) for j, x in enumerate(row)] for row in points]


def error_rate(predicted: Any, actual: Any) -> Any:
    return 1 - sum(p == a for p, a in zip(predicted, actual, strict=True)) / len(actual)


def validation_errors(x: Any, y: Any, val_x: Any, val_y: Any, ks: Any) -> Any:
    return [error_rate(knn_classify(x, y, val_x, k), val_y) for k in ks]


def choose_k(ks: Any, errors: Any) -> Any:
    return min(zip(errors, ks, strict=True))[1]
