"""What to ask next: whole problems in the lesson's order, and each missed step again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.definitions.topics import Topic
from autograder.model.release import FrozenCell, Variant
from autograder.student.tutor.bank import Attempt, Bank, markable


@dataclass(frozen=True)
class Step:
    topic: Topic
    question: Variant
    place: int  # Among that question's variants.
    cell: FrozenCell
    is_first: bool  # On these numbers.
    is_again: bool


@dataclass(frozen=True)
class InWords:
    topic: Topic
    ask: str


@dataclass(frozen=True)
class _Problem:
    """A question's variants, with the cells to ask. With no variant, its one cell is in words."""

    variants: tuple[Variant, ...]
    topics: dict[str, Topic]  # Of each cell.


def steps(
    bank: Bank, chosen: Topic | None, attempts: Sequence[Attempt]
) -> Iterator[Step | InWords]:
    """The caller adds to `attempts` after each step."""
    problems = _problems(bank, chosen)
    while problems:
        problem = min(problems, key=lambda each: _urgency(each, attempts))
        if not problem.variants:
            yield from (InWords(topic, ask) for ask, topic in problem.topics.items())
            continue
        start = len(attempts)
        yield from _on_new_numbers(problem, list(problem.topics), attempts, is_again=False)
        if missed := [attempt.cell for attempt in attempts[start:] if attempt.is_a_miss]:
            yield from _on_new_numbers(problem, missed, attempts, is_again=True)


def _problems(bank: Bank, chosen: Topic | None) -> list[_Problem]:
    """Each one comes where a topic first names a cell of it."""
    topics = [chosen] if chosen else bank.topics
    topic_of = {name: topic for topic in topics for name in topic.hints}
    problems: dict[str, _Problem] = {}
    for topic in topics:
        for name in topic.hints:
            if variants := tuple(q for q in bank.questions if name in _names(q)):
                in_all = set.intersection(*(set(_names(q)) for q in variants)) & topic_of.keys()
                asked = {cell: topic_of[cell] for cell in _names(variants[0]) if cell in in_all}
                problems.setdefault(variants[0].name, _Problem(variants, asked))
        problems |= {ask: _Problem((), {ask: topic}) for ask in topic.explain}
    return [problem for problem in problems.values() if problem.topics]


def _names(question: Variant) -> list[str]:
    return [cell.name for cell in markable(question)]


def _urgency(problem: _Problem, attempts: Sequence[Attempt]) -> tuple[bool, float]:
    """What is new comes first, in the lesson's order."""
    own = [attempt for attempt in attempts if attempt.cell in problem.topics]
    is_finished = len({attempt.cell for attempt in own}) == len(problem.topics)
    # A miss counts for less than a success, so a weak problem comes round sooner.
    turns = sum(1 if attempt.is_a_miss else 4 for attempt in own) / len(problem.topics)
    return is_finished, turns if is_finished else 0


def _on_new_numbers(
    problem: _Problem, names: Sequence[str], attempts: Sequence[Attempt], is_again: bool
) -> Iterator[Step]:
    cells = {cell.name for cell in problem.variants[0].cells}
    last = next((attempt.place for attempt in reversed(attempts) if attempt.cell in cells), -1)
    place = (last + 1) % len(problem.variants)
    question = problem.variants[place]
    for number, cell in enumerate(cell for cell in question.cells if cell.name in names):
        yield Step(problem.topics[cell.name], question, place, cell, number == 0, is_again)
