"""The cells of a spreadsheet as plain text, with numbers written one way whatever the author's country."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rpglab.formula.notation import plain_signs

# Stands for a formula whose result a workbook does not hold.
UNWORKED = "#UNWORKED"

_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u061c\ufeff"))
# A number with signs between its thousands, and perhaps decimals: `14 000`, `1.234,5`.
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<gap>[,. '\u066c])\d{3}(?:(?P=gap)\d{3})*)"
    r"(?:(?!(?P=gap))(?P<mark>[.,])(?P<part>\d+))?"
)
# A number whose one sign could mark thousands or decimals: `1,125`.
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"[+-]?\d*([.,])\d+")
# What a spreadsheet makes of `1/2` or `1-4`.
_MONTHS = "jan|feb|mar|apr|may|aug|янв|фев|мар|апр|авг"
_DATE = re.compile(rf"(?i)\d\d?[-. ]+(?:{_MONTHS})\.?|(?:{_MONTHS})[-. ]\d\d|\d{{4}}-\d\d-\d\d 00:00:00")
# What a spreadsheet shows for a formula that failed, or in a column that is too narrow.
_FAILED = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NUM!|NULL!|REF!|VALUE!|#+)")

# A large table has the same few texts over and over.
_remembered = lru_cache(maxsize=4096)


def is_dash(cell: str) -> bool:
    """Whether a cell holds only a dash, as tables write "none"."""
    return plain_signs(cell).strip() in ("-", "--", "---", "―", "‒", "ー")


def is_date(cell: str) -> bool:
    """Whether a cell is a date, as a spreadsheet may also have made of `1/2` or `1-4`."""
    return bool(_DATE.fullmatch(cell))


@_remembered
def cleaned(cell: str) -> str | None:
    """Without stray spaces, invisible marks, or the guards that keep a spreadsheet from working a cell out."""
    text = re.sub(r"[^\S\n]+", " ", cell.translate(_INVISIBLE)).strip()
    guarded = re.fullmatch(r'="([^"]*)"|\'(\s*[=+\-@].*|[\d.,/]+)|[“„«]([^“”«»]*)[“”»]', text, re.DOTALL)
    return (guarded[guarded.lastindex or 0].strip() if guarded else text) or None


@_remembered
def check_undamaged(cell: str) -> None:
    """Raises ValueError for a cell whose value a spreadsheet program has lost."""
    if is_date(cell):
        raise ValueError(
            f"`{cell}` is a date. Spreadsheets turn `1/2` and `1-4` into dates: "
            "format the column as text, and type it again."
        )
    if cell == UNWORKED:
        raise ValueError(
            "This formula has no saved result. Open the file in a spreadsheet program, and save it."
        )
    if _FAILED.fullmatch(cell):
        raise ValueError(f"The spreadsheet could not work this cell out (`{cell}`). Mend it there.")


def _decimal_mark(plain: str) -> str | None:
    """What a number proves the decimal mark to be."""
    if _DOUBTFUL.fullmatch(plain):
        return None
    if found := _GROUPED.fullmatch(plain):
        return found["mark"] or {",": ".", ".": ","}.get(found["gap"])
    found = _DECIMAL.fullmatch(plain)
    return found[1] if found else None


@dataclass(frozen=True)
class Numerals:
    """How one file writes numbers. `1,200` and `1.200` are read by what its other cells prove."""

    # The decimal marks that its cells prove.
    marks: frozenset[str]
    # Whether a point is a decimal mark unless the file proves otherwise.
    trusts_point: bool

    @classmethod
    def of(cls, cells: Sequence[str], *, trusts_point: bool) -> Numerals:
        """The way of writing that all of a file's cells show."""
        marks = (_decimal_mark(plain_signs(cell)) for cell in set(cells))
        return cls(frozenset(filter(None, marks)), trusts_point)

    def column_mark(self, cells: Sequence[str]) -> str | None:
        """A column's decimal mark, by its own cells or else by the file's. None if they leave a doubt."""
        plain = [plain_signs(cell) for cell in set(cells)]
        marks = set(filter(None, map(_decimal_mark, plain))) or self.marks
        if len(marks) == 1:
            return next(iter(marks))
        doubtful = list(filter(None, map(_DOUBTFUL.fullmatch, plain)))
        signs = {found[1] for found in doubtful}
        if signs == {"."} and self.trusts_point:
            return "."
        # No number format shows 900 with no decimals and 2.7 as `2,700`.
        is_padded = any(found[0].endswith("0") for found in doubtful)
        if len(signs) == 1 and is_padded and any(cell.lstrip("+-").isdecimal() for cell in plain):
            return "," if signs == {"."} else "."
        return None


@_remembered
def plain_number(cell: str, mark: str | None) -> str:
    """The cell with no thousands signs and with a decimal point, if it is a number."""
    plain = plain_signs(cell)
    if doubtful := _DOUBTFUL.fullmatch(plain):
        thousands = plain.replace(doubtful[1], "")
        decimals = plain.replace(",", ".")
        if mark is None:
            raise ValueError(
                f"`{cell}` could be thousands or decimals. Write {thousands}, or {plain}0 with a fourth decimal."
            )
        return decimals if doubtful[1] == mark else thousands
    if found := _GROUPED.fullmatch(plain):
        return found["whole"].replace(found["gap"], "") + (f".{found['part']}" if found["part"] else "")
    return plain.replace(",", ".") if _DECIMAL.fullmatch(plain) else cell
