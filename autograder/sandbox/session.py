"""The judge's side: calls a student's functions, and survives whatever they do."""

import inspect
import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from autograder.sandbox import limits
from autograder.sandbox.answering import TooLarge, answer_for, framed
from autograder.sandbox.launch import Launcher, Process
from autograder.sandbox.messages import (
    HEADER_BYTES,
    MAX_MESSAGE_BYTES,
    Ask,
    Calls,
    Edit,
    Error,
    Load,
    Loaded,
    Problem,
    Program,
    Reply,
    Running,
    ToJudge,
    WhichEdit,
    frame,
)

_StandIns = Mapping[str, Callable[..., Any]]

_LOAD_ATTEMPTS = 10
_START_SECONDS = 120
_QUICK_LOAD_SECONDS = 1
_TOO_SLOW = Error("Timeout", "It took too long, so it was stopped.", stopped="time")
_GARBLED = Error("Stopped", "It interfered with the checker, so it was stopped.", stopped="death")
_CANNOT_ANSWER = frame(Reply(error=Error("Error", "cannot work with what it was given here")))
# The worker then tries the student's own function, unless that has had to be stopped.
_DO_NOT_TRY = frame(
    Reply(error=Error("Error", "cannot work with what it was given here", stopped="time"))
)
_decoder = msgspec.msgpack.Decoder(ToJudge)


@dataclass(frozen=True)
class Way:
    """How a function is called, where that is not just as the student wrote it. See `Calls`."""

    stand_ins: _StandIns = field(default_factory=dict)
    usual_types: tuple[str, ...] = ()
    edits: dict[str, int] = field(default_factory=dict)
    steps: int | None = None
    whole: tuple[str, ...] = ()
    reference: Program | None = None  # Answers the calls that are too large for the judge itself.


class WorkerDidNotStart(RuntimeError):
    """Our fault or the machine's, since no student code had run."""


class _Stopped(Exception):
    def __init__(self, error: Error) -> None:
        self.error = error


