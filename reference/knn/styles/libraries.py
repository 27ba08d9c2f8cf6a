"""The standard library: heaps, counters, exact fractions and statistics."""

import heapq
import math
import statistics
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np


def distance(a: Any, b: Any) -> Any:
    return math.dist(a, b)


def pairwise_distances(queries: Any, points: Any) -> Any:
    return np.stack([np.linalg.norm(points - query, axis=1) for query in queries])


def nearest_neighbours(points: Any, query: Any, k: int) -> Any:
    squares = ((points - query) ** 2).sum(axis=1)
    return tuple(heapq.nsmallest(k, range(len(points)), key=squares.__getitem__))


def vote_fractions(labels: Any, classes: Any) -> Any:
    return [Fraction(Counter(labels)[label], len(labels)) for label in classes]


def majority_vote(labels: Any) -> Any:
    return Counter(sorted(labels)).most_common(1)[0][0]


def knn_classify(points: Any, labels: Any, queries: Any, k: int) -> Any:
    classes = np.unique(labels)
    votes = (labels[list(nearest_neighbours(points, query, k))] for query in queries)
    return [classes[np.argmax(vote_fractions(vote, classes))] for vote in votes]


def knn_regress(points: Any, targets: Any, queries: Any, k: int) -> Any:
    return [statistics.fmean(targets[list(nearest_neighbours(points, q, k))]) for q in queries]


def fit_normaliser(points: Any) -> Any:
    columns = points.T.tolist()
    return [statistics.mean(c) for c in columns], [statistics.pstdev(c) or 1 for c in columns]


def normalise(points: Any, mean: Any, scale: Any) -> Any:
    z_scores = points.astype(float)
    z_scores -= mean
    z_scores /= scale
    return z_scores
