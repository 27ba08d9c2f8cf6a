"""Finds a student's work in their folder, by what the files hold. It follows no link."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from autograder.frozen import Frozen
from autograder.submission.answers import FILE_NAME, AnswerFile, read_answers
from autograder.submission.flags import Flag
from autograder.submission.notebooks import NotANotebook, read_notebook
from autograder.submission.scripts import Script, code_lines, versions
from autograder.text import decode, printable

MAX_BYTES = {".py": 500_000, ".txt": 100_000, ".ipynb": 20_000_000}
MAX_DEPTH = 4
MAX_FILES = 50
_MAX_ENTRIES = 5000
_NOT_WORK = {"checker", "__MACOSX", "__pycache__", "node_modules", "venv", "site-packages"}


@dataclass(frozen=True)
class Submission:
    script: Script | None = None
    answers: AnswerFile = field(default_factory=AnswerFile)
    flags: tuple[str, ...] = ()


def read_submission(folder: Path, frozen: Frozen) -> Submission:
    if folder.is_symlink() or not folder.is_dir():
        what = "a link, which was not followed" if folder.is_symlink() else "a loose file"
        return Submission(flags=(Flag.NOT_READ.saying(f"this is {what}, not a student's folder"),))
    scripts: list[Script] = []
    sheets: list[AnswerFile] = []
    flags: list[str] = []
    for path in _likeliest_first(folder, frozen.assignment, flags):
        file, suffix = printable(path.relative_to(folder).as_posix(), 200), path.suffix.lower()
        try:
            code = answers = read_text(path, MAX_BYTES[suffix])
            if suffix == ".ipynb":
                code, answers = read_notebook(code, frozen, MAX_BYTES[".py"])
        except (OSError, NotANotebook) as error:
            if suffix == ".ipynb" or _is_named(path, frozen.assignment):
                reason = getattr(error, "strerror", None) or error  # Without the marker's own path.
                flags.append(Flag.NOT_READ.saying(f"{file}: {reason}"))
            continue
        may_be_code = suffix != ".txt" or path.name.lower().endswith(".py.txt")
        is_named = path.name.lower().startswith(frozen.assignment)
        if may_be_code and (is_named or _functions_written(code, frozen)):
            scripts.append(Script(file, code))
        if suffix != ".py":
            sheet = read_answers(answers, frozen.cell_names(), file)
            if sheet.given or sheet.student or path.name.lower() == FILE_NAME:
                sheets.append(sheet)
    script = _choose_script(scripts, frozen, flags)
    chosen = _choose_answers(sheets, flags)
    if script is None and not chosen.given:
        flags.append(Flag.MISSING.saying("no code and no answers were found"))
    elif script is None:
        flags.append(Flag.NO_CODE.saying(f"{frozen.assignment}.py was not found"))
    elif not chosen.given:
        flags.append(Flag.NO_ANSWERS.saying("no question has been answered"))
    return Submission(script, chosen, tuple(flags))


def _functions_written(source: str, frozen: Frozen) -> int:
    return sum(bool(versions(source, frozen.stubs, each.name)) for each in frozen.exercises)


def _choose_script(scripts: list[Script], frozen: Frozen, flags: list[str]) -> Script | None:
    if len(scripts) < 2:
        return scripts[0] if scripts else None
    written = {script: _functions_written(script.source, frozen) for script in scripts}
    chosen = max(scripts, key=written.__getitem__)
    known = {*code_lines(chosen.source), *code_lines(frozen.stubs)}
    others = [s.file for s in scripts if written[s] and not known >= set(code_lines(s.source))]
    if others:
        details = f"{chosen.file} was marked, but there is other code in {others[0]}"
        flags.append(Flag.TWO_FILES.saying(details))
    return chosen


def _choose_answers(sheets: list[AnswerFile], flags: list[str]) -> AnswerFile:
    chosen = max(sheets, key=lambda s: (len(s.given), bool(s.student)), default=AnswerFile())
    others = [sheet.file for sheet in sheets if not sheet.given.items() <= chosen.given.items()]
    if others:
        details = f"{chosen.file} was marked, but {others[0]} has other answers"
        flags.append(Flag.TWO_FILES.saying(details))
    return chosen


def _is_named(path: Path, assignment: str) -> bool:
    return path.name.lower().startswith((assignment, "answers"))


def _likeliest_first(folder: Path, assignment: str, flags: list[str]) -> list[Path]:
    own = folder / assignment
    # nbgrader keeps each of a student's assignments in its own folder.
    if own.is_dir() and not own.is_symlink() and all(path.is_dir() for path in folder.iterdir()):
        folder = own
    found = list(islice(_walk(folder), _MAX_ENTRIES))
    paths = [path for path in found if path.suffix.lower() in MAX_BYTES]
    archives = [path.name for path in found if path.suffix.lower() == ".zip"]
    if archives and not paths:
        flags.append(Flag.NOT_READ.saying(f"{archives[0]}: unpack it first"))
    paths.sort(key=lambda p: (not _is_named(p, assignment), len(p.parts), len(p.name), p.name))
    if len(found) == _MAX_ENTRIES or len(paths) > MAX_FILES:
        flags.append(Flag.NOT_READ.saying("there are too many files to look at them all"))
    return paths[:MAX_FILES]


def _walk(folder: Path) -> Iterator[Path]:
    waiting = deque([(folder, 0)])
    while waiting:
        here, depth = waiting.popleft()
        for path in sorted(here.iterdir()) if os.access(here, os.R_OK | os.X_OK) else ():
            if not path.name.startswith(".") and path.name not in _NOT_WORK:
                yield path
                if depth < MAX_DEPTH and not path.is_symlink() and path.is_dir():
                    waiting.append((path, depth + 1))


def read_text(path: Path, limit: int) -> str:
    if path.is_symlink():
        raise OSError("it is a link, which was not followed")
    if not path.is_file():
        raise OSError("it is not an ordinary file")
    if path.stat().st_size > limit:
        raise OSError(f"it is over the limit of {limit:,} bytes")
    return decode(path.read_bytes())
