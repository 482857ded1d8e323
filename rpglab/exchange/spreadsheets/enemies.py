"""A table of enemies from a spreadsheet: a row for each enemy, or for each level or challenge rating."""

from __future__ import annotations

from typing import Any

from rpglab.exchange.spreadsheets.headings import as_formula_name, as_id, meaning
from rpglab.exchange.spreadsheets.imported_table import ImportedColumn, ImportedTable
from rpglab.formula.notation import spelt
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import fold


def _level_or(name: str) -> str:
    """`level` for any of its synonyms, and any other name as it is."""
    return "level" if meaning(name) == "level" else name


def _column_name(column: ImportedColumn) -> str:
    """A column, unlike a stat, may have a reserved name such as `level`."""
    return _level_or(column.id.removeprefix("col_") or column.id)


def _keys(source: ImportedTable, heading: str) -> list[Any]:
    """What each row is looked up by: numbers if the column has any, and otherwise names."""
    cells = source.cells(heading)
    numbers = [read_number(cell or "") for cell in cells]
    by_number = any(number is not None for number in numbers)
    keys: list[Any] = list(numbers if by_number else cells)
    first_rows: dict[object, int] = {}
    for row, key in enumerate(keys):
        if key is None:
            source.refuse(
                row, heading, f"This row needs {'a number' if by_number else 'a name'}. Give it one."
            )
            continue
        first = first_rows.setdefault(key if by_number else fold(key), row)
        if first != row:
            fix = "Keep one row, or tell them apart in a column `name`."
            source.refuse(row, heading, f"`{cells[row]}` is also in {source.places[first]}. {fix}")
    return keys


def _add_as_builds(
    source: ImportedTable, table: str, heading: str, keys: list[Any], columns: list[ImportedColumn]
) -> None:
    """With no game to go into, the enemies themselves are what there is to compare."""
    into = source.into
    whole = [column for column in columns if None not in column.values]
    if gaps := [f"`{column.label}`" for column in columns if column not in whole]:
        message = (
            f"These columns have empty cells, so they are in the table but are not stats: {', '.join(gaps)}."
        )
        into.warnings.append(f"{source.grid.place}: {message}")
    if isinstance(keys[0], str):
        for column in whole:
            into.add_stat(column, None)
        for row, name in enumerate(source.ids("builds", heading)):
            into.changes["builds", name, "stats"] = {column.id: column.values[row] for column in whole}
    elif min(keys) <= 1 <= max(keys) <= MAX_LEVEL:
        for column in whole:
            into.add_stat(column, f"{table}.{spelt(_column_name(column))}(level)")
        into.changes["builds", into.entry("builds", source.name, source.grid.place), "level"] = int(max(keys))
        into.top_level = int(max(keys))


def read_enemies(source: ImportedTable) -> None:
    """Reads a table of enemies into the ruleset's `tables`."""
    into = source.into
    table = as_formula_name(source.name)
    heading = source.take_key("enemy", "name", "id", "challenge", "level")
    keys = _keys(source, heading)
    columns, words = source.rest(as_typed=True)
    if ("tables", table) in into.changes:
        source.refuse(0, heading, f"Another sheet or file has the table `{table}`. Rename one.")
    cells = [keys, *(column.values for column in columns), *map(source.cells, words)]
    into.changes["tables", table] = {
        "match": "exact" if isinstance(keys[0], str) else "step",
        "columns": [_level_or(as_id(heading)) or "key", *map(_column_name, columns), *map(as_id, words)],
        "rows": [list(row) for row in zip(*cells, strict=True)],
    }
    if into.is_alone and None not in keys:
        _add_as_builds(source, table, heading, keys, columns)
