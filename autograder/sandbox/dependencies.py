"""Which of a file's statements the exercises depend on. Only those are run."""

import __future__

import ast
import dis
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from autograder.sandbox.statements import Broken, Parsed, is_stub, statements

_ANY_NAME = "*"  # What `from math import *` binds.
_REACH_ANY_NAME = {"eval", "exec", "globals", "vars"}
# Operations on a name, each with the number of flag bits in its argument.
_READS = {dis.opmap["LOAD_GLOBAL"]: 1, dis.opmap["LOAD_NAME"]: 0}
_BINDS = {dis.opmap["STORE_GLOBAL"]: 0, dis.opmap["STORE_NAME"]: 0}


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    is_spare: bool
    code: CodeType
    binds: set[str]
    reads: set[str]  # Now, or when a function that it defines is called.

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @cached_property
    def is_stub(self) -> bool:
        return is_stub(self.node)

    @cached_property
    def calls(self) -> set[str]:
        """The names that it treats as code: `sum` and `np` in `sum(x) * np.pi`."""
        nodes = list(ast.walk(self.node))
        used = [node.func for node in nodes if isinstance(node, ast.Call)]
        used += [node.value for node in nodes if isinstance(node, ast.Attribute)]
        used += getattr(self.node, "decorator_list", [])
        return {node.id for node in used if isinstance(node, ast.Name)}

    @cached_property
    def stores(self) -> set[str]:
        """The names whose values it changes: `T[k] = v`, `T.size = v`, `global T`."""
        found: set[str] = set()
        for node in ast.walk(self.node):
            match node:
                case ast.Global(names):
                    found.update(names)
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    found.update(_owners([node]))
        return found

    @cached_property
    def passes(self) -> set[str]:
        """Those that a call may change: `T.append(v)`, `fill(T)`, `@T.register`."""
        found: set[str] = set()
        for node in ast.walk(self.node):
            match node:
                case ast.Expr(ast.Call(ast.Attribute() as method)):
                    found.update(_owners([method]))
                case ast.Expr(ast.Call(ast.Name(function), given)) if function != "print":
                    found.update(_owners(given))
                case ast.FunctionDef(decorator_list=decorators):
                    used = (getattr(each, "func", each) for each in decorators)
                    found.update(_owners(each for each in used if isinstance(each, ast.Attribute)))
        return found


@dataclass(frozen=True)
class Plan:
    statements: list[Statement]  # To run, in order.
    broken: list[Broken]
    needed: set[str]
    bound: set[str]  # By statements that are neither spare nor stubs, even if they are broken.


def plan(source: str, file: str, wanted: Collection[str]) -> Plan:
    compiled: list[Statement] = []
    broken: list[Broken] = []
    for found in statements(source):
        outcome = found if isinstance(found, Broken) else _compiled(found, file)
        if isinstance(outcome, Broken):
            broken.append(outcome)
        else:
            compiled.append(outcome)
    bound = {name for s in compiled if not s.is_spare and not s.is_stub for name in s.binds}
    bound |= {each.name for each in broken}
    suppliers = _suppliers(compiled, wanted, bound)
    needed, waiting, chosen = set(), [*wanted, _ANY_NAME], set()
    while waiting:
        name = waiting.pop()
        if name not in needed:
            needed.add(name)
            chosen.update(suppliers[name])
            waiting += [read for statement in suppliers[name] for read in statement.reads]
            waiting += suppliers if name in _REACH_ANY_NAME else ()
    return Plan([statement for statement in compiled if statement in chosen], broken, needed, bound)


def _suppliers(
    compiled: list[Statement], wanted: Collection[str], bound: set[str]
) -> dict[str, list[Statement]]:
    """For each name, the statements that give it its value."""
    definitions = {name: s for s in compiled if s.is_definition for name in s.binds}
    suppliers: dict[str, list[Statement]] = defaultdict(list)
    for statement in compiled:
        names = set(statement.binds)
        if getattr(statement.node, "decorator_list", not statement.is_definition):
            called = _called(statement, definitions)
            # A line that calls an exercise is trying it out, unless it also stores something.
            if statement.is_definition or not any(s.binds.intersection(wanted) for s in called):
                names.update(statement.passes, *(each.stores | each.passes for each in called))
            names.update(statement.stores, [_ANY_NAME] if "exec" in statement.reads else [])
        for name in names - bound if statement.is_spare else names:
            suppliers[name].append(statement)
    return suppliers


def _called(statement: Statement, definitions: dict[str, Statement]) -> set[Statement]:
    called, waiting = set(), list(statement.calls)
    while waiting:
        found = definitions.get(waiting.pop())
        if found and found not in called:
            called.add(found)
            waiting += found.calls
    return called


def _compiled(parsed: Parsed, file: str) -> Statement | Broken:
    node = parsed.node
    try:
        # Annotations are not evaluated: one may name a library that was refused.
        code = compile(ast.Module([node], []), file, "exec", __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if not isinstance(error, SyntaxError):
            error = SyntaxError("Python cannot read this", (file, node.lineno, 1, ""))
        return Broken(error, node.lineno, node.end_lineno or node.lineno, getattr(node, "name", ""))
    binds = set(_names_used(code, _BINDS))
    if any(isinstance(each, ast.alias) and each.name == "*" for each in _outside_functions(node)):
        binds.add(_ANY_NAME)
    reads = set(_names_read(code))
    if getattr(node, "decorator_list", None):  # `@dataclass` looks up what annotations name.
        reads.update(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
    return Statement(node, parsed.is_spare, code, binds, reads)


def _outside_functions(node: ast.stmt) -> Iterable[ast.AST]:
    return () if isinstance(node, ast.FunctionDef) else ast.walk(node)


def _names_read(code: CodeType) -> Iterator[str]:
    """The compiler has already told global names from local ones and from attributes."""
    yield from _names_used(code, _READS)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_read(inner)


def _names_used(code: CodeType, operations: dict[int, int]) -> Iterator[str]:
    """`dis.get_instructions` gives the same, but would double the time to load a file."""
    argument = 0
    for operation, byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        argument += byte
        if operation in operations:
            yield code.co_names[argument >> operations[operation]]
        argument = argument << 8 if operation == dis.EXTENDED_ARG else 0


def _owners(nodes: Iterable[ast.expr]) -> Iterator[str]:
    """`table` for `table.rows[0]`."""
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id
