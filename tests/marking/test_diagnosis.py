"""Mistakes that no author listed. `knn` is the stored course, with a ladder drawn for it."""

import pytest

from autograder.course.release.public import as_students_have_it
from tests.helpers import losses, marked_code

VOTE_ON_TWO_FEATURES = """
def knn_classify(points, labels, queries, k):
    gaps = np.hypot(queries[:, :1] - points[:, 0], queries[:, 1:2] - points[:, 1])
    return labels[np.argsort(gaps)[:, :k]].mean(axis=1) > 0.5
"""
EARLY_RETURN = """
def knn_regress(points, targets, queries, k):
    means = []
    for query in queries:
        means.append(targets[nearest_neighbours(points, query, k)].mean())
        return means
"""
# The code, what it loses, and part of its diagnosis.
CASES = {
    "transposed": ("def normalise(x, m, s): return ((x - m) / s).T", 2, "transposed"),
    "reversed": (
        "def vote_fractions(x, classes): return [np.mean(x == c) for c in classes[::-1]]",
        2, "in reverse order",
    ),
    "scaled": ("def normalise(x, m, s): return (x - m) / s / len(x)", 2, "by `len(points)`"),
    "off by one": ("def choose_k(ks, e): return min(zip(e, ks))[1] - 1", 2, "1 less than"),
    "one part": (
        "def fit_normaliser(x): return -x.mean(axis=0), np.where(np.ptp(x, 0), x.std(0), 1)",
        2, "`result[0]` is the right one with its sign changed",
    ),
    "two at once": (
        "def pairwise_distances(q, p): return np.abs(p[:, None] - q).sum(axis=2)",
        3, "second slip too. The result is the right one transposed",
    ),
    "a column left out": (
        "def pairwise_distances(q, p): return np.linalg.norm((q[:, None] - p)[..., 1:], axis=2)",
        2, "leaves out the first column",
    ),
    "an earlier function's mistake": (
        "def knn_regress(x, y, qs, k):\n"
        "    return [y[np.abs(x - q).sum(1).argsort(kind='stable')[:k]].mean() for q in qs]",
        2, "This adds the sizes of the gaps",
    ),
    "a return inside a loop": (EARLY_RETURN, 2, "indent that line one step less"),
    "a missing import": ("def distance(a, b): return math.dist(a, b)", 2, "add `import math`"),
    "only the textbook case": (VOTE_ON_TWO_FEATURES, 5, "right on our simplest calls"),
    "a default that grows": (
        "def distance(a, b, gaps=[]):\n    gaps += list(a - b)\n    return np.linalg.norm(gaps)",
        2, "keeps something from earlier calls",
    ),
    "in the wrong order": (
        "def nearest_neighbours(x, q, k):\n"
        "    return sorted(np.linalg.norm(x - q, axis=1).argsort(kind='stable')[:k], key=np.sin)",
        2, "has the right numbers, in the wrong order",
    ),
    "a constant by a slip": (
        "def error_rate(a, b): return np.mean([x is not y for x, y in zip(a, b)])", 1, "x != y",
    ),
    "luck": ("def error_rate(a, b): return np.random.rand()", 3, "or it uses random numbers"),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_what_it_costs_and_what_is_said(knn, launch, case):
    code, lost, phrase = CASES[case]
    items = marked_code(knn, launch, code)
    ((name, points),) = losses(items).items()
    assert points == lost
    assert phrase in items[name].diagnosis


def test_before_the_deadline_the_line_is_shown_but_not_the_mend(knn, launch):
    item = marked_code(as_students_have_it(knn), launch, EARLY_RETURN)["knn_regress"]
    assert item.traceback == (f"line {item.line}: return means",)
    assert f"One small change to line {item.line}" in item.message and "indent" not in item.message


def test_code_that_does_no_work_earns_nothing_even_if_it_looks_like_a_mistake(knn, launch):
    """With one total for each row, right code would also pick the first K rows."""
    code = """
def pairwise_distances(q, p): return [[np.linalg.norm(each - p)] * len(p) for each in q]
def nearest_neighbours(points, query, k): return range(k)
def majority_vote(labels): return labels[-1]
def knn_classify(points, labels, queries, k): return [majority_vote(labels[:k])] * len(queries)
def knn_regress(points, targets, queries, k): return [targets[:k].mean()] * len(queries)
def choose_k(ks, errors): return ks[1 % len(ks)]
"""
    items = marked_code(knn, launch, code)
    assert {name: items[name].score for name in losses(items)} == {
        "pairwise_distances": 2,
        "nearest_neighbours": 0,
        "majority_vote": 0,
        "knn_classify": 0,
        "knn_regress": 0,
        "choose_k": 0,
    }


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        ("pca", "def covariance(x):\n    x = centre(x)\n    return x.T @ x", "Unpack them"),
        ("knn", "def error_rate(a, b):\n    distance = distance(a, b)", "same name as a function"),
        ("knn", "def distance(a, b): return np.sqrt(sum((a - b) ^ 2))", "`^`"),
        ("pca", "def centre(x):\n    m = x.mean(axis=0)\n    x -= m\n    return x, m", "`x -= y`"),
        ("pca", "def encode(x, m, rows):\n    x -= m\n    return x @ rows.T", "`x -= y`"),
    ],
)
def test_a_common_error_gets_its_hint_once(pinned, launch, name, code, hint):
    items = marked_code(pinned(name), launch, code)
    (function,) = losses(items)
    assert items[function].message.count(hint) == 1


def test_the_refused_library_that_is_named_is_the_one_that_cost_points(pinned_knn, launch):
    code = "import pandas\nimport scipy\ndef distance(a, b): return scipy.linalg.norm(a - b)"
    item = marked_code(pinned_knn, launch, code)["distance"]
    assert "scipy is not one of your files" in item.diagnosis and "pandas" not in item.message


def test_an_edit_that_never_ends_costs_nothing(pinned_knn, launch):
    code = """
def distance(a, b):
    total, at = 1, 0
    while at < len(a):
        total += (a[at] - b[at]) ** 2 * 3
        at += 1
    return total**0.5
"""
    items = marked_code(pinned_knn, launch, code)
    assert (losses(items), items["distance"].status) == ({"distance": 4}, "wrong")


def test_a_helpers_slip_is_charged_once_and_a_later_functions_own_still_counts(pinned, launch):
    code = """
def column_of_means(table): return table.mean(axis=1).reshape(4, 1)
def centre(x): return (x.T - column_of_means(x.T)).T, column_of_means(x.T).ravel()
def covariance(x):
    gaps = x.T - column_of_means(x.T)
    return gaps @ gaps.T / (len(x) - LESS)
"""
    assert losses(marked_code(pinned("pca"), launch, f"LESS = 1{code}")) == {"centre": 2}
    items = marked_code(pinned("pca"), launch, f"LESS = 0{code}")
    assert losses(items) == {"centre": 2, "covariance": 3} and items["covariance"].mistake


def test_an_argument_is_not_called_unused_where_only_its_counts_matter(pinned, launch):
    code = """
def gini(labels):
    first, second = np.unique(labels, return_counts=True)[1][:2]
    return 2 * first * second / (first + second) ** 2
"""
    assert "stays the same" not in marked_code(pinned("limits"), launch, code)["gini"].message
