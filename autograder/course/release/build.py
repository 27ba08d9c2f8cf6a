"""`autograder release`: draw what is new, keep what was drawn, write it out, and prove it."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from autograder.course.lint import faults
from autograder.course.load import ENGINE
from autograder.course.release import folders, guards, handout, pools, proof
from autograder.course.release.cases import freeze_exercise
from autograder.course.release.cells import freeze_written, refuse_bad_names, refuse_uneven_pools
from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.public import sealed
from autograder.definitions.figures import Picture
from autograder.definitions.typeset import listed
from autograder.errors import UserError
from autograder.model.assignment import Assignment, author_errors
from autograder.model.release import (
    FILE_NAME,
    TOLERANCE,
    Exercise,
    Frozen,
    Sheet,
    Tolerance,
    read_frozen,
)
from autograder.output import files_in, made_files, updating
from autograder.parallel import run_all
from autograder.student.figures.page import Section

_Drawn = Section | Exercise | Sheet
_PUBLIC_FOLDERS = ("student", "classroom50")


def release(
    assignment: Assignment,
    term: str,
    out: Path,
    seed: int | None = None,
    warn: Callable[[str], None] = print,
    settings_file: str = "",
) -> Frozen:
    if not term.strip() or not term.isprintable():
        raise UserError("Give the term a name on one line, such as 2027-spring.")
    faults.refuse(faults.find(assignment))
    with updating(out, "release") as update:
        new = update.new
        stored = out / "staff" / FILE_NAME
        if f"staff/{FILE_NAME}" in made_files(out) and not stored.exists():
            raise UserError(f"{stored} is missing. Restore it, or students' numbers would change.")
        earlier = read_frozen(stored) if stored.exists() else None
        secret = _choose_seed(assignment.name, term, seed, earlier, out)
        if earlier and assignment.root.is_relative_to(ENGINE):
            _refuse_to_undo_edits(assignment, out / "staff")
        unseen = guards.new_work(assignment, earlier) if earlier else []
        if earlier:
            guards.refuse_other_settings(assignment, earlier, settings_file)
        if earlier and unseen:
            earlier = guards.keeping_the_replaced(unseen, assignment, earlier)
            assignment = guards.without(unseen, assignment, earlier)
        frozen, figures = draw(assignment, term, secret, earlier)
        frozen = replace(frozen, settings_file=settings_file)
        if earlier:
            dropped = {*earlier.dropped_cells, *earlier.cell_names()} - {*frozen.cell_names()}
            frozen = replace(frozen, dropped_cells=tuple(sorted(dropped)))
            guards.refuse_other_questions(earlier, frozen)
            guards.refuse_other_tasks(assignment, earlier, frozen)
            guards.refuse_other_data(assignment, out / "staff", earlier, frozen)
        folders.write_staff(new / "staff", assignment, frozen)
        folders.write_student(new / "student", assignment, frozen, figures)
        with proof.running(new):
            folders.write_classroom50(new / "classroom50", new / "student", frozen)
            ours = made_files(out)
            added = {name: path for name, path in _public_files(out).items() if name not in ours}
            refuse_leaks(added | _public_files(new), assignment, frozen)
    if unseen:
        warn(
            f"Left out: {listed(unseen)}. Students' copies do not ask for that, so they would lose "
            f"its points. The rest keeps the points that it was released with. {guards.START_AGAIN}"
        )
    if kept := [q.name for q in frozen.labelled().values() if q.is_superseded]:
        warn(
            f"Kept as students have them: {listed(kept)}. The course now asks other questions in "
            "their place."
        )
    return frozen


def draw(
    assignment: Assignment,
    term: str,
    seed: str,
    earlier: Frozen | None = None,
    pool_size: int = pools.POOL_SIZE,
    with_figures: bool = True,
) -> tuple[Frozen, list[Section]]:
    """The frozen release, and the handout's figures."""
    settings, lesson = assignment.settings, handout.lesson(assignment)
    # The term is mixed in so that one seed, used twice, still gives two terms different numbers.
    salted = f"{seed}:{assignment.name}:{term}"
    size = len(earlier.pools[0]) if earlier and earlier.pools else pool_size
    tolerance = earlier.tolerance if earlier else TOLERANCE
    # One of each question comes first, so that a fault in it is found before the slow work.
    with author_errors(assignment.root):
        practice = pools.draw_practice(assignment, f"{salted}:practice", earlier)
        taken = pools.numbers_in(practice)
        part_a = pools.draw_sheet(assignment, "A", salted, earlier.part_a if earlier else (), taken)
        drawer = _Drawer(assignment, salted, earlier, taken, tolerance)
        first = drawer.sheet(0)
    refuse_bad_names(assignment, [*part_a, *first])
    for question in part_a:
        sealed(question, "")
    figures = handout.figures_in(lesson, assignment) if with_figures else []
    # The slowest come first, so that no core is left idle at the end.
    jobs: list[Callable[[_Drawer], _Drawn]] = [
        *(partial(_Drawer.figure, name=name) for name in figures),
        *(partial(_Drawer.exercise, name=name) for name in assignment.exercises()),
        *(partial(_Drawer.sheet, place=place) for place in range(1, size) if first),
    ]
    drawn = list(run_all(drawer, jobs))
    sheets = [first, *(each for each in drawn if isinstance(each, tuple))]
    title = assignment.handout().partition("\n")[0].strip("# ")
    own = ":".join(["id", salted, *filter(None, [settings.name]), *settings.leave_out])
    frozen = Frozen(
        format=Frozen.FORMAT,
        id=earlier.id if earlier else hashlib.sha256(own.encode()).hexdigest()[:12],
        assignment=assignment.name,
        title=f"{title} ({settings.name})" if settings.name else title,
        term=term,
        stubs=handout.stubs(assignment),
        tolerance=tolerance,
        exercises=tuple(each for each in drawn if isinstance(each, Exercise)),
        part_a=part_a,
        pools=tuple(zip(*sheets, strict=True)),
        picks_once=bool(earlier and earlier.picks_once),
        settings=settings,
        seed=seed,
        practice=practice,
        written=tuple(freeze_written(assignment)),
        not_asked=handout.not_asked(assignment),
    )
    refuse_uneven_pools(assignment, frozen.pools)
    if not frozen.total_points:
        raise UserError(f"{assignment.name} has no points. Give some to a function or a question.")
    return frozen, [each for each in drawn if isinstance(each, Section)]


