"""The folder that Classroom 50's `gh teacher download` makes. Its name states the prefix."""

import re
from pathlib import Path

from autograder.gradebook.manifest import has_prefix
from autograder.gradebook.record import Download
from autograder.platforms.folders import places_in

_NAME = re.compile(r"(.+)(?:_submissions_[\dTt_]+|-submissions)")


def download(submissions: Path) -> Download | None:
    stated = _NAME.fullmatch(submissions.resolve().name)
    if not stated:
        return None
    places = places_in(submissions, "classroom50")
    clones = [row.name for row in places if not row.is_loose]
    # Anybody may call a folder `ann-submissions`. In a download, every clone has the prefix.
    is_download = all(has_prefix(name, stated[1]) for name in clones)
    return Download(places, stated[1]) if is_download else None
