"""Rows that are no entries, such as subheadings and footnotes, and rows that share a name."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from rpglab.exchange.spreadsheets.mapping import TableKind
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.tables import SourceColumn, SourceTable
from rpglab.exchange.spreadsheets.values import read_number_or_roll
from rpglab.text import fold


def _cells_of_row(table: SourceTable, row: int) -> list[str]:
    return list(filter(None, (column.cells[row] for column in table.columns)))


def _subheadings(table: SourceTable) -> dict[int, str]:
    """A row with one word, such as `Swords` among the weapons, only divides the table."""
    rows = {row: _cells_of_row(table, row) for row in range(len(table.places))}
    return {
        row: f"The row `{cells[0][:60]}` has one cell, and is left out."
        for row, cells in rows.items()
        if len(cells) == 1 and len(table.columns) > 2 and read_number_or_roll(cells[0]) is None
    }


def _outside_levels(level: SourceColumn) -> dict[int, str]:
    """Level 0, and the sums and footnotes below the last level."""
    last = max((row for row, cell in enumerate(level.cells) if cell), default=len(level.cells))
    rows = {
        row: "Levels start at 1, so this row is left out."
        for row, cell in enumerate(level.cells)
        if cell == "0"
    }
    below = range(last + 1, len(level.cells))
    return rows | dict.fromkeys(below, "This row is below the last level and has none, so it is left out.")


def _with_names_told_apart(table: SourceTable, options: ImportOptions) -> SourceTable:
    """With several keys, a name that repeats is followed by the row's cells under the others, as in `Lich 12`."""
    with_skipped = replace(table, columns=(*table.columns, *(column for column, _ in table.unused)))
    keys = [column for name in options.key for column in with_skipped.named(name)]
    if len(keys) < 2 or any(len(column.cells) != len(table.places) for column in keys):
        return table
    key, *others = keys
    counts = Counter(fold(cell or "") for cell in key.cells)
    cells = list(key.cells)
    for row, cell in enumerate(key.cells):
        if cell and counts[fold(cell)] > 1:
            cells[row] = " ".join(filter(None, (column.cells[row] for column in (key, *others))))
    return table.with_column_replaced(key, replace(key, cells=cells))


def with_only_entries(table: SourceTable, kind: TableKind, options: ImportOptions) -> SourceTable:
    """The table without the rows that stand for nothing in its kind, and with a warning for each."""
    table = _with_names_told_apart(table, options)
    level = table.meaning_one_of("level") if kind.keys == ("level",) else None
    messages = _subheadings(table) if kind.has_subheadings else {}
    if level:
        messages |= _outside_levels(level)
    # A row is empty if all that it had is in skipped columns.
    empty = [row for row in range(len(table.places)) if not _cells_of_row(table, row)]
    warnings = [(table.places[row], message) for row, message in messages.items() if row not in empty]
    return replace(table.without_rows([*messages, *empty]), warnings=(*table.warnings, *warnings))
