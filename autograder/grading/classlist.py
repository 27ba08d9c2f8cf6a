"""Everyone who needs a row: from the submissions, the roster, and the marks already given."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.frozen import Frozen
from autograder.grading.roster import Roster, read_roster
from autograder.grading.students import logins, submission_folders
from autograder.marking.result import Result
from autograder.stored import read_json
from autograder.submission.flags import Flag
from autograder.text import printable


@dataclass(frozen=True)
class Entry:
    id: str  # Also the name of their folder in MARKS.
    folder: Path | None
    other_ids: frozenset[str] = frozenset()
    cells: tuple[str, ...] = ()  # Their row of the roster.
    flags: tuple[str, ...] = ()

    @property
    def folder_name(self) -> str:
        return printable(self.folder.name) if self.folder else ""


def class_list(
    frozen: Frozen, submissions: Path, marks: Path, roster_file: Path | None, prefix: str | None
) -> tuple[list[Entry], Roster]:
    folders = submission_folders(submissions)
    ids = read_roster(roster_file).by_id if roster_file else {}
    names = logins(folders, frozen, ids, prefix)
    roster = read_roster(roster_file, names) if roster_file else Roster()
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
    present = {folder.name for folder in folders}
    for path in sorted(marks.glob("students/*/result.json")):
        person = roster.find(name := path.parent.name)
        is_listed = name.casefold() in entries or (person and person.id.casefold() in counts)
        if not is_listed:
            result = read_json(path, Result)
            # With a new prefix or roster, the same folder can have a new name.
            if result.has_work and result.folder not in present:
                add(name, None)
    taken = {other for entry in entries.values() for other in entry.other_ids}
    for person in roster.people:
        if person.is_student and not person.ids & taken:
            add(person.id, None)
    return sorted(entries.values(), key=lambda entry: entry.id.casefold()), roster


def _as_folder_name(name: str) -> str:
    return re.sub(r"[/\\\n\t]|^\.", "_", printable(name, 100))
