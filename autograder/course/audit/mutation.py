"""`verify --mutants`: changes the reference in small ways, to see which changes the checks miss.

Mutation libraries run a test command for each mutant and know nothing of NumPy's axes. Here a
mutant is one more submission, marked in milliseconds.
"""

import ast
import copy
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course.audit.solutions import Bench
from autograder.course.audit.verify import Audit
from autograder.course.release.build import draw
from autograder.errors import UserError
from autograder.model.assignment import Assignment
from autograder.model.release import Release
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.sandbox.launch import Launcher

EQUIVALENTS = "equivalent-mutants.toml"
_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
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


@dataclass(frozen=True)
class Mutant:
    function: str
    change: str
    source: str


def verify(assignment: Assignment, seed: str) -> Iterator[Audit]:
    frozen, _ = draw(assignment, "verify", seed, pool_size=1, with_figures=False)
    with best_launcher() as launch:
        yield from survey(Release(frozen, assignment), launch)


def survey(release: Release, launch: Launcher) -> Iterator[Audit]:
    path, bench = release.assignment.secret_folder / EQUIVALENTS, Bench(release, launch)
    try:
        reasons = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} cannot be read: {error}") from error
    for name in release.assignment.exercises():
        made = list(mutants(release.assignment.reference(), name))
        alive = [m.change for m in made if bench.mark(m.source, {name})[name].status == "right"]
        known = reasons.get(name, {})
        yield Audit(
            f"{name}: {len(made)} mutants, {len(made) - len(alive)} caught, "
            f"{sum(bool(known.get(change)) for change in alive)} equivalent",
            [f'survived: "{change}"' for change in alive if not known.get(change)]
            + [f'listed, but did not survive: "{c}"' for c in known if c not in alive],
        )


def mutants(source: str, function: str) -> Iterator[Mutant]:
    module = ast.parse(source)
    (target,) = (n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == function)
    arguments = [argument.arg for argument in target.args.args]
    body = target.body[1:] if ast.get_docstring(target) else target.body
    seen = set()
    for node in (node for statement in body for node in ast.walk(statement)):
        for changed in _changes(node, arguments):
            # Seeding the copy's memo puts the changed node where the old one stood.
            mutated = ast.unparse(copy.deepcopy(target, {id(node): changed}))
            lines = zip(ast.unparse(target).split("\n"), mutated.split("\n"), strict=True)
            change = next((new.strip() for old, new in lines if old != new), None)
            if change and mutated not in seen:
                seen.add(mutated)
                yield Mutant(function, change, f"{source}\n\n{mutated}\n")


def _changes(node: ast.AST, arguments: list[str]) -> Iterator[ast.AST]:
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
        case ast.Name(name, ast.Load()) if name in arguments:
            yield from (altered(id=other) for other in arguments if other != name)
