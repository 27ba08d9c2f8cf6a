"""The figures in the handout. `python explore.py` draws them with your own functions."""

from typing import TYPE_CHECKING, Any

import numpy as np

from assignments.common.penguins import MEASUREMENTS, penguins
from autograder.definitions import COLOURS, Function, picture, scatter_classes, shade_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_tuples(tree: Any) -> Any:
    """A tree of lists is right too, but `predict_tree` is checked on tuples only."""
    return tuple(map(as_tuples, tree)) if isinstance(tree, tuple | list) else tree


@picture
def noise_and_error(figure: "Figure", bayes_error: Function, one_nn_limit: Function) -> None:
    """Error against the chance that a label is flipped, from 0 to 0.5. The limit of 1-NN is a
    curve that lies between the Bayes error and twice the Bayes error."""
    flips = np.linspace(0, 0.5, 26)
    worlds = [(np.array([1.0]), np.array([[1 - flip, flip]])) for flip in flips]
    least = np.array([bayes_error(*world) for world in worlds])
    axes = figure.subplots()
    axes.plot(flips, 2 * least, "k:", label="twice the Bayes error")
    axes.plot(flips, [one_nn_limit(*w) for w in worlds], color=COLOURS[0], label="limit of 1-NN")
    axes.plot(flips, least, "--", color=COLOURS[1], label="Bayes error")
    axes.set(xlabel="chance that a label is flipped", ylabel="error rate")
    axes.legend()


@picture
def many_features(figure: "Figure", nearest_to_farthest: Function, cluster_codes: Function) -> None:
    """Two plots against the number of features, from 1 to 100. Left: the nearest distance divided
    by the farthest rises from 0 to about 0.7. Right: the squared error of 1-NN rises from 0 to
    about 1.5, which is worse than the error of 1 from always predicting 0."""
    rng = np.random.default_rng(4)
    counts = [1, 2, 5, 10, 20, 50, 100]
    ratios, errors = [], []
    for count in counts:
        # Each figure is a mean over 40 training sets, with 25 queries for each.
        draws = [(rng.normal(size=(100, count)), rng.normal(size=(25, count))) for _ in range(40)]
        ratios.append(np.mean([nearest_to_farthest(points, asked[0]) for points, asked in draws]))
        # With the training points as centres, a one-hot code picks out the nearest one.
        gaps = [
            cluster_codes(asked, points) @ points[:, 0] - asked[:, 0] for points, asked in draws
        ]
        errors.append(np.mean(np.square(gaps)))
    left, right = figure.subplots(1, 2)
    left.plot(counts, ratios, "o-", color=COLOURS[0])
    left.set(ylabel="nearest distance / farthest distance", ylim=(0, 1))
    right.plot(counts, errors, "o-", color=COLOURS[0], label="1-NN")
    right.axhline(1, color="black", linestyle="--", linewidth=1, label="always predict 0")
    right.set(ylabel="mean squared error", ylim=(0, 2))
    right.legend(loc="upper left")
    for axes in (left, right):
        axes.set(xscale="log", xlabel="number of features")
        axes.set_xticks(counts, list(map(str, counts)))
        axes.minorticks_off()


@picture
def staircase(figure: "Figure", grow_tree: Function, predict_tree: Function) -> None:
    """Points in a square, in class 1 when they are above the diagonal. A tree of depth 2 follows
    the diagonal with a few large steps. A full tree has more and smaller steps, and still cuts
    across the diagonal."""
    points = np.random.default_rng(5).random((200, 2))
    labels = (points[:, 1] > points[:, 0]).astype(np.int64)
    x, y = np.meshgrid(np.linspace(0, 1, 200), np.linspace(0, 1, 200))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, depth, title in zip(panels, (2, 20), ("Depth 2", "Fully grown"), strict=True):
        tree = as_tuples(grow_tree(points, labels, depth))
        shade_classes(axes, x, y, predict_tree(tree, np.c_[x.ravel(), y.ravel()]))
        scatter_classes(axes, points, labels, ("class 0", "class 1"))
        axes.plot([0, 1], [0, 1], "k--", linewidth=1, label="true boundary")
        axes.set(title=title, xlabel="$x_1$", ylabel="$x_2$", xlim=(0, 1), ylim=(0, 1))
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


@picture
def one_step(figure: "Figure", cluster_codes: Function, kmeans_step: Function) -> None:
    """Penguins by bill length and flipper length, in three clusters. An arrow leads from each old
    centre to the mean of its cluster."""
    points = penguins()[0][:, [0, 2]]
    centres = np.array([[34.0, 178.0], [53.0, 196.0], [45.0, 228.0]])
    clusters = np.asarray(cluster_codes(points, centres)) @ np.arange(3)
    moved = np.asarray(kmeans_step(points, centres))
    axes = figure.subplots()
    scatter_classes(axes, points, clusters, ("code (1, 0, 0)", "code (0, 1, 0)", "code (0, 0, 1)"))
    axes.scatter(
        centres[:, 0], centres[:, 1], s=70, c="white", edgecolors="black", label="old centre"
    )
    axes.scatter(moved[:, 0], moved[:, 1], s=70, c="black", edgecolors="white", label="new centre")
    for old, new in zip(centres, moved, strict=True):
        axes.annotate("", tuple(new), tuple(old), arrowprops={"arrowstyle": "->", "shrinkB": 5})
    axes.set(xlabel=MEASUREMENTS[0], ylabel=MEASUREMENTS[2], aspect="equal")
    figure.legend(loc="outside right center")
