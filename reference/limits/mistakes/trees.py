"""Known mistakes in decision trees."""

from itertools import pairwise
from typing import Any

import numpy as np

from autograder.definitions import Arguments, mistake, symptom
from reference.limits.solution import best_split, gini, grow_tree, predict_tree, split_impurity

Array = np.ndarray


@mistake("gini", "any_labels")
def gini_without_one_minus(labels: Array) -> object:
    """This is the sum of the squared shares. Subtract it from 1."""
    return 1 - gini(labels)


@mistake("gini", "any_labels", trivial=True)
def gini_without_square(labels: Array) -> object:
    """Your result is always 0, because the shares add up to 1. Square each share."""
    return 1 - np.sum(np.bincount(labels) / len(labels))


@mistake("gini", "any_labels")
def gini_on_counts(labels: Array) -> object:
    """You square the counts. Divide each count by the number of labels first."""
    return 1 - np.sum(np.bincount(labels) ** 2)


@mistake("gini", "any_labels")
def gini_squares_denominator_only(labels: Array) -> object:
    """`count / n ** 2` squares only n. Put brackets round the whole share."""
    return 1 - np.sum(np.bincount(labels) / len(labels) ** 2)


@mistake("gini", "any_labels")
def gini_two_classes_only(labels: Array) -> object:
    """2p(1 - p) is right only for two classes. Use the share of every class."""
    return 2 * np.mean(labels == labels.min()) * np.mean(labels != labels.min())


@mistake("gini", "any_labels", name="gini-two-classes-only")
def two_classes_by_the_first(labels: Array) -> object:
    return 2 * np.mean(labels == labels[0]) * np.mean(labels != labels[0])


def entropy(labels: Array) -> float:
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return float(-shares @ np.log2(shares))


@mistake("gini", "any_labels", name="entropy-not-gini")
def entropy_in_bits(labels: Array) -> object:
    """You use entropy, which is another measure of impurity. Use the Gini formula."""
    return entropy(labels)


@mistake("gini", "any_labels", name="entropy-not-gini")
def entropy_by_natural_logarithms(labels: Array) -> object:
    return entropy(labels) * np.log(2)


def both_sides(values: Array, labels: Array, threshold: float) -> tuple[float, float, float]:
    """The two impurities, and the share that goes left."""
    left = values <= threshold
    return gini(labels[left]), gini(labels[~left]), float(left.mean())


@mistake("split_impurity", "between_two_values")
def unweighted_children(values: Array, labels: Array, threshold: float) -> object:
    """The two sides count equally in your result. Weight each by its share of the points."""
    return sum(both_sides(values, labels, threshold)[:2]) / 2


@mistake("split_impurity", "between_two_values")
def summed_children(values: Array, labels: Array, threshold: float) -> object:
    """You add the two impurities. Weight each by its share of the points first."""
    return sum(both_sides(values, labels, threshold)[:2])


@mistake("split_impurity", "between_two_values")
def swapped_child_weights(values: Array, labels: Array, threshold: float) -> object:
    """Each side has the weight of the other side. Swap them."""
    left, right, share = both_sides(values, labels, threshold)
    return (1 - share) * left + share * right


@mistake("split_impurity", "between_two_values")
def same_child_twice(values: Array, labels: Array, threshold: float) -> object:
    """You use the impurity of one side twice. Look for a line that you copied."""
    return both_sides(values, labels, threshold)[1]


@mistake("split_impurity", "between_two_values", name="same-child-twice")
def left_child_twice(values: Array, labels: Array, threshold: float) -> object:
    return both_sides(values, labels, threshold)[0]


@mistake("split_impurity", "exactly_on_a_value")
def boundary_goes_right(values: Array, labels: Array, threshold: float) -> object:
    """A value that equals the threshold goes right in your code. It must go left: use `<=`."""
    return split_impurity(values, labels, threshold - 1e-6)


def halfway(values: Array) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values) if low != high]


def searched(
    points: Array, labels: Array, thresholds: Any, choose: Any = min, score: Any = split_impurity
) -> Any:
    splits = [
        (round(score(values, labels, cut), 9), feature, cut)
        for feature, values in enumerate(points.T)
        for cut in thresholds(values)
        if values.min() <= cut < values.max()
    ]
    return choose(splits, key=lambda split: split[0])[1:] if splits else None


@mistake("best_split", "one_best_split")
def picks_worst_split(points: Array, labels: Array) -> object:
    """This split has the most impurity. Choose the one with the least."""
    return searched(points, labels, lambda values: halfway(np.unique(values)), max)


@mistake("best_split", "one_best_split")
def threshold_on_data_value(points: Array, labels: Array) -> object:
    """Your threshold is one of the values. Put it halfway between two neighbouring values."""
    return searched(points, labels, np.unique)


@mistake("best_split", "one_best_split")
def midpoints_of_unsorted_values(points: Array, labels: Array) -> object:
    """You go halfway between neighbouring rows. Sort the values first."""
    return searched(points, labels, halfway)


