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
        3, "second slip. The result is the right one transposed",
    ),
    "a column left out": (
        "def pairwise_distances(q, p): return np.linalg.norm((q[:, None] - p)[..., 1:], axis=2)",
        2, "one small change there",
    ),
    "an earlier function's mistake": (
        "def knn_regress(x, y, qs, k):\n"
        "    return [y[np.abs(x - q).sum(1).argsort(kind='stable')[:k]].mean() for q in qs]",
        2, "This adds the sizes of the gaps",
    ),
    "a return inside a loop": (EARLY_RETURN, 2, "right when `queries` has 1 row"),
    "a missing import": ("def distance(a, b): return math.dist(a, b)", 2, "Look at your imports"),
    "only the textbook case": (VOTE_ON_TWO_FEATURES, 5, "right on our simplest calls"),
    "a default that grows": (
        "def distance(a, b, gaps=[]):\n    gaps += list(a - b)\n    return np.linalg.norm(gaps)",
        2, "keep something from earlier calls",
    ),
    "in the wrong order": (
        "def nearest_neighbours(x, q, k):\n"
        "    return sorted(np.linalg.norm(x - q, axis=1).argsort(kind='stable')[:k], key=np.sin)",
        2, "has the right numbers, in the wrong order",
    ),
    "a constant by a slip": (
        "def error_rate(a, b): return np.mean([x is not y for x, y in zip(a, b)])", 1, "Look at",
    ),
    "luck": ("def error_rate(a, b): return np.random.rand()", 3, "use random numbers"),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_what_it_costs_and_what_is_said(knn, launch, case):
    code, lost, phrase = CASES[case]
    items = marked_code(knn, launch, code)
    ((name, points),) = losses(items).items()
    assert points == lost
    assert phrase in items[name].diagnosis


def test_the_line_is_shown_but_never_the_mend(knn, launch):
    for release in (knn, as_students_have_it(knn)):
        item = marked_code(release, launch, EARLY_RETURN)["knn_regress"]
        assert item.traceback == (f"line {item.line}: return means",)
        assert f"Look at line {item.line}" in item.message and "indent" not in item.message


GAPS = "(x - decode(encode(x, m, c), m, c))"
BEGINNERS_SLIPS = {
    "* for @": "def decode(z, m, c):\n    y = z * c\n    return y + m",
    "a colon": "def variance_captured(x, n):\n    v = np.linalg.svd(centre(x)[0])[1] ** 2\n"
    "    return v[n].sum() / v.sum()",
    "brackets": "def covariance(x):\n    g = x - x.mean(axis=0)\n    return g.T @ g / len(x) - 1",
    "axis": "def encode(x, m, c):\n    return ((x - m)[:, None] * c).sum(axis=1)",
    "keepdims": "def centre(x):\n    return (x.T - x.T.mean(axis=1)).T, x.mean(axis=0)",
    "sum for np.sum": f"def reconstruction_error(x, m, c):\n    return sum({GAPS} ** 2) * 1",
    "a spelling": "def covariance(x):\n    g = center(x)[0]\n    return g.T @ g / (len(x) - 1)",
    "one of NumPy's": "def decode(z, m, c):\n    return np.dott(z, c) + m",
    "a square outside": f"def reconstruction_error(x, m, c):\n    return np.sum({GAPS}) ** 2",
    "no return": "def centre(x):\n    mean = x.mean(axis=0)\n    gaps = x - mean",
    "print": "def centre(x):\n    print(x - x.mean(axis=0), x.mean(axis=0))",
    "a part left out": "def centre(x):\n    mean = x.mean(axis=0)\n    return x - mean",
    "a row for a column": "def centre(x):\n    mean = [x[i].mean() for i in range(x.shape[1])]\n"
    "    return x - mean, mean",
}


@pytest.mark.parametrize("slip", BEGINNERS_SLIPS)
def test_one_edit_mends_what_beginners_get_wrong(pinned, launch, monkeypatch, slip):
    """Even where the author has not listed the mistake."""
    monkeypatch.setattr("autograder.marking.near_miss.listed_mistake", lambda *given: None)
    items = marked_code(pinned("pca"), launch, BEGINNERS_SLIPS[slip])
    (item,) = (items[name] for name in losses(items))
    assert item.score == (item.max_score + 1) // 2 and f"Look at line {item.line}" in item.message


@pytest.mark.parametrize(
    ("result", "name"),
    [("z.round(3)", "rounded-result"), ("z[..., None]", "wrong-shape"), ("z * 1.1 + 3", None)],
)
def test_rounded_and_reshaped_results_are_named_and_others_are_not(
    pinned_knn, launch, result, name
):
    code = f"def normalise(x, mean, scale):\n    z = (x - mean) / scale\n    return {result}\n"
    item = marked_code(pinned_knn, launch, code)["normalise"]
    assert (item.mistake, item.score > 0) == (name, name is not None)
    assert item.example.call.startswith("normalise(np.array(")


def test_one_reshaped_part_of_a_tuple_is_named_as_that(pinned, launch):
    pca = pinned("pca")
    source = pca.assignment.reference().replace(
        "variances[:n_components]", "variances[None, :n_components]"
    )
    item = marked_code(pca, launch, source)["fit_pca"]
    assert (item.mistake, item.score) == ("wrong-shape", 8)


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
