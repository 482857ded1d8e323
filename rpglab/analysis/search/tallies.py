"""Works out, from what formulas read, the tallies on which two splits must agree to have the same numbers.

Where the engine sums, or takes the highest or the first, over parts that each belong to one class, only the result
is tallied. Anything else is followed down to what it reads, which at worst is each class's own level.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple

import numpy as np

from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.growing import Tally
from rpglab.analysis.search.merging import merged_batches
from rpglab.engine import (
    SIDES,
    Combining,
    CompiledModifier,
    EntityId,
    Evaluator,
    Quantity,
    Work,
    apply_modifier,
    evaluator_for,
    granted,
    has_column,
    has_value,
    reference,
    times_counted,
    trains,
)
from rpglab.formula.functions import LARGEST_EXACT, exact
from rpglab.formula.tree import SUM, Name, Node, Op
from rpglab.formula.values import Coded, Column, Integers, coded, item
from rpglab.reachability import reachable

_MOST_CASES = 40
# The parts of a sum stay below this, so that several sums fit side by side in one integer.
_LARGEST_PART = 2**40


class ClassTerm(NamedTuple):
    """One class's part in a quantity."""

    owner: str
    reads: Sequence[Quantity]
    value: Work
    # Where the part counts at all, for "max" and "first".
    counts: Work = lambda _: np.True_


def _column_of(quantity: Quantity) -> Work:
    return partial(Evaluator.get, quantity=quantity)


def _amount_of(evaluator: Evaluator, modifier: CompiledModifier, stat: str) -> Column:
    return apply_modifier(evaluator, modifier, times_counted(evaluator, modifier), stat)[1]


def _lead_of(evaluator: Evaluator, term: ClassTerm, neutral: float, side: int) -> Column:
    """How far a typed modifier's amount goes to one side: as a bonus, or as a penalty."""
    amount = term.value(evaluator)
    return amount if isinstance(amount, Coded) else side * (amount - neutral)


def _on_side(term: ClassTerm, neutral: float, side: int) -> ClassTerm:
    lead = partial(_lead_of, term=term, neutral=neutral, side=side)
    return term._replace(value=lead, counts=lambda evaluator: lead(evaluator) > 0)


