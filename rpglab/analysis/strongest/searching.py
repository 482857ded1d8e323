"""A seeded search for where there are too many candidates to list.

It improves each class alone, then tries other classes beside the best of those, and then shakes the best builds at
random and improves them again. It stops by a count of work and never by the clock, so that a seed decides the result.
"""

from __future__ import annotations

import random
from collections.abc import Sequence

from rpglab.analysis.strongest.candidate import Candidate
from rpglab.analysis.strongest.climbing import Climber
from rpglab.analysis.strongest.scoring import WORST, Scorer

# How many builds are improved side by side.
_WIDTH = 4
# The search ends after so many shakes of its best builds have found nothing better.
_PATIENCE = 8
# The share of the work after which the best builds are polished, whether or not all classes have been tried.
_SHARE_FOR_CLASSES = 0.7
# A shake makes so many random changes.
_FEWEST_SHAKES, _MOST_SHAKES = 2, 6
# For each of those, so many changes are tried until one is legal.
_TRIES_FOR_A_CHANGE = 6


class BuildSearch:
    """It leaves what it finds among the scorer's ratings. `work` is how much of the scorer's it may take."""

    def __init__(self, scorer: Scorer, work: float, seed: int) -> None:
        self.scorer = scorer
        self.terms = scorer.terms
        self.climber = Climber(scorer)
        self.shapes = self.climber.shapes
        self._work = work
        self._can_be_thorough = not scorer.plans_days and not self.terms.is_scored_early
        self._random = random.Random(seed)
        # The builds that have been given each further class, and the families that came of that.
        self._parents: set[Candidate] = set()
        self._tried_families: set[frozenset[str]] = set()

    @property
    def _share_done(self) -> float:
        return self.scorer.work / self._work

    def _climb(self, candidates: list[Candidate], *, is_thorough: bool, rounds: int = 100) -> list[Candidate]:
        for _ in range(rounds):
            before = candidates
            candidates = self.climber.step(candidates, is_thorough=is_thorough)
            if candidates == before:
                break
        return candidates

    def _polish(self, candidates: list[Candidate]) -> None:
        """Until not even a thorough round makes one stronger."""
        ratings = self.scorer.ratings
        while candidates:
            candidates = self._climb(candidates, is_thorough=False)
            merits = {ratings[each].merit for each in candidates if self.terms.is_legal(each)}
            improved = self.climber.step(candidates, is_thorough=True)
            candidates = [
                each for each in improved if self.terms.is_legal(each) and ratings[each].merit not in merits
            ]

    def _promising_families(self, parents: Sequence[Candidate]) -> list[Candidate]:
        """Of the builds with one further class, the best legal one of each family that is worth improving."""
        scorer, climber = self.scorer, self.climber
        children = [
            child for each in parents for child in climber.results(each, self.shapes.other_classes(each))
        ]
        scorer.rate(children)
        children += climber.rescued(children, WORST, 4 * _WIDTH)
        scorer.rate(children)
        found: dict[frozenset[str], Candidate] = {}
        for child in scorer.best_first(children):
            rival = climber.best.get(child.family)
            is_news = child.family not in self._tried_families or (
                rival and scorer.ratings[child].merit > scorer.ratings[rival].merit
            )
            if is_news and child.family not in found and scorer.standing(child) > WORST:
                found[child.family] = child
            if len(found) == _WIDTH:
                break
        self._tried_families.update(found)
        return list(found.values())

    def _try_further_classes(self, starts: Sequence[Candidate], share: float) -> None:
        climber = self.climber
        self._tried_families.update(climber.best)
        while self._share_done < share:
            for candidate in reversed(climber.leaders()):
                self.shapes.learn_from(candidate)
            parents = [each for each in climber.leaders(_WIDTH) or starts if each not in self._parents]
            parents = parents[: 2 if self._parents else _WIDTH]
            if not parents:
                return
            self._parents.update(parents)
            # A new family is often weak until its gear and picks are changed.
            children = climber.step(self._promising_families(parents), is_thorough=self._can_be_thorough)
            if self._can_be_thorough:
                self._climb(children, is_thorough=False, rounds=2)
            self._climb(climber.leaders(2), is_thorough=False, rounds=2)

    def _changed_at_random(self, candidate: Candidate) -> Candidate:
        kinds = [
            kind
            for kind in (*self.climber.kinds_of_change(candidate), self.shapes.other_classes(candidate))
            if kind
        ]
        changes = self._random.choice(kinds) if kinds else []
        for change in self._random.sample(changes, min(len(changes), _TRIES_FOR_A_CHANGE)):
            for changed in self.climber.results(candidate, [change]):
                # From an illegal build, any change is a way forward.
                if changed != candidate and (
                    self.terms.is_legal(changed) or not self.terms.is_legal(candidate)
                ):
                    return changed
        return candidate

    def _shaken(self, candidate: Candidate) -> Candidate:
        for _ in range(self._random.randint(_FEWEST_SHAKES, _MOST_SHAKES)):
            candidate = self._changed_at_random(candidate)
        return candidate

    def _shake(self, starts: Sequence[Candidate]) -> None:
        def record() -> list[tuple[float, float]]:
            return [self.scorer.ratings[each].merit for each in self.climber.leaders(1)]

        failures = 0
        while failures < _PATIENCE and self._share_done < 1:
            before = record()
            leaders = self.climber.leaders(_WIDTH) or starts
            chosen = [leaders[0], *self._random.choices(leaders, k=_WIDTH - 1)]
            self._polish([self._shaken(each) for each in chosen])
            self._try_further_classes(starts, 1)
            failures = 0 if record() != before else failures + 1

    def run(self, starts: Sequence[Candidate]) -> None:
        starts = list(dict.fromkeys(starts))
        if not starts:
            return
        for start in starts:
            self.shapes.learn_from(start)
            self.climber.shortlist |= start._replace(scores=(), improve=()).ingredients_beyond(Candidate())
        self.scorer.rate(starts)
        for start in starts:
            self.climber.keep(start)
        # Of each family the best start goes on. Where none is legal, all try to become so.
        best = self.climber.best
        going_on = [each for each in starts if best.get(each.family, each) == each]
        improved = self.climber.step(going_on, is_thorough=True)
        self._climb(
            sorted(improved, key=self.scorer.standing, reverse=True)[: _WIDTH + 1],
            is_thorough=self._can_be_thorough,
            rounds=1,
        )
        self._try_further_classes(starts, _SHARE_FOR_CLASSES)
        self._polish(self.climber.leaders(2))
        self._try_further_classes(starts, 1)
        self._shake(starts)
        self._polish(self.climber.leaders(1))
        # A class that adds nothing must not stay in an answer for want of having been dropped.
        for leader in self.climber.leaders(2 * _WIDTH):
            self.scorer.rate(self.climber.results(leader, self.shapes.fewer_classes(leader)))
