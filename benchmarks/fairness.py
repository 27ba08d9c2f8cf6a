"""Do marks depend on the seed, the Python, the processor, the number of jobs or the load?"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from autograder.course.audit import solutions, specimens
from autograder.course.load import assignment_names, course_root, load_from_course
from autograder.course.made_up import write_class
from autograder.course.release import build
from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.public import as_students_have_it
from autograder.definitions.checks import Mistake
from autograder.model.release import FILE_NAME, Release, open_release
from autograder.model.stored import as_json
from autograder.output import write
from autograder.parallel import cores, run_all
from autograder.sandbox.confinement.forkserver import best_launcher

Marks = dict[str, list[tuple[str, int]]]


def faults_with_seed(job: tuple[str, int]) -> list[str]:
    name, seed = job
    assignment = load_from_course(name)
    frozen, _ = build.draw(assignment, "verify", str(seed), pool_size=4, with_figures=False)
    staff = Release(frozen, assignment)
    with best_launcher(staff.program()) as launch:
        both = solutions.Bench(staff, launch), solutions.Bench(as_students_have_it(staff), launch)
        faults = [
            *solutions.right_solution_faults(*both),
            *solutions.no_work_faults(both[0]),
            *solutions.mistake_faults(*both, with_callers=False),
        ]
    with TemporaryDirectory() as temporary:  # No seed may be refused for a leak that is not one.
        path = Path(temporary, FILE_NAME)
        write(path, as_json(both[1].release.frozen))
        refuse_leaks({f"{name}, seed {seed}": path}, assignment, frozen)
    return [f"{name}, seed {seed}: {fault}" for fault in faults]


def without_wide_instructions() -> dict[str, str]:
    """Settings that turn off NumPy's AVX2 and AVX-512 paths, and those of its BLAS."""
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    blas = {"OPENBLAS_CORETYPE": "Nehalem"} if os.uname().machine == "x86_64" else {}
    return {"NPY_DISABLE_CPU_FEATURES": " ".join(found), **blas}


@contextmanager
def busy_machine() -> Iterator[None]:
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 600: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(3 * cores())]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def marks(folder: Path, *options: str, python: str = sys.executable, **settings: str) -> Marks:
    with TemporaryDirectory() as out:
        command = [python, "-m", "autograder", "grade", "release", "class", "--out", out, *options]
        subprocess.run(
            command, cwd=folder, env=os.environ | settings, check=True, capture_output=True
        )
        results = [json.loads(p.read_bytes()) for p in Path(out).glob("students/*/result.json")]
    return {r["student"]: [(item["id"], item["score"]) for item in r["items"]] for r in results}


def differences_between_machines(name: str, pythons: list[str]) -> Iterator[str]:
    with TemporaryDirectory() as temporary:
        folder, assignment = Path(temporary), load_from_course(name)
        build.release(assignment, "fairness", folder / "release")
        write_class(open_release(folder / "release"), folder / "class", 30)
        for number, mistake in enumerate(assignment.declared(Mistake)):
            source = specimens.with_mistake(assignment, assignment.reference(), mistake)
            write(folder / "class" / f"{number}_{mistake.function.__name__}" / f"{name}.py", source)
        usual = marks(folder)
        runs = {
            "one job": marks(folder, "--jobs", "1"),
            "no AVX2": marks(folder, python=sys.executable, **without_wide_instructions()),
            **{Path(p).parents[1].name: marks(folder, python=p) for p in pythons},
        }
        with busy_machine():
            runs["a busy machine"] = marks(folder)
    print(f"{name}: marked {len(usual)} submissions as usual, and with {', '.join(runs)}")
    for way, found in runs.items():
        for student in usual:
            if found[student] != usual[student]:
                yield f"{name}, {way}: {student}: {set(found[student]) ^ set(usual[student])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["seeds", "machines"])
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--python", action="append", default=[], help="one with this package")
    parser.add_argument("--only", help="one assignment")
    options = parser.parse_args()
    names = [options.only] if options.only else assignment_names(course_root())
    if options.what == "seeds":
        jobs = [(name, seed) for seed in range(options.seeds) for name in names]
        faults = (fault for found in run_all(faults_with_seed, jobs) for fault in found)
    else:
        pythons = [str(Path(python).absolute()) for python in options.python]
        faults = (fault for name in names for fault in differences_between_machines(name, pythons))
    count = 0
    for count, fault in enumerate(faults, 1):
        print(f"{count}. {fault}", flush=True)
    print(f"{options.what}: {count} faults in {', '.join(names)}")
    sys.exit(bool(count))


if __name__ == "__main__":
    main()
