"""A ruleset, compiled: its formulas parsed, and everything filed under the quantity that it affects."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from rpglab.engine.model.name_index import NameIndex
from rpglab.engine.model.records import (
    NO_CLASS,
    BoundFormula,
    CompiledCheck,
    CompiledModifier,
    CompiledStat,
    EntityId,
    Key,
)
from rpglab.engine.model.tables import CompiledTable
from rpglab.errors import RulesetWarning
from rpglab.schema.document import Document
from rpglab.schema.models.entities import CharacterClass, Entity, Gear
from rpglab.schema.models.ruleset import Multiclassing, Stat
from rpglab.text import fold, titled

NOUNS = {
    "classes": "class",
    "abilities": "ability",
    "peoples": "people",
    "estates": "estate",
    "items": "item",
    "traits": "trait card",
    "conditions": "condition",
    "stats": "stat",
    "actions": "action",
    "checks": "check",
    "builds": "named build",
}
ENTITY_SECTIONS = ("classes", "abilities", "peoples", "estates", "items", "traits", "conditions")


class CompiledRules:
    """compile.py fills it in. After that only its caches change."""

    def __init__(self, document: Document, reported: Iterable[object] = ()) -> None:
        self.document = document
        self.rules = rules = document.rules()
        self.settings = rules.settings
        self.multi = rules.class_rules.multi or Multiclassing(max_classes=1)
        self.reported = set(reported)
        self.knobs = {fold(name): knob.value for name, knob in rules.knobs.items()}
        self.half_step = fold(str(self.knobs.get("half_step", "extra_die")))

        # An action is a stat too: its rating.
        self.stats: dict[str, Stat] = rules.stats | {
            name: Stat(name=action.name, description=action.description, group=action.group)
            for name, action in rules.actions.items()
        }
        self.index = {section: self._index(section) for section in NOUNS}
        self.classes = [name for name, entry in rules.classes.items() if entry.parent is None]
        self.parents: dict[str, str] = {}
        self.subclasses: dict[str, list[str]] = {name: [] for name in self.classes}

        self.sites: list[BoundFormula] = []
        self.stat_rules: dict[str, CompiledStat] = {}
        self.suffixes: dict[str, BoundFormula] = {}
        self.tables: dict[str, CompiledTable] = {}
        self.checks: dict[str, CompiledCheck] = {}
        self.check_of: dict[str, str] = {}
        self.action_inputs: dict[str, dict[str, BoundFormula]] = {}
        # By stat.
        self.modifiers: dict[str, list[CompiledModifier]] = defaultdict(list)
        self.bases: dict[str, dict[EntityId, BoundFormula]] = defaultdict(dict)
        self.replacements: dict[str, dict[str, BoundFormula]] = defaultdict(dict)
        # By folded name, then by class. The defaults are under NO_CLASS.
        self.class_values: dict[str, dict[str, BoundFormula]] = defaultdict(dict)
        self.combine: dict[str, str] = {}
        # By ability: who grants it and from which class level, who forbids it, and what replaces it.
        self.grants: dict[str, list[tuple[EntityId, int]]] = defaultdict(list)
        self.granted_by: dict[EntityId, list[tuple[str, int]]] = defaultdict(list)
        self.forbidders: dict[str, list[EntityId]] = defaultdict(list)
        self.replacers: dict[str, list[str]] = defaultdict(list)
        self.needs: dict[str, list[str]] = {}
        self.scales_with: dict[str, str] = {}
        # By training tag: who gives it, and whether "always", as the "first" class or as a "later" one.
        self.trainers: dict[str, list[tuple[EntityId, str]]] = defaultdict(list)
        self.skill_options: dict[str, list[str]] = {}
        self.enablers: dict[str, list[EntityId]] = defaultdict(list)
        self.gear: dict[EntityId, list[tuple[Gear, BoundFormula | None]]] = {}
        self.exclusions: dict[str, set[str]] = defaultdict(set)
        self.improvable: list[str] = []
        self.cards_with_choice: set[str] = set()
        # The other formulas of each entity and of the ruleset (None), by their path inside it.
        self.formulas: dict[EntityId | None, dict[tuple[str | int, ...], BoundFormula]] = defaultdict(dict)

        self.references: dict[str, Key | None] = {}
        # Answers read off the graph, which an edit of numbers alone leaves true.
        self.wiring: dict[object, frozenset[Key]] = {}
        self.caches: dict[object, Any] = {}

    def _index(self, section: str) -> NameIndex:
        noun = self.rules.class_rules.word if section == "classes" else NOUNS[section]
        entries = self.stats if section == "stats" else getattr(self.rules, section)
        return NameIndex(noun, entries, lambda identifier: self.name(section, identifier))

    def locale(self, typed: str | None) -> str | None:
        return typed and NameIndex("locale", self.rules.locales, str).find(typed)

    def translated(self, text: str, locale: str | None = None) -> str:
        """Text, or what the locale tables have under it: in the wanted locale, else the first that has it."""
        tables = self.rules.locales
        wanted = [
            tables[name] for name in tables for asked in (locale,) if asked and fold(name) == fold(asked)
        ]
        usual = [tables[name] for name in tables if fold(name) == fold(self.settings.locale or "en")]
        return next((table[text] for table in (*wanted, *usual, *tables.values()) if text in table), text)

    def name(self, section: str, identifier: str, locale: str | None = None) -> str:
        entry = (self.stats if section == "stats" else getattr(self.rules, section)).get(identifier)
        return self.translated(entry.name, locale) if entry and entry.name else titled(identifier)

    def group_name(self, group: str, locale: str | None = None) -> str:
        """The heading of a group of stats. It is empty for those in no group, unless a locale names them."""
        name = self.translated(key := f"stats/group/{group}", locale)
        return titled(group) if name == key else name

    def entity(self, source: EntityId) -> Entity:
        entity: Entity = getattr(self.rules, source.section)[source.id]
        return entity

    def class_entry(self, name: str) -> CharacterClass:
        return self.rules.classes[name]

    def root(self, name: str) -> str:
        """The class whose levels a class or subclass counts."""
        return self.parents.get(name, name)

    def class_of(self, source: EntityId | None) -> str:
        return self.root(source.id) if source and source.section == "classes" else NO_CLASS

    def cap(self, name: str) -> int | None:
        """The level at which a class is mastered. Only a game with multiclassing has mastery."""
        return (
            (self.class_entry(name).max_level or self.multi.max_level)
            if self.rules.class_rules.multi
            else None
        )

    def is_mastered(self, name: str, levels: int) -> bool:
        return levels >= (self.cap(name) or levels + 1)

    def top_level(self, name: str | None = None) -> int:
        """The highest level of a character, or of one with this class alone."""
        top = self.settings.max_level
        if name is None:
            return top
        return (
            min(self.cap(name) or top, top)
            if self.rules.class_rules.multi
            else self.class_entry(name).max_level or top
        )

    def default_subclass(self, name: str) -> str | None:
        named, options = self.class_entry(name).default_subclass, self.subclasses[name]
        return self.index["classes"].get(named) if named else options[0] if len(options) == 1 else None

    def reached(self, subclasses: Mapping[str, str], levels: Mapping[str, int]) -> dict[str, str]:
        """The subclasses, by class, that have begun at these class levels."""
        return {k: sub for k, sub in subclasses.items() if levels.get(k, 0) >= self.class_entry(sub).at_level}

    def abilities_called(self, word: str) -> list[str]:
        """The abilities that have the word as their id, as a tag or as a list."""
        return self._ability_words.get(fold(word), [])

    @cached_property
    def _ability_words(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = defaultdict(list)
        for name, ability in self.rules.abilities.items():
            for word in dict.fromkeys(map(fold, (name, *ability.tags, *ability.lists))):
                words[word].append(name)
        return words

    @cached_property
    def set_stats(self) -> set[str]:
        """The stats whose base a modifier may replace."""
        return {name for name, rules in self.modifiers.items() if any(rule.kind == "set" for rule in rules)}

    @cached_property
    def shown_stats(self) -> list[str]:
        """The stats of a sheet or a DataFrame: group by group, by `order` and then as written."""
        groups = {
            group: place for place, group in enumerate(dict.fromkeys(s.group for s in self.stats.values()))
        }
        shown = [
            (groups[s.group], s.order is None, s.order or 0, name)
            for name, s in self.stats.items()
            if not s.hidden
        ]
        return [entry[3] for entry in sorted(shown, key=lambda entry: entry[:3])]

    def warn_once(self, about: object, message: str) -> None:
        if about not in self.reported:
            self.reported.add(about)
            warnings.warn(message, RulesetWarning, stacklevel=4)
