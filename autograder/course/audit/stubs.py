"""Audits what students are told: signatures, examples and claims."""

from collections.abc import Iterator

from autograder.course.lint.examples import examples_in
from autograder.course.lint.faults import parameters
from autograder.definitions.checks import Check
from autograder.model.assignment import Assignment
from autograder.model.stubs import Stubs


def faults(assignment: Assignment) -> Iterator[str]:
    right = Stubs(assignment.reference()).definitions
    for name in assignment.exercises():
        stub = assignment.stubs.definitions[name]
        where = f"{assignment.place(assignment.stubs_file, stub.lineno)}: {name}"
        written = parameters(right.get(name, stub))
        if any(names != written.get(part, names) for part, names in parameters(stub).items()):
            yield f"{where} and its reference have different signatures. Use the same names."
        if not any(examples_in(stub)):
            yield f"{where} has no example in its docstring. Add one that starts with >>>."
    for check in assignment.declared(Check):
        if not check.claim:
            yield f"{assignment.place_of(check.name)}: {check.name} needs a docstring."
        if check.points < 1:
            yield f"{assignment.place_of(check.name)}: {check.name} needs at least 1 point."
