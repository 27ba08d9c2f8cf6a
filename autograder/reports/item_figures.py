"""How a class did on each item, and whether that tells strong students from weak ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from autograder.model.points import Points
from autograder.model.release import Frozen
from autograder.reports.summary import Summary

LEAST_CLASS = 20
LEAST_GAP = 0.2  # The usual bound for an index of discrimination.


@dataclass(frozen=True)
class ItemFigures:
    name: str
    points: Points
    mean: float
    full_share: float
    # The share of its points that the top and the bottom third earn, ranked by their other items.
    thirds: tuple[float, float] | None

    @property
    def tells_little(self) -> bool:
        return bool(self.thirds and self.thirds[0] - self.thirds[1] < LEAST_GAP)


def item_figures(frozen: Frozen, rows: Sequence[Summary]) -> list[ItemFigures]:
    written = frozen.written_names()  # Only some of these may be marked yet, so they rank nobody.
    marked = [row.marked for row in rows if row.has_work]
    totals = [sum(score for name, score in each.items() if name not in written) for each in marked]
    figures = []
    for name, points in frozen.points_by_item().items():
        pairs = [
            (round(total - (0 if name in written else each[name]), 2), each[name])
            for total, each in zip(totals, marked, strict=True)
            if name in each
        ]
        if scores := [score for _, score in pairs]:
            full_share = scores.count(points) / len(scores)
            figures.append(
                ItemFigures(name, points, fmean(scores), full_share, _thirds(pairs, points))
            )
    return figures


def _thirds(pairs: list[tuple[float, Points]], points: Points) -> tuple[float, float] | None:
    """Students who are level at the edge of a third are all in it."""
    ranks, third = sorted(rank for rank, _ in pairs), len(pairs) // 3
    if len(pairs) < LEAST_CLASS or not points or ranks[0] == ranks[-1]:
        return None
    top = [score for rank, score in pairs if rank >= ranks[-third] and rank > ranks[0]]
    bottom = [score for rank, score in pairs if rank <= ranks[third - 1] and rank < ranks[-1]]
    return fmean(top) / points, fmean(bottom) / points
