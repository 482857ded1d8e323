"""The best hand that a budget buys for each action, and the cheapest way to a rating."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.deck.cards import Cards, Deck, Hand
from rpglab.analysis.deck.chances import (
    Difficulties,
    KindChances,
    SharedChances,
    attempts_at,
    checked_difficulties,
)
from rpglab.analysis.deck.ratings import ratings_of
from rpglab.analysis.deck.search import FoundHand, HandSearch, Rated, Searches
from rpglab.analysis.deck.terms import DeckTerms
from rpglab.arguments import as_list, glimpse, is_number
from rpglab.engine import (
    ALL_ACTIONS,
    Build,
    EntityId,
    Evaluator,
    Holding,
    Ruleset,
    evaluator_for,
    number_column,
    resolved_of,
)
from rpglab.errors import BuildError, Error, LimitError
from rpglab.formula.functions import TOLERANCE, Numbers
from rpglab.noted_frame import with_note
from rpglab.text import joined, number_text

# A hand that absorbs this many of a condition is reported as absorbing any number.
MOST_ABSORBED = 100
# Chances that are this close differ only by rounding.
SAME_CHANCE = 1e-14
_NO_CHANCES = {"chance": np.nan, "best_chance": np.nan, "best_chance_points": np.nan, "best_chance_cards": ()}
Budgets = str | float | Iterable[str | float] | None
TypedNames = str | Iterable[str] | None


class _DeckMemory(NamedTuple):
    """What has been worked out about one ruleset's deck. Its goals, its prices and a report ask much the same."""

    terms: DeckTerms
    # By action and budget.
    best_builds: dict[tuple[str, str], Build]


# It holds builds, and so their ruleset, which a weak key could then never let go of.
@lru_cache(maxsize=2)
def _memory_of(rules: Ruleset) -> _DeckMemory:
    return _DeckMemory(DeckTerms(Cards.of(rules)), {})


def terms_of(deck: Deck) -> DeckTerms:
    return _memory_of(deck).terms if isinstance(deck, Ruleset) else DeckTerms(Cards.of(deck))


def _affordable(search: HandSearch, points: float) -> list[FoundHand]:
    hands = [found for found in search.hands if found.points <= points + TOLERANCE]
    if not hands:
        raise BuildError(f"No hand costs as little as {number_text(points)} points. Give a larger budget.")
    return hands


def best_within(search: HandSearch, points: float) -> list[FoundHand]:
    """The hands that reach the budget's best rating, cheapest first."""
    if points not in search.best_rated:
        hands = _affordable(search, points)
        strengths = [search.rated[found.kind].strength for found in hands]
        best = max(strengths)
        search.best_rated[points] = list(compress(hands, (strength == best for strength in strengths)))
    return search.best_rated[points]


def top_rated(search: HandSearch, points: float) -> Rated:
    """What the engine says of a legal hand with the budget's best rating."""
    return search.rated[search.first_legal(best_within(search, points)).kind]


def _cheapest(search: HandSearch, hands: Sequence[FoundHand]) -> FoundHand:
    least = (hands[0].points, hands[0].size)
    return search.first_legal([found for found in hands if (found.points, found.size) == least])


def _confirmed(search: HandSearch, found: FoundHand, budget: str | float | None) -> Build:
    """The hand, built and rated by the engine alone."""
    build = search.cards.build(found.hand, found.points, budget)
    if abs(build.rating(search.action) - search.rated[found.kind].rating) > 2 * TOLERANCE:
        raise LimitError(f"The search cannot follow how these cards affect `{search.action}`: {build}.")
    if not math.isclose(build.points, found.points, abs_tol=1e-6):
        raise LimitError(f"The search cannot follow what these cards cost: {build}.")
    return build


def _typed(cards: Cards, name: str, points: float) -> str | float:
    """A budget as a build takes it: by its id if it has one."""
    return name if name in cards.compiled.spec.budgets else points


def _suffering(cards: Cards, hands: Sequence[Hand], condition: str, times: Numbers) -> Evaluator:
    """Each row has its hand, and so many more of a condition."""
    rows = cards.rows(hands).holding([(Holding(EntityId("conditions", condition)), times)])
    return evaluator_for(cards.compiled, rows)


def _harmful(cards: Cards, actions: Collection[str]) -> list[str]:
    """The conditions that act on all actions, for the worse."""

    def does_harm(condition: str) -> bool:
        evaluator = _suffering(cards, [0, 0], condition, np.array([0.0, 1.0]))
        ratings = (ratings_of(evaluator, action) for action in actions)
        return any(hurt < unhurt - TOLERANCE for unhurt, hurt in ratings)

    sources = (modifier.source for modifier in cards.compiled.modifiers.get(ALL_ACTIONS, ()))
    names = dict.fromkeys(source.id for source in sources if source.section == "conditions")
    return list(filter(does_harm, names))


