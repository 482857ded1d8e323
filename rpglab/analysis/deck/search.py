"""The cheapest hand for every effect that cards can have on one action.

Cards are decided one at a time. Part-built hands that agree on their totals, and on all that the undecided cards
can tell, are merged and the cheapest is kept. The engine then rates one hand of each kind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from rpglab.analysis.deck.cards import UNITS, CardTerm, Hand, members, union
from rpglab.analysis.deck.effects import Effects
from rpglab.analysis.deck.ratings import can_roll, ratings_of, reserves_of
from rpglab.analysis.deck.terms import DeckTerms
from rpglab.arguments import require_whole
from rpglab.engine import EntityId, may_hold, stat_query
from rpglab.errors import LimitError
from rpglab.formula.functions import TOLERANCE
from rpglab.formula.values import Coded

MAX_STATES = 100_000

# These two are plain tuples, since a search makes millions of them.
# All that tells finished hands apart: the totals, the marked cards held, and the flags of `Effects`.
HandKind: TypeAlias = tuple[int, Hand, int]
# The totals, the cards held that are still to be read, the same flags, the cards ruled out and the flaws taken.
HandState: TypeAlias = tuple[int, Hand, int, Hand, int]
# For each state its best hand, packed so that less is better: the points, then the number of cards, then the cards.
HandStates: TypeAlias = dict[HandState, int]
_COUNT_BITS = 32
_ANY_BUDGET = 1e100
# Room for rounding in a sum of costs.
_SLACK = 1e-6
_START: HandStates = {(0, 0, 0, 0, 0): 0}
T = TypeVar("T")


class Rated(NamedTuple):
    """What the engine says of one kind of hand in the action."""

    usable: bool
    rating: float
    reserve: float
    legal: bool

    @property
    def strength(self) -> tuple[bool, float]:
        """Sorts hands from the worst. One that has a needed item beats any that has not."""
        return self.usable, self.rating


class FoundHand(NamedTuple):
    """The cheapest hand of a kind. These sort from the cheapest, and then from the smallest."""

    points: float
    size: int
    hand: Hand
    kind: HandKind


class ActionTerms(NamedTuple):
    """The terms that add to the action's totals, those that set its flags, those that bar a hand, and surcharges."""

    sums: Sequence[CardTerm]
    flags: Sequence[CardTerm]
    bars: Sequence[CardTerm]
    surcharges: Sequence[CardTerm]

    def only(self, cards: Hand, without: Hand = 0) -> ActionTerms:
        """The terms that read some of `cards`, and none of `without`."""

        def is_kept(term: CardTerm) -> bool:
            return bool(term.cards & cards) and not term.cards & without

        return ActionTerms(*(list(filter(is_kept, part)) for part in self))

    @property
    def cards(self) -> Hand:
        return union(term.cards for part in self for term in part)

    def of(self, held: Hand) -> tuple[int, int, int, int]:
        """What they add, the flags that they set, whether they bar the hand, and what more it costs."""
        sums, flags, bars, surcharges = ([term.table[held & term.cards] for term in part] for part in self)
        return sum(sums), union(flags), sum(bars), sum(surcharges)


class _Unmet(Exception):
    """An answer rests on a hand that fails a gate which the search had waived."""

    def __init__(self, source: EntityId) -> None:
        self.source = source


class Searches:
    """Answers questions about one action.

    A gate on a stat, such as `strength >= 3`, multiplies the states, and most such gates do not touch the answer.
    So each is waived until a winning hand fails it. The best of more hands is the best of the legal ones, if it
    is legal itself.
    """

    def __init__(
        self, deck_terms: DeckTerms, action: str, points: float, max_flaws: int | None = None
    ) -> None:
        if max_flaws is not None:
            require_whole("max_flaws", max_flaws, least=0)
        limits = (limit for limit in (max_flaws, deck_terms.compiled.settings.max_flaws) if limit is not None)
        self._enforcing = cache(partial(HandSearch, deck_terms, action, points, min(limits, default=None)))

    def answer(self, question: Callable[[HandSearch], T]) -> T:
        """`question` must pass the hands on which its answer rests to `HandSearch.first_legal`."""
        enforced = frozenset[EntityId]()
        while True:
            try:
                return question(self._enforcing(enforced))
            except _Unmet as unmet:
                enforced |= {unmet.source}


