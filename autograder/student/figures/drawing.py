"""Draws a picture, or every frame of a figure that moves. Matplotlib makes this slow to import."""

import io
from collections.abc import Mapping
from itertools import product
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from autograder.definitions.figures import Movable, Picture
from autograder.student.figures.page import Control, Frame, Section


def draw(picture: Picture, functions: Mapping[str, Any]) -> bytes:
    figure = Figure(figsize=(7, 3.8), dpi=110, layout="constrained")
    picture.draw(figure, *(functions[name] for name in picture.needs))
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def film(movable: Movable, functions: Mapping[str, Any]) -> Section:
    """Axes and their labels are slow to draw, so each frame holds only what it adds to them."""
    figure = Figure(figsize=(4, 4.6), dpi=140, layout="constrained")  # The shape of a phone.
    canvas, picture = FigureCanvasAgg(figure), movable.picture
    draw_frame = picture.draw(figure, *(functions[name] for name in picture.needs))
    canvas.draw()  # type: ignore[no-untyped-call]
    backdrop, still = _png(canvas), set(_artists(figure))
    for axes in figure.axes:
        axes.set_autoscale_on(False)
    frames = []
    for values in product(*movable.controls.values()):
        says = draw_frame(*values)
        canvas.renderer.clear()
        for artist in [each for each in _artists(figure) if each not in still]:
            artist.draw(canvas.renderer)
            artist.remove()
        frames.append(Frame(_png(canvas), str(says or "")))
    controls = [
        Control(label, [str(value) for value in values], all(type(v) is bool for v in values))
        for label, values in movable.controls.items()
    ]
    return Section(
        picture.name,
        movable.title,
        picture.description,
        backdrop,
        predict=movable.predict,
        options=list(movable.options),
        right=movable.options[movable.right],
        why=movable.why,
        controls=controls,
        frames=frames,
    )


def _artists(figure: Figure) -> list[Artist]:
    found = (artist for axes in figure.axes for artist in axes.get_children())
    return sorted(found, key=lambda artist: artist.zorder)


def _png(canvas: FigureCanvasAgg) -> bytes:
    image = io.BytesIO()
    imsave(image, canvas.buffer_rgba(), format="png")  # type: ignore[no-untyped-call]
    return image.getvalue()
