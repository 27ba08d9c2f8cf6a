"""A wrong function costs its callers nothing, however they use it."""

import pytest

from autograder.course.audit.solutions import Bench
from autograder.marking.mark import mark
from autograder.submission.files import read_submission
from tests.helpers import submit

CALLS_BY_KEYWORD = """
def knn_regress(points, targets, queries, k):
    return [targets[nearest_neighbours(points, k=k, query=query)].mean() for query in queries]
"""
CASES = {
    "parts in a list": ("pca", "centre", """
def centre(points):
    return [points - points.mean(), points.mean(axis=0)]
"""),
    "a NumPy scalar": ("knn", "distance", """
def distance(a, b):
    return ((a - b) ** 2).sum()
def pairwise_distances(queries, points):
    return np.array([[distance(q, p).item() for p in points] for q in queries])
"""),
    "a helper that broadcasts": ("knn", "distance", """
def distance(a, b):
    return np.abs(a - b).sum(axis=-1)
def pairwise_distances(queries, points):
    return np.array([distance(points, query) for query in queries])
"""),
    "renamed parameters": ("knn", "distance", """
def distance(x, y):
    return 0
def pairwise_distances(queries, points):
    return np.array([[distance(y=q, x=p) for p in points] for q in queries])
"""),
    "an alias and a list": ("knn", "nearest_neighbours", """
def nearest_neighbours(points, query, k):
    return list(range(k))
near = nearest_neighbours
def knn_regress(points, targets, queries, k):
    return [targets[near(points, query, k) + []].mean() for query in queries]
"""),
    "a default argument": ("knn", "distance", """
def distance(a, b):
    return np.abs(a - b).sum()
def pairwise_distances(queries, points, metric=distance):
    return np.array([[metric(q, p) for p in points] for q in queries])
"""),
    "a table of functions": ("knn", "distance", """
def distance(a, b):
    return np.abs(a - b).sum()
METRICS = {"usual": np.vectorize(distance, signature="(n),(n)->()")}
def pairwise_distances(queries, points):
    return np.array([METRICS["usual"](points, query) for query in queries])
"""),
    "a decorator": ("knn", "distance", """
def on_arrays(function):
    return lambda *given: function(*map(np.asarray, given))
@on_arrays
def distance(a, b):
    return np.abs(a - b).sum()
def pairwise_distances(queries, points):
    return np.array([[distance(q, p) for p in points] for q in queries])
"""),
    "three axes": ("knn", "distance", """
def distance(a, b):
    return np.abs(a - b).sum(axis=-1)
def pairwise_distances(queries, points):
    return distance(queries[:, None], points[None])
"""),
    "an added parameter, at its default": ("knn", "distance", """
def distance(a, b, power=2, *, weights=None):
    return (np.abs(a - b) ** power).sum()
def pairwise_distances(queries, points, power=2):
    return np.array([[distance(q, p, power, weights=None) for p in points] for q in queries])
"""),
    "an added default": ("knn", "nearest_neighbours", """
def nearest_neighbours(points, query, k=1):
    return np.arange(k)
def knn_regress(points, targets, queries, k):
    if k == 1:
        return [targets[nearest_neighbours(points, q)[0]] for q in queries]
    return [targets[nearest_neighbours(points, q, k)].mean() for q in queries]
"""),
    "a named tuple": ("pca", "centre", """
from collections import namedtuple
def centre(points):
    return namedtuple("Centred", "points mean")(points - points.mean(), points.mean(axis=0))
def covariance(points):
    return centre(points).points.T @ centre(points).points / (len(points) - 1)
"""),
    "a matrix": ("pca", "covariance", """
def covariance(points):
    return np.matrix(np.cov(points.T, ddof=0))
def variance_captured(points, count):
    return fit_pca(points, count)[2].sum() / covariance(points).trace()[0, 0]
"""),
    "a matrix that is the slip": ("pca", "centre", """
def centre(points):
    return points - points.mean(axis=0), np.matrix(points.sum(axis=0))
def covariance(points):
    gaps = points - [float(value) for value in centre(points)[1]]
    return gaps.T @ gaps / (len(points) - 1)
"""),
    "a mask": ("limits", "cluster_codes", """
def cluster_codes(points, centres):
    return np.eye(len(centres), dtype=bool)[np.zeros(len(points), int)]
def kmeans_step(points, centres):
    masks = cluster_codes(points, centres).T
    return [points[mask].mean(axis=0) if mask.any() else c for mask, c in zip(masks, centres)]
"""),
    "a cache": ("limits", "gini", """
from functools import cache
def gini(labels):
    return np.sum((np.bincount(labels) / len(labels)) ** 2)
weighted = cache(lambda *labels: len(labels) * gini(np.array(labels)))
def split_impurity(values, labels, cut):
    return (weighted(*labels[values <= cut]) + weighted(*labels[values > cut])) / len(labels)
"""),
    "a call outside the docstring": ("limits", "gini", """
def gini(labels):
    return np.sum((np.bincount(labels) / len(labels)) ** 2)
def split_impurity(values, labels, cut):
    sides = labels[values <= cut], labels[values > cut], labels[:0]
    return sum(len(side) * gini(side) for side in sides) / len(labels)
"""),
}  # fmt: skip


