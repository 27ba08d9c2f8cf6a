"""Times a mixed class beside nbgrader, Otter and the floor, in one run."""

import argparse
import contextlib
import io
import platform
import shutil
import statistics
import subprocess
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from autograder.course.made_up import write_class
from autograder.course.solution import write_solution
from autograder.model.release import Release, open_release
from autograder.parallel import cores
from autograder.sandbox.values import unpack
from benchmarks import peers

AUTOGRADER = (sys.executable, "-m", "autograder")


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Peaks, summed over all of its processes. The first counts a shared page once for each.
    resident_mb: float
    proportional_mb: float


def cost(*command: object, cwd: Path) -> Cost:
    start, resident, proportional, samples = time.perf_counter(), 0, 0, 0
    nowhere = subprocess.DEVNULL
    environment = peers.environment(cwd, Path(sys.executable))
    del environment["PYTHONPYCACHEPREFIX"]
    process = psutil.Popen(
        [*map(str, command)], cwd=cwd, env=environment, stdout=nowhere, stderr=nowhere
    )
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(0.25):
                raise SystemExit(f"Failed: {command}")
            return Cost(time.perf_counter() - start, resident / 1e6, proportional / 1e6)
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            resident = max(resident, sum(member.memory_info().rss for member in family))
            if (samples := samples + 1) % 4 == 0:  # This figure is slow to read.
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
            calls = [(name, unpack(call)) for name, call in calls_of(release)]
            start = time.perf_counter()
            functions: dict[str, Any] = {}
            exec(path.read_text(encoding="utf-8"), functions)
            for name, arguments in calls:
                with contextlib.suppress(Exception):
                    functions[name](*arguments)
            total += time.perf_counter() - start
    return total / len(paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otter-python", type=Path, required=True)
    otter_python = parser.parse_args().otter_python.absolute()
    print(f"Python {platform.python_version()}, {cores()} cores")
    with TemporaryDirectory() as name:
        root = Path(name).resolve()
        for assignment in ("knn", "pca", "limits"):
            made = cost(
                *AUTOGRADER, "release", assignment, "--term", "t", "--out", assignment, cwd=root
            )
            release = open_release(root / assignment)
            student = shutil.copytree(root / assignment / "student", root / f"{assignment}-student")
            write_solution(release, student)
            checks = [peers.run([sys.executable, "check.py"], student, {}) for _ in range(6)]
            print(
                f"{assignment}: release {made.seconds:.1f} s; {len(calls_of(release))} calls; "
                f"check.py {statistics.median(checks[1:]):.2f} s (first run {checks[0]:.2f} s)"
            )

        release, ours = open_release(root / "knn"), {}
        for size in (200, 2000):
            write_class(release, root / f"class-{size}", size, accidents=False)
            ours[size] = cost(
                *AUTOGRADER, "grade", "knn", f"class-{size}", "--out", f"m{size}", cwd=root
            )
            print(
                f"grade, {size}: {ours[size].seconds:.1f} s, "
                f"{1000 * ours[size].seconds / size:.1f} ms each, "
                f"RSS {ours[size].resident_mb:.0f} MB, PSS {ours[size].proportional_mb:.0f} MB"
            )
        with (root / "m200/overrides.csv").open("a") as overrides:
            overrides.write("made-up-01,B1,0.5,A made-up decision\n")
        again = [*AUTOGRADER, "grade", "knn", "class-200", "--out", "m200"]
        seconds = cost(*again, cwd=root).seconds
        print(
            f"after one decision: {seconds:.2f} s, {ours[200].seconds / seconds:.1f} times as fast"
        )
        each, bare = ours[200].seconds / 200, floor(release, root / "class-200")
        print(
            f"floor: {1000 * bare:.1f} ms each on one core; we take "
            f"{each * cores() / bare:.1f} times that"
        )
        here = peers.environment(root, Path(sys.executable))
        for peer, seconds in (
            ("nbgrader", peers.time_nbgrader(root / "nbgrader", 20, here)),
            ("Otter", peers.time_otter(root / "otter", 5, peers.environment(root, otter_python))),
        ):
            print(
                f"{peer}: {1000 * seconds:.0f} ms each; we mark {seconds / each:.1f} times as many"
            )


if __name__ == "__main__":
    main()
