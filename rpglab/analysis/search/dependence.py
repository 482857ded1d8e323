"""Which classes a quantity can depend on, among the splits of one space."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from rpglab.analysis.search.space import Space
from rpglab.engine.evaluation.evaluator import Frame
from rpglab.engine.evaluation.results import Query
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.dependencies import edges_of, reads_of
from rpglab.engine.model.records import ALL_ACTIONS, NO_CLASS, Key, Rule, Site, Source
from rpglab.formula.tree import Node
from rpglab.formula.values import single


class Dependence:
    """It looks at splits into several classes, so what a class gains at the very top level is out of reach."""

    def __init__(self, space: Space) -> None:
        self.space, self.book, self.plan = space, space.book, space.plan
        self.caps = {name: cap for name, cap in zip(space.classes, space.beside, strict=True) if cap}
        self._plans = [space.plan_starting_in((number,)) for number in range(len(space.classes))]
        self._reads: dict[Key, list[Key]] = {}
        self._support: dict[Key, frozenset[str]] = {}

    @cached_property
    def possible(self) -> set[Source | None]:
        book, subclasses = self.book, self.plan.subclasses
        names = [*self.caps, *(subclasses[k] for k in self.caps if k in subclasses)]
        found = {
            Source("classes", name)
            for name in names
            if book.class_entry(name).at_level <= self.caps[book.root(name)]
        }
        found |= {holding.source for plan in self._plans for holding in plan.holdings}
        grants = ((source, *grant) for source in found for grant in book.granted_by.get(source, ()))
        granted = {
            Source("abilities", name) for source, name, level in grants if self._in_reach(source, level)
        }
        return {None, *found, *granted}

    def frame_of(self, owner: str, known: Mapping[Key, Node] | None = None) -> Frame:
        """A class at each level with no other beside it, first as the first class and then as a later one."""
        cap, plan = self.caps[owner], self._plans[0]
        levels, ranks = np.tile(np.arange(1.0, cap + 1), 2), np.repeat([0.0, 1.0], cap)
        frame = Frame(
            self.book,
            Rows(2 * cap, (plan,), np.intp(0), np.float64(plan.level), {owner: levels}, {owner: ranks}),
        )
        frame.known |= {key: single(node) for key, node in (known or {}).items()}
        return frame

    def _in_reach(self, source: Source, level: int) -> bool:
        return source.section != "classes" or level <= self.caps[self.book.root(source.id)]

    def grants(self, ability: str) -> list[tuple[Source, int]]:
        return [g for g in self.book.grants.get(ability, ()) if g[0] in self.possible and self._in_reach(*g)]

    def setters(self, value: str, owner: str) -> list[str]:
        """Who gives a class a value: its subclass, itself, or the defaults."""
        sites = self.book.class_values[value]
        names = [
            n
            for n in (self.plan.subclasses.get(owner), owner)
            if n and n in sites and Source("classes", n) in self.possible
        ]
        return names + [NO_CLASS] * (NO_CLASS in sites and owner not in sites)

    def of_site(self, site: Site | None, stat: str = "") -> list[Key]:
        return list(reads_of(self.book, site, self.book.class_of(site.source), stat)) if site else []

    def of_query(self, query: Query) -> list[Key]:
        return self.of_site(query.site) if query.site else [("stat", query.name)]

    def rules(self, stat: str) -> list[Rule]:
        rules = (rule for rule in self.book.modifiers.get(stat, ()) if rule.source in self.possible)
        return [rule for rule in rules if not (rule.kind == "set" and stat in self.plan.stats)]

    def of_rule(self, rule: Rule, stat: str) -> list[Key]:
        keys = [rule.source.held, *self.of_site(rule.amount, stat), *self.of_site(rule.when, stat)]
        if rule.source.section == "classes" and "modifiers" in self.book.multi.first_only:
            keys.append(("classfirst", self.book.root(rule.source.id)))
        has_uses = rule.is_effect and ("uses",) in self.book.formulas[rule.source]
        return keys + [("uses", rule.source.id)] * has_uses

    def class_bases(self, stat: str) -> dict[Source, Site]:
        entries = {} if stat in self.plan.stats else self.book.bases.get(stat, {})
        return {
            source: site
            for source, site in entries.items()
            if source in self.possible and source.section == "classes"
        }

    def of_class_bases(self, stat: str) -> Iterator[Key]:
        for source, site in self.class_bases(stat).items():
            yield from (source.held, ("classfirst", self.book.root(source.id)), *self.of_site(site, stat))

    def shared_by_stat(self, stat: str) -> Iterator[Key]:
        """What a stat reads besides its modifiers and its classes' entries."""
        book, plan = self.book, self.plan
        sites: list[Site | None] = [
            s for name, rule in plan.modifiers if name == stat for s in (rule.amount, rule.when)
        ]
        if stat != ALL_ACTIONS:
            rules = book.stat_rules[stat]
            sites += [plan.stats.get(stat, rules.base), rules.lowest, rules.highest]
            sites += [
                site
                for s, site in book.bases.get(stat, {}).items()
                if s in self.possible and s.section != "classes"
            ]
            yield from [("stat", ALL_ACTIONS)] * rules.is_action
        yield from (key for site in sites for key in self.of_site(site, stat))
        if any(bonus.stat == stat and bonus.level > 1 for bonus in plan.bonuses):
            yield ("level",)
        if stat in plan.improve:
            yield from (
                ("improvements",),
                *(("stat", other) for other in plan.improve[: plan.improve.index(stat)]),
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
                yield from reads_of(self.book, self.book.class_values[key[2]][setter], key[1])
        elif kind not in ("learned", "uses", "ability") or Source("abilities", key[1]) in self.possible:
            yield from (edge.reads for edge in edges_of(self.book, key) if edge.source in self.possible)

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
        return len({plan.gear for plan in self._plans}) > 1 or self.book.rules.class_rules.start.level > 1

    def _own_support(self, key: Key) -> Iterable[str]:
        if key in (("classes",), ("mastered",)) or self.follows_start(key):
            return self.caps
        if key[0] in ("classlevel", "classfirst") or key[:2] == ("held", "classes"):
            return [self.book.root(key[-1])] if Source("classes", key[-1]) in self.possible else []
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
        book = self.book
        for key in self.reach(keys):
            having: list[str] = []
            if key[0] == "class" and book.combine.get(key[1]) == "first":
                having = [setter or name for name in self.caps for setter in self.setters(key[1], name)]
            elif key[0] == "stat":
                having = [source.id for source in self.class_bases(key[1])]
                if key[1] in book.replacements and len(having) > 1:
                    return True
            elif self.follows_start(key) and book.rules.class_rules.start.level > 1:
                return True
            if len(set(map(book.root, having))) > 1 and not set(self.caps) <= set(having):
                return True
        return False