class Tallying:
    """Finds the `tallies` that decide some quantities.

    Each of its `_settle` methods adds the tallies for one quantity, and gives the quantities that must be settled
    besides. `asking` are those whose cases an outer tallying is listing, and which must not be asked for again.
    """

    def __init__(
        self,
        dependence: Dependence,
        quantities: Sequence[Quantity],
        asking: frozenset[Quantity] = frozenset(),
    ) -> None:
        self.dependence = dependence
        self.compiled = dependence.compiled
        self.caps = dependence.caps
        self.tallies: list[Tally] = []
        self._asking = asking
        conditions = filter(None, (move.condition for move in self.compiled.fights.moves.values()))
        modifiers = self.compiled.modifiers_of_conditions
        self._changed_by_moves = {stat for each in conditions for stat, _ in modifiers.get(each, ())}
        self._volatile = {
            quantity for quantity in dependence.reach(quantities) if self._is_volatile(quantity)
        }
        reachable(quantities, self._settle)

    def _is_volatile(self, quantity: Quantity) -> bool:
        """Whether it can have another value inside `using` or a day's fights, or for a class's own abilities."""
        if quantity.kind != "stat":
            return quantity.kind in ("day", "experience")
        has_effects = any(modifier.is_effect for modifier in self.dependence.modifiers(quantity.name))
        return has_effects or quantity.name in (*self.compiled.replaced_stats, *self._changed_by_moves)

    def _are_steady(self, quantities: Iterable[Quantity]) -> bool:
        return not self._volatile or self._volatile.isdisjoint(self.dependence.reach(quantities))

    def _settle(self, quantity: Quantity) -> list[Quantity]:
        support = self.dependence.support(quantity)
        if not support:
            return []
        if len(support) == 1 < len(self.caps) and has_column(quantity) and self._are_steady([quantity]):
            return self._settle_for_one_class(quantity, *support)
        match quantity.kind:
            case "classes" | "mastered":
                terms = [ClassTerm(name, (), _column_of(quantity)) for name in self.caps]
                return self._add_tallies("sum", terms) or []
            case "class":
                return self._settle_class_value(quantity)
            case "stat":
                return self._settle_stat(quantity.name)
            case "learned":
                return self._settle_ability(quantity.name)
            case "trained":
                trainers = self.compiled.trainers.get(quantity.name, ())
                possible = [trainer for trainer in trainers if trainer.source in self.dependence.possible]
                return self._settle_givers(
                    "max", [(each.source, partial(trains, trainer=each)) for each in possible]
                )
        reads = self.dependence.reads(quantity)
        if self.dependence.follows_start(quantity):
            first_class = {
                name: np.repeat([number, 0], cap) for number, (name, cap) in enumerate(self.caps.items())
            }
            self.tallies.append(Tally("sum", first_class))
        if quantity.kind in ("uses", "ability", "move"):
            return self._owner_reads(EntityId("abilities", quantity.owner or quantity.name), reads) + reads
        return reads

    def _settle_for_one_class(self, quantity: Quantity, owner: str) -> list[Quantity]:
        """Tallies the quantity's own value, as a code that is 0 without the class."""

        def values_with(name: str) -> list[str]:
            column = self.dependence.evaluator_of(name).unchecked(_column_of(quantity))
            return [repr(item(column, row)) for row in range(2 * self.caps[name])]

        absent = values_with(next(name for name in self.caps if name != owner))[0]
        values = values_with(owner)
        codes = {value: code for code, value in enumerate(dict.fromkeys([absent, *values]))}
        self.tallies.append(Tally("sum", {owner: np.array([codes[value] for value in values])}))
        return []

    def _owner_reads(self, source: EntityId, reads: Iterable[Quantity]) -> list[Quantity]:
        """An ability reads the replacement formulas of the class that it belongs to, so that must be known."""
        replaced = {Quantity("stat", name) for name in self.compiled.replaced_stats}
        if source.section != "abilities" or replaced.isdisjoint(self.dependence.reach(reads)):
            return []
        owners = [self.compiled.classes.owning(grant.giver) for grant in self.dependence.grants(source.id)]
        found = []
        for name in filter(None, [*owners, self.compiled.abilities[source.id].scales_with]):
            found += [Quantity("classlevel", name), Quantity("classfirst", name)]
        return found

    def _class_terms(self, quantity: Quantity) -> list[ClassTerm]:
        return [
            ClassTerm(own.owner, [own], _column_of(own), partial(has_value, owner=own.owner, name=own.name))
            for own in self.dependence.reads(quantity)
        ]

    def _settle_class_value(self, quantity: Quantity) -> list[Quantity]:
        how = self.compiled.class_values[quantity.name].combine
        conditions = self._add_tallies(how, self._class_terms(quantity))
        if conditions is not None:
            return conditions
        parts = self.dependence.reads(quantity)
        unsettled = parts + [
            read for own in parts for read in self.dependence.reads(own) if read.kind == "held"
        ]
        if how == "first":
            unsettled += [Quantity("classfirst", own.owner) for own in parts]
        return unsettled

    def _summands(self, stat: str) -> list[Quantity]:
        """The summed class values that a stat's one base simply adds up. They can share a tally with its adds."""
        compiled = self.compiled
        resolved = self.dependence.resolved
        may_be_set = any(modifier.kind == "set" for modifier in self.dependence.modifiers(stat))
        if may_be_set or compiled.stats[stat].bases or stat in resolved.stats or stat in resolved.improve:
            return []
        root = compiled.stats[stat].base.tree
        added = [root]
        if isinstance(root, Op) and root.name == SUM:
            added = [node for sign, node in zip(("+", *root.words), root.args, strict=True) if sign == "+"]
        named = filter(None, (reference(compiled, node.id) for node in added if isinstance(node, Name)))
        return [
            each
            for each in named
            if each.kind == "class" and compiled.class_values[each.name].combine == "sum"
        ]

    def _comes_only_with_classes(self, source: EntityId) -> bool:
        """False for an ability that a character may have without any class, since a tally is 0 without its class."""
        if source.section != "abilities":
            return source.section == "classes"
        is_own = any(holding.source == source for holding in self.dependence.resolved.holdings)
        return not is_own and all(
            grant.giver.section == "classes" for grant in self.dependence.grants(source.id)
        )

    def _modifier_terms(self, stat: str, rivalry: tuple[str, str]) -> dict[CompiledModifier, ClassTerm]:
        """The modifiers of one kind and type that come with one class each, and are the same in every view."""
        terms = {}
        for modifier, reads in self.dependence.modifiers(stat).items():
            if modifier.rivalry == rivalry and not modifier.is_effect:
                owners = self.dependence.support(modifier.source.held)
                is_one_class = len(owners) == 1 and self._comes_only_with_classes(modifier.source)
                if is_one_class and self._are_steady(reads):
                    terms[modifier] = ClassTerm(
                        min(owners), reads, partial(_amount_of, modifier=modifier, stat=stat)
                    )
        return terms

    def _settle_typed(self, stat: str, modifiers: dict[CompiledModifier, list[Quantity]]) -> list[Quantity]:
        """Tallies the classes' best bonus and worst penalty of each type, and takes them out of `modifiers`."""
        unsettled = []
        for rivalry, neutral in {each.rivalry: each.neutral for each in modifiers if each.type}.items():
            terms = self._modifier_terms(stat, rivalry)
            by_side = [
                self._add_tallies("max", [_on_side(term, neutral, side) for term in terms.values()])
                for side in SIDES
            ]
            if None not in by_side:
                unsettled += by_side[0] or []
                for modifier in terms:
                    del modifiers[modifier]
        return unsettled

    def _settle_stat(self, stat: str) -> list[Quantity]:
        unsettled = self.dependence.other_reads(stat)
        modifiers = self.dependence.modifiers(stat)
        # What stands for all actions has modifiers but no column, so each of them is followed by itself.
        if stat in self.compiled.stats:
            for kind, summands in (("add", self._summands(stat)), ("percent", [])):
                terms = self._modifier_terms(stat, (kind, ""))
                of_classes = [term for summand in summands for term in self._class_terms(summand)]
                conditions = self._add_tallies("sum", [*terms.values(), *of_classes])
                if conditions is not None:
                    modifiers = {
                        modifier: reads for modifier, reads in modifiers.items() if modifier not in terms
                    }
                    for summand in summands:
                        unsettled.remove(summand)
                    unsettled += conditions
            unsettled += self._settle_typed(stat, modifiers)
        for modifier, reads in modifiers.items():
            unsettled += reads + self._owner_reads(modifier.source, reads)
        return unsettled + self._settle_class_bases(stat)

    def rising_tally(self, stat: str) -> Tally | None:
        """The one sum by which classes change a stat, if there is one and the stat can never fall as that rises."""
        dependence = self.dependence
        record = self.compiled.stats[stat]
        if record.is_action or record.entry.rolled or record.bases or dependence.resolved.modifiers:
            return None
        summands = self._summands(stat)
        others = Counter(dependence.other_reads(stat)) - Counter(summands)
        adds = self._modifier_terms(stat, ("add", ""))
        for modifier, reads in dependence.modifiers(stat).items():
            if modifier.kind != "add" or modifier.is_effect:
                return None
            if modifier not in adds:
                others.update(reads)
        terms = [*adds.values(), *(term for summand in summands for term in self._class_terms(summand))]
        is_steady = self._are_steady(read for term in terms for read in term.reads)
        if dependence.support(*others) or any(map(self._conditions, terms)) or not is_steady:
            return None
        return _tally("sum", terms, dependence.evaluator_of)

    def _settle_class_bases(self, stat: str) -> list[Quantity]:
        classes = self.compiled.classes
        bases = self.dependence.class_bases(stat)
        terms = []
        # A subclass comes before its class, and the first term of a class that counts is the one taken.
        for source in sorted(bases, key=lambda source: source.id not in classes.parents):
            formula = self.compiled.stats[stat].bases[source]
            value = partial(Evaluator.evaluate, formula=formula, stat=stat)
            reads = self.dependence.of_formula(formula, stat)
            terms.append(
                ClassTerm(classes.root(source.id), reads, value, partial(Evaluator.holds, source=source))
            )
        conditions = None if stat in self.compiled.replaced_stats else self._add_tallies("first", terms)
        return [read for reads in bases.values() for read in reads] if conditions is None else conditions

    def _settle_ability(self, name: str) -> list[Quantity]:
        ability = self.compiled.abilities[name]
        gate_reads = self.dependence.of_formula(ability.requires)
        givers = [(grant.giver, partial(granted, grant=grant)) for grant in self.dependence.grants(name)]
        return [
            *(source.held for source in ability.forbidden_by),
            *gate_reads,
            *self._owner_reads(EntityId("abilities", name), gate_reads),
            *self._settle_givers("sum" if ability.entry.max_ranks > 1 else "max", givers),
        ]

    def _settle_givers(self, how: Combining, givers: Sequence[tuple[EntityId, Work]]) -> list[Quantity]:
        """Tallies the classes among the things that give something. Whether the others are held is left to settle."""
        root = self.compiled.classes.root
        terms = [
            ClassTerm(root(source.id), (), gives, gives)
            for source, gives in givers
            if source.section == "classes"
        ]
        self._add_tallies(how, terms)
        return [source.held for source, _ in givers if source.section != "classes"]

    def _conditions(self, term: ClassTerm) -> list[Quantity]:
        """What a term reads that other classes can change, such as a score that one class raises."""

        def is_foreign(quantity: Quantity) -> bool:
            return not self.dependence.support(quantity) <= {term.owner}

        def behind_own_value(quantity: Quantity) -> list[Quantity]:
            return self.dependence.reads(quantity) if quantity.kind == "own" else []

        return [
            each
            for each in reachable(term.reads, behind_own_value)
            if each.kind != "own" and is_foreign(each)
        ]

    def _cases(self, quantities: Sequence[Quantity]) -> list[dict[Quantity, Node]] | None:
        """Every set of values that these quantities take together, unless there are many."""
        if not quantities:
            return [{}]
        if not self._asking.isdisjoint(quantities) or not all(map(has_column, quantities)):
            return None
        space = self.dependence.space
        tallies = Tallying(self.dependence, quantities, self._asking.union(quantities)).tallies
        found = set()
        for batch in merged_batches(space, tallies):
            evaluator = evaluator_for(self.compiled, space.rows(batch))
            columns = [coded(evaluator.unchecked(_column_of(quantity))) for quantity in quantities]
            for codes in np.unique(
                [np.full(evaluator.rows.size, column.codes) for column in columns], axis=1
            ).T:
                found.add(tuple(column.items[code] for column, code in zip(columns, codes, strict=True)))
            if len(found) > _MOST_CASES:
                return None
        return [dict(zip(quantities, values, strict=True)) for values in found]

    def _add_tallies(self, how: Combining, terms: Sequence[ClassTerm]) -> list[Quantity] | None:
        """Tallies the terms, once for each case of their conditions, and gives those. None if it would not be exact."""
        if not self._are_steady(read for term in terms for read in term.reads):
            return None
        conditions = sorted({condition for term in terms for condition in self._conditions(term)})
        cases = self._cases(conditions)
        if cases is None:
            return None
        tallies = [_tally(how, terms, partial(self.dependence.evaluator_of, known=case)) for case in cases]
        if None in tallies:
            return None
        self.tallies += filter(None, tallies)
        return conditions


