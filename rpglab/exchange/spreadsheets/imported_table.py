"""One imported table, and the edits that it makes to a ruleset."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, TypeAlias

from rpglab.engine import RESERVED, CompiledRules, cell_node
from rpglab.errors import Error, RulesetError
from rpglab.exchange.spreadsheets.headings import as_formula_name, as_id, meaning, name_key
from rpglab.formula.notation import plain_signs
from rpglab.formula.parse import parse
from rpglab.formula.tree import Op, Text
from rpglab.schema.models.fields import is_random, read_number
from rpglab.schema.readers.cells import is_dash
from rpglab.schema.readers.grids import Grid
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose

# A number, or the text of a roll or a formula.
CellValue: TypeAlias = int | float | str

_TRUTHS = {"yes": 1, "true": 1, "no": 0, "false": 0, "none": 0}
_WITH_UNIT = re.compile(r"([+-]?[\d.,]{1,30}) ?(%|[^\W\d_]{1,12}\.?)")


@dataclass
class Import:
    """What all the imported tables add up to: edits by path, which are made only if there are no problems."""

    compiled: CompiledRules
    # Whether there is no ruleset to go into; and whether, besides, there is only one table.
    is_new: bool
    is_alone: bool = False
    changes: dict[KeyPath, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Warnings that many sheets may share, each with its places.
    left_out: dict[str, list[str]] = field(default_factory=dict)
    # The last level that any table speaks of.
    top_level: int = 0
    # By class, where its table ends.
    last_levels: dict[str, int] = field(default_factory=dict)
    # Whether there are classes with no table, and so no last level.
    has_open_levels: bool = False

    def entry(self, section: str, name: str, place: str) -> str:
        """The id of the entry that a cell names. It is made if the ruleset has none."""
        if found := self.compiled.names.index[section].get(name):
            return found
        identifier = as_id(name)
        if not identifier:
            self.problems.append(f"{place}: `{name}` cannot be a name. Use a letter or a digit in it.")
        self.changes.setdefault((section, identifier), name_key(identifier, name))
        return identifier

    def add_stat(self, column: ImportedColumn, formula: str | None) -> None:
        """Adds a stat for a column, with a warning if the ruleset seems to have it under another name."""
        definition = {"default": 0} if formula is None else {"formula": formula}
        known = [*self.compiled.class_values, *self.compiled.stats]
        near = get_close_matches(column.id, known, cutoff=0.75) or [
            name for name in known if column.id.startswith(f"{name}_")
        ]
        if near:
            self.warnings.append(
                f"The column `{column.label}` is a new stat. If it is the ruleset's `{near[0]}`, call it that."
            )
        self.changes.setdefault(("stats", column.id), name_key(column.id, column.label) | definition)


@dataclass(frozen=True)
class ImportedColumn:
    """A column of numbers. `values` has None for an empty cell."""

    id: str
    label: str
    values: list[CellValue | None]
    # What the ruleset already has of this name.
    is_stat: bool = False
    is_class_value: bool = False


class ImportedTable:
    """One table as it is being read.

    The reader of its kind takes the columns that it knows by their meaning, and then asks for the rest. Faults are
    noted in `into` and not raised, so that a designer learns of them all at once.
    """

    def __init__(self, grid: Grid, name: str, into: Import) -> None:
        if len(grid.rows) > 1:
            last_place, last_cells = grid.rows[-1]
            word = next(filter(None, last_cells), "")
            if meaning(word) == "total":
                into.warnings.append(f"{last_place}: The row `{word}` is left out.")
                grid = replace(grid, rows=grid.rows[:-1])
        self.grid = grid
        self.name = name
        self.into = into
        # Where each row stands in its file, for messages.
        self.places = [place for place, _ in grid.rows]
        self._unused = list(grid.header)

    def has(self, *meanings: str) -> bool:
        return any(meaning(heading) in meanings for heading in self.grid.header)

    def cells(self, heading: str) -> list[str | None]:
        index = self.grid.header.index(heading)
        return [cells[index] for _, cells in self.grid.rows]

    def take(self, *meanings: str) -> str | None:
        """The heading of the first of these that the table has. No later call gets it."""
        for wanted in meanings:
            for heading in self._unused:
                if meaning(heading) == loose(wanted):
                    self._unused.remove(heading)
                    return heading
        return None

    def take_key(self, *meanings: str) -> str:
        """As `take`, or else the first column."""
        if heading := self.take(*meanings):
            return heading
        if not self._unused:
            raise RulesetError(f"{self.grid.place}: There is no column `{meanings[0]}`. Add one.")
        return self._unused.pop(0)

    def texts(self, *meanings: str) -> list[str | None]:
        """The cells of the column that `take` finds. A dash is empty, as is every cell of a missing column."""
        heading = self.take(*meanings)
        cells = self.cells(heading) if heading else [None] * len(self.places)
        return [None if cell is None or is_dash(cell) else cell for cell in cells]

    def refuse(self, row: int, heading: str, message: str) -> None:
        """Notes a fault in one cell. Reading goes on."""
        self.into.problems.append(f"{self.places[row]}, column {heading}: {message}")

    def ids(self, section: str, heading: str, *, repeats: bool = False) -> list[str]:
        """The entry that each row is about. With `repeats`, an empty cell means the same as the one above."""
        found: list[str] = []
        first_rows: dict[str, int] = {}
        for row, cell in enumerate(self.cells(heading)):
            if cell is None and not (repeats and found):
                self.refuse(row, heading, "This row has no name. Give it one, or remove the row.")
            if not cell:
                found.append(found[-1] if found else "")
                continue
            identifier = self.into.entry(section, cell, self.places[row])
            found.append(identifier)
            first = first_rows.setdefault(identifier, row)
            if first != row and not repeats:
                self.refuse(row, heading, f"`{cell}` is also in {self.places[first]}. Keep one row.")
        return found

    def rest(
        self, *, formulas: bool = False, as_typed: bool = False
    ) -> tuple[list[ImportedColumn], list[str]]:
        """The columns not yet taken: those of numbers, and the headings of those of words.

        Unless it is wanted `as_typed`, a column with the name of a stat or a class value stands for that.
        """
        compiled = self.into.compiled
        known = {*map(as_formula_name, self._unused), *map(fold, compiled.stats), *compiled.knobs, *RESERVED}
        names = known if formulas else None
        columns: dict[str, ImportedColumn] = {}
        words = []
        for heading in self._unused:
            column = self._column(heading, names)
            if column is None:
                if any(self.cells(heading)):
                    words.append(heading)
                continue
            column = column if as_typed else self._matched(column, heading)
            if columns.setdefault(column.id, column) is not column:
                message = (
                    f"`{columns[column.id].label}` and `{heading}` would both be `{column.id}`. Rename one."
                )
                self.into.problems.append(f"{self.grid.place}: {message}")
        return list(columns.values()), words

    def leave_out(self, headings: Iterable[str], advice: str = "") -> None:
        """Warns that these columns are not imported."""
        if shown := ", ".join(f"`{heading}`" for heading in headings):
            message = f"These columns hold words, and are left out: {shown}.{advice}"
            self.into.left_out.setdefault(message, []).append(self.grid.place)

    def _column(self, heading: str, names: set[str] | None) -> ImportedColumn | None:
        """A column as numbers, or None if it holds words. `names` are those that its formulas may read."""
        cells = self.cells(heading)
        unit = _unit(cells)
        values = [_value(cell, unit, names) if cell else None for cell in cells]
        faulty = [row for row, cell in enumerate(cells) if cell and values[row] is None]
        # Dashes and `none` stand in columns of words too.
        sure = [
            value
            for cell, value in zip(cells, values, strict=True)
            if cell and value is not None and not (faulty and (is_dash(cell) or fold(cell) in _TRUTHS))
        ]
        if not sure:
            return None
        for row in faulty:
            fix = "Write a number or a roll, or a dash for none."
            self.refuse(row, heading, f"`{str(cells[row])[:60]}` stands in a column of numbers. {fix}")
            values[row] = 0
        label = _with_unit(heading, unit)
        return ImportedColumn(as_formula_name(heading), label, values)

    def _matched(self, column: ImportedColumn, heading: str) -> ImportedColumn:
        """The column under the id of the ruleset's stat or class value that it stands for, if there is one."""
        compiled = self.into.compiled
        name = column.id
        if name not in compiled.class_values:
            name = compiled.names.index["stats"].get(heading) or name
        name = f"col_{name}" if name in compiled.knobs else name
        column = replace(
            column,
            id=name,
            is_stat=name in compiled.stats,
            is_class_value=fold(name) in compiled.class_values,
        )
        if (column.is_stat or column.is_class_value) and not any(map(is_random, _formulas(compiled, name))):
            self._refuse_rolls(column, heading)
        return column

    def _refuse_rolls(self, column: ImportedColumn, heading: str) -> None:
        """Where the ruleset holds a number, a roll is a mistake, but for `d8` as the size of a die."""
        for row, value in enumerate(column.values):
            size = re.fullmatch(r"1?[dдкw](\d{1,9})", str(value).lower())
            if size and "die" in fold(column.id).split("_"):
                column.values[row] = int(size[1])
            elif is_random(value):
                message = f"`{column.id}` is a number in this ruleset, and `{value}` is a roll."
                self.refuse(row, heading, f"{message} Write numbers, or rename the column.")
                break


