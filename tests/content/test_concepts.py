"""Keys that are computed are worked out again here, from what a student is shown."""

import ast
import json
import re
import shutil
from itertools import product

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from assignments.common.penguins import penguins
from autograder.model.release import open_release
from autograder.output import files_in
from tests.commands import ROOT, autograder
from tests.helpers import NAMES, Course, items, unpack_format_1


def variants(release, name):
    return next(pool[:40] for pool in release.frozen.pools if pool[0].name == name)


def right_option(question):
    (cell,) = question.cells
    return cell.form.texts[cell.form.options.index(cell.key)]


def numbers_in(text):
    return [int(each) for each in re.findall(r"-?\d+", text.partition("\n- ")[0])]


def rows_of(question):
    lines = re.findall(r"(?m)^\|.*", question.statement)[2:]
    return [line.strip("| ").split(" | ")[1:] for line in lines]


@pytest.mark.parametrize("name", NAMES)
def test_a_classmates_answer_to_a_concept_is_right_a_quarter_of_the_time(live, name):
    pools = [pool for pool in live(name).frozen.pools if pool[0].is_lettered]
    assert len(pools) >= 5
    for pool in pools:
        texts = list(map(right_option, pool))
        assert max(map(texts.count, texts)) == len(pool) / 4


def test_who_can_win_a_large_vote(live_knn):
    for question in variants(live_knn, "large_k"):
        a, b, k = numbers_in(question.statement)
        leads = {np.sign(2 * votes - k) for votes in range(max(k - b, 0), min(a, k) + 1)}
        expected = {1: "A wins", -1: "B wins", 0: "tied"}[max(leads)]
        assert (expected if len(leads) == 1 else "depends") in right_option(question)


