"""Known mistakes about the Bayes classifier, the limit of 1-NN, distances and k-means."""

import numpy as np

from autograder.definitions import mistake
from reference.limits.solution import (
    bayes_classify,
    bayes_error,
    cluster_codes,
    kmeans_step,
    nearest_to_farthest,
    one_nn_limit,
    pooled_chances,
)

Array = np.ndarray


@mistake("bayes_classify", "one_likeliest_class")
def chance_not_class(chances: Array) -> object:
    """You return the largest chance. Return the class that has it: the number of its column."""
    return chances.max(axis=1)


@mistake("bayes_classify", "one_likeliest_class")
def likeliest_input_not_class(chances: Array) -> object:
    """You search down the columns. Each input is a row, so search along each row."""
    return chances.argmax(axis=0)


@mistake("bayes_classify", "one_likeliest_class")
def two_classes_only(chances: Array) -> object:
    """This works only for two classes. There may be more."""
    return chances[:, 1] > 0.5


@mistake("bayes_classify", "equally_likely_classes")
def tie_goes_to_largest(chances: Array) -> object:
    """In a tie you return the largest class. Return the smallest."""
    return chances.shape[1] - 1 - bayes_classify(chances[:, ::-1])


@mistake("bayes_error", "weighted_least_error")
def accuracy_instead_of_error(weights: Array, chances: Array) -> object:
    """This is the chance of being right. Return the chance of being wrong."""
    return 1 - bayes_error(weights, chances)


@mistake("bayes_error", "weighted_least_error")
def ignores_the_weights(weights: Array, chances: Array) -> object:
    """Every input counts equally in your result. Multiply each by its weight, and add."""
    return bayes_error(np.ones(len(weights)) / len(weights), chances)


@mistake("bayes_error", "weighted_least_error")
def smallest_chance_as_error(weights: Array, chances: Array) -> object:
    """You use the smallest chance. With three or more classes, every class but the likeliest is
    an error."""
    return weights @ chances.min(axis=1)


@mistake("bayes_error", "weighted_least_error")
def tied_classes_all_right(weights: Array, chances: Array) -> object:
    """You leave out every class that has the largest chance. Only one of them is predicted, so
    the others are errors."""
    return weights @ np.sum(chances * (chances < chances.max(axis=1, keepdims=True)), axis=1)


@mistake("one_nn_limit", "weighted_disagreement")
def exactly_twice_bayes(weights: Array, chances: Array) -> object:
    """Twice the Bayes error is only an upper bound. Work out how often two labels differ."""
    return 2 * bayes_error(weights, chances)


@mistake("one_nn_limit", "weighted_disagreement")
def bound_from_overall_error(weights: Array, chances: Array) -> object:
    """You apply the formula to the overall Bayes error. Apply it to each input, then weight."""
    return 2 * bayes_error(weights, chances) * (1 - bayes_error(weights, chances))


@mistake("one_nn_limit", "weighted_disagreement", name="accuracy-instead-of-error")
def chance_of_agreeing(weights: Array, chances: Array) -> object:
    return 1 - one_nn_limit(weights, chances)


@mistake("one_nn_limit", "weighted_disagreement", name="ignores-the-weights")
def limit_without_weights(weights: Array, chances: Array) -> object:
    return one_nn_limit(np.ones(len(weights)) / len(weights), chances)


@mistake("one_nn_limit", "weighted_disagreement", name="two-classes-only")
def limit_for_two_classes(weights: Array, chances: Array) -> object:
    return weights @ (2 * chances[:, 0] * chances[:, 1])


def counted(inputs: Array, classes: Array) -> Array:
    return np.asarray(pooled_chances(inputs, classes) * np.bincount(inputs)[:, None])


@mistake("pooled_chances", "share_for_each_input")
def count_not_fraction(inputs: Array, classes: Array) -> object:
    """These are counts. Divide each row by its total."""
    return counted(inputs, classes)


@mistake("pooled_chances", "share_for_each_input")
def divides_by_n(inputs: Array, classes: Array) -> object:
    """You divide by the number of all the examples. Divide by the number that have this input."""
    return counted(inputs, classes) / len(inputs)


@mistake("pooled_chances", "share_for_each_input")
def shares_within_each_class(inputs: Array, classes: Array) -> object:
    """Your columns add up to 1. It is each row that must add up to 1."""
    return pooled_chances(classes, inputs).T


@mistake("pooled_chances", "share_for_each_input")
def missing_keepdims(inputs: Array, classes: Array) -> object:
    """You divide by a flat array of row totals, and NumPy lines that up with the columns.
    `counts.sum(axis=1, keepdims=True)` keeps the totals as a column, one beside each row."""
    return counted(inputs, classes) / counted(inputs, classes).sum(axis=1)