def _absorbed(search: HandSearch, points: float, condition: str) -> float:
    """The most of a condition that one of the best hands takes before its rating falls."""
    standing = best_within(search, points)
    rating = search.rated[standing[0].kind].rating
    is_felt = EntityId("conditions", condition).held in search.effects.read
    for times in range(MOST_ABSORBED if is_felt else 0):
        hands = [found.hand for found in standing]
        evaluator = _suffering(search.cards, hands, condition, np.float64(times + 1))
        holds = ratings_of(evaluator, search.action) >= rating - TOLERANCE
        if not holds.any():
            search.first_legal(standing)
            return times
        standing = list(compress(standing, holds))
    search.first_legal(standing)
    return np.inf


def _winner(search: HandSearch, points: float, budget: str | float) -> Build:
    """The cheapest hand with the best rating."""
    return _confirmed(search, _cheapest(search, best_within(search, points)), budget)


def _specialist(search: HandSearch, points: float) -> FoundHand:
    """Of the hands with the best rating, the cheapest with the most in reserve."""
    hands = best_within(search, points)
    most = max(search.rated[found.kind].reserve for found in hands)
    return _cheapest(search, [found for found in hands if search.rated[found.kind].reserve == most])


def surest_hand(search: HandSearch, points: float, chances: KindChances) -> FoundHand:
    """The cheapest hand with the best chance."""
    hands = _affordable(search, points)
    by_kind = chances.of(search)
    chance = np.array([by_kind[found.kind] for found in hands])
    return _cheapest(search, list(compress(hands, chance > chance.max() - SAME_CHANCE)))


class _Winners:
    """The winning hands of one budget in one action. The budgets share `builds`, so that each is built once."""

    def __init__(
        self, searches: Searches, action: str, points: float, budget: str | float, builds: dict[Hand, Build]
    ) -> None:
        self.answer = searches.answer
        self.action = action
        self.points = points
        self.budget = budget
        self._builds = builds
        self.search, self.winner = self.answer(
            lambda search: (search, _cheapest(search, best_within(search, points)))
        )

    def built(self, search: HandSearch, found: FoundHand) -> Build:
        if found.hand not in self._builds:
            self._builds[found.hand] = _confirmed(search, found, self.budget)
        return self._builds[found.hand]

    def by_rating(self, conditions: Iterable[str]) -> dict[str, object]:
        winner = self.built(self.search, self.winner)
        specialist = self.answer(lambda search: self.built(search, _specialist(search, self.points)))
        row: dict[str, object] = {
            "rating": winner.rating(self.action),
            "usable": self.search.rated[self.winner.kind].usable,
            "points": winner.points,
            "cards": resolved_of(winner).cards,
            "reserve": specialist.reserve(self.action),
        }
        for condition in conditions:
            absorbed = partial(_absorbed, points=self.points, condition=condition)
            row[f"absorbs_{condition}"] = self.answer(absorbed)
        return row | {"specialist": resolved_of(specialist).cards}

    def by_chance(self, chances: KindChances) -> dict[str, object]:
        search, found = self.answer(lambda search: (search, surest_hand(search, self.points, chances)))
        surest = self.built(search, found)
        return {
            "chance": chances.of(self.search)[self.winner.kind],
            "best_chance": chances.of(search)[found.kind],
            "best_chance_points": surest.points,
            "best_chance_cards": resolved_of(surest).cards,
        }


def best_hands(
    deck: Deck,
    *,
    budgets: Budgets = None,
    actions: TypedNames = None,
    conditions: TypedNames = None,
    max_flaws: int | None = None,
    difficulties: Difficulties = None,
) -> pd.DataFrame:
    """The best rating and the best chance that each budget buys in each action, and the cheapest cards for each.

    Args:
        deck: A ruleset with trait cards; or a build with no cards, to start from its estate or class.
        budgets: Ids of budgets, or numbers of points. By default, all of the ruleset's budgets.
        actions: The actions to search. By default, all.
        conditions: The conditions for the `absorbs_` columns. By default, each that lowers all actions.
        max_flaws: The most flaws in a hand. It can only tighten the ruleset's own limit.
        difficulties: What to roll against. By default the ruleset's table `difficulties`, or else each check's own.

    Returns:
        A row for each `budget` and `action`, with the best `rating` and the `cards` and `points` that reach it.
        A card stands once for each rank. `usable` is false where no hand in the budget has a needed item.
        `specialist` is the cheapest hand with the most `reserve` above the ceiling. `absorbs_<condition>` is the most
        of that condition which any hand takes and keeps the rating. `chance` is the chance of success with `cards`,
        averaged over the difficulties. `best_chance` is the most that any hand has, and `best_chance_cards` and
        `best_chance_points` are the cheapest hand that has it. `attrs["note"]`, which shows under the table, says
        where the best rating is not the best chance.

    Raises:
        Error: If the deck has no cards or no actions, or the cards interact in too many ways to search.

    Example:
        >>> import rpglab
        >>> table = rpglab.best_hands(rpglab.load("trait-deck"), budgets=[5, 10], actions="climbing", max_flaws=0)
        >>> table["rating"].tolist()
        [3.5, 4.0]
    """
    deck_terms = terms_of(deck)
    cards = deck_terms.cards
    limits = cards.budgets(budgets)
    names = cards.actions(actions)
    typed = _harmful(cards, names) if conditions is None else as_list(conditions)
    suffered = [cards.compiled.names.index["conditions"].find(name) for name in typed]
    given = checked_difficulties(difficulties)
    rows: dict[str, list[dict[str, object]]] = {budget: [] for budget in limits}
    failures: dict[str, Error] = {}
    shared: SharedChances = {}
    for action in names:
        searches = Searches(deck_terms, action, max(limits.values()), max_flaws)
        builds: dict[Hand, Build] = {}
        winners = [
            _Winners(searches, action, points, _typed(cards, name, points), builds)
            for name, points in limits.items()
        ]
        try:
            chances = KindChances(attempts_at(cards.compiled, action, given), shared)
            by_chance = [each.by_chance(chances) for each in winners]
        except Error as problem:
            if given is not None:
                raise
            # The ratings stand without the chances, as they must for a stat that no check rolls.
            failures[action] = problem
            by_chance = [dict(_NO_CHANCES)] * len(winners)
        for name, each, chance_columns in zip(limits, winners, by_chance, strict=True):
            rows[name].append(
                {"budget": name, "action": action, **each.by_rating(suffered), **chance_columns}
            )
    table = pd.DataFrame([row for part in rows.values() for row in part])
    return with_note(table, _note(table, failures))


