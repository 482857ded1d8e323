"""Which cards make another pointless, and which only look so because the other needs them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from rpglab.analysis.deck.cards import CardTerm, Floats, Hand, hand_of, members, union
from rpglab.analysis.deck.situations import Situation
from rpglab.analysis.deck.terms import DeckTerms
from rpglab.engine import EntityId, modifier_edges, reached_from
from rpglab.formula.functions import TOLERANCE
from rpglab.reachability import reachable

# By a row's card and rank: the numbers of the ways to take it, which are several if it names an action.
Choices: TypeAlias = dict[tuple[str, int], list[int]]
# Where the cards that a gate reads make more hands than this, each of those cards is taken to help.
_MOST_HANDS = 1024


def _switching_on(term: CardTerm) -> Hand:
    """The cards of which one more turns a term from 0 to something else."""
    return hand_of(
        card
        for hand, value in term.table.items()
        for card in members(hand)
        if value and term.table.get(hand ^ 1 << card) == 0
    )


def _gate_helpers(deck_terms: DeckTerms, source: EntityId, card: int) -> Hand:
    """The cards that help to meet what a card, or an item that it brings, requires."""
    cards = deck_terms.cards
    reached = reached_from(cards.compiled, deck_terms.gate_reads(source))
    read = union(map(cards.behind, reached)) & ~cards.all_ranks[card]
    if cards.count_within(read) > _MOST_HANDS:
        return read
    hands = cards.hands_within(read)
    allowed = cards.allowed(source, [hand | cards.up_to(card) for hand in hands])
    return _switching_on(CardTerm(read, dict(zip(hands, allowed.tolist(), strict=True))))


def _helpers(deck_terms: DeckTerms, card: int) -> list[int]:
    """The cards that let a card be held, or that switch one of its modifiers on."""
    cards = deck_terms.cards
    compiled = cards.compiled
    sources = {source for source, bringers in cards.bringers.items() if bringers >> card & 1}
    found = union(_gate_helpers(deck_terms, source, card) for source in deck_terms.gated if source in sources)
    for stat, modifiers in compiled.modifiers.items():
        for modifier in (each for each in modifiers if each.source in sources):
            terms = deck_terms.of_modifier(stat, modifier)
            if terms is None:
                reads = [edge.reads for edge in modifier_edges(compiled, modifier, stat) if edge.formula]
                found |= union(map(cards.behind, reached_from(compiled, reads)))
            else:
                found |= union(_switching_on(term) for term in terms if term.cards >> card & 1)
    return list(members(found))


def dominators(
    deck_terms: DeckTerms, alone: Floats, best: Floats, choices: Choices, situations: Mapping[int, Situation]
) -> list[tuple[str, ...]]:
    """For each row, the cards that are no dearer, do as much in every action, and are better in some way.

    `alone` and `best` say what each card (a row) does to each action (a column). Only a first rank can be bought in
    another's place. A card is not compared with one that it needs, nor with one that is priced in other conditions.
    """
    cards = deck_terms.cards
    helpers = cache(partial(_helpers, deck_terms))

    @cache
    def needed_by(card: int) -> set[str]:
        """The ids of the cards that a card needs, even at a remove. One that works alone needs none."""
        return set() if alone[card].any() else {cards.ids[each] for each in reachable([card], helpers)}

    def is_rival(rival: str, own: Sequence[int]) -> bool:
        theirs = choices[rival, 1]
        return (
            {situations.get(card) for card in theirs} == {situations.get(card) for card in own}
            and not any(rival in needed_by(card) for card in own)
            and not any(cards.ids[own[0]] in needed_by(card) for card in theirs)
        )

    merits = np.column_stack([alone, best, -np.array(cards.costs)])
    found = []
    for (name, _), own in choices.items():
        gaps = merits[:, None] - merits[own]
        beats = (gaps >= -TOLERANCE).all(axis=2) & (gaps > TOLERANCE).any(axis=2)
        better = dict.fromkeys(cards.ids[card] for card in np.flatnonzero(beats.any(axis=1)))
        better.pop(name, None)
        # A rival must beat the card in every action that the card may name.
        rivals = [rival for rival in better if beats[choices[rival, 1]].any(axis=0).all()]
        found.append(tuple(rival for rival in rivals if is_rival(rival, own)))
    return found
