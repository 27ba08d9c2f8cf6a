"""`autograder grade`: marks a class on every core, and writes MARKS."""

import gc
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from autograder.confinement.forkserver import ForkServer
from autograder.errors import UserError
from autograder.frozen import Release, open_release
from autograder.grading import commits, overrides
from autograder.grading.classlist import Entry, class_list
from autograder.grading.overrides import Decisions, apply_overrides, read_overrides
from autograder.marking.mark import Owner, mark
from autograder.marking.result import Result
from autograder.output import updating, write
from autograder.parallel import run_all
from autograder.reports import class_report, feedback, spreadsheets
from autograder.reports.rows import Row, summarise
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.stored import FORMAT, as_json, read_json
from autograder.submission.files import Submission, read_submission
from autograder.submission.flags import Flag

NOT_REGRADED = Flag.NOT_REGRADED.saying(
    "the submission is no longer there, so its earlier mark is kept"
)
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
        marker = _Marker(
            release_folder,
            class_ids,
            decisions,
            out,
            new,
            None if options.unconfined else Path(temporary),
        )
        marker.release = release
        rows = list(track(run_all(marker, entries, options.jobs), len(entries)))
        marker.close()
        write(new / "grades.csv", spreadsheets.grades(release.frozen, rows, roster.headings))
        write(new / "changes.csv", spreadsheets.changes(rows))
        write(new / "index.html", class_report.page(release.frozen, rows))
        lists = [
            path for folder in (out, submissions) if (path := folder / commits.FILE_NAME).exists()
        ]
        if lists:  # A late submission joins the earlier ones.
            found = {commit.student: commit for path in lists for commit in commits.read(path)}
            write(new / commits.FILE_NAME, commits.as_text(found.values()))
    if options.overrides is None and not (out / overrides.FILE_NAME).exists():
        write(out / overrides.FILE_NAME, ",".join(overrides.COLUMNS) + "\n")
    return rows


def mark_safely(release: Release, folder: Path | None, owner: Owner, launch: Launcher) -> Result:
    """A fault of ours becomes a flagged result with no score, never a zero."""
    frozen = release.frozen
    try:
        missing = Submission(
            flags=(Flag.MISSING.saying("on the roster, but nothing was handed in"),)
        )
        return mark(release, read_submission(folder, frozen) if folder else missing, owner, launch)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        flag = Flag.GRADER_FAULT.saying(
            f"{error!r:.200} in {Path(place.filename).name}, line {place.lineno}"
        )
        total = sum(frozen.points_by_item().values())
        return Result(
            FORMAT, owner.id, frozen.assignment, frozen.term, None, total, (flag,), (), frozen.id
        )


@dataclass
class _Marker:
    """One for each process. It marks a student and writes their two files."""

    release_folder: Path
    class_ids: frozenset[str]
    decisions: dict[str, Decisions]
    earlier: Path
    new: Path
    temporary: Path | None  # For confined workers.
    servers: list[ForkServer] = field(default_factory=list)

    @cached_property
    def release(self) -> Release:
        return open_release(self.release_folder)

    @cached_property
    def launch(self) -> Launcher:
        gc.freeze()  # The release is large and never changes, so collections can skip it.
        if self.temporary is None:
            return Unconfined
        self.servers.append(ForkServer(self.temporary))
        return self.servers[0].launch

    def __getstate__(self) -> dict[str, object]:
        # A forked process inherits the open release. Any other opens it for itself.
        return {name: value for name, value in vars(self).items() if name != "release"}

    def close(self) -> None:
        for server in self.servers:
            server.close()

    def __call__(self, entry: Entry) -> Row:
        stored = Path("students", entry.id, "result.json")
        before = (
            read_json(self.earlier / stored, Result) if (self.earlier / stored).exists() else None
        )
        if before and before.release != self.release.frozen.id:
            raise UserError(
                f"{self.earlier} holds marks for another release ({before.assignment}, "
                f"{before.term}). Choose a new folder."
            )
        decisions = self.decisions.get(entry.id, Decisions())
        if entry.folder is None and before and before.has_work:
            if decisions.accepted_sheet and not before.decision:
                raise UserError(f"To accept the Part B of {entry.id}, put their submission back.")
            result = replace(before, flags=tuple(dict.fromkeys([NOT_REGRADED, *before.flags])))
        else:
            owner = Owner(entry.id, entry.other_ids, self.class_ids, bool(decisions.accepted_sheet))
            result = mark_safely(self.release, entry.folder, owner, self.launch)
            result = replace(result, flags=(*entry.flags, *result.flags), folder=entry.folder_name)
        result = apply_overrides(result, decisions)
        write(self.new / stored, as_json(result, indent=1))
        write(
            self.new / stored.with_name("feedback.html"), feedback.page(self.release.frozen, result)
        )
        return summarise(result, before, entry.cells)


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
    return read(given) if given else found
