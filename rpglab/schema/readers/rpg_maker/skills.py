"""Skills as abilities, and the first of them as the plain attack."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

from rpglab.schema.readers.rpg_maker.database import DatabaseEntry, Owner
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.javascript.terms import number
from rpglab.schema.readers.rpg_maker.javascript.translating import translated
from rpglab.schema.readers.rpg_maker.moves import MoveMaker
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import (
    ATTACK_SKILL,
    BARE_HANDS_ELEMENT,
    DEATH_STATE,
    SkillRecord,
    TraitCode,
)
from rpglab.schema.readers.rpg_maker.states import Buffs, why_left_out
from rpglab.schema.readers.rpg_maker.traits import traits_of

PLAIN_ATTACK = "attack"

# A skill's `occasion`: always, or in battle.
_IN_FIGHTS = (0, 1)
_Skill = DatabaseEntry[SkillRecord]


def is_for_fights(skill: _Skill) -> bool:
    return skill.record.occasion in _IN_FIGHTS


def cost_of(skill: _Skill) -> dict[str, str]:
    """By pool."""
    record = skill.record
    cost = {"mmp": f"floor({number(record.mp_cost)} * mcr)"} if record.mp_cost > 0 else {}
    return cost | ({"tp": number(record.tp_cost)} if record.tp_cost > 0 else {})


class SkillBook:
    """Puts all skills into the draft, and then makes the other forms of them that traits and enemies ask for."""

    def __init__(self, draft: ProjectDraft) -> None:
        self.draft = draft
        self.database = draft.database
        self._buffs = Buffs(draft)
        self._translate = cache(partial(translated, state_stat=draft.state_stat))
        # The ids of the abilities that have been made on request, so that each is made once.
        self._forms: dict[tuple[_Skill, str], str] = {}
        self._second_actions: dict[str, str] = {}
        self._waiting = ""
        # By the number of each skill that can be used in a fight: what tactics call it.
        self.moves: dict[int, str] = {}
        self._add_attack_element()
        self._add_plain_attack()
        for skill in self.database.skills.values():
            if skill.number != ATTACK_SKILL:
                self._add_skill(skill)

    def _maker(self, skill: _Skill) -> MoveMaker:
        return MoveMaker(self.draft, skill, self._buffs, self._translate)

    def unsealed(self, skill: _Skill) -> list[str]:
        """The conditions under which no trait forbids a skill."""
        used = self.draft.traits_used
        tests = []
        if skill.record.stype_id in used[TraitCode.SEAL_SKILL_TYPE]:
            tests.append(
                f"not {self.draft.read('seals_type', self.database.skill_types[skill.record.stype_id])}"
            )
        if skill.number in used[TraitCode.SEAL_SKILL]:
            tests.append(f"not {self.draft.read('seals_skill', skill)}")
        return tests

    def _actors_needs(self, skill: _Skill) -> list[str]:
        """An actor needs a skill's type among its commands, and its weapon in hand. An enemy needs neither."""
        record = skill.record
        needs = []
        if record.stype_id and skill.number != ATTACK_SKILL:
            needs.append(self.draft.read("knows", self.database.skill_types[record.stype_id]))
        weapons = [each for each in (record.required_wtype_id1, record.required_wtype_id2) if each]
        if weapons:
            needs.append(
                " or ".join(self.draft.read("wields", self.database.weapon_types[each]) for each in weapons)
            )
        return [f"({need} or not is_actor)" for need in needs]

    def _ability(self, skill: _Skill, move: dict[str, Any]) -> dict[str, Any]:
        tests = [*filter(None, [move.get("when")]), *self._actors_needs(skill), *self.unsealed(skill)]
        keys: dict[str, Any] = {"move": move | {"when": " and ".join(tests)} if tests else move}
        if skill.record.tp_cost > 0:
            self.draft.omissions.add(Topic.SKILLS, "gaining the TP that skills cost", skill)
        return keys | {"cost": cost_of(skill)} if cost_of(skill) else keys

    def _add_skill(self, skill: _Skill) -> None:
        move = self._maker(skill).made() if is_for_fights(skill) else None
        self.draft.add("abilities", skill, self._ability(skill, move) if move else {"cost": cost_of(skill)})
        if move:
            self.moves[skill.number] = skill.id
        elif not self.draft.omissions.of(skill):
            # It does nothing in the game's own fights either, so no result need name it.
            self.draft.made[skill]["tags"] = ["not_for_fights"]
            self.draft.data["combat"]["needs_no_move"] = ["not_for_fights"]

    def _add_attack_element(self) -> None:
        """Of several elements, the one that hurts the target most counts. An actor's bare hands have the first."""
        draft = self.draft
        elements = sorted(draft.traits_used[TraitCode.ATTACK_ELEMENT] | {BARE_HANDS_ELEMENT})
        held = [draft.read("attacks_with", self.database.elements[each]) for each in elements]
        rates = [draft.read("element_rate", self.database.elements[each]) for each in elements]
        bare_hands = draft.data["stats"][
            draft.stat("attacks_with", self.database.elements[BARE_HANDS_ELEMENT])
        ]
        bare_hands["formula"] = "is_actor and not weapons_held"
        best = ", ".join(f"{one} ? foe.{rate} : 0" for one, rate in zip(held, rates, strict=True))
        draft.data["combat"]["stats"] = {"attack_element_rate": f"{' or '.join(held)} ? max({best}) : 1"}

    def _add_plain_attack(self) -> None:
        """`combat.damage` is one free hit on one foe. A first skill that is more is also everyone's ability."""
        skill = self.database.skills.get(ATTACK_SKILL)
        move = self._maker(skill).made() if skill else None
        if skill is None or move is None or "damage" not in move:
            self.draft.omissions.general.append(
                "The plain attack, skill 1, deals nothing here. "
                "Write `combat.damage` in a file that extends the project."
            )
            return
        self.draft.data["combat"]["damage"] = move["damage"]
        self.draft.places["combat", "damage"] = skill.place
        self.moves[ATTACK_SKILL] = PLAIN_ATTACK
        if cost_of(skill) or self.unsealed(skill) or self._actors_needs(skill):
            self.draft.omissions.add(Topic.SKILLS, "costs and seals of the plain attack", skill)
        if move != {"target": "foe", "damage": move["damage"]}:
            self.moves[ATTACK_SKILL] = self._form(skill, "in_full", "in full", self._ability(skill, move))
            self.draft.data["combat"]["common"] = [self.moves[ATTACK_SKILL]]

    # Other forms of skills.

    def _form(self, skill: _Skill, ending: str, words: str, keys: dict[str, Any]) -> str:
        if (skill, ending) not in self._forms:
            stem = PLAIN_ATTACK if skill.number == ATTACK_SKILL else skill.id
            named = keys | {"name": f"{skill.name} ({words})"}
            self._forms[skill, ending] = self.draft.add_extra("abilities", f"{stem}_{ending}", named)
        return self._forms[skill, ending]

    def attack_forms(self, owner: Owner) -> list[str]:
        """The abilities that stand for the plain attack with an entry's attack states and extra hits."""
        skill = self.database.skills.get(ATTACK_SKILL)
        if skill is None or ATTACK_SKILL not in self.moves:
            return []
        extra_hits = "floor(attack_times)" if self.draft.traits_used[TraitCode.ATTACK_TIMES] else ""
        has_states = self._maker(skill).rate_of_attack_states > 0
        numbers = dict.fromkeys(
            each.data_id for each in traits_of(owner, TraitCode.ATTACK_STATE) if has_states
        )
        forms: list[str] = []
        for state in filter(None, map(self.database.states.get, numbers)):
            if forms or state.number == DEATH_STATE or why_left_out(state):
                self.draft.omissions.add(Topic.TRAITS, f"the attack state {state.name}", owner)
            elif move := self._maker(skill).made(state, extra_hits):
                forms.append(self._form(skill, f"with_{state.id}", state.name, self._ability(skill, move)))
        if not forms and traits_of(owner, TraitCode.ATTACK_TIMES):
            move = self._maker(skill).made(extra_hits=extra_hits)
            assert move, "the plain attack has a move"
            forms.append(self._form(skill, "repeated", "repeated", self._ability(skill, move)))
        return forms

    def as_second_action(self, move_id: str) -> str:
        """The same move as a bonus action, for an enemy that acts twice."""
        if move_id not in self._second_actions:
            data = self.draft.data
            plain: dict[str, Any] = {"name": "Attack", "move": {"damage": data["combat"].get("damage")}}
            ability = plain if move_id == PLAIN_ATTACK else data["abilities"][move_id]
            keys = ability | {
                "name": f"{ability['name']} (second action)",
                "move": ability["move"] | {"takes": "bonus"},
            }
            self._second_actions[move_id] = self.draft.add_extra("abilities", f"{move_id}_second", keys)
        return self._second_actions[move_id]

    def waiting(self) -> str:
        """The move of an enemy whose action does nothing here."""
        if not self._waiting:
            keys = {"name": "Does nothing", "move": {"damage": 0}}
            self._waiting = self.draft.add_extra("abilities", "does_nothing", keys)
        return self._waiting

    def granted_by(self, owner: Owner) -> list[str]:
        """The abilities that the traits of an actor, a class or an item give."""
        found = self.attack_forms(owner)
        for trait in traits_of(owner, TraitCode.ADD_SKILL):
            found += self.ability_of(trait.data_id, owner)
        return list(dict.fromkeys(found))

    def ability_of(self, skill_number: int, owner: Owner) -> list[str]:
        """The id of a skill that an entry names, if it is an ability."""
        if skill_number not in self.database.skills:
            self.draft.omissions.add_missing("skill", skill_number, owner)
            return []
        return [] if skill_number == ATTACK_SKILL else [self.database.skills[skill_number].id]

    def left_out_of(self, skill: _Skill) -> list[str]:
        """What a result should say of a fighter who has a skill. One with no move is named without this."""
        if skill.number in self.moves:
            return self.draft.omissions.of(skill)
        return [skill.name] if skill.number == ATTACK_SKILL else []
