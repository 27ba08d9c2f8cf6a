"""Each figure that moves, in Chromium at a phone's width, by keyboard, against scikit-learn."""

import json
import re
import shutil
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from assignments.common.penguins import penguins
from assignments.knn.figures import simulated
from assignments.knn.moving import KS, STREET, STREET_LABELS
from assignments.limits.moving import many_featured, square
from assignments.pca.moving import tilted_cloud
from autograder.course.solution import write_solution
from tests.commands import run, script
from tests.helpers import folder_of, submit
from tests.student.test_notebook import RUN_CELLS


class Figure:
    """Opens a page, and makes a prediction. That leaves the focus on the first control."""

    def __init__(self, page, path, name):
        page.set_viewport_size({"width": 375, "height": 667})
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        self.keys, self.section = page.keyboard, page.locator(f"#{name}")
        expect(self.section.locator(".controls input").first).to_be_disabled()
        self.section.get_by_role("radio").first.focus()
        self.keys.press("Space")
        self.keys.press("Tab")

    @property
    def says(self):
        return self.section.locator("output").inner_text()

    @property
    def numbers(self):
        return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", self.says)]

    def slide(self, values):
        """Yields each value, once the control with the focus is at it."""
        self.keys.press("Home")
        images = set()
        for value in values:
            images.add(self.section.locator(".frame").get_attribute("src"))
            yield value
            self.keys.press("ArrowRight")
        assert len(images) > len(values) / 2


@pytest.fixture
def figure(live, page):
    return lambda course, name: Figure(page, folder_of(live(course)) / "student/figures.html", name)


def test_sliding_k_gives_both_errors(figure):
    shown, sets = figure("knn", "slide_k"), (simulated(200, 4), simulated(500, 2))
    for k in shown.slide(KS):
        model = KNeighborsClassifier(k).fit(*sets[0])
        assert shown.numbers == pytest.approx(
            [k, *(100 - 100 * model.score(*s) for s in sets)], abs=0.05
        )


def test_moving_the_query_gives_its_vote(figure):
    shown, model = (
        figure("knn", "move_the_query"),
        KNeighborsClassifier(5).fit(STREET, STREET_LABELS),
    )
    for across in shown.slide(range(1, 6)):
        shown.keys.press("Tab")
        for up in shown.slide(range(1, 6)):
            assert shown.numbers == pytest.approx(model.predict_proba([[across, up]])[0])
            assert shown.says.endswith(f"predict {'AB'[model.predict([[across, up]])[0]]}.")
            assert (across, up) != (5, 4) or "A B B B B" in shown.says  # As its answer says.
        shown.keys.press("Shift+Tab")


def test_normalising_changes_the_neighbours(figure):
    shown, (points, species) = figure("knn", "switch_normalising"), penguins()
    for is_on in (False, True):
        scaler = StandardScaler(with_std=is_on).fit(points[:, [0, 3]])
        search = NearestNeighbors(n_neighbors=15).fit(scaler.transform(points[:, [0, 3]]))
        shown.keys.press("Tab")
        for bill in shown.slide(range(36, 53, 4)):
            near = search.kneighbors(scaler.transform([[bill, 3610]]))[1][0]
            assert shown.numbers[1:4] == list(np.bincount(species[near], minlength=3))
        shown.keys.press("Shift+Tab")
        shown.keys.press("Space")


def test_the_turning_direction_has_its_least_error_at_the_first_component(figure):
    shown, fit = figure("pca", "turn_a_direction"), PCA(2).fit(tilted_cloud())
    angle, error, captured = min(
        (shown.numbers for _ in shown.slide(range(37))), key=lambda n: n[1]
    )
    assert angle == pytest.approx(np.degrees(np.arctan2(*fit.components_[0][::-1])) % 180, abs=2.5)
    assert error == pytest.approx(29 * fit.explained_variance_[1], rel=0.02)
    assert captured == pytest.approx(100 * fit.explained_variance_ratio_[0], abs=0.3)


def test_useless_features_raise_the_error(figure):
    shown = figure("limits", "add_useless_features")
    points, queries = many_featured(100, 1), many_featured(200, 2)
    for count in shown.slide((1, 2, 3, 5, 10, 20, 50, 100)):
        model = KNeighborsRegressor(1).fit(points[:, :count], points[:, 0])
        error = np.mean((model.predict(queries[:, :count]) - queries[:, 0]) ** 2)
        assert shown.numbers[0] == pytest.approx(error, abs=0.005)
    assert error > shown.numbers[2]  # Worse than always predicting 0, as its answer says.


def test_a_deeper_tree_fits_its_points_but_not_the_diagonal(figure):
    shown, training = figure("limits", "deepen_a_tree"), square(150, 2)
    for depth in shown.slide(range(7)):
        if depth:
            tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*training)
            assert shown.numbers[1] == pytest.approx(100 - 100 * tree.score(*training), abs=0.05)
    assert shown.numbers[1] == 0 < shown.numbers[2] < 10
    shown.keys.press("Tab")
    shown.keys.press("Enter")
    expect(shown.section).to_contain_text(
        "all right too.” In fact: “It will still get a few wrong."
    )


def test_a_students_own_functions_draw_it_once_they_run(live, page, tmp_path):
    pca = live("pca")
    folder = shutil.copytree(folder_of(pca) / "student", tmp_path / "work")

    def explored():
        script("explore.py", cwd=folder)
        shown = Figure(page, folder / "my-figures/figures.html", "turn_a_direction")
        return shown.section.locator(".note").inner_text(), shown.numbers[1]

    note, error = explored()
    assert "course's version" in note and "when centre works" in note
    halved = "\nwhole = reconstruction_error\ndef reconstruction_error(*given):\n"
    submit(pca, folder, f"{pca.assignment.reference()}{halved}    return whole(*given) / 2")
    note, own = explored()
    assert "reconstruction_error is not right yet" in note and own == pytest.approx(
        error / 2, abs=0.1
    )
    fussy = "    assert len(given[0]) != 30, '</script><b>'\n    return whole(*given)"
    submit(pca, folder, f"{pca.assignment.reference()}{halved}{fussy}")
    assert explored()[0].endswith("AssertionError: </script><b>")


def test_the_notebook_shows_the_same_page(live, page, tmp_path):
    write_solution(live("limits"), tmp_path, as_notebook=True)
    said = run(
        sys.executable, "-c", RUN_CELLS, "limits.ipynb", "setup|imports|code-|figures", cwd=tmp_path
    )
    page.set_content(json.loads(said.stdout.partition("Shown: ")[2])["text/html"])
    section = page.frame_locator("iframe").locator("#deepen_a_tree")
    expect(section).to_contain_text("Drawn with your functions.")
    section.get_by_role("radio").first.check()
    section.get_by_role("slider").press("End")
    expect(section).to_contain_text("At depth 6, the tree is wrong on 0.0%")
    page.wait_for_function("document.querySelector('iframe').clientHeight > 2000")
