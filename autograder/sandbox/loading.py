"""In the worker: runs what the exercises depend on, and reports what it found."""

import ast
import builtins
import functools
import re
import sys
import traceback
from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from autograder.sandbox.dependencies import Plan, Statement, plan
from autograder.sandbox.messages import Error, Load, Loaded, Problem, Program, encodable

MAIN_FILE = "<your code>"
_MOST_PROBLEMS, _MOST_NAMES, _MOST_USES, _LONGEST_NAME = 40, 120, 30, 50
_plan = functools.cache(plan)  # The file is loaded afresh before each rerun.


def load(request: Load, names: dict[str, Any], before_each: Callable[[int], None]) -> Loaded:
    program = request.program
    own = _OwnModules(program)
    own.install()
    run = _Run(_plan(program.source, MAIN_FILE, program.functions), program, names)
    handed_out = _give(program, names)
    untouched = set()
    for statement in (each for each in run.plan.statements if each.binds & handed_out.keys()):
        if _text(statement.node) in handed_out.values():
            untouched |= statement.binds
            # A stub that came with some code in it is still a stub.
            statement.is_stub |= not statement.binds.isdisjoint(program.functions)
    run.all(request.skip_lines, program.to_the_end, before_each)
    uses, own_files = _uses(run.plan), ("submission", *program.modules)
    own_code = (name for name in uses if getattr(names.get(name), "__module__", "") in own_files)
    helpers = (name for name in own_code if name not in untouched)
    twice = {name: line for name, line in run.defined_twice().items() if name in uses}
    problems = run.problems + own.problems
    # Those that cost points come first, since only so many are reported.
    problems.sort(key=lambda problem: run.plan.needed.isdisjoint(problem.names))
    reported = tuple(problems[:_MOST_PROBLEMS])
    return Loaded(run.written, run.stubs, reported, uses, (*helpers,), twice, run.has_set_aside)


def _give(program: Program, names: dict[str, Any]) -> dict[str, str]:
    """Run the given code, in case the student's file has lost it. Returns every definition."""
    body = ast.parse(program.handed_out).body
    for node in body:
        if getattr(node, "name", "") not in program.functions:
            with suppress(Exception):  # Such as a line that loads data, to try the functions on.
                exec(compile(ast.Module([node], []), "<given code>", "exec"), names)
    return {node.name: _text(node) for node in body if hasattr(node, "name")}


def _text(stub: ast.stmt) -> str:
    """nbgrader adds brackets to the placeholder."""
    return ast.unparse(stub).replace("NotImplementedError()", "NotImplementedError")


def definition_of(program: Program, name: str) -> Statement | None:
    """The statement that gives one of the file's functions its code."""
    statements = _plan(program.source, MAIN_FILE, program.functions).statements
    found = [each for each in statements if name in each.binds and not each.is_stub]
    return found[-1] if found else None


def _uses(planned: Plan) -> dict[str, tuple[str, ...]]:
    """For each of the file's names, the others that it reads; or as many as fit in a message."""
    reads: dict[str, set[str]] = defaultdict(set)
    for statement in planned.statements:
        for name in statement.binds & planned.needed:
            reads[name] |= statement.reads
    known = {name for name in (*reads, *planned.bound) if len(name) < _LONGEST_NAME}
    names = sorted(known.intersection(reads))[:_MOST_NAMES]
    return {name: tuple(sorted(reads[name] & known)[:_MOST_USES]) for name in names}


def describe(error: BaseException) -> Error:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for where, line in frames if where.f_code.co_filename == MAIN_FILE]
    name, text = type(error).__name__[:60], encodable(str(error)[:500])
    return Error(
        name, text, tuple(lines[-5:]), "memory" if isinstance(error, MemoryError) else None
    )


