"""Classes from a spreadsheet: a row for each level, or a row for each class."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from rpglab.exchange.spreadsheets.headings import as_formula_name, split_list
from rpglab.exchange.spreadsheets.imported_table import CellValue, Import, ImportedColumn, ImportedTable
from rpglab.formula.notation import plain_signs, spelt
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.schema.readers.cells import is_dash

_LEVEL = r"(\d{1,6})(?:\.0*|st|nd|rd|th|-?й|[eº°])?"
_LEVELS = re.compile(rf"(?i)(?:(?:level|lvl|lv)\.? ?)?{_LEVEL}(?: ?(?:-|to) ?{_LEVEL})?(?: level)?")
_CLASS_KEYS = ("description", "parent", "at_level", "max_level", "multiclass", "exp_curve")


def _levels(source: ImportedTable, heading: str) -> list[range]:
    """The levels that each row covers. A faulty cell is refused, and covers none."""
    found = []
    for row, cell in enumerate(source.cells(heading)):
        match = _LEVELS.fullmatch(plain_signs(cell or ""))
        levels = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not levels or not 1 <= levels[0] <= levels[-1] <= MAX_LEVEL:
            what = f"`{cell[:60]}` is not a level" if cell else "This row has no level"
            source.refuse(
                row,
                heading,
                f"{what}. Write `3`, `3rd` or `3-5`, from 1 to {MAX_LEVEL:,}, or remove the row.",
            )
            levels = range(0)
        found.append(levels)
    return found


def _check_levels(source: ImportedTable, heading: str, rows: list[int], levels: list[range]) -> None:
    """One class's rows, in order of level, must start at 1 and not overlap. A gap gets a warning."""
    # A row that could not be read leaves a gap, which is no second fault.
    if levels[rows[0]][0] != 1 and all(levels) and not source.grid.problems:
        source.refuse(rows[0], heading, "This class starts above level 1. Add a row for level 1.")
    for above, row in pairwise(rows):
        first, last = levels[row][0], levels[above][-1]
        if first <= last:
            fix = "Keep one row, or tell the classes apart in a column `class`."
            source.refuse(row, heading, f"Level {first} is also in {source.places[above]}. {fix}")
        elif first > last + 1:
            message = (
                f"There is no row for level {last + 1}. Until level {first}, the numbers of {last} hold."
            )
            source.into.warnings.append(f"{source.places[row]}: {message}")


def _filled(source: ImportedTable, column: ImportedColumn, rows: list[int]) -> list[CellValue]:
    """Before a class gets something, an empty cell is none of it. Later it could as well mean "as above"."""
    values = [column.values[row] for row in rows]
    for row, (above, value) in zip(rows[1:], pairwise(values), strict=True):
        if value is None and above:
            source.refuse(row, column.label, f"This cell is empty. Write {above} again, or a dash for none.")
    return [value or 0 for value in values]


def _features(into: Import, name: str, granted: dict[int, list[str]]) -> list[dict[str, Any]]:
    """Those of the table, and any others that the class has already."""
    listed = {ability for abilities in granted.values() for ability in abilities}
    ability_index = into.compiled.names.index["abilities"]
    earlier = into.compiled.spec.classes.get(name)
    earlier_features = earlier.features if earlier else []
    for feature in earlier_features:
        granted[feature.level] += [
            ability for ability in feature.abilities if ability_index.get(ability) not in listed
        ]
    return [{"level": level, "abilities": granted[level]} for level in sorted(granted) if granted[level]]


def _set_value(into: Import, name: str, column: ImportedColumn, value: CellValue) -> None:
    into.changes["classes", name, "values", column.id] = value
    if not column.is_class_value:
        into.add_stat(column, f"class.{column.id}")


def _read_from_table(into: Import, name: str, table: str, columns: list[ImportedColumn]) -> None:
    """Makes a class look its numbers up in its table, in place of what an earlier import set."""
    setters = []
    for column in columns:
        lookup = f"{table}.{spelt(column.id)}(classlevel)"
        if column.is_stat and not column.is_class_value:
            # A class table speaks of the class alone. With several, the ruleset's own rule holds.
            setters.append({"stat": column.id, "set": lookup, "when": "classes == 1"})
        else:
            _set_value(into, name, column, lookup)
    earlier = into.compiled.document.get(("classes", name, "modifiers")) or []
    kept = [modifier for modifier in earlier if not str(modifier.get("set")).startswith(f"{table}.")]
    if kept + setters != earlier:
        into.changes["classes", name, "modifiers"] = kept + setters


def _lookup_table(
    source: ImportedTable, columns: list[ImportedColumn], rows: list[int], levels: list[range]
) -> dict[str, Any]:
    """One class's rows, as an entry of the ruleset's `tables`."""
    first_levels = [levels[row][0] for row in rows]
    values = [_filled(source, column, rows) for column in columns]
    return {
        "match": "step",
        "columns": ["level", *(column.id for column in columns)],
        "rows": [list(row) for row in zip(first_levels, *values, strict=True)],
    }


def _feature_names(source: ImportedTable) -> list[list[str]]:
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


def read_class_table(source: ImportedTable) -> None:
    """Reads a table with a row for each level, of one class or of several."""
    into = source.into
    if heading := source.take("class"):
        names = source.ids("classes", heading, repeats=True)
    else:
        names = [into.entry("classes", source.name, source.grid.place)] * len(source.places)
    heading = source.take_key("level")
    levels = _levels(source, heading)
    features = _feature_names(source)
    columns, words = source.rest()
    advice = "" if source.has("features") else " If one lists abilities, call it `Features` to keep it."
    source.leave_out(words, advice)
    for name, rows in _rows_by_class(names, levels).items():
        table = as_formula_name(f"{name} table")
        if ("tables", table) in into.changes:
            source.refuse(rows[0], heading, f"`{name}` has a table on another sheet. Keep one.")
        _check_levels(source, heading, rows, levels)
        last_level = levels[rows[-1]][-1]
        into.last_levels[name] = last_level
        into.top_level = max(into.top_level, last_level)
        own_columns = [column for column in columns if any(column.values[row] is not None for row in rows)]
        if own_columns:
            into.changes["tables", table] = _lookup_table(source, own_columns, rows, levels)
            _read_from_table(into, name, table, own_columns)
        granted: dict[int, list[str]] = defaultdict(list)
        for row in rows:
            for feature in features[row]:
                granted[levels[row][0]].append(into.entry("abilities", feature, source.places[row]))
        if granted:
            into.changes["classes", name, "features"] = _features(into, name, granted)


def read_class_list(source: ImportedTable) -> None:
    """Reads a table with a row for each class, whose cells may be formulas."""
    into = source.into
    names = source.ids("classes", source.take_key("id", "class", "name"))
    for key in ("name", *_CLASS_KEYS):
        for name, cell in zip(names, source.texts(key), strict=True):
            if cell:
                into.changes["classes", name, key] = int(cell) if re.fullmatch("[0-9]{1,9}", cell) else cell
    columns, words = source.rest(formulas=True)
    source.leave_out(words)
    into.has_open_levels = True
    for column in columns:
        for name, value in zip(names, column.values, strict=True):
            if value is None:
                continue
            if column.is_stat and not column.is_class_value:
                into.changes["classes", name, "stats", column.id] = value
            else:
                _set_value(into, name, column, value)
