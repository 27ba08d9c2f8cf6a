"""What a command costs in time and memory, and what the same code would cost with no marking."""

import contextlib
import io
import subprocess
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.definitions import Function
from autograder.model.release import Release
from autograder.sandbox.values import unpack_call
from benchmarks import peers


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Peaks, summed over all of its processes. The first counts a shared page once for each.
    resident_mb: float
    proportional_mb: float


def cost(*command: object, cwd: Path) -> Cost:
    start, resident, proportional, samples = time.perf_counter(), 0, 0, 0
    environment = peers.environment(cwd, Path(sys.executable))
    del environment["PYTHONPYCACHEPREFIX"]
    process = psutil.Popen(
        [*map(str, command)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(0.1):
                raise SystemExit(f"Failed: {command}\n{process.stderr.read().decode()}")
            return Cost(time.perf_counter() - start, resident / 1e6, proportional / 1e6)
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            resident = max(resident, sum(member.memory_info().rss for member in family))
            if (samples := samples + 1) % 10 == 0:  # This figure is slow to read.
                shares = (member.memory_full_info().pss for member in family)
                proportional = max(proportional, sum(shares))


def calls_of(release: Release) -> list[tuple[str, bytes]]:
    """Every call that each submission gets at least."""
    return list(
        dict.fromkeys(
            (exercise.name, call)
            for exercise in release.frozen.exercises
            for check in exercise.checks
            for case in check.public + check.hidden
            for call in case.calls
        )
    )


def floor(release: Release, submissions: Path) -> float:
    """Seconds for each submission to be loaded and called bare, on one core, with no marking."""
    total, paths = 0.0, sorted(submissions.glob("*/knn.py"))
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for path in paths:
            calls = [(name, unpack_call(call)) for name, call in calls_of(release)]
            start = time.perf_counter()
            functions: dict[str, Function] = {}
            exec(path.read_text(encoding="utf-8"), functions)
            for name, arguments in calls:
                with contextlib.suppress(Exception):
                    functions[name](*arguments)
            total += time.perf_counter() - start
    return total / len(paths)
