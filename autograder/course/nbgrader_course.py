"""`autograder nbgrader`: puts the notebook in a course, and our steps in its settings."""

import json
import re
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.preprocessors import ClearSolutions

from autograder.course.load import course_root, engine_course
from autograder.course.permissions import refuse_if_readable
from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.notebook import Work, companions, notebook
from autograder.errors import UserError
from autograder.model.assignment import SECRET
from autograder.model.release import Release, open_release
from autograder.model.stored import as_json, write_whole
from autograder.output import files_in, write
from autograder.platforms.nbgrader_settings import CONFIG_FILE, course_folders, read_settings

_STEPS = "autograder.platforms.nbgrader_steps"
# Classes are named as strings: if this file raised, nbgrader would run student code unconfined.
_STEP_LINES = [
    f'c.Autograde.Exporter.preprocessors.append("{_STEPS}.Survey")',
    f'c.Autograde.sanitize_preprocessors.insert(0, "{_STEPS}.Restore")',
    f'c.Autograde.autograde_preprocessors.insert(0, "{_STEPS}.Mark")',
    f'c.GenerateAssignment.preprocessors.append("{_STEPS}.HandOut")',
    f'c.GenerateFeedback.Exporter.preprocessors.append("{_STEPS}.Deliver")',
]
# nbgrader's gradebook keeps this kernel for the notebook. There is no such kernel, so without our
# steps `autograde` fails with this name, and runs nobody's code.
_GUARD = "the-marking-step-is-missing--run-autograder-nbgrader-again"
_START = "# --- Added by `autograder nbgrader`. Keep this block last. ---"
_END = "# --- End of the autograder block. ---"
_BLOCK = re.compile(rf"\n*{re.escape(_START)}\n(.*?){re.escape(_END)}\n?", re.DOTALL)


def add_to_course(release_folder: Path, course: Path) -> str:
    release = open_release(release_folder)
    name, student = release.frozen.name, release_folder / "student"
    file_name = f"{release.frozen.assignment}.ipynb"
    settings = read_settings(course)
    folders = course_folders(course, settings)
    source = Path(folders.format_path(folders.source_directory, ".", name))
    for public in (folders.source_directory, folders.release_directory):
        if release_folder.resolve().is_relative_to(Path(folders.root, public)):
            raise UserError(f"nbgrader hands out what is in {public}/. Move the release elsewhere.")
    courses = (course_root(), course_root(release_folder), engine_course())
    refuse_if_readable([release.assignment.root, *(each / SECRET for each in courses)])
    _refuse_to_replace(source, release)

    marks = ClearSolutions(config=settings)
    begin, end = marks.begin_solution_delimeter, marks.end_solution_delimeter
    work = Work(release.frozen.stubs, around_placeholders=(f"### {begin}", f"### {end}"))
    book = json.loads(notebook(release, student, work))
    book["metadata"]["kernelspec"]["name"] = _GUARD
    files = {file_name: as_json(book, 1), **companions(release, student)}
    for file in files:
        ignored = any(fnmatch(file, pattern) for pattern in folders.ignore)
        if ignored or not any(fnmatch(file, pattern) for pattern in folders.include):
            raise UserError(
                f"Students need {file}, but CourseDirectory.ignore or .include in {CONFIG_FILE} "
                "would leave it out. Change that setting first."
            )
    with TemporaryDirectory() as draft:
        write(Path(draft, file_name), files[file_name])
        paths = [*files_in(Path(draft)), *files_in(student / "checker"), *files_in(source)]
        refuse_leaks({str(path): path for path in paths}, release.assignment, release.frozen)
    for file, content in files.items():
        write_whole(source / file, content)
    has_id = any("course_id" in settings[section] for section in ("CourseDirectory", "Exchange"))
    _write_settings(course, name, release_folder.resolve(), has_id)
    return name


def _write_settings(course: Path, name: str, release_folder: Path, has_id: bool) -> None:
    path = course / CONFIG_FILE
    course_id = re.sub(r"[^\w-]+", "-", course.resolve().name)
    new = "c = get_config()\n" + ("" if has_id else f"c.CourseDirectory.course_id = {course_id!r}")
    text = path.read_text(encoding="utf-8") if path.exists() else new
    start = f"c.AutograderStep.releases.update({{{name!r}: "
    old = (line for block in _BLOCK.findall(text) for line in block.splitlines())
    others = [line for line in old if line not in _STEP_LINES and not line.startswith(start)]
    lines = [_START, *_STEP_LINES, *others, f"{start}{str(release_folder)!r}}})", _END]
    rest = _BLOCK.sub("\n", text).rstrip()
    write_whole(path, f"{rest}\n\n" + "\n".join(lines) + "\n")


def _refuse_to_replace(source: Path, release: Release) -> None:
    if not any(source.glob("[!.]*")):
        return
    try:
        existing = json.loads((source / f"{release.frozen.assignment}.ipynb").read_bytes())
        is_ours = existing["metadata"]["autograder"]["release"] == release.frozen.id
    except (OSError, ValueError, LookupError):
        is_ours = False
    if not is_ours:
        raise UserError(
            f"{source} holds another assignment or another term's release, so it was left alone. "
            "Move it away, or use a new course folder. For a second lab from one assignment, set "
            "`name` in its settings."
        )
