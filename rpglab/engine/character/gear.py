"""Gear: what a character starts with, who may equip what, and putting things on and off."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rpglab.engine.character.cards import card_id
from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.results import passes
from rpglab.engine.evaluation.rows import NOTHING, ONE
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers
from rpglab.schema.models.entities import Gear
from rpglab.text import loose


class BroughtItem(NamedTuple):
    """An item that a class or card brings, with how many of it each row wears and carries."""

    bringer: int
    item: str
    worn: Numbers
    carried: Numbers


def slot_of(compiled: CompiledRules, item: str) -> str:
    """An item's slot, in the form in which slots are compared. It is empty for none."""
    return loose(compiled.items[item].entry.slot or "")


def slot_size(compiled: CompiledRules, slot: str) -> int | None:
    """How many items a slot holds, or None for any number."""
    return next((size for name, size in compiled.settings.slots.items() if loose(name) == loose(slot)), None)


def gear_bringers(compiled: CompiledRules, resolved: ResolvedBuild) -> list[EntityId]:
    """The classes that a build starts in, and the cards that it buys."""
    classes = dict.fromkeys(resolved.path[: compiled.classes.start.level])
    cards = [card_id(compiled, taken) for taken in resolved.cards]
    return [*(EntityId("classes", name) for name in classes), *(EntityId("traits", name) for name in cards)]


def brought_items(
    compiled: CompiledRules, bringers: Iterable[tuple[EntityId, Numbers]]
) -> Iterator[BroughtItem]:
    """What classes and cards bring, each to the rows in which its column is 1.

    An item is carried, not worn, if another of them brought one to wear first, or if its slot is full.
    """
    filled: dict[str, Numbers] = defaultdict(lambda: NOTHING)
    # By item, and by what brought it to wear: the rows in which that was the first to do so.
    claims: dict[str, dict[EntityId, Numbers]] = defaultdict(dict)
    for number, (source, is_held) in enumerate(bringers):
        for gear, when in compiled.entity(source).gear:
            if when and not passes(evaluator_at(compiled, ResolvedBuild()), when):
                continue
            worn = NOTHING
            if gear.equipped:
                claimed = claims[gear.name]
                claimed.setdefault(source, NOTHING)
                is_first = is_held * (1 - sum(rows for other, rows in claimed.items() if other != source))
                claimed[source] = np.maximum(claimed[source], is_first)
                slot = slot_of(compiled, gear.name)
                size = slot_size(compiled, slot)
                worn = is_first * (np.minimum(gear.count, size - filled[slot]) if size else gear.count)
                filled[slot] = filled[slot] + worn
            yield BroughtItem(number, gear.name, worn, is_held * gear.count - worn)


def starting_gear(compiled: CompiledRules, resolved: ResolvedBuild) -> tuple[Gear, ...]:
    kit = []
    for brought in brought_items(compiled, [(source, ONE) for source in gear_bringers(compiled, resolved)]):
        if brought.worn:
            kit.append(Gear(name=brought.item, equipped=True, count=int(brought.worn)))
        if brought.carried:
            kit.append(Gear(name=brought.item, equipped=False, count=int(brought.carried)))
    return tuple(kit)


def wearable_from(compiled: CompiledRules, resolved: ResolvedBuild, item: str) -> int | None:
    """The level from which a build has a class that may equip an item; 0 if anyone may, and None if it never has."""
    classes = compiled.classes
    allowed = compiled.items[item].entry.classes
    if not allowed:
        return 0
    levels = []
    for name in map(compiled.names.index["classes"].get, allowed):
        if name and name in (*resolved.path, *resolved.subclasses.values()):
            levels.append(resolved.level_of(classes.root(name), classes.begins_at(name)))
    return min(filter(None, levels), default=None)


def item_holding(compiled: CompiledRules, resolved: ResolvedBuild, item: str, count: int = 1) -> Holding:
    """An equipped item counts once it may be equipped. If it never may, it counts throughout and is a problem."""
    return Holding(EntityId("items", item), count, wearable_from(compiled, resolved, item) or 0)


def gear_after(
    compiled: CompiledRules, resolved: ResolvedBuild, typed: str, *, equipped: bool
) -> list[dict[str, Any]]:
    """The choice of gear after one item is put on or taken off."""
    name = compiled.names.index["items"].find(typed)
    shown = compiled.names.of("items", name)
    # By item, and whether it is equipped.
    counts: Counter[tuple[str, bool]] = Counter()
    for gear in resolved.gear:
        counts[gear.name, gear.equipped] += gear.count

    def move_one(item: str, *, on: bool) -> None:
        counts[item, not on] = max(counts[item, not on] - 1, 0)
        counts[item, on] += 1

    if not equipped and not counts[name, True]:
        raise BuildError(f"{resolved.name} is not wearing {shown}, so it cannot be taken off.")
    if equipped and counts[name, True] and not counts[name, False]:
        raise BuildError(f"{resolved.name} is wearing {shown} already.")
    slot = slot_of(compiled, name)
    size = slot_size(compiled, slot)
    rivals = [gear for gear in resolved.gear if gear.equipped and slot_of(compiled, gear.name) == slot]
    if equipped and size and sum(gear.count for gear in rivals) >= size:
        move_one(rivals[0].name, on=False)
    move_one(name, on=equipped)
    return [
        {"name": item, "equipped": worn, "count": count} for (item, worn), count in counts.items() if count
    ]
