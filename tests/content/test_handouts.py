"""Each figure that a handout quotes is worked out here, and then looked for in the handout."""

import re
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from sklearn.decomposition import PCA
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from assignments.common.penguins import penguins
from assignments.knn.figures import simulated, true_boundary
from tests.commands import ROOT
from tests.helpers import NAMES, folder_of


def says(name, *phrases):
    text = " ".join((ROOT / "assignments" / name / "handout.md").read_text("utf-8").split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_the_knn_examples():
    xs, labels = [1, 3, 5, 6, 8, 11], "BABAAB"
    gaps = [abs(x - F("5.2")) for x in xs]
    order = sorted(range(6), key=gaps.__getitem__)
    share_of_a = [F([labels[row] for row in order[:k]].count("A"), k) for k in (3, 6)]
    column = np.array([1, 3, 4, 5, 7])
    says(
        "knn",
        f"\\sqrt{{13}} \\approx {np.hypot(2 - 4, 5 - 2):.2f}",
        f"\\sqrt{{4 + 1 + 4}} = {np.linalg.norm(np.subtract([1, 0, 4], [3, -1, 2])):g}",
        " | ".join(f"{float(gap):g}" for gap in gaps),
        f"the rows are {', '.join(str(row + 1) for row in order)}",
        *(f"| {share} | {1 - share} |" for share in share_of_a),
        f"39/3 = {np.mean([10, 12, 17]):g}",
        f"\\sqrt{{20/5}} = {column.std():g}",
        f"(7 - 4)/2 = {scale(column)[-1]:g}",
    )


@pytest.mark.slow
def test_normalising_the_penguins():
    points, species = penguins()
    raw, scaled = (
        np.sum(cross_val_predict(KNeighborsClassifier(1), x, species, cv=LeaveOneOut()) == species)
        for x in (points, scale(points))
    )
    assert (raw, scaled, len(points)) == (298, 336, 342)
    says("knn", f"{raw} are right in raw units, and {scaled} after normalising")
    says("pca", f"capture {PCA(2).fit(scale(points)).explained_variance_ratio_.sum():.0%}")


def test_the_simulated_data_has_its_bayes_error_and_a_u_shape():
    points, labels = simulated(200_000, seed=0)
    says("knn", f"wrong for {np.mean((points[:, 1] > true_boundary(points[:, 0])) != labels):.0%}")
    one, ten, hundred = (
        1 - KNeighborsClassifier(k).fit(*simulated(200, 4)).score(points[:5000], labels[:5000])
        for k in (1, 10, 100)
    )
    assert 0.15 < ten < min(one, hundred) - 0.03


def test_the_pca_example():
    points = sympy.Matrix([[7, 9, 9, 13, 12], [2, 5, 6, 5, 7]]).T
    centred = points - sympy.ones(5, 5) * points / 5
    matrix = centred.T * centred / 4
    (small, *_), (large, _, (vector,)) = sorted(matrix.eigenvects())
    direction = vector.normalized()
    code = (centred[4, :] * direction)[0]
    rebuilt = sympy.Matrix([10, 5]) + code * direction
    assert direction == sympy.Matrix([3, 2]) / sympy.sqrt(13)
    says(
        "pca",
        " | ".join(map(str, centred[:, 0])),
        " | ".join(map(str, centred[:, 1])),
        f"`[[{matrix[0]}, {matrix[1]}], [{matrix[2]}, {float(matrix[3])}]]`",
        f"\\lambda_1 = {large}$ and $\\lambda_2 = {float(small)}",
        f"\\approx {float(max(centred.singular_values())):.2f}",
        f"\\approx {float(code):.2f}",
        f"({float(rebuilt[0]):.2f}, {float(rebuilt[1]):.2f})",
        f"100/13 = {(points[4, :].T - rebuilt).norm() ** 2}",
        f"\\approx {float(large / matrix.trace()):.2f}",
        f"1.5 = {(centred - centred * direction * direction.T).norm() ** 2}$",
        f"the covariance is {np.cov([-1, 0, 1], [1, 0, 1])[0, 1]:g}",
    )


@pytest.mark.parametrize(
    ("weights", "chances_of_b", "bayes", "limit"),
    [([1], [0.3], "Bayes error is 0.3.", 0.42), ([0.75, 0.25], [0.8, 0.4], "0.4 = 0.25", 0.36)],
)
def test_the_limit_of_one_neighbour_and_of_a_pooled_vote(weights, chances_of_b, bayes, limit):
    rng, count = np.random.default_rng(0), 100_000
    inputs = rng.choice(len(weights), (2, count), p=weights)
    labels = rng.random((2, count)) < np.take(chances_of_b, inputs)
    train, test = (inputs + 0.1 * rng.random((2, count)))[..., None]
    error = 1 - KNeighborsClassifier(1).fit(train, labels[0]).score(test, labels[1])
    pooled = np.bincount(inputs[0], labels[0]) / np.bincount(inputs[0]) > 0.5
    assert error == pytest.approx(limit, abs=0.005)
    assert f"{np.mean(pooled[inputs[1]] != labels[1]):.2g}" in bayes
    says("limits", bayes, f"= {limit}$")


@pytest.mark.slow
def test_one_useful_feature_among_100():
    rng = np.random.default_rng(0)

    def error(count):
        train, test = rng.normal(size=(count, 100)), rng.normal(size=(1000, 100))
        predicted = KNeighborsRegressor(1).fit(train, train[:, 0]).predict(test)
        return np.mean((predicted - test[:, 0]) ** 2)

    few, many = (
        np.mean([error(100) for _ in range(200)]),
        np.mean([error(10_000) for _ in range(8)]),
    )
    assert 1.4 < few < 1.5
    says("limits", "1-NN scores 1.4 to 1.5", f"still scores about {many:.1f}", f"{0.1**0.1:.2f}$")


def test_the_tree_and_k_means_examples():
    def weighted(side):
        return len(side) * (1 - sum(F(side.count(c), len(side)) ** 2 for c in "AB")) / 5

    splits = [weighted("AABAB"[:at]) + weighted("AABAB"[at:]) for at in range(1, 5)]
    says("limits", f"= {float(weighted('AABAB'))}$", *(f" {round(float(s), 2)}$ |" for s in splits))
    says("limits", f"move to {np.mean([6, 9])} and 0")
    train, test = np.random.default_rng(0).random((2, 2000, 2))
    tree = DecisionTreeClassifier(random_state=0).fit(train, train[:, 1] > train[:, 0])
    assert (
        tree.score(train, train[:, 1] > train[:, 0])
        == 1
        > tree.score(test, test[:, 1] > test[:, 0])
    )


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_has_alt_text_and_every_function_is_taught(live, name):
    student = folder_of(live(name)) / "student"
    readme = (student / "README.md").read_text("utf-8")
    shown = {link: alt for alt, link in re.findall(r"!\[(.*?)\]\(figures/(.*?)\)", readme)}
    assert set(shown) == {path.name for path in (student / "figures").iterdir()}
    assert min(map(len, shown.values())) > 60
    asked = re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^Write `.*", readme)))
    exercises = live(name).assignment.exercises()
    assert [a for a in asked if a in exercises] == exercises
