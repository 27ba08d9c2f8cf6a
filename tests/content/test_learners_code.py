"""Slips that learners make get the mark and the explanation that a careful TA would give."""

import re

import numpy as np
import pytest

from autograder.definitions.figures import Picture
from autograder.student.figures.drawing import draw
from tests.helpers import DATA, losses, marked_code

# The points that each function loses, and what its message or its mistakes' names must hold.
CASES = {
    "knn-binary-labels-inline": ({"knn_classify": 3}, ["right when `labels` holds only 0 and 1"]),
    "knn-expansion-long-example": ({"pairwise_distances": 1}, ["unclamped-expansion"]),
    "knn-sample-std": ({"fit_normaliser": 2}, ["sample-std"]),
    "knn-scipy-mode": ({"majority_vote": 4}, ["scipy is not one of your files"]),
    "knn-state-in-a-global": ({"knn_classify": 3}, ["keeps something from earlier calls"]),
    "knn-two-ties-one-hint": ({"knn_classify": 2}, ["distance-tie-order", "tie-goes-to-nearest"]),
    "knn-waived-tie-hint": ({"nearest_neighbours": 1, "knn_classify": 1}, ["tie-goes-to-nearest"]),
    "limits-depth-and-leaf-tie": ({"grow_tree": 5}, ["depth-off-by-one", "tie-goes-to-first-seen"]),
    "limits-entropy-split": ({"best_split": 3}, ["entropy-not-gini"]),
    "limits-none-pair": ({"best_split": 4}, ["threshold-on-data-value", "should be just None"]),
    "limits-squeeze-single-member": ({"kmeans_step": 2}, [".squeeze()` to `points[owner == c]`"]),
    "limits-upper-value-threshold": ({"best_split": 3}, ["threshold-on-data-value"]),
    "pca-captured-one-column-missed": ({"variance_captured": 1}, ["single-number-not-matrix"]),
    "pca-index-not-slice": ({"fit_pca": 5}, ["index-not-slice"]),
    "pca-list-breaks-stand-in": ({"fit_pca": 2, "variance_captured": 1}, ["not with yours"]),
    "pca-list-from-right-fit": ({"variance_captured": 1}, ["not with yours"]),
    "pca-np-cov-eigh": ({"fit_pca": 4}, ["single-number-not-matrix", "formed-covariance"]),
    "pca-unsorted-eig-twice": ({"fit_pca": 5}, ["eig-assumed-sorted"]),
    "pca-variances-over-m": ({"fit_pca": 5}, ["variance-over-n", "formed-covariance"]),
}


def marked(live, launch, case):
    code = (DATA / "code" / f"{case}.py").read_text("utf-8")
    return marked_code(live(case.partition("-")[0]), launch, code)


@pytest.mark.parametrize("case", CASES)
def test_each_slip_is_charged_once_and_explained(live, launch, case):
    lost, phrases = CASES[case]
    items = marked(live, launch, case)
    assert losses(items) == lost
    last = items[list(lost)[-1]]
    said = " ".join(f"{reason.mistake} {reason.message}" for reason in last.reasons)
    assert [phrase for phrase in phrases if phrase not in said] == []
    assert all(items[name].diagnosis and len(items[name].example.call) < 320 for name in lost)


def test_the_example_is_in_small_whole_numbers(live, launch):
    call = marked(live, launch, "knn-sample-std")["fit_normaliser"].example.call
    assert all(float(n) in range(-20, 21) for n in re.findall(r"-?\d[\d.]*", call))


def test_a_slip_that_is_written_twice_is_named_twice(live, launch):
    items = marked(live, launch, "pca-unsorted-eig-twice")
    assert items["fit_pca"].mistake == items["variance_captured"].mistake == "eig-assumed-sorted"


@pytest.mark.parametrize("rows", ["vectors[:n]", "vectors[:, order][:n]", "vectors[order][:n]"])
def test_rows_of_eig_are_named_and_keep_most_points(live, launch, rows):
    values = "values" if rows == "vectors[:n]" else "values[order]"
    code = f"""
def fit_pca(points, n):
    values, vectors = np.linalg.eig(covariance(points))
    order = np.argsort(values)[::-1]
    return points.mean(axis=0), {rows}, {values}[:n]
"""
    item = marked_code(live("pca"), launch, code)["fit_pca"]
    assert "rows" in item.mistake and item.score >= 8


def test_one_mean_for_the_whole_table_is_named_however_it_is_returned(live, launch):
    code = "def centre(x): return x - x.mean(), x.mean() * np.ones(x.shape[1])"
    assert marked_code(live("pca"), launch, code)["centre"].mistake == "centres-by-global-mean"


def test_a_trait_that_only_goes_with_the_cause_is_not_given_as_the_cause(live, launch):
    """The check's empty clusters all have decimals, and its other cases have none."""
    code = """
def kmeans_step(points, centres):
    return [points[own].mean(axis=0) for own in cluster_codes(points, centres).T == 1 if own.any()]
"""
    diagnosis = marked_code(live("limits"), launch, code)["kmeans_step"].diagnosis
    assert "if it has no points" in diagnosis and "whole numbers" not in diagnosis


def test_a_tree_of_lists_is_right_and_works_wherever_a_tree_is_used(live):
    assignment = live("limits").assignment

    def as_lists(tree):
        return [as_lists(part) for part in tree] if isinstance(tree, tuple) else tree

    functions = assignment.solution | {
        "grow_tree": lambda *given: as_lists(assignment.solution["grow_tree"](*given))
    }
    (picture,) = (each for each in assignment.declared(Picture) if each.name == "staircase")
    assert draw(picture, functions) == draw(picture, assignment.solution)
    (advice,) = re.findall(r"`(isinstance\(tree.*?\))`", assignment.stubs.source)
    trees = ([0, 1.5, 2, 3], (0, 1.5, 2, 3), np.int64(2))
    assert [eval(advice, {"tree": tree}) for tree in trees] == [True, True, False]
