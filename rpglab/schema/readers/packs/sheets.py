"""A pack's stats, classes, items and slots, in a ruleset's terms."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from rpglab.arguments import is_number
from rpglab.errors import did_you_mean
from rpglab.schema.readers.layers import RULES, located
from rpglab.schema.readers.packs.entries import Pack, PackEntry, listed_values
from rpglab.schema.readers.packs.formulas import as_thresholds, with_rand
from rpglab.schema.readers.shapes import DataFault, KeyPath, Speller
from rpglab.text import fold, joined, loose

# The top level of a class that names none.
_TOP_LEVEL = 99
_SECTIONS = {"stat": "stats", "archetype": "classes", "item": "items"}
_ITEM_KEYS = {"equip": "slot", "archetypes": "classes"}
# What only the game itself needs: pictures and menus. An item's `Cost` is read apart.
_GAME_KEYS = ("id", "kind", "sprite", "icon", "cost", "itemtype", "itemaction", "verb")
# The engine's other names for the battle numbers.
_BINDS = {
    "hp": "health",
    "atk": "attack",
    "def": "defence",
    "defense": "defence",
    "ap": "point",
    "points": "point",
}


def spell_keys(
    pack: Pack, path: KeyPath, entry: PackEntry, typed_as: dict[str, str]
) -> tuple[dict[str, Any], list[DataFault]]:
    """Some keys of an entry in the ruleset's spelling, and their faults. The line of each is noted.

    `typed_as` has the entry's own key for each of the ruleset's that is wanted.
    """
    values = {key: with_rand(entry.body.value[typed].plain()) for key, typed in typed_as.items()}
    speller = Speller()
    spelt = speller.spell(values, RULES.child(path[0]).child(path[1]), path)
    for key_path, inside in speller.typed_at.items():
        typed_path = (*(typed_as[str(key)] for key in inside[:1]), *inside[1:])
        pack.places[key_path] = entry.body.at(typed_path).place
    return spelt, speller.problems


def _add_entry(pack: Pack, section: str, entry: PackEntry) -> None:
    """Adds an entry, without the keys that a ruleset lacks."""
    shape = RULES.child(section).child(entry.identifier)
    typed_as = {}
    for typed, placed in entry.body.value.items():
        key = _ITEM_KEYS.get(loose(typed), typed) if section == "items" else typed
        # An editor writes out the fields that it leaves empty.
        is_unset = placed.value in (None, "") or (loose(key) == "maxlevel" and placed.value == 0)
        if shape.key(key) and not is_unset:
            typed_as[key] = typed
        elif not shape.key(key) and loose(key) not in _GAME_KEYS:
            hint = did_you_mean(key, shape.keys()).strip()
            pack.remarks.skip(f"the key `{typed}` ({hint})" if hint else f"the key `{typed}`", placed.file)
    spelt, faults = spell_keys(pack, (section, entry.identifier), entry, typed_as)
    pack.remarks.problems += [located(pack.places, *fault) for fault in faults]
    pack.data[section][entry.identifier] = spelt


def _fit_stats(pack: Pack) -> None:
    for stat in pack.section("stats").values():
        if isinstance(stat.get("binds"), str):
            stat["binds"] = _BINDS.get(fold(stat["binds"]), fold(stat["binds"]))
        # The engine applies `Max` last, so it wins over a higher `Min`.
        if is_number(stat.get("min")) and is_number(stat.get("max")):
            stat["min"] = min(stat["min"], stat["max"])


def _add_prices(pack: Pack) -> None:
    for entry in pack.of_kind("item"):
        cost = entry.get("cost")
        # An editor writes 0 for an item that is not for sale.
        if is_number(cost) and cost > 0:
            pack.data["items"][entry.identifier].setdefault("price", cost)
        elif cost:
            pack.remarks.skip(f"the `Cost` of `{entry.identifier}`, which is no price", entry.body.file)


def _fit_slots(pack: Pack) -> None:
    """Slots that accept the same types are one slot that holds several items."""
    names: dict[frozenset[str], str] = {}
    sizes: dict[str, int] = defaultdict(int)
    for entry in pack.of_kind("equipslot"):
        accepted = listed_values(entry.get("accepts")) or [entry.identifier]
        sizes[names.setdefault(frozenset(fold(str(kind)) for kind in accepted), entry.identifier)] += 1
    if not sizes:
        return
    pack.data["settings"]["slots"] = dict(sizes)
    for name, item in pack.section("items").items():
        kind = item.get("slot")
        if not isinstance(kind, str):
            continue
        fitting = [slot for types, slot in names.items() if fold(kind) in types]
        fitting = fitting or [slot for slot in sizes if fold(slot) == fold(kind)]
        item["slot"] = fitting[0] if fitting else kind
        if len(fitting) != 1:
            message = (
                f"`{kind}` fits {joined(fitting)}. Here it goes only in {fitting[0]}."
                if fitting
                else f"No slot accepts `{kind}`. Here any number of these can be worn."
            )
            pack.remarks.warnings.append(located(pack.places, ("items", name, "slot"), message))


def _fit_levels(pack: Pack) -> None:
    classes = pack.section("classes").values()
    caps = (str(entry.get("max_level")) for entry in classes)
    top = max([_TOP_LEVEL, *(int(cap) for cap in caps if re.fullmatch(r"\d{1,9}", cap))])
    pack.data["settings"]["max_level"] = top
    if top > _TOP_LEVEL:
        for entry in classes:
            entry.setdefault("max_level", _TOP_LEVEL)
    for entry in (pack.data["settings"], *classes):
        if "exp_curve" in entry:
            entry["exp_curve"] = as_thresholds(pack, entry["exp_curve"])


def add_sheet_entries(pack: Pack) -> None:
    """Adds the stats, classes and items, with the settings that follow from them."""
    for kind, section in _SECTIONS.items():
        for entry in pack.of_kind(kind):
            _add_entry(pack, section, entry)
    _fit_stats(pack)
    _add_prices(pack)
    _fit_slots(pack)
    pack.data["settings"] |= {"round": True, "lenient": True}
    _fit_levels(pack)
