"""A pack's characters, as enemies and as named builds.

The engine has one kind for both, and a scenario decides on which side a character stands.
"""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from pydantic import ValidationError

from rpglab.arguments import is_number
from rpglab.formula.parse import parse_or_none
from rpglab.schema.models.characters import Character
from rpglab.schema.models.entities import MODIFIER_KINDS
from rpglab.schema.readers.packs.actions import PLAIN_ATTACK_ID, name_and_description
from rpglab.schema.readers.packs.battle import LeftOutError, bound_stats, whole_number
from rpglab.schema.readers.packs.entries import Pack, PackEntry, listed_values
from rpglab.schema.readers.packs.sheets import spell_keys
from rpglab.schema.readers.packs.stat_sources import can_be_stat
from rpglab.schema.readers.shapes import validation_problems
from rpglab.text import fold, loose

# A hidden stat by which a cost is multiplied. It is 0 for enemies, who pay nothing.
PAYS_COSTS = "pays_costs"
# The battle numbers that a character's file may state, with what each is where it does not.
_OWN_NUMBERS = {"health": 1, "attack": 0, "defence": 0, "point": 1}


def action_ids(entry: PackEntry) -> list[str]:
    """A character's `Actions`, which are a list or one text with commas."""
    names = (name.strip() for text in listed_values(entry.get("actions")) for name in str(text).split(","))
    return [name for name in names if name]


def _has_sheet(entry: PackEntry) -> bool:
    return any(entry.get(key) is not None for key in ("archetype", "stats", "traits"))


def _sheet_choices(pack: Pack, entry: PackEntry) -> dict[str, Any]:
    """Its `Stats` and `Traits`."""
    keys = {"stats": "stats", "traits": "modifiers"}
    typed_as = {keys[loose(typed)]: typed for typed in entry.body.value if loose(typed) in keys}
    typed_as = {key: typed for key, typed in typed_as.items() if entry.get(loose(typed))}
    choices, faults = spell_keys(pack, ("enemies", entry.identifier), entry, typed_as)
    try:
        character = Character.model_validate(choices)
    except ValidationError as error:
        faults += validation_problems(error)
    if faults:
        raise LeftOutError(f"has faulty `Stats` or `Traits` ({faults[0][1]})")
    for stat in (*character.stats, *(modifier.stat for modifier in character.modifiers)):
        if not can_be_stat(stat):
            raise LeftOutError(f"names `{stat}`, and no stat can have that id here")
    amounts = [getattr(trait, key) for trait in character.modifiers for key in (*MODIFIER_KINDS, "when")]
    for text in filter(None, (*character.stats.values(), *amounts)):
        if parse_or_none(text) is None:
            raise LeftOutError(f"has the broken formula `{text[:80]}`")
    return choices


def _is_within_bounds(stat: dict[str, Any], number: int) -> bool:
    is_too_low = is_number(stat.get("min")) and number < stat["min"]
    return not (is_too_low or (is_number(stat.get("max")) and number > stat["max"]))


def _own_numbers(pack: Pack, entry: PackEntry) -> dict[str, int]:
    """The battle numbers that count as its file states them: all where it has no sheet, and else the unbound ones."""
    stats = pack.section("stats")
    bound = bound_stats(stats)
    numbers = {}
    for key, least in _OWN_NUMBERS.items():
        if key in bound and _has_sheet(entry):
            continue
        number = max(least, whole_number(entry.get(key), key.title(), least))
        if key in bound and not _is_within_bounds(stats[bound[key]], number):
            raise LeftOutError(f"has the `{key.title()}` {number}, beyond the bounds of `{bound[key]}`")
        if key in bound:
            numbers[bound[key]] = number
        elif number != least:
            pack.remarks.skip(f"a character's `{key.title()}`, since no stat binds it", entry.body.file)
    return numbers


