"""`collect` and `return-feedback`, on local repositories and a mock `gh`."""

import os
import shutil

import pytest

from tests.actions import commit_all, git
from tests.helpers import (
    DATA,
    autograder,
    folder_of,
    grades,
    scores,
    submit,
)


@pytest.mark.slow
def test_strays_and_failures_cost_nobody_else_and_get_no_keys(tiny, tmp_path):
    hub, marks = tmp_path / "github/school", tmp_path / "marks"
    mock = {"MOCK_GITHUB": str(hub.parent), "PATH": f"{DATA / 'bin'}:{os.environ['PATH']}"}
    mock["GH_TOKEN"] = "class-token"

    def command(*arguments, **options):
        return autograder(*arguments, cwd=tmp_path, env=mock, **options).text

    for name in ("ann", "bob", "cy", "di", "evening-ann"):
        commit_all(submit(tiny, tmp_path / name))
        git(tmp_path, "clone", "-q", "--bare", name, hub / f"hw-{name}")
    (hub / "hw-di/HEAD").unlink()
    (tmp_path / "roster.csv").write_text("username\nann\nbob\ncy\n")
    grade = ("grade", folder_of(tiny), "--out", marks, "--roster", "roster.csv")
    assert "NOT COLLECTED: hw-di" in command("collect", "school", "hw", "--out", "first")
    command(*grade, "first")
    assert "could not be collected" in grades(marks)["di"]["flags"]

    shutil.rmtree(hub / "hw-bob")
    command("collect", "school", "hw", "--out", "again", "--commits", marks / "commits.csv")
    for folder in (tmp_path / "again/cy", marks / "students/cy"):
        shutil.rmtree(folder)
    command(*grade, "again")
    assert scores(marks) == {"ann": 100, "bob": 100, **dict.fromkeys(["cy", "di", "evening-ann"])}
    assert "could not be collected" in grades(marks)["bob"]["flags"]

    assert "named other-LOGIN" in command("return-feedback", "school", "other", marks, status=1)
    shutil.rmtree(marks / "students/bob")
    assert "hw-bob, which has no marks" in command("return-feedback", "school", "hw", marks)
    assert "hw-evening-ann, which has a mark that is pending" in command(
        "return-feedback", "school", "hw", marks
    )
    returned = [
        n for n in ("ann", "cy", "evening-ann") if "marked" in git(hub / f"hw-{n}", "branch")
    ]
    assert returned == ["ann"]
