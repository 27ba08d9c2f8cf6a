"""One student's final mark: their results, with identity and decisions applied. It runs no code."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import ACCEPT, Overrides
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.members import Member, row_named
from autograder.gradebook.settling import how_to_settle
from autograder.gradebook.sheets import Sheets
from autograder.model.findings import (
    ANSWERS,
    CODE,
    FOLDER,
    PART_B,
    RELEASE,
    SHEET,
    TOTAL,
    Finding,
    Kind,
)
from autograder.model.result import RUN_TO_ITS_END, Candidate, Item, Result, total
from autograder.text import comparable

_WITHHELD = "This was not marked, because the answers may be for other questions."


def final_mark(
    sheets: Sheets,
    member: Member,
    results: Mapping[str, Result],
    about_member: Sequence[Finding] = (),
    decided: Decided | None = None,
    overrides: Overrides | None = None,
) -> FinalMark:
    """`results` are the member's, by path."""
    frozen = sheets.release.frozen
    decided, overrides = decided or Decided(), overrides or Overrides()
    folder, result, findings = _work_that_counts(member, results, decided)
    code, answers = _chosen(result.code, CODE, decided), _chosen(result.answers, ANSWERS, decided)
    fits = result.fits if answers is result.answers[0] else {}
    as_typed = {cell.name: cell.typed for item in answers.items for cell in item.cells}
    if readings := decided.look_at(answers):
        answers = sheets.read_as(answers, readings)
    if sheet := decided.ruling(SHEET):
        answers, about_sheet = sheets.on_sheet(answers, sheet), list[Finding]()
    else:
        answers, about_sheet = sheets.checked(member, answers, fits)
    findings += [
        *about_member,
        *result.about_files,
        *code.findings,
        *answers.findings,
        *about_sheet,
    ]
    holding = (f for f in findings if f.is_a_doubt)
    if all(map(decided.resolves, holding)):
        findings += decided.lapsed()

    parts = {"A", "B"} if decided.withholds(RELEASE, findings) else set()
    parts |= {"B"} if decided.withholds(PART_B, findings) else set()
    written = {question.name: question for question in frozen.written}
    as_marked = [
        overrides.rubrics.applied(item, written[item.id]) if item.id in written else item
        for item in code.items + answers.items
    ]
    as_marked = [_with_typed(item, as_typed) for item in as_marked] if readings else as_marked
    by_rubric = {item.id for item in as_marked if item.ticks}
    findings = [f for f in findings if f.kind != Kind.TO_MARK or f.item not in by_rubric]
    items = tuple(decided.scored(_withheld(i) if i.part in parts else i) for i in as_marked)
    score, override = decided.override(TOTAL, frozen.on_scale(total(items)))
    questions = {cell.name: item.id for item in items for cell in item.cells}
    findings = [f for f in findings if not decided.resolves(f, questions.get(f.item))]
    findings += decided.outdated()
    findings.sort(key=lambda finding: not finding.holds)
    group = member.groups[0].name if len(member.groups) == 1 else ""
    # A doubt about shared work is settled once for the group. One about who is in it is not.
    is_shared = group and all(finding.kind != Kind.UNKNOWN for finding in findings)
    pending, line = how_to_settle(
        frozen, group if is_shared else member.student, findings, decided, overrides
    )
    return FinalMark(
        format=FinalMark.FORMAT,
        student=member.student,
        assignment=frozen.name,
        term=frozen.term,
        score=None if pending else score,
        max_score=frozen.out_of,
        pending=pending,
        settle_with=line,
        flags=tuple(dict.fromkeys(finding.flag for finding in findings)),
        findings=tuple(findings),
        items=items,
        override=override,
        decisions=tuple(d.reason for item, d in decided.rulings.items() if decided.ruling(item)),
        notes=code.notes + answers.notes,
        release=frozen.id,
        sheet_of=answers.sheet_of,
        folder=folder,
        code_file=code.file,
        answers_file=answers.file,
        provenance=result.provenance,
        group=group,
        raw_score=None if pending else score,
    )


def _work_that_counts(
    member: Member, results: Mapping[str, Result], decided: Decided
) -> tuple[str, Result, list[Finding]]:
    works = {path: result for path, result in results.items() if result.has_work}
    with_code = [path for path, result in works.items() if result.code[0].is_attempted]
    with_answers = [path for path, result in works.items() if result.answers[0].is_attempted]
    if len(works) == 2 and len(with_code) == len(with_answers) == 1 and with_code != with_answers:
        # The code and the answers were handed in apart, so they are not rivals.
        code, answers = works[with_code[0]], works[with_answers[0]]
        about = (f for f in code.about_files + answers.about_files if f.holds)
        return with_code[0], replace(answers, code=code.code, about_files=tuple(about)), []
    if chosen := row_named(member.rows, decided.ruling(FOLDER) or ""):
        return chosen.path, results[chosen.path], []
    best = max(works or results, key=lambda path: results[path].score)
    if all(_outcome(result) == _outcome(results[best]) for result in works.values()):
        return best, results[best], []
    earned = ", and ".join(f"{path} earns {result.score}" for path, result in works.items())
    finding = Finding(
        Kind.TWO_SUBMISSIONS,
        earned,
        FOLDER,
        holds=True,
        data={"choice": best, "choices": "\n".join(works)},
    )
    return best, results[best], [finding]


def _outcome(result: Result) -> object:
    """Two submissions that agree in this have one mark, whichever is meant."""
    earned = [(item.score, [cell.typed for cell in item.cells]) for item in result.items]
    return earned, comparable(result.sheet_of), [f for f in result.findings if f.holds]


def _chosen(candidates: Sequence[Candidate], what: str, decided: Decided) -> Candidate:
    name = decided.ruling(what)
    if name in (None, ACCEPT):
        return candidates[0]
    alike = [each for each in candidates if comparable(each.name) == comparable(str(name))]
    alike += [each for each in candidates if each.file + RUN_TO_ITS_END == name]
    if not alike:
        names = ", ".join(each.name for each in candidates)
        raise decided.rulings[what].refusal(f"the {what} can be taken from: {names}.")
    return next((each for each in alike if each.name == name), alike[0])


def _with_typed(item: Item, typed: Mapping[str, str]) -> Item:
    return replace(item, cells=tuple(replace(cell, typed=typed[cell.name]) for cell in item.cells))


def _withheld(item: Item) -> Item:
    cells = tuple(replace(c, score=0, status="held", message="", mistake=None) for c in item.cells)
    return replace(item, score=0, status="held", mistake=None, message=_WITHHELD, cells=cells)
