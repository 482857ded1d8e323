"""What each column of a table becomes."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rpglab.engine import RESERVED
from rpglab.errors import RulesetError
from rpglab.exchange.column_use import ColumnUse
from rpglab.exchange.spreadsheets.headings import as_formula_name, meaning
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.tables import SourceColumn, SourceTable
from rpglab.exchange.spreadsheets.target import Import
from rpglab.exchange.spreadsheets.values import (
    CellValue,
    ReadCells,
    is_blank,
    split_unit,
    with_unit,
)
from rpglab.schema.readers.cells import is_dash, is_date
from rpglab.text import first_of_many, fold, loose

HOLDS_WORDS = "it holds words"


class Role(NamedTuple):
    """A column that a kind of table knows by its heading."""

    # As the preview says it.
    becomes: str
    # A column that holds the other sort has no such role, as `Move` may be a list of moves or a speed.
    holds: Literal["words", "numbers", "anything"] = "anything"
    # What its heading may mean, the likeliest first. By default the role's own name.
    meanings: tuple[str, ...] = ()
    # Whether the table cannot do without it, so that `columns` need not name it.
    is_needed: bool = False


@dataclass(frozen=True)
class TableKind:
    """One thing that a table can be, such as a deck."""

    # As in "read as a deck of cards".
    noun: str
    # What the heading of the key may mean, the likeliest first. Failing these, the key is the first free column.
    keys: tuple[str, ...]
    key_becomes: str
    roles: Mapping[str, Role]
    # Writes a table into the rules, and says what becomes of the columns that have no role.
    apply: Callable[[MappedTable], None]
    # Tables are read in this order, so that moves are there before the enemies who use them.
    rank: int
    # Whether a row with only a name stands for nothing, and so is a subheading.
    has_subheadings: bool = True


@dataclass(frozen=True)
class NumberColumn:
    """A column of numbers that has no role. `values` has None for an empty cell."""

    source: SourceColumn
    id: str
    label: str
    values: list[CellValue | None]
    # What the ruleset already has of this name.
    is_stat: bool = False
    is_class_value: bool = False


def _fits(role: Role, column: SourceColumn) -> bool:
    return role.holds == "anything" or column.read().is_numbers == (role.holds == "numbers")


def _key_column(table: SourceTable, kind: TableKind, options: ImportOptions) -> SourceColumn | None:
    """The one that `key` names; or of those with a fitting heading, the likeliest in which no name repeats."""
    chosen = [column for name in options.key[:1] for column in table.named(name)]
    fitting = [column for meant in kind.keys for column in table.columns if column.meaning == meant]
    # With a column `stat`, one entry may go on over several rows.
    may_repeat = table.meaning_one_of("stat") is not None
    telling_apart = [
        column
        for column in fitting
        if not may_repeat and column.is_unique and column.meaning not in ("level", "challenge")
    ]
    return next(iter(chosen or telling_apart or fitting), None)


def _only_numbers_rows(column: SourceColumn) -> bool:
    counts = [str(number) for number in range(len(column.cells) + 1)]
    is_running = len(column.cells) > 2 and list(column.cells) in (counts[1:], counts[:-1])
    return column.meaning == "id" or (column.number == 1 and is_running)


@dataclass
class MappedTable:
    """A table with its kind, its key and its roles. The kind's `apply` decides on the other columns."""

    table: SourceTable
    kind: TableKind
    options: ImportOptions
    into: Import
    key: SourceColumn
    roles: dict[str, SourceColumn]
    uses: dict[SourceColumn, ColumnUse]
    # What the preview says of the table as a whole.
    notes: list[str] = field(default_factory=list)
    # The headings that stand in for some columns' own.
    _read_as: dict[SourceColumn, str] = field(default_factory=dict)

    @classmethod
    def proposed(
        cls, table: SourceTable, kind: TableKind, options: ImportOptions, into: Import
    ) -> MappedTable:
        """Gives the columns their roles, by their headings and the options."""
        key = _key_column(table, kind, options)
        uses = {column: ColumnUse(False, reason) for column, reason in table.unused}
        wanted = [column for name in options.columns for column in table.named(name)]
        roles = {}
        for name, role in kind.roles.items():
            allowed = wanted if wanted and not role.is_needed else table.columns
            free = [column for column in allowed if column is not key and column not in uses]
            by_meaning = (
                each
                for meant in role.meanings or [name]
                for each in free
                if loose(each.meaning) == loose(meant)
            )
            column = next((each for each in by_meaning if _fits(role, each)), None)
            if column:
                roles[name] = column
                uses[column] = ColumnUse(True, role.becomes)
        # Numbers name the rows only where they come first, and otherwise are values.
        free_keys = (each for each in table.columns if each is table.columns[0] or not each.read().is_numbers)
        key = key or next((column for column in free_keys if column not in uses), None)
        if key is None:
            raise RulesetError(
                f"{table.place}: There is no column `{kind.keys[0]}`. Add one, or choose a `key`."
            )
        uses[key] = ColumnUse(True, kind.key_becomes)
        for row, fault in key.faults.items():
            into.problems.add_at(key.places[row], fault, key.title)
        for column in table.columns:
            if wanted and column not in wanted:
                uses.setdefault(column, ColumnUse(False, "`columns` does not name it"))
            elif not column.heading:
                uses.setdefault(column, ColumnUse(False, "it has no heading", is_notable=True))
            elif _only_numbers_rows(column) and column not in wanted:
                uses.setdefault(column, ColumnUse(False, "it only numbers the rows", is_notable=True))
        return cls(table, kind, options, into, key, roles, uses)

    @property
    def places(self) -> Sequence[str]:
        return self.table.places

    @property
    def name(self) -> str:
        """What the table as a whole is called."""
        return self.options.name or self.table.own_name

    def says(self, column: SourceColumn, becomes: str, target: str = "") -> None:
        """Notes what a column becomes."""
        self.uses[column] = ColumnUse(True, becomes, target)

    def read_as(self, column: SourceColumn, heading: str) -> None:
        """Makes `rest` take a column as if it had another heading."""
        self._read_as[column] = heading

    def replace_column(self, old: SourceColumn, new: SourceColumn) -> None:
        """Puts a column that has been respelt in the place of one that has a role."""
        self.roles = {name: new if column is old else column for name, column in self.roles.items()}
        self.uses[new] = self.uses.pop(old)
        self.table = self.table.with_column_replaced(old, new)

    def leave_out(self, column: SourceColumn, reason: str) -> None:
        """Notes why a column is not used. It loses any role."""
        self.uses[column] = ColumnUse(False, reason, is_notable=any(column.cells))
        self.roles = {name: each for name, each in self.roles.items() if each is not column}

    def refuse(self, row: int, column: SourceColumn, message: str) -> None:
        """Notes a fault in one cell, unless it is known to be damaged. Reading goes on."""
        self.into.problems.add_at(column.places[row], column.faults.get(row, message), column.title)

    def texts(self, role: str) -> list[str | None]:
        """The cells of the column that has a role. A dash is empty, as is every cell of a missing column."""
        cells = self.roles[role].cells if role in self.roles else [None] * len(self.places)
        return [None if is_blank(cell) or is_dash(cell or "") else cell for cell in cells]

    def write_texts(self, section: str, names: list[str], *keys: str) -> None:
        """Gives each row's entry these keys, from the columns with the roles of the same names."""
        for key in keys:
            self.into.claim_each(section, names, (key,), self.texts(key))

    def numbers(self, role: str, *, formulas: bool = False) -> list[CellValue | None]:
        """As `texts`, but read as values. A column of words loses its role."""
        column = self.roles.get(role)
        read = column and column.read(names=self._formula_names() if formulas else ())
        if column and read and read.is_numbers:
            return self._checked(column, read)
        if column:
            self.leave_out(column, _why_words(column))
        return [None] * len(self.places)

    def values_of(self, column: SourceColumn) -> list[CellValue | None]:
        """The cells of a column of numbers."""
        return self._checked(column, column.read())

    def ids(self, section: str, column: SourceColumn, *, repeats: bool = False) -> list[str]:
        """The entry that each row is about. With `repeats`, an empty cell means the same as the one above."""
        found: list[str] = []
        first_rows: dict[str, int] = {}
        for row, cell in enumerate(column.cells):
            if not cell and repeats and found:
                found.append(found[-1])
                continue
            if not cell:
                self.refuse(
                    row, column, "This row has no name. Give it one, or leave it out with `skip_rows`."
                )
            found.append(self.into.entry(section, cell or f"row {row}", column.places[row]))
            first = first_rows.setdefault(found[-1], row)
            if first != row and not repeats:
                self.refuse_twin(row, first, column)
        return found

    def refuse_twin(self, row: int, first: int, column: SourceColumn) -> None:
        """Notes that two rows have one key."""
        fix = "Keep one row, or tell them apart by naming a second column in `key`."
        self.refuse(row, column, f"`{column.cells[row]}` is also in {column.places[first]}. {fix}")

    def free_columns(self) -> list[SourceColumn]:
        """Those of which nothing has been decided."""
        return [column for column in self.table.columns if column not in self.uses]

    def rest(
        self,
        *,
        formulas: bool = False,
        percents: bool = False,
        is_needed: Callable[[NumberColumn], bool] = lambda column: True,
    ) -> list[NumberColumn]:
        """The free columns of numbers, of which the caller must say what they become. The others are left out.

        Args:
            formulas: Whether a cell may be a formula.
            percents: Whether a cell may be a percentage among plain numbers.
            is_needed: Whether a slip in a column stops the import. If not, the column is left out.
        """
        names = self._formula_names() if formulas else ()
        columns: dict[str, NumberColumn] = {}
        free = self.free_columns()
        for source in free:
            read = source.read(names=names, percents=percents)
            if not read.is_numbers:
                self.leave_out(source, _why_words(source))
                continue
            column = self._matched(source, self._full_heading(source, free), read)
            if column.id in columns:
                column = _told_apart_by_percent(column, columns)
            if (read.unreadable or source.faults) and not is_needed(column):
                slip = source.cells[[*source.faults, *read.unreadable][0]]
                self.leave_out(source, f"it has `{str(slip)[:40]}` among its numbers")
            elif column.id not in columns:
                columns[column.id] = replace(column, values=self._checked(source, read))
            elif is_needed(column) and source.cells != columns[column.id].source.cells:
                self._refuse_twin_columns(columns[column.id], column)
            else:
                self.leave_out(source, f"column {columns[column.id].source.number} is `{column.id}` already")
        return list(columns.values())

    def _formula_names(self) -> Container[str]:
        into = self.into
        own = (as_formula_name(column.heading) for column in self.free_columns())
        known = (fold(name) for section in ("stats", "actions", "knobs") for name in into.entries(section))
        return {*own, *known, *RESERVED, "foe", "health_left"}

    def _checked(self, column: SourceColumn, read: ReadCells) -> list[CellValue | None]:
        """The values, with each slip refused and counted as 0."""
        values = list(read.values)
        if read.shorthand is not None:
            row = read.shorthand
            self.notes.append(f"Under `{column.title}`, `{column.cells[row]}` is read as {values[row]}.")
        for row in sorted({*read.unreadable, *column.faults}):
            fix = "Write a number or a roll, or a dash for none; or leave the column out with `skip`."
            self.refuse(row, column, f"`{str(column.cells[row])[:60]}` stands in a column of numbers. {fix}")
            values[row] = 0
        return values

    def _matched(self, source: SourceColumn, heading: str, read: ReadCells) -> NumberColumn:
        """The column under the id of the ruleset's stat or class value that it stands for, if there is one."""
        into = self.into
        class_values = into.class_values()
        name = as_formula_name(heading)
        if name not in class_values:
            name = into.find("stats", heading) or name
        if name in into.entries("knobs"):
            name = f"col_{name}"
        is_stat = name in into.entries("stats") or name in into.entries("actions")
        label = with_unit(heading, read.unit)
        return NumberColumn(source, name, label, read.values, is_stat, fold(name) in class_values)

    def _full_heading(self, column: SourceColumn, others: list[SourceColumn]) -> str:
        """Where a heading repeats under several titles, the title goes with it: `Base HP` and `Highest HP`."""
        titles = {other.group for other in others if loose(other.heading) == loose(column.heading)}
        heading = f"{column.group} {column.heading}".strip() if len(titles) > 1 else column.heading
        return self._read_as.get(column, heading)

    def _refuse_twin_columns(self, first: NumberColumn, second: NumberColumn) -> None:
        one, other = first.source, second.source
        if loose(one.heading) == loose(other.heading):
            fault = f"Two columns are called `{other.heading}`: columns {one.number} and {other.number}."
        else:
            fault = f"`{one.heading}` and `{other.heading}` would both be `{first.id}`."
        self.leave_out(other, f"column {one.number} is `{first.id}` already")
        self.into.problems.add_at(self.table.place, f"{fault} Rename one, or `skip` it by its number.")

    def matched_by_meaning(self, columns: Iterable[NumberColumn]) -> list[NumberColumn]:
        """The columns, of which one such as `Health` now stands for a stat such as `hp`, unless another does."""
        columns = list(columns)
        taken = {column.id for column in columns}
        matched = []
        for column in columns:
            heading = column.source.heading
            stat = self.into.stat_like(heading) or self.into.bound_stat(meaning(heading))
            if stat and not column.is_stat and stat not in taken:
                taken.add(stat)
                column = replace(column, id=stat, is_stat=True)
            matched.append(column)
        return matched


def _told_apart_by_percent(column: NumberColumn, earlier: dict[str, NumberColumn]) -> NumberColumn:
    """Beside `HP`, the column `HP%` is `hp_percent`, whichever of the two comes first."""
    twin = earlier[column.id]
    if ("%" in column.label) == ("%" in twin.label):
        return column
    percent = column if "%" in column.label else earlier.pop(twin.id)
    renamed = replace(percent, id=f"{percent.id}_percent", is_stat=False, is_class_value=False)
    if percent is column:
        return renamed
    earlier[renamed.id] = renamed
    return column


def _why_words(column: SourceColumn) -> str:
    cells = [cell for cell in column.cells if cell and not is_dash(cell)]
    if cells and all(map(is_date, cells)):
        return "it holds dates. If a spreadsheet made them of `1/2` or `1-4`, format it as text and type them again"
    splits = list(map(split_unit, cells))
    if cells and all(splits):
        units = dict.fromkeys(f"`{split[1]}`" for split in splits if split)
        return f"it mixes the units {first_of_many(list(units))}"
    return HOLDS_WORDS if cells else "it is empty"