def _class_of(pack: Pack, entry: PackEntry) -> dict[str, str]:
    typed = entry.get("archetype")
    if typed is None:
        return {}
    found = pack.entries["archetype"].get(fold(str(typed)))
    if found is None:
        raise LeftOutError(f"has the unknown `Archetype` `{str(typed)[:80]}`")
    return {"path": found.identifier}


def _character(pack: Pack, entry: PackEntry) -> dict[str, Any]:
    level = max(1, whole_number(entry.get("level"), "Level", 1))
    top = pack.data["settings"]["max_level"]
    if level > top:
        raise LeftOutError(f"is above the top level, {top}")
    character = (
        name_and_description(entry) | _class_of(pack, entry) | {"level": level} | _sheet_choices(pack, entry)
    )
    numbers = _own_numbers(pack, entry)
    if numbers:
        character["stats"] = numbers
    reward = level * whole_number(entry.get("exp"), "Exp", 0)
    return character | {"experience": reward} if reward > 0 else character


def add_characters(pack: Pack) -> None:
    """Adds each character to `enemies`, as yet without its actions."""
    for entry in pack.of_kind("character"):
        try:
            character = _character(pack, entry)
        except LeftOutError as reason:
            pack.remarks.skip(f"the character `{entry.identifier}`, which {reason}", entry.body.file)
        else:
            pack.data["enemies"][entry.identifier] = character


def _give_actions(pack: Pack, entry: PackEntry, character: dict[str, Any]) -> dict[str, int]:
    """Gives a character its abilities. Returns how often each of its moves stands in its list."""
    abilities = pack.section("abilities")
    ids = {fold(name): name for name in abilities}
    weights: dict[str, int] = {}
    for typed in action_ids(entry):
        name = ids.get(fold(typed))
        if name is None and fold(typed) != PLAIN_ATTACK_ID:
            character.setdefault("unmodelled", []).append(typed)
            pack.remarks.skip(f"the action `{typed}`, which is not in the folder", entry.body.file)
            continue
        if name and name not in character.setdefault("abilities", []):
            character["abilities"].append(name)
        if name is None or "move" in abilities[name]:
            weights[name or "attack"] = weights.get(name or "attack", 0) + 1
    return weights


def _let_off_costs(pack: Pack, enemy: dict[str, Any]) -> None:
    for name in enemy.get("abilities", ()):
        cost = pack.data["abilities"][name].get("cost", {})
        for stat, points in cost.items():
            cost[stat] = f"{points} * {PAYS_COSTS}" if is_number(points) else points
            pack.data["stats"].setdefault(PAYS_COSTS, {"default": 1, "hidden": True, "better": "neither"})
            enemy.setdefault("stats", {})[PAYS_COSTS] = 0


def class_names(data: Mapping[str, Any]) -> set[str]:
    """All that a ruleset's classes can be called, in the loose spelling. No named build may be called the same."""
    names = []
    for identifier, entry in (data.get("classes") or {}).items():
        shown = str((entry or {}).get("name", identifier))
        translated = [texts.get(shown, shown) for texts in (data.get("locales") or {}).values() if texts]
        names += [identifier, identifier.rpartition("/")[2], shown, *translated]
    return {loose(str(name)) for name in names}


def take_sides(pack: Pack) -> None:
    """Completes the enemies. One that gives nothing when it falls may be a hero, and is a named build too."""
    taken = class_names(pack.data)
    for name, enemy in pack.section("enemies").items():
        entry = pack.entries["character"][fold(name)]
        weights = _give_actions(pack, entry, enemy)
        if not ("experience" in enemy or entry.get("loot") or loose(name) in taken):
            pack.data["builds"][name] = deepcopy(enemy)
            pack.places["builds", name] = entry.body.place
        # An enemy draws among its own actions, useful or not, and learns none from its class.
        enemy["tactics"] = {"weights": weights or {"attack": 1}, "blind": True}
        _let_off_costs(pack, enemy)
