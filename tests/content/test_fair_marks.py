"""Each slip costs once, and follow-through pays for work and for nothing else."""

from fractions import Fraction

import numpy as np
import pytest

from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.forms import CountForm, read_answer
from autograder.course.release.public import as_students_have_it
from tests.content.test_questions import keys, marked, variants
from tests.helpers import NAMES, recorded


def lost(release, question, **typed):
    cells = marked(release, question, **keys(question) | typed).values()
    return sum(cell.max_score - cell.score for cell in cells)


def earned(release, question, **typed):
    return {name: cell.score for name, cell in marked(release, question, **typed).items()}


def test_natural_answers_are_read_as_meant(live, pinned):
    def value(answer):
        side = answer.judged[-1]
        if isinstance(side, str):
            return side
        return [float(exact.approximate(number.value)) for number in side]

    cells = {
        name: [
            (cell, question)
            for release in (pinned(name), live(name))
            for question in release.frozen.variants
            for cell in question.cells
        ]
        for name in NAMES
    }
    cases, refused = recorded("natural-answers"), []
    for case in cases:
        form, wording = next(
            (cell.form, question.wording)
            for cell, question in cells[case["assignment"]]
            if cell.name == case["cell"] and (case["form"] != "choice" or cell.key == case["meant"])
        )
        if case["form"] == "count":
            form = CountForm(total=114 if case["assignment"] == "knn" else 69)
        try:
            found = value(read_answer(case["typed"], form, wording))
        except Unreadable:
            refused.append(case["typed"])
            continue
        # Some meanings are given to 2 places.
        assert found == pytest.approx(value(read_answer(case["meant"], form)), abs=0.005), case
    assert len(refused) <= 0.06 * len(cases), refused


def test_nine_in_ten_unseen_wordings_are_read_and_nine_in_ten_hedges_are_refused(live):
    is_read = {True: [], False: []}
    for case in recorded("unseen-wordings"):
        release, name = live(case["assignment"]), case["cell"]
        question = next(q for q in release.frozen.labelled().values() if name in keys(q))
        form = next(cell.form for cell in question.cells if cell.name == name)
        for typed in case["typed"]:
            try:
                answer = read_answer(typed, form, question.wording)
            except Unreadable:
                answer = None
            is_read[case["are_answers"]].append(bool(answer))
    assert np.mean(is_read[True]) >= 0.9
    assert np.mean(is_read[False]) <= 0.1


def test_the_words_of_a_question_are_read_alike_before_and_after_the_deadline(live_knn):
    for release in (live_knn, as_students_have_it(live_knn)):
        question = variants(release, "real_penguins")[0]
        typed = {"penguins_raw": "12 with arange", "penguins_scaled": "nicht 12"}
        cells = marked(release, question, **typed)
        assert cells["penguins_raw"].read_as == "12"
        assert cells["penguins_scaled"].status == "unreadable"


def test_a_count_may_be_given_with_its_total(live_knn):
    question = variants(live_knn, "real_penguins")[0]
    size = 342 - len(range(question.numbers["first"], 342, question.numbers["every"]))
    count = int(keys(question)["penguins_raw"])
    for typed in (f"{count} out of {size}", f"{count}/{size}", f"{count} of {size}"):
        assert lost(live_knn, question, penguins_raw=typed) == 0
    cell = marked(live_knn, question, penguins_raw=f"{count / size:.3f}")["penguins_raw"]
    assert (cell.score, cell.mistake) == (0, "hand-share-not-count")


@pytest.mark.parametrize(
    ("name", "asked", "cell", "typed", "reason"),
    [
        ("pca", "principal_directions", "captured", "79.4", "between 0 and 1"),
        ("knn", "vote_in_a_plane", "plane_rows", "0, 3, 5", "numbered from 1"),
        ("knn", "vote_in_a_plane", "plane_rows", "1, 3, 8", "no row 8"),
        ("limits", "real_penguins", "penguins_depth1", "0.913", "whole number"),
    ],
)
def test_an_impossible_value_is_told_before_and_after_the_deadline(
    live, name, asked, cell, typed, reason
):
    for release, status in ((as_students_have_it(live(name)), "unreadable"), (live(name), "wrong")):
        found = marked(release, variants(release, asked)[0], **{cell: typed})[cell]
        assert (found.status, found.score) == (status, 0) and reason in found.message


@pytest.mark.parametrize(("typed", "is_warned"), [("1/5 = 0.2", False), ("0.2", True)])
def test_only_a_short_decimal_by_itself_is_warned_of(live_knn, typed, is_warned):
    public = as_students_have_it(live_knn)
    cell = marked(public, variants(public, "choosing_k")[0], error_small_k=typed)["error_small_k"]
    assert (cell.status, bool(cell.message)) == ("read", is_warned)