class Session:
    """One submission. A worker that hangs or dies is replaced for the next call."""

    def __init__(self, launch: Launcher, program: Program) -> None:
        self._launch, self._program = launch, program
        self._process: Process | None = None
        self._skipped: list[Error] = []
        self._had_to_stop: set[str] = set()
        self._reference: Session | None = None
        self.seconds = 0.0
        self._last_second: float = limits.SUBMISSION_SECONDS
        # The stand-ins that the latest `call` used, and those that could not always answer.
        self.asked: set[str] = set()
        self.unanswered: set[str] = set()

    def __enter__(self) -> Self:
        try:
            loaded = self._start()
        except BaseException:
            self._stop()
            raise
        self._loads_quickly = self.seconds < _QUICK_LOAD_SECONDS
        # The worker knows what a skipped statement defines, and we know why it was stopped.
        why = {error.lines: error for error in self._skipped}
        problems = (replace(p, error=why.get(p.error.lines, p.error)) for p in loaded.problems)
        self.loaded = replace(loaded, problems=tuple(problems))
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()
        if self._reference:
            self._reference._stop()

    def call(self, function: str, arguments: Sequence[bytes], way: Way) -> list[Reply]:
        """One reply for each call. If the worker is stopped, every later call shares that error."""
        replies: list[Reply] = []
        self.asked, self.unanswered = set(), set()
        try:
            names = {name: _parameters(f) for name, f in way.stand_ins.items()}
            request = Calls(
                function, (*arguments,), names, way.usual_types, way.edits, way.steps, way.whole
            )
            process = self._send(request)
            end = self.seconds + limits.FUNCTION_SECONDS
            while len(replies) < len(arguments):
                deadline = min(end, self.seconds + limits.CALL_SECONDS)
                while isinstance(message := self._receive(deadline), Ask):
                    process.write(self._answer(message, way))
                if not isinstance(message, Reply):
                    raise _Stopped(_GARBLED)
                replies.append(message)
        except _Stopped as stopped:
            self._stop()
            self._had_to_stop.add(function)
            replies += [Reply(error=stopped.error)] * (len(arguments) - len(replies))
        return replies

    def edit(self, function: str, number: int) -> Edit:
        try:
            self._send(WhichEdit(function, number))
            if isinstance(message := self._receive(self.seconds + limits.CALL_SECONDS), Edit):
                return message
        except _Stopped:
            pass
        self._stop()
        return Edit(0)

    @contextmanager
    def experimenting(self) -> Iterator[None]:
        """Calls that only look for a cause have their own time, and leave no trace."""
        seconds, had_to_stop = self.seconds, set(self._had_to_stop)
        self._last_second = seconds + limits.FUNCTION_SECONDS
        yield
        self.forget()
        self.seconds, self._had_to_stop = seconds, had_to_stop
        self._last_second = limits.SUBMISSION_SECONDS

    def forget(self) -> None:
        """Run the file afresh, so that its caches hold nothing from earlier calls."""
        if self._process and self._loads_quickly:
            self._load()

    def _send(self, request: Calls | WhichEdit) -> Process:
        if self.seconds > self._last_second:
            raise _Stopped(_TOO_SLOW)
        if self._process is None:
            self._start()
        if self._process is None:
            raise _Stopped(self._skipped[-1])
        self._process.write(frame(request))
        return self._process

    def _start(self) -> Loaded:
        """Load the file. A top-level statement that stops the worker is left out next time."""
        while len(self._skipped) < _LOAD_ATTEMPTS:
            self._process, self._buffer = self._launch(self._program), bytearray()
            self._stopwatch = limits.Stopwatch(self._process.pid)
            self._greet()
            if isinstance(outcome := self._load(), Loaded):
                return outcome
            self._skipped.append(outcome)
            if self._skipped.count(outcome) > 1:
                break
        return Loaded(problems=(Problem(self._skipped[-1], self._program.functions, 1, 1),))

    def _load(self) -> Loaded | Error:
        assert self._process
        skip = tuple(error.lines[0] for error in self._skipped)
        self._process.write(frame(Load(self._program, skip)))
        line, end = 1, self.seconds + limits.FUNCTION_SECONDS
        try:
            while isinstance(
                message := self._receive(min(end, self.seconds + limits.CALL_SECONDS)), Running
            ):
                line = message.line
            if isinstance(message, Loaded):
                return message
            raise _Stopped(_GARBLED)
        except _Stopped as stopped:
            self._stop()
            return replace(stopped.error, lines=(line,))

    def _greet(self) -> None:
        """Wait for the worker's first word. Starting Python is not the student's time."""
        before = self.seconds
        try:
            self._receive(before + _START_SECONDS)
        except _Stopped as stopped:
            raise WorkerDidNotStart(stopped.error.text) from None
        self.seconds = before

    def _receive(self, deadline: float) -> ToJudge:
        assert self._process
        while True:
            size = int.from_bytes(self._buffer[:HEADER_BYTES], "big")
            if size > MAX_MESSAGE_BYTES:
                raise _Stopped(_GARBLED)
            if len(self._buffer) >= HEADER_BYTES + size:
                break
            chunk = self._process.read()
            if chunk == b"":
                raise _Stopped(_death(self._stop()))
            self._buffer += chunk or b""
            if lap := self._stopwatch.lap():
                self.seconds += lap
                if self.seconds > deadline:
                    raise _Stopped(_TOO_SLOW)
                if len(os.listdir(self._process.scratch)) > limits.SCRATCH_FILES:  # noqa: PTH208
                    raise _Stopped(Error("Stopped", "It made too many files.", stopped="death"))
        body = self._buffer[HEADER_BYTES : HEADER_BYTES + size]
        del self._buffer[: HEADER_BYTES + size]
        try:
            message: ToJudge = _decoder.decode(body)
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
            raise _Stopped(_GARBLED) from None
        if isinstance(message, Reply) and message.error and message.error.stopped:
            raise _Stopped(message.error)
        return message

    def _answer(self, ask: Ask, way: Way) -> bytes:
        # A worker must wait for each answer. Otherwise unread ones could pile up here.
        if self._buffer or ask.function not in way.stand_ins:
            raise _Stopped(_GARBLED)
        self.asked.add(ask.function)
        function, as_numbers = way.stand_ins[ask.function], ask.function not in way.whole
        try:
            answer = answer_for(function, ask.arguments, as_numbers)
        except TooLarge:
            answer = self._ask_the_reference(function.__name__, ask.arguments, way, as_numbers)
        if answer:
            return answer
        self.unanswered.add(ask.function)
        return _DO_NOT_TRY if ask.function in self._had_to_stop else _CANNOT_ANSWER

    def _ask_the_reference(
        self, name: str, arguments: bytes, way: Way, as_numbers: bool
    ) -> bytes | None:
        """In a worker of its own, under the same limits. Once it has been stopped, it is let be."""
        if not way.reference or (self._reference and self._reference._had_to_stop):
            return None
        self._reference = self._reference or Session(self._launch, way.reference).__enter__()
        (reply,) = self._reference.call(name, [arguments], Way(whole=() if as_numbers else (name,)))
        return None if reply.error else framed(reply.value)

    def _stop(self) -> int:
        process, self._process = self._process, None
        return process.stop() if process else 0


@cache
def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _death(status: int) -> Error:
    cause = (signal.strsignal(-status) or "a signal") if status < 0 else f"exit status {status}"
    return Error("Stopped", f"Python itself stopped while running it ({cause}).", stopped="death")
