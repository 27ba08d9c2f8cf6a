"""What each page shows. Each is given the desk and the page's query."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from autograder.errors import UserError
from autograder.gradebook.decisions import Decision
from autograder.gradebook.members import row_named
from autograder.gradebook.origin import digest_of
from autograder.gradebook.rubrics import NO_COMMENT
from autograder.marking.showing import numbered
from autograder.model.findings import Finding, Kind
from autograder.model.result import total
from autograder.model.typed import text_id
from autograder.reports.feedback import questions_of
from autograder.reports.summary import Summary, by_cause
from autograder.review.alike import Alike
from autograder.review.choices import Choice, choices_for
from autograder.review.desk import Desk, Row
from autograder.review.ledger import batch_of
from autograder.text import comparable

T = TypeVar("T")
Query = Mapping[str, str]
Values = dict[str, Any]
NOT_FOR_THE_RUBRIC = "That answer has been replaced, or given a score of its own."
_SORTS: dict[str, Callable[[Summary], Any]] = {
    "student": lambda row: comparable(row.student),
    "name": lambda row: comparable(row.name),
    "section": lambda row: comparable(row.section),
    "score": lambda row: -1 if row.score is None else row.score,
    "flags": lambda row: (-len(row.doubts), -len(row.findings)),
}


def queue(desk: Desk, query: Query) -> Values:
    rows = desk.rows(with_scores=False)
    summaries, groups = [row.summary for row in rows], _groups(rows)
    return {
        "count": len(rows),
        "waiting": sum(bool(row.pending) for row in summaries),
        "doubts": by_cause(summaries, lambda row: row.doubts),
        "remarks": by_cause(summaries, _other_remarks),
        "unreadable": sum(not alike.mistake for alike in groups),
        "mistakes": sum(bool(alike.mistake) for alike in groups),
        "written": [(q, *_progress(desk, _texts(rows, q.name))) for q in desk.frozen.written],
        "lost": len(desk.ledger.lost()),
    }


def cause(desk: Desk, query: Query) -> Values:
    holds, cards = "pending" in query, []
    for_all: dict[tuple[str, str, str], list[tuple[Row, Choice]]] = defaultdict(list)
    for row in desk.rows(with_scores=False):
        findings = row.summary.doubts if holds else _other_remarks(row.summary)
        for finding in (each for each in findings if each.kind == query.get("kind")):
            cards.append((row, finding, choices := choices_for(finding, row.summary)))
            for choice in (each for each in choices if each.suits_many):
                for_all[choice.label, choice.value, choice.reason].append((row, choice))
    many = {said: some for said, some in for_all.items() if len(some) > 1}
    return {"holds": holds, "for_all": many, **_paged(cards, query, 30)}


def alike(desk: Desk, query: Query) -> Values:
    groups = _groups(desk.rows(with_scores=False)).items()
    wanted = [each for each in groups if bool(each[0].mistake) == ("mistakes" in query)]
    cells = [cell for question in desk.frozen.labelled().values() for cell in question.cells]
    return {"cells": {cell.name: cell for cell in cells}, **_paged(wanted, query, 15)}


def written(desk: Desk, query: Query) -> Values:
    """With no names, in an order that says nothing of them."""
    name = desk.frozen.labels().get(query.get("question", "").upper(), query.get("question"))
    question = next((q for q in desk.frozen.written if q.name == name), None)
    if question is None:
        raise UserError("There is no such written question.")
    rows, rubrics = desk.rows(with_scores=False), desk.overrides.rubrics
    texts = _texts(rows, question.name)
    order = sorted(texts)
    left = [key for key in order if key not in rubrics.markings]
    chosen = (question.name, query.get("text", ""))
    if chosen[1] and chosen not in texts:
        raise UserError(NOT_FOR_THE_RUBRIC)
    after = [key for key in left if key[1] > query.get("after", "")]
    key = chosen if chosen in texts else next(iter(after or left), None)
    at = order.index(key) if key else len(order)
    return {
        "question": question,
        "number": desk.frozen.written.index(question) + 1,
        "was": key and as_seen(desk, key),
        "points": rubrics.points_of(question),
        "progress": _progress(desk, texts),
        "text_id": key and key[1],
        "text": key and next(row.texts[key] for row in rows if key in row.texts),
        "no_comment": NO_COMMENT,
        "writers": key and texts[key],
        "marking": key and rubrics.markings.get(key),
        "earlier": order[at - 1][1] if at else "",
        "later": order[at + 1][1] if at + 1 < len(order) else "",
    }


def as_seen(desk: Desk, key: tuple[str, str]) -> str:
    """Changes when the text is marked, so that one tab cannot replace another's work unseen."""
    marking = desk.overrides.rubrics.markings.get(key)
    return digest_of(*sorted(marking.ticked), marking.comment) if marking else ""


