"""Changes `overrides.csv` a few lines at a time, and leaves the rest of it as it was written."""

import os
import shutil
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from autograder.errors import UserError
from autograder.gradebook.decisions import COLUMNS, SIGNED, Decision, Overrides, as_overrides
from autograder.gradebook.origin import JOURNAL_FILE, digest_of
from autograder.gradebook.tables import Table, read_bytes, read_table
from autograder.model.release import Frozen
from autograder.text import decode

Line = Sequence[str]  # The cells of `COLUMNS`, and then of `SIGNED`.
Checked = TypeVar("Checked")
Check = Callable[[Overrides], Checked]  # It raises to refuse. What it returns is passed back.
_WHEN = (COLUMNS + SIGNED).index("when")


@dataclass(frozen=True)
class _Version:
    data: bytes
    text: str
    table: Table
    overrides: Overrides


class _Entry(msgspec.Struct, array_like=True):
    """In the journal. With no lines, it says that the batch was taken back."""

    batch: str
    lines: list[list[str]]


def batch_of(decision: Decision) -> str:
    """The same for the lines that were decided together. A line typed by hand stands alone."""
    return decision.when or digest_of(decision.student, decision.key)


class Ledger:
    def __init__(self, path: Path, marks: Path, frozen: Frozen) -> None:
        self.path, self.frozen, self._journal = path.resolve(), frozen, marks / JOURNAL_FILE
        self._lock = FileLock(self._journal.with_suffix(".lock"))
        self._version: _Version | None = None
        self._journal.touch()

    def read(self) -> Overrides:
        """The very same object, until the file changes."""
        return self._current().overrides

    def add(self, lines: Sequence[Line], check: Check[Checked]) -> Checked:
        def added(old: _Version) -> list[str]:
            text, table = old.text.rstrip("\n").split("\n"), old.table
            missing = [name for name in SIGNED if table.column(name) is None]
            header = text[table.header_line - 1].rstrip(f"{table.delimiter} ")
            text[table.header_line - 1] = table.delimiter.join([header, *missing])
            form = Overrides((), [*table.headings, *missing], table.delimiter)
            return [*text, *(form.line(*line) for line in lines), ""]

        checked = self._change(added, check)
        self._note(_Entry(lines[0][_WHEN], [list(line) for line in lines]))
        return checked

    def undo(self, batch: str, check: Check[Checked]) -> Checked:
        def without(old: _Version) -> list[str]:
            every = old.overrides.decisions + old.overrides.of_rubrics
            ends = {decision.line for decision in every if batch_of(decision) == batch}
            return list(_without_rows(old.text.split("\n"), old.table.as_written, ends))

        checked = self._change(without, check)
        self._note(_Entry(batch, []))
        return checked

    def lost(self) -> dict[str, list[list[str]]]:
        """Batches that were saved here, but have gone: an editor may have saved an older copy."""
        overrides, saved = self.read(), {}
        for line in self._journal.read_bytes().splitlines():
            with suppress(
                msgspec.DecodeError
            ):  # The last line, if we were killed while writing it.
                entry = _decoder.decode(line)
                saved[entry.batch] = entry.lines
        present = {decision.when for decision in overrides.decisions + overrides.of_rubrics}
        return {batch: lines for batch, lines in saved.items() if lines and batch not in present}

    def _current(self) -> _Version:
        data = read_bytes(self.path) if self.path.exists() else ",".join(COLUMNS).encode()
        if self._version is None or self._version.data != data:
            self._version = self._parsed(data)
        return self._version

    def _parsed(self, data: bytes) -> _Version:
        text = decode(data)
        table = read_table(self.path, COLUMNS, text)
        return _Version(data, text, table, as_overrides(self.path, table, self.frozen))

    def _change(self, edit: Callable[[_Version], list[str]], check: Check[Checked]) -> Checked:
        """Nothing is written that `grade` would refuse, and the file is whole at every moment."""
        draft = self.path.with_name(f".{self.path.name}.new")
        with self._lock:
            for _ in range(5):
                old = self._current()
                text = "\n".join(edit(old))
                # Excel reads accents rightly only after a byte-order mark.
                new = self._parsed(text.encode("utf-8" if text.isascii() else "utf-8-sig"))
                checked = check(new.overrides)
                with draft.open("wb") as file:
                    file.write(new.data)
                    file.flush()
                    os.fsync(file.fileno())
                if self.path.exists():
                    shutil.copymode(self.path, draft)
                if self._current() is old:  # Otherwise somebody has just edited it by hand.
                    draft.replace(self.path)
                    self._version = new
                    return checked
        raise UserError(f"{self.path} keeps changing, so nothing was saved. Try again.")

    def _note(self, entry: _Entry) -> None:
        with self._journal.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(entry))


def _without_rows(lines: list[str], ends: Iterable[int], unwanted: Container[int]) -> Iterable[str]:
    """A row is known by its last line, since a quoted cell can run over several."""
    start = 0
    for end in sorted(ends):
        yield from () if end in unwanted else lines[start:end]
        start = end
    yield from lines[start:]


_decoder = msgspec.json.Decoder(_Entry)
