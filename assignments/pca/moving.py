"""The figure that you can move. `python explore.py` draws it with your own functions."""

from typing import TYPE_CHECKING

import numpy as np

from autograder.definitions import COLOURS, Function, movable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ANGLES = range(0, 181, 5)


def tilted_cloud() -> np.ndarray:
    steps = np.random.default_rng(3).normal(size=(30, 2)) * [2.0, 0.7]
    return np.asarray(steps @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + [5, 4])


@movable(
    "Turn a direction",
    controls={"Angle (degrees)": ANGLES},
    predict="You turn the line until the total squared error is least. What is the variance "
    "captured there?",
    options=("It is at its least too.", "It is at its most.", "It is somewhere in between."),
    right=1,
    why=(
        "The squared codes plus the squared errors make a total that never changes, "
        "so when one falls the other rises. That best line, along the cloud, is the first "
        "principal component."
    ),
)
def turn_a_direction(
    figure: "Figure",
    centre: Function,
    encode: Function,
    decode: Function,
    reconstruction_error: Function,
) -> Function:
    """Above: a tilted cloud of points, and a line through its mean. A grey stroke joins each point
    to its reconstruction on the line. Below: the squared errors and the squared codes, each added
    up, for every angle so far."""
    points = tilted_cloud()
    centred, mean = centre(points)
    mean, total = np.ravel(mean), np.square(centred).sum()
    lines = {a: np.array([[np.cos(np.radians(a)), np.sin(np.radians(a))]]) for a in ANGLES}
    codes = {a: np.asarray(encode(points, mean, lines[a])) for a in ANGLES}
    errors = [reconstruction_error(points, mean, lines[a]) for a in ANGLES]
    kept = [np.square(codes[a]).sum() for a in ANGLES]
    cloud, curve = figure.subplots(2, height_ratios=(2.2, 1))
    cloud.scatter(points[:, 0], points[:, 1], 16, COLOURS[0])
    cloud.set(xticks=[], yticks=[])
    cloud.set_aspect("equal", adjustable="datalim")
    styles = (("-", "0.35", "squared errors"), ("--", COLOURS[2], "squared codes"))
    for style, colour, name in styles:
        curve.plot([], [], style, color=colour, label=name)
    curve.set(
        xlim=(-4, 184),
        ylim=(0, 1.05 * total),
        xticks=ANGLES[::9],
        xlabel="angle (degrees)",
        ylabel="total",
    )
    figure.legend(loc="outside lower center", ncols=2)

    def frame(angle: int) -> str:
        rebuilt = np.asarray(decode(codes[angle], mean, lines[angle]))
        strokes = np.stack([points, rebuilt, np.full_like(points, np.nan)], axis=1).reshape(-1, 2)
        cloud.plot(strokes[:, 0], strokes[:, 1], color="0.45", linewidth=0.8)
        cloud.axline(tuple(mean), tuple(mean + lines[angle][0]), color="black")
        at = ANGLES.index(angle)
        for heights, (style, colour, _) in zip((errors, kept), styles, strict=True):
            curve.plot(
                ANGLES[: at + 1], heights[: at + 1], style, color=colour, marker="o", markevery=[at]
            )
        return (
            f"At {angle}°, the total squared error is {errors[at]:.1f}. The variance captured is "
            f"{kept[at] / total:.1%}."
        )

    return frame
