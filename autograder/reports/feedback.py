"""One student's feedback: what they wrote, how it was read, the mistake, and the working."""

from autograder.gradebook.final_mark import FinalMark
from autograder.model.findings import FOLDER
from autograder.model.points import Points, added
from autograder.model.release import Frozen, Variant, WrittenQuestion
from autograder.model.result import Item, total
from autograder.reports.html import templates

# While keys are withheld, the page with them in it has this name.
STAFF_COPY = "staff-copy.html"
_MOST_LESSONS = 5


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
        questions=questions_of(frozen, final),
        lessons=_lessons(frozen, final),
    )


def item_html(frozen: Frozen, final: FinalMark, item: Item) -> str:
    template = templates.get_template("embedded.html")
    question = questions_of(frozen, final).get(item.id)
    return template.render(item=item, question=question, other_file=other_file(frozen, final, item))


def other_file(frozen: Frozen, final: FinalMark, item: Item) -> str:
    """The file that an item was marked from, unless it is the notebook that was handed out."""
    file = final.code_file if item.kind == "code" else final.answers_file
    return "" if item.status == "not attempted" or file == f"{frozen.assignment}.ipynb" else file


def questions_of(frozen: Frozen, final: FinalMark) -> dict[str, Variant | WrittenQuestion]:
    sheet = frozen.part_a + frozen.sheet_for(final.sheet_of)
    return {q.name: q for q in sheet} | {q.name: q for q in frozen.written}


def _lessons(frozen: Frozen, final: FinalMark) -> list[tuple[Item, Points, str]]:
    """The work that lost most, with how much, and the first thing that explains it."""
    lost = [i for i in final.items if i.score < i.max_score and i.status != "not attempted"]
    lost.sort(key=lambda item: item.score - item.max_score)
    return [(i, added([i.max_score, -i.score]), _lesson(frozen, i)) for i in lost[:_MOST_LESSONS]]


def _lesson(frozen: Frozen, item: Item) -> str:
    if item.override:
        return item.override.reason
    wrong = [cell for cell in item.cells if cell.score < cell.max_score]
    # A known mistake's hint is plainer than the error that it may have caused.
    hints = {m.name: m.hint for e in frozen.exercises if e.name == item.id for m in e.mistakes}
    said = [hints.get(each.mistake or "", each.message) for each in item.reasons if each.points]
    said += [
        f"Your answer needs this point: {t.text}"
        for t in item.ticks
        if t.points > 0 and not t.is_met
    ]
    said += [cell.message for cell in wrong if cell.mistake or cell.status == "unreadable"]
    return next(iter(said), "Compare your answer with the working." if wrong else item.message)
