"""Limits on a worker's time and memory."""

import ctypes
import opcode
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

CALL_SECONDS = 3
SHORT_SECONDS = 0.5  # For scratch work, and for a function that has already been stopped.
FUNCTION_SECONDS = 20
SUBMISSION_SECONDS = 120
SEARCH_SECONDS = 30  # For the slip in one function. Past this, its mark is pending.
FEW_STEPS = 20_000  # In the first call of an edit. Most fail at once, and some by never ending.
AUTHORS_STEPS = 500_000
MEMORY_MB = 256
FILE_MB = 4
SCRATCH_FILES = 100
TICK_SECONDS = 0.2
# However busy the machine is, a second on the wall counts for at least this much.
_LEAST_SHARE = 0.02
_PR_SET_PDEATHSIG = 1
_JUMP_TO_ITSELF = bytes([opcode.opmap["JUMP_BACKWARD"], 1])


class Stopwatch:
    """Counts the workers' own time, running or asleep, but not their time queueing for a core."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._last = time.monotonic()
        self._queued = _queued_seconds(["thread-self"])

    def watch(self, pid: int) -> None:
        self._queued |= _queued_seconds([str(pid)])

    def read(self) -> float:
        """Returns the seconds so far, which grow a tick at a time."""
        wall = time.monotonic() - self._last
        if wall >= TICK_SECONDS:
            queued = _queued_seconds(self._queued)
            waited = sum(queued[process] - self._queued[process] for process in queued)
            own = max(wall - max(waited, 0), wall * _LEAST_SHARE)
            self._last, self._queued = time.monotonic(), queued
            self.seconds += min(own, 2 * TICK_SECONDS)  # Longer means that the judge was held up.
        return self.seconds


def _queued_seconds(processes: Iterable[str]) -> dict[str, float]:
    found = {}
    for process in processes:
        with suppress(OSError):  # It has ended, or this is not Linux.
            found[process] = int(Path(f"/proc/{process}/schedstat").read_bytes().split()[1]) / 1e9
    return found


class TooManySteps(BaseException):
    """Not an Exception, so that the code's own `except` does not catch it."""


@contextmanager
def tracing(function: Callable[[FrameType, str, object], Any] | None) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(function or before)
    try:
        yield
    finally:
        sys.settrace(before)


def at_most(steps: int, counts: Callable[[str], bool]) -> AbstractContextManager[None]:
    """Stops after so many lines, of the files that count. Unlike a clock, that never varies."""

    def count(frame: FrameType, event: str, value: object) -> Any:
        nonlocal steps
        steps -= 1
        if steps < 0:
            raise TooManySteps
        return count

    def enter(frame: FrameType, event: str, value: object) -> Any:
        if not counts(frame.f_code.co_filename):
            return None
        # Python 3.11 reports no line for a loop that has nothing in it.
        frame.f_trace_opcodes = _JUMP_TO_ITSELF in frame.f_code.co_code
        return count(frame, event, value)

    return tracing(enter)


def bounded() -> AbstractContextManager[None]:
    """For an author's code in the judge, such as a known mistake, which may never end."""
    return at_most(AUTHORS_STEPS, lambda file: "numpy" not in file)


@contextmanager
def within_reason() -> Iterator[None]:
    """For a reference at release, which a worker would have stopped. Windows has no such timer."""

    def stop(signal_number: int, frame: FrameType | None) -> None:
        raise TimeoutError(f"it was still running, and a call may take only {CALL_SECONDS} seconds")

    if sys.platform == "win32":
        yield
        return
    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, 2 * CALL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def limiter(largest_file: int = 0) -> Callable[[], None]:
    """Returns a function that caps this process or a fork of it, and ends it with its parent.

    Elsewhere than Linux, only time is limited.
    """
    if sys.platform != "linux":
        return lambda: None
    import resource

    mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    prctl = ctypes.CDLL(None).prctl
    caps = {
        resource.RLIMIT_AS: mapped + MEMORY_MB * 2**20,
        resource.RLIMIT_FSIZE: max(FILE_MB * 2**20, largest_file),
        resource.RLIMIT_CPU: 2 * SUBMISSION_SECONDS,
        resource.RLIMIT_NOFILE: SCRATCH_FILES + 32,
        resource.RLIMIT_CORE: 0,
    }

    def limit() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, cap in caps.items():
            hard = resource.getrlimit(kind)[1]
            allowed = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
            resource.setrlimit(kind, (allowed, allowed))

    return limit
