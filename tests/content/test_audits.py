"""The course passes its own audits."""

import pytest

from autograder.course.audit import mutation
from autograder.course.audit.verify import verify
from autograder.definitions.checks import Mistake
from autograder.model.assignment import load_assignment
from benchmarks.fairness import marks, without_wide_instructions
from tests.commands import ROOT
from tests.helpers import NAMES, folder_of, submit


def faults(audits):
    return [fault for audit in audits for fault in audit.faults]


@pytest.mark.audit
@pytest.mark.parametrize("name", NAMES)
def test_the_course_passes_verify(name):
    assignment = load_assignment(ROOT, name)
    assert faults(verify(assignment, "1", pool_size=25)) == []
    assert len({mistake.name for mistake in assignment.declared(Mistake)}) >= 20


@pytest.mark.parametrize("name", NAMES)
def test_every_surviving_mutant_is_known_to_be_equivalent(live, launch, name):
    assert faults(mutation.survey(live(name), launch)) == []


def test_an_unclamped_expansion_costs_the_same_on_any_processor(live_knn, tmp_path):
    expanded = """
def pairwise_distances(q, p):
    return np.sqrt((q**2).sum(axis=1)[:, None] + (p**2).sum(axis=1) - 2 * q @ p.T)
"""
    submit(live_knn, tmp_path / "class/ann", live_knn.assignment.reference() + expanded)
    (tmp_path / "release").symlink_to(folder_of(live_knn))
    for settings in ({}, without_wide_instructions()):
        found = dict(marks(tmp_path, **settings)["ann"])
        assert (found["pairwise_distances"], sum(found.values())) == (3, 99)


def test_a_slip_whose_output_depends_on_the_processor_earns_half_on_any(live, tmp_path):
    pca = live("pca")
    unsorted = """
def fit_pca(points, n):
    values, vectors = np.linalg.eig(covariance(points))
    return points.mean(axis=0), vectors.T[:n], values[:n]
"""
    submit(pca, tmp_path / "class/ann", pca.assignment.reference() + unsorted)
    (tmp_path / "release").symlink_to(folder_of(pca))
    assert dict(marks(tmp_path, **without_wide_instructions())["ann"])["fit_pca"] == 8
