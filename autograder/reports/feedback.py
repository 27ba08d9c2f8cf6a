"""One student's feedback: what they wrote, how it was read, the mistake, and the working."""

from autograder.model.final_mark import FinalMark
from autograder.model.findings import FOLDER
from autograder.model.release import Frozen, Variant
from autograder.model.result import Item, total
from autograder.reports.html import templates

# While keys are withheld, the page with them in it has this name.
STAFF_COPY = "staff-copy.html"


def page(frozen: Frozen, final: FinalMark) -> str:
    """A pending mark shows no key, since the student may be asked for the work again."""
    is_theirs = not any(finding.holds and finding.item == FOLDER for finding in final.findings)
    told = [finding.flag for finding in final.findings if finding.audience == "student"]
    return templates.get_template("feedback.html").render(
        title=frozen.title,
        final=final,
        points=total(final.items),
        total_points=frozen.total_points,
        notes=[*told, *(note.text for note in final.notes)] if is_theirs else [],
        questions=_questions(frozen, final),
    )


def item_html(frozen: Frozen, final: FinalMark, item: Item) -> str:
    template = templates.get_template("embedded.html")
    question = _questions(frozen, final).get(item.id)
    return template.render(item=item, question=question, other_file=other_file(frozen, final, item))


def other_file(frozen: Frozen, final: FinalMark, item: Item) -> str:
    """The file that an item was marked from, unless it is the notebook that was handed out."""
    file = final.code_file if item.kind == "code" else final.answers_file
    return "" if item.status == "not attempted" or file == f"{frozen.assignment}.ipynb" else file


def _questions(frozen: Frozen, final: FinalMark) -> dict[str, Variant]:
    return {q.name: q for q in frozen.part_a + frozen.sheet_for(final.sheet_of)}
