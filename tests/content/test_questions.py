"""Follow-through, signs and roundings, on real sheets."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy

from autograder.course.release.public import as_students_have_it
from autograder.marking.parts import mark_question
from autograder.submission.answer_file import read_answers
from tests.helpers import NAMES


def marked(release, question, **typed):
    text = "\n".join(f"{name}: {value}" for name, value in typed.items())
    item = mark_question(release, question, "B", read_answers(text, list(typed)))
    return {cell.name: cell for cell in item.cells}


def variants(release, name, count=200):
    return next(pool[:count] for pool in release.frozen.pools if pool[0].name == name)


def keys(question):
    return {cell.name: cell.key for cell in question.cells}


def first_direction(question):
    """By NumPy, from the statement alone."""
    matrix = sympy.sympify(question.statement.split("`")[1])
    return np.linalg.eigh(np.array(matrix, dtype=float))[1][:, -1]


@pytest.mark.parametrize("sign", [1, -1])
def test_codes_from_a_rounded_direction_of_either_sign_are_fully_right(live, sign):
    pca = live("pca")
    for question in variants(pca, "principal_directions", 60):
        x, y = (Fraction(f"{value:.2f}") for value in sign * first_direction(question))
        p, q = question.numbers["gap_p"]
        typed = {
            "direction": f"({float(x):.2f}, {float(y):.2f})",
            "code_p": f"{float(x * p + y * q):.2f}",
        }
        cells = marked(pca, question, **typed)
        assert [cells[name].status for name in typed] == ["right", "right"], typed
        assert "follow-through" not in cells["code_p"].message


def test_a_code_must_keep_to_the_sign_that_was_chosen(live):
    pca = live("pca")
    question = variants(pca, "principal_directions")[0]
    key = keys(question)
    cells = marked(pca, question, direction=f"-{key['direction']}", code_p=key["code_p"])
    assert (cells["code_p"].score, cells["code_p"].mistake) == (0, "hand-sign-mismatch")
    assert marked(pca, question, code_p=f"-({key['code_p']})")["code_p"].status == "right"


def test_one_slip_is_charged_once_along_a_chain(live_knn):
    for question in variants(live_knn, "z_scores", 20):
        ages, age = question.numbers["ages"], question.numbers["age"]
        spread = round(float(np.std(ages, ddof=1)), 2)
        z = f"{(age - np.mean(ages)) / spread:.3f}"
        cells = marked(
            live_knn, question, age_mean=sum(ages) // 5, age_spread=f"{spread:.2f}", age_z=z
        )
        assert (cells["age_spread"].score, cells["age_spread"].mistake) == (0, "hand-n-minus-one")
        assert cells["age_z"].score == 2
        assert "follow-through" in cells["age_z"].message


@pytest.mark.parametrize("earlier", ["0", "1", "oops", "", "10^300", "sqrt(2)+sqrt(3)+sqrt(5)"])
def test_a_silly_earlier_answer_neither_helps_nor_blocks(live_knn, earlier):
    question = variants(live_knn, "z_scores")[0]
    start = {"age_mean": earlier, "age_spread": earlier}
    assert marked(live_knn, question, **start, age_z=keys(question)["age_z"])["age_z"].score == 2
    assert (
        marked(live_knn, question, **start, age_z=question.numbers["age"] - 1)["age_z"].score == 0
    )


def test_cut_off_digits_and_too_few_places_earn_part_marks(live_knn):
    question = next(
        q
        for q in variants(live_knn, "regression")
        if Fraction(keys(q)["regress_mean"]) % 1 == Fraction(2, 3)
    )
    whole = math.floor(Fraction(keys(question)["regress_mean"]))
    cells = [
        marked(live_knn, question, regress_mean=f"{whole}.{d}")["regress_mean"]
        for d in (67, 66, 7, 68)
    ]
    assert [(cell.score, cell.mistake) for cell in cells] == [
        (2, None),
        (1, "hand-truncated"),
        (1, "hand-too-few-places"),
        (0, None),
    ]


def test_any_example_that_works_is_accepted(live_knn):
    for question in variants(live_knn, "disagreement", 5):
        xs, labels = np.sort(question.numbers["xs"]), np.array(question.numbers["labels"])
        for query in np.arange(0, 21, 0.25):
            near = list(labels[np.argsort(abs(xs - query), kind="stable")[:3]])
            cell = marked(live_knn, question, disagree_at=query)["disagree_at"]
            assert (cell.status == "right") == (near.count(near[0]) == 1)


def test_part_b_is_read_back_alike_whether_right_or_wrong(live_knn):
    public = as_students_have_it(live_knn)
    question, keyed = variants(public, "regression")[0], variants(live_knn, "regression")[0]
    right, wrong = (
        marked(public, question, regress_mean=typed)["regress_mean"]
        for typed in (keys(keyed)["regress_mean"], "4/6")
    )
    assert (right.status, right.score, right.message) == (wrong.status, wrong.score, wrong.message)
    assert wrong.read_as.startswith("4/6")


def test_an_open_sign_is_settled_by_the_first_code(live):
    pca = live("pca")
    question = variants(pca, "principal_directions")[0]
    key = keys(question)
    flipped = {name: f"-({key[name]})" for name in ("code_p", "code_q")}
    for direction in ("", f"±{key['direction']}"):
        assert marked(pca, question, direction=direction, **flipped)["code_q"].score == 2
        mixed = flipped | {"code_q": key["code_q"]}
        cells = marked(pca, question, direction=direction, **mixed)
        assert (cells["code_p"].score, cells["code_q"].score) == (2, 0)


@pytest.mark.parametrize(
    ("typed", "is_warned"),
    [("24+13+38 = 75/3 = 25", True), ("2/3 = 0.67", False), ("3*1.414 = 4.24", False)],
)
def test_part_b_warns_of_a_chain_that_cannot_be_right(live_knn, typed, is_warned):
    public = as_students_have_it(live_knn)
    cell = marked(public, variants(public, "regression")[0], regress_mean=typed)["regress_mean"]
    assert ("not equal" in cell.message) == is_warned


def test_a_prediction_follows_from_a_wrong_share(live_knn):
    for question in variants(live_knn, "vote_in_a_plane", 10):
        is_a = keys(question)["plane_k5"] == "A"
        share, other = ("3/5", "B") if is_a else ("2/5", "A")
        assert marked(live_knn, question, plane_k5=other)["plane_k5"].score == 0
        assert marked(live_knn, question, plane_share5=share, plane_k5=other)["plane_k5"].score == 1


def test_an_example_may_be_rounded_like_any_other_answer(live):
    pca = live("pca")
    question = next(q for q in variants(pca, "same_code") if q.numbers["direction"][1] == 3)
    (p, _), (x, y) = question.numbers["direction"], question.numbers["point"]
    for error, score in ((0, 2), (0.01, 0)):
        typed = f"({x + 1}, {y - p / 3 + error:.2f})"
        assert marked(pca, question, same_code=typed)["same_code"].score == score


def test_a_points_projection_has_the_same_code_to_any_number_of_places(live):
    pca = live("pca")
    for question in variants(pca, "same_code", 20):
        direction, point = (np.array(question.numbers[name]) for name in ("direction", "point"))
        x, y = direction * (direction @ point) / (direction @ direction)
        for typed in (f"({x:.2f}, {y:.2f})", f"({x:.4f}, {y:.4f})", f"({x}, {y})"):
            is_another = not np.allclose((x, y), point)
            assert marked(pca, question, same_code=typed)["same_code"].score == 2 * is_another
        assert marked(pca, question, same_code=f"({x + 0.03:.2f}, {y:.3f})")["same_code"].score == 0


@pytest.mark.parametrize("name", NAMES)
def test_no_answer_in_part_b_is_right_on_most_sheets(live, name):
    for pool in live(name).frozen.pools:
        found = Counter((cell.name, cell.key) for variant in pool for cell in variant.cells)
        assert [answer for answer, count in found.items() if count > 0.65 * len(pool)] == []


@pytest.mark.parametrize("name", NAMES)
def test_nobody_in_a_class_of_2000_shares_a_sheet(live, name):
    frozen = live(name).frozen
    sheets = (frozen.sheet_for(f"s{number}") for number in range(2000))
    assert len({tuple(variant.statement for variant in sheet) for sheet in sheets}) == 2000
