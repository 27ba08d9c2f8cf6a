"""Draws a check's simplest inputs, which show how far a wrong function gets."""

import random
from typing import NoReturn

from autograder.definitions.inputs import Inputs, SimpleDraw
from autograder.hints.traits import textbook_traits
from autograder.sandbox.values import pack

# For the two tiers together.
_TEXTBOOK_CASES, _OTHERS_BESIDE_THEM, _OTHERS = 24, 24, 12
_LEAST_DRAWS, _MOST_ATTEMPTS = 60, 600


class _Rejected(Exception):
    pass


def draw_ladder(inputs: Inputs, seed: int, with_textbook: bool) -> dict[bytes, bool]:
    """Each input, and whether it is a textbook case: as plain as this check's inputs can be."""
    rng = random.Random(seed)
    drawn: dict[bytes, int] = {}
    textbook: list[bytes] = []
    for _ in range(_MOST_ATTEMPTS):
        try:
            arguments = inputs(SimpleDraw(rng, _reject))
        except Exception:
            continue  # Rejected, or its author did not plan for numbers as simple as these.
        drawn[pack(arguments)] = textbook_traits(arguments)
        if not with_textbook and len(drawn) == _OTHERS:
            break
        most = max(drawn.values())
        textbook = [each for each, traits in drawn.items() if with_textbook and traits == most]
        if len(textbook) >= _TEXTBOOK_CASES and len(drawn) >= _LEAST_DRAWS:
            break
    others = [each for each in drawn if each not in textbook][:_OTHERS_BESIDE_THEM]
    return dict.fromkeys(textbook[:_TEXTBOOK_CASES], True) | dict.fromkeys(others, False)


def _reject() -> NoReturn:
    raise _Rejected