@mistake("best_split", "one_best_split")
def midpoint_without_brackets(points: Array, labels: Array) -> object:
    """Python divides before it adds, so `a + b / 2` is not halfway. Write `(a + b) / 2`."""
    splits = [
        (split_impurity(values, labels, low + high / 2), feature, low + high / 2)
        for feature, values in enumerate(points.T)
        for low, high in pairwise(np.unique(values))
    ]
    return min(splits)[1:] if splits else None


@mistake("best_split", "one_best_split")
def threshold_grid(points: Array, labels: Array) -> object:
    """You try a fixed set of thresholds. Try the halfway point of every neighbouring pair."""
    return searched(points, labels, lambda values: np.linspace(values.min(), values.max(), 20))


@mistake("best_split", "one_best_split", name="threshold-grid")
def threshold_at_the_mean(points: Array, labels: Array) -> object:
    return searched(points, labels, lambda values: [values.mean()])


def split_entropy(values: Array, labels: Array, threshold: float) -> float:
    left = values <= threshold
    entropies = (len(side) * entropy(side) for side in (labels[left], labels[~left]))
    return float(sum(entropies))


@mistake("best_split", "one_best_split", name="entropy-not-gini")
def splits_by_entropy(points: Array, labels: Array) -> object:
    return searched(points, labels, lambda values: halfway(np.unique(values)), score=split_entropy)


@symptom("best_split", "one_best_split")
def entropy_not_gini(arguments: Arguments, actual: Any, expected: Any) -> object:
    """This is the best split by entropy, which is another measure of impurity. Use Gini."""
    points, labels = arguments
    splits = actual, splits_by_entropy.function(points, labels)
    got, least = (split_entropy(points[:, int(at)], labels, cut) for at, cut in splits)
    return np.isclose(got, least) and actual[1] in halfway(np.unique(points[:, int(actual[0])]))


@mistake("best_split", "one_best_split")
def stale_threshold(points: Array, labels: Array) -> object:
    """You return the last threshold that you tried. Store the best one when you find it."""
    split = best_split(points, labels)
    return split and (split[0], halfway(np.unique(points[:, -1]))[-1])


@mistake("best_split", "one_best_split")
def first_feature_only(points: Array, labels: Array) -> object:
    """You try only the first feature. Is your `return` inside the loop?"""
    return best_split(points[:, :1], labels)


@mistake("best_split", "nothing_to_gain")
def no_valid_split_crash(points: Array, labels: Array) -> object:
    """When every point is the same there is no split. Your code must allow for that."""
    feature, threshold = best_split(points, labels)  # type: ignore[misc]
    return feature, threshold


def if_below(limit: float, points: Array, labels: Array) -> object:
    split = best_split(points, labels)
    is_below = split and split_impurity(points[:, split[0]], labels, split[1]) < limit - 1e-12
    return split if is_below else None


@mistake("best_split", "one_best_split")
def best_starts_too_low(points: Array, labels: Array) -> object:
    """You find no split when every impurity is 0.5 or more, which can happen with three classes.
    Start your best impurity at `np.inf`."""
    return if_below(0.5, points, labels)


@mistake("best_split", "one_best_split", name="best-starts-too-low")
def at_most_a_half(points: Array, labels: Array) -> object:
    return if_below(0.5 + 1e-9, points, labels)


@mistake("best_split", "nothing_to_gain")
def needs_a_gain(points: Array, labels: Array) -> object:
    """You return None when no split lowers the impurity. Return the best split anyway, even if
    the labels are all equal. Start your best impurity at `np.inf`."""
    return if_below(gini(labels), points, labels)


@mistake("best_split", "nothing_to_gain", name="needs-a-gain")
def none_for_equal_labels(points: Array, labels: Array) -> object:
    return best_split(points, labels) if len(set(labels)) > 1 else None


@mistake("best_split", "awkward_values")
def constant_feature_ends_search(points: Array, labels: Array) -> object:
    """You give up at a feature whose values are all equal. Go on to the next feature."""
    varied = int(np.cumprod(np.ptp(points, axis=0) > 0).sum())
    return best_split(points[:, :varied], labels)


@mistake("best_split", "awkward_values")
def threshold_zero_is_falsy(points: Array, labels: Array) -> object:
    """You lose a threshold of 0, because `if 0` is false. Ask `is None` instead."""
    split = best_split(points, labels)
    return split if split and split[1] else None


def grown(points: Array, labels: Array, depth: int, flaw: str) -> Any:
    is_pure = len(set(labels)) == 1 and flaw != "splits pure groups"
    split = None if depth == 0 or is_pure else best_split(points, labels)
    if split and flaw == "needs a gain":
        gain = gini(labels) - split_impurity(points[:, split[0]], labels, split[1])
        split = split if gain > 1e-12 else None
    if split is None:
        leaves = {
            "ignores counts": labels.min(),
            "first of a tie": max(labels, key=list(labels).count),
            "largest of a tie": max(sorted(labels, reverse=True), key=list(labels).count),
        }
        return leaves.get(flaw, grow_tree(points, labels, 0))
    left = points[:, split[0]] <= split[1]
    right_depth = 0 if flaw == "grows only left" else depth - 1
    return (
        *split,
        grown(points[left], labels[left], depth - 1, flaw),
        grown(points[~left], labels[~left], right_depth, flaw),
    )


