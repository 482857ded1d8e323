"""Classes from a table with a row for each level."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, cast

from rpglab.exchange.class_pages.classes import read_class, rules_as_they_are
from rpglab.exchange.class_pages.tables import ClassTable, LevelColumn, set_while_alone
from rpglab.exchange.spreadsheets.headings import as_formula_name, split_list
from rpglab.exchange.spreadsheets.kinds.class_columns import is_base_of_stat, settle_class_columns
from rpglab.exchange.spreadsheets.kinds.class_phrases import (
    known_columns,
    listed_feature,
    lone_class,
    number_columns,
    write_reading,
)
from rpglab.exchange.spreadsheets.kinds.experience import set_class_curve
from rpglab.exchange.spreadsheets.kinds.levels import read_levels
from rpglab.exchange.spreadsheets.mapping import HOLDS_WORDS, MappedTable, NumberColumn, Role, TableKind
from rpglab.exchange.spreadsheets.target import Import
from rpglab.exchange.spreadsheets.values import CellValue
from rpglab.formula.notation import spelt
from rpglab.schema.readers.cells import is_dash
from rpglab.text import titled


def _check_levels(source: MappedTable, rows: list[int], levels: list[range]) -> None:
    """One class's rows, in order of level, must start at 1 and not overlap. A gap gets a warning."""
    # A row that could not be read leaves a gap, which is no second fault.
    if levels[rows[0]][0] != 1 and all(levels) and not source.table.problems:
        source.refuse(rows[0], source.key, "This class starts above level 1. Add a row for level 1.")
    for above, row in pairwise(rows):
        first, last = levels[row][0], levels[above][-1]
        if first <= last:
            fix = "Keep one row, or tell the classes apart in a column `class`."
            source.refuse(row, source.key, f"Level {first} is also in {source.places[above]}. {fix}")
        elif first > last + 1:
            message = (
                f"There is no row for level {last + 1}. Until level {first}, the numbers of {last} hold."
            )
            source.into.warnings.add_at(source.places[row], message)


def _filled(source: MappedTable, column: NumberColumn, rows: list[int]) -> list[CellValue]:
    """Before a class gets something, an empty cell is none of it. Later it could as well mean "as above"."""
    values = [column.values[row] for row in rows]
    for row, (above, value) in zip(rows[1:], pairwise(values), strict=True):
        if value is None and above:
            source.refuse(row, column.source, f"This cell is empty. Write {above} again, or a dash for none.")
    return [value or 0 for value in values]


def _read_from_table(into: Import, name: str, table: str, columns: list[NumberColumn]) -> None:
    """Makes a class look its numbers up in its table, in place of any earlier look-ups there."""
    setters = []
    for column in columns:
        lookup = f"{table}.{spelt(column.id)}(classlevel)"
        if is_base_of_stat(column):
            setters.append(set_while_alone(column.id, lookup))
        else:
            into.claim(("classes", name, "values", column.id), lookup)
    earlier = into.get("classes", name, "modifiers") or []
    kept = [modifier for modifier in earlier if not str(modifier.get("set")).startswith(f"{table}.")]
    if kept + setters != earlier:
        into.put(("classes", name, "modifiers"), kept + setters)


def _lookup_table(
    source: MappedTable, columns: list[NumberColumn], rows: list[int], levels: list[range]
) -> dict[str, Any]:
    """One class's rows, as an entry of the ruleset's `tables`."""
    first_levels = [levels[row][0] for row in rows]
    values = [_filled(source, column, rows) for column in columns]
    return {
        "match": "step",
        "columns": ["level", *(column.id for column in columns)],
        "rows": [list(row) for row in zip(first_levels, *values, strict=True)],
    }


def _free_table_id(into: Import, name: str, columns: list[NumberColumn]) -> str:
    """That of the class's table, or of a further one if another import has given the class other columns."""
    table = as_formula_name(f"{name} table")
    own = {"level", *(column.id for column in columns)}
    candidates = (
        table if count == 1 else f"{table}_{count}" for count in range(1, len(into.entries("tables")) + 2)
    )
    return next(each for each in candidates if own.issuperset(into.get("tables", each, "columns") or ()))


