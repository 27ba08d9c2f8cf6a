"""`autograder verify`: each audit yields the faults that it finds."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.audit import code, questions, specimens, stubs
from autograder.confinement.forkserver import best_launcher
from autograder.definitions.assignment import Assignment, author_errors
from autograder.definitions.checks import Mistake
from autograder.frozen import Release
from autograder.release.build import draw
from autograder.release.public import as_students_have_it
from autograder.release.sheets import POOL_SIZE


@dataclass(frozen=True)
class Finding:
    claim: str
    faults: list[str]


def verify(assignment: Assignment, seed: str, pool_size: int = POOL_SIZE) -> Iterator[Finding]:
    frozen, _ = draw(assignment, "verify", seed, pool_size=pool_size, with_figures=False)
    staff = Release(frozen, assignment)
    public = as_students_have_it(staff)
    mistakes = assignment.declared(Mistake)
    names = {mistake.name for mistake in mistakes}
    cells = [cell for sheet in (frozen.part_a, *frozen.sheets) for q in sheet for cell in q.cells]
    slips = {slip.name for cell in cells for slip in cell.slips if not cell.form.options}
    with best_launcher() as launch:
        both = code.Bench(staff, launch), code.Bench(public, launch)
        styles = len(specimens.styles(assignment))
        audits = {
            "stubs match the reference, and their examples are right": stubs.faults(assignment),
            f"the reference and {styles} other right solutions "
            "earn full marks": code.right_solution_faults(*both),
            "stubs, constants and look-up tables earn nothing": code.no_work_faults(both[0]),
            f"{len(names)} known mistakes, written {len(mistakes)} ways, are caught, named and "
            "charged once": code.mistake_faults(*both),
            f"on {len(frozen.sheets)} sheets, every key is accepted and {len(slips)} slips are "
            "named": questions.faults(staff, public),
        }
        for claim, faults in audits.items():
            with author_errors(assignment.root):
                yield Finding(claim, list(dict.fromkeys(faults)))
