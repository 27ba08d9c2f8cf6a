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
from itertools import combinations, islice
from typing import Any

from autograder.sandbox.changes import changes
from autograder.sandbox.failures import MAIN_FILE
from autograder.sandbox.loading import MAIN_MODULE
from autograder.sandbox.messages import MAX_EDITS, Edit, encodable
from autograder.sandbox.names import Statement

# What is often left out. `_` stands for the expression as it is.
_AROUND_A_VALUE = ("_.T", "_[::-1]", "_ - 1", "_ + 1", "-_", "np.array(_, float)", "_.copy()")
_AROUND_A_RESULT = ("np.array(_)", "np.sqrt(_)", "np.abs(_)", "_ ** 2", "_[0]", "_[1]", "sorted(_)")
_KEYWORDS = {"axis": (0, 1), "keepdims": (True,), "reverse": (True,), "rowvar": (False,)}
_OFTEN_IMPORTED = ("math", "collections", "statistics", "operator", "itertools", "numpy")


@dataclass(frozen=True)
class _Change:
    """`old` is the field of `parent`, or an item of that list."""

    parent: ast.AST
    field: str
    old: Any
    new: ast.AST | str | list[ast.stmt]
    words: str = ""  # For a change that is clearer in words than as code.


@contextmanager
def edited(statement: Statement, number: int, names: dict[str, Any]) -> Iterator[None]:
    module, found = _changes_to(statement)
    change, before = found[number], dict(names)
    kept = getattr(change.parent, change.field)
    new = _built(change)
    if isinstance(kept, list):
        at = kept.index(change.old)
        new = [*kept[:at], *(new if isinstance(new, list) else [new]), *kept[at + 1 :]]
    try:
        setattr(change.parent, change.field, new)
        exec(compile(module, MAIN_FILE, "exec", __future__.annotations.compiler_flag), names)
        yield
    finally:
        setattr(change.parent, change.field, kept)
        names.clear()
        names.update(before)


def describe_edit(statement: Statement, number: int) -> Edit:
    found = _changes_to(statement)[1]
    if number >= len(found):
        return Edit(len(found))
    change = found[number]
    line = change.new[-1].lineno if isinstance(change.new, list) else change.old.lineno
    line = 0 if isinstance(change.parent, ast.Module) and change.words else line
    words = change.words or f"change `{ast.unparse(change.old)}` to `{ast.unparse(_built(change))}`"
    return Edit(len(found), line, encodable(words[:300]))


