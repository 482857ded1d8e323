"""Keeps a ruleset that extends a pack open, whatever it has deleted or renamed.

Such a file may have been saved before the pack had an action or a character, and so cannot have taken it into
account. Whatever of the pack's fights names something that is gone is taken back, with a warning. An edit cannot leave
a name dangling, so none of this applies to a file that was saved from the pack as it is.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from rpglab.schema.readers.layers import Layer
from rpglab.schema.readers.packs.battle import bound_stats, combat_section
from rpglab.schema.readers.packs.characters import class_names
from rpglab.schema.readers.packs.formulas import names_read
from rpglab.schema.readers.packs.stat_sources import UNDECLARED_STAT
from rpglab.text import fold, loose


def _by_fold(data: Mapping[str, Any], section: str) -> dict[str, Any]:
    return {fold(name): entry for name, entry in (data.get(section) or {}).items()}


class _Fitting:
    """One pack's data, and the whole ruleset in which it stands."""

    def __init__(self, layer: Layer, whole: dict[str, Any]) -> None:
        self.data = deepcopy(layer.data)
        self.whole = whole
        self.stats = _by_fold(whole, "stats")
        self.lost_stats = _by_fold(layer.data, "stats").keys() - self.stats.keys()
        # A line for each thing that was taken back.
        self.left_out: list[str] = []

    def lost_in(self, formulas: Iterable[object]) -> list[str]:
        """The pack's stats that the formulas read and the ruleset lacks."""
        return sorted({name.removeprefix("foe.") for name in names_read(formulas)} & self.lost_stats)

    def yield_undeclared_stats(self) -> None:
        """An id that the pack does not declare is free for a knob or an action."""
        taken = {*_by_fold(self.whole, "knobs"), *_by_fold(self.whole, "actions")}
        for name, stat in list(self.data.get("stats", {}).items()):
            if (
                fold(name) in taken
                and self.stats.get(fold(name)) == stat
                and stat.items() >= UNDECLARED_STAT.items()
            ):
                del self.data["stats"][name]
                del self.stats[fold(name)]

    def follow_bound_stats(self) -> None:
        """The attack and the shield go by whichever stats bind them now."""
        if "combat" in self.data:
            self.data["combat"] = combat_section(self.whole.get("stats") or {})

    def own_rule_warnings(self) -> list[str]:
        """A file may take defence off each hit, in the belief that nothing else reads it."""
        combat = self.whole.get("combat") or {}
        packs = self.data.get("combat", {})
        defence = bound_stats(self.whole.get("stats") or {}).get("defence", "")
        is_packs_shield = "shield" in packs and combat.get("shield") == packs["shield"]
        if is_packs_shield and f"foe.{fold(defence)}" in names_read([combat.get("damage")]):
            return [
                f"`combat.damage` reads `foe.{defence}`, which the pack also makes a shield, so it counts twice. "
                "For no shield, write `shield: 0` under `combat`."
            ]
        if "damage" in packs and combat.get("contest") and combat.get("damage") == packs["damage"]:
            return [
                f"The winner of a `contest` deals the pack's `{packs['damage']}`. "
                "For one wound, write `damage: 1` and `shield: 0` under `combat`."
            ]
        return []

    def take_back_moves(self) -> None:
        abilities = _by_fold(self.whole, "abilities")
        for name, ability in self.data.get("abilities", {}).items():
            now = abilities.get(fold(name)) or {}
            if "move" not in ability or now.get("move") != ability["move"]:
                continue
            formulas = [text for key, text in now["move"].items() if key not in ("target", "condition")]
            needs = [f"the stat `{stat}`" for stat in self.lost_in(formulas)]
            needs += [f"the pool `{stat}`" for stat in now.get("cost") or () if not self.can_pay_with(stat)]
            if needs:
                self.left_out.append(f"the move of `{name}`, which needs {needs[0]}")
                del ability["move"]
                ability.pop("cost", None)
                for enemy in self.data.get("enemies", {}).values():
                    weights = enemy["tactics"]["weights"]
                    weights.pop(name, None)
                    enemy["tactics"]["weights"] = weights or {"attack": 1}

    def can_pay_with(self, name: str) -> bool:
        stat = self.stats.get(fold(name)) or {}
        return bool(stat.get("pool")) or stat.get("binds") == "health"

    def needs_of(self, character: Mapping[str, Any]) -> list[str]:
        """What a character names and the ruleset lacks."""
        bases = character.get("stats", {})
        traits = character.get("modifiers", ())
        amounts = [amount for trait in traits for key, amount in trait.items() if key != "stat"]
        named = [*bases, *(trait["stat"] for trait in traits)]
        lost = [stat for stat in named if fold(stat) not in self.stats]
        needs = [f"the stat `{stat}`" for stat in (*lost, *self.lost_in([*bases.values(), *amounts]))]
        if "path" in character and fold(character["path"]) not in _by_fold(self.whole, "classes"):
            needs.append(f"the class `{character['path']}`")
        abilities = _by_fold(self.whole, "abilities")
        held = character.get("abilities", ())
        return needs + [f"the ability `{name}`" for name in held if fold(name) not in abilities]

    def yield_redefined_heroes(self) -> list[str]:
        """A named build that chooses its own classes is another character than the pack's of that id."""
        classes = _by_fold(self.whole, "classes")
        now = _by_fold(self.whole, "builds")
        warnings = []
        for name, hero in list(self.data.get("builds", {}).items()):
            path = hero.get("path")
            follows_renamed_class = path is not None and fold(path) not in classes
            if (now.get(fold(name)) or hero).get("path") != path and not follows_renamed_class:
                del self.data["builds"][name]
                warnings.append(
                    f"The build `{name}` has classes of its own, and so takes nothing from the pack's `{name}`."
                )
        return warnings

    def take_back_characters(self, as_read: Mapping[str, Any]) -> None:
        taken = class_names(self.whole)
        for section in ("enemies", "builds"):
            now = _by_fold(self.whole, section)
            for name, character in as_read.get(section, {}).items():
                needs = self.needs_of(character)
                if section == "builds" and loose(name) in taken:
                    needs.append("a name that no class has")
                if needs and now.get(fold(name)) == character:
                    self.left_out.append(f"the character `{name}`, which needs {needs[0]}")
                    del self.data[section][name]


def fitted_pack(layer: Layer, whole: dict[str, Any]) -> Layer:
    """A pack's layer, fitted to the data of the whole ruleset that extends it."""
    assert layer.path, "a pack is a folder"
    fitting = _Fitting(layer, whole)
    warnings = fitting.own_rule_warnings()
    fitting.yield_undeclared_stats()
    fitting.follow_bound_stats()
    fitting.take_back_moves()
    fitting.take_back_characters(layer.data)
    warnings += fitting.yield_redefined_heroes()
    if fitting.left_out:
        lines = "".join(f"\n- {line}" for line in dict.fromkeys(fitting.left_out))
        warnings.append(
            f"{layer.path.name}: These are left out, since your ruleset lacks what they need:{lines}"
        )
    return replace(layer, data=fitting.data, warnings=(*layer.warnings, *warnings))