def _note(table: pd.DataFrame, failures: dict[str, Error]) -> str:
    sentences = []
    beaten = list(dict.fromkeys(table["action"][table["best_chance"] > table["chance"] + TOLERANCE]))
    if beaten:
        sentences.append(
            f"In {joined(beaten)}, a hand with the best rating does not have the best chance: see `best_chance_cards`."
        )
    if failures:
        sentences.append(
            f"There are no chances for {joined(list(failures))}. {next(iter(failures.values()))}"
        )
    return " ".join(sentences)


def best_builds(
    rules: Ruleset, budgets: Budgets = None, actions: TypedNames = None
) -> dict[tuple[str, str], Build]:
    """By action and budget, the cheapest hand with the best rating."""
    deck_terms, known = _memory_of(rules)
    limits = deck_terms.cards.budgets(budgets)
    names = deck_terms.cards.actions(actions)
    for action in names:
        searches = Searches(deck_terms, action, max(limits.values()))
        for name, points in limits.items():
            if (action, name) not in known:
                budget = _typed(deck_terms.cards, name, points)
                known[action, name] = searches.answer(partial(_winner, points=points, budget=budget))
    return {(action, budget): known[action, budget] for action in names for budget in limits}


def cheapest_hand(
    deck: Deck, action: str, rating: float | None = None, *, max_flaws: int | None = None
) -> Build:
    """The build that reaches a rating in an action for the fewest points, with any item that the action needs.

    Args:
        deck: A ruleset with trait cards; or a build with no cards, to start from its estate or class.
        action: The action to be good at.
        rating: The rating to reach. By default the ceiling, or where there is none the highest that cards allow.
        max_flaws: The most flaws in the hand. It can only tighten the ruleset's own limit.

    Returns:
        The build. No budget applies, and its `points` say what it costs.

    Raises:
        Error: If no hand reaches the rating.

    Example:
        >>> import rpglab
        >>> rpglab.cheapest_hand(rpglab.load("trait-deck"), "climbing", 3, max_flaws=0).points
        4
    """
    if rating is not None and not is_number(rating):
        raise BuildError(
            f"A rating is a number, such as 3.5 for three dice and a half step, not {glimpse(rating)}."
        )
    deck_terms = terms_of(deck)
    searches = Searches(deck_terms, deck_terms.compiled.names.index["stats"].find(action), np.inf, max_flaws)
    return searches.answer(partial(_reaching, rating=rating))


def _reaching(search: HandSearch, rating: float | None) -> Build:
    best = search.first_legal(best_within(search, np.inf))
    highest = search.rated[best.kind]
    if not highest.usable:
        raise BuildError(
            f"`{search.action}` needs an item, and no legal hand has one. Let a card `enable` it."
        )
    wanted = _ceiling(search, best, highest.rating) if rating is None else rating
    if highest.rating < wanted - TOLERANCE:
        raise BuildError(
            f"No hand reaches {number_text(wanted)} in `{search.action}`. The most that cards give is "
            f"{number_text(highest.rating)}: ask for `rating={number_text(highest.rating)}`, or add cards."
        )
    reaching = [
        found for found in search.hands if search.rated[found.kind].strength >= (True, wanted - TOLERANCE)
    ]
    return _confirmed(search, _cheapest(search, reaching), None)


def _ceiling(search: HandSearch, best: FoundHand, otherwise: float) -> float:
    ceiling = search.cards.compiled.ceiling_of(search.action)
    if ceiling is None:
        return otherwise
    work = partial(Evaluator.evaluate, formula=ceiling, stat=search.action)
    return float(number_column(search.cards.evaluator([best.hand]), work, search.action)[0])
