"""nbgrader has no scale of its own, so each cell's points are put on the assignment's."""

from autograder.model.points import Points, all_scaled
from autograder.model.release import Frozen

PLACES = 4  # Enough for their sum to agree with our mark, which has 2.


def cell_points(frozen: Frozen) -> dict[str, Points]:
    items = frozen.points_by_item()
    points = all_scaled([*items.values()], frozen.total_points, frozen.out_of, PLACES)
    return dict(zip(items, points, strict=True))
