"""Questions about trait cards: the best hands, fair prices, combos and likely slips."""

from rpglab.analysis.deck.hands import best_hands, cheapest_hand
from rpglab.analysis.deck.lint import lint_deck
from rpglab.analysis.deck.prices import price_traits
from rpglab.analysis.deck.synergy import combos

__all__ = ["best_hands", "cheapest_hand", "combos", "lint_deck", "price_traits"]
