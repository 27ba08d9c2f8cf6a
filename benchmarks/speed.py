"""Times every command that people wait for, beside nbgrader and Otter, in one run."""

import argparse
import platform
import shutil
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.audit.specimens import with_body
from autograder.course.made_up import write_class
from autograder.course.own_copy import make_copy
from autograder.course.release.notebook import Work, notebook
from autograder.course.solution import write_solution
from autograder.model.release import Release, open_release
from autograder.output import write
from autograder.parallel import cores
from autograder.submission.answer_file import read_answers
from benchmarks import peers
from benchmarks.costs import Cost, calls_of, cost, floor

NAMES = ("knn", "pca", "limits")
NOTEBOOKS = 20


def row(what: str, figure: str, note: str = "") -> None:
    print(f"| {what} | {figure} | {note} |", flush=True)


def autograder(root: Path, *arguments: object) -> Cost:
    return cost(sys.executable, "-m", "autograder", *arguments, cwd=root)


def time_the_course(root: Path) -> None:
    for command in ("release", "verify"):
        times = []
        for name in NAMES:
            options = ("--term", "t", "--out", name) if command == "release" else ()
            times.append(f"{autograder(root, command, name, '--seed', 1, *options).seconds:.1f}")
        row(f"`{command}`", f"{', '.join(times)} s", ", ".join(NAMES))


def time_a_student(root: Path, release: Release) -> None:
    folder = shutil.copytree(root / "knn/student", root / "ann")
    write_solution(release, folder)
    commands = (["check.py"], ["-c", "import sympy"])
    # They take turns, so that both meet the same load. The first turn compiles the checker.
    turns = [
        [peers.run([sys.executable, *each], folder, {}) for each in commands] for _ in range(10)
    ]
    check, bare = map(statistics.median, zip(*turns[1:], strict=True))
    row("`python check.py`", f"{check:.2f} s", f"{check / bare:.2f} times `import sympy`")
    for script in (["-m", "pytest"], ["explore.py"], ["practice.py"]):
        row(
            f"`python {' '.join(script)}`",
            f"{peers.run([sys.executable, *script], folder, {}):.1f} s",
        )


def time_grade(root: Path, release: Release, peer_seconds: dict[str, float]) -> None:
    first = {}
    for size in (200, 2000):
        write_class(release, root / f"class-{size}", size, accidents=False)
        first[size] = taken = autograder(root, "grade", "knn", f"class-{size}", "--out", f"m{size}")
        ratios = (
            f"{each * size / taken.seconds:.0f} times {peer}" for peer, each in peer_seconds.items()
        )
        memory = f"PSS {taken.proportional_mb:.0f} MB, RSS {taken.resident_mb:.0f} MB"
        row(
            f"`grade`, {size:,} students",
            f"{taken.seconds:.1f} s",
            f"{', '.join(ratios)}; {memory}",
        )
        with (root / f"m{size}/overrides.csv").open("a") as overrides:
            overrides.write("made-up-01,B1,0.5,A made-up decision\n")
        again = autograder(root, "grade", "knn", f"class-{size}", "--out", f"m{size}").seconds
        row(
            "The same, after one decision",
            f"{again:.1f} s",
            f"{again / taken.seconds:.0%} of the first run",
        )
    bare = 200 * floor(release, root / "class-200") / cores()
    ratio = peer_seconds["nbgrader"] * 200 / bare
    note = f"{ratio:.0f} times nbgrader; {len(calls_of(release)):,} calls each"
    row("The 200's code alone, with no marking, shared among the cores", f"{bare:.1f} s", note)


def time_endless_loops(root: Path, release: Release) -> None:
    for number, exercise in enumerate(release.frozen.exercises[:10]):
        write_solution(release, folder := root / f"endless/s{number}")
        write(
            folder / "knn.py",
            with_body(release.assignment.reference(), exercise.name, "while True: pass"),
        )
    taken = autograder(root, "grade", "knn", "endless", "--out", "m-endless")
    row(
        "`grade`, ten endless loops",
        f"{taken.seconds:.1f} s",
        "3 s to stop each",
    )


def time_our_nbgrader_steps(root: Path, release: Release, plain: float) -> None:
    row("`nbgrader`", f"{autograder(root, 'nbgrader', 'knn', 'hub').seconds:.1f} s")
    hub, environment = root / "hub", peers.environment(root, Path(sys.executable))
    peers.run(["nbgrader", "generate_assignment", "knn"], hub, environment)
    for work in sorted((root / "class-200").iterdir())[:NOTEBOOKS]:
        typed = read_answers((work / "answers.txt").read_text("utf-8"), release.frozen.cell_names())
        answers = {name: entry.text for name, entry in typed.entries.items()}
        filled = Work((work / "knn.py").read_text("utf-8"), work.name, answers)
        folder = shutil.copytree(hub / "release/knn", hub / "submitted" / work.name / "knn")
        write(folder / "knn.ipynb", notebook(release, root / "knn/student", filled))
    for command in ("autograde", "generate_feedback"):
        # As for the peers, one submission goes first, to compile the bytecode.
        peers.run(["nbgrader", command, "knn", "--student", "made-up-01"], hub, environment)
        each = peers.run(["nbgrader", command, "knn", "--force"], hub, environment) / NOTEBOOKS
        note = f"{plain / each:.1f} times plain nbgrader" if command == "autograde" else ""
        row(f"`nbgrader {command}`, {NOTEBOOKS} notebooks", f"{each:.2f} s each", note)


def time_the_rest(root: Path) -> None:
    for size in (200, 2000):
        write(root / "roster.csv", "username\n" + "".join(f"s{n}\n" for n in range(size)))
        for command in (
            ("quiz", "knn", "--roster", "roster.csv", "--out", f"quiz-{size}"),
            ("gradebook", f"m{size}", "--out", f"term-{size}.csv"),
        ):
            row(f"`{command[0]}`, {size:,} students", f"{autograder(root, *command).seconds:.1f} s")
    for small in (("demo",), ("new", "own_lab"), ("init", "copy"), ("solution", "knn", "bob")):
        row(f"`{small[0]}`", f"{autograder(root, *small).seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otter-python", type=Path, required=True)
    otter_python = parser.parse_args().otter_python.absolute()
    print(
        f"Python {platform.python_version()}, {cores()} cores\n\n| What | Time | |\n|---|--:|---|"
    )
    with TemporaryDirectory() as name:
        root = Path(name).resolve()
        make_copy(root)  # `autograder nbgrader` refuses a course that other users can read.
        time_the_course(root)
        release = open_release(root / "knn")
        time_a_student(root, release)
        here, there = (
            peers.environment(root, each) for each in (Path(sys.executable), otter_python)
        )
        peer_seconds = {
            "Otter": peers.time_otter(root / "plain-otter", 5, there),
            "nbgrader": peers.time_nbgrader(root / "plain-nbgrader", NOTEBOOKS, here),
        }
        for peer, each in peer_seconds.items():
            row(f"Plain {peer}, on a smaller assignment", f"{each:.2f} s each")
        time_grade(root, release, peer_seconds)
        time_endless_loops(root, release)
        time_our_nbgrader_steps(root, release, peer_seconds["nbgrader"])
        time_the_rest(root)


if __name__ == "__main__":
    main()
