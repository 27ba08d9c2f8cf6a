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
from itertools import chain, combinations, islice
from typing import Any

from autograder.sandbox.changes import changes
from autograder.sandbox.failures import MAIN_FILE
from autograder.sandbox.loading import MAIN_MODULE
from autograder.sandbox.messages import MAX_EDITS, Edit
from autograder.sandbox.names import Statement

# What is often left out. `_` stands for the expression as it is.
_AROUND_A_VALUE = (
    *("_.T", "_[::-1]", "_[:, None]", "_ - 1", "_ + 1", "-_"),
    *("np.array(_, float)", "np.array(_, int)", "_.copy()"),
)
_AROUND_A_RESULT = ("np.array(_)", "np.sqrt(_)", "np.abs(_)", "_ ** 2", "_[0]", "_[1]", "sorted(_)")
_LAST_STEPS = ("1 - _", "_ / 2", "_ * 2", "_ / 100", "_ * 100")
_KEYWORDS = {"axis": (0, 1), "keepdims": (True,), "reverse": (True,), "rowvar": (False,)}
_OF_WHOLE_ARRAYS = ("sum", "min", "max", "any", "all", "sqrt", "log", "log2", "exp")
_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Break, ast.If, ast.While, ast.Raise, ast.Assert)
_OFTEN_IMPORTED = ("math", "collections", "statistics", "operator", "itertools", "numpy")


@dataclass(frozen=True)
class _Change:
    """`old` is the field of `parent`, or an item of that list."""

    parent: ast.AST
    field: str
    old: Any
    new: ast.AST | str | list[ast.stmt]
    line: int  # Where the student should look. 0 is for an import.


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
    return Edit(len(found), found[number].line if number < len(found) else 0)


@cache
def _changes_to(statement: Statement) -> tuple[ast.Module, list[_Change]]:
    module = ast.Module([copy.deepcopy(statement.node)], [])
    nodes, names = list(_inside(module)), vars(sys.modules[MAIN_MODULE])
    stored = (n.id for *_, n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    variables = sorted({*stored, *(n.arg for *_, n in nodes if isinstance(n, ast.arg))})
    imports = [
        _Change(module, "body", module.body[0], [*ast.parse(text).body, *module.body], 0)
        for name in sorted(statement.reads.difference(names, vars(builtins)))
        for text in _imports_of(name)
    ]
    parameters = (n.arg for *_, n in nodes if isinstance(n, ast.arg))
    last_steps = [*_LAST_STEPS, *(f"_ {op} len({name})" for name in parameters for op in "/*")]
    # The likelier kinds come first, since the search stops at the first edit that works.
    kinds = (
        ((at, new) for at in nodes for new in _moved_lines(at[2])),
        ((at, new) for at in nodes for new in changes(at[2], ())),
        ((at, new) for at in nodes for new in _mistaken_for(at[2])),
        ((at, new) for at in nodes for new in _regrouped(at[2])),
        ((at, new) for at in nodes if isinstance(at[0], ast.Return) for new in last_steps),
        ((at, new) for at in nodes for new in _emptied_first(at[0], at[2], statement, names)),
        ((at, "not _") for at in nodes if _is_test(*at[:2])),
        ((at, new) for at in nodes for new in _other_names(at[0], at[2], variables)),
        ((at, new) for at in nodes if _is_value(*at[1:]) for new in _added(at[2])),
    )
    found = (_Change(*at, new, _line(at[2], new)) for kind in kinds for at, new in kind)
    return module, list(islice(chain(imports, found), MAX_EDITS))


def _line(old: Any, new: object) -> int:
    line: int = new[-1].lineno if isinstance(new, list) else old.lineno
    return line


def _inside(parent: ast.AST) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and field not in ("annotation", "returns"):
                yield parent, field, node
                yield from _inside(node)


def _is_value(field: str, node: ast.AST) -> bool:
    """In `np.sum(x)`, neither `np` nor `np.sum` is."""
    return field != "func" and getattr(node, "id", "") != "np"


def _is_test(parent: ast.AST, field: str) -> bool:
    return field == "test" or (isinstance(parent, ast.BoolOp) and field == "values")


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
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math"), name), given, keywords):
            if name in _OF_WHOLE_ARRAYS:
                yield ast.Call(ast.parse(f"np.{name}", mode="eval").body, given, keywords)
            if name == "len" and len(given) == 1:
                yield ast.parse(f"np.shape({ast.unparse(given[0])})[-1]", mode="eval").body


def _regrouped(node: ast.AST) -> Iterator[ast.AST]:
    """Yields the expression with its brackets moved, as `a / (m - 1)` for `a / m - 1`."""
    if isinstance(node, ast.BinOp) and isinstance(left := node.left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
    if isinstance(node, ast.BinOp) and isinstance(right := node.right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)


def _moved_lines(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yields the statement with its last line indented one step less, and no statement at all."""
    if isinstance(node, ast.For | ast.While | ast.If) and len(node.body) > 1 and not node.orelse:
        shorter = copy.copy(node)
        shorter.body = node.body[:-1]
        yield [shorter, node.body[-1]]
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if is_call or isinstance(node, _REMOVABLE):
        yield [ast.copy_location(ast.Pass(), node)]


def _emptied_first(
    parent: ast.AST, node: ast.AST, statement: Statement, names: dict[str, Any]
) -> Iterator[list[ast.stmt]]:
    """Yields a function's first line, after one that starts afresh a list that outlives a call."""
    if isinstance(parent, ast.FunctionDef) and node is _first_line(parent):
        kept = [name for name in sorted(statement.reads) if type(names.get(name)) is list]
        defaults = zip(reversed(parent.args.args), reversed(parent.args.defaults), strict=False)
        kept += [each.arg for each, default in defaults if isinstance(default, ast.List)]
        yield from ([*ast.parse(f"{name} = []").body, node] for name in kept)


def _first_line(function: ast.FunctionDef) -> ast.stmt:
    return function.body[:2][-1] if ast.get_docstring(function) else function.body[0]


def _added(node: ast.AST) -> Iterator[ast.AST | str]:
    match node:
        case ast.Call(function, given, keywords):
            for name, values in _KEYWORDS.items():
                for value in values if all(k.arg != name for k in keywords) else ():
                    yield ast.Call(
                        function, given, [*keywords, ast.keyword(name, ast.Constant(value))]
                    )
            yield from (ast.Call(function, swapped, keywords) for swapped in _swaps(given))
            yield from given[:1] if len(given) > 1 else []  # As for `round(x, 2)`.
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
