"""`autograder grade`, from top to bottom: submissions, results, final marks, reports."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook import manifest
from autograder.gradebook.book import Gradebook
from autograder.gradebook.decisions import COLUMNS, OVERRIDES_FILE, Overrides, read_overrides
from autograder.gradebook.earlier import read_record
from autograder.gradebook.record import (
    RECORD_FILE,
    ROSTER_FILE,
    student_folder,
)
from autograder.gradebook.results import ResultStore, Track
from autograder.gradebook.roster import Roster
from autograder.model.final_mark import FinalMark
from autograder.model.release import Frozen, open_release
from autograder.model.stored import as_json, read_json
from autograder.output import Update, updating, write
from autograder.parallel import run_all
from autograder.platforms import commits, sources
from autograder.reports import class_report, feedback, spreadsheets
from autograder.reports.summary import Summary, summarise
from autograder.text import decode, printable

_OVERRIDES_NOTE = "overrides-from.txt"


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
    track: Track = lambda digests, count: digests,
) -> list[Summary]:
    release = open_release(release_folder)
    frozen = release.frozen
    for other in (submissions, release_folder / "student", release_folder / "classroom50"):
        if out.resolve().is_relative_to(other.resolve()):
            raise UserError(f"The marks cannot go inside {other}. Choose a folder beside it.")
    with updating(out, "grade", may_hold=(OVERRIDES_FILE,)) as update:
        earlier = read_record(out)
        if earlier.release not in ("", frozen.id):
            raise UserError(f"{out} holds marks for another release. Choose a new folder.")
        download = sources.read_download(submissions, frozen.assignment)
        roster = _read_roster(update, options.roster)
        overrides = _read_overrides(frozen, update, options.overrides)

        store = ResultStore(release, update)
        fetched = {row: place for row, place in download.places.items() if place}
        today = store.mark(fetched, options.jobs, options.unconfined, track)
        prefix = download.prefix if options.prefix is None else options.prefix
        if prefix is None:
            prefix = manifest.shared_prefix(today, roster, earlier.prefix)
        joined = manifest.join(store, today, download, prefix, earlier)

        book = Gradebook(store, joined, roster, overrides, earlier)
        summaries = _write_students(book, frozen, update, options.jobs)
        remembered = prefix or earlier.prefix if options.prefix is None else prefix
        left_out = [row.path for member in book.left_out for row in member.rows]
        write(update.new / RECORD_FILE, as_json(book.record(remembered)))
        write(update.new / "grades.csv", spreadsheets.grades(frozen, summaries, roster.headings))
        write(update.new / "changes.csv", spreadsheets.changes(summaries))
        write(update.new / "index.html", class_report.page(frozen, summaries, left_out))
        if collected := commits.joined((out, submissions)):
            write(update.new / commits.FILE_NAME, commits.as_text(collected))
    if options.overrides is None and not (out / OVERRIDES_FILE).exists():
        write(out / OVERRIDES_FILE, ",".join(COLUMNS) + "\n")
    return summaries


def _write_students(
    book: Gradebook, frozen: Frozen, update: Update, jobs: int | None
) -> list[Summary]:
    """A page is made from its final mark alone, so it is made again only if that has changed."""
    summaries, changed = [], []
    for member, final in book.final_marks():
        folder = student_folder(final.student)
        is_new = update.write(f"{folder}/result.json", as_json(final, indent=1))
        if is_new or not (update.old / folder / "feedback.html").is_file():
            changed.append((update.path(f"{folder}/result.json"), update.new / folder))
        else:
            update.kept.add(f"{folder}/feedback.html")
        cells = member.person.cells if member.person else ()
        summaries.append(summarise(final, book.before.get(member), cells))
    list(run_all(partial(_write_page, frozen), changed, jobs))
    return summaries


def _write_page(frozen: Frozen, paths: tuple[Path, Path]) -> None:
    stored, folder = paths
    write(folder / "feedback.html", feedback.page(frozen, read_json(stored, FinalMark)))


def _read_roster(update: Update, given: Path | None) -> Roster:
    """The last one is kept, since work that matches nobody must not become final without it."""
    path = given or update.old / ROSTER_FILE
    if not given and not path.exists():
        return Roster()
    roster = sources.read_roster(path)
    update.write(ROSTER_FILE, path.read_bytes())
    return roster


def _read_overrides(frozen: Frozen, update: Update, given: Path | None) -> Overrides:
    own, note = update.old / OVERRIDES_FILE, update.old / _OVERRIDES_NOTE
    found = read_overrides(own, frozen) if own.exists() else Overrides()
    if given is None:
        if not found.decisions and note.exists():
            raise UserError(
                f"These marks were made with --overrides {decode(note.read_bytes()).strip()}. "
                f"Give it again, or move its lines to {own}, so that no decision is lost. To drop "
                "every decision, leave only its header."
            )
        return found
    other = read_overrides(given, frozen)
    if found.decisions and {*found.decisions} != {*other.decisions}:
        raise UserError(f"Both {own} and {given} hold overrides. Keep them in one file.")
    if other.decisions and given != own:
        write(update.new / _OVERRIDES_NOTE, f"{printable(str(given))}\n")
    return other
