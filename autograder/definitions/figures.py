"""Figures, drawn with whichever functions they are handed: a student's, or the reference."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from autograder.definitions.checks import Function

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours stay apart for colour-blind readers. Shapes differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73")
SHAPES = ("o", "^", "s")


@dataclass(frozen=True)
class Picture:
    name: str
    description: str
    draw: Function

    @property
    def needs(self) -> list[str]:
        return list(inspect.signature(self.draw).parameters)[1:]


def picture(draw: Function) -> Picture:
    """Decorate (figure, *functions). Parameters name the stubs; the docstring is the alt text."""
    return Picture(draw.__name__, " ".join((inspect.getdoc(draw) or "").split()), draw)


@dataclass(frozen=True)
class Movable:
    """Its picture draws what stays still, and returns a function that draws one frame."""

    picture: Picture
    title: str
    controls: Mapping[str, Sequence[object]]
    predict: str
    options: Sequence[str]
    right: int  # Its place among the options, from 0.
    why: str


def movable(
    title: str,
    controls: Mapping[str, Sequence[object]],
    predict: str,
    options: Sequence[str],
    right: int,
    why: str,
) -> Callable[[Function], Movable]:
    """Like `picture`. A frame is given each control's value, and returns a sentence on them."""
    return lambda draw: Movable(picture(draw), title, controls, predict, options, right, why)


def scatter_classes(
    axes: "Axes", points: np.ndarray, labels: np.ndarray, names: Sequence[str], size: int = 14
) -> None:
    for label, name in enumerate(names):
        x, y = points[labels == label].T
        axes.scatter(x, y, size, COLOURS[label], marker=SHAPES[label], label=name, linewidths=0)


def shade_classes(axes: "Axes", x: np.ndarray, y: np.ndarray, predicted: object) -> None:
    """Tint the regions of classes 0 and 1 on a grid, and draw the boundary between them."""
    grid = np.reshape(np.asarray(predicted, dtype=float), x.shape)
    axes.contourf(x, y, grid, [-0.5, 0.5, 1.5], colors=COLOURS[:2], alpha=0.18)
    if grid.min() < 0.5 < grid.max():
        axes.contour(x, y, grid, [0.5], colors="black", linewidths=1.2)
