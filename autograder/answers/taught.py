"""A key as a teacher would write it: `3√2 ≈ 4.24`, and not `3*sqrt(2)`."""

import re

from autograder.answers import exact
from autograder.answers.forms import Form, read_answer

_HARD_TO_READ = re.compile(r"\d{5}|\^\(")  # As in 531441/1000000, or 5^(2/3)/5.


def as_taught(key: str, form: Form) -> str:
    side = read_answer(key, form).sides[0]
    if isinstance(side, str):
        return key
    exactly = _with_signs(key)
    if not isinstance(side, tuple) or all(number.value.is_Integer for number in side):
        return exactly
    values = [exact.approximate(number.value) for number in side]
    if all(10_000 % value.denominator == 0 for value in values):
        decimals = form.show([f"{float(value):.4f}".rstrip("0").rstrip(".") for value in values])
        is_worth_showing = exactly != decimals and not _HARD_TO_READ.search(exactly)
        return f"{exactly} = {decimals}" if is_worth_showing else decimals
    if _HARD_TO_READ.search(exactly):
        return f"about {form.show([f'{float(value):.4f}' for value in values])}"
    return f"{exactly} ≈ {form.show([f'{float(value):.2f}' for value in values])}"


def _with_signs(key: str) -> str:
    text = key.replace("**", "^").replace("log(", "ln(").replace("sqrt", "√")
    text = re.sub(r"√\((\d+)\)", r"√\1", text)
    # `2*x` is 2x. The sign stays in `x^2*y` and `1/2*x`, where it is needed.
    return re.sub(r"(?<![\w^/.√])(\d+)\*(?=[^\d])", r"\1", text).replace("*", " × ")
