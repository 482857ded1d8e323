"""A CSV file or a workbook's sheet as a header and rows of cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rpglab.audience import advice
from rpglab.errors import LimitError, RulesetError
from rpglab.schema.readers.cells import Numerals, check_undamaged, cleaned, plain_number
from rpglab.schema.readers.files import read_text
from rpglab.schema.readers.nodes import MAX_VALUES
from rpglab.text import counted, loose, one_line

# A row with where it stands, as in "enemies.csv, line 4". An empty cell is None.
Row: TypeAlias = tuple[str, tuple[str | None, ...]]

_NUMBER = re.compile(r"[+\-−]?[\d.,]*\d")


class RawRow(NamedTuple):
    """A row as its file has it. An empty cell is None."""

    # The line or row, counted from 1, and the same in words, as in "enemies.csv, line 4".
    number: int
    place: str
    cells: tuple[str | None, ...]


@dataclass(frozen=True)
class RawTable:
    """A CSV file, a sheet or a table on a page, before its headings are looked for."""

    # That of its sheet, or the heading above it on a page. A CSV file has none.
    title: str
    rows: tuple[RawRow, ...]
    # Whether `1.125` is a decimal unless other cells prove otherwise.
    trusts_point: bool = True


@dataclass(frozen=True)
class Grid:
    """A table as text, in the one form that CSV files and workbooks are both read into."""

    header: tuple[str, ...]
    # Each as long as the header.
    rows: tuple[Row, ...]
    # Where the header stands.
    place: str = ""
    # Each with its place. A faulty row is not among `rows`.
    problems: tuple[str, ...] = ()


def too_many_cells(name: str) -> LimitError:
    """The refusal of a spreadsheet that is too large."""
    return LimitError(f"{name} has more than the limit of {MAX_VALUES:,} cells. Split it.")


def padded(cells: tuple[str | None, ...], width: int) -> tuple[str | None, ...]:
    """The cells, with empty ones after them up to the width."""
    return cells + (None,) * (width - len(cells))


class TableLayout(NamedTuple):
    """Where a table stands among the rows of its file."""

    # The rows above the header.
    titles: list[RawRow]
    header: RawRow
    # Each as long as the header.
    body: list[RawRow]
    # The rows with too many or too few cells, each with what to do about it.
    uneven: list[tuple[RawRow, str]]
    numerals: Numerals

    def plain_column(self, index: int) -> tuple[list[str | None], dict[int, str]]:
        """A column's cells with numbers written one way, and by row what is wrong with any that stay as typed."""
        cells = [row.cells[index] for row in self.body]
        mark = self.numerals.column_mark(list(filter(None, cells)))
        faults = {}
        for row, cell in enumerate(cells):
            try:
                check_undamaged(cell or "")
                cells[row] = cell and plain_number(cell, mark)
            except ValueError as problem:
                faults[row] = str(problem)
        return cells, faults

    def counts_rows(self, index: int) -> bool:
        """pandas writes its row numbers as a first column with no name."""
        numbers = [str(number) for number in range(len(self.body))]
        return index == 0 and not self.header.cells[0] and [row.cells[0] for row in self.body] == numbers


def filled(row: RawRow) -> list[str]:
    """A row's cells that are not empty."""
    return [cell for cell in row.cells if cell]


def _is_comment(row: RawRow) -> bool:
    return len(filled(row)) == 1 and filled(row)[0].startswith(("# ", "//"))


def _has_numbers(row: RawRow) -> bool:
    return any(map(_NUMBER.fullmatch, filled(row)))


def _header_index(rows: Sequence[RawRow]) -> int | None:
    """Which row names the columns: the first that is not a title.

    A title has one cell, or fewer than a row of words below it that has numbers below that.
    """
    wide = [index for index, row in enumerate(rows) if len(filled(row)) > 1]
    for index, below in zip(wide, [*wide[1:], None], strict=False):
        if below is None or _has_numbers(rows[below]) or not any(map(_has_numbers, rows[below:])):
            return index
        if len(filled(rows[below])) <= len(filled(rows[index])):
            return index
    return None


def _split_even(header: RawRow, body: Sequence[RawRow]) -> tuple[list[RawRow], list[tuple[RawRow, str]]]:
    """The rows that fit the header, and the others. A cell too many or too few would shift the rest of its row."""
    width = len(header.cells)
    named = max(index for index, heading in enumerate(header.cells) if heading) + 1
    lengths = Counter(len(row.cells) for row in body)
    usual = max(lengths, key=lengths.__getitem__, default=0)
    even = []
    uneven = []
    for row in body:
        length = len(row.cells)
        # Some programs end every row but the header with a delimiter.
        if named <= length <= width or (length == usual > named and not any(row.cells[named:])):
            even.append(row._replace(cells=padded(row.cells, width)))
        else:
            fix = "Put a cell that has a comma in quotes." if length > named else "Add the empty ones too."
            uneven.append((row, f"This row has {counted(length, 'cell')} for {named} columns. {fix}"))
    return even, uneven


