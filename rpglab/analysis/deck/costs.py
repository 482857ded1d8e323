"""What each way to take a card costs a hand: a least price, and a *surcharge* where other cards have a say."""

from __future__ import annotations

import numpy as np

from rpglab.analysis.deck.cards import UNITS, Cards, CardTerm, Hand, hand_of, members, union
from rpglab.engine import cost_reads, points_paid, ranks_bought
from rpglab.errors import LimitError

MAX_COST_CASES = 20_000


class DeckCosts:
    """The costs of one deck, in whole units. A surcharge is never negative, so a hand can be too dear without it."""

    def __init__(self, cards: Cards) -> None:
        self.cards = cards
        # By the ranks of one card that are taken: the least that they cost together.
        self.least: dict[Hand, int] = {}
        # By a card's first rank.
        self.surcharges: dict[int, CardTerm] = {}
        # The cards that pay points in some hands and not in others.
        self.wavering: Hand = 0
        for card in members(cards.first_ranks):
            deciders = self._deciders(card) & ~cards.all_ranks[card]
            if deciders:
                self._add_table(card, deciders)
            else:
                total = 0
                for rank in members(cards.all_ranks[card]):
                    total += round(cards.costs[rank] * UNITS)
                    self.least[cards.up_to(rank)] = total
        # The ranks at which a card may be a flaw, and all ranks of such cards.
        self.flaw_ranks = hand_of(taken.bit_length() - 1 for taken, cost in self.least.items() if cost < 0)
        self.flaws = union(cards.all_ranks[card] for card in members(self.flaw_ranks))

    def _deciders(self, card: int) -> Hand:
        cards = self.cards
        reads = cost_reads(cards.compiled, cards.resolved, cards.ids[card])
        return union(cards.behind(read) for read in reads if (read.kind, read.owner) == ("held", "traits"))

    def _add_table(self, card: int, deciders: Hand) -> None:
        cards = self.cards
        own = cards.all_ranks[card]
        if cards.count_within(deciders | own) > MAX_COST_CASES:
            raise LimitError(
                f"The cost of `{cards.ids[card]}` depends on other cards in more than {MAX_COST_CASES:,} ways, too "
                f"many to search exactly. The cards are {cards.listed(deciders)}. Let it read fewer of them, as "
                "with `has.<card>` in place of a stat."
            )
        hands = cards.hands_within(deciders | own)
        rows = cards.rows(hands)
        taken = cards.names[card]
        paid = np.full(len(hands), points_paid(cards.compiled, rows, taken, ranks_bought(rows)[taken]))
        table = {hand: round(points * UNITS) for hand, points in zip(hands, paid.tolist(), strict=True)}
        for hand, cost in table.items():
            self.least[hand & own] = min(cost, self.least.get(hand & own, cost))
        if any(self.least[hand & own] < 0 <= cost for hand, cost in table.items()):
            self.wavering |= own
        extras = {hand: cost - self.least[hand & own] for hand, cost in table.items()}
        if any(extras.values()):
            self.surcharges[card] = CardTerm(deciders | own, extras)

    def refunds(self) -> list[float]:
        """The most points that each flaw can pay, from the largest."""
        cards = self.cards
        firsts = members(self.flaws & cards.first_ranks)
        lowest = [min(self.least[taken] for taken in cards.ways_up(card)) for card in firsts]
        return sorted((-cost / UNITS for cost in lowest), reverse=True)

    def require_countable_flaws(self) -> None:
        if self.wavering:
            raise LimitError(
                f"Whether {self.cards.listed(self.wavering)} is a flaw depends on the other cards, so a search "
                "cannot keep to a limit on flaws. Keep each cost on one side of 0, or set no limit."
            )
