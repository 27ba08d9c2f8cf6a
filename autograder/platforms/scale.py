"""A platform's own points, and the way in which its export writes numbers."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from autograder.model.points import Points, rounded


@dataclass(frozen=True)
class Scale:
    most: Decimal
    decimal_mark: str

    def written(self, score: Points, out_of: Points) -> str:
        scaled = rounded(Decimal(str(score)) * self.most / Decimal(str(out_of)))
        return f"{scaled:.2f}".replace(".", self.decimal_mark)


def read_scale(cell: str) -> Scale | None:
    """As a spreadsheet may write it: `20`, `20.00`, `20,00` or `2E+01`."""
    text = unicodedata.normalize("NFKC", cell)
    if not re.fullmatch(r"\d+([.,]\d+)?([eE][-+]?\d\d?)?", text):
        return None
    return Scale(Decimal(text.replace(",", ".")), "," if "," in text else ".")