def test_how_many_classes_can_tie(live_knn):
    for question in variants(live_knn, "widest_tie"):
        classes, k = numbers_in(question.statement)
        splits = (
            (*votes, k - sum(votes)) for votes in product(range(k // 2 + 1), repeat=classes - 1)
        )
        most = max(votes.count(max(votes)) for votes in splits if votes[-1] >= 0)
        assert right_option(question).startswith(("No", "Two", "Three", "Four")[most - 1])


def test_ties_in_distance_and_in_the_vote(live_knn):
    for question in variants(live_knn, "kinds_of_tie"):
        k, (distances, labels) = numbers_in(question.statement)[0], rows_of(question)
        orders = (
            np.lexsort((sign * np.arange(7), np.array(distances, int)))[:k] for sign in (1, -1)
        )
        voters = {frozenset(order) for order in orders}
        leads = {np.sign(sum(1 if labels[row] == "A" else -1 for row in rows)) for rows in voters}
        clear = "is tied" if leads == {0} else "one class wins"
        cut = "the same with either" if len(leads) == 1 else "depends"
        assert (clear if len(voters) == 1 else cut) in right_option(question)


def test_the_first_direction_with_and_without_centring(live):
    for question in variants(live("pca"), "why_centre"):
        shape, mean = map(
            np.array, map(ast.literal_eval, re.findall(r"\(-?\d.*?\)", question.statement)[:2])
        )
        points = np.outer(np.linspace(-5, 5, 11), shape) + mean * ("without" in question.statement)
        claimed = np.array(numbers_in(right_option(question)))
        assert abs(np.linalg.svd(points)[2][0] @ claimed) / np.linalg.norm(claimed) > 0.999


def test_the_first_component_after_a_change_of_units(live):
    for question in variants(live("pca"), "changing_units"):
        *matrix, times = numbers_in(question.statement)
        values, vectors = np.linalg.eigh(
            np.reshape(matrix, (2, 2)) * np.outer([times, 1], [times, 1])
        )
        along = {100: "x axis", 71: "halfway", 0: "y axis"}[round(100 * abs(vectors[0, 1]))]
        assert ("Every" if values[0] == values[1] else along) in right_option(question)


def test_correlation_and_independence(live):
    for question in variants(live("pca"), "how_related"):
        xs, ys = np.array(rows_of(question), int)
        unlinked = (
            "independent" if len({frozenset(ys[xs == x]) for x in xs}) == 1 else "uncorrelated"
        )
        expected = {0: unlinked, 1: "to rise", -1: "to fall"}[
            np.sign(np.cov(xs, ys)[0, 1].round(9))
        ]
        assert expected in right_option(question)


def test_a_leak_changes_the_count_on_every_sheet(live_knn):
    points, labels = penguins()
    for question in variants(live_knn, "real_penguins"):
        _, every, first, k = numbers_in(question.statement)
        trains, counts = np.arange(342) % every == first, []
        for fitted_on in (None, points[trains], points):
            data = (
                points if fitted_on is None else StandardScaler().fit(fitted_on).transform(points)
            )
            model = KNeighborsClassifier(k).fit(data[trains], labels[trains])
            counts.append(str(np.sum(model.predict(data[~trains]) != labels[~trains])))
        raw, scaled = question.cells
        assert counts == [raw.key, scaled.key, scaled.slips[0].key] and counts[1] != counts[2]


def test_normalising_pca_and_knn_together(live):
    (points, labels), rows = penguins(), np.arange(342)
    for question in variants(live("limits"), "all_together"):
        _, every, first, _, _, components = numbers_in(question.statement)
        trains, mistakes = rows % every == first, {}
        for k in (1, 3, 5, 7):
            model = make_pipeline(StandardScaler(), PCA(components), KNeighborsClassifier(k))
            wrong = (model.fit(points[trains], labels[trains]).predict(points) != labels) & ~trains
            mistakes[k] = wrong[0::2].sum(), wrong[1::2].sum()
        best = min(mistakes, key=lambda k: mistakes[k][0])
        expected = [model[1].explained_variance_ratio_.sum(), best, mistakes[best][1]]
        assert [float(cell.key) for cell in question.cells] == pytest.approx(expected)


@pytest.mark.audit
@pytest.mark.parametrize("name", NAMES)
def test_an_old_term_that_is_released_again_keeps_its_questions_and_marks(tmp_path, name):
    def asked_and_marked():
        course = Course(open_release(tmp_path / "release"), tmp_path)
        frozen = course.release.frozen
        # The last places of a key that is worked in floats depend on the processor.
        asked = [
            (q.name, q.statement.partition("|")[2], [c.taught_key for c in q.cells])
            for q in frozen.variants
        ]
        asked += [q.statement for q in frozen.variants if q.is_lettered]
        marked = (
            item for student in course.grade() for item in items(course.marks, student).values()
        )
        return frozen.points_by_item(), asked, [item["score"] for item in marked]

    for path in unpack_format_1(name, tmp_path).glob(f"class/*/{name}.*"):
        path.unlink()
    shutil.rmtree(tmp_path / "marks")
    staff = [
        path.relative_to(tmp_path / "release").as_posix() for path in files_in(tmp_path / "release")
    ]
    made = {"format": 1, "command": "release", "files": staff}  # The fixture lacks this list.
    (tmp_path / "release/autograder-files.json").write_text(json.dumps(made))
    before, term = asked_and_marked(), open_release(tmp_path / "release").frozen.term
    said = autograder("release", name, "--term", term, "--out", tmp_path / "release").text
    assert "Kept as students have them" in said and asked_and_marked() == before


@pytest.mark.parametrize("name", NAMES)
def test_the_manuals_map_of_topics_names_only_what_exists(live, name):
    manual = (ROOT / "docs/instructor.md").read_text("utf-8").partition("## What is taught")[2]
    rows = re.findall(rf"(?m)^\| (.+) \| `{name}` (.+) \| (.+) \| (.+) \|$", manual)
    assignment, mapped = live(name).assignment, set()
    topics = re.findall(
        r'"title":"([^"]*)","why"',
        (assignment.root.parent / "student/checker/practice.json").read_text("utf-8"),
    )
    for _, sections, practised, marked in rows:
        assert all(
            f"\n## {number}. " in assignment.handout() for number in re.findall(r"§(\d)", sections)
        )
        assert 1 <= int(re.match(r"Topic (\d)", practised)[1]) <= len(topics)
        mapped |= set(re.findall(r"`(\w+)`", marked))
    assert mapped == set(assignment.items())