def test_dividing_by_m_is_charged_once(live):
    for question in variants(live("pca"), "covariance_matrix", 5):
        (xx, xy), (_, yy) = np.cov(question.numbers["x"], question.numbers["y"], ddof=0)
        typed = {"c_xx": f"{xx:.3f}", "c_yy": f"{yy:.3f}", "c_xy": f"{xy:.3f}"}
        assert lost(live("pca"), question, **typed) == 2
        assert "same slip in c_xx" in marked(live("pca"), question, **typed)["c_xy"].message


def test_accuracy_for_error_is_charged_once(live_knn):
    for question in variants(live_knn, "choosing_k", 5):
        names = ("error_small_k", "error_middle_k", "error_large_k")
        rates = (1 - Fraction(len(rows), 10) for rows in question.numbers["missed"])
        assert lost(live_knn, question, **dict(zip(names, rates, strict=True))) == 1


def test_an_unweighted_mean_is_charged_once(live):
    limits = live("limits")
    for question in variants(limits, "small_world", 5):
        p = np.array(question.numbers["chances"]) / 10
        bayes, limit = f"{np.minimum(p, 1 - p).mean():.3f}", f"{(2 * p * (1 - p)).mean():.3f}"
        assert lost(limits, question, bayes_rate=bayes, nn_limit=limit, pooled_limit=bayes) == 2
    for question in variants(limits, "two_splits", 5):
        typed = {}
        for name in "xy":
            is_b = np.array(question.numbers["labels"])[np.argsort(question.numbers[name])] == "B"
            sides = np.split(is_b, [question.numbers[f"cut_{name}"] + 1])
            typed[f"split_{name}"] = f"{sum(s.mean() * (1 - s.mean()) for s in sides):.3f}"
        assert lost(limits, question, **typed) == 2


def worked_from(question, large, small, direction):
    m, (x, y) = question.numbers["m"], direction
    (p_x, p_y), (q_x, q_y) = question.numbers["gap_p"], question.numbers["gap_q"]
    return {
        "eigenvalue_1": large,
        "eigenvalue_2": small,
        "singular_value": f"sqrt({(m - 1) * large})",
        "direction": direction,
        "code_p": f"{x * p_x + y * p_y:.3f}",
        "code_q": f"{x * q_x + y * q_y:.3f}",
        "total_error": (m - 1) * small,
        "captured": f"{large}/{large + small}",
        "code_covariance": [[large, 0], [0, small]],
    }


def test_values_that_make_the_rest_trivial_earn_nothing(live):
    pca = live("pca")
    for question in variants(pca, "principal_directions", 20):
        if question.numbers["small"] != 2:
            cells = marked(pca, question, **worked_from(question, 2, 2, (2, 0)))
            assert sum(cell.score for cell in cells.values()) <= 2  # A code may be right by luck.
            assert "leaves little to work out" in cells["captured"].message


def test_an_unnamed_slip_in_the_first_cell_costs_only_that_cell(live):
    pca = live("pca")
    for question in variants(pca, "principal_directions", 20):
        large, small = (int(keys(question)[f"eigenvalue_{n}"]) for n in (1, 2))
        typed = worked_from(question, large - 1, small + 1, (0.6, 0.8))
        found = earned(pca, question, **typed)
        assert {name for name in found if not found[name]} - {"direction"} == {"eigenvalue_1"}


def test_a_copied_value_earns_marks_only_beside_some_work(live):
    limits = live("limits")
    question = next(q for q in variants(limits, "small_world") if keys(q)["bayes_rate"] < "0.2")
    key = keys(question)
    close = f"{float(key['bayes_rate']) * 1.09:.4f}"
    for bayes, limit, score in (
        ("7", key["nn_limit"], 0),
        ("0.49", "0.01", 0),
        ("0.49", key["nn_limit"], 2),
        (close, "0.01", 2),
    ):
        found = earned(limits, question, bayes_rate=bayes, nn_limit=limit, pooled_limit=bayes)
        assert found["pooled_limit"] == score


def test_a_wrong_example_is_told_what_it_gives(live):
    question = variants(live("knn"), "disagreement")[0]
    cell = marked(live("knn"), question, disagree_at=-5)["disagree_at"]
    assert f"both predict {question.numbers['labels'][0]}" in cell.message
    question = variants(live("pca"), "same_code")[0]
    direction, point = (np.array(question.numbers[name]) for name in ("direction", "point"))
    cell = marked(live("pca"), question, same_code=(point + direction).tolist())["same_code"]
    assert f"by {np.linalg.norm(direction):.3g}." in cell.message
