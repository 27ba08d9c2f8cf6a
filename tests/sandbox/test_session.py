"""The judge trusts nothing that a worker says."""

import os
from contextlib import suppress

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.audit.specimens import with_body
from autograder.marking.code import mark_code
from autograder.model.stored import as_json
from autograder.sandbox import messages
from autograder.sandbox.confinement.forkserver import ForkServer
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import NotPlain, pack, unpack
from autograder.submission.files import Script
from tests.helpers import (
    DATA,
)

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
MESSAGES = st.one_of(
    st.builds(messages.Reply, PACKED | DAMAGED, st.none() | ERRORS, st.booleans(), st.text()),
    st.builds(messages.Ask, st.just("centre"), PACKED | DAMAGED),
    st.builds(messages.Running, NUMBERS),
).map(messages.frame)


class Impostor:
    """A worker that says whatever it is given to say."""

    pid, scratch = os.getpid(), DATA

    def __init__(self, chunks):
        self.chunks = [messages.frame(messages.Running(0)), *chunks]

    def write(self, data):
        pass

    def read(self):
        return self.chunks.pop(0) if self.chunks else b""

    def stop(self):
        return 1


@settings(seeded, max_examples=120)
@given(
    st.lists(PROBLEMS, max_size=2), NUMBERS, st.lists(MESSAGES, min_size=1, max_size=3), st.binary()
)
@pytest.mark.slow
def test_no_replies_can_crash_the_judge_or_earn_a_mark(pinned, problems, line, replies, junk):
    pca = pinned("pca")
    names = {"centre", "fit_pca"}
    loaded = messages.Loaded(
        dict.fromkeys(names, line),
        {},
        tuple(problems),
        {"centre": ("fit_pca",)},
        (),
        {"centre": line},
    )
    chunks = [messages.frame(loaded), *(replies * 100), junk]
    (marked,) = mark_code(pca, Script("pca.py", "x\ny\n"), lambda program: Impostor(chunks), names)
    assert [item.score for item in marked.items] == [0, 0]
    assert as_json(marked)


@pytest.mark.parametrize(
    "call",
    [
        "np.zeros((2, 2, 2, 2))",
        "np.zeros((1100, 1, 1)), np.zeros((1, 1100))",
        "np.zeros(9999)",
        "np.zeros((0, 9))",
        "np.array([10**9])",
        "'text'",
        "",
    ],
)
def test_the_judge_does_only_small_work_for_a_stand_in(tiny, launch, call):
    source = with_body("import numpy as np", "average", f"return total({call})")
    with Session(launch, messages.Program(source, ("average",))) as session:
        (reply,) = session.call("average", [pack(())], Way({"total": lambda first, *others: 0}))
    assert reply.error.text == "total cannot work with what it was given here"


def test_the_fork_server_leaves_quietly_when_its_folder_has_gone(tmp_path, capfd):
    server = ForkServer(tmp_path)
    worker = server.launch(messages.Program("", ()))
    server.scratch.rmdir()  # As happens after Ctrl-C.
    server.close()
    assert not psutil.pid_exists(worker.pid)
    assert capfd.readouterr().err == ""
