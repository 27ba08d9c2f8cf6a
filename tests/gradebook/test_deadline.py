"""The late policy. Each expected day was counted on a calendar."""

import os

import pytest

from autograder.errors import UserError
from autograder.gradebook.deadline import read_deadline

POLICY = """due = 2026-03-28T23:59:00
zone = "Europe/London"
grace_minutes = 10
penalties = [10, 25]
"""


def read(tmp_path, text):
    (tmp_path / "deadline.toml").write_text(text, "utf-8-sig")
    return read_deadline(tmp_path / "deadline.toml")


@pytest.mark.parametrize(
    ("due", "time", "days"),
    [
        ("2026-03-28", "2026-03-20T12:00:00Z", 0),
        ("2026-03-28", "2026-03-29T00:09:00Z", 0),
        ("2026-03-28", "2026-03-29T00:09:01Z", 1),
        # The clocks go forward on 29 March, so that day has 23 hours.
        ("2026-03-28", "2026-03-29T23:09:00Z", 1),
        ("2026-03-28", "2026-03-29T23:09:01Z", 2),
        ("2026-03-28", "2026-03-30T00:09:01", 2),
        ("2026-03-28", "2026-03-30T19:10:00-04:00", 3),
        # They go back on 25 October, which has 25.
        ("2026-10-24", "2026-10-24T23:09:01Z", 1),
        ("2026-10-24", "2026-10-26T00:09:00Z", 1),
        ("2026-10-24", "2026-10-26T00:09:01Z", 2),
        ("2026-10-24", "2026-11-24T00:00:00Z", 30),
    ],
)
def test_a_day_ends_by_the_zones_clock_with_its_grace(tmp_path, due, time, days):
    deadline = read(tmp_path, POLICY.replace("2026-03-28", due))
    assert deadline.days_late(time, deadline.due) == days


@pytest.mark.parametrize(
    ("base", "earned", "penalties"),
    [
        ("possible", 60, [0, 10, 25, 60]),
        ("possible", 12.5, [0, 10, 12.5, 12.5]),
        ("earned", 60, [0, 6, 15, 60]),
        ("earned", 12.5, [0, 1.25, 3.13, 12.5]),
    ],
)
def test_each_base(tmp_path, base, earned, penalties):
    deadline = read(tmp_path, f'{POLICY}of = "{base}"')
    assert [deadline.penalty(days, earned, 100) for days in range(4)] == penalties


def test_an_extension_may_have_a_dot_in_its_name_and_an_offset(tmp_path):
    deadline = read(tmp_path, f"{POLICY}[extensions]\nann.lee = 2026-04-02T12:00:00Z")
    assert {name: str(due) for name, due in deadline.extensions.items()} == {
        "ann.lee": "2026-04-02 13:00:00"
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("due = 2026-03-28T23:59:00", "", "`due` is missing"),
        ("T23:59:00", "", "`due` should be a date and a time"),
        ("03-28", "02-30", "`due = 2026-02-30T23:59:00` cannot be read"),
        ("2026", "9999", "`due` is in the year 9999"),
        ("Europe/London", "London", "`zone` should be"),
        ("Europe/London", "Europe", "`zone` should be"),
        ('"Europe/London"', "Europe/London", "`zone = Europe/London` cannot be read"),
        ("grace_minutes", "grace", "`grace` is not one of"),
        ("= 10", "= -10", "`grace_minutes` should be"),
        ("[10, 25]", "10", "`penalties` should be a list"),
        ("25]", "250]", "`penalties` should be"),
        ("25]", "5]", "`penalties` .* cannot fall"),
        ("25]", '25]\nof = "total"', "`of` should be"),
        ("25]", '25]\n[extensions]\nann = "Friday"', "`extensions.ann` should be"),
        ("25]", "25]\n[extensions]\nann = 2025-04-01T12:00:00", "`extensions.ann` is earlier"),
        ("25]", '25]\n[extensions]\nof = "earned"', "`of` belongs above"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, POLICY.replace(old, new))


def test_an_unknown_time_is_pending_until_a_ta_gives_the_days(course):
    for student in ("ann", "bob", "cy"):
        course.hand_in(student)
    path = read(course.root, POLICY).path
    assert course.grade(deadline=path) == dict.fromkeys(["ann", "bob", "cy"])
    assert course.kinds("ann")[0] == "unknown time"
    course.decide("bob,late,2,By email", "cy,late,2,By email", "cy,total mark,35,Agreed")
    assert course.settle("ann") == {"ann": 40, "bob": 15, "cy": 35}  # The policy is remembered.
    assert "earned 40. It was handed in 2 days late, and the late penalty is 25" in course.page(
        "bob"
    )


def test_an_unread_file_does_not_hide_that_an_extension_is_open(course):
    (course.root / "class/bob").mkdir(parents=True)
    (course.root / "class/bob/answers.docx").write_bytes(b"PK")
    course.decide("*,late,0,On time", "bob,files,accept,It is blank")
    path = read(course.root, f"{POLICY}[extensions]\nbob = 2999-01-01T00:00:00").path
    assert course.grade(deadline=path) == {"bob": None} and course.kinds("bob")[0] == "not due"


def test_no_key_is_returned_while_an_extension_is_open(course, tiny):
    course.roster("login\nann\nbob\n")
    course.hand_in("ann", own_sum="1")
    course.decide("*,late,0,On time")
    working = tiny.frozen.sheet_for("ann")[0].cells[0].working
    extended = f"{POLICY}[extensions]\nbob = 2999-01-01T00:00:00"
    found = course.grade(deadline=read(course.root, extended).path)
    assert found["ann"] > 0 and found["bob"] is None and course.kinds("bob")[0] == "not due"
    assert working not in course.page("ann") and "Answer:" not in course.page("ann")
    assert working in (course.marks / "students/ann/staff-copy.html").read_text("utf-8")

    assert (
        course.grade(deadline=read(course.root, extended.replace("2999-01", "2026-05")).path)["bob"]
        == 0
    )
    assert working in course.page("ann")
    os.utime(course.root / "class", (0, 0))  # As if it was fetched before that extension ended.
    assert course.grade()["bob"] is None
    with pytest.raises(UserError, match=r"`extensions\.bbo` is not one person"):
        course.grade(deadline=read(course.root, extended.replace("bob", "bbo")).path)
