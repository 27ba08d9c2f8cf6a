"""The package as it is installed, away from the checkout."""

import re
import sys
import sysconfig
from pathlib import Path

import pytest

from autograder import __version__
from tests.actions import commit_all
from tests.commands import ROOT, run
from tests.review.conftest import Server


def test_the_version_is_the_changelogs_newest():
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert re.search(r"(?m)^## (.*)", changelog)[1] == __version__


@pytest.mark.slow
def test_installed_from_a_git_address_it_starts_an_assignment_and_serves_marks(
    course, tmp_path_factory
):
    root = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "autograder", "init", root / "repository")
    commit_all(root / "repository")
    address = f"git+{(root / 'repository').as_uri()}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        root / "site",
        address,
    )
    (metadata,) = root.glob("site/*.dist-info")
    assert "License-Expression: MIT" in (metadata / "METADATA").read_text("utf-8")
    assert (metadata / "licenses/LICENSE").exists()

    # Without `site`, Python does not find the checkout, but it can still be shown the libraries.
    start = (sys.executable, "-S", "-m", "autograder")
    elsewhere = {
        "cwd": course.root,
        "env": {"PYTHONPATH": f"{root / 'site'}:{sysconfig.get_path('purelib')}"},
    }
    run(*start, "new", "own_lab", **elsewhere)
    assert Path(course.root, "reference/own_lab/solution.py").exists()
    course.hand_in("ann")
    course.grade()
    server = Server(course.marks, start, **elsewhere)
    assert "ann" in server.ask("class")[1]
    server.stop()
