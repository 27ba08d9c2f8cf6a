"""What students get of each assignment gives nothing away."""

import json

import pytest

from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.pools import numbers_in
from tests.helpers import NAMES, folder_of


@pytest.mark.parametrize("name", NAMES)
def test_the_public_form_has_no_key_and_no_staff_code(live, name):
    folder = folder_of(live(name))
    public = json.loads((folder / "student/checker/release.json").read_bytes())
    assert min(map(len, public["pools"])) >= 200
    assert "seed" not in public
    assert not any("hidden" in check for e in public["exercises"] for check in e["checks"])
    for question in (question for pool in public["pools"] for question in pool):
        assert "numbers" not in question
        assert all(set(cell) == {"name", "prompt", "form", "points"} for cell in question["cells"])
    assert all(isinstance(c["key"], dict) for q in public["part_a"] for c in q["cells"])
    engine = {path.name for path in (folder / "student/checker/autograder").iterdir()}
    assert not engine & {"course", "gradebook", "platforms", "reports"}
    assert not (folder / "student/.github/workflows/autograde.yaml").exists()
    assert (folder / "staff").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", NAMES)
def test_practice_shares_nothing_with_a_marked_sheet(live, name):
    frozen = live(name).frozen
    marked = frozen.variants
    assert not numbers_in(marked) & numbers_in(frozen.practice)
    assert len(numbers_in(frozen.practice)) >= 8 * 4


@pytest.mark.parametrize("other", ["knn", "pca"])
def test_limits_holds_no_solution_to_another_assignment(live, other):
    limits = live("limits")
    paths = [
        *(folder_of(limits) / "student").rglob("*.py"),
        limits.assignment.secret_folder / "solution.py",
    ]
    paths.append(folder_of(limits) / "student/README.md")
    assert len(paths) > 10
    refuse_leaks({str(p): p for p in paths}, live(other).assignment, live(other).frozen)
