"""Loads an assignment by importing its two folders and collecting what they declare."""

import ast
import importlib
import re
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from autograder import definitions
from autograder.definitions.checks import Alignment, Check, Function
from autograder.errors import UserError
from autograder.model.settings import SETTINGS_FILE

T = TypeVar("T")
PUBLIC, SECRET = "assignments", "reference"
COMMON = "common"  # Inside PUBLIC, for what several assignments share.


@dataclass(frozen=True)
class Assignment:
    """In a student's hands there is no secret folder, and only public things are declared."""

    root: Path
    name: str
    public: tuple[Any, ...]
    secret: tuple[Any, ...]
    solution: dict[str, Function]

    @property
    def public_folder(self) -> Path:
        return self.root / PUBLIC / self.name

    @property
    def secret_folder(self) -> Path:
        return self.root / SECRET / self.name

    def declared(self, kind: type[T]) -> list[T]:
        return [thing for thing in (*self.public, *self.secret) if isinstance(thing, kind)]

    def checks(self, exercise: str) -> list[Check]:
        """Checks of values first, since they give the most useful failures."""
        checks = [check for check in self.declared(Check) if check.exercise == exercise]
        return sorted(checks, key=lambda check: check.test is not None)

    def is_public(self, check: Check) -> bool:
        """Values ship as data, so they are always public. A property ships only as its code."""
        return check.test is None or check in self.public

    def aligner(self, exercise: str) -> Function | None:
        return next((a.align for a in self.declared(Alignment) if a.exercise == exercise), None)

    @cached_property
    def data_names(self) -> set[str]:
        """The names of the data files that students are given."""
        folders = (self.root / PUBLIC / COMMON, self.public_folder)
        return {path.name for folder in folders for path in folder.rglob("*") if is_data(path)}

    def stubs(self) -> str:
        return (self.public_folder / f"{self.name}.py").read_text(encoding="utf-8")

    def reference(self) -> str:
        return (self.secret_folder / "solution.py").read_text(encoding="utf-8")

    def styles(self) -> dict[str, str]:
        """Each other right solution. Where it leaves a function out, the reference's is used."""
        paths = sorted((self.secret_folder / "styles").glob("*.py"))
        return {p.stem: f"{self.reference()}\n\n{p.read_text(encoding='utf-8')}" for p in paths}

    def exercises(self) -> list[str]:
        """The stubs' names, in order."""
        body = ast.parse(self.stubs()).body
        return [part.name for part in body if isinstance(part, ast.FunctionDef)]


def is_data(path: Path) -> bool:
    return path.suffix not in (".py", ".md") and path.name != SETTINGS_FILE


def load_assignment(root: Path, name: str) -> Assignment:
    with _importing_from(root), author_errors(root):
        public, secret = (_declarations(root, folder, name) for folder in (PUBLIC, SECRET))
        solution = sys.modules.get(f"{SECRET}.{name}.solution")
    secret = tuple(thing for thing in secret if not any(thing is other for other in public))
    return Assignment(root, name, public, secret, dict(vars(solution)) if solution else {})


@contextmanager
def author_errors(root: Path) -> Iterator[None]:
    """Report a fault in the course's own files by its file and line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [
            f"{Path(file).relative_to(root)}, line {line}"
            for file, line in places
            if any(Path(file).is_relative_to(root / folder) for folder in (PUBLIC, SECRET))
        ]
        if not own:
            raise
        raise UserError(f"{own[-1]}: {type(error).__name__}: {error}") from error


def _declarations(root: Path, folder: str, name: str) -> tuple[Any, ...]:
    found: dict[int, Any] = {}
    for path in sorted((root / folder / name).rglob("*.py")):
        if path.stem == name or path.parent.name == "styles":
            continue  # These are submissions, not declarations.
        module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
        for thing in vars(module).values():
            if type(thing).__module__.startswith(definitions.__name__):
                found.setdefault(id(thing), thing)
    return tuple(found.values())


@contextmanager
def _importing_from(root: Path) -> Iterator[None]:
    """Make the two folders importable, without mixing them with another copy of the course."""

    def take_out() -> dict[str, types.ModuleType]:
        ours = [name for name in sys.modules if re.match(rf"({PUBLIC}|{SECRET})(\.|$)", name)]
        return {name: sys.modules.pop(name) for name in ours}

    others, wrote_no_bytecode = take_out(), sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    for folder in (PUBLIC, SECRET):
        sys.modules[folder] = types.ModuleType(folder)
        sys.modules[folder].__path__ = [str(root / folder)]
    try:
        yield
    finally:
        take_out()
        sys.modules.update(others)
        sys.dont_write_bytecode = wrote_no_bytecode
