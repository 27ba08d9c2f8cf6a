"""Inputs for checks. Hypothesis chooses sizes, scales and a seed, so those are what it shrinks."""

import math
import random
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
Arguments = tuple[Any, ...]

# Middle, reach and decimal places, simplest first. Nothing exceeds 1,000 in magnitude.
_DECIMALS = ((0, 9, 1), (0, 1, 2), (20, 15, 2), (-300, 90, 1), (0, 999, 1))
_WHOLE = ((0, 9), (20, 15), (0, 999))


class Draw:
    def __init__(self, integer: Callable[[int, int], int], reject: Callable[[], Any], salt: int):
        self.integer = integer  # From the first to the second, both included.
        self._reject, self._salt = reject, salt

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self._salt, self.integer(0, 255)])

    def choice(self, options: Sequence[T]) -> T:
        """One of the options. Put the simplest first."""
        return options[self.integer(0, len(options) - 1)]

    def assume(self, condition: object) -> None:
        """Throw this draw away unless the condition holds."""
        if not condition:
            self._reject()

    def decimals(self, *shape: int) -> np.ndarray:
        middle, reach, places = self.choice(_DECIMALS)
        return np.round(middle + self.rng.uniform(-reach, reach, shape), places) + 0.0

    def whole_numbers(self, *shape: int) -> np.ndarray:
        middle, reach = self.choice(_WHOLE)
        return self.rng.integers(middle - reach, middle + reach, shape, endpoint=True)

    def numbers(self, *shape: int) -> np.ndarray:
        return self.choice((self.decimals, self.whole_numbers))(*shape)

    def classes(self, count: int) -> np.ndarray:
        """Different labels, in no order, and seldom just 0, 1, 2. Large ones reach 999."""
        limit = max(self.choice((10, 4, 50, 1000)), count)
        labels = self.rng.choice(limit, count, replace=False)
        return labels + (999 - labels.max(initial=0) if limit == 1000 else 0)


class SimpleDraw(Draw):
    """Small whole numbers with no repeats, labels that start at 0, and mostly the first choice."""

    def __init__(self, rng: random.Random, reject: Callable[[], Any]) -> None:
        def integer(low: int, high: int) -> int:
            return low if rng.random() < 0.5 else rng.randint(low, high)

        super().__init__(integer, reject, rng.getrandbits(64))

    def decimals(self, *shape: int) -> np.ndarray:
        return self.whole_numbers(*shape).astype(float)

    def whole_numbers(self, *shape: int) -> np.ndarray:
        least = self.choice((1, 1, -4))
        return least + self.rng.choice(max(math.prod(shape), 9), shape, replace=False)

    def classes(self, count: int) -> np.ndarray:
        return self.rng.choice(count + self.choice((0, 0, 1, 5)), count, replace=False)


Inputs = Callable[[Draw], Arguments]


def strategy(inputs: Inputs, salt: int = 0) -> "SearchStrategy[Arguments]":
    # Imported here because marking uses frozen inputs, and Hypothesis is slow to load.
    from hypothesis import reject, strategies

    @strategies.composite
    def drawn(draw: strategies.DrawFn) -> Arguments:
        return inputs(Draw(lambda low, high: draw(strategies.integers(low, high)), reject, salt))

    return drawn()
