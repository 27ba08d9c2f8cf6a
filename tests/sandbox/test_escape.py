"""What a worker sends is data, and every process that acts on it is confined."""

import os
import re
from pathlib import Path

import msgspec
import psutil
import pytest

from autograder.model.release import open_release
from autograder.sandbox.connection import Connection
from autograder.sandbox.messages import Load
from autograder.sandbox.values import NotPlain, unpack
from tests.commands import autograder
from tests.helpers import Course, folder_of, scores, submit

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


def filters_on(pid):
    return int(re.search(r"Seccomp_filters:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def test_each_process_that_handles_a_students_values_is_confined(tiny, tmp_path, monkeypatch):
    """Or it is the judge, which here is this process, and which never calls the solution."""
    reached, others, send = {}, set(), Connection.send

    def watched(self, message):
        worker = psutil.Process(self._process.pid)
        if isinstance(message, Load):
            reached[worker.pid] = message.program.source, filters_on(worker.pid)
            others.update(each.pid for each in psutil.Process().children(recursive=True))
            others.remove(worker.ppid())  # The fork server is told only which worker to stop.
        send(self, message)

    def never(*arguments):
        pytest.fail("The judge ran the solution.")

    monkeypatch.setattr(Connection, "send", watched)
    release = open_release(folder_of(tiny))
    release.assignment.solution.update(total=never, average=never)
    monkeypatch.setattr("autograder.grade.open_release", lambda folder: release)
    source = "def total(v): return 0\ndef average(v): return total(list(v) * 900) / 900 / len(v)"
    submit(tiny, tmp_path / "class/ann", source)
    already = {each.pid for each in psutil.Process().children(recursive=True)}
    assert Course(release, tmp_path).grade(unconfined=False) == {"ann": 70}
    assert {source, tiny.assignment.reference()} <= {text for text, _ in reached.values()}
    assert {count for _, count in reached.values()} == {filters_on(os.getpid()) + 1}
    assert others - already == reached.keys()
