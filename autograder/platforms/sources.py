"""Tells which platform a folder of submissions, or a roster, came from."""

from pathlib import Path

from autograder.gradebook.record import Download
from autograder.gradebook.roster import Roster, as_roster, read_roster_table
from autograder.platforms import (
    brightspace,
    canvas,
    classroom50_download,
    commits,
    nbgrader_submitted,
)
from autograder.platforms.folders import places_in


def read_download(submissions: Path, assignment: str) -> Download:
    return (
        commits.download(submissions)
        or classroom50_download.download(submissions)
        or nbgrader_submitted.download(submissions, assignment)
        or Download(places_in(submissions, "folders"))
    )


def read_roster(path: Path) -> Roster:
    return as_roster(path, brightspace.people_only(canvas.people_only(read_roster_table(path))))
