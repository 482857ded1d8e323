"""Files each class, ability, item, card and condition into the book."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS
from rpglab.engine.model.records import EntityId, Key
from rpglab.errors import suggest
from rpglab.schema.models.entities import (
    Ability,
    Bearer,
    CharacterClass,
    Entity,
    Gear,
    Item,
    Learning,
    Origin,
    Trait,
)
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# What a subclass cannot have, since it comes after its class was taken and has no levels of its own.
_CLASS_ONLY = ("gear", "multiclass", "max_level", "exp_curve", "default_subclass", "skills", "later_trained")


def compile_families(compiler: Compiler) -> None:
    compiled = compiler.compiled
    for name, entry in compiled.rules.classes.items():
        path = ("classes", name)
        if entry.parent is None:
            if "at_level" in entry.model_fields_set:
                compiler.refuse((*path, "at_level"), "Only a subclass has `at_level`. Name its `parent`.")
        elif (parent := compiled.index["classes"].get(entry.parent)) is None:
            compiler.refuse((*path, "parent"), compiled.index["classes"].complaint(entry.parent))
        elif parent not in compiled.subclasses:
            compiler.refuse((*path, "parent"), f"`{parent}` is a subclass itself. Name a class.")
        else:
            compiled.parents[name] = parent
            compiled.subclasses[parent].append(name)
            for key in entry.model_fields_set.intersection(_CLASS_ONLY):
                compiler.refuse((*path, key), f"A subclass cannot have `{key}`. Put it on `{parent}`.")
    for name, options in compiled.subclasses.items():
        if (named := compiled.class_entry(name).default_subclass) and compiled.default_subclass(
            name
        ) not in options:
            message = f"`{named}` is not a subclass of `{name}`.{suggest(named, options)}"
            compiler.refuse(("classes", name, "default_subclass"), message)


def compile_learning(compiler: Compiler, learning: Learning, source: EntityId | None) -> None:
    fields = {("learning", "picks", i, "count"): picks.count for i, picks in enumerate(learning.picks or ())}
    for field, text in (fields | {("learning", "max_level"): learning.max_level}).items():
        if site := compiler.optional(text, (*(source or ()), *field), source, in_class=True):
            compiler.compiled.formulas[source][field] = site


class _EntityCompiler:
    def __init__(self, compiler: Compiler, source: EntityId) -> None:
        self.compiler, self.compiled, self.source = compiler, compiler.compiled, source

    def at(self, *keys: str | int) -> KeyPath:
        return (*self.source, *keys)

    def formula(self, text: str | None, *field: str, feeds: Key | None = None) -> None:
        if site := self.compiler.optional(text, self.at(*field), self.source, feeds):
            self.compiled.formulas[self.source][tuple(map(fold, field))] = site

    def find_all(self, section: str, typed: Sequence[str], *keys: str | int) -> list[str]:
        return self.compiler.find_all(section, typed, self.at(*keys)) if typed else []

    def entity(self, entity: Entity) -> None:
        compiled, source = self.compiled, self.source
        for stat, rule in self.compiler.rules_of(entity.modifiers, self.at("modifiers"), source):
            compiled.modifiers[stat].append(rule)
        first_only = (
            source.section == "classes"
            and source.id in compiled.subclasses
            and "trained" in compiled.multi.first_only
        )
        self.training(entity.trained, "trained", "first" if first_only else "always")
        for action in self.find_all("actions", entity.enables, "enables"):
            compiled.enablers[action].append(source)
        self.formula(
            entity.requires, "requires", feeds=("learned", source.id) if isinstance(entity, Ability) else None
        )

    def subjects(self, kind: str, typed: Sequence[str], *keys: str) -> list[str]:
        """Each subject's stat: `save_str` for the save `str`, or `stealth`. Where none has a stat, they are tags."""
        stats = self.compiled.index["stats"]
        kinds = dict.fromkeys((kind, kind.removesuffix("s")))
        ids = [
            [fold(name) for k in kinds for name in (f"{k}_{subject}", f"{subject}_{k}")] for subject in typed
        ]
        found = [
            next(filter(None, map(stats.by_fold.get, names)), None) or stats.get(subject)
            for subject, names in zip(typed, ids, strict=True)
        ]
        for place, subject in enumerate(typed):
            if any(found) and not found[place] and kind.removesuffix("s") in ("save", "skill"):
                self.compiler.find("stats", subject, self.at(*keys, place))
        return [stat or subject for stat, subject in zip(found, typed, strict=True)]

    def training(self, trained: Mapping[str, Sequence[str]], key: str, mode: str) -> None:
        for kind, typed in trained.items():
            for subject, stat in zip(typed, self.subjects(fold(kind), typed, key, kind), strict=True):
                tags = {fold(f"{kind}_{subject}"), fold(stat)}
                if stat in self.compiled.stats:
                    self.compiler.trained_stats.setdefault(stat, (tags, self.at(key, kind)))
                for tag in tags:
                    self.compiled.trainers[tag].append((self.source, mode))

    def grant(self, ability: str, level: int) -> None:
        self.compiled.grants[ability].append((self.source, level))
        self.compiled.granted_by[self.source].append((ability, level))

    def bearer(self, entity: Bearer) -> None:
        for ability in self.find_all("abilities", entity.abilities, "abilities"):
            self.grant(ability, 0)
        for place, word in enumerate(entity.forbids):
            if not (abilities := self.compiled.abilities_called(word)):
                message = f"No ability has `{word}` as its id, tag or list, so this forbids nothing."
                self.compiled.warn_once(
                    ("forbids", word), self.compiled.document.located(self.at("forbids", place), message)
                )
            for ability in abilities:
                self.compiled.forbidders[ability].append(self.source)

    def bases(self, entries: Mapping[str, str], key: str) -> None:
        for typed, text in entries.items():
            if stat := self.compiler.find("stats", typed, self.at(key, typed)):
                default = self.compiled.stats[stat].default
                site = self.compiler.site(
                    text, self.at(key, typed), self.source, ("stat", stat), fallback=default
                )
                if self.source in self.compiled.bases[stat]:
                    self.compiler.refuse(site.path, f"`{stat}` has an entry already. Keep one.")
                self.compiled.bases[stat][self.source] = site
                if key == "formulas":
                    self.compiled.replacements[stat][self.source.id] = site

    def gear(self, entries: Sequence[Gear]) -> None:
        self.compiled.gear[self.source] = []
        for place, entry in enumerate(entries):
            when = self.compiler.optional(entry.when, self.at("gear", place, "when"))
            if when and any(name.id not in self.compiled.knobs for name in when.formula.names):
                self.compiler.refuse(
                    when.path, "Gear is handed out before there are stats. Read only knobs here."
                )
            if item := self.compiler.find("items", entry.name, self.at("gear", place)):
                self.compiled.gear[self.source].append((entry.model_copy(update={"name": item}), when))

    def ability(self, ability: Ability) -> None:
        compiled, name = self.compiled, self.source.id
        for stat, rule in self.compiler.rules_of(
            ability.effects, self.at("effects"), self.source, is_effect=True
        ):
            compiled.modifiers[stat].append(rule)
        if ability.scales_with and (
            owner := self.compiler.find("classes", ability.scales_with, self.at("scales_with"))
        ):
            compiled.scales_with[name] = compiled.root(owner)
        self.formula(ability.uses, "uses", feeds=("uses", name))
        for key, text in ability.values.items():
            self.formula(text, "values", key, feeds=("ability", name, fold(key)))
        for pool, text in ability.cost.items():
            self.compiler.find("stats", pool, self.at("cost", pool))
            self.formula(text, "cost", pool)
        replaced = self.find_all("abilities", ability.replaces, "replaces")
        compiled.needs[name] = self.find_all("abilities", ability.needs, "needs") + replaced
        for other in replaced:
            compiled.replacers[other].append(name)

    def item(self, item: Item) -> None:
        self.find_all("classes", item.classes, "classes")
        if item.values and not item.slot:
            self.compiler.refuse(
                self.at("values"), "Values are read as `gear.<slot>.<name>`. Give the item a `slot`."
            )
        for key, text in item.values.items():
            self.formula(text, "values", key, feeds=("gear", fold(item.slot or ""), fold(key)))

    def trait(self, trait: Trait) -> None:
        self.gear(trait.gear)
        for other in self.find_all("traits", trait.excludes, "excludes"):
            self.compiled.exclusions[self.source.id].add(other)
            self.compiled.exclusions[other].add(self.source.id)

    def character_class(self, entry: CharacterClass) -> None:
        compiled, source, compiler = self.compiled, self.source, self.compiler
        for key, text in entry.values.items():
            feeds = ("own", compiled.root(source.id), fold(key))
            compiled.class_values[fold(key)][source.id] = compiler.site(
                text, self.at("values", key), source, feeds
            )
        self.bases(entry.formulas, "formulas")
        self.training(entry.later_trained, "later_trained", "later")
        compiled.skill_options[source.id] = self.subjects("skill", entry.skills.options, "skills", "from")
        for place, feature in enumerate(entry.features):
            for ability in self.find_all("abilities", feature.abilities, "features", place, "abilities"):
                self.grant(ability, feature.level)
        for learned in entry.learnings:
            # A learning may be only a name: a pack keeps its actions in files of another kind.
            self.grant(compiled.index["abilities"].get(learned.action) or learned.action, learned.level)
        self.gear(entry.gear)
        self.find_all("peoples", entry.peoples, "peoples")
        self.formula(entry.multiclass, "multiclass")
        self.formula(entry.exp_curve, "exp_curve")
        compile_learning(compiler, entry.learning, source)
        for stat, text in entry.sample.items():
            compiler.find("stats", stat, self.at("sample", stat))
            compiler.site(text, self.at("sample", stat))
        choices = entry.sample_choices
        self.find_all("stats", choices.improve, "sample_choices", "improve")
        self.find_all("abilities", [pick.ability for pick in choices.picks], "sample_choices", "picks")
        self.find_all("items", [gear.name for gear in choices.gear or ()], "sample_choices", "gear")
        self.find_all("peoples", [choices.people] if choices.people else [], "sample_choices", "people")


def compile_entities(compiler: Compiler) -> None:
    for section in ENTITY_SECTIONS:
        for name, entity in getattr(compiler.compiled.rules, section).items():
            part = _EntityCompiler(compiler, EntityId(section, name))
            part.entity(entity)
            if isinstance(entity, Bearer):
                part.bearer(entity)
            if isinstance(entity, Origin):
                part.bases(entity.stats, "stats")
            if isinstance(entity, Ability):
                part.ability(entity)
            elif isinstance(entity, Item):
                part.item(entity)
            elif isinstance(entity, Trait):
                part.trait(entity)
            elif isinstance(entity, CharacterClass):
                part.character_class(entity)
