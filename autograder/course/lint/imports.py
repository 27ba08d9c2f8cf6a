"""Will each of an assignment's imports work where that file ends up?"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.model.assignment import COMMON, PUBLIC, SECRET, Assignment
from autograder.sandbox.libraries import in_words, modules_of
from autograder.text import decode

_ADD_IT = "Add it to `libraries` in assignment.toml."
_STUDENTS_INSTALL = {"hypothesis", "matplotlib", "mpmath", "numpy", "pytest", "sympy"}


def faults(assignment: Assignment) -> Iterator[str]:
    for path in assignment.python_files():
        is_marked = path in (assignment.stubs_file, assignment.solution_file)
        look = (
            _problem_in_marked_code
            if is_marked or path.parent.name == "styles"
            else _problem_elsewhere
        )
        for line, module in _imports(path, assignment.root):
            if problem := look(assignment, path, module):
                yield f"{assignment.place(path, line)}: {problem}"


def _problem_in_marked_code(assignment: Assignment, path: Path, module: str) -> str:
    top, stubs = module.partition(".")[0], f"{PUBLIC}.{assignment.name}.{assignment.name}"
    if module.startswith(f"{stubs}.") and path != assignment.stubs_file:
        return ""
    if top in (PUBLIC, SECRET, "autograder"):
        return (
            f"this file runs as a student's does, so it cannot import {module}. Put what it needs "
            f"in the file itself. To use given code, write `from {stubs} import ...`."
        )
    # A style may try a library, and then do without it.
    if top in _allowed(assignment) or path.parent.name == "styles":
        return ""
    words = in_words(assignment.settings.libraries)
    return f"marked code may import only {words}, not {top}. {_ADD_IT}"


def _problem_elsewhere(assignment: Assignment, path: Path, module: str) -> str:
    top, name, root = module.partition(".")[0], assignment.name, assignment.root
    is_public = path.is_relative_to(root / PUBLIC)
    own = [f"{PUBLIC}.{COMMON}.", f"{PUBLIC}.{name}."] + (
        [] if is_public else [f"{SECRET}.{name}."]
    )
    if f"{module}.".startswith(tuple(own)) or top == "autograder":
        return ""
    if top in (PUBLIC, SECRET) or (root / f"{top}.py").exists() or any(root.glob(f"{top}/*.py")):
        return (
            f"{module} does not go where this file does, so it could not be imported there. Copy "
            f"what you need into {SECRET}/{name}/, or into {PUBLIC}/{COMMON}/ if it is no secret."
        )
    if is_public and top not in _allowed(assignment) | _STUDENTS_INSTALL:
        return f"students get this file, but they do not install {top}. {_ADD_IT}"
    return ""


def _allowed(assignment: Assignment) -> set[str]:
    return modules_of(assignment.settings.libraries) | sys.stdlib_module_names


def _imports(path: Path, root: Path) -> Iterator[tuple[int, str]]:
    """`from a import b` gives `a.b`."""
    package = path.relative_to(root).parts
    for node in ast.walk(ast.parse(decode(path.read_bytes()), path)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [*(package[: -node.level] if node.level else ()), *filter(None, [node.module])]
            yield node.lineno, ".".join([*start, node.names[0].name])
