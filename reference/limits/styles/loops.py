"""Plain Python, lists for nodes, the most gain, and the last of equally good splits."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from typing import Any


def bayes_classify(chances: Any) -> Any:
    return [list(row).index(max(row)) for row in chances]


def bayes_error(weights: Any, chances: Any) -> Any:
    return 1 - sum(weight * max(row) for weight, row in zip(weights, chances, strict=True))


def one_nn_limit(weights: Any, chances: Any) -> Any:
    return sum(w * p * (1 - p) for w, row in zip(weights, chances, strict=True) for p in row)


def pooled_chances(inputs: Any, classes: Any) -> Any:
    pairs, totals = Counter(zip(inputs, classes, strict=True)), Counter(inputs)
    return [[pairs[i, c] / totals[i] for c in sorted(set(classes))] for i in sorted(totals)]


def nearest_to_farthest(points: Any, query: Any) -> Any:
    in_order = sorted(math.dist(point, query) for point in points)
    return in_order[0] / in_order[-1]


def gini(labels: Any) -> Any:
    parts = [Fraction(count, len(labels)) for count in Counter(labels).values()]
    return sum(part * (1 - part) for part in parts)


def split_impurity(values: Any, labels: Any, threshold: float) -> Any:
    sides: dict[bool, list[int]] = {}
    for value, label in zip(values, labels, strict=True):
        sides.setdefault(value > threshold, []).append(label)
    return sum(gini(side) * len(side) for side in sides.values()) / len(labels)


def best_split(points: Any, labels: Any) -> Any:
    best, most = None, -1
    for feature in range(len(points[0])):
        column = [point[feature] for point in points]
        for low, high in pairwise(sorted(set(column))):
            gain = gini(labels) - split_impurity(column, labels, low)
            if gain >= most:
                best, most = [feature, low + (high - low) / 2], gain
    return best


def grow_tree(points: Any, labels: Any, max_depth: int) -> Any:
    if not max_depth or not gini(labels) or not (found := best_split(points, labels)):
        return Counter(sorted(labels)).most_common(1)[0][0]
    above = points[:, found[0]] > found[1]
    return [*found, *(grow_tree(points[at], labels[at], max_depth - 1) for at in (~above, above))]


def predict_tree(tree: Any, points: Any) -> Any:
    reached = []
    for point in points:
        node = tree
        while isinstance(node, tuple | list):
            node = node[3] if point[node[0]] > node[1] else node[2]
        reached.append(node)
    return reached


def cluster_codes(points: Any, centres: Any) -> Any:
    places = range(len(centres))
    nearest = [min(places, key=lambda at: math.dist(point, centres[at])) for point in points]
    return [[at == chosen for at in places] for chosen in nearest]


def kmeans_step(points: Any, centres: Any) -> Any:
    codes = cluster_codes(points, centres)
    groups = [
        [p for p, code in zip(points, codes, strict=True) if code[at]] for at in range(len(centres))
    ]
    return [
        sum(group) / len(group) if group else old
        for group, old in zip(groups, centres, strict=True)
    ]
