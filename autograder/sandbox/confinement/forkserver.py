"""Confined workers, forked from a process that has loaded the libraries, and no secret."""

import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from autograder.errors import UserError
from autograder.sandbox import libraries, limits
from autograder.sandbox.launch import Launcher, Unconfined, silence_standard_streams, start_python
from autograder.sandbox.libraries import ONLY_NUMPY
from autograder.sandbox.messages import Program

# Loading these once saves each worker the time. `np.unique` loads numpy.ma.
_OFTEN_IMPORTED = ("numpy.ma", "fractions", "heapq", "resource", "statistics")


_ADVICE = (
    "Student code cannot be confined on this computer ({}). That needs Linux with Landlock and "
    "libseccomp. Mark with the staff workflow in GitHub Actions, or in Docker on Linux. If you "
    "trust every submission, add --unconfined."
)


class CannotConfine(UserError):
    pass


class ForkServer:
    """Starts and stops workers. It ends when it is closed, or when its owner dies.

    A process that inherits it starts a server of its own, so that several can mark at once.
    """

    def __init__(self, temporary: Path) -> None:
        if sys.platform != "linux":
            raise CannotConfine(_ADVICE.format("it does not run Linux"))
        self._temporary = temporary
        self._owner = 0
        self._allowed: tuple[str, ...] = ONLY_NUMPY

    def prepare(self, allowed: tuple[str, ...]) -> None:
        """What a server may read is fixed when it starts, so other libraries need another."""
        if (self._owner, self._allowed) == (os.getpid(), allowed):
            return
        self.close()
        self._owner, self._allowed = os.getpid(), allowed
        self.scratch = Path(mkdtemp(dir=self._temporary))
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._control.send(json.dumps(allowed).encode())
            self._process = start_python(
                __name__, self.scratch, stdin=theirs, stdout=subprocess.DEVNULL
            )
        greeting = self._control.recv(4096).decode()
        if greeting != "ready":
            self.close()
            raise CannotConfine(_ADVICE.format(greeting or "the sandbox did not start"))

    def launch(self, program: Program) -> "_Confined":
        self.prepare(program.libraries)
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"fork"], [theirs.fileno()])
        return _Confined(int(self._control.recv(64)), self.scratch, ours, self._control)

    def close(self) -> None:
        if self._owner:
            self._control.close()
        if self._owner == os.getpid():
            self._process.wait()
        self._owner = 0


@contextmanager
def best_launcher(allowed: tuple[str, ...] = ONLY_NUMPY) -> Iterator[Launcher]:
    """Confined where that is possible. Only for our own code, or where no secret is held."""
    with TemporaryDirectory(prefix="autograder-") as temporary:
        try:
            server = ForkServer(Path(temporary))
            server.prepare(allowed)
        except CannotConfine:
            server = None
        if server is None:
            yield Unconfined
        else:
            with closing(server):
                yield server.launch


class _Confined:
    def __init__(self, pid: int, scratch: Path, line: socket.socket, control: socket.socket):
        self.pid, self.scratch, self._line, self._control = pid, scratch, line, control
        self._unsent = b""
        line.settimeout(limits.TICK_SECONDS)

    def write(self, data: bytes) -> None:
        # It is sent by `read`, so that a worker that never listens runs out of time.
        self._unsent += data

    def read(self) -> bytes | None:
        try:
            with suppress(BrokenPipeError):
                while self._unsent:
                    self._unsent = self._unsent[self._line.send(self._unsent) :]
            return self._line.recv(2**16)
        except TimeoutError:
            return None
        except ConnectionError:
            return b""

    def stop(self) -> int:
        self._control.send(str(self.pid).encode())
        status = int(self._control.recv(64))
        self._line.close()
        return status


def main(standard_library: list[str]) -> None:
    control = socket.socket(fileno=os.dup(0))
    allowed = json.loads(control.recv(4096))
    try:
        from autograder.sandbox import surroundings, worker
        from autograder.sandbox.confinement import rules

        system_calls = rules.system_call_filter()
        installed = libraries.paths_of(libraries.with_their_needs(allowed))
        surroundings.prepare(allowed, standard_library)
        for module in _OFTEN_IMPORTED:
            importlib.import_module(module)
        mapped = limits.address_space()
        rules.restrict_files(standard_library, installed, Path.cwd())
    except Exception as error:
        with suppress(ConnectionError):
            control.send(f"{type(error).__name__}: {error}".encode())
        return
    gc.freeze()  # Keeps each fork from copying the pages that the collector would touch.
    with suppress(ConnectionError, FileNotFoundError):  # The judge has gone, and tidied up.
        control.send(b"ready")
        running = set()
        while (request := socket.recv_fds(control, 64, 1))[0]:
            if lines := request[1]:
                if (pid := os.fork()) == 0:
                    try:
                        control.close()
                        silence_standard_streams()
                        limits.limit_this_process(mapped)
                        system_calls.load()
                        worker.serve(os.fdopen(lines[0], "rb"), os.fdopen(os.dup(lines[0]), "wb"))
                    finally:
                        os._exit(1)
                os.close(lines[0])
                running.add(pid)
                control.send(str(pid).encode())
                continue
            running.remove(pid := int(request[0]))
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            for left in () if running else Path.cwd().iterdir():
                left.unlink()
            control.send(str(status).encode())
        for pid in running:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
