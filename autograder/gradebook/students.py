"""Says whose each submission folder is, as the tools that fetch them name it."""

import re
from collections import Counter
from collections.abc import Container
from pathlib import Path

from autograder.errors import UserError
from autograder.model.release import Frozen
from autograder.platforms import commits
from autograder.submission.answer_file import FILE_NAME, read_answers
from autograder.submission.search import MAX_BYTES, read_text

_DOWNLOAD = re.compile(r"(.+)(?:_submissions_[\dt_]+|-submissions)")
_LOOSE_WORK = (".py", ".ipynb", ".zip", ".txt")


def submission_folders(submissions: Path) -> list[Path]:
    if not submissions.is_dir():
        raise UserError(f"{submissions} is not a folder. Give the folder of submissions.")
    entries = [
        p for p in sorted(submissions.iterdir()) if p.name[0] != "." and p.name != "__MACOSX"
    ]
    # A loose file may be somebody's work, so it gets a flagged row too.
    found = [p for p in entries if p.is_symlink() or p.is_dir() or p.suffix.lower() in _LOOSE_WORK]
    if not any(path.is_dir() for path in found) or (submissions / FILE_NAME).exists():
        raise UserError(f"{submissions} should hold one folder for each student.")
    return found


def logins(
    folders: list[Path], frozen: Frozen, roster_ids: Container[str], prefix: str | None = None
) -> list[str]:
    """Each folder's name, without the prefix that clones of one assignment share."""
    names = [folder.name for folder in folders]
    if prefix is None:
        prefix = _find_prefix(folders, frozen, roster_ids)
    start = name_start(prefix)
    return [
        name[len(start) :] or name if prefix and name.casefold().startswith(start) else name
        for name in names
    ]


def name_start(prefix: str) -> str:
    """How each PREFIX-LOGIN begins, in lower case."""
    return prefix.casefold().rstrip("-") + "-"


def _find_prefix(folders: list[Path], frozen: Frozen, roster_ids: Container[str]) -> str:
    """Any part of a name may hold hyphens, so this needs evidence. The most trusted comes first."""
    names = [folder.name.casefold() for folder in folders]
    if (folders[0].parent / commits.FILE_NAME).exists():
        return ""  # `collect` has taken it off already.
    download = _DOWNLOAD.fullmatch(folders[0].parent.resolve().name.casefold())
    if download and any(name.startswith(f"{download[1]}-") for name in names):
        return download[1]
    claims = {name: _claimed_id(f) for f, name in zip(folders, names, strict=True) if "-" in name}
    # A student who calls herself jo-lee is not the lee on the roster.
    splits = {name: _splits(name)[: 1 if claims.get(name) == name else None] for name in names}
    pairs = [(name, start, login) for name in names for start, login in splits[name]]
    votes = Counter(start for _, start, login in pairs if login in roster_ids) or Counter(
        start for name, start, login in pairs if login == claims.get(name)
    )
    for start, count in sorted(votes.items(), key=lambda vote: (-vote[1], len(vote[0]))):
        is_shared = 2 * sum(name.startswith(f"{start}-") for name in names) > len(names)
        if 2 * count >= votes.total() and (is_shared or not start):
            return start
    named = {
        m[0] if (m := re.match(rf"(.*?-)??{frozen.assignment}(?=-)", n)) else "" for n in names
    }
    return named.pop() if len(named) == 1 else ""


def _splits(name: str) -> list[tuple[str, str]]:
    return [("", name), *((name[: m.start()], name[m.end() :]) for m in re.finditer("-", name))]


def _claimed_id(folder: Path) -> str:
    try:
        text = "" if folder.is_symlink() else read_text(folder / FILE_NAME, MAX_BYTES[".txt"])
    except OSError:
        return ""
    lines = [line for line in text.split("\n") if "student" in line.casefold()]
    return read_answers("\n".join(lines[:5]), ()).student.casefold()
