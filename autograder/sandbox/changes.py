"""Small changes to one expression. They spoil a right function, and may mend a wrong one."""

import ast
import copy
from collections.abc import Iterator, Sequence

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Is: [ast.IsNot],
}
# Types are never compared, so dropping one of these calls is no change.
_CONVERSIONS = ("float", "int", "np.array", "np.asarray")
_SIBLINGS = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("sum", "mean"),
    ("mean", "median"),
    ("std", "var"),
    ("argsort", "sort"),
    ("any", "all"),
]


def changes(node: ast.AST, variables: Sequence[str]) -> Iterator[ast.AST]:
    """What could stand in place of the node. One variable may be swapped for another."""

    def altered(**fields: object) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(left, op, right):
            yield from (altered(op=other()) for other in _OPERATORS.get(type(op), ()))
            yield from (left, right)
            if not isinstance(op, ast.Add | ast.Mult):
                yield altered(left=right, right=left)
        case ast.BoolOp(op, values):
            yield from (altered(op=other()) for other in _OPERATORS[type(op)])
            yield from values
        case ast.Compare(ops=[op]):
            yield from (altered(ops=[other()]) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Attribute(value, attr):
            yield from (altered(attr=pair[attr == pair[0]]) for pair in _SIBLINGS if attr in pair)
            yield from [value] if attr == "T" else []
        case ast.Call(called, given, keywords):
            yield from (altered(keywords=[k for k in keywords if k is not x]) for x in keywords)
            if len(given) == 1 and ast.unparse(called) not in _CONVERSIONS:
                yield given[0]
        case ast.Slice(upper=upper) if upper:
            yield altered(upper=None)
            yield from (
                altered(upper=ast.BinOp(upper, op(), ast.Constant(1))) for op in (ast.Add, ast.Sub)
            )
        case ast.Name(name, ast.Load()) if name in variables:
            yield from (altered(id=other) for other in variables if other != name)
