"""Works out, from what formulas read, the tallies on which two splits must agree to have the same numbers.

Where the engine sums, or takes the highest or the first, over parts that each belong to one class, only the result
is tallied. Anything else is followed down to what it reads, which at worst is each class's own level.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.merging import Tally, merged_batches
from rpglab.engine.evaluation import stats
from rpglab.engine.evaluation.class_values import value_counts
from rpglab.engine.evaluation.evaluator import Evaluator, Work
from rpglab.engine.evaluation.quantities import QUANTITIES, granted, trains
from rpglab.engine.model.records import ALL_ACTIONS, CompiledModifier, EntityId, Key
from rpglab.engine.model.references import reference
from rpglab.formula.functions import LARGEST_EXACT, exact
from rpglab.formula.tree import SUM, Name, Node, Op
from rpglab.formula.values import Coded, Column, Integers, coded, item

_MOST_CONDITIONS = 40
How: TypeAlias = Literal["sum", "max", "first"]


class ClassTerm(NamedTuple):
    """One class's part in a quantity."""

    owner: str
    reads: Sequence[Key]
    value: Work
    # Where the part counts at all, for "max" and "first".
    counts: Work = lambda evaluator: np.True_


class Tallying:
    def __init__(
        self, dependence: Dependence, keys: Iterable[Key], asking: frozenset[Key] = frozenset()
    ) -> None:
        self.dependence, self.compiled, self.caps = dependence, dependence.compiled, dependence.caps
        self.tallies: list[Tally] = []
        self._asking, self._waiting, done = asking, list(keys), set()
        # These can have another value inside `using`, or for a class's own abilities.
        reached = (key for key in dependence.reach(self._waiting) if key[0] == "stat")
        self._volatile = {
            key
            for key in reached
            if key[1] in self.compiled.replacements or any(r.is_effect for r in dependence.rules(key[1]))
        }
        while self._waiting:
            if (key := self._waiting.pop()) not in done and dependence.support(key):
                done.add(key)
                self._determine(key)

    def _is_steady(self, keys: Iterable[Key]) -> bool:
        return not self._volatile or self._volatile.isdisjoint(self.dependence.reach(keys))

    def _determine(self, key: Key) -> None:
        dependence, kind = self.dependence, key[0]
        support = dependence.support(key)
        if len(support) == 1 < len(self.caps) and _is_quantity(key) and self._is_steady([key]):
            self._one_class(key, *support)
        elif kind in ("classes", "mastered"):
            self._fold("sum", [ClassTerm(name, (), partial(Evaluator.get, key=key)) for name in self.caps])
        elif kind == "class":
            self._class_value(key)
        elif kind == "stat":
            self._stat(key[1])
        elif kind in ("learned", "trained"):
            self._any_class_gives(key)
        else:
            if dependence.follows_start(key):
                self.tallies.append(
                    Tally("sum", {k: np.repeat([n, 0], cap) for n, (k, cap) in enumerate(self.caps.items())})
                )
            if kind in ("uses", "ability"):
                self._owners(EntityId("abilities", key[1]), dependence.reads(key))
            self._waiting += dependence.reads(key)

    def _one_class(self, key: Key, owner: str) -> None:
        def nodes(name: str) -> list[str]:
            column = self.dependence.evaluator_of(name).unchecked(partial(Evaluator.get, key=key))
            return [repr(item(column, row)) for row in range(2 * self.caps[name])]

        absent, values = nodes(next(name for name in self.caps if name != owner))[0], nodes(owner)
        codes = {value: code for code, value in enumerate(dict.fromkeys([absent, *values]))}
        self.tallies.append(Tally("sum", {owner: np.array([codes[value] for value in values])}))

    def _owners(self, source: EntityId, reads: Iterable[Key]) -> None:
        """An ability reads the replacement formulas of the class that it belongs to, so that must be known."""
        if source.section == "abilities" and any(
            k[0] == "stat" and k[1] in self.compiled.replacements for k in self.dependence.reach(reads)
        ):
            owners = [self.compiled.class_of(giver) for giver, _ in self.dependence.grants(source.id)]
            for name in filter(None, [*owners, self.compiled.scales_with.get(source.id)]):
                self._waiting += [("classlevel", name), ("classfirst", name)]

    def _class_terms(self, key: Key) -> list[ClassTerm]:
        return [
            ClassTerm(
                own[1],
                [own],
                partial(Evaluator.get, key=own),
                partial(value_counts, owner=own[1], name=key[1]),
            )
            for own in self.dependence.reads(key)
        ]

    def _class_value(self, key: Key) -> None:
        how, parts = self.compiled.combine.get(key[1]), self.dependence.reads(key)
        if not self._fold(
            "max" if how == "max" else "first" if how == "first" else "sum", self._class_terms(key)
        ):
            self._waiting += [
                *parts,
                *(read for own in parts for read in self.dependence.reads(own) if read[0] == "held"),
            ]
            self._waiting += [("classfirst", own[1]) for own in parts if how == "first"]

    def _summands(self, stat: str) -> list[Key]:
        """The summed class values that a stat's one base simply adds up. They can share a tally with its adds."""
        compiled, resolved = self.compiled, self.dependence.resolved
        has_other_bases = compiled.bases.get(stat) or any(
            rule.kind == "set" for rule in self.dependence.rules(stat)
        )
        if has_other_bases or stat in resolved.stats or stat in resolved.improve:
            return []
        root = compiled.stat_rules[stat].base.formula.tree
        is_sum = isinstance(root, Op) and root.name == SUM
        parts = (
            zip(("+", *root.words), root.args, strict=True)
            if isinstance(root, Op) and is_sum
            else [("+", root)]
        )
        keys = (
            reference(compiled, node.id) for sign, node in parts if sign == "+" and isinstance(node, Name)
        )
        return [
            key for key in keys if key and key[0] == "class" and compiled.combine.get(key[1], "sum") == "sum"
        ]

    def _stat(self, stat: str) -> None:
        dependence = self.dependence
        shared, rules = list(dependence.shared_by_stat(stat)), dependence.rules(stat)

        def amount(rule: CompiledModifier) -> Work:
            return lambda evaluator: stats.applied(evaluator, rule, stats.times_held(evaluator, rule), stat)[
                1
            ]

        for kind in ("add", "percent") if stat in self.compiled.stats else ():
            owned = [
                (r, dependence.support(r.source.held)) for r in rules if r.kind == kind and not r.is_effect
            ]
            terms = {
                r: ClassTerm(min(owner), dependence.of_rule(r, stat), amount(r))
                for r, owner in owned
                if len(owner) == 1
            }
            terms = {rule: term for rule, term in terms.items() if self._is_steady(term.reads)}
            summands = self._summands(stat) if kind == "add" else []
            if self._fold(
                "sum", [*terms.values(), *(term for key in summands for term in self._class_terms(key))]
            ):
                rules = [rule for rule in rules if rule not in terms]
                for key in summands:
                    shared.remove(key)
        self._waiting += shared
        for rule in rules:
            self._waiting += (reads := dependence.of_rule(rule, stat))
            self._owners(rule.source, reads)
        # A subclass comes before its class, and the first term of a class that counts is the one taken.
        entries = sorted(
            dependence.class_bases(stat).items(), key=lambda entry: entry[0].id not in self.compiled.parents
        )
        bases = [
            ClassTerm(
                self.compiled.root(s.id),
                dependence.of_site(site, stat),
                partial(Evaluator.evaluate, site=site, stat=stat),
                partial(Evaluator.holds, source=s),
            )
            for s, site in entries
        ]
        if stat in self.compiled.replacements or not self._fold("first", bases):
            self._waiting += dependence.of_class_bases(stat)

    def _any_class_gives(self, key: Key) -> None:
        dependence, compiled = self.dependence, self.compiled
        givers: list[tuple[EntityId, Work]] = []
        if key[0] == "learned":
            givers = [
                (source, partial(granted, source=source, level=level))
                for source, level in dependence.grants(key[1])
            ]
            self._waiting += [source.held for source in compiled.forbidders.get(key[1], ())]
            self._waiting += (
                reads := dependence.of_site(
                    compiled.formulas[EntityId("abilities", key[1])].get(("requires",))
                )
            )
            self._owners(EntityId("abilities", key[1]), reads)
        for source, mode in compiled.trainers.get(key[1], ()) if key[0] == "trained" else ():
            givers += [(source, partial(trains, source=source, mode=mode))] * (source in dependence.possible)
        self._waiting += [source.held for source, _ in givers if source.section != "classes"]
        has_ranks = (
            key[0] == "learned"
            and key[1] in compiled.rules.abilities
            and compiled.rules.abilities[key[1]].max_ranks > 1
        )
        self._fold(
            "sum" if has_ranks else "max",
            [
                ClassTerm(compiled.root(s.id), (), gives, gives)
                for s, gives in givers
                if s.section == "classes"
            ],
        )

    def _conditions(self, terms: Sequence[ClassTerm]) -> set[Key]:
        """What the terms read that other classes can change, such as a score that one class raises."""
        found = set()
        for term in terms:
            waiting, seen = list(term.reads), set()
            while waiting:
                if (key := waiting.pop()) in seen or self.dependence.support(key) <= {term.owner}:
                    continue
                seen.add(key)
                if key[0] == "own":
                    waiting += self.dependence.reads(key)
                else:
                    found.add(key)
        return found

    def _cases(self, keys: Sequence[Key]) -> list[dict[Key, Node]] | None:
        """Every set of values that these quantities take together, unless there are many."""
        if not keys:
            return [{}]
        if not self._asking.isdisjoint(keys) or not all(map(_is_quantity, keys)):
            return None
        space, found = self.dependence.space, set()
        for batch in merged_batches(space, Tallying(self.dependence, keys, self._asking.union(keys)).tallies):
            evaluator = Evaluator(self.compiled, space.rows(batch))
            columns = [coded(evaluator.unchecked(partial(Evaluator.get, key=key))) for key in keys]
            for codes in np.unique(
                [np.full(evaluator.rows.size, column.codes) for column in columns], axis=1
            ).T:
                found.add(tuple(column.items[code] for column, code in zip(columns, codes, strict=True)))
            if len(found) > _MOST_CONDITIONS:
                return None
        return [dict(zip(keys, values, strict=True)) for values in found]

    def _fold(self, how: How, terms: Sequence[ClassTerm]) -> bool:
        """Tallies the terms, once for each case of their conditions. False if that cannot be done exactly."""
        if not self._is_steady(read for term in terms for read in term.reads):
            return False
        conditions = sorted(self._conditions(terms))
        if (cases := self._cases(conditions)) is None:
            return False
        tallies = [_tally(how, terms, partial(self.dependence.evaluator_of, known=case)) for case in cases]
        if None in tallies:
            return False
        self.tallies += filter(None, tallies)
        self._waiting += conditions
        return True


