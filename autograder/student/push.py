"""A result on GitHub: the job summary, annotations, and the points notice."""

import json
import re
from pathlib import Path

from autograder.model.release import Frozen
from autograder.model.result import Result
from autograder.student import progress

_MAX_ANNOTATIONS = 10  # GitHub shows no more than this from one step.
_MAX_DETAIL = 3000


def report(result: Result, frozen: Frozen, summary_file: Path) -> None:
    with summary_file.open("a", encoding="utf-8") as file:
        file.write(summary(result, frozen))
    # Runners find the old `##[command]` form anywhere in a line. Nothing else of a student's is
    # printed outside an annotation, whose line breaks are escaped.
    for file_name, line, title, message in _problems(result)[:_MAX_ANNOTATIONS]:
        place = f"file={_property(file_name)},line={line}," if line else ""
        print(f"::error {place}title={_property(title)}::{_data(message[:_MAX_DETAIL])}")
    print(progress.points_line(result, frozen))
    print(f"::notice title=Autograding complete::Points {result.score}/{result.covered}")
    totals = {"totalPoints": result.score, "maxPoints": result.covered}
    print(f"::notice title=Autograding report::{json.dumps(totals, separators=(',', ':'))}")


def summary(result: Result, frozen: Frozen) -> str:
    """Markdown in which all of a student's text is inside code blocks."""
    lines = [
        f"## Points {result.score}/{result.covered}",
        "",
        progress.points_line(result, frozen),
        "",
    ]
    lines.append(_fenced(progress.next_step(result, frozen)))
    lines += ["| Task | Status | Points | For staff to mark |", "|---|---|--:|--:|"]
    for item in result.items:
        points = f"{item.score}/{item.covered}" if item.covered else ""
        lines.append(f"| {item.title} | {item.status} | {points} | {item.later or ''} |")
    lines += ["", *(_fenced(note.text) for note in result.notes[:10])]
    for item in result.items:
        if item.status != "not attempted" and (item.cells or not progress.is_done(item)):
            lines += [f"### {item.title}", "", _fenced("\n".join(progress.item_lines(item)))]
    return "\n".join(lines) + "\n"


def _problems(result: Result) -> list[tuple[str, int | None, str, str]]:
    found = [(note.file, note.line, "Problem in a file", note.message) for note in result.notes]
    for item in result.items:
        if item.part == "code" and item.status not in ("right", "not attempted"):
            found.append((result.code_file, item.line, item.id, progress.detail(item)))
        found += [
            (result.answers_file, cell.line, cell.name, cell.message)
            for cell in item.cells
            if cell.status in ("wrong", "partial", "unreadable")
        ]
    return found


def _fenced(text: str) -> str:
    text = re.sub("`{3,}", "``", text[:_MAX_DETAIL])
    return f"```text\n{text}\n```\n"


def _data(text: str) -> str:
    escaped = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return re.sub("[\u2028\u2029]", " ", escaped).replace("##[", "## [")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
