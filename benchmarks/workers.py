"""Measures the CPU time of one student's workers, beside that of the student's own code."""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.made_up import write_class
from autograder.hints.explain import explain
from autograder.marking.mark import mark
from autograder.model.release import Release, open_release
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.submission.files import read_submission
from benchmarks.costs import floor

CLASS_SIZE = 200


def cpu_seconds(release: Release, folders: list[Path]) -> tuple[float, float]:
    """Returns the time of the fork server with its workers, and that of the judge."""

    def of_children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    children, judge = of_children(), time.process_time()
    with best_launcher(release.program()) as launch:
        for folder in folders:
            mark(release, read_submission(folder, release), launch, explain=explain)
    return of_children() - children, time.process_time() - judge


def main() -> None:
    release = open_release(Path(sys.argv[1]))
    with TemporaryDirectory() as name:
        write_class(release, Path(name), CLASS_SIZE, accidents=False)
        folders = sorted(Path(name).iterdir())
        start, _ = cpu_seconds(release, folders[:1])
        workers, judge = cpu_seconds(release, folders)
        own = floor(release, Path(name))
    each = (workers - start) / (CLASS_SIZE - 1)
    print(f"Starting the fork server, with one student: {1000 * start:.0f} ms")
    print(f"For each further student, the workers: {1000 * each:.1f} ms")
    print(f"Of which their own code, called bare: {1000 * own:.1f} ms")
    print(f"The judge: {1000 * judge / CLASS_SIZE:.1f} ms")


if __name__ == "__main__":
    main()
