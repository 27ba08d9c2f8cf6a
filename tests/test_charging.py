"""One slip costs one function, however its callers use it. And slips that fit any function."""

import pytest

from autograder.audit.code import Bench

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
}  # fmt: skip


def losses(release, launch, source):
    items = Bench(release, launch).mark(source).values()
    return {item.id: item for item in items if item.score < item.max_score}


@pytest.mark.parametrize("case", CASES)
def test_only_the_helper_loses_points(released, launch, case):
    name, helper, code = CASES[case]
    release = released(name)
    assert list(losses(release, launch, release.code.reference() + code)) == [helper]


def test_a_syntax_error_spares_keyword_callers_and_later_constants(knn, launch):
    source = knn.code.reference().replace('kind="stable")[:k]', 'kind="stable"[:k]\nONE = 1.0')
    source = source.replace("spread == 0, 1.0", "spread == 0, ONE") + CALLS_BY_KEYWORD
    assert list(losses(knn, launch, source)) == ["nearest_neighbours"]


def test_a_tie_rule_that_is_broken_twice_is_charged_once(knn, launch):
    code = """
from collections import Counter
def majority_vote(labels):
    return Counter(labels).most_common(1)[0][0]
def knn_classify(points, labels, queries, k):
    return [Counter(labels[nearest_neighbours(points, q, k)]).most_common(1)[0][0] for q in queries]
"""
    lost = losses(knn, launch, knn.code.reference() + code)
    assert {name: item.score for name, item in lost.items()} == {"majority_vote": 3}


@pytest.mark.parametrize(
    ("result", "name"),
    [("z.round(3)", "rounded-result"), ("z[..., None]", "wrong-shape"), ("z * 1.1 + 3", None)],
)
def test_rounded_and_reshaped_results_are_named_and_others_are_not(knn, launch, result, name):
    code = f"\ndef normalise(x, mean, scale):\n    z = (x - mean) / scale\n    return {result}\n"
    item = losses(knn, launch, knn.code.reference() + code)["normalise"]
    assert (item.mistake, item.score > 0) == (name, name is not None)
    assert item.example.call.startswith("normalise(np.array(")
