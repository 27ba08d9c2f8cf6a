"""`autograder verify`: each audit yields the faults that it finds."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course.audit import giveaways, guessing, rules, solutions, stubs, variants
from autograder.course.lint import faults as lint
from autograder.course.release.build import draw
from autograder.course.release.pools import POOL_SIZE
from autograder.course.release.public import as_students_have_it
from autograder.definitions.checks import Mistake
from autograder.definitions.topics import Topic
from autograder.model.assignment import Assignment, author_errors
from autograder.model.release import Release
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.student.tutor.bank import markable
from autograder.text import plural

FITS_TOGETHER = "the files fit together, and the stubs' examples are right"


@dataclass(frozen=True)
class Audit:
    claim: str
    faults: list[str]


def verify(assignment: Assignment, seed: str, pool_size: int = POOL_SIZE) -> Iterator[Audit]:
    found = lint.find(assignment)
    yield Audit(FITS_TOGETHER, found)
    if found:
        return
    frozen, _ = draw(assignment, "verify", seed, pool_size=pool_size)
    staff = Release(frozen, assignment)
    public = as_students_have_it(staff)
    mistakes, styles = assignment.declared(Mistake), len(assignment.styles())
    names = {mistake.name for mistake in mistakes}
    cells = [cell for q in frozen.variants for cell in q.cells]
    slips = {slip.name for cell in cells for slip in cell.slips if not cell.form.options}
    with best_launcher(staff.program()) as launch:
        both = solutions.Bench(staff, launch), solutions.Bench(public, launch)
        of_code = {
            "stubs match the reference, and stubs and checks are described": stubs.faults(
                assignment
            ),
            f"the reference and {plural(styles, 'other right solution')} "
            "earn full marks": solutions.right_solution_faults(*both),
            "stubs, constants and look-up tables earn nothing": solutions.no_work_faults(both[0]),
            f"{len(names)} known mistakes, written {len(mistakes)} ways, are caught and named, "
            "and cost their callers nothing": solutions.mistake_faults(*both),
        }
        with author_errors(assignment.root):
            if claim := rules.claim(staff):
                of_code[claim] = rules.faults(staff)
        of_questions = {
            f"in {pool_size} variants of each question, every key is accepted and {len(slips)} "
            "slips are named": variants.faults(staff, public),
            "no slip gives the right answer on most draws": giveaways.slip_faults(assignment, seed),
        }
        audits = (of_code if frozen.exercises else {}) | (of_questions if cells else {})
        for claim, faults in audits.items():
            with author_errors(assignment.root):
                yield Audit(claim, list(dict.fromkeys(faults)))
    if assignment.declared(Topic) and not assignment.settings.leave_out:
        yield Audit("the tutor can ask every cell that a topic names", list(_topic_faults(staff)))
    if lettered := giveaways.lettered_pools(frozen):
        yield Audit(giveaways.cue_claim(lettered), list(giveaways.cue_faults(lettered)))
    if frozen.pools:
        sheet = guessing.best_fixed_sheet(staff)
        yield Audit(guessing.claim(sheet, frozen), list(guessing.faults(sheet, frozen)))


def _topic_faults(staff: Release) -> Iterator[str]:
    asked = {cell.name for question in staff.frozen.practice for cell in markable(question)}
    for topic in staff.assignment.declared(Topic):
        for name in (name for name in topic.hints if name not in asked):
            yield (
                f"{staff.assignment.place_of(topic.title)}: the tutor has no cell called {name}. "
                "Check the name. Its question must be practised, and have numbers to spare."
            )
