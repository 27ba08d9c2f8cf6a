"""Known mistakes in the votes, in `knn_classify` and in `knn_regress`."""

from collections import Counter

import numpy as np

from autograder.definitions.checks import mistake
from reference.knn.solution import (
    knn_classify,
    knn_regress,
    majority_vote,
    pairwise_distances,
    vote_fractions,
)

Array = np.ndarray


def counted(labels: Array, classes: Array) -> Array:
    return np.asarray((labels == classes[:, None]).sum(axis=1))


def ranked(points: Array, queries: Array) -> Array:
    return np.argsort(pairwise_distances(queries, points), axis=1, kind="stable")


def winners(votes: Array) -> list[int]:
    return [majority_vote(row) for row in votes]


@mistake("vote_fractions", "every_class_has_votes")
def count_not_fraction(labels: Array, classes: Array) -> object:
    """These are counts. Multiply each by 1/K to make it a share, so that they add up to 1."""
    return counted(labels, classes)


@mistake("vote_fractions", "every_class_has_votes")
def divides_by_class_count(labels: Array, classes: Array) -> object:
    """You divide by the number of classes. Divide by K, the number of labels."""
    return counted(labels, classes) / len(classes)


@mistake("vote_fractions", "every_class_has_votes")
def divides_by_k_minus_one(labels: Array, classes: Array) -> object:
    """You divide by K - 1. A share divides by K, the number of labels."""
    return counted(labels, classes) / (len(labels) - 1)


@mistake("vote_fractions", "every_class_has_votes")
def percent_not_fraction(labels: Array, classes: Array) -> object:
    """This is in per cent. Give a share between 0 and 1."""
    return 100 * vote_fractions(labels, classes)


@mistake("vote_fractions", "every_class_has_votes")
def floor_division(labels: Array, classes: Array) -> object:
    """The decimals are lost. Use `/` instead of `//`, and store the shares as floats."""
    return counted(labels, classes) // len(labels)


@mistake("vote_fractions", "every_class_has_votes")
def rounded_fractions(labels: Array, classes: Array) -> object:
    """The result is rounded. Return it with all its digits."""
    return vote_fractions(labels, classes).round(2)


@mistake("vote_fractions", "classes_as_given")
def absent_class_dropped(labels: Array, classes: Array) -> object:
    """A class with no votes is missing. Go through `classes`, and give each one a share."""
    return np.unique(labels, return_counts=True)[1] / len(labels)


@mistake("vote_fractions", "classes_as_given", name="absent-class-dropped")
def skips_classes_without_votes(labels: Array, classes: Array) -> object:
    return [share for share in vote_fractions(labels, classes) if share]


@mistake("vote_fractions", "classes_as_given", name="absent-class-dropped")
def bincount_too_short(labels: Array, classes: Array) -> object:
    return np.bincount(labels)[classes] / len(labels)


@mistake("vote_fractions", "every_class_has_votes")
def labels_as_positions(labels: Array, classes: Array) -> object:
    """You give a share for 0, 1, 2 and so on. Give one for each entry of `classes` instead."""
    return np.bincount(labels, minlength=len(classes)) / len(labels)


@mistake("vote_fractions", "every_class_has_votes")
def first_seen_class_order(labels: Array, classes: Array) -> object:
    """The shares are in the order in which the labels appear. Use the order of `classes`."""
    return [count / len(labels) for count in Counter(labels).values()]


@mistake("vote_fractions", "classes_as_given")
def sorts_the_classes(labels: Array, classes: Array) -> object:
    """You sort the classes. Keep them in the order that you are given."""
    return vote_fractions(labels, np.sort(classes))


@mistake("majority_vote", "one_winner", trivial=True)
def largest_label_wins(labels: Array) -> object:
    """You return the largest label. Return the label that has the largest count."""
    return max(labels)


@mistake("majority_vote", "one_winner")
def position_not_label(labels: Array) -> object:
    """You return the position of the largest count. Return the label at that position."""
    return np.argmax(np.unique(labels, return_counts=True)[1])


@mistake("majority_vote", "one_winner")
def position_into_neighbour_list(labels: Array) -> object:
    """The position of the largest count is a position among the different classes. You use it
    to index `labels`, which is another list."""
    return labels[np.argmax(np.unique(labels, return_counts=True)[1])]


@mistake("majority_vote", "one_winner")
def returns_winning_count(labels: Array) -> object:
    """You return how many votes the winner has. Return its label."""
    return np.bincount(labels).max()


@mistake("majority_vote", "one_winner")
def returns_label_count_pair(labels: Array) -> object:
    """You return the label together with its count. Return only the label."""
    return Counter(labels).most_common(1)[0]


@mistake("majority_vote", "one_winner")
def averages_class_labels(labels: Array) -> object:
    """You take the mean of the labels. Labels are names, not amounts, so count them."""
    return round(np.mean(labels))


@mistake("majority_vote", "one_winner", name="averages-class-labels")
def cuts_off_the_mean_label(labels: Array) -> object:
    return int(np.mean(labels))


@mistake("majority_vote", "one_winner")
def minority_wins(labels: Array) -> object:
    """You return the rarest label. Look for the largest count, not the smallest."""
    return min(np.unique(labels), key=list(labels).count)


@mistake("majority_vote", "one_winner")
def needs_absolute_majority(labels: Array) -> object:
    """The winner does not need more than half of the votes. It needs more than any other label."""
    winner = majority_vote(labels)
    return winner if np.mean(labels == winner) > 0.5 else 0


@mistake("majority_vote", "one_winner", name="needs-absolute-majority")
def falls_back_to_the_smallest(labels: Array) -> object:
    winner = majority_vote(labels)
    return winner if np.mean(labels == winner) > 0.5 else labels.min()


@mistake("majority_vote", "one_winner", trivial=True)
def nearest_only(labels: Array) -> object:
    """Only the first neighbour counts in your result. Let all K of them vote."""
    return labels[0]


@mistake("majority_vote", "tied_labels")
def tie_goes_to_nearest(labels: Array) -> object:
    """In a tie you return the label that comes first in the list.
    Return the smallest of the tied labels."""
    return Counter(labels).most_common(1)[0][0]


@mistake("majority_vote", "tied_labels")
def tie_goes_to_largest(labels: Array) -> object:
    """In a tie you return the largest label. Return the smallest of the tied labels."""
    return -majority_vote(-labels)


@mistake("majority_vote", "tied_labels")
def tie_by_set_order(labels: Array) -> object:
    """A `set` is not sorted, so your ties follow no rule. Return the smallest tied label."""
    return max(set(labels), key=list(labels).count)


@mistake("majority_vote", "tied_labels")
def tie_winner_not_among_tied(labels: Array) -> object:
    """In a tie you return the smallest of all the labels. Choose only among those that tied."""
    counts = np.bincount(labels)
    return labels.min() if np.sum(counts == counts.max()) > 1 else counts.argmax()


@mistake("knn_classify", "no_ties")
def whole_training_set_vote(points: Array, labels: Array, queries: Array, k: int) -> object:
    """Every training point votes. Only the K nearest points of each query should."""
    return knn_classify(points, labels, queries, len(points))


@mistake("knn_classify", "no_ties")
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


@mistake("knn_regress", "decimal_targets", name="labels-not-reordered")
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
