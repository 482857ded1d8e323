"""The sets of cards that are worth more together than apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rpglab.analysis.deck.cards import Cards, Deck, Floats, Hand, hand_of, members
from rpglab.analysis.deck.chances import Difficulties, Scale
from rpglab.analysis.deck.ratings import can_roll, uncapped_ratings
from rpglab.analysis.deck.situations import conditional_cards
from rpglab.arguments import require_flag, require_whole
from rpglab.engine import (
    legal_rows,
    points_paid,
    ranks_bought,
)
from rpglab.errors import LimitError
from rpglab.formula.functions import TOLERANCE
from rpglab.noted_frame import with_note
from rpglab.text import number_text

MAX_SETS = 250_000
# Sets are worked out so many at a time, which bounds the memory.
_BATCH = 20_000


class _Measures(NamedTuple):
    """What hands (the rows) do in each action (the columns), beside the empty hand."""

    chance: Floats
    # The rating with its reserve, so that the ceiling hides nothing.
    rating: Floats
    # 1 where the hand makes the action possible.
    enabled: Floats


def _require_few_sets(cards: Cards, size: int) -> None:
    """The smaller sets count too, since each is a part of some split."""
    counts = [1]
    for card in members(cards.first_ranks):
        ranks = cards.all_ranks[card].bit_count()
        longest = min(size, len(counts) - 1 + ranks)
        counts = [sum(counts[max(held - ranks, 0) : held + 1]) for held in range(longest + 1)]
        if sum(counts[1:]) > MAX_SETS:
            fix = "Give a smaller `size`, or look" if size > 2 else "Look"
            raise LimitError(
                f"This deck has more than {MAX_SETS:,} sets of up to {size:,} cards, too many to list. "
                f"{fix} at a part of the deck."
            )


def _sets_up_to(cards: Cards, size: int) -> list[Hand]:
    """Every hand of one card or more and at most `size`, legal or not. Each rank counts as a card."""
    by_size: list[list[Hand]] = [[0], *([] for _ in range(min(size, len(cards.names))))]
    for card in members(cards.first_ranks):
        ways = cards.ways_up(card)
        # From the largest down, so that no set takes the card twice.
        for held in range(len(by_size) - 1, 0, -1):
            for ranks, taken in enumerate(ways[:held], start=1):
                by_size[held] += [hand | taken for hand in by_size[held - ranks]]
    return [hand for hands in by_size[1:] for hand in hands]


def _batches(hands: Sequence[Hand]) -> Iterator[Sequence[Hand]]:
    return (hands[start : start + _BATCH] for start in range(0, len(hands), _BATCH))


def _legal_costs(cards: Cards, hands: Sequence[Hand]) -> dict[Hand, float]:
    """What each hand costs, of those that keep every rule but the budget."""
    found: dict[Hand, float] = {}
    for batch in _batches(hands):
        rows = replace(cards.rows(batch), builds=(replace(cards.resolved, budget=None),))
        paid = (points_paid(cards.compiled, rows, *bought) for bought in ranks_bought(rows).items())
        costs = sum(paid, np.zeros(len(batch))).round(9) + 0.0
        for row in np.flatnonzero(legal_rows(cards.compiled, rows)).tolist():
            found[batch[row]] = float(costs[row])
    return found


def _measured(cards: Cards, scale: Scale, hands: Sequence[Hand]) -> _Measures:
    """The first hand must be the empty one."""
    parts = []
    for batch in _batches(hands):
        evaluator = cards.evaluator(batch)
        ratings = [uncapped_ratings(evaluator, action) for action in scale.attempts]
        usable = [can_roll(evaluator, action) for action in scale.attempts]
        parts.append((scale.chances(evaluator), np.array(ratings).T, np.array(usable, dtype=float).T))
    tables = (np.vstack(part) for part in zip(*parts, strict=True))
    return _Measures(*(table - table[0] for table in tables))


def _splits(cards: Cards, hand: Hand) -> list[tuple[Hand, Hand]]:
    """Every way to deal a set into two hands, each from both sides. Either hand starts from a card's first rank."""
    splits = [(0, 0)]
    for card in members(hand & cards.first_ranks):
        ranks = (hand & cards.all_ranks[card]).bit_count()
        ways = [((1 << held) - 1) << card for held in range(ranks + 1)]
        shares = list(zip(ways, reversed(ways), strict=True))
        splits = [(one | left, other | right) for one, other in splits for left, right in shares]
    return splits[1:-1]


def _best_splits(
    cards: Cards, sets: Sequence[Hand], row_of: dict[Hand, int], worths: list[float]
) -> Iterator[list[int]]:
    """For each set, the rows of the parts that are worth most apart."""
    for hand in sets:
        splits = [
            [row_of[one], row_of[other]]
            for one, other in _splits(cards, hand)
            if one <= other and one in row_of and other in row_of
        ]
        if splits:
            yield max(splits, key=lambda rows: worths[rows[0]] + worths[rows[1]])
        else:
            # Cards that all need each other fall apart into single cards.
            yield [row_of[1 << (card + 1 - cards.ranks[card])] for card in members(hand)]


