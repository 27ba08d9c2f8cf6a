"""`python explore.py`: the handout's figures, drawn with the student's own functions."""

import argparse
import contextlib
import io
import runpy
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from autograder.definitions.figures import Picture
from autograder.errors import UserError
from autograder.model.release import Release
from autograder.student.command import mark_folder, own_release

FOLDER = "my-figures"


def draw(picture: Picture, functions: Mapping[str, Any]) -> bytes:
    figure = Figure(figsize=(7, 3.8), dpi=110, layout="constrained")
    picture.draw(figure, *(functions[name] for name in picture.needs))
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def drawings(
    release: Release, functions: Mapping[str, Any], statuses: Mapping[str, str]
) -> Iterator[tuple[Picture, bytes | None, str]]:
    """Each picture, with its image or None, and a word about it."""
    for picture in release.assignment.declared(Picture):
        if not all(name in statuses or name in functions for name in picture.needs):
            continue  # It needs a function that this assignment leaves out.
        marked = [name for name in picture.needs if name in statuses]
        waiting = [name for name in marked if statuses[name] not in ("right", "partial", "wrong")]
        if waiting:
            yield picture, None, f"skipped for now. It will appear when {waiting[0]} works."
            continue
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                image = draw(picture, functions)
        except Exception as error:
            said = traceback.format_exception_only(error)[-1].strip()
            yield (
                picture,
                None,
                f"skipped, because of an error in {' or '.join(picture.needs)}: {said}",
            )
        else:
            doubts = [name for name in marked if statuses[name] != "right"]
            yield (
                picture,
                image,
                f"It may look odd: {doubts[0]} is not right yet." if doubts else "",
            )


def main(folder: Path) -> int:
    argparse.ArgumentParser(description="Draw the figures with your own functions.").parse_args()
    release = own_release()
    result = mark_folder(release, folder, {exercise.name for exercise in release.frozen.exercises})
    if not result.code_file.endswith(".py"):
        raise UserError(f"Your functions should be in {release.frozen.assignment}.py.")
    try:
        functions = runpy.run_path(str(folder / result.code_file))
    except Exception as error:
        message = f"{result.code_file} stops with {error!r}. Run python check.py to find the line."
        raise UserError(message) from error
    statuses = {item.id: item.status for item in result.items}
    print("Drawing. This can take a minute if your functions use Python loops.")
    for picture, image, word in drawings(release, functions, statuses):
        if image:
            (folder / FOLDER).mkdir(exist_ok=True)
            (folder / FOLDER / f"{picture.name}.png").write_bytes(image)
        print(f"Drew {FOLDER}/{picture.name}.png. {word}" if image else f"{picture.name}: {word}")
    return 0
