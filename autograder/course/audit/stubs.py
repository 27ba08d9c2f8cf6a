"""Audits what students are told: signatures, examples and claims."""

import ast
import doctest
from collections.abc import Iterator

import numpy as np

from autograder.definitions.checks import Check, Mistake
from autograder.marking.comparing import Comparer
from autograder.model.assignment import Assignment
from autograder.model.release import TOLERANCE
from autograder.sandbox.values import pack, plain


def faults(assignment: Assignment) -> Iterator[str]:
    stubs, right = _functions(assignment.stubs()), _functions(assignment.reference())
    for name, stub in stubs.items():
        if _signature(stub) != _signature(right[name]):
            yield f"{name}: the stub and the reference have different signatures"
        else:
            yield from _example_faults(assignment, stub)
    things: list[Check | Mistake] = [*assignment.declared(Check), *assignment.declared(Mistake)]
    yield from (
        f"{t.name} is for {t.exercise}, which has no stub"
        for t in things
        if t.exercise not in stubs
    )
    for check in assignment.declared(Check):
        if not check.claim or check.points < 1:
            yield f"{check.name}: a check needs a docstring and at least 1 point"


def _functions(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _signature(function: ast.FunctionDef) -> tuple[str, str | None]:
    return ast.unparse(function.args), ast.unparse(function.returns) if function.returns else None


def _example_faults(assignment: Assignment, stub: ast.FunctionDef) -> Iterator[str]:
    examples = doctest.DocTestParser().get_examples(ast.get_docstring(stub) or "")
    if not examples:
        yield f"{stub.name}: the docstring has no example"
    names = {"np": np, "array": np.array, **assignment.solution}
    for example in examples:
        if not example.want:
            exec(example.source, names)
            continue
        actual, shown = (plain(eval(text, names)) for text in (example.source, example.want))
        if Comparer(TOLERANCE, assignment.aligner(stub.name)).difference(actual, shown, pack(())):
            yield f"{stub.name}: the example shows {shown}, but the reference gives {actual}"
