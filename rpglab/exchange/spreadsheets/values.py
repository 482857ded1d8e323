"""The cells of a column as numbers, rolls or formulas."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from rpglab.engine import cell_node
from rpglab.errors import Error
from rpglab.formula.notation import plain_signs
from rpglab.formula.parse import parse_or_none
from rpglab.formula.tree import Op, Text
from rpglab.schema.models.fields import is_random, read_number
from rpglab.schema.readers.cells import Numerals, is_dash, plain_number
from rpglab.text import fold

# A number, or the text of a roll or a formula.
CellValue: TypeAlias = int | float | str

_TRUTHS = {"yes": 1, "true": 1, "no": 0, "false": 0, "none": 0}
# What programs write for a cell that has no value.
_BLANKS = ("n/a", "nan", "null", "\\n")
# Any other name that stands alone in a cell is more likely a word than a formula.
_LONE_NAMES = ("level", "classlevel", "health_left", "foe.health_left")
_SIGNED = r"[+-]?[\d.,]{1,30}"
_WITH_UNIT = re.compile(
    rf"(?P<number>{_SIGNED}) ?(?P<unit>[%$€£¥₽]|[^\W\d_]{{1,12}}\.?)|(?P<sign>[$€£¥₽])(?P<sum>{_SIGNED})"
)
_THOUSANDS = re.compile(r"([+-]?\d{1,9}(?:[.,]\d{1,2})?)[kKк]")
_RANGE = re.compile(r"(\d{1,9}) ?(?:-|~|〜|to) ?(\d{1,9})")
_WITH_BRACKETS = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_SHORTHAND = re.compile(rf"{_THOUSANDS.pattern}|{_RANGE.pattern}|\d+ ?\([^()]+\)")


class ReadCells(NamedTuple):
    """A column's cells as values. An empty or unreadable one is None."""

    values: list[CellValue | None]
    # The unit that the numbers share, if any.
    unit: str
    # The rows whose cells are no values, and how many cells surely are.
    unreadable: list[int]
    sure: int
    # The first row with a cell such as `3-6` or `2k`, whose reading the designer should see.
    shorthand: int | None = None

    @property
    def is_numbers(self) -> bool:
        """Whether it is a column of numbers, which may have some slips in it, rather than one of words."""
        return self.sure >= max(1, len(self.unreadable))


def is_blank(cell: str | None) -> bool:
    return not cell or fold(cell) in _BLANKS


def _tidy(number: float) -> int | float:
    return int(number) if float(number).is_integer() else number


def _range_as_roll(low: int, high: int) -> CellValue | None:
    """`1d4+2` for 3 to 6. As dice it can stand in a table, where `rand` cannot."""
    if low >= high:
        return low if low == high else None
    return f"1d{high - low + 1}{low - 1:+}".removesuffix("+0")


def _plain_value(cell: str) -> CellValue | None:
    """A number or a roll, in any of the ways that tables write one."""
    plain = plain_signs(cell)
    number = read_number(cell)
    if number is not None:
        return _tidy(number)
    if found := _THOUSANDS.fullmatch(plain):
        return _tidy(round(1000 * float(found[1].replace(",", ".")), 6))
    if found := _RANGE.fullmatch(plain):
        return _range_as_roll(int(found[1]), int(found[2]))
    found = _WITH_BRACKETS.fullmatch(plain)
    # A stat block gives a mean with its dice, as in `7 (2d6)`. What stands first counts.
    if found and any(map(is_random, found.groups())) and None not in map(read_number_or_roll, found.groups()):
        return read_number_or_roll(found[1])
    return None if isinstance(cell_node(cell), Text) else plain.lower()


def read_number_or_roll(cell: str) -> CellValue | None:
    """A cell as a number or a roll, or None if it is words."""
    if is_dash(cell) or fold(cell) in _TRUTHS:
        return _TRUTHS.get(fold(cell), 0)
    try:
        return _plain_value(cell)
    except (Error, ValueError):
        return None


def _formula(cell: str, names: Container[str]) -> str | None:
    """`and/or` parses too, so a formula must read something that is known."""
    formula = parse_or_none(cell)
    if formula is None:
        return None
    reads_known = any(name.id.partition(".")[0] in names for name in formula.names)
    is_formula = isinstance(formula.tree, Op) or fold(cell) in _LONE_NAMES
    return cell if reads_known and is_formula else None


def split_unit(cell: str) -> tuple[str, str] | None:
    """The digits and the unit in `+10 ft.`, `15%` or `$1,500`."""
    found = _WITH_UNIT.fullmatch(plain_signs(cell))
    return (found["number"] or found["sum"], found["unit"] or found["sign"]) if found else None


def _before_units(cells: Sequence[str]) -> dict[str, CellValue | None]:
    """The number in each cell that has a unit. `1,752 G` is read by what the others prove, as a bare number is."""
    digits = {cell: split[0] for cell in cells if (split := split_unit(cell))}
    texts = list(digits.values())
    mark = Numerals.of(texts, trusts_point=True).column_mark(texts)
    numbers: dict[str, CellValue | None] = {}
    for cell, text in digits.items():
        with suppress(ValueError):
            numbers[cell] = read_number_or_roll(plain_number(text, mark))
    return numbers


def _shared_unit(cells: Sequence[str], values: dict[str, CellValue | None]) -> str:
    """The unit that a column's numbers have, if they have only one."""
    others = [cell for cell in cells if values[cell] is None]
    units = [split[1] for split in map(split_unit, others) if split]
    # Beside 30, a `10%` could mean anything. And one `7thSon` among words is a word.
    has_bare = any(values.values())
    is_usual = len(units) > 1 or len(units) == len(others)
    return units[0] if len(set(map(fold, units))) == 1 and is_usual and not has_bare else ""


def read_cells(
    cells: Sequence[str | None], *, names: Container[str] = (), percents: bool = False
) -> ReadCells:
    """Reads a column.

    Args:
        cells: Its cells.
        names: Those that a formula may read. With none, a formula is words.
        percents: Whether any cell may be a percentage, whatever the others are.
    """
    texts = [cell for cell in cells if cell and not is_blank(cell)]
    values = {cell: read_number_or_roll(cell) for cell in set(texts)}
    unit = _shared_unit(texts, values)
    others = [cell for cell, value in values.items() if value is None]
    with_units = _before_units(others)
    for cell in others:
        if cell in with_units and (unit or (percents and cell.endswith("%"))):
            values[cell] = with_units[cell]
        elif names:
            values[cell] = _formula(cell, names)
    unreadable = [row for row, cell in enumerate(cells) if cell in values and values[cell] is None]
    # Dashes and `none` stand in columns of words too.
    sure = sum(
        values[cell] is not None and not (unreadable and (is_dash(cell) or fold(cell) in _TRUTHS))
        for cell in texts
    )
    short = {
        cell
        for cell, value in values.items()
        if value is not None and _SHORTHAND.fullmatch(plain_signs(cell))
    }
    shorthand = next((row for row, cell in enumerate(cells) if cell in short), None)
    return ReadCells([values.get(cell or "") for cell in cells], unit, unreadable, sure, shorthand)


def with_unit(heading: str, unit: str) -> str:
    """`Speed (ft.)`, unless the heading names the unit already."""
    ends_in_unit = re.search(rf"(?i)(?<![^\W\d]){re.escape(unit)}\)?$", heading)
    is_said = ends_in_unit or (unit == "%" and "%" in heading)
    return f"{heading} ({unit})" if unit and not is_said else heading
