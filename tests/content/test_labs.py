"""The two settings files that split `knn`."""

import pytest

from autograder.course.load import load_with_settings
from autograder.course.release import handout
from autograder.course.release.pools import questions_in
from tests.commands import ROOT, autograder
from tests.helpers import Course, release_of, submit

LABS = [ROOT / f"reference/knn/labs/week-{n}.toml" for n in (1, 2)]


def work_in(assignment):
    return assignment.exercises() + [q.name for q in questions_in(assignment, "A", "B")]


def test_each_task_is_in_just_one_lab():
    one, two = (load_with_settings(ROOT, "knn", path) for path in LABS)
    assert sorted(work_in(one) + work_in(two)) == sorted(work_in(load_with_settings(ROOT, "knn")))
    assert "Choosing K" not in handout.lesson(one) and "penguins.csv" not in handout.lesson(one)
    assert "`distance`" not in handout.lesson(two) and "<!--" not in handout.lesson(two)


@pytest.mark.audit
def test_the_second_lab_is_marked_without_the_first_ones_code(tmp_path):
    release = release_of(ROOT, "knn", tmp_path / "release", settings=LABS[1])
    source = release.assignment.reference()
    submit(release, tmp_path / "class/ann", source[source.index("def fit_normaliser") :])
    assert Course(release, tmp_path).grade() == {"ann": release.frozen.total_points}
    autograder("gradebook", tmp_path / "marks", "--out", tmp_path / "term.csv")
    assert "knn-2" in (tmp_path / "term.csv").read_text("utf-8")
