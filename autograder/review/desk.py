"""The class with every decision applied. A mark is worked out again only if it must be."""

import getpass
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.errors import UserError
from autograder.grade import from_the_record
from autograder.gradebook.book import Gradebook
from autograder.gradebook.decided import signature
from autograder.gradebook.decisions import EVERYONE, READ_AS, BadDecisionError, Overrides
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.members import Member
from autograder.gradebook.origin import read_origin
from autograder.model.findings import FOLDER, PART_B, TOTAL
from autograder.model.release import open_release
from autograder.model.typed import text_id
from autograder.output import READY, Update, finish_updating
from autograder.reports.summary import Summary, summarise
from autograder.review.alike import Alike, alike_in
from autograder.review.ledger import Ledger
from autograder.text import printable


@dataclass(frozen=True)
class Target:
    """What a decision is about. `seen` is the student's work, as the page showed it."""

    student: str
    item: str
    seen: str = ""


@dataclass(frozen=True)
class Row:
    summary: Summary
    seen: str
    alike: tuple[Alike, ...]
    typed: dict[str, str]
    texts: dict[tuple[str, str], str]  # Written answers for the rubric, by question and text id.
    # What it was worked out from, to tell when it is out of date.
    decided_by: object
    markings: object
    rubric_points: object


class Desk:
    def __init__(self, marks: Path, release: Path, overrides: Path, scratch: Path) -> None:
        self.marks, self._release, self._scratch = marks, release, scratch
        self._overrides_file, self._work = overrides, ""
        self.refresh()

    def refresh(self) -> None:
        """Take in whatever `grade`, an editor or another tab has done."""
        if self._newest_work() != self._work:  # Reports that are being moved in need no wait.
            finish_updating(self.marks)
            origin = read_origin(self.marks)
            release = open_release(self._release)
            self.frozen, self._platform = release.frozen, origin.on_the_platform
            self.ledger = Ledger(self._overrides_file, self.marks, self.frozen)
            self.overrides = self.ledger.read()
            update = Update(self.marks, self._scratch, set())
            self.book = from_the_record(release, update, self.overrides).book
            self._rows: dict[str, Row] = {}
            self._work = origin.work
        elif (overrides := self.ledger.read()) is not self.overrides:
            self._take(self._deciding(overrides), overrides)

    def rows(self, with_scores: bool = True) -> list[Row]:
        """Without `with_scores`, a score may not yet follow a change to a rubric's points."""
        return [self.row(member, with_scores) for member in self.book.members]

    def row(self, member: Member, with_scores: bool = True) -> Row:
        row, rubrics = self._rows.get(member.student), self.overrides.rubrics
        if (
            row is None
            or row.decided_by != self._decided_by(member)
            or row.markings != [rubrics.markings.get(key) for key in row.texts]
            or (with_scores and row.rubric_points != rubrics.points)
        ):
            row = self.student(member)[1]
        return row

    def member(self, student: str) -> Member:
        if (member := self.book.people.find(student)) and member not in self.book.left_out:
            return member
        raise UserError(f"There is no student called {printable(student, 100)}.")

    def student(self, member: Member) -> tuple[FinalMark, Row]:
        final = self.book.final_mark(member)
        self._rows[member.student] = self._row(member, final)
        return final, self._rows[member.student]

    def decide(self, targets: Sequence[Target], value: str, reason: str) -> str:
        """Returns the batch, by which it can be undone."""
        if not targets or not value.strip() or not reason.strip():
            raise UserError("Nothing was saved. Fill in each box, with a reason for the student.")
        questions = {c.name: q.name for q in self.frozen.labelled().values() for c in q.cells}
        for target in targets:
            self._refuse_if_outweighed(target, questions)
        when = datetime.now().astimezone().isoformat(timespec="milliseconds")
        said = [" ".join(text.split()) for text in (value, reason)]
        lines = [
            [t.student, t.item, *said, getpass.getuser(), when, self._subject(t, value)]
            for t in targets
        ]
        try:
            self.restore(lines)
        except BadDecisionError as error:  # Its line was never written.
            raise UserError(f"Nothing was saved: {error.problem}") from None
        return when

    def restore(self, lines: Sequence[Sequence[str]]) -> None:
        self._take(*self.ledger.add(lines, lambda overrides: self._check(overrides, lines[0][0])))

    def undo(self, batch: str) -> None:
        self._take(*self.ledger.undo(batch, lambda overrides: self._check(overrides, EVERYONE)))

    def _newest_work(self) -> str:
        with suppress(UserError, OSError):
            return read_origin(self.marks / READY).work
        return read_origin(self.marks).work

    def _check(self, overrides: Overrides, student: str) -> tuple[Gradebook, Overrides]:
        book = self._deciding(overrides)
        for member in book.people.all_named(student) if student != EVERYONE else ():
            book.final_mark(member)  # It refuses a file that the student does not have.
        return book, overrides

    def _deciding(self, overrides: Overrides) -> Gradebook:
        return self.book.deciding(
            replace(overrides, decisions=self._platform + overrides.decisions)
        )

    def _take(self, book: Gradebook, overrides: Overrides) -> None:
        if book.people is not self.book.people:  # An id may now be a classmate's, or no longer be.
            for student, row in list(self._rows.items()):
                if any(finding.item == PART_B for finding in row.summary.findings):
                    del self._rows[student]
        self.book, self.overrides = book, overrides

    def _refuse_if_outweighed(self, target: Target, questions: Mapping[str, str]) -> None:
        """A score for the total hides those of the items, and a question's those of its cells."""
        members = self.book.people.all_named(target.student)
        if members and (target.item in questions or target.item in self.frozen.points_by_item()):
            for whole in {TOTAL, questions.get(target.item, TOTAL)} - {target.item}:
                if all(whole in self.book.decided[member].scores for member in members):
                    raise UserError(
                        f"Nothing was saved. A TA has set the score for {whole}, so this would "
                        "change no mark. Undo that decision first, or set that score again."
                    )

    def _subject(self, target: Target, value: str) -> str:
        """The work that the decision is on, so that it does not settle any that comes later."""
        members = self.book.people.all_named(target.student) if target.student != EVERYONE else []
        if target.item == FOLDER or not members:
            return ""
        if signature(members[0].work_digest) != target.seen:
            raise UserError(
                f"Nothing was saved, because the work of {printable(target.student, 100)} has "
                "changed since this page was opened. Go back, reload the page, and look again."
            )
        if target.item not in self.frozen.written_names() and not value.startswith(READ_AS):
            return target.seen
        typed = self.row(members[0], with_scores=False).typed
        return signature(text_id(typed.get(target.item, "")))

    def _row(self, member: Member, final: FinalMark) -> Row:
        written = (item for item in final.items if item.kind == "written" and not item.override)
        typed = ((item.id, item.cells[0].typed) for item in written)
        texts = {(name, text_id(text)): text for name, text in typed if text}
        return Row(
            summarise(final, None, member.person, self.book.roster),
            signature(member.work_digest),
            tuple(alike_in(final)),
            {cell.name: cell.typed for item in final.items for cell in item.cells},
            texts,
            self._decided_by(member),
            [self.overrides.rubrics.markings.get(key) for key in texts],
            self.overrides.rubrics.points,
        )

    def _decided_by(self, member: Member) -> object:
        return member.rows, self.book.decided[member].decisions, self.book.about[member]
