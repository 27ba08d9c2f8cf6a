"""A key that can mark an answer but cannot be read: a table of salted digests.

The table holds the exact marker's verdict on the key and on every decimal near it, so the two
cannot disagree. Like any instant marker it can be guessed at, which is why Part A is worth little.

No table could hold a formula's value at every point that an answer may call for. So a formula is
stored locked, and only an answer that equals it between 0 and 1 opens it for the full comparison.
"""

import hashlib
import math
from collections.abc import Iterator

from sympy import Rational

from autograder.answers import exact, spelling
from autograder.answers.forms import Answer, Form, Side, as_text, read_answer
from autograder.answers.formulas import Formula, read_formula
from autograder.answers.numbers import MOST_PLACES, Match, match_decimal, match_rounded

Seal = dict[str, Match]
_LOCKED = "locked "


def seal(key: str, form: Form, salt: str) -> Seal:
    side = read_answer(key, form).sides[0]
    spelt = _spell_exact(side)
    if not spelt:
        raise ValueError(f"{key} is a vector, a matrix, or a formula with no value from 0 to 1")
    entries = {spelt: Match.RIGHT}
    if isinstance(side, tuple):
        value = side[0].value
        for places in range(1, MOST_PLACES + 1):
            below = math.floor(exact.approximate(value) * 10**places)
            for digits in range(below - 1, below + 3):
                decimal = Rational(digits, 10**places)
                entries[f"{decimal} to {places}"] = match_decimal(decimal, places, value)
    table = {_digest(salt, text): match for text, match in entries.items() if match}
    if isinstance(side, Formula):
        padded = key.encode().ljust(spelling.MAX_LENGTH)  # Its length would be a clue.
        table[_LOCKED + _toggle_lock(padded, salt, side).hex()] = Match.RIGHT
    return dict(sorted(table.items()))


def match_sealed(answer: Answer, table: Seal, salt: str) -> list[Match]:
    def look_up(text: str | None) -> Match:
        return table.get(_digest(salt, text), Match.WRONG) if text else Match.WRONG

    def match(side: Side) -> Match:
        found = look_up(_spell_exact(side))
        if found and isinstance(side, Formula):
            keys = _unlocked(table, salt, side)
            return found if all(map(side.is_right_for, keys)) else Match.WRONG
        if found or not isinstance(side, tuple):
            return found
        return match_rounded(side[0], lambda decimal, places: look_up(f"{decimal} to {places}"))

    return [match(side) for side in answer.judged]


def _unlocked(table: Seal, salt: str, opener: Formula) -> Iterator[Formula]:
    """Yield the formula that the table holds. An older release has only its digest."""
    for entry in table:
        if entry.startswith(_LOCKED):
            key = _toggle_lock(bytes.fromhex(entry.removeprefix(_LOCKED)), salt, opener)
            yield read_formula(spelling.plain(key.decode().strip()), opener.letters)


def _toggle_lock(data: bytes, salt: str, opener: Formula) -> bytes:
    pad = hashlib.shake_256(f"{salt}:{opener.fingerprint}".encode()).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, pad, strict=True))


def _spell_exact(side: Side) -> str | None:
    if not isinstance(side, tuple):
        return as_text(side)
    if len(side) > 1:
        return None
    square = exact.signed_square(side[0].value)
    return f"about {exact.digits(side[0].value)}" if square is None else f"root of {square}"


def _digest(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt}:{text}".encode()).hexdigest()[:16]
