"""Searches a student's folder for files that may be work. It follows no link."""

import os
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from autograder.model.findings import Flag
from autograder.text import decode

MAX_BYTES = {".py": 500_000, ".txt": 100_000, ".ipynb": 20_000_000}
MAX_DEPTH = 4
MAX_FILES = 50
_MAX_ENTRIES = 5000
_NOT_WORK = {"checker", "__MACOSX", "__pycache__", "node_modules", "venv", "site-packages"}
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".rar", ".7z")
_DOCUMENTS = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")
_NOT_PLAIN = "it is not plain text. Save it as plain text"


def paths_in(folder: Path, assignment: str, flags: list[str]) -> list[Path]:
    own = folder / assignment
    # nbgrader keeps each of a student's assignments in its own folder.
    if own.is_dir() and not own.is_symlink() and all(path.is_dir() for path in folder.iterdir()):
        folder = own
    found = list(islice(_walk(folder), _MAX_ENTRIES))
    likely = sum(file_kind(path) in MAX_BYTES for path in found)
    if len(found) == _MAX_ENTRIES or likely > MAX_FILES:
        flags.append(Flag.NOT_READ.saying("there are too many files to look at them all"))
    return found


def likeliest_first(found: list[Path], assignment: str) -> list[Path]:
    paths = [path for path in found if file_kind(path) in MAX_BYTES]
    paths.sort(key=lambda p: (len(p.parts), p.suffix != file_kind(p), len(p.name), p.name))
    paths.sort(key=lambda path: not has_our_name(path, assignment))
    return paths[:MAX_FILES]


def unopened(found: list[Path], has_code: bool) -> Iterator[str]:
    """Where the work may be, when no answers were found."""
    for path in found:
        if path.suffix.lower() in _DOCUMENTS and path.name.lower().startswith("answers"):
            yield Flag.NOT_READ.saying(f"{path.name}: {_NOT_PLAIN}")
        elif path.suffix.lower() in _ARCHIVES and path.name != "checker.zip" and not has_code:
            yield Flag.NOT_READ.saying(f"{path.name}: unpack it first")


def file_kind(path: Path) -> str:
    is_answers = path.name.lower() in ("answers", "answers.md", "answers.text")
    return ".txt" if is_answers and not path.is_dir() else path.suffix.lower()


def has_our_name(path: Path, assignment: str) -> bool:
    return path.name.lower().startswith((assignment, "answers"))


def read_text(path: Path, limit: int) -> str:
    if path.is_symlink():
        raise OSError("it is a link, which was not followed")
    if not path.is_file():
        raise OSError("it is not an ordinary file")
    if path.stat().st_size > limit:
        raise OSError(f"it is over the limit of {limit:,} bytes")
    if (text := decode(path.read_bytes())).startswith(r"{\rtf"):
        raise OSError(_NOT_PLAIN)
    return text


def _walk(folder: Path) -> Iterator[Path]:
    waiting = deque([(folder, 0)])
    while waiting:
        here, depth = waiting.popleft()
        for path in sorted(here.iterdir()) if os.access(here, os.R_OK | os.X_OK) else ():
            if not path.name.startswith(".") and path.name not in _NOT_WORK:
                yield path
                if depth < MAX_DEPTH and not path.is_symlink() and path.is_dir():
                    waiting.append((path, depth + 1))
