"""A whole term on each platform: three assignments and 40 students, with no step by hand.

In `tiny`, `total` and `average` earn 30 each, Part A 10 and Part B 30. The three assignments are
three releases of it. Nobody hands in code, except where it is said, so right work earns 40.
"""

import json

import pytest

from autograder.errors import UserError
from autograder.term import write_gradebook
from tests.actions import git
from tests.commands import autograder
from tests.helpers import DATA, Course, folder_of, release_of, unpack_format_1
from tests.platforms.outside import Canvas, GitHub, Moodle, pack, table_in, work

LOGINS = [f"s{number:02}" for number in range(40)]
LATE, EXTENDED, PAIR, PARTNER, AGAIN, ABSENT = LOGINS[:6]
POLICY = f"""due = 2026-03-02T12:00:00
zone = "America/New_York"
grace_minutes = 10
penalties = [10, 25]
[extensions]
{EXTENDED} = 2026-03-09T12:00:00
"""
# On time within the grace; on the first and second days; and inside the extension, after the
# clocks have changed. Each as GitHub gives it, and as Moodle shows it.
ON_TIME = "2026-03-02T17:09:00Z", "Monday, 2 March 2026, 12:09 PM"
DAY_1 = "2026-03-02T17:11:00Z", "Monday, 2 March 2026, 12:11 PM"
DAY_2 = "2026-03-04T02:00:00Z", "Tuesday, 3 March 2026, 9:00 PM"
IN_EXTENSION = "2026-03-09T16:05:00Z", "Monday, 9 March 2026, 12:05 PM"

BY_HAND = dict.fromkeys(LOGINS, (40, 40, 40, 120)) | {
    LATE: (40, 30, 15, 85),
    EXTENDED: (40, 40, 40, 120),
    PAIR: (40, 40, 100, 180),
    PARTNER: (40, 40, 100, 180),
    AGAIN: (100, 100, 100, 300),
    ABSENT: (0, 0, 0, 0),
}


