"""Tells a slip in working from an invented value, since follow-through pays only for work."""

from collections.abc import Sequence
from fractions import Fraction

from autograder.answers import exact
from autograder.answers.forms import Form, RowsForm, Side, as_text
from autograder.answers.formulas import Formula

_MOST_TIMES = 10
_CLOSE = Fraction(1, 10)


def is_trivial(side: Side, key: Side) -> bool:
    """Zeros and ones leave the next step nothing to do, and so does a value that swamps it."""
    if isinstance(side, Formula) and isinstance(key, Formula):
        return side.value.is_Symbol or exact.has_letters(key.value) > exact.has_letters(side.value)
    if not isinstance(side, tuple):
        return False
    given, true = ([abs(entry) for entry in _entries(each)] for each in (side, key))
    if set(given) <= {0, 1} or any(a == 0 != b for a, b in zip(given, true, strict=True)):
        return True
    return max(given) > _MOST_TIMES * (max(true) or 1) or _MOST_TIMES * max(given) < max(true)


def is_close(side: Side, key: Side, form: Form) -> bool:
    """Within a tenth of the key, or out by one row, one term or one factor."""
    if isinstance(side, Formula) and isinstance(key, Formula):
        return side.is_one_step_from(key)
    if isinstance(form, RowsForm):
        given, true = form.value(side), form.value(key)
        return len(given - true) <= 1 and len(true - given) <= 1 and len(given & true) > 1
    if not isinstance(side, tuple):
        return False
    pairs = list(zip(_entries(side), _entries(key), strict=True))
    return max(abs(a - b) for a, b in pairs) <= _CLOSE * max(abs(b) for _, b in pairs)


def are_all_equal(sides: Sequence[Side]) -> bool:
    return (
        len({_entries(side) if isinstance(side, tuple) else as_text(side) for side in sides}) == 1
    )


def _entries(side: Side) -> tuple[Fraction, ...]:
    assert isinstance(side, tuple)
    return tuple(exact.approximate(number.value) for number in side)
