"""The one marking path. The student's check, Actions, `grade` and nbgrader all come here.

It knows no roster, clock or platform: the same release and submission give the same result.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from autograder.marking.candidates import choose
from autograder.marking.code import mark_code
from autograder.marking.items import Explain, no_hints
from autograder.marking.parts import mark_answers
from autograder.model.findings import ANSWERS, CODE, FILES, FOLDER, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Candidate, Item, Result
from autograder.model.typed import AnswerFile
from autograder.sandbox.launch import Launcher
from autograder.submission.files import Submission
from autograder.submission.search import Unread


def mark(
    release: Release,
    submission: Submission,
    launch: Launcher,
    only: Container[str] | None = None,
    explain: Explain = no_hints,
) -> Result:
    name = release.frozen.assignment
    scripts = submission.scripts or (None,)
    answer_files = submission.answer_files or (AnswerFile(),)
    for_code = [mark_code(release, script, launch, only, explain) for script in scripts]
    for_answers = [mark_answers(release, answers, only) for answers in answer_files]
    code, about_code = choose(for_code, CODE, release)
    answers, about_answers = choose(for_answers, ANSWERS, release)
    findings = [*_not_read(submission.unread, code[0].items + answers[0].items)]
    if not any(finding.holds for finding in findings):
        findings += _not_found(code[0], answers[0], name)
    findings += about_code + about_answers
    return Result(format=Result.FORMAT, code=code, answers=answers, about_files=tuple(findings))


def _not_read(unread: Sequence[Unread], items: Sequence[Item]) -> list[Finding]:
    """Likely work holds a mark that it could raise. The rest does if most of a part is blank."""
    findings = []
    for each in unread:
        at_stake = [i for i in items if i.handed_in_as in each.may_hold]
        blank = Counter(item.part for item in at_stake if item.status == "not attempted")
        details = f"{each.file}: {each.reason}"
        if each.is_likely:
            holds = any(item.score < item.max_score for item in at_stake)
            findings.append(Finding(Kind.NOT_READ, details, FILES, "student", holds))
        elif blank:
            sizes = Counter(item.part for item in at_stake)
            holds = any(2 * count > sizes[part] for part, count in blank.items())
            findings.append(Finding(Kind.NOT_READ, details, FILES, "staff", holds))
    return sorted(findings, key=lambda finding: not finding.holds)[:3]


def _not_found(code: Candidate, answers: Candidate, assignment: str) -> Iterator[Finding]:
    if not code.file and not answers.is_attempted:
        wanted = [f"no {what}" for what, each in ((CODE, code), (ANSWERS, answers)) if each.items]
        details = f"{' and '.join(wanted)} {'were' if answers.items else 'was'} found"
        yield Finding(Kind.MISSING, details, FOLDER, "student")
    elif not code.file and code.items:
        yield Finding(Kind.NO_CODE, f"{assignment}.py was not found", CODE, "student")
    elif answers.items and not answers.is_attempted:
        yield Finding(Kind.NO_ANSWERS, "no question has been answered", ANSWERS, "student")
