"""The `autograder` command. Each command imports what it needs, so that all of them start fast."""

import gc
import io
import os
import secrets
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from autograder import __version__
from autograder.errors import UserError

if TYPE_CHECKING:
    from autograder.reports.summary import Summary

app = typer.Typer(
    help="Release and mark assignments on k-nearest neighbours, decision trees and PCA.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
ReleaseFolder = Annotated[Path, Argument(metavar="RELEASE", help="What `release --out` made.")]
Organisation = Annotated[str, Argument(help="The GitHub organisation.")]
Prefix = Annotated[str, Argument(help="Repositories are named PREFIX-LOGIN.")]
SettingsFile = Annotated[Path | None, Option(help="In place of assignment.toml.")]
DeadlineFile = Annotated[Path | None, Option(help="The due time and the late policy, as TOML.")]


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"autograder {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


@app.command()
def release(
    name: Annotated[str, Argument(help="The assignment, such as knn.")],
    term: Annotated[str, Option(help="Such as 2027-spring.")],
    out: Annotated[Path, Option(help="A new folder, or this term's release to update.")],
    seed: Annotated[
        int | None, Option(help="For tests. By default it is fresh and secret.")
    ] = None,
    settings: SettingsFile = None,
) -> None:
    """Draw an assignment for a term."""
    from autograder.course.load import load_from_course
    from autograder.course.release import build
    from autograder.definitions.rubrics import Written

    assignment = load_from_course(name, out, settings)
    frozen = build.release(assignment, term, out, seed, _warn, settings.name if settings else "")
    print(f"Released {name} for {term} (release {frozen.id}).")
    scale = f", marked out of {frozen.out_of}" if frozen.out_of != frozen.total_points else ""
    print(f"It has {frozen.total_points} points{scale}. Its solution earns them all.")
    if assignment.declared(Written) and not assignment.settings.written:
        print("Its written questions are off. To set them, add `written = true` to its settings.")
    print(f"It was made from the course in {assignment.root}.")
    print(f"  {out / 'student'}: the template for students\n  {out / 'staff'}: keep this private")
    if seed is not None and abs(seed) < 2**64:
        print("Anyone who guesses this seed can make the keys. For a real class, leave out --seed.")


@app.command()
def solution(
    release: ReleaseFolder,
    folder: Annotated[Path, Argument(metavar="DIR", help="Its name is the student's id.")],
    notebook: Annotated[bool, Option("--notebook", help="Write a notebook.")] = False,
) -> None:
    """Write a submission that earns full marks."""
    from autograder.course.solution import write_solution
    from autograder.model.release import open_release

    write_solution(open_release(release), folder, notebook)
    print(f"Wrote a full-marks submission in {folder}.")


@app.command()
def grade(
    release: ReleaseFolder,
    submissions: Annotated[
        Path, Argument(help="A folder for each student, or the zip from Canvas or Moodle.")
    ],
    out: Annotated[Path, Option(help="A new folder, or earlier marks to update.")],
    roster: Annotated[
        Path | None,
        Option(help="A class list as CSV: your own, Canvas's export or Moodle's worksheet."),
    ] = None,
    deadline: DeadlineFile = None,
    groups: Annotated[
        Path | None, Option(help="Who works with whom, if not in the roster.")
    ] = None,
    column: Annotated[str | None, Option(help="This assignment's title in Canvas.")] = None,
    overrides: Annotated[Path | None, Option(help="By default, overrides.csv in --out.")] = None,
    prefix: Annotated[str | None, Option(help="Folders are named PREFIX-LOGIN.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="By default, one for each core.")] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Let student code read and change anything that you can.")
    ] = False,
) -> None:
    """Mark a class."""
    from autograder import grade as grading
    from autograder.sandbox.confinement.forkserver import CannotConfine

    options = grading.Options(roster, overrides, prefix, jobs, unconfined, deadline, groups, column)
    advice: list[str] = []
    try:
        rows = grading.grade(release, submissions, out, options, _track, advice.append)
    except CannotConfine as error:
        if sys.platform == "linux":
            raise
        line = _in_docker(["grade", release, submissions, "--out", out], vars(options))
        raise UserError(f"{error}\nTo mark in Docker, run this line:\n\n{line}") from None
    _sum_up(rows, out, overrides, advice)


@app.command()
def review(
    marks: Annotated[Path, Argument(help="What `grade --out` made.")],
    port: Annotated[int, Option(min=0, max=65535, help="By default, any that is free.")] = 0,
    release: Annotated[Path | None, Option(help="If it has moved since `grade`.")] = None,
    overrides: Annotated[
        Path | None, Option(help="If `grade` was given one that has moved.")
    ] = None,
) -> None:
    """Decide what waits for a person, and mark written answers, in your browser."""
    from autograder.review.server import serve

    serve(marks, port, release, overrides, lambda text: print(text, flush=True))


@app.command()
def gradebook(
    marks: Annotated[list[Path], Argument(help="What `grade --out` made, for each assignment.")],
    out: Annotated[Path, Option(help="A CSV file.")],
) -> None:
    """Join a term's marks in one spreadsheet."""
    from autograder.term import write_gradebook

    students, waiting = write_gradebook(marks, out)
    print(f"Wrote {out}. Students: {students}. Without a total: {waiting}.")


@app.command()
def verify(
    name: Annotated[str | None, Argument(help="By default, every assignment.")] = None,
    seed: Annotated[int | None, Option(help="To repeat a run. By default it is fresh.")] = None,
    mutants: Annotated[
        bool, Option("--mutants", help="Instead, see which changes to the reference go unnoticed.")
    ] = False,
    settings: SettingsFile = None,
) -> None:
    """Audit the course's own content."""
    from autograder.course.audit import mutation
    from autograder.course.audit import verify as auditing
    from autograder.course.load import assignment_names, course_root, load_from_course

    chosen, failed = str(secrets.randbelow(10**6) if seed is None else seed), False
    for each in [name] if name else assignment_names(course_root()):
        assignment = load_from_course(each, settings=settings)
        print(f"{each} (--seed {chosen})")
        for audit in (mutation.verify if mutants else auditing.verify)(assignment, chosen):
            print(f"  {'FAIL' if audit.faults else 'ok  '} {audit.claim}", flush=True)
            print("".join(f"         {fault}\n" for fault in audit.faults), end="")
            failed |= bool(audit.faults)
    raise typer.Exit(failed)


@app.command()
def nbgrader(
    release: ReleaseFolder,
    course: Annotated[Path, Argument(help="A new or existing nbgrader course.")],
) -> None:
    """Add a release to an nbgrader course, as a notebook."""
    from importlib.util import find_spec

    if find_spec("nbgrader") is None:
        raise UserError(
            'nbgrader is not installed. In the checkout, run: pip install ".[nbgrader]"'
        )
    from autograder.course.nbgrader_course import add_to_course

    name = add_to_course(release, course)
    print(f"Added {name}. Next, in {course}, run: nbgrader generate_assignment {name}")


@app.command()
def collect(
    organisation: Organisation,
    prefix: Prefix,
    out: Annotated[Path, Option(help="A new folder for the clones.")],
    commits: Annotated[
        Path | None, Option(help="An earlier commits.csv, to collect again.")
    ] = None,
    deadline: DeadlineFile = None,
) -> None:
    """Clone an assignment's repositories with `gh`, and record each commit and its time."""
    from autograder.gradebook.deadline import read_deadline
    from autograder.platforms import github

    policy = read_deadline(deadline) if deadline else None
    rows = github.collect(organisation, prefix, out, commits, policy, _warn)
    failed = sum(not row.is_fetched for row in rows)
    print(f"Repositories collected in {out}: {len(rows) - failed}.")
    if failed:
        raise UserError(
            f"Not collected: {failed}. Their marks will be pending. To try them again, collect "
            f"into a new folder with --commits {out / 'commits.csv'}"
        )


@app.command()
def return_feedback(
    organisation: Organisation,
    prefix: Prefix,
    marks: Annotated[Path, Argument(help="Marks for submissions that `collect` fetched.")],
) -> None:
    """Push each student's feedback, with its worked solutions, to their repository."""
    from autograder.platforms import github_feedback as github

    count = github.return_feedback(organisation, prefix, marks, _warn)
    print(f"Repositories that now have feedback, on the branch {github.BRANCH}: {count}.")


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Make your own copy of the course, to edit and keep in a private repository."""
    from autograder.course.own_copy import make_copy

    make_copy(folder)
    print(f"Made {folder}. It holds the solutions, so keep it private.")
    print(f"Commands run inside it use its assignments. Next: cd {folder}, then autograder verify")


@app.command()
def new(name: Annotated[str, Argument(help="Such as regression.")]) -> None:
    """Start an assignment: a small one that works, to edit."""
    from autograder.course.load import engine_course
    from autograder.course.new import make_assignment

    root, files = make_assignment(name)
    print(f"Made these in {root}:", *(f"  {file}: {job}" for file, job in files.items()), sep="\n")
    print(f"Edit them as {engine_course() / 'docs/authoring.md'} explains.")
    print(f"After each change, run: autograder verify {name}")


@app.command()
def quiz(
    release: ReleaseFolder,
    roster: Annotated[Path, Option(help="A class list as CSV.")],
    out: Annotated[Path, Option(help="A new folder, or an earlier quiz to replace.")],
    questions: Annotated[
        str | None, Option(help="Names, labels or parts, such as B1,B3 or A. By default, all.")
    ] = None,
) -> None:
    """Make a paper quiz with new numbers for each student, and its key."""
    from autograder.course.quiz import make_quiz

    print(make_quiz(release, roster, out, questions))


@app.command()
def demo(out: Annotated[Path, Option(help="Where to put it.")] = Path("demo")) -> None:
    """Release knn, make up a class, and mark it."""
    from autograder.course.demo import run_demo

    print("Releasing knn, and marking 30 made-up submissions. No real student's work is here.")
    rows = run_demo("knn", out, _track, print)
    _sum_up(rows, out / "marks")
    print(f"To mark again: autograder grade {out}/release {out}/submissions --out {out}/marks")
    print(f"The handout that students get is {out / 'release/student/README.md'}")


def _in_docker(arguments: list[str | Path], options: dict[str, object]) -> str:
    from autograder.course.load import ENGINE, engine_course
    from autograder.platforms.docker import command_line

    for name, value in options.items():
        if isinstance(value, Path):
            arguments += [f"--{name}", value]
        elif value not in (None, False):
            arguments += [f"--{name}={value}"]
    absolute = [each.resolve() if isinstance(each, Path) else each for each in arguments]
    return command_line(absolute, ENGINE, engine_course() / "pyproject.toml")


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def _track(digests: Iterable[str], count: int) -> Iterable[str]:
    if count and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        console = Console(stderr=True)
        yield from track(digests, "Marking", count, auto_refresh=False, console=console)
        return
    for done, digest in enumerate(digests, 1):
        if 10 * done // count > 10 * (done - 1) // count:
            print(f"Marked {done} of {count}", file=sys.stderr)
        yield digest


def _sum_up(
    rows: list["Summary"], out: Path, overrides: Path | None = None, advice: Iterable[str] = ()
) -> None:
    from autograder.gradebook.decisions import OVERRIDES_FILE
    from autograder.reports.terminal import sum_up

    print(sum_up(rows, out, overrides or out / OVERRIDES_FILE), *advice, sep="\n")
    if faults := sum(row.has_our_fault for row in rows):
        raise UserError(f"The grader failed on {faults} of the students, who have no mark.")


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Our arrays are tiny, and we use the cores ourselves.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the terminal.
    gc.set_threshold(100_000)  # Loading makes many objects and little garbage.
    try:
        app()
    except UnicodeEncodeError as error:
        sys.exit(f"Error: {error.object!a} does not fit this system's encoding. Set PYTHONUTF8=1.")
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # Python would spend a tenth of a regrade looking for garbage as it exits.
