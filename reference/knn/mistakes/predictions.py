"""Known mistakes in `knn_classify` and `knn_regress`."""

from collections import Counter

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import (
    knn_classify,
    knn_regress,
    majority_vote,
    pairwise_distances,
)

Array = np.ndarray


def ranked(points: Array, queries: Array) -> Array:
    return np.argsort(pairwise_distances(queries, points), axis=1, kind="stable")


def winners(votes: Array) -> list[int]:
    return [majority_vote(row) for row in votes]


@mistake("knn_classify", "no_ties", trivial=True)
def whole_training_set_vote(points: Array, labels: Array, queries: Array, k: int) -> object:
    """Every training point votes. Only the K nearest points of each query should."""
    return knn_classify(points, labels, queries, len(points))


@mistake("knn_classify", "no_ties", trivial=True)
def labels_not_reordered(points: Array, labels: Array, queries: Array, k: int) -> object:
    """You use the first K rows of the table. Use the rows of the K nearest points."""
    return [majority_vote(labels[:k])] * len(queries)


@mistake("knn_classify", "no_ties")
def distance_weighted_vote(points: Array, labels: Array, queries: Array, k: int) -> object:
    """Nearer points have more weight in your vote. That is a real method, but here each of the
    K neighbours has exactly one vote."""
    weights = 1 / (pairwise_distances(queries, points) + 1e-12)
    rows = ranked(points, queries)[:, :k]
    return [np.bincount(labels[r], w[r]).argmax() for r, w in zip(rows, weights, strict=True)]


@mistake("knn_classify", "no_ties", name="nearest-only")
def classifies_by_the_nearest(points: Array, labels: Array, queries: Array, k: int) -> object:
    return labels[ranked(points, queries)[:, 0]]


@mistake("knn_classify", "no_ties", name="k-ignored")
def classifies_by_three(points: Array, labels: Array, queries: Array, k: int) -> object:
    return knn_classify(points, labels, queries, 3)


@mistake("knn_classify", "no_ties", name="skips-nearest")
def classifies_without_the_nearest(points: Array, labels: Array, queries: Array, k: int) -> object:
    return winners(labels[ranked(points, queries)[:, 1 : k + 1]])


@mistake("knn_classify", "no_ties", name="farthest-first")
def classifies_by_the_farthest(points: Array, labels: Array, queries: Array, k: int) -> object:
    return winners(labels[ranked(points, queries)[:, -k:]])


@mistake("knn_classify", "no_ties", name="one-too-many")
def classifies_by_one_more(points: Array, labels: Array, queries: Array, k: int) -> object:
    return knn_classify(points, labels, queries, k + 1)


@mistake("knn_classify", "no_ties", name="sorts-wrong-axis")
def sorts_across_queries(points: Array, labels: Array, queries: Array, k: int) -> object:
    rows = np.argsort(pairwise_distances(queries, points), axis=0, kind="stable")
    return winners(labels[rows[:, :k]])


@mistake("knn_classify", "no_ties")
def votes_on_indices(points: Array, labels: Array, queries: Array, k: int) -> object:
    """The neighbours' indices are voting. Look up their labels first."""
    return winners(ranked(points, queries)[:, :k])


@mistake("knn_classify", "tied_neighbours")
def distance_tie_by_label(points: Array, labels: Array, queries: Array, k: int) -> object:
    """At equal distances you prefer the smaller label, as sorting (distance, label) pairs does.
    Prefer the lower index."""
    rows = [np.lexsort((labels, row))[:k] for row in pairwise_distances(queries, points)]
    return winners(labels[np.array(rows)])


@mistake("knn_classify", "tied_neighbours")
def includes_all_tied(points: Array, labels: Array, queries: Array, k: int) -> object:
    """Every point that is as near as the Kth one votes. Exactly K points should vote."""
    table = pairwise_distances(queries, points)
    return [majority_vote(labels[row <= np.sort(row)[k - 1]]) for row in table]


@mistake("knn_classify", "tied_neighbours", name="distance-tie-order")
def classifies_with_unstable_sort(points: Array, labels: Array, queries: Array, k: int) -> object:
    return winners(labels[np.argsort(pairwise_distances(queries, points), axis=1)[:, :k]])


@mistake("knn_classify", "tied_votes", name="tie-goes-to-nearest")
def classifies_ties_by_nearest(points: Array, labels: Array, queries: Array, k: int) -> object:
    return [Counter(row).most_common(1)[0][0] for row in labels[ranked(points, queries)[:, :k]]]


