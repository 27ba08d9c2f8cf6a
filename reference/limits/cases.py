"""Inputs on which each function must give the reference's values, and the hidden properties."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from assignments.limits.checks import examples, points_and_query, shares, world
from autograder.definitions import Arguments, Draw, Function, holds, require, values
from reference.limits import solution

Array = np.ndarray


def all_splits(points: Array, labels: Array) -> list[tuple[float, int, float]]:
    """Impurity, feature and threshold, best first."""
    return sorted(
        (solution.split_impurity(column, labels, (low + high) / 2), feature, (low + high) / 2)
        for feature, column in enumerate(points.T)
        for low, high in pairwise(np.unique(column))
    )


def has_one_best_split(splits: list[tuple[float, int, float]]) -> bool:
    return len(splits) == 1 or (len(splits) > 1 and splits[1][0] - splits[0][0] > 1e-4)


def commonest(labels: Array) -> Array:
    counts = np.bincount(labels)
    return np.flatnonzero(counts == counts.max())


def has_one_best_tree(points: Array, labels: Array, depth: int) -> bool:
    """Is there no tie at any node or leaf? Then no rule for ties affects the tree."""
    splits = all_splits(points, labels) if depth and len(set(labels)) > 1 else []
    if not splits:
        return len(commonest(labels)) == 1
    left = points[:, splits[0][1]] <= splits[0][2]
    sides = (has_one_best_tree(points[side], labels[side], depth - 1) for side in (left, ~left))
    return has_one_best_split(splits) and all(sides)


def labelled(draw: Draw, points: Array, is_fair: Callable[[Array], bool]) -> tuple[Array, Array]:
    classes = draw.classes(draw.integer(2, 4))
    for _ in range(10):
        labels = draw.rng.permutation(
            [*classes, *draw.rng.choice(classes, len(points))][: len(points)]
        )
        if is_fair(labels):
            return points, labels
    draw.assume(False)
    raise AssertionError


def for_one_split(draw: Draw, points: Array) -> tuple[Array, Array]:
    """No constant feature, no threshold of 0, and a real gain: each has its own check."""

    def is_plain(labels: Array) -> bool:
        splits = all_splits(points, labels)
        impurity, _, threshold = splits[0]
        return (
            has_one_best_split(splits)
            and impurity < solution.gini(labels) - 1e-4
            and threshold != 0
        )

    draw.assume(np.ptp(points, axis=0).all())
    return labelled(draw, points, is_plain)


@values("bayes_classify", points=2)
def one_likeliest_class(draw: Draw) -> Arguments:
    """Each input gets the class with the largest chance."""
    chances = shares(draw, draw.integer(2, 5), draw.choice((3, 2, 4)))
    draw.assume(np.all(np.diff(np.sort(chances)) > 0))
    return (chances,)


@values("bayes_classify", points=1)
def equally_likely_classes(draw: Draw) -> Arguments:
    """Of classes that are equally likely, it returns the smallest."""
    row = draw.choice(([0.375, 0.375, 0.25], [0.5, 0.5, 0, 0], [0.25, 0.25, 0.25, 0.125, 0.125]))
    return (np.array([draw.rng.permutation(row) for _ in range(draw.integer(1, 3))]),)


@values("bayes_error", points=3)
def weighted_least_error(draw: Draw) -> Arguments:
    """For each input, it takes 1 minus the largest chance. It weights these, and adds."""
    weights, chances = world(draw)
    if draw.choice((False, False, False, True)):
        chances[0] = ([0.5, 0.5], [0.4, 0.2, 0.4], [0.3, 0.3, 0.1, 0.3])[chances.shape[1] - 2]
    return weights, chances


@values("one_nn_limit", points=3)
def weighted_disagreement(draw: Draw) -> Arguments:
    """For each input, it finds the chance that two labels differ. It weights these, and adds."""
    return world(draw)


@values("pooled_chances", points=3)
def share_for_each_input(draw: Draw) -> Arguments:
    """Row i holds the share of each class among the examples whose input is i."""
    return examples(draw)


@values("nearest_to_farthest", points=2)
def ratio_of_distances(draw: Draw) -> Arguments:
    """It returns the smallest distance divided by the largest."""
    points, query = points_and_query(draw)
    is_among_them = draw.choice((False, False, False, False, True))
    return np.vstack([points, query]) if is_among_them else points, query


@values("gini", points=3)
def any_labels(draw: Draw) -> Arguments:
    """It returns 1 minus the sum of the squared shares, for any number of classes."""
    return (draw.rng.choice(draw.classes(draw.choice((3, 2, 4, 5))), draw.integer(3, 12)),)


def feature_and_labels(draw: Draw) -> tuple[Array, Array, Array]:
    column = draw.numbers(draw.integer(4, 9))
    draw.assume(len(set(column)) > 2)
    return column, draw.rng.choice(draw.classes(draw.integer(2, 3)), len(column)), np.unique(column)


@values("split_impurity", points=3)
def between_two_values(draw: Draw) -> Arguments:
    """Each side's impurity is weighted by its share of the points."""
    column, labels, distinct = feature_and_labels(draw)
    at = draw.integer(0, len(distinct) - 2)
    return column, labels, float(distinct[at : at + 2].mean())


