"""One student's feedback: what they wrote, how it was read, the mistake, and the working."""

from autograder.model.findings import Flag, kind_of
from autograder.model.release import Frozen, Variant
from autograder.model.result import Item, Result
from autograder.reports.html import templates

# The notes and the items already tell the student these, and the last is only for staff.
_LEFT_OUT = (Flag.NOT_LOADED, Flag.ANSWER_FILE, Flag.WRONG_RELEASE, Flag.HELD, Flag.NOT_REGRADED)


def page(frozen: Frozen, result: Result) -> str:
    return templates.get_template("feedback.html").render(
        title=frozen.title,
        result=result,
        flags=[flag for flag in result.flags if kind_of(flag) not in _LEFT_OUT],
        questions=_questions(frozen, result),
    )


def item_html(frozen: Frozen, result: Result, item: Item) -> str:
    template = templates.get_template("embedded.html")
    question = _questions(frozen, result).get(item.id)
    return template.render(item=item, question=question, other_file=other_file(result, item))


def other_file(result: Result, item: Item) -> str:
    """The file that an item was marked from, unless it is the notebook that nbgrader shows."""
    file = result.code_file if item.kind == "code" else result.answers_file
    return "" if item.status == "not attempted" or file == f"{result.assignment}.ipynb" else file


def _questions(frozen: Frozen, result: Result) -> dict[str, Variant]:
    return {q.name: q for q in frozen.part_a + frozen.sheet_for(result.sheet_of)}
