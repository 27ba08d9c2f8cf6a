"""How close a result must be."""

import json
import shutil

import pytest

from autograder.course.audit.solutions import Bench
from autograder.marking.comparing import Comparer
from autograder.model.release import TOLERANCE, open_release
from autograder.sandbox.values import pack
from tests.helpers import folder_of


def test_a_release_is_marked_by_the_tolerance_that_it_records(tiny, launch, tmp_path):
    def status(release, factor):
        source = f"def total(values):\n    return values.sum() * {factor}"
        return Bench(release, launch).mark(source, {"total"})["total"].status

    assert (status(tiny, 1.000005), status(tiny, 1.0001)) == ("right", "partial")
    path = shutil.copytree(folder_of(tiny), tmp_path / "release") / "staff/release.json"
    stored = json.loads(path.read_bytes())
    stored["tolerance"]["of_result"] = 0.001
    path.write_text(json.dumps(stored))
    assert status(open_release(tmp_path / "release"), 1.0001) == "right"


@pytest.mark.parametrize("power", [2, 13, 39])
def test_the_next_whole_number_is_never_close_enough(power):
    comparer = Comparer(TOLERANCE, None)
    assert comparer.difference(3**power, 3**power, pack(())) is None
    assert comparer.difference(3**power + 1, 3**power, pack(())) == "The value is wrong."


def test_a_small_result_is_not_taken_for_zero():
    comparer = Comparer(TOLERANCE, None)
    assert comparer.difference(0, 10**-8.5, pack((8.5,)))
    assert not comparer.difference(1e-10, 0.0, pack(([999.1, 999.1],)))
