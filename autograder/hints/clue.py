"""What each means of diagnosis finds."""

from collections.abc import Callable
from dataclasses import dataclass

from autograder.marking.trials import Miss
from autograder.model.release import FrozenCheck, Hint

OVERWRITES = Hint(
    "overwrites-input",
    "Your function changes an array that it was given, so the caller loses their data. "
    "Make a new array instead. `x = x - y` and `np.sort(x)` make one, but `x -= y`, `x.sort()` "
    "and `x[i] = ...` do not.",
)


@dataclass(frozen=True)
class Clue:
    statement: str  # Empty if nothing is known but that the check failed.
    name: str | None = None
    shows_on: Callable[[Miss], bool] = lambda miss: True  # Which cases can be its example.
    # Would this alone make that case fail, in any check? None if it is not known to be the cause.
    explains: Callable[[FrozenCheck, Miss], bool] | None = None
    line: int | None = None
