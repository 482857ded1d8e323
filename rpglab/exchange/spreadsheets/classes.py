"""Classes from a spreadsheet: a row for each level, or a row for each class."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from rpglab.exchange.spreadsheets.headings import as_formula_name, parts
from rpglab.exchange.spreadsheets.imported_table import CellValue, Import, ImportedColumn, ImportedTable
from rpglab.formula.notation import plain_signs, spelt
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.schema.readers.cells import is_dash

_LEVEL = r"(\d{1,6})(?:\.0*|st|nd|rd|th|-?й|[eº°])?"
_LEVELS = re.compile(rf"(?i)(?:(?:level|lvl|lv)\.? ?)?{_LEVEL}(?: ?(?:-|to) ?{_LEVEL})?(?: level)?")
_CLASS_KEYS = ("description", "parent", "at_level", "max_level", "multiclass", "exp_curve")


def _levels(source: ImportedTable, heading: str) -> list[range]:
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
    earlier = into.compiled.spec.classes.get(name)
    for feature in earlier.features if earlier else ():
        granted[feature.level] += [
            a for a in feature.abilities if into.compiled.names.index["abilities"].get(a) not in listed
        ]
    return [{"level": level, "abilities": granted[level]} for level in sorted(granted) if granted[level]]


def _set_value(into: Import, name: str, column: ImportedColumn, value: CellValue) -> None:
    into.changes["classes", name, "values", column.id] = value
    if not column.is_class_value:
        into.new_stat(column, f"class.{column.id}")


def _read_from_table(into: Import, name: str, table: str, columns: list[ImportedColumn]) -> None:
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


def class_table(source: ImportedTable) -> None:
    into = source.into
    if heading := source.take("class"):
        names = source.ids("classes", heading, repeats=True)
    else:
        names = [into.entry("classes", source.name, source.grid.place)] * len(source.places)
    levels = _levels(source, heading := source.take_key("level"))
    features = source.texts("features")
    # With `|` or `;` between features, a comma is part of a name.
    separators = ";|\n" if any(parts(cell or "", ";|")[1:] for cell in features) else ",\n、،"
    columns, words = source.rest()
    advice = "" if source.has("features") else " If one lists abilities, call it `Features` to keep it."
    source.leave_out(words, advice)
    by_class = defaultdict(list)
    for row in sorted((row for row, found in enumerate(levels) if found), key=lambda row: levels[row][0]):
        by_class[names[row]].append(row)
    for name in (name for name in dict.fromkeys(names) if name in by_class):
        rows = by_class[name]
        if (table_path := ("tables", table := as_formula_name(f"{name} table"))) in into.changes:
            source.refuse(rows[0], heading, f"`{name}` has a table on another sheet. Keep one.")
        _check_levels(source, heading, rows, levels)
        into.top_level = max(into.top_level, last := levels[rows[-1]][-1])
        into.last_levels[name] = last
        if own := [column for column in columns if any(column.values[row] is not None for row in rows)]:
            cells = zip(
                (levels[row][0] for row in rows), *(_filled(source, c, rows) for c in own), strict=True
            )
            into.changes[table_path] = {
                "match": "step",
                "columns": ["level", *(column.id for column in own)],
                "rows": [list(row) for row in cells],
            }
            _read_from_table(into, name, table, own)
        granted: dict[int, list[str]] = defaultdict(list)
        for row in rows:
            for feature in parts(features[row] or "", separators):
                if not is_dash(feature):
                    granted[levels[row][0]].append(into.entry("abilities", feature, source.places[row]))
        if granted:
            into.changes["classes", name, "features"] = _features(into, name, granted)


def class_list(source: ImportedTable) -> None:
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
            if value is not None and column.is_stat and not column.is_class_value:
                into.changes["classes", name, "stats", column.id] = value
            elif value is not None:
                _set_value(into, name, column, value)
