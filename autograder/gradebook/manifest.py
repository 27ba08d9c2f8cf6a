"""The manifest: today's submissions with their names, and those that are kept from earlier runs."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.record import ClassRecord, Download, ManifestRow, student_folder
from autograder.gradebook.results import ResultStore
from autograder.gradebook.roster import Roster
from autograder.text import comparable, printable


def joined(
    store: ResultStore,
    today: Sequence[ManifestRow],
    download: Download,
    prefix: str,
    earlier: ClassRecord,
) -> list[ManifestRow]:
    marks = store.update.old
    # A TA drops a student by deleting their folder of reports.
    old = {
        row.path: row
        for row in earlier.manifest
        if not row.members or any((marks / student_folder(s)).is_dir() for s in row.members)
    }
    rows = {row.path: replace(row, name=without_prefix(row.name, prefix)) for row in today}
    for row in (row for row in download.places if not row.is_fetched):
        if (was := old.get(row.path)) and was.has_work:
            # Only the same commit is sure to be the same work.
            commit = row.commit if row.commit == was.commit else ""
            rows[row.path] = replace(store.keep(was), is_fetched=False, commit=commit)
        else:
            rows[row.path] = store.unread(row, "the repository could not be collected")
    return [*rows.values(), *(store.keep(row) for path, row in old.items() if path not in rows)]


def name_start(prefix: str) -> str:
    """How each PREFIX-LOGIN begins, in lower case."""
    return prefix.lower().rstrip("-") + "-"


def without_prefix(name: str, prefix: str) -> str:
    start = name_start(prefix)
    has_it = prefix and name[: len(start)].lower() == start
    return name[len(start) :] or name if has_it else name


def shared_prefix(rows: Sequence[ManifestRow], roster: Roster, earlier: str) -> str:
    """A start that every folder has, if only that reading of the names fits who is in the class."""
    works = [row for row in rows if row.has_work and not row.is_loose] or rows
    if earlier and all(without_prefix(row.name, earlier) != row.name for row in works):
        return earlier
    first = works[0].name if works else ""
    starts = [first[:at] for at, character in enumerate(first) if character == "-" and at]
    readings = ["", *(s for s in starts if all(without_prefix(r.name, s) != r.name for r in works))]

    def support(fits: Callable[[str, ManifestRow], object]) -> dict[str, int]:
        return {p: sum(bool(fits(without_prefix(r.name, p), r)) for r in works) for p in readings}

    on_roster = support(lambda name, row: roster.find(name))
    own_ids = support(lambda name, row: comparable(name) == comparable(row.typed_id))
    most = max(len(works) // 2 + 1, 2)
    agreeing = [p for p in readings if max(on_roster[p], own_ids[p]) >= most]
    if not any(agreeing):
        return ""
    both = [p for p in agreeing if min(on_roster[p], own_ids[p]) >= most]
    possible = both or [p for p in readings if p in agreeing or on_roster[p]]
    if len(possible) > 1:
        one, other = (printable(without_prefix(first, prefix)) for prefix in possible[:2])
        raise UserError(
            f"Is {printable(first)} the work of {one}, or of {other}? For {one}, give --prefix "
            f'"{printable(possible[0])}". For {other}, give --prefix "{printable(possible[1])}".'
        )
    return possible[0]
