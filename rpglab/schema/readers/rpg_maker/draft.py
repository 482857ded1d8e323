"""The ruleset's data while a project is being laid into it, with the hidden stats that traits and skills share."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from rpglab.formula.notation import spelt
from rpglab.schema.readers.rpg_maker.database import Database, Owner
from rpglab.schema.readers.rpg_maker.naming import Naming, claim_id
from rpglab.schema.readers.rpg_maker.omissions import Omissions
from rpglab.schema.readers.rpg_maker.records import DEATH_STATE
from rpglab.schema.readers.shapes import KeyPath, folded
from rpglab.text import loose

# The stats that a project has one of for each element, state or type that needs it: their names and their keys.
_FAMILIES: dict[str, tuple[str, dict[str, Any]]] = {
    "element_rate": ("{} damage taken", {"default": 1, "better": "lower"}),
    "debuff_rate": ("{} debuff rate", {"default": 1, "better": "lower"}),
    "state_rate": ("{} rate", {"default": 1, "better": "lower"}),
    "resists": ("Resists {}", {}),
    "is_under": ("Is under {}", {"better": "neither"}),
    "attacks_with": ("Attacks with {}", {"better": "neither"}),
    "inflicts": ("Chance to inflict {}", {}),
    "knows": ("Has the skill type {}", {}),
    "seals_type": ("{} is sealed", {"better": "lower"}),
    "seals_skill": ("The skill {} is sealed", {"better": "lower"}),
    "seals_slot": ("The slot {} is sealed", {"better": "lower"}),
    "may_wield": ("May wield {}", {}),
    "may_wear": ("May wear {}", {}),
    "wields": ("Wields {}", {"better": "neither"}),
}


class ProjectDraft:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.omissions = Omissions()
        self.data: dict[str, Any] = defaultdict(dict)
        self.places: dict[KeyPath, str] = {}
        # What each entry of the database has become.
        self.made: dict[Owner, dict[str, Any]] = {}
        # The id of each weapon's twin for the second hand, in a project where someone can wield two.
        self.off_hand: dict[Owner, str] = {}
        # For each code of a trait, the `dataId`s that it has anywhere. Formulas leave out what nothing changes.
        self.traits_used: dict[int, set[int]] = defaultdict(set)
        for entry in database.everything():
            for trait in entry.record.traits:
                self.traits_used[trait.code].add(trait.data_id)
        self._ids: dict[str, set[str]] = {
            "abilities": {loose(entry.id) for entry in database.skills.values()},
            "items": {loose(entry.id) for entry in (*database.weapons.values(), *database.armors.values())},
            "conditions": {loose(entry.id) for entry in database.states.values()},
        }

    def add(self, section: str, owner: Owner, keys: dict[str, Any]) -> None:
        """Puts an entry into the ruleset under its id and name. Keys that are empty lists or mappings are left out."""
        entry = {"name": owner.name} | {key: value for key, value in keys.items() if value not in ([], {})}
        self.data[section][owner.id] = self.made[owner] = entry
        self.places[folded((section, owner.id))] = owner.place

    def add_extra(self, section: str, wanted_id: str, keys: dict[str, Any]) -> str:
        """Puts in an ability, an item or a condition that is no entry of the database, and gives its id."""
        identifier = claim_id(wanted_id, self._ids[section])
        self.data[section][identifier] = keys
        return identifier

    def stat(self, family: str, subject: Naming | Owner) -> str:
        """The id of a hidden stat such as `element_rate_fire`, which is made when it is first asked for."""
        stat = f"{family}_{subject.id}"
        if stat not in self.data["stats"]:
            name, keys = _FAMILIES[family]
            self.data["stats"][stat] = {"name": name.format(subject.name), "hidden": True, **keys}
        return stat

    def read(self, family: str, subject: Naming | Owner) -> str:
        """The same, as a formula writes it."""
        return spelt(self.stat(family, subject))

    def state_stat(self, number: int) -> str | None:
        """What a formula reads to tell whether a fighter has a state, if that is a condition here."""
        state = self.database.states.get(number)
        return self.read("is_under", state) if state and number != DEATH_STATE else None
