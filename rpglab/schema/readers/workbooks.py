"""The sheets of an .xlsx workbook, each as a grid."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from rpglab.errors import Error, LimitError, RulesetError
from rpglab.schema.readers.cells import UNWORKED, cleaned
from rpglab.schema.readers.files import read_bytes
from rpglab.schema.readers.grids import Grid, Row, grid_of, too_many_cells
from rpglab.schema.readers.nodes import MAX_VALUES

MAX_UNPACKED_BYTES = 50_000_000


def _text(cell: Any, formula: Any) -> str | None:
    value = cell.value
    if value is None:
        # A formula that gives empty text is stored as text.
        return UNWORKED if formula.data_type == "f" and cell.data_type == "n" else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cleaned(str(value))
    is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    # Excel shows 15 digits, and the rest is noise.
    text = np.format_float_positional(float(f"{value * (100 if is_percent else 1):.15g}"), trim="-")
    # A fourth decimal keeps 1.125 from being taken for thousands.
    return text + ("%" if is_percent else "0" if re.search(r"\.\d{3}$", text) else "")


def _sheets(raw: bytes, name: str) -> dict[str, tuple[bool, list[Row]]]:
    from openpyxl import load_workbook

    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV."
        )
    values, formulas = (
        load_workbook(io.BytesIO(raw), read_only=True, data_only=only, keep_links=False)
        for only in (True, False)
    )
    sheets, count = {}, 0
    sheet: Any
    typed: Any
    for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        # The size that a file states can be wrong.
        sheet.reset_dimensions()
        typed.reset_dimensions()
        rows = []
        for number, (cells, typed_cells) in enumerate(zip(sheet.rows, typed.rows, strict=True), 1):
            if (count := count + len(cells)) > MAX_VALUES or number > 4 * MAX_VALUES:
                raise too_many_cells(name)
            if any(texts := tuple(map(_text, cells, typed_cells))):
                rows.append((f"{name}, sheet {sheet.title}, row {number}", texts))
        width = max((len(cells) for _, cells in rows), default=0)
        if width * len(rows) > MAX_VALUES:
            raise too_many_cells(name)
        padded = [(place, (*cells, *[None] * (width - len(cells)))) for place, cells in rows]
        sheets[sheet.title] = sheet.sheet_state == "visible", padded
    return sheets


def read_workbook(path: Path, *, hidden: bool = False) -> dict[str, Grid | None]:
    """Each sheet that is not empty, by title. A sheet with no table in it is None."""
    raw = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which hold no values
            sheets = _sheets(raw, path.name)
    except Error:
        raise
    except Exception:  # a damaged file fails in the zip, XML or sheet reader, each in ways of its own
        raise RulesetError(
            f"{path.name} is not an .xlsx workbook, or is damaged, or has a password. Save it again as .xlsx or CSV."
        ) from None
    return {title: grid_of(rows) for title, (shown, rows) in sheets.items() if rows and (shown or hidden)}
