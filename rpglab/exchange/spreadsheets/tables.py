"""A table as named columns, after the options have skipped and renamed what they name."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rpglab.exchange.class_pages.pages import ClassPage
from rpglab.exchange.spreadsheets.headings import meaning
from rpglab.exchange.spreadsheets.options import ImportOptions, row_numbers
from rpglab.exchange.spreadsheets.values import ReadCells, read_cells
from rpglab.schema.readers.cells import is_date
from rpglab.schema.readers.grids import RawRow, RawTable, TableLayout, filled, layout_of
from rpglab.text import fold, loose, one_line

# What spreadsheet programs call a sheet that nobody has named, less its number.
_UNNAMED_SHEETS = "sheet result лист tabelle feuil feuille hoja planilha folha foglio arkusz シート ورقة"


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """A column of a table. Its faults matter only if it is used."""

    # As `rename` left it, and as the file has it. Either may be empty.
    heading: str
    typed_heading: str
    # Counted from 1. A column that a layout has made has 0.
    number: int
    cells: Sequence[str | None]
    # Where each cell stands, as in "enemies.csv, line 4".
    places: Sequence[str]
    # By row, why a cell cannot be read.
    faults: dict[int, str] = field(default_factory=dict)
    # The title above its heading, as `Growths` may stand above `HP`.
    group: str = ""

    @property
    def meaning(self) -> str:
        return meaning(self.heading)

    @property
    def title(self) -> str:
        """What messages call it, which is what the designer sees in the file."""
        return self.typed_heading or str(self.number)

    @property
    def is_unique(self) -> bool:
        """Whether every row has a cell of its own."""
        return len({fold(cell) for cell in self.cells if cell}) == len(self.cells)

    def read(self, *, names: Container[str] = (), percents: bool = False) -> ReadCells:
        """Its cells as values, as `read_cells` gives them. A damaged cell stands for a number, unless it is a date."""
        cells = [None if row in self.faults else cell for row, cell in enumerate(self.cells)]
        read = read_cells(cells, names=names, percents=percents)
        lost = sum(not is_date(self.cells[row] or "") for row in self.faults)
        return read._replace(sure=read.sure + lost)

    def of_rows(self, rows: Sequence[int | None], places: Sequence[str]) -> SourceColumn:
        """These of its cells, in this order. None gives an empty cell, at the place that `places` has for it."""
        return replace(
            self,
            cells=[None if row is None else self.cells[row] for row in rows],
            places=[places[at] if row is None else self.places[row] for at, row in enumerate(rows)],
            faults={at: self.faults[row] for at, row in enumerate(rows) if row in self.faults},
        )


@dataclass(frozen=True)
class SourceTable:
    """One table of a file, with what was set aside on the way to it."""

    path: Path
    # That of its sheet. A CSV file has none.
    title: str
    # Where its headings stand, and each row.
    place: str
    places: Sequence[str]
    columns: tuple[SourceColumn, ...]
    # Each with the reason.
    unused: tuple[tuple[SourceColumn, str], ...] = ()
    # Each with its place. They stop an import, unless the whole table is left out.
    problems: tuple[tuple[str, str], ...] = ()
    warnings: tuple[tuple[str, str], ...] = ()
    # Whether other tables of its file are read too.
    has_siblings: bool = False
    # If it is a class's table on a page, what the page says of that class.
    page: ClassPage | None = None

    @property
    def label(self) -> str:
        return f"{self.path.name}, {self.title}" if self.title else self.path.name

    @property
    def own_name(self) -> str:
        """Its sheet's title, or its file's name if nobody has named the sheet."""
        is_named = self.title and loose(self.title).rstrip("0123456789") not in _UNNAMED_SHEETS.split()
        return self.title if is_named else self.path.stem

    def unqualified(self, name: str) -> str:
        """An option may put this table's file, sheet or label before a column, as in `enemies.csv: Level`."""
        prefixes = (f"{owner}:" for owner in (self.label, self.path.name, self.title) if owner)
        prefix = next((each for each in prefixes if name.lower().startswith(each.lower())), "")
        is_heading = any(column.typed_heading == name for column in self.columns)
        return name if is_heading else name[len(prefix) :].strip()

    def named(self, name: str) -> list[SourceColumn]:
        """The columns that an option means by a heading, new or old, or else by a number."""
        name = self.unqualified(name)
        by_heading = [
            column
            for column in self.columns
            if loose(name) in (loose(column.heading), loose(column.typed_heading))
        ]
        return by_heading or [column for column in self.columns if name.lstrip("#") == str(column.number)]

    def meaning_one_of(self, *meanings: str) -> SourceColumn | None:
        """The column with the first of these meanings that any has."""
        return next(
            (column for meant in meanings for column in self.columns if column.meaning == meant), None
        )

    def without_rows(self, rows: Iterable[int]) -> SourceTable:
        dropped = set(rows)
        kept = [row for row in range(len(self.places)) if row not in dropped]
        places = [self.places[row] for row in kept]
        columns = tuple(column.of_rows(kept, places) for column in self.columns) if dropped else self.columns
        return replace(self, places=places, columns=columns)

    def without_columns(self, dropped: Collection[SourceColumn], reason: str) -> SourceTable:
        """The table with these columns among its `unused`."""
        return replace(
            self,
            columns=tuple(column for column in self.columns if column not in dropped),
            unused=(*self.unused, *((column, reason) for column in dropped)),
        )

    def with_column_replaced(self, old: SourceColumn, new: SourceColumn) -> SourceTable:
        return replace(self, columns=tuple(new if column is old else column for column in self.columns))


