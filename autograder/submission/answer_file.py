"""Reads `answers.txt`: one `name: value` a line, so that a bad line costs only itself."""

import difflib
import re
from collections.abc import Collection, Sequence

from autograder.model.release import WrittenQuestion
from autograder.model.typed import ANSWERS_FILE, HEADERS, AnswerFile, BadLine, Entry
from autograder.text import printable

_MAX_PROBLEMS = 20
_LINE = re.compile(r"[-*` ]*([^\W\d][\w -]{0,60}?)[` ]*[:：=](.*)")
_COMMENT = re.compile(r"(^#|\s#(?!\d)|#[^\W\d]).*")  # But `#4` can be a row.
WRITTEN_ADVICE = "It is in README.md. You may use several lines."
_HEADING = re.compile(r"# [ABW]\d+\. (.*)")
_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})")


def read_answers(
    text: str,
    names: Collection[str],
    file: str = ANSWERS_FILE,
    in_cells: bool = False,
    written: Sequence[WrittenQuestion] = (),
) -> AnswerFile:
    known = [*names, *HEADERS]
    text, entries = _take_written(text, known, written) if written else (text, {})
    problems: list[BadLine] = []
    for number, line in _lines(text):
        match = _LINE.fullmatch(line)
        name = _name_in(match)
        problem = ""
        if match and name in known:
            entry, old = Entry(match[2].strip(), number), entries.get(name)
            if old and in_cells:
                # A copied cell repeats its lines. Run from the top, the lowest one is kept.
                if old.text and entry.text not in ("", old.text):
                    problem = f"{name} has two different answers. The lower one counts."
            elif old:
                problem = f"{name} is also on line {old.line}. Keep only one of these lines."
                if old.problem or (old.text and entry.text not in ("", old.text)):
                    entry = Entry(old.text, number, problem)
            entries[name] = old if old and not entry.text else entry
        elif len(problems) < _MAX_PROBLEMS:
            problem = _explain(line, name, known)
        if problem and len(problems) < _MAX_PROBLEMS:
            problems.append(BadLine(number, printable(problem, 300), name if name in names else ""))
    return AnswerFile(file, entries, tuple(problems))


def _name_in(match: re.Match[str] | None) -> str:
    return re.sub(r"[ -]+", "_", match[1].casefold()) if match else ""


def _take_written(
    text: str, known: list[str], written: Sequence[WrittenQuestion]
) -> tuple[str, dict[str, Entry]]:
    """The other lines; and each written answer, from its heading or its name to the next."""
    rest, seen, current = [], set(), ""
    found: dict[str, tuple[int, list[str]]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        match, heading = _LINE.fullmatch(line.strip("\ufeff\t ")), _HEADING.match(line)
        name, words = _name_in(match), line
        if match and any(question.name == name for question in written):
            current, words = name, match[2].lstrip()
        elif heading:
            asked = next((q for q in written if heading[1].startswith(f"{q.title}. ")), None)
            current = asked.name if asked else ""
            words = heading[1].removeprefix(f"{asked.title}. ") if asked else ""
            words = words.replace(WRITTEN_ADVICE, "")
        elif name in known and name not in seen:
            current = ""
        if current:
            found.setdefault(current, (number, []))[1].append(words)
        seen.add(name if not current else "")
        rest.append("" if current else line)
    entries = {name: Entry("\n".join(lines).strip(), at) for name, (at, lines) in found.items()}
    return "\n".join(rest), entries


def _lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines without comments. A matrix pasted over several lines becomes one."""
    lines: list[tuple[int, str]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", " ".join(raw[:2000].replace("\ufeff", "").split())).strip()
        last = lines[-1][1] if lines else ""
        if line.startswith("[") and last.count("[") > last.count("]") and len(last) < 2000:
            lines[-1] = lines[-1][0], f"{last} {line}"
        elif line:
            lines.append((number, line))
    return lines


def _explain(line: str, name: str, known: list[str]) -> str:
    if _CONFLICT.match(line):
        return "This is a merge-conflict marker from git. Keep the lines you want, and delete it."
    if not name:
        return "This line is not `name: value`. Keep each answer on the same line as its name."
    close = difflib.get_close_matches(name, known, n=1)
    return f"There is no answer called {name}." + (f" Did you mean {close[0]}?" if close else "")
