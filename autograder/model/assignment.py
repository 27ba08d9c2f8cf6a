"""Loads an assignment by importing its two folders and collecting what they declare."""

import importlib
import re
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from autograder import definitions
from autograder.definitions.checks import Alignment, Check, Function
from autograder.definitions.questions import Question
from autograder.definitions.rubrics import Written
from autograder.errors import UserError
from autograder.model.settings import Settings
from autograder.model.stubs import Stubs, placeholders
from autograder.text import decode

T = TypeVar("T")
PUBLIC, SECRET = "assignments", "reference"
COMMON = "common"  # Inside PUBLIC, for what several assignments share.
_NOT_DECLARATIONS = ("styles", ".ipynb_checkpoints")


@dataclass(frozen=True)
class Assignment:
    """In a student's hands there is no secret folder, and only public things are declared."""

    root: Path
    name: str
    public: tuple[object, ...]
    secret: tuple[object, ...]
    solution: dict[str, Function]
    settings: Settings = field(default_factory=Settings)

    def __reduce__(self) -> tuple[object, ...]:
        """Authors' functions cannot be pickled, so another process imports them for itself."""
        return _loaded_again, (self.root, self.name, self.settings, bool(self.secret))

    def without_secrets(self) -> "Assignment":
        return replace(self, secret=(), solution={})

    @property
    def public_folder(self) -> Path:
        return self.root / PUBLIC / self.name

    @property
    def secret_folder(self) -> Path:
        return self.root / SECRET / self.name

    @property
    def stubs_file(self) -> Path:
        return self.public_folder / f"{self.name}.py"

    @property
    def solution_file(self) -> Path:
        return self.secret_folder / "solution.py"

    def declared(self, kind: type[T]) -> list[T]:
        """Apart from what the settings leave out."""
        left_out = self.settings.leave_out
        return [thing for thing in self.ever_declared(kind) if _item_of(thing) not in left_out]

    def ever_declared(self, kind: type[T]) -> list[T]:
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
    def data_files(self) -> list[Path]:
        """Those that students are given beside their code."""
        paths = (path for folder in self.public_folders for path in course_files(folder))
        return [path for path in paths if path.suffix not in (".py", ".md", ".toml")]

    @cached_property
    def public_folders(self) -> tuple[Path, ...]:
        """Its own; and the common one, if it names that or anything in it."""
        common = self.root / PUBLIC / COMMON
        signs = [f"{PUBLIC}.{COMMON}", f"..{COMMON}", *(path.name for path in common.glob("*.*"))]
        text = " ".join([self.handout(), *map(_text, self.python_files())])
        return (
            (common, self.public_folder) if any(s in text for s in signs) else (self.public_folder,)
        )

    @cached_property
    def stubs(self) -> Stubs:
        """As their author wrote them. An assignment of questions alone has none."""
        return Stubs(_text(self.stubs_file))

    def handout(self) -> str:
        return _text(self.public_folder / "handout.md")

    def reference(self) -> str:
        """As a student would hand it in. They have the given code, so they do not import it."""
        return self.without_own_import(_text(self.solution_file))

    def without_own_import(self, source: str) -> str:
        own = rf"(?m)^from {PUBLIC}\.{self.name}\.{self.name} import (\([^)]*\)|.*)"
        return re.sub(own, lambda found: "\n" * found[0].count("\n"), source)

    def styles(self) -> dict[str, str]:
        """Each other right solution. Where it leaves a function out, the reference's is used."""
        paths = sorted((self.secret_folder / "styles").glob("*.py"))
        return {p.stem: self.without_own_import(f"{self.reference()}\n\n{_text(p)}") for p in paths}

    def exercises(self) -> list[str]:
        return [name for name in self.every_exercise if name not in self.settings.leave_out]

    @cached_property
    def every_exercise(self) -> list[str]:
        """Each definition that has a placeholder or a check. Any other is given to students."""
        checked = {check.exercise for check in self.ever_declared(Check)}
        definitions = self.stubs.definitions.items()
        return [name for name, node in definitions if name in checked or placeholders(node)]

    def every_item(self) -> list[str]:
        """All that the settings can name."""
        questions: list[Question | Written] = [
            *self.ever_declared(Question),
            *self.ever_declared(Written),
        ]
        return [*self.every_exercise, *(question.name for question in questions)]

    def written(self) -> list[Written]:
        return self.declared(Written) if self.settings.written else []

    def items(self) -> list[str]:
        """Those that earn points."""
        marked = [each.name for each in self.declared(Question) if each.part != "practice"]
        return [*self.exercises(), *marked, *(each.name for each in self.written())]

    def python_files(self) -> list[Path]:
        folders = (self.secret_folder, self.public_folder)
        return [path for folder in folders for path in sorted(folder.rglob("[!.]*.py"))]

    def place(self, path: Path, line: int) -> str:
        return f"{path.relative_to(self.root).as_posix()}, line {line}"

    def place_of(self, name: str) -> str:
        """Where a check, a mistake, a question or a cell is written, for a message."""
        for pattern in (rf"(?m)^(def|class) {re.escape(name)}\b", rf"[\"']{re.escape(name)}[\"']"):
            for path in self.python_files():
                if found := re.search(pattern, text := _text(path)):
                    return self.place(path, text.count("\n", 0, found.start()) + 1)
        return f"{SECRET}/{self.name}"


def course_files(folder: Path) -> list[Path]:
    """Without editors' hidden files and backups, which can hold an older text of anything."""

    def is_hidden(name: str) -> bool:
        return name.startswith(".") or name.endswith("~") or name == "__pycache__"

    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in paths if not any(map(is_hidden, path.relative_to(folder).parts))]


def _item_of(thing: object) -> str:
    return thing.name if isinstance(thing, Question | Written) else getattr(thing, "exercise", "")


def _text(path: Path) -> str:
    return decode(path.read_bytes()) if path.exists() else ""


def load_assignment(root: Path, name: str, settings: Settings | None = None) -> Assignment:
    with _importing_from(root), author_errors(root):
        public, secret = (_declarations(root, folder, name) for folder in (PUBLIC, SECRET))
        solution = sys.modules.get(f"{SECRET}.{name}.solution")
    secret = tuple(thing for thing in secret if not any(thing is other for other in public))
    functions = dict(vars(solution)) if solution else {}
    return Assignment(root, name, public, secret, functions, settings or Settings())


def _loaded_again(root: Path, name: str, settings: Settings, with_secrets: bool) -> Assignment:
    assignment = load_assignment(root, name, settings)
    return assignment if with_secrets else assignment.without_secrets()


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
            f"{Path(file).relative_to(root).as_posix()}, line {line}"
            for file, line in places
            if any(Path(file).is_relative_to(root / folder) for folder in (PUBLIC, SECRET))
        ]
        if not own:
            raise
        said = [f"{own[-1]}: {type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
        if isinstance(error, ModuleNotFoundError):
            for path in (
                p for top in (PUBLIC, SECRET) for p in root.glob(f"{top}/*/{error.name}.py")
            ):
                module = ".".join(path.relative_to(root).with_suffix("").parts)
                said.append(f"For that file, write: from {module} import ...")
        raise UserError("\n".join(said)) from error


def _declarations(root: Path, folder: str, name: str) -> tuple[object, ...]:
    found: dict[int, object] = {}
    for path in sorted((root / folder / name).rglob("[!.]*.py")):
        if path == root / PUBLIC / name / f"{name}.py" or path.parent.name in _NOT_DECLARATIONS:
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