@values("split_impurity", points=1)
def exactly_on_a_value(draw: Draw) -> Arguments:
    """A value that equals the threshold goes left."""
    column, labels, distinct = feature_and_labels(draw)
    return column, labels, float(distinct[draw.integer(1, len(distinct) - 2)])


@values("best_split", points=3)
def one_best_split(draw: Draw) -> Arguments:
    """It returns the feature and the halfway threshold with the least impurity."""
    return for_one_split(draw, draw.numbers(draw.integer(4, 9), draw.choice((2, 1, 3))))


@values("best_split", points=1)
def awkward_values(draw: Draw) -> Arguments:
    """It is right for values that repeat, for a close second, and for the threshold 0."""
    kind = draw.choice(("crowded", "constant feature", "threshold 0", "close second"))
    if kind == "close second":  # The two best impurities are both 0.56, to 2 places.
        labels = draw.classes(3)[[0, 2, 0, 1, 1, 2, 0, 2, 0]][:: draw.choice((1, -1))]
        return np.sort(draw.rng.choice(50, 9, replace=False))[:, np.newaxis], labels
    column = np.append(draw.rng.integers(0, 5, draw.integer(4, 8)), draw.integer(200, 499))
    points, labels = for_one_split(draw, column[:, np.newaxis])
    if kind == "constant feature":
        return np.insert(points, 0, draw.integer(0, 9), axis=1), labels
    return points - all_splits(points, labels)[0][2] if kind == "threshold 0" else points, labels


@values("best_split", points=1)
def nothing_to_gain(draw: Draw) -> Arguments:
    """It returns None when every point is the same, and only then."""
    labels, point = draw.classes(draw.integer(1, 3)), draw.numbers(draw.integer(1, 3)) // 2
    points = np.tile(point, (len(labels), 1))
    if draw.choice((True, False)):
        return points, labels
    moved = points + np.eye(len(point), dtype=int)[0] * draw.integer(1, 9)
    return np.vstack([points, moved]), np.tile(labels, 2)


@values("grow_tree", points=4)
def one_best_tree(draw: Draw) -> Arguments:
    """It splits each side in turn, and stops at a pure group or at the depth limit."""
    depth = draw.choice((2, 1, 3, 2, 0))
    points = draw.numbers(draw.integer(5, 10), draw.choice((1, 2)))
    draw.assume(len(np.unique(points, axis=0)) == len(points))
    _, labels = labelled(draw, points, lambda labels: has_one_best_tree(points, labels, depth))
    if np.abs(points).max() < 500 and draw.choice((False, False, False, True)):
        return points - all_splits(points, labels)[0][2], labels, depth  # The threshold is 0.
    return points, labels, depth


@values("grow_tree", points=1)
def equal_points(draw: Draw) -> Arguments:
    """Equal points with different labels make a leaf: the commonest label, or the smallest."""
    rows = draw.choice((2, 4, 3, 6, 5))
    points = np.tile(draw.numbers(draw.integer(1, 2)), (rows, 1))
    return points, draw.rng.permutation(np.resize(draw.classes(2), rows)), draw.choice((1, 2, 0))


def random_tree(draw: Draw, table: Array, classes: Array, depth: int, shift: float) -> Any:
    if depth == 0:
        return int(draw.rng.choice(classes))
    feature = int(draw.rng.integers(table.shape[1]))
    depths = draw.rng.permutation([depth - 1, int(draw.rng.integers(depth))])
    sides = (random_tree(draw, table, classes, below, shift) for below in depths)
    return feature, round(float(draw.rng.choice(table[:, feature])) + shift, 3), *sides


@values("predict_tree", points=3)
def follows_the_questions(draw: Draw) -> Arguments:
    """Each point gets the label of the leaf that it reaches."""
    points = draw.numbers(draw.integer(3, 7), draw.integer(1, 3))
    classes = np.append(draw.classes(4), 0)
    return random_tree(draw, points, classes, draw.choice((2, 1, 3, 4, 0)), 0.005), points


@values("predict_tree", points=1)
def exactly_on_a_threshold(draw: Draw) -> Arguments:
    """A point that is exactly on a threshold goes left."""
    points = draw.whole_numbers(draw.integer(2, 5), draw.integer(1, 2))
    return random_tree(draw, points, draw.classes(5), draw.integer(1, 2), 0), points


