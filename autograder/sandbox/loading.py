"""In the worker: runs a student's file from the top, and reports what it found.

With `Program.with_scratch`, that is what Python's `import` would do. Without it, scratch work is
left out: a statement ends where it calls an exercise, and none replaces a name that is in use.
"""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from inspect import CO_OPTIMIZED
from types import FrameType, ModuleType
from typing import Any

from msgspec.structs import replace

from autograder.sandbox.failures import MAIN_FILE, describe
from autograder.sandbox.limits import tracing
from autograder.sandbox.messages import Error, Load, Loaded, Problem, Program, Running, encodable
from autograder.sandbox.names import Plan, Statement, plan

MAIN_MODULE = "submission"
_MOST_PROBLEMS, _MOST_NAMES, _MOST_USES, _LONGEST_NAME = 40, 120, 30, 50
_UNSET = object()


def load(request: Load, names: dict[str, Any], announce: Callable[[Running], None]) -> Loaded:
    program, loader = request.program, _Loader(request, announce)
    run = _Run(loader, "", plan(program.source, MAIN_FILE, program.functions), names)
    handed_out = _give(program, names)
    untouched = set()
    for statement in (each for each in run.plan.statements if each.binds & handed_out.keys()):
        if _text(statement.node) in handed_out.values():
            untouched |= statement.binds
            # A stub that came with some code in it is still a stub.
            statement.is_stub |= not statement.binds.isdisjoint(program.functions)
    run.all()
    loader.finish()
    uses, own_files = _uses(run.plan), (MAIN_MODULE, *program.modules)
    own_code = (name for name in uses if getattr(names.get(name), "__module__", "") in own_files)
    helpers = (name for name in own_code if name not in untouched)
    twice = {name: line for name, line in _defined_twice(run.plan).items() if name in uses}
    # Those that cost points come first, since only so many are reported.
    loader.problems.sort(key=lambda p: (run.plan.needed.isdisjoint(p.names), bool(p.module)))
    problems = tuple(loader.problems[:_MOST_PROBLEMS])
    return Loaded(run.written, run.stubs, problems, uses, (*helpers,), twice, loader.has_left_out)


def definition_of(program: Program, name: str) -> Statement | None:
    """Returns the statement that gives one of the file's functions its code."""
    statements = plan(program.source, MAIN_FILE, program.functions).statements
    found = [each for each in statements if name in each.binds and not each.is_stub]
    return found[-1] if found else None


class _TriesAnExercise(BaseException):
    """Ends a statement of scratch work."""


class _Loader:
    """What the runs of the main file and of the student's own modules share.

    It is also the finder that lets `import helpers` reach those.
    """

    def __init__(self, request: Load, announce: Callable[[Running], None]) -> None:
        self.program, self._announce = request.program, announce
        self.skipped = {(each.module, each.first): each.error for each in request.skipped}
        self.undoes_scratch = not self.program.with_scratch
        # Once a statement has been stopped, nobody waits for scratch work again.
        self.skips_scratch = self.undoes_scratch or bool(self.skipped)
        self.has_left_out = bool(self.skipped)
        self.problems: list[Problem] = []
        self.running = Running(1)
        others = [finder for finder in sys.meta_path if not isinstance(finder, _Loader)]
        sys.meta_path[:] = [self, *others]
        for name in self.program.modules:
            sys.modules.pop(name, None)

    def announce(self, running: Running) -> None:
        self.running = running
        self._announce(running)

    def finish(self) -> None:
        """A module that is imported later, inside a function, is a part of that call."""
        self._announce = lambda running: None
        self.undoes_scratch = self.skips_scratch = False

    def refuse_exercises(self, frame: FrameType, event: str, value: object) -> None:
        """A trace function, which Python calls as it enters any code."""
        code, module = frame.f_code, frame.f_globals.get("__name__")
        is_exercise = code.co_qualname.partition(".")[0] in self.program.functions
        is_call = code.co_flags & CO_OPTIMIZED  # And not the body of a class.
        if is_exercise and is_call and module in (MAIN_MODULE, *self.program.modules):
            self.has_left_out = True
            raise _TriesAnExercise

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.program.modules:
            return None
        is_package = any(other.startswith(f"{name}.") for other in self.program.modules)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, sources, importer = module.__name__, self.program.modules, self.running
        others = [self.program.source, *(sources[other] for other in sources if other != name)]
        wanted = frozenset(re.findall(r"\w+", " ".join(others))).union(self.program.functions)
        _Run(self, name, plan(sources[name], f"<{name}>", wanted), vars(module)).all()
        self.announce(importer)