def _feature_names(source: MappedTable) -> list[list[str]]:
    """For each row, the features that it lists."""
    cells = [cell or "" for cell in source.texts("features")]
    # With `|` or `;` between features, a comma is part of a name.
    separators = ";|\n" if any(len(split_list(cell, ";|")) > 1 for cell in cells) else ",\n、،"
    return [[name for name in split_list(cell, separators) if not is_dash(name)] for cell in cells]


def _rows_by_class(names: list[str], levels: list[range]) -> dict[str, list[int]]:
    """Each class's readable rows, in order of level. The classes keep the order of the table."""
    by_class: dict[str, list[int]] = {name: [] for name in names}
    readable = [row for row, covered in enumerate(levels) if covered]
    for row in sorted(readable, key=lambda row: levels[row][0]):
        by_class[names[row]].append(row)
    return {name: rows for name, rows in by_class.items() if rows}


def _class_of_each_row(source: MappedTable) -> list[str]:
    if "class" in source.roles:
        return source.ids("classes", source.roles["class"], repeats=True)
    return [lone_class(source)] * len(source.places)


def _add_notes(source: MappedTable, names: list[str], columns: list[NumberColumn]) -> None:
    if "class" not in source.roles:
        has_only_numbers = not source.table.page and "features" not in source.roles
        is_all_new = (
            has_only_numbers
            and len(columns) > 1
            and not any(column.is_stat or column.is_class_value for column in columns)
        )
        other_way = " If each column is a class, choose the `layout` wide." if is_all_new else ""
        name = source.into.get("classes", names[0], "name") if source.table.page else None
        source.notes.append(f"It is one class, called {name or source.name}.{other_way}")
    if "features" not in source.roles:
        for column, use in source.uses.items():
            if use.words == HOLDS_WORDS:
                source.leave_out(
                    column, f"{HOLDS_WORDS}. If it lists abilities, call it `Features` to keep it"
                )


def _apply(source: MappedTable) -> None:
    into = source.into
    names = _class_of_each_row(source)
    levels = read_levels(source, source.key)
    features = _feature_names(source)
    columns = number_columns(source)
    known = known_columns(source, columns)
    others = [column for column in columns if column not in known]
    settle_class_columns(source, others)
    _add_notes(source, names, others)
    compiled = rules_as_they_are(into.compiled, into.data)
    for name, rows in _rows_by_class(names, levels).items():
        _check_levels(source, rows, levels)
        into.levels[name] = levels[rows[-1]][-1]
        into.top_level = max(into.top_level, into.levels[name])
        present = [column for column in columns if any(column.values[row] is not None for row in rows)]
        plain = [column for column in present if column not in known]
        table = _free_table_id(into, name, present)
        if plain:
            into.claim(("tables", table), _lookup_table(source, plain, rows, levels))
            _read_from_table(into, name, table, plain)
            set_class_curve(source, name, table, plain, rows, levels)
        own_known = [column for column in present if column in known]
        class_table = ClassTable(
            id=name,
            name=into.get("classes", name, "name") or titled(name),
            is_new=name not in (into.before.get("classes") or {}),
            table_id=table,
            levels=[levels[row] for row in rows],
            columns=[
                LevelColumn(each.source.heading, each.id, cast(list[float], _filled(source, each, rows)))
                for each in own_known
            ],
            features=[
                listed_feature(source, name, feature, levels[row][0], row)
                for row in rows
                for feature in features[row]
            ],
            page=source.table.page,
        )
        write_reading(source, read_class(compiled, into.data, class_table), own_known, source.places[rows[0]])


CLASS_TABLE = TableKind(
    noun="a class table",
    keys=("level",),
    key_becomes="the level",
    roles={"class": Role("the class", is_needed=True), "features": Role("the abilities gained")},
    apply=_apply,
    rank=0,
    has_subheadings=False,
)
