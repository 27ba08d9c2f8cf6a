"""Draws a picture, or every frame of a figure that moves. Matplotlib makes this slow to import."""

import io
from collections.abc import Mapping
from itertools import product

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from autograder.definitions.checks import Function
from autograder.definitions.figures import Moves, Picture
from autograder.student.figures.page import Control, Frame, Section


def draw(picture: Picture, functions: Mapping[str, Function]) -> Section:
    needed = [functions[name] for name in picture.needs]
    if picture.moves:
        return _film(picture, picture.moves, needed)
    figure = Figure(figsize=(7, 3.8), dpi=110, layout="constrained")
    picture.draw(figure, *needed)
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return Section(picture.name, picture.title, picture.description, image.getvalue())


def _film(picture: Picture, moves: Moves, needed: list[Function]) -> Section:
    """Axes and their labels are slow to draw, so each frame holds only what it adds to them."""
    figure = Figure(figsize=(4, 4.6), dpi=140, layout="constrained")  # The shape of a phone.
    canvas, draw_frame = FigureCanvasAgg(figure), picture.draw(figure, *needed)
    canvas.draw()  # type: ignore[no-untyped-call]
    backdrop, still = _png(canvas), set(_artists(figure))
    for axes in figure.axes:
        axes.set_autoscale_on(False)
    frames = []
    for values in product(*moves.controls.values()):
        says = draw_frame(*values)
        canvas.renderer.clear()
        for artist in [each for each in _artists(figure) if each not in still]:
            artist.draw(canvas.renderer)
            artist.remove()
        frames.append(Frame(_png(canvas), str(says or "")))
    controls = [
        Control(label, [str(value) for value in values], all(type(v) is bool for v in values))
        for label, values in moves.controls.items()
    ]
    return Section(
        picture.name,
        picture.title,
        picture.description,
        backdrop,
        predict=moves.predict,
        options=list(moves.options),
        right=moves.options[moves.right],
        why=moves.why,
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
