"""A table's rows by their keys and its cells by their columns, as in `tables.monsters.Slime.hp`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rpglab.errors import RulesetError, suggest
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.layers import RULES, located
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose

_TABLE = RULES.child("tables").child("")


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return read_number(text)
    return None


def _position(typed: object, names: Sequence[str]) -> int | None:
    """Where a name stands, in the strictest form that finds just one."""
    for form in (fold, _number, loose):
        wanted = form(str(typed))
        # To `loose`, -1 is 1.
        if wanted is None or (form is loose and _number(str(typed)) is not None):
            continue
        if len(found := [at for at, name in enumerate(names) if form(name) == wanted]) == 1:
            return found[0]
    return None


@dataclass(frozen=True)
class KeyedRows:
    columns: list[str]
    key: str
    rows: list[Any]

    @classmethod
    def of(cls, table: Any) -> KeyedRows | None:
        """None for a table that does not hold well-formed rows."""
        if not isinstance(table, dict) or not isinstance(rows := table.get("rows"), list):
            return None
        named = (str(key) for row in rows if isinstance(row, Mapping) for key in row)
        columns = list(map(str, table.get("columns") or {loose(key): key for key in named}.values()))
        fit = (isinstance(r, Mapping) or (isinstance(r, list) and len(r) == len(columns)) for r in rows)
        if not columns or not all(fit) or (key := _position(table.get("key") or columns[0], columns)) is None:
            return None
        return cls(columns, columns[key], rows)

    def _slot(self, row: Any, column: str) -> str | int:
        if isinstance(row, list):
            return self.columns.index(column)
        return next((own for own in row if loose(str(own)) == loose(column)), column)

    def cells(self, row: Any) -> dict[str, Any]:
        inside = dict(enumerate(row)) if isinstance(row, list) else row
        return {column: inside.get(self._slot(row, column)) for column in self.columns}

    @property
    def keys(self) -> list[str]:
        return [str(self.cells(row)[self.key]) for row in self.rows]

    @property
    def are_nameable(self) -> bool:
        """Whether each row's key can stand in a dotted path."""
        return not any("." in key or _TABLE.key(key) for key in self.keys)

    def cell_path(self, at: int, typed: Sequence[str | int], place: KeyPath) -> KeyPath:
        if not typed:
            return "rows", at
        if (column := _position(typed[0], self.columns)) is None:
            raise _missing(place, "column", typed[0], self.columns)
        return "rows", at, self._slot(self.rows[at], self.columns[column]), *typed[1:]


def _missing(place: KeyPath, what: str, typed: object, known: Iterable[str]) -> RulesetError:
    return RulesetError(located({}, place, f"There is no {what} `{typed}` here.{suggest(str(typed), known)}"))


def by_position(tables: dict[str, Any], name: str, typed: Sequence[str | int]) -> KeyPath:
    """The part of a path inside a table, with `Slime.hp` as `rows.0.2`. The table's own keys come first."""
    if not typed or _TABLE.key(typed[0]):
        return tuple(typed)
    if (table := tables.get(name)) is None:
        raise _missing(("tables",), "table", name, tables)
    place = "tables", name
    if table.get("file"):
        fix = "This table's rows are in its file, so change them there."
        raise RulesetError(located({}, place, f"{_TABLE.no_such_key(typed[0])} {fix}"))
    if (rows := KeyedRows.of(table)) is None:
        return tuple(typed)
    if (at := _position(typed[0], rows.keys)) is None:
        raise _missing(place, "row or key", typed[0], [*rows.keys, *_TABLE.keys()])
    return rows.cell_path(at, typed[1:], (*place, rows.keys[at]))


def by_name(data: dict[str, Any], path: KeyPath) -> KeyPath:
    """A path with a table's cell as people would name it, where that is possible."""
    if len(path) != 5 or (path[0], path[2]) != ("tables", "rows") or not isinstance(at := path[3], int):
        return path
    rows = KeyedRows.of(data.get("tables", {}).get(path[1]))
    if rows is None or not rows.are_nameable or at >= len(rows.rows):
        return path
    column = dict[object, str](enumerate(rows.columns)).get(path[4], str(path[4]))
    is_named = _position(column, rows.columns) is not None and loose(column) != loose(rows.key)
    return (*path[:2], rows.keys[at], column) if is_named else path
