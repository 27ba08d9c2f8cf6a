"""All that authors write an assignment with.

Stored releases import these from the modules below, so those keep their paths.
"""

from autograder.definitions.checks import Function, aligns, holds, mistake, require, symptom, values
from autograder.definitions.figures import COLOURS, movable, picture, scatter_classes, shade_classes
from autograder.definitions.inputs import Arguments, Draw
from autograder.definitions.questions import (
    NOT_NEGATIVE,
    SHARE,
    Cell,
    MultipleChoice,
    Numbers,
    Slip,
    choice,
    concept,
    count_of,
    formula_in,
    question,
    rows_of,
)
from autograder.definitions.rubrics import written
from autograder.definitions.topics import topic
from autograder.definitions.typeset import listed, operand, quotient, table, tex, with_decimal

__all__ = [
    "COLOURS",
    "NOT_NEGATIVE",
    "SHARE",
    "Arguments",
    "Cell",
    "Draw",
    "Function",
    "MultipleChoice",
    "Numbers",
    "Slip",
    "aligns",
    "choice",
    "concept",
    "count_of",
    "formula_in",
    "holds",
    "listed",
    "mistake",
    "movable",
    "operand",
    "picture",
    "question",
    "quotient",
    "require",
    "rows_of",
    "scatter_classes",
    "shade_classes",
    "symptom",
    "table",
    "tex",
    "topic",
    "values",
    "with_decimal",
    "written",
]
