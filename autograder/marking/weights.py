"""Scales an item's marks to the points that `assignment.toml` gives it."""

from msgspec.structs import replace

from autograder.model.points import Points, added, all_scaled, scaled
from autograder.model.result import Item, total


def weighted(item: Item, worth: Points) -> Item:
    """What was earned and what was lost still add up to the whole."""
    if worth == item.max_score:
        return item
    old = item.max_score
    worths = all_scaled([cell.max_score for cell in item.cells], old, worth)
    cells = tuple(
        replace(cell, score=scaled(cell.score, cell.max_score, most), max_score=most)
        for cell, most in zip(item.cells, worths, strict=True)
    )
    score, *lost = all_scaled([item.score, *(each.points for each in item.reasons)], old, worth)
    checks = all_scaled([check.points for check in item.checks], old, worth)
    return replace(
        item,
        score=total(cells) if cells else score,
        max_score=worth,
        later=added([worth, -scaled(item.covered, old, worth)]),
        cells=cells,
        working=item.working and f"{item.working} That is then scaled to be out of {worth}.",
        reasons=tuple(replace(r, points=p) for r, p in zip(item.reasons, lost, strict=True)),
        checks=tuple(replace(c, points=p) for c, p in zip(item.checks, checks, strict=True)),
    )
