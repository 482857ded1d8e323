"""Long and wide tables, turned into ones with a row for each entry and a column for each value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rpglab.errors import RulesetError
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.kinds.levels import levels_in
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.tables import SourceColumn, SourceTable
from rpglab.text import fold


def _made_column(heading: str, cells: Sequence[str | None], places: Sequence[str]) -> SourceColumn:
    return SourceColumn(heading, heading, 0, cells, places)


def _filled_down(column: SourceColumn) -> SourceColumn:
    """With the cell above in each empty one, as where cells are merged."""
    cells: list[str | None] = []
    for cell in column.cells:
        cells.append(cell or (cells[-1] if cells else None))
    return replace(column, cells=cells)


def _spread(
    table: SourceTable, naming: Sequence[SourceColumn], stat: SourceColumn, value: SourceColumn
) -> SourceTable:
    """A row for each entry that the `naming` columns tell apart, and a column for each stat."""
    naming = [_filled_down(column) for column in naming]
    first_rows: dict[tuple[str, ...], int] = {}
    headings: dict[str, str] = {}
    rows: dict[tuple[tuple[str, ...], str], int] = {}
    problems = list(table.problems)
    for row, heading in enumerate(stat.cells):
        entry = tuple(fold(column.cells[row] or "") for column in naming)
        first_rows.setdefault(entry, row)
        if not heading:
            problems.append((value.places[row], "This row names no stat. Write one, or remove the row."))
            continue
        headings.setdefault(fold(heading), heading)
        first = rows.setdefault((entry, fold(heading)), row)
        if first != row:
            name = naming[0].cells[row]
            problems.append(
                (value.places[row], f"`{name}` has `{heading}` in {value.places[first]} too. Keep one.")
            )
    places = [value.places[row] for row in first_rows.values()]
    columns = [column.of_rows(list(first_rows.values()), places) for column in naming]
    for key, heading in headings.items():
        cells = value.of_rows([rows.get((entry, key)) for entry in first_rows], places)
        columns.append(replace(cells, heading=heading, typed_heading=heading, number=0, group=""))
    return replace(table, places=places, columns=tuple(columns), problems=tuple(problems))


def _from_long(table: SourceTable) -> SourceTable:
    """Reads rows such as `id, stat, value`. The columns before the stat name the entry."""
    columns = list(table.columns)
    stat = table.meaning_one_of("stat") or (columns[-2] if len(columns) > 2 else None)
    after = columns[columns.index(stat) + 1 :] if stat else []
    if not stat or stat is columns[0] or not after:
        raise RulesetError(
            f"{table.place}: A long table needs a column of names, then one of stats, and then one of values."
        )
    value = next((column for column in after if column.meaning == "value"), after[0])
    others = [(column, f"the values are in `{value.title}`") for column in after if column is not value]
    table = replace(table, unused=(*table.unused, *others))
    return _spread(table, columns[: columns.index(stat)], stat, value)


def _from_wide(table: SourceTable, stat_name: str, entry_heading: str) -> SourceTable:
    """Reads a column for each class or other entry, with a row for each level, each stat, or both.

    Args:
        table: The table as its file has it.
        stat_name: What the cells hold, if no column says so.
        entry_heading: The heading of the new column that names the entries.
    """
    level = table.meaning_one_of("level")
    stat = table.meaning_one_of("stat") or (None if level else table.columns[0])
    entries = [column for column in table.columns if column not in (level, stat) and column.heading]
    if not entries:
        raise RulesetError(f"{table.place}: A wide table needs a column for each class. Add some.")
    count = len(table.places)
    rows = [*range(count)] * len(entries)
    places = [table.places[row] for row in rows]
    names = _made_column(entry_heading, [column.heading for column in entries for _ in range(count)], places)
    values = replace(
        _made_column("", [cell for column in entries for cell in column.cells], places),
        faults={
            at * count + row: fault
            for at, column in enumerate(entries)
            for row, fault in column.faults.items()
        },
    )
    stats = stat.of_rows(rows, places) if stat else _made_column("", [stat_name] * len(rows), places)
    nameless = [
        (column, "it has no heading") for column in table.columns if not column.heading and column is not stat
    ]
    table = replace(table, unused=(*table.unused, *nameless))
    spread = _spread(table, [names, level.of_rows(rows, places)] if level else [names], stats, values)
    # A class whose column stops early ends there.
    numbers = spread.columns[2:] if level else spread.columns[1:]
    return spread.without_rows(
        row for row in range(len(spread.places)) if not any(column.cells[row] for column in numbers)
    )


def _with_chosen_entries(table: SourceTable, options: ImportOptions) -> SourceTable:
    """In a wide table, `columns` may choose among the classes."""
    wanted = [column for name in options.columns for column in table.named(name)]
    needed = table.columns[0], table.meaning_one_of("level"), table.meaning_one_of("stat")
    others = [column for column in table.columns if wanted and column not in (*wanted, *needed)]
    return table.without_columns(others, "`columns` does not name it")


def laid_out(table: SourceTable, options: ImportOptions) -> SourceTable:
    """The table that a long or a wide one stands for."""
    if options.layout == "long":
        return _from_long(table)
    table = _with_chosen_entries(table, options)
    stat_name = options.name or table.own_name
    first, *others = table.columns
    if others and all(levels_in(column.heading) for column in others):
        # With a column for each level, the rows are stats; or else classes, and a second turn gives each its rows.
        by_level = _from_wide(table, stat_name, "Level")
        return _from_wide(by_level, stat_name, "Class") if first.meaning == "class" else by_level
    keys = KINDS[options.kind].keys if options.kind else ()
    heading = next((key for key in keys if key not in ("id", "level")), "class")
    return _from_wide(table, stat_name, heading.title())
