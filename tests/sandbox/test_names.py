"""The names that a statement reads and binds, against the standard library's own reading."""

import dis
import inspect
import textwrap
from types import CodeType

from autograder.sandbox.names import plan


def names_in(code, operations):
    found = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return found.union(*(names_in(each, operations) for each in inner))


def test_they_agree_with_dis():
    many = f"def many(): return [{', '.join(f'n{number}' for number in range(400))}]"
    source = f"{inspect.getsource(textwrap)}\n{many}\neverything = globals()"
    statements = plan(source, "file", ("everything",)).statements
    assert len(statements) > 10
    for statement in statements:
        assert statement.reads == names_in(statement.code, ("LOAD_GLOBAL", "LOAD_NAME"))
