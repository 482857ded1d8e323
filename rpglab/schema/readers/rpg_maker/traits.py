"""The traits of an actor, class, item, state or enemy, as modifiers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rpglab.schema.readers.rpg_maker.database import Owner
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.naming import Naming
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import (
    DEATH_STATE,
    EX_PARAMETERS,
    PARAMETERS,
    SP_PARAMETERS,
    TraitCode,
    TraitRecord,
)

_MULTIPLIED = (
    TraitCode.ELEMENT_RATE,
    TraitCode.DEBUFF_RATE,
    TraitCode.STATE_RATE,
    TraitCode.PARAMETER,
    TraitCode.SP_PARAMETER,
)
_SUMMED = (
    TraitCode.EX_PARAMETER,
    TraitCode.ATTACK_STATE,
    TraitCode.ATTACK_SPEED,
    TraitCode.ATTACK_TIMES,
    TraitCode.ACTION_TIMES,
)
# The traits that each have a family of hidden stats, and the list of the database that their `dataId` is from.
_FAMILIES: dict[int, tuple[str, str]] = {
    TraitCode.ELEMENT_RATE: ("element_rate", "elements"),
    TraitCode.ATTACK_ELEMENT: ("attacks_with", "elements"),
    TraitCode.STATE_RATE: ("state_rate", "states"),
    TraitCode.STATE_RESIST: ("resists", "states"),
    TraitCode.ATTACK_STATE: ("inflicts", "states"),
    TraitCode.ADD_SKILL_TYPE: ("knows", "skill_types"),
    TraitCode.SEAL_SKILL_TYPE: ("seals_type", "skill_types"),
    TraitCode.SEAL_SKILL: ("seals_skill", "skills"),
    TraitCode.EQUIP_WEAPON: ("may_wield", "weapon_types"),
    TraitCode.EQUIP_ARMOR: ("may_wear", "armor_types"),
    TraitCode.SEAL_EQUIP: ("seals_slot", "slots"),
}
_LISTED_STATS: dict[int, tuple[str, ...]] = {
    TraitCode.PARAMETER: tuple(f"{stat}_raw" for stat in PARAMETERS),
    TraitCode.EX_PARAMETER: EX_PARAMETERS,
    TraitCode.SP_PARAMETER: SP_PARAMETERS,
}
# By code and `dataId`.
_SINGLE_STATS: dict[tuple[int, int], str] = {
    (TraitCode.SLOT_TYPE, 1): "dual_wield",
    (TraitCode.SPECIAL_FLAG, 1): "guards",
}
# The stats that a sheet has right, and that nothing here acts on.
_IDLE_STATS = {
    "mrf": "magic reflection (mrf)",
    "cnt": "counterattacks (cnt)",
    "hrg": "HP regeneration (hrg)",
    "mrg": "MP regeneration (mrg)",
    "trg": "TP regeneration (trg)",
    "tgr": "target rate (tgr)",
    "pha": "pharmacology (pha)",
    "tcr": "TP charge rate (tcr)",
    "fdr": "floor damage (fdr)",
    "exr": "experience rate (exr)",
}
_UNMODELLED: dict[int, str] = {
    TraitCode.ATTACK_SPEED: "attack speed",
    TraitCode.ATTACK_SKILL: "another skill for the plain attack",
    TraitCode.LOCK_EQUIP: "locked equipment",
    TraitCode.ACTION_TIMES: "extra actions",
    TraitCode.PARTY_ABILITY: "party abilities",
}
_FLAGS = {0: "auto battle", 2: "substitute", 3: "preserved TP"}


def _is_neutral(trait: TraitRecord) -> bool:
    if trait.code in _MULTIPLIED:
        return trait.value == 1
    if trait.code in _SUMMED:
        return trait.value == 0
    return trait.code == TraitCode.COLLAPSE_EFFECT or (trait.code, trait.data_id) == (TraitCode.SLOT_TYPE, 0)


def traits_of(owner: Owner, code: TraitCode) -> list[TraitRecord]:
    """Those of one kind that change something."""
    return [trait for trait in owner.record.traits if trait.code == code and not _is_neutral(trait)]


def acts_twice(owner: Owner) -> bool:
    """Whether it is an enemy with exactly one more action in each turn, which is what a bonus action can stand for."""
    chances = [trait.value for trait in traits_of(owner, TraitCode.ACTION_TIMES)]
    return owner.kind == "enemy" and chances == [1]


def debuff_rate(draft: ProjectDraft, parameter: int) -> str:
    return draft.stat("debuff_rate", Naming(PARAMETERS[parameter], PARAMETERS[parameter].upper()))


def _stat_of(draft: ProjectDraft, trait: TraitRecord, owner: Owner) -> str | None:
    """The stat that a trait changes. A trait that has none is noted as left out."""
    code, number = trait.code, trait.data_id
    if code in _FAMILIES:
        family, source = _FAMILIES[code]
        try:
            return draft.stat(family, getattr(draft.database, source)[number])
        except KeyError:
            # Nothing can put on a state that is not there, or use such a skill, so the trait does nothing in the game.
            return None
    if code in _LISTED_STATS and number in range(len(_LISTED_STATS[code])):
        return _LISTED_STATS[code][number]
    if code == TraitCode.DEBUFF_RATE and number in range(len(PARAMETERS)):
        return debuff_rate(draft, number)
    if code == TraitCode.ATTACK_TIMES:
        return "attack_times"
    if (code, number) in _SINGLE_STATS:
        return _SINGLE_STATS[code, number]
    what = _FLAGS.get(number) if code == TraitCode.SPECIAL_FLAG else _UNMODELLED.get(code)
    draft.omissions.add(Topic.TRAITS, what or f"the unknown trait {code} with data {number}", owner)
    return None


def modifiers_of(draft: ProjectDraft, owner: Owner) -> Iterator[dict[str, Any]]:
    """The skills that traits add are abilities, and are not among these."""
    for trait in owner.record.traits:
        is_second_action = trait.code == TraitCode.ACTION_TIMES and acts_twice(owner)
        if _is_neutral(trait) or trait.code == TraitCode.ADD_SKILL or is_second_action:
            continue
        stat = _stat_of(draft, trait, owner)
        is_poison = stat == "hrg" and trait.value < 0 and owner.kind == "state"
        if stat in _IDLE_STATS and not is_poison:
            draft.omissions.add(Topic.TRAITS, _IDLE_STATS[stat], owner)
        if (trait.code, trait.data_id) == (TraitCode.STATE_RESIST, DEATH_STATE):
            draft.omissions.add(Topic.TRAITS, "staying up at 0 HP", owner)
        if stat and trait.code in _MULTIPLIED:
            yield {"stat": stat, "multiply": trait.value}
        elif stat:
            yield {"stat": stat, "add": trait.value if trait.code in _SUMMED else 1}
