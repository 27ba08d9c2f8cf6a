"""A regrade marks only what has changed, and loses nobody."""

import shutil

import pytest

from autograder.errors import UserError
from autograder.gradebook import results
from autograder.model.release import open_release
from tests.helpers import Course, contents, folder_of, grades, replace_in, submit


@pytest.fixture
def counted(tiny, tmp_path):
    """A class whose code notes each time that it is run, and a way to ask whose was."""
    release = shutil.copytree(folder_of(tiny), tmp_path / "release")
    course, runs = Course(open_release(release), tmp_path), tmp_path / "runs"
    runs.mkdir()
    for name in ("ann", "bob"):
        note = f"add = open({str(runs / name)!r}, 'w').close() or sum\n"
        submit(tiny, tmp_path / "class" / name, f"{note}def total(v):\n    return add(v)\n")

    def whose_code_runs():
        course.grade()
        names = sorted(path.name for path in runs.iterdir())
        for name in names:
            (runs / name).unlink()
        return names

    assert whose_code_runs() == ["ann", "bob"]
    return course, whose_code_runs


def test_decisions_a_roster_and_a_new_name_run_no_code(counted):
    course, whose_code_runs = counted
    course.decide("ann,a_sum,1,x", "bob,sheet,nobody,x")
    course.roster("username,number\nann,a1\nbob,b1\n")
    (course.root / "class/ann").rename(course.root / "class/a1")
    assert whose_code_runs() == []
    assert course.grade()["a1"] == 61


def test_new_work_a_mended_release_and_a_new_engine_are_marked(counted, monkeypatch):
    course, whose_code_runs = counted
    course.hand_in("bob", sum="1")
    assert whose_code_runs() == ["bob"]
    replace_in(course.release.assignment.secret_folder / "content.py", "own_sum / 7", "own_sum/7")
    assert whose_code_runs() == ["ann", "bob"]
    monkeypatch.setattr(results.np, "__version__", "99")
    assert whose_code_runs() == ["ann", "bob"]


def test_damaged_files_are_made_again(counted):
    course, whose_code_runs = counted
    before = contents(course.marks)
    (course.marks / "students/ann/result.json").write_text('{"form')
    (course.marks / "students/bob/feedback.html").unlink()
    next((course.marks / "record/results").iterdir()).write_bytes(b"")
    assert len(whose_code_runs()) == 1
    assert contents(course.marks) == before


def test_one_late_folder_joins_the_class_quietly(course):
    for login in ("ann", "bob"):
        course.hand_in(f"ml-{login}", login)
    (course.root / "class/ml-cy").mkdir()
    course.grade()
    flags = {student: row["flags"] for student, row in grades(course.marks).items()}
    course.hand_in("ml-di", "di", "late")
    assert course.grade("late") == {"ann": 40, "bob": 40, "cy": 0, "di": 40}
    assert (
        flags.items()
        <= {student: row["flags"] for student, row in grades(course.marks).items()}.items()
    )
    shutil.rmtree(course.marks / "students/ann")
    assert list(course.grade("late")) == ["bob", "cy", "di"]


def test_late_work_replaces_only_its_owners(course):
    course.roster("github,netid\nannx,ann\nbobx,bob\n")
    for login in ("ann", "bob"):
        course.hand_in(login)
    course.grade()
    course.hand_in("annx", batch="late", sum="")
    course.hand_in("jo-bob", batch="late", sum="")
    assert course.grade("late") == {"annx": 30, "bob": 40, "jo-bob": None}
    assert "annx,total,40,30" in (course.marks / "changes.csv").read_text()


def test_a_mended_roster_clears_a_finding_without_the_work(course):
    course.roster("username\nbob\n")
    course.hand_in("ann")
    course.grade()
    course.roster("username\nann\nbob\n")
    course.hand_in("bob", batch="late")
    assert course.grade("late") == {"ann": 40, "bob": 40}
    assert "unknown" not in course.kinds("ann")


def test_a_kept_mark_is_flagged_once_the_release_has_changed(counted):
    course, _ = counted
    shutil.rmtree(course.root / "class/ann")
    replace_in(course.release.assignment.secret_folder / "content.py", "own_sum / 7", "own_sum/7")
    assert course.grade() == {"ann": 70, "bob": 70}
    assert (course.kinds("ann"), course.kinds("bob")) == (["not regraded"], [])


def test_a_kept_result_that_is_damaged_is_pending_and_a_lost_record_is_named(course):
    course.hand_in("ann")
    course.grade()
    next((course.marks / "record/results").iterdir()).write_bytes(b"")
    course.hand_in("bob", batch="late")
    assert course.grade("late") == {"ann": None, "bob": 40}
    assert course.grade()["ann"] == 40
    (course.marks / "record/class.json").unlink()
    with pytest.raises(UserError, match=r"class\.json is missing"):
        course.grade()


@pytest.mark.parametrize("folder", ["ann", "ANN"])
def test_marking_the_first_download_again_does_not_undo_late_work(course, folder):
    course.hand_in("ann", sum="")
    course.grade()
    course.hand_in(folder, batch="late")
    assert [course.grade(batch) for batch in ("late", "class", "class", "late")] == [
        {folder: 40}
    ] * 4
    shutil.rmtree(course.marks / "students" / folder)
    assert course.grade() == {"ann": 30}


def test_new_work_that_earns_less_is_flagged_and_the_better_can_be_marked_again(course):
    course.hand_in("ann", batch="late")
    course.hand_in("ann", sum="")
    course.grade("late")
    assert course.grade() == {"ann": 30} and "two submissions" in course.kinds("ann")
    assert course.grade("late") == course.grade() == {"ann": 40}


def test_a_late_folder_with_only_the_mended_file_is_pending(course, tiny):
    answers = course.hand_in("ann") / "answers.txt"
    course.grade()
    (submit(tiny, course.root / "late/ann") / "answers.txt").unlink()
    assert course.grade("late") == course.grade("late") == {"ann": None}
    shutil.copy(answers, course.root / "late/ann")
    assert course.grade("late") == {"ann": 100}


def test_work_that_is_changed_and_changed_back_is_marked_as_it_is(course):
    for answers, score in (({}, 40), ({"sum": ""}, 30), ({}, 40)):
        course.hand_in("ann", **answers)
        assert course.grade() == {"ann": score}


def test_an_empty_late_folder_erases_nothing(course):
    course.hand_in("ann")
    course.grade()
    (course.root / "late/ann").mkdir(parents=True)
    assert course.grade("late") == {"ann": 40}
    assert "two submissions" in course.kinds("ann")


def test_the_roster_is_remembered_until_its_copy_is_deleted(course):
    course.roster("username\nann\n")
    course.hand_in("eve")
    course.grade()
    assert course.grade(roster=None) == {"ann": None, "eve": None}
    (course.marks / "record/roster.csv").unlink()
    assert course.grade(roster=None) == {"eve": 40}
