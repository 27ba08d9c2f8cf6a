import compileall
import gc
import os
import shutil
from contextlib import ExitStack, nullcontext
from functools import cache
from unittest import mock

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from autograder.hints.explain import explain
from autograder.marking.mark import mark
from autograder.model.release import open_release
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.sandbox.messages import Program
from autograder.submission.files import read_submission
from tests.commands import AUTOGRADER, ROOT, autograder, run
from tests.helpers import DATA, Course, program, unpack_format_1

# The tests start Python hundreds of times, so let it keep its bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    gc.freeze()  # All that has been imported stays, so the collector need not look through it.
    gc.set_threshold(20_000)
    for item in items:
        if {"knn", "regression", "tally"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if "live" in item.fixturenames:
            item.add_marker(pytest.mark.audit)


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Opens a release that is made once, however many processes run the tests. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    opened = {}

    def get(label, make):
        if label not in opened:
            with FileLock(base / f"{label}.lock"):
                if not (base / label / "release/staff").exists():
                    make(base / label)
                    compileall.compile_dir(base / label / "release/student/checker", quiet=2)
            opened[label] = open_release(base / label / "release")
        return opened[label]

    return get


def release_into(folder, name, course):
    """In a new process, since what Hypothesis draws depends on the modules that are loaded."""
    options = ("--term", "2027-spring", "--seed", 20270101, "--out", folder / "release")
    run(*AUTOGRADER, "release", name, *options, cwd=course)


@pytest.fixture(scope="session")
def live(once):
    """Today's assignments. Only `tests/content` may depend on them."""
    return lambda name: once(f"live-{name}", lambda folder: release_into(folder, name, ROOT))


@pytest.fixture(scope="session")
def live_knn(live):
    return live("knn")


@pytest.fixture(scope="session")
def pinned(once):
    """The stored releases of format 1. No edit to the course changes their points."""
    return lambda name: once(f"pinned-{name}", lambda folder: unpack_format_1(name, folder))


@pytest.fixture(scope="session")
def pinned_knn(pinned):
    return pinned("knn")


@pytest.fixture(scope="session")
def knn(once):
    """The stored `knn`, released again: today's checker and ladders, with its own 12 sheets."""

    def make(folder):
        unpack_format_1("knn", folder)
        for part in ("assignments", "reference"):
            shutil.copytree(folder / "release/staff" / part, folder / part)
        autograder("release", "knn", "--term", "pinned", "--out", "release", cwd=folder)

    return once("knn", make)


@pytest.fixture(scope="session")
def tiny(once):
    return once("tiny", lambda folder: release_into(folder, "tiny", DATA / "tiny-course"))


@pytest.fixture(scope="session")
def essay(once):
    """`tiny` with two written questions. `why` is worth 3, and `when` is worth 2."""

    def make(folder):
        course = shutil.copytree(DATA / "tiny-course", folder / "course")
        shutil.copy(DATA / "written.py", course / "reference/tiny")
        (course / "assignments/tiny/assignment.toml").write_text("written = true")
        release_into(folder, "tiny", course)

    return once("essay", make)


@pytest.fixture(scope="session")
def regression(once):
    """A class, SciPy, a formula, a logarithm, and 27 points on a scale of 20."""
    return once("regression", lambda to: release_into(to, "regression", DATA / "other-course"))


@pytest.fixture(scope="session")
def tally(once):
    """Text, dicts, sets and large numbers, with no library and no question."""
    return once("tally", lambda folder: release_into(folder, "tally", DATA / "other-course"))


@pytest.fixture
def course(tiny, tmp_path):
    """Right answers to `tiny` earn 40."""
    return Course(tiny, tmp_path)


@pytest.fixture(scope="session")
def marked(tiny, launch):
    return lambda folder: mark(tiny, read_submission(folder, tiny), launch, explain=explain)


@pytest.fixture
def tiny_course(tmp_path):
    return shutil.copytree(DATA / "tiny-course", tmp_path / "course")


@pytest.fixture(scope="session")
def launch():
    """Confined workers. A server is kept for each set of libraries and data."""
    with ExitStack() as stack:

        @cache
        def launcher(libraries, data):
            return stack.enter_context(best_launcher(Program("", (), {}, libraries, "", data)))

        yield lambda program: launcher(program.libraries, program.data)(program)


@pytest.fixture(scope="session", autouse=True)
def one_job():
    """The tests already use every core. A new process, or `--jobs`, still shares its work out."""
    with mock.patch("autograder.parallel.cores", return_value=1):
        yield


@pytest.fixture
def unproved(monkeypatch):
    """Most of a small release's time is its proof, which `test_authors_faults` is about."""
    monkeypatch.setattr("autograder.course.release.proof.running", lambda folder: nullcontext())


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "google-chrome"))
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors
