"""Whole submissions, made from an assignment's own right and wrong solutions."""

import ast
import inspect
from pathlib import Path

import numpy as np

from autograder.definitions.checks import Mistake
from autograder.model.assignment import Assignment
from autograder.model.release import Frozen
from autograder.sandbox.values import unpack


def with_mistake(assignment: Assignment, source: str, mistake: Mistake) -> str:
    """`source` with one function replaced, so that later functions call the wrong one.

    The mistake itself goes on calling the reference's functions, which come along renamed.
    """
    right = ast.parse(assignment.reference())
    module = ast.parse(Path(inspect.getfile(mistake.function)).read_text(encoding="utf-8"))
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    (wrong,) = (node for node in functions if node.name == mistake.function.__name__)
    kept = [n for n in module.body if _is_plain(n) and n not in functions]
    kept += [function for function in functions if not function.decorator_list]
    tree = ast.Module([*right.body[1:], *kept, wrong], [])
    names = {node.name for node in right.body if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in names:
            node.id = f"{node.id}_for_{mistake.exercise}"
        elif isinstance(node, ast.FunctionDef) and node.name in names:
            node.name = f"{node.name}_for_{mistake.exercise}"
    wrong.name, wrong.decorator_list = mistake.exercise, []
    wrong.body = wrong.body[1:] if ast.get_docstring(wrong) else wrong.body
    return f"{source}\n\n{ast.unparse(tree)}\n"


def with_body(source: str, function: str, body: str) -> str:
    """`source` with one function replaced by this body. Its arguments are in `given`."""
    indented = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{source}\n\ndef {function}(*given):\n{indented}"


def look_up_table(frozen: Frozen) -> str:
    """Code that knows the answer to every public case, and to nothing else."""

    def as_lists(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(as_lists, value))
        return np.asarray(value).tolist()

    source = "import numpy as np\n"
    for exercise in frozen.exercises:
        table = {
            repr(as_lists(unpack(call))): as_lists(unpack(output))
            for check in exercise.checks
            for case in check.public + check.public_ladder
            for call, output in zip(case.calls, case.outputs, strict=True)
        }
        source += f"{exercise.name}_answers = {table}\n"
        key = "repr(tuple(np.asarray(value).tolist() for value in given))"
        source = with_body(source, exercise.name, f"return {exercise.name}_answers.get({key}, 0)")
    return source


def _is_plain(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return not (node.module or "").startswith(("autograder", "reference", "assignments"))
    return isinstance(node, ast.Import | ast.Assign)
