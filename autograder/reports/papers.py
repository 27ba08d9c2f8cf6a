"""A quiz on paper, and its key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from autograder.answers import exact
from autograder.answers.forms import read_answer
from autograder.model.points import added
from autograder.model.release import Frozen, FrozenCell, Sheet
from autograder.reports.html import templates


@dataclass(frozen=True)
class Paper:
    student: str
    details: str  # Such as their name.
    questions: Sheet


def page(template: str, frozen: Frozen, papers: Sequence[Paper]) -> str:
    points = added(question.worth for question in papers[0].questions)
    return templates.get_template(template).render(
        frozen=frozen,
        papers=papers,
        points=points,
        key=_key,
        letter=lambda at: ascii_lowercase[at % 26],
    )


def _key(cell: FrozenCell) -> str:
    """With its decimals, since a student may give either."""
    exactly = str(cell.key).replace("**", "^").replace("*sqrt", "√").replace("sqrt", "√")
    exactly = re.sub(r"√\((\d+)\)", r"√\1", exactly).replace("log(", "ln(")
    side = read_answer(str(cell.key), cell.form).sides[0]
    if isinstance(side, tuple) and not all(n.value.is_Integer or n.places for n in side):
        decimals = [f"{float(exact.approximate(number.value)):.2f}" for number in side]
        exactly += f" ≈ {cell.form.show(decimals)}"
    return f"{'± ' * cell.form.takes_either_sign}{'e.g. ' * cell.any_example}{exactly}"
