"""`autograder grade`, from top to bottom: submissions, results, final marks, reports."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.gradebook import manifest
from autograder.gradebook.book import Gradebook
from autograder.gradebook.deadline import Deadline, read_deadline
from autograder.gradebook.decisions import (
    COLUMNS,
    OVERRIDES_FILE,
    Decision,
    Overrides,
    read_overrides,
)
from autograder.gradebook.earlier import read_record
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.origin import (
    JOURNAL_FILE,
    ORIGIN_FILE,
    Origin,
    digest_of,
    digest_of_decisions,
    from_here,
    read_origin,
)
from autograder.gradebook.record import (
    DEADLINE_FILE,
    GROUPS_FILE,
    RECORD_FILE,
    ROSTER_FILE,
    ClassRecord,
    Download,
    student_folder,
)
from autograder.gradebook.results import ResultStore, Track
from autograder.gradebook.roster import Roster
from autograder.gradebook.tables import MAX_BYTES
from autograder.model.release import Frozen, Release, open_release
from autograder.model.stored import as_json, read_json
from autograder.output import Update, updating, write
from autograder.parallel import run_all
from autograder.platforms import commits, sources, uploads
from autograder.platforms.group_lists import with_groups_from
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
    deadline: Path | None = None
    groups: Path | None = None
    column: str | None = None


@dataclass(frozen=True)
class Class:
    """All that the reports are made from."""

    book: Gradebook
    export: sources.Export | None
    origin: Origin
    prefix: str


def grade(
    release_folder: Path,
    submissions: Path,
    out: Path,
    options: Options,
    track: Track = lambda digests, count: digests,
    say: Callable[[str], None] = lambda text: None,
) -> list[Summary]:
    release = open_release(release_folder)
    frozen = release.frozen
    for other in (submissions, release_folder / "student", release_folder / "classroom50"):
        if out.resolve().is_relative_to(other.resolve()):
            raise UserError(f"The marks cannot go inside {other}. Choose a folder beside it.")
    with _updating(out) as update:
        earlier = _read_record(out, frozen)
        roster, export = _read_roster(frozen, update, options)
        deadline = _read_deadline(update, options.deadline)
        download = sources.read_download(submissions, frozen, roster, export)
        overrides = _read_overrides(frozen, update, options.overrides)

        store = ResultStore(release, update)
        today = manifest.mark_download(
            download, lambda places: store.mark(places, options.jobs, options.unconfined, track)
        )
        prefix = download.prefix if options.prefix is None else options.prefix
        if prefix is None:
            prefix = manifest.shared_prefix(today, roster, earlier.prefix)
        made_at = datetime.fromtimestamp(submissions.stat().st_mtime, UTC)
        joined = manifest.join(store, today, download, prefix, earlier)

        doubts = sources.doubts([*joined.today, *joined.kept], roster, export)
        applied = replace(overrides, decisions=download.decisions + overrides.decisions)
        book = Gradebook(store, joined, roster, applied, earlier, deadline, made_at, doubts)
        origin = Origin(
            format=Origin.FORMAT,
            release=str(release_folder.resolve()),
            release_from_here=from_here(release_folder, out),
            overrides=str(options.overrides.resolve()) if options.overrides else "",
            downloaded=made_at.isoformat(),
            on_the_platform=download.decisions,
            passed_over=tuple(joined.passed_over),
            work=digest_of(
                store.provenance, made_at, _inputs(update), sorted(map(as_json, joined.today))
            ),
            decisions=digest_of_decisions(overrides),
        )
        remembered = prefix or earlier.prefix if options.prefix is None else prefix
        summaries, advice = _report(Class(book, export, origin, remembered), update, options)
        if collected := commits.joined((out, submissions)):
            commits.write_all(update.new, collected)
    if options.overrides is None and not (out / OVERRIDES_FILE).exists():
        write(out / OVERRIDES_FILE, ",".join(COLUMNS) + "\n")
    for text in filter(None, advice):
        say(text)
    return summaries


def follow_decisions(release_folder: Path, marks: Path, overrides_file: Path) -> None:
    """Make every report again from the record, with no submissions and no student code."""
    release = open_release(release_folder)
    with _updating(marks) as update:
        is_elsewhere = overrides_file.resolve() != (marks / OVERRIDES_FILE).resolve()
        overrides = _read_overrides(
            release.frozen, update, overrides_file if is_elsewhere else None
        )
        _report(from_the_record(release, update, overrides), update, Options(jobs=1))
        if collected := commits.joined((marks,)):
            commits.write_all(update.new, collected)


def from_the_record(release: Release, update: Update, overrides: Overrides) -> Class:
    earlier, origin = _read_record(update.old, release.frozen), read_origin(update.old)
    roster, export = _read_roster(release.frozen, update, Options())
    store = ResultStore(release, update)
    joined = manifest.join(store, [], Download(), "", earlier)
    joined = replace(joined, passed_over=list(origin.passed_over))
    applied = replace(overrides, decisions=origin.on_the_platform + overrides.decisions)
    made_at, deadline = datetime.fromisoformat(origin.downloaded), _read_deadline(update, None)
    doubts = sources.doubts(joined.kept, roster, export)
    book = Gradebook(store, joined, roster, applied, earlier, deadline, made_at, doubts)
    origin = msgspec.structs.replace(origin, decisions=digest_of_decisions(overrides))
    return Class(book, export, origin, earlier.prefix)


def _updating(marks: Path) -> AbstractContextManager[Update]:
    # The review page brings the reports up to date by itself, which is worth waiting for.
    patience = 300 if (marks / JOURNAL_FILE).exists() else 2
    return updating(marks, "grade", (OVERRIDES_FILE,), patience)


def _report(marked: Class, update: Update, options: Options) -> tuple[list[Summary], list[str]]:
    """Returns each student's summary, and what to tell the TA."""
    book, frozen = marked.book, marked.book.store.release.frozen
    summaries = _write_students(book, frozen, update, options.jobs)
    record = book.record(marked.prefix, options.column or book.earlier.column)
    left_out = [row.path for member in book.left_out for row in member.rows]
    report = class_report.page(frozen, summaries, left_out, book.lateness.is_open)
    write(update.new / RECORD_FILE, as_json(record))
    write(update.new / ORIGIN_FILE, as_json(marked.origin, indent=1))
    write(update.new / "grades.csv", spreadsheets.grades(frozen, summaries, book.roster.headings))
    write(update.new / "changes.csv", spreadsheets.changes(summaries))
    write(update.new / "index.html", report)
    return summaries, [
        *book.lateness.advice(book.manifest.today),
        uploads.write_grades(update, marked.export, frozen, record, summaries),
        uploads.write_feedback(update, marked.export, record, summaries),
    ]