def _synergies(measures: _Measures, whole: list[int], splits: list[list[int]]) -> tuple[Floats, Floats]:
    """By set and action: the chance beyond that of the parts, and the same where the curve of the dice explains it."""
    parts: NDArray[np.intp] = np.zeros((max(map(len, splits), default=0), len(splits)), dtype=np.intp)
    for place, rows in enumerate(splits):
        parts[: len(rows), place] = rows
    chance, rating, enabled = (table[whole] - table[parts].sum(axis=0) for table in measures)
    movers = (np.abs(measures.rating[parts]) > TOLERANCE).sum(axis=0)
    only_adds_up = (
        (movers > 1) & (np.abs(rating) <= TOLERANCE) & (enabled == 0) & (measures.enabled[whole] == 0)
    )
    return chance, chance * only_adds_up


def _note(cards: Cards, scale: Scale, table: pd.DataFrame, size: int, points: float, *, curve: bool) -> str:
    within = "" if points == np.inf else f" within {number_text(points)} points"
    if table.empty:
        return f"No set of {size:,} cards is legal{within}."
    parts = "its two cards apart" if size == 2 else "the best way to split it in two"
    sentences = [
        f"Every legal set of {size} cards{within}. Worth is the change in the chance of success, averaged over "
        f"the actions, and synergy is what a set is worth beyond {parts}."
    ]
    most = table["from_dice"].max()
    if not curve:
        sentences.append(
            "It leaves out `from_dice`, which steps that merely add up get from the curve of the dice."
        )
    elif most > TOLERANCE:
        sentences.append(
            f"Steps that merely add up gain as much as {most:.2g} from the curve of the dice (`from_dice`). "
            "Give `curve=False` to leave that out, and see the cards that work together."
        )
    waiting = conditional_cards(cards, scale)
    if waiting:
        sentences.append(
            f"Conditions change what {cards.listed(hand_of(waiting))} can do. To count that, "
            "start from a build that has them."
        )
    return " ".join(sentences)


def combos(
    deck: Deck,
    *,
    size: int = 2,
    difficulties: Difficulties = None,
    budget: str | float | None = None,
    curve: bool = True,
) -> pd.DataFrame:
    """Every legal set of a few cards, with what it is worth beyond its parts.

    Worth is as in `price_traits`: a change in the chance of success, from 0 to 1, averaged over the difficulties and
    over the actions by weight.

    Args:
        deck: A ruleset with trait cards; or a build with no cards, to start from its estate, class or conditions.
        size: How many cards a set has. Each rank counts as a card.
        difficulties: What to roll against. By default the ruleset's table `difficulties`, or else each check's own.
        budget: The id of a budget, or the points, that a set may cost. By default, the deck's own.
        curve: Whether synergy includes `from_dice`. Without it, only cards that work together have any.

    Returns:
        A row for each set, the largest synergy first: its `cards` as a build takes them, their `cost`, and their
        `worth`. `synergy` is the worth beyond the best way to split the set in two. A card that cannot be held alone
        counts there for what it would give, so a prerequisite is no combo in itself. `from_dice` is what the set
        gains from the curve of the dice, in actions where the cards' steps merely add up.
        `attrs["note"]`, which shows under the table, says what was measured.

    Raises:
        Error: If the deck has no cards or no actions, `size` is under 2, or there are too many sets to list.

    Example:
        >>> import rpglab
        >>> pairs = rpglab.combos(rpglab.load("trait-deck"), curve=False)
        >>> ("medic", "first_aid_kit") in pairs["cards"].head(10).tolist()
        True
    """
    cards = Cards.of(deck)
    require_whole("size", size, least=2)
    require_flag("curve", curve)
    scale = Scale(cards, difficulties)
    points = cards.points_of(budget)
    _require_few_sets(cards, size)
    costs = _legal_costs(cards, _sets_up_to(cards, size))
    sets = [hand for hand, cost in costs.items() if hand.bit_count() == size and cost <= points + TOLERANCE]
    # A part is a legal hand at any price, or any single card.
    singles = (1 << card for card in members(cards.first_ranks))
    hands = list(dict.fromkeys([0, *singles, *(hand for hand in costs if hand.bit_count() < size), *sets]))
    row_of = {hand: row for row, hand in enumerate(hands)}
    measures = _measured(cards, scale, hands)
    worths = measures.chance @ scale.shares
    whole = [row_of[hand] for hand in sets]
    synergy, from_dice = _synergies(measures, whole, list(_best_splits(cards, sets, row_of, worths.tolist())))
    if not curve:
        synergy = synergy - from_dice
    numbers = {
        "worth": worths[whole],
        "synergy": synergy @ scale.shares,
        "from_dice": from_dice @ scale.shares,
    }
    table = pd.DataFrame(
        {
            "cards": pd.Series([cards.named(hand) for hand in sets], dtype=object),
            "cost": np.array([costs[hand] for hand in sets]),
            **{name: column.round(12) + 0.0 for name, column in numbers.items()},
        }
    )
    table = table.sort_values(["synergy", "worth", "cost"], ascending=[False, False, True], ignore_index=True)
    return with_note(table, _note(cards, scale, table, size, points, curve=curve))