@mistake("pooled_chances", "share_for_each_input")
def repeats_counted_once(inputs: Array, classes: Array) -> object:
    """`counts[inputs, classes] += 1` adds only once for a pair that repeats. Use a loop."""
    seen = counted(inputs, classes) > 0
    return seen / seen.sum(axis=1, keepdims=True)


@mistake("nearest_to_farthest", "ratio_of_distances")
def forgot_root(points: Array, query: Array) -> object:
    """This is the ratio of the squared distances. Here the square root matters."""
    return nearest_to_farthest(points, query) ** 2


@mistake("nearest_to_farthest", "ratio_of_distances")
def ratio_upside_down(points: Array, query: Array) -> object:
    """This is the farthest divided by the nearest. Turn it the other way up."""
    return np.reciprocal(nearest_to_farthest(points, query))


@mistake("nearest_to_farthest", "ratio_of_distances")
def drops_zero_distance(points: Array, query: Array) -> object:
    """You leave out a point that equals the query. It is the nearest, at distance 0."""
    return nearest_to_farthest(points[np.any(points != query, axis=1)], query)


@mistake("cluster_codes", "one_nearest_centre")
def index_not_one_hot(points: Array, centres: Array) -> object:
    """You return the index of the nearest centre. Return a row with a 1 at that index."""
    return cluster_codes(points, centres).argmax(axis=1)


@mistake("cluster_codes", "one_nearest_centre")
def codes_transposed(points: Array, centres: Array) -> object:
    """Your result has one column for each point. It needs one row for each point."""
    return cluster_codes(points, centres).T


@mistake("cluster_codes", "one_nearest_centre")
def farthest_centre(points: Array, centres: Array) -> object:
    """The 1 is at the farthest centre. Look for the smallest distance."""
    return np.eye(len(centres))[np.linalg.norm(points[:, None] - centres, axis=2).argmax(axis=1)]


@mistake("cluster_codes", "equally_near_centres")
def two_ones_in_a_tie(points: Array, centres: Array) -> object:
    """Every centre that is equally near gets a 1. Only the first of them should."""
    lengths = np.linalg.norm(points[:, None] - centres, axis=2)
    return lengths == lengths.min(axis=1, keepdims=True)


@mistake("cluster_codes", "equally_near_centres")
def tie_goes_to_last_centre(points: Array, centres: Array) -> object:
    """Of centres that are equally near, you take the last. Take the first: `<`, and not `<=`."""
    return cluster_codes(points, centres[::-1])[:, ::-1]


@mistake("kmeans_step", "between_two_centres", name="tie-goes-to-last-centre")
def moves_the_last_of_two(points: Array, centres: Array) -> object:
    return kmeans_step(points, centres[::-1])[::-1]


@mistake("kmeans_step", "centres_move_to_means")
def sum_not_mean(points: Array, centres: Array) -> object:
    """These are the sums of the clusters. Divide each by its number of points."""
    return cluster_codes(points, centres).T @ points


@mistake("kmeans_step", "centres_move_to_means")
def more_than_one_step(points: Array, centres: Array) -> object:
    """You repeat until the centres stop moving. Do just one step."""
    for _ in range(20):
        centres = kmeans_step(points, centres)
    return centres


@mistake("kmeans_step", "whole_number_centres")
def integer_truncation(points: Array, centres: Array) -> object:
    """The result is stored in an array of whole numbers, which cuts off the decimals.
    A copy of `centres` has the same type as `centres`, so use `centres.astype(float)`."""
    return kmeans_step(points, centres).astype(centres.dtype)


@mistake("kmeans_step", "empty_cluster")
def empty_cluster_nan(points: Array, centres: Array) -> object:
    """A centre with no points becomes nan. Leave such a centre where it is."""
    codes = cluster_codes(points, centres)
    return codes.T @ points / codes.sum(axis=0)[:, None]


@mistake("kmeans_step", "empty_cluster")
def empty_cluster_at_origin(points: Array, centres: Array) -> object:
    """A centre with no points moves to the origin. Leave such a centre where it is."""
    codes = cluster_codes(points, centres)
    return codes.T @ points / np.maximum(codes.sum(axis=0), 1)[:, None]


@mistake("kmeans_step", "empty_cluster")
def zeros_look_empty(points: Array, centres: Array) -> object:
    """A cluster whose points are all at 0 is treated as empty. `.any()` asks whether a value is
    not 0, so count the points instead."""
    is_moved = cluster_codes(points, centres).T @ np.abs(points).sum(axis=1) > 0
    return np.where(is_moved[:, None], kmeans_step(points, centres), centres)
