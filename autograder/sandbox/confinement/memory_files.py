"""A worker's files, in memory, since the kernel lets it open none.

This gives a worker what it needs, and protects nothing: any other path goes to the kernel.
"""

import builtins
import ctypes
import errno
import fcntl
import importlib
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

from autograder.sandbox.limits import SCRATCH_FILES

_REPLACED = "open stat lstat listdir mkdir rmdir remove unlink rename replace chmod utime listxattr"
_real = {name: getattr(os, name) for name in _REPLACED.split() if hasattr(os, name)}
_real_open, _real_scandir = io.open, os.scandir
_memfd_create = ctypes.CDLL(None).memfd_create  # Some builds of Python lack `os.memfd_create`.
_ALLOW_SEALING, _ADD_SEALS, _NO_CHANGES = 2, 1033, 0b1111  # They lack these too.


class MemoryFiles:
    """Stands in for the functions of `os` that have the same names, once it is turned on."""

    def __init__(self, home: str) -> None:
        self.home = home  # The only folder in which anything can be made.
        # Files that were read beforehand lie end to end in one store, which no fork has to copy.
        self.store: int = _memfd_create(b"store", _ALLOW_SEALING)
        self.held: dict[str, tuple[int, int]] = {}  # The size of each, and where it starts.
        self.made: dict[str, int] = {}  # The descriptor of each file that the worker has written.
        self.folders: dict[str, set[str]] = {home: set()}
        self.is_on = False

    def install(self) -> None:
        """Replaces Python's functions. Do this before importing libraries that keep them."""
        for name in _real:
            for module in (os, sys.modules["posix"]):  # The import system uses the second.
                setattr(module, name, self._in_place_of(name))
        for module in (builtins, io, sys.modules["_io"]):
            vars(module)["open"] = _open
        vars(os)["scandir"] = lambda path=".": (_Entries if self.is_on else _real_scandir)(path)
        importlib.reload(shutil)  # It then works by name, and not through folders' descriptors.

    def hold(self, path: str) -> None:
        """Reads a real file now, for workers to read later."""
        start = os.lseek(self.store, 0, os.SEEK_CUR)
        with io.FileIO(path) as file, _real_open(self.store, "wb", closefd=False) as store:
            self.held[path] = store.write(file.readall()), start

    def seal(self) -> None:
        """Makes the kernel refuse any change to the held files, since every worker shares them."""
        fcntl.fcntl(self.store, _ADD_SEALS, _NO_CHANGES)

    def _in_place_of(self, name: str) -> Callable[..., Any]:
        def function(path: Any = ".", *arguments: Any, **options: Any) -> Any:
            if not self.is_on or isinstance(path, int):
                return _real[name](path, *arguments, **options)
            try:
                return getattr(self, name)(os.path.abspath(os.fsdecode(path)), *arguments)  # noqa: PTH100
            except OSError as error:
                error.filename = os.fspath(path)
                raise

        return function

    def open(self, path: str, flags: int, mode: int = 0) -> Any:
        if path == os.devnull:
            return os.dup(1)
        exists = path in self.made or path in self.held
        if not exists and (path in self.folders or not self._is_in_home(path)):
            return _real["open"](path, flags)
        if exists and flags & os.O_EXCL:
            raise _error(errno.EEXIST)
        if not exists and not flags & os.O_CREAT:
            raise _error(errno.ENOENT)
        if exists and flags & os.O_ACCMODE == os.O_RDONLY:
            return self._copy_of(path)  # So that each reader has its own place in the file.
        if path not in self.made:
            if len(self.made) == SCRATCH_FILES:
                raise OSError(errno.EDQUOT, f"Marked code can make only {SCRATCH_FILES} files")
            self._add_to_its_folder(path)
            self.made[path] = self._copy_of(path)
        if flags & os.O_TRUNC:
            os.ftruncate(self.made[path], 0)
        os.lseek(self.made[path], 0, os.SEEK_END if flags & os.O_APPEND else os.SEEK_SET)
        return os.dup(self.made[path])

    def stat(self, path: str) -> Any:
        if path in self.made:
            return os.fstat(self.made[path])
        is_made_folder = path in self.folders and self._is_in_home(path)
        return _real["stat"](self.home if is_made_folder else path)

    lstat = stat

    def listdir(self, path: str) -> Any:
        if path in self.folders:
            return sorted(self.folders[path])
        raise _error(errno.ENOENT if self._is_in_home(path) else errno.EACCES)

    def mkdir(self, path: str, mode: int = 0) -> None:
        if path in self.folders or path in self.made:
            raise _error(errno.EEXIST)
        self._add_to_its_folder(path)
        self.folders[path] = set()

    def rmdir(self, path: str) -> None:
        if self.listdir(path):
            raise _error(errno.ENOTEMPTY)
        self._take_from_its_folder(path)
        del self.folders[path]

    def remove(self, path: str) -> None:
        os.close(self._taken(path))

    unlink = remove

    def rename(self, path: str, target: Any) -> None:
        target = os.path.abspath(target)  # noqa: PTH100
        descriptor = self._taken(path)
        self._add_to_its_folder(target)
        if target in self.made:
            os.close(self.made[target])
        self.made[target] = descriptor

    replace = rename

    def listxattr(self, path: str, *settings: object) -> list[str]:
        """Returns no settings, and sets none, so that `shutil.copy` works on these files."""
        if not self._is_in_home(path):
            raise _error(errno.EACCES)
        return []

    chmod = utime = listxattr

    def _taken(self, path: str) -> int:
        """Returns the descriptor of a file that the worker made, which then has no name."""
        if path not in self.made:
            is_there = path in self.held or path in self.folders or not self._is_in_home(path)
            raise _error(errno.EACCES if is_there else errno.ENOENT)
        self._take_from_its_folder(path)
        return self.made.pop(path)

    def _take_from_its_folder(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if not self._is_in_home(folder):
            raise _error(errno.EACCES)
        self.folders[folder].remove(name)

    def _is_in_home(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.home}/")

    def _add_to_its_folder(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if not self._is_in_home(folder):
            raise _error(errno.EACCES)
        if folder not in self.folders:
            raise _error(errno.ENOENT)
        self.folders[folder].add(name)

    def _copy_of(self, path: str) -> int:
        if path in self.made:
            data = os.pread(self.made[path], os.fstat(self.made[path]).st_size, 0)
        else:
            data = os.pread(self.store, *self.held.get(path, (0, 0)))
        descriptor: int = _memfd_create(b"file", 0)
        if descriptor < 0:
            raise _error(errno.EMFILE)
        os.pwrite(descriptor, data, 0)
        return descriptor


class _Entry:
    """What `glob` and `os.walk` need of an `os.DirEntry`."""

    def __init__(self, folder: Any, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)  # noqa: PTH118

    def __fspath__(self) -> str:
        return self.path

    def __getattr__(self, method: str) -> Any:
        return lambda **options: getattr(Path(self.path), method)()


class _Entries(Iterator[_Entry]):
    def __init__(self, folder: Any) -> None:
        self._entries = (_Entry(folder, name) for name in os.listdir(folder))  # noqa: PTH208

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def _open(*arguments: Any, **options: Any) -> Any:
    options.setdefault("opener", lambda path, flags: os.open(path, flags, 0o666))
    return _real_open(*arguments, **options)


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
