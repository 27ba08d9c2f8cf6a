"""nbgrader's `submitted/`, where a student has one folder for each assignment."""

from contextlib import suppress
from pathlib import Path

from autograder.gradebook.record import Download
from autograder.platforms.folders import places_in


def download(submissions: Path, assignment: str) -> Download | None:
    if submissions.resolve().name != "submitted" or not any(submissions.glob(f"*/{assignment}")):
        return None
    places = places_in(submissions, "nbgrader")
    for row, folder in list(places.items()):
        with suppress(OSError):  # Marking reports a folder that cannot be read.
            if folder and not folder.is_symlink():
                inside = [path for path in folder.iterdir() if not path.name.startswith(".")]
                if not all(path.is_dir() for path in inside):
                    continue
                places[row] = folder / assignment
                if places[row] not in inside:  # They handed in only other assignments.
                    del places[row]
    return Download(places, "")
