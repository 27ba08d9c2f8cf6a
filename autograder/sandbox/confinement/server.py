"""The fork server's own process. It loads all that workers need, and forks each one confined.

It holds no secret, and hears only from the judge: a worker's messages never pass through it.
"""

import gc
import importlib
import json
import os
import re
import shutil
import signal
import socket
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import filterfalse
from pathlib import Path

from autograder.sandbox import libraries, limits
from autograder.sandbox.confinement.memory_files import MemoryFiles

# Loading these once saves each worker the time. `np.unique` loads numpy.ma.
_OFTEN_IMPORTED = ("numpy.ma", "fractions", "heapq", "resource", "statistics")
# Of Python's own folder: installed packages may hold the solutions, and the rest is of no use.
_FOLDERS_LEFT_OUT = re.compile(r".*-.*|test|idlelib|ensurepip|lib2to3")
_FILES_LEFT_OUT = re.compile(r"test_.*|.*\.(a|h|pyi|opt-\d\.pyc)")
_MODULES_LEFT_OUT = re.compile(r".*_test.*|_tkinter|_?xx.*")


def main(standard_library: list[str]) -> None:
    control, home = socket.socket(fileno=os.dup(0)), Path.cwd()
    with suppress(ConnectionError):  # The judge has gone.
        try:
            work = _prepare(json.loads(control.recv(4096)), standard_library)
        except Exception as error:
            control.send(f"{type(error).__name__}: {error}".encode())
        else:
            control.send(b"ready")
            _serve(control, work)
    shutil.rmtree(home, ignore_errors=True)


def _prepare(allowed: list[str], standard_library: list[str]) -> Callable[[int, int], None]:
    """Returns the function that turns a fork into a worker, on the two ends of its pipes."""
    files = MemoryFiles(str(Path.cwd()))
    files.install()  # Before these imports, since some modules keep the `open` that they find.
    import zoneinfo

    from autograder.sandbox import surroundings, worker
    from autograder.sandbox.confinement.system_calls import compile_filter

    confine = compile_filter()
    for name in (path.name for path in Path.cwd().iterdir()):
        files.hold(f"{files.home}/{name}")
        files.folders[files.home].add(name)
    largest_file = max((size for size, _ in files.held.values()), default=0)
    compiled = []
    for folder in (*standard_library, *zoneinfo.TZPATH):
        compiled += _hold_code(files, folder, folder)
    for path in libraries.paths_of(libraries.with_their_needs(allowed)):
        compiled += _hold_code(files, str(path), str(path.parent))
    files.seal()
    surroundings.prepare(allowed, standard_library)
    # Only C code can load a compiled module, and it cannot read our files in memory.
    for module in (*_OFTEN_IMPORTED, *filterfalse(_MODULES_LEFT_OUT.fullmatch, compiled)):
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            importlib.import_module(module)
    limit = limits.limiter(largest_file)
    os.environ.update(HOME=files.home, USER="student")  # A worker cannot look these up.
    sys.dont_write_bytecode = True
    surroundings.silence_standard_streams()
    gc.set_threshold(10_000)
    gc.freeze()  # Keeps each fork from copying the pages that the collector would touch.

    def work(incoming: int, outgoing: int) -> None:
        limit()
        confine()
        files.is_on = True
        worker.serve(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"))

    return work


def _hold_code(files: MemoryFiles, top: str, import_root: str) -> list[str]:
    """Reads a folder into memory, and returns the names of the compiled modules in it."""
    compiled = []
    for folder, inner, names in os.walk(top):
        if folder == import_root:
            inner[:] = filterfalse(_FOLDERS_LEFT_OUT.fullmatch, inner)
        files.folders[folder] = {*inner, *names}
        for name in filterfalse(_FILES_LEFT_OUT.fullmatch, names):
            path = f"{folder}/{name}"
            if name.endswith(tuple(EXTENSION_SUFFIXES)):
                inside = path.removeprefix(f"{import_root}/")
                compiled.append(inside.partition(".")[0].replace("/", "."))
            else:
                with suppress(FileNotFoundError, PermissionError):  # Nor could Python read it.
                    files.hold(path)
    return compiled


def _serve(control: socket.socket, work: Callable[[int, int], None]) -> None:
    """Two descriptors ask for a worker, and get its id. An id stops it, and gets its status."""
    running = set()
    try:
        while (request := socket.recv_fds(control, 64, 2))[0]:
            if pipes := request[1]:
                running.add(reply := _fork(control, pipes, work))
            else:
                running.remove(pid := int(request[0]))
                reply = _stop(pid)
            control.send(str(reply).encode())
    finally:
        for pid in running:
            _stop(pid)


def _fork(control: socket.socket, pipes: list[int], work: Callable[[int, int], None]) -> int:
    if (pid := os.fork()) == 0:
        try:
            control.close()
            work(*pipes)
        finally:
            os._exit(1)
    for pipe in pipes:
        os.close(pipe)
    return pid


def _stop(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
