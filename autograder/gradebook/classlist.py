"""Everyone who needs a row: from the submissions, the roster, and the marks already given."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.roster import Roster, read_roster
from autograder.gradebook.students import logins, submission_folders
from autograder.model.findings import Flag
from autograder.model.release import Frozen
from autograder.model.result import Result
from autograder.model.stored import read_json
from autograder.platforms import commits
from autograder.text import printable

_NOT_COLLECTED = Flag.NOT_READ.saying("the repository could not be collected")


@dataclass(frozen=True)
class Entry:
    id: str  # Also the name of their folder in MARKS.
    folder: Path | None
    other_ids: frozenset[str] = frozenset()
    cells: tuple[str, ...] = ()  # Their row of the roster.
    flags: tuple[str, ...] = ()
    earlier_id: str = ""  # What they were called in the marks already given.

    @property
    def folder_name(self) -> str:
        return printable(self.folder.name) if self.folder else ""


def class_list(
    frozen: Frozen, submissions: Path, marks: Path, roster_file: Path | None, prefix: str | None
) -> tuple[list[Entry], Roster]:
    folders = submission_folders(submissions)
    ids = read_roster(roster_file).by_id if roster_file else {}
    names = logins(folders, frozen, ids, prefix)
    earlier = _earlier_folders(marks)
    if prefix is None:
        _refuse_a_risky_guess(folders, names, earlier)
    roster = read_roster(roster_file, [*names, *earlier]) if roster_file else Roster()
    whose = [person.id if (person := roster.find(name)) else name for name in names]
    counts = Counter(name.casefold() for name in whose)
    entries: dict[str, Entry] = {}

    def add(name: str, folder: Path | None, *flags: str) -> None:
        person = roster.find(name)
        if roster_file and person is None:
            flags = (Flag.UNKNOWN.saying("not on the roster"), *flags)
        other_ids = frozenset({name.casefold(), *(person.ids if person else ())})
        label = _as_folder_name(name)
        while label.casefold() in entries:
            label += "+"
        entries[label.casefold()] = Entry(
            label, folder, other_ids, person.cells if person else (), flags
        )

    for folder, name, owner in zip(folders, names, whose, strict=True):
        is_shared = counts[owner.casefold()] > 1
        add(
            name,
            folder,
            *[Flag.TWO_SUBMISSIONS.saying(f"{printable(folder.name)} is one of them")] * is_shared,
        )
    # With a new prefix, roster or folder name, the same student can have a new id.
    by_id = {other: key for key, entry in entries.items() for other in entry.other_ids}
    by_id |= {key: key for key in entries}
    by_folder = {entry.folder_name: key for key, entry in entries.items()}
    failed = submissions / commits.NOT_COLLECTED
    lost = [row.student for row in commits.read(failed)] if failed.exists() else []
    for name, folder_name in earlier.items():
        key = by_id.get(name.casefold()) or by_folder.get(folder_name)
        if key is None:
            add(name, None, *[_NOT_COLLECTED] * (name in lost))
        elif entries[key].earlier_id != entries[key].id:
            entries[key] = replace(entries[key], earlier_id=name)
    for name in lost:
        if name.casefold() not in {*entries, *by_id}:
            add(name, None, _NOT_COLLECTED)
    taken = {other for entry in entries.values() for other in entry.other_ids}
    for person in roster.people:
        if person.is_student and not person.ids & taken:
            add(person.id, None)
    return sorted(entries.values(), key=lambda entry: entry.id.casefold()), roster


def _earlier_folders(marks: Path) -> dict[str, str]:
    """Each student whose work has been marked before, with the name of its folder."""
    paths = sorted(marks.glob("students/*/result.json"))
    results = ((path.parent.name, read_json(path, Result)) for path in paths)
    return {name: result.folder for name, result in results if result.has_work}


def _refuse_a_risky_guess(folders: list[Path], names: list[str], earlier: dict[str, str]) -> None:
    """A wrong guess at the prefix would put one student's work over another's mark."""
    was_in = {name.casefold(): folder for name, folder in earlier.items()}
    for folder, name in zip(folders, names, strict=True):
        new = printable(folder.name)
        if name != folder.name and (old := was_in.get(name.casefold(), new)) != new:
            raise UserError(
                f"Is {new} the work of {printable(name)}, whose mark came from {old}? If so, give "
                f'--prefix {new[: -len(name) - 1]}. If it is somebody else, give --prefix "".'
            )


def _as_folder_name(name: str) -> str:
    return re.sub(r"[/\\\n\t]|^\.", "_", printable(name, 100))
