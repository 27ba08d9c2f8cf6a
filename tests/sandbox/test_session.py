"""The judge trusts nothing that a worker says."""

import builtins
import os
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.audit.solutions import Bench
from autograder.course.audit.specimens import with_body
from autograder.marking.code import mark_code
from autograder.model.stored import as_json
from autograder.sandbox import limits, messages
from autograder.sandbox.confinement.forkserver import ForkServer
from autograder.sandbox.connection import Connection, Stopped
from autograder.sandbox.session import Session, StandIn, Way
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import NotPlain, pack, unpack, unpack_call
from autograder.submission.files import Script

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


ANYTHING = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=5), inner, max_size=2)
    ),
    max_leaves=8,
)


PACKED = ANYTHING.map(pack)


DAMAGED = st.builds(
    lambda data, at, junk: data[: at % len(data)] + junk + data[at % len(data) + 1 :],
    PACKED,
    st.integers(0, 50),
    st.binary(max_size=2),
)


@settings(seeded, max_examples=1000)
@given(DAMAGED | st.binary(max_size=30))
def test_any_bytes_are_plain_data_or_refused(data):
    with suppress(NotPlain):
        assert pack(unpack(data))


NUMBERS = st.integers(-(2**63), 2**63 - 1)


ERRORS = st.builds(
    messages.Error,
    st.text(max_size=5),
    st.text(max_size=5),
    st.lists(NUMBERS, max_size=2).map(tuple),
    st.sampled_from([None, None, "time", "memory", "death"]),
)


PROBLEMS = st.builds(
    messages.Problem, ERRORS, st.just(("centre",)), NUMBERS, NUMBERS, st.text(max_size=2)
)
# Any MessagePack at all, rich in the codec's own tags, with source code wherever text can go.
SMUGGLED = "def run(*given, x=open(CANARY, 'w')): return 0"
TAGS = st.sampled_from(["use", "use", "text", "texts", "whole", "list", "set", "dict", "x"])
ARRAYS = st.builds(msgspec.msgpack.Ext, st.integers(0, 4), st.binary(max_size=12))
FORGED = st.recursive(
    st.integers(-3, 10**9) | st.just(SMUGGLED) | st.just({"use": SMUGGLED}) | ARRAYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=1),
    max_leaves=6,
).map(msgspec.msgpack.encode)
TABLES = st.builds(lambda *shape: pack((np.ones(shape),)), st.integers(0, 3), st.integers(0, 3))
VALUES = PACKED | DAMAGED | FORGED
ASKS = st.builds(
    messages.Ask, st.sampled_from(["centre"] * 5 + ["decode", "eval"]), VALUES | FORGED | TABLES
)
MESSAGES = st.one_of(
    st.builds(messages.Reply, VALUES, st.none() | ERRORS, st.booleans(), st.text()),
    st.builds(messages.Running, NUMBERS, st.text(max_size=2), st.booleans()),
    st.builds(messages.Edit, NUMBERS, NUMBERS),
    st.just(messages.Calls("centre", (), {})),
    ASKS,
).map(messages.frame)


class Impostor:
    """A worker that says whatever it is given to say. Given a stand-in, it first calls that."""

    pid = os.getpid()

    def __init__(self, chunks, asks=()):
        self.chunks, self.asks = [messages.frame(messages.Running(0)), *chunks], asks

    def write(self, data):
        if getattr(sent_in(data), "stand_ins", None):
            self.chunks[:0] = map(messages.frame, self.asks)

    def read(self):
        return self.chunks.pop(0) if self.chunks else b""

    def stop(self):
        return 1


def sent_in(data):
    return msgspec.msgpack.decode(data[messages.HEADER_BYTES :], type=messages.ToWorker)


