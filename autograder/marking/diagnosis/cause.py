"""What each means of diagnosis finds."""

from collections.abc import Callable
from dataclasses import dataclass

from autograder.marking.trials import Miss, Runner
from autograder.model.release import FrozenCheck, Hint

SEVERAL = 3  # Fewer cases than this are no evidence.
MORE = "Something else is wrong too, which shows only on less simple calls."
OVERWRITES = Hint(
    "overwrites-input",
    "Your function changes an array that it was given, so the caller loses their data. "
    "Make a new array instead: `x = x - y` makes one, but `x -= y` and `x[i] = ...` do not.",
)
OVERWRITES_ANY = (
    "Your function changes something that it was given, so the caller loses their data. "
    "Make a copy first, and change that."
)


@dataclass(frozen=True, eq=False)
class Cause:
    statement: str  # Empty if nothing is known but that the check failed.
    # Would this alone make that case fail, in any check?
    explains: Callable[[FrozenCheck, Miss], bool] = lambda check, miss: False
    # Set if this is one slip, and the rest is known to work. It is equal for the same slip.
    slip: str = ""
    name: str | None = None
    count: int = 1  # Of the slips that it is made of.
    is_trivial: bool = False  # It can be written with no real work.
    shows_work: bool = False  # It is not the only slip, but much of the rest is right.
    shows_on: Callable[[Miss], bool] = lambda miss: True  # Which cases can be its example.
    mended: Runner | None = None  # Runs the function without this slip.
    line: int | None = None
    costs_at_most: int | None = None  # For a slip, where that is not its first check.