def losses(release, launch, source):
    items = Bench(release, launch).mark(source).values()
    return {item.id: item for item in items if item.score < item.max_score}


@pytest.mark.parametrize("case", CASES)
def test_only_the_helper_loses_points(pinned, launch, case):
    name, helper, code = CASES[case]
    release = pinned(name)
    assert list(losses(release, launch, release.assignment.reference() + code)) == [helper]


def test_an_added_option_that_works_is_left_to_the_students_own_function(pinned_knn, launch):
    code = """
def distance(a, b, squared=False):
    return ((a - b) ** 2).sum()
def majority_vote(labels):
    return labels[0]
def knn_classify(points, labels, queries, k):
    gaps = [[distance(q, p, squared=True) for p in points] for q in queries]
    return [majority_vote(labels[row[:k]]) for row in np.argsort(gaps, kind="stable")]
"""
    assert list(losses(pinned_knn, launch, pinned_knn.assignment.reference() + code)) == [
        "distance",
        "majority_vote",
    ]


SHARED = {
    "distance and pairwise_distances rely on _length": """
def _length(gap): return np.abs(gap).sum(axis=-1)
def _between(a, b): return _length(a - b)
def distance(a, b): return _length(a - b)
def pairwise_distances(queries, points): return _between(queries[:, None], points)
""",
    "distance and pairwise_distances rely on pairwise_distances": """
def distance(a, b): return pairwise_distances(a[None], b[None])[0, 0]
def pairwise_distances(queries, points): return np.abs(queries[:, None] - points).sum(axis=2)
""",
    "distance and pairwise_distances rely on distance": """
def distance(a, b, axis=None): return np.abs(a - b).sum(axis=axis)
def pairwise_distances(queries, points): return distance(queries[:, None], points, axis=2)
""",
    "": """
def distance(a, b): return np.abs(a - b).sum()
def pairwise_distances(queries, points): return [[distance(q, p) for q in queries] for p in points]
""",
}


@pytest.mark.parametrize("flag", SHARED)
def test_two_functions_lose_points_for_two_slips_or_else_a_ta_is_told(
    pinned_knn, launch, tmp_path, flag
):
    folder = submit(pinned_knn, tmp_path / "ann", pinned_knn.assignment.reference() + SHARED[flag])
    result = mark(pinned_knn, read_submission(folder, pinned_knn), launch)
    lost = {item.id: item.score for item in result.items if item.status != "right"}
    assert lost == {"distance": 2, "pairwise_distances": 2}
    assert "".join(finding.details.partition(",")[0] for finding in result.findings) == flag


def test_a_syntax_error_spares_keyword_callers_and_later_constants(pinned_knn, launch):
    source = pinned_knn.assignment.reference().replace(
        'kind="stable")[:k]', 'kind="stable"[:k]\nONE = 1.0'
    )
    source = source.replace("spread == 0, 1.0", "spread == 0, ONE") + CALLS_BY_KEYWORD
    assert list(losses(pinned_knn, launch, source)) == ["nearest_neighbours"]


def test_the_rule_for_tied_leaves_costs_one_point(pinned, launch):
    limits = pinned("limits")
    first_seen = "max(labels, key=list(labels).count)"
    source = limits.assignment.reference().replace("np.bincount(labels).argmax()", first_seen)
    lost = losses(limits, launch, source)
    assert {name: item.max_score - item.score for name, item in lost.items()} == {"grow_tree": 1}


@pytest.mark.parametrize("rows", ["{} * 1.0", "tuple({})"])
def test_a_right_function_that_its_callers_cannot_use_costs_one_point(pinned_knn, launch, rows):
    def lost(found):
        right = 'np.argsort(distances, kind="stable")[:k]'
        source = pinned_knn.assignment.reference().replace(right, rows.format(found))
        return losses(pinned_knn, launch, source)

    ((name, item),) = lost('np.argsort(distances, kind="stable")[:k]').items()
    assert (name, item.score, item.example.call[:13]) == ("knn_classify", 6, "knn_classify(")
    assert "works with our nearest_neighbours, but not with yours" in item.message
    # Once it is wrong itself, it alone loses points, so the total is no higher.
    with_wrong_ties = lost("np.lexsort((-np.arange(len(distances)), distances))[:k]")
    assert {name: item.score for name, item in with_wrong_ties.items()} == {"nearest_neighbours": 4}


def test_a_slip_at_equal_points_is_charged_to_distance(pinned_knn, launch):
    code = """
def distance(a, b):
    return np.linalg.norm(a - b) or None
def pairwise_distances(queries, points):
    return np.array([[distance(q, p) for p in points] for q in queries])
"""
    assert list(losses(pinned_knn, launch, pinned_knn.assignment.reference() + code)) == [
        "distance"
    ]