class HandSearch:
    """The hands that cost no more than `points`, with some gates waived."""

    def __init__(
        self,
        deck_terms: DeckTerms,
        action: str,
        points: float,
        max_flaws: int | None,
        enforced: frozenset[EntityId],
    ) -> None:
        self.cards = deck_terms.cards
        self.action = action
        self.points = points
        self.max_flaws = max_flaws
        self.costs = deck_terms.costs
        if max_flaws is not None:
            self.costs.require_countable_flaws()
        self.effects = Effects(deck_terms, action, 0 if max_flaws == 0 else self.costs.flaws, enforced)
        self.terms = ActionTerms(
            self.effects.sums, self.effects.flags, self.effects.bars, self.effects.surcharges
        )
        # For each kind of hand met so far: its rating, and the hand that was rated for it.
        self.rated: dict[HandKind, Rated] = {}
        self.samples: dict[HandKind, Hand] = {}
        # Whether some hand's rating is a roll, of which `rated` has only the mean.
        self.rates_rolls = False
        # By a budget's points: the hands with its best rating.
        self.best_rated: dict[float, list[FoundHand]] = {}
        self._width = len(self.cards.names)
        # By a range of groups: the states of all the groups outside it.
        self._outside: dict[tuple[int, int], HandStates] = {}
        self._too_dear = self._spending_limits()

    def _spending_limits(self) -> list[int]:
        """By the number of flaws taken: the packed hand that is too dear for the remaining flaws to save."""
        refunds = self.costs.refunds()
        if self.max_flaws is None:
            flaws_left = [len(refunds)]
        else:
            flaws_left = list(range(min(self.max_flaws, len(refunds)), -1, -1))
        limits = [min(self.points, _ANY_BUDGET) + sum(refunds[:left]) + _SLACK for left in flaws_left]
        return [self._packed_points(round(limit * UNITS)) for limit in limits]

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The useful cards' first ranks, in groups that share no term and no exclusion. Linked ones stand close."""
        left = self.effects.useful & self.cards.first_ranks
        links = {card: self.cards.excludes[card] & left for card in members(left)}
        for term in (term for part in self.terms for term in part):
            for card in members(term.cards & left):
                links[card] |= term.cards
        groups = []
        while left:
            group = []
            waiting = [min(members(left), key=lambda card: links[card].bit_count())]
            while waiting:
                card = waiting.pop()
                if left >> card & 1:
                    left ^= 1 << card
                    group.append(card)
                    linked = members(links[card] & left)
                    waiting += sorted(linked, key=lambda other: -(links[other] & left).bit_count())
            groups.append(group)
        # Flaws that only pay go first, while there are few states to carry.
        return sorted(groups, key=lambda group: any(self.effects.changing >> card & 1 for card in group))

    def _with_ranks(self, cards: Iterable[int]) -> Hand:
        return union(self.cards.all_ranks[card] for card in cards)

    def _packed_points(self, units: int) -> int:
        return units << (_COUNT_BITS + self._width)

    def _price(self, taken: Hand) -> int:
        """What taking some ranks of one card adds to a packed hand, before any surcharge."""
        return self._packed_points(self.costs.least[taken]) + (taken.bit_count() << self._width) + taken

    def _found(self, packed: int, kind: HandKind) -> FoundHand:
        rest, hand = divmod(packed, 1 << self._width)
        points, size = divmod(rest, 1 << _COUNT_BITS)
        return FoundHand(points / UNITS, size, hand, kind)

    def _counts_as_flaw(self, taken: Hand) -> int:
        return int(self.max_flaws is not None and self.costs.least[taken] < 0)

    def _decide(
        self, states: HandStates, order: Sequence[int], terms: ActionTerms, kept: Hand, ruled_out: Hand = 0
    ) -> HandStates:
        """The states after each of these cards is left, or taken at each rank. The cards `kept` stay readable."""
        left = self._with_ranks(order)
        most = self.max_flaws or 0
        for card in order:
            ranks = self.cards.all_ranks[card]
            left ^= ranks
            # A term is settled when the last of its cards is decided. Until then its cards must stay readable.
            due = terms.only(ranks, without=left)
            readable = kept | terms.only(left).cards
            scope = due.cards
            choices = [(0, 0, 0, 0)]
            if not ranks & ruled_out:
                choices += [
                    (taken, self._price(taken), self.cards.excludes[card], self._counts_as_flaw(taken))
                    for taken in self.cards.ways_up(card)
                ]
            grown: HandStates = {}
            for taken, price, excludes, flaw in choices:
                results: dict[Hand, tuple[int, int, int, int]] = {}
                for (totals, held, flags, out, flaws), packed in states.items():
                    if out & taken or flaws + flaw > most or packed + price > self._too_dear[flaws + flaw]:
                        continue
                    seen = (held | taken) & scope
                    if seen not in results:
                        total, raised, barred, surcharge = due.of(seen)
                        results[seen] = total, raised, barred, price + self._packed_points(surcharge)
                    total, raised, barred, full_price = results[seen]
                    if not barred:
                        state = (
                            totals + total,
                            (held | taken) & readable,
                            flags | raised,
                            (out | excludes) & left,
                            flaws + flaw,
                        )
                        if state not in grown or packed + full_price < grown[state]:
                            grown[state] = packed + full_price
            states = grown
            if len(states) > MAX_STATES:
                raise LimitError(self._too_many(readable & ~left | self.effects.marked))
        return states

    def _too_many(self, tangled: Hand) -> str:
        shown = self.cards.listed(tangled or self.effects.changing)
        return (
            f"Cards can affect `{self.action}` in more than {MAX_STATES:,} ways, too many to search exactly. "
            f"The cards are {shown}. Let fewer of them read stats in `when` and `requires` (`has.<card>` is "
            "cheap), use even steps, or search a part of the deck."
        )

    def _through(self, states: HandStates, groups: Iterable[list[int]]) -> HandStates:
        for group in groups:
            terms = self.terms.only(self._with_ranks(group))
            states = self._decide(states, group, terms, self.effects.marked)
        return states

    def _rate(self, hands: Mapping[HandKind, Hand]) -> None:
        """Has the engine rate a hand of each kind that is new."""
        new = {kind: hand for kind, hand in hands.items() if kind not in self.rated}
        if not new:
            return
        cards = self.cards
        action = self.action
        evaluator = cards.evaluator(list(new.values()))
        legal = np.ones(len(new), dtype=bool)
        for source in self.effects.open_gates:
            legal &= may_hold(cards.compiled, evaluator.rows, source)
        columns = (
            can_roll(evaluator, action),
            ratings_of(evaluator, action).round(9),
            reserves_of(evaluator, action).round(9),
            legal,
        )
        self.rated.update(zip(new, map(Rated, *(values.tolist() for values in columns)), strict=True))
        self.samples |= new
        ratings = evaluator.result(stat_query(cards.compiled, action, "rating").work, action)
        self.rates_rolls |= isinstance(ratings, Coded)

    @cached_property
    def hands(self) -> list[FoundHand]:
        """The cheapest legal hand of each kind, cheapest first."""
        states = self._through(_START, self._groups)
        found = sorted(self._found(packed, state[:3]) for state, packed in states.items())
        found = [entry for entry in found if entry.points <= self.points + TOLERANCE]
        self._rate({entry.kind: entry.hand for entry in found})
        return [entry for entry in found if self.rated[entry.kind].legal]

    def first_legal(self, equals: Sequence[FoundHand]) -> FoundHand:
        """Of hands that serve equally well, the first that meets the waived gates too."""
        cards = self.cards
        always_held = self.effects.terms.always_held
        failed = []
        for found in equals:
            gates = [
                each
                for each in self.effects.waived_gates
                if found.hand & cards.bringers[each] or each in always_held
            ]
            unmet = next((source for source in gates if not cards.allowed(source, [found.hand])[0]), None)
            if unmet is None:
                return found
            failed.append(unmet)
        raise _Unmet(failed[0])

    def _all_but(self, place: int) -> HandStates:
        """The states of all groups but one. Halving the list lets the groups share most of the work."""
        states = _START
        low, high = 0, len(self._groups)
        while high - low > 1:
            middle = (low + high) // 2
            if place < middle:
                other_half = self._groups[middle:high]
                high = middle
            else:
                other_half = self._groups[low:middle]
                low = middle
            if (low, high) not in self._outside:
                self._outside[low, high] = self._through(states, other_half)
            states = self._outside[low, high]
        return states

    def holding(self, card: int) -> list[tuple[FoundHand, HandKind]]:
        """The legal hands with a useful card at just this rank, cheapest first, each with its kind a rank lower."""
        bit = 1 << card
        ranks = self.cards.all_ranks[card]
        taken = self.cards.up_to(card)
        lower = taken ^ bit
        first = next(members(ranks))
        marked = self.effects.marked
        place, group = next(entry for entry in enumerate(self._groups) if first in entry[1])
        own = self.terms.only(ranks)
        rest = self.terms.only(self._with_ranks(group), without=ranks)
        order = [other for other in group if other != first]
        states = self._decide(
            self._all_but(place), order, rest, marked | own.cards, self.cards.excludes[card]
        )
        scope = own.cards
        # The card's own terms, with the rank and without it.
        results = {}
        for seen in {state[1] & scope for state in states}:
            total, raised, barred, surcharge = own.of(seen | taken)
            price = self._price(taken) + self._packed_points(surcharge)
            results[seen] = total, raised, barred, price, own.of(seen | lower)[:2]
        flaws_allowed = (self.max_flaws or 0) - self._counts_as_flaw(taken)
        pairs = []
        hands = {}
        for (totals, held, flags, _, flaws), packed in states.items():
            total, raised, barred, price, (total_without, raised_without) = results[held & scope]
            if not barred and flaws <= flaws_allowed:
                found = self._found(packed + price, (totals + total, (held | taken) & marked, flags | raised))
                without = (totals + total_without, (held | lower) & marked, flags | raised_without)
                if found.points <= self.points + TOLERANCE:
                    hands[found.kind] = found.hand
                    hands[without] = found.hand ^ bit
                    pairs.append((found, without))
        self._rate(hands)
        return [pair for pair in sorted(pairs) if self.rated[pair[0].kind].legal]
