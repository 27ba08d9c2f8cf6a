"""The figures in the handout. `python explore.py` draws them with your own functions."""

from typing import TYPE_CHECKING

import numpy as np

from assignments.common.penguins import SPECIES, penguins
from autograder.definitions import COLOURS, Function, picture, scatter_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@picture
def turning_a_direction(
    figure: "Figure", centre: Function, encode: Function, reconstruction_error: Function
) -> None:
    """Left: a tilted cloud of points, with a line along it. Right: as the line turns, the share
    of variance that it captures rises and falls, and the reconstruction error does the opposite.
    The peak of one and the dip of the other are at the same angle."""
    rng = np.random.default_rng(3)
    points = rng.normal(size=(40, 2)) * [2.0, 0.7] @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + [5, 4]
    centred, mean = centre(points)
    centred, mean = np.asarray(centred), np.ravel(mean)
    angles = np.arange(181)
    turned = np.c_[np.cos(np.radians(angles)), np.sin(np.radians(angles))]
    errors = [reconstruction_error(points, mean, d[np.newaxis]) for d in turned]
    codes = [np.asarray(encode(points, mean, d[np.newaxis])) for d in turned]
    shares = [np.square(code).sum() / np.square(centred).sum() for code in codes]
    best = int(np.argmin(errors))

    panels = figure.subplot_mosaic([["cloud", "share"], ["cloud", "error"]])
    cloud = panels["cloud"]
    for point, code in zip(points, codes[best][:, 0], strict=True):
        cloud.plot(*np.c_[point, mean + code * turned[best]], color="0.6", linewidth=0.7)
    cloud.scatter(points[:, 0], points[:, 1], 14, COLOURS[0], zorder=2)
    cloud.axline(tuple(mean), tuple(mean + turned[best]), color="black")
    cloud.set(title=f"The best line, at {best}°", xlabel="feature 1", ylabel="feature 2")
    cloud.set_aspect("equal", adjustable="datalim")
    for name, heights, label in (
        ("share", shares, "share of variance\ncaptured"),
        ("error", errors, "total squared\nerror"),
    ):
        panels[name].plot(angles, heights, color=COLOURS[0])
        panels[name].axvline(best, color="black", linestyle="--", linewidth=1)
        panels[name].set(ylabel=label, xticks=range(0, 181, 45), ylim=(0, None))
    panels["error"].set_xlabel("angle of the line (degrees)")


@picture
def penguins_in_two_components(
    figure: "Figure", fit_pca: Function, encode: Function, variance_captured: Function
) -> None:
    """The penguins' first two codes. Gentoo penguins form their own cluster along the first
    component. Adélie and Chinstrap penguins overlap, with Chinstraps higher in the second."""
    measurements, species = penguins()
    points = measurements / measurements.std(axis=0)
    mean, components, _ = fit_pca(points, 2)
    codes = np.asarray(encode(points, np.ravel(mean), np.asarray(components)))
    one, two = (variance_captured(points, count) for count in (1, 2))
    axes = figure.subplots()
    scatter_classes(axes, codes * np.sign(np.asarray(components)[:, 0]), species, SPECIES, 20)
    axes.set_xlabel(f"first code ({one:.0%} of the variance)")
    axes.set_ylabel(f"second code ({two - one:.0%} of the variance)")
    axes.legend()
