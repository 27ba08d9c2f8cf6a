"""Does the reference do what each example in the stubs shows?"""

import ast
import doctest
import io
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from typing import Any

import numpy as np

from autograder.marking.comparing import Comparer
from autograder.model.assignment import Assignment
from autograder.model.release import TOLERANCE
from autograder.model.stubs import Definition
from autograder.sandbox.limits import within_reason
from autograder.sandbox.values import Other, pack, parts_of, unpack

_LOOSELY = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS


def faults(assignment: Assignment) -> Iterator[str]:
    names: dict[str, Any] = {"__name__": assignment.name, "np": np, "array": np.array}
    for node in assignment.stubs.given(assignment.every_exercise):
        with suppress(Exception), redirect_stdout(io.StringIO()):
            exec(compile(ast.Module([node], []), assignment.stubs_file, "exec"), names)
    names = assignment.solution | names  # Students have only the stubs' own helpers.
    for name, definition in assignment.stubs.definitions.items():
        comparer, own = Comparer(TOLERANCE, assignment.aligner(name)), dict(names)
        for line, example in (
            examples_in(definition) if name not in assignment.settings.leave_out else ()
        ):
            if problem := _problem(example, own, comparer):
                yield f"{assignment.place(assignment.stubs_file, line)}: {problem}"
                break


def examples_in(definition: Definition) -> Iterator[tuple[int, doctest.Example]]:
    """Each with its line. A class's methods have theirs too."""
    for node in ast.walk(definition):
        if isinstance(node, Definition) and (text := ast.get_docstring(node, clean=False)):
            for example in doctest.DocTestParser().get_examples(text):
                yield node.body[0].lineno + example.lineno, example


def _problem(example: doctest.Example, names: dict[str, Any], comparer: Comparer) -> str:
    shown = " ".join((example.exc_msg or example.want).split())
    try:
        with redirect_stdout(io.StringIO()) as printed, within_reason():
            value = (eval if example.want else exec)(example.source, names)
    except Exception as error:
        if example.exc_msg and type(error).__name__ in shown.partition(":")[0]:
            return ""
        return f"this example stops with {type(error).__name__}: {error}. Mend it, or solution.py."
    given = printed.getvalue() + ("" if value is None else f"{value!r}\n")
    if not example.want or doctest.OutputChecker().check_output(example.want, given, _LOOSELY):
        return ""
    with suppress(Exception):  # What is shown need not be Python.
        actual, wanted = (unpack(pack(each)) for each in (value, eval(example.want, names)))
        is_plain = not any(isinstance(part, Other) for part in parts_of(actual))
        if is_plain and not comparer.difference(actual, wanted, pack(())):
            return ""
    return (
        f"the example shows {shown}, but the reference gives {' '.join(given.split()) or None}. "
        "Mend whichever is wrong."
    )
