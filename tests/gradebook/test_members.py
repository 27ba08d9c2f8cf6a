"""Whose work each folder is."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from tests.helpers import Course, folder_of, grades, items, result, submit

LOGINS = ["jane", "mary-ann", "mary-jane"]


@pytest.mark.parametrize(
    ("batch", "prefix", "with_ids", "roster"),
    [
        ("ml-101-hw-1_submissions_2027_03_01_T_10_00_00", "ml-101-hw-1-", False, False),
        ("clones", "ml-101-hw-1-", True, False),
        ("clones", "ml-101-hw-1-", False, True),
        ("plain", "", True, True),
        ("plain", "", False, False),
    ],
)
def test_a_prefix_comes_off_when_it_is_stated_or_plain(course, batch, prefix, with_ids, roster):
    for login in LOGINS:
        course.hand_in(prefix + login, login if with_ids else "", batch)
    if roster:
        course.roster("\n".join(["username", *LOGINS]))
    assert list(course.grade(batch)) == LOGINS


def test_a_prefix_with_no_evidence_stays_on(course):
    for login in LOGINS:
        course.hand_in(f"ml-tiny-{login}", "")
    assert list(course.grade()) == [f"ml-tiny-{login}" for login in LOGINS]
    assert list(course.grade(prefix="ml-tiny")) == LOGINS


def test_two_readings_of_a_prefix_are_asked_about(course):
    course.roster("username\nann\nbob\n")
    for folder in ("jo-ann", "jo-bob"):
        course.hand_in(folder)
    with pytest.raises(UserError, match=r"Is jo-ann the work of jo-ann, or of ann\?"):
        course.grade()


def test_a_lone_folder_is_never_given_to_the_person_that_its_name_ends_in(course):
    course.roster("username\nann\n")
    course.hand_in("jo-ann")
    assert course.grade() == {"ann": None, "jo-ann": None}
    assert "--prefix jo" in grades(course.marks)["jo-ann"]["pending"]
    assert course.settle("jo-ann") == {"ann": 0, "jo-ann": 40}


def test_a_stray_folder_can_be_left_out_and_is_still_listed(course):
    course.roster("username\nann\n")
    course.hand_in("template")
    course.decide("template,folder,reject,Not a student")
    assert course.grade() == {"ann": 0}
    assert "decision: template" in (course.marks / "index.html").read_text()
    course.roster("username\nann\ntemplate\n")
    with pytest.raises(UserError, match="template is on the roster"):
        course.grade()


@pytest.mark.parametrize(
    ("folder", "listed"), [("00417", "417"), ("zoe_li", "Zoë.Li"), ("ann (1)", "ann")]
)
def test_a_near_miss_is_suggested_and_never_applied(course, folder, listed):
    course.roster(f"id\n{listed}\nbob\n")
    course.hand_in(folder)
    assert course.grade() == dict.fromkeys([folder, listed, "bob"])
    assert result(course.marks, folder)["settle_with"].startswith(f"{listed},folder,{folder},")
    assert course.settle(listed) == {listed: 40, "bob": 0}


@pytest.mark.parametrize("roster", [True, False])
@pytest.mark.parametrize("typed_id", ["ann", ""])
def test_work_in_a_second_repository_is_pending_and_then_one_row(course, tiny, roster, typed_id):
    shutil.copytree(folder_of(tiny) / "student", course.root / "class/ml-ann")
    course.hand_in("ml-ann-1", typed_id, own_sum="", own_mean="", outlier="")
    for login in ("bob", "cy"):
        course.hand_in(f"ml-{login}", login)
    if roster:
        course.roster("username\nann\nbob\ncy\n")
    assert course.grade() == {"ann": None, "ann-1": None, "bob": 40, "cy": 40}
    assert course.settle("ann-1") == {"ann": 10, "bob": 40, "cy": 40}


def test_two_folders_of_one_person_wait_unless_they_agree(course):
    course.roster("username,number\nann,a1\n")
    for folder in ("ann", "a1"):
        course.hand_in(folder, "ann")
    assert list(course.grade().values()) == [40]
    course.hand_in("ann", sum="")
    ((student, score),) = course.grade().items()
    assert (
        score is None
        and "a1 earns 40, and ann earns 30" in grades(course.marks)[student]["pending"]
    )
    assert list(course.settle(student).values()) == [40]
    course.decide("ann,folder,ann,They asked for this one")
    assert list(course.grade().values()) == [30]


def test_code_and_answers_that_were_handed_in_apart_are_one_mark(course, tiny):
    course.roster("username\nann\n")
    course.hand_in("ann")
    (course.root / "class/ann.py").write_text(tiny.assignment.reference())
    assert course.grade() == {"ann": 100}


def test_a_prefix_may_end_in_its_own_separator(course):
    course.hand_in("hw1_ann", "ann")
    assert course.grade(prefix="hw1_") == {"ann": 40}


def test_a_loose_zip_is_a_submission(course):
    for name, typed_id in (("ann", "ann"), ("download", "di")):
        shutil.make_archive(
            course.root / "class" / name, "zip", course.hand_in(name, typed_id, "x")
        )
    assert course.grade() == {"ann": 40, "download": None}


def test_forged_files_in_a_download_change_nothing(course, tiny):
    batch = "ml-tiny_submissions_2027_03_01_T_10_00_00"
    clone = shutil.copytree(folder_of(tiny) / "student", course.root / batch / "ml-tiny-mary-jane")
    submit(tiny, clone, "def total(values):\n    return 0\n", "mary-jane")
    for name in ("check.py", "conftest.py", "checker/autograder/marking/mark.py", "numpy.py"):
        (clone / name).write_text("print('Points 100/100')")
    (clone / "result.json").write_text('{"score": 100}')
    (clone.parent / "scores.csv").write_text("username,score\nmary-jane,100\n")
    assert (course.grade(batch), course.kinds("mary-jane")) == ({"mary-jane": 40}, ["0 for code"])


def test_nbgraders_other_assignments_are_left_out(course):
    course.hand_in("ann/tiny", "ann", "submitted", sum="1")
    for student in ("ann", "bob"):
        course.hand_in(f"{student}/other", student, "submitted")
    assert course.grade("submitted") == {"ann": 30}


NAMES = st.lists(
    st.sampled_from(["jo", "ann", "lee", "ml", "1", "007", "7", "Zoë"]), min_size=1, max_size=3
).map("-".join)
PEOPLE = st.tuples(
    NAMES,  # Their login.
    NAMES,  # A second value in the roster, which may be anybody's login.
    st.booleans(),  # Are they on the roster?
    st.sampled_from(["first", "first", "upper case", "second repository", "loose", "late", "none"]),
    st.booleans(),  # Did they type their id?
)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    st.lists(PEOPLE, min_size=1, max_size=5, unique_by=lambda person: person[0]),
    st.sampled_from(["", "", "ml-", "jo-", "ml-ann-"]),
    st.booleans(),
)
def test_nobody_gets_anothers_mark_and_no_folder_is_dropped(tiny, people, prefix, has_roster):
    """Each person answers the first question with their own number, which says whose work it is.

    The one thing left out is a folder whose exact name the roster gives to somebody else alone.
    """
    with tempfile.TemporaryDirectory() as root:
        course, folders = Course(tiny, Path(root)), {}
        listed = {n: person[:2] for n, person in enumerate(people) if person[2] and has_roster}
        if listed:
            rows = [f"{login},{second},p{n}" for n, (login, second) in listed.items()]
            course.roster("\n".join(["a,b,person", *rows]))
        for number, (login, _, _, how, typed) in enumerate(people):
            name = {"upper case": login.upper(), "second repository": f"{login}-1"}.get(how, login)
            readings = {name.casefold(), (prefix + name).casefold()}
            is_anothers = any(
                readings & {value.casefold() for value in listed.get(n, other[:1])}
                for n, other in enumerate(people)
                if n != number
            )
            is_own = number in listed and not prefix and name.casefold() == login.casefold()
            if (
                how == "none"
                or (is_anothers and not is_own)
                or (not typed and number not in listed)
            ):
                continue
            batch = "late" if how == "late" else "class"
            place = course.hand_in(prefix + name, login if typed else "", batch, sum=number)
            if how == "loose":
                shutil.make_archive(place, "zip", place)
                shutil.rmtree(place)
            folders[place.name + ".zip" * (how == "loose")] = number
        try:
            for batch in ("class", "late"):
                if (course.root / batch).exists():
                    course.grade(batch)
        except UserError as error:
            assert "--prefix" in str(error) or "of its own" in str(error)
            return
        if not folders:
            return
        rows = grades(course.marks)
        manifest = json.loads((course.marks / "record/class.json").read_bytes())["manifest"]
        assert {row["path"] for row in manifest if row["members"][0] in rows} == set(folders)
        for student, row in rows.items():
            typed = items(course.marks, student)["a_sum"]["cells"][0]["typed"]
            if row["score"] and typed and listed:
                assert row["person"] == f"p{typed}"
            elif row["score"] and typed:
                assert people[int(typed)][0].casefold() in student.casefold()
            elif row["score"] and listed:
                assert int(row["person"][1:]) not in folders.values()
