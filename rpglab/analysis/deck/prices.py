"""What each card does for the chance of success, beside what it costs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from rpglab.analysis.deck.cards import Cards, Deck, Floats, Hand, hand_of, members
from rpglab.analysis.deck.chances import Difficulties, KindChances, Scale, SharedChances, mean_chances
from rpglab.analysis.deck.dominance import Choices, dominators
from rpglab.analysis.deck.hands import SAME_CHANCE, terms_of, top_rated
from rpglab.analysis.deck.search import HandSearch, Searches
from rpglab.analysis.deck.situations import Situation, conditional_cards, in_situation
from rpglab.analysis.deck.terms import DeckTerms
from rpglab.engine import CompiledRules
from rpglab.errors import BuildError
from rpglab.formula.functions import TOLERANCE
from rpglab.noted_frame import with_note
from rpglab.text import joined, number_text

# A cost is fair within this share of the fair cost, or of the deck's median cost if that is more.
LEEWAY = 1 / 3


@dataclass
class _Changes:
    """What each card (a row) does to the chance of each action (a column)."""

    alone: Floats
    best: Floats
    # By card: the actions whose specialist takes it for nothing.
    free_for: dict[int, list[str]] = field(default_factory=dict)


class _Gauge:
    """Measures cards in one action."""

    def __init__(self, deck_terms: DeckTerms, action: str, chances: KindChances, budget: float) -> None:
        self.chances = chances
        self.answer = Searches(deck_terms, action, budget).answer
        self.changing = self.answer(lambda search: search.effects.changing)
        self.top = self.answer(partial(top_rated, points=budget))

    def best_gain(self, search: HandSearch, card: int) -> float:
        """The most that a card adds to the chance of any legal hand, or NaN if none can hold it."""
        pairs = search.holding(card)
        if not pairs:
            return np.nan
        chance = self.chances.of(search)
        gains = [chance[found.kind] - chance[without] for found, without in pairs]
        best = max(gains)
        search.first_legal(
            [pair[0] for pair, gain in zip(pairs, gains, strict=True) if gain > best - SAME_CHANCE]
        )
        return best

    def is_free(self, search: HandSearch, card: int) -> bool:
        """Whether a hand with the best rating holds the card, and would be no better without it."""
        hands = []
        for found, kind_without in search.holding(card):
            rated = search.rated[found.kind]
            without = search.rated[kind_without]
            is_no_worse = (rated.strength, rated.reserve) >= (without.strength, without.reserve)
            if rated.strength == self.top.strength and is_no_worse:
                hands.append(found)
        return self.top.usable and bool(hands and search.first_legal(hands))


def _measured(deck_terms: DeckTerms, scale: Scale, budget: float, wanted: Hand) -> _Changes:
    """Only the rows of the `wanted` cards are complete."""
    cards = deck_terms.cards
    hands = [cards.up_to(card) for card in range(len(cards.names))]
    # For each of those hands, the row of `singles` that is a rank lower.
    lower = [card if rank > 1 else 0 for card, rank in enumerate(cards.ranks)]
    singles = cards.evaluator([0, *hands])
    changes = _Changes(*np.zeros((2, len(hands), len(scale.attempts))))
    all_flaws = deck_terms.costs.flaw_ranks
    flaws = all_flaws if cards.compiled.settings.max_flaws != 0 else 0
    shared: SharedChances = {}
    for place, (action, attempts) in enumerate(scale.attempts.items()):
        gauge = _Gauge(deck_terms, action, KindChances(attempts, shared), budget)
        alone = mean_chances(singles, attempts)
        changes.alone[:, place] = alone[1:] - alone[lower]
        for card in members(gauge.changing & wanted):
            changes.best[card, place] = gauge.answer(partial(gauge.best_gain, card=card))
        for card in members(flaws & wanted):
            if gauge.answer(partial(gauge.is_free, card=card)):
                changes.free_for.setdefault(card, []).append(action)
    for source in deck_terms.gated:
        changes.alone[~cards.allowed(source, hands)] = 0
    changes.alone[list(members(all_flaws ^ flaws))] = 0
    return changes


def _measured_in_situations(
    deck_terms: DeckTerms, scale: Scale, budget: float, situations: Mapping[int, Situation]
) -> _Changes:
    """Each card is measured in its situation, if it has one."""
    cards = deck_terms.cards
    others = hand_of(card for card in range(len(cards.names)) if card not in situations)
    changes = _measured(deck_terms, scale, budget, others)
    for situation in dict.fromkeys(situations.values()):
        own = [card for card in situations if situations[card] == situation]
        terms = DeckTerms(Cards(in_situation(cards, situation)))
        there = _measured(terms, scale, budget, hand_of(own))
        changes.alone[own] = there.alone[own]
        changes.best[own] = there.best[own]
        changes.free_for |= there.free_for
    return changes


def _note(table: pd.DataFrame) -> str:
    """Which cards are priced in conditions, if any are."""
    found = [
        f"{card} with {joined([f'{name} {situation.count(name)}' for name in dict.fromkeys(situation)])}"
        for card, situation in dict.fromkeys(zip(table["card"], table["conditions"], strict=True))
        if situation
    ]
    if not found:
        return ""
    shown = [*found[:8], f"{len(found) - 8} more"] if len(found) > 9 else found
    return (
        f"A card that depends on conditions is priced as if they always held: {'; '.join(shown)}. "
        "The rarer they are in play, the less it is worth."
    )


def _reference(compiled: CompiledRules, table: pd.DataFrame, typed: str | None) -> tuple[str, float]:
    """The card whose first rank sets the scale, and its points for each unit of worth."""
    table = table[table["rank"] == 1]
    priced = table[(table["cost"] * np.sign(table["worth"]) > 0) & (table["worth"].abs() > TOLERANCE)]
    rates = dict(zip(priced["card"], priced["cost"] / priced["worth"], strict=True))
    if typed is None:
        dear = priced[priced["cost"] > 0]
        bought = list(dear["card"][dear["conditions"].map(len) == 0]) or list(dear["card"]) or list(rates)
        if not bought:
            raise BuildError(
                "No card both costs points and changes a chance, so there is nothing to scale prices to. "
                "Check that `difficulties` are within reach of the dice, and that cards modify the actions."
            )
        name = sorted(bought, key=lambda card: round(rates[card], 6))[(len(bought) - 1) // 2]
    else:
        name = compiled.names.index["traits"].find(typed)
    if name not in rates:
        row = table[table["card"] == name].iloc[0]
        raise BuildError(
            f"`{name}` costs {number_text(row['cost'])} and is worth {row['worth']:.2%}, so it sets no scale. "
            "Choose a `reference` that costs points and raises a chance."
        )
    return name, rates[name]


def price_traits(
    deck: Deck,
    *,
    reference: str | None = None,
    difficulties: Difficulties = None,
    budget: str | float | None = None,
) -> pd.DataFrame:
    """What each card is worth, what it should cost, and what looks wrong with it.

    Worth is a change in the chance of success, from 0 to 1, averaged over the difficulties and over the actions
    by weight.

    Args:
        deck: A ruleset with trait cards; or a build with no cards, to start from its estate or class.
        reference: The card whose price counts as fair. By default, the one with the median cost for its worth.
        difficulties: What to roll against. By default the ruleset's table `difficulties`, or else each check's own.
        budget: The id of a budget, or the points, within which hands are tried. By default, the deck's own.

    Returns:
        A row for each `card`, with its `cost`. `worth_alone` is for a character with no other card. `worth_best`
        takes, for each action, the legal hand within the budget to which the card adds most. `worth` is halfway
        between them, and `fair_cost` is that at the reference's rate. `underpriced` and `overpriced` mark a cost that
        is far from fair. `dominated_by` names the cards that do as much for no more, and `free_for` the actions whose
        best hand loses nothing by a flaw. `attrs["reference"]` is the reference card. Where cards have ranks, there
        is a row for each `rank`, which sets what that rank adds against what it costs. A card that depends on
        conditions is priced where they hold. `conditions` names them, and so does `attrs["note"]`, which shows under
        the table.

    Raises:
        Error: If the deck has no cards or no actions, or no card can set the scale.

    Example:
        >>> import rpglab
        >>> prices = rpglab.price_traits(rpglab.load("trait-deck"), reference="strong").set_index("card")
        >>> prices.loc["strong", ["cost", "fair_cost"]].tolist()
        [5.0, 5.0]
    """
    deck_terms = terms_of(deck)
    cards = deck_terms.cards
    compiled = deck_terms.compiled
    scale = Scale(cards, difficulties)
    points = cards.points_of(budget)
    situations = conditional_cards(cards, scale)
    changes = _measured_in_situations(deck_terms, scale, points, situations)
    alone, best = (np.round(part @ scale.shares, 12) + 0.0 for part in (changes.alone, changes.best))
    choices: Choices = {}
    for card, row in enumerate(zip(cards.ids, cards.ranks, strict=True)):
        choices.setdefault(row, []).append(card)
    # A card that names an action is priced where it does most.
    merits = np.nan_to_num(alone + best, nan=-np.inf)
    chosen = [own[merits[own].argmax()] for own in choices.values()]
    table = pd.DataFrame(
        {
            "card": [name for name, _ in choices],
            "rank": [rank for _, rank in choices],
            "cost": [cards.costs[card] for card in chosen],
            "worth_alone": alone[chosen],
            "worth_best": best[chosen],
            "worth": (alone + best)[chosen] / 2,
            "conditions": pd.Series([situations.get(card, ()) for card in chosen], dtype=object),
        }
    )
    reference, rate = _reference(compiled, table, reference)
    table["fair_cost"] = fair = (table["worth"] * rate).round(9)
    leeway = LEEWAY * np.maximum(fair.abs(), table["cost"].abs().median()) + TOLERANCE
    table["underpriced"] = table["cost"] < fair - leeway
    table["overpriced"] = table["cost"] > fair + leeway
    rivals = dominators(deck_terms, changes.alone, changes.best, choices, situations)
    table["dominated_by"] = pd.Series(rivals, dtype=object)
    free_for = [
        tuple(
            action
            for action in scale.attempts
            if any(action in changes.free_for.get(card, ()) for card in own)
        )
        for own in choices.values()
    ]
    table["free_for"] = pd.Series(free_for, dtype=object)
    table["conditions"] = table.pop("conditions")
    if max(cards.ranks) == 1:
        del table["rank"]
    names = {name: compiled.names.of("traits", name) for name, _ in choices}
    return with_note(table, _note(table), reference=reference, names=names)
