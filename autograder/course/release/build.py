"""`autograder release`: draw what is new, keep what was drawn, and write it out."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.load import ENGINE
from autograder.course.release import folders, guards, pools
from autograder.course.release.cases import freeze_exercise
from autograder.course.release.leaks import refuse_leaks
from autograder.definitions.figures import Picture
from autograder.definitions.typeset import listed
from autograder.errors import UserError
from autograder.model.assignment import Assignment, author_errors, load_assignment
from autograder.model.release import FILE_NAME, TOLERANCE, Frozen, Tolerance, read_frozen
from autograder.model.settings import SETTINGS_FILE, read_settings
from autograder.output import files_in, made_files, updating
from autograder.parallel import run_all

_PUBLIC_FOLDERS = ("student", "classroom50")


def release(
    assignment: Assignment,
    term: str,
    out: Path,
    seed: int | None = None,
    warn: Callable[[str], None] = print,
) -> Frozen:
    if not term.strip() or not term.isprintable():
        raise UserError("Give the term a name on one line, such as 2027-spring.")
    with updating(out, "release") as update:
        new = update.new
        stored = out / "staff" / FILE_NAME
        if f"staff/{FILE_NAME}" in made_files(out) and not stored.exists():
            raise UserError(f"{stored} is missing. Restore it, or students' numbers would change.")
        earlier = read_frozen(stored) if stored.exists() else None
        secret = _choose_seed(assignment.name, term, seed, earlier, out)
        if earlier and assignment.root.is_relative_to(ENGINE):
            _refuse_to_undo_edits(assignment, out / "staff")
        frozen, figures = draw(assignment, term, secret, earlier)
        if earlier:
            guards.refuse_other_data(assignment, out / "staff", earlier, frozen)
        folders.write_staff(new / "staff", assignment, frozen)
        folders.write_student(new / "student", assignment, frozen, figures)
        folders.write_classroom50(new / "classroom50", new / "student")
        ours = made_files(out)
        added = {name: path for name, path in _public_files(out).items() if name not in ours}
        refuse_leaks(added | _public_files(new), assignment, frozen)
    if earlier and (unseen := guards.new_work(earlier, frozen)):
        warn(
            f"Take care: this adds {listed(unseen)}. Students who already have a copy cannot see "
            "that, and would lose its points. Hand out the new files, or undo it and release again."
        )
    return frozen


def draw(
    assignment: Assignment,
    term: str,
    seed: str,
    earlier: Frozen | None = None,
    pool_size: int = pools.POOL_SIZE,
    with_figures: bool = True,
) -> tuple[Frozen, dict[str, bytes]]:
    """The frozen release, and the handout's figures."""
    guards.refuse_misplaced(assignment)
    settings = read_settings(assignment.public_folder / SETTINGS_FILE)
    # The term is mixed in so that one seed, used twice, still gives two terms different numbers.
    salted = f"{seed}:{assignment.name}:{term}"
    pictures = [p.name for p in assignment.declared(Picture)] if with_figures else []
    size = len(earlier.pools[0]) if earlier and earlier.pools else pool_size
    tolerance = earlier.tolerance if earlier else TOLERANCE
    jobs: list[tuple[str, Any]] = [
        *(("figure", name) for name in pictures),
        *(("exercise", name) for name in assignment.exercises()),
        *(("variants", place) for place in range(size)),
    ]
    with author_errors(assignment.root):
        practice = pools.draw_practice(assignment, f"{salted}:practice", earlier)
        taken = pools.numbers_in(practice)
        part_a = pools.draw_sheet(assignment, "A", salted, earlier.part_a if earlier else (), taken)
    drawn: dict[str, list[Any]] = {"figure": [], "exercise": [], "variants": []}
    drawer = _Drawer(assignment.root, assignment.name, salted, earlier, taken, tolerance)
    for (kind, _), outcome in zip(jobs, run_all(drawer, jobs), strict=True):
        drawn[kind].append(outcome)
    handout = (assignment.public_folder / "handout.md").read_text(encoding="utf-8")
    frozen = Frozen(
        format=Frozen.FORMAT,
        id=hashlib.sha256(f"id:{salted}".encode()).hexdigest()[:12],
        assignment=assignment.name,
        title=handout.partition("\n")[0].lstrip("# "),
        term=term,
        stubs=assignment.stubs(),
        tolerance=tolerance,
        exercises=tuple(drawn["exercise"]),
        part_a=part_a,
        pools=tuple(zip(*drawn["variants"], strict=True)),
        picks_once=bool(earlier and earlier.picks_once),
        settings=settings,
        seed=seed,
        practice=practice,
    )
    guards.refuse_bad_totals(frozen)
    guards.refuse_bad_names(frozen)
    if earlier:
        guards.refuse_unfair_changes(earlier, frozen)
    return frozen, dict(zip(pictures, drawn["figure"], strict=True))


@dataclass
class _Drawer:
    root: Path
    name: str
    seed: str
    earlier: Frozen | None
    taken: set[str]  # By the practice bank.
    tolerance: Tolerance

    @cached_property
    def assignment(self) -> Assignment:
        return load_assignment(self.root, self.name)

    def __call__(self, job: tuple[str, Any]) -> Any:
        (kind, which), earlier, assignment = job, self.earlier, self.assignment
        with author_errors(self.root):
            if kind == "exercise":
                old = {exercise.name: exercise for exercise in earlier.exercises} if earlier else {}
                return freeze_exercise(assignment, which, self.seed, self.tolerance, old.get(which))
            if kind == "variants":  # One more for each pool.
                kept = tuple(pool[which] for pool in earlier.pools) if earlier else ()
                return pools.draw_sheet(assignment, "B", f"{self.seed}:B", kept, self.taken, which)
            from autograder.student.explore import draw  # Matplotlib is slow to load.

            (picture,) = (p for p in assignment.declared(Picture) if p.name == which)
            return draw(picture, assignment.solution)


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
