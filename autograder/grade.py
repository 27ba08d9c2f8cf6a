"""`autograder grade`: marks a class on every core, and writes MARKS."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.errors import UserError
from autograder.gradebook import overrides
from autograder.gradebook.classlist import Entry, class_list
from autograder.gradebook.one_student import StudentMarker
from autograder.gradebook.overrides import Decisions, read_overrides
from autograder.model.release import Release, open_release
from autograder.output import updating, write
from autograder.parallel import run_all
from autograder.platforms import commits
from autograder.reports import class_report, spreadsheets
from autograder.reports.rows import Row
from autograder.text import printable

_OVERRIDES_NOTE = "overrides-from.txt"
Track = Callable[[Iterable[Row], int], Iterable[Row]]


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    overrides: Path | None = None
    prefix: str | None = None
    jobs: int | None = None
    unconfined: bool = False


def grade(
    release_folder: Path,
    submissions: Path,
    out: Path,
    options: Options,
    track: Track = lambda rows, count: rows,
) -> list[Row]:
    release = open_release(release_folder)
    for other in (submissions, release_folder / "student", release_folder / "classroom50"):
        if out.resolve().is_relative_to(other.resolve()):
            raise UserError(f"The marks cannot go inside {other}. Choose a folder beside it.")
    with (
        updating(out, "grade", may_hold=(overrides.FILE_NAME,)) as new,
        TemporaryDirectory(prefix="autograder-") as temporary,
    ):
        entries, roster = class_list(
            release.frozen, submissions, out, options.roster, options.prefix
        )
        decisions = _read_decisions(release, entries, out, options.overrides)
        class_ids = frozenset({entry.id.casefold() for entry in entries} | set(roster.by_id))
        scratch = None if options.unconfined else Path(temporary)
        marker = StudentMarker(release_folder, class_ids, decisions, out, new, scratch)
        marker.release = release
        rows = list(track(run_all(marker, entries, options.jobs), len(entries)))
        marker.close()
        write(new / "grades.csv", spreadsheets.grades(release.frozen, rows, roster.headings))
        write(new / "changes.csv", spreadsheets.changes(rows))
        write(new / "index.html", class_report.page(release.frozen, rows))
        if decisions and options.overrides not in (None, out / overrides.FILE_NAME):
            write(new / _OVERRIDES_NOTE, f"{printable(str(options.overrides))}\n")
        _keep_commits((out, submissions), new)
    if options.overrides is None and not (out / overrides.FILE_NAME).exists():
        write(out / overrides.FILE_NAME, ",".join(overrides.COLUMNS) + "\n")
    return rows


def _read_decisions(
    release: Release, entries: list[Entry], out: Path, given: Path | None
) -> dict[str, Decisions]:
    own = out / overrides.FILE_NAME
    names = {other: entry.id for entry in entries for other in entry.other_ids}
    names |= {entry.id.casefold(): entry.id for entry in entries}

    def read(path: Path) -> dict[str, Decisions]:
        return read_overrides(path, release.frozen, lambda name: names.get(name.casefold()))

    found = read(own) if own.exists() else {}
    if given and found and found != read(given):
        raise UserError(f"Both {own} and {given} hold overrides. Keep them in one file.")
    if not given and not found and (note := out / _OVERRIDES_NOTE).exists():
        raise UserError(
            f"These marks were made with --overrides {note.read_text(encoding='utf-8').strip()}. "
            f"Give it again, or move its lines to {own}, so that no decision is lost. To drop "
            "every decision, leave only its header."
        )
    return read(given) if given else found


def _keep_commits(folders: Iterable[Path], new: Path) -> None:
    """A late submission's commit joins the earlier ones."""
    paths = [folder / commits.FILE_NAME for folder in folders]
    found = {row.student: row for path in paths if path.exists() for row in commits.read(path)}
    if found:
        write(new / commits.FILE_NAME, commits.as_text(found.values()))
