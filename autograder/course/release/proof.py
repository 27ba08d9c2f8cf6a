"""Opens a release in a fresh process, as `grade` will, and marks its own solution and stubs."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.audit.solutions import Bench, stub_faults
from autograder.course.audit.variants import follows_faults
from autograder.course.lint.faults import refuse
from autograder.errors import UserError
from autograder.marking.parts import mark_question
from autograder.model.assignment import author_errors
from autograder.model.release import Release, Variant, open_folder
from autograder.model.result import Item
from autograder.parallel import fresh_python
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.student.sheet import answer_lines
from autograder.submission.answer_file import read_answers

_FAULTS_FILE = "faults.json"
_FOLLOWED = 5  # Variants of each question. `verify` tries them all.


@contextmanager
def running(release: Path) -> Iterator[None]:
    """Proves the release meanwhile, and raises `UserError` at the end if that failed."""
    command, environment = fresh_python(__name__, release.resolve())
    with TemporaryDirectory(prefix="autograder-") as elsewhere:
        with (
            Path(elsewhere, "log").open("wb") as log,
            subprocess.Popen(
                command,
                cwd=elsewhere,
                env=environment,
                stdout=log,
                stderr=log,
            ) as process,
        ):
            try:
                yield
                process.wait()
            finally:
                process.kill()
        if process.returncode:
            last = Path(elsewhere, "log").read_text(errors="replace").strip().rpartition("\n")[2]
            refuse([f"The release could not be opened as `grade` would open it. {last}"])
        refuse(json.loads(Path(elsewhere, _FAULTS_FILE).read_bytes()))


def faults(staff: Release, public: Release) -> Iterator[str]:
    if staff.frozen.exercises:
        with best_launcher(staff.program()) as launch:
            yield from _of_the_code(Bench(staff, launch), Bench(public, launch))
    for question, sealed in zip(staff.frozen.part_a, public.frozen.part_a, strict=True):
        yield from _of_the_keys(public, sealed, question, staff)
    for pool in (*zip(staff.frozen.part_a), *staff.frozen.pools):
        distinct = {(q.statement, q.cells): q for q in pool}.values()
        found = (
            fault
            for question in distinct
            for fault in _of_the_keys(staff, question, question, staff)
        )
        yield from islice(found, 1)
        yield from islice((f for q in pool[:_FOLLOWED] for f in follows_faults(staff, q)), 1)


def _of_the_code(staff: Bench, public: Bench) -> Iterator[str]:
    assignment = staff.release.assignment
    source = assignment.reference()
    items = [item for bench in (staff, public) for item in bench.mark(source).values()]
    for item in {item.id: item for item in reversed(items) if item.status != "right"}.values():
        yield (
            f"{assignment.place(assignment.solution_file, item.line or 1)}: as a student's work, "
            f"the reference earns {item.score} of {item.covered} for {item.id}. A student would "
            f"read: {item.message} {_call(item)}Mend the reference, or the check."
        )
    yield from stub_faults(staff)


def _call(item: Item) -> str:
    return f"(The call was: {item.example.call[:300]}) " if item.example else ""


def _of_the_keys(release: Release, asked: Variant, keyed: Variant, staff: Release) -> Iterator[str]:
    keys = {cell.name: str(cell.key) for cell in keyed.cells}
    typed = read_answers("\n".join(answer_lines(asked, keys)), keys)
    for cell in mark_question(release, asked, "B", typed).cells:
        if cell.status != "right":
            yield (
                f"{staff.assignment.place_of(cell.name)}: a student who types the key of "
                f"{cell.name}, {keys[cell.name]}, would read: {cell.message} Mend the key, or "
                "whichever of `accepts` and `options` refuses it."
            )


def main(release: Path) -> None:
    try:
        staff, public = open_folder(release / "staff"), open_folder(release / "student/checker")
        with author_errors(staff.assignment.root):
            found = list(dict.fromkeys(faults(staff, public)))
    except UserError as error:
        found = [f"{error}\nThe release was opened from another folder, with only its own files."]
    Path(_FAULTS_FILE).write_text(json.dumps(found), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
