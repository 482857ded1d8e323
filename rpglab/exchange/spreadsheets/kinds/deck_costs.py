"""The cost column of a deck: numbers, formulas, and a cost for each rank."""

from __future__ import annotations

import math
import re
from collections.abc import Container, Sequence
from contextlib import suppress

from rpglab.engine import RANK, reference
from rpglab.exchange.spreadsheets.kinds.effects import signed_number
from rpglab.exchange.spreadsheets.mapping import MappedTable
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.exchange.spreadsheets.values import CellValue
from rpglab.formula.parse import parse_or_none
from rpglab.schema.readers.cells import is_dash
from rpglab.schema.readers.rank_costs import fraction_doubt, typed_costs

_FRACTION = re.compile(r"\+?(\d+)/(\d+)")
# A cell `1,2` has become this by the time that it is read.
_DECIMAL = re.compile(r"[+-]?\d+\.[1-9]\d*")


def _is_formula(source: MappedTable, text: str) -> bool:
    """Words such as `varies` parse too, so a formula must read something that is known."""
    into = source.into
    formula = parse_or_none(text)
    return formula is not None and any(
        name.id == RANK
        or name.id.startswith("has.")
        or name.id in into.entries("stats")
        or reference(into.compiled, name.id)
        for name in formula.names
    )


def _rank_cost(source: MappedTable, text: str) -> CellValue:
    number = 0 if is_dash(text) else signed_number(text)
    if number is not None:
        return number
    if not text:
        raise ValueError("This cell needs a number. Write one.")
    if not _is_formula(source, text):
        raise ValueError(f"`{text[:60]}` is not a number. Write one, or one for each rank, as in `1, 2, 4`.")
    return text


def _separators(cells: Sequence[str | None]) -> set[str]:
    """What stands between the ranks anywhere in a column."""
    found = set()
    for cell in filter(None, cells):
        with suppress(ValueError):
            found.add(typed_costs(cell).separator)
    return found


def _cost(source: MappedTable, cell: str, separators: Container[str]) -> CellValue | list[CellValue]:
    if "/" in separators and _FRACTION.fullmatch(cell):
        raise ValueError(fraction_doubt(cell))
    if "," in separators and _DECIMAL.fullmatch(cell):
        raise ValueError(
            f"`{cell}` could be a decimal or two ranks, since other cells have a bare comma between ranks. "
            "Put a space after each comma that stands between ranks."
        )
    costs = [_rank_cost(source, part) for part in typed_costs(cell).parts or [""]]
    return costs if len(costs) > 1 else costs[0]


def _warn_of_odd_fraction(source: MappedTable, row: int, cell: str) -> None:
    """Nobody writes a half as `2/4`, or 2 as `2/1`. It is still the number that it always was."""
    found = _FRACTION.fullmatch(cell)
    if found and (math.gcd(int(found[1]), int(found[2])) > 1 or int(found[2]) == 1):
        source.into.warnings.add_at(
            source.places[row],
            f"The cost `{cell}` is read as a fraction. For two ranks, write `{found[1]}, {found[2]}`.",
        )


def read_costs(
    source: MappedTable, column: SourceColumn, names: list[str]
) -> dict[str, CellValue | list[CellValue]]:
    """Each card's cost, by id. `names` has the card of each row."""
    cells = column.cells
    separators = _separators(cells)
    costs: dict[str, CellValue | list[CellValue]] = {}
    for row, (name, cell) in enumerate(zip(names, cells, strict=True)):
        if not cell and name in costs:
            continue
        try:
            cost = _cost(source, cell or "", separators)
            _warn_of_odd_fraction(source, row, cell or "")
        except ValueError as problem:
            source.refuse(row, column, str(problem))
            cost = 0
        # Where a card has one row, a second has been refused already.
        if costs.setdefault(name, cost) != cost and "stat" in source.roles:
            source.refuse(row, column, f"`{name}` costs {costs[name]} above. Keep one cost.")
    return costs
