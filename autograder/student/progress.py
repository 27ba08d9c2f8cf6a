"""A result as plain text: progress by task, how answers were read, and one next step."""

import shutil
import textwrap

from autograder.model.release import Frozen
from autograder.model.result import CellResult, Item, Note, Result
from autograder.model.typed import SHEET_FILE
from autograder.student import route

_PARTS = {
    "code": "Code",
    "A": "Part A",
    "B": "Part B (read now, marked after the deadline)",
    "W": "Written answers (a person marks these after the deadline)",
}


def is_done(item: Item) -> bool:
    return item.status in ("right", "read")


def is_finished(result: Result) -> bool:
    has_sheet = bool(result.sheet_of) or all(item.part != "B" for item in result.items)
    return has_sheet and not blocking_notes(result) and all(map(is_done, result.items))


def blocking_notes(result: Result) -> list[Note]:
    """A line of code that cannot run is harmless if every function is right without it."""
    code_is_right = all(is_done(item) for item in result.items if item.part == "code")
    return [note for note in result.notes if not (code_is_right and note.file == result.code_file)]


def points_line(result: Result, frozen: Frozen) -> str:
    line = f"You have {result.score} of the {result.covered} points that this check covers. "
    if result.later:
        line += f"The other {result.later} are marked after the deadline"
        line += ", when staff also try new inputs." if frozen.exercises else "."
    else:
        line += "After the deadline, staff mark it again"
        line += ", with new inputs." if frozen.exercises else "."
    if frozen.out_of != frozen.total_points:
        line += f" Your mark is then scaled to be out of {frozen.out_of}."
    return line


def overview(result: Result, frozen: Frozen) -> str:
    lines = []
    for part, heading in _PARTS.items():
        if all(item.part != part for item in result.items):
            continue
        lines += ["", heading]
        if part == "B" and not result.sheet_of:
            lines.append(f"  {route.get_sheet(frozen)}")
            continue
        for item in (item for item in result.items if item.part == part):
            lines += [_item_line(item), *(_cell_line(cell) for cell in item.cells if cell.typed)]
    if result.notes:
        lines += ["", "Problems in your files", *(wrap(n.text, "  ") for n in result.notes)]
    lines += ["", wrap(points_line(result, frozen)), "", next_step(result, frozen)]
    if is_finished(result):
        lines.append(wrap(route.hand_in(frozen)))
    return "\n".join(lines[1:])


def next_step(result: Result, frozen: Frozen) -> str:
    todo = next((item for item in result.items if not is_done(item)), None)
    if (notes := blocking_notes(result)) and not (todo and todo.traceback):
        return wrap(f"Next: {notes[0].text}")
    if frozen.pools and not result.sheet_of and (todo is None or todo.part == "B"):
        return f"Next: {route.get_sheet(frozen)}"
    if todo is None:
        return "Everything is done."
    if todo.part == "code":
        where = f"{result.code_file or 'your code'}{f', line {todo.line}' if todo.line else ''}"
        return f"Next: {todo.id} ({where})\n{detail(todo)}"
    cell = next(cell for cell in todo.cells if cell.status not in ("right", "read"))
    where = f"{result.answers_file}{f', line {cell.line}' if cell.line else ''}"
    source = SHEET_FILE if todo.part == "B" else "README.md"
    advice = f'{cell.message or todo.message} The question is "{todo.title}" in {source}.'
    return f"Next: {cell.name} ({where})\n{wrap(advice, '  ')}"


def focus(result: Result) -> str:
    """Everything about the few tasks that were asked for."""
    notes = [wrap(note.text) for note in result.notes]
    return "\n".join(notes + [line for item in result.items for line in item_lines(item)])


def item_lines(item: Item) -> list[str]:
    lines = [_item_line(item)]
    for check in item.checks if item.status != "not attempted" else ():
        lines.append(wrap(f"{'ok  ' if check.passed else 'FAIL'} {check.claim}", "    ", 5))
    for cell in item.cells:
        lines.append(_cell_line(cell))
    if item.part == "code" and (item.printed or not is_done(item)):
        lines += ["", detail(item)]
    return lines


def detail(item: Item) -> str:
    lines = []
    for reason in item.explanation:
        if claim := item.claim_of(reason):
            lines.append(wrap(f"This check fails: {claim}", "  "))
        named = f" (We call this mistake {reason.mistake}.)" if reason.mistake else ""
        lines += [wrap(reason.message + named, "  ")] if reason.message else []
        if example := reason.example:
            calls = example.call.replace("\n", "\n" + " " * 14)
            shown = [("Call", calls), ("Expected", example.expected), ("You gave", example.actual)]
            lines += [f"    {label + ':':10}{text}" for label, text in shown if text]
        lines += [f"    {line}" for line in reason.traceback]
    if item.working:
        lines.append(wrap(item.working, "  "))
    if item.printed:
        printed = item.printed.rstrip("\n").split("\n")
        lines += ["  Your code printed:", *(f"    | {line}" for line in printed[:20])]
        lines += ["    | …"] * (len(printed) > 20)
    return "\n".join(lines)


def wrap(text: str, indent: str = "", hang: int = 0) -> str:
    width = min(max(shutil.get_terminal_size().columns - 1, 40), 88)
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent + " " * hang,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _item_line(item: Item) -> str:
    points = f"{item.score}/{item.covered}" if item.covered else ""
    later = f" (+{item.later} later)" if item.covered and item.later else ""
    cause = f"; mend {item.stood_in[0]} first" if item.stood_in else ""
    return f"  {item.title:42} {item.status:14} {points}{later}{cause}".rstrip()


def _cell_line(cell: CellResult) -> str:
    if cell.read_as:
        verdict = "" if cell.status == "read" else f" ({cell.status})"
        has_hint = cell.message and cell.status != "right"
        hint = wrap(cell.message, "        ") if has_hint else ""
        return f"      {cell.name}: read as {cell.read_as}{verdict}\n{hint}".rstrip()
    return wrap(f"{cell.name}: {cell.message}", "      ", 2)
