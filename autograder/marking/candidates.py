"""Says which of several files is the work, or that only a person can."""

from collections.abc import Sequence

from autograder.model.findings import CODE, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Candidate, total
from autograder.submission.files import rank


def choose(
    candidates: Sequence[Candidate], what: str, release: Release
) -> tuple[tuple[Candidate, ...], list[Finding]]:
    """The candidates, with the one that counts first. `what` is `code` or `answers`.

    A file that adds nothing to another is no rival. Of the rest, the file that was handed out is
    the work, unless another earns more somewhere.
    """
    assignment = release.frozen.assignment
    ranked = sorted(candidates, key=lambda each: rank(each.file, assignment))
    rivals: list[Candidate] = []
    for each in ranked:
        if not any(_work(each, what) <= _work(rival, what) for rival in rivals):
            rivals = [r for r in rivals if not _work(r, what) <= _work(each, what)] + [each]
    first, *others = rivals
    findings = []
    if others:
        place = rank(first.file, assignment)
        is_plain = not place[0] and place < rank(others[0].file, assignment)
        holds = not is_plain or any(_earns_more_somewhere(other, first) for other in others)
        if holds and release.is_staff:  # A student's check shows the file that they are editing.
            first = max(rivals, key=lambda each: total(each.items))
        details = _describe(rivals, what)
        if not release.is_staff:
            details += ". Keep only the one that you mean"
        elif not holds:
            details += f". {first.name} counts"
        findings.append(
            Finding(
                Kind.TWO_FILES,
                details,
                what,
                "student",
                holds,
                {"choice": first.name, "choices": "\n".join(each.name for each in rivals)},
            )
        )
    return (first, *(each for each in ranked if each is not first and each.is_attempted)), findings


def _describe(rivals: Sequence[Candidate], what: str) -> str:
    earned = ", and ".join(f"{each.name} earns {total(each.items)}" for each in rivals)
    return f"there is more than one version of the {what}: {earned}"


def _work(candidate: Candidate, what: str) -> set[tuple[str, object]]:
    """Code is known by what it earns, and answers by their text."""
    if what == CODE:
        return {(i.id, i.score) for i in candidate.items if i.status != "not attempted"}
    return {(cell.name, cell.typed) for i in candidate.items for cell in i.cells if cell.typed}


def _earns_more_somewhere(one: Candidate, other: Candidate) -> bool:
    """Or might it, by a written answer that the other does not have?"""
    pairs = zip(one.items, other.items, strict=True)
    return any(
        a.score > b.score or (a.status == "to mark" and a.cells[0].typed != b.cells[0].typed)
        for a, b in pairs
    )
