"""Strengths and what to practise. Each claim comes with the answers that it rests on."""

from collections.abc import Sequence

from autograder.definitions.topics import Topic
from autograder.student.progress import wrap
from autograder.student.tutor.bank import Attempt
from autograder.text import plural

_LATEST = 5  # Older answers in a topic no longer say much.
_LEAST_FOR_A_STRENGTH = 2


def sum_up(topics: Sequence[Topic], attempts: Sequence[Attempt]) -> str:
    marked = [attempt for attempt in attempts if attempt.right is not None]
    groups: dict[str, list[str]] = {
        heading: [] for heading in ("Strengths", "To practise", "A good start", "Not tested yet")
    }
    for number, topic in enumerate(topics, 1):
        latest = [attempt for attempt in marked if attempt.topic == topic.title][-_LATEST:]
        unaided = sum(not attempt.is_a_miss for attempt in latest)
        evidence = f"{topic.title} ({unaided} of your last {len(latest)})"
        if not latest:
            groups["Not tested yet"].append(topic.title)
        elif unaided < 0.75 * len(latest):
            groups["To practise"].append(f"{evidence}, which is topic {number}")
        else:
            groups["Strengths" if unaided >= _LEAST_FOR_A_STRENGTH else "A good start"].append(
                evidence
            )
    lines = [f"{heading}: {'; '.join(each)}." for heading, each in groups.items() if each]
    return "\n".join(wrap(line, hang=2) for line in [_totals(attempts, marked), *lines])


def _totals(attempts: Sequence[Attempt], marked: Sequence[Attempt]) -> str:
    unaided = sum(not attempt.is_a_miss for attempt in marked)
    line = f"== So far, {unaided} of {len(marked)} were right at the first try, with no hint."
    if helped := sum(bool(attempt.right) and attempt.with_help for attempt in marked):
        line += f" You got {helped} more with some help."
    if in_words := len(attempts) - len(marked):
        line += f" I cannot mark the {plural(in_words, 'question')} in words."
    return line
