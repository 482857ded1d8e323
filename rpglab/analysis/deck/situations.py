"""Finds the cards whose effect depends on conditions, and the *situation* in which to price each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, islice
from typing import TypeAlias

import numpy as np

from rpglab.analysis.deck.cards import Cards, Floats, Hand, members, union
from rpglab.analysis.deck.chances import Scale
from rpglab.analysis.deck.ratings import uncapped_ratings
from rpglab.engine import (
    ALL_ACTIONS,
    Build,
    EntityId,
    Evaluator,
    Holding,
    Quantity,
    Rows,
    evaluator_for,
    may_hold,
    number_column,
    reached_from,
    reads_of,
    stat_query,
)
from rpglab.errors import Error
from rpglab.formula.functions import TOLERANCE

# Conditions beyond the starting character's own. Each stands once for each time that it is held.
Situation: TypeAlias = tuple[str, ...]
# Situations are tried from the mildest, up to so many conditions at once and so many situations for a card.
_MOST_HELD = 10
_MOST_TRIED = 300


def in_situation(cards: Cards, situation: Situation) -> Build:
    """The starting character, with these conditions besides its own."""
    rows = Rows.of(cards.resolved)
    counts = {
        name: int(rows.times_held(EntityId("conditions", name))) + situation.count(name)
        for name in (*cards.resolved.held("conditions"), *situation)
    }
    return cards.start.change(conditions=counts, check=False)


def _meetings(cards: Cards) -> Iterator[tuple[Hand, list[str]]]:
    """For each formula in which cards and conditions meet, even at a remove: those cards and those conditions."""
    compiled = cards.compiled
    for formula in compiled.formulas:
        if formula.feeds is None or not (formula.names or formula.calls):
            continue
        owner = [formula.source.held] if formula.source else []
        reached = reached_from(compiled, [*owner, *reads_of(compiled, formula)])
        conditions = [each.name for each in reached if (each.kind, each.owner) == ("held", "conditions")]
        if conditions:
            yield union(map(cards.behind, reached)), conditions


def _situations(conditions: Sequence[str]) -> list[Situation]:
    """From the mildest, which is the empty one. All conditions at once are tried however many they are."""
    mildest = (
        situation
        for held in range(_MOST_HELD + 1)
        for situation in combinations_with_replacement(conditions, held)
    )
    return list(dict.fromkeys([*islice(mildest, _MOST_TRIED), tuple(conditions)]))


def _rows(cards: Cards, hands: Sequence[Hand], situations: Sequence[Situation]) -> Rows:
    """Every hand in the first situation, then every hand in the second, and so on."""
    return cards.rows([*hands] * len(situations)).holding(
        (
            Holding(EntityId("conditions", name)),
            np.repeat([float(situation.count(name)) for situation in situations], len(hands)),
        )
        for name in dict.fromkeys(name for situation in situations for name in situation)
    )


def _possible(cards: Cards, situations: list[Situation]) -> list[Situation]:
    """The situations whose conditions the starting character may have."""
    rows = _rows(cards, [0], situations)
    allowed = np.ones(len(situations), dtype=bool)
    for name in {name for situation in situations for name in situation}:
        allowed &= may_hold(cards.compiled, rows, EntityId("conditions", name))
    return [situations[row] for row in np.flatnonzero(allowed)]


def _stats_behind(cards: Cards, scale: Scale) -> list[str]:
    """The actions, and the stats that they and their checks read."""
    reached = reached_from(cards.compiled, [Quantity("success", action) for action in scale.attempts])
    return sorted(each.name for each in reached if each.kind == "stat" and each.name != ALL_ACTIONS)


def _stat_values(evaluator: Evaluator, stats: Sequence[str]) -> Floats:
    """A column for each stat. One that a check rolls counts with its reserve."""
    compiled = evaluator.compiled
    columns = [np.zeros(evaluator.rows.size)]
    for stat in stats:
        with suppress(Error):  # A stat that is text has no size.
            if stat in compiled.check_of:
                columns.append(uncapped_ratings(evaluator, stat))
            else:
                columns.append(number_column(evaluator, stat_query(compiled, stat).work, stat))
    return np.column_stack(columns)


def _turning_points(effects: dict[Situation, Floats]) -> list[Situation]:
    """The situations in which every condition held makes a difference that is not just more of the same."""

    def matters(situation: Situation, condition: str) -> bool:
        place = situation.index(condition)
        milder = situation[:place] + situation[place + 1 :]
        if milder not in effects:
            return not np.allclose(effects[situation], effects[()], atol=TOLERANCE)
        step = effects[situation] - effects[milder]
        earlier_step = 0 * step
        if condition in milder:
            milder_still = milder[:place] + milder[place + 1 :]
            earlier_step = effects[milder] - effects.get(milder_still, effects[milder])
        return bool(np.abs(step).max() > TOLERANCE and np.abs(step - earlier_step).max() > TOLERANCE)

    return [each for each in effects if all(matters(each, condition) for condition in set(each))]


def _situation_of(
    cards: Cards, scale: Scale, stats: Sequence[str], card: int, partners: Hand, conditions: Sequence[str]
) -> Situation:
    """Where a card does the most good, or a flaw the most harm, among the situations that change what it does."""
    # It may need other cards too, so it is tried alone, with each of those and with them all.
    partners &= ~cards.all_ranks[card]
    companies = list(dict.fromkeys([0, *map(cards.up_to, members(partners)), partners]))
    taken = cards.up_to(card)
    hands = [company | own for own in (taken, taken ^ 1 << card) for company in companies]

    def gains(values: Floats) -> Floats:
        """By situation, company and column: what the card adds."""
        parts = values.reshape(-1, 2, len(companies), values.shape[1])
        return parts[:, 0] - parts[:, 1]

    # Stats show whether the card itself acts otherwise. Chances would also show the curve of the dice.
    tried = list(dict.fromkeys([(), *_possible(cards, _situations(conditions))]))
    values = _stat_values(evaluator_for(cards.compiled, _rows(cards, hands, tried)), stats)
    telling = _turning_points(dict(zip(tried, gains(values), strict=True)))
    if len(telling) == 1:
        return ()
    chances = scale.chances(evaluator_for(cards.compiled, _rows(cards, hands, telling)))
    worths = (gains(chances) @ scale.shares).mean(axis=1).round(12)
    return telling[int(np.argmin(worths) if cards.costs[card] < 0 else np.argmax(worths))]


def conditional_cards(cards: Cards, scale: Scale) -> dict[int, Situation]:
    """By its number, each card that needs conditions to do its most, with those conditions."""
    partners: dict[int, Hand] = defaultdict(int)
    conditions: dict[int, set[str]] = defaultdict(set)
    for hand, names in _meetings(cards):
        for card in members(hand):
            partners[card] |= hand
            conditions[card].update(names)
    stats = _stats_behind(cards, scale) if conditions else []
    found = {
        card: _situation_of(cards, scale, stats, card, partners[card], sorted(conditions[card]))
        for card in sorted(conditions)
    }
    return {card: situation for card, situation in found.items() if situation}
