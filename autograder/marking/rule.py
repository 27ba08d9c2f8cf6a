"""The one rule for a function's mark.

1. A function that fails is also run with right versions of the earlier ones that it calls.
2. If its main check passes, it loses only the points of the checks that it fails, and at most half.
3. If not, it earns half when one slip explains that: a listed mistake, or one small edit.
4. Otherwise it earns a quarter for real work, or nothing.

The first is in `stand_ins.py`. Slips and real work are found by `near_miss.py`.
"""

import math
from dataclasses import dataclass

from autograder.marking.near_miss import NearMiss, Nearness, how_near
from autograder.marking.stand_ins import CheckedFunction
from autograder.text import plural

# Two checks that every function has, of 1 point each. No author's check can have these names.
CHANGES_AN_ARGUMENT, MISFITS = "changes an argument", "cannot use an earlier result"
_SHARES = {Nearness.ONE_SLIP: 1 / 2, Nearness.REAL_WORK: 1 / 4}
_WORKING = {
    Nearness.ONE_SLIP: "Its main check fails by one slip, so it earns half of {points}{rounded}.",
    Nearness.REAL_WORK: "Its main check fails, and we found no one slip that explains that. "
    "It shows real work, so it earns a quarter of {points}{rounded}.",
    Nearness.FAR: "Its main check fails, no one small change that we tried makes it pass, and it "
    "does not work on our simplest calls. So it earns nothing.",
    Nearness.UNKNOWN: "Its main check fails, and we could not yet work out its part marks.",
}


@dataclass(frozen=True)
class FunctionMark:
    """What one function earns."""

    checked: CheckedFunction
    costs: dict[str, int]  # By the name of the check, with the dearest first.
    working: str = ""  # How the rule gives that, for a student to check.
    near_miss: NearMiss | None = None  # If its main check fails.

    @property
    def earned(self) -> int:
        return self.checked.points - sum(self.costs.values())

    @property
    def is_unknown(self) -> bool:
        """Returns whether the search for a slip ran out of time, so that a person must decide."""
        has_no_answer = self.near_miss and self.near_miss.nearness is Nearness.UNKNOWN
        return bool(has_no_answer) and not self.checked.waits


def apply_rule(checked: CheckedFunction) -> FunctionMark:
    """Returns the function's mark."""
    main, points = checked.trials[0], checked.points
    if main.passed:
        return _by_its_checks(checked)
    near_miss = how_near(checked)
    share = _SHARES.get(near_miss.nearness, 0)
    earned = _part_of(points, share)
    working = _WORKING[near_miss.nearness].format(
        points=plural(points, "point"), rounded=_rounded(points * share, earned)
    )
    return FunctionMark(checked, {main.check.name: points - earned}, working, near_miss)


def _by_its_checks(checked: CheckedFunction) -> FunctionMark:
    owed = {trial.check.name: trial.check.points for trial in checked.trials if not trial.passed}
    if checked.runner.changed:
        owed[CHANGES_AN_ARGUMENT] = 1
    if checked.misfits:
        owed[MISFITS] = 1
    half = _part_of(checked.points, 1 / 2)
    costs, may_lose = {}, checked.points - half
    for name in sorted(owed, key=lambda name: -owed[name]):
        costs[name] = min(owed[name], may_lose)
        may_lose -= costs[name]
    if costs == owed:
        return FunctionMark(checked, costs)
    points, rounded = plural(checked.points, "point"), _rounded(checked.points / 2, half)
    return FunctionMark(
        checked, costs, f"Its main check passes, so it keeps half of {points}{rounded}."
    )


def _part_of(points: int, share: float) -> int:
    """Returns the share, rounded up. Wrong code never has all the points."""
    return min(math.ceil(points * share), points - 1)


def _rounded(exact: float, whole: int) -> str:
    return "" if whole == exact else f", rounded {'up' if whole > exact else 'down'} to {whole}"
