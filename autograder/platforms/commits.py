"""What `collect` records: each student's commit, their pushes, and what it could not fetch."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.record import Download, ManifestRow, Version, is_a_time
from autograder.gradebook.tables import as_csv, read_table, simplified
from autograder.output import write
from autograder.platforms.folders import OTHER_VERSIONS, batch_of, places_in
from autograder.submission.search import Place

FILE_NAME = "commits.csv"
NOT_COLLECTED = "not-collected.csv"
_PUSHES = "pushes.csv"
_COLUMNS = ("student", "repository", "commit", "pushed_at", "members", "read_at")
_FAILED_COLUMNS = ("student", "repository", "commit", "read_at")
_PUSH_COLUMNS = ("student", "commit", "pushed_at", "collected")


@dataclass(frozen=True)
class Collected:
    student: str  # Or the group.
    repository: str
    commit: str = ""  # Empty if the repository was.
    pushed_at: str = ""
    members: tuple[str, ...] = ()
    pushes: tuple[Version, ...] = ()  # The earliest is first.
    others: tuple[str, ...] = ()  # Commits that may count instead.
    read_at: str = ""  # When its pushes were read, or that was first tried.
    is_fetched: bool = True


def download(submissions: Path) -> Download | None:
    """What `collect` made. It has already taken the prefix off."""
    if not (submissions / FILE_NAME).is_file():
        return None
    listed = {each.student: each for each in read(submissions / FILE_NAME)}
    places: dict[ManifestRow, Place | None] = {}
    others: dict[ManifestRow, Place] = {}
    for row, place in places_in(submissions, "collect", may_be_empty=True).items():
        if each := listed.pop(row.path, None):
            history = each.pushes
            if (own := Version(each.pushed_at, each.commit)) not in history and each.commit:
                history = (own,)
            row = replace(
                row, commit=each.commit, team=each.members, history=history, read_at=each.read_at
            )
            for commit in each.others:
                if (folder := submissions / OTHER_VERSIONS / row.path / commit).is_dir():
                    others[replace(row, commit=commit)] = folder
        places[row] = place
    for each in (each for each in listed.values() if not each.is_fetched):
        row = ManifestRow(each.student, each.student, "collect", batch_of(submissions))
        places[replace(row, commit=each.commit, is_fetched=False, team=each.members)] = None
    return Download(places, "", others)


def joined(folders: Iterable[Path]) -> list[Collected]:
    """A late submission's commit joins the earlier ones."""
    paths = [folder / FILE_NAME for folder in folders]
    return list({row.student: row for p in paths if p.exists() for row in read(p)}.values())


def read(path: Path) -> list[Collected]:
    """With the files beside it."""
    pushes: dict[str, list[Version]] = defaultdict(list)
    fetched: dict[str, set[str]] = defaultdict(set)
    for row in _rows(path.with_name(_PUSHES), _PUSH_COLUMNS, is_optional=True):
        pushes[row["student"]].append(Version(row["pushed_at"], row["commit"]))
        fetched[row["student"]].update([row["commit"]] if row["collected"] else [])
    found = {}
    for row in _rows(path, _COLUMNS):
        student, commit = row["student"], row["commit"]
        found[student] = Collected(
            *(student, row["repository"], commit, row["pushed_at"], tuple(row["members"].split())),
            read_at=row["read_at"],
            pushes=tuple(pushes[student]),
            others=tuple(sorted(fetched[student] - {commit})),
        )
    for row in _rows(path.with_name(NOT_COLLECTED), _FAILED_COLUMNS, is_optional=True):
        failed = found.get(row["student"]) or Collected(
            row["student"], row["repository"], row["commit"]
        )
        found[failed.student] = dataclasses.replace(
            failed, read_at=row["read_at"], is_fetched=False
        )
    return list(found.values())


def write_all(folder: Path, rows: Sequence[Collected]) -> None:
    failed = [(r.student, r.repository, r.commit, r.read_at) for r in rows if not r.is_fetched]
    known = [
        (row.student, row.repository, row.commit, row.pushed_at, " ".join(row.members), row.read_at)
        for row in rows
        if row.commit or row.is_fetched
    ]
    pushes = [
        (
            row.student,
            push.commit,
            push.time,
            "yes" if push.commit in (row.commit, *row.others) else "",
        )
        for row in rows
        for push in row.pushes
    ]
    write(folder / _PUSHES, as_csv([_PUSH_COLUMNS, *pushes]))
    write(folder / FILE_NAME, as_csv([_COLUMNS, *known]))
    if failed:
        write(folder / NOT_COLLECTED, as_csv([_FAILED_COLUMNS, *failed]))
    else:
        (folder / NOT_COLLECTED).unlink(missing_ok=True)


def _rows(
    path: Path, columns: Sequence[str], is_optional: bool = False
) -> Iterator[dict[str, str]]:
    """Only the first three columns are sure to be there."""
    if is_optional and not path.exists():
        return
    table = read_table(path, [simplified(name) for name in columns[:3]])
    places = {name: table.column(simplified(name)) for name in columns}
    for line, cells in table.rows:
        row = {name: "" if at is None else cells[at] for name, at in places.items()}
        if not re.fullmatch("([0-9a-f]{40})?", row["commit"]):
            raise UserError(f"{path}, line {line}: a commit is written as 40 digits and letters.")
        if not all(is_a_time(row[name]) for name in columns if name.endswith("_at") and row[name]):
            raise UserError(f"{path}, line {line}: a time is written as 2027-03-01T23:59:00+00:00.")
        yield row
