"""A submission: every file that holds code or answers, found by what it holds."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from autograder.model.release import Frozen, Release
from autograder.model.typed import ANSWERS_FILE, SHEET_FILE, AnswerFile, Entry
from autograder.submission.answer_file import read_answers
from autograder.submission.notebooks import NotANotebook, Parts, read_notebook, read_script
from autograder.submission.search import Contents, Place, Unread, file_kind, read_contents
from autograder.text import decode, is_unicode, printable

MAX_CANDIDATES = 5  # For the code, and again for the answers.


@dataclass(frozen=True)
class Script:
    """Code as text. Only the sandbox ever parses it."""

    file: str
    source: str
    modules: dict[str, str] = field(default_factory=dict)  # The student's own, that it imports.


@dataclass(frozen=True)
class Submission:
    scripts: tuple[Script, ...] = ()
    answer_files: tuple[AnswerFile, ...] = ()
    unread: tuple[Unread, ...] = ()


def contents_of(where: Place, release: Release) -> Contents:
    data_names = {path.name for path in release.assignment.data_files}
    return read_contents(where, release.frozen.assignment, data_names)


def read_submission(where: Path, release: Release) -> Submission:
    return as_submission(contents_of(where, release), release.frozen)


def as_submission(contents: Contents, frozen: Frozen) -> Submission:
    parts: dict[str, Parts] = {}
    unread = list(contents.unread)
    for path in sorted(contents.files, key=lambda path: rank(path, frozen.assignment)):
        try:
            parts[path] = _parts(path, decode(contents.files[path]), frozen)
        except NotANotebook as error:
            unread.append(Unread(path, str(error)))
    scripts = _scripts(parts, frozen) if frozen.exercises else []
    answer_files = _answer_files(parts, contents, frozen) if frozen.cell_names() else []
    files = [each.file for each in scripts[MAX_CANDIDATES:]]
    files += [each.file for each in answer_files[MAX_CANDIDATES:]]
    unread += [Unread(file, f"only {MAX_CANDIDATES} versions are marked") for file in files]
    return Submission((*scripts[:MAX_CANDIDATES],), (*answer_files[:MAX_CANDIDATES],), (*unread,))


def rank(path: str, assignment: str) -> tuple[bool, int, bool]:
    """Lowest for the file that has the name and the place that it was handed out with."""
    *folders, name = path.split("/")
    is_renamed = name.lower() not in (f"{assignment}.py", f"{assignment}.ipynb", ANSWERS_FILE)
    return is_renamed, len(folders), assignment not in folders


def id_in_heading(sheet: str) -> str:
    """Whose questions `SHEET.md` shows."""
    heading = re.match("# .*Part B for `(.{1,100})`", sheet[:1000])
    return printable(heading[1]) if heading else ""


def _parts(path: str, text: str, frozen: Frozen) -> Parts:
    if file_kind(path) == ".ipynb":
        return read_notebook(text, frozen.cell_names(), frozen.written)
    return read_script(text) if file_kind(path) == ".py" else Parts(text, text)


def _scripts(parts: dict[str, Parts], frozen: Frozen) -> list[Script]:
    """The files that may define an exercise. Whether they do is for the sandbox to say."""
    names = "|".join(frozen.functions)
    defines = re.compile(rf"\b(def|class)\s+({names})\b|\b({names}) *= *lambda\b")
    sources = {path: each.code for path, each in parts.items() if path.endswith(".py")}
    found: list[Script] = []
    for path, each in parts.items():
        is_named = file_kind(path) != ".txt" and not rank(path, frozen.assignment)[0]
        if is_named or defines.search(each.code):
            written = {str(PurePosixPath(path).parent / n): code for n, code in each.files.items()}
            script = Script(path, each.code, own_modules(path, each.code, written | sources))
            if all((s.source, s.modules) != (script.source, script.modules) for s in found):
                found.append(script)
    return [script for script in found if script.source != frozen.stubs] or found


def own_modules(script: str, source: str, files: dict[str, str]) -> dict[str, str]:
    """What the script's imports can reach, by the names that they would use."""
    home = PurePosixPath(script).parent
    available: dict[str, str] = {}
    folders = re.findall(r"\w+", " ".join(re.findall(r"sys\.path\b.*", source)))
    for path in sorted(map(PurePosixPath, files), key=lambda path: path.parent.name not in folders):
        # A script can add a folder to `sys.path`, so bare names do too. Those it names come first.
        available.setdefault(path.stem, files[str(path)])
        if path.is_relative_to(home):
            steps = path.relative_to(home).with_suffix("").parts
            for end in range(1, len(steps)):
                available.setdefault(".".join(steps[:end]), "")
            available[".".join(steps).removesuffix(".__init__")] = files[str(path)]
    modules: dict[str, str] = {}
    waiting = [source]
    while waiting:
        imports = " ".join(
            re.findall(r"(?m)^\s?.{0,200}(?:\bimport |import_module\(|%run ).*", waiting.pop())
        )
        words = set(re.findall(r"\w+", imports)) - sys.stdlib_module_names - {"numpy"}
        for name, code in available.items():
            if name not in modules and name.partition(".")[0] in words:
                modules[name] = code
                waiting.append(code)
    return modules


def _answer_files(parts: dict[str, Parts], contents: Contents, frozen: Frozen) -> list[AnswerFile]:
    found = []
    for path, each in parts.items():
        answers = _answers(path, each, frozen)
        if answers.given or answers.student or PurePosixPath(path).name.lower() == ANSWERS_FILE:
            sheet = parts.get(str(PurePosixPath(path).with_name(SHEET_FILE)))
            shown = id_in_heading(sheet.code) if sheet else ""
            is_sure = is_unicode(contents.files[path])
            found.append(replace(answers, is_unicode=is_sure, sheet_shown=shown))
    with_work = [answers for answers in found if answers.given] or found[:1]
    named = {answers.student for answers in found if answers.student}
    if len(named) != 1:
        return with_work
    # Answers that were typed into a new file still belong to the id in the old one.
    return [
        replace(answers, sheet_shown=answers.sheet_shown or min(named)) for answers in with_work
    ]


def _answers(path: str, parts: Parts, frozen: Frozen) -> AnswerFile:
    names = [*frozen.cell_names(), *frozen.dropped_cells]
    answers = read_answers(parts.answers, names, path, file_kind(path) != ".txt", frozen.written)
    spare = read_answers(parts.spare_answers, names, path, in_cells=True).entries
    spare |= {name: Entry(text, 1) for name, text in parts.written.items()}
    entries = answers.entries | spare | {n: e for n, e in answers.entries.items() if e.text}
    if parts.release == frozen.id or (parts.release and not answers.release):
        entries["release"] = Entry(printable(parts.release, 100), 1)
    return replace(answers, entries=entries)
