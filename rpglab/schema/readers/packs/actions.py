"""A pack's actions as abilities with moves, and its status effects as conditions."""

from __future__ import annotations

import math
from typing import Any

from rpglab.errors import Error, did_you_mean
from rpglab.formula.notation import spelt
from rpglab.formula.parse import parse
from rpglab.formula.tree import ZERO
from rpglab.schema.readers.packs.battle import LeftOutError, bound_stats, whole_number
from rpglab.schema.readers.packs.entries import Pack, PackEntry, listed_values
from rpglab.schema.readers.packs.formulas import (
    engine_function,
    names_read,
    with_engine_functions,
    with_parts_replaced,
    with_rand,
)
from rpglab.text import fold, loose

# `ToAlias` is the engine's spelling.
_TARGETS = {"toenemy": "foe", "toself": "self", "toalias": "ally", "toally": "ally"}
# The actions that the engine has as code, with the `Type` that each has where the folder does not give it.
PLAIN_ATTACK_ID = "physics/attack"
_DEFENCE_ID = "physics/defence"
_STUN_ID = "physics/stun"
_BUILT_IN = {PLAIN_ATTACK_ID: "ToEnemy", _DEFENCE_ID: "ToAlias", _STUN_ID: "ToEnemy"}
_STUN_STATE = "effect/physics/stun"
_STUN_TURNS = 3
_DEFENCE_GAIN = 4


def _values(entry: PackEntry | None) -> dict[str, str]:
    """The `Key=value` texts of an action, by their keys' loose spelling."""
    pairs = (str(text).partition("=") for text in listed_values(entry.get("values") if entry else None))
    return {loose(key): value.strip() for key, _, value in pairs if value.strip()}


def stats_read_by_actions(pack: Pack) -> set[str]:
    names = names_read(_values(entry).get("formula") for entry in pack.of_kind("action"))
    return {name.partition(".")[2] for name in names}


def name_and_description(entry: PackEntry | None) -> dict[str, str]:
    """Those of the two that an entry has as text."""
    texts = {key: entry.get(key) if entry else None for key in ("name", "description")}
    return {key: text for key, text in texts.items() if isinstance(text, str)}


