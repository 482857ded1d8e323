"""The sheets of an .xlsx workbook, each as a grid."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rpglab.errors import Error, LimitError, RulesetError
from rpglab.schema.readers.cells import UNWORKED, cleaned
from rpglab.schema.readers.files import read_bytes
from rpglab.schema.readers.grids import Grid, Row, grid_of, padded, too_many_cells
from rpglab.schema.readers.nodes import MAX_VALUES

MAX_UNPACKED_BYTES = 50_000_000


class _Worksheet(NamedTuple):
    """A sheet's rows that are not empty, all of one length, before a table is looked for in them."""

    is_visible: bool
    rows: list[Row]


def _cell_text(cell: Any, formula: Any) -> str | None:
    """A cell as a CSV file would hold it. `formula` is the same cell as it was typed."""
    value = cell.value
    if value is None:
        # A formula that gives empty text is stored as text.
        return UNWORKED if formula.data_type == "f" and cell.data_type == "n" else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cleaned(str(value))
    is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    # Excel shows 15 digits, and the rest is noise.
    text = np.format_float_positional(float(f"{value * (100 if is_percent else 1):.15g}"), trim="-")
    if is_percent:
        return f"{text}%"
    # A fourth decimal keeps 1.125 from being taken for thousands.
    return f"{text}0" if re.search(r"\.\d{3}$", text) else text


def _read_sheets(raw: bytes, name: str) -> dict[str, _Worksheet]:
    from openpyxl import load_workbook  # only here, since it is slow to import

    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV."
        )
    # openpyxl gives either results or formulas, and it takes both to tell an empty cell from a lost result.
    values = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(raw), read_only=True, data_only=False, keep_links=False)
    sheets = {}
    cell_count = 0
    sheet: Any
    typed: Any
    for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        # The size that a file states can be wrong.
        sheet.reset_dimensions()
        typed.reset_dimensions()
        rows = []
        for number, (cells, typed_cells) in enumerate(zip(sheet.rows, typed.rows, strict=True), 1):
            cell_count += len(cells)
            if cell_count > MAX_VALUES or number > 4 * MAX_VALUES:
                raise too_many_cells(name)
            texts = tuple(map(_cell_text, cells, typed_cells))
            if any(texts):
                rows.append((f"{name}, sheet {sheet.title}, row {number}", texts))
        width = max((len(cells) for _, cells in rows), default=0)
        if width * len(rows) > MAX_VALUES:
            raise too_many_cells(name)
        even_rows = [(place, padded(cells, width)) for place, cells in rows]
        sheets[sheet.title] = _Worksheet(sheet.sheet_state == "visible", even_rows)
    return sheets


def read_workbook(path: Path, *, hidden: bool = False) -> dict[str, Grid | None]:
    """Each sheet that is not empty, by title. A sheet with no table in it is None."""
    raw = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which hold no values
            sheets = _read_sheets(raw, path.name)
    except Error:
        raise
    except Exception:  # a damaged file fails in the zip, XML or sheet reader, each in ways of its own
        raise RulesetError(
            f"{path.name} is not an .xlsx workbook, or is damaged, or has a password. Save it again as .xlsx or CSV."
        ) from None
    return {
        title: grid_of(sheet.rows)
        for title, sheet in sheets.items()
        if sheet.rows and (sheet.is_visible or hidden)
    }
