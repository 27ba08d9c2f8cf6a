"""A quiz on paper, and its key."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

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
    if cell.any_example:
        return f"e.g. {cell.taught_key}"
    return f"± {cell.taught_key}" if cell.form.takes_either_sign else cell.taught_key