@mistake("grow_tree", "one_best_tree")
def depth_off_by_one(points: Array, labels: Array, max_depth: int) -> object:
    """Your tree is one level too deep. When `max_depth` is 0, make a leaf."""
    return grow_tree(points, labels, max_depth + 1)


@mistake("grow_tree", "one_best_tree")
def depth_never_increases(points: Array, labels: Array, max_depth: int) -> object:
    """The depth limit never stops your tree. Give each side `max_depth - 1`."""
    return grow_tree(points, labels, 99 if max_depth else 0)


@mistake("grow_tree", "one_best_tree")
def splits_pure_node(points: Array, labels: Array, max_depth: int) -> object:
    """You split a group whose labels are all equal. Make it a leaf."""
    return grown(points, labels, max_depth, "splits pure groups")


@mistake("grow_tree", "one_best_tree")
def grows_one_child(points: Array, labels: Array, max_depth: int) -> object:
    """Only the left side grows. Grow a tree on the right side too."""
    return grown(points, labels, max_depth, "grows only left")


@mistake("grow_tree", "one_best_tree")
def leaf_votes_on_unique_labels(points: Array, labels: Array, max_depth: int) -> object:
    """Your leaves always take the smallest label. Count the labels, with their repeats."""
    return grown(points, labels, max_depth, "ignores counts")


@mistake("grow_tree", "equal_points", name="no-valid-split-crash")
def assumes_a_split(points: Array, labels: Array, max_depth: int) -> object:
    if max_depth and len(set(labels)) > 1 and best_split(points, labels) is None:
        raise TypeError("cannot unpack non-iterable NoneType object")
    return grow_tree(points, labels, max_depth)


@mistake("grow_tree", "equal_points")
def tie_goes_to_first_seen(points: Array, labels: Array, max_depth: int) -> object:
    """Of tied labels, your leaf takes the one that comes first, as `Counter.most_common` does.
    Take the smallest."""
    return grown(points, labels, max_depth, "first of a tie")


@mistake("grow_tree", "equal_points", name="tie-goes-to-largest")
def leaf_tie_goes_to_largest(points: Array, labels: Array, max_depth: int) -> object:
    """Of tied labels, your leaf takes the largest. Take the smallest."""
    return grown(points, labels, max_depth, "largest of a tie")


@mistake("grow_tree", "splits_without_a_gain")
def stops_at_zero_gain(points: Array, labels: Array, max_depth: int) -> object:
    """You stop when no split lowers the impurity. Two splits together may, so go on."""
    return grown(points, labels, max_depth, "needs a gain")


def altered(tree: Any, change: Any) -> Any:
    if not isinstance(tree, tuple):
        return tree
    return change(*tree[:2], altered(tree[2], change), altered(tree[3], change))


@mistake("predict_tree", "follows_the_questions")
def sides_swapped(tree: Any, points: Array) -> object:
    """Small values go right in your code. They must go left."""
    return predict_tree(altered(tree, lambda at, cut, left, right: (at, cut, right, left)), points)


@mistake("predict_tree", "follows_the_questions", name="first-feature-only")
def always_asks_the_first_feature(tree: Any, points: Array) -> object:
    """You always look at the first feature. Use the feature that the node names."""
    return predict_tree(altered(tree, lambda at, *rest: (0, *rest)), points)


@mistake("predict_tree", "follows_the_questions")
def row_for_column(tree: Any, points: Array) -> object:
    """`points[feature]` is a row, which is one point. The column is `points[:, feature]`."""
    if not isinstance(tree, tuple):
        return np.full(len(points), tree)
    sides = (predict_tree(side, points) for side in tree[2:])
    return np.where(points[tree[0]] <= tree[1], *sides)


@mistake("predict_tree", "follows_the_questions")
def leaf_zero_is_falsy(tree: Any, points: Array) -> object:
    """Your code fails at a leaf whose label is 0, because `if 0` is false. Ask whether the tree
    is a tuple instead."""
    return [label or label[0] for label in predict_tree(tree, points).tolist()]


@mistake("predict_tree", "follows_the_questions")
def assumes_a_node(tree: Any, points: Array) -> object:
    """Your code fails when the whole tree is just one leaf. Check for a leaf first."""
    return predict_tree(tuple(tree), points)


@mistake("predict_tree", "exactly_on_a_threshold", name="boundary-goes-right")
def predicts_with_less_than(tree: Any, points: Array) -> object:
    return predict_tree(tree, points + 1e-6)
