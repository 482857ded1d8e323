"""The sheets of an .xlsx or .ods workbook, with their cells as a CSV file would hold them."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rpglab.errors import Error, LimitError, RulesetError
from rpglab.schema.readers.cells import UNWORKED, cleaned
from rpglab.schema.readers.files import read_bytes
from rpglab.schema.readers.grids import RawRow, RawTable, padded, too_many_cells
from rpglab.schema.readers.nodes import MAX_VALUES

MAX_UNPACKED_BYTES = 50_000_000
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods")


class _Worksheet(NamedTuple):
    title: str
    is_visible: bool
    # Each with its number. Empty ones may be among them.
    rows: Iterable[tuple[int, tuple[str | None, ...]]]


def _number_text(value: float, *, is_percent: bool) -> str:
    # Spreadsheets show 15 digits, and the rest is noise.
    text = np.format_float_positional(float(f"{value * (100 if is_percent else 1):.15g}"), trim="-")
    if is_percent:
        return f"{text}%"
    # A fourth decimal keeps 1.125 from being taken for thousands.
    return f"{text}0" if re.search(r"\.\d{3}$", text) else text


def _xlsx_cell(cell: Any, formula: Any) -> str | None:
    """`formula` is the same cell as it was typed."""
    value = cell.value
    if value is None:
        # A formula that gives empty text is stored as text.
        return UNWORKED if formula.data_type == "f" and cell.data_type == "n" else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cleaned(str(value))
    return _number_text(value, is_percent="%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or ""))


def _xlsx_sheets(raw: bytes) -> Iterator[_Worksheet]:
    from openpyxl import load_workbook  # only here, since it is slow to import

    # openpyxl gives either results or formulas, and it takes both to tell an empty cell from a lost result.
    values = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(raw), read_only=True, data_only=False, keep_links=False)
    sheet: Any
    typed: Any
    for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        # The size that a file states can be wrong.
        sheet.reset_dimensions()
        typed.reset_dimensions()
        rows = (tuple(map(_xlsx_cell, *pair)) for pair in zip(sheet.rows, typed.rows, strict=True))
        yield _Worksheet(sheet.title, sheet.sheet_state == "visible", enumerate(rows, 1))


def _ods_attribute(element: Any, name: str) -> str:
    return str(next((value for (_, key), value in element.attributes.items() if key == name), ""))


def _ods_cell(cell: Any) -> str | None:
    from odf.teletype import extractText

    kind = _ods_attribute(cell, "value-type")
    # A cell's comment has paragraphs too, but they are not its direct children.
    shown = "\n".join(extractText(child) for child in cell.childNodes if child.tagName == "text:p")
    if kind in ("float", "currency", "percentage") and not shown.startswith("#"):
        return _number_text(float(_ods_attribute(cell, "value")), is_percent=kind == "percentage")
    if kind == "date":
        return f"{_ods_attribute(cell, 'date-value')[:10]} 00:00:00"
    if kind == "boolean":
        return _ods_attribute(cell, "boolean-value")
    if not kind and not cell.childNodes and _ods_attribute(cell, "formula"):
        return UNWORKED
    return cleaned(shown)


def _ods_cells(row: Any, name: str) -> tuple[str | None, ...]:
    """Equal neighbours are stored once with a count, and so are the thousands of empty cells that end a row."""
    texts: dict[int, str] = {}
    column = 0
    for cell in row.childNodes:
        if cell.tagName not in ("table:table-cell", "table:covered-table-cell"):
            continue
        count = int(_ods_attribute(cell, "number-columns-repeated") or 1)
        text = _ods_cell(cell)
        if text and column + count > MAX_VALUES:
            raise too_many_cells(name)
        if text:
            texts |= dict.fromkeys(range(column, column + count), text)
        column += count
    return tuple(map(texts.get, range(max(texts, default=-1) + 1)))


def _ods_rows(sheet: Any, name: str) -> Iterator[tuple[int, tuple[str | None, ...]]]:
    from odf.table import TableRow

    number = 1
    for row in sheet.getElementsByType(TableRow):
        count = int(_ods_attribute(row, "number-rows-repeated") or 1)
        if cells := _ods_cells(row, name):
            yield from ((each, cells) for each in range(number, number + count))
        number += count


def _ods_sheets(raw: bytes, name: str) -> Iterator[_Worksheet]:
    # Only here, since it is slow to import. Quicker readers give 80% as 0.8.
    from odf.opendocument import load
    from odf.style import TableProperties
    from odf.table import Table

    document = load(io.BytesIO(raw))
    hidden_styles = {
        _ods_attribute(properties.parentNode, "name")
        for properties in document.automaticstyles.getElementsByType(TableProperties)
        if _ods_attribute(properties, "display") == "false"
    }
    for sheet in document.spreadsheet.getElementsByType(Table):
        is_visible = _ods_attribute(sheet, "style-name") not in hidden_styles
        yield _Worksheet(_ods_attribute(sheet, "name"), is_visible, _ods_rows(sheet, name))


def _tables(sheets: Iterable[_Worksheet], name: str) -> Iterator[RawTable]:
    """The sheets that are not empty, each with rows of one length."""
    cell_count = 0
    for sheet in sheets:
        rows = []
        for number, cells in sheet.rows:
            cell_count += len(cells)
            if cell_count > MAX_VALUES or number > 4 * MAX_VALUES:
                raise too_many_cells(name)
            if any(cells):
                rows.append(RawRow(number, f"{name}, sheet {sheet.title}, row {number}", cells))
        width = max((len(row.cells) for row in rows), default=0)
        if width * len(rows) > MAX_VALUES:
            raise too_many_cells(name)
        if rows:
            yield RawTable(sheet.title, tuple(row._replace(cells=padded(row.cells, width)) for row in rows))


def read_workbook(path: Path, *, hidden: bool = False) -> list[RawTable]:
    """Each sheet that is not empty. Hidden ones are read only with `hidden`."""
    raw = read_bytes(path)
    ending = ".ods" if path.suffix.lower() == ".ods" else ".xlsx"
    try:
        unpacked_bytes = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        if unpacked_bytes > MAX_UNPACKED_BYTES:
            raise LimitError(
                f"{path.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which hold no values
            sheets = _ods_sheets(raw, path.name) if ending == ".ods" else _xlsx_sheets(raw)
            return list(_tables((sheet for sheet in sheets if sheet.is_visible or hidden), path.name))
    except Error:
        raise
    except Exception:  # a damaged file fails in the zip, XML or sheet reader, each in ways of its own
        raise RulesetError(
            f"{path.name} is not an {ending} workbook, or is damaged, or has a password. "
            f"Save it again as {ending} or CSV."
        ) from None
