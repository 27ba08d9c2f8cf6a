"""Brightspace's grade export."""

from dataclasses import replace

from autograder.gradebook.tables import Table


def people_only(table: Table) -> Table:
    """It puts `#` before each id, and ends each row with a column that holds only `#`."""
    if not table.rows or any(row[-1] != "#" for _, row in table.rows):
        return table
    rows = [(line, [cell.removeprefix("#") for cell in row[:-1]]) for line, row in table.rows]
    return replace(table, headings=table.headings[:-1], rows=rows)
