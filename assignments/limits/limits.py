"""Where simple learners fail. Replace each `raise NotImplementedError` with your own code.

These things are true for every function:

- Tables and lists are NumPy arrays, and none is empty. A table has one row for each point.
- An array holds decimals (float64) or whole numbers (int64). The checks use numbers between
  -1000 and 1000.
- Labels are whole numbers from 0 to 999. They are not always 0, 1, 2.
- `chances[i, c]` is the chance of class c when the input is i. Each row adds up to 1.
- `weights[i]` is the chance that the input is i. The weights add up to 1.
- A rule for ties in one function holds in the later functions too.
- Do not change the arrays that you are given, and do not round your results.
- You may return a list instead of an array, and you may call your earlier functions.
"""

from typing import Any

import numpy as np


def bayes_classify(chances: np.ndarray) -> np.ndarray:
    """Return the likeliest class for each input. Of equally likely classes, return the smallest.

    >>> bayes_classify(np.array([[0.2, 0.8], [0.5, 0.5]]))
    array([1, 0])
    """
    raise NotImplementedError


def bayes_error(weights: np.ndarray, chances: np.ndarray) -> float:
    """Return the chance that the Bayes classifier is wrong. There may be many classes.

    >>> bayes_error(np.array([0.75, 0.25]), np.array([[0.2, 0.8], [0.6, 0.4]]))
    0.25
    """
    raise NotImplementedError


def one_nn_limit(weights: np.ndarray, chances: np.ndarray) -> float:
    """Return the error of 1-NN with endless training data. There may be many classes.

    This is the chance that two labels, drawn separately for the same input, are different.

    >>> one_nn_limit(np.array([0.75, 0.25]), np.array([[0.2, 0.8], [0.6, 0.4]]))
    0.36
    """
    raise NotImplementedError


def pooled_chances(inputs: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Estimate the table `chances`, by letting all the examples with the same input vote.

    Example j has the input `inputs[j]` and the class `classes[j]`. Both are numbered from 0.
    Every input up to the largest appears at least once, and so does every class.

    >>> pooled_chances(np.array([0, 1, 0, 0, 0]), np.array([1, 0, 1, 0, 1]))
    array([[0.25, 0.75],
           [1.  , 0.  ]])
    """
    raise NotImplementedError


def nearest_to_farthest(points: np.ndarray, query: np.ndarray) -> float:
    """Return the distance from the query to its nearest point, divided by that to its farthest.

    Distances are Euclidean. At least one point is different from the query.

    >>> nearest_to_farthest(np.array([[4, 5], [1, 2], [3, 1]]), np.array([1, 1]))
    0.2
    """
    raise NotImplementedError


def gini(labels: np.ndarray) -> float:
    """Return the Gini impurity: 1 minus the sum of the squared share of each class.

    >>> gini(np.array([7, 7, 7, 2]))
    0.375
    """
    raise NotImplementedError


def split_impurity(values: np.ndarray, labels: np.ndarray, threshold: float) -> float:
    """Return the mean Gini impurity of the two sides of a split, weighted by their sizes.

    `values` is one feature. A value that is less than or equal to `threshold` goes left, and the
    others go right. Neither side is empty.

    >>> split_impurity(np.array([1, 2, 3, 4, 5]), np.array([7, 7, 7, 7, 2]), 3.0)
    0.2
    """
    raise NotImplementedError


def best_split(points: np.ndarray, labels: np.ndarray) -> tuple[int, float] | None:
    """Return `(feature, threshold)` for the split with the least `split_impurity`.

    Try every feature (column). Its thresholds are halfway between neighbouring values, after
    they are sorted and repeats are removed. If several splits are equally good, any of them is
    right. Return a split even if it does not lower the impurity. Return None only if there is no
    threshold at all, because every point is the same.

    >>> best_split(np.array([[1, 9], [2, 4], [3, 7]]), np.array([5, 8, 5]))
    (1, 5.5)
    """
    raise NotImplementedError


def grow_tree(points: np.ndarray, labels: np.ndarray, max_depth: int) -> Any:
    """Return a decision tree that asks at most `max_depth` questions on the way to a leaf.

    A tree is either a leaf or a node. A leaf is just a label. A node is a tuple
    `(feature, threshold, left, right)`, where `left` and `right` are trees.

    Make a leaf if `max_depth` is 0, or all the labels are equal, or there is no split. Its label
    is the commonest; of tied labels, the smallest. Otherwise always make a node from a best
    split, even if both sides end up with the same label, and grow a tree on each side.

    >>> grow_tree(np.array([[1], [2], [4], [6], [8]]), np.array([5, 5, 8, 8, 3]), 2)
    (0, 3.0, 5, (0, 7.0, 8, 3))
    """
    raise NotImplementedError


def predict_tree(tree: Any, points: np.ndarray) -> np.ndarray:
    """Return one label for each point, from a tree in the form that `grow_tree` describes.

    At a node, go left if the point's feature is less than or equal to the threshold.
    To tell a node from a leaf, use `isinstance(tree, (tuple, list))`. That works even if your
    `grow_tree` makes lists. Do not ask for `int`: a label is not always a Python int.

    >>> predict_tree((0, 3.0, 5, (0, 7.0, 8, 3)), np.array([[3], [9]]))
    array([5, 3])
    """
    raise NotImplementedError


def cluster_codes(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return one-hot codes, with one row for each point and one column for each centre.

    Each row has a 1 for the nearest centre (by Euclidean distance), and 0 for the others.
    If centres are equally near, the first of them gets the 1.

    >>> cluster_codes(np.array([[0], [9], [5]]), np.array([[8], [2]]))
    array([[0, 1],
           [1, 0],
           [1, 0]])
    """
    raise NotImplementedError


def kmeans_step(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the new centres: each is the mean of the points that are nearest to the old one.

    Do just one step. A centre that has no points stays where it is.

    >>> kmeans_step(np.array([[0], [9], [6]]), np.array([[8], [2], [50]]))
    array([[ 7.5],
           [ 0. ],
           [50. ]])
    """
    raise NotImplementedError
