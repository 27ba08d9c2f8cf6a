"""Which variants each Part B answer would be right for. This is evidence, and never a mark."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from autograder.answers import exact
from autograder.answers.exact import Unreadable
from autograder.answers.forms import Form, read_answer
from autograder.model.release import Frozen
from autograder.model.result import Result

_NEAR = 0.00501  # A key rounded to two places.


class KeyIndex:
    def __init__(self, frozen: Frozen) -> None:
        self.pools = frozen.pools

    @cached_property
    def keys(self) -> dict[str, tuple[Form, np.ndarray]]:
        """For each cell, its key in every variant."""
        found = {}
        for pool in self.pools:
            for cells in zip(*(variant.cells for variant in pool), strict=False):
                if len({(cell.name, cell.form.shape) for cell in cells}) == 1:
                    keys = np.array([_roughly(str(cell.key), cell.form) for cell in cells])
                    found[cells[0].name] = cells[0].form, keys
        return found

    def fits(self, result: Result) -> dict[str, str]:
        found = {}
        for cell in (c for item in result.items if item.part == "B" for c in item.cells):
            if cell.read_as and cell.name in self.keys:
                form, keys = self.keys[cell.name]
                with suppress(Unreadable, OverflowError):
                    is_fit = _matches(_roughly(cell.typed, form), keys, form)
                    found[cell.name] = np.packbits(is_fit).tobytes().hex()
        return found


def as_flags(bits: str, count: int) -> np.ndarray:
    """One cell's entry in `Result.fits`, as a 0 or a 1 for each variant."""
    return np.unpackbits(np.frombuffer(bytes.fromhex(bits), np.uint8), count=count)


def _roughly(typed: str, form: Form) -> str | list[float]:
    side = read_answer(typed, form).sides[-1]
    return side if isinstance(side, str) else [float(exact.approximate(n.value)) for n in side]


def _matches(typed: str | list[float], keys: np.ndarray, form: Form) -> np.ndarray:
    if isinstance(typed, str):
        return np.asarray(keys == typed)
    signs = (1, -1) if form.takes_either_sign else (1,)
    near = [(np.abs(sign * keys - typed) <= _NEAR).all(axis=1) for sign in signs]
    return np.asarray(np.any(near, axis=0))
