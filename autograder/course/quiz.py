"""`autograder quiz`: a paper for each student, with numbers that nobody has seen, and the key."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from autograder.course.release.pools import NoVariant, draw_question, numbers_in, parts_of
from autograder.definitions.questions import Question
from autograder.definitions.typeset import listed
from autograder.errors import UserError
from autograder.model.assignment import author_errors
from autograder.model.release import Release, Sheet, Variant, open_release
from autograder.output import updating, write
from autograder.parallel import run_all
from autograder.platforms.sources import read_roster
from autograder.reports import papers
from autograder.text import comparable, plural, printable

PAPERS, KEY = "papers.html", "key.html"


def make_quiz(release_folder: Path, roster_file: Path, out: Path, wanted: str | None) -> str:
    """Returns what to tell the instructor."""
    release = open_release(release_folder)
    for public in ("student", "classroom50"):
        if out.resolve().is_relative_to((release_folder / public).resolve()):
            raise UserError(f"{release_folder / public} is public. Choose another folder.")
    students = _students(roster_file)
    asked, is_named = _chosen(release, wanted)
    drawer, reasons = _Drawer(release, {}), {}
    for name in (question.name for question in asked):
        if drawer.question(name).needs_computer:
            reasons[name] = "it needs a computer"
        elif (avoid := drawer.what_to_avoid(name)) is None:
            reasons[name] = "students have already been given all or nearly all of its numbers"
        else:
            drawer.avoid[name] = avoid
    left_out = "".join(f"\n  {name}: {why}" for name, why in reasons.items())
    if not drawer.avoid or is_named.intersection(reasons):
        why = f"These cannot be on paper:{left_out}" if left_out else "There is no question."
        raise UserError(f"No quiz was made. {why}")
    sheets = list(run_all(drawer, list(students)))
    made = [
        papers.Paper(*each, sheet) for each, sheet in zip(students.items(), sheets, strict=True)
    ]
    with updating(out, "quiz") as update:
        for name in (PAPERS, KEY):
            write(update.new / name, papers.page(name, release.frozen, made))
            (update.new / name).chmod(0o600)
    return (
        f"Made {plural(len(made), 'paper')} of {plural(len(drawer.avoid), 'question')}. "
        f"Open {out / PAPERS} and {out / KEY} in a browser, and print them."
        + (f"\nLeft out:{left_out}" if left_out else "")
    )


def _students(path: Path) -> dict[str, str]:
    """Each one's id, with the first few other things that the roster says of them."""
    roster, export = read_roster(path)
    about = export.about_people if export else range(len(roster.headings))
    students = {}
    for person, name in roster.names_like(()).items():
        others = [person.cells[at] for at in about if person.cells[at] not in ("", name)]
        if person.is_student:
            students[printable(name, 100)] = printable(", ".join(others[:2]), 100)
    if not students:
        raise UserError(f"{path} lists no student.")
    return students


def _chosen(release: Release, wanted: str | None) -> tuple[list[Variant], set[str]]:
    """The questions in order, and those of them that were asked for one by one."""
    labelled = release.frozen.labelled()
    if wanted is None:
        return list(labelled.values()), set()
    chosen: dict[str, Variant] = {}
    is_named = set[str]()
    for word in re.findall(r"[^\s,]+", wanted.casefold()):
        own = [q for label, q in labelled.items() if word in (label.casefold(), q.name.casefold())]
        found = own or [q for label, q in labelled.items() if word == label[0].casefold()]
        if not found:
            known = (
                listed(f"{label} ({q.name})" for label, q in labelled.items())
                if labelled
                else "none"
            )
            raise UserError(f"There is no question called {printable(word)}. There are: {known}.")
        chosen |= {question.name: question for question in found}
        is_named.update(question.name for question in own)
    return list(chosen.values()), is_named


@dataclass
class _Drawer:
    """The same student always gets the same paper, so a lost one can be printed again."""

    release: Release
    avoid: dict[str, set[str]]  # For each question on the paper.

    def __call__(self, student: str) -> Sheet:
        return tuple(
            self._draw(name, comparable(student), self.avoid[name], 50) for name in self.avoid
        )

    def question(self, name: str) -> Question:
        return next(q for q in self.release.assignment.declared(Question) if q.name == name)

    def what_to_avoid(self, name: str) -> set[str] | None:
        """Every part that students have seen; or, if that leaves nothing, each whole variant."""
        frozen = self.release.frozen
        seen = [
            q for q in (*frozen.variants, *frozen.practice) if q.name == name and not q.is_lettered
        ]
        for avoid in (numbers_in(seen), {parts_of(q.statement, q.cells)[0] for q in seen}):
            with suppress(NoVariant):
                for trial in range(3):
                    self._draw(name, f"trial {trial}", avoid, 1)
                return avoid
        return None

    def _draw(self, name: str, student: str, avoid: set[str], patience: int) -> Variant:
        frozen = self.release.frozen
        seed = f"{frozen.seed}:{frozen.id}:quiz:{name}:{student}"
        with author_errors(self.release.assignment.root):
            variant = draw_question(self.question(name), seed, avoid=avoid, patience=patience)
        return replace(variant, set_points=frozen.settings.points_for(name))
