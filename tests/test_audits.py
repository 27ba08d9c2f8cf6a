"""The audits pass on the course, and fail when a fault is planted."""

import sys

import pytest

from autograder.audit import mutation
from autograder.audit.verify import verify
from autograder.definitions.assignment import load_assignment
from autograder.definitions.checks import Mistake
from benchmarks.fairness import marks, without_wide_instructions
from tests.helpers import NAMES, ROOT, autograder, folder_of, replace_in, scores, submit


def faults(findings):
    return [fault for finding in findings for fault in finding.faults]


@pytest.mark.parametrize("name", NAMES)
def test_the_course_passes_verify(name):
    assignment = load_assignment(ROOT, name)
    assert faults(verify(assignment, "1", pool_size=25)) == []
    assert len({mistake.name for mistake in assignment.declared(Mistake)}) >= 20


@pytest.mark.parametrize("name", NAMES)
def test_every_surviving_mutant_is_known_to_be_equivalent(released, launch, name):
    assert faults(mutation.survey(released(name), launch)) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("assignments/tiny/tiny.py", "def total(values", "def total(numbers", "signatures"),
        ("assignments/tiny/tiny.py", "    1.5", "    2.5", "the example shows"),
        ("assignments/tiny/tiny.py", "raise NotImplementedError", "return sum(values)", "the stub"),
        ("reference/tiny/content.py", "values[: len(values) - 1]", "values", "caught by None"),
        ("reference/tiny/content.py", '"""You leave out the last value."""', "", "no hint"),
        ("reference/tiny/content.py", "own_sum / 7", "own_sum / 8", "`follows` does not give"),
    ],
)
def test_verify_finds_a_planted_fault(tiny_course, file, old, new, fault):
    replace_in(tiny_course / file, old, new)
    assert fault in "".join(faults(verify(load_assignment(tiny_course, "tiny"), "1", pool_size=3)))


def test_mutants_show_an_instructor_a_weak_check(tiny_course):
    autograder("verify", "--mutants", "--seed", 1, cwd=tiny_course)
    replace_in(tiny_course / "assignments/tiny/checks.py", "draw.integer(2, 6)", "1")
    said = autograder("verify", "tiny", "--mutants", "--seed", 1, cwd=tiny_course, status=1).text
    assert 'survived: "return total(values) * values.size"' in said


def test_the_demo_and_its_marks_without_avx2(tmp_path):
    said = autograder("demo", cwd=tmp_path).text
    demo = tmp_path / "demo"
    assert "made-up" in said and "index.html" in said
    assert len(scores(demo / "marks")) == 30 and len(set(scores(demo / "marks").values())) > 10
    (demo / "submissions").rename(demo / "class")
    found = marks(demo, "--jobs", "1", python=sys.executable, **without_wide_instructions())
    assert {name: sum(score for _, score in each) for name, each in found.items()} == scores(
        demo / "marks"
    )


def test_an_unclamped_expansion_costs_the_same_on_any_processor(knn, tmp_path):
    expanded = """
def pairwise_distances(q, p):
    return np.sqrt((q**2).sum(axis=1)[:, None] + (p**2).sum(axis=1) - 2 * q @ p.T)
"""
    submit(knn, tmp_path / "class/ann", knn.code.reference() + expanded)
    (tmp_path / "release").symlink_to(folder_of(knn))
    for settings in ({}, without_wide_instructions()):
        found = dict(marks(tmp_path, **settings)["ann"])
        assert (found["pairwise_distances"], sum(found.values())) == (3, 99)


def test_a_mistake_that_nearly_always_raises_gets_an_input_that_names_it(tiny_course):
    content = tiny_course / "reference/tiny/content.py"
    replace_in(content, "sum(values[: len(values) - 1])", "{6: values[0]}[len(values)]")
    replace_in(
        tiny_course / "assignments/tiny/checks.py",
        "draw.integer(2, 6)",
        "6 if draw.integer(0, 24) == 13 else 2",
    )
    for seed in "123":
        assert faults(verify(load_assignment(tiny_course, "tiny"), seed, pool_size=1)) == []
