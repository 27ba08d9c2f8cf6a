"""Decisions."""

import shutil

import pytest

from autograder.errors import UserError
from autograder.gradebook.overrides import read_overrides
from tests.helpers import autograder, folder_of, grades, items, scores, submit


@pytest.mark.parametrize(
    "line",
    [
        "nobody,total,1,x",
        "ann,totl,1,x",
        "ann,total,31,x",
        "ann,total,1.5,x",
        "ann,total,-1,x",
        "ann,total,1,",
        "ann,sum,1,x",
        'ann,total,1,"open\nann,average,1,x',
        'ann,total,1,"open\nann,average,1,"closed"',
    ],
)
def test_a_bad_override_names_its_line(tiny, tmp_path, line):
    (tmp_path / "overrides.csv").write_text(f"student,item,score,reason\n{line}\n")
    with pytest.raises(UserError, match="line 2"):
        read_overrides(tmp_path / "overrides.csv", tiny.frozen, {"ann": "ann"}.get)


def test_the_roster_and_overrides_through_regrades(tiny, tmp_path):
    work, marks, roster = tmp_path / "class", tmp_path / "marks", tmp_path / "roster.csv"
    submit(tiny, work / "ann", student="a123", sum="")
    submit(tiny, work / "bob", student="ann")
    submit(tiny, work / "=1+1")
    roster.write_text("username,id,name\nann,a123,=1+1\nbob,b1,Zoë\ncy,c1,Cy\n", "utf-8")
    command = ("grade", folder_of(tiny), work, "--out", marks, "--roster", roster)
    said = autograder(*command).text
    assert "cy: missing" in said and "=1+1: unknown" in said and "bob: held" in said
    assert scores(marks) == {"'=1+1": 100, "ann": 90, "bob": 70, "cy": 0}
    assert [grades(marks)[student]["name"] for student in ("ann", "bob")] == ["'=1+1", "Zoë"]

    decisions = (
        "Student;Item;Score;Reason\nA123;a_sum;7,0;Shown on paper\nbob;part_b;accept;A typo\n"
    )
    (marks / "overrides.csv").write_text(decisions)
    for _ in range(2):
        autograder(*command)
        assert (scores(marks)["ann"], scores(marks)["bob"]) == (97, 100)
    assert "from 0 to 7: Shown on paper" in (marks / "students/ann/feedback.html").read_text()
    assert (marks / "overrides.csv").read_text() == decisions
    (marks / "overrides.csv").write_text("student,item,score,reason\n")
    autograder(*command)
    assert items(marks, "ann")["a_sum"]["score"] == 0


def test_a_reason_may_hold_quotes_and_several_lines(tiny, tmp_path):
    path = tmp_path / "overrides.csv"
    path.write_text('student,item,score,reason\nann,total,1,"a\nb"\nann,average,2,"c" is fine\n')
    decisions = read_overrides(path, tiny.frozen, {"ann": "ann"}.get)["ann"]
    assert decisions.scores == {"total": (1, "a b"), "average": (2, "c is fine")}


def test_an_override_is_neither_forgotten_nor_left_on_changed_work(tiny, tmp_path):
    work, marks, path = tmp_path / "class", tmp_path / "marks", tmp_path / "decided.csv"
    command = ("grade", folder_of(tiny), work, "--out", marks)
    submit(tiny, work / "ann", sum="")
    path.write_text("student,item,score,reason\nann,a_sum,7,On paper\n")
    assert "0 flagged" in autograder(*command, "--overrides", path).text
    assert "decided.csv" in autograder(*command, status=1).text
    submit(tiny, work / "ann")
    for _ in range(2):
        assert "ann: old override" in autograder(*command, "--overrides", path).text
    path.write_text("student,item,score,reason\nann,a_sum,7,Late\n")
    assert "0 flagged" in autograder(*command, "--overrides", path).text
    assert scores(marks) == {"ann": 97}


def test_an_override_for_an_absent_student_on_a_roster_of_emails(tiny, tmp_path):
    work, marks, roster = tmp_path / "class", tmp_path / "marks", tmp_path / "roster.csv"
    submit(tiny, work / "ann", student="ann@example.invalid")
    roster.write_text("email\nann@example.invalid\ncy@example.invalid\n")
    marks.mkdir()
    (marks / "overrides.csv").write_text("student,item,score,reason\ncy,total,4E+00,By email\n")
    for _ in range(2):
        autograder("grade", folder_of(tiny), work, "--out", marks, "--roster", roster)
    assert scores(marks) == {"ann": 100, "cy@example.invalid": 4}
    assert [row["flags"][:7] for row in grades(marks).values()] == ["", "missing"]


def test_late_work_never_lands_on_another_students_mark(tiny, tmp_path):
    marks, roster = tmp_path / "marks", tmp_path / "roster.csv"
    roster.write_text("github,netid\nlee,sl12\njlee99,lee\nannx,ann\n")

    def grade(*names, student=None, status=0, **answers):
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        for name in names:
            submit(tiny, tmp_path / "work" / name, student=student, **answers)
        arguments = (folder_of(tiny), tmp_path / "work", "--out", marks, "--roster", roster)
        return autograder("grade", *arguments, status=status).text

    assert "one person's github and another's netid" in grade("lee", status=1)
    grade("sl12", "ann")
    grade("lee", sum="")
    assert "jo-ann: unknown" in grade("jo-ann", sum="")
    assert "whose mark came from sl12" in grade("jo-sl12", student="sl12", status=1)
    assert scores(marks) == {"ann": 100, "jo-ann": 90, "lee": 90, "sl12": 100}
    assert "annx: 100 -> 90" in grade("annx", sum="")


def test_a_held_sheet_is_neither_accepted_nor_held_again_without_the_work(tiny, tmp_path):
    work, marks = tmp_path / "class", tmp_path / "marks"
    for name in ("ann", "bob"):
        submit(tiny, work / name, student="ann")
    marks.mkdir()
    (marks / "overrides.csv").write_text("student,item,score,reason\nbob,part_b,accept,A slip\n")
    autograder("grade", folder_of(tiny), work, "--out", marks)
    shutil.rmtree(work / "bob")
    (marks / "overrides.csv").write_text("student,item,score,reason\n")
    said = autograder("grade", folder_of(tiny), work, "--out", marks, status=1).text
    assert "put their submission back" in said
