"""A ruleset's cards, numbered so that a hand is a set of bits, and the engine's view of such hands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.arguments import as_list, glimpse, name_glimpse
from rpglab.audience import advice
from rpglab.engine import (
    Build,
    EntityId,
    Evaluator,
    Quantity,
    Rows,
    Ruleset,
    card_id,
    card_ranks,
    compiled_of,
    evaluator_for,
    find_budget,
    may_hold,
    rank_cost,
    resolved_of,
    slot_size,
    state_of,
    ways_to_take,
    with_cards,
)
from rpglab.errors import BuildError, listed
from rpglab.text import first_of_many, number_text

# A set of cards. Bit n stands for `Cards.names[n]`. A card has a bit for each rank, and a hand that has one of them has
# the lower ones too.
Hand: TypeAlias = int
# What a question about cards takes: a ruleset, or a build with no cards to add them to.
Deck: TypeAlias = Ruleset | Build
# An array of chances or ratings.
Floats: TypeAlias = NDArray[np.float64]
# Amounts and costs are counted in whole units, far finer than the engine's tolerance.
UNITS = 10**12


class CardTerm(NamedTuple):
    """What a few cards together add to a total or a price, or whether they bar a hand or enable an action."""

    # With all their ranks.
    cards: Hand
    # By the part of `cards` that is held.
    table: Mapping[Hand, int]


def members(hand: Hand) -> Iterator[int]:
    """The numbers of a hand's cards, from the lowest."""
    while hand:
        lowest = hand & -hand
        yield lowest.bit_length() - 1
        hand ^= lowest


def union(hands: Iterable[Hand]) -> Hand:
    total = 0
    for hand in hands:
        total |= hand
    return total


def hand_of(cards: Iterable[int]) -> Hand:
    """The hand of the cards with these numbers."""
    return union(1 << card for card in cards)


def starting_build(deck: Deck) -> Build:
    """The character to which cards are added."""
    if not isinstance(deck, Ruleset | Build):
        raise BuildError(
            f"Give a ruleset from `rpglab.load(...)`, or a build with no cards, not {glimpse(deck)}."
        )
    if not compiled_of(deck).cards:
        raise BuildError("This ruleset has no cards. Add some under `traits`, or load one that has them.")
    start = deck if isinstance(deck, Build) else deck.build(check=False)
    if resolved_of(start).held("traits"):
        raise BuildError(f"{start.name} has cards already. Start from a build with none.")
    return start


