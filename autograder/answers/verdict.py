"""`autograder.mark_number`: one typed number against one key, for other programs."""

from dataclasses import dataclass
from typing import Literal

from sympy import Expr, sympify

from autograder.answers.exact import Unreadable, rebuilt
from autograder.answers.forms import NumberForm, match_value, read_answer
from autograder.answers.numbers import Match, explain
from autograder.answers.reading import Number


@dataclass(frozen=True)
class Verdict:
    status: Literal["right", "wrong", "unreadable"]
    read_as: str
    message: str


def mark_number(typed: str, key: Expr, question: str = "") -> Verdict:
    """Mark typed text against a key made from fractions, roots, logarithms, e and π.

    The words of the `question`, such as its units, may stand beside the number.
    """
    wanted, form = Number(rebuilt(sympify(key, strict=True)), ""), NumberForm()
    try:
        answer = read_answer(typed, form, question)
        matches = match_value(answer, (wanted,), form)
    except Unreadable as error:
        return Verdict("unreadable", "", str(error))
    is_right = min(matches) is Match.RIGHT
    return Verdict("right" if is_right else "wrong", answer.read_as, explain(matches))
