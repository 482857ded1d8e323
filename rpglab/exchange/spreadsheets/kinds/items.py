"""Gear, with a row for each item: its price, its slot, and what it changes."""

from __future__ import annotations

from rpglab.exchange.spreadsheets.headings import as_formula_name, split_list
from rpglab.exchange.spreadsheets.kinds.effects import (
    EFFECT_ROLES,
    free_stat_amounts,
    leave_out_prose,
    read_modifiers,
)
from rpglab.exchange.spreadsheets.kinds.links import read_known_links
from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn, Role, TableKind
from rpglab.text import fold


def _read_prices(source: MappedTable, names: list[str]) -> None:
    # A dash is no price, and not a price of 0.
    cells = source.texts("price")
    for row, (name, price) in enumerate(zip(names, source.numbers("price"), strict=True)):
        if isinstance(price, str) or (price or 0) < 0:
            source.refuse(
                row, source.roles["price"], f"`{cells[row]}` is not a price. Write a number from 0 up."
            )
        elif price is not None and cells[row]:
            source.into.claim(("items", name, "price"), price)


def _read_slots(source: MappedTable, names: list[str]) -> None:
    into = source.into
    known = {fold(item.get("slot") or "") for item in into.entries("items").values()}
    for name, cell in zip(names, source.texts("slot"), strict=True):
        if not cell:
            continue
        slot = as_formula_name(cell)
        into.claim(("items", name, "slot"), slot)
        if into.had("settings", "slots", slot) or not (slot in known or into.get("settings", "slots", slot)):
            into.put(("settings", "slots", slot), 1)
    if any(not into.get("items", name, "slot") for name in names):
        source.notes.append("An item with no `slot` can be worn beside any others.")


def _read_columns(source: MappedTable, names: list[str]) -> list[NumberColumn]:
    """Gives the items their values, and returns the columns that stand for stats."""
    into = source.into
    level = source.table.meaning_one_of("level")
    if level in source.free_columns():
        source.leave_out(
            level, "an item has no level. To bar low levels from one, give it a `requires` by hand"
        )
    others = [] if into.is_new else into.entries("items").values()
    values = {fold(name) for item in others for name in item.get("values") or ()}

    def is_change(column: NumberColumn) -> bool:
        stands_for_stat = column.is_stat or into.is_new or into.stat_like(column.source.heading)
        return bool(stands_for_stat) and column.id not in values

    found = source.rest(percents=True, is_needed=lambda column: is_change(column) or column.id in values)
    changes = []
    for column in source.matched_by_meaning(found):
        if column.id not in values and (column.is_stat or into.is_new):
            changes.append(column)
            continue
        source.says(column.source, "the item's value", column.id)
        if column.id not in values:
            message = f"`{column.source.title}` is no stat of this ruleset, so it changes nothing."
            into.warnings.add_at(source.table.place, f"{message} If it is one, `rename` it.")
        into.claim_each("items", names, ("values", column.id), column.values)
    return changes


def _apply(source: MappedTable) -> None:
    into = source.into
    names = source.ids("items", source.key, repeats="stat" in source.roles)
    _read_prices(source, names)
    _read_slots(source, names)
    source.write_texts("items", names, "name", "description")
    for name, tags in zip(names, source.texts("tags"), strict=True):
        if tags:
            into.claim(("items", name, "tags"), split_list(tags))
    for name, classes in zip(names, read_known_links(source, "class", "classes"), strict=True):
        if classes:
            into.claim(("items", name, "classes"), classes)
    free_stat_amounts(source)
    leave_out_prose(source)
    modifiers = read_modifiers(source, _read_columns(source, names))
    by_item: dict[str, list[object]] = {name: [] for name in names}
    for name, own in zip(names, modifiers, strict=True):
        by_item[name] += own
    for name, all_own in by_item.items():
        # A price list with no effects in it leaves the items' own as they are.
        if any(modifiers):
            into.claim(("items", name, "modifiers"), all_own or None)
        if into.is_alone:
            into.put(("builds", name), {"name": into.get("items", name, "name"), "gear": [name]})


ITEMS = TableKind(
    noun="items",
    keys=("item", "name", "id"),
    key_becomes="the item",
    roles={
        "name": Role("the item's `name`", "words", ("name", "item")),
        "price": Role("the item's price", meanings=("price", "cost", "money")),
        "slot": Role("the item's slot", "words"),
        "description": Role("the item's `description`"),
        "tags": Role("the item's `tags`", "words", ("tags", "type")),
        "class": Role("the classes that may equip it", "words"),
        **EFFECT_ROLES,
        "stat": Role(EFFECT_ROLES["stat"].becomes, "words"),
    },
    apply=_apply,
    rank=3,
)
