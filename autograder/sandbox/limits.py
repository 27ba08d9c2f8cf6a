"""Limits on a worker's time and memory."""

import ctypes
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

CALL_SECONDS = 3
FUNCTION_SECONDS = 20
SUBMISSION_SECONDS = 120
AUTHORS_STEPS = 500_000
MEMORY_MB = 256
FILE_MB = 4
SCRATCH_FILES = 100
TICK_SECONDS = 0.2
# However busy the machine is, a second on the wall counts for at least this much.
_LEAST_SHARE = 0.02
_PR_SET_PDEATHSIG = 1


class Stopwatch:
    """Counts a worker's own time, running or asleep, but not its time queueing for a core."""

    def __init__(self, pid: int) -> None:
        self._files = [Path(f"/proc/{who}/schedstat") for who in (pid, "thread-self")]
        self._last = time.monotonic()
        self._queued = self._read_queued()

    def lap(self) -> float:
        """Own seconds since the last lap that counted; 0 until a tick has passed."""
        wall = time.monotonic() - self._last
        if wall < TICK_SECONDS:
            return 0
        queued = self._read_queued()
        own = max(wall - max(queued - self._queued, 0), wall * _LEAST_SHARE)
        self._last, self._queued = time.monotonic(), queued
        return min(own, 2 * TICK_SECONDS)  # A longer gap means that the judge was held up.

    def _read_queued(self) -> float:
        try:
            return sum(int(file.read_bytes().split()[1]) for file in self._files) / 1e9
        except OSError:
            return 0  # Only Linux keeps this figure.


class TooManySteps(BaseException):
    """Not an Exception, so that the code's own `except` does not catch it."""


@contextmanager
def at_most(steps: int, counts: Callable[[str], bool]) -> Iterator[None]:
    """Stop after so many lines, of the files that count. Unlike a clock, that never varies."""

    def count(frame: FrameType, event: str, value: object) -> Any:
        nonlocal steps
        steps -= 1
        if steps < 0:
            raise TooManySteps
        return count

    def enter(frame: FrameType, event: str, value: object) -> Any:
        return count(frame, event, value) if counts(frame.f_code.co_filename) else None

    before = sys.gettrace()
    sys.settrace(enter)
    try:
        yield
    finally:
        sys.settrace(before)


def bounded() -> AbstractContextManager[None]:
    """For an author's code in the judge, which may loop for ever on a student's arguments."""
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


def address_space() -> int:
    """The bytes that this process has mapped, on Linux."""
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * os.sysconf("SC_PAGE_SIZE")


def limit_this_process(mapped: int) -> None:
    """Cap memory and files, and die with the parent. Elsewhere than Linux, only time is limited."""
    if sys.platform == "linux":
        import resource

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, limit in (
            (resource.RLIMIT_AS, mapped + MEMORY_MB * 2**20),
            (resource.RLIMIT_FSIZE, FILE_MB * 2**20),
            (resource.RLIMIT_CPU, 2 * SUBMISSION_SECONDS),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            allowed = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
            resource.setrlimit(kind, (allowed, allowed))
