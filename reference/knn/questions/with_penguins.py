"""The question that students answer by running their own code."""

from functools import cache

import numpy as np

from assignments.common.penguins import penguins
from autograder.definitions import Cell, Numbers, count_of, question
from reference.knn import solution
from reference.knn.questions import slips


@cache
def mistakes(every: int, first: int, k: int, fitted_on: str) -> int | None:
    """None where a near tie could give right solutions different counts."""
    points, labels = penguins()
    trains = np.arange(len(labels)) % every == first
    if fitted_on != "nothing":
        sample = points[trains] if fitted_on == "training" else points
        points = solution.normalise(points, *solution.fit_normaliser(sample))
    distances = solution.pairwise_distances(points[~trains], points[trains])
    votes = np.eye(3)[labels[trains][np.argsort(distances)[:, :k]]].sum(axis=1)
    is_clear = np.diff(np.sort(distances))[:, k - 1].min() > 1e-5
    return int(np.sum(votes.argmax(axis=1) != labels[~trains])) if is_clear else None


@question("B", practise=False)
def real_penguins(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Your code on real data."""
    # With few training points, their mean and scale differ enough for a leak to show.
    every = numbers.integer("every", 12, 28)
    first, k = numbers.integer("first", 0, every - 1), numbers.choice("voters", (1, 3, 5))
    raw, scaled, leaked = (
        mistakes(every, first, k, on) or 0 for on in ("nothing", "training", "all")
    )
    numbers.require(raw and scaled and leaked)
    size = 342 - len(range(first, 342, every))
    statement = (
        "Load `penguins.csv` as the lesson shows. Your training points are the few rows where "
        f"`np.arange(342) % {every} == {first}`, and all the other rows are your validation "
        f"points. Use all four features, and K = {k}. Give each answer as one whole number."
    )
    return statement, [
        Cell(
            "penguins_raw",
            f"How many of the {size} validation points does `knn_classify` get wrong in raw units?",
            raw,
            f"In raw units {raw} are wrong, because body mass in grams decides who is nearest.",
            slips={slips.ACCURACY: size - raw, slips.SHARE_NOT_COUNT: f"{raw / size:.15f}"},
            expects=count_of(size),
        ),
        Cell(
            "penguins_scaled",
            "How many does it get wrong after normalising? Fit the normaliser on the training "
            "points only.",
            scaled,
            f"With the training points' mean and scale for both sets, the count is {scaled}.",
            slips={
                slips.LEAK: leaked,
                slips.ACCURACY: size - scaled,
                slips.SHARE_NOT_COUNT: f"{scaled / size:.15f}",
            },
            expects=count_of(size),
        ),
    ]
