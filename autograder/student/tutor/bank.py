"""What the tutor can ask, and what it remembers."""

from pathlib import Path
from typing import ClassVar

import msgspec

from autograder.definitions.topics import Topic
from autograder.errors import UserError
from autograder.model.release import FrozenCell, Variant
from autograder.model.stored import as_json, read_json, write_whole

BANK_FILE = "practice.json"
PROGRESS_FILE = ".practice-progress.json"


class Bank(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    title: str
    questions: tuple[Variant, ...]
    topics: tuple[Topic, ...]  # In the lesson's order. Every cell is in one of them.


def markable(question: Variant) -> list[FrozenCell]:
    """Without the author's code, the tutor cannot judge an example, or follow a rounding."""
    return [c for c in question.cells if not c.any_example and not question.rests_on_a_choice(c)]


class Attempt(msgspec.Struct, frozen=True):
    cell: str  # Or the text of a question that was answered in words.
    topic: str
    right: bool | None  # Words are not marked.
    with_help: bool = False  # After a hint, or at the second try.
    place: int = 0  # Which of its question's variants it was.

    @property
    def is_a_miss(self) -> bool:
        return self.right is False or self.with_help


class _Progress(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    attempts: list[Attempt]


def read_attempts(folder: Path) -> list[Attempt]:
    saved = folder / PROGRESS_FILE
    try:
        return read_json(saved, _Progress).attempts if saved.exists() else []
    except UserError:
        raise UserError(f"Your progress file is damaged. Delete {saved} to begin again.") from None


def save_attempts(folder: Path, attempts: list[Attempt]) -> None:
    write_whole(folder / PROGRESS_FILE, as_json(_Progress(_Progress.FORMAT, attempts)))
