"""Figures, drawn with whichever functions they are handed: a student's, or the reference."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from autograder.definitions.checks import Function

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours stay apart for colour-blind readers. Shapes differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73")
SHAPES = ("o", "^", "s")


@dataclass(frozen=True)
class Moves:
    title: str
    controls: Mapping[str, Sequence[object]]
    predict: str
    options: Sequence[str]
    right: int  # Its place among the options, from 0.
    why: str


@dataclass(frozen=True)
class Picture:
    name: str
    description: str
    draw: Function  # If it moves, this draws what stays still, and returns what draws a frame.
    moves: Moves | None = None

    @property
    def title(self) -> str:
        return self.moves.title if self.moves else self.name.replace("_", " ").capitalize()

    @property
    def needs(self) -> list[str]:
        return list(inspect.signature(self.draw).parameters)[1:]


def picture(draw: Function) -> Picture:
    """Decorate (figure, *functions). Parameters name the stubs; the docstring is the alt text."""
    return Picture(draw.__name__, " ".join((inspect.getdoc(draw) or "").split()), draw)


def movable(
    title: str,
    controls: Mapping[str, Sequence[object]],
    predict: str,
    options: Sequence[str],
    right: int,
    why: str,
) -> Callable[[Function], Picture]:
    """Like `picture`. A frame is given each control's value, and returns a sentence on them."""
    moves = Moves(title, controls, predict, options, right, why)
    return lambda draw: replace(picture(draw), moves=moves)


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
