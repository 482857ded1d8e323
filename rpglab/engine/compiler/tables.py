"""A ruleset's table, inline or from CSV, checked and made ready for look-ups."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from rpglab.audience import is_open_on_screen
from rpglab.engine.model.records import CompiledTable
from rpglab.errors import Error, RulesetError, listed, suggest
from rpglab.formula import tree
from rpglab.formula.evaluate import evaluate_alone
from rpglab.formula.parse import parse
from rpglab.formula.table import Lookup
from rpglab.formula.tree import FAILED, ZERO, Node, Number, Op, Text
from rpglab.schema.document import Document
from rpglab.schema.models.fields import described, read_number
from rpglab.schema.models.ruleset import Table
from rpglab.schema.readers.cells import is_dash
from rpglab.schema.readers.layers import bundled_tables
from rpglab.text import fold, loose, number_text


def cell_node(value: Any) -> Node:
    """A cell as a number, a roll or text. An empty one fails whatever reads it."""
    if value is None:
        return FAILED
    if isinstance(value, int | float) and abs(value) < 1e300:
        return Number(float(value))
    if not isinstance(value, str):
        raise ValueError(f"A cell holds a number, a roll or text, and this is {described(value)}.")
    return _text_cell(value)


# A large table has the same few texts over and over.
@lru_cache(maxsize=4096)
def _text_cell(value: str) -> Node:
    if is_dash(value):
        return ZERO
    number = read_number(value)
    if number is not None:
        return Number(float(number))
    try:
        formula = parse(value)
        # Only dice make a cell a formula: `5-6` is a range, not a subtraction.
        if any(isinstance(node, Op) and node.name == tree.DICE for node in tree.walk(formula.tree)):
            return evaluate_alone(formula, strict=True)
    except Error:
        pass
    return Text(value.strip())


def _typed_rows(
    document: Document, name: str, table: Table, problems: list[str]
) -> tuple[list[str], Iterator[tuple[str, Any]]]:
    """The column names, and each row with its place."""
    if table.file is not None:
        if table.rows or table.columns:
            raise RulesetError("A table has a `file`, or `columns` and `rows`, not both. Remove one.")
        grid = document.grid(table.file)
        problems += grid.problems
        if is_open_on_screen():
            return list(grid.header), _placed_by_number(document, name, [row for _, row in grid.rows])
        return list(grid.header), ((f"{place}: ", row) for place, row in grid.rows)
    keys = (str(key) for row in table.rows if isinstance(row, Mapping) for key in row)
    columns = list(table.columns) or list({loose(key): key for key in keys}.values())
    return columns, _placed_by_number(document, name, table.rows)


def _placed_by_number(document: Document, name: str, rows: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for number, row in enumerate(rows):
        yield document.located(("tables", name, "rows", number), ""), row


def _cells_in_order(row: Any, columns: list[str]) -> list[Any]:
    if isinstance(row, Mapping):
        by_column = {loose(str(key)): value for key, value in row.items()}
        if len(by_column) < len(row):
            raise ValueError("This row names a column twice. Keep one.")
        for key in row:
            if loose(str(key)) not in map(loose, columns):
                raise ValueError(f"There is no column `{key}`.{suggest(str(key), columns)}")
        return [by_column.get(loose(column)) for column in columns]
    if not isinstance(row, list | tuple) or len(row) != len(columns):
        raise ValueError(
            f"This row must have a cell for each of the {len(columns)} columns: {', '.join(columns)}."
        )
    return list(row)


class _TableShelf(Mapping[str, CompiledTable]):
    """Tables by folded id, of which some are read only when they are first looked at."""

    def __init__(self, tables: dict[str, CompiledTable | Callable[[], CompiledTable]]) -> None:
        self._tables = tables

    def __getitem__(self, name: str) -> CompiledTable:
        table = self._tables[name]
        if callable(table):
            table = self._tables[name] = table()
        return table

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def _compile_late(document: Document, name: str, table: Table) -> CompiledTable:
    problems: list[str] = []
    compiled = _compile_table(document, name, table, problems)
    if problems:
        raise RulesetError(listed(problems))
    return compiled


def compile_tables(document: Document, problems: list[str]) -> Mapping[str, CompiledTable]:
    """The tables that can be read, by folded id. The faults of all go into `problems`.

    A bundled CSV file is large and has no faults, so it waits until it is needed.
    """
    tables: dict[str, CompiledTable | Callable[[], CompiledTable]] = {}
    for name, table in document.rules().tables.items():
        try:
            if table.file and Path(table.file) in bundled_tables().values():
                tables[fold(name)] = partial(_compile_late, document, name, table)
            else:
                tables[fold(name)] = _compile_table(document, name, table, problems)
        except Error as problem:
            problems.append(str(problem))
    return _TableShelf(tables)


def _compile_table(document: Document, name: str, table: Table, problems: list[str]) -> CompiledTable:
    def refusal(message: str) -> RulesetError:
        return RulesetError(document.located(("tables", name), message))

    earlier = len(problems)
    try:
        columns, typed_rows = _typed_rows(document, name, table, problems)
        given = {"below": table.below, "above": table.above, "otherwise": table.otherwise}
        outside = {word: cell_node(text) for word, text in given.items() if text is not None}
    except (RulesetError, ValueError) as problem:
        raise refusal(str(problem)) from None
    names = {loose(column): column for column in columns}
    if len(columns) < 2 or len(names) < len(columns) or "" in names:
        raise refusal("A table needs a key column and a value column or more, each with a name of its own.")
    key = loose(table.key or columns[0])
    if key not in names:
        raise refusal(f"The key `{table.key}` is not a column.{suggest(table.key or '', columns)}")

    rows: dict[float | str, dict[str, Node]] = {}
    for place, typed in typed_rows:
        try:
            row = dict(zip(names, map(cell_node, _cells_in_order(typed, columns)), strict=True))
            rows[_key_of(row[key], rows, step=table.match == "step")] = row
        except ValueError as problem:
            problems.append(f"{place}{problem}")
    if not rows and len(problems) == earlier:
        raise refusal("This table has no rows. Add some.")
    has_text = any(
        isinstance(cell, Text) for row in rows.values() for name, cell in row.items() if name != key
    )
    for word, cell in outside.items():
        if isinstance(cell, Text) and not has_text:
            raise refusal(
                f"`{word}` is a cell, not a formula, so `{cell.value}` would be text. Write a number."
            )
    lookups = {
        column: Lookup(
            name if len(names) == 2 else f"{name}.{names[column]}",
            [(row_key, row[column]) for row_key, row in rows.items()],
            step=table.match == "step",
            **outside,
        )
        for column in names
        if column != key
    }
    cells = {column: tuple(row[column] for row in rows.values()) for column in names}
    return CompiledTable(key, names, cells, lookups)


def _key_of(cell: Node, earlier: Mapping[float | str, object], *, step: bool) -> float | str:
    if isinstance(cell, Text) and re.fullmatch(r"\d+\s*(\+|[-–—−]\s*\d+)", cell.value):
        raise ValueError(
            f"The key `{cell.value}` is a range. Write its first number, and give the table `match: step`."
        )
    if cell is FAILED or not isinstance(cell, Number | Text) or (step and isinstance(cell, Text)):
        raise ValueError(f"This row's key must be a number{'' if step else ' or text'}.")
    key = fold(cell.value) if isinstance(cell, Text) else cell.value
    if key in earlier:
        raise ValueError(
            f"The key `{key if isinstance(key, str) else number_text(key)}` is given twice. Keep one row."
        )
    return key
