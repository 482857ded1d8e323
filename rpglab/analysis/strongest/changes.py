"""The small changes that lead from one candidate to its neighbours.

A change is a function, so that several which each helped alone can be tried together. It gives None where it no longer
applies.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import TypeAlias, TypeVar

from rpglab.analysis.strongest.candidate import Candidate, Picked
from rpglab.analysis.strongest.terms import Opening, Terms
from rpglab.engine import card_ranks, depends_on_holdings, price_of, second_slot_of, slot_of, slot_size
from rpglab.formula.functions import TOLERANCE

T = TypeVar("T")
Change: TypeAlias = Callable[[Candidate], Candidate | None]
# Of all the ways to fill a people's picks, so many are tried.
_MOST_WAYS = 20


def _without(held: Sequence[T], leaving: Iterable[T]) -> list[T] | None:
    rest = list(held)
    for each in leaving:
        if each not in rest:
            return None
        rest.remove(each)
    return rest


def _merged(runs: Iterable[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    merged: list[tuple[str, int]] = []
    for stat, points in runs:
        if merged and merged[-1][0] == stat:
            merged[-1] = (stat, merged[-1][1] + points)
        elif points:
            merged.append((stat, points))
    return tuple(merged)


def _with_points_last(stat: str, points: int, candidate: Candidate) -> Candidate:
    return candidate._replace(improve=_merged([*candidate.improve, (stat, points)]))


class Changes:
    """The changes to all but a candidate's classes and its people, which shapes.py makes."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.compiled = terms.compiled
        self.menu = terms.menu

    # Scores and improvements.

    def within_budget(self, candidate: Candidate, givers: Sequence[str]) -> Candidate:
        """The candidate with the dearest of some scores lowered, step by step, until it can be paid for."""
        terms = self.terms
        costs = terms.score_costs
        ladder = list(costs)
        scores = dict(candidate.scores)
        while terms.cost_of_scores(tuple(scores.items())) > terms.score_budget + TOLERANCE:
            raised = [stat for stat in givers if scores[stat] != ladder[0]]
            if not raised:
                break
            dearest = max(raised, key=lambda stat: costs[scores[stat]])
            scores[dearest] = ladder[ladder.index(scores[dearest]) - 1]
        return candidate._replace(scores=tuple(scores.items()))

    def _with_score(self, stat: str, text: str, givers: Sequence[str], candidate: Candidate) -> Candidate:
        return self.within_budget(candidate.with_scores({stat: text}), givers)

    def _scores(self, candidate: Candidate) -> Iterator[Change]:
        terms = self.terms
        if not terms.score_costs:
            yield from (partial(Candidate._replace, scores=scores) for scores in terms.score_sets)
        for stat in terms.scores:
            others = [other for other in terms.scores if other != stat]
            for text in terms.score_costs:
                change = partial(self._with_score, stat, text, ())
                if terms.is_affordable(change(candidate)):
                    yield change
                else:
                    givers = [others, *([other] for other in others)]
                    yield from (partial(self._with_score, stat, text, each) for each in givers)

    def _with_points(
        self, taken: tuple[str, int], given: tuple[str, int], candidate: Candidate
    ) -> Candidate | None:
        """So many points fewer for one stat, from its last ones; and so many more for another, before all others."""
        stat, points = taken
        runs = []
        for each, held in reversed(candidate.improve):
            fewer = min(held, points) if each == stat else 0
            points -= fewer
            runs.append((each, held - fewer))
        if points:
            return None
        runs = [given, *runs[::-1]]
        return candidate._replace(
            improve=_merged(runs if self.terms.is_timed else sorted(runs, key=self._order_in(candidate)))
        )

    @staticmethod
    def _order_in(candidate: Candidate) -> Callable[[tuple[str, int]], int]:
        """Keeps each stat's points together, with a new stat first."""
        stats = [stat for stat, _ in candidate.improve]
        return lambda run: stats.index(run[0]) if run[0] in stats else -1

    def _improvements(self, candidate: Candidate) -> Iterator[Change]:
        points = self.terms.improvement_points(candidate)
        held: Counter[str] = Counter()
        for stat, count in candidate.improve:
            held[stat] += count
        spare = points - held.total()
        for stat in self.menu.improvable:
            for count in {1, 2, 3, spare}:
                if 0 < count <= spare:
                    yield partial(self._with_points, ("", 0), (stat, count))
                    yield partial(_with_points_last, stat, count)
        for stat, count in held.items():
            for moved in sorted({1, min(2, count), count}):
                yield partial(self._with_points, (stat, moved), ("", 0))
                for other in self.menu.improvable:
                    yield partial(self._with_points, (stat, moved), (other, moved))
                    if spare > 0:
                        yield partial(self._with_points, (stat, moved), (other, moved + 1))

    def all_in(self, stat: str, leaving: Sequence[str], candidate: Candidate) -> Candidate | None:
        """All spare points of both kinds go to one score, which may then do better than some gear."""
        terms = self.terms
        raised = (self._with_score(stat, text, (), candidate) for text in reversed(terms.score_costs))
        candidate = next(filter(terms.is_affordable, raised), candidate)
        spare = terms.improvement_points(candidate) - sum(points for _, points in candidate.improve)
        if spare > 0 and stat in self.menu.improvable:
            candidate = _with_points_last(stat, spare, candidate)
        return self._traded("gear", leaving, [], candidate) if leaving else candidate

    def _spare_points(self, candidate: Candidate) -> Iterator[Change]:
        for stat in self.terms.scores:
            worn = self._listed("gear", candidate) if self.terms.items else ()
            for leaving in [(), *combinations(worn, 1)]:
                yield partial(self.all_in, stat, leaving)

    # Skills, cards and gear.

    def _traded(
        self, field: str, leaving: Sequence[str], coming: Sequence[str], candidate: Candidate
    ) -> Candidate | None:
        rest = _without(self._listed(field, candidate), leaving)
        if rest is None:
            return None
        held = [*rest, *coming]
        is_cards = field == "cards"
        if any(held.count(name) > (card_ranks(self.compiled, name) if is_cards else 1) for name in coming):
            return None
        return candidate.with_list(field, sorted(held) if is_cards else held)

    def _listed(self, field: str, candidate: Candidate) -> Sequence[str]:
        """A starting kit stands for those of its items that matter."""
        held: Sequence[str] | None = getattr(candidate, field)
        resolved = self.terms.resolved(candidate) if held is None else None
        if resolved:
            held = self.terms.searched_gear_of(resolved)
        return held or ()

    def _skills(self, candidate: Candidate) -> Iterator[Change]:
        for leaving in [(), *combinations(candidate.skills, 1)]:
            for coming in [(), *combinations(self.menu.skills, 1)]:
                yield partial(self._traded, "skills", leaving, coming)

    def _cards(self, candidate: Candidate) -> Iterator[Change]:
        terms = self.terms
        trade = partial(partial, self._traded, "cards")
        held = list(dict.fromkeys(candidate.cards))
        flaws = [taken for taken in self.menu.cards if terms.cost_of_cards([taken]) < 0]
        yield from (trade([taken], []) for taken in held)
        for taken in self.menu.cards:
            yield trade([], [taken])
            yield trade([], [taken, taken])
            yield from (trade([other], [taken]) for other in held)
            if not terms.is_affordable(candidate._replace(cards=(*candidate.cards, taken))):
                yield from (trade([], [taken, flaw]) for flaw in flaws)

    def _rivals(self, item: str, worn: Sequence[str]) -> Iterator[list[str]]:
        """Each way to make room for an item."""
        compiled = self.compiled
        slot = slot_of(compiled, item)
        size = slot_size(compiled, slot)
        beside = [other for other in worn if slot_of(compiled, other) == slot]
        if size is None or len(beside) < size:
            yield []
        yield from ([other] for other in beside)
        if len(beside) > 1:
            yield beside

    def _gear(self, candidate: Candidate) -> Iterator[Change]:
        compiled = self.compiled
        if not self.terms.items:
            return
        on_offer, wealth = self.terms.gear_on_offer(candidate)
        trade = partial(partial, self._traded, "gear")
        worn = self._listed("gear", candidate)
        yield partial(Candidate._replace, gear=None)
        yield trade([item for item in worn if item not in on_offer], [])
        yield trade(worn, [])
        yield from (trade([item], []) for item in worn)
        yield from (trade([item], [item]) for item in worn[:-1])
        pairing = [item for item in on_offer if second_slot_of(compiled, item)]
        for pair in combinations(pairing, 2):
            slots = (slot_of(compiled, pair[0]), second_slot_of(compiled, pair[1]))
            yield trade([item for item in worn if slot_of(compiled, item) in slots], pair)
        for item in on_offer:
            for leaving in self._rivals(item, worn):
                staying = [other for other in worn if other not in leaving]
                is_dear = price_of(compiled, [item, *staying]) > wealth
                if not is_dear:
                    yield trade(leaving, [item])
                # An item may rule another out, by its price, by a gate or as half of a pair.
                for other in staying:
                    may_clash = (
                        any(compiled.items[each].requires for each in (item, other)) or other in pairing
                    )
                    rest = [each for each in staying if each != other]
                    if (is_dear or may_clash) and price_of(compiled, [item, *rest]) <= wealth:
                        yield trade([*leaving, other], [item])

    # Picks.

    def _free_openings(self, candidate: Candidate) -> list[Opening]:
        free = list(self.terms.openings(candidate))
        # A pick that fits few openings is matched before one that fits many.
        options = {
            pick: [each for each in free if pick.is_in(each.slot) and self.terms.fits(pick.ability, each)]
            for pick in candidate.picks
        }
        for pick in sorted(candidate.picks, key=lambda pick: len(options[pick])):
            if taken := next((each for each in options[pick] if each in free), None):
                free.remove(taken)
        return free

    def _with_pick(
        self, leaving: Sequence[Picked], owner: str, names: Sequence[str], place: int, candidate: Candidate
    ) -> Candidate | None:
        """`place` says which of the free openings that fit is used: 0 for the earliest, and -1 for the latest."""
        picks = _without(candidate.picks, leaving)
        if picks is None:
            return None
        for name in names:
            free = self._free_openings(candidate._replace(picks=tuple(picks)))
            levels = sorted(
                {each.slot.level for each in free if each.slot.owner == owner and self.terms.fits(name, each)}
            )
            ranks = sum(pick.ability == name for pick in picks)
            if not levels[place:] or ranks >= self.compiled.abilities[name].entry.max_ranks:
                return None
            picks.append(Picked(levels[place], owner, name))
        return candidate._replace(picks=tuple(sorted(picks)))

    def _with_picks_swapped(self, first: Picked, second: Picked, candidate: Candidate) -> Candidate | None:
        rest = _without(candidate.picks, [first, second])
        swapped = [first._replace(ability=second.ability), second._replace(ability=first.ability)]
        return None if rest is None else candidate._replace(picks=tuple(sorted([*rest, *swapped])))

    def _picks(self, candidate: Candidate) -> Iterator[Change]:
        terms = self.terms
        take = partial(partial, self._with_pick)
        held = [pick.ability for pick in candidate.picks]
        openings = terms.openings(candidate)
        for pick in candidate.picks:
            yield take([pick], "", [], 0)
            if terms.is_timed:
                yield from (take([pick], pick.owner, [pick.ability], place) for place in (0, 1, -1))
        if terms.is_scored_early:
            yield from (partial(self._with_picks_swapped, *pair) for pair in combinations(candidate.picks, 2))
        for name in self.menu.abilities:
            ability = self.compiled.abilities[name]
            if held.count(name) >= ability.entry.max_ranks:
                continue
            places = (0, 1, -1) if depends_on_holdings(self.compiled, name) else (0,)
            needs = [needed for needed in ability.needs if needed not in held]
            fitting = [each.slot for each in openings if terms.fits(name, each)]
            for owner in dict.fromkeys(slot.owner for slot in fitting):
                yield from (take([], owner, [name], place) for place in places)
                if needs:
                    yield take([], owner, [*needs, name], 0)
                if terms.is_scored_early or self._with_pick([], owner, [name], 0, candidate) is None:
                    rivals = (pick for pick in candidate.picks if any(map(pick.is_in, fitting)))
                    yield from (take([pick], owner, [name], 0) for pick in rivals if pick.owner == owner)

    def ways_to_fill(self, candidate: Candidate, owner: str) -> Iterator[Candidate]:
        """The candidate with all the free picks of one class, or of its people, spent in some of the possible ways."""
        free = [each for each in self._free_openings(candidate) if each.slot.owner == owner]
        names = [name for name in self.menu.abilities if any(self.terms.fits(name, each) for each in free)]
        ways = islice(combinations(names, min(len(free), len(names))), _MOST_WAYS)
        return filter(None, (self._with_pick([], owner, way, 0, candidate) for way in ways))

    def by_kind(self, candidate: Candidate) -> list[list[Change]]:
        kinds = (
            self._picks,
            self._gear,
            self._scores,
            self._improvements,
            self._spare_points,
            self._skills,
            self._cards,
        )
        return [list(kind(candidate)) for kind in kinds]
