"""Whose sheet Part B is on, and answers that fit a classmate's questions."""

import itertools
import random

import pytest

from autograder.course.release.public import as_students_have_it
from autograder.course.solution import keys_for
from autograder.errors import UserError
from autograder.marking.mark import mark
from autograder.student.progress import is_finished
from autograder.student.sheet import claim_sheet
from autograder.submission.files import read_submission
from tests.helpers import Course, grades, release_of, replace_in

FITS = "fits a classmate's questions"


def kinds(course, student):
    return [kind for kind in course.kinds(student) if kind != "no code"]


def test_any_of_a_students_own_ids_will_do(course):
    course.roster("username,number\nann,a123\nbob,b1\n")
    course.hand_in("ann", "A123")
    course.hand_in("bob", "nickname")
    assert course.grade() == {"ann": 40, "bob": 40}
    assert (kinds(course, "ann"), kinds(course, "bob")) == ([], ["other id"])


@pytest.mark.parametrize(
    ("decision", "score"), [("part_b,accept", 40), ("part_b,reject", 10), ("total mark,12.5", 12.5)]
)
def test_a_classmates_id_is_pending_and_shows_no_key_unless_accepted(course, tiny, decision, score):
    course.hand_in("ann")
    course.hand_in("bob", "ann")
    working = tiny.frozen.sheet_for("ann")[0].cells[1].working
    assert course.grade() == {"ann": 40, "bob": None}
    assert (
        working not in course.page("bob") and "ann" not in course.page("bob").partition("<body>")[2]
    )
    assert grades(course.marks)["bob"]["a_sum"] == ""
    course.decide(f"bob,{decision},Seen")
    assert course.grade()["bob"] == score
    assert (working in course.page("bob")) == (score == 40)


def test_a_classmates_id_holds_both_marks_if_the_classmate_has_no_work(course, tiny):
    course.roster("username\nann\nbob\n")
    course.hand_in("bob", "ann", own_sum="", own_mean="", outlier="")
    assert course.grade() == {"ann": None, "bob": None}
    assert course.settle("bob") == {"ann": None, "bob": 10}
    assert course.settle("ann") == {"ann": 0, "bob": 10}
    assert tiny.frozen.sheet_for("ann")[0].cells[1].working not in course.page("bob")


def test_a_classmates_folder_inside_a_students_own_is_pending(course):
    course.roster("username\nann\nbob\n")
    course.hand_in("ann")
    course.hand_in("ann/bob", "bob")
    assert course.grade() == {"ann": None, "bob": None}
    assert course.settle("ann") == {"ann": 40, "bob": None}


def test_one_invented_id_in_two_folders_is_pending(course):
    for folder in ("ann", "bob"):
        course.hand_in(folder, "student")
    assert course.grade() == {"ann": None, "bob": None}


def test_with_no_id_the_own_sheet_counts_only_if_the_answers_fit_it(course, tiny):
    course.hand_in("ann", "")
    course.hand_in("bob", "", **keys_for(tiny, "b123"))
    assert course.grade() == {"ann": 40, "bob": None}
    course.decide("bob,sheet,b123,That is your number")
    assert course.grade() == {"ann": 40, "bob": 40}


def test_an_id_changed_by_hand_waits_if_the_old_sheet_earns_more(course, tiny, launch):
    folder = course.hand_in("ann", "nan")
    claim_sheet(folder, tiny.frozen, "nan")
    replace_in(folder / "answers.txt", "student: nan", "student: ann")
    assert course.grade() == {"ann": None}
    assert course.settle("ann") == {"ann": 40}
    own = mark(as_students_have_it(tiny), read_submission(folder, tiny), launch)
    assert not is_finished(own) and "put `student: nan` back" in own.notes[0].message
    with pytest.raises(UserError, match="the sheet of nan"):
        claim_sheet(folder, tiny.frozen, "ann")
    course.hand_in("ann")
    assert (course.grade(), kinds(course, "ann")) == ({"ann": 40}, [])


@pytest.mark.parametrize("typed", ["0123456789ab", "{}w", "{:.11}"])
def test_any_other_release_id_is_pending_until_one_decision(course, tiny, typed):
    replace_in(course.hand_in("ann") / "answers.txt", tiny.frozen.id, typed.format(tiny.frozen.id))
    assert course.grade() == {"ann": None}
    assert course.settle("ann") == {"ann": 40}


def test_an_invented_id_that_picks_a_classmates_sheet_is_pending(pinned_knn, tmp_path):
    course, picks = Course(pinned_knn, tmp_path), pinned_knn.frozen.picks
    course.hand_in("ann")
    course.hand_in(
        "bob", next(f"x{n}" for n in itertools.count() if picks(f"x{n}") == picks("ann"))
    )
    assert course.grade() == {"ann": 48, "bob": None}
    assert FITS in course.kinds("bob") and FITS not in course.kinds("ann")


def test_a_class_of_format_1_whose_ids_are_all_unknown_has_nothing_pending(pinned_knn, tmp_path):
    course = Course(pinned_knn, tmp_path)
    for number in range(13):  # There are 12 sheets.
        course.hand_in(f"s{number}", f"login{number}")
    assert set(course.grade().values()) == {48}


@pytest.mark.slow
def test_only_copiers_are_found_and_only_staff_are_told(pinned_knn, tmp_path):
    """Half of an honest student's answers are wrong, and each is some other variant's key."""
    no_code = tmp_path / "no-code.toml"
    no_code.write_text(f"leave_out = {pinned_knn.assignment.exercises()}")
    knn = release_of(pinned_knn.assignment.root, "knn", tmp_path / "release", settings=no_code)
    course, rng = Course(knn, tmp_path), random.Random(0)
    for number in range(200):
        keys = [keys_for(knn, f"stranger{rng.random()}") for _ in range(4)]
        wrong = {name: rng.choice(keys)[name] for name in keys[0] if rng.random() < 0.5}
        course.hand_in(f"s{number}", f"nick{number}" if number % 10 == 0 else None, **wrong)
    course.hand_in("ann")
    course.hand_in("copier", **keys_for(knn, "ann"))
    assert None not in course.grade().values()
    assert [student for student, row in grades(course.marks).items() if FITS in row["flags"]] == [
        "copier"
    ]
    assert "right on the sheet of ann: " in grades(course.marks)["copier"]["flags"]
    assert "classmate" not in course.page("copier")
    course.decide("copier,part_b,accept,We spoke")
    course.grade()
    assert FITS not in course.kinds("copier")
