"""People are matched by value."""

import shutil

import pytest

from autograder.errors import UserError
from autograder.platforms.sources import read_roster
from tests.helpers import DATA, grades


@pytest.mark.parametrize(
    "data",
    [
        "username,first_name,last_name,email,section,github_id,role\n"
        "Ann,Zoë,Lee,a@example.invalid,1,7,student\nboss,B,B,,1,8,teacher\n".encode(),
        "id,first_name,last_name,email\r\nAnn,Zoë,Lee,a@example.invalid\r\n".encode("utf-8-sig"),
        "Class list;;\n\nName;GitHub Username;E-mail\nZoë; Ann ;a@example.invalid\n;;\n".encode(
            "cp1252"
        ),
        "Student ID\tName\tEmail\nAnn\tZoë\ta@example.invalid\nTotal\t\t1\n".encode("utf-16"),
        "名簿\n\n氏名;ログイン;メール;点\nZoë;Ann;a@example.invalid;9,5\n".encode(),
    ],
)
def test_rosters_from_each_tool(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    roster, _ = read_roster(tmp_path / "roster.csv")
    (person,) = (each for each in roster.people if each.is_student)
    assert [roster.find(name) for name in ("ann", "A@example.invalid", "a", "ZOE\u0308")] == [
        person
    ] * 4


@pytest.mark.parametrize(
    ("name", "folders", "absent"),
    [
        ("brightspace", ["ann", "700002"], []),
        ("canvas-manual-posting", ["ann", "bob"], []),
        ("github-identifier", ["ann", "Bo Li"], []),
        ("github-unlinked", ["ann", "bob"], ["Cole, Cy"]),
        ("leading-zeros", ["417", "10418"], []),
        ("moodle-french", ["ann", "bob"], []),
        ("moodle-french", ["Participant5001"], ["Participant5002"]),
    ],
)
def test_each_platforms_export_gives_one_row_each(course, name, folders, absent):
    shutil.copy(DATA / "rosters" / f"{name}.csv", course.root / "roster.csv")
    for folder in folders:
        course.hand_in(folder)
    assert course.grade() == dict.fromkeys(folders, 40) | dict.fromkeys(absent, 0)
    assert {kind for folder in folders for kind in course.kinds(folder)} == {"no code"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        ("id,x\nann,1\nANN,2", "lines 2 and 3"),
        ("id,x\na,b,c\nd,e", "line 2"),
        ("Lab (5),ID,Student\n10,,Points Possible\n9,901,Ann", "Download it again"),
        ("Maximum Grade,Grade,Identifier\n20,,Participant 1", "Download it again"),
    ],
)
def test_an_unclear_roster_is_refused(course, text, message):
    course.hand_in("ann")
    course.roster(text)
    with pytest.raises(UserError, match=message):
        course.grade()


def test_a_login_is_not_spoilt_by_other_peoples_first_names(course):
    course.roster("login,first\nlee,Sam\nl2,Lee\nl3,Lee\n")
    course.hand_in("lee")
    assert course.grade() == {"lee": 40, "l2": 0, "l3": 0}


@pytest.mark.parametrize(
    "roster", ["github,netid\nlee,sl12\njlee,lee\n", "name,number\nLee,sl12\nLee,jlee\n"]
)
def test_a_name_that_two_people_have_is_pending(course, roster):
    course.roster(roster)
    course.hand_in("lee")
    assert course.grade() == dict.fromkeys(["lee", "sl12", "jlee"])
    assert "lines 2 and 3" in grades(course.marks)["lee"]["pending"]
    course.decide("jlee,folder,lee,Asked them")
    assert course.grade() == {"sl12": 0, "jlee": 40}


def test_roster_cells_stay_text_in_the_spreadsheet(course):
    course.roster("username,name,score\nann,=1+1,3\n")
    course.hand_in("ann")
    course.grade()
    row = grades(course.marks)["ann"]
    assert (row["name"], row["score"], row["roster score"]) == ("'=1+1", "40", "3")


def test_a_column_of_partners_takes_nobodys_login(course):
    course.roster("login,partner\nann,bob\nbob,ann\n")
    course.hand_in("ann")
    assert course.grade() == {"ann": 40, "bob": 0}


def test_a_missing_header_is_named(course):
    course.roster("ann\nbob\n")
    course.hand_in("ann")
    assert course.grade()["ann"] is None
    assert "Add a header" in grades(course.marks)["ann"]["pending"]


def test_no_name_makes_a_folder_that_windows_or_an_artifact_would_refuse(course):
    course.roster('login\nann\n"a?:*""<>|"\n')
    course.hand_in("ann")
    assert course.grade() == {"ann": 40, "a_______": 0}


@pytest.mark.parametrize(
    "text",
    [
        "login,number,name,year\nann,,Ann,2\nbob,417,Bob,2\n",
        "login,year,number,enrolled\nann,2,416,2026-09-01 10:00\nbob@x7,2,417,2026-09-01 10:00\n",
        "id,name,number,year,average\ns1,ann,416,2,13.50\ns2,bob,417,2,12.25\n",
    ],
)
def test_a_teachers_own_list_is_not_taken_for_a_platforms_export(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text)
    roster, export = read_roster(tmp_path / "roster.csv")
    assert export is None and roster.find("ann") and roster.find("bob")