class _Run:
    """Runs one file. A statement that fails costs only what needs it."""

    def __init__(self, loader: _Loader, module: str, plan: Plan, names: dict[str, Any]) -> None:
        self.loader, self.module, self.plan, self.names = loader, module, plan, names
        self.exercises = loader.program.functions
        self.written: dict[str, int] = {}
        self.stubs: dict[str, int] = {}
        self.in_use: set[str] = set()  # By the functions that have been defined so far.
        for broken in plan.broken:
            said, name = broken.error, broken.name[:_LONGEST_NAME]
            error = Error(type(said).__name__, encodable(said.msg[:300]), (said.lineno or 1,))
            loader.problems.append(Problem(error, (name,), broken.first, broken.last, module))
        names["__file__"] = f"{module or MAIN_MODULE}.py"
        names["display"] = _display  # Jupyter gives this to everybody, and the stubs give `np`.
        if "numpy" in loader.program.libraries:
            names["np"] = sys.modules["numpy"]

    def all(self) -> None:
        for statement in self.plan.statements:
            line, is_needed = statement.node.lineno, bool(statement.binds & self.plan.needed)
            if error := self.loader.skipped.get((self.module, line)):
                self.fail(statement, error)
            elif not self.is_leftover_stub(statement):
                is_scratch = self.loader.skips_scratch and not is_needed
                self.loader.announce(Running(line, self.module, is_scratch))
                self.one(statement)
                if statement.is_definition and is_needed:
                    self.in_use |= statement.reads

    def is_leftover_stub(self, statement: Statement) -> bool:
        exercises = statement.binds.intersection(self.exercises)
        return statement.is_stub and not exercises.isdisjoint(self.names)

    def one(self, statement: Statement) -> None:
        watched = statement.binds if statement.is_definition else self.plan.needed
        before = {name: self.value_of(name) for name in watched}
        may_call = statement.is_definition or not self.loader.skips_scratch
        try:
            with tracing(None if may_call else self.loader.refuse_exercises):
                exec(statement.code, self.names)
        except MemoryError:
            raise
        except _TriesAnExercise:
            pass
        except BaseException as error:
            self.fail(statement, describe(error))
        for name, old in before.items():
            if (new := self.value_of(name)) is old:
                continue
            if old is not _UNSET and self.is_undone(statement, name, old, new):
                self.names[name] = old
                self.loader.has_left_out |= not statement.is_spare
            elif name in self.exercises and callable(new):
                self.stubs.pop(name, None)
                (self.stubs if statement.is_stub else self.written)[name] = statement.node.lineno

    def value_of(self, name: str) -> object:
        return self.names.get(name, vars(builtins).get(name, _UNSET))

    def is_undone(self, statement: Statement, name: str, old: object, new: object) -> bool:
        """Is a name given back its old value? So it is after `sum = 7`, or a late `k = 3`."""
        if statement.is_spare and (name in self.plan.bound or hasattr(builtins, name)):
            return True
        if statement.is_definition or not self.loader.undoes_scratch:
            return False
        if name in self.exercises:
            return not callable(new)
        return name in self.in_use or (_is_code(old) and not _is_code(new))

    def fail(self, statement: Statement, error: Error) -> None:
        """Reports a statement that would have set a name that is needed."""
        first, last = statement.node.lineno, statement.node.end_lineno or 0
        needed = sorted(statement.binds & self.plan.needed)[:10]
        if names := tuple(name[:_LONGEST_NAME] for name in needed):
            error = replace(error, lines=error.lines or (first,))
            self.loader.problems.append(Problem(error, names, first, last, self.module))


def _give(program: Program, names: dict[str, Any]) -> dict[str, str]:
    """Runs the given code, in case the student's file has lost it. Returns every definition."""
    body = ast.parse(program.handed_out).body
    for node in body:
        if getattr(node, "name", "") not in program.functions:
            with suppress(Exception):  # Such as a line that tries the functions out.
                exec(compile(ast.Module([node], []), "<given code>", "exec"), names)
    return {node.name: _text(node) for node in body if hasattr(node, "name")}


def _text(stub: ast.stmt) -> str:
    """nbgrader adds brackets to the placeholder."""
    return ast.unparse(stub).replace("NotImplementedError()", "NotImplementedError")


def _uses(planned: Plan) -> dict[str, tuple[str, ...]]:
    """For each of the file's names, the others that it reads; or as many as fit in a message."""
    reads: dict[str, set[str]] = defaultdict(set)
    for statement in planned.statements:
        for name in statement.binds & planned.needed:
            reads[name] |= statement.reads
    known = {name for name in (*reads, *planned.bound) if len(name) < _LONGEST_NAME}
    names = sorted(known.intersection(reads))[:_MOST_NAMES]
    return {name: tuple(sorted(reads[name] & known)[:_MOST_USES]) for name in names}


def _defined_twice(planned: Plan) -> dict[str, int]:
    """Each function with two different definitions, and the line of the one that counts."""
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in planned.statements:
        for name in statement.binds if statement.is_definition and not statement.is_stub else ():
            found[name].append(statement.node)
    return {
        name: nodes[-1].lineno
        for name, nodes in found.items()
        if len(nodes) > 1 and len(set(map(ast.dump, nodes))) > 1
    }


def _display(*values: object, **options: object) -> None:
    print(*values, sep="\n")


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
