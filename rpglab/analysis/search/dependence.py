"""Which classes a quantity can depend on, among the splits of one space."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from rpglab.analysis.search.space import Space
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import Query
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.dependencies import edges_of, reads_of
from rpglab.engine.model.records import ALL_ACTIONS, NO_CLASS, BoundFormula, CompiledModifier, EntityId, Key
from rpglab.formula.tree import Node
from rpglab.formula.values import single


class Dependence:
    """It looks at splits into several classes, so what a class gains at the very top level is out of reach."""

    def __init__(self, space: Space) -> None:
        self.space, self.compiled, self.resolved = space, space.compiled, space.resolved
        self.caps = {name: cap for name, cap in zip(space.classes, space.beside, strict=True) if cap}
        self._plans = [space.plan_starting_in((number,)) for number in range(len(space.classes))]
        self._reads: dict[Key, list[Key]] = {}
        self._support: dict[Key, frozenset[str]] = {}

    @cached_property
    def possible(self) -> set[EntityId | None]:
        compiled, subclasses = self.compiled, self.resolved.subclasses
        names = [*self.caps, *(subclasses[k] for k in self.caps if k in subclasses)]
        found = {
            EntityId("classes", name)
            for name in names
            if compiled.class_entry(name).at_level <= self.caps[compiled.root(name)]
        }
        found |= {holding.source for resolved in self._plans for holding in resolved.holdings}
        grants = ((source, *grant) for source in found for grant in compiled.granted_by.get(source, ()))
        granted = {
            EntityId("abilities", name) for source, name, level in grants if self._in_reach(source, level)
        }
        return {None, *found, *granted}

    def evaluator_of(self, owner: str, known: Mapping[Key, Node] | None = None) -> Evaluator:
        """A class at each level with no other beside it, first as the first class and then as a later one."""
        cap, resolved = self.caps[owner], self._plans[0]
        levels, ranks = np.tile(np.arange(1.0, cap + 1), 2), np.repeat([0.0, 1.0], cap)
        evaluator = Evaluator(
            self.compiled,
            Rows(
                2 * cap, (resolved,), np.intp(0), np.float64(resolved.level), {owner: levels}, {owner: ranks}
            ),
        )
        evaluator.known |= {key: single(node) for key, node in (known or {}).items()}
        return evaluator

    def _in_reach(self, source: EntityId, level: int) -> bool:
        return source.section != "classes" or level <= self.caps[self.compiled.root(source.id)]

    def grants(self, ability: str) -> list[tuple[EntityId, int]]:
        return [
            g for g in self.compiled.grants.get(ability, ()) if g[0] in self.possible and self._in_reach(*g)
        ]

    def setters(self, value: str, owner: str) -> list[str]:
        """Who gives a class a value: its subclass, itself, or the defaults."""
        sites = self.compiled.class_values[value]
        names = [
            n
            for n in (self.resolved.subclasses.get(owner), owner)
            if n and n in sites and EntityId("classes", n) in self.possible
        ]
        return names + [NO_CLASS] * (NO_CLASS in sites and owner not in sites)

    def of_site(self, site: BoundFormula | None, stat: str = "") -> list[Key]:
        return list(reads_of(self.compiled, site, self.compiled.class_of(site.source), stat)) if site else []

    def of_query(self, query: Query) -> list[Key]:
        return self.of_site(query.site) if query.site else [("stat", query.name)]

    def rules(self, stat: str) -> list[CompiledModifier]:
        rules = (rule for rule in self.compiled.modifiers.get(stat, ()) if rule.source in self.possible)
        return [rule for rule in rules if not (rule.kind == "set" and stat in self.resolved.stats)]

    def of_rule(self, rule: CompiledModifier, stat: str) -> list[Key]:
        keys = [rule.source.held, *self.of_site(rule.amount, stat), *self.of_site(rule.when, stat)]
        if rule.source.section == "classes" and "modifiers" in self.compiled.multi.first_only:
            keys.append(("classfirst", self.compiled.root(rule.source.id)))
        has_uses = rule.is_effect and ("uses",) in self.compiled.formulas[rule.source]
        return keys + [("uses", rule.source.id)] * has_uses

    def class_bases(self, stat: str) -> dict[EntityId, BoundFormula]:
        entries = {} if stat in self.resolved.stats else self.compiled.bases.get(stat, {})
        return {
            source: site
            for source, site in entries.items()
            if source in self.possible and source.section == "classes"
        }

    def of_class_bases(self, stat: str) -> Iterator[Key]:
        for source, site in self.class_bases(stat).items():
            yield from (source.held, ("classfirst", self.compiled.root(source.id)), *self.of_site(site, stat))

    def shared_by_stat(self, stat: str) -> Iterator[Key]:
        """What a stat reads besides its modifiers and its classes' entries."""
        compiled, resolved = self.compiled, self.resolved
        sites: list[BoundFormula | None] = [
            s for name, rule in resolved.modifiers if name == stat for s in (rule.amount, rule.when)
        ]
        if stat != ALL_ACTIONS:
            rules = compiled.stat_rules[stat]
            sites += [resolved.stats.get(stat, rules.base), rules.lowest, rules.highest]
            sites += [
                site
                for s, site in compiled.bases.get(stat, {}).items()
                if s in self.possible and s.section != "classes"
            ]
            yield from [("stat", ALL_ACTIONS)] * rules.is_action
        yield from (key for site in sites for key in self.of_site(site, stat))
        if any(bonus.stat == stat and bonus.level > 1 for bonus in resolved.bonuses):
            yield ("level",)
        if stat in resolved.improve:
            yield from (
                ("improvements",),
                *(("stat", other) for other in resolved.improve[: resolved.improve.index(stat)]),
            )

    def _find_reads(self, key: Key) -> Iterator[Key]:
        kind = key[0]
        if kind == "stat":
            yield from self.shared_by_stat(key[1])
            yield from self.of_class_bases(key[1])
            yield from (read for rule in self.rules(key[1]) for read in self.of_rule(rule, key[1]))
        elif kind == "class":
            yield from (("own", name, key[1]) for name in self.caps if self.setters(key[1], name))
        elif kind == "own":
            for setter in self.setters(key[2], key[1]):
                yield ("held", "classes", setter or key[1])
                yield from reads_of(self.compiled, self.compiled.class_values[key[2]][setter], key[1])
        elif kind not in ("learned", "uses", "ability") or EntityId("abilities", key[1]) in self.possible:
            yield from (edge.reads for edge in edges_of(self.compiled, key) if edge.source in self.possible)

    def reads(self, key: Key) -> list[Key]:
        if key not in self._reads:
            self._reads[key] = list(dict.fromkeys(self._find_reads(key)))
        return self._reads[key]

    def reach(self, keys: Iterable[Key]) -> set[Key]:
        reached, waiting = set(), list(keys)
        while waiting:
            if (key := waiting.pop()) not in reached:
                reached.add(key)
                waiting += self.reads(key)
        return reached

    def follows_start(self, key: Key) -> bool:
        """Whether it is starting gear, which depends on the classes that a character starts in."""
        if key[0] != "gear" and key[:2] != ("held", "items"):
            return False
        return (
            len({resolved.gear for resolved in self._plans}) > 1
            or self.compiled.rules.class_rules.start.level > 1
        )

    def _own_support(self, key: Key) -> Iterable[str]:
        if key in (("classes",), ("mastered",)) or self.follows_start(key):
            return self.caps
        if key[0] in ("classlevel", "classfirst") or key[:2] == ("held", "classes"):
            return [self.compiled.root(key[-1])] if EntityId("classes", key[-1]) in self.possible else []
        return []

    def support(self, *keys: Key) -> frozenset[str]:
        """The classes whose level, or whose being first, can change these quantities."""
        for key in keys:
            if key not in self._support:
                self._support[key] = frozenset(
                    name for read in self.reach([key]) for name in self._own_support(read)
                )
        return frozenset().union(*(self._support[key] for key in keys))

    def depends_on_order(self, keys: Iterable[Key]) -> bool:
        """Whether the order of the classes after the first can matter."""
        compiled = self.compiled
        for key in self.reach(keys):
            having: list[str] = []
            if key[0] == "class" and compiled.combine.get(key[1]) == "first":
                having = [setter or name for name in self.caps for setter in self.setters(key[1], name)]
            elif key[0] == "stat":
                having = [source.id for source in self.class_bases(key[1])]
                if key[1] in compiled.replacements and len(having) > 1:
                    return True
            elif self.follows_start(key) and compiled.rules.class_rules.start.level > 1:
                return True
            if len(set(map(compiled.root, having))) > 1 and not set(self.caps) <= set(having):
                return True
        return False
