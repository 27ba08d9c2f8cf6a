"""`assignment.toml`: points, scale and what to leave out."""

import shutil

import pytest

from autograder.course.load import load_with_settings
from autograder.errors import UserError
from autograder.model.points import all_scaled
from tests.helpers import Course, folder_of, grades, items, release_of, result, submit

DROPS_THE_LAST = (
    "def total(values): return sum(values[:-1])\ndef average(values): return values.mean()"
)


def settle(course, text):
    (course / "assignments/tiny/assignment.toml").write_text(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('leave_out = ["avrage"]', "Did you mean average"),
        ("[points]\nown_sum = 2", "not a function or a question"),
        ("[points]\ntotal = 2\nout_of = 20", r"move the line for out_of above \[points\]"),
        ("[points]\ntotal = -1", ">= 0"),
        ("out_of = 0", "out_of"),
        ("outof = 20", "unknown field `outof`"),
        ('leave_out = "total"', "leave_out"),
        ('libraries = ["no_such_library"]', "pip install no_such_library"),
        ('libraries = ["math"]', "always allowed"),
        ("out_of = ", "assignment.toml"),
    ],
)
def test_a_slip_in_the_settings_is_named(tiny_course, text, message):
    settle(tiny_course, text)
    with pytest.raises(UserError, match=message):
        load_with_settings(tiny_course, "tiny")


def test_a_library_may_be_named_as_it_is_imported(tiny_course):
    settle(tiny_course, 'libraries = ["NumPy", "sklearn"]')
    assert load_with_settings(tiny_course, "tiny").settings.libraries == ("numpy", "scikit-learn")


def test_scaled_parts_add_up():
    assert all_scaled([1, 1, 1], 3, 1) == [0.33, 0.34, 0.33]


@pytest.mark.slow
def test_points_and_scale_reach_the_marks_the_penalty_and_the_decisions(
    tiny, tiny_course, tmp_path
):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    settle(tiny_course, "[points]\ntotal = 2.5\na_mean = 1\noutlier = 0")
    course = Course(release_of(tiny_course, "tiny", out, None), tmp_path)
    submit(course.release, tmp_path / "class/ann", DROPS_THE_LAST, own_mean="")
    submit(course.release, tmp_path / "class/bob")
    # Half of 2.5, then 30 and 10, and half of 1.
    assert course.grade() == {"ann": 41.75, "bob": 43.5}
    marked = items(course.marks, "ann")
    assert [reason["points"] for reason in marked["total"]["reasons"]] == [1.25]
    assert [cell["max_score"] for cell in marked["a_mean"]["cells"]] == [0.5, 0.5]
    made_by = result(course.marks, "ann")["provenance"]

    settle(tiny_course, "out_of = 20\n[points]\ntotal = 2.5\na_mean = 1\noutlier = 0")
    course = Course(release_of(tiny_course, "tiny", out, None), tmp_path)
    assert course.grade() == {"ann": 19.2, "bob": 20}  # 41.75 × 20/43.5 is 19.195...
    assert result(course.marks, "ann")["provenance"] == made_by
    assert grades(course.marks)["ann"]["max_score"] == "20"
    assert "18 to 20" in (course.marks / "index.html").read_text("utf-8")
    course.decide("ann,total,2.5,The function", "bob,total mark,17.5,The whole")
    assert course.grade() == {"ann": 19.77, "bob": 17.5}  # 43 × 20/43.5.
    course.decide("ann,total mark,21,Too much")
    with pytest.raises(UserError, match="from 0 to 20"):
        course.grade()


@pytest.mark.slow
def test_one_line_leaves_out_a_function_that_another_may_call(tiny_course, tmp_path):
    (tmp_path / "lab.toml").write_text('leave_out = ["total", "a_sum"]')
    release = release_of(tiny_course, "tiny", tmp_path / "release", settings=tmp_path / "lab.toml")
    stubs, readme = (
        (tmp_path / "release/student" / n).read_text() for n in ("tiny.py", "README.md")
    )
    assert "def total" not in stubs and "# - total(values): Return the sum." in stubs
    assert "Write `average`." in readme and "`total`" not in readme and "Part A" not in readme
    assert (
        "**60**" in readme and [q.name for q in release.frozen.practice if q.name == "a_sum"] == []
    )
    calls_it = "def average(values): return total(values) / len(values)\n"
    submit(release, tmp_path / "class/lacks-it", calls_it)
    submit(release, tmp_path / "class/has-it-wrong", f"{calls_it}def total(values): return 0")
    assert set(Course(release, tmp_path).grade().values()) == {60}
    with pytest.raises(UserError, match=r"--settings lab\.toml"):
        release_of(tiny_course, "tiny", tmp_path / "release")


@pytest.mark.slow
def test_a_question_that_is_left_out_in_mid_term_flags_nobody(tiny, tiny_course, tmp_path):
    submit(tiny, tmp_path / "class/ann")
    settle(tiny_course, 'leave_out = ["a_mean"]')
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    course = Course(release_of(tiny_course, "tiny", out, None), tmp_path)
    assert course.grade() == {"ann": 80} and course.kinds("ann") == []
