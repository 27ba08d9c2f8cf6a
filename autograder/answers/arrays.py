"""Reads the entries of a typed vector or matrix."""

import re
from contextlib import suppress

from autograder.answers.exact import Unreadable
from autograder.answers.reading import NotANumber, Number, read_number


def read_array(text: str, shape: tuple[int, ...], advice: str) -> tuple[Number, ...]:
    """The entries of one side of a chain, row by row."""
    text = re.sub(r" ?(\^[({]?(t|top)[)}]?|\.t)(?= ?($|[/*]))", "", text)
    if len(shape) == 1:
        text = re.sub(r"^\[ ?(\[[^\[\]]*\]) ?\]$", r"\1", text)  # A matrix of one row.
    problem = Unreadable(advice)
    for before, inside, after in _framings(text):
        entries = _entries(inside, shape)
        if entries is None:
            continue
        try:
            if before.strip() in ("", "+", "-") and not after.strip():
                return tuple(read_number(f"{before}({entry})") for entry in entries)
            factor = f"({before.strip(' *')})*" if before.strip(" -+") else before
            return tuple(read_number(f"{factor}({entry}){after}") for entry in entries)
        except NotANumber as error:
            problem = Unreadable(f"{error.cause} {advice}")
        except Unreadable as error:
            problem = error
    raise problem


def _framings(text: str) -> list[tuple[str, str, str]]:
    """Ways to see the text as a factor, a list in brackets and a divisor, as in (2, 1)/√5."""
    framings, depth, start = [], 0, 0
    for at, character in enumerate(text):
        if character in "([{":
            start, depth = (at if depth == 0 else start), depth + 1
        elif character in ")]}":
            depth -= 1
            before, after = text[:start], text[at + 1 :]
            if depth == 0 and re.fullmatch(r" ?([/*][^,;]*)?", after) and "," not in before:
                framings.append((before, text[start + 1 : at], after))
    return [*framings, ("", text, "")]


def _entries(text: str, shape: tuple[int, ...]) -> list[str] | None:
    """Split at the first separator that gives the right count. `;` allows decimal commas."""
    for separator in (";", ", ", ",", " "):
        parts = _split(text, separator)
        if len(parts) != shape[0] or (separator == " " and not _stand_alone(parts, shape)):
            continue
        if len(shape) == 1:
            return parts
        rows = [_entries(re.sub(r"^[(\[]([^\[\]]*)[)\]]$", r"\1", p), shape[1:]) for p in parts]
        if all(rows):
            return [entry for row in rows for entry in row or ()]
    return None


def _stand_alone(parts: list[str], shape: tuple[int, ...]) -> bool:
    """Spaces separate entries, as NumPy prints them, only if each is a plain number."""
    with suppress(Unreadable):
        return len(shape) > 1 or all(read_number(part) and "," not in part for part in parts)
    return False


def _split(text: str, separator: str) -> list[str]:
    text = re.sub(r" ?(sqrt|cbrt) ", r" \1", text).replace("/ ", "/").replace("- sqrt", "-sqrt")
    parts, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and text.startswith(separator, at):
            parts.append(text[start:at])
            start = at + len(separator)
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]
