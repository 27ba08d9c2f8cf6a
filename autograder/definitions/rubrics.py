"""Questions that are answered in a student's own words, and marked by a person."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Written:
    name: str
    title: str
    ask: str
    model: str
    rubric: Mapping[str, tuple[float, str]]


def written(
    name: str, title: str, ask: str, model: str, rubric: Mapping[str, tuple[float, str]]
) -> Written:
    """`rubric` maps the name of each point that a good answer makes to its points and its words."""
    return Written(name, title, ask, model, rubric)