@dataclass(frozen=True)
class _Drawer:
    assignment: Assignment
    seed: str
    earlier: Frozen | None
    taken: set[str]  # By the practice bank.
    tolerance: Tolerance

    def __call__(self, job: Callable[["_Drawer"], _Drawn]) -> _Drawn:
        with author_errors(self.assignment.root):
            return job(self)

    def sheet(self, place: int) -> Sheet:
        """One more variant for each pool."""
        kept = tuple(pool[place] for pool in self.earlier.pools) if self.earlier else ()
        return pools.draw_sheet(self.assignment, "B", f"{self.seed}:B", kept, self.taken, place)

    def exercise(self, name: str) -> Exercise:
        old = {each.name: each for each in self.earlier.exercises} if self.earlier else {}
        return freeze_exercise(self.assignment, name, self.seed, self.tolerance, old.get(name))

    def figure(self, name: str) -> Section:
        from autograder.student.figures.drawing import draw  # Matplotlib is slow to load.

        (picture,) = (each for each in self.assignment.declared(Picture) if each.name == name)
        return draw(picture, self.assignment.solution)


def _choose_seed(name: str, term: str, seed: int | None, earlier: Frozen | None, out: Path) -> str:
    if earlier is None:
        return str(secrets.randbits(128) if seed is None else seed)
    if (earlier.assignment, earlier.term) != (name, term):
        raise UserError(
            f"{out} holds {earlier.assignment} for {earlier.term}. Choose a new folder."
        )
    if seed is not None and str(seed) != earlier.seed:
        raise UserError(f"{out} was drawn with another seed. Leave out --seed to keep its numbers.")
    return str(earlier.seed)


def _refuse_to_undo_edits(installed: Assignment, staff: Path) -> None:
    for folder in (installed.public_folder, installed.secret_folder):
        for path in files_in(staff / folder.relative_to(installed.root)):
            ours = installed.root / path.relative_to(staff)
            if not ours.exists() or ours.read_bytes() != path.read_bytes():
                raise UserError(
                    f"{path} differs from the course that came with this package. Run the command "
                    "inside your own course, so that no edit is undone."
                )


def _public_files(release_folder: Path) -> dict[str, Path]:
    paths = (path for inner in _PUBLIC_FOLDERS for path in files_in(release_folder / inner))
    return {path.relative_to(release_folder).as_posix(): path for path in paths}
