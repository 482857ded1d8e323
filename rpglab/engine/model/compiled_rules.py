"""A ruleset, compiled: its formulas parsed, and everything filed under the quantity that it affects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from rpglab.engine.model.class_tree import ClassTree
from rpglab.engine.model.fight_rules import FightRules
from rpglab.engine.model.keys import HALF_STEP_KNOB, RANK, EntityId
from rpglab.engine.model.names import Names
from rpglab.engine.model.records import (
    BoundFormula,
    ClassValue,
    CompiledAbility,
    CompiledCard,
    CompiledCheck,
    CompiledEntity,
    CompiledFunction,
    CompiledGoal,
    CompiledItem,
    CompiledModifier,
    CompiledStat,
    CompiledTable,
    Growth,
    Trainer,
)
from rpglab.engine.model.warning_log import WarningLog
from rpglab.formula.parse import Formula
from rpglab.schema.document import Document
from rpglab.schema.models.combat import Combat
from rpglab.schema.models.ruleset import Stat
from rpglab.text import fold, loose

ENTITY_SECTIONS = ("classes", "abilities", "peoples", "estates", "items", "traits", "conditions")
# Some things are held and have no entry: the lack of a class, and a card together with its action.
_NO_ENTRY = CompiledEntity()


class Wiring:
    """Stands for which formula reads what. Rulesets that differ only in plain numbers share one.

    It is the key of the caches that such an edit leaves true, so that a slider's edit need not fill them again.
    """


class CompiledRules:
    """What the engine knows about a game. The compiler fills it in, and nothing changes it afterwards.

    It holds no cache for others. A module that remembers something about each ruleset has a `WeakKeyDictionary` of
    its own, keyed by this object or by its `wiring`.
    """

    def __init__(self, document: Document, warned_of: Iterable[object] = ()) -> None:
        spec = document.rules()
        # The data with the line of each key, and the same data validated.
        self.document = document
        self.spec = spec
        self.settings = spec.settings
        self.warnings = WarningLog(warned_of)
        self.wiring = Wiring()

        # An action is a stat too: its rating.
        self.stats = {name: CompiledStat(entry) for name, entry in spec.stats.items()}
        for name, action in spec.actions.items():
            entry = Stat(name=action.name, description=action.description, group=action.group)
            self.stats[name] = CompiledStat(entry, is_action=True)
        self.names = Names(spec, {name: stat.entry for name, stat in self.stats.items()})
        # By the stat that they change, or ALL_ACTIONS.
        self.modifiers: dict[str, list[CompiledModifier]] = {}
        self.checks: dict[str, CompiledCheck] = {}
        # By stat, the check that it is rolled with.
        self.check_of: dict[str, str] = {}

        # These six go by folded name, as formulas spell it.
        self.knobs = {fold(name): knob.value for name, knob in spec.knobs.items()}
        self.tables: Mapping[str, CompiledTable] = {}
        self.suffixes: dict[str, BoundFormula] = {}
        self.functions: dict[str, CompiledFunction] = {}
        self.class_values: dict[str, ClassValue] = {}
        self.trainers: dict[str, list[Trainer]] = {}

        self.classes = ClassTree(spec)
        self.abilities = {name: CompiledAbility(entry) for name, entry in spec.abilities.items()}
        self.items = {name: CompiledItem(entry) for name, entry in spec.items.items()}
        self.cards = {name: CompiledCard(entry) for name, entry in spec.traits.items()}
        # All of those four, and the peoples, estates and conditions.
        self.entities: dict[EntityId, CompiledEntity] = {}
        self.growth = Growth()
        self.fights = FightRules(spec.combat or Combat())
        self.goals: dict[str, CompiledGoal] = {}
        # Every formula of the ruleset, wherever it stands.
        self.formulas: list[BoundFormula] = []

    def entity(self, source: EntityId) -> CompiledEntity:
        return self.entities.get(source, _NO_ENTRY)

    def functions_called(self, formula: Formula) -> dict[str, CompiledFunction]:
        """The ruleset's own functions that a formula calls, even by way of others."""
        found = {}
        for call in formula.calls:
            if call.name in self.functions:
                found[call.name] = self.functions[call.name]
                found.update(found[call.name].body.functions)
        return found

    def abilities_called(self, word: str) -> list[str]:
        """The abilities that have the word as their id, as a tag or as a list."""
        return self._abilities_by_word.get(fold(word), [])

    @cached_property
    def _abilities_by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for name, ability in self.spec.abilities.items():
            for word in dict.fromkeys(map(fold, (name, *ability.tags, *ability.lists))):
                found[word].append(name)
        return found

    @cached_property
    def inborn_abilities(self) -> dict[str, set[str]]:
        """By people, the abilities on the lists of its picks. What they add to a score counts as the people's."""
        found = {}
        for people, rules in self.growth.people_picks.items():
            lists = {fold(name) for rule in rules for name in rule.entry.lists}
            abilities = self.spec.abilities.items()
            found[people] = {name for name, entry in abilities if lists.intersection(map(fold, entry.lists))}
        return found

    @cached_property
    def modifiers_of_conditions(self) -> dict[EntityId, list[tuple[str, CompiledModifier]]]:
        """By condition, its modifiers, each after the stat that it changes."""
        found = defaultdict(list)
        for stat, modifiers in self.modifiers.items():
            for modifier in modifiers:
                if modifier.source.section == "conditions":
                    found[modifier.source].append((stat, modifier))
        return dict(found)

    def items_in_slot(self, slot: str) -> list[str]:
        return [name for name, item in self.spec.items.items() if item.slot and fold(item.slot) == fold(slot)]

    def is_score(self, stat: str) -> bool:
        """Whether a stat is put in, and not worked out from others."""
        return not self.stats[stat].is_action and self.stats[stat].entry.formula is None

    def is_back_at_short_rest(self, stock: EntityId) -> bool:
        """Whether a pool or an ability has a `recharge` such as `short rest` or `short or long rest`."""
        entry = self.stats[stock.id].entry if stock.section == "stats" else self.abilities[stock.id].entry
        return loose(entry.recharge).startswith("short")

    def ceiling_of(self, stat: str) -> BoundFormula | None:
        """The highest rating with which an action or a stat can be rolled."""
        if self.stats[stat].is_action:
            return self.stats[stat].highest
        return self.checks[self.check_of[stat]].ceiling if stat in self.check_of else None

    @cached_property
    def has_own_rank(self) -> bool:
        """Whether `rank` is a stat or a knob. It then means that in a card's formulas too."""
        return RANK in self.knobs or RANK in self.names.index["stats"].by_fold

    @cached_property
    def half_step(self) -> str:
        """What a trailing `+` on a roll adds."""
        return fold(str(self.knobs.get(HALF_STEP_KNOB, "extra_die")))

    @cached_property
    def replaced_stats(self) -> list[str]:
        """The stats for which some class has a replacement formula."""
        return [name for name, stat in self.stats.items() if stat.replaced_by]

    @cached_property
    def shown_stats(self) -> list[str]:
        """The stats of a sheet or a DataFrame: group by group, by `order` and then as written."""
        groups = dict.fromkeys(stat.entry.group for stat in self.stats.values())
        group_places = {group: place for place, group in enumerate(groups)}

        def place_of(name: str) -> tuple[int, bool, float]:
            entry = self.stats[name].entry
            return group_places[entry.group], entry.order is None, entry.order or 0

        return sorted((name for name, stat in self.stats.items() if not stat.entry.hidden), key=place_of)
