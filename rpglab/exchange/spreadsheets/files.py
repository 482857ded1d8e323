"""The tables in a file, each with its kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rpglab.errors import RulesetError, suggest
from rpglab.exchange.spreadsheets.guessing import doubt_about, guess_kind
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.layouts import laid_out
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.pages import TableInFile, tables_of_page
from rpglab.exchange.spreadsheets.remarks import Remarks
from rpglab.exchange.spreadsheets.rows import with_only_entries
from rpglab.exchange.spreadsheets.tables import SourceTable, is_named_row, source_table, with_columns_chosen
from rpglab.schema.readers.grids import RawTable, no_table_in, read_csv
from rpglab.schema.readers.markdown import read_markdown
from rpglab.schema.readers.workbooks import WORKBOOK_ENDINGS, read_workbook
from rpglab.text import loose

_MARKDOWN_ENDINGS = (".md", ".markdown")
_OTHER_ENDINGS = (".xls", ".numbers", ".xlsb", ".yaml", ".yml", ".json")


@dataclass(frozen=True)
class FoundTable:
    """A table with the id of its kind, or with None and the reason why it is not read."""

    table: SourceTable
    kind: str | None
    doubt: str = ""


def _all_tables(path: Path, options: ImportOptions, warnings: Remarks) -> list[TableInFile]:
    ending = path.suffix.lower()
    if ending in _OTHER_ENDINGS:
        raise RulesetError(
            f"{path.name} cannot be imported. Save a spreadsheet as .xlsx, .ods or .csv, or `load` a ruleset."
        )
    if ending in _MARKDOWN_ENDINGS:
        page = read_markdown(path, encoding=options.encoding)
        return tables_of_page(
            page, [source_table(raw, path, options) for raw in page.tables], options, warnings
        )
    raws: Sequence[RawTable]
    if ending in WORKBOOK_ENDINGS:
        raws = read_workbook(path, hidden=options.sheet is not None)
    elif options.sheet is not None:
        raise RulesetError(f"{path.name} is not a workbook, so it has no sheets. Leave `sheet` out.")
    else:
        raws = [read_csv(path, encoding=options.encoding)]
    return [(raw, source_table(raw, path, options)) for raw in raws]


def _wanted_tables(path: Path, options: ImportOptions, warnings: Remarks) -> list[TableInFile]:
    """All of them, or the `sheet`. On a page, that is the heading above a table or the name of its class."""
    tables = _all_tables(path, options, warnings)
    if options.sheet is None:
        return tables
    exact = [(raw, table) for raw, table in tables if raw.title == options.sheet]
    wanted = exact or [
        (raw, table)
        for raw, table in tables
        if loose(options.sheet) in (loose(raw.title), table and loose(table.title))
    ]
    if not wanted:
        hint = suggest(options.sheet, (raw.title for raw, _ in tables))
        raise RulesetError(f"{path.name} has no sheet `{options.sheet}` with anything in it.{hint}")
    return wanted


def _with_kind(table: SourceTable, options: ImportOptions) -> FoundTable:
    kind = options.kind or guess_kind(table, options)
    if kind is None:
        return FoundTable(table, None, doubt_about(table))
    table = with_only_entries(table, KINDS[kind], options)
    if not table.places and not table.problems:
        return FoundTable(table, None, "There are no rows below these headings. Add some.")
    return FoundTable(table, kind)


def _check_all_found(options: ImportOptions, raws: Sequence[RawTable], tables: Sequence[SourceTable]) -> None:
    """An option that names nothing is a slip, and would otherwise pass unseen."""
    for option, name in options.named_columns():
        if not any(table.named(name) for table in tables):
            headings = (
                column.typed_heading for table in tables for column in table.columns if column.typed_heading
            )
            raise RulesetError(
                f"`{option}` names the column `{name}`, and no table has it.{suggest(name, headings)}"
            )
    for name in options.skip_rows:
        if not any(is_named_row(row, name) for raw in raws for row in raw.rows):
            raise RulesetError(f"`skip_rows` names `{name}`, and no row has that number or such a cell.")


def find_tables(paths: Sequence[Path], options: ImportOptions, warnings: Remarks) -> list[FoundTable]:
    """Every table of the files, in order. `warnings` takes those of the sheets that have none."""
    all_raws: list[RawTable] = []
    # Each table in every state in which an option may name its columns.
    states: list[SourceTable] = []
    found = []
    for path in paths:
        wanted = _wanted_tables(path, options, warnings)
        all_raws += [raw for raw, _ in wanted]
        tables = [table for _, table in wanted]
        if not any(tables):
            raise no_table_in(path)
        for raw, table in wanted:
            if table is None:
                warnings.add(f"{path.name}: The sheet {raw.title} has no table, and is left out.")
                continue
            table = replace(table, has_siblings=sum(map(bool, tables)) > 1)
            chosen = with_columns_chosen(table, options)
            states += [table, chosen]
            if options.layout:
                states.append(laid_out(chosen, options))
                chosen = with_columns_chosen(states[-1], options, only_made=True)
                states.append(chosen)
            found.append(_with_kind(chosen, options))
    _check_all_found(options, all_raws, states)
    if options.name and len(paths) > 1:
        raise RulesetError("`name` names one table, and there are several files. Import that one alone.")
    if options.name and sum(each.kind is not None for each in found) > 1:
        raise RulesetError(
            f"{paths[0].name} has several sheets, each with its own name. Leave `name` out, or choose a `sheet`."
        )
    return found
