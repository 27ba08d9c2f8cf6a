"""Writes the three folders of a release."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import jinja2

from autograder.course.load import ENGINE
from autograder.course.release.public import public_form
from autograder.definitions.figures import Picture
from autograder.model.assignment import COMMON, PUBLIC, SECRET, Assignment, is_data
from autograder.model.release import FILE_NAME, Frozen, Variant
from autograder.model.stored import as_json
from autograder.output import files_in, write
from autograder.student import practice, route, sheet

# All that students get of the engine.
PUBLIC_ENGINE = (
    *("__init__.py", "errors.py", "text.py"),
    *("answers", "definitions", "marking", "model", "sandbox", "student", "submission"),
)
_SCRIPTS = {
    "check": "Check your work. Run: python check.py",
    "practice": "Practise with new questions. Run: python practice.py",
    "explore": "Draw the figures with your own functions. Run: python explore.py",
}
_TEMPLATES = Path(__file__).with_name("template")
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def fill(template: str, **values: object) -> str:
    defaults = {"confined": False, "number_rule": sheet.NUMBER_RULE, "route": route}
    return _templates.get_template(f"{template}.j2").render(defaults | values)


def lesson(assignment: Assignment) -> str:
    """The handout without its title, and with each figure's description as its alt text."""
    text = (assignment.public_folder / "handout.md").read_text(encoding="utf-8")
    for picture in assignment.declared(Picture):
        link = f"(figures/{picture.name}.png)"
        text = text.replace(f"![]{link}", f"![{picture.description}]{link}")
    return re.sub(r"\A# .*", "## The idea", text)


def data_files(assignment: Assignment) -> list[Path]:
    folders = (assignment.root / PUBLIC / COMMON, assignment.public_folder)
    return [path for folder in folders for path in _course_files(folder) if is_data(path)]


def write_staff(folder: Path, assignment: Assignment, frozen: Frozen) -> None:
    folder.mkdir(mode=0o700)
    write(folder / FILE_NAME, as_json(frozen))
    for inner in (f"{PUBLIC}/{COMMON}", *(f"{top}/{assignment.name}" for top in (PUBLIC, SECRET))):
        _copy(assignment.root / inner, folder / inner)
    part_a = (_worked(question, f"A{n}") for n, question in enumerate(frozen.part_a, 1))
    write(folder / "worked" / "part-a.md", "\n".join(part_a))
    part_b = (_worked(q, f"B{n}") for n, pool in enumerate(frozen.pools, 1) for q in pool)
    write(folder / "worked" / "part-b.md", "\n".join(dict.fromkeys(part_b)))


def write_student(
    folder: Path, assignment: Assignment, frozen: Frozen, figures: Mapping[str, bytes]
) -> None:
    public = public_form(frozen)
    part_a = sheet.part_markdown(public.part_a, "A")
    write(
        folder / "README.md",
        fill("README.md", frozen=public, lesson=lesson(assignment), part_a=part_a),
    )
    write(folder / f"{public.assignment}.py", public.stubs)
    write(folder / "answers.txt", sheet.answers_text(public))
    for module, purpose in _SCRIPTS.items():
        write(folder / f"{module}.py", fill("script.py", module=module, purpose=purpose))
    for name in ("requirements.txt", "test_work.py", "pytest.ini", ".gitignore"):
        write(folder / name, fill(name.removeprefix(".")))
    _copy(_TEMPLATES / "devcontainer.json", folder / ".devcontainer/devcontainer.json")
    if frozen.settings.hand_in == "github":
        _copy(_TEMPLATES / "check.yml", folder / ".github/workflows/check.yml")
    for name, image in figures.items():
        write(folder / "figures" / f"{name}.png", image)
    for path in data_files(assignment):
        _copy(path, folder / path.name)

    checker = folder / "checker"
    write(checker / FILE_NAME, as_json(public))
    write(checker / "requirements.txt", fill("checker-requirements.txt"))
    write(
        checker / practice.BANK_FILE,
        as_json(practice.Bank(practice.Bank.FORMAT, frozen.title, frozen.practice)),
    )
    for inner in PUBLIC_ENGINE:
        _copy(ENGINE / inner, checker / "autograder" / inner)
    for inner in (COMMON, assignment.name):
        _copy(assignment.root / PUBLIC / inner, checker / PUBLIC / inner)
    for name in ("handout.md", f"{assignment.name}.py"):  # A student might edit the wrong copy.
        (checker / PUBLIC / assignment.name / name).unlink()


def write_classroom50(folder: Path, student: Path) -> None:
    write(folder / "autograder.py", fill("classroom50.py"))
    _copy(student / "checker", folder / "checker")
    write(folder / "checker/requirements.txt", fill("checker-requirements.txt", confined=True))
    (folder / "checker" / practice.BANK_FILE).unlink()
    # Only the bundle needs these.
    (student / "checker/autograder/student/classroom50.py").unlink()
    shutil.rmtree(student / "checker/autograder/sandbox/confinement")


def _worked(question: Variant, label: str) -> str:
    keys = (f"`{cell.name}: {cell.key}`. {cell.working}\n" for cell in question.cells)
    return "\n".join([sheet.question_markdown(question, label), *keys])


def _course_files(folder: Path) -> list[Path]:
    """Without editors' hidden files and backups, which can hold an older text of anything."""
    return [
        path
        for path in files_in(folder)
        if not any(
            part.startswith(".") or part.endswith("~") for part in path.relative_to(folder).parts
        )
    ]


def _copy(source: Path, target: Path) -> None:
    for path in [source] if source.is_file() else _course_files(source):
        (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / path.relative_to(source))
