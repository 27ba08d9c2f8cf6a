"""Writes the three folders of a release."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import jinja2

from autograder.course.load import ENGINE
from autograder.course.release.handout import lesson
from autograder.course.release.public import public_form
from autograder.definitions.topics import Topic
from autograder.definitions.typeset import listed
from autograder.model.assignment import COMMON, PUBLIC, SECRET, Assignment, course_files
from autograder.model.release import FILE_NAME, Frozen, Variant
from autograder.model.stored import as_json
from autograder.output import write
from autograder.sandbox.libraries import in_words, versions
from autograder.student import route, sheet
from autograder.student.figures import page
from autograder.student.tutor.bank import BANK_FILE, Bank, markable

# All that students get of the engine.
PUBLIC_ENGINE = (
    *("__init__.py", "errors.py", "text.py"),
    *("answers", "definitions", "hints", "marking", "model", "sandbox", "student", "submission"),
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
    defaults = {
        "confined": False,
        "number_rule": sheet.NUMBER_RULE,
        "route": route,
        "in_words": in_words,
        "listed": listed,
        "forms_in": _forms_in,
        "requirements": _requirements,
    }
    return _templates.get_template(f"{template}.j2").render(defaults | values)


def _requirements(frozen: Frozen) -> list[str]:
    """Any version with the same first number, since a student's Python may be older than ours."""
    majors = {
        name: int(v.partition(".")[0]) for name, v in versions(frozen.settings.libraries).items()
    }
    return [f"{name}>={major},<{major + 1}" for name, major in majors.items()]


def _forms_in(frozen: Frozen) -> set[str]:
    return {str(cell.form.__struct_config__.tag) for q in frozen.variants for cell in q.cells}


def write_staff(folder: Path, assignment: Assignment, frozen: Frozen) -> None:
    folder.mkdir(mode=0o700)
    write(folder / FILE_NAME, as_json(frozen))
    for inner in (f"{PUBLIC}/{COMMON}", *(f"{top}/{assignment.name}" for top in (PUBLIC, SECRET))):
        _copy(assignment.root / inner, folder / inner)
    if requirements := _requirements(frozen):
        write(folder / "requirements.txt", "".join(f"{line}\n" for line in requirements))
    part_a = (_worked(question, f"A{n}") for n, question in enumerate(frozen.part_a, 1))
    write(folder / "worked" / "part-a.md", "\n".join(part_a))
    part_b = (_worked(q, f"B{n}") for n, pool in enumerate(frozen.pools, 1) for q in pool)
    write(folder / "worked" / "part-b.md", "\n".join(dict.fromkeys(part_b)))


def write_student(
    folder: Path, assignment: Assignment, frozen: Frozen, figures: Sequence[page.Section]
) -> None:
    public = public_form(frozen)
    part_a = sheet.part_markdown(public.part_a, "A")
    moving = [figure for figure in figures if figure.frames]
    is_wanted = {
        "check": True,
        "practice": frozen.practice,
        "explore": figures and frozen.exercises,
    }
    scripts = [module for module in _SCRIPTS if is_wanted[module]]
    readme = fill(
        "README.md",
        frozen=public,
        lesson=lesson(assignment),
        part_a=part_a,
        written=sheet.written_markdown(public),
        scripts=scripts,
        has_moving_figures=bool(moving),
    )
    write(folder / "README.md", readme.rstrip("\n") + "\n")
    if public.exercises:
        write(folder / f"{public.assignment}.py", public.stubs)
    if public.cell_names():
        write(folder / "answers.txt", sheet.answers_text(public))
    for module in scripts:
        write(folder / f"{module}.py", fill("script.py", module=module, purpose=_SCRIPTS[module]))
    for name in ("requirements.txt", "test_work.py", "pytest.ini", ".gitignore"):
        write(folder / name, fill(name.removeprefix("."), frozen=public, scripts=scripts))
    _copy(_TEMPLATES / "devcontainer.json", folder / ".devcontainer/devcontainer.json")
    if frozen.settings.hand_in == "github":
        _copy(_TEMPLATES / "check.yml", folder / ".github/workflows/check.yml")
    for still in (figure for figure in figures if not figure.frames):
        write(folder / "figures" / f"{still.name}.png", still.image)
    if moving:
        write(folder / page.PAGE_FILE, page.as_html(page.Page(f"{frozen.title}: figures", moving)))
    for path in assignment.data_files:
        _copy(path, folder / path.name)

    checker = folder / "checker"
    write(checker / FILE_NAME, as_json(public))
    write(checker / "requirements.txt", fill("checker-requirements.txt", frozen=public))
    bank = Bank(Bank.FORMAT, frozen.title, frozen.practice, topics(assignment, frozen))
    write(checker / BANK_FILE, as_json(bank))
    for inner in PUBLIC_ENGINE:
        _copy(ENGINE / inner, checker / "autograder" / inner)
    for source in assignment.public_folders:
        _copy(source, checker / PUBLIC / source.name)
    # A student might edit the wrong copy of the stubs. It stays only if there is code to import.
    own = checker / PUBLIC / assignment.name
    for path in (own / "handout.md", own / assignment.stubs_file.name):
        path.unlink(missing_ok=True)
    if assignment.stubs.has_working_code(assignment.every_exercise):
        write(
            own / assignment.stubs_file.name,
            f"# The checker's copy. Do not edit it.\n{assignment.stubs.source}",
        )


def write_classroom50(folder: Path, student: Path, frozen: Frozen) -> None:
    write(folder / "autograder.py", fill("classroom50.py"))
    _copy(student / "checker", folder / "checker")
    write(
        folder / "checker/requirements.txt",
        fill("checker-requirements.txt", frozen=frozen, confined=True),
    )
    (folder / "checker" / BANK_FILE).unlink()
    for room in ("figures", "tutor"):
        shutil.rmtree(folder / "checker/autograder/student" / room)
    # Only the bundle needs these.
    (student / "checker/autograder/student/classroom50.py").unlink()
    shutil.rmtree(student / "checker/autograder/sandbox/confinement")


def topics(assignment: Assignment, frozen: Frozen) -> tuple[Topic, ...]:
    """The author's, where any of their cells is practised; then one for each other question."""
    cells = {cell.name: q.title for q in frozen.practice for cell in markable(q)}
    own = [topic for topic in assignment.declared(Topic) if cells.keys() & topic.hints]
    others: dict[str, dict[str, str]] = {}
    for name, title in cells.items():
        if not any(name in topic.hints for topic in own):
            others.setdefault(title, {})[name] = ""
    return (*own, *(Topic(title, "", hints) for title, hints in others.items()))


def _worked(question: Variant, label: str) -> str:
    keys = (f"`{cell.name}: {cell.taught_key}`. {cell.working}\n" for cell in question.cells)
    return "\n".join([sheet.question_markdown(question, label), *keys])


def _copy(source: Path, target: Path) -> None:
    for path in [source] if source.is_file() else course_files(source):
        (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / path.relative_to(source))
