"""A table's rows by their keys and its cells by their columns, as in `tables.monsters.Slime.hp`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rpglab.errors import RulesetError, suggest
from rpglab.schema.models.fields import number_or_none
from rpglab.schema.readers.layers import RULES, located
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose

_TABLE = RULES.child("tables").child("")


def _position(typed: object, names: Sequence[str]) -> int | None:
    """Where a name stands, in the strictest form that finds just one."""
    for form in (fold, number_or_none, loose):
        wanted = form(str(typed))
        # To `loose`, -1 is 1.
        if wanted is None or (form is loose and number_or_none(str(typed)) is not None):
            continue
        found = [at for at, name in enumerate(names) if form(name) == wanted]
        if len(found) == 1:
            return found[0]
    return None


@dataclass(frozen=True)
class KeyedRows:
    """The rows that a table holds in the ruleset itself, read alike whether each is a list or a mapping."""

    columns: list[str]
    # The column whose cells name the rows.
    key: str
    rows: list[Any]

    @classmethod
    def of(cls, table: Any) -> KeyedRows | None:
        """None for a table that does not hold well-formed rows."""
        if not isinstance(table, dict) or not isinstance(table.get("rows"), list):
            return None
        rows = table["rows"]
        named = (str(key) for row in rows if isinstance(row, Mapping) for key in row)
        columns = list(map(str, table.get("columns") or {loose(key): key for key in named}.values()))
        all_fit = all(
            isinstance(row, Mapping) or (isinstance(row, list) and len(row) == len(columns)) for row in rows
        )
        if not columns or not all_fit:
            return None
        key_at = _position(table.get("key") or columns[0], columns)
        return None if key_at is None else cls(columns, columns[key_at], rows)

    def _slot(self, row: Any, column: str) -> str | int:
        """The index or key under which a row holds a column's cell."""
        if isinstance(row, list):
            return self.columns.index(column)
        return next((own for own in row if loose(str(own)) == loose(column)), column)

    def cells(self, row: Any) -> dict[str, Any]:
        """A row's cells by column, with None for any that it lacks."""
        inside = dict(enumerate(row)) if isinstance(row, list) else row
        return {column: inside.get(self._slot(row, column)) for column in self.columns}

    @property
    def keys(self) -> list[str]:
        """Each row's cell in the key column, as text."""
        return [str(self.cells(row)[self.key]) for row in self.rows]

    @property
    def are_nameable(self) -> bool:
        """Whether each row's key can stand in a dotted path."""
        return not any(_TABLE.key(key.partition(".")[0]) for key in self.keys)

    def cell_path(self, at: int, typed: Sequence[str | int], place: KeyPath) -> KeyPath:
        """The path inside the table to the row `at`, or to its cell that `typed` names. Errors name `place`."""
        if not typed:
            return "rows", at
        column = _position(typed[0], self.columns)
        if column is None:
            raise _missing(place, "column", typed[0], self.columns)
        return "rows", at, self._slot(self.rows[at], self.columns[column]), *typed[1:]


def _missing(place: KeyPath, what: str, typed: object, known: Iterable[str]) -> RulesetError:
    return RulesetError(located({}, place, f"There is no {what} `{typed}` here.{suggest(str(typed), known)}"))


def by_position(tables: dict[str, Any], name: str, typed: Sequence[str | int]) -> KeyPath:
    """The part of a path inside a table, with `Slime.hp` as `rows.0.2`. The table's own keys come first."""
    if not typed or _TABLE.key(typed[0]):
        return tuple(typed)
    table = tables.get(name)
    if table is None:
        raise _missing(("tables",), "table", name, tables)
    place = "tables", name
    if table.get("file"):
        fix = "This table's rows are in its file, so change them there."
        raise RulesetError(located({}, place, f"{_TABLE.no_such_key(typed[0])} {fix}"))
    rows = KeyedRows.of(table)
    if rows is None:
        return tuple(typed)
    # A dotted path has split a key such as `St. Ogre`, which may have a column after it or not.
    for end in (len(typed) - 1, len(typed)):
        key = ".".join(map(str, typed[:end]))
        if end > 1 and fold(key) in map(fold, rows.keys):
            typed = (key, *typed[end:])
            break
    at = _position(typed[0], rows.keys)
    if at is None:
        raise _missing(place, "row or key", typed[0], [*rows.keys, *_TABLE.keys()])
    return rows.cell_path(at, typed[1:], (*place, rows.keys[at]))


def by_name(data: dict[str, Any], path: KeyPath) -> KeyPath:
    """A path with a table's cell as people would name it, where that is possible."""
    if len(path) != 5 or (path[0], path[2]) != ("tables", "rows") or not isinstance(path[3], int):
        return path
    at = path[3]
    rows = KeyedRows.of(data.get("tables", {}).get(path[1]))
    if rows is None or not rows.are_nameable or at >= len(rows.rows):
        return path
    # A row that is a list has its cells by index, and one that is a mapping by name.
    names_by_index: dict[object, str] = dict(enumerate(rows.columns))
    column = names_by_index.get(path[4], str(path[4]))
    is_named = _position(column, rows.columns) is not None and loose(column) != loose(rows.key)
    return (*path[:2], rows.keys[at], column) if is_named else path
