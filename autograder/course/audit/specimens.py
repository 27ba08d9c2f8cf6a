"""Whole submissions, made from an assignment's own right and wrong solutions."""

import ast
from pathlib import Path

import numpy as np

from autograder.definitions.checks import Mistake
from autograder.definitions.inputs import Arguments
from autograder.marking.showing import as_code
from autograder.model.assignment import Assignment
from autograder.model.release import Frozen
from autograder.model.stubs import Definition
from autograder.sandbox.uses import use_in
from autograder.sandbox.values import unpack, unpack_call
from autograder.text import decode


def with_mistake(assignment: Assignment, source: str, mistake: Mistake) -> str:
    """`source` with one function replaced, so that later functions call the wrong one.

    The mistake itself goes on calling the reference's functions, which come along renamed.
    """
    right = ast.parse(assignment.reference())
    module = ast.parse(decode(Path(mistake.file).read_bytes()))
    definitions = [node for node in module.body if isinstance(node, Definition)]
    (wrong,) = (node for node in definitions if node.name == mistake.function.__name__)
    kept = [node for node in module.body if _is_plain(node)]
    kept += [each for each in definitions if not each.decorator_list]
    own = [node for node in right.body if getattr(node, "module", "") != "__future__"]
    tree = _Unqualified().visit(ast.Module([*own, *kept, wrong], []))
    names = {node.name for node in right.body if isinstance(node, Definition)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in names:
            node.id = f"{node.id}_for_{mistake.exercise}"
    for node in (node for node in tree.body if isinstance(node, Definition) and node.name in names):
        node.name = f"{node.name}_for_{mistake.exercise}"
    wrong.name, wrong.decorator_list = mistake.exercise, []
    wrong.body = wrong.body[bool(ast.get_docstring(wrong)) :] or [ast.Pass()]
    return f"{source}\n\n{ast.unparse(tree)}\n"


class _Unqualified(ast.NodeTransformer):
    """`solution.distance` becomes `distance`."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", "") == "solution":
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)


def with_body(source: str, function: str, body: str) -> str:
    """`source` with one function replaced by this body. Its arguments are in `given`."""
    indented = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{source}\n\ndef {function}(*given):\n{indented}"


def look_up_table(frozen: Frozen) -> str:
    """Code that knows the answer to every public case, and to nothing else."""
    source = "import numpy as np\n"
    for exercise in frozen.exercises:
        cases = [case for check in exercise.checks for case in check.public + check.public_ladder]
        rows = (
            f"    {_as_lists(unpack_call(call))!r}: {as_code(unpack(output))},\n"
            for case in cases
            for call, output in zip(case.calls, case.outputs, strict=True)
            if not use_in(unpack_call(call))
        )
        source += f"{exercise.name}_answers = {{\n{''.join(rows)}}}\n"
        key = "repr([getattr(each, 'tolist', lambda: each)() for each in given])"
        source = with_body(source, exercise.name, f"return {exercise.name}_answers.get({key}, 0)")
    return source


def _as_lists(given: Arguments) -> str:
    return repr([each.tolist() if isinstance(each, np.ndarray) else each for each in given])


def _is_plain(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return not (node.module or "").startswith(
            ("autograder", "reference", "assignments", "__future__")
        )
    return isinstance(node, ast.Import | ast.Assign)
