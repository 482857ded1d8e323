"""What an import would do, for the designer to look over and correct."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rpglab.engine import Ruleset
from rpglab.exchange.spreadsheets.importing import ImportKeywords, work_out
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.telling import change_lines, heading_line, preview_rows


class ColumnPreview(NamedTuple):
    # As the import's options name it: by its table, and by its heading or else its number.
    name: str
    heading: str
    first_cell: str
    is_used: bool
    becomes: str


class TablePreview(NamedTuple):
    title: str
    sentence: str
    columns: tuple[ColumnPreview, ...]
    # The headings that have a meaning of their own in its kind.
    roles: tuple[str, ...]


class ImportPreview(NamedTuple):
    tables: tuple[TablePreview, ...]
    problems: tuple[str, ...]
    warnings: tuple[str, ...]
    # What it would change, and what it leaves to do.
    remarks: tuple[str, ...]


def import_preview(
    rules: Ruleset, files: Sequence[Path], keywords: ImportKeywords, is_new: bool
) -> ImportPreview:
    outcome = work_out(files, **(keywords | {"into": None if is_new else rules}))
    tables = []
    for found, mapped in outcome.tables:
        rows = preview_rows(found, mapped)
        headings = [heading for _, heading, *_ in rows]
        columns = []
        for number, heading, cell, is_used, becomes in rows:
            name = heading if heading and headings.count(heading) == 1 else f"#{number}"
            columns.append(
                ColumnPreview(f"{found.table.label}: {name}", heading or name, cell, is_used, becomes)
            )
        roles = tuple(KINDS[found.kind].roles) if found.kind else ()
        tables.append(TablePreview(found.table.title, heading_line(found, mapped), tuple(columns), roles))
    remarks = (*change_lines(outcome), *outcome.closing_notes)
    return ImportPreview(tuple(tables), tuple(outcome.problems), tuple(outcome.warnings), remarks)
