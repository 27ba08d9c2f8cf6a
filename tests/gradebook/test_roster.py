"""Rosters."""

import pytest

from autograder.errors import UserError
from autograder.gradebook.roster import read_roster


@pytest.mark.parametrize(
    "data",
    [
        "username,first_name,last_name,email,section,github_id,role\n"
        "Ann,Zoë,Lee,a@example.invalid,1,7,student\nboss,B,B,,1,8,teacher\n".encode(),
        "id,first_name,last_name,email\r\nAnn,Zoë,Lee,a@example.invalid\r\n".encode("utf-8-sig"),
        "Class list;;\n\nName;GitHub Username;E-mail\nZoë; Ann ;a@example.invalid\n;;\n".encode(
            "cp1252"
        ),
        "Student ID\tName\tEmail\nAnn\tZoë\ta@example.invalid\n".encode("utf-16"),
    ],
)
def test_rosters_from_each_tool(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    roster = read_roster(tmp_path / "roster.csv")
    assert [person.id for person in roster.people if person.is_student] == ["Ann"]
    assert roster.find("ann") is roster.find("A@example.invalid")
    assert "Zoë" in roster.find("ann").cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nAnn", "needs a header"),
        ("id,x\nann,1\nANN,2", "lines 2 and 3"),
        ("id\na,b", "line 2"),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, text, message):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_roster(tmp_path / "roster.csv")
