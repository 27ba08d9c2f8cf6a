"""Says why a mark is pending, and gives the line for `overrides.csv` that would settle it."""

from collections.abc import Sequence

from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import ACCEPT, Overrides, decision_key
from autograder.model.findings import ANONYMOUS, FILES, FOLDER, LATE, TOTAL, Finding, Kind
from autograder.model.release import Frozen

_CHECKED = "A TA checked this"
_ON_THAT_SHEET = (
    "To count Part B on that sheet (or write reject, to give it 0)",
    "A TA checked your sheet",
)
# For each kind that can hold a mark: what the line does, and the reason that the student will see.
_SETTLING = {
    Kind.UNKNOWN: (
        "To keep it as a student of its own (or write reject, to leave it out)",
        _CHECKED,
    ),
    Kind.TWO_SUBMISSIONS: (
        "Have it all handed in again. Or, to count only the new work",
        _CHECKED,
    ),
    Kind.MISSING: (
        "If that work is theirs, move it to their folder. Or, to give 0",
        "No work was handed in",
    ),
    Kind.NOT_READ: ("Mend the file and mark again. Or, to count only what was read", _CHECKED),
    Kind.NEWER_PYTHON: ("Mark again with that Python. Or, to let the error stand", _CHECKED),
    Kind.TOO_SLOW: ("Read it and give it a score. Or, to let its 0 stand", _CHECKED),
    Kind.WRONG_RELEASE: (
        "To mark them here (or write reject, to give them 0)",
        "A TA checked your release",
    ),
    Kind.HELD: _ON_THAT_SHEET,
    Kind.NO_ID: _ON_THAT_SHEET,
    Kind.FITS_CLASSMATE: _ON_THAT_SHEET,
    Kind.UNKNOWN_TIME: ("To count it as on time (or write the number of days late)", _CHECKED),
    Kind.NOT_DUE: (
        "Fetch the work again when it has closed. Or, to give 0",
        "No work was handed in",
    ),
    Kind.OLD_OVERRIDE: ("To count the new work as it was marked", _CHECKED),
}


def how_to_settle(
    frozen: Frozen,
    student: str,
    findings: Sequence[Finding],
    decided: Decided,
    overrides: Overrides,
) -> tuple[str, str]:
    """The message, which ends in the line; and the line. Both are empty if the mark is final."""
    holding = [finding for finding in findings if finding.holds]
    # Other doubts come first, since they can change which answers are to be marked.
    holding = [finding for finding in holding if finding.is_a_doubt] or holding
    # Until it is known whose work this is, nothing else about it can be judged.
    holding = [finding for finding in holding if finding.item == FOLDER][:1] or holding
    if not holding:
        return "", ""
    first = holding[0]
    item = first.data.get("item", first.item)
    value = "0" if item == LATE else first.data.get("choice", ACCEPT)
    if any(finding.kind == Kind.GRADER_FAULT for finding in holding):
        item, value, advice, reason = (
            TOTAL,
            "SCORE",
            "To mark it by hand",
            "A TA marked this by hand",
        )
    elif first.kind == Kind.TO_MARK:
        value, advice, reason = (
            "SCORE",
            "Run `autograder review`. Or, to mark it here",
            "A TA marked this",
        )
    elif any(finding.item != first.item for finding in holding):
        item, value, advice, reason = TOTAL, ACCEPT, "To count it all as it was read", _CHECKED
    elif item == ANONYMOUS:
        advice = "To give all anonymous work to the students whose ids it holds"
        reason = "Your work was found by the id in your answers"
    elif "choice" in first.data:
        advice = f"To count only {value} for {first.data.get('student', student)}"
        reason = "A TA checked which work is yours"
    elif (first.kind, first.item) == (Kind.HELD, FILES):
        advice, reason = "If the work that was marked is their own", _CHECKED
    else:
        advice, reason = _SETTLING.get(first.kind, ("To let it stand", _CHECKED))
    # A line that was written for earlier work does not count, so this one must differ from it.
    while decision_key(item, value, reason) in decided.earlier:
        reason += " again"
    if item == TOTAL and "total" not in (*frozen.points_by_item(), *frozen.cell_names()):
        item = "total"
    line = overrides.line(first.data.get("student", student), item, value, reason)
    causes = ". ".join(dict.fromkeys(finding.flag for finding in holding[:5]))
    return f"{causes}. {advice}, add this line to overrides.csv: {line}", line
