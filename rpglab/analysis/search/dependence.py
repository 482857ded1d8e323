"""Which classes a quantity can depend on, among the splits of one space."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from rpglab.analysis.search.space import Space
from rpglab.engine import (
    NO_CLASS,
    BoundFormula,
    CompiledModifier,
    Edge,
    EntityId,
    Evaluator,
    Grant,
    Quantity,
    Rows,
    edges_of,
    evaluator_for,
    reads_of,
    stat_edges,
)
from rpglab.formula.tree import Node
from rpglab.formula.values import single
from rpglab.reachability import reachable


class Dependence:
    """The engine's dependency graph, cut down to what the splits of one space can hold.

    It looks at splits into several classes, so what a class gains at the very top level is out of reach.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.compiled = space.compiled
        self.resolved = space.resolved
        # The most levels that each class can have beside another.
        self.caps = {name: cap for name, cap in zip(space.classes, space.beside, strict=True) if cap}
        self._starts = [space.build_starting_in((number,)) for number in range(len(space.classes))]
        self._edges: dict[Quantity, list[Edge]] = {}
        self._support: dict[Quantity, frozenset[str]] = {}

    @cached_property
    def possible(self) -> set[EntityId | None]:
        """All that some split may hold. None, the source of what holds for everyone, is among them."""
        classes = self.compiled.classes
        names = [*self.caps, *filter(None, map(self.resolved.subclasses.get, self.caps))]
        givers = {
            EntityId("classes", name)
            for name in names
            if classes.begins_at(name) <= self.caps[classes.root(name)]
        }
        givers.update(holding.source for start in self._starts for holding in start.holdings)
        grants = (grant for giver in givers for grant in self.compiled.entity(giver).grants)
        return {
            None,
            *givers,
            *(EntityId("abilities", grant.ability) for grant in grants if self._in_reach(grant)),
        }

    def evaluator_of(self, owner: str, known: Mapping[Quantity, Node] | None = None) -> Evaluator:
        """A class at each level with no other beside it, first as the first class and then as a later one."""
        cap = self.caps[owner]
        start = self._starts[0]
        levels = np.tile(np.arange(1.0, cap + 1), 2)
        ranks = np.repeat([0.0, 1.0], cap)
        rows = Rows(2 * cap, (start,), np.intp(0), np.float64(start.level), {owner: levels}, {owner: ranks})
        evaluator = evaluator_for(self.compiled, rows)
        for quantity, node in (known or {}).items():
            evaluator.assume(quantity, single(node))
        return evaluator

    def _in_reach(self, grant: Grant) -> bool:
        giver = grant.giver
        return giver.section != "classes" or grant.level <= self.caps[self.compiled.classes.root(giver.id)]

    def grants(self, ability: str) -> list[Grant]:
        grants = self.compiled.abilities[ability].granted_by
        return [grant for grant in grants if grant.giver in self.possible and self._in_reach(grant)]

    def setters(self, value: str, owner: str) -> list[str]:
        """Who gives a class a value: its subclass, itself, or the defaults."""
        formulas = self.compiled.class_values[value].formulas
        family = filter(None, (self.resolved.subclasses.get(owner), owner))
        names = [name for name in family if name in formulas and EntityId("classes", name) in self.possible]
        if NO_CLASS in formulas and owner not in formulas:
            names.append(NO_CLASS)
        return names

    def of_formula(self, formula: BoundFormula | None, stat: str = "") -> list[Quantity]:
        return list(reads_of(self.compiled, formula, stat=stat))

    def _find_edges(self, quantity: Quantity) -> Iterator[Edge]:
        kind, name, owner = quantity
        if kind == "stat":
            yield from stat_edges(self.compiled, name, self.resolved)
        elif kind == "class":
            yield from (Edge(Quantity("own", name, each)) for each in self.caps if self.setters(name, each))
        elif kind == "own":
            for setter in self.setters(name, owner):
                formula = self.compiled.class_values[name].formulas[setter]
                yield Edge(EntityId("classes", setter or owner).held)
                yield from map(Edge, reads_of(self.compiled, formula, owner=owner))
        elif (
            kind not in ("learned", "uses", "ability")
            or EntityId("abilities", owner or name) in self.possible
        ):
            yield from edges_of(self.compiled, quantity)

    def edges(self, quantity: Quantity) -> list[Edge]:
        if quantity not in self._edges:
            self._edges[quantity] = [
                edge for edge in self._find_edges(quantity) if edge.source in self.possible
            ]
        return self._edges[quantity]

    def reads(self, quantity: Quantity) -> list[Quantity]:
        return list(dict.fromkeys(edge.reads for edge in self.edges(quantity)))

    def reach(self, quantities: Iterable[Quantity]) -> set[Quantity]:
        return reachable(quantities, self.reads)

    def modifiers(self, stat: str) -> dict[CompiledModifier, list[Quantity]]:
        """The ruleset's modifiers that may change a stat, each with what it reads."""
        found: dict[CompiledModifier, list[Quantity]] = {}
        for edge in self.edges(Quantity("stat", stat)):
            if edge.modifier:
                found.setdefault(edge.modifier, []).append(edge.reads)
        return found

    def class_bases(self, stat: str) -> dict[EntityId, list[Quantity]]:
        """The classes that may give a stat its base, each with what is read for that."""
        found: dict[EntityId, list[Quantity]] = {}
        for edge in self.edges(Quantity("stat", stat)):
            if edge.source and edge.source.section == "classes" and not edge.modifier:
                found.setdefault(edge.source, []).append(edge.reads)
        return found

    def other_reads(self, stat: str) -> list[Quantity]:
        """What a stat reads besides those two, as often as it is named."""
        edges = (edge for edge in self.edges(Quantity("stat", stat)) if not edge.modifier)
        return [edge.reads for edge in edges if not (edge.source and edge.source.section == "classes")]

    def follows_start(self, quantity: Quantity) -> bool:
        """Whether it is starting gear, which depends on the classes that a character starts in."""
        if quantity.kind != "gear" and (quantity.kind, quantity.owner) != ("held", "items"):
            return False
        return len({start.gear for start in self._starts}) > 1 or self.compiled.classes.start.level > 1

    def _direct_support(self, quantity: Quantity) -> Iterable[str]:
        kind, name, owner = quantity
        if kind in ("classes", "mastered") or self.follows_start(quantity):
            return self.caps
        is_about_a_class = kind in ("classlevel", "classfirst") or (kind, owner) == ("held", "classes")
        if is_about_a_class and EntityId("classes", name) in self.possible:
            return [self.compiled.classes.root(name)]
        return []

    def support(self, *quantities: Quantity) -> frozenset[str]:
        """The classes whose level, or whose being first, can change these quantities."""
        for quantity in quantities:
            if quantity not in self._support:
                names = (name for read in self.reach([quantity]) for name in self._direct_support(read))
                self._support[quantity] = frozenset(names)
        return frozenset().union(*(self._support[quantity] for quantity in quantities))

    def _minds_order(self, quantity: Quantity) -> bool:
        kind, name, _ = quantity
        if kind == "class" and self.compiled.class_values[name].combine == "first":
            having = [setter or owner for owner in self.caps for setter in self.setters(name, owner)]
        elif kind == "stat":
            having = [source.id for source in self.class_bases(name)]
            if name in self.compiled.replaced_stats and len(having) > 1:
                return True
        else:
            return self.follows_start(quantity) and self.compiled.classes.start.level > 1
        # The earliest class that has one gives the value. If all have one, that is always the first class.
        return len(set(map(self.compiled.classes.root, having))) > 1 and not set(self.caps) <= set(having)

    def depends_on_order(self, quantities: Iterable[Quantity]) -> bool:
        """Whether the order of the classes after the first can matter."""
        return any(map(self._minds_order, self.reach(quantities)))
