"""nbgrader's `submitted/`, where a student has one folder for each assignment."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow, Version, is_a_time
from autograder.model.release import Frozen
from autograder.platforms.folders import places_in
from autograder.submission.search import Place
from autograder.text import decode


def download(submissions: Path, frozen: Frozen) -> Download | None:
    course, name = submissions.resolve().parent, frozen.name
    if submissions.resolve().name != "submitted" or not any(submissions.glob(f"*/{name}")):
        return None
    places: dict[ManifestRow, Place | None] = {}
    for row, folder in places_in(submissions, "nbgrader").items():
        with suppress(OSError):  # Marking reports a folder that cannot be read.
            if isinstance(folder, Path) and not folder.is_symlink():
                inside = [path for path in folder.iterdir() if not path.name.startswith(".")]
                if all(path.is_dir() for path in inside):
                    if (folder := folder / name) not in inside:
                        continue  # They handed in only other assignments.
                    row = replace(row, history=_history(folder))
        places[row] = folder
    if not any((course / each).exists() for each in ("autograded", "gradebook.db")):
        return Download(places, "")
    try:
        from autograder.platforms.nbgrader_gradebook import with_gradebook
    except ModuleNotFoundError:
        raise UserError(
            f"{course} has a gradebook, which may hold overrides and late penalties. To read it, "
            'run: pip install ".[nbgrader]"'
        ) from None
    return with_gradebook(places, course, frozen)


def _history(folder: Path) -> tuple[Version, ...]:
    with suppress(OSError), (folder / "timestamp.txt").open("rb") as file:
        time = decode(file.read(100)).strip().replace(" UTC", "+00:00")
        if is_a_time(time):
            return (Version(datetime.fromisoformat(time).isoformat()),)
    return ()
