"""The questions that `written = true` sets."""

import pytest

from autograder.course.load import load_with_settings
from autograder.course.release.cells import freeze_written
from tests.commands import ROOT
from tests.helpers import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_one_line_sets_three_questions(name, tmp_path):
    (tmp_path / "on.toml").write_text("written = true")
    assert not load_with_settings(ROOT, name).written()
    questions = freeze_written(load_with_settings(ROOT, name, tmp_path / "on.toml"))
    assert [question.worth for question in questions] == [3, 3, 3]
