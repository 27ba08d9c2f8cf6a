"""Properties that any right solution has, and the signs of some common mistakes."""

from typing import Any

import numpy as np

from autograder.definitions import Arguments, Draw, Function, aligns, holds, require, symptom

Array = np.ndarray


def three_points(draw: Draw) -> Arguments:
    return tuple(draw.numbers(3, draw.integer(1, 5)))


def one_table(draw: Draw) -> Arguments:
    # Tenths are not exact in binary. On some processors, the rounding errors of an expanded
    # square cancel unless there are 8 columns or more. Two rows make a call that is short to show.
    table = draw.decimals(draw.choice((2, 10, 8, 9)), draw.choice((8, 2, 9, 10, 4)))
    return (np.round(table / 10, 3),)


def votes(draw: Draw) -> Arguments:
    classes = np.sort(draw.classes(draw.integer(2, 4)))
    return draw.rng.choice(classes, draw.integer(1, 11)), classes


def clear_vote(draw: Draw) -> Arguments:
    winner, *others = draw.classes(3)
    count = draw.integer(2, 5)
    return (draw.rng.permutation([winner] * count + others * (count - 1)),)


def labelled_points(draw: Draw) -> Arguments:
    (labels,) = clear_vote(draw)
    points = draw.decimals(len(labels), draw.choice((8, 2, 9, 1)))  # Wide, as in `one_table`.
    draw.assume(len(np.unique(points, axis=0)) == len(points))
    return points, labels


def points_with_targets(draw: Draw) -> Arguments:
    rows, columns = draw.integer(2, 9), draw.integer(1, 3)
    table = draw.decimals(rows + 3, columns)
    return table[:rows], draw.decimals(rows), table[rows:], draw.integer(1, rows)


def two_rows_of_z_scores(draw: Draw) -> Arguments:
    columns = draw.integer(1, 4)
    return draw.decimals(columns) / 2, draw.rng.integers(2, 40, columns) / 4


def two_lists_of_labels(draw: Draw) -> Arguments:
    return tuple(draw.rng.choice(draw.classes(3), (2, draw.integer(1, 9))))


@holds("distance", points=1, given=three_points)
def no_detour_is_shorter(distance: Function, a: Array, b: Array, c: Array) -> None:
    """A distance is the same both ways, and going by a third point is never shorter."""
    direct = distance(a, c)
    require(np.isclose(distance(c, a), direct), "The distance changes if the points are swapped.")
    detour = distance(a, b) + distance(b, c)
    require(0 <= direct <= detour * 1.0001 + 1e-3, "Going by a third point came out shorter.")


@holds("pairwise_distances", points=1, given=one_table)
def zero_from_itself(pairwise_distances: Function, points: Array) -> None:
    """Each point is at distance 0 from itself."""
    diagonal = np.diagonal(pairwise_distances(points, points))
    require(
        not np.isnan(diagonal).any(),
        "A distance that should be 0 came out as nan. If you expand the square, rounding can "
        "leave a tiny negative number. Raise it to 0 before you take the square root.",
        mistake="unclamped-expansion",
    )
    require(np.abs(diagonal).max() < 1e-3, "A point is not at distance 0 from itself.")


@holds("vote_fractions", points=1, given=votes)
def shares_add_to_one(vote_fractions: Function, labels: Array, classes: Array) -> None:
    """The shares add up to 1."""
    require(np.isclose(np.sum(vote_fractions(labels, classes)), 1), "They do not add up to 1.")


@holds("majority_vote", points=1, given=clear_vote)
def order_does_not_matter(majority_vote: Function, labels: Array) -> None:
    """The winner is one of the labels, and the order of the votes does not matter."""
    winner = majority_vote(labels)
    require(np.ndim(winner) == 0 and winner in labels, "The result is not one of the labels.")
    require(majority_vote(labels[::-1]) == winner, "Reversing the votes changed the winner.")


@holds("knn_classify", points=1, given=labelled_points)
def one_neighbour_remembers(knn_classify: Function, points: Array, labels: Array) -> None:
    """With K = 1, each training point gets its own label."""
    predicted = knn_classify(points / 7, labels, points / 7, 1)  # Not exact in binary.
    require(np.array_equal(predicted, labels), "A point should be its own nearest neighbour.")


