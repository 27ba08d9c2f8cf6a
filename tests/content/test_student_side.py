"""Each assignment, in a student's own check."""

import pytest

from autograder.course.made_up import write_class
from autograder.course.release.public import as_students_have_it
from autograder.marking.mark import mark
from autograder.submission.files import read_submission
from tests.helpers import NAMES, folder_of


@pytest.mark.parametrize("name", NAMES)
def test_public_verdicts_are_the_same_on_push_and_for_staff(live, launch, tmp_path, name):
    staff = live(name)
    write_class(staff, tmp_path, 10, accidents=False)
    for work in tmp_path.iterdir():
        submission = read_submission(work, staff)
        results = [mark(r, submission, launch) for r in (staff, as_students_have_it(staff))]
        for ours, theirs in zip(*(result.items for result in results), strict=True):
            if not ours.stood_in and not theirs.stood_in:
                verdicts = [c.passed_public for c in ours.checks if c.passed_public is not None]
                assert verdicts == [check.passed for check in theirs.checks]
            for a, b in zip(ours.cells, theirs.cells, strict=True) if ours.part == "A" else ():
                assert "follow-through" in a.message or (a.score, a.status) == (b.score, b.status)


@pytest.mark.parametrize("name", NAMES)
def test_nothing_that_was_handed_out_is_taken_for_unread_work(live, name):
    assert read_submission(folder_of(live(name)) / "student", live(name)).unread == ()