class Cards:
    """Every rank of every card. A card that names an action counts once for each: `experienced:melee`."""

    def __init__(self, start: Build) -> None:
        compiled = compiled_of(start)
        self.start = start
        self.compiled = compiled
        self.resolved = resolved_of(start)
        # These, and `ids`, go by the card's number.
        self.names: list[str] = []
        self.ranks: list[int] = []
        self.all_ranks: list[Hand] = []
        self.excludes: list[Hand] = []
        for taken in (taken for name in compiled.cards for taken in ways_to_take(compiled, name)):
            count = card_ranks(compiled, taken)
            self.all_ranks += [((1 << count) - 1) << len(self.names)] * count
            self.names += [taken] * count
            self.ranks += range(1, count + 1)
        self.ids = [card_id(compiled, taken) for taken in self.names]
        self.first_ranks = hand_of(card for card, rank in enumerate(self.ranks) if rank == 1)
        # The cards that are, or bring, each source.
        self.bringers: dict[EntityId, Hand] = defaultdict(int)
        for card, (name, taken) in enumerate(zip(self.ids, self.names, strict=True)):
            items = [EntityId("items", item.gear.name) for item in compiled.cards[name].gear]
            for source in (EntityId("traits", name), EntityId("traits", taken), *items):
                self.bringers[source] |= 1 << card
        for name in self.ids:
            others = compiled.cards[name].excludes - {name}
            self.excludes.append(union(self.bringers[EntityId("traits", other)] for other in others))

    @classmethod
    def of(cls, deck: Deck) -> Cards:
        """The cards of a deck whose starting character is legal."""
        start = starting_build(deck)
        if problems := start.change(budget=0, check=False).problems:
            fix = advice(
                python="pass one, made with `rules.build(...)`, in place of the ruleset.",
                screen="here, one with no other choices must keep the rules.",
            )
            raise BuildError(f"{listed(problems)}\nCards are added to a legal character: {fix}")
        return cls(start)

    def named(self, hand: Hand) -> tuple[str, ...]:
        return tuple(self.names[card] for card in members(hand))

    def listed(self, hand: Hand) -> str:
        """A hand's first few cards, for a message."""
        names = list(dict.fromkeys(self.named(hand)))
        return first_of_many(names, most=8)

    @cached_property
    def costs(self) -> list[float]:
        """By the card's number: what that rank costs a character with no other card."""
        rows = Rows.of(self.resolved)
        return [
            float(rank_cost(self.compiled, rows, taken, rank))
            for taken, rank in zip(self.names, self.ranks, strict=True)
        ]

    def up_to(self, card: int) -> Hand:
        """A rank with those below it."""
        return self.all_ranks[card] & ((2 << card) - 1)

    def ways_up(self, card: int) -> list[Hand]:
        """A card with one rank, with two, and so on."""
        return [self.up_to(rank) for rank in members(self.all_ranks[card])]

    def hands_within(self, cards: Hand) -> list[Hand]:
        """Every hand that can be made of some cards."""
        found = [0]
        for card in members(cards & self.first_ranks):
            found += [hand | taken for taken in self.ways_up(card) for hand in found]
        return found

    def count_within(self, cards: Hand) -> int:
        return prod(self.all_ranks[card].bit_count() + 1 for card in members(cards & self.first_ranks))

    def _in_slot(self, slot: str) -> Hand:
        return union(self.bringers[EntityId("items", item)] for item in self.compiled.items_in_slot(slot))

    def rivals(self, source: EntityId) -> Hand:
        """The cards whose gear may crowd an item out of its slot."""
        slot = self.compiled.items[source.id].entry.slot if source.section == "items" else None
        return self._in_slot(slot) if slot and slot_size(self.compiled, slot) else 0

    def behind(self, quantity: Quantity) -> Hand:
        """The cards on which a quantity depends directly."""
        if quantity.kind == "held":
            source = EntityId(quantity.owner, quantity.name)
            return self.bringers[source] | self.rivals(source)
        return self._in_slot(quantity.owner) if quantity.kind == "gear" else 0

    def rows(self, hands: Sequence[Hand]) -> Rows:
        """The starting character with each of these hands, legal or not."""
        width = len(self.names) // 8 + 1
        packed = np.frombuffer(b"".join(hand.to_bytes(width, "little") for hand in hands), dtype=np.uint8)
        bits = np.unpackbits(packed.reshape(len(hands), width), axis=1, bitorder="little")
        columns: dict[str, Floats] = {}
        for card in members(union(hands)):
            taken = self.names[card]
            columns[taken] = columns.get(taken, 0.0) + bits[:, card].astype(float)
        return with_cards(self.compiled, Rows.of(self.resolved, len(hands)), columns)

    def evaluator(self, hands: Sequence[Hand]) -> Evaluator:
        return evaluator_for(self.compiled, self.rows(hands))

    def allowed(self, source: EntityId, hands: Sequence[Hand]) -> NDArray[np.bool_]:
        """Whether each hand meets what a card or an item asks, or does not hold it."""
        return np.asarray(may_hold(self.compiled, self.rows(hands), source))

    def build(self, hand: Hand, points: float, budget: str | float | None) -> Build:
        """The hand as the engine builds it, with every rule checked."""
        if budget is None or budget == np.inf:
            # With no limit asked for, a hand that is over the usual budget brings its own.
            points = round(points, 9)
            usual = self.resolved.budget
            budget = points if usual is not None and points > usual else state_of(self.start).character.budget
        return self.start.change(traits=self.named(hand), budget=budget)

    def budgets(self, given: object) -> dict[str, float]:
        """Points by name. By default the ruleset's own budgets, or else the one that a build would have."""
        if given is None:
            return dict(self.compiled.spec.budgets) or self._usual_budget()
        found = {}
        for typed in as_list(given):
            name, points = find_budget(self.compiled, name_glimpse(typed))
            if points is not None:
                found[name or number_text(points)] = points
        if not found:
            raise BuildError("`budgets` is empty. Give names or numbers, or leave it out.")
        return found

    def points_of(self, budget: str | float | None) -> float:
        """Those of one budget. By default, of the one that a build would have."""
        (points,) = (self._usual_budget() if budget is None else self.budgets([budget])).values()
        return points

    def _usual_budget(self) -> dict[str, float]:
        points = self.resolved.budget
        return {"unlimited": np.inf} if points is None else {number_text(points): points}

    def actions(self, given: object = None) -> dict[str, float]:
        """Weights by id. By default every action, or else every stat that a check rolls."""
        actions = self.compiled.spec.actions
        if given is None:
            names = list(actions or self.compiled.check_of)
        else:
            names = [self.compiled.names.index["stats"].find(typed) for typed in as_list(given)]
        if not names:
            raise BuildError("There is no action to rate. Name some, or add `actions` to the ruleset.")
        return {name: actions[name].weight if name in actions else 1 for name in names}
