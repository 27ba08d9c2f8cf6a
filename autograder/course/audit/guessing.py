"""Searches for the one sheet of answers that earns most in Part B, over all its variants."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from autograder.answers import exact
from autograder.answers.forms import Form, FormulaForm, read_answer
from autograder.marking.follow_through import CellMarker
from autograder.model.assignment import author_errors
from autograder.model.release import Frozen, FrozenCell, Pool, Release, Variant
from autograder.model.typed import AnswerFile, Entry
from autograder.parallel import run_all

MOST_SHARE = Fraction(1, 4)
LEAST_POOL = 100  # In a smaller pool, the commonest key is common by luck.
_SAMPLE = 24  # Variants on which each invented value is tried.
_TRIED = 2


@dataclass(frozen=True)
class Guess:
    """The same answers to every variant of one question."""

    typed: dict[str, str]
    earns: float  # On average.


def best_fixed_sheet(staff: Release) -> dict[str, Guess]:
    guesses = run_all(partial(_best_guess, staff), staff.frozen.pools)
    return {
        question.name: guess for question, guess in zip(staff.frozen.part_b, guesses, strict=True)
    }


def claim(sheet: Mapping[str, Guess], frozen: Frozen) -> str:
    points = sum(question.points for question in frozen.part_b)
    earns = sum(guess.earns for guess in sheet.values())
    rough = " (too few variants to judge)" if len(frozen.pools[0]) < LEAST_POOL else ""
    return f"the best fixed sheet found earns {earns:.1f} of Part B's {points} points{rough}"


def faults(sheet: Mapping[str, Guess], frozen: Frozen) -> Iterator[str]:
    most = sum(question.points * _allowed_share(question) for question in frozen.part_b)
    if len(frozen.pools[0]) >= LEAST_POOL and sum(g.earns for g in sheet.values()) > most:
        yield f"the most allowed is {float(most):g}, so draw keys that vary more. The worst:"
        for name in sorted(sheet, key=lambda name: -sheet[name].earns)[:3]:
            typed = "; ".join(f"{cell}: {text}" for cell, text in sheet[name].typed.items())
            yield f"{name} gives {sheet[name].earns:.1f} for {typed}"


def _allowed_share(question: Variant) -> Fraction:
    """No redraw can make one choice between two options as hard to guess as one among four."""
    options = len(question.cells[0].form.options) if len(question.cells) == 1 else 0
    return max(MOST_SHARE, Fraction(1, options)) if options else MOST_SHARE


def _best_guess(staff: Release, pool: Pool) -> Guess:
    """Tries invented values in each cell that others follow from, and keeps those that pay."""
    with author_errors(staff.assignment.root):
        return _search([CellMarker(staff, variant) for variant in pool], pool)


def _search(markers: list[CellMarker], pool: Pool) -> Guess:
    used = {name for cell in pool[0].cells for name in cell.uses}
    opening: dict[str, str] = {}
    best = _fill(markers[:_SAMPLE], opening, 1).earns if used else 0
    for at, cell in enumerate(pool[0].cells):
        for text in _inventions([q.cells[at] for q in pool]) if cell.name in used else ():
            tried = opening | {cell.name: text}
            if (earns := _fill(markers[:_SAMPLE], tried, 1).earns) > best:
                best, opening = earns, tried
    return _fill(markers, opening, _TRIED)


def _fill(markers: list[CellMarker], opening: dict[str, str], tried: int) -> Guess:
    """Cell by cell, the best of the answers that the most variants would accept."""
    markers = [marker.copy() for marker in markers]
    typed, total = {}, 0.0
    for at, name in enumerate(cell.name for cell in markers[0].question.cells):
        accepted = (_accepted(marker, marker.question.cells[at]) for marker in markers)
        form = markers[0].question.cells[at].form
        texts = [opening[name]] if name in opening else _commonest(accepted, form, tried)
        if len(texts) > 1:
            texts.sort(key=lambda text: -_earns([m.copy() for m in markers], at, text))
        typed[name] = texts[0]
        total += _earns(markers, at, texts[0])
    return Guess(typed, total)


def _accepted(marker: CellMarker, cell: FrozenCell) -> list[str]:
    marker.mark(cell, AnswerFile())
    repeats = [str(slip.key) for slip in cell.slips if slip.name in marker.charged]
    return [*(key for key, _ in marker.candidates(cell)), *repeats]


def _earns(markers: list[CellMarker], at: int, text: str) -> float:
    answers = AnswerFile(entries={markers[0].question.cells[at].name: Entry(text, 1)})
    return sum(m.mark(m.question.cells[at], answers).score for m in markers) / len(markers)


def _inventions(cells: list[FrozenCell]) -> list[str]:
    """Common keys and slips; and values from far below the keys to far above them."""
    form = cells[0].form
    found = _commonest(([str(cell.key)] for cell in cells), form, 2)
    found += _commonest(([str(slip.key) for slip in cell.slips] for cell in cells), form, 1)
    if form.is_numeric or isinstance(form, FormulaForm):
        start = found[0] if form.is_numeric else f"({found[0]})"
        factors = ("1/4", "1/2", "2", "4")
        found += [_rounded(f"{start}*({factor})", form, 2) for factor in factors]
    return list(dict.fromkeys(found))


def _commonest(keys: Iterable[Iterable[str]], form: Form, count: int) -> list[str]:
    """To 2 places; then one to 1 place, which earns part marks from more keys."""
    each = [list(some) for some in keys]
    found = []
    for places, most in ((2, count), (1, count - 1)):
        rounded = (dict.fromkeys(_rounded(key, form, places) for key in some) for some in each)
        counts = Counter(text for some in rounded for text in some)
        found += [text for text, _ in counts.most_common(most)]
    return list(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def _rounded(key: str, form: Form, places: int) -> str:
    side = read_answer(key, form).sides[0]
    if not isinstance(side, tuple):
        return side if isinstance(side, str) else key
    return form.show([f"{float(exact.approximate(n.value)):.{places}f}" for n in side])
