"""One typed answer against one key."""

from msgspec.structs import replace

from autograder.answers.forms import Answer, match_sides
from autograder.answers.numbers import NEAR_MISSES, Match, explain
from autograder.answers.sealed import match_sealed
from autograder.model.release import FrozenCell, Key
from autograder.model.result import CellResult, Status

EXACT_FORMULA = "A formula must be exact, so write a fraction such as 2/3, and do not round it."


def judge_answer(cell: FrozenCell, answer: Answer, key: Key, salt: str = "") -> CellResult:
    """One readable answer against one key, with the cell's slips named."""

    def matches(against: Key, label: str) -> list[Match]:
        if isinstance(against, str):
            return match_sides(answer, against, cell.form)
        return match_sealed(answer, against or {}, f"{salt}:{cell.name}:{label}")

    sides = matches(key, "")
    result = CellResult(cell.name, 0, cell.points, "wrong", "", answer.read_as, explain(sides))
    if min(sides) is Match.RIGHT:
        return replace(result, score=cell.points, status="right")
    for slip in cell.slips:
        if min(matches(slip.key, slip.name)) is Match.RIGHT:
            return replace(result, mistake=slip.name, message=slip.hint)
    if answer.impossible:
        return replace(result, message=answer.impossible)
    if answer.may_be_a_rounded_formula:
        return replace(result, message=f"{result.message} {EXACT_FORMULA}")
    if min(sides) in NEAR_MISSES:
        score = cell.points // 2 if min(sides) >= Match.TOO_FEW_PLACES else 0
        status: Status = "partial" if score else "wrong"
        return replace(result, score=score, status=status, mistake=NEAR_MISSES[min(sides)][0])
    return result
