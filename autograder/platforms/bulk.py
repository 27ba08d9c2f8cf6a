"""A learning platform's bulk download, packed or not. A zip is never unpacked to the disk."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.record import ManifestRow
from autograder.platforms.folders import batch_of, may_be_work
from autograder.submission.search import BAD_ZIP, Gathered, Place, parts_of
from autograder.text import printable

MAX_FILES = 100_000
MAX_BYTES_UNPACKED = 10_000_000_000
_MAX_BYTES_OF_NAMES = 30_000_000

Files = list[tuple[str, str]]  # As in `Gathered`.


@dataclass(frozen=True)
class Listing:
    path: Path
    # By each name at the top. The own path of a file at the top is empty.
    tops: dict[str, Files]

    def matching(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        """Nothing, unless most names match. One student may give a file any name."""
        found = [match for name in self.tops if (match := pattern.fullmatch(name))]
        return found if 2 * len(found) >= len(self.tops) else []

    def files_of(self, top: str, name: str) -> Files:
        """`name` is what it should be called, if it is a file."""
        return [(own or name, inner) for own, inner in self.tops[top]]

    def strays(self, matched: Iterable[re.Match[str]]) -> dict[ManifestRow, Place | None]:
        """What the platform did not put there may still be somebody's work."""
        places: dict[ManifestRow, Place | None] = {}
        for top in sorted(self.tops.keys() - {match.string for match in matched}):
            name = printable(top)
            row = ManifestRow(name, name, "folders", batch_of(self.path), is_loose=True)
            places[row] = Gathered(self.path, tuple(self.files_of(top, top)))
        return places


def list_download(path: Path) -> Listing:
    if path.is_dir():
        tops = {top.name: _in_folder(top) for top in sorted(path.iterdir())}
    elif path.is_file():
        tops = _in_zip(path)
    else:
        raise UserError(f"There is no folder or zip called {path}.")
    wanted = {
        top: files
        for top, files in tops.items()
        if files and not top.startswith(".") and may_be_work(top, is_folder=bool(files[0][0]))
    }
    return Listing(path, wanted)


def _in_folder(top: Path) -> Files:
    try:
        if top.is_dir() and not top.is_symlink():
            return [(path.name, f"{top.name}/{path.name}") for path in sorted(top.iterdir())]
    except OSError:
        return [(top.name, top.name)]  # Marking reports what cannot be read.
    return [("", top.name)]


def _in_zip(path: Path) -> dict[str, Files]:
    try:
        with _Bounded(path) as file, zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    except (*BAD_ZIP, NotImplementedError):
        raise UserError(f"{path} is not a zip, or it is damaged. Download it again.") from None
    if len(entries) > MAX_FILES:
        raise _too_many(path)
    if sum(entry.file_size for entry in entries) > MAX_BYTES_UNPACKED:
        raise UserError(f"{path} unpacks to more than the limit of {MAX_BYTES_UNPACKED:,} bytes.")
    named = [(parts_of(entry.filename), entry.filename) for entry in entries]
    named = [each for each in named if each[0] and each[0][0] not in ("__MACOSX", ".DS_Store")]
    # A download that was unpacked and packed again is inside one folder.
    wrappers = {parts[0] if len(parts) > 1 else "" for parts, _ in named}
    skipped = len(wrappers) == 1 and all(each and "_assignsub" not in each for each in wrappers)
    tops: dict[str, Files] = defaultdict(list)
    for parts, inner in named:
        tops[parts[skipped]].append(("/".join(parts[skipped + 1 :]), inner))
    return tops


class _Bounded(io.FileIO):
    """`zipfile` reads the whole list of names at once, and needs many times that much memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_BYTES_OF_NAMES:
            raise _too_many(Path(str(self.name)))
        return super().read(size)


def _too_many(path: Path) -> UserError:
    return UserError(f"{path} holds more than the limit of {MAX_FILES:,} files.")