class _Run:
    """Runs one file from the top, as Python would, except that scratch work spoils nothing."""

    def __init__(self, plan: Plan, program: Program, names: dict[str, Any]) -> None:
        self.plan, self.wanted, self.names = plan, program.functions, names
        self.written: dict[str, int] = {}
        self.stubs: dict[str, int] = {}
        self.has_set_aside = False
        self.problems: list[Problem] = []
        for broken in plan.broken:
            said = broken.error
            error = Error(type(said).__name__, encodable(said.msg[:300]), (said.lineno or 1,))
            self.problems.append(
                Problem(error, (broken.name[:_LONGEST_NAME],), broken.first, broken.last)
            )
        names["display"] = _display  # Jupyter gives this to everybody, and the stubs give `np`.
        if "numpy" in program.libraries:
            names["np"] = np

    def all(
        self, skip_lines: Collection[int], to_the_end: bool, before_each: Callable[[int], None]
    ) -> None:
        real = [s for s in self.plan.statements if s.is_definition and not s.is_stub]
        last = next((s for s in reversed(real) if s.binds.intersection(self.wanted)), None)
        settled: set[str] = set()
        for statement in self.plan.statements:
            is_leftover = statement.is_stub and not statement.binds.isdisjoint(self.names)
            if statement.node.lineno in skip_lines:
                self.fail(statement, Error("Skipped", "", (statement.node.lineno,)))
            elif not is_leftover:
                before_each(statement.node.lineno)
                self.one(statement, settled)
            if statement is last and not to_the_end:
                settled = set(self.names).difference(self.wanted)

    def one(self, statement: Statement, settled: set[str]) -> None:
        visible = ChainMap(self.names, vars(builtins))
        watched = statement.binds if statement.is_definition else self.plan.needed
        before = {name: visible.get(name) for name in watched}
        try:
            exec(statement.code, self.names)
        except BaseException as error:
            if isinstance(error, MemoryError):
                raise
            self.fail(statement, describe(error))
        for name, old in before.items():
            if visible.get(name) is old:
                continue
            if self.is_spoilt(statement, name, old):
                self.names[name] = old
            elif name in settled and not statement.is_definition:
                # As in `k = 3` below the last function, when a function above reads `k`.
                self.names[name], self.has_set_aside = old, True
            elif name in self.wanted and callable(self.names.get(name)):
                self.stubs.pop(name, None)
                (self.stubs if statement.is_stub else self.written)[name] = statement.node.lineno

    def is_spoilt(self, statement: Statement, name: str, old: object) -> bool:
        """Has a spare statement replaced something, or a value hidden code, as `sum = 7` does?"""
        if statement.is_spare and old is not None:
            is_taken = name in self.plan.bound or hasattr(builtins, name)
            if is_taken and name not in self.wanted:
                return True
        if not _is_code(old) or _is_code(self.names.get(name)):
            return False
        return name in self.wanted or any(name in each.calls for each in self.plan.statements)

    def fail(self, statement: Statement, error: Error) -> None:
        first, last = statement.node.lineno, statement.node.end_lineno or 0
        names = tuple(
            name[:_LONGEST_NAME] for name in sorted(statement.binds & self.plan.needed)[:10]
        )
        error = msgspec.structs.replace(error, lines=error.lines or (first,))
        self.problems.append(Problem(error, names, first, last))

    def defined_twice(self) -> dict[str, int]:
        """Each function with two different definitions, and the line of the one that counts."""
        found: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in self.plan.statements:
            is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
            if is_lambda or (statement.is_definition and not statement.is_stub):
                for name in statement.binds:
                    found[name].append(statement.node)
        return {
            name: nodes[-1].lineno
            for name, nodes in found.items()
            if len(nodes) > 1 and len(set(map(ast.dump, nodes))) > 1
        }


class _OwnModules:
    """Lets `import helpers` find the student's own file, and reads that in the same way."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.problems: list[Problem] = []

    def install(self) -> None:
        others = [finder for finder in sys.meta_path if not isinstance(finder, _OwnModules)]
        sys.meta_path[:] = [self, *others]
        for name in self.program.modules:
            sys.modules.pop(name, None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.program.modules:
            return None
        is_package = any(other.startswith(f"{name}.") for other in self.program.modules)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, sources = module.__name__, self.program.modules
        others = [self.program.source, *(sources[other] for other in sources if other != name)]
        wanted = frozenset(re.findall(r"\w+", " ".join(others))).union(self.program.functions)
        run = _Run(_plan(sources[name], f"<{name}>", wanted), self.program, vars(module))
        run.all((), True, lambda line: None)
        self.problems += [msgspec.structs.replace(each, module=name) for each in run.problems]


def _display(*values: object, **options: object) -> None:
    print(*values, sep="\n")


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
