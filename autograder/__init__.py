"""The engine: releases assignments and marks them. It knows nothing of any one assignment."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.answers.verdict import mark_number

__all__ = ["mark_number"]
__version__ = "0.3.0"
BUNDLED = "bundled"  # Where a wheel holds the course, inside the engine.


def __getattr__(name: str) -> Any:
    # Imported on demand, so that the sandbox's workers never load SymPy.
    if name == "mark_number":
        from autograder.answers.verdict import mark_number

        return mark_number
    raise AttributeError(name)
