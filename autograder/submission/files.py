"""Chooses a student's code and answers from their folder, by what the files hold."""

import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from autograder.model.findings import Flag
from autograder.model.release import Frozen
from autograder.submission.answer_file import FILE_NAME, AnswerFile, read_answers
from autograder.submission.notebooks import NotANotebook, read_notebook
from autograder.submission.scripts import Script, code_lines, versions
from autograder.submission.search import (
    MAX_BYTES,
    file_kind,
    has_our_name,
    likeliest_first,
    paths_in,
    read_text,
    unopened,
)
from autograder.text import printable

SHEET_FILE = "SHEET.md"


@dataclass(frozen=True)
class Submission:
    script: Script | None = None
    answers: AnswerFile = field(default_factory=AnswerFile)
    flags: tuple[str, ...] = ()
    sheet_shown: str = ""  # Whose questions are in the sheet beside the answers.


def read_submission(folder: Path, frozen: Frozen) -> Submission:
    if folder.is_symlink() or not folder.is_dir():
        what = "a link, which was not followed" if folder.is_symlink() else "a loose file"
        return Submission(flags=(Flag.NOT_READ.saying(f"this is {what}, not a student's folder"),))
    scripts: list[Script] = []
    sheets: list[AnswerFile] = []
    flags: list[str] = []
    found = paths_in(folder, frozen.assignment, flags)
    for path in likeliest_first(found, frozen.assignment):
        file, suffix = printable(path.relative_to(folder).as_posix(), 200), file_kind(path)
        try:
            code = answers = read_text(path, MAX_BYTES[suffix])
            if suffix == ".ipynb":
                code, answers = read_notebook(code, frozen, MAX_BYTES[".py"])
        except (OSError, NotANotebook) as error:
            if suffix == ".ipynb" or has_our_name(path, frozen.assignment):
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
    if not chosen.given:
        has_code = bool(script and _functions_written(script.source, frozen))
        flags += islice(unopened(found, has_code), 1)
    if script is None and not chosen.given:
        flags.append(Flag.MISSING.saying("no code and no answers were found"))
    elif script is None:
        flags.append(Flag.NO_CODE.saying(f"{frozen.assignment}.py was not found"))
    elif not chosen.given:
        flags.append(Flag.NO_ANSWERS.saying("no question has been answered"))
    shown = sheet_shown((folder / chosen.file).parent) if chosen.student else ""
    return Submission(script, chosen, tuple(flags), shown)


def sheet_shown(folder: Path) -> str:
    """The id in the sheet's heading. It differs if the answer file's id was changed by hand."""
    try:
        heading = re.match("# .*Part B for `(.{1,100})`", read_text(folder / SHEET_FILE, 100_000))
    except OSError:
        return ""
    return printable(heading[1]) if heading else ""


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
