"""A deck's modifiers and gates as *terms*: small tables, each over the few cards that it depends on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np

from rpglab.analysis.deck.cards import UNITS, Cards, CardTerm, Hand, members, union
from rpglab.analysis.deck.costs import DeckCosts
from rpglab.engine import (
    ALL_ACTIONS,
    CompiledModifier,
    EntityId,
    Evaluator,
    Quantity,
    apply_modifier,
    edges_of,
    modifier_edges,
    reads_of,
)
from rpglab.errors import Error
from rpglab.formula.tree import Number
from rpglab.formula.values import Coded, Column, Mask
from rpglab.reachability import reachable

# A term's table has an entry for every hand that its cards can make, so there may not be more of those than this.
_LARGEST_TABLE = 256


def _in_units(modifier: CompiledModifier, amount: float) -> int:
    """How far an amount is from changing nothing."""
    return round((amount - modifier.neutral) * UNITS)


def _amount(evaluator: Evaluator, modifier: CompiledModifier, holder: EntityId, stat: str) -> Column:
    return apply_modifier(evaluator, modifier, evaluator.holds(holder), stat)[1]


class DeckTerms:
    """Works out the terms of one deck as they are asked for, and remembers them. Its actions share them."""

    def __init__(self, cards: Cards) -> None:
        self.cards = cards
        self.compiled = cards.compiled
        self._of_modifiers: dict[tuple[str, CompiledModifier], list[CardTerm] | None] = {}
        self._of_gates: dict[EntityId, list[CardTerm] | None] = {}
        # What the starting character has, whatever its cards.
        self.always_held = dict.fromkeys(holding.source for holding in cards.resolved.holdings)
        self.gated = [
            source for source in dict.fromkeys([*cards.bringers, *self.always_held]) if self._is_gated(source)
        ]

    @cached_property
    def costs(self) -> DeckCosts:
        return DeckCosts(self.cards)

    def _is_gated(self, source: EntityId) -> bool:
        is_for_some_classes = source.section == "items" and self.compiled.items[source.id].entry.classes
        return bool(self.compiled.entity(source).requires or is_for_some_classes)

    def _deciders(self, quantities: Iterable[Quantity]) -> Hand | None:
        """The cards that decide some quantities, unless a stat or a condition has a say too."""

        def is_beyond_cards(quantity: Quantity) -> bool:
            is_condition = (quantity.kind, quantity.owner) == ("held", "conditions")
            return is_condition or quantity.kind == "stat" or quantity == Quantity("trained", ALL_ACTIONS)

        def reads(quantity: Quantity) -> list[Quantity]:
            return (
                []
                if is_beyond_cards(quantity)
                else [edge.reads for edge in edges_of(self.compiled, quantity)]
            )

        reached = reachable(quantities, reads)
        return None if any(map(is_beyond_cards, reached)) else union(map(self.cards.behind, reached))

    def of_modifier(self, stat: str, modifier: CompiledModifier) -> list[CardTerm] | None:
        """None if the modifier does not come to a plain number that a few cards decide."""
        if (stat, modifier) not in self._of_modifiers:
            try:
                self._of_modifiers[stat, modifier] = self._modifier_terms(stat, modifier)
            except Error:  # It fails in some hand, which may never be legal.
                self._of_modifiers[stat, modifier] = None
        return self._of_modifiers[stat, modifier]

    def _modifier_terms(self, stat: str, modifier: CompiledModifier) -> list[CardTerm] | None:
        cards = self.cards
        source = modifier.source
        if modifier.kind == "set" or modifier.is_effect or source.section == "classes":
            return None
        edges = list(modifier_edges(self.compiled, modifier, stat))
        copies = cards.bringers[source] & cards.first_ranks if source.section == "traits" else 0
        read = self._deciders(edge.reads for edge in edges if edge.formula or not copies)
        if read is None:
            return None
        # Each copy of a card that names an action counts for itself, and so is a term of its own. But with a type the
        # copies add up before they compete; and `rank` makes the engine count every copy that is in the table.
        holders = [(cards.all_ranks[card], EntityId("traits", cards.names[card])) for card in members(copies)]
        if len(holders) > 1 and (modifier.type or (modifier.is_by_rank and read & copies)):
            holders = [(cards.bringers[source], source)]
        holders = holders or [(0, source)]
        terms = []
        for own, holder in holders:
            if own.bit_count() == 1 and not modifier.when and isinstance(modifier.amount.tree, Number):
                terms.append(CardTerm(own, {0: 0, own: _in_units(modifier, modifier.amount.tree.value)}))
                continue
            if not 1 < cards.count_within(read | own) <= _LARGEST_TABLE:
                return None
            hands = cards.hands_within(read | own)
            work = partial(_amount, modifier=modifier, holder=holder, stat=stat)
            column = cards.evaluator(hands).result(work, stat)
            if isinstance(column, Coded):
                return None
            amounts = [_in_units(modifier, amount) for amount in np.full(len(hands), column).tolist()]
            terms.append(CardTerm(read | own, dict(zip(hands, amounts, strict=True))))
        return terms

    def gate_reads(self, source: EntityId) -> list[Quantity]:
        return list(reads_of(self.compiled, self.compiled.entity(source).requires))

    def of_gate(self, source: EntityId) -> list[CardTerm] | None:
        """Terms that are 1 where what a card or item asks is not met; None if only the whole hand can tell."""
        if source not in self._of_gates:
            try:
                self._of_gates[source] = self._gate_terms(source)
            except Error:
                self._of_gates[source] = None
        return self._of_gates[source]

    def _gate_terms(self, source: EntityId) -> list[CardTerm] | None:
        read = self._deciders(self.gate_reads(source))
        scopes = None if read is None else self._ways_to_hold(source, read)
        if scopes is None:
            return None
        return [self._term(scope, lambda hands: ~self.cards.allowed(source, hands)) for scope in scopes]

    def _term(self, scope: Hand, test: Callable[[list[Hand]], Mask]) -> CardTerm:
        """A term that is 1 for those hands of some cards which pass a test."""
        hands = self.cards.hands_within(scope)
        passes = np.full(len(hands), test(hands))
        return CardTerm(scope, dict(zip(hands, passes.tolist(), strict=True)))

    def _ways_to_hold(self, source: EntityId, beside: Hand = 0) -> list[Hand] | None:
        """For each card that brings a source, the cards that decide whether it is then held; None if too many do."""
        cards = self.cards
        beside |= cards.rivals(source)
        scopes = [beside | cards.all_ranks[card] for card in members(cards.bringers[source])] or [beside]
        if any(cards.count_within(scope) > _LARGEST_TABLE for scope in scopes):
            return None
        return [scope for scope in dict.fromkeys(scopes) if scope]

    def of_enabler(self, source: EntityId) -> list[CardTerm] | None:
        """Terms that are 1 where something that enables an action is held."""
        scopes = None if source.section == "abilities" else self._ways_to_hold(source)
        if scopes is None:
            return None
        return [
            self._term(scope, lambda hands: self.cards.rows(hands).times_held(source) > 0) for scope in scopes
        ]
