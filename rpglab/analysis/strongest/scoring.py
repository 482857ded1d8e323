"""Rates many candidates as the rows of one batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from rpglab.analysis.strongest.candidate import Candidate
from rpglab.analysis.strongest.terms import Terms
from rpglab.engine import (
    BoundFormula,
    Evaluator,
    Quantity,
    Query,
    ResolvedBuild,
    Rows,
    evaluator_for,
    number_column,
    passes,
)
from rpglab.errors import Error
from rpglab.formula import tree
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Node, Op

_MOST_ROWS_AT_ONCE = 1_000
# Planning a day takes longer for each row, and much longer for each set of classes in a batch.
_WORK_OF_A_DAY, _WORK_OF_A_FAMILYS_DAY = 1.5, 40
# If the first so many builds all fail, the fault is the objective's and not theirs.
_MOST_FAILURES_AT_FIRST = 30


class Rating(NamedTuple):
    """Higher is better, field by field."""

    # 0 if the condition is met, and otherwise further below 0 the further it is from being met.
    closeness: float
    strength: float
    # Fewer classes, then fewer other choices, then fewer points.
    simplicity: tuple[float, ...]

    @property
    def merit(self) -> tuple[float, float]:
        return self.closeness, self.strength


WORST = Rating(-inf, -inf, ())


def _shortfall(evaluator: Evaluator, condition: BoundFormula, part: Node) -> Numbers:
    """How far each row is from meeting a part of a condition, as a share. It only steers the search."""
    if isinstance(part, Op) and part.name in (tree.AND, tree.OR):
        parts = np.array([_shortfall(evaluator, condition, each) for each in part.args])
        return parts.sum(axis=0) if part.name == tree.AND else parts.min(axis=0)
    if not (isinstance(part, Op) and part.name in (">=", ">", "<=", "<", "==") and len(part.args) == 2):
        return np.zeros(evaluator.rows.size)
    sides = [replace(condition, parsed=replace(condition.parsed, tree=side)) for side in part.args]
    left, right = (
        number_column(evaluator, partial(Evaluator.evaluate, formula=side), "where") for side in sides
    )
    gap = {">": right - left, "<": left - right, "=": np.abs(left - right)}[part.name[0]]
    return gap.clip(0) / np.maximum(np.maximum(np.abs(left), np.abs(right)), 1e-9)


class Scorer:
    """It rates legal and illegal candidates alike. Judging takes longer, and is left for those that would win."""

    def __init__(self, terms: Terms, objective: Query, sign: int, condition: BoundFormula | None) -> None:
        self.terms = terms
        self._objective = objective
        self._sign = sign
        self._condition = condition
        self.plans_days = Quantity("day") in terms.menu.read
        # About how long the rating has taken so far, in rows of a plain formula. `on_work` is told of each addition.
        self.work = 0.0
        self.on_work: Callable[[float], object] = lambda _: None
        self.ratings: dict[Candidate, Rating] = {}
        # The legal candidates whose numbers could not be worked out.
        self.failures: dict[Candidate, Error] = {}

    def _closeness(self, builds: Sequence[ResolvedBuild]) -> Numbers:
        if self._condition is None:
            return np.zeros(len(builds))
        evaluator = evaluator_for(self.terms.compiled, Rows.along([(each, [each.level]) for each in builds]))
        is_met = passes(evaluator, self._condition)
        try:
            shortfall = _shortfall(evaluator, self._condition, self._condition.tree)
        except Error:  # One part of a condition may be there to guard the next.
            shortfall = np.zeros(len(builds))
        return np.where(is_met, 0, -1 - shortfall)

    def _rate_together(self, builds: dict[Candidate, ResolvedBuild]) -> None:
        terms = self.terms
        levels = terms.request.levels
        evaluator = evaluator_for(terms.compiled, Rows.along([(each, levels) for each in builds.values()]))
        values = number_column(evaluator, self._objective.work, self._objective.name)
        strengths = self._sign * values.reshape(len(builds), len(levels)).mean(axis=1)
        closeness = self._closeness(list(builds.values()))
        for candidate, near, strength in zip(builds, closeness.tolist(), strengths.tolist(), strict=True):
            outlay = terms.cost_of_scores(candidate.scores) + len(candidate.scores)
            simplicity = (-len(candidate.family), -candidate.size, -outlay)
            # Builds that differ only by a float's rounding are equal.
            self.ratings[candidate] = Rating(round(near, 9), float(f"{strength:.11g}"), simplicity)

    def _rate_apart_if_need_be(self, builds: dict[Candidate, ResolvedBuild]) -> None:
        try:
            self._rate_together(builds)
        except Error as problem:
            entries = list(builds.items())
            if len(entries) > 1:
                self._rate_apart_if_need_be(dict(entries[: len(entries) // 2]))
                self._rate_apart_if_need_be(dict(entries[len(entries) // 2 :]))
                return
            (candidate,) = builds
            self.ratings[candidate] = WORST
            if self.terms.is_legal(candidate):
                self.failures[candidate] = problem
            have_all_failed = all(rating == WORST for rating in self.ratings.values())
            if have_all_failed and len(self.ratings) >= _MOST_FAILURES_AT_FIRST:
                raise

    def rate(self, candidates: Iterable[Candidate]) -> None:
        """Adds to `ratings` those that it lacks."""
        new = {each: self.terms.resolved(each) for each in candidates if each not in self.ratings}
        self.ratings |= {each: WORST for each, resolved in new.items() if resolved is None}
        builds = [(each, resolved) for each, resolved in new.items() if resolved]
        size = max(_MOST_ROWS_AT_ONCE // len(self.terms.request.levels), 1)
        for start in range(0, len(builds), size):
            self._rate_apart_if_need_be(dict(builds[start : start + size]))
            done = self.work_for([candidate for candidate, _ in builds[start : start + size]])
            self.work += done
            self.on_work(done)

    def work_for(self, candidates: Sequence[Candidate]) -> float:
        rows = len(candidates) * sqrt(len(self.terms.request.levels))
        if not self.plans_days:
            return rows
        return _WORK_OF_A_DAY * rows + _WORK_OF_A_FAMILYS_DAY * len({each.family for each in candidates})

    def standing(self, candidate: Candidate) -> Rating:
        """The rating of a rated candidate, or the worst if it is illegal."""
        return self.ratings[candidate] if self.terms.is_legal(candidate) else WORST

    def best_first(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Rated candidates, legal or not. Equals keep their order."""
        return sorted(dict.fromkeys(candidates), key=self.ratings.__getitem__, reverse=True)

    def first_legal(self, candidates: Iterable[Candidate]) -> Candidate | None:
        return next((each for each in candidates if self.standing(each) > WORST), None)
