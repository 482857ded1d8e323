"""A search for the smallest change that meets the goals, where there are too many candidates to try them all.

It first moves one dial at a time, which settles dials that have nothing to do with each other. Differential
evolution then looks for what needs several at once. Last, every change that is not needed is taken back.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rpglab.analysis.tuning.landscape import MISSED, WEIGHT_OF_CHANGE, Landscape, Points
from rpglab.analysis.tuning.scores import differ
from rpglab.formula.values import Integers

# A step that mends less than this is not worth taking.
_LEAST_GAIN = 1e-4
# Evolution has stalled if, for as long as its patience lasts, it gains less than this share of the cost.
_STALLED_BELOW = 1e-3
# A search that has judged more cases than this does not start again.
_CASES_FOR_RESTARTS = 1_500_000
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
    # Whether to try mending each goal afresh, once there is an answer.
    rebuilds: bool
    # How often to start again, while the work so far has been light. With no answer yet, twice as often.
    restarts: int

    @property
    def tries(self) -> int:
        """About how many candidates it takes at most."""
        return self.population * self.generations + 4 * self.pairs


THOROUGH = Effort(
    population=100, generations=120, patience=25, values=30, pairs=500, sweeps=40, rebuilds=True, restarts=2
)
# For candidates that each need a ruleset of their own, or fights.
SPARING = Effort(
    population=12, generations=15, patience=4, values=6, pairs=16, sweeps=10, rebuilds=False, restarts=0
)


def _moved(point: Points, index: int, places: Integers) -> Points:
    """A copy of the point for each of some places of one dial."""
    points = np.tile(point, (len(places), 1))
    points[:, index] = places
    return points


class DialSearch:
    """One search of a landscape. `seed` is what its random steps are drawn from."""

    def __init__(self, land: Landscape, effort: Effort, seed: int) -> None:
        self._land = land
        self._effort = effort
        self._random = np.random.default_rng(seed)
        # For each dial that has been moved alone, the goals to which that made a difference.
        self._felt_by: dict[int, set[int]] = {}

    @property
    def idle_dials(self) -> list[int]:
        """Those that made no difference to any goal."""
        return [index for index, goals in self._felt_by.items() if not goals]

    # Small moves.

    def _places_to_try(self, index: int, point: Points, count: int) -> Integers:
        """Other places of a dial: all, if they are few. Or else some near and some far, and some on the way home."""
        here, home, size = point[index], self._land.home[index], self._land.sizes[index]
        if size <= count:
            places = np.arange(size)
        else:
            parts = [np.linspace(home, here, count // 3 + 1)]
            for direction, room in ((-1, here), (1, size - 1 - here)):
                parts.append(here + direction * np.geomspace(1, max(room, 1), count // 3 + (here == home)))
            places = np.clip(np.rint(np.concatenate(parts)), 0, size - 1).astype(np.intp)
        return np.setdiff1d(places, here)

    def _single_moves(self, point: Points, indexes: Iterable[int]) -> list[Points]:
        count = self._effort.values
        return [_moved(point, index, self._places_to_try(index, point, count)) for index in indexes]

    def _feel_dials(self, point: Points, indexes: Sequence[int]) -> None:
        moves = self._single_moves(point, indexes)
        self._land.scores(np.vstack([point, *moves]))
        for index, points in zip(indexes, moves, strict=True):
            if len(points):
                has_moved = differ(self._land.scores(points), self._land.scores(point[None])).any(axis=0)
                self._felt_by.setdefault(index, set()).update(np.flatnonzero(has_moved).tolist())

    def _sweep(self, point: Points) -> Points:
        """Finds each dial's best move with the others held, and then makes as many of those moves as help."""
        moves = self._single_moves(point, range(len(point)))
        # This tries all of them in one batch.
        self._land.best_of(point, np.vstack(moves))
        bests = np.array([self._land.best_of(point, points) for points in moves])
        gaining = [
            index for index in np.argsort(self._land.costs(bests)) if bests[index, index] != point[index]
        ]
        combined = np.tile(point, (len(gaining), 1))
        for count, index in enumerate(gaining):
            combined[count:, index] = bests[index, index]
        return self._land.best_of(point, combined)

    def _trade(self, point: Points) -> Points:
        """Takes one change back, a little or wholly, and makes up for that with another dial."""
        trades: list[Points] = []
        for index in self._land.changed(point):
            way = self._land.home[index] - point[index]
            steps = np.unique(np.rint(np.geomspace(1, abs(way), 6))).astype(np.intp)
            for eased in _moved(point, index, point[index] + np.sign(way) * steps):
                trades += self._dearest_moves(eased, index, self._land.change(point))
        chosen = self._random.permutation(len(trades))[: self._effort.pairs]
        return self._land.best_of(point, np.array(trades, dtype=np.intp).reshape(-1, len(point))[chosen])

    def _dearest_moves(self, point: Points, held: int, budget: float) -> Iterable[Points]:
        """For each other dial, its moves furthest up and down that keep the whole change under a budget."""
        spare = budget - self._land.change(point) - 1e-12
        for index, dial in enumerate(self._land.dials):
            affordable = np.flatnonzero(dial.changes < dial.changes[point[index]] + spare)
            if index != held and len(affordable):
                ends = affordable[[0, -1]]
                places = np.setdiff1d([*ends, *(ends + point[index]) // 2], point[index])
                yield from _moved(point, index, places)

    def _leap(self, point: Points) -> Points:
        """Lets one dial do the work of all that share a goal with it."""
        leaps = []
        for index, goals in self._felt_by.items():
            rivals = [other for other, felt in self._felt_by.items() if felt & goals]
            alone = point.copy()
            alone[rivals] = self._land.home[rivals]
            leaps.append(_moved(alone, index, self._places_to_try(index, point, self._effort.values)))
        return self._land.best_of(point, np.vstack([point, *leaps]))

    def _jostle(self, point: Points) -> Points:
        """Moves many dials by a step or two at once, for goals that leave only a narrow way between them."""
        shape = (self._effort.pairs, len(point))
        steps = self._random.choice([-2, -1, 0, 1, 2], shape, p=[0.06, 0.22, 0.44, 0.22, 0.06])
        return self._land.best_of(point, np.clip(point + steps, 0, self._land.sizes - 1))

    def _several_at_once(self, point: Points) -> Points:
        if not self._land.passes(point):
            return self._jostle(point)
        return self._land.best_of(self._trade(point), self._leap(point)[None])

    def _descend(self, point: Points, *, in_depth: bool = False) -> Points:
        for _ in range(self._effort.sweeps):
            better = self._sweep(point)
            if in_depth and (better == point).all():
                better = self._several_at_once(point)
            if (better == point).all():
                break
            point = better
        return point

    def _thrifty_step(self, point: Points, indexes: Sequence[int]) -> Points:
        """The move of one of these dials that mends the most for its change."""
        count = self._effort.values // 3
        moves = [_moved(point, index, self._places_to_try(index, point, count)) for index in indexes]
        rivals = np.vstack(moves)
        gains = self._land.cost(point) - np.maximum(self._land.costs(rivals), MISSED)
        rates = gains / np.maximum(self._land.change(rivals) - self._land.change(point), WEIGHT_OF_CHANGE)
        rates[gains < _LEAST_GAIN] = 0
        step: Points = rivals[rates.argmax()] if rates.any() else point
        return step

    def _rebuilt(self, point: Points) -> Points:
        """Takes back all that one goal feels, and mends it again by thrifty steps.

        Lowering ten classes may do what raising one does, and no small move leads from the one answer to the other.
        """
        goals = sorted(set().union(*self._felt_by.values()))
        groups = (tuple(index for index, felt in self._felt_by.items() if goal in felt) for goal in goals)
        for group in map(list, dict.fromkeys(groups)):
            trial = point.copy()
            trial[group] = self._land.home[group]
            for _ in range(self._effort.sweeps):
                step = trial if self._land.passes(trial) else self._thrifty_step(trial, group)
                if (step == trial).all():
                    break
                trial = step
            trial = self._descend(trial, in_depth=True)
            point = trial if self._land.cost(trial) < self._land.cost(point) else point
        return point

    # Evolution.

    def _population(self, start: Points) -> Points:
        """The start, and others near it, near home and anywhere. Most differ in few dials, as a good answer does."""
        count, width = self._effort.population, len(start)
        centres = np.where(np.arange(count)[:, None] % 2, self._land.home, start)
        reach = self._land.sizes * self._random.choice([0.03, 0.1, 0.3], (count, 1))
        is_moved = self._random.random((count, width)) < self._random.uniform(0.2, 1, (count, 1))
        members = centres + is_moved * self._random.normal(0, np.maximum(reach, 1))
        members[::4] = self._random.integers(0, self._land.sizes, members[::4].shape)
        members[:2] = start, self._land.home
        population: Points = np.clip(np.rint(members), 0, self._land.sizes - 1).astype(np.intp)
        return population

    def _evolve(self, start: Points, *, until_met: bool = False) -> Points:
        from scipy.optimize import differential_evolution  # here, so that a grid does not wait for it

        history: list[float] = []
        # Asking whether some goals can be met comes after the search proper, and starts from its best.
        patience = self._effort.patience // 2 if until_met else self._effort.patience

        def is_done(intermediate_result: Any) -> bool:
            history.append(intermediate_result.fun)
            best = history[-1]
            if until_met and best < MISSED:
                return True
            if len(history) <= patience:
                return False
            earlier = history[-1 - patience]
            return best > earlier * (1 - _STALLED_BELOW)

        result = differential_evolution(
            lambda columns: self._land.costs(np.ascontiguousarray(np.rint(columns.T), dtype=np.intp)),
            [(0, size - 1) for size in self._land.sizes],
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
        return self._land.best_of(start, np.rint(result.x).astype(np.intp)[None])

    # The answer.

    def _without_needless_changes(self, point: Points) -> Points:
        while True:
            changed = self._land.changed(point)
            undone = np.tile(point, (len(changed), 1))
            undone[np.arange(len(changed)), changed] = self._land.home[changed]
            better = self._land.best_of(point, undone)
            if (better == point).all():
                return point
            point = better

    def _rounder(self, point: Points, index: int, budget: float) -> Points:
        """With a ten or a five for one dial, if its step was not the designer's and the change keeps to the budget."""
        dial = self._land.dials[index]
        if dial.assumed is None:
            return point
        steps = dial.array.astype(float) / float(dial.assumed.step)
        for multiple in (10, 5):
            places = np.flatnonzero(np.isclose(steps / multiple, np.rint(steps / multiple), rtol=0))
            rivals = _moved(point, index, places[abs(places - point[index]) < multiple])
            rivals = rivals[self._land.change(rivals) <= budget]
            rounder = self._land.best_of(rivals[0], rivals) if len(rivals) else None
            if rounder is not None and self._land.passes(rounder):
                return rounder
        return point

    def run(self) -> Points:
        """The best point that can be found."""
        self._feel_dials(self._land.home, range(len(self._land.dials)))
        if self._land.passes(self._land.home):
            return self._land.home
        point = self._attempt(self._descend(self._land.home))
        for restart in range(2 * self._effort.restarts):
            has_answer = self._land.passes(point)
            has_worked_hard = self._land.tried_scores["cases"].sum() > _CASES_FOR_RESTARTS
            if has_worked_hard or (has_answer and restart >= self._effort.restarts):
                break
            start = self._land.home if has_answer else self._random.integers(self._land.sizes)
            point = self._land.best_of(point, self._attempt(start)[None])
        return self.polished(point)

    def _attempt(self, start: Points) -> Points:
        point = self._descend(self._evolve(start), in_depth=True)
        return self._rebuilt(point) if self._effort.rebuilds and self._land.passes(point) else point

    def polished(self, point: Points) -> Points:
        """The point, bettered by small moves, with round numbers and with no change that is not needed."""
        point = self._without_needless_changes(self._descend(point, in_depth=True))
        if self._land.passes(point):
            budget = self._land.change(point) * _PRICE_OF_ROUNDNESS
            for index in self._land.changed(point):
                point = self._rounder(point, index, budget)
            point = self._without_needless_changes(point)
        # A dial may matter only beside another's change.
        self._feel_dials(point, self.idle_dials)
        return point

    def can_meet(self, goals: list[int]) -> bool:
        """Whether it finds a point that meets these goals, whatever becomes of the others."""
        self._land.aim = goals
        try:
            point = self._land.best()
            if not self._land.passes(point):
                point = self._descend(point)
            if not self._land.passes(point):
                point = self._evolve(point, until_met=True)
            return self._land.passes(point)
        finally:
            self._land.aim = slice(None)
