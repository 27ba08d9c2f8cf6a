"""Slips that learners make get the mark and the explanation that a careful TA would give."""

import re

import numpy as np
import pytest

from autograder.definitions.figures import Picture
from autograder.student.figures.drawing import draw
from tests.helpers import DATA, losses, marked_code

# For each function that loses points: its mark, and what a TA would give (model-labelled).
# Then what the last one's messages or its mistakes' names must hold.
CASES = {
    "knn-argsort-advice-already-stable": ({"nearest_neighbours": (4, 4)}, ["how you choose"]),
    "knn-binary-labels-inline": ({"knn_classify": (2, 3)}, ["when `labels` holds only 0 and 1"]),
    "knn-crash-on-three-classes-unsaid": ({"knn_classify": (2, 2)}, ["0 and 1", "AttributeError"]),
    "knn-expansion-long-example": ({"pairwise_distances": (3, 3)}, ["unclamped-expansion"]),
    "knn-labels-as-text": ({"knn_classify": (4, 5)}, ["Look at line"]),
    "knn-percent-as-text": ({"error_rate": (0, 1)}, ["not made of numbers"]),
    "knn-sample-std": ({"fit_normaliser": (2, 2)}, ["sample-std"]),
    "knn-scipy-mode": ({"majority_vote": (0, 0)}, ["scipy is not one of your files"]),
    "knn-state-in-a-global": ({"knn_classify": (4, 4)}, ["keep something from earlier calls"]),
    "knn-two-ties-one-hint": ({"knn_classify": (5, 5)}, ["distance-tie-order", "goes-to-nearest"]),
    "knn-validation-tie-to-largest": ({"validation_errors": (3, 3)}, ["tie-goes-to-largest"]),
    "knn-waived-tie-hint": (
        {"nearest_neighbours": (4, 4), "knn_classify": (6, 6)},
        ["tie-goes-to-nearest"],
    ),
    "limits-depth-and-leaf-tie": ({"grow_tree": (4, 3)}, ["depth-off-by-one", "first-seen"]),
    "limits-entropy-split": ({"best_split": (4, 4)}, ["entropy-not-gini"]),
    "limits-error-not-from-own-file": (
        {"best_split": (4, 4), "grow_tree": (5, 7)},
        ["no-valid-split-crash"],
    ),
    "limits-few-cuts-unnoticed": ({"best_split": (2, 2)}, ["`result[1]`"]),
    "limits-gain-from-wrong-parent": ({"best_split": (4, 4)}, ["Look at line"]),
    "limits-leaves-without-labels": ({"grow_tree": (2, 4)}, ["It returned None"]),
    "limits-missing-equals-zero": ({"grow_tree": (4, 5)}, ["Look at line"]),
    "limits-none-pair": ({"best_split": (4, 3)}, ["threshold-on-data-value"]),
    "limits-square-table": ({"pooled_chances": (1, 2)}, ["shape"]),
    "limits-squeeze-single-member": ({"kmeans_step": (2, 2)}, ["Look at line"]),
    "limits-upper-value-threshold": ({"best_split": (4, 4)}, ["threshold-on-data-value"]),
    "pca-captured-one-column-missed": ({"variance_captured": (6, 6)}, ["single-number-not-matrix"]),
    "pca-copy-blamed-as-overwrite": ({"centre": (3, 4)}, ["cannot hold decimals"]),
    "pca-earlier-slip-hides-crash": (
        {"centre": (3, 4), "fit_pca": (11, 11)},
        ["single-number-not-matrix"],
    ),
    "pca-encode-two-slips": ({"encode": (2, 2)}, ["Is a `.T` missing?"]),
    "pca-example-contradicts-message": (
        {"covariance": (4, 4), "fit_pca": (8, 8)},
        ["wrong-directions"],
    ),
    "pca-example-hides-the-slip": ({"centre": (3, 3)}, ["centres-by-global-mean"]),
    "pca-index-not-slice": ({"fit_pca": (8, 10)}, ["index-not-slice"]),
    "pca-list-breaks-stand-in": ({"fit_pca": (13, 13)}, ["formed-covariance"]),
    "pca-list-from-right-fit": ({"variance_captured": (6, 6)}, ["not with yours"]),
    "pca-np-cov-eigh": ({"fit_pca": (11, 11)}, ["single-number-not-matrix", "formed-covariance"]),
    "pca-row-covariance-in-place": ({"covariance": (2, 2)}, ["overwrites-input"]),
    "pca-scaling-charged-twice": (
        {"fit_pca": (4, 4), "variance_captured": (4, 7)},
        ["standardises-unasked"],
    ),
    "pca-second-slip-root": ({"reconstruction_error": (2, 3)}, ["mean-not-total", "mended"]),
    "pca-unsorted-eig-twice": (
        {"fit_pca": (8, 10), "variance_captured": (4, 7)},
        ["eig-assumed-sorted"],
    ),
    "pca-variances-over-m": ({"fit_pca": (8, 10)}, ["variance-over-n", "formed-covariance"]),
}
# These are more than a quarter of a function's points from the TA's mark.
HARSH = {
    "knn-percent-as-text",
    "pca-scaling-charged-twice",
    "pca-unsorted-eig-twice",
}


def marked(live, launch, case):
    code = (DATA / "code" / f"{case}.py").read_text("utf-8")
    return marked_code(live(case.partition("-")[0]), launch, code)


@pytest.mark.parametrize("case", CASES)
def test_each_mark_is_near_a_tas_and_is_explained(live, launch, case):
    marks, phrases = CASES[case]
    items = marked(live, launch, case)
    assert {name: items[name].score for name in losses(items)} == {
        n: m[0] for n, m in marks.items()
    }
    gaps = (abs(ours - tas) / items[name].max_score for name, (ours, tas) in marks.items())
    assert (max(gaps) > 1 / 4) == (case in HARSH)
    last = items[list(marks)[-1]]
    said = " ".join(f"{reason.mistake} {reason.message}" for reason in last.reasons)
    assert [phrase for phrase in phrases if phrase not in said] == []
    assert all(items[name].diagnosis for name in marks)
    assert all(items[name].example or items[name].stood_in for name in marks)
    assert all(len(items[name].example.call) < 320 for name in marks if items[name].example)


@pytest.mark.parametrize(
    ("case", "false"),
    [
        ("pca-copy-blamed-as-overwrite", "overwrites-input"),
        ("limits-few-cuts-unnoticed", "threshold-on-data-value"),
    ],
)
def test_a_mistake_is_not_named_without_its_own_effect(live, launch, case, false):
    items = marked(live, launch, case)
    assert false not in [reason.mistake for name in losses(items) for reason in items[name].reasons]


def test_the_example_for_one_mean_has_every_part_wrong(live, launch):
    example = marked(live, launch, "pca-example-hides-the-slip")["centre"].example
    assert example.expected.partition("]]")[0] != example.actual.partition("]]")[0]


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