@pytest.mark.slow
def test_nothing_that_a_worker_sends_runs_code_crashes_the_judge_or_earns_a_mark(
    pinned, launch, tmp_path, monkeypatch
):
    pca, names, asked = pinned("pca"), {"centre", "fit_pca"}, []
    monkeypatch.setattr(builtins, "CANARY", tmp_path / "canary", raising=False)

    def real_reference():
        worker = launch(pca.reference)
        write = worker.write

        def noting(data):
            asked.extend(getattr(sent_in(data), "arguments", ()))
            write(data)

        worker.write = noting
        return worker

    @settings(seeded, max_examples=150)
    @given(
        st.lists(PROBLEMS, max_size=2),
        NUMBERS,
        st.lists(MESSAGES, min_size=1, max_size=3),
        st.lists(ASKS, min_size=1, max_size=5),
        st.booleans(),
        st.binary(),
    )
    def converse(problems, line, replies, asks, has_left_out, junk):
        written, uses = dict.fromkeys(names, line), {"fit_pca": ("centre",)}
        loaded = messages.Loaded(written, {}, (*problems,), uses, (), written, has_left_out)
        chunks = [messages.frame(loaded), *(replies * 100), junk]

        def start(program):
            return real_reference() if program is pca.reference else Impostor(chunks, asks)

        marked = mark_code(pca, Script("pca.py", "x\ny\n"), start, names)
        assert [item.score for item in marked.items] == [0, 0]
        assert as_json(marked)

    converse()
    assert not (tmp_path / "canary").exists()
    assert len(set(asked)) >= 10 and not any(use_in(unpack_call(call)) for call in asked)


@pytest.mark.parametrize(
    "result",
    [
        "[((),) * 3000] * 2",
        "[np.zeros((1, 20_000, 0))] * 1000",
        "[np.array(['x' * 900] + [''] * 1000)] * 2",
        "{n * (2**61 - 1) for n in range(900)}",
    ],
)
def test_a_result_that_is_built_to_be_slow_is_never_built_in_the_judge(tiny, launch, result):
    source = f"RESULT = {result}\ndef total(values): return RESULT"
    shown = Bench(tiny, launch).mark(source, {"total"})["total"].example.actual
    assert shown in ("something very large", "something that is not plain data")


REFERENCE = """
def total(first, *others):
    return {"crash": lambda: 1 / 0, "grow": lambda: bytearray(10**10), "odd": object}[first]()
"""


@pytest.mark.parametrize("call", ["'crash'", "'grow'", "'odd'", "len", ""])
def test_a_call_that_the_reference_cannot_answer_tells_nothing_of_it(launch, call):
    program = messages.Program(f"def average(): return total({call})", ("average",))
    with Session(launch, program, messages.Program(REFERENCE, ("total",))) as session:
        way = Way({"total": StandIn("total", ("first",))})
        (reply,) = session.call("average", [pack(())], way)
    assert reply.error.text == "total cannot work with what it was given here"


def test_a_reference_that_loops_on_a_students_arguments_is_stopped(launch, monkeypatch):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    reference = "def to_one(n):\n    while n != 1: n = 3 * n + 1 if n % 2 else n // 2\n    return n"
    program = messages.Program("def call(n): return to_one(n)", ("call",))
    with Session(launch, program, messages.Program(reference, ("to_one",))) as session:

        def call(n, steps=None):
            way = Way({"to_one": StandIn("to_one", ("n",))}, steps=steps)
            return session.call("call", [pack((n,))], way)[0]

        assert "cannot work" in call(0, steps=100).error.text
        assert call(0).error.stopped == "time"
        assert unpack(call(27).value) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    ["while True: pass", "while True:\n try:\n  while 1: pass\n except: pass", "time.sleep(99)"],
)
def test_an_endless_loop_gets_its_full_time_only_once(tiny, launch, monkeypatch, body):
    """It passes its first call, so each of the two checks of `average` meets the loop."""
    monkeypatch.setattr(limits, "CALL_SECONDS", 1)
    monkeypatch.setattr(limits, "SHORT_SECONDS", 0.1)
    waits, receive = [], Connection.receive

    def watched(self, deadline):
        allowed = deadline - self._stopwatch.seconds
        try:
            return receive(self, deadline)
        except Stopped:
            waits.append(allowed)
            raise

    monkeypatch.setattr(Connection, "receive", watched)
    first = unpack_call(tiny.frozen.exercises[1].checks[0].public[0].inputs)[0].tolist()
    source = with_body("import time", "average", f"if list(given[0]) == {first}: return 0\n{body}")
    assert Bench(tiny, launch).mark(source, {"average"})["average"].status == "timed out"
    assert [wait > 0.5 for wait in waits][:2] == [True, False] and max(waits[1:]) < 0.5


def test_the_fork_server_leaves_quietly_with_its_workers_and_its_folder(capfd):
    server = ForkServer()
    worker = server.launch(messages.Program("", ()))
    home = Path(psutil.Process(worker.pid).cwd())
    server.close()
    assert not psutil.pid_exists(worker.pid) and not home.exists()
    worker = server.launch(messages.Program("", ()))
    Path(psutil.Process(worker.pid).cwd()).rmdir()
    server.close()
    assert not psutil.pid_exists(worker.pid)
    assert capfd.readouterr().err == ""
