"""Classes, gear and actors, and the party that the game starts with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rpglab.errors import RulesetError
from rpglab.formula.notation import spelt
from rpglab.schema.readers.rpg_maker.database import DatabaseEntry, Owner
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.javascript.terms import number
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import (
    ATTACK_SKILL,
    PARAMETERS,
    WEAPON_SLOT,
    ActorRecord,
    ClassRecord,
    GearRecord,
    TraitCode,
)
from rpglab.schema.readers.rpg_maker.skills import SkillBook, is_for_fights
from rpglab.schema.readers.rpg_maker.traits import modifiers_of, traits_of

_MOST_IN_A_FIGHT = 4
_USUAL_TOP_LEVEL = 99
# The slot that a second weapon takes.
_SECOND_SLOT = 2
_DUAL_WIELD = 1
# A result at level 50 would mislead if it did not say this.
_BEYOND_THE_START = "items and later gear"
_Actor = DatabaseEntry[ActorRecord]
_Class = DatabaseEntry[ClassRecord]
_Gear = DatabaseEntry[GearRecord]


def _top_level(entry: _Class) -> int:
    return min(map(len, entry.record.params[: len(PARAMETERS)])) - 1


def _level_rows(entry: _Class) -> Iterator[list[float | None]]:
    for level in range(1, _top_level(entry) + 1):
        values = [column[level] for column in entry.record.params[: len(PARAMETERS)]]
        if None in values:
            raise RulesetError(
                f"{entry.place}: A parameter has no value at level {level}. Give it one in the editor."
            )
        yield [level, *values]


def add_classes(draft: ProjectDraft, skills: SkillBook) -> None:
    classes = draft.database.classes.values()
    top_level = max(map(_top_level, classes), default=_USUAL_TOP_LEVEL)
    draft.data["settings"]["max_level"] = top_level
    for entry in classes:
        table = f"curves_{entry.id}"
        draft.data["tables"][table] = {"columns": ["level", *PARAMETERS], "rows": list(_level_rows(entry))}
        keys: dict[str, Any] = {
            "stats": {f"{stat}_raw": f"{spelt(table)}.{stat}(actor_level)" for stat in PARAMETERS},
            "exp_curve": f"experience_for(level, {', '.join(map(number, entry.record.exp_params))})",
            "modifiers": list(modifiers_of(draft, entry)),
            "abilities": skills.granted_by(entry),
            "learnings": [
                {"level": max(learning.level, 1), "action": ability}
                for learning in entry.record.learnings
                for ability in skills.ability_of(learning.skill_id, entry)
                if learning.level <= _top_level(entry)
            ],
        }
        if _top_level(entry) < top_level:
            keys["max_level"] = _top_level(entry)
        draft.add("classes", entry, keys)


def _gate(draft: ProjectDraft, item: _Gear, has_dual_wield: bool) -> str:
    """Who may equip an item. That can come from the traits of a class, of an actor, or of other gear."""
    database, record = draft.database, item.record
    if item.kind == "weapon":
        tests = [draft.read("may_wield", database.weapon_types[record.wtype_id])]
    else:
        tests = [draft.read("may_wear", database.armor_types[record.atype_id])]
    if record.etype_id in draft.traits_used[TraitCode.SEAL_EQUIP]:
        tests.append(f"not {draft.read('seals_slot', database.slots[record.etype_id])}")
    if has_dual_wield and record.etype_id == _SECOND_SLOT:
        tests.append("not dual_wield")
    return " and ".join(tests)


def add_gear(draft: ProjectDraft, skills: SkillBook) -> None:
    database = draft.database
    slots = draft.data["settings"].setdefault("slots", {})
    has_dual_wield = _DUAL_WIELD in draft.traits_used[TraitCode.SLOT_TYPE]
    for item in (*database.weapons.values(), *database.armors.values()):
        record = item.record
        amounts = zip(PARAMETERS, record.params, strict=False)
        modifiers = [{"stat": f"{stat}_raw", "add": amount} for stat, amount in amounts if amount]
        keys: dict[str, Any] = {"slot": database.slots[record.etype_id].id, "price": record.price}
        slots[keys["slot"]] = 1
        if item.kind == "weapon":
            modifiers.append({"stat": "weapons_held", "add": 1})
            modifiers.append({"stat": draft.stat("wields", database.weapon_types[record.wtype_id]), "add": 1})
        keys["requires"] = _gate(draft, item, has_dual_wield)
        keys["modifiers"] = [*modifiers, *modifiers_of(draft, item)]
        draft.add("items", item, keys | {"abilities": skills.granted_by(item)})
        if item.kind == "weapon" and has_dual_wield:
            _add_for_off_hand(draft, item)


def _add_for_off_hand(draft: ProjectDraft, weapon: _Gear) -> None:
    """A second weapon is an item of its own. Anyone could wear two that have a `second_slot`."""
    keys = draft.made[weapon]
    slot = draft.database.slots[_SECOND_SLOT].id
    draft.data["settings"]["slots"][slot] = 1
    changes = {
        "name": f"{weapon.name} (off hand)",
        "slot": slot,
        "requires": f"dual_wield and {keys['requires']}",
    }
    draft.off_hand[weapon] = draft.add_extra("items", f"{weapon.id}_off_hand", keys | changes)


def _granted(bearers: list[Owner], code: TraitCode) -> set[int]:
    return {trait.data_id for bearer in bearers for trait in traits_of(bearer, code)}


def _starting_gear(draft: ProjectDraft, actor: _Actor, its_class: _Class) -> list[tuple[_Gear, bool]]:
    """As the game starts it: what the actor may not equip is dropped, slot by slot, until all that is left fits.

    With each item comes whether it is a weapon in the second slot.
    """
    database = draft.database
    slots = list(range(1, len(database.system.equip_types)))
    if len(slots) > 1 and _DUAL_WIELD in _granted([actor, its_class], TraitCode.SLOT_TYPE):
        slots[1] = WEAPON_SLOT
    worn: list[tuple[int, _Gear]] = []
    for place, (slot, item_number) in enumerate(zip(slots, actor.record.equips, strict=False)):
        kind, items = ("weapon", database.weapons) if slot == WEAPON_SLOT else ("armor", database.armors)
        if item_number and item_number in items:
            worn.append((place, items[item_number]))
        elif item_number:
            draft.omissions.add_missing(kind, item_number, actor)

    def fits(place: int, item: _Gear) -> bool:
        bearers: list[Owner] = [actor, its_class, *(each for _, each in worn)]
        # Gear can give dual wield too, and then pushes a shield out.
        is_off_hand = place == 1 and _DUAL_WIELD in _granted(bearers, TraitCode.SLOT_TYPE)
        slot = WEAPON_SLOT if is_off_hand else slots[place]
        if item.kind == "weapon":
            is_allowed = item.record.wtype_id in _granted(bearers, TraitCode.EQUIP_WEAPON)
        else:
            is_allowed = item.record.atype_id in _granted(bearers, TraitCode.EQUIP_ARMOR)
        return (
            is_allowed
            and item.record.etype_id == slot
            and slot not in _granted(bearers, TraitCode.SEAL_EQUIP)
        )

    while misfit := next((each for each in worn if not fits(*each)), None):
        worn.remove(misfit)
        draft.omissions.add(Topic.SLIPS, f"starting gear that the game takes off ({misfit[1].name})", actor)
    return [(item, item.kind == "weapon" and place > 0) for place, item in worn]


def _unmodelled(draft: ProjectDraft, skills: SkillBook, its_class: _Class, bearers: list[Owner]) -> list[str]:
    """What the actor, its class and its gear have, and all that is left out of the skills that it will ever learn."""
    numbers = [ATTACK_SKILL, *(each.skill_id for each in its_class.record.learnings)]
    numbers += sorted(_granted(bearers, TraitCode.ADD_SKILL))
    known = list(filter(None, map(draft.database.skills.get, numbers)))
    commands = _granted(bearers, TraitCode.ADD_SKILL_TYPE)
    for skill in known[1:]:
        if skill.record.stype_id and skill.record.stype_id not in commands and is_for_fights(skill):
            skill_type = draft.database.skill_types[skill.record.stype_id].name
            what = f"skills whose type no trait adds ({skill_type})"
            draft.omissions.add(Topic.SLIPS, what, bearers[0])
    found = [what for bearer in bearers for what in draft.omissions.of(bearer)]
    return list(
        dict.fromkeys(
            [_BEYOND_THE_START, *found, *(what for skill in known for what in skills.left_out_of(skill))]
        )
    )


def _add_actor(draft: ProjectDraft, skills: SkillBook, actor: _Actor, its_class: _Class) -> None:
    record = actor.record
    top_level = _top_level(its_class)
    if not 1 <= record.initial_level <= top_level:
        raise RulesetError(
            f"{actor.place}: Its initial level is {record.initial_level}, "
            f"and its class has the levels 1 to {top_level}. Give it one of those in the editor."
        )
    gear = _starting_gear(draft, actor, its_class)
    keys: dict[str, Any] = {
        "path": its_class.id,
        "level": record.initial_level,
        "gear": [draft.off_hand[item] if is_second else item.id for item, is_second in gear],
        "modifiers": list(modifiers_of(draft, actor)),
        "abilities": skills.granted_by(actor),
    }
    own_top = max(record.max_level, record.initial_level)
    if own_top < top_level:
        keys["stats"] = {"top_level": own_top}
        if any(learning.level > own_top for learning in its_class.record.learnings):
            draft.omissions.add(Topic.TRAITS, "learning no skills beyond an actor's own top level", actor)
    keys["unmodelled"] = _unmodelled(
        draft, skills, its_class, [actor, its_class, *(item for item, _ in gear)]
    )
    draft.add("builds", actor, keys)


def add_actors(draft: ProjectDraft, skills: SkillBook) -> None:
    database = draft.database
    for actor in database.actors.values():
        if actor.record.class_id in database.classes:
            _add_actor(draft, skills, actor, database.classes[actor.record.class_id])
        else:
            draft.omissions.add_missing("class", actor.record.class_id, actor)

    members = filter(None, map(database.actors.get, dict.fromkeys(database.system.party_members)))
    party = [actor.id for actor in members if actor in draft.made]
    if party:
        draft.data["combat"]["party"] = party[:_MOST_IN_A_FIGHT]
    else:
        draft.omissions.general.append("The game starts with no party. Name the actors who fight.")
