"""Reads the files of a submission that may be work, and notes those that it cannot read.

It follows no link. A zip is read in memory, so no name inside one can lead anywhere.
"""

import hashlib
import io
import os
import re
import stat
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import IO

from autograder.model.findings import ANSWERS, CODE
from autograder.text import printable

MAX_BYTES = {".py": 500_000, ".txt": 100_000, ".ipynb": 100_000_000, ".zip": 100_000_000}
MAX_BYTES_IN_ALL = 200_000_000
MAX_DEPTH = 8  # Folders, and zips, inside one another.
MAX_FILES = 50
MAX_ENTRIES = 5000
_OTHER_KIND = "only plain text in .txt, .py and .ipynb files is read"
ARCHIVES = (".tar", ".tgz", ".rar", ".7z")
DOCUMENTS = (
    *(".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf", ".html", ".tex", ".xlsx"),
    *(".png", ".jpg", ".jpeg", ".heic"),
)
_NOT_WORK = {
    *("checker", "checker.zip", "figures", "figures.html", "my-figures", "README.md"),
    *("__MACOSX", "__pycache__", "node_modules", "venv", "site-packages"),
}
_ADDED = re.compile(r"\.(bak|old|orig)$|(?<=\.py)\.txt$|(?<=\.ipynb)\.(txt|json)$|(?<=\.tar)\.\w+$")
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class Unread:
    file: str
    reason: str
    may_hold: tuple[str, ...] = (CODE, ANSWERS)
    is_likely: bool = True  # `answers.docx` is likely to be work. `photo.jpg` only may be.


@dataclass(frozen=True)
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)  # By their paths inside the submission.
    unread: list[Unread] = field(default_factory=list)

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.unread).encode())
        for name, data in self.files.items():
            digest.update(f"{name!r}{len(data)}:".encode())
            digest.update(data)
        return digest.hexdigest()[:32]


@dataclass(frozen=True)
class Gathered:
    """One submission, whose files lie among other people's in a folder or a zip."""

    download: Path
    files: tuple[tuple[str, str], ...]  # Each has its own path, and its path in the download.


Place = Path | Gathered


@dataclass(frozen=True)
class _Found:
    """A file or a folder, on the disk or in a zip."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None
    folder: Place | None = None
    refusal: str = ""

    @property
    def path(self) -> str:
        return printable("/".join(self.parts), 200)


def read_contents(where: Place, assignment: str, given_out: Container[str]) -> Contents:
    """`where` is a folder, or one loose file. `given_out` names the assignment's data files."""
    search = _Search(assignment, given_out)
    top = _on_disk(where, (where.name,)) if isinstance(where, Path) else _Found((), folder=where)
    if top.refusal:
        return Contents(unread=[Unread("the folder", top.refusal)])
    files = list(search.walk(_Found((), folder=where) if top.folder else top))
    files.sort(key=lambda found: (not search.has_our_name(found), len(found.parts), found.parts))
    for found in files:
        search.take(found)
    return search.contents


def file_kind(path: str) -> str:
    """How a file is read, whatever was added to its name: `knn.py.txt` is code."""
    name = path.rpartition("/")[2].lower()
    name = _ADDED.sub("", name)
    if name in ("answers", "answers.py") or name.endswith((".md", ".text")):
        return ".txt"
    return f".{name.rpartition('.')[2]}"


def parts_of(name_in_zip: str) -> list[str]:
    """Windows has written \\ for /. A `..` is dropped, since these names are only labels."""
    return [part for part in re.split(r"[/\\]", name_in_zip) if part not in ("", ".", "..")]


