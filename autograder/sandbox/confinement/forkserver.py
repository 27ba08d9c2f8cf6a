"""The judge's end of the fork server, which starts confined workers."""

import json
import os
import select
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from autograder.errors import UserError
from autograder.sandbox import limits
from autograder.sandbox.confinement.probe import probe
from autograder.sandbox.launch import Launcher, Unconfined, copy_data, start_python
from autograder.sandbox.messages import Program


class CannotConfine(UserError):
    """Its one argument is the cause."""

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined on this computer ({self.args[0]}), so nothing was "
            "marked. That needs Linux, with libseccomp. Mark there, in Docker, or with the staff "
            "workflow in GitHub Actions. If you trust every submission, add --unconfined."
        )


class ForkServer:
    """Starts and stops workers. It ends when it is closed, or when its owner dies.

    A process that inherits it starts a server of its own, so that several can mark at once.
    """

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise CannotConfine("it does not run Linux")
        self._owner = 0
        self._holds: tuple[object, ...] = ()

    def prepare(self, program: Program) -> None:
        """Starts a server that holds the program's libraries and data, and proves its workers."""
        if (self._owner, self._holds) == (os.getpid(), (program.libraries, program.data)):
            return
        self.close()
        self._owner, self._holds = os.getpid(), (program.libraries, program.data)
        home = Path(mkdtemp(prefix="autograder-"))  # The server deletes it.
        copy_data(program, home)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._control.send(json.dumps(program.libraries).encode())
            module = f"{__package__}.server"
            self._process = start_python(module, home, stdin=theirs, stdout=subprocess.DEVNULL)
        greeting = self._control.recv(4096).decode() or "the sandbox did not start"
        if fault := probe(self._fork) if greeting == "ready" else greeting:
            self.close()
            raise CannotConfine(fault)

    def launch(self, program: Program) -> "_Confined":
        self.prepare(program)
        return self._fork(program)

    def close(self) -> None:
        if self._owner:
            self._control.close()
        if self._owner == os.getpid():
            self._process.wait()
        self._owner = 0

    def _fork(self, program: Program) -> "_Confined":
        return _Confined(self._control)


@contextmanager
def best_launcher(program: Program) -> Iterator[Launcher]:
    """Confined where that is possible. Only for our own code, or where no secret is held."""
    try:
        server = ForkServer()
        server.prepare(program)
    except CannotConfine:
        yield Unconfined
        return
    with closing(server):
        yield server.launch


class _Confined:
    def __init__(self, control: socket.socket) -> None:
        (incoming, self._to), (self._from, outgoing) = os.pipe(), os.pipe()
        socket.send_fds(control, [b"fork"], [incoming, outgoing])
        os.close(incoming)
        os.close(outgoing)
        os.set_blocking(self._to, False)
        self.pid, self._control, self._unsent = int(control.recv(64)), control, b""

    def write(self, data: bytes) -> None:
        # It is sent by `read`, so that a worker that never listens runs out of time.
        self._unsent += data

    def read(self) -> bytes | None:
        waiting = select.poll()
        waiting.register(self._from, select.POLLIN)
        if self._unsent:
            try:
                with suppress(BlockingIOError):
                    self._unsent = self._unsent[os.write(self._to, self._unsent) :]
            except BrokenPipeError:
                self._unsent = b""
        if self._unsent:
            waiting.register(self._to, select.POLLOUT)
        ready = dict(waiting.poll(1000 * limits.TICK_SECONDS))
        return os.read(self._from, 2**16) if self._from in ready else None

    def stop(self) -> int:
        self._control.send(str(self.pid).encode())
        os.close(self._to)
        os.close(self._from)
        return int(self._control.recv(64))
