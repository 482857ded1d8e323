"""The candidates that a search may try, what each costs, and all that it has tried.

A candidate is a point: for each dial, the place of its value.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.analysis.tuning.dials import Dial, total_change
from rpglab.analysis.tuning.scores import SCORE, Scores, is_met, together
from rpglab.analysis.tuning.trials import DialColumns
from rpglab.formula.functions import Numbers

# One point, or a row for each of several.
Points: TypeAlias = NDArray[np.intp]

# A point that meets the goals costs less than this, and any other more.
MISSED = 1.0
_FAULTY = 1e12
# Between two points that miss alike, the smaller change wins.
WEIGHT_OF_CHANGE = 1e-6


class Landscape:
    """Gives each point a cost: how far it is from meeting the goals, or if it does meet them, how much it changes.

    Args:
        dials: The dials, each with its numbers in rising order.
        judge: Gives the scores of some candidates, a few rows at a time. It is asked about no point twice.
    """

    def __init__(self, dials: Sequence[Dial], judge: Callable[[DialColumns], Generator[Scores]]) -> None:
        self.dials = dials
        self.sizes = np.array([len(dial.values) for dial in dials])
        # The point that changes least.
        self.home: Points = np.array([dial.changes.argmin() for dial in dials], dtype=np.intp)
        # The goals that count, as columns of the scores.
        self.aim: list[int] | slice = slice(None)
        self._judge = judge
        # Each point with its scores. As bytes they are quick to look up and to join.
        self._tried: dict[bytes, bytes] = {}

    @property
    def tries(self) -> int:
        return len(self._tried)

    @property
    def tried_scores(self) -> Scores:
        return np.frombuffer(b"".join(self._tried.values()), dtype=SCORE).reshape(self.tries, -1)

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
            columns = {index: dial.array[unknown[:, index]] for index, dial in enumerate(self.dials)}
            waiting = iter(new)
            with closing(self._judge(columns)) as parts:
                for part in parts:
                    self._tried.update((next(waiting), row.tobytes()) for row in part)
        return np.frombuffer(b"".join(self._tried[key] for key in keys), dtype=SCORE).reshape(len(keys), -1)

    def change(self, points: Points) -> Numbers:
        return total_change(self.dials, points)

    def changed(self, point: Points) -> list[int]:
        """The dials that are not at home."""
        return [index for index, place in enumerate(point) if place != self.home[index]]

    def _costs_given(self, points: Points, scores: Scores) -> Numbers:
        total = together(scores[:, self.aim])
        change = self.change(points)
        missing = MISSED + total["shortfall"] + WEIGHT_OF_CHANGE * change
        costs = np.where(is_met(total), change / (1 + change), missing)
        return np.where(scores["faults"].any(axis=1), _FAULTY, costs)

    def costs(self, points: Points) -> Numbers:
        return self._costs_given(points, self.scores(points))

    def cost(self, point: Points) -> float:
        return float(self.costs(point[None])[0])

    def passes(self, point: Points) -> bool:
        return self.cost(point) < MISSED

    def best_of(self, point: Points, rivals: Points) -> Points:
        """The point itself, unless a rival is better. If it passes, only smaller changes need be tried."""
        if self.passes(point):
            rivals = rivals[self.change(rivals) < self.change(point)]
        field = np.vstack([point, rivals])
        best: Points = field[self.costs(field).argmin()]
        return best
