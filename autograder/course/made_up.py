"""A made-up class, for the demo and the benchmark. No real student's work is in it."""

import ast
import random
from pathlib import Path

from autograder.answers import exact
from autograder.answers.forms import NumberForm, read_answer
from autograder.course.audit import specimens
from autograder.definitions.checks import Mistake
from autograder.model.release import FrozenCell, Release, WrittenQuestion
from autograder.model.typed import ANSWERS_FILE
from autograder.output import write
from autograder.student.sheet import answers_text

ACCIDENTS = ("endless-loop", "syntax-error", "crash", "empty", "stubs", "copied-sheet")


def write_class(release: Release, folder: Path, size: int, accidents: bool = True) -> None:
    """Every submission differs: in its style, its mistakes, its sheet and its slips."""
    frozen, rng = release.frozen, random.Random(0)
    styles = [release.assignment.reference(), *release.assignment.styles().values()]
    mistakes = release.assignment.declared(Mistake)
    common = rng.sample(mistakes, 6)
    last = frozen.exercises[-1].name
    for number in range(1, size + 1):
        accident = ACCIDENTS[size - number] if accidents and size - number < len(ACCIDENTS) else ""
        student = f"made-up-{number:02}-{accident}".removesuffix("-")
        code = f'"""Made up for {student}."""\n{rng.choice(styles)}'
        carelessness = rng.choice((0, 0, 0.05, 0.1, 0.2, 0.4))
        for _ in range(round(6 * carelessness)):
            mistake = rng.choice(rng.choice((common, mistakes)))
            code = specimens.with_mistake(release.assignment, code, mistake)
        code = {
            "endless-loop": _tidy(specimens.with_body(code, last, "while True:\n    pass")),
            "syntax-error": frozen.stubs[: frozen.stubs.index("def ")]
            + release.assignment.reference().replace(f"def {last}(", f"def {last}(("),
            "crash": _tidy(specimens.with_body(code, last, "return given[99]")),
            "stubs": frozen.stubs,
        }.get(accident, _tidy(code))
        sheet_of = "made-up-01" if accident == "copied-sheet" else student
        cells = [cell for q in frozen.part_a + frozen.sheet_for(sheet_of) for cell in q.cells]
        typed = {cell.name: _answer(cell, rng, carelessness) for cell in cells}
        typed |= {each.name: _explanation(each, rng) for each in frozen.written}
        (folder / student).mkdir(parents=True)
        if accident != "empty":
            write(folder / student / f"{frozen.assignment}.py", code)
            write(folder / student / ANSWERS_FILE, answers_text(frozen, sheet_of, typed))


def _tidy(source: str) -> str:
    """With only the last definition of each function, as a student would leave it."""
    body = ast.parse(source).body
    last = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    kept = [n for n in body if not isinstance(n, ast.FunctionDef) or last[n.name] is n]
    return ast.unparse(ast.Module(kept, [])) + "\n"


def _explanation(question: WrittenQuestion, rng: random.Random) -> str:
    """Some of the model answer's sentences, in any order."""
    sentences = question.model.removesuffix(".").split(". ")
    return "\n".join(f"{each}." for each in rng.sample(sentences, rng.randint(0, len(sentences))))


def _answer(cell: FrozenCell, rng: random.Random, carelessness: float) -> str:
    if rng.random() < carelessness:
        return rng.choice([*(str(slip.key) for slip in cell.slips)] * 3 + [""])
    side = read_answer(str(cell.key), cell.form).sides[0]
    if (
        not isinstance(cell.form, NumberForm)
        or not isinstance(side, tuple)
        or not cell.places_needed
    ):
        return str(cell.key)
    close = exact.approximate(side[0].value)
    if rng.random() < carelessness:
        return f"{int(close * 100) / 100:.2f}"
    unicode = str(cell.key).replace("*sqrt", "√").replace("sqrt", "√")
    return rng.choice((str(cell.key), unicode, f"{float(round(close, 2)):.2f}", repr(float(close))))