def layout_of(table: RawTable) -> TableLayout | None:
    """Finds the table among titles, comments and empty rows. None if no row has two cells."""
    rows = [row for row in table.rows if filled(row) and not _is_comment(row)]
    start = _header_index(rows)
    if start is None:
        return None
    header = rows[start]
    # A long table may repeat its header.
    body, uneven = _split_even(header, [row for row in rows[start + 1 :] if row.cells != header.cells])
    numerals = Numerals.of([cell for row in body for cell in filled(row)], trusts_point=table.trusts_point)
    return TableLayout(rows[:start], header, body, uneven, numerals)


def _named_columns(layout: TableLayout, problems: list[str]) -> list[int]:
    """The index of each column that has a name. One with cells and no name, or with another's, is a problem."""
    place = layout.header.place
    kept: dict[str, int] = {}
    for index, name in enumerate(layout.header.cells):
        first_cell = next(filter(None, (row.cells[index] for row in layout.body)), None)
        if name and kept.setdefault(loose(name), index) != index:
            problems.append(f"{place}: Two columns are called `{name}`. Rename one.")
        elif not name and first_cell and not layout.counts_rows(index):
            problems.append(
                f"{place}: Column {index + 1} has `{first_cell[:40]}` in it, and no name. "
                "Name every column, all in one row."
            )
    return list(kept.values())


def grid_of(table: RawTable) -> Grid | None:
    """The whole table, of which every column must be sound. None if no row has two cells."""
    layout = layout_of(table)
    if layout is None:
        return None
    problems = [f"{row.place}: {message}" for row, message in layout.uneven]
    indexes = _named_columns(layout, problems)
    names = [one_line(str(layout.header.cells[index])) for index in indexes]
    columns = [layout.plain_column(index) for index in indexes]
    rows = []
    for at, row in enumerate(layout.body):
        faults = [
            f"{row.place}, column {name}: {by_row[at]}"
            for name, (_, by_row) in zip(names, columns, strict=True)
            if at in by_row
        ]
        problems += faults
        if not faults:
            rows.append((row.place, tuple(cells[at] for cells, _ in columns)))
    return Grid(tuple(names), tuple(rows), layout.header.place, tuple(problems))


def _delimiter(text: str) -> str:
    """The sign that splits the most rows alike. A comma comes last, since it may be a decimal mark."""

    def evenness(sign: str) -> int:
        try:
            rows = list(islice(csv.reader(io.StringIO(text), delimiter=sign, skipinitialspace=True), 200))
        except csv.Error:
            return 0
        widths = [len(row) for row in rows if len(row) > 1]
        return len(widths) + max(Counter(widths).values(), default=0)

    return max("\t;|,", key=evenness) if evenness(",") or re.search("[\t;|]", text) else ","


def read_csv(path: Path, *, encoding: str | None = None, assumed_encoding: str | None = None) -> RawTable:
    """The rows of a CSV file, whatever stands between its cells. The keywords are those of `read_text`."""
    fix = advice(
        python='Save it again as "CSV UTF-8", or name its code page with `encoding=`.',
        screen='Save it again as "CSV UTF-8".',
    )
    text = read_text(path, encoding=encoding, assumed_encoding=assumed_encoding, fix=fix)
    # Excel lets a first line such as `sep=;` name the delimiter.
    declared = re.match(r'(?i)"?sep=(.)"?[^\w\n]*(?=\n)', text)
    if declared:
        delimiter = declared[1]
        text = text[declared.end() :]
    else:
        delimiter = _delimiter(text)
    if text.count(delimiter) + text.count("\n") > MAX_VALUES:
        raise too_many_cells(path.name)
    # Spaces after a closing quote are the only slack: a quote left open would swallow rows.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|\n|\Z)', '"', text)
    rows: list[RawRow] = []
    line = 1
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for cells in reader:
            rows.append(RawRow(line, f"{path.name}, line {line}", tuple(map(cleaned, cells))))
            line = reader.line_num + 1
    except (csv.Error, ValueError) as problem:
        raise RulesetError(
            f"{path.name}, line {line}: This is not valid CSV ({problem}). Look for a quote that is not closed."
        ) from None
    return RawTable("", tuple(rows), trusts_point=delimiter == ",")


def no_table_in(path: Path) -> RulesetError:
    """The refusal of a file in which no row has two cells."""
    between = (
        ", with commas, semicolons or tabs between them"
        if path.suffix.lower() in (".csv", ".tsv", ".txt")
        else ""
    )
    return RulesetError(f"{path.name} has no table. It needs a row that names two columns or more{between}.")
