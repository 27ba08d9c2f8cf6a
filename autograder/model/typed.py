"""What a student typed in `answers.txt`, or in a notebook's answer cells."""

import hashlib
import re
from typing import ClassVar

import msgspec

from autograder.text import comparable, printable

ANSWERS_FILE = "answers.txt"
SHEET_FILE = "SHEET.md"
HEADERS = ("format", "release", "student")


def text_id(text: str) -> str:
    """The same for two answers that differ only in their spacing or their capitals."""
    return "t" + hashlib.sha256(comparable(text).encode(errors="replace")).hexdigest()[:12]


class Entry(msgspec.Struct, frozen=True, array_like=True):
    text: str
    line: int
    problem: str = ""


class BadLine(msgspec.Struct, frozen=True, array_like=True):
    line: int
    message: str
    cell: str = ""  # The cell that it was meant for, where that is known.


class AnswerFile(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    file: str = ANSWERS_FILE
    entries: dict[str, Entry] = {}
    bad_lines: tuple[BadLine, ...] = ()
    is_unicode: bool = True
    sheet_shown: str = ""  # The id in the heading of the sheet beside it.

    @property
    def student(self) -> str:
        return self._header("student").removeprefix("@")

    @property
    def release(self) -> str:
        return self._header("release")

    @property
    def format(self) -> int:
        return int(text) if re.fullmatch("[0-9]+", text := self._header("format")) else 1

    @property
    def given(self) -> dict[str, str]:
        return {name: e.text for name, e in self.entries.items() if e.text and name not in HEADERS}

    def _header(self, name: str) -> str:
        entry = self.entries.get(name)
        return printable(entry.text.strip("\"'"), 100) if entry else ""
