"""Updates a folder of ours all at once, and never touches a file that we did not make.

New files are written to `.partial`. Renaming that to `.ready` is the moment of no return, and then
they are moved into place. Killed before it, the old files stand; after it, the next run finishes.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import msgspec
from filelock import FileLock, Timeout

from autograder.errors import UserError
from autograder.model.stored import as_json, read_json

LIST_NAME = "autograder-files.json"
READY = ".ready"
_SKIPPED = (".git", ".venv", "__pycache__")


class _Made(msgspec.Struct):
    FORMAT: ClassVar[int] = 1

    format: int
    command: str
    files: list[str]


@dataclass(frozen=True)
class Update:
    old: Path
    new: Path  # Empty at first.
    kept: set[str]  # Files that stay as they are in `old`.

    def path(self, name: str) -> Path:
        return (self.old if name in self.kept else self.new) / name

    def write(self, name: str, content: bytes) -> bool:
        """Returns whether the file has changed."""
        with suppress(OSError):
            if (self.old / name).read_bytes() == content:
                self.kept.add(name)
                return False
        write(self.new / name, content)
        return True


@contextmanager
def updating(
    folder: Path, command: str, may_hold: tuple[str, ...] = (), patience: float = 2
) -> Iterator[Update]:
    """What is written or kept replaces all that `command` last put in `folder`."""
    _refuse_a_stranger(folder, command, may_hold)
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / ".partial"
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=patience)
    except Timeout:
        raise UserError(f"Another command is writing to {folder}. Wait for it to end.") from None
    with lock:
        _move_into_place(folder)
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(mode=0o700)
        try:
            update = Update(folder, partial, set())
            yield update
            files = {path.relative_to(partial).as_posix() for path in files_in(partial)}
            for name in files - made_files(folder):
                if (folder / name).exists():
                    raise UserError(f"{folder / name} is not ours to replace. Move it away first.")
            made = _Made(_Made.FORMAT, command, sorted(files | update.kept))
            (partial / LIST_NAME).write_bytes(as_json(made, indent=1))
            partial.rename(folder / READY)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        _move_into_place(folder)


def finish_updating(folder: Path) -> None:
    """For a reader: wait for files that are being moved in, or move those of a killed run."""
    if (folder / READY).exists():
        with FileLock(folder / ".lock"):
            _move_into_place(folder)


def made_files(folder: Path) -> set[str]:
    return set(read_json(folder / LIST_NAME, _Made).files if (folder / LIST_NAME).exists() else ())


def files_in(folder: Path) -> Iterator[Path]:
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED)
        yield from (Path(here, name) for name in sorted(names))


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))


def _refuse_a_stranger(folder: Path, command: str, may_hold: tuple[str, ...]) -> None:
    if not folder.exists():
        return
    lists = [path for path in (folder / LIST_NAME, folder / READY / LIST_NAME) if path.is_file()]
    if lists and read_json(lists[0], _Made).command == command:
        return
    harmless = {".lock", ".partial", ".DS_Store", *may_hold}
    if not folder.is_dir() or any(path.name not in harmless for path in folder.iterdir()):
        raise UserError(
            f"{folder} holds files that `autograder {command}` did not make, so it was left "
            "alone. Choose a new or empty folder."
        )


def _move_into_place(folder: Path) -> None:
    ready = folder / READY
    if (ready / LIST_NAME).exists():
        new, old = made_files(ready), made_files(folder)
        if not (folder / LIST_NAME).exists():  # Claim the folder before anything lands in it.
            shutil.copyfile(ready / LIST_NAME, ready / ".claim")
            (ready / ".claim").replace(folder / LIST_NAME)
        for name in sorted(old - new):
            if ".." not in Path(name).parts and not Path(name).is_absolute():
                (folder / name).unlink(missing_ok=True)
                with suppress(OSError):
                    (folder / name).parent.rmdir()
        for name in (path.relative_to(ready).as_posix() for path in files_in(ready)):
            if name in new:
                _make_like(folder, ready, Path(name).parent)
                (ready / name).replace(folder / name)
        (ready / LIST_NAME).replace(folder / LIST_NAME)
    shutil.rmtree(ready, ignore_errors=True)


def _make_like(folder: Path, ready: Path, inner: Path) -> None:
    """Make a subfolder with the permissions that it has in `ready`."""
    if not (folder / inner).is_dir():
        _make_like(folder, ready, inner.parent)
        (folder / inner).mkdir(mode=(ready / inner).stat().st_mode & 0o777)
