"""What the tutor teaches, in the lesson's order."""

from collections.abc import Mapping, Sequence

import msgspec


class Topic(msgspec.Struct, frozen=True):
    title: str
    why: str
    hints: dict[str, str]
    terms: dict[str, str] = {}
    explain: dict[str, list[str]] = {}


def topic(
    title: str,
    why: str,
    hints: Mapping[str, str],
    terms: Mapping[str, str] = {},
    explain: Mapping[str, Sequence[str]] = {},
) -> Topic:
    """`hints` names its cells. `explain` maps a question to the points of a good answer."""
    points = {ask: list(each) for ask, each in explain.items()}
    return Topic(title, why, dict(hints), dict(terms), points)
