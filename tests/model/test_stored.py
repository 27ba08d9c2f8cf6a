"""Files of format 1 must open for ever. Never regenerate `data/format-1`."""

import shutil

import pytest

from tests.helpers import (
    DATA,
    NAMES,
    autograder,
    grades,
    items,
    replace_in,
    scores,
    unpack_format_1,
)


def test_format_1_opens_and_gives_the_same_marks(tmp_path):
    old = shutil.copytree(DATA / "format-1/tiny", tmp_path / "old")
    stored = items(old / "marks", "ann")
    said = autograder("grade", "release", "class", "--out", "marks", cwd=old).text
    assert "changed" not in said
    assert scores(old / "marks") == {"ann": 61}
    for name, item in items(old / "marks", "ann").items():
        assert all(item[field] == stored[name][field] for field in ("score", "status", "mistake"))


def test_a_newer_format_is_named_and_not_misread(tmp_path):
    old = shutil.copytree(DATA / "format-1/tiny", tmp_path / "old")
    command = ("grade", "release", "class", "--out", "marks")
    replace_in(old / "class/ann/answers.txt", "format: 1", "format: 2")
    autograder(*command, cwd=old)
    assert "format 2" in grades(old / "marks")["ann"]["flags"]
    replace_in(old / "release/staff/release.json", '"format":1', '"format":2')
    assert "Install a newer autograder" in autograder(*command, cwd=old, status=1).text


@pytest.mark.parametrize("name", NAMES)
def test_a_real_class_keeps_its_marks(tmp_path, name):
    old = unpack_format_1(name, tmp_path)
    before = {student: items(old / "marks", student) for student in grades(old / "marks")}
    autograder("grade", "release", "class", "--out", "marks", "--roster", "roster.csv", cwd=old)
    for student, stored in before.items():
        for item in items(old / "marks", student).values():
            fields = ("score", "status", "mistake")
            assert [item[f] for f in fields] == [stored[item["id"]][f] for f in fields], student
