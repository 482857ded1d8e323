"""What a column of numbers does to a class: it sets a class value, or gives the base of a stat."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn
from rpglab.exchange.spreadsheets.target import Import
from rpglab.schema.models.fields import is_random
from rpglab.text import fold


def _definitions(into: Import, name: str) -> Iterator[Any]:
    """The texts by which the ruleset defined a class value or a stat before this import."""
    for holder in (into.entries("class_rules"), *into.entries("classes").values()):
        yield from (value for key, value in (holder.get("values") or {}).items() if fold(key) == fold(name))
    yield into.get("stats", name, "formula")
    yield into.get("stats", name, "default")


def _refuse_rolls(source: MappedTable, column: NumberColumn) -> None:
    """Where the ruleset holds a number, a roll is a mistake, but for `d8` as the size of a die."""
    for row, value in enumerate(column.values):
        size = re.fullmatch(r"1?[dдкw](\d{1,9})", str(value).lower())
        if size and "die" in fold(column.id).split("_"):
            column.values[row] = int(size[1])
        elif is_random(value):
            message = (
                f"`{column.id}` is a number in this ruleset, and `{column.source.cells[row]}` is a roll."
            )
            source.refuse(row, column.source, f"{message} Write numbers, or rename the column.")
            break


def is_base_of_stat(column: NumberColumn) -> bool:
    return column.is_stat and not column.is_class_value


def settle_class_columns(source: MappedTable, columns: list[NumberColumn]) -> None:
    """Says what each column becomes, and adds the stats that show new ones."""
    into = source.into
    for column in columns:
        was_imported = column.id in into.compiled.stats and not column.is_stat
        is_new = was_imported or not (column.is_stat or column.is_class_value)
        is_the_games = (
            into.compiled.document.get(("stats", column.id)) or fold(column.id) in into.compiled.class_values
        )
        if is_new:
            # A page's author means `Psi Points`, however like `hit_points` it looks.
            into.add_stat(column.id, column.label, f"class.{column.id}", hints=not source.table.page)
            source.says(column.source, "a new stat", column.id)
            continue
        source.says(column.source, "the stat" if column.is_stat else "the class value", column.id)
        if is_the_games and not into.is_new and not any(map(is_random, _definitions(into, column.id))):
            _refuse_rolls(source, column)
