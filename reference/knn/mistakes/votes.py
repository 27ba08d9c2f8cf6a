"""Known mistakes in `vote_fractions` and `majority_vote`."""

from collections import Counter

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import (
    majority_vote,
    vote_fractions,
)

Array = np.ndarray


def counted(labels: Array, classes: Array) -> Array:
    return np.asarray((labels == classes[:, None]).sum(axis=1))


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


@mistake("vote_fractions", "every_class_has_votes", trivial=True)
def floor_division(labels: Array, classes: Array) -> object:
    """The decimals are lost. Use `/` instead of `//`, and store the shares as floats."""
    return counted(labels, classes) // len(labels)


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