@pytest.fixture(scope="module")
def releases(tmp_path_factory, once):
    def make(folder):
        name, course = folder.name, folder / "course"
        for part in ("assignments", "reference"):
            for path in (DATA / "tiny-course" / part / "tiny").glob("*.*"):
                copy = course / part / name / path.name.replace("tiny", name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(path.read_text("utf-8").replace("tiny", name), "utf-8")
        release_of(course, name, folder / "release")

    return [once(name, make) for name in ("first", "second", "third")]


def handed_in(release, week):
    """Who hands in, what, and when, in order. The pair works together in the last week."""
    code = release.assignment.reference()
    for login in LOGINS:
        if login != ABSENT and (login, week) != (PARTNER, 2):
            time = {LATE: (ON_TIME, DAY_1, DAY_2)[week], EXTENDED: IN_EXTENSION}.get(login, ON_TIME)
            is_pair = (login, week) == (PAIR, 2)
            yield login, work(release, *(PARTNER, code) if is_pair else [login]), time
    yield AGAIN, work(release, AGAIN, code), ON_TIME


def grade(root, release, submissions, *options):
    (root / "deadline.toml").write_text(POLICY)
    marks = root / "marks" / release.frozen.assignment
    options = ("--roster", "roster.csv", "--deadline", "deadline.toml", *options)
    said = autograder("grade", folder_of(release), submissions, "--out", marks, *options, cwd=root)
    assert "40 students" in said.text and "0 pending" in said.text
    return marks


def gradebook(root):
    autograder("gradebook", *sorted(root.glob("marks/*")), "--out", "term.csv", cwd=root)
    header, *rows = table_in(root / "term.csv")
    assert header[-6:] == ["first", "second", "third", "total", "max_total", "pending"]
    assert {tuple(row[-2:]) for row in rows} == {("300", "")}
    return header[1:-6], {row[0][:3]: tuple(map(int, row[-6:-2])) for row in rows}


@pytest.mark.slow
def test_a_term_on_github(releases, tmp_path):
    hub = GitHub(tmp_path)
    (tmp_path / "deadline.toml").write_text(POLICY)
    (tmp_path / "roster.csv").write_text("username,name\n" + "".join(f"{s},Lee\n" for s in LOGINS))
    for week, release in enumerate(releases):
        prefix = release.frozen.assignment
        for login, files, (time, _) in handed_in(release, week):
            hub.push(f"{prefix}-{'group-1' if (login, week) == (PAIR, 2) else login}", files, time)
        if week == 2:
            (hub.repository("third-group-1") / "team.json").write_text(json.dumps([PAIR, PARTNER]))
        (hub.repository(f"{prefix}-{LATE}") / "failures").write_text("1")
        hub.run("collect", "school", prefix, "--out", prefix, "--deadline", "deadline.toml")
        marks = grade(tmp_path, release, prefix)
    assert gradebook(tmp_path) == (["username", "name"], BY_HAND)
    assert "marked-feedback: 38." in hub.run("return-feedback", "school", "third", marks)
    page = git(hub.repository(f"third-{LATE}"), "show", "marked-feedback:feedback.html")
    assert "earned 40. It was handed in 2 days late (2026-03-03 21:00:00 EST)" in page


@pytest.mark.slow
def test_a_term_on_canvas(releases, tmp_path):
    canvas = Canvas(LOGINS, {"Lab 1: first (1)": 10, "Second (2)": 20, "The third lab (3)": 50})
    groups = tmp_path / "groups.csv"
    groups.write_text(f"login_id,group_name\n{PAIR},Pair 1\n{PARTNER},Pair 1\n")
    for week, release in enumerate(releases):
        latest = {}
        for login, files, time in handed_in(release, week):
            if login in latest:
                files = {name.replace(".", "-1."): text for name, text in files.items()}
            name = "pair1" if (login, week) == (PAIR, 2) else None
            latest[login] = canvas.files(login, files, time in (DAY_1, DAY_2), name)
        download = {name: text for files in latest.values() for name, text in files.items()}
        canvas.export(tmp_path / "roster.csv")
        options = ("--groups", groups) if week == 2 else ()
        marks = grade(tmp_path, release, pack(tmp_path / "submissions.zip", download), *options)
        canvas.take_grades(marks / "upload/grades.csv")
        assert set(canvas.take_feedback(marks / "upload/feedback.zip")) == set(latest)
    by_hand = BY_HAND | {LATE: (40, 40, 40, 120)}  # Canvas takes its own penalty off these.
    about = ["roster Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert gradebook(tmp_path) == (about, by_hand)
    for week, (heading, most) in enumerate(canvas.points.items()):
        uploaded = {login: float(canvas.marks[login, heading]) for login in LOGINS}
        assert uploaded == {login: by_hand[login][week] * most / 100 for login in LOGINS}


@pytest.mark.slow
def test_a_term_on_moodle(releases, tmp_path):
    for week, release in enumerate(releases):
        groups = {login: f"Group {PAIR if login == PARTNER else login}" for login in LOGINS}
        moodle = Moodle(LOGINS, 1000 * (week + 1), groups=groups if week == 2 else {})
        download = {}
        for login, files, (_, time) in handed_in(release, week):
            download |= moodle.files(login, files, time)
        moodle.export(tmp_path / "roster.csv")
        marks = grade(tmp_path, release, pack(tmp_path / f"ML-lab-{week}.zip", download))
        moodle.take_grades(marks / "upload/grades.csv")
        assert moodle.marks == {login: f"{BY_HAND[login][week] / 5:.2f}" for login in LOGINS}
        assert set(moodle.take_feedback(marks / "upload/feedback.zip")) == {*LOGINS} - {ABSENT}
    assert gradebook(tmp_path) == (["Full name", "Email address"], BY_HAND)


def test_a_pending_or_absent_mark_leaves_no_total_and_names_are_joined_by_the_roster(
    tiny, tmp_path
):
    one, two = Course(tiny, tmp_path / "one"), Course(tiny, tmp_path / "two")
    for student in ("ann", "bob", "cy"):
        one.hand_in(student)
    two.hand_in("417")
    (two.hand_in("418") / "tiny.py").symlink_to("elsewhere")
    two.roster("number,login,name\n417,ann,=Zoë\n418,bob,Bob\n")
    assert (one.grade(), two.grade()) == (
        {"ann": 40, "bob": 40, "cy": 40},
        {"417": 40, "418": None},
    )
    for folders in ([one.marks, two.marks], [two.marks, one.marks]):
        assert write_gradebook(folders, tmp_path / "term.csv") == (3, 2)
        assert [row[1:4] + row[-3:] for row in table_in(tmp_path / "term.csv")[1:]] == [
            ["417", "ann", "'=Zoë", "80", "200", ""],
            ["418", "bob", "Bob", "", "200", f"{two.marks} is pending"],
            ["", "", "", "", "200", f"not in {two.marks}"],
        ]
    for folders, out, message in (
        ([one.marks], two.root / "roster.csv", "left alone"),
        ([one.marks], tmp_path / "term.xlsx", "CSV"),
        ([one.marks, one.marks], tmp_path / "term.csv", "twice"),
        ([one.root], tmp_path / "term.csv", "holds no marks"),
    ):
        with pytest.raises(UserError, match=message):
            write_gradebook(folders, out)


def test_marks_of_format_1_join_without_being_marked_again(tmp_path):
    marks = unpack_format_1("pca", tmp_path) / "marks"
    write_gradebook([marks], tmp_path / "term.csv")
    stored = {row[0]: row[1] for row in table_in(marks / "grades.csv")[1:]}
    stored |= dict.fromkeys(["made-up-09-copied-sheet", "wrong-release"], "")
    assert {row[0]: row[-3] for row in table_in(tmp_path / "term.csv")[1:]} == stored


def test_a_login_is_not_joined_to_a_newcomers_surname(tiny, tmp_path):
    term = []
    for login, last in (("lee", "Ames"), ("kl9", "Lee")):
        course = Course(tiny, tmp_path / login)
        course.hand_in(login)
        course.roster(f"login,last\n{login},{last}\n")
        course.grade()
        term.append(course.marks)
    assert write_gradebook(term, tmp_path / "term.csv") == (2, 2)
