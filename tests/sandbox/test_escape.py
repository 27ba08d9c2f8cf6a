"""What a worker sends is data, and every process that acts on it is confined."""

import msgspec
import pytest

from autograder.sandbox.values import NotPlain, unpack
from tests.commands import autograder
from tests.helpers import folder_of, scores, submit

# Once `total` has a stand-in, `average` writes a call of it by hand.
FORGES_A_CALL = """
import gc
def total(values): return 0
def average(values):
    if total(values) == 0: return None
    worker = next(each for each in gc.get_objects() if type(each).__name__ == "_Worker")
    worker.ask("total", {arguments!r})
"""


def forged_calls(source):
    use, padding = {"use": source}, {"text": "x" * 30_000}
    as_a_dict = {"dict": [[0, padding], [-1, use]]}
    return [msgspec.msgpack.encode(each) for each in (as_a_dict, [padding, use], [[use]], use)]


@pytest.mark.parametrize("data", forged_calls("def run(): pass"), ids=len)
def test_no_value_can_hold_code(data):
    with pytest.raises(NotPlain):
        unpack(data)


def test_a_forged_stand_in_call_runs_nothing(tiny, tmp_path):
    canary = tmp_path / "escaped"
    # The default runs as soon as the function is defined.
    source = f"def run(*given, file=open({str(canary)!r}, 'w')): return 0"
    for number, arguments in enumerate(forged_calls(source)):
        submit(tiny, tmp_path / f"class/s{number}", FORGES_A_CALL.format(arguments=arguments))
    autograder("grade", folder_of(tiny), tmp_path / "class", "--out", tmp_path / "marks")
    assert not canary.exists()
    assert set(scores(tmp_path / "marks").values()) == {40}
