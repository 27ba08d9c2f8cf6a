"""A platform's own points, and the way in which its export writes numbers."""

import re
from dataclasses import dataclass
from decimal import Decimal

from autograder.model.result import Points, rounded


@dataclass(frozen=True)
class Scale:
    most: Decimal
    decimal_mark: str

    def written(self, score: Points, out_of: int) -> str:
        scaled = rounded(Decimal(str(score)) * self.most / out_of)
        return f"{scaled:.2f}".replace(".", self.decimal_mark)


def read_scale(cell: str) -> Scale | None:
    """As in `20`, `20.00`, `20,00` and `1,000.00`. The last mark is the decimal one."""
    found = re.fullmatch(r"(\d[\d., ]*?)(?:([.,])(\d+))?", cell)
    if not found:
        return None
    whole = re.sub(r"\D", "", found[1])
    return Scale(Decimal(f"{whole}.{found[3] or 0}"), found[2] or ".")
