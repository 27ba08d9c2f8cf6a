"""In the worker: tries a student's function with one small edit. Their file is never changed."""

import __future__

import ast
import builtins
import copy
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from autograder.sandbox.expression_edits import Place, expression_edits
from autograder.sandbox.failures import MAIN_FILE
from autograder.sandbox.line_edits import added_lines, line_edits
from autograder.sandbox.loading import MAIN_MODULE
from autograder.sandbox.messages import MAX_EDITS, Edit
from autograder.sandbox.names import Statement

_OFTEN_IMPORTED = ("math", "collections", "statistics", "operator", "itertools", "numpy")


@dataclass(frozen=True)
class _Change:
    """Gives one field of a node a new value."""

    node: ast.AST
    field: str
    value: object
    line: int  # Where the student should look. 0 is for an import.


@contextmanager
def edited(statement: Statement, number: int, names: dict[str, Any]) -> Iterator[None]:
    module, found = _changes_to(statement)
    change, before = found[number], dict(names)
    kept = getattr(change.node, change.field)
    try:
        setattr(change.node, change.field, change.value)
        exec(compile(module, MAIN_FILE, "exec", __future__.annotations.compiler_flag), names)
        yield
    finally:
        setattr(change.node, change.field, kept)
        names.clear()
        names.update(before)


def describe_edit(statement: Statement, number: int) -> Edit:
    found = _changes_to(statement)[1]
    return Edit(len(found), found[number].line if number < len(found) else 0)


@cache
def _changes_to(statement: Statement) -> tuple[ast.Module, list[_Change]]:
    module = ast.Module([copy.deepcopy(statement.node)], [])
    return module, list(islice(_changes(module, statement.reads), MAX_EDITS))


def _changes(module: ast.Module, reads: set[str]) -> Iterator[_Change]:
    """Yields the likelier kinds first, since the search stops at the first edit that works."""
    names, places = vars(sys.modules[MAIN_MODULE]), list(_inside(module))
    for name in sorted(reads.difference(names, vars(builtins))):
        for text in _imports_of(name):
            yield _Change(module, "body", [*ast.parse(text).body, *module.body], 0)
    lists = [name for name in sorted(reads) if type(names.get(name)) is list]
    for *_, node in places:
        for field in ("body", "orelse") if isinstance(node, ast.stmt) else ():
            yield from (_Change(node, field, *new) for new in line_edits(getattr(node, field, [])))
        if isinstance(node, ast.FunctionDef):
            yield from (_Change(node, "body", *new) for new in added_lines(node, lists))
    for (parent, field, old), new in expression_edits(places, [*names, *vars(builtins)]):
        built, kept = _built(new, old), getattr(parent, field)
        value = [built if each is old else each for each in kept] if type(kept) is list else built
        yield _Change(parent, field, value, getattr(old, "lineno", 0))


def _inside(parent: ast.AST) -> Iterator[Place]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and field not in ("annotation", "returns"):
                yield parent, field, node
                yield from _inside(node)


def _imports_of(name: str) -> Iterator[str]:
    if name in _OFTEN_IMPORTED:
        yield f"import {name}"
    for module in _OFTEN_IMPORTED:
        if hasattr(importlib.import_module(module), name):
            yield f"from {module} import {name}"


def _built(new: ast.AST | str, old: ast.AST) -> ast.AST:
    """Returns the new node. In text, `_` stands for the old one."""

    class Fill(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return old if name.id == "_" else name

    node = Fill().visit(ast.parse(new, mode="eval").body) if isinstance(new, str) else new
    return ast.fix_missing_locations(node)
