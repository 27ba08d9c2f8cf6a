"""A value is carried whole, or it is refused."""

from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.course.release.reference import Reference
from autograder.errors import UserError
from autograder.sandbox.messages import Program
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import unpack

ATOMS = st.none() | st.booleans() | st.integers() | st.integers(-(10**400), 10**400) | st.text()
KEYS = st.recursive(
    ATOMS, lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=4
)
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "i8", "?", "U3"]), arrays.array_shapes(min_side=0, max_side=3)
)
ODD = st.sampled_from(
    [Fraction(1, 3), Decimal("0.1"), 1e-9j, b"a", range(2), deque([1]), Counter("a"), len, "\ud800",
     np.array([None]), np.array(["2027"], "datetime64[Y]"), np.zeros((1,) * 5), [0] * 20_001]
)  # fmt: skip


def nested(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
        max_leaves=6,
    )


PLAIN = KEYS | st.floats() | st.sets(KEYS, max_size=3) | ARRAYS


def exactly(value):
    """Equal only for the same types and the same values, in the same order where order counts."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind, value.shape, repr(value.tolist())
    if isinstance(value, dict | list | tuple | set | frozenset):
        parts = map(exactly, value.items() if isinstance(value, dict) else value)
        return type(value), sorted(map(repr, parts)) if isinstance(value, set | frozenset) else [
            *parts
        ]
    return type(value), repr(value)


@pytest.fixture(scope="module")
def echo(launch):
    with Session(launch, Program("def echo(value): return value", ("echo",))) as session:
        yield lambda call: unpack(session.call("echo", [call], Way())[0].value)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    nested(PLAIN).map(lambda value: (value, True)) | nested(PLAIN | ODD).map(lambda v: (v, False))
)
def test_any_value_survives_the_trip_or_is_refused(tiny, echo, drawn):
    value, is_plain = drawn
    try:
        call = Reference(tiny.assignment, tiny.assignment.checks("total")[0]).packed(
            (value,), "draws"
        )
    except UserError as refusal:
        assert not is_plain and "cannot be carried whole" in str(refusal)
    else:
        assert exactly(echo(call)) == exactly(value)