def writer_of(desk: Desk, key: tuple[str, str]) -> str:
    for row in desk.rows(with_scores=False):
        if key in row.texts:
            return row.summary.student
    raise UserError(NOT_FOR_THE_RUBRIC)


def student(desk: Desk, query: Query) -> Values:
    key = query.get("question", ""), query.get("text", "")
    member = desk.member(writer_of(desk, key) if "text" in query else query.get("id", ""))
    final, row = desk.student(member)
    source = ""
    if work := row_named(member.rows, final.folder):
        digest = final.provenance.submission_digest or work.digest
        versions = desk.book.store.load(digest).code
        source = next((each.source for each in versions if each.file == final.code_file), "")
    members = desk.book.members
    at = members.index(member)
    decided = desk.book.decided[member]
    own = {batch_of(each) for each in decided.decisions}
    failing = (item for item in final.items if item.kind == "code" and item.status != "right")
    return {
        "final": final,
        "row": row,
        "questions": questions_of(desk.frozen, final),
        "findings": [(f, choices_for(f, row.summary)) for f in final.findings],
        "points": total(final.items),
        "text_id": text_id,
        "typed": [c for i in final.items if i.kind != "written" for c in i.cells if c.typed],
        "lines": numbered(source) if source else [],
        "failing": {item.line: item.id for item in failing if item.status != "not attempted"},
        "decisions": {b: lines for b, lines in batches(desk).items() if b in own} if own else {},
        "in_force": {batch_of(d) for d in (*decided.scores.values(), *decided.rulings.values())},
        "earlier": members[at - 1].student if at else "",
        "later": members[at + 1].student if at + 1 < len(members) else "",
    }


def everyone(desk: Desk, query: Query) -> Values:
    order = query.get("sort", "student")
    rows = [row.summary for row in desk.rows(with_scores="score" in order)]
    sections = sorted({row.section for row in rows} - {""})
    if section := query.get("section"):
        rows = [row for row in rows if row.section == section]
    if words := _searchable(query.get("find", "")).split():
        said = (_searchable(" ".join([r.student, r.name, r.section, *r.kinds])) for r in rows)
        rows = [row for row, text in zip(rows, said, strict=True) if all(w in text for w in words)]
    rows.sort(key=_SORTS.get(order.lstrip("-"), _SORTS["student"]), reverse=order.startswith("-"))
    values = _paged(rows, query, 100)
    shown = [desk.row(desk.member(each.student)).summary for each in values["shown"]]
    return values | {"shown": shown, "sections": sections, "order": order}


def decisions(desk: Desk, query: Query) -> Values:
    return {"lost": desk.ledger.lost(), **_paged([*batches(desk).items()][::-1], query, 50)}


BY_ADDRESS: dict[str, Callable[[Desk, Query], Values]] = {
    "": queue,
    "cause": cause,
    "alike": alike,
    "written": written,
    "student": student,
    "class": everyone,
    "decisions": decisions,
}


def batches(desk: Desk) -> dict[str, list[Decision]]:
    found: dict[str, list[Decision]] = defaultdict(list)
    for decision in sorted(
        desk.overrides.decisions + desk.overrides.of_rubrics, key=lambda d: d.line
    ):
        found[batch_of(decision)].append(decision)
    return found


def _searchable(text: str) -> str:
    """Without accents, so that `nunez` finds Núñez."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", comparable(text)))


def _other_remarks(row: Summary) -> list[Finding]:
    """Unreadable answers are grouped by their text instead."""
    return [finding for finding in row.remarks if finding.kind != Kind.UNREADABLE]


def _groups(rows: Sequence[Row]) -> dict[Alike, list[Row]]:
    """The largest first."""
    groups: dict[Alike, list[Row]] = defaultdict(list)
    for row in rows:
        for each in row.alike:
            groups[each].append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _texts(rows: Sequence[Row], question: str) -> Counter[tuple[str, str]]:
    return Counter(key for row in rows for key in row.texts if key[0] == question)


def _progress(desk: Desk, texts: Counter[tuple[str, str]]) -> tuple[int, int]:
    """How many different answers are marked, and how many there are."""
    return sum(key in desk.overrides.rubrics.markings for key in texts), len(texts)


def _paged(things: Sequence[T], query: Query, size: int) -> Values:
    last = max((len(things) + size - 1) // size, 1)
    given = query.get("page", "")[:6]
    page = min(max(int(given), 1), last) if given.isdecimal() else 1
    return {
        "shown": things[(page - 1) * size : page * size],
        "count": len(things),
        "page": page,
        "last": last,
    }
