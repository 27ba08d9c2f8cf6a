"""`overrides.csv`."""

import shutil

import pytest

from autograder.errors import UserError
from tests.commands import autograder
from tests.helpers import Course, folder_of, replace_in, result, submit


@pytest.mark.parametrize(
    "line",
    [
        "nobody,total,1,x",
        "ann,totl,1,x",
        "ann,total,31,x",
        "ann,total,1.25,x",
        "ann,total,-1,x",
        "ann,total,nan,x",
        "ann,total,1,",
        "ann,own_sum,11,x",
        "ann,part_b,7,x",
        "ann,folder,nowhere,x",
        "ann,answers,other.txt,x",
        "*,folder,accept,x",
        'ann,total,1,"open\nann,average,1,x',
        'ann,total,1,"open\nann,average,1,"closed"',
    ],
)
def test_a_bad_line_is_named(course, line):
    course.hand_in("ann")
    course.decide(line)
    with pytest.raises(UserError, match="line 2"):
        course.grade()


@pytest.mark.parametrize(
    ("lines", "ann", "bob"),
    [
        (["ann,b1,12.5,x"], 32.5, 40),
        (["ann,a_mean,3,x"], 23, 40),
        (['ann,own_sum,"0,5",x'], 30.5, 40),
        (["ann,total,4E+00,x"], 34, 40),  # In this course, that is a function.
        (["ann,total mark,77,x", "ann,B1,0,x"], 77, 40),
        (["*,B1,15,x"], 35, 35),
        (["ann,B1,1,x", "*,B1,15,x"], 21, 35),
        (["*,own_sum,10,x"], 40, 40),
    ],
)
def test_what_a_score_can_be_given_to(course, lines, ann, bob):
    course.roster("username\nann\nbob\ncy\n")
    course.hand_in("ann", own_sum="")
    course.hand_in("bob")
    course.decide(*lines)
    assert course.grade() == {"ann": ann, "bob": bob, "cy": 0}


def test_the_total_is_called_total_where_no_item_is(pinned_knn, tmp_path):
    course = Course(pinned_knn, tmp_path)
    course.hand_in("ann")
    course.decide("ann,Total,50.5,Marked on paper")
    assert course.grade() == {"ann": 50.5}
    assert "total from 48 to 50.5: Marked on paper" in course.page("ann")


def test_a_decision_is_applied_on_every_run_and_undone_by_deleting_it(course):
    course.roster("username,id\nann,a123\ncy,c1\n")
    course.hand_in("ann", sum="")
    course.marks.mkdir()
    text = 'Student;Item;Score;Reason\nA123;a_sum;7,0;"On\npaper"\nc1;total;4;"By" email\n'
    (course.marks / "overrides.csv").write_text(text)
    assert course.grade() == course.grade() == {"ann": 37, "cy": 4}
    assert "from 0 to 7: On paper" in course.page("ann")
    assert (course.marks / "overrides.csv").read_text() == text
    (course.marks / "overrides.csv").write_text("student,item,score,reason\n")
    assert course.grade() == {"ann": 30, "cy": 0}


def test_two_scores_for_one_item_are_refused(course):
    course.hand_in("ann")
    course.decide("ann,B1,1,x", "ann,a_mean,2,x")
    with pytest.raises(UserError, match="line 3: a_mean is already overridden"):
        course.grade()


@pytest.mark.parametrize("line", ["own_sum,5", "B1,5", "own_sum,accept", "total mark,5"])
def test_a_decision_resolves_the_findings_on_its_item(course, line):
    course.hand_in("ann", own_sum="see my paper")
    course.grade()
    assert "unreadable" in course.kinds("ann")
    course.decide(f"ann,{line},Seen")
    for _ in range(2):
        course.grade()
        assert "unreadable" not in course.kinds("ann")


def test_an_outdated_score_stands_and_only_staff_are_told(course):
    course.hand_in("ann", sum="")
    course.decide("ann,a_sum,7,On paper")
    course.grade()
    course.hand_in("ann")
    for _ in range(2):
        assert course.grade() == {"ann": 37} and "old override" in course.kinds("ann")
    assert "old override" not in course.page("ann")
    replace_in(course.marks / "overrides.csv", "On paper", "Late")
    assert course.grade() == {"ann": 37} and "old override" not in course.kinds("ann")


def test_a_finding_stays_resolved_until_the_work_changes(course):
    course.hand_in("ann")
    course.hand_in("bob", "ann")
    course.grade()
    assert course.settle("bob") == course.grade() == {"ann": 40, "bob": 40}
    for answer in ("1", "2"):
        course.hand_in("bob", "ann", sum=answer)
        assert course.grade()["bob"] is course.grade()["bob"] is None
        assert course.settle("bob")["bob"] == 30


def test_a_rejection_neither_lapses_nor_stays_on_new_work_in_silence(course):
    course.hand_in("ann")
    course.decide("ann,part_b,reject,Copied")
    assert course.grade() == {"ann": 10}
    course.hand_in("ann", sum="1")
    assert course.grade() == {"ann": None}
    assert course.settle("ann") == {"ann": 30}


def test_one_line_settles_several_causes_in_the_files_own_layout(course, tiny):
    course.hand_in("ann")
    folder = course.hand_in("=1+1", "ann", sum="1")
    replace_in(folder / "answers.txt", tiny.frozen.id, "abc")
    (folder / "answers.docx").touch()
    course.marks.mkdir()
    (course.marks / "overrides.csv").write_text("Reason;Student;Who;Item;Score\n")
    assert course.grade()["'=1+1"] is None
    line = result(course.marks, "=1+1")["settle_with"]
    assert line.endswith(";'=1+1;;total mark;accept")
    course.decide(line)
    assert course.grade()["'=1+1"] == 30


def test_either_of_two_files_can_be_chosen_without_the_work(course, tiny):
    folder = submit(tiny, course.root / "class/ann", "def total(v):\n    return 0")
    (folder / "new.py").write_text(tiny.assignment.reference())
    assert course.grade(unconfined=False) == {"ann": None}
    shutil.rmtree(folder)
    course.hand_in("bob")
    assert course.settle("ann")["ann"] == 100
    course.decide("ann,code,tiny.py,You asked for this one")
    assert course.grade()["ann"] == 40


def test_overrides_that_are_kept_elsewhere_are_not_forgotten(course):
    course.hand_in("ann", sum="")
    path = course.root / "decided.csv"
    path.write_text("student,item,score,reason\nann,a_sum,7,On paper\n")
    assert course.grade(overrides=path) == {"ann": 37}
    with pytest.raises(UserError, match=r"decided\.csv"):
        course.grade()


def test_the_command_says_how_many_wait_and_shows_each_line(course):
    course.hand_in("ann")
    course.hand_in("bob", "ann")
    said = autograder(
        "grade", folder_of(course.release), course.root / "class", "--out", course.marks
    ).stdout
    assert "1 pending" in said
    assert result(course.marks, "bob")["settle_with"] in map(str.strip, said.split("\n"))


def test_a_ruling_for_everyone_does_not_cover_work_that_comes_later(course):
    (course.hand_in("ann") / "final.rar").touch()
    course.decide("*,files,accept,Looked at them all")
    assert course.grade() == {"ann": 40}
    (course.hand_in("bob") / "final.rar").touch()
    assert course.grade() == course.grade() == {"ann": 40, "bob": None}
    assert course.settle("bob") == {"ann": 40, "bob": 40}
