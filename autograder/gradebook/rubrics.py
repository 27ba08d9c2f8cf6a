"""How written answers are marked. A marking belongs to a text, whoever wrote it."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.model.points import Points, added, scaled
from autograder.model.release import WrittenQuestion
from autograder.model.result import Item, Status, Tick
from autograder.model.typed import text_id

NO_TICKS = "none"
NO_COMMENT = "Marked by the rubric"


@dataclass(frozen=True)
class Marking:
    ticked: frozenset[str]
    comment: str


@dataclass(frozen=True)
class Rubrics:
    """From lines such as `*,why@t3fa9c1d2e0ab,noise + bias,…` and `*,why.noise,1.5,…`."""

    markings: dict[tuple[str, str], Marking] = field(default_factory=dict)  # By question and text.
    points: dict[tuple[str, str], Points] = field(default_factory=dict)  # By question and item.

    def points_of(self, question: WrittenQuestion) -> dict[str, Points]:
        """Of each rubric item: as a TA has set them, or else as shares of the question's."""
        most = added(max(each.points, 0) for each in question.rubric)
        own = {each.name: scaled(each.points, most, question.worth) for each in question.rubric}
        if most != question.worth:  # Rounding must not keep a perfect answer from full marks.
            best = max(own, key=own.__getitem__)
            own[best] = added(
                [question.worth, *(-p for n, p in own.items() if n != best and p > 0)]
            )
        return {
            name: self.points.get((question.name, name), points) for name, points in own.items()
        }

    def applied(self, item: Item, question: WrittenQuestion) -> Item:
        marking = self.markings.get((item.id, text_id(item.cells[0].typed)))
        if marking is None or item.status != "to mark":
            return item
        points = self.points_of(question)
        ticks = tuple(
            Tick(e.text, points[e.name], e.name in marking.ticked) for e in question.rubric
        )
        score = min(max(added(tick.points for tick in ticks if tick.is_met), 0), item.max_score)
        comment = "" if marking.comment == NO_COMMENT else marking.comment
        return replace(with_score(item, score), ticks=ticks, message=comment)


def with_score(item: Item, score: Points) -> Item:
    status: Status = "right" if score == item.max_score else "partial" if score else "wrong"
    cell = replace(item.cells[0], score=score, status=status)
    return replace(item, score=score, status=status, cells=(cell,))


def read_ticks(text: str, question: WrittenQuestion) -> frozenset[str]:
    ticked, known = (
        frozenset(re.findall(r"[^\s+]+", text.casefold())),
        [e.name for e in question.rubric],
    )
    if not ticked or not ticked - {NO_TICKS} <= set(known):
        raise ValueError(f"write {NO_TICKS}, or some of these with + between: {', '.join(known)}.")
    return ticked - {NO_TICKS}
