"""What the editor writes into each file, as far as it bears on the rules. Other keys are ignored."""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

# The engine's ids for the three kinds of parameter, in the order in which the files number them.
PARAMETERS = ("mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk")
EX_PARAMETERS = ("hit", "eva", "cri", "cev", "mev", "mrf", "cnt", "hrg", "mrg", "trg")
SP_PARAMETERS = ("tgr", "grd", "rec", "pha", "mcr", "tcr", "pdr", "mdr", "fdr", "exr")
# The entries that mean something to the engine by their numbers alone.
ATTACK_SKILL = 1
DEATH_STATE = 1
WEAPON_SLOT = 1
BARE_HANDS_ELEMENT = 1

_Parameters = Annotated[list[float], Field(min_length=len(PARAMETERS))]


class TraitCode(IntEnum):
    ELEMENT_RATE = 11
    DEBUFF_RATE = 12
    STATE_RATE = 13
    STATE_RESIST = 14
    PARAMETER = 21
    EX_PARAMETER = 22
    SP_PARAMETER = 23
    ATTACK_ELEMENT = 31
    ATTACK_STATE = 32
    ATTACK_SPEED = 33
    ATTACK_TIMES = 34
    ATTACK_SKILL = 35
    ADD_SKILL_TYPE = 41
    SEAL_SKILL_TYPE = 42
    ADD_SKILL = 43
    SEAL_SKILL = 44
    EQUIP_WEAPON = 51
    EQUIP_ARMOR = 52
    LOCK_EQUIP = 53
    SEAL_EQUIP = 54
    SLOT_TYPE = 55
    ACTION_TIMES = 61
    SPECIAL_FLAG = 62
    COLLAPSE_EFFECT = 63
    PARTY_ABILITY = 64


class EffectCode(IntEnum):
    RECOVER_HP = 11
    ADD_STATE = 21
    REMOVE_STATE = 22
    ADD_BUFF = 31
    ADD_DEBUFF = 32


class _Record(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class TraitRecord(_Record):
    code: int
    data_id: int = 0
    value: float = 0


class NamedRecord(_Record):
    """An entry of the database. Its number is its place in its file."""

    name: str = ""
    description: str = ""
    note: str = ""
    traits: list[TraitRecord] = []


class LearningRecord(_Record):
    level: int
    skill_id: int


class ClassRecord(NamedRecord):
    # By parameter and level. There is no level 0, but it has a place.
    params: Annotated[
        list[Annotated[list[float | None], Field(min_length=2)]], Field(min_length=len(PARAMETERS))
    ]
    exp_params: Annotated[list[float], Field(min_length=4, max_length=4)]
    learnings: list[LearningRecord] = []


class ActorRecord(NamedRecord):
    class_id: int
    initial_level: int = 1
    max_level: int = 99
    equips: list[int | None] = []


class GearRecord(NamedRecord):
    params: _Parameters
    price: float = 0
    etype_id: int = WEAPON_SLOT
    wtype_id: int = 0
    atype_id: int = 0


class DamageRecord(_Record):
    type: int = 0
    formula: str = "0"
    element_id: int = 0
    variance: float = 0
    critical: bool = False


class EffectRecord(_Record):
    code: int
    data_id: int = 0
    value1: float = 0
    value2: float = 0


class SkillRecord(NamedRecord):
    damage: DamageRecord
    scope: int
    effects: list[EffectRecord] = []
    hit_type: int = 0
    success_rate: float = 100
    repeats: int = 1
    mp_cost: float = 0
    tp_cost: float = 0
    occasion: int = 0
    speed: float = 0
    stype_id: int = 0
    required_wtype_id1: int = 0
    required_wtype_id2: int = 0


class StateRecord(NamedRecord):
    restriction: int = 0
    auto_removal_timing: int = 0
    min_turns: int = 1
    max_turns: int = 1
    remove_by_damage: bool = False
    chance_by_damage: float = 100


class ActionRecord(_Record):
    skill_id: int
    rating: int = 5
    condition_type: int = 0
    condition_param1: float = 0
    condition_param2: float = 0


class EnemyRecord(NamedRecord):
    params: _Parameters
    exp: float = 0
    gold: float = 0
    actions: list[ActionRecord] = []


class MemberRecord(_Record):
    enemy_id: int
    hidden: bool = False


class CommandRecord(_Record):
    code: int


class PageRecord(_Record):
    commands: list[CommandRecord] = Field(default=[], alias="list")


class TroopRecord(NamedRecord):
    members: list[MemberRecord] = []
    pages: list[PageRecord] = []


class TermsRecord(_Record):
    params: list[str | None] = []


class SystemRecord(_Record):
    game_title: str = ""
    party_members: list[int] = []
    elements: list[str | None] = []
    skill_types: list[str | None] = []
    weapon_types: list[str | None] = []
    armor_types: list[str | None] = []
    equip_types: list[str | None] = ["", "Weapon", "Shield", "Head", "Body", "Accessory"]
    terms: TermsRecord = Field(default_factory=TermsRecord)
    opt_slip_death: bool = False
    # Only MZ has these two.
    advanced: object = None
    battle_system: int | None = None
