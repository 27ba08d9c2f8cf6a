"""Says which of several files is the work, or that only a person can."""

from collections.abc import Sequence

from autograder.model.findings import CODE, Finding, Kind
from autograder.model.result import Candidate, total
from autograder.submission.files import rank


def choose(
    candidates: Sequence[Candidate], what: str, assignment: str
) -> tuple[tuple[Candidate, ...], list[Finding]]:
    """The candidates, with the one that counts first. `what` is `code` or `answers`.

    A file that adds nothing to another is no rival. Of the rest, the file that was handed out is
    the work, unless another earns more somewhere.
    """
    ranked = sorted(candidates, key=lambda each: _rank(each, assignment))
    rivals: list[Candidate] = []
    for each in ranked:
        if not any(_work(each, what) <= _work(rival, what) for rival in rivals):
            rivals = [r for r in rivals if not _work(r, what) <= _work(each, what)] + [each]
    first, *others = rivals
    findings = []
    if others:
        is_plain = _rank(first, assignment) < _rank(others[0], assignment)
        is_plain &= not _rank(first, assignment)[0]
        holds = not is_plain or any(_earns_more_somewhere(other, first) for other in others)
        first = max(rivals, key=lambda each: total(each.items)) if holds else first
        earned = ", and ".join(f"{each.name} earns {total(each.items)}" for each in rivals)
        details = f"there is more than one version of the {what}: {earned}"
        details += "" if holds else f". {first.name} counts"
        findings.append(
            Finding(Kind.TWO_FILES, details, what, "student", holds, {"choice": first.name})
        )
    return (first, *(each for each in ranked if each is not first and each.is_attempted)), findings


def _rank(candidate: Candidate, assignment: str) -> tuple[bool, int, bool, bool]:
    return *rank(candidate.file, assignment), candidate.to_the_end


def _work(candidate: Candidate, what: str) -> set[tuple[str, object]]:
    """Code is known by what it earns, and answers by their text."""
    if what == CODE:
        return {(i.id, i.score) for i in candidate.items if i.status != "not attempted"}
    return {(cell.name, cell.typed) for i in candidate.items for cell in i.cells if cell.typed}


def _earns_more_somewhere(one: Candidate, other: Candidate) -> bool:
    return any(a.score > b.score for a, b in zip(one.items, other.items, strict=True))
