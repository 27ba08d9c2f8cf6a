"""The figures that you can move. `python explore.py` draws them with your own functions."""

from typing import TYPE_CHECKING

import numpy as np

from assignments.limits.figures import as_tuples
from autograder.definitions import COLOURS, Function, movable, scatter_classes, shade_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def many_featured(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=(count, 100))


def square(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Class 1 lies above the diagonal."""
    points = np.random.default_rng(seed).random((count, 2))
    return points, (points[:, 1] > points[:, 0]).astype(np.int64)


@movable(
    "Add useless features",
    controls={"Useless features": (0, 1, 2, 4, 9, 19, 49, 99)},
    predict=(
        "The target is exactly the first feature, with no noise. How will 1-NN do when you add "
        "99 useless features?"
    ),
    options=(
        "Almost as well as before.",
        "Worse, but better than always predicting 0.",
        "Worse than always predicting 0.",
    ),
    right=2,
    why=(
        "The useless features decide which point is "
        "nearest, so 1-NN copies the target of a point that is hardly related to the query."
    ),
)
def add_useless_features(
    figure: "Figure", cluster_codes: Function, nearest_to_farthest: Function
) -> Function:
    """The prediction of 1-NN against the true target, for 200 queries. With no useless features,
    the dots lie along the diagonal. With many, they form a shapeless cloud."""
    points, queries = many_featured(100, seed=1), many_featured(200, seed=2)
    axes = figure.subplots()
    axes.plot([-3, 3], [-3, 3], "k--", linewidth=1, label="perfect predictions")
    axes.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal", xlabel="true target", ylabel="prediction")
    figure.legend(loc="outside upper center")

    def frame(useless: int) -> str:
        table, asked, true = points[:, : useless + 1], queries[:, : useless + 1], queries[:, 0]
        # With the training points as centres, a one-hot code picks out the nearest one.
        predicted = np.asarray(cluster_codes(asked, table)) @ points[:, 0]
        ratio = np.mean([nearest_to_farthest(table, query) for query in asked])
        axes.scatter(true, predicted, 14, COLOURS[0], linewidths=0)
        return (
            f"The mean squared error is {np.mean((predicted - true) ** 2):.2f}. Always predicting "
            f"0 scores {np.mean(true**2):.2f}. Nearest distance over farthest is {ratio:.2f}."
        )

    return frame


@movable(
    "Deepen a tree",
    controls={"Depth": range(7)},
    predict=(
        "The labels have no noise. The tree grows until it gets every training point right. How "
        "will it do on new points?"
    ),
    options=(
        "It will get them all right too.",
        "It will still get a few wrong.",
        "It will get about half wrong.",
    ),
    right=1,
    why=(
        "Its steps fit between the training points, but they cut "
        "across the diagonal. Once every leaf is pure, more depth changes nothing."
    ),
)
def deepen_a_tree(figure: "Figure", grow_tree: Function, predict_tree: Function) -> Function:
    """150 points in a square, in class 1 when they are above the diagonal. The tree's boundary is
    a staircase, which gains steps as the tree gets deeper."""
    (points, labels), new = square(150, seed=2), square(2000, seed=6)
    x, y = np.meshgrid(np.linspace(0, 1, 150), np.linspace(0, 1, 150))
    axes = figure.subplots()
    scatter_classes(axes, points, labels, ("class 0", "class 1"))
    axes.plot([0, 1], [0, 1], "k--", linewidth=1, label="true boundary")
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    figure.legend(
        loc="outside upper center", ncols=3, columnspacing=0.6, handlelength=1.3, handletextpad=0.3
    )

    def frame(depth: int) -> str:
        tree = as_tuples(grow_tree(points, labels, depth))
        shade_classes(axes, x, y, predict_tree(tree, np.c_[x.ravel(), y.ravel()]))
        training, fresh = (
            np.mean(np.asarray(predict_tree(tree, asked)) != true)
            for asked, true in ((points, labels), new)
        )
        return (
            f"At depth {depth}, the tree is wrong on {training:.1%} of the training points, and "
            f"{fresh:.1%} of new points."
        )

    return frame