def _exact_values(term: ClassTerm, evaluator: Evaluator) -> list[int | Fraction | None] | None:
    """A term's value in each row, or None where it does not count. There are none if it is a roll, or fails."""
    column = evaluator.unchecked(term.value)
    if isinstance(column, Coded) or not (np.abs(column) < LARGEST_EXACT).all():
        return None
    values = np.full(evaluator.rows.size, column).tolist()
    counts = np.full(evaluator.rows.size, evaluator.unchecked(term.counts)).tolist()
    return [exact(value) if is_counted else None for value, is_counted in zip(values, counts, strict=True)]


def _tally(
    how: Combining, terms: Sequence[ClassTerm], evaluator_of: Callable[[str], Evaluator]
) -> Tally | None:
    """The terms as whole numbers: multiples of a common unit for a sum, and otherwise codes in rising order."""
    parts = []
    for term in terms:
        values = _exact_values(term, evaluator_of(term.owner))
        if values is None:
            return None
        parts.append((term.owner, values))
    distinct = sorted({value for _, values in parts for value in values if value is not None})
    if how == "sum":
        unit = lcm(*(number.denominator for number in distinct))
        codes = {number: int(number * unit) for number in distinct}
        if any(abs(code) >= _LARGEST_PART for code in codes.values()):
            return None
    else:
        codes = {number: code for code, number in enumerate(distinct, 1)}

    tables: dict[str, Integers] = {}
    for owner, values in parts:
        table = np.array([0 if value is None else codes[value] for value in values], dtype=np.int64)
        before = tables.get(owner, 0)
        if how == "sum":
            tables[owner] = before + table
        elif how == "max":
            tables[owner] = np.maximum(before, table)
        else:
            tables[owner] = np.where(before, before, table)
    return Tally(how, tables)
