"""Improves candidates a round at a time, and remembers the best of each family of classes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice

from rpglab.analysis.strongest.candidate import Candidate, Ingredient
from rpglab.analysis.strongest.changes import Change, Changes
from rpglab.analysis.strongest.scoring import WORST, Rating, Scorer
from rpglab.analysis.strongest.shapes import Shapes

# How many helpful changes are tried together.
_MOST_COMBINED = 10
_MOST_RESCUED = 4
# Of each kind of change, so many of the most helpful put what they bring on the shortlist.
_SHORTLISTED = 2


def _first_of_each(candidates: Iterable[Candidate], key: Callable[[Candidate], Hashable]) -> list[Candidate]:
    found: dict[Hashable, Candidate] = {}
    for candidate in candidates:
        found.setdefault(key(candidate), candidate)
    return list(found.values())


class Climber:
    """A thorough round tries every change. A quick one brings in only what has helped some build before."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.terms = scorer.terms
        self.changes = Changes(self.terms)
        self.shapes = Shapes(self.changes)
        # The best legal candidate that has been met of each family.
        self.best: dict[frozenset[str], Candidate] = {}
        self.shortlist: set[Ingredient] = set()
        # Those that no change improves, each with whether the round was thorough.
        self._peaks: set[tuple[Candidate, bool]] = set()

    def keep(self, candidate: Candidate) -> None:
        rival = self.best.get(candidate.family)
        if self.scorer.standing(candidate) > (self.scorer.ratings[rival] if rival else WORST):
            self.best[candidate.family] = candidate

    def leaders(self, count: int | None = None) -> list[Candidate]:
        return self.scorer.best_first(self.best.values())[:count]

    def kinds_of_change(self, candidate: Candidate, *, is_thorough: bool = True) -> list[list[Change]]:
        shapes, peoples = self.shapes, self.terms.menu.peoples
        helpful = [name for name in peoples if ("people", name) in self.shortlist]
        return [
            *self.changes.by_kind(candidate),
            shapes.peoples(candidate, [None, *peoples] if is_thorough else helpful),
            shapes.other_main_scores(candidate, helpful) if is_thorough else [],
            shapes.within_classes(candidate),
        ]

    def results(self, candidate: Candidate, changes: Iterable[Change]) -> dict[Candidate, Change]:
        """What the changes that apply make of a candidate."""
        results = ((change(candidate), change) for change in changes)
        return {each: change for each, change in results if each and self.terms.is_affordable(each)}

    def _neighbours(self, candidate: Candidate, *, is_thorough: bool) -> dict[Candidate, Change]:
        kinds = self.kinds_of_change(candidate, is_thorough=is_thorough)
        results = self.results(candidate, (change for kind in kinds for change in kind))
        if is_thorough:
            return results

        def is_promising(result: Candidate) -> bool:
            brought = result.ingredients_beyond(candidate)
            return result.path != candidate.path or (bool(brought) and brought <= self.shortlist)

        return {result: change for result, change in results.items() if is_promising(result)}

    def _chain(self, candidate: Candidate, changes: Iterable[Change]) -> Iterator[Candidate]:
        """The candidate after each further change that still applies."""
        for change in changes:
            if changed := next(iter(self.results(candidate, [change])), None):
                candidate = changed
                yield candidate

    def _gain_for_outlay(self, before: Candidate, after: Candidate) -> float:
        ratings, terms = self.scorer.ratings, self.terms
        outlay = terms.cost_of_cards(after.cards) - terms.cost_of_cards(before.cards)
        outlay += terms.cost_of_scores(after.scores) - terms.cost_of_scores(before.scores)
        return (ratings[after].strength - ratings[before].strength) / (outlay if outlay > 0 else 1e-9)

    def _combinations(self, candidate: Candidate, results: dict[Candidate, Change]) -> list[Candidate]:
        """The best legal result that is better than a candidate, and several helpful changes made together."""
        ratings = self.scorer.ratings
        floor = self.scorer.standing(candidate)
        helpful = self.scorer.best_first(each for each in results if ratings[each] > floor)
        leader = self.scorer.first_legal(helpful)
        if leader is None:
            return []
        helpful = helpful[helpful.index(leader) :]
        # Many results are the same gain by another road, and would crowd out the rest.
        stronger = (each for each in helpful if ratings[each].merit > floor.merit)
        gains = _first_of_each(stronger, lambda each: (ratings[each].merit, each.fields_unlike(candidate)))
        just_simpler = (each for each in helpful if ratings[each].merit == floor.merit)
        savings = _first_of_each(just_simpler, lambda each: frozenset(candidate.ingredients_beyond(each)))
        savings = [each for each in savings if not each.ingredients_beyond(candidate)]
        by_kind: dict[Hashable, list[Candidate]] = {}
        for each in gains:
            by_kind.setdefault(each.fields_unlike(candidate), []).append(each)
        for best_of_kind in by_kind.values():
            self.shortlist.update(
                *(each.ingredients_beyond(candidate) for each in best_of_kind[:_SHORTLISTED])
            )

        def made_of(*parts: Iterable[Candidate]) -> Iterator[Candidate]:
            return self._chain(candidate, (results[each] for part in parts for each in part))

        firsts = [each[0] for each in by_kind.values()]
        # With a budget, the largest gain is often not the best buy.
        thrifty = sorted(gains, key=lambda each: -self._gain_for_outlay(candidate, each))
        return [
            leader,
            *self.results(leader, (results[each] for each in gains[1:_MOST_COMBINED])),
            *made_of(gains[:_MOST_COMBINED]),
            *made_of(firsts, savings),
            *made_of(savings, thrifty[: 2 * _MOST_COMBINED]),
        ]

    def rescued(self, results: Iterable[Candidate], floor: Rating, count: int) -> list[Candidate]:
        """Some that are stronger but miss the condition, with their spare points spent in each helpful way.

        A climb spends no more on the condition than it must, so most changes to its result break that.
        """
        ratings = self.scorer.ratings
        missing = [
            each
            for each in results
            if ratings[each].closeness < 0 and ratings[each].strength > floor.strength
        ]
        missing.sort(key=lambda each: -ratings[each].strength)
        stats = [stat for stat in self.terms.scores if ("scores", stat) in self.shortlist]
        distinct = _first_of_each(missing, lambda each: (each.family, ratings[each].strength))
        chosen = islice(filter(self.terms.is_legal, distinct[: 3 * count]), count)
        return list(filter(None, (self.changes.all_in(stat, (), each) for each in chosen for stat in stats)))

    def step(self, candidates: Sequence[Candidate], *, is_thorough: bool) -> list[Candidate]:
        """Each candidate after one round. All are worked out in the same two batches."""
        scorer = self.scorer
        scorer.rate(candidates)
        rising = [each for each in candidates if self._peaks.isdisjoint([(each, True), (each, is_thorough)])]
        results = {each: self._neighbours(each, is_thorough=is_thorough) for each in rising}
        scorer.rate(result for found in results.values() for result in found)
        combined = {each: self._combinations(each, found) for each, found in results.items()}
        for each, found in results.items():
            combined[each] += self.rescued(found, scorer.standing(each), _MOST_RESCUED)
        scorer.rate(result for found in combined.values() for result in found)
        improved = []
        for candidate in candidates:
            better = scorer.first_legal(scorer.best_first(combined.get(candidate, ())))
            if better is None or scorer.ratings[better] <= scorer.standing(candidate):
                better = None
                self._peaks.add((candidate, is_thorough))
            improved.append(better or candidate)
            self.shortlist |= improved[-1].ingredients_beyond(candidate)
            self.keep(improved[-1])
        return list(dict.fromkeys(improved))