def clusters(draw: Draw, table: Array, count: int) -> Arguments:
    points, centres = table[count:], table[:count]
    lengths = np.sort(np.linalg.norm(points[:, np.newaxis] - centres, axis=2))
    draw.assume(np.all(np.diff(lengths) > 1e-4 * np.abs(table).max()))
    return points, centres


@values("cluster_codes", points=2)
def one_nearest_centre(draw: Draw) -> Arguments:
    """Each row has a 1 for its nearest centre, and zeros elsewhere."""
    count = draw.integer(2, 4)
    return clusters(draw, draw.numbers(count + draw.integer(3, 8), draw.choice((2, 1, 3))), count)


@values("cluster_codes", points=1, rule="equally near centres")
def equally_near_centres(draw: Draw) -> Arguments:
    """Of centres that are equally near, the first gets the 1."""
    middle, step = draw.rng.integers(-9, 9, (2, draw.integer(1, 2)))
    centres = draw.rng.permutation([middle + step, middle - step, middle + 3 * step + 40])
    return np.array([middle, middle + step]), centres


def with_full_clusters(draw: Draw, make: Any) -> Arguments:
    count = draw.integer(2, 3)
    points, centres = clusters(draw, make(count + draw.integer(5, 9), draw.integer(1, 3)), count)
    draw.assume(solution.cluster_codes(points, centres).any(axis=0).all())
    draw.assume(points.any(axis=1).all())  # A point at the origin is for `empty_cluster`.
    return points, centres


@values("kmeans_step", points=1)
def centres_move_to_means(draw: Draw) -> Arguments:
    """Each centre moves to the mean of the points that are nearest to it."""
    return with_full_clusters(draw, draw.decimals)


@values("kmeans_step", points=1)
def whole_number_centres(draw: Draw) -> Arguments:
    """The new centres keep their decimals when the old ones are whole numbers."""
    return with_full_clusters(draw, draw.whole_numbers)


@values("kmeans_step", points=1)
def empty_cluster(draw: Draw) -> Arguments:
    """A centre stays where it is if it has no points, and only then."""
    if draw.choice((False, False, True)):
        far = draw.rng.integers(20, 40, (draw.integer(2, 4), draw.integer(1, 2))) * 1.0
        return np.insert(far, 0, 0, axis=0), np.insert(far[:1], 0, draw.integer(1, 5), axis=0)
    points, centres = with_full_clusters(draw, lambda *shape: draw.decimals(*shape) / 8)
    return points, np.insert(centres, draw.integer(0, len(centres)), 900, axis=0)


@values("kmeans_step", points=1)
def between_two_centres(draw: Draw) -> Arguments:
    """A point that is equally near two centres belongs to the first of them."""
    middle, step = draw.rng.integers(1, 9, (2, draw.integer(1, 2))) * 1.0
    centres = draw.rng.permutation([middle + step, middle - step])
    return draw.rng.permutation([middle, middle + 2 * step, middle - 3 * step - 9]), centres


def many_equal_splits(draw: Draw) -> Arguments:
    points = draw.rng.integers(0, 3, (draw.integer(4, 8), 2))
    labels = draw.rng.choice(draw.classes(2), len(points))
    draw.assume(len(set(labels)) > 1 and np.ptp(points, axis=0).any())
    return points, labels


def require_best(points: Array, labels: Array, feature: Any, threshold: Any) -> None:
    splits = all_splits(points, labels)
    best = [(at, cut) for impurity, at, cut in splits if impurity < splits[0][0] + 1e-9]
    require((feature, threshold) in best, f"({feature:g}, {threshold:g}) is not a best split.")


@holds("best_split", points=1, given=many_equal_splits)
def any_best_split(best_split: Function, points: Array, labels: Array) -> None:
    """Where many splits are equally good, no other split is better than the one returned."""
    require_best(points, labels, *best_split(points, labels))


@holds("grow_tree", points=2, given=many_equal_splits)
def any_best_tree(grow_tree: Function, points: Array, labels: Array) -> None:
    """Where many splits are equally good, every node has a best one, and every leaf is needed."""

    def inspect(tree: Any, points: Array, labels: Array) -> None:
        if len(set(labels)) == 1 or not all_splits(points, labels):
            wanted = commonest(labels)  # The rule for tied labels has its own check.
            is_right = np.ndim(tree) == 0 and tree in wanted
            require(is_right, f"There should be a leaf with the label {wanted[0]}.")
            return
        feature, threshold, left, right = tree
        require_best(points, labels, feature, threshold)
        goes_left = points[:, int(feature)] <= threshold
        inspect(left, points[goes_left], labels[goes_left])
        inspect(right, points[~goes_left], labels[~goes_left])

    inspect(grow_tree(points, labels, 10), points, labels)
