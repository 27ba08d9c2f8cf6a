"""The search for a fixed sheet, and the forms that authors declare."""

import shutil

import pytest
from msgspec.structs import replace

from autograder.answers.forms import read_answer
from autograder.course.audit import guessing
from autograder.course.release.guards import refuse_other_questions
from autograder.course.release.pools import draw_question, draw_sheet
from autograder.definitions import Cell, question
from autograder.errors import UserError
from autograder.model.assignment import load_assignment
from autograder.model.release import Release, open_release
from tests.helpers import DATA, replace_in


def redrawn(tiny, course, size, keep=False):
    assignment = load_assignment(course, "tiny")
    old = list(zip(*tiny.frozen.pools, strict=True))
    sheets = [draw_sheet(assignment, "B", "1", old[n] * keep, set(), n) for n in range(size)]
    return Release(replace(tiny.frozen, pools=tuple(zip(*sheets, strict=True))), assignment)


def faults(release):
    return list(guessing.faults(guessing.best_fixed_sheet(release), release.frozen))


@pytest.mark.slow
def test_a_choice_of_two_gives_half_its_points_and_is_no_fault(tiny):
    assert guessing.best_fixed_sheet(tiny)["outlier"].earns == 5
    assert faults(tiny) == []


@pytest.mark.slow
def test_a_sheet_that_earns_by_follow_through_is_found(tiny, tiny_course):
    # The sums are all within a tenth of each other, and none is common.
    replace_in(tiny_course / "reference/tiny/content.py", '"xs", 7, 1, 99', '"xs", 7, 900, 999')
    assert "a_mean gives 10." in faults(redrawn(tiny, tiny_course, 100))[1]
    assert faults(redrawn(tiny, tiny_course, 5)) == []


def test_a_form_may_narrow_after_release_but_must_allow_its_key(tiny, tiny_course, tmp_path):
    content = tiny_course / "reference/tiny/content.py"
    replace_in(content, "import Cell,", "import count_of, Cell,")
    replace_in(content, '"Add them.", points=10),', '"Add them.", 10, expects=count_of(700)),')
    refuse_other_questions(tiny.frozen, redrawn(tiny, tiny_course, 5, keep=True).frozen)
    narrow = shutil.copytree(tiny_course, tmp_path / "narrow")
    replace_in(narrow / "reference/tiny/content.py", "count_of(700)", "count_of(5)")
    with pytest.raises(UserError, match="between 0 and 5"):
        redrawn(tiny, narrow, 1)


def test_a_release_of_format_1_knows_what_its_options_say():
    folder = DATA / "format-1/tiny/release"
    (cell,) = open_release(folder).frozen.pools[1][0].cells
    assert read_answer("It grows.", cell.form).read_as == cell.key


def test_a_value_that_can_never_have_its_turn_does_not_stop_a_release():
    @question("B")
    def double(numbers):
        """Double."""
        n = numbers.integer("n", 1, 3)
        numbers.spread("n", n, (1, 2, 99))
        return "", [Cell("twice", f"What is twice {n}?", 2 * n, "")]

    keys = {draw_question(double, "seed", place=place).cells[0].key for place in range(3)}
    assert {"2", "4"} <= keys
