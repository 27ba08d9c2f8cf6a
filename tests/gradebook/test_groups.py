"""One submission, marked once, with a row for each member."""

import json
import shutil

import pytest

from autograder.errors import UserError
from tests.helpers import DATA, grades, result

ROSTER = "login,group\nann,Red Team\nbob,Red Team\ncy,\n"


@pytest.mark.parametrize("folder", ["red-team", "bob"])
@pytest.mark.parametrize("sheet", ["red-team", "ann", "bob"])
def test_the_folder_and_the_sheet_may_be_the_groups_or_any_members(course, folder, sheet):
    shutil.copy(DATA / "rosters/github-groups.csv", course.root / "roster.csv")
    course.hand_in(folder, sheet)
    assert course.grade() == {"ann": 40, "bob": 40, "cy": 0}
    assert course.kinds("ann") == course.kinds("bob") == ["no code"]
    assert len(list(course.marks.glob("record/results/*"))) == 1


def test_a_prefix_is_taken_off_the_names_of_groups(course):
    course.roster(ROSTER)
    course.hand_in("hw-red-team", "ann")
    course.hand_in("hw-cy", "cy")
    assert course.grade() == {"ann": 40, "bob": 40, "cy": 40}


def test_two_different_submissions_are_settled_once_for_the_group(course):
    course.roster(ROSTER)
    course.hand_in("ann")
    course.hand_in("bob", "ann", own_sum="", own_mean="", outlier="")
    assert course.grade() == {"ann": None, "bob": None, "cy": 0}
    assert result(course.marks, "bob")["settle_with"].startswith("Red Team,folder,ann,")
    assert course.settle("bob") == {"ann": 40, "bob": 40, "cy": 0}


def test_a_decision_is_for_the_group_or_for_one_member(course):
    course.roster(ROSTER)
    course.hand_in("ann")
    course.decide("red team,average,10,Together", "ann,total mark,5,Alone")
    assert course.grade() == {"ann": 5, "bob": 50, "cy": 0}
    (row,) = json.loads((course.marks / "record/class.json").read_bytes())["manifest"]
    assert row["members"] == ["bob", "ann"]  # So the group is not sent the reason for Ann's.


def test_another_groups_sheet_is_held(course):
    course.roster(ROSTER)
    course.hand_in("bob")
    course.hand_in("cy", "Red Team")
    assert course.grade() == {"ann": 40, "bob": 40, "cy": None}


def test_late_work_from_one_member_replaces_the_groups(course):
    course.roster(ROSTER)
    course.hand_in("ann", own_sum="", own_mean="", outlier="")
    course.hand_in("bob", batch="late")
    assert course.grade() == {"ann": 10, "bob": 10, "cy": 0}
    assert course.grade("late") == course.grade() == {"ann": 40, "bob": 40, "cy": 0}


def test_classroom_50s_teams(course):
    teams = [{"slug": f"classroom50-group-{'0' * 16}-7", "members": ["ann", "bob"]}]
    path = course.root / "teams.json"
    path.write_text(json.dumps({"assignments": {"tiny": {"teams": teams}, "other": {"teams": []}}}))
    course.hand_in("ml-tiny-group-7", "bob", batch="ml-tiny_submissions_2026_03_01_T_12_00_00")
    assert course.grade("ml-tiny_submissions_2026_03_01_T_12_00_00", groups=path) == {
        "ann": 40,
        "bob": 40,
    }
    course.roster("login\nann\n")
    assert course.grade("ml-tiny_submissions_2026_03_01_T_12_00_00") == {"ann": 40, "bob": None}
    assert "bob is not on the roster" in grades(course.marks)["bob"]["pending"]


def test_a_list_of_groups_must_fit_the_roster(course):
    course.roster("login\nann\n")
    course.hand_in("ann")
    (course.root / "groups.csv").write_text("login,group\nann,1\nbbo,1\n")
    with pytest.raises(UserError, match="line 3, is not one person"):
        course.grade(groups=course.root / "groups.csv")
