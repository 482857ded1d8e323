"""A search for the smallest change that meets the goals, where there are too many candidates to try them all.

A candidate is a point: for each dial, the place of its value. The search first moves one dial at a time, which
settles dials that have nothing to do with each other. Differential evolution then looks for what needs several at
once. Last, every change that is not needed is taken back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.analysis.tuning.dials import Dial
from rpglab.analysis.tuning.ranges import number_in
from rpglab.analysis.tuning.scores import Scores, differ, is_met, together
from rpglab.analysis.tuning.trials import DialColumns
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers

# One point, or a row for each of several.
Points: TypeAlias = NDArray[np.intp]
# Gives the scores of some candidates, a few rows at a time.
Judge: TypeAlias = Callable[[DialColumns], Any]

# A point that meets the goals costs less than this, and any other more.
_MISSED = 1.0
_FAULTY = 1e12
# Between two points that miss alike, the smaller change wins.
_WEIGHT_OF_CHANGE = 1e-6
# A rounder answer is taken if its change is larger by no more than this factor.
_PRICE_OF_ROUNDNESS = 1.05


@dataclass(frozen=True)
class Effort:
    """How hard to look. It is counted in candidates and not in seconds, so that a seed always gives one answer."""

    # The members of the population, and the most generations.
    population: int
    generations: int
    # Evolution stops after so many generations without a gain.
    patience: int
    # How many values of one dial a sweep tries, and how many moves of two dials at once.
    values: int
    pairs: int
    # The most sweeps in a row.
    sweeps: int

    @property
    def tries(self) -> int:
        """About how many candidates it takes at most."""
        return self.population * self.generations + 4 * self.pairs


THOROUGH = Effort(population=100, generations=120, patience=25, values=48, pairs=1_500, sweeps=40)
# For candidates that each need a ruleset of their own, or fights.
SPARING = Effort(population=12, generations=15, patience=4, values=6, pairs=16, sweeps=10)


class Search:
    """The search, with all that it has tried.

    Args:
        dials: The dials, each with its numbers in rising order.
        judge: What scores candidates.
        effort: How hard to look.
        seed: What its random steps are drawn from.
    """

    def __init__(self, dials: Sequence[Dial], judge: Judge, effort: Effort, seed: int) -> None:
        self._dials = dials
        self._judge = judge
        self._effort = effort
        self._random = np.random.default_rng(seed)
        self._sizes = np.array([len(dial.values) for dial in dials])
        # The point that changes least.
        self.home: Points = np.array([dial.changes.argmin() for dial in dials], dtype=np.intp)
        self._tried: dict[bytes, Scores] = {}
        # The goals aimed at, as columns of the scores.
        self._aim: list[int] | slice = slice(None)
        # The dials that a sweep has moved alone, and those among them that made a difference.
        self._swept: set[int] = set()
        self._felt: set[int] = set()

    # What has been tried.

    @property
    def tries(self) -> int:
        return len(self._tried)

    @property
    def tried_scores(self) -> Scores:
        return np.array(list(self._tried.values()))

    @property
    def idle_dials(self) -> list[int]:
        return sorted(self._swept - self._felt)

    def best(self) -> Points:
        """The best point tried so far."""
        points = np.frombuffer(b"".join(self._tried), dtype=np.intp).reshape(self.tries, -1)
        best: Points = points[self._costs_given(points, self.tried_scores).argmin()]
        return best

    def scores(self, points: Points) -> Scores:
        keys = [point.tobytes() for point in points]
        new = {key: row for row, key in enumerate(keys) if key not in self._tried}
        if new:
            unknown = points[list(new.values())]
            columns = {index: dial.array[unknown[:, index]] for index, dial in enumerate(self._dials)}
            waiting = iter(new)
            with closing(self._judge(columns)) as parts:
                for part in parts:
                    self._tried.update((next(waiting), row) for row in part)
        return np.array([self._tried[key] for key in keys])

    def change(self, points: Points) -> Numbers:
        return sum(dial.changes[points[..., index]] for index, dial in enumerate(self._dials))

    def _changed(self, point: Points) -> list[int]:
        return [index for index, place in enumerate(point) if place != self.home[index]]

    def _costs_given(self, points: Points, scores: Scores) -> Numbers:
        total = together(scores[:, self._aim])
        change = self.change(points).round(12)
        costs = np.where(
            is_met(total), change / (1 + change), _MISSED + total["shortfall"] + _WEIGHT_OF_CHANGE * change
        )
        return np.where(scores["faults"].any(axis=1), _FAULTY, costs)

    def _costs(self, points: Points) -> Numbers:
        return self._costs_given(points, self.scores(points))

    def _cost(self, point: Points) -> float:
        return float(self._costs(point[None])[0])

    def _best_of(self, point: Points, rivals: Points) -> Points:
        """The point itself, unless a rival is better. Once it meets the goals, only smaller changes need be tried."""
        if self._cost(point) < _MISSED:
            rivals = rivals[self.change(rivals) < self.change(point)]
        field = np.vstack([point, rivals])
        best: Points = field[self._costs(field).argmin()]
        return best

    # Moving one dial or two.

    def _places_to_try(self, index: int, point: Points, count: int) -> Integers:
        """Other places of a dial: all, if they are few. Or else some near and some far, and some on the way home."""
        here, home, size = point[index], self.home[index], self._sizes[index]
        if size <= count:
            places = np.arange(size)
        else:
            parts = [np.linspace(home, here, count // 3 + 1)]
            for direction, room in ((-1, here), (1, size - 1 - here)):
                parts.append(here + direction * np.geomspace(1, max(room, 1), count // 3 + (here == home)))
            places = np.clip(np.rint(np.concatenate(parts)), 0, size - 1).astype(np.intp)
        return np.setdiff1d(places, here)

    def _moved(self, point: Points, index: int, places: Integers) -> Points:
        points = np.tile(point, (len(places), 1))
        points[:, index] = places
        return points

    def _single_moves(self, point: Points) -> list[Points]:
        return [
            self._moved(point, index, self._places_to_try(index, point, self._effort.values))
            for index in range(len(point))
        ]

    def _note_idle_dials(self, point: Points) -> None:
        moves = self._single_moves(point)
        self.scores(np.vstack([point, *moves]))
        for index, points in enumerate(moves):
            if len(points):
                self._swept.add(index)
                if differ(self.scores(points), self.scores(point[None])).any():
                    self._felt.add(index)

    def _sweep(self, point: Points) -> Points:
        """Finds each dial's best move with the others held, and then makes as many of those moves as help."""
        moves = self._single_moves(point)
        # This tries all of them in one batch.
        self._best_of(point, np.vstack(moves))
        bests = np.array([self._best_of(point, points) for points in moves])
        gaining = [index for index in np.argsort(self._costs(bests)) if bests[index, index] != point[index]]
        combined = np.tile(point, (len(gaining), 1))
        for count, index in enumerate(gaining):
            combined[count:, index] = bests[index, index]
        return self._best_of(point, combined)

    def _trade(self, point: Points) -> Points:
        """Takes one change back, a little or wholly, and makes up for that with another dial."""
        trades: list[Points] = []
        for index in self._changed(point):
            way = self.home[index] - point[index]
            steps = np.unique(np.rint(np.geomspace(1, abs(way), 6))).astype(np.intp)
            for eased in self._moved(point, index, point[index] + np.sign(way) * steps):
                trades += self._dearest_moves(eased, index, self.change(point))
        chosen = self._random.permutation(len(trades))[: self._effort.pairs]
        return self._best_of(point, np.array(trades, dtype=np.intp).reshape(-1, len(point))[chosen])

    def _dearest_moves(self, point: Points, held: int, budget: float) -> Iterable[Points]:
        """For each other dial, its moves furthest up and down that keep the whole change under a budget."""
        spare = budget - self.change(point) - 1e-12
        for index, dial in enumerate(self._dials):
            affordable = np.flatnonzero(dial.changes < dial.changes[point[index]] + spare)
            if index != held and len(affordable):
                ends = affordable[[0, -1]]
                places = np.setdiff1d([*ends, *(ends + point[index]) // 2], point[index])
                yield from self._moved(point, index, places)

    def _descend(self, point: Points, *, with_trades: bool = False) -> Points:
        for _ in range(self._effort.sweeps):
            better = self._sweep(point)
            if with_trades and (better == point).all() and self._cost(point) < _MISSED:
                better = self._trade(point)
            if (better == point).all():
                break
            point = better
        return point

    # Evolution.

    def _population(self, start: Points) -> Points:
        """The start, and others near it, near home and anywhere. Most differ in few dials, as a good answer does."""
        count, width = self._effort.population, len(start)
        centres = np.where(np.arange(count)[:, None] % 2, self.home, start)
        reach = self._sizes * self._random.choice([0.03, 0.1, 0.3], (count, 1))
        is_moved = self._random.random((count, width)) < self._random.uniform(0.2, 1, (count, 1))
        members = centres + is_moved * self._random.normal(0, np.maximum(reach, 1))
        members[::4] = self._random.integers(0, self._sizes, members[::4].shape)
        members[:2] = start, self.home
        population: Points = np.clip(np.rint(members), 0, self._sizes - 1).astype(np.intp)
        return population

    def _evolve(self, start: Points, *, until_met: bool = False) -> Points:
        from scipy.optimize import differential_evolution  # here, so that a grid does not wait for it

        history: list[float] = []

        def is_done(intermediate_result: Any) -> bool:
            history.append(intermediate_result.fun)
            patience = self._effort.patience
            has_stalled = len(history) > patience and history[-1] > history[-1 - patience] * (1 - 1e-3)
            return has_stalled or (until_met and history[-1] < _MISSED)

        result = differential_evolution(
            lambda columns: self._costs(np.ascontiguousarray(np.rint(columns.T), dtype=np.intp)),
            [(0, size - 1) for size in self._sizes],
            strategy="randtobest1bin",
            maxiter=self._effort.generations,
            tol=0,
            recombination=0.7,
            rng=self._random,
            callback=is_done,
            polish=False,
            init=self._population(start),
            updating="deferred",
            integrality=np.ones(len(start), dtype=bool),
            vectorized=True,
        )
        return self._best_of(start, np.rint(result.x).astype(np.intp)[None])

    # The answer.

    def _without_needless_changes(self, point: Points) -> Points:
        while True:
            changed = self._changed(point)
            undone = np.tile(point, (len(changed), 1))
            undone[np.arange(len(changed)), changed] = self.home[changed]
            better = self._best_of(point, undone)
            if (better == point).all():
                return point
            point = better

    def _rounded(self, point: Points) -> Points:
        """With tens or fives in place of other numbers, where the step was not the designer's and that costs little."""
        budget = self.change(point) * _PRICE_OF_ROUNDNESS
        for index in self._changed(point):
            dial = self._dials[index]
            for multiple in (10, 5) if dial.assumed else ():
                assert dial.assumed
                units = np.array([number_in(value) for value in dial.values]) / float(dial.assumed.step)
                rounder = self._moved(
                    point, index, np.flatnonzero(np.isclose(units % multiple, 0, atol=1e-6))
                )
                rounder = rounder[abs(rounder[:, index] - point[index]) < multiple]
                rounder = rounder[self.change(rounder) <= budget]
                costs = self._costs(rounder) if len(rounder) else np.array([_MISSED])
                if costs.min() < _MISSED:
                    point = rounder[costs.argmin()]
                    break
        return point

    def run(self) -> Points:
        """The best point that can be found."""
        self._note_idle_dials(self.home)
        if self._cost(self.home) < _MISSED:
            return self.home
        return self.polished(self._evolve(self._descend(self.home)))

    def polished(self, point: Points) -> Points:
        point = self._without_needless_changes(self._descend(point, with_trades=True))
        if self._cost(point) < _MISSED:
            point = self._without_needless_changes(self._rounded(point))
        # A dial may matter only beside another's change.
        self._felt.update(self._changed(point))
        return point

    def can_meet(self, goals: list[int]) -> bool:
        """Whether it finds a point that meets these goals, whatever becomes of the others."""
        self._aim = goals
        try:
            point = self.best()
            if self._cost(point) >= _MISSED:
                point = self._descend(point)
            if self._cost(point) >= _MISSED:
                point = self._evolve(point, until_met=True)
            return self._cost(point) < _MISSED
        finally:
            self._aim = slice(None)
