"""Known mistakes in `error_rate`, `validation_errors` and `choose_k`."""

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import (
    choose_k,
    error_rate,
    fit_normaliser,
    knn_classify,
    nearest_neighbours,
    normalise,
    validation_errors,
)

Array = np.ndarray


@mistake("error_rate", "share_that_differ")
def accuracy_instead_of_error(predicted: Array, actual: Array) -> object:
    """This is the share that is right. The error rate is the share that is wrong."""
    return np.mean(predicted == actual)


@mistake("error_rate", "share_that_differ")
def error_count_not_rate(predicted: Array, actual: Array) -> object:
    """This is the number of wrong predictions. Divide it by the number of predictions."""
    return np.sum(predicted != actual)


@mistake("error_rate", "share_that_differ")
def wrong_denominator(predicted: Array, actual: Array) -> object:
    """You divide by the wrong number. Divide by the number of predictions that you compared."""
    return np.sum(predicted != actual) / (len(actual) - 1)


@mistake("error_rate", "share_that_differ")
def labels_broadcast(predicted: Array, actual: Array) -> object:
    """A column is compared with a flat array, so NumPy compares every pair. Keep both flat."""
    return np.mean(predicted[:, None] != actual)


@mistake("error_rate", "share_that_differ")
def subtracts_labels(predicted: Array, actual: Array) -> object:
    """You measure how far apart the labels are. Labels are names: ask only whether they differ."""
    return np.mean(np.abs(predicted - actual))


@mistake("error_rate", "share_that_differ", name="percent-not-fraction")
def error_in_per_cent(predicted: Array, actual: Array) -> object:
    return 100 * error_rate(predicted, actual)