class _ActionReader:
    """Makes the ability of one action. `entry` is None for one of the engine's own that the folder lacks."""

    def __init__(self, pack: Pack, identifier: str, entry: PackEntry | None) -> None:
        self.pack = pack
        self.identifier = identifier
        self.entry = entry
        self.values = _values(entry)
        self.stats = {fold(name): name for name in pack.section("stats")}
        self.bound = bound_stats(pack.section("stats"))
        self.file = entry.body.file if entry else "the engine's own"
        self.type = str((entry.get("type") if entry else _BUILT_IN[fold(identifier)]) or "ToEnemy")
        self.target = _TARGETS.get(loose(self.type))

    def number(self, key: str, default: int) -> int:
        return whole_number(self.values.get(loose(key)), key, default)

    def battle_number(self, number: str, side: str = "") -> str:
        """The formula of a battle number, which is whole and never below 0."""
        if number not in self.bound:
            raise LeftOutError(f"needs a stat that binds {number}")
        return f"max(0, round({spelt(side + self.bound[number])}))"

    def reading(self, name: str) -> str | None:
        """What `a.<name>` or `b.<name>` is in a move's formula. None if the engine does not know it."""
        whose, _, key = name.partition(".")
        if whose not in ("a", "b"):
            return None
        side = "foe." if whose == "b" and self.target != "self" else ""
        if key in ("hp", "defence", "level"):
            return side + {"hp": "health_left", "defence": "shield_left"}.get(key, key)
        if key in ("hp_max", "attack"):
            return self.battle_number("health" if key == "hp_max" else key, side)
        if key == "point":
            # The user has paid by the time that the formula is worked out.
            paid = 0 if side else self.number("RequiredPoint", 0)
            return f"({self.battle_number(key, side)} - {paid})"
        return spelt(side + self.stats[key]) if key in self.stats else None

    def amount(self) -> str | None:
        """The `Formula` as a move's. None if it is a plain 0, as it is in an action that only puts on a state."""
        try:
            formula = parse(with_rand(self.values["formula"]))
        except Error as problem:
            raise LeftOutError(f"has a broken formula ({str(problem).splitlines()[0]})") from None
        if formula.calls:
            raise LeftOutError(f"calls the unknown function `{formula.calls[0].name}`")
        if formula.tree == ZERO:
            return None
        readings = {}
        for name in formula.names:
            reading = self.reading(name.id)
            readings[name.span] = reading or "0"
            if reading is None and self.entry:
                hint = did_you_mean(name.id, [f"{whose}.{stat}" for whose in "ba" for stat in self.stats])
                message = f"`{name.id}` is no stat of `a.` or `b.`.{hint} As in the game, it counts as 0."
                place = f"{self.entry.place_of('values')}, {self.identifier}"
                self.pack.remarks.warnings.append(f"{place}: {formula.pointed(name.span, message)}")
        text = with_engine_functions(self.pack, with_parts_replaced(formula.text, readings))
        return f"max(0, round({text}))"

    def state(self, typed: str, turns: int) -> dict[str, Any]:
        """The keys of a move that puts a state on its target. The ruleset is given the condition."""
        entry = self.pack.entries["statuseffect"].get(fold(typed))
        name = entry.identifier if entry else fold(typed)
        if entry:
            stuns = loose(str(entry.get("type"))) == "stun"
            usual_turns = whole_number(entry.get("duration"), "Duration", 0)
        else:
            stuns = name == _STUN_STATE
            usual_turns = _STUN_TURNS if stuns else 0
        lasts = turns if turns > 0 else usual_turns
        if stuns and lasts <= 0:
            raise LeftOutError("does not say for how many turns it stuns")
        self.pack.data["conditions"][name] = name_and_description(entry) | ({"stuns": True} if stuns else {})
        if not stuns:
            self.pack.remarks.skip(f"what the state `{name}` does, which is in the game's code", self.file)
        return {"condition": name} | ({"lasts": lasts} if lasts > 0 else {})

    def formula_move(self) -> dict[str, Any]:
        move: dict[str, Any] = {}
        amount = self.amount()
        heals = fold(self.values.get("effect", "")) == "heal"
        if amount and heals and self.target == "foe":
            raise LeftOutError("heals an enemy")
        if amount and not heals and self.target != "foe":
            raise LeftOutError("hurts its own side")
        if amount:
            move["heal" if heals else "damage"] = amount
        if "damage" in move and self.number("Pierce", 0):
            move["pierces"] = True
        chance = self.number("StateChance", 100)
        if "state" in self.values and chance > 0:
            move |= self.state(self.values["state"], self.number("StateTurns", 0))
            if chance < 100:
                move["chance"] = chance
        if not move:
            raise LeftOutError("does nothing")
        return move

    def attack_factor(self) -> float:
        try:
            factor = float(self.values.get("attack", 1))
        except ValueError:
            factor = math.nan
        if not 0 <= factor < math.inf:
            raise LeftOutError(f"has `{self.values['attack'][:40]}` for its `Attack`, and needs a number")
        return factor

    def built_in_move(self) -> dict[str, Any] | None:
        """None for the attack that everyone has."""
        name = fold(self.identifier)
        if name not in _BUILT_IN:
            raise LeftOutError("has no `Formula`")
        is_meant_for_foes = name != _DEFENCE_ID
        if is_meant_for_foes != (self.target == "foe"):
            raise LeftOutError("is aimed at the wrong side")
        if name == _DEFENCE_ID:
            return {"shield": f"{self.reading('b.defence')} + {self.number('Defence', _DEFENCE_GAIN)}"}
        if name == _STUN_ID:
            return self.state(_STUN_STATE, self.number("Turn", _STUN_TURNS))
        if self.attack_factor() == 1:
            return None
        rounding = engine_function(self.pack, "round_to_even")
        return {"damage": f"{rounding}({self.attack_factor()!r} * {self.battle_number('attack')})"}

    def cost(self) -> dict[str, int]:
        if "cost" not in self.values or "formula" not in self.values:
            return {}
        typed, colon, points = self.values["cost"].partition(":")
        if not colon:
            raise LeftOutError(f"has the `Cost` `{typed[:40]}`, and needs one such as `mp:4`")
        amount = whole_number(points, "Cost", 0)
        stat = self.stats.get(fold(typed))
        if stat is None:
            raise LeftOutError(f"costs `{typed[:40]}`, and there is no such stat")
        if stat == self.bound.get("health"):
            raise LeftOutError(f"costs `{stat}`, of which the game keeps a count apart from health")
        return {stat: amount} if amount > 0 else {}

    def points_needed(self) -> dict[str, str]:
        """The `when` of an action that takes more than the one point which a turn stands for."""
        points = self.number("RequiredPoint", 1)
        if points <= 1:
            return {}
        if "point" in self.bound:
            return {"when": f"{self.battle_number('point')} >= {points}"}
        self.pack.remarks.skip(f"the {points} action points that `{self.identifier}` takes", self.file)
        return {}

    def ability(self) -> dict[str, Any] | None:
        if self.target is None:
            raise LeftOutError(f"has the `Type` `{self.type[:40]}`")
        cost = self.cost()
        move = self.formula_move() if "formula" in self.values else self.built_in_move()
        if move is None:
            return None
        ability: dict[str, Any] = {"move": {"target": self.target} | move | self.points_needed()}
        for stat in cost:
            # The engine lets an action spend any stat.
            self.pack.data["stats"][stat]["pool"] = True
        return ability | {"cost": cost} if cost else ability


def _add_action(pack: Pack, identifier: str, entry: PackEntry | None) -> None:
    reader = _ActionReader(pack, identifier, entry)
    try:
        ability = reader.ability()
    except LeftOutError as reason:
        pack.remarks.skip(f"the action `{identifier}`, which {reason}", reader.file)
        # It is still an ability, so that the result of a fight names it among what is not modelled.
        ability = {}
    if ability is not None:
        pack.data["abilities"][identifier] = name_and_description(entry) | ability
    if entry:
        pack.places["abilities", identifier] = entry.body.place


def add_actions(pack: Pack, used: set[str]) -> None:
    """Adds the folder's actions, and those of the engine's own that have one of the folded ids in `used`."""
    for entry in pack.of_kind("action"):
        _add_action(pack, entry.identifier, entry)
    for identifier in _BUILT_IN:
        if identifier in used and identifier not in pack.entries["action"]:
            _add_action(pack, identifier, None)
