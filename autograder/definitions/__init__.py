"""All that authors write an assignment with.

Stored releases import these from the modules below, so those keep their paths.
"""

from autograder.definitions.checks import Function, aligns, holds, mistake, require, symptom, values
from autograder.definitions.figures import COLOURS, picture, scatter_classes, shade_classes
from autograder.definitions.inputs import Arguments, Draw
from autograder.definitions.questions import Cell, Numbers, Slip, choice, question
from autograder.definitions.typeset import listed, operand, table, tex, with_decimal

__all__ = [
    "COLOURS",
    "Arguments",
    "Cell",
    "Draw",
    "Function",
    "Numbers",
    "Slip",
    "aligns",
    "choice",
    "holds",
    "listed",
    "mistake",
    "operand",
    "picture",
    "question",
    "require",
    "scatter_classes",
    "shade_classes",
    "symptom",
    "table",
    "tex",
    "values",
    "with_decimal",
]
