"""The judge's line to one worker: whole messages, by a deadline, or the reason why not."""

import signal

import msgspec

from autograder.sandbox.launch import Process
from autograder.sandbox.limits import Stopwatch
from autograder.sandbox.messages import (
    HEADER_BYTES,
    MAX_MESSAGE_BYTES,
    Error,
    Reply,
    ToJudge,
    ToWorker,
    frame,
)

TOO_SLOW = Error("Timeout", "It took too long, so it was stopped.", stopped="time")
GARBLED = Error("Stopped", "It interfered with the checker, so it was stopped.", stopped="death")
_START_SECONDS = 120
_decoder = msgspec.msgpack.Decoder(ToJudge)


class WorkerDidNotStart(RuntimeError):
    """Our fault or the machine's, since no student code had run."""


class Stopped(Exception):
    """The worker cannot go on."""

    def __init__(self, error: Error) -> None:
        self.error = error


class Connection:
    def __init__(self, process: Process, stopwatch: Stopwatch) -> None:
        """Waits for the worker's first word. Starting Python is not the student's time."""
        self._process, self._stopwatch, self._buffer = process, stopwatch, bytearray()
        self._status: int | None = None
        before = stopwatch.seconds
        stopwatch.watch(process.pid)
        try:
            self.receive(before + _START_SECONDS)
        except Stopped as stopped:
            self.close()
            raise WorkerDidNotStart(stopped.error.text) from None
        stopwatch.seconds = before

    @property
    def has_unread(self) -> bool:
        return bool(self._buffer)

    def send(self, message: ToWorker) -> None:
        self._process.write(frame(message))

    def receive(self, deadline: float) -> ToJudge:
        """Returns the next message. The deadline is by the stopwatch."""
        while len(self._buffer) < (end := HEADER_BYTES + self._size()):
            if self._stopwatch.read() > deadline:
                raise Stopped(TOO_SLOW)
            chunk = self._process.read()
            if chunk == b"":
                raise Stopped(_death(self.close()))
            self._buffer += chunk or b""
        try:
            message: ToJudge = _decoder.decode(self._buffer[HEADER_BYTES:end])
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
            raise Stopped(GARBLED) from None
        del self._buffer[:end]
        if isinstance(message, Reply) and message.error and message.error.stopped:
            raise Stopped(message.error)
        return message

    def close(self) -> int:
        """Stops the worker, and returns its exit status."""
        if self._status is None:
            self._status = self._process.stop()
        return self._status

    def _size(self) -> int:
        size = int.from_bytes(self._buffer[:HEADER_BYTES], "big")
        if size > MAX_MESSAGE_BYTES:
            raise Stopped(GARBLED)
        return size


def _death(status: int) -> Error:
    cause = (signal.strsignal(-status) or "a signal") if status < 0 else f"exit status {status}"
    return Error("Stopped", f"Python itself stopped while running it ({cause}).", stopped="death")
