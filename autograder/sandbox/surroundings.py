"""What student code finds around it: somewhere to print, and only the set libraries to import."""

import builtins
import importlib
import io
import os
import site
import sys
import warnings
from collections.abc import Container, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from autograder.sandbox import libraries
from autograder.sandbox.messages import MAX_PRINTED, encodable

_real_print = print


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and makes a flood after that cost almost nothing."""

    def __init__(self) -> None:
        self.buffer = os.fdopen(1, "wb", closefd=False)
        self.reset()

    def reset(self) -> None:
        self.text, self.room = "", MAX_PRINTED
        builtins.print = _real_print

    def write(self, text: str) -> int:
        self.text += text[: self.room]
        self.room = max(self.room - len(text), 0)
        if not self.room:
            vars(builtins)["print"] = _print_to_files_only
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **settings: object) -> None:
        """Scripts call this to print Unicode on Windows."""

    def take(self) -> str:
        text, self.text = self.text, ""
        return text and encodable(text)


def _print_to_files_only(*values: object, file: Any = None, **options: Any) -> None:
    if file is not None:
        _real_print(*values, file=file, **options)


class _Gate:
    """Refuses other imports, so that no mark depends on what a computer has installed."""

    def __init__(self, allowed: Sequence[str]) -> None:
        self.named = libraries.modules_of(allowed)
        self.present = libraries.modules_of(libraries.with_their_needs(allowed))
        self.allowed, self.real_import = allowed, builtins.__import__

    def holds(self, name: str) -> bool:
        top = name.partition(".")[0]
        return top in self.present or top in sys.stdlib_module_names or top[:1] == "_"

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if not self.holds(name):
            raise self.refusal(name)

    def importing(self, name: str, globals: Any = None, *more: Any, **options: Any) -> Any:
        """What a library needs is here too, but only for that library."""
        is_students = globals and not self.holds(globals.get("__name__") or "_")
        if is_students and name.partition(".")[0] in self.present - self.named:
            raise self.refusal(name)
        return self.real_import(name, globals, *more, **options)

    def refusal(self, name: str) -> ModuleNotFoundError:
        return ModuleNotFoundError(
            f"{name} is not one of your files, and marked code may import only "
            f"{libraries.in_words(self.allowed)}"
        )


def prepare(
    allowed: Sequence[str], standard_library: list[str], parts: Container[str] | None = None
) -> None:
    """Leave only what student code may use. Call it once everything else is imported."""
    np.linalg.svd(np.ones((64, 64)) @ np.ones((64, 64)))  # Makes BLAS take its memory now.
    site.setquit()
    warnings.formatwarning = _warning_without_a_path
    gate = _Gate(allowed)
    for name in [name for name in sys.modules if not gate.holds(name)]:
        del sys.modules[name]
    sys.meta_path.insert(0, gate)
    libraries.preload(gate.named, parts)
    for name in gate.present - gate.named:  # Once the path is cut short, these could not be found.
        with suppress(Exception):
            importlib.import_module(name)
    sys.path[:], sys.argv[:] = ["", *standard_library], ["submission.py"]
    # Students get a copy, so that `np.ndarray = [1, 2]` cannot break our code or a library's.
    sys.modules["numpy"] = ModuleType("numpy")
    vars(sys.modules["numpy"]).update(vars(np))
    if gate.present != gate.named:
        builtins.__import__ = gate.importing


def silence_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def _warning_without_a_path(message: object, category: type, *place: object, **more: object) -> str:
    return f"{category.__name__}: {message}\n"
