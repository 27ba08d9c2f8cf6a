"""The forms that an answer can take. All but words are built on the typed number."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from autograder.answers import exact, spelling
from autograder.answers.exact import Unreadable
from autograder.answers.numbers import Match, is_rounded_working, match_number
from autograder.answers.reading import EXAMPLES, Number, describe, read_number

# One side of a chain: numbers in reading order, or a word or set of rows in a fixed spelling.
Side = tuple[Number, ...] | str

_TIE = re.compile(r"(its |it is |there is )?(a )?(tie|tied|draw)")


@dataclass(frozen=True)
class Form:
    kind: Literal["number", "vector", "direction", "matrix", "rows", "word"]
    shape: tuple[int, ...] = ()
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    sides: tuple[Side, ...]
    read_as: str
    either_sign: bool = False  # A direction that was written with ±.

    @property
    def judged(self) -> list[Side]:
        """The sides that must each be right."""
        *others, last = self.sides
        kept = (
            side
            for side in others
            if isinstance(side, str) or isinstance(last, str) or not is_rounded_working(side, last)
        )
        return [*kept, last]

    @property
    def contradicts_itself(self) -> bool:
        """Are its sides so different that they cannot all be right, whatever the key is?"""
        *others, last = self.judged
        return not all(max(_match(side, last), _match(last, side)) for side in others)


@lru_cache(maxsize=4096)
def read_answer(typed: str, form: Form) -> Answer:
    """Read typed text. This needs no key, so students can run it. Raises `Unreadable`."""
    if form.kind == "word":
        word = _read_word(typed, form.options)
        return Answer((word,), word)
    if form.kind == "rows":
        rows = _read_rows(typed, just_one=bool(form.shape))
        return Answer((rows,), f"row{'s' * (',' in rows)} {rows}")
    if form.kind == "number":
        numbers = [read_number(side) for side in spelling.sides(typed)]
        return Answer(tuple((n,) for n in numbers), ", which is ".join(map(describe, numbers)))
    chain = spelling.sides(typed)
    sides = [_read_array(side, form) for side in chain]
    shown = ", which is ".join(_show_array(side, form) for side in sides)
    return Answer(tuple(sides), shown, either_sign=chain[0].startswith("±"))


def match_sides(answer: Answer, key: str, form: Form) -> list[Match]:
    """How each side of the answer matches a key, which is written as a student would type it."""
    wanted = read_answer(key, form).sides[0]
    choices = [wanted, opposite(wanted)] if form.kind == "direction" else [wanted]
    return max(([_match(side, choice) for side in answer.judged] for choice in choices), key=min)


def opposite(side: Side) -> Side:
    assert not isinstance(side, str)
    return tuple(Number(exact.negate(number.value), f"-{number.shown}") for number in side)


def how_to_write(form: Form) -> str:
    if form.kind == "word":
        return f"{', '.join(form.options[:-1])} or {form.options[-1]}"
    if form.kind == "rows":
        return "one row number" if form.shape else "row numbers, with commas between them"
    if form.kind == "number":
        return "a number"
    row = ", ".join("_" * form.shape[-1])
    return f"[{', '.join([f'[{row}]'] * form.shape[0])}]" if form.kind == "matrix" else f"({row})"


def _match(side: Side, key: Side) -> Match:
    if isinstance(side, str) or isinstance(key, str):
        return Match.RIGHT if side == key else Match.WRONG
    return min(match_number(a, b.value) for a, b in zip(side, key, strict=True))


def _read_word(typed: str, options: tuple[str, ...]) -> str:
    # A split is named by its feature, as in x ≤ 3.
    text = spelling.sides(re.split("≤|<", typed)[0])[-1].strip("()[]{}*.! ")
    text = re.sub(r"^(predict )?(class|label|option|choice) \(?", "", text)
    text = "tie" if _TIE.fullmatch(text) else text
    for option in options:
        if option.lower() == text:
            return option
    raise Unreadable(f"Write just one of these: {how_to_write(Form('word', options=options))}.")


def _read_rows(typed: str, just_one: bool) -> str:
    chain = spelling.sides(typed)
    text = re.sub(r"\b(rows?|points?|and)(?![a-z])|[#,;:()\[\]{}]", " ", chain[0])
    is_readable = len(chain) == 1 and re.fullmatch(r"( *[0-9]{1,3}(?![0-9]))+ *", text)
    if just_one and (not is_readable or len(text.split()) > 1):
        raise Unreadable("Write just one row number, such as 5.")
    is_run_together = not just_one and re.fullmatch(" *[0-9]{3} *", text)
    if not is_readable or is_run_together:
        raise Unreadable("Write row numbers only, with commas between them, such as 2, 5, 6.")
    rows = sorted(map(int, text.split()))
    if len(set(rows)) < len(rows):
        raise Unreadable("The same row is here twice. Write each row once.")
    return ", ".join(map(str, rows))


def _read_array(text: str, form: Form) -> tuple[Number, ...]:
    text = re.sub(r" ?(\^[({]?(t|top)[)}]?|\.t)(?= ?($|[/*]))", "", text)
    if form.kind == "direction":
        text = text.removeprefix("±").strip()
    advice = f"Write this in the form {how_to_write(form)}."
    problem = Unreadable(advice)
    for before, inside, after in _framings(text):
        entries = _entries(inside, form.shape)
        if entries is None:
            continue
        try:
            if before.strip() in ("", "+", "-") and not after.strip():
                return tuple(read_number(f"{before}({entry})") for entry in entries)
            factor = f"({before.strip(' *')})*" if before.strip(" -+") else before
            return tuple(read_number(f"{factor}({entry}){after}") for entry in entries)
        except Unreadable as error:
            problem = Unreadable(str(error).replace(EXAMPLES, advice))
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


def _show_array(entries: tuple[Number, ...], form: Form) -> str:
    shown = [re.sub(r"^\(([^()]*)\)$", r"\1", entry.shown) for entry in entries]
    width = form.shape[-1]
    rows = [", ".join(shown[at : at + width]) for at in range(0, len(shown), width)]
    return f"[[{'], ['.join(rows)}]]" if form.kind == "matrix" else f"({rows[0]})"
