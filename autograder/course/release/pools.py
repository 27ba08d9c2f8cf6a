"""Draws fair variants of each question: Part A, the pools of Part B, and the practice bank."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from autograder.course.release.cells import BadCell, freeze_cells
from autograder.definitions.questions import Cell, Numbers, Part, Question, Redraw
from autograder.errors import UserError
from autograder.model.assignment import Assignment
from autograder.model.release import Frozen, FrozenCell, Sheet, Variant

POOL_SIZE = 200
PRACTICE_VARIANTS = 8
_MAX_ATTEMPTS = 5000
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v]|\r[a-z]|\t(imes|ext|heta|frac|an)")


class NoVariant(BadCell):
    pass


def questions_in(assignment: Assignment, *parts: Part) -> list[Question]:
    """By hand first, then concepts; otherwise in the order written."""
    found = [q for part in parts for q in assignment.declared(Question) if q.part == part]
    return sorted(found, key=lambda question: question.kind == "concept")


def draw_sheet(
    assignment: Assignment, part: Part, seed: str, earlier: Sheet, avoid: Set[str], place: int = 0
) -> Sheet:
    kept = {question.name: question for question in earlier}
    known = set(assignment.every_item())
    drawn = {q.name: q for q in earlier if q.is_superseded and q.name not in known}
    for question in questions_in(assignment, part):
        with _located(assignment):
            own = f"{seed}:{question.name}"
            drawn[question.name] = draw_question(
                question, own, kept.get(question.name), avoid, place
            )
    # A label such as B3 must go on meaning the same question, so the released order stays.
    names = [name for name in kept | drawn if name in drawn]
    sheet = tuple(replace(drawn[n], set_points=assignment.settings.points_for(n)) for n in names)
    was_in = {cell.name: question.name for question in earlier for cell in question.cells}
    for variant in sheet:
        if old := {was_in[c.name] for c in variant.cells if c.name in was_in} - {variant.name}:
            raise _renamed(old, f"the question {variant.name}")
    return sheet


@contextmanager
def _located(assignment: Assignment) -> Iterator[None]:
    try:
        yield
    except BadCell as error:
        raise UserError(f"{assignment.place_of(error.name)}: {error}") from error


def _renamed(old: set[str], new: str) -> UserError:
    return UserError(
        f"{new.capitalize()} was released as {min(old)}. A new name would give students new "
        "numbers, so put the old one back."
    )


def draw_practice(assignment: Assignment, seed: str, earlier: Frozen | None) -> tuple[Variant, ...]:
    """Variants that no sheet has.

    These are drawn first, because a pool of 200 could use up all the friendly numbers.
    """
    taken = numbers_in(earlier.variants if earlier else ())
    bank = []
    for question in (q for q in questions_in(assignment, "A", "B", "practice") if q.practise):
        kept = [q for q in (earlier.practice if earlier else ()) if q.name == question.name]
        with _located(assignment):
            variants = _spare_variants(question, seed, kept, taken)
        taken |= numbers_in(variants)
        bank += variants
    return tuple(bank)


def _spare_variants(
    question: Question, seed: str, kept: list[Variant], taken: set[str]
) -> list[Variant]:
    """The tutor shows its keys, so it takes at most half of the variants of a marked question."""
    share = 1 if question.part == "practice" else 2
    found: list[Variant] = []
    with suppress(NoVariant):
        for n in range(share * PRACTICE_VARIANTS):
            # A concept's versions take turns, so that the tutor has each of them.
            place = n if question.kind == "concept" else None
            own = f"{seed}:{question.name}" + (f":{n}" if place is None else "")
            avoid, released = taken | numbers_in(found), kept[n] if n < len(kept) else None
            variant = draw_question(question, own, released, avoid, place)
            if variant.is_superseded:
                variant = draw_question(question, own, None, avoid, place)
            found.append(variant)
            if variant.numbers.keys() == {"order", "options"}:
                break  # A `choice` has just one version.
    if not found and question.part == "practice":
        draw_question(question, seed)  # To say why.
    return found[: max(len(found) // share, len(kept))]


def numbers_in(questions: Iterable[Variant]) -> set[str]:
    """The parts that could give a key away."""
    return {part for question in questions for part in parts_of(question.statement, question.cells)}


def parts_of(statement: str, cells: Iterable[Cell | FrozenCell]) -> list[str]:
    """Its table. Or else the whole of it, and then each text in it that has its own numbers."""
    if table := re.findall(r"(?m)^\|.*", statement):
        return ["".join(table)]
    statement = re.sub(r"(?m)^- \*\*\([a-z]\).*", "", statement)  # Shuffling changes nothing.
    texts = [statement, *re.findall("`.*?`", statement), *(cell.prompt for cell in cells)]
    return ["\n".join(texts), *(text for text in texts if len(re.findall(r"\d+", text)) >= 2)]


def draw_question(
    question: Question,
    seed: str,
    released: Variant | None = None,
    avoid: Set[str] = frozenset(),
    place: int | None = None,
    patience: int = 1,
) -> Variant:
    rng, refusals = random.Random(f"{seed}:{place}"), Counter[str]()
    stored = released.numbers if released else None
    for attempt in range(patience * _MAX_ATTEMPTS):
        # The practice bank may have taken all the numbers that give the value whose turn it is.
        turn = (seed, place) if place is not None and 2 * attempt < _MAX_ATTEMPTS else None
        numbers = Numbers(rng, stored, turn)
        try:
            variant = _built(question, numbers, avoid)
        except Redraw as redraw:
            refusals[str(redraw) or "a `numbers.require` was not met"] += 1
            if not numbers.drawn:
                break  # It would be the same every time.
            continue
        return _as_students_have_it(released, variant, numbers.used) if released else variant
    raise NoVariant(
        question.name,
        f"No fair variant of {question.name} came up. Most often, {refusals.most_common(1)[0][0]}. "
        "Draw from wider ranges, or loosen that. Each slip must differ from the key and the other "
        "slips by 0.025 or more.",
    )


def _as_students_have_it(released: Variant, now: Variant, draws: Set[str]) -> Variant:
    """If new draws change what is asked, then it is another question under the same name."""
    new, gone = draws - released.numbers.keys(), released.numbers.keys() - draws
    if not new or (not gone and now.statement == released.statement):
        return now
    if not released.needs_its_code:
        return replace(released, is_superseded=True)
    if gone:
        raise _renamed(gone, f"in {now.name}, the draw {min(new)}")
    return now


def _built(question: Question, numbers: Numbers, avoid: Set[str]) -> Variant:
    match question.build(numbers):
        case [str(statement), [*cells]] if cells and all(isinstance(c, Cell) for c in cells):
            numbers.require(avoid.isdisjoint(parts_of(statement, cells)), "its numbers were taken")
            text = " ".join([statement, *(f"{cell.prompt} {cell.working}" for cell in cells)])
            if _LOST_BACKSLASH.search(text):
                problem = r"Python took a backslash in its text. For \times, write \\times."
                raise BadCell(question.name, problem)
            frozen = freeze_cells(cells, numbers)
            return Variant(
                question.name, question.title, question.kind, statement, frozen, numbers.drawn
            )
    raise BadCell(
        question.name, f'{question.name} must end in `return "The statement.", [Cell(...)]`.'
    )