@holds("knn_classify", points=1, given=labelled_points)
def all_neighbours_agree(knn_classify: Function, points: Array, labels: Array) -> None:
    """When K is the number of points, every query gets the same label."""
    predicted = knn_classify(points, labels, points[:3] * 0.9, len(points))
    require(len(set(predicted)) == 1, "The same points voted, but the winner changed.")


@holds("knn_regress", points=1, given=points_with_targets)
def stays_among_the_targets(
    knn_regress: Function, points: Array, targets: Array, queries: Array, k: int
) -> None:
    """A prediction is never below the smallest target or above the largest."""
    predicted = knn_regress(points, targets, queries, k)
    inside = (targets.min() - 1e-3 <= predicted) & (predicted <= targets.max() + 1e-3)
    require(np.all(inside), "A mean of targets cannot be outside their range.")


@holds("normalise", points=1, given=two_rows_of_z_scores)
def mean_becomes_zero(normalise: Function, mean: Array, scale: Array) -> None:
    """The mean becomes 0, and a value that is one scale above the mean becomes 1."""
    low, high = normalise(np.array([mean, mean + scale]), mean, scale)
    require(np.allclose(low, 0, atol=1e-3), "The first row is the mean, so it should become 0.")
    require(np.allclose(high, 1, atol=1e-3), "The second row should become 1.")


@holds("error_rate", points=1, given=two_lists_of_labels)
def zero_when_all_right(error_rate: Function, predicted: Array, actual: Array) -> None:
    """The error rate is between 0 and 1, and it is 0 when every prediction is right."""
    require(0 <= error_rate(predicted, actual) <= 1, "A share must be between 0 and 1.")
    require(error_rate(actual, actual) == 0, "These lists are equal, so nothing is wrong.")


@holds("validation_errors", points=1, given=labelled_points)
def no_training_error_at_one(validation_errors: Function, points: Array, labels: Array) -> None:
    """If the training points are used for validation too, the error at K = 1 is 0."""
    errors = validation_errors(points, labels, points, labels, np.array([1]))
    require(np.array_equal(errors, [0]), "The result should be [0].")


@aligns("fit_normaliser")
def allow_keepdims(actual: Any, expected: Any) -> Any:
    return tuple(
        p[0] if np.shape(p) == (1, *e.shape) else p for p, e in zip(actual, expected, strict=True)
    )


@symptom("nearest_neighbours", "any_query", "extremes")
def small_sentinel(arguments: Arguments, actual: Any, expected: Array) -> object:
    """The same row comes back twice when points are far apart. If you mark a used row with a
    large number, a real distance can be larger still. Use `np.inf`."""
    return len(set(actual)) < len(actual) == len(expected) and np.abs(arguments[0]).max() > 10


@symptom("nearest_neighbours", "many_points")
def neighbours_not_in_order(arguments: Arguments, actual: Any, expected: Array) -> object:
    """These are the right rows, but not nearest first. `np.argpartition` does not sort its
    result, even if it seems to on small tables."""
    return sorted(actual) == sorted(expected)


@symptom("nearest_neighbours", "equal_distances")
def distance_tie_order(arguments: Arguments, actual: Any, expected: Array) -> object:
    """Rows at equal distances must come lower index first. Look at how you choose between them.
    If you use `np.argsort`, it keeps that order only with `kind="stable"`."""
    squares = np.sum((arguments[0] - arguments[1]) ** 2, axis=1)
    rows = np.asarray(actual, dtype=int)
    return len(set(rows)) == len(rows) and np.array_equal(squares[rows], squares[expected])


@symptom("fit_normaliser", "constant_column")
def constant_column_nan(arguments: Arguments, actual: Any, expected: Any) -> object:
    """A column of equal values got the scale 0, and dividing by it later gives nan.
    Give such a column the scale 1."""
    return np.min(actual[1]) == 0


@symptom("fit_normaliser", "constant_column")
def epsilon_swamps_spread(arguments: Arguments, actual: Any, expected: Any) -> object:
    """A column of equal values got a tiny scale, so a new value there would get a huge z-score.
    Do not add a small number. Give such a column the scale 1."""
    return 0 < np.min(actual[1]) < 1e-4


@symptom("choose_k", "no_good_k")
def best_starts_at_zero(arguments: Arguments, actual: Any, expected: int) -> object:
    """When every error is 1, your starting value is returned, and it is not one of the Ks.
    Start from the first K, or from an error of `np.inf`."""
    return np.all(arguments[1] == 1) and actual in (None, 0, -1)
