"""How much experience each level takes: a table of its own, or a column of a class table."""

from __future__ import annotations

from itertools import accumulate, pairwise

from rpglab.errors import RulesetError
from rpglab.exchange.spreadsheets.headings import as_formula_name
from rpglab.exchange.spreadsheets.kinds.levels import read_levels
from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn, TableKind
from rpglab.formula.notation import spelt

# The id of the table that holds a whole game's curve.
EXPERIENCE_TABLE = "experience_table"


def _curve_column(columns: list[NumberColumn]) -> NumberColumn | None:
    by_meaning = (
        each for meant in ("experience", "to_next") for each in columns if each.source.meaning == meant
    )
    return next(by_meaning, None)


def _totals(column: NumberColumn, rows: list[int], levels: list[range]) -> list[float]:
    """The total for each level from 1. Raises ValueError, with the reason, for a column that gives none."""
    if [levels[row] for row in rows] != [range(level, level + 1) for level in range(1, len(rows) + 1)]:
        raise ValueError("it needs a row for each level from 1")
    is_to_next = column.source.meaning == "to_next"
    # Nothing comes after the last level, and nothing is needed for the first.
    cells = [column.values[row] for row in (rows[:-1] if is_to_next else rows[1:])]
    amounts = [cell for cell in cells if isinstance(cell, int | float)]
    if len(amounts) < len(cells):
        raise ValueError("it needs a number for each level")
    if not is_to_next and column.values[rows[0]]:
        raise ValueError("a total starts at 0. If this is what the next level takes, call it `To next`")
    totals = [0, *(accumulate(amounts) if is_to_next else amounts)]
    if any(later <= earlier for earlier, later in pairwise(totals)):
        raise ValueError("the total must rise with each level")
    return totals


def _curve_table(totals: list[float]) -> dict[str, object]:
    return {"columns": ["level", "total"], "rows": [list(row) for row in enumerate(totals, 1)]}


def set_class_curve(
    source: MappedTable,
    name: str,
    table: str,
    columns: list[NumberColumn],
    rows: list[int],
    levels: list[range],
) -> None:
    """Makes a class level by the column of experience in its table, if it has one."""
    into = source.into
    column = _curve_column(columns)
    if column is None:
        return
    try:
        totals = _totals(column, rows, levels)
    except ValueError as reason:
        message = f"`{column.source.title}` does not say when `{name}` gains a level, since {reason}."
        into.warnings.add_at(source.table.place, message)
        return
    curve = f"{table}.{spelt(column.id)}(level)"
    if column.source.meaning == "to_next":
        own_table = as_formula_name(f"{name} experience")
        into.claim(("tables", own_table), {"match": "step", **_curve_table(totals)})
        curve = f"{own_table}(level)"
    into.claim(("classes", name, "exp_curve"), curve)
    source.says(column.source, "the class's experience curve, and the stat", column.id)


def _apply(source: MappedTable) -> None:
    into = source.into
    levels = read_levels(source, source.key)
    has_one = len(source.free_columns()) == 1
    columns = source.rest(is_needed=lambda column: has_one or bool(_curve_column([column])))
    column = _curve_column(columns) or (columns[0] if len(columns) == 1 else None)
    if column is None:
        raise RulesetError(
            f"{source.table.place}: No one column is the experience. Call it `Experience` if it is the total for "
            "each level, or `To next` if it is what the next level takes; or choose it with `columns`."
        )
    for other in columns:
        source.leave_out(other.source, f"the experience is in `{column.source.title}`")
    is_to_next = column.source.meaning == "to_next"
    source.says(
        column.source, "what the next level takes" if is_to_next else "the total that each level takes"
    )
    if not all(levels):
        return
    try:
        totals = _totals(column, sorted(range(len(levels)), key=lambda row: levels[row][0]), levels)
    except ValueError as reason:
        raise RulesetError(
            f"{source.table.place}: `{column.source.title}` is not an experience curve, since {reason}."
        ) from None
    into.claim(("tables", EXPERIENCE_TABLE), _curve_table(totals))
    into.claim(("settings", "exp_curve"), f"{EXPERIENCE_TABLE}(level)")
    if into.is_alone:
        into.put(("settings", "leveling"), "all")
        into.put(("stats", "total_experience"), {"formula": f"{EXPERIENCE_TABLE}(level)"})
    if into.is_new:
        into.top_level = len(totals)
    own_curves = [name for name, entry in into.entries("classes").items() if entry.get("exp_curve")]
    if own_curves:
        source.notes.append(f"Classes with an `exp_curve` of their own keep it, such as `{own_curves[0]}`.")


EXPERIENCE = TableKind(
    noun="an experience table", keys=("level",), key_becomes="the level", roles={}, apply=_apply, rank=1
)