def _formulas(compiled: CompiledRules, name: str) -> Iterator[str | None]:
    """The texts by which the ruleset defines a class value or a stat."""
    if fold(name) in compiled.class_values:
        yield from (formula.text for formula in compiled.class_values[fold(name)].formulas.values())
    if name in compiled.stats:
        yield from (compiled.stats[name].entry.formula, compiled.stats[name].entry.default)


def _unit(cells: list[str | None]) -> str:
    """The unit that a column's numbers have, as in `+10 ft.`, if they have only one."""
    found = (_WITH_UNIT.fullmatch(plain_signs(cell)) for cell in cells if cell and _value(cell) is None)
    units = {match[2] for match in found if match}
    # `5k` is no 5, and beside 30 a `10%` could mean anything.
    has_bare = any(cell and _value(cell) for cell in cells)
    return units.pop() if len(units) == 1 and not has_bare else ""


def _with_unit(heading: str, unit: str) -> str:
    """`Speed (ft.)`, unless the heading names the unit already."""
    ends_in_unit = re.search(rf"(?i)(?<![^\W\d]){re.escape(unit)}\)?$", heading)
    is_said = ends_in_unit or (unit == "%" and "%" in heading)
    return f"{heading} ({unit})" if unit and not is_said else heading


def _value(cell: str, unit: str = "", names: set[str] | None = None) -> CellValue | None:
    """A cell as a number or a roll, or as a formula if `names` are given; None if it is words."""
    if is_dash(cell) or fold(cell) in _TRUTHS:
        return _TRUTHS.get(fold(cell), 0)
    try:
        number = read_number(cell.removesuffix(unit))
        if number is not None:
            return int(number) if float(number).is_integer() else number
        if not isinstance(cell_node(cell), Text):
            return plain_signs(cell).lower()
        formula = parse(cell)
    except (Error, ValueError):
        return None
    # `2-5` is a range, and `and/or` is words: a formula reads something that is known.
    reads_known = names and any(name.id.partition(".")[0] in names for name in formula.names)
    is_formula = isinstance(formula.tree, Op) or fold(cell) in ("level", "classlevel")
    return cell if reads_known and is_formula else None
