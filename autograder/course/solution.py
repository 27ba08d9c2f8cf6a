"""`autograder solution`: a submission that earns full marks."""

from pathlib import Path

from autograder.course.release.notebook import Work, companions, notebook
from autograder.errors import UserError
from autograder.model.release import Release
from autograder.model.stored import write_whole
from autograder.model.typed import ANSWERS_FILE
from autograder.student.sheet import answers_text


def keys_for(release: Release, student: str) -> dict[str, str]:
    questions = release.frozen.part_a + release.frozen.sheet_for(student)
    keys = {cell.name: str(cell.key) for question in questions for cell in question.cells}
    return keys | {question.name: question.model for question in release.frozen.written}


def _code(release: Release) -> str:
    """The reference, after any code that students are given."""
    exercises = release.frozen.functions
    given = f"{release.stubs.without(exercises)}\n\n\n" if release.handed_out else ""
    return given + release.assignment.reference()


def write_solution(release: Release, folder: Path, as_notebook: bool = False) -> None:
    frozen, student = release.frozen, folder.resolve().name
    public = release.assignment.root.parent
    if any(folder.resolve().is_relative_to(public / name) for name in ("student", "classroom50")):
        raise UserError(f"{folder} is in a public part of the release. Choose another folder.")
    code, keys = _code(release), keys_for(release, student)
    if as_notebook:
        filled = notebook(release, public / "student", Work(code, student, keys))
        files = {f"{frozen.assignment}.ipynb": filled, **companions(release, public / "student")}
    else:
        files = {f"{frozen.assignment}.py": code.encode()} if frozen.exercises else {}
        if keys:
            files[ANSWERS_FILE] = answers_text(frozen, student, keys).encode()
    for name, content in files.items():
        harmless = [path.read_bytes() for path in [public / "student" / name] if path.exists()]
        if (folder / name).exists() and (folder / name).read_bytes() not in (content, *harmless):
            raise UserError(f"{folder / name} holds other work. Delete it, or choose a new folder.")
    for name, content in files.items():
        write_whole(folder / name, content)
