"""Every candidate, where there are few enough."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, groupby, permutations, product
from typing import TypeVar

from rpglab.analysis.strongest.candidate import Candidate, Picked, Scores
from rpglab.analysis.strongest.terms import Opening, Terms
from rpglab.engine import card_ranks, slot_of, slot_size
from rpglab.formula.functions import TOLERANCE

T = TypeVar("T")
# One kind of choice: the ways to go on from a candidate that has made the earlier ones.
Step = Callable[[Candidate], Iterable[Candidate]]


class _TooMany(Exception):
    """The listing has gone past its limit."""


class _Lister:
    def __init__(self, terms: Terms, most: int) -> None:
        self.terms = terms
        self.compiled = terms.compiled
        self.most = most
        self._picks_in = cache(self._all_picks)

    def _listed(self, options: Iterable[T]) -> list[T]:
        found = []
        for option in options:
            found.append(option)
            if len(found) > self.most:
                raise _TooMany
        return found

    def _paths_after(self, start: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Where timing cannot matter, each class takes its levels in one run."""
        terms, classes = self.terms, self.compiled.classes
        left = terms.level - len(start)
        if not left:
            yield start
            return
        held = Counter(start)
        for name in terms.request.classes:
            is_open = name not in start[-1:] if terms.is_timed else name not in held
            if is_open and len({*held, name}) <= terms.request.max_classes:
                room = min(left, classes.top_level(name) - held[name])
                # A run that leaves levels over needs another class to take them.
                for levels in range(room, 0, -1) if terms.request.max_classes > 1 else [room]:
                    yield from self._paths_after(start + (name,) * levels)

    def paths(self, candidate: Candidate) -> Iterator[Candidate]:
        terms = self.terms
        is_fixed = terms.has_own_path or not terms.request.classes
        for path in [terms.request.start.path] if is_fixed else self._paths_after(()):
            options = [terms.subclass_options(name, levels) for name, levels in Counter(path).items()]
            for chosen in product(*options):
                yield candidate._replace(path=path, subclasses=tuple(sorted(filter(None, chosen))))

    def peoples(self, candidate: Candidate) -> Iterator[Candidate]:
        return (candidate._replace(people=name) for name in (None, *self.terms.menu.peoples))

    def _bought(self, scores: Scores, place: int) -> Iterator[Scores]:
        terms = self.terms
        if place == len(scores):
            yield scores
            return
        stat = scores[place][0]
        for text in terms.score_costs if stat in terms.scores else [scores[place][1]]:
            changed = (*scores[:place], (stat, text), *scores[place + 1 :])
            if terms.cost_of_scores(changed) <= terms.score_budget + TOLERANCE:
                yield from self._bought(changed, place + 1)

    def scores(self, candidate: Candidate) -> Iterator[Candidate]:
        terms = self.terms
        sets = self._bought(terms.cheapest_scores, 0) if terms.score_costs else terms.score_sets
        return (candidate._replace(scores=scores) for scores in sets)

    def cards(self, candidate: Candidate) -> Iterator[Candidate]:
        """The flaws come first, so that a hand which is over its budget cannot get under it again."""
        terms = self.terms
        hands = [candidate]
        for taken in sorted(terms.menu.cards, key=lambda taken: not self._may_pay(taken)):
            ranks = range(card_ranks(self.compiled, taken) + 1)
            longer = (
                hand._replace(cards=tuple(sorted(hand.cards + (taken,) * rank)))
                for hand in hands
                for rank in ranks
            )
            hands = self._listed(hand for hand in longer if self._may_pay(taken) or terms.is_affordable(hand))
        return iter(hands)

    def _may_pay(self, taken: str) -> bool:
        costs = [
            self.terms.cost_of_cards([taken] * rank) for rank in range(card_ranks(self.compiled, taken) + 1)
        ]
        return costs != sorted(costs)

    def skills(self, candidate: Candidate) -> Iterator[Candidate]:
        """A set that does not fit is part of none that does."""
        found = [candidate]
        for skill in self.terms.menu.skills:
            longer = [each._replace(skills=(*each.skills, skill)) for each in found]
            found = self._listed([*found, *(each for each in longer if self.terms.resolved(each))])
        if not self.terms.is_timed:
            return iter(found)
        return (each._replace(skills=order) for each in found for order in permutations(each.skills))

    def _worn_in(self, slot: str, items: Sequence[str]) -> Iterator[tuple[str, ...]]:
        entries = [self.compiled.items[item].entry for item in items]
        size = slot_size(self.compiled, slot) or len(items)
        # Formulas read the values of a slot's first item, and two that form a pair may share a slot of one.
        arranged = (
            permutations if any(entry.values or entry.second_slot for entry in entries) else combinations
        )
        for count in range(min(size, len(items)) + 1):
            yield from arranged(items, count)
        if size == 1:
            yield from permutations(
                [item for item in items if self.compiled.items[item].entry.second_slot], 2
            )

    def gear(self, candidate: Candidate) -> Iterator[Candidate]:
        slots: dict[str, list[str]] = {}
        for item in self.terms.items:
            slots.setdefault(slot_of(self.compiled, item), []).append(item)
        options = [self._listed(self._worn_in(slot, items)) for slot, items in slots.items()]
        for worn in product(*options) if options else ():
            yield candidate._replace(gear=sum(worn, ()))
        has_a_kit = any(entity.gear for entity in self.compiled.entities.values())
        if has_a_kit or not options:
            yield candidate

    def improvements(self, candidate: Candidate) -> Iterator[Candidate]:
        stats = self.terms.menu.improvable
        for count in range(self.terms.improvement_points(candidate) + 1):
            orders = (
                product(stats, repeat=count)
                if self.terms.is_timed
                else combinations_with_replacement(stats, count)
            )
            for order in orders:
                yield candidate._replace(
                    improve=tuple((stat, len(list(run))) for stat, run in groupby(order))
                )

    def _all_picks(self, openings: tuple[Opening, ...]) -> list[tuple[Picked, ...]]:
        terms = self.terms
        # The openings, in groups that can stand in for each other.
        alike: dict[object, list[Opening]] = {}
        for opening in openings:
            slot = opening.slot
            level = slot.level if terms.is_timed else None
            alike.setdefault((slot.owner, slot.lists, opening.highest, level), []).append(opening)
        found: list[tuple[Picked, ...]] = [()]
        for group in alike.values():
            names = [name for name in terms.menu.abilities if terms.fits(name, group[0])]
            longer = self._listed(
                more for picks in found for more in self._with_picks_in(group, names, picks)
            )
            # Of those that are the same in essence, the first is kept.
            distinct = {self._essence(picks): picks for picks in reversed(longer)}
            found = list(reversed(distinct.values()))
        return found

    def _with_picks_in(
        self, group: Sequence[Opening], names: Sequence[str], picks: tuple[Picked, ...]
    ) -> Iterator[tuple[Picked, ...]]:
        """The picks, with each way to fill none, some or all of a group's openings."""
        for chosen in self._choices_for(len(group), names, Counter(pick.ability for pick in picks)):
            added = [
                Picked(slot.level, slot.owner, name) for (slot, _), name in zip(group, chosen, strict=False)
            ]
            yield tuple(sorted([*picks, *added]))

    def _choices_for(self, count: int, names: Sequence[str], held: Counter[str]) -> Iterator[tuple[str, ...]]:
        yield ()
        for place, name in enumerate(names if count else ()):
            if held[name] < self.compiled.abilities[name].entry.max_ranks:
                for rest in self._choices_for(count - 1, names[place:], held + Counter([name])):
                    yield (name, *rest)

    def _essence(self, picks: tuple[Picked, ...]) -> object:
        return picks if self.terms.is_timed else tuple(sorted((pick.owner, pick.ability) for pick in picks))

    def picks(self, candidate: Candidate) -> Iterator[Candidate]:
        return (candidate._replace(picks=picks) for picks in self._picks_in(self.terms.openings(candidate)))

    def every_candidate(self) -> list[Candidate]:
        steps: list[Step] = [
            self.peoples,
            self.scores,
            self.cards,
            self.gear,
            self.skills,
            self.improvements,
            self.picks,
        ]
        found = list(filter(self.terms.has_its_classes, self._listed(self.paths(Candidate()))))
        for step in steps:
            found = self._listed(longer for candidate in found for longer in step(candidate))
        return found


def every_candidate(terms: Terms, most: int) -> list[Candidate] | None:
    """All that keep to the terms, among some that do not; or None, if there are more than `most`."""
    try:
        return _Lister(terms, most).every_candidate()
    except _TooMany:
        return None
