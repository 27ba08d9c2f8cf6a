"""Small edits to one expression, for the slips that beginners make."""

import ast
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations, product

import numpy as np

from autograder.sandbox.changes import changes

Place = tuple[ast.AST, str, ast.AST]  # A parent, one of its fields, and the node that is there.
# What is often left out. `_` stands for the expression as it is.
_AROUND_A_VALUE = (
    *("_.T", "_[::-1]", "_[:, None]", "_ - 1", "_ + 1", "-_"),
    *("np.array(_, float)", "np.array(_, int)", "_.copy()", "list(_)"),
)
_AROUND_A_RESULT = ("np.array(_)", "np.sqrt(_)", "np.abs(_)", "_ ** 2", "_[0]", "_[1]", "sorted(_)")
_LAST_STEPS = ("1 - _", "_ / 2", "_ * 2", "_ / 100", "_ * 100")
_KEYWORDS = {"axis": (0, 1), "keepdims": (True,), "reverse": (True,), "rowvar": (False,)}
_ATTRIBUTES = {name for owner in (np, np.linalg, np.ndarray, list, dict) for name in dir(owner)}
_OF_WHOLE_ARRAYS = ("sum", "min", "max", "any", "all", "sqrt", "log", "log2", "exp")


def expression_edits(
    places: Sequence[Place], known: Collection[str]
) -> Iterator[tuple[Place, ast.AST | str]]:
    """Yields what could stand in each place, likelier kinds first. `known` are the global names."""
    nodes = [node for *_, node in places]
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    variables = sorted({*stored, *parameters})
    last_steps = [*_LAST_STEPS, *(f"_ {op} len({name})" for name in parameters for op in "/*")]
    yield from ((at, new) for at in places for new in _respelt(at[2], [*variables, *known]))
    yield from ((at, new) for at in places for new in changes(at[2], ()))
    yield from ((at, new) for at in places for new in _mistaken_for(at[2]))
    yield from ((at, new) for at in places for new in _regrouped(at[2]))
    yield from ((at, new) for at in places if isinstance(at[0], ast.Return) for new in last_steps)
    yield from ((at, new) for at in places for new in _returning_more(at[2], variables))
    yield from ((at, "not _") for at in places if _is_test(*at[:2]))
    yield from ((at, new) for at in places for new in _other_names(at[0], at[2], variables))
    yield from ((at, new) for at in places if _is_value(*at[1:]) for new in _added(at[2]))


def _is_value(field: str, node: ast.AST) -> bool:
    """Returns whether the node is data. In `np.sum(x)`, neither `np` nor `np.sum` is."""
    return field != "func" and getattr(node, "id", "") != "np"


def _is_test(parent: ast.AST, field: str) -> bool:
    return field == "test" or (isinstance(parent, ast.BoolOp) and field == "values")


def _other_names(parent: ast.AST, node: ast.AST, variables: list[str]) -> Iterator[ast.AST]:
    """Yields other variables. Not `rows.append(rows)`: NumPy never finishes with that list."""
    if isinstance(node, ast.Name):
        owner = ast.unparse(parent.func).partition(".")[0] if isinstance(parent, ast.Call) else ""
        yield from changes(node, [name for name in variables if name != owner or name == node.id])


def _respelt(node: ast.AST, names: Sequence[str]) -> Iterator[ast.AST]:
    """Yields the nearest spellings of a name that does not exist, as `centre` for `center`."""
    match node:
        case ast.Name(name, ast.Load()) if name not in names:
            yield from (ast.Name(other, ast.Load()) for other in get_close_matches(name, names))
        case ast.Attribute(owner, name, ast.Load()) if name not in _ATTRIBUTES:
            others = get_close_matches(name, _ATTRIBUTES, cutoff=0.7)
            yield from (ast.Attribute(owner, other, ast.Load()) for other in others)


def _returning_more(node: ast.AST, variables: Sequence[str]) -> Iterator[ast.AST]:
    if isinstance(node, ast.Return) and node.value:
        parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        for at, name in product(range(len(parts) + 1), variables):
            more = [*parts[:at], ast.Name(name, ast.Load()), *parts[at:]]
            yield ast.Return(ast.Tuple(more, ast.Load()))


def _mistaken_for(node: ast.AST) -> Iterator[ast.AST | str]:
    """Yields what a learner may have meant. These would make poor mutants of right code."""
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
    match node:  # And into or out of a call, as `np.sum(p**2)` for `np.sum(p) ** 2`.
        case ast.BinOp(ast.Call(function, [first, *rest], keywords), operator, other):
            yield ast.Call(function, [ast.BinOp(first, operator, other), *rest], keywords)
        case ast.Call(function, [ast.BinOp(first, operator, other), *rest], keywords):
            yield ast.BinOp(ast.Call(function, [first, *rest], keywords), operator, other)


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
    if isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(node, ast.Call | ast.BinOp):
        yield from _AROUND_A_VALUE
    if isinstance(node, ast.Call | ast.BinOp | ast.ListComp):
        yield from _AROUND_A_RESULT


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for first, second in combinations(range(min(len(items), 5)), 2):
        swapped = items.copy()
        swapped[first], swapped[second] = items[second], items[first]
        yield swapped
