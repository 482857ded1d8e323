"""What a card or an item changes: by a column for each stat, by `effect`, or by `stat` and `add`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rpglab.engine import ALL_ACTIONS, CHOSEN
from rpglab.errors import suggest
from rpglab.exchange.spreadsheets.headings import as_formula_name, as_id
from rpglab.exchange.spreadsheets.mapping import HOLDS_WORDS, MappedTable, NumberColumn, Role
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.formula.notation import plain_signs
from rpglab.schema.models.fields import read_number

EFFECT_ROLES = {
    "stat": Role("the stat that it changes"),
    "add": Role("by how much"),
    "effect": Role("what it changes"),
    # A plain `type` column is more often the kind of card.
    "bonus_type": Role("the `type` of its modifiers"),
    "when": Role("when its modifiers count"),
}

_SIZE = r"(?:\d+(?:[.,/]\d+)?[¼-¾]?|[¼-¾])"
_AMOUNT = rf"[+-] ?{_SIZE}(?: ?%)?"
# `×2 damage` or `damage x2`. The sign `×` has become `*` by the time that it is read.
_FACTOR = re.compile(
    rf"(?i)[x*×] ?(?P<first>{_SIZE}) (?:to )?(?P<after>.+)|(?P<before>.+?):?(?: x| ?[*×]) ?(?P<last>{_SIZE})"
)
# `+1 agility` and `+1 to agility`, or `agility +1` and `agility: +1`.
_EFFECT = re.compile(rf"(?P<first>{_AMOUNT}) (?:to )?(?P<after>.+)|(?P<before>.+?):? ?(?P<last>{_AMOUNT})")


def signed_number(text: str) -> int | float | None:
    """As `read_number`, but a space may follow the sign."""
    return read_number(re.sub(r"(?<=[+\-−–]) ", "", text))


def number_in(source: MappedTable, row: int, column: SourceColumn, text: str | None) -> int | float:
    """The number in a cell or a part of one. Anything else is refused, and counts as 0."""
    try:
        number = signed_number(text or "")
        if number is not None and row not in column.faults:
            return number
        message = (
            f"`{text[:60]}` is not a number. Write one." if text else "This cell needs a number. Write one."
        )
    except ValueError as problem:
        message = str(problem)
    source.refuse(row, column, message)
    return 0


def _stat(source: MappedTable, row: int, column: SourceColumn, typed: str) -> str:
    """The id of the stat that is changed. A new ruleset gains it, and any other must have it."""
    into = source.into
    if as_id(typed) in (ALL_ACTIONS, CHOSEN):
        return as_id(typed)
    found = into.stat_like(typed)
    if not found and into.is_new:
        into.add_stat(as_formula_name(typed), typed)
    elif not found:
        fix = suggest(typed, [*into.entries("stats"), *into.entries("actions")]) or " This ruleset has none."
        source.refuse(row, column, f"There is no stat `{typed[:60]}`.{fix}")
    return found or as_formula_name(typed)


def _is_percentage(source: MappedTable, stat: str) -> bool:
    """`+10%` on a stat such as `Crit %` is ten points more, and not a tenth more."""
    return "%" in str(source.into.get("stats", stat, "name"))


def _change(
    source: MappedTable, row: int, column: SourceColumn, stat: str, amount: str | None
) -> dict[str, Any]:
    is_share = bool(amount and amount.endswith("%") and not _is_percentage(source, stat))
    number = number_in(source, row, column, amount and amount.rstrip("% "))
    return {"stat": stat, "percent" if is_share else "add": number}


def _parts(cell: str) -> list[tuple[str, re.Match[str] | None]]:
    """Each part of a cell such as `+0.5 agility, -0.5 strength, ×2 speed`, with how it reads."""
    parts = (part.strip()[:200] for part in re.split(r"[;|\n、]|,(?!\d)", plain_signs(cell)))
    return [(part, _EFFECT.fullmatch(part) or _FACTOR.fullmatch(part)) for part in parts if part]


def _effects(source: MappedTable, row: int, cell: str) -> Iterator[dict[str, Any]]:
    column = source.roles["effect"]
    for text, found in _parts(cell):
        if not found:
            fix = "Write it like `+0.5 agility, -0.5 strength`, or call the column `description`."
            source.refuse(row, column, f"`{text[:60]}` is not an effect. {fix}")
            continue
        stat = _stat(source, row, column, found["after"] or found["before"])
        amount = found["first"] or found["last"]
        if found.re is _EFFECT:
            yield _change(source, row, column, stat, amount)
        else:
            yield {"stat": stat, "multiply": number_in(source, row, column, amount)}


def leave_out_prose(source: MappedTable) -> None:
    """An `effect` column that mostly tells in sentences what something does has no numbers to give."""
    cells = list(filter(None, source.texts("effect")))
    readable = sum(all(found for _, found in _parts(cell)) for cell in cells)
    if 2 * readable < len(cells):
        reason = f"{HOLDS_WORDS}, and not changes such as `+1 agility`. To keep them, call it `Description`"
        source.leave_out(source.roles["effect"], reason)


def _stat_of_column(source: MappedTable, column: NumberColumn) -> str:
    """A new stat's id has its unit in it, as `range_ft` has."""
    if column.is_stat:
        return column.id
    if not source.into.is_new:
        return _stat(source, 0, column.source, column.label)
    stat = column.id if "%" in column.label else as_formula_name(column.label)
    source.into.add_stat(stat, column.label)
    return stat


