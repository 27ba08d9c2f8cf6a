"""Tells which platform some submissions, or a roster, came from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow
from autograder.gradebook.roster import Person, Roster, as_roster, read_roster_table
from autograder.model.release import Frozen
from autograder.platforms import (
    brightspace,
    canvas,
    classroom50_download,
    commits,
    moodle,
    nbgrader_submitted,
)
from autograder.platforms.bulk import list_download
from autograder.platforms.folders import places_in

Export = canvas.Export | moodle.Worksheet  # A roster that can go back with the marks in it.


def read_roster(path: Path) -> tuple[Roster, Export | None]:
    table = read_roster_table(path)
    if export := canvas.read_export(table) or moodle.read_worksheet(table):
        return replace(as_roster(path, export.table), name_columns=export.name_columns), export
    is_canvas = any("Points Possible" in row for _, row in table.rows[:2])
    if is_canvas or None not in (table.column("identifier"), table.column("maximumgrade")):
        raise UserError(
            f"{path} is from Canvas or Moodle, but its columns or its points have been changed. "
            "Download it again."
        )
    return as_roster(path, brightspace.people_only(table)), None


def read_download(
    submissions: Path, frozen: Frozen, roster: Roster, export: Export | None
) -> Download:
    if found := commits.download(submissions) or nbgrader_submitted.download(submissions, frozen):
        return found
    listing = list_download(submissions)
    return (
        moodle.download(listing, roster, export if isinstance(export, moodle.Worksheet) else None)
        or canvas.download(listing, roster, export if isinstance(export, canvas.Export) else None)
        or classroom50_download.download(submissions)
        or Download(places_in(submissions, "folders"))
    )


def doubts(rows: Sequence[ManifestRow], roster: Roster, export: Export | None) -> dict[Person, str]:
    """Why a person with no work in these rows may have some all the same."""
    if isinstance(export, moodle.Worksheet) and any(row.source == moodle.SOURCE for row in rows):
        doubt = "the worksheet shows a submission that is not in the download"
        return {person: doubt for person in roster.people if moodle.handed_in(person, export)}
    if not roster.groups and (shared := [row.path for row in rows if row.is_a_groups]):
        doubt = f"{shared[0]} seems to be a group's work, and they may be in it. Give --groups"
        return dict.fromkeys(roster.people, doubt)
    return {}