def _group_titles(layout: TableLayout) -> list[str]:
    """For each column, the title above it. That of merged cells stands in the first of them only."""
    above = layout.titles[-1].cells if layout.titles else ()
    titles = []
    title = ""
    for index in range(len(layout.header.cells)):
        if index < len(above):
            title = one_line(above[index] or "") or title
        titles.append(title)
    return titles


def _columns(layout: TableLayout, places: list[str]) -> Iterable[SourceColumn]:
    groups = _group_titles(layout)
    above = layout.titles[-1] if layout.titles else None
    for index, typed in enumerate(layout.header.cells):
        cells, faults = layout.plain_column(index)
        if not (typed or any(cells)) or layout.counts_rows(index):
            continue
        # Where headings take two rows, one that is merged over both stands in the upper.
        if not typed and above and len(filled(above)) > 1 and index < len(above.cells):
            typed = above.cells[index]
        heading = one_line(typed or "")
        yield SourceColumn(heading, heading, index + 1, cells, places, faults, groups[index])


def is_named_row(row: RawRow, name: str) -> bool:
    """Whether an entry of `skip_rows` means this row, by its number or by what one of its cells says."""
    numbers = row_numbers(name)
    return row.number in numbers if numbers is not None else fold(name) in map(fold, filled(row))


def source_table(raw: RawTable, path: Path, options: ImportOptions) -> SourceTable | None:
    """The table in a sheet, without the rows that the options skip. None if no row has two cells."""
    rows = tuple(row for row in raw.rows if not any(is_named_row(row, name) for name in options.skip_rows))
    layout = layout_of(replace(raw, rows=rows))
    if layout is None:
        return None
    warnings = []
    word = filled(layout.body[-1])[0] if len(layout.body) > 1 else ""
    if meaning(word) == "total":
        warnings.append((layout.body[-1].place, f"The row `{word}` is left out."))
        layout = layout._replace(body=layout.body[:-1])
    problems = []
    for row, message in layout.uneven:
        if len(row.cells) == 1:
            warnings.append((row.place, f"The row `{filled(row)[0][:60]}` has one cell, and is left out."))
        else:
            problems.append((row.place, f"{message} Or leave the row out with `skip_rows`."))
    places = [row.place for row in layout.body]
    columns = tuple(_columns(layout, places))
    return SourceTable(
        path, raw.title, layout.header.place, places, columns, (), tuple(problems), tuple(warnings)
    )


def with_columns_chosen(
    table: SourceTable, options: ImportOptions, *, only_made: bool = False
) -> SourceTable:
    """The table after `rename` and `skip`. With `only_made`, they act just on the columns that a layout has made."""

    def named(name: str) -> list[SourceColumn]:
        # In a long table, stats often go by number too.
        is_stat = options.layout == "long" and table.unqualified(name).isdecimal()
        return [column for column in table.named(name) if not (column.number and (only_made or is_stat))]

    new_headings = {column: new for old, new in options.rename.items() for column in named(old)}
    renamed = (replace(column, heading=new_headings.get(column, column.heading)) for column in table.columns)
    table = replace(table, columns=tuple(renamed))
    skipped = dict.fromkeys(column for name in options.skip for column in named(name))
    return table.without_columns(skipped, "`skip` names it")