def _column_changes(source: MappedTable, column: NumberColumn) -> list[dict[str, Any] | None]:
    """For each row, the modifier that a column named after a stat gives."""
    stat = _stat_of_column(source, column)
    counts_points = "%" in column.source.heading or _is_percentage(source, stat)
    are_shares = [not counts_points and "%" in (cell or "") for cell in column.source.cells]
    filled_are_shares = [is_share for is_share, value in zip(are_shares, column.values, strict=True) if value]
    if not any(filled_are_shares):
        becomes = "added to"
    elif all(filled_are_shares):
        becomes = "a percentage on"
    else:
        becomes = "a change to"
    source.says(column.source, f"{becomes} {'the' if column.is_stat else 'the new'} stat", stat)
    if not source.into.find("stats", stat) and not column.is_stat:
        source.leave_out(column.source, "the ruleset has no such stat")
    return [
        {"stat": stat, "percent" if is_share else "add": value} if value else None
        for is_share, value in zip(are_shares, column.values, strict=True)
    ]


def free_stat_amounts(source: MappedTable) -> None:
    """With no `stat` column, one called `Bonus` is a column of numbers like any other."""
    if "add" in source.roles and not any(source.texts("stat")):
        del source.uses[source.roles.pop("add")]


def read_modifiers(source: MappedTable, columns: list[NumberColumn]) -> list[list[dict[str, Any]]]:
    """For each row, all that it changes. `columns` are those that stand for stats."""
    stats, amounts, effects = map(source.texts, ("stat", "add", "effect"))
    shared = {"type": source.texts("bonus_type"), "when": source.texts("when")}
    by_column = [_column_changes(source, column) for column in columns]
    rows = []
    for row, (stat, amount, effect) in enumerate(zip(stats, amounts, effects, strict=True)):
        found = list(_effects(source, row, effect)) if effect else []
        found += filter(None, (changes[row] for changes in by_column))
        if stat:
            column = source.roles.get("add", source.roles["stat"])
            found.append(_change(source, row, column, _stat(source, row, source.roles["stat"], stat), amount))
        elif amount:
            source.refuse(
                row, source.roles["stat"], f"This cell needs the stat that changes by {amount}. Write one."
            )
        of_row = {key: cells[row] for key, cells in shared.items() if cells[row]}
        rows.append([{**modifier, **of_row} for modifier in found])
    return rows
