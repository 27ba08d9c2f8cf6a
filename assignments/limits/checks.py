"""Properties that any right solution has, and the signs of some common mistakes."""

from typing import Any

import numpy as np

from autograder.definitions import Arguments, Draw, Function, holds, require, symptom

Array = np.ndarray


def shares(draw: Draw, rows: int, columns: int) -> Array:
    """Rows of hundredths that add up to 1."""
    cuts = [np.sort(draw.rng.choice(99, columns - 1, replace=False) + 1) for _ in range(rows)]
    return np.diff(np.reshape(cuts, (rows, columns - 1)), prepend=0, append=100) / 100


def world(draw: Draw) -> Arguments:
    inputs = draw.choice((2, 3, 1, 4))
    return shares(draw, 1, inputs)[0], shares(draw, inputs, draw.integer(2, 4))


def examples(draw: Draw) -> Arguments:
    count = draw.integer(5, 12)
    drawn = [draw.rng.integers(0, draw.integer(2, 4), count) for _ in range(2)]
    inputs, classes = (np.unique(column, return_inverse=True)[1] for column in drawn)
    return inputs, classes


def points_and_query(draw: Draw) -> Arguments:
    table = draw.numbers(draw.integer(3, 7), draw.integer(1, 6))
    draw.assume(np.any(table[1:] != table[0]))
    return table[1:], table[0]


def some_labels(draw: Draw) -> Arguments:
    return (draw.rng.choice(draw.classes(3), draw.integer(1, 8)),)


def mirrored_labels(draw: Draw) -> Arguments:
    outer, inner = draw.classes(2)
    values = 2 * np.sort(draw.rng.choice(40, 4, replace=False))
    return values[:, np.newaxis], np.array([outer, inner, inner, outer])


def chequered_square(draw: Draw) -> Arguments:
    points = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * draw.integer(1, 9) + draw.integer(0, 9)
    return points, draw.classes(2)[[0, 1, 1, 0]]


def leaves(tree: Any) -> int:
    return leaves(tree[2]) + leaves(tree[3]) if hasattr(tree, "__len__") else 1


def depth(tree: Any) -> int:
    return 1 + max(depth(tree[2]), depth(tree[3])) if hasattr(tree, "__len__") else 0


@holds("bayes_error", points=1, given=world)
def no_worse_than_guessing(bayes_error: Function, weights: Array, chances: Array) -> None:
    """The error is never above that of a blind guess, and it is 0 when each class is certain."""
    classes = chances.shape[1]
    require(0 <= bayes_error(weights, chances) <= 1 - 1 / classes + 1e-6, "A guess does better.")
    certain = np.eye(classes)[np.arange(len(weights)) % classes]
    require(abs(bayes_error(weights, certain)) < 1e-6, "These classes are certain.")


@holds("one_nn_limit", points=1, given=world)
def class_order_does_not_matter(one_nn_limit: Function, weights: Array, chances: Array) -> None:
    """The limit is between 0 and 1, and it does not depend on the order of the classes."""
    limit = one_nn_limit(weights, chances)
    require(0 < limit < 1, "A chance must be between 0 and 1.")
    require(np.isclose(one_nn_limit(weights, chances[:, ::-1]), limit), "The limit changed.")


@holds("pooled_chances", points=1, given=examples)
def rows_add_to_one(pooled_chances: Function, inputs: Array, classes: Array) -> None:
    """The chances for each input add up to 1."""
    require(np.allclose(pooled_chances(inputs, classes).sum(axis=1), 1), "A row does not.")


@holds("nearest_to_farthest", points=1, given=points_and_query)
def has_no_units(nearest_to_farthest: Function, points: Array, query: Array) -> None:
    """The ratio is between 0 and 1, and halving every number does not change it."""
    ratio = nearest_to_farthest(points, query)
    require(0 <= ratio <= 1 + 1e-6, "The nearest point cannot be farther than the farthest.")
    require(abs(nearest_to_farthest(points / 2, query / 2) - ratio) < 1e-3, "The ratio changed.")


@holds("gini", points=1, given=some_labels)
def only_shares_matter(gini: Function, labels: Array) -> None:
    """Equal labels have the impurity 0, and repeating the whole list changes nothing."""
    require(abs(gini(labels[[0, 0, 0]])) < 1e-6, "These labels are all equal.")
    require(abs(gini(labels) - gini(np.tile(labels, 2))) < 1e-6, "The impurity changed.")


@holds("best_split", points=1, given=mirrored_labels)
def either_of_two_equal_splits(best_split: Function, points: Array, labels: Array) -> None:
    """When two splits are equally good, it returns one of them."""
    a, b, c, d = points[:, 0]
    feature, threshold = best_split(points, labels)
    require(feature == 0, "There is only one feature, and its index is 0.")
    require(np.isclose(2 * threshold, [a + b, c + d]).any(), "Cut off the first or last point.")


@holds("grow_tree", points=1, given=chequered_square)
def splits_without_a_gain(grow_tree: Function, points: Array, labels: Array) -> None:
    """It keeps splitting even when the first split gains nothing, to one leaf for each point."""
    count = leaves(grow_tree(points, labels, 5))
    require(
        count != 1,
        "You stop when no split lowers the impurity. Here two splits together do, so go on.",
        mistake="stops-at-zero-gain",
    )
    require(count == 4, f"Your tree has {count} leaves, but these points need 4.")


@symptom("best_split", "one_best_split")
def threshold_on_data_value(arguments: Arguments, actual: Any, expected: Any) -> object:
    """Your threshold is one of the values. Put it halfway between two neighbouring values."""
    feature, threshold = actual
    values, halfway = arguments[0][:, expected[0]], expected[1]
    neighbours = values[values < halfway].max(), values[values > halfway].min()
    return feature == expected[0] and threshold in neighbours


@symptom("grow_tree", "one_best_tree")
def depth_off_by_one(arguments: Arguments, actual: Any, expected: Any) -> object:
    """Your tree is one level too deep. When `max_depth` is 0, make a leaf."""
    return depth(actual) == arguments[2] + 1
