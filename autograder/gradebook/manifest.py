"""The manifest: today's submissions with their names, and those that are kept from earlier runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.record import ClassRecord, Download, ManifestRow, student_folder
from autograder.gradebook.results import ResultStore
from autograder.gradebook.roster import Roster
from autograder.submission.search import Place
from autograder.text import comparable, printable


@dataclass(frozen=True)
class Manifest:
    today: list[ManifestRow]
    kept: list[ManifestRow]  # From earlier runs.
    passed_over: list[ManifestRow]  # Today's, but older than work that is kept, or empty.
    earlier: list[ManifestRow]
    replaced: list[ManifestRow]

    def replaced_after(self, left: Sequence[ManifestRow]) -> list[ManifestRow]:
        """With the work that today's download has replaced, now that only these rows are left."""
        same = {(row.path, row.digest) for row in left}
        kept = {row.path for row in left} - {row.path for row in self.today}
        batch = self.today[0].batch if self.today else ""
        gone = [
            replace(row, batch=batch)
            for row in self.earlier
            if row.has_work and row.batch != batch and row.path not in kept
        ]
        return [row for row in self.replaced + gone if (row.path, row.digest) not in same]


def mark_download(
    download: Download, mark: Callable[[dict[ManifestRow, Place]], list[ManifestRow]]
) -> list[ManifestRow]:
    """Its rows, with the digest of each version that was collected."""
    fetched = {row: place for row, place in download.places.items() if place}
    marked = mark(fetched | download.other_versions)
    digests = {(row.path, row.commit): row.digest for row in marked}
    with_work = {row.path for row in marked if row.has_work}
    rows = []
    for row in marked[: len(fetched)]:
        history = (replace(v, digest=digests.get((row.path, v.commit), "")) for v in row.history)
        rows.append(replace(row, history=tuple(history), has_work=row.path in with_work))
    return rows


def join(
    store: ResultStore,
    marked: Sequence[ManifestRow],
    download: Download,
    prefix: str,
    earlier: ClassRecord,
) -> Manifest:
    def is_wanted(row: ManifestRow) -> bool:
        """A TA drops a student by deleting their folder of reports."""
        folders = [store.update.old / student_folder(student) for student in row.members]
        return not folders or any(folder.is_dir() for folder in folders)

    old = {row.path: row for row in earlier.manifest if is_wanted(row)}
    replaced = [row for row in earlier.replaced if is_wanted(row)]
    by_score = sorted(old.values(), key=lambda row: row.score)
    best = {student: row.score for row in by_score for student in row.members}
    beaten_by: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in replaced:
        if all(row.score <= best.get(student, 0) for student in row.members):
            beaten_by[row.path, row.digest].add(row.batch)
    today, passed_over, kept = [], [], []
    for row in (replace(row, name=without_prefix(row.name, prefix)) for row in marked):
        # Marking the first download again must not undo better work that came in another.
        is_older = any(batch != row.batch for batch in beaten_by[row.path, row.digest])
        was = old.get(row.path, row)
        if _last_time(row) and _last_time(was):  # Then there is no need to go by the scores.
            is_older = _last_time(row) < _last_time(was)
        if is_older or (was.has_work and not row.has_work and was.batch != row.batch):
            passed_over.append(row)
        else:
            today.append(_with_earlier_uploads(store, row, was))
    for row in (row for row in download.places if not row.is_fetched):
        was = old.get(row.path, row)
        if was.has_work:
            # Only the same commit is sure to be the same work.
            commit = row.commit if row.commit == was.commit else ""
            kept.append(replace(store.keep(was), is_fetched=False, commit=commit))
        else:
            kept.append(store.unread(row, "the repository could not be collected"))
    seen = {row.path for row in (*today, *kept)}
    named = {row.digest for row in today if not row.is_anonymous}
    seen |= {path for path, row in old.items() if row.is_anonymous and row.digest in named}
    kept += [store.keep(row) for path, row in old.items() if path not in seen]
    kept = [replace(row, history=store.keep_versions(row.history)) for row in kept]
    return Manifest(today, kept, passed_over, list(old.values()), replaced)


def _with_earlier_uploads(store: ResultStore, row: ManifestRow, was: ManifestRow) -> ManifestRow:
    """A platform keeps only the last upload, but one that was marked before may be on time."""
    if row.commit or not row.history:
        return row
    (latest,) = row.history
    earlier = [each for each in was.history if each.time and each.digest != latest.digest]
    if any(each.time == latest.time for each in earlier):
        latest = replace(latest, time="")  # That was the time of other work, so it is out of date.
    same = [v for v in was.history if v.digest == latest.digest and "" < v.time < latest.time]
    kept = sorted(store.keep_versions(earlier + same), key=lambda version: version.time)
    return replace(row, history=(*kept, latest))


def _last_time(row: ManifestRow) -> str:
    """One source writes all its times in one way, so they sort as text."""
    return max((version.time for version in row.history), default="")


def name_start(prefix: str) -> str:
    """How each PREFIX-LOGIN begins, in lower case. A prefix may end in its own separator."""
    return prefix.lower() if prefix.endswith(("-", "_", ".", " ")) else f"{prefix.lower()}-"


def has_prefix(name: str, prefix: str) -> bool:
    """With a login after it."""
    start = name_start(prefix)
    return bool(prefix) and len(name) > len(start) and name[: len(start)].lower() == start


def without_prefix(name: str, prefix: str) -> str:
    return name[len(name_start(prefix)) :] if has_prefix(name, prefix) else name


def shared_prefix(rows: Sequence[ManifestRow], roster: Roster, earlier: str) -> str:
    """A start that every folder has, if only that reading of the names fits who is in the class."""
    works = [row for row in rows if row.has_work and not row.is_loose] or rows
    if earlier and all(has_prefix(row.name, earlier) for row in works):
        return earlier
    first = works[0].name if works else ""
    starts = [first[:at] for at, character in enumerate(first) if character == "-" and at]
    readings = ["", *(s for s in starts if all(has_prefix(r.name, s) for r in works))]

    def support(fits: Callable[[str, ManifestRow], object]) -> dict[str, int]:
        return {p: sum(bool(fits(without_prefix(r.name, p), r)) for r in works) for p in readings}

    on_roster = support(lambda name, row: roster.find(name) or roster.find_group(name))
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
