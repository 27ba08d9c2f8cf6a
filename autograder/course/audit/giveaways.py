"""Ways to earn marks without the idea: by the look of an option, or by making a known slip."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from statistics import fmean

from autograder.answers.forms import WordForm
from autograder.course.release.cells import are_alike
from autograder.course.release.pools import questions_in
from autograder.definitions.questions import Cell, Numbers, Question, Redraw, written
from autograder.definitions.typeset import listed
from autograder.model.assignment import Assignment
from autograder.model.release import Frozen, Pool

MOST_ABOVE_CHANCE = 0.10
MOST_HARMLESS = 0.5  # The share of draws on which a slip may give the right answer.
_DRAWS, _MOST_ATTEMPTS = 40, 4000
_HEDGE = re.compile(
    r"\b(about|can|could|generally|likely|may|might|mostly|often|perhaps|possibly|probably|roughly"
    r"|some|sometimes|tends?|typically|usually)\b"
)
_ABSOLUTE = re.compile(r"\b(all|always|cannot|every|exactly|must|never|none|nothing|only)\b")

Cue = Callable[[Sequence[str]], list[float]]  # It scores each option, and the highest is picked.


def _length(texts: Sequence[str]) -> list[float]:
    return [len(text) for text in texts]


def _hedging(texts: Sequence[str]) -> list[float]:
    return [len(_HEDGE.findall(text)) - len(_ABSOLUTE.findall(text)) for text in texts]


def _likeness(texts: Sequence[str]) -> list[float]:
    """For each pair of options, the share of their words that both have."""
    sets = [set(re.findall(r"\w+", text)) for text in texts]
    return [round(sum(len(a & b) / (len(a | b) or 1) for b in sets), 9) for a in sets]


CUES: dict[str, Cue] = {
    "the longest option": _length,
    "the most hedged": _hedging,
    "the one most like the others": _likeness,
}


def lettered_pools(frozen: Frozen) -> list[Pool]:
    return [pool for pool in (*zip(frozen.part_a), *frozen.pools) if pool[0].is_lettered]


def cue_claim(pools: Sequence[Pool]) -> str:
    shares = (f"{fmean(_earns(cue, pool) for pool in pools):.0%}" for cue in CUES.values())
    return f"{listed(CUES)} are right on {listed(shares)} of concept questions"


def cue_faults(pools: Sequence[Pool]) -> Iterator[str]:
    chance = fmean(1 / len(pool[0].cells[0].form.options) for pool in pools)
    for name, cue in CUES.items():
        earns = {pool[0].name: _earns(cue, pool) for pool in pools}
        if round(fmean(earns.values()) - chance, 9) > MOST_ABOVE_CHANCE:
            worst = [each for each in sorted(earns, key=earns.__getitem__) if earns[each] > chance]
            yield (
                f"{name} is right {fmean(earns.values()):.0%} of the time, and chance is "
                f"{chance:.0%}. Reword the options of {listed(worst[-3:])}, or use `concept` to "
                "give each option a version in which it is right."
            )


def _earns(cue: Cue, pool: Pool) -> float:
    shares = []
    for cell in (question.cells[0] for question in pool):
        assert isinstance(cell.form, WordForm)
        scores = dict(
            zip(cell.form.options, cue([text.casefold() for text in cell.form.texts]), strict=True)
        )
        picked = [letter for letter, score in scores.items() if score == max(scores.values())]
        shares.append((cell.key in picked) / len(picked))
    return fmean(shares)


def slip_faults(assignment: Assignment, seed: str) -> Iterator[str]:
    """`release` throws such draws away. If they are the usual ones, few sheets can differ."""
    for question in questions_in(assignment, "A", "B"):
        draws = list(_draws(question, random.Random(f"{seed}:{question.name}")))
        harmless = Counter(
            (cell.name, slip.name)
            for cells in draws
            for cell in cells
            for slip, value in cell.slips.items()
            if are_alike(written(cell.key), written(value), cell.form)
        )
        for (name, slip), count in harmless.items():
            if count > MOST_HARMLESS * len(draws):
                yield (
                    f"{assignment.place_of(name)}: the slip {slip} gives the right answer to "
                    f"{name} on {count} of {len(draws)} draws. Ask about numbers on which it "
                    "matters."
                )


def _draws(question: Question, rng: random.Random) -> Iterator[Sequence[Cell]]:
    found = 0
    for _ in range(_MOST_ATTEMPTS):
        with suppress(Redraw):
            yield question.build(Numbers(rng))[1]
            found += 1
        if found == _DRAWS:
            return
