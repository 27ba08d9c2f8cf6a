"""Which variants each Part B answer would be right for. This is evidence, and never a mark."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.forms import Form, as_text, read_answer
from autograder.model.release import Frozen
from autograder.model.result import Result

_NEAR = 0.00501  # A key rounded to two places.


class KeyIndex:
    def __init__(self, frozen: Frozen) -> None:
        self.frozen = frozen

    @cached_property
    def keys(self) -> dict[str, np.ndarray]:
        """For each cell, its key in every variant."""
        found = {}
        for pool in self.frozen.pools:
            for cells in zip(*(variant.cells for variant in pool), strict=False):
                if len({(cell.name, cell.form.shape) for cell in cells}) == 1:
                    keys = np.array([_roughly(str(cell.key), cell.form) for cell in cells])
                    found[cells[0].name] = keys
        return found

    def fits(self, result: Result) -> dict[str, str]:
        found = {}
        # An option's text, or `27/114`, means what it does on the sheet that it was marked on.
        sheet = self.frozen.sheet_for(result.sheet_of)
        asked = {c.name: (c.form, q.wording) for q in sheet for c in q.cells}
        for cell in result.answers[0].part_b_cells:
            if cell.read_as and cell.name in self.keys:
                (form, wording), keys = asked[cell.name], self.keys[cell.name]
                with suppress(Unreadable, OverflowError):
                    is_fit = _matches(_roughly(cell.typed, form, wording), keys, form)
                    found[cell.name] = np.packbits(is_fit).tobytes().hex()
        return found


@dataclass(frozen=True)
class Fit:
    """One answer."""

    pool: int
    variants: np.ndarray  # 1 for each variant of its question that it would be right for.


def fits_by_cell(frozen: Frozen, fits: dict[str, str]) -> dict[str, Fit]:
    found = {}
    for at, pool in enumerate(frozen.pools):
        for name in (cell.name for cell in pool[0].cells if cell.name in fits):
            bits = np.frombuffer(bytes.fromhex(fits[name]), np.uint8)
            found[name] = Fit(at, np.unpackbits(bits, count=len(pool)))
    return found


def rarity(fits: Sequence[Fit], picks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A score for each row of picks; and for each score, the chance that a random sheet reaches it.

    An answer adds to each variant that it fits: 10 if 1 variant in 10 has that key, 20 if 1 in 100.
    A stranger's variants are picked at random, so the chances hold however the errors go together.
    """
    by_pool: dict[int, np.ndarray] = {}
    for fit in fits:
        if count := np.count_nonzero(fit.variants):
            worth = round(10 * math.log10(len(fit.variants) / count))
            by_pool[fit.pool] = by_pool.get(fit.pool, 0) + worth * fit.variants.astype(int)
    scores, chances = np.zeros(len(picks), int), np.ones(1)
    for pool, by_variant in by_pool.items():
        scores += by_variant[picks[:, pool]]
        chances = np.convolve(chances, np.bincount(by_variant) / len(by_variant))
    return scores, np.cumsum(chances[::-1])[::-1]


def _roughly(typed: str, form: Form, wording: str = "") -> str | list[float]:
    side = read_answer(typed, form, wording).judged[-1]
    if not isinstance(side, tuple):
        return as_text(side)
    return [float(exact.approximate(number.value)) for number in side]


def _matches(typed: str | list[float], keys: np.ndarray, form: Form) -> np.ndarray:
    if isinstance(typed, str):
        return np.asarray(keys == typed)
    signs = (1, -1) if form.takes_either_sign else (1,)
    near = [(np.abs(sign * keys - typed) <= _NEAR).all(axis=1) for sign in signs]
    return np.asarray(np.any(near, axis=0))