def _is_quantity(key: Key) -> bool:
    """Some keys stand only for a group of formulas, and have no column."""
    return key[0] in QUANTITIES and (key[0], len(key)) != ("suffix", 2) and key != ("stat", ALL_ACTIONS)


def _tally(how: How, terms: Sequence[ClassTerm], evaluator_of: Callable[[str], Evaluator]) -> Tally | None:
    parts: list[tuple[str, list[int | Fraction | None]]] = []
    for term in terms:
        evaluator = evaluator_of(term.owner)
        column: Column = evaluator.unchecked(term.value)
        if isinstance(column, Coded) or not (np.abs(column) < LARGEST_EXACT).all():
            return None
        values, counts = (
            np.full(evaluator.rows.size, c).tolist() for c in (column, evaluator.unchecked(term.counts))
        )
        parts.append(
            (
                term.owner,
                [exact(value) if count else None for value, count in zip(values, counts, strict=True)],
            )
        )
    numbers = sorted({value for _, values in parts for value in values if value is not None})
    if how == "sum":
        unit = lcm(*(number.denominator for number in numbers))
        if any(not -(2**40) < number * unit < 2**40 for number in numbers):
            return None
    codes = {n: int(n * unit) if how == "sum" else code for code, n in enumerate(numbers, 1)}
    tables: dict[str, Integers] = {}
    for owner, values in parts:
        table, before = (
            np.array([0 if v is None else codes[v] for v in values], dtype=np.int64),
            tables.get(owner, 0),
        )
        tables[owner] = {
            "sum": before + table,
            "max": np.maximum(before, table),
            "first": np.where(before, before, table),
        }[how]
    return Tally(how, tables)
