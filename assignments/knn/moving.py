"""The figures that you can move. `python explore.py` draws them with your own functions."""

from typing import TYPE_CHECKING

import numpy as np

from assignments.common.penguins import MEASUREMENTS, SPECIES, penguins
from assignments.knn.figures import simulated, true_boundary
from autograder.definitions import COLOURS, Function, movable, scatter_classes, shade_classes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KS = (1, 3, 5, 9, 15, 25, 45, 99, 199)
STREET = np.array(
    [[1.2, 1.1], [2.4, 3.6], [0.6, 4.7], [3.3, 0.4], [1.7, 2.3], [4.6, 4.3], [4.4, 1.8],
     [5.5, 2.9], [3.1, 5.4], [5.2, 5.6], [3.7, 3.15], [5.6, 0.7], [1.6, 5.2], [0.4, 2.8]]
)  # fmt: skip
STREET_LABELS = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0])


def ring(axes: "Axes", neighbours: np.ndarray, query: np.ndarray) -> None:
    axes.scatter(neighbours[:, 0], neighbours[:, 1], 110, "none", edgecolors="black")
    axes.scatter(query[0], query[1], 240, "white", marker="*", edgecolors="black", zorder=3)


@movable(
    "Move the query",
    controls={"Across": range(1, 6), "Up": range(1, 6)},
    predict="Five neighbours vote. Can the nearest one be on the losing side?",
    options=("No: the nearest point always decides.", "Yes: the other four can outvote it."),
    right=1,
    why="Put the query at (5, 4). Its nearest point is an A, but the next four are Bs. "
    "Each neighbour has one equal vote, however near it is.",
)
def move_the_query(
    figure: "Figure",
    nearest_neighbours: Function,
    vote_fractions: Function,
    majority_vote: Function,
) -> Function:
    """Fourteen points, with class A mostly on the left and class B on the right. A star marks the
    query, and lines join it to its five nearest points."""
    axes = figure.subplots()
    scatter_classes(axes, STREET, STREET_LABELS, ("class A", "class B"), 45)
    axes.set(xlim=(0, 6), ylim=(0, 6), aspect="equal", xlabel="across", ylabel="up")
    figure.legend(loc="outside upper center", ncols=2)

    def frame(across: int, up: int) -> str:
        query = np.array([across, up], dtype=float)
        near = np.asarray(nearest_neighbours(STREET, query, 5), dtype=int)
        labels = STREET_LABELS[near]
        for point in STREET[near]:
            axes.plot([across, point[0]], [up, point[1]], color="0.45", linewidth=0.8)
        ring(axes, STREET[near], query)
        a, b = vote_fractions(labels, np.array([0, 1]))
        return (
            f"Nearest first, the votes are {' '.join('AB'[label] for label in labels)}. The share "
            f"of A is {a:.1f}, and that of B is {b:.1f}. We predict "
            f"{'AB'[int(majority_vote(labels))]}."
        )

    return frame


@movable(
    "Switch normalising on and off",
    controls={"Normalise the features": (False, True), "Query's bill (mm)": range(36, 53, 4)},
    predict="In raw units, you give the query a much longer bill. What happens to its neighbours?",
    options=("They hardly change.", "About half of them change.", "Nearly all of them change."),
    right=0,
    why=(
        "Gaps in mass are hundreds of grams, so a few millimetres count for "
        "almost nothing. After normalising, the neighbours follow the query, and the prediction "
        "changes."
    ),
)
def switch_normalising(
    figure: "Figure", nearest_neighbours: Function, fit_normaliser: Function, normalise: Function
) -> Function:
    """Penguins by bill length and body mass. A star marks the query, and rings mark its 15
    neighbours. In raw units they lie in a flat band. After normalising they gather round it."""
    measurements, species = penguins()
    points = measurements[:, [0, 3]]
    mean, scale = fit_normaliser(points)
    axes = figure.subplots()
    scatter_classes(axes, points, species, SPECIES)
    axes.set(xlabel=MEASUREMENTS[0], ylabel=MEASUREMENTS[3])
    figure.legend(loc="outside upper center", ncols=3, columnspacing=0.6, handletextpad=0)

    def frame(is_normalised: bool, bill: int) -> str:
        query = np.array([[bill, 3610.0]])
        table, asked = points, query
        if is_normalised:
            table, asked = (np.asarray(normalise(each, mean, scale)) for each in (points, query))
        near = np.asarray(nearest_neighbours(table, asked[0], 15), dtype=int)
        ring(axes, points[near], query[0])
        counts = np.bincount(species[near], minlength=3)
        return (
            f"The 15 neighbours are {counts[0]} Adélie, {counts[1]} Chinstrap and {counts[2]} "
            f"Gentoo. Their bills are from {points[near, 0].min():.0f} to "
            f"{points[near, 0].max():.0f} mm."
        )

    return frame


@movable(
    "Slide K",
    controls={"K": KS},
    predict="As K grows from 1 to 199, what will the validation error do?",
    options=("It will keep falling.", "It will keep rising.", "It will fall, and then rise."),
    right=2,
    why=(
        "At first, more voters outvote the flipped labels. Later, "
        "far-off points vote too, and the wave is smoothed away. Training error is least at K = "
        "1, so it would mislead you."
    ),
)
def slide_k(figure: "Figure", knn_classify: Function, error_rate: Function) -> Function:
    """Above: 200 training points, the wave that truly divides their classes, and the boundary
    that kNN draws. Below: training error and validation error, for each K so far."""
    (points, labels), validation = simulated(200, seed=4), simulated(500, seed=2)
    x, y = np.meshgrid(np.linspace(0, 1, 36), np.linspace(0, 1, 36))
    errors = np.array(
        [
            [error_rate(np.asarray(knn_classify(points, labels, asked, k)), true) for k in KS]
            for asked, true in ((points, labels), validation)
        ]
    )
    plane, curve = figure.subplots(2, height_ratios=(2, 1))
    scatter_classes(plane, points, labels, ("class 0", "class 1"))
    (wave,) = plane.plot(x[0], true_boundary(x[0]), "k--", linewidth=1, label="best boundary")
    plane.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    styles = (("o-", "0.35", "training"), ("s-", COLOURS[2], "validation"))
    keys = [
        curve.plot([], [], style, color=colour, label=name)[0] for style, colour, name in styles
    ]
    curve.set(xscale="log", xlim=(0.8, 250), ylim=(-0.03, 0.53), xlabel="K", ylabel="error")
    curve.set_xticks(KS, list(map(str, KS)))
    curve.minorticks_off()
    figure.legend(
        handles=[wave, *keys],
        loc="outside upper center",
        ncols=3,
        columnspacing=0.7,
        handlelength=1.3,
        handletextpad=0.4,
    )

    def frame(k: int) -> str:
        shade_classes(plane, x, y, knn_classify(points, labels, np.c_[x.ravel(), y.ravel()], k))
        so_far = KS.index(k) + 1
        for heights, (style, colour, _) in zip(errors, styles, strict=True):
            curve.plot(KS[:so_far], heights[:so_far], style, color=colour, markersize=4)
        training, checked = errors[:, so_far - 1]
        return (
            f"With K = {k}, the training error is {training:.1%}, and the validation error is "
            f"{checked:.1%}."
        )

    return frame
