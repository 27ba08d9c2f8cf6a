"""Starts a fresh Python for student code. This way works on every system, and confines nothing."""

import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from autograder.sandbox import libraries, limits
from autograder.sandbox.messages import Program

# Settings that Python or NumPy may need to start on this machine. Nothing else is passed on.
_PASSED_ON = ("SYSTEMROOT", "PATH", "LD_LIBRARY_PATH", "NPY_DISABLE_CPU_FEATURES")
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",  # So that `plt.show()` opens no window.
}
_START = (
    "import sys; standard = sys.path[:]; sys.path += sys.argv[2:]; "
    "__import__(sys.argv[1], fromlist=['main']).main(standard)"
)


class Process(Protocol):
    """The judge's end of one worker."""

    pid: int

    def write(self, data: bytes) -> None: ...

    def read(self) -> bytes | None:
        """Some bytes; none at the end; or None if there are none yet, within a tick."""

    def stop(self) -> int:
        """Kill it if need be, and return its exit status."""


Launcher = Callable[[Program], Process]


def start_python(module: str, folder: Path, **streams: Any) -> subprocess.Popen[bytes]:
    """Run `module.main` with the caller's libraries, and none of its secrets."""
    path = [str(Path(__file__).parents[2]), *(str(Path(p).absolute()) for p in sys.path if p)]
    passed = {k: v for k, v in os.environ.items() if k in _PASSED_ON or k.startswith("OPENBLAS_")}
    return subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _START, module, *path],
        cwd=folder,
        env=passed | _ENVIRONMENT | {"TMPDIR": str(folder)},
        start_new_session=True,  # Ctrl-C is for the judge, which then stops its workers.
        **streams,
    )


def copy_data(program: Program, folder: Path) -> None:
    for path in map(Path, program.data):
        shutil.copyfile(path, folder / path.name)


_Started = tuple[TemporaryDirectory[str], subprocess.Popen[bytes]]
_started_early: list[_Started] = []


def start_early() -> None:
    """Lets the next worker load NumPy while we load SymPy. If it is not needed, it ends with us."""
    _started_early.append(_start_worker())


def _start_worker() -> _Started:
    folder, pipe = (
        TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True),
        subprocess.PIPE,
    )
    return folder, start_python(__name__, Path(folder.name), stdin=pipe, stdout=pipe, bufsize=-1)


class Unconfined:
    def __init__(self, program: Program) -> None:
        self._folder, self._process = _started_early.pop() if _started_early else _start_worker()
        self.pid = self._process.pid
        copy_data(program, Path(self._folder.name))
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=256)
        # Windows cannot wait on a pipe with a time limit, but it can wait on a queue.
        threading.Thread(target=self._listen, daemon=True).start()
        # A large library is slow to load whole, so only the parts that the code names are loaded.
        code = " ".join([program.source, program.handed_out, *program.modules.values()])
        words = set(re.findall(r"\w+", code)) if libraries.are_extra(program.libraries) else ()
        self.write(json.dumps([program.libraries, list(words)]).encode() + b"\n")

    def write(self, data: bytes) -> None:
        threading.Thread(target=self._speak, args=[data], daemon=True).start()

    def read(self) -> bytes | None:
        with suppress(queue.Empty):
            return self._chunks.get(timeout=limits.TICK_SECONDS)
        return None

    def stop(self) -> int:
        self._process.kill()
        status = self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._folder.cleanup()
        return status

    def _speak(self, data: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(queue.Full):
            while chunk := os.read(pipe.fileno(), 2**16):
                self._chunks.put(chunk, timeout=limits.SUBMISSION_SECONDS)
            self._chunks.put(b"", timeout=limits.SUBMISSION_SECONDS)


def main(standard_library: list[str]) -> None:
    from autograder.sandbox import surroundings, worker

    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.dup(1)
    if not (first_line := incoming.readline()):
        return
    allowed, words = json.loads(first_line)
    surroundings.prepare(allowed, standard_library, words)
    surroundings.silence_standard_streams()
    limit = limits.limiter()
    limit()
    worker.serve(incoming, os.fdopen(outgoing, "wb"))