def _read_record(marks: Path, frozen: Frozen) -> ClassRecord:
    earlier = read_record(marks)
    if earlier.release not in ("", frozen.id):
        raise UserError(f"{marks} holds marks for another release. Choose a new folder.")
    return earlier


def _read_deadline(update: Update, given: Path | None) -> Deadline | None:
    path = _remembered(update, DEADLINE_FILE, given)
    return read_deadline(path) if path else None


def _inputs(update: Update) -> list[bytes]:
    paths = map(update.path, (ROSTER_FILE, GROUPS_FILE, DEADLINE_FILE))
    return [path.read_bytes() if path.exists() else b"" for path in paths]


def _write_students(
    book: Gradebook, frozen: Frozen, update: Update, jobs: int | None
) -> list[Summary]:
    """A page is made from its final mark alone, so it is made again only if that has changed."""
    summaries, changed = [], []
    for member in book.members:  # One at a time, so that memory does not grow with the class.
        final = book.final_mark(member)
        folder = student_folder(final.student)
        is_new = update.write(f"{folder}/result.json", as_json(final, indent=1))
        pages = {f"{folder}/feedback.html"}
        pages |= {f"{folder}/{feedback.STAFF_COPY}"} if final.keys_withheld else set()
        if is_new or not all((update.old / page).is_file() for page in pages):
            changed.append((update.path(f"{folder}/result.json"), update.new / folder))
        else:
            update.kept.update(pages)
        summaries.append(summarise(final, book.before.get(member), member.person, book.roster))
    list(run_all(partial(_write_pages, frozen), changed, jobs))
    return summaries


def _write_pages(frozen: Frozen, paths: tuple[Path, Path]) -> None:
    stored, folder = paths
    final = read_json(stored, FinalMark)
    write(folder / "feedback.html", feedback.page(frozen, final))
    if final.keys_withheld:
        whole = msgspec.structs.replace(final, keys_withheld=False)
        write(folder / feedback.STAFF_COPY, feedback.page(frozen, whole))


def _remembered(update: Update, name: str, given: Path | None) -> Path | None:
    """The last one is kept, since a run without it would change marks that nobody meant to."""
    path = given or update.old / name
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        return given  # Its reader says what is wrong.
    update.write(name, path.read_bytes())
    return path


def _read_roster(
    frozen: Frozen, update: Update, options: Options
) -> tuple[Roster, sources.Export | None]:
    path = _remembered(update, ROSTER_FILE, options.roster)
    roster, export = sources.read_roster(path) if path else (Roster(), None)
    if groups := _remembered(update, GROUPS_FILE, options.groups):
        roster = with_groups_from(groups, roster, frozen.assignment)
    return roster, export


def _read_overrides(frozen: Frozen, update: Update, given: Path | None) -> Overrides:
    own, note = update.old / OVERRIDES_FILE, update.old / _OVERRIDES_NOTE
    found = read_overrides(own, frozen) if own.exists() else Overrides()
    if given is None:
        if not _lines(found) and note.exists():
            raise UserError(
                f"These marks were made with --overrides {decode(note.read_bytes()).strip()}. "
                f"Give it again, or move its lines to {own}, so that no decision is lost. To drop "
                "every decision, leave only its header."
            )
        return found
    other = read_overrides(given, frozen)
    if _lines(found) and _lines(found) != _lines(other):
        raise UserError(f"Both {own} and {given} hold overrides. Keep them in one file.")
    if _lines(other) and given != own:
        write(update.new / _OVERRIDES_NOTE, f"{printable(str(given))}\n")
    return other


def _lines(overrides: Overrides) -> set[Decision]:
    return {*overrides.decisions, *overrides.of_rubrics}
