"""`python practice.py`: an offline tutor that asks one question at a time."""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import ClassVar

import msgspec

from autograder.answers.exact import Unreadable
from autograder.answers.forms import read_answer
from autograder.errors import UserError
from autograder.marking.cells import judge_answer
from autograder.model.release import FrozenCell, Variant
from autograder.model.result import CellResult
from autograder.model.stored import as_json, read_json
from autograder.student.command import CHECKER
from autograder.student.plain_text import plain_text
from autograder.student.progress import wrap
from autograder.student.sheet import NUMBER_RULE

BANK_FILE = "practice.json"
PROGRESS_FILE = ".practice-progress.json"
SUM_UP_EVERY = 5
WHY_EVERY = 4
MOST_RETRIES = 2
_COMMANDS = "Type show to see the working, or quit to stop."


class Bank(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    title: str
    questions: tuple[Variant, ...]  # Easy first, with the variants of each together.


class Attempt(msgspec.Struct, frozen=True):
    cell: str
    topic: str
    is_why: bool
    right: bool
    slip: str | None = None


class Progress(msgspec.Struct, frozen=True):
    FORMAT: ClassVar[int] = 1

    format: int
    attempts: list[Attempt]


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description="Practise with new questions. Nothing is marked.")
    parser.add_argument("--restart", action="store_true", help="forget your progress first")
    if parser.parse_args().restart:
        (folder / PROGRESS_FILE).unlink(missing_ok=True)
    practise(folder)
    return 0


def practise(folder: Path) -> None:
    bank, saved = read_json(CHECKER / BANK_FILE, Bank), folder / PROGRESS_FILE
    try:
        attempts = read_json(saved, Progress).attempts if saved.exists() else []
    except UserError:
        raise UserError(
            "Your progress file is damaged. Run: python practice.py --restart"
        ) from None
    print(f"Practice: {bank.title}\n{wrap(NUMBER_RULE)}\n{_COMMANDS}")
    try:
        while True:
            attempts.append(_ask(*next_question(bank, attempts), attempts))
            draft = saved.with_suffix(".new")
            draft.write_bytes(as_json(Progress(Progress.FORMAT, attempts)))
            draft.replace(saved)
            if len(attempts) % SUM_UP_EVERY == 0:
                print(f"\n{sum_up(attempts)}")
    except (EOFError, KeyboardInterrupt):
        print("\nYour progress is saved. Goodbye.")


def next_question(bank: Bank, attempts: Sequence[Attempt]) -> tuple[Variant, FrozenCell]:
    """It depends only on the attempts so far, so a restart carries on where it stopped."""
    variants: dict[str, list[tuple[Variant, FrozenCell]]] = {}
    for question in bank.questions:
        for cell in question.cells:
            if not question.rests_on_a_choice(cell) and not cell.any_example:
                variants.setdefault(cell.name, []).append((question, cell))
    asked = Counter(attempt.cell for attempt in attempts)
    right = Counter(attempt.cell for attempt in attempts if attempt.right)
    why = [name for name, found in variants.items() if found[0][0].kind == "concept"]
    since_why = next((n for n, a in enumerate(reversed(attempts)) if a.is_why), len(attempts))
    if _wants_another_try(attempts) and attempts[-1].cell in variants:
        names = [attempts[-1].cell]
    elif why and since_why >= WHY_EVERY - 1:
        names = why
    else:
        names = [name for name in variants if name not in why]
    # Take turns among the topics, so that the later ones are not left until the very end.
    turns = Counter(attempt.topic for attempt in attempts)
    name = min(names, key=lambda n: (asked[n] + right[n], turns[variants[n][0][0].title] // 2))
    # Other cells of this table have shown their working, so move on to new numbers each time.
    topic = variants[name][0][0].title
    return variants[name][turns[topic] % len(variants[name])]


def sum_up(attempts: Sequence[Attempt]) -> str:
    recent = attempts[-SUM_UP_EVERY:]
    weak = dict.fromkeys(attempt.topic for attempt in recent if not attempt.right)
    strong = dict.fromkeys(a.topic for a in attempts if a.right and a.topic not in weak)
    slips = dict.fromkeys(attempt.slip for attempt in recent if attempt.slip)
    lines = [
        f"== You got {sum(a.right for a in recent)} of the last {len(recent)} right, and "
        f"{sum(a.right for a in attempts)} of {len(attempts)} in all.",
        *([f"Strengths: {'; '.join(strong)}."] if strong else []),
        f"To practise: {'; '.join(weak) or 'nothing from these five'}.",
        *([f"Slips to watch for: {'; '.join(slips)}."] if slips else []),
    ]
    return "\n".join(map(wrap, lines))


def _wants_another_try(attempts: Sequence[Attempt]) -> bool:
    """After a slip, yes; but not for ever, so that nobody is stuck."""
    if not attempts or attempts[-1].is_why:
        return False
    misses = takewhile(lambda a: a.cell == attempts[-1].cell and not a.right, reversed(attempts))
    return 0 < len(list(misses)) <= MOST_RETRIES


def _ask(question: Variant, cell: FrozenCell, attempts: Sequence[Attempt]) -> Attempt:
    again = " Here is a similar one." if _wants_another_try(attempts) else ""
    print(f"\n-- Question {len(attempts) + 1}: {question.title}.{again}\n")
    print(plain_text(f"{question.statement}\n\n{cell.prompt} (Write {cell.form.how_to_write()}.)"))
    verdict = _read_verdict(cell)
    slip = None
    if verdict and verdict.status == "right":
        print(f"Right. It was read as {verdict.read_as}.")
    elif verdict:
        slip = verdict.mistake and verdict.mistake.removeprefix("hand-").replace("-", " ")
        print(f"Not yet. It was read as {verdict.read_as}.")
        print(wrap(f'The slip is "{slip}". {verdict.message}' if slip else verdict.message))
    print("\nWorking:")
    for number, step in enumerate(_steps(question, cell), 1):
        print(wrap(f"{number}. {' '.join(plain_text(step).split())}", "  ", 3))
    print(f"  Answer: {cell.key}")
    is_right = bool(verdict and verdict.status == "right")
    return Attempt(cell.name, question.title, question.kind == "concept", is_right, slip)


def _read_verdict(cell: FrozenCell) -> CellResult | None:
    while (typed := input("> ").strip()).lower() not in ("show", "skip"):
        if typed.lower() in ("quit", "q", "exit"):
            raise EOFError
        try:
            return judge_answer(cell, read_answer(typed, cell.form), cell.key)
        except Unreadable as error:
            print(wrap(f"{error} Try again: this costs nothing. {_COMMANDS}"))
    return None


def _steps(question: Variant, cell: FrozenCell) -> list[str]:
    """Its own working, after that of the cells that it is worked from."""
    needed = {cell.name}
    for earlier in reversed(question.cells):
        needed |= set(earlier.uses) if earlier.name in needed else set()
    return [each.working for each in question.cells if each.name in needed]
