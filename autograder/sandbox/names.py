"""Compiles a file's statements, and finds the global names that each one sets and reads."""

import __future__

import ast
import builtins
import dis
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType

from autograder.sandbox.statements import Broken, Parsed, is_stub, statements

_ANY_NAME = "*"  # What `from math import *` binds.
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

    @cached_property
    def is_definition(self) -> bool:
        is_lambda = isinstance(getattr(self.node, "value", None), ast.Lambda)
        return is_lambda or isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @cached_property
    def is_stub(self) -> bool:
        return is_stub(self.node)


@dataclass(frozen=True)
class Plan:
    statements: list[Statement]  # To run, in order.
    broken: list[Broken]
    needed: set[str]  # The wanted names, and those that their statements read, and so on.
    bound: set[str]  # By statements that are neither spare nor stubs, even if they are broken.


@cache  # The file is loaded afresh before each rerun.
def plan(source: str, file: str, wanted: Collection[str]) -> Plan:
    """Returns every statement, apart from spare ones that supply no name that is missing."""
    found = [s if isinstance(s, Broken) else _compiled(s, file) for s in statements(source)]
    compiled = [each for each in found if isinstance(each, Statement)]
    broken = [each for each in found if isinstance(each, Broken)]
    bound = {name for s in compiled if not s.is_spare and not s.is_stub for name in s.binds}
    bound |= {each.name for each in broken}
    reads: dict[str, set[str]] = {}
    for statement in compiled:
        for name in statement.binds - bound if statement.is_spare else statement.binds:
            reads.setdefault(name, set()).update(statement.reads)
    needed, waiting = set[str](), {*wanted, _ANY_NAME}
    while waiting:
        needed.add(name := waiting.pop())
        waiting |= reads.get(name, set()) - needed
    spare = {name for s in compiled if s.is_spare for name in s.binds}
    missing = (spare & needed).difference(bound, vars(builtins))

    def is_run(statement: Statement) -> bool:
        if not statement.is_spare or statement.binds & missing:
            return True
        return bool(statement.reads & missing) and not statement.binds & bound

    return Plan(list(filter(is_run, compiled)), broken, needed, bound)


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
    if ("*",) in code.co_consts:
        binds.add(_ANY_NAME)
    return Statement(node, parsed.is_spare, code, binds, set(_names_read(code)))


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
