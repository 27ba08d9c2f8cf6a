"""`autograder demo`, and its class marked again on other kinds of machine."""

import re
import shutil
import sys

import pytest

from benchmarks.fairness import marks, without_wide_instructions
from tests.commands import autograder, run, without_landlock
from tests.helpers import contents, folder_of, scores


@pytest.mark.slow
def test_the_demo_marks_a_class_and_shows_how_to_settle_it(knn, tmp_path, monkeypatch):
    def already_drawn(assignment, term, out):
        shutil.copytree(folder_of(knn), out)

    monkeypatch.setattr("autograder.course.demo.release", already_drawn)
    said, demo = autograder("demo", cwd=tmp_path).text, tmp_path / "demo"
    assert "made-up" in said and "index.html" in said and "cannot be confined" not in said
    found = list(scores(demo / "marks").values())
    assert (len(found), found.count(None)) == (30, 1) and len(set(found)) > 10
    (line,) = re.findall(r"(?m)^ +(made-up\S*,.*)", said)
    with (demo / "marks/overrides.csv").open("a") as file:
        file.write(line)
    autograder("grade", "release", "submissions", "--out", "marks", cwd=demo)
    assert None not in scores(demo / "marks").values()


@pytest.mark.audit
def test_its_marks_are_the_same_with_landlock_without_it_and_without_avx2(tmp_path):
    said, demo = run(*without_landlock(), "demo", cwd=tmp_path).text, tmp_path / "demo"
    assert "cannot be confined" not in said
    autograder("grade", "release", "submissions", "--out", "again", cwd=demo)
    assert contents(demo / "again/students") == contents(demo / "marks/students")
    (demo / "submissions").rename(demo / "class")
    found = marks(demo, "--jobs", "1", python=sys.executable, **without_wide_instructions())
    final = {name: score for name, score in scores(demo / "marks").items() if score is not None}
    assert len(final) == 29
    assert {name: sum(score for _, score in found[name]) for name in final} == final