@mistake("knn_classify", "tied_votes", name="tie-goes-to-largest")
def classifies_ties_by_largest(points: Array, labels: Array, queries: Array, k: int) -> object:
    return -knn_classify(points, -labels, queries, k)


@mistake("knn_classify", "tied_votes", name="tie-winner-not-among-tied")
def classifies_ties_by_least(points: Array, labels: Array, queries: Array, k: int) -> object:
    found = []
    for near in labels[ranked(points, queries)[:, :k]]:
        counts = np.bincount(near)
        found.append(near.min() if np.sum(counts == counts.max()) > 1 else counts.argmax())
    return found


@mistake("knn_regress", "decimal_targets")
def sum_not_mean(points: Array, targets: Array, queries: Array, k: int) -> object:
    """This is the sum of the K targets. Divide it by K."""
    return k * knn_regress(points, targets, queries, k)


@mistake("knn_regress", "decimal_targets")
def divides_by_n(points: Array, targets: Array, queries: Array, k: int) -> object:
    """You divide by the number of training points. Divide by K, the number of neighbours."""
    return k * knn_regress(points, targets, queries, k) / len(points)


@mistake("knn_regress", "decimal_targets")
def median_not_mean(points: Array, targets: Array, queries: Array, k: int) -> object:
    """This is the median of the K targets. Take their mean."""
    return np.median(targets[ranked(points, queries)[:, :k]], axis=1)


@mistake("knn_regress", "decimal_targets")
def votes_on_targets(points: Array, targets: Array, queries: Array, k: int) -> object:
    """You hold a vote, as for classes. Targets are amounts, so take their mean."""
    return knn_classify(points, targets, queries, k)


@mistake("knn_regress", "decimal_targets", name="votes-on-targets")
def votes_and_keeps_decimals(points: Array, targets: Array, queries: Array, k: int) -> object:
    rows = targets[ranked(points, queries)[:, :k]]
    return [max(sorted(row), key=list(row).count) for row in rows]


@mistake("knn_regress", "whole_number_targets")
def integer_predictions(points: Array, targets: Array, queries: Array, k: int) -> object:
    """The means are stored in an array of whole numbers, which cuts off their decimals.
    Make the result array with `dtype=float`."""
    return knn_regress(points, targets, queries, k).astype(targets.dtype)


@mistake("knn_regress", "decimal_targets")
def averages_distances(points: Array, targets: Array, queries: Array, k: int) -> object:
    """This is the mean distance to the neighbours. Take the mean of their targets."""
    return np.sort(pairwise_distances(queries, points), axis=1)[:, :k].mean(axis=1)


@mistake("knn_regress", "decimal_targets")
def weighted_mean(points: Array, targets: Array, queries: Array, k: int) -> object:
    """Nearer points have more weight in your mean. That is a real method, but here all K
    neighbours count equally."""
    weights = 1 / (np.sort(pairwise_distances(queries, points), axis=1)[:, :k] + 1e-12)
    return np.average(targets[ranked(points, queries)[:, :k]], axis=1, weights=weights)


@mistake("knn_regress", "decimal_targets")
def mean_over_all_queries(points: Array, targets: Array, queries: Array, k: int) -> object:
    """You return one mean for all the queries together. Give `mean` an `axis`."""
    return knn_regress(points, targets, queries, k).mean()


@mistake("knn_regress", "decimal_targets")
def mean_across_queries(points: Array, targets: Array, queries: Array, k: int) -> object:
    """The mean is along the wrong axis. Take it within the K targets of each query."""
    return targets[ranked(points, queries)[:, :k]].mean(axis=0)


@mistake("knn_regress", "decimal_targets", name="labels-not-reordered", trivial=True)
def averages_the_first_rows(points: Array, targets: Array, queries: Array, k: int) -> object:
    return [targets[:k].mean()] * len(queries)


@mistake("knn_regress", "tied_for_last_place", name="distance-tie-order")
def regresses_with_unstable_sort(points: Array, targets: Array, queries: Array, k: int) -> object:
    return targets[np.argsort(pairwise_distances(queries, points), axis=1)[:, :k]].mean(axis=1)


@mistake("knn_regress", "tied_for_last_place", name="includes-all-tied")
def averages_all_tied(points: Array, targets: Array, queries: Array, k: int) -> object:
    table = pairwise_distances(queries, points)
    return [targets[row <= np.sort(row)[k - 1]].mean() for row in table]


@mistake("knn_regress", "decimal_targets", name="floor-division")
def divides_downwards(points: Array, targets: Array, queries: Array, k: int) -> object:
    """The decimals are lost. Use `/` instead of `//`."""
    return targets[ranked(points, queries)[:, :k]].sum(axis=1) // k
