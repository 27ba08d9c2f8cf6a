"""Canvas's gradebook export."""

from dataclasses import replace

from autograder.gradebook.tables import Table


def people_only(table: Table) -> Table:
    """Without the row of points, or the row of posting policies that can come above it."""
    for at, (_, row) in enumerate(table.rows[:2]):
        if row[0].casefold() == "points possible":
            return replace(table, rows=table.rows[at + 1 :])
    return table
