"""A column of levels."""

from __future__ import annotations

import re

from rpglab.exchange.spreadsheets.mapping import MappedTable
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.formula.notation import plain_signs
from rpglab.schema.models.ruleset import MAX_LEVEL

_LEVEL = r"(\d{1,6})(?:\.0*|st|nd|rd|th|-?й|[eº°])?"
_LEVELS = re.compile(rf"(?i)(?:(?:level|lvl|lv|l)\.? ?)?{_LEVEL}(?: ?(?:-|to) ?{_LEVEL})?(?: level)?")


def levels_in(cell: str | None) -> range:
    """The levels that `3`, `3rd` or `3-5` covers. Anything else covers none."""
    match = _LEVELS.fullmatch(plain_signs(cell or ""))
    levels = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    return levels if levels and 1 <= levels[0] <= levels[-1] <= MAX_LEVEL else range(0)


def read_levels(source: MappedTable, column: SourceColumn) -> list[range]:
    """The levels that each row covers. A faulty cell is refused, and covers none."""
    found = list(map(levels_in, column.cells))
    for row, (cell, levels) in enumerate(zip(column.cells, found, strict=True)):
        if not levels:
            what = f"`{cell[:60]}` is not a level" if cell else "This row has no level"
            fix = (
                f"Write `3`, `3rd` or `3-5`, from 1 to {MAX_LEVEL:,}, or leave the row out with `skip_rows`."
            )
            source.refuse(row, column, f"{what}. {fix}")
    return found


def own_levels(source: MappedTable) -> list[int | None]:
    """The one level of each row, by the role `level`. A cell may be empty."""
    found: list[int | None] = []
    for row, cell in enumerate(source.texts("level")):
        levels = levels_in(cell)
        if cell and len(levels) != 1:
            fix = "Write a whole number from 1 up, or leave the column out with `skip`."
            source.refuse(row, source.roles["level"], f"`{cell[:60]}` is not one level. {fix}")
        found.append(levels[0] if levels else None)
    return found
