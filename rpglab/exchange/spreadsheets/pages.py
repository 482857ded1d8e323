"""Which tables of a Markdown page are those of classes, each with its name and its part of the page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rpglab.exchange.class_pages.pages import classes_on
from rpglab.exchange.spreadsheets.guessing import guess_kind
from rpglab.exchange.spreadsheets.headings import meaning
from rpglab.exchange.spreadsheets.kinds.levels import levels_in
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.remarks import Remarks
from rpglab.exchange.spreadsheets.tables import SourceTable, with_columns_chosen
from rpglab.schema.readers.grids import RawTable
from rpglab.schema.readers.markdown import MarkdownPage
from rpglab.text import counted, first_of_many, loose

# A table as its file has it, and as columns if it has any.
TableInFile = tuple[RawTable, SourceTable | None]


def _with_plain_level(table: SourceTable) -> SourceTable:
    """A page may call the first column `Witch Level`. Only a table that lists features is surely a class's."""
    first = table.columns[0]
    ends_in_level = meaning(first.heading.rpartition(" ")[2]) == "level"
    if ends_in_level and table.meaning_one_of("features") and not table.meaning_one_of("level"):
        return table.with_column_replaced(first, replace(first, heading="Level"))
    return table


def _levels(table: SourceTable, options: ImportOptions) -> list[range]:
    """Those of each row, if the table may be that of one class from its first level on. Otherwise none."""
    column = table.meaning_one_of("level")
    if (
        not column
        or table.meaning_one_of("class")
        or (options.kind or guess_kind(table, options)) != "class_table"
    ):
        return []
    levels = sorted(filter(None, map(levels_in, column.cells)), key=lambda covered: covered[0])
    return levels if levels and levels[0][0] == 1 else []


def _class_tables(tables: Sequence[SourceTable | None], options: ImportOptions) -> tuple[list[int], bool]:
    """The places of the class tables among a page's, and whether they list features."""
    chosen = {at: with_columns_chosen(table, options) for at, table in enumerate(tables) if table}
    levels = {at: found for at, table in chosen.items() if (found := _levels(table, options))}
    listing = [at for at in levels if chosen[at].meaning_one_of("features")]
    # A subclass's table has only the levels at which it gains something.
    whole = [at for at in listing if all(above[-1] + 1 >= row[0] for above, row in pairwise(levels[at]))]
    if listing:
        return whole or listing, True
    return (list(levels) if len(levels) == 1 else []), False


def _left_out(page: MarkdownPage, others: list[RawTable], names: list[str]) -> str:
    # A class's table of two columns, such as "Core Witch Traits", is read as lines of its page.
    unread = [
        raw
        for raw in others
        if len(raw.rows[0].cells) != 2 or not any(loose(name) in loose(raw.title) for name in names if name)
    ]
    if not unread:
        return ""
    titles = first_of_many(list(dict.fromkeys(raw.title or f"line {raw.rows[0].number}" for raw in unread)))
    return (
        f"{page.file_name} is read as a class's page, which leaves out {counted(len(unread), 'other table')}: "
        f"{titles}. To import one, name its heading as the `sheet`."
    )


def tables_of_page(
    page: MarkdownPage, tables: Sequence[SourceTable | None], options: ImportOptions, warnings: Remarks
) -> list[TableInFile]:
    """Those of a page's `tables` that are to be read. A class's table gets the class's name as its title."""
    if options.layout:
        return list(zip(page.tables, tables, strict=True))
    tables = [_with_plain_level(table) if table and table.columns else table for table in tables]
    places, has_features = _class_tables(tables, options)
    classes = dict(zip(places, classes_on(page, [page.tables[at] for at in places]), strict=True))
    found: list[TableInFile] = []
    for at, (raw, table) in enumerate(zip(page.tables, tables, strict=True)):
        if table and at in classes:
            own = classes[at]
            found.append((raw, replace(table, title=own.name, page=own if own.has_text else None)))
        else:
            found.append((raw, table))
    # Mere tables under headings are as the sheets of a workbook. So is a table that is asked for by name.
    has_text = any(not passage.depth for passage in page.passages)
    if options.sheet is not None or not (has_features and has_text):
        return found
    others = [raw for at, raw in enumerate(page.tables) if at not in classes]
    if warning := _left_out(page, others, [each.name for each in classes.values()]):
        warnings.add(warning)
    return [found[at] for at in places]
