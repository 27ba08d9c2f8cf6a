"""Marks one student of a class, and writes their result and feedback."""

import gc
import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.classlist import Entry
from autograder.gradebook.overrides import Decisions, apply_overrides
from autograder.marking.mark import Owner, mark
from autograder.model.findings import Flag
from autograder.model.release import Release, open_release
from autograder.model.result import Result
from autograder.model.stored import FORMAT, as_json, read_json
from autograder.output import write
from autograder.reports import feedback
from autograder.reports.rows import Row, summarise
from autograder.sandbox.confinement.forkserver import ForkServer
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.submission.files import Submission, read_submission

_NOT_REGRADED = Flag.NOT_REGRADED.saying("not among these submissions, so the earlier mark is kept")
_ABSENT = Submission(flags=(Flag.MISSING.saying("there is no submission"),))


@dataclass
class StudentMarker:
    """Each process has its own copy, with its own sandbox."""

    release_folder: Path
    class_ids: frozenset[str]
    decisions: dict[str, Decisions]
    earlier: Path
    new: Path
    temporary: Path | None  # For confined workers.
    server: ForkServer | None = None

    @cached_property
    def release(self) -> Release:
        return open_release(self.release_folder)

    @cached_property
    def launch(self) -> Launcher:
        gc.freeze()  # The release is large and never changes, so collections can skip it.
        if self.temporary is None:
            return Unconfined
        self.server = ForkServer(self.temporary)
        return self.server.launch

    def __getstate__(self) -> dict[str, object]:
        # A forked process inherits the open release. Any other opens it for itself.
        return {name: value for name, value in vars(self).items() if name != "release"}

    def close(self) -> None:
        if self.server:
            self.server.close()

    def __call__(self, entry: Entry) -> Row:
        before, decisions = self._earlier_result(entry), self.decisions.get(entry.id, Decisions())
        if entry.folder is None and before and before.has_work:
            if bool(decisions.accepted_sheet) != bool(before.decision):
                raise UserError(f"To change the Part B of {entry.id}, put their submission back.")
            flags = dict.fromkeys([_NOT_REGRADED, *entry.flags, *before.flags])
            result = replace(before, flags=tuple(flags))
        else:
            owner = Owner(entry.id, entry.other_ids, self.class_ids, bool(decisions.accepted_sheet))
            result = _mark_safely(self.release, entry.folder, owner, self.launch)
            result = replace(result, flags=(*entry.flags, *result.flags), folder=entry.folder_name)
        result = apply_overrides(result, decisions, before)
        folder = self.new / "students" / entry.id
        write(folder / "result.json", as_json(result, indent=1))
        write(folder / "feedback.html", feedback.page(self.release.frozen, result))
        return summarise(result, before, entry.cells)

    def _earlier_result(self, entry: Entry) -> Result | None:
        path = self.earlier / "students" / (entry.earlier_id or entry.id) / "result.json"
        before = read_json(path, Result) if path.exists() else None
        if before and before.release != self.release.frozen.id:
            raise UserError(
                f"{self.earlier} holds marks for another release ({before.assignment}, "
                f"{before.term}). Choose a new folder."
            )
        return before


def _mark_safely(release: Release, folder: Path | None, owner: Owner, launch: Launcher) -> Result:
    """A fault of ours becomes a flagged result with no score, never a zero."""
    frozen = release.frozen
    try:
        return mark(release, read_submission(folder, frozen) if folder else _ABSENT, owner, launch)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        flag = Flag.GRADER_FAULT.saying(
            f"{error!r:.200} in {Path(place.filename).name}, line {place.lineno}"
        )
        total = sum(frozen.points_by_item().values())
        return Result(
            FORMAT, owner.id, frozen.assignment, frozen.term, None, total, (flag,), (), frozen.id
        )
