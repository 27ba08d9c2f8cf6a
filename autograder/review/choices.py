"""The decisions that fit a finding."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.gradebook.decisions import ACCEPT, REJECT
from autograder.model.findings import (
    ANONYMOUS,
    FOLDER,
    LATE,
    PART_B,
    RELEASE,
    SHEET,
    TOTAL,
    Finding,
    Kind,
)
from autograder.reports.summary import Summary

_CHECKED = "A TA checked this"
_YOUR_WORK = "A TA checked which work is yours"
_LET_IT_STAND = {
    Kind.MISSING: ("Give 0", "No work was handed in"),
    Kind.NOT_DUE: ("Give 0", "No work was handed in"),
    Kind.NOT_READ: ("Count only what was read", _CHECKED),
    Kind.NEWER_PYTHON: ("Let the error stand", _CHECKED),
    Kind.TWO_SUBMISSIONS: ("Count only the new work", _CHECKED),
    Kind.OLD_OVERRIDE: ("Count the new work as it was marked", _CHECKED),
    Kind.HELD: ("The work that was marked is their own", _CHECKED),
}


@dataclass(frozen=True)
class Choice:
    label: str
    item: str
    value: str
    reason: str = _CHECKED
    student: str = ""  # If it is not the one whose finding this is.
    asks: str = ""  # "value" or "student", where the TA must type that.

    @property
    def suits_many(self) -> bool:
        return not self.asks and not self.student and self.value in (ACCEPT, REJECT, "0")


def choices_for(finding: Finding, row: Summary) -> list[Choice]:
    """Until it is known whose work this is, nothing else about it can be judged."""
    if finding.kind == Kind.TO_MARK or (
        finding.item != FOLDER and any(f.item == FOLDER for f in row.doubts)
    ):
        return []
    if finding.holds:
        return list(_settling(finding, row))
    # To accept `late` is to say that it was on time, and to accept anything else may end a doubt.
    if finding.item == LATE or finding.kind == Kind.OLD_OVERRIDE or row.doubts:
        return []
    return [Choice("Clear the flag", finding.item, ACCEPT)]


def _settling(finding: Finding, row: Summary) -> Iterator[Choice]:
    kind, item, data = finding.kind, finding.item, finding.data
    if data.get("item") == ANONYMOUS:
        label = "Give all anonymous work to the students whose ids it holds"
        yield Choice(label, ANONYMOUS, ACCEPT, "Your work was found by its id", data["student"])
    elif "student" in data:
        label = f"Count {data['choice']} for {data['student']}"
        yield Choice(label, item, data["choice"], _YOUR_WORK, data["student"])
    elif "choice" in data:
        for name in data.get("choices", data["choice"]).split("\n"):
            yield Choice(f"Count only {name}", item, name, _YOUR_WORK)
        return
    if kind == Kind.UNKNOWN:
        yield Choice("Keep it as a student of its own", FOLDER, ACCEPT)
        if not row.person:
            yield Choice("Leave it out", FOLDER, REJECT)
            yield Choice("Give it to", FOLDER, row.folder, _YOUR_WORK, asks="student")
    elif kind == Kind.GRADER_FAULT:
        yield Choice("Set the total to", TOTAL, "", "A TA marked this by hand", asks="value")
    elif kind == Kind.NOT_REGRADED:
        yield Choice(f"Set {item} to", item, "", "A TA marked this by hand", asks="value")
    elif item == PART_B:
        reason = "A TA checked your sheet"
        yield Choice("Count Part B on that sheet", PART_B, ACCEPT, reason)
        yield Choice("Mark it on their own sheet", SHEET, row.student, reason)
        yield Choice("Give Part B 0", PART_B, REJECT, reason)
    elif item == RELEASE:
        yield Choice("Mark them on this release", RELEASE, ACCEPT, "A TA checked your release")
        yield Choice("Give the answers 0", RELEASE, REJECT, "A TA checked your release")
    elif item == LATE:
        yield Choice("Count it as on time", LATE, "0")
        yield Choice("Set the days late to", LATE, "", asks="value")
    else:
        label, reason = _LET_IT_STAND.get(kind, ("Let it stand", _CHECKED))
        yield Choice("It is not theirs" if "student" in data else label, item, ACCEPT, reason)
