"""Which of the ruleset's tables takes imported enemies."""

from __future__ import annotations

from typing import Any

from rpglab.exchange.spreadsheets.headings import as_formula_name
from rpglab.exchange.spreadsheets.mapping import MappedTable
from rpglab.schema.table_paths import KeyedRows
from rpglab.text import fold, loose

_USUAL_ID = "enemies"


def _laid_over(old: Any, new: dict[str, Any]) -> dict[str, Any] | None:
    """A table with the new rows over its own. None if the new rows lack some of its columns or go by another key."""
    earlier = KeyedRows.of(old)
    columns = new["columns"]
    if earlier is None or old.get("match", "exact") != new["match"]:
        return None
    old_names = {loose(name): name for name in earlier.columns if name != earlier.key}
    if not old_names.keys() <= set(map(loose, columns[1:])):
        return None
    rows = {}
    for row in earlier.rows:
        cells = earlier.cells(row)
        key = cells[earlier.key]
        rows[fold(str(key))] = [key, *(cells.get(old_names.get(loose(name), "")) for name in columns[1:])]
    rows |= {fold(str(row[0])): row for row in new["rows"]}
    return dict(old) | new | {"key": None, "rows": list(rows.values())}


def store_table(source: MappedTable, table: dict[str, Any]) -> str:
    """Writes a table of enemies, and gives its id. Rows that were there and that it does not have are kept."""
    into = source.into
    own_id = as_formula_name(source.name)
    # Imported again alone, a file must find the table that it made among others.
    has_own = own_id in into.compiled.spec.tables
    stands_apart = source.table.has_siblings or (into.has_several_files and not into.get("tables", _USUAL_ID))
    is_named = source.options.name or has_own or stands_apart
    identifier = own_id if is_named else _USUAL_ID
    old = into.get("tables", identifier)
    combined = _laid_over(old, table) if old else None
    if old and not combined and not is_named:
        identifier = own_id
    if combined and into.is_claimed(("tables", identifier)):
        identifier, combined = own_id, None
    into.claim(("tables", identifier), combined or table)
    return identifier
