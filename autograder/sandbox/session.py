"""The judge's side: calls a student's functions, and survives whatever they do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from msgspec.structs import replace

from autograder.sandbox import limits
from autograder.sandbox.connection import GARBLED, TOO_SLOW, Connection, Stopped
from autograder.sandbox.conversions import like
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import (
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
    WhichEdit,
)
from autograder.sandbox.values import is_plain, pack, unpack

_MOST_SKIPPED = 30
_REMEMBERED_BYTES = 3_000_000
_GAVE_UP = Error(
    "Stopped",
    "Too many lines outside your functions had to be stopped, so the file was not run.",
    stopped="death",
)
_CANNOT_ANSWER = Error("Error", "cannot work with what it was given here")


@dataclass(frozen=True)
class StandIn:
    """A function of the reference, which answers in place of one of a student's."""

    function: str
    parameters: tuple[str, ...]
    usual_arguments: tuple[Any, ...] = ()  # A student's are converted to the types of these.
    # A class works on the same frozen inputs, so it asks the same small questions again and again.
    remembered: dict[tuple[bytes, int | None], bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Way:
    """How a function is called, where that is not just as the student wrote it. See `Calls`."""

    stand_ins: Mapping[str, StandIn] = field(default_factory=dict)
    in_our_types: bool = False
    edit: WhichEdit | None = None
    steps: int | None = None


class Session:
    """One submission. A worker that hangs or dies is replaced for the next call."""

    def __init__(
        self, launch: Launcher, program: Program, reference: Program | None = None
    ) -> None:
        """The reference answers for stand-ins, in a worker of its own."""
        self._launch, self._program = launch, program
        self._connection: Connection | None = None
        self._skipped: list[Problem] = []
        self._is_stale = False
        self._stopwatch = limits.Stopwatch()
        self._last_second: float = limits.SUBMISSION_SECONDS
        self._reference = reference and Session(launch, reference)
        if self._reference:  # A stand-in's time is its caller's, as it would be in Python.
            self._reference._stopwatch = self._stopwatch
        self.stops: dict[str, Error] = {}  # Why each function last had to be stopped.
        # The stand-ins that the latest `call` used, and those that could not always answer.
        self.asked: set[str] = set()
        self.unanswered: set[str] = set()

    def __enter__(self) -> Self:
        try:
            self.loaded = self._start()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()
        if self._reference:
            self._reference._stop()

    @property
    def seconds(self) -> float:
        """The time that the student's code has taken so far."""
        return self._stopwatch.seconds

    @property
    def is_out_of_time(self) -> bool:
        return self.seconds > self._last_second

    def call(self, function: str, arguments: Sequence[bytes], way: Way) -> list[Reply]:
        """Returns a reply for each call. If the worker is stopped, later calls share that error."""
        replies: list[Reply] = []
        self.asked, self.unanswered = set(), set()
        names = {name: stand_in.parameters for name, stand_in in way.stand_ins.items()}
        # Nobody waits twice for one endless loop, or for long on a call of few steps.
        is_short = self.stops.get(function) == TOO_SLOW or way.steps == limits.FEW_STEPS
        patience = limits.SHORT_SECONDS if is_short else limits.CALL_SECONDS
        try:
            connection = self._connected()
            connection.send(
                Calls(function, (*arguments,), names, way.in_our_types, way.edit, way.steps)
            )
            end = self._stopwatch.read() + limits.FUNCTION_SECONDS
            deadline = self.seconds + limits.CALL_SECONDS
            while len(replies) < len(arguments):
                message = connection.receive(min(end, deadline, self.seconds + patience))
                if isinstance(message, Reply):
                    replies.append(message)
                    deadline = self.seconds + limits.CALL_SECONDS
                # A worker must wait for each answer. Otherwise unread ones could pile up here.
                elif isinstance(message, Ask) and not connection.has_unread:
                    connection.send(self._answer(message, way))
                else:
                    raise Stopped(GARBLED)
        except Stopped as stopped:
            self._stop()
            self.stops[function] = stopped.error
            replies += [Reply(error=stopped.error)] * (len(arguments) - len(replies))
        return replies

    def edit(self, function: str, number: int) -> Edit:
        try:
            connection = self._connected()
            connection.send(WhichEdit(function, number))
            if isinstance(message := connection.receive(self.seconds + limits.CALL_SECONDS), Edit):
                return message
        except Stopped:
            pass
        self._stop()
        return Edit(0)

    @contextmanager
    def experimenting(self) -> Iterator[None]:
        """Calls that only look for a cause have their own time, and leave no trace."""
        seconds, stops = self.seconds, dict(self.stops)
        self._last_second = seconds + limits.SEARCH_SECONDS
        yield
        self.forget()
        self._stopwatch.seconds, self.stops = seconds, stops
        self._last_second = limits.SUBMISSION_SECONDS

    def forget(self) -> None:
        """Has the file run afresh before the next call, so that its caches hold nothing."""
        self._is_stale = True

    def _connected(self) -> Connection:
        if self.is_out_of_time:
            raise Stopped(TOO_SLOW)
        if self._connection and self._is_stale:
            self._load(self._connection)
        if not self._connection:
            self._start()
        if not self._connection:
            raise Stopped(self._skipped[-1].error)
        return self._connection

    def _start(self) -> Loaded:
        """Loads the file. A top-level statement that stops the worker is left out next time."""
        while len(self._skipped) < _MOST_SKIPPED and len(set(self._skipped)) == len(self._skipped):
            self._connection = Connection(self._launch(self._program), self._stopwatch)
            if isinstance(outcome := self._load(self._connection), Loaded):
                return outcome
            self._skipped.append(outcome)
        last = self._skipped[-1]
        return Loaded(problems=(replace(last, error=_GAVE_UP, names=self._program.functions),))

    def _load(self, connection: Connection) -> Loaded | Problem:
        connection.send(Load(self._program, (*self._skipped,)))
        self._is_stale = False
        running, end = Running(1), self._stopwatch.read() + limits.FUNCTION_SECONDS
        try:
            while True:
                patience = limits.SHORT_SECONDS if running.is_scratch else limits.CALL_SECONDS
                message = connection.receive(min(end, self.seconds + patience))
                if isinstance(message, Loaded):
                    return message
                if not isinstance(message, Running):
                    raise Stopped(GARBLED)
                running = message
        except Stopped as stopped:
            self._stop()
            error = replace(stopped.error, lines=(running.line,))
            return Problem(error, (), running.line, running.line, running.module)

    def _answer(self, ask: Ask, way: Way) -> Reply:
        if ask.function not in way.stand_ins:
            raise Stopped(GARBLED)
        self.asked.add(ask.function)
        if value := self._from_the_reference(way.stand_ins[ask.function], ask.arguments, way):
            return Reply(value)
        self.unanswered.add(ask.function)
        # The worker then tries the student's own function, unless that has had to be stopped.
        stopped = self.stops[ask.function].stopped if ask.function in self.stops else None
        return Reply(error=replace(_CANNOT_ANSWER, stopped=stopped))

    def _from_the_reference(self, stand_in: StandIn, arguments: bytes, way: Way) -> bytes | None:
        """Returns the packed result. An error is never passed on: it could quote the solution."""
        steps = limits.AUTHORS_STEPS if way.steps else None
        if not self._reference:
            return None
        if value := stand_in.remembered.get((arguments, steps)):
            return value
        if not is_plain(arguments) or type(given := unpack(arguments)) is not tuple:
            return None
        call = pack(like(stand_in.usual_arguments, given))  # Never the worker's own bytes.
        (reply,) = self._reference.call(stand_in.function, [call], Way(steps=steps))
        if reply.error or not is_plain(reply.value):
            return None
        # The longer an answer is, the sooner there is no room for it.
        if len(stand_in.remembered) * (100 + len(arguments + reply.value)) < _REMEMBERED_BYTES:
            stand_in.remembered[arguments, steps] = reply.value
        return reply.value

    def _stop(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
