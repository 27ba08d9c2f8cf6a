"""The figures in the handout. `python explore.py` draws them with your own functions."""

from typing import TYPE_CHECKING

import numpy as np

from assignments.common.penguins import MEASUREMENTS, SPECIES, penguins
from autograder.definitions import COLOURS, Function, picture, scatter_classes, shade_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FLIP_CHANCE = 0.15


def true_boundary(x: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.25 * np.sin(3 * np.pi * x))


def simulated(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Class 1 lies above a wave, and then each label is flipped with a small chance."""
    rng = np.random.default_rng(seed)
    points = rng.random((count, 2))
    is_above = points[:, 1] > true_boundary(points[:, 0])
    return points, (is_above ^ (rng.random(count) < FLIP_CHANCE)).astype(np.int64)


@picture
def boundaries(figure: "Figure", knn_classify: Function) -> None:
    """Four maps of the same 200 points. The best possible boundary is a wave. With K = 1 the
    boundary is jagged, with islands. With K = 10 it is near the wave. With K = 100 it is almost
    flat and misses the wave."""
    points, labels = simulated(200, seed=4)
    x, y = np.meshgrid(np.linspace(0, 1, 60), np.linspace(0, 1, 60))
    figure.set_size_inches(7, 7)
    panels = figure.subplots(2, 2, sharex=True, sharey=True).ravel()
    panels[0].set_title("The best possible rule (Bayes)")
    panels[0].fill_between(x[0], 0, true_boundary(x[0]), color=COLOURS[0], alpha=0.18, lw=0)
    panels[0].fill_between(x[0], true_boundary(x[0]), 1, color=COLOURS[1], alpha=0.18, lw=0)
    for axes, k in zip(panels[1:], (1, 10, 100), strict=True):
        shade_classes(axes, x, y, knn_classify(points, labels, np.c_[x.ravel(), y.ravel()], k))
        axes.set_title(f"K = {k}")
    for axes in panels:
        scatter_classes(axes, points, labels, ("class 0", "class 1"))
        axes.plot(x[0], true_boundary(x[0]), "k--", linewidth=1, label="Bayes boundary")
        axes.set(xlabel="feature 1", ylabel="feature 2", xlim=(0, 1), ylim=(0, 1))
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


@picture
def errors_against_k(figure: "Figure", validation_errors: Function) -> None:
    """Error against 1/K. Training error falls to 0 at K = 1, on the right. Validation error
    makes a U: it is lowest near K = 10, a little above the Bayes error of 0.15."""
    training, validation = simulated(200, seed=4), simulated(500, seed=2)
    ks = np.array([1, 3, 5, 9, 15, 25, 45, 75, 125, 199])
    axes = figure.subplots()
    for data, name, style, colour in (
        (training, "training error", "o-", COLOURS[0]),
        (validation, "validation error", "^-", COLOURS[1]),
    ):
        axes.plot(1 / ks, validation_errors(*training, *data, ks), style, color=colour, label=name)
    axes.axhline(FLIP_CHANCE, color="black", linestyle="--", linewidth=1, label="Bayes error")
    axes.set(xscale="log", xlabel="1/K (more flexible to the right)", ylabel="error rate")
    axes.set_xticks([0.005, 0.02, 0.1, 1 / 3, 1], ["1/200", "1/50", "1/10", "1/3", "1"])
    axes.minorticks_off()
    axes.legend()


@picture
def normalising(
    figure: "Figure", nearest_neighbours: Function, fit_normaliser: Function, normalise: Function
) -> None:
    """Penguins by bill length and body mass, with the 15 neighbours of one query ringed. In raw
    units they lie in a long flat band, because only mass counts. After normalising they gather
    round the query, and nearly all are Chinstraps."""
    measurements, species = penguins()
    points, query = measurements[:, [0, 3]], np.array([[49.0, 3710.0]])
    mean, scale = fit_normaliser(points)
    scaled = [np.asarray(normalise(table, mean, scale)) for table in (points, query)]
    panels = figure.subplots(1, 2, sharey=True)
    titles = ("Neighbours in raw units", "Neighbours after normalising")
    for axes, (table, asked), title in zip(panels, ((points, query), scaled), titles, strict=True):
        scatter_classes(axes, points, species, SPECIES)
        near = points[np.asarray(nearest_neighbours(table, asked[0], 15), dtype=int)]
        axes.scatter(*near.T, 60, "none", edgecolors="black", linewidths=0.8, label="neighbour")
        axes.scatter(*query.T, 260, "white", marker="*", edgecolors="black", label="query")
        axes.set(title=title, xlabel=MEASUREMENTS[0], ylabel=MEASUREMENTS[3])
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
