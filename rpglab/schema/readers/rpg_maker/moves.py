"""What one skill does, as a move."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from rpglab.schema.readers.rpg_maker.database import DatabaseEntry
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.javascript.terms import Untranslatable, number
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import (
    ATTACK_SKILL,
    DEATH_STATE,
    PARAMETERS,
    EffectCode,
    EffectRecord,
    SkillRecord,
    StateRecord,
    TraitCode,
)
from rpglab.schema.readers.rpg_maker.states import (
    OTHER_POOL_SIZES,
    POOL_SIZES,
    Buffs,
    rounds_of_buff,
    rounds_of_state,
    why_left_out,
)
from rpglab.schema.readers.rpg_maker.traits import debuff_rate


class _SkillScope(NamedTuple):
    target: str
    random_foes: int = 1
    reaches_living: bool = True
    reaches_fallen: bool = False


_SCOPES = {
    1: _SkillScope("foe"),
    2: _SkillScope("foes"),
    **{2 + count: _SkillScope("foe", random_foes=count) for count in (1, 2, 3, 4)},
    7: _SkillScope("ally"),
    8: _SkillScope("allies"),
    9: _SkillScope("ally", reaches_living=False, reaches_fallen=True),
    10: _SkillScope("allies", reaches_living=False, reaches_fallen=True),
    11: _SkillScope("self"),
    12: _SkillScope("ally", reaches_fallen=True),
    13: _SkillScope("allies", reaches_fallen=True),
}
_CERTAIN, _PHYSICAL, _MAGICAL = range(3)
_NO_DAMAGE, _HP_DAMAGE, _MP_DAMAGE, _HP_RECOVERY, _MP_RECOVERY, _HP_DRAIN, _MP_DRAIN = range(7)
# As the `dataId` of an effect that adds a state: those of the user's plain attack.
_ATTACK_STATES = 0


_MP_CHANGES = "changes of MP"
_UNMODELLED_EFFECTS = {
    11: "flat changes of HP beside damage",
    12: _MP_CHANGES,
    13: "gains of TP",
    22: "cures of states",
    33: "cures of buffs and debuffs",
    34: "cures of buffs and debuffs",
    41: "escapes",
    42: "growth of parameters",
    43: "teaching of skills",
    44: "common events",
}
_SECOND_STATES = "states and buffs after a skill's first"


class MoveMaker:
    """Makes one skill's move. `translate` gives a damage formula in rpglab's language."""

    def __init__(
        self,
        draft: ProjectDraft,
        skill: DatabaseEntry[SkillRecord],
        buffs: Buffs,
        translate: Callable[[str], str],
    ) -> None:
        self.draft = draft
        self.skill = skill
        self.record = skill.record
        self.buffs = buffs
        self.translate = translate
        self.scope = _SCOPES.get(self.record.scope, _SkillScope(""))
        self.is_on_foes = self.scope.target in ("foe", "foes")
        self.repeats = max(self.record.repeats, 1)
        self.move: dict[str, Any] = {"target": self.scope.target}

    def _omit(self, what: str) -> None:
        self.draft.omissions.add(Topic.SKILLS, what, self.skill)

    # One hit.

    @property
    def _landing(self) -> str:
        success = number(self.record.success_rate / 100)
        if self.record.hit_type == _PHYSICAL:
            return "lands(hit, foe.eva)" if success == "1" else f"lands({success} * hit, foe.eva)"
        if self.record.hit_type == _MAGICAL:
            return f"lands({success}, foe.mev)"
        return number(min(self.record.success_rate / 100, 1))

    def _one_hit(self, function: str, last_rate: str) -> str:
        damage = self.record.damage
        rates = []
        if damage.element_id < 0:
            rates.append("attack_element_rate")
        elif damage.element_id > 0:
            rates.append(
                f"foe.{self.draft.read('element_rate', self.draft.database.elements[damage.element_id])}"
            )
        rates += {_PHYSICAL: ["foe.pdr"], _MAGICAL: ["foe.mdr"]}.get(self.record.hit_type, [])
        arguments = {
            "rate": " * ".join([*rates, last_rate]),
            "landing": self._landing,
            "critical": "cri * (1 - foe.cev)" if damage.critical else "0",
            "variance": number(max(damage.variance, 0)),
        }
        named = ", ".join(f"{name}={value}" for name, value in arguments.items())
        return f"{function}({self.translate(damage.formula)}, {named})"

    def _add_damage(self) -> None:
        kind = self.record.damage.type
        if kind in (_HP_DAMAGE, _HP_DRAIN) and self.is_on_foes:
            # A hit that deals 0 counts as a miss, and would put no state on.
            if not (self._count_of_states and self.translate(self.record.damage.formula) == "0"):
                self.move["damage"] = self._one_hit("strike", "foe.guard_rate")
            if kind == _HP_DRAIN:
                self._omit("the HP that a drain gives its user")
        elif kind == _HP_RECOVERY and not self.is_on_foes:
            self.move["heal"] = self._one_hit("recovery", "foe.rec")
        elif kind in (_MP_DAMAGE, _MP_RECOVERY, _MP_DRAIN):
            self._omit(_MP_CHANGES)
        elif kind != _NO_DAMAGE:
            self._omit("damage to allies and healing of foes")

    # Effects.

    @property
    def _count_of_states(self) -> int:
        """How many of its effects put on a state of their own, a buff or a debuff."""
        codes = (EffectCode.ADD_STATE, EffectCode.ADD_BUFF, EffectCode.ADD_DEBUFF)
        effects = [(effect.code, effect.data_id) for effect in self.record.effects if effect.code in codes]
        return len(effects) - effects.count((EffectCode.ADD_STATE, _ATTACK_STATES))

    def _add_healing(self, amount: str) -> None:
        if self._landing != "1":
            amount = f"(chance(100 * {self._landing}) ? {amount} : 0)"
        self.move["heal"] = f"{self.move['heal']} + {amount}" if "heal" in self.move else amount

    def _hold_of_state(self, state: DatabaseEntry[StateRecord], odds: str, *, is_resistible: bool) -> str:
        """The chance that a state takes hold on a hit."""
        if is_resistible:
            odds = f"min({odds} * foe.{self.draft.read('state_rate', state)} * luck_rate(luk, foe.luk), 1)"
        if state.number in self.draft.traits_used[TraitCode.STATE_RESIST]:
            odds += f" * (foe.{self.draft.read('resists', state)} == 0)"
        return odds

    def _put_on(self, condition: str, hold: str, rounds: str) -> None:
        if "damage" not in self.move:
            # Such a move has no hits that could miss.
            hold = hold if self._landing == "1" else f"{hold} * {self._landing}"
            hold = hold if self.repeats == 1 else f"(1 - (1 - {hold}) ^ {self.repeats})"
        self.move |= {"condition": condition, "lasts": rounds}
        if hold != "1":
            # A bare percentage of 1 or less would be taken for a slip.
            is_bare = not any(letter.isalpha() for letter in hold)
            self.move["chance"] = f"100 * lands({hold}, 0)" if is_bare else f"100 * {hold}"

    def _add_state(self, state: DatabaseEntry[StateRecord], odds: str, *, is_resistible: bool) -> None:
        does_nothing_else = "damage" not in self.move and self._count_of_states == 1
        if state.number == DEATH_STATE and self.is_on_foes and does_nothing_else:
            hold = self._hold_of_state(state, odds, is_resistible=is_resistible)
            self.move["damage"] = f"chance(100 * {hold} * {self._landing}) * foe.mhp"
        elif state.number == DEATH_STATE:
            self._omit("knockouts of allies or beside other effects")
        elif why_left_out(state):
            self._omit(f"the state {state.name}")
        elif "condition" in self.move:
            self._omit(_SECOND_STATES)
        else:
            hold = self._hold_of_state(state, odds, is_resistible=is_resistible)
            self._put_on(state.id, hold, rounds_of_state(state.record))

    def _add_state_effect(self, effect: EffectRecord) -> None:
        state = self.draft.database.states.get(effect.data_id)
        if effect.data_id == _ATTACK_STATES:
            if self.skill.number != ATTACK_SKILL and self.draft.traits_used[TraitCode.ATTACK_STATE]:
                self._omit("attack states on other skills than the plain attack")
        elif state is None:
            self.draft.omissions.add_missing("state", effect.data_id, self.skill)
        elif effect.value1 > 0:
            is_resistible = self.record.hit_type != _CERTAIN
            odds = number(effect.value1 if is_resistible else min(effect.value1, 1))
            self._add_state(state, odds, is_resistible=is_resistible)

    def _add_buffs(self, effects: list[EffectRecord]) -> None:
        """Those that are like the first go on together, and the first debuff's rate decides for all."""
        first = effects[0]
        alike = [each for each in effects if (each.code, each.value1) == (first.code, first.value1)]
        if "condition" in self.move or len(alike) < len(effects):
            self._omit(_SECOND_STATES)
        if "condition" in self.move:
            return
        if any(PARAMETERS[each.data_id] in POOL_SIZES for each in alike):
            self._omit(OTHER_POOL_SIZES)
        hold, step = "1", 1
        if first.code == EffectCode.ADD_DEBUFF:
            hold, step = f"min(foe.{debuff_rate(self.draft, first.data_id)} * luck_rate(luk, foe.luk), 1)", -1
        condition = self.buffs.condition([(each.data_id, step) for each in alike])
        self._put_on(condition, hold, rounds_of_buff(first.value1))

    def _add_effects(self) -> None:
        buffs = []
        for effect in self.record.effects:
            is_healing = effect.code == EffectCode.RECOVER_HP and min(effect.value1, effect.value2) >= 0
            is_revival = (effect.code, effect.data_id) == (EffectCode.REMOVE_STATE, DEATH_STATE)
            is_buff = effect.code in (EffectCode.ADD_BUFF, EffectCode.ADD_DEBUFF)
            if is_healing and not self.is_on_foes:
                self._add_healing(
                    f"floor((foe.mhp * {number(effect.value1)} + {number(effect.value2)}) * foe.rec)"
                )
            elif is_revival and self.scope.reaches_fallen:
                # It gives 1 HP to one who is still down by then.
                if "heal" not in self.move:
                    self._add_healing(f"(foe.health_left == 0) * chance({number(100 * effect.value1)})")
            elif effect.code == EffectCode.ADD_STATE:
                self._add_state_effect(effect)
            elif is_buff and 0 <= effect.data_id < len(PARAMETERS):
                buffs.append(effect)
            elif not is_revival:
                self._omit(_UNMODELLED_EFFECTS.get(effect.code, f"the unknown effect {effect.code}"))
        if buffs:
            self._add_buffs(buffs)

    # The whole move.

    def _add_repeats(self, extra_hits: str) -> None:
        move = self.move
        if "heal" in move:
            move["heal"] = " + ".join([move["heal"]] * self.repeats)
        if "heal" in move and self.scope.reaches_fallen:
            move["revives"] = True
        if not self.scope.reaches_living:
            move["when"] = "foe.health_left == 0"
        count = self.scope.random_foes
        if "damage" not in move:
            if count > 1:
                move |= {"target": "foes", "reach": count}
        elif extra_hits or self.repeats * count > 1:
            if extra_hits:
                hits_each = f"{self.repeats} + {extra_hits}"
                move["hits"] = f"{count} * ({hits_each})" if count > 1 else hits_each
            else:
                move["hits"] = self.repeats * count
            if move["target"] == "foe" and count == 1:
                # Each hit on a `foe` would take its own target, and the engine's repeats all go to the same one.
                move |= {"target": "foes", "reach": 1}

    def made(
        self, attack_state: DatabaseEntry[StateRecord] | None = None, extra_hits: str = ""
    ) -> dict[str, Any] | None:
        """The move, or None if nothing of the skill can be modelled. The arguments are for the plain attack."""
        record = self.record
        if not self.scope.target:
            if record.scope or record.damage.type or record.effects:
                self._omit("skills aimed at nobody, or at both sides")
            return None
        try:
            self._add_damage()
        except Untranslatable as why:
            self.draft.omissions.add_formula(record.damage.formula, str(why), self.skill)
            return None
        if attack_state:
            odds = f"{number(self.rate_of_attack_states)} * {self.draft.read('inflicts', attack_state)}"
            self._add_state(attack_state, odds, is_resistible=True)
        self._add_effects()
        if not self.move.keys() & {"damage", "heal", "condition"}:
            return None
        if record.speed:
            self._omit("the speed of a skill")
        self._add_repeats(extra_hits)
        return self.move

    @property
    def rate_of_attack_states(self) -> float:
        """How much of the chance of its user's attack states the skill has."""
        wanted = (EffectCode.ADD_STATE, _ATTACK_STATES)
        return sum(effect.value1 for effect in self.record.effects if (effect.code, effect.data_id) == wanted)
