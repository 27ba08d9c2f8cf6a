"""`python explore.py`: the lesson's figures, drawn with the student's own functions."""

import argparse
import contextlib
import io
import runpy
import traceback
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from autograder.definitions.checks import Function
from autograder.definitions.figures import Picture
from autograder.errors import UserError
from autograder.model.release import Release
from autograder.model.stored import write_whole
from autograder.student.command import mark_folder, own_release
from autograder.student.figures.drawing import draw
from autograder.student.figures.page import PAGE_FILE, Page, Section, as_html, sections_in

FOLDER = "my-figures"
_OWN = "Drawn with your functions."


def own_page(
    release: Release, folder: Path, functions: Mapping[str, Function], statuses: Mapping[str, str]
) -> Page:
    """A figure that moves is taken from the handed-out page until its functions run."""
    handed_out = {section.name: section for section in sections_in(folder / PAGE_FILE)}
    sections = []
    for picture in sorted(release.assignment.declared(Picture), key=lambda each: not each.moves):
        has_functions = all(name in statuses or name in functions for name in picture.needs)
        if has_functions or picture.name in handed_out:
            section, note = _drawn(picture, functions, statuses)
            if not section and picture.name in handed_out:
                section, note = handed_out[picture.name], f"This is the course's version. {note}"
            blank = Section(picture.name, picture.title, picture.description, b"")
            sections.append(replace(section or blank, note=note))
    return Page(f"{release.frozen.title}: your figures", sections)


def _drawn(
    picture: Picture, functions: Mapping[str, Function], statuses: Mapping[str, str]
) -> tuple[Section | None, str]:
    """The figure, if it can be drawn, and a note about it."""
    unmarked = dict.fromkeys(functions, "right")
    needed = {name: statuses.get(name, unmarked.get(name)) for name in picture.needs}
    if waiting := [name for name in needed if needed[name] not in ("right", "partial", "wrong")]:
        return None, f"Yours will appear when {waiting[0]} works."
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            section = draw(picture, functions)
    except Exception as error:
        said = traceback.format_exception_only(error)[-1].strip()
        return None, f"Yours stopped with an error in {' or '.join(needed)}: {said}"
    doubts = [name for name in needed if needed[name] != "right"]
    return section, f"{_OWN} It may look odd: {doubts[0]} is not right yet." if doubts else _OWN


def main(folder: Path) -> int:
    argparse.ArgumentParser(description="Draw the figures with your own functions.").parse_args()
    release = own_release()
    result = mark_folder(release, folder, release.frozen.functions)
    if not result.code_file.endswith(".py"):
        raise UserError(f"Your functions should be in {release.frozen.assignment}.py.")
    try:
        functions = runpy.run_path(str(folder / result.code_file))
    except Exception as error:
        message = f"{result.code_file} stops with {error!r}. Run python check.py to find the line."
        raise UserError(message) from error
    print("Drawing. This can take a minute if your functions use Python loops.")
    page = own_page(release, folder, functions, {item.id: item.status for item in result.items})
    write_whole(folder / FOLDER / PAGE_FILE, as_html(page))
    for section in page.sections:
        if section.image and not section.frames:
            write_whole(folder / FOLDER / f"{section.name}.png", section.image)
        print(f"- {section.title}: {section.note}")
    print(f"Open {Path(FOLDER, PAGE_FILE)} in a web browser.")
    return 0
