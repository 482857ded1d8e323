"""Compiles each class, ability, people, item, card and condition, and files its parts under what they affect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from rpglab.engine.compiler.class_rules import compile_learning
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.name_index import NameIndex
from rpglab.engine.model.records import (
    BoundFormula,
    ClassValue,
    CompiledAbility,
    CompiledCard,
    CompiledClass,
    CompiledEntity,
    CompiledItem,
    Grant,
    PickRule,
    StartingItem,
    Trainer,
    TrainingMode,
)
from rpglab.engine.model.references import split_improvement, stat_trained
from rpglab.schema.models.entities import Ability, Bearer, Entity, Gear, Modifier, Origin, People
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose


class _EntityCompiler:
    """Compiles one entity. It knows where that stands in the file, so that each step need only name its own keys."""

    def __init__(self, compiler: Compiler, source: EntityId, record: CompiledEntity) -> None:
        self.compiler = compiler
        self.compiled = compiler.compiled
        self.source = source
        self.record = record

    def at(self, *keys: str | int) -> KeyPath:
        return (*self.source, *keys)

    def bind(self, text: str, *keys: str, feeds: Quantity | None = None) -> BoundFormula:
        return self.compiler.bind(text, self.at(*keys), self.source, feeds)

    def bind_optional(self, text: str | None, key: str, feeds: Quantity | None = None) -> BoundFormula | None:
        return None if text is None else self.bind(text, key, feeds=feeds)

    def find_all(self, section: str, typed: Sequence[str], *keys: str | int) -> list[str]:
        return self.compiler.find_all(section, typed, self.at(*keys)) if typed else []

    def add_modifiers(self, entries: Sequence[Modifier], key: str) -> None:
        for stat, modifier in self.compiler.modifiers(
            entries, self.at(key), self.source, is_effect=key == "effects"
        ):
            self.compiled.modifiers.setdefault(stat, []).append(modifier)

    def subjects(self, kind: str, typed: Sequence[str], *keys: str) -> list[str]:
        """Each subject's stat. Where none has a stat, they are tags."""
        stats = [stat_trained(self.compiled, kind, subject) for subject in typed]
        # Where some saves or skills have a stat, one that has none is a slip.
        if any(stats) and kind.removesuffix("s") in ("save", "skill"):
            for place, subject in enumerate(typed):
                if not stats[place]:
                    self.compiler.find("stats", subject, self.at(*keys, place))
        return [stat or subject for stat, subject in zip(stats, typed, strict=True)]

    def add_training(self, trained: Mapping[str, Sequence[str]], key: str, mode: TrainingMode) -> None:
        for kind, typed in trained.items():
            for subject, stat in zip(typed, self.subjects(fold(kind), typed, key, kind), strict=True):
                tags = {fold(f"{kind}_{subject}"), fold(stat)}
                if stat in self.compiled.stats:
                    self.compiler.trained_stats.setdefault(stat, (tags, self.at(key, kind)))
                for tag in tags:
                    self.compiled.trainers.setdefault(tag, []).append(Trainer(self.source, mode))

    def add_grant(self, ability: str, level: int) -> None:
        grant = Grant(self.source, ability, level)
        self.record.grants.append(grant)
        self.compiled.abilities[ability].granted_by.append(grant)

    def add_bases(self, entries: Mapping[str, str], key: str) -> None:
        for typed, text in entries.items():
            path = self.at(key, typed)
            name = self.compiler.find("stats", typed, path)
            if name is None:
                continue
            stat = self.compiled.stats[name]
            formula = self.compiler.bind(
                text, path, self.source, Quantity("stat", name), fallback=stat.entry.default
            )
            if self.source in stat.bases:
                self.compiler.refuse(path, f"`{name}` has an entry already. Keep one.")
            stat.bases[self.source] = formula
            if key == "formulas":
                stat.replaced_by.add(self.source.id)

    def add_gear(self, entries: Sequence[Gear]) -> None:
        for place, entry in enumerate(entries):
            when = self.compiler.bind_optional(entry.when, self.at("gear", place, "when"))
            if when and any(name.id not in self.compiled.knobs for name in when.names):
                self.compiler.refuse(
                    when.path, "Gear is handed out before there are stats. Read only knobs here."
                )
            if item := self.compiler.find("items", entry.name, self.at("gear", place)):
                self.record.gear += (StartingItem(entry.model_copy(update={"name": item}), when),)

    def compile_entity(self, entry: Entity) -> None:
        classes = self.compiled.classes
        self.add_modifiers(entry.modifiers, "modifiers")
        is_root_class = self.source.section == "classes" and self.source.id in classes.subclasses
        is_first_only = is_root_class and "trained" in classes.multi.first_only
        self.add_training(entry.trained, "trained", "first" if is_first_only else "always")
        for action in self.find_all("actions", entry.enables, "enables"):
            self.compiled.stats[action].enablers.append(self.source)
        feeds = Quantity("learned", self.source.id) if isinstance(entry, Ability) else None
        if entry.requires is not None:
            names = self.compiler.own_names(self.source)
            self.record.requires = self.compiler.bind(
                entry.requires, self.at("requires"), self.source, feeds, names=names
            )

    def compile_bearer(self, entry: Bearer) -> None:
        for ability in self.find_all("abilities", entry.abilities, "abilities"):
            self.add_grant(ability, 0)
        for place, word in enumerate(entry.forbids):
            abilities = self.compiled.abilities_called(word)
            if not abilities:
                message = f"No ability has `{word}` as its id, tag or list, so this forbids nothing."
                self.compiler.warn(("forbids", word), self.at("forbids", place), message)
            for ability in abilities:
                self.compiled.abilities[ability].forbidden_by.append(self.source)

    def compile_ability(self, ability: CompiledAbility) -> None:
        entry = ability.entry
        name = self.source.id
        self.add_modifiers(entry.effects, "effects")
        if entry.scales_with:
            owner = self.compiler.find("classes", entry.scales_with, self.at("scales_with"))
            ability.scales_with = owner and self.compiled.classes.root(owner)
        ability.uses = self.bind_optional(entry.uses, "uses", Quantity("uses", name))
        for key, text in entry.values.items():
            ability.values[fold(key)] = self.bind(
                text, "values", key, feeds=Quantity("ability", fold(key), name)
            )
        for pool, text in entry.cost.items():
            if entry.move is None:  # A move's cost is checked with the move.
                self.compiler.find("stats", pool, self.at("cost", pool))
            ability.cost[fold(pool)] = self.bind(text, "cost", pool)
        replaced = self.find_all("abilities", entry.replaces, "replaces")
        ability.needs = self.find_all("abilities", entry.needs, "needs") + replaced
        for other in replaced:
            self.compiled.abilities[other].replaced_by.append(name)

    def compile_item(self, item: CompiledItem) -> None:
        entry = item.entry
        self.find_all("classes", entry.classes, "classes")
        if entry.values and not entry.slot:
            message = "Values are read as `gear.<slot>.<name>`. Give the item a `slot`."
            self.compiler.refuse(self.at("values"), message)
        if entry.second_slot and loose(entry.slot or "") in ("", loose(entry.second_slot)):
            message = (
                "This is where the second of a pair goes. Give the item a `slot`, and name another here."
            )
            self.compiler.refuse(self.at("second_slot"), message)
        for key, text in entry.values.items():
            feeds = Quantity("gear", fold(key), fold(entry.slot or ""))
            item.values[fold(key)] = self.bind(text, "values", key, feeds=feeds)

    def card_cost(self, cost: float | str, *keys: int) -> float | BoundFormula:
        if not isinstance(cost, str):
            return cost
        names = self.compiler.own_names(self.source)
        return self.compiler.bind(cost, self.at("cost", *keys), self.source, names=names)

    def compile_card(self, card: CompiledCard) -> None:
        written = card.entry.cost
        if isinstance(written, tuple):
            card.costs = tuple(self.card_cost(cost, place) for place, cost in enumerate(written))
        else:
            card.costs = (self.card_cost(written),)
        card.ranks = card.entry.max_ranks or len(card.costs)
        self.add_gear(card.entry.gear)
        for other in self.find_all("traits", card.entry.excludes, "excludes"):
            card.excludes.add(other)
            self.compiled.cards[other].excludes.add(self.source.id)

    def compile_class(self, record: CompiledClass) -> None:
        entry = record.entry
        compiled = self.compiled
        for key, text in entry.values.items():
            feeds = Quantity("own", fold(key), compiled.classes.root(self.source.id))
            value = compiled.class_values.setdefault(fold(key), ClassValue())
            value.formulas[self.source.id] = self.bind(text, "values", key, feeds=feeds)
        self.add_bases(entry.formulas, "formulas")
        self.add_training(entry.later_trained, "later_trained", "later")
        record.skill_options = self.subjects("skill", entry.skills.options, "skills", "from")
        for place, feature in enumerate(entry.features):
            for ability in self.find_all("abilities", feature.abilities, "features", place, "abilities"):
                self.add_grant(ability, feature.level)
        for learned in entry.learnings:
            # A learning may be only a name: a pack keeps its actions in files of another kind.
            ability = compiled.names.index["abilities"].get(learned.action) or learned.action
            if ability not in compiled.abilities:
                compiled.abilities[ability] = CompiledAbility(Ability())
            self.add_grant(ability, learned.level)
        self.add_gear(entry.gear)
        self.find_all("peoples", entry.peoples, "peoples")
        record.multiclass = self.bind_optional(entry.multiclass, "multiclass")
        record.exp_curve = self.bind_optional(entry.exp_curve, "exp_curve")
        record.learning = compile_learning(self.compiler, entry.learning, self.source)
        self.check_sample(record)

    def compile_people(self, entry: People) -> None:
        self.record.skill_options = self.subjects("skill", entry.skills.options, "skills", "from")
        for place, picks in enumerate(entry.picks):
            count = self.compiler.bind(picks.count, self.at("picks", place, "count"), self.source)
            self.compiled.growth.people_picks.setdefault(self.source.id, []).append(PickRule(picks, count))

    def check_sample(self, record: CompiledClass) -> None:
        """A sample is resolved with each build that asks for it. Its faults are found now."""
        for stat, text in record.entry.sample.items():
            self.compiler.find("stats", stat, self.at("sample", stat))
            self.compiler.bind(text, self.at("sample", stat))
        choices = record.entry.sample_choices
        improved = [split_improvement(self.compiled, typed)[0] for typed in choices.improve]
        self.find_all("stats", improved, "sample_choices", "improve")
        # A bundled sample does without an ability or a people that the user has deleted.
        is_bundled = self.compiled.document.is_bundled
        if choices.picks and not is_bundled(self.at("sample_choices", "picks")):
            self.find_all("abilities", [pick.ability for pick in choices.picks], "sample_choices", "picks")
        self.find_all("items", [gear.name for gear in choices.gear or ()], "sample_choices", "gear")
        if choices.people and not is_bundled(self.at("sample_choices", "people")):
            self.find_all("peoples", [choices.people], "sample_choices", "people")

    def compile(self, entry: Entity) -> None:
        self.compile_entity(entry)
        if isinstance(entry, Bearer):
            self.compile_bearer(entry)
        if isinstance(entry, Origin):
            self.add_bases(entry.stats, "stats")
        if isinstance(entry, People):
            self.compile_people(entry)
        elif isinstance(self.record, CompiledAbility):
            self.compile_ability(self.record)
        elif isinstance(self.record, CompiledItem):
            self.compile_item(self.record)
        elif isinstance(self.record, CompiledCard):
            self.compile_card(self.record)
        elif isinstance(self.record, CompiledClass):
            self.compile_class(self.record)


def compile_entities(compiler: Compiler) -> None:
    compiled = compiler.compiled
    records: dict[str, Mapping[str, CompiledEntity]] = {
        "classes": compiled.classes.by_id,
        "abilities": compiled.abilities,
        "items": compiled.items,
        "traits": compiled.cards,
    }
    for section in ENTITY_SECTIONS:
        for name, entry in getattr(compiled.spec, section).items():
            source = EntityId(section, name)
            compiled.entities[source] = records[section][name] if section in records else CompiledEntity()
            _EntityCompiler(compiler, source, compiled.entities[source]).compile(entry)
    # Skills have no section. They are whatever some class or people offers.
    skills = (skill for record in compiled.entities.values() for skill in record.skill_options)
    compiled.names.index["skills"] = NameIndex("skill to choose", skills, partial(compiled.names.of, "stats"))
