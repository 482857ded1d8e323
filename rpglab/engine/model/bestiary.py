"""All of a ruleset's enemies: those that are written out, and those that are rows of its tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, proxy

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.name_index import NameIndex
from rpglab.errors import BuildError, RulesetError, did_you_mean, suggest
from rpglab.formula.parse import parse
from rpglab.formula.show import shown
from rpglab.formula.symbols import failed
from rpglab.formula.tree import Node, Number, Text
from rpglab.schema.models.enemies import Enemy
from rpglab.text import fold, loose, titled

ROW = "row."
# What a series may have between its fights, by the loose form.
RESTS = {"shortrest": "short rest", "longrest": "long rest"}
# The keys of an enemy that are formulas, beside its `stats`.
ENEMY_FORMULAS = ("level", "experience", "money")


class _TableRow(NamedTuple):
    """An enemy that is a row of a table. `entry` is the id of the entry of `enemies` that names the table."""

    entry: str
    cells: Mapping[str, Node]


def _words(cell: Node) -> str:
    if failed(cell):
        return ""
    return cell.value if isinstance(cell, Text) else shown(cell)


def _as_formula(cell: Node) -> str:
    if isinstance(cell, Number):
        return repr(int(cell.value) if cell.value.is_integer() else cell.value)
    return shown(cell)


class Bestiary:
    """Finds enemies by name. It reads no table until it is asked for one."""

    def __init__(self, compiled: CompiledRules) -> None:
        self._compiled = compiled

    def _rows_of(self, name: str, entry: Enemy) -> Iterator[tuple[str, _TableRow]]:
        # Only a bundled entry can have lost its table, to a ruleset that extends it.
        table = self._compiled.tables.get(fold(entry.table or ""))
        for cells in zip(*table.cells.values(), strict=True) if table else ():
            assert table
            row = dict(zip(table.cells, cells, strict=True))
            yield _words(row[table.key]), _TableRow(name, row)

    @cached_property
    def _rows(self) -> dict[str, tuple[str, _TableRow]]:
        """By the loose form of each id. A later table's row takes the place of an earlier one's."""
        entries = self._compiled.spec.enemies.items()
        rows = (row for name, entry in entries if entry.table for row in self._rows_of(name, entry))
        return {loose(name): (name, row) for name, row in rows}

    @cached_property
    def _written(self) -> dict[str, Enemy]:
        return {name: entry for name, entry in self._compiled.spec.enemies.items() if not entry.table}

    @cached_property
    def ids(self) -> list[str]:
        of_rows = {key: name for key, (name, _) in self._rows.items()}
        return list((of_rows | {loose(name): name for name in self._written}).values())

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex("enemy", self.ids, self.name_of)

    def find(self, typed: str) -> str:
        """As `NameIndex.find`, with a word on a table that has the name but does not serve as enemies."""
        if isinstance(typed, str) and not self.index.matches(typed):
            if re.match(r"\d+\s*x?\s+\w", typed):
                fix = "Put the number after the name, as in `{goblin: 3}`."
                raise BuildError(f"There is no enemy `{typed[:80]}`. {fix}")
            for name in self._compiled.spec.tables:
                table = self._compiled.tables[fold(name)]
                if loose(typed) in (loose(_words(key)) for key in table.cells[table.key]):
                    raise BuildError(
                        f"`{typed}` is a row of the table `{name}`, and no entry of `enemies` names that table. "
                        f"Add one, such as `{name}: {table_entry_example(self._compiled, name)}`."
                    )
        return self.index.find(typed)

    def row_like(self, enemy: str) -> str:
        """A hint, if a written enemy's id is no row's but is close to one."""
        return (
            ""
            if loose(enemy) in self._rows
            else did_you_mean(enemy, (name for name, _ in self._rows.values()))
        )

    def name_of(self, enemy: str) -> str:
        name = self._written[enemy].name if enemy in self._written else ""
        if not name and loose(enemy) in self._rows:
            _, row = self._rows[loose(enemy)]
            name = self._filled_words(self._compiled.spec.enemies[row.entry].name, row)
        return self._compiled.names.translated(name) or titled(enemy)

    def _cell(self, name: str, row: _TableRow) -> Node:
        column = name.removeprefix(ROW)
        if loose(column) not in row.cells:
            message = f"The table has no column `{column}`.{suggest(column, row.cells)}"
            raise RulesetError(self._compiled.document.located(("enemies", row.entry), message))
        return row.cells[loose(column)]

    def _filled_words(self, text: str, row: _TableRow) -> str:
        return _words(self._cell(fold(text), row)) if fold(text).startswith(ROW) else text

    def _filled_formula(self, text: str, row: _TableRow, enemy: str) -> str:
        """The formula with the row's cells in place of their names."""
        read = [name for name in parse(text).names if name.id.startswith(ROW)]
        for name in sorted(read, key=lambda name: name.span, reverse=True):
            cell = self._cell(name.id, row)
            if failed(cell):
                message = (
                    f"The row `{enemy}` has nothing under `{name.id.removeprefix(ROW)}`. Fill that cell in."
                )
                raise RulesetError(self._compiled.document.located(("enemies", row.entry), message))
            start, end = name.span
            is_whole_text = not (text[:start].strip() or text[end:].strip())
            text = _as_formula(cell) if is_whole_text else f"{text[:start]}({_as_formula(cell)}){text[end:]}"
        return text

    def _of_row(self, enemy: str, row: _TableRow) -> Enemy:
        entry = self._compiled.spec.enemies[row.entry]
        filled: dict[str, Any] = {
            key: self._filled_formula(getattr(entry, key), row, enemy)
            for key in ENEMY_FORMULAS
            if getattr(entry, key) is not None
        }
        filled["stats"] = {stat: self._filled_formula(text, row, enemy) for stat, text in entry.stats.items()}
        filled["description"] = self._filled_words(entry.description, row)
        unmodelled = (part for text in entry.unmodelled for part in self._filled_words(text, row).split(";"))
        filled["unmodelled"] = tuple(part.strip() for part in unmodelled if part.strip())
        return entry.model_copy(update=filled)

    def entry(self, enemy: str) -> Enemy:
        """An enemy by its id. What is written under the id of a row goes over that row, key by key."""
        written = self._written.get(enemy)
        if loose(enemy) not in self._rows:
            return self._written[enemy]
        of_row = self._of_row(*self._rows[loose(enemy)])
        if written is None:
            return of_row
        find_stat = self._compiled.names.index["stats"].find
        stats = {find_stat(stat): text for each in (of_row, written) for stat, text in each.stats.items()}
        own = {key: getattr(written, key) for key in written.model_fields_set}
        return of_row.model_copy(
            update=own | {"stats": stats, "abilities": of_row.abilities + written.abilities}
        )


def table_entry_example(compiled: CompiledRules, table: str) -> str:
    """An entry of `enemies` for a table, which reads each column that is named like a stat."""
    columns = [fold(name).replace(" ", "_") for name in compiled.tables[fold(table)].names.values()]
    stats = {compiled.names.index["stats"].get(column): column for column in columns}
    pairs = ", ".join(f"{stat}: row.{column}" for stat, column in stats.items() if stat) or "hp: row.health"
    return f"{{table: {table}, stats: {{{pairs}}}}}"


_BESTIARIES: WeakKeyDictionary[CompiledRules, Bestiary] = WeakKeyDictionary()


def bestiary_of(compiled: CompiledRules) -> Bestiary:
    if compiled not in _BESTIARIES:
        # A plain reference would keep its own key alive.
        _BESTIARIES[compiled] = Bestiary(proxy(compiled))
    return _BESTIARIES[compiled]
