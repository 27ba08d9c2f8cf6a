"""The installed libraries that marked code may import, beside the standard library."""

import importlib
import re
import sys
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from autograder.errors import UserError

ONLY_NUMPY = ("numpy",)


def are_extra(libraries: Iterable[str]) -> bool:
    """The sandbox itself needs NumPy. Only other libraries have to be looked for, which is slow."""
    return any(name != "numpy" for name in libraries)


def in_words(libraries: Iterable[str]) -> str:
    names = [{"numpy": "NumPy", "scipy": "SciPy"}.get(name, name) for name in libraries]
    return f"{', '.join(names)} and the standard library" if names else "the standard library"


def modules_of(libraries: Iterable[str]) -> set[str]:
    """The names to import them by, such as `sklearn` for scikit-learn."""
    modules = {"numpy"}.intersection(libraries)
    for path in (path for name in libraries if name != "numpy" for path in _installed(name)):
        if path.suffix in (".py", ".so", ".pyd") or (path.is_dir() and path.name.isidentifier()):
            modules.add(path.name.partition(".")[0])
    return modules


def paths_of(libraries: Iterable[str]) -> list[Path]:
    """Returns their files and folders. NumPy must have been imported."""
    others = [path for name in libraries if name != "numpy" for path in _installed(name)]
    return [Path(sys.modules["numpy"].__path__[0]), *others]


def with_their_needs(libraries: Iterable[str]) -> list[str]:
    found = ["numpy", *libraries]
    for name in found:
        found += [each for each in _needs(name) if each not in found] if name != "numpy" else []
    return found


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """Of those other than NumPy. Raises `UserError` if one is not installed."""
    if not are_extra(libraries):
        return {}
    from importlib.metadata import PackageNotFoundError, version

    try:
        return {name: version(name) for name in libraries if name != "numpy"}
    except PackageNotFoundError as error:
        raise UserError(
            f"This assignment uses {error.name}, which is not installed here. "
            f"Run: python -m pip install {error.name}"
        ) from None


def preload(modules: Iterable[str], parts: Container[str] | None) -> None:
    """Import each, with the named parts or all of them, so that this is not the student's time."""
    for name in sorted(set(modules) - {"numpy"}):
        module = importlib.import_module(name)
        for part in getattr(module, "__all__", ()):
            if parts is None or part in parts:
                with suppress(Exception):  # Some parts need a library that is not allowed.
                    getattr(module, part)


@cache
def _installed(library: str) -> list[Path]:
    """Its own files and folders in `site-packages`."""
    from importlib.metadata import distribution

    found = distribution(library)
    listed = found.read_text("RECORD") or found.read_text("top_level.txt") or ""
    tops = {re.split("[,/]", line)[0] for line in listed.splitlines()}
    return [Path(str(found.locate_file(top))) for top in sorted(tops - {"", "..", "__pycache__"})]


@cache
def _needs(library: str) -> list[str]:
    from importlib.metadata import distributions, requires

    lines = (line for line in requires(library) or () if not re.search(r"\bextra *==", line))
    names = (re.split(r"[^\w.-]", line)[0] for line in lines)
    return [name for name in names if any(True for _ in distributions(name=name))]
