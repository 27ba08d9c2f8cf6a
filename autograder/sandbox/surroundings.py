"""What student code finds around it: somewhere to print, and only NumPy to import."""

import builtins
import io
import os
import site
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from autograder.sandbox.messages import MAX_PRINTED, encodable

_real_print = print


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and makes a flood after that cost almost nothing."""

    def __init__(self) -> None:
        self.buffer = Path(os.devnull).open("wb")  # noqa: SIM115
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


class _OnlyNumPy:
    """Refuses other imports, so that no mark depends on what a computer has installed."""

    @staticmethod
    def allows(name: str) -> bool:
        top = name.partition(".")[0]
        return top in ("numpy", "__main__") or top in sys.stdlib_module_names or top[:1] == "_"

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if not self.allows(name):
            raise ModuleNotFoundError(
                f"{name} is not one of your files, and marked code may import only NumPy and the "
                "standard library"
            )


def prepare() -> None:
    """Leave only what student code may use. Call it once everything else is imported."""
    np.linalg.svd(np.ones((64, 64)) @ np.ones((64, 64)))  # Makes BLAS take its memory now.
    site.setquit()
    warnings.formatwarning = _warning_without_a_path
    for name in [name for name in sys.modules if not _OnlyNumPy.allows(name)]:
        del sys.modules[name]
    sys.meta_path.insert(0, _OnlyNumPy())


def _warning_without_a_path(message: object, category: type, *place: object, **more: object) -> str:
    return f"{category.__name__}: {message}\n"