@mistake("validation_errors", "one_error_for_each_k")
def chooses_on_training_error(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    """These are errors on the training points, which always favour K = 1. Classify the
    validation points."""
    return validation_errors(x, y, x, y, ks)


@mistake("validation_errors", "one_error_for_each_k")
def validation_rows_in_training(
    x: Array, y: Array, val_x: Array, val_y: Array, ks: Array
) -> object:
    """The validation points are among the neighbours, so each can vote for its own label.
    Only training points may be neighbours."""
    return validation_errors(np.vstack([x, val_x]), np.concatenate([y, val_y]), val_x, val_y, ks)


@mistake("validation_errors", "one_error_for_each_k", name="validation-rows-in-training")
def validates_against_itself(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return validation_errors(val_x, val_y, val_x, val_y, ks)


@mistake("validation_errors", "one_error_for_each_k", name="accuracy-instead-of-error")
def validation_accuracy(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return 1 - validation_errors(x, y, val_x, val_y, ks)


@mistake("validation_errors", "one_error_for_each_k", name="error-count-not-rate")
def validation_counts(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return validation_errors(x, y, val_x, val_y, ks) * len(val_y)


@mistake("validation_errors", "one_error_for_each_k", name="wrong-denominator")
def divides_by_training_size(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return validation_errors(x, y, val_x, val_y, ks) * len(val_y) / len(y)


@mistake("validation_errors", "one_error_for_each_k", name="labels-broadcast")
def compares_every_pair(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return [np.mean(knn_classify(x, y, val_x, k)[:, None] != val_y) for k in ks]


@mistake("validation_errors", "one_error_for_each_k")
def skips_last_candidate(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    """The last K is left out. Check where your loop stops."""
    return validation_errors(x, y, val_x, val_y, ks[:-1])


@mistake("validation_errors", "one_error_for_each_k")
def sorts_the_ks(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    """You sort the Ks. Give the errors in the order of `ks`."""
    return validation_errors(x, y, val_x, val_y, np.sort(ks))


@mistake("validation_errors", "one_error_for_each_k")
def normalises_inside(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    """You normalise the points here. Use them as they are: the caller decides about scaling."""
    fitted = fit_normaliser(x)
    return validation_errors(normalise(x, *fitted), y, normalise(val_x, *fitted), val_y, ks)


@mistake("validation_errors", "one_error_for_each_k")
def statistics_from_all_data(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    """You normalise here, with statistics that include the validation points. Use the points as
    they are. When you do normalise, fit on the training points only."""
    fitted = fit_normaliser(np.vstack([x, val_x]))
    return validation_errors(normalise(x, *fitted), y, normalise(val_x, *fitted), val_y, ks)


@mistake("validation_errors", "ties_as_in_knn_classify", name="tie-goes-to-largest")
def validates_ties_by_largest(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    return validation_errors(x, -y, val_x, -val_y, ks)


@mistake("validation_errors", "ties_as_in_knn_classify", name="tie-goes-to-nearest")
def validates_ties_by_nearest(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    votes = [[list(y[nearest_neighbours(x, query, k)]) for query in val_x] for k in ks]
    return [np.mean([max(near, key=near.count) for near in each] != val_y) for each in votes]


@mistake("validation_errors", "ties_as_in_knn_classify", name="tie-winner-not-among-tied")
def validates_ties_by_least(x: Array, y: Array, val_x: Array, val_y: Array, ks: Array) -> object:
    def winner(near: Array) -> object:
        counts = np.bincount(near)
        return near.min() if np.sum(counts == counts.max()) > 1 else counts.argmax()

    found = [[winner(y[nearest_neighbours(x, query, k)]) for query in val_x] for k in ks]
    return np.mean(np.array(found) != val_y, axis=1)


@mistake("choose_k", "one_best_k")
def index_instead_of_k(ks: Array, errors: Array) -> object:
    """You return the position of the least error. Return the K at that position."""
    return np.argmin(errors)


@mistake("choose_k", "one_best_k")
def index_plus_one(ks: Array, errors: Array) -> object:
    """You return the position plus 1. The Ks are not always 1, 2, 3, so look the K up in `ks`."""
    return np.argmin(errors) + 1


@mistake("choose_k", "one_best_k")
def picks_worst_k(ks: Array, errors: Array) -> object:
    """This K has the largest error. Choose the one with the least."""
    return ks[np.argmax(errors)]


@mistake("choose_k", "one_best_k", trivial=True)
def returns_last_k(ks: Array, errors: Array) -> object:
    """You always return the last K. Keep both the best K and its error, and return that K."""
    return ks[-1]


@mistake("choose_k", "one_best_k", name="returns-last-k", trivial=True)
def returns_last_sorted_k(ks: Array, errors: Array) -> object:
    return ks.max()


@mistake("choose_k", "one_best_k", trivial=True)
def returns_first_k(ks: Array, errors: Array) -> object:
    """You always return the first or the smallest K. Use `errors` to choose."""
    return ks[0]


@mistake("choose_k", "one_best_k", name="returns-first-k", trivial=True)
def returns_first_sorted_k(ks: Array, errors: Array) -> object:
    return ks.min()


@mistake("choose_k", "one_best_k", trivial=True)
def returns_error_not_k(ks: Array, errors: Array) -> object:
    """You return the least error. Return the K that has it."""
    return errors.min()


@mistake("choose_k", "one_best_k", name="skips-last-candidate")
def never_tries_the_last_k(ks: Array, errors: Array) -> object:
    return choose_k(ks[:-1], errors[:-1])


def at_first_rise(ks: Array, errors: Array) -> object:
    return ks[next((at for at in range(len(ks) - 1) if errors[at + 1] > errors[at]), -1)]


@mistake("choose_k", "one_best_k")
def stops_at_first_rise(ks: Array, errors: Array) -> object:
    """You stop when the error first rises. It can fall again later, so look at every K."""
    return at_first_rise(ks, errors)


@mistake("choose_k", "one_best_k", name="stops-at-first-rise")
def sorts_then_stops_at_first_rise(ks: Array, errors: Array) -> object:
    return at_first_rise(np.sort(ks), errors[np.argsort(ks)])


@mistake("choose_k", "several_best_ks")
def k_tie_goes_to_last(ks: Array, errors: Array) -> object:
    """When errors are equal you keep the later K. Keep the smallest."""
    return ks[errors == errors.min()][-1]


@mistake("choose_k", "several_best_ks", name="k-tie-goes-to-last")
def k_tie_goes_to_largest(ks: Array, errors: Array) -> object:
    return -choose_k(-ks, errors)


@mistake("choose_k", "several_best_ks")
def k_tie_by_list_order(ks: Array, errors: Array) -> object:
    """When errors are equal you keep the K that is listed first. `ks` is not always sorted, so
    choose the smallest of the tied Ks."""
    return ks[np.argmin(errors)]


@mistake("choose_k", "no_good_k")
def best_starts_at_zero(ks: Array, errors: Array) -> object:
    """When every error is 1, your starting value is returned, and it is not one of the Ks.
    Start from the first K, or from an error of `np.inf`."""
    return choose_k(ks, errors) if errors.min() < 1 else 0