class _Search:
    def __init__(self, assignment: str, given_out: Container[str]) -> None:
        self.assignment, self.given_out = assignment, given_out
        self.contents = Contents()
        self.room = MAX_BYTES_IN_ALL

    def has_our_name(self, found: _Found) -> bool:
        name = found.parts[-1].lower()
        return self.assignment.lower() in name or "answer" in name

    def walk(self, top: _Found) -> Iterator[_Found]:
        """Every file, with the nearest first."""
        waiting, seen = deque([top]), 0
        while waiting:
            here = waiting.popleft()
            if here.folder is None and file_kind(here.parts[-1]) != ".zip":
                yield here
                continue
            try:
                if len(here.parts) > MAX_DEPTH:
                    raise OSError(f"it is more than {MAX_DEPTH} folders deep")
                inside = list(islice(self.inside(here), MAX_ENTRIES - seen + 1))
                if seen + len(inside) > MAX_ENTRIES:
                    raise OSError(f"there are more than {MAX_ENTRIES:,} files to look at")
            except (OSError, *BAD_ZIP) as error:
                self.contents.unread.append(Unread(here.path or "the folder", _reason(error)))
                continue
            seen += len(inside)
            waiting += sorted(inside, key=lambda found: found.parts)

    def inside(self, here: _Found) -> Iterator[_Found]:
        if isinstance(here.folder, Path):
            for path in here.folder.iterdir():
                if self.may_be_work(path.name):
                    yield _on_disk(path, (*here.parts, path.name))
        elif here.folder is None:
            archive = zipfile.ZipFile(io.BytesIO(self.read(here)))
            for entry in archive.infolist():
                yield from self.in_zip(archive, entry, here.parts, entry.filename)
        elif here.folder.download.is_dir():
            for name, inner in here.folder.files:
                if self.may_be_work(name):
                    yield _on_disk(here.folder.download / inner, (name,))
        else:
            download = here.folder.download
            archive = _opened(download, download.stat().st_mtime_ns, os.getpid())
            for name, inner in here.folder.files:
                yield from self.in_zip(archive, archive.getinfo(inner), (), name)

    def in_zip(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, above: tuple[str, ...], name: str
    ) -> Iterator[_Found]:
        parts = parts_of(name)
        if parts and not name.endswith(("/", "\\")) and all(map(self.may_be_work, parts)):
            opener = partial(archive.open, entry)
            yield _Found((*above, *parts), opener, refusal=_refusal_in_zip(entry))

    def may_be_work(self, name: str) -> bool:
        is_temporary = name.startswith((".", "~$")) or name.endswith(("~", ".pyc"))
        return not is_temporary and name not in _NOT_WORK and name not in self.given_out

    def take(self, found: _Found) -> None:
        kind, is_ours = file_kind(found.parts[-1]), self.has_our_name(found)
        is_answers = "answer" in found.parts[-1].lower()
        may_hold = (ANSWERS,) if is_answers else (CODE,) if kind == ".py" else (CODE, ANSWERS)
        unread = self.contents.unread
        if kind in MAX_BYTES:
            try:
                if len(self.contents.files) == MAX_FILES:
                    raise OSError(f"only {MAX_FILES} files are read")
                if found.path in self.contents.files:
                    raise OSError("another file has the same name")
                self.contents.files[found.path] = self.read(found)
            except (OSError, *BAD_ZIP) as error:
                is_likely = is_ours or kind != ".txt"
                unread.append(Unread(found.path, _reason(error), may_hold, is_likely))
        elif kind in ARCHIVES:
            unread.append(Unread(found.path, "only zip files are opened, so unpack it"))
        elif found.refusal:
            unread.append(Unread(found.path, found.refusal, may_hold, is_ours))
        elif is_ours or kind in DOCUMENTS:
            unread.append(Unread(found.path, _OTHER_KIND, may_hold, is_answers))

    def read(self, found: _Found) -> bytes:
        if not found.open or found.refusal:
            raise OSError(found.refusal)
        limit = MAX_BYTES[file_kind(found.parts[-1])]
        if self.room <= 0:
            raise OSError(f"the submission is over the limit of {MAX_BYTES_IN_ALL:,} bytes")
        with found.open() as file:
            data = file.read(limit + 1)
        self.room -= len(data)
        if len(data) > limit:
            raise OSError(f"it is over the limit of {limit:,} bytes")
        if data.startswith(b"{\\rtf"):
            raise OSError("it is not plain text. Save it as plain text")
        return data


def _on_disk(path: Path, parts: tuple[str, ...]) -> _Found:
    try:
        mode = path.lstat().st_mode
    except OSError as error:
        return _Found(parts, refusal=_reason(error))
    if stat.S_ISDIR(mode):
        return _Found(parts, folder=path)
    if stat.S_ISLNK(mode):
        return _Found(parts, refusal="it is a link, which was not followed")
    if not stat.S_ISREG(mode):
        return _Found(parts, refusal="it is not an ordinary file")
    return _Found(parts, lambda: path.open("rb"))


@lru_cache(maxsize=1)
def _opened(download: Path, modified: int, process: int) -> zipfile.ZipFile:
    """Once in each process, since forked ones would share their place in the file."""
    return zipfile.ZipFile(download)


def _refusal_in_zip(entry: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link, which was not followed"
    if entry.flag_bits & 1:
        return "it needs a password"
    # Python cannot unpack the other kinds a little at a time, so their size has no bound.
    is_usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return "" if is_usual else "it is packed in an unusual way, so unpack it"


def _reason(error: Exception) -> str:
    """Without the marker's own path."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return "the zip is damaged"
