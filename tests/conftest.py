import os
import shutil

import pytest
from filelock import FileLock

from autograder.confinement.forkserver import best_launcher
from autograder.frozen import open_release
from tests.helpers import DATA, ROOT, autograder

# The tests start Python hundreds of times, so let it keep its bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Each assignment is released once, however many processes run the tests. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    opened = {}

    def get(name):
        if name not in opened:
            out, course = base / f"release-{name}", DATA / "tiny-course" if name == "tiny" else ROOT
            with FileLock(base / f"{name}.lock"):
                if not (out / "staff").exists():
                    options = ("--term", "2027-spring", "--seed", 20270101, "--out", out)
                    autograder("release", name, *options, cwd=course)
            opened[name] = open_release(out)
        return opened[name]

    return get


@pytest.fixture(scope="session")
def knn(released):
    return released("knn")


@pytest.fixture(scope="session")
def tiny(released):
    return released("tiny")


@pytest.fixture
def tiny_course(tmp_path):
    return shutil.copytree(DATA / "tiny-course", tmp_path / "course")


@pytest.fixture(scope="session")
def launch():
    with best_launcher() as launcher:
        yield launcher
