"""`autograder new`: a small assignment that works, to edit."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import jinja2

from autograder.course.load import course_root
from autograder.errors import UserError
from autograder.model.assignment import COMMON, PUBLIC, SECRET
from autograder.model.stored import write_whole

_STARTER = Path(__file__).with_name("starter")
_FILES = {
    f"{PUBLIC}/handout.md": "the lesson",
    f"{PUBLIC}/NAME.py": "the stubs, and any code that students are given",
    f"{PUBLIC}/figures.py": "the lesson's figures",
    f"{PUBLIC}/assignment.toml": "points, scale and libraries",
    f"{SECRET}/solution.py": "the reference solution",
    f"{SECRET}/checks.py": "what the code is tried on",
    f"{SECRET}/mistakes.py": "known wrong solutions, with hints",
    f"{SECRET}/questions.py": "questions to answer by hand",
}
# NAME.py would take the place of one of these.
_TAKEN = (COMMON, "check", "checker", "explore", "figures", "practice", "styles", "test_work")


def make_assignment(name: str) -> tuple[Path, dict[str, str]]:
    """Returns the course, and each new file with its job. Outside a course, this starts one."""
    _refuse_a_bad_name(name)
    root = course_root()
    root = root if Path.cwd().is_relative_to(root) else Path.cwd()
    jobs, texts = {}, {}
    for file, job in _FILES.items():
        path = file.replace("NAME", name).replace("/", f"/{name}/")
        template = (_STARTER / f"{file}.j2").read_text(encoding="utf-8")
        jobs[path] = job
        texts[root / path] = jinja2.Template(template, keep_trailing_newline=True).render(name=name)
    # A run that was cut short left only some of these files, and they can be written again.
    found = [path for top in (PUBLIC, SECRET) for path in (root / top / name).rglob("[!.]*")]
    is_ours = all(path in texts and path.read_bytes() == texts[path].encode() for path in found)
    if not is_ours or len(found) == len(texts):
        raise UserError(f"{found[0].parent} is there already, so it was left alone.")
    (root / SECRET).mkdir(mode=0o700, exist_ok=True)
    for target, text in texts.items():
        write_whole(target, text)
    return root, jobs


def _refuse_a_bad_name(name: str) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise UserError(
            "Students' code goes in NAME.py, so start the name with a letter, and use up to 40 of "
            "a to z, digits and _. For example: linear_regression"
        )
    is_module = name in sys.stdlib_module_names or keyword.iskeyword(name)
    if is_module or name in _TAKEN or getattr(find_spec(name), "origin", None):
        raise UserError(f"{name}.py would hide a module that has that name. Try {name}_lab.")