@cache
def _changes_to(statement: Statement) -> tuple[ast.Module, list[_Change]]:
    module = ast.Module([copy.deepcopy(statement.node)], [])
    nodes = list(_inside(module))
    stored = (n.id for *_, n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    variables = sorted({*stored, *(n.arg for *_, n in nodes if isinstance(n, ast.arg))})
    imports = (
        _Change(module, "body", module.body[0], [*ast.parse(text).body, *module.body], words)
        for name in sorted(
            statement.reads.difference(vars(sys.modules[MAIN_MODULE]), vars(builtins))
        )
        for text in _imports_of(name)
        for words in [f"add `{text}`"]
    )
    # The likelier kinds come first, since the search stops at the first edit that works.
    kinds = (
        imports,
        (_Change(*at, new) for at in nodes for new in changes(at[2], ())),
        (_Change(*at, new) for at in nodes for new in _mistaken_for(at[2])),
        (_Change(*at, *new) for at in nodes for new in _moved_lines(at[2])),
        (_Change(*at, new) for at in nodes if _is_value(*at[1:]) for new in _added(at[2])),
        (_Change(*at, new) for at in nodes for new in _other_names(at[0], at[2], variables)),
    )
    return module, list(islice((change for kind in kinds for change in kind), MAX_EDITS))


def _inside(parent: ast.AST) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and field not in ("annotation", "returns"):
                yield parent, field, node
                yield from _inside(node)


def _is_value(field: str, node: ast.AST) -> bool:
    """In `np.sum(x)`, neither `np` nor `np.sum` is."""
    return field != "func" and getattr(node, "id", "") != "np"


def _other_names(parent: ast.AST, node: ast.AST, variables: list[str]) -> Iterator[ast.AST]:
    """But not `rows.append(rows)`, since NumPy never finishes with a list that holds itself."""
    if isinstance(node, ast.Name):
        owner = ast.unparse(parent.func).partition(".")[0] if isinstance(parent, ast.Call) else ""
        yield from changes(node, [name for name in variables if name != owner or name == node.id])


def _imports_of(name: str) -> Iterator[str]:
    if name in _OFTEN_IMPORTED:
        yield f"import {name}"
    for module in _OFTEN_IMPORTED:
        if hasattr(importlib.import_module(module), name):
            yield f"from {module} import {name}"


def _mistaken_for(node: ast.AST) -> Iterator[ast.AST | str]:
    """Learners write these, but they would make poor mutants of right code."""
    match node:
        case ast.Constant(value) if type(value) in (int, float):
            yield from ("np.inf", "-1")  # A "large" number to start from; a size in `reshape`.
        case ast.BinOp(left, ast.Mult(), right):
            yield ast.BinOp(left, ast.MatMult(), right)
        case ast.Compare(left, [ast.Is() | ast.IsNot() as test], right):
            yield ast.Compare(left, [ast.Eq() if isinstance(test, ast.Is) else ast.NotEq()], right)


def _moved_lines(node: ast.AST) -> Iterator[tuple[list[ast.stmt], str]]:
    if isinstance(node, ast.For | ast.While | ast.If) and len(node.body) > 1 and not node.orelse:
        shorter = copy.copy(node)
        shorter.body = node.body[:-1]
        yield [shorter, node.body[-1]], "indent that line one step less"
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Break | ast.If) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    ):
        yield [ast.copy_location(ast.Pass(), node)], "remove that statement"


def _added(node: ast.AST) -> Iterator[ast.AST | str]:
    match node:
        case ast.Call(function, given, keywords):
            for name, values in _KEYWORDS.items():
                for value in values if all(k.arg != name for k in keywords) else ():
                    yield ast.Call(
                        function, given, [*keywords, ast.keyword(name, ast.Constant(value))]
                    )
            yield from (ast.Call(function, swapped, keywords) for swapped in _swaps(given))
            yield from [function.value] if isinstance(function, ast.Attribute) else []
        case ast.Subscript(value, index, ast.Load()):
            yield value
            if isinstance(index, ast.Tuple):
                yield from (ast.Subscript(value, other, ast.Load()) for other in index.elts)
            else:
                yield ast.Subscript(value, ast.Tuple([ast.Slice(), index], ast.Load()), ast.Load())
                yield ast.Subscript(value, ast.Slice(upper=index), ast.Load())
        case ast.Tuple(items, context):
            yield from (ast.Tuple(swapped, context) for swapped in _swaps(items))
        case ast.Assign([ast.Name() as target], value):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(ast.Name(name) as target, operator, value):
            yield ast.Assign([target], ast.BinOp(ast.Name(name, ast.Load()), operator, value))
        case ast.Expr(ast.Call() | ast.BinOp() as value):
            yield ast.Return(value)
    if isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(node, ast.Call | ast.BinOp):
        yield from _AROUND_A_VALUE
    if isinstance(node, ast.Call | ast.BinOp | ast.ListComp):
        yield from _AROUND_A_RESULT


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for first, second in combinations(range(min(len(items), 5)), 2):
        swapped = items.copy()
        swapped[first], swapped[second] = items[second], items[first]
        yield swapped


def _built(change: _Change) -> Any:
    class Fill(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> Any:
            return change.old if name.id == "_" else name

    new = change.new
    if isinstance(new, str):
        new = Fill().visit(ast.parse(new, mode="eval").body)
    return new if isinstance(new, list) else ast.fix_missing_locations(new)
