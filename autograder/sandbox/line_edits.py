"""Small edits to a block of statements: a line that is missing, spare or in the wrong place."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import permutations

Block = list[ast.stmt]
_MOST_NAMES = 8  # From which a tuple is made, to be returned.
_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Break, ast.If, ast.While, ast.Raise, ast.Assert)


def line_edits(block: Block) -> Iterator[tuple[Block, int]]:
    """Yields each edited block, with the line that the student should look at."""
    for at, node in enumerate(block):
        before, after = block[:at], block[at + 1 :]
        for new in _in_place_of(node):
            yield [*before, *new, *after], node.lineno
        if isinstance(node, ast.For | ast.While | ast.If) and not node.orelse:
            *inner, last = node.body
            if inner:  # One indent less, and then one more.
                yield [*before, _with_body(node, inner), last, *after], last.lineno
            for line in after[:1]:
                yield [*before, _with_body(node, [*node.body, line]), *after[1:]], line.lineno


def added_lines(function: ast.FunctionDef, lists: Sequence[str]) -> Iterator[tuple[Block, int]]:
    """Yields its body with a `return` at the end, or with a list that outlives a call emptied."""
    body = function.body
    names = [] if isinstance(body[-1], ast.Return) else _names_in(function, ast.Store)
    has_return = any(isinstance(node, ast.Return) for node in ast.walk(function))
    for size in (1,) if has_return else (1, 2, 3):
        for chosen in permutations(names[:_MOST_NAMES] if size > 1 else names, size):
            yield [*body, *_code(f"return {', '.join(chosen)}")], body[-1].end_lineno or 0
    defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
    for name in (*lists, *(each.arg for each, value in defaults if isinstance(value, ast.List))):
        yield [*_code(f"{name} = []"), *body], function.lineno


def _in_place_of(node: ast.stmt) -> Iterator[Block]:
    if isinstance(node, _REMOVABLE) or isinstance(getattr(node, "value", None), ast.Call):
        yield _code("pass")
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*others, last])):
            yield _code(f"return {ast.unparse(last)}")
            yield _code(f"return {ast.unparse(ast.Tuple([*others, last]))}")
        case ast.Expr(value):
            if not isinstance(value, ast.Constant):
                yield _code(f"return {ast.unparse(value)}")
            for name in _names_in(node, ast.Load)[:3]:  # As for `np.append(rows, row)`.
                yield _code(f"{name} = {ast.unparse(value)}")
        case ast.Assign([ast.Name(name)], value):
            yield _code(f"{name} += {ast.unparse(value)}")
            yield _code(ast.unparse(value))  # As for `rows = rows.sort()`.
        case ast.AugAssign(ast.Name() as target, operator, value):
            result = ast.BinOp(ast.Name(target.id), operator, value)
            yield _code(f"{target.id} = {ast.unparse(result)}")
        case ast.If(ast.Compare(left, [_], [right])):  # The best so far is not kept up to date.
            for best, value in ((left, right), (right, left)):
                if isinstance(best, ast.Name):
                    update = _code(f"{best.id} = {ast.unparse(value)}")
                    yield [_with_body(node, [*node.body, *update])]
        case ast.While(test):
            for name in _names_in(test, ast.Load):
                yield [_with_body(node, [*node.body, *_code(f"{name} += 1")])]
        case ast.For():  # Each turn should start from the value that a name had before the loop.
            for name in _names_in(node, ast.Load):
                keep = _code(f"from copy import copy as _copy\n_kept = _copy({name})")
                yield [*keep, _with_body(node, [*_code(f"{name} = _copy(_kept)"), *node.body])]


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> list[str]:
    """Returns the names that are read or set, apart from those that are called, and `np`."""
    called = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name) and each not in called)
    return [*dict.fromkeys(n.id for n in names if isinstance(n.ctx, use) and n.id != "np")]


def _with_body(node: ast.For | ast.While | ast.If, body: Block) -> ast.stmt:
    changed = copy.copy(node)
    changed.body = body
    return changed


def _code(text: str) -> Block:
    return ast.parse(text).body
