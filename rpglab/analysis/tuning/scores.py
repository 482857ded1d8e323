"""How well candidates meet goals, as a few numbers each, measured over all cases."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from rpglab.analysis.goals.hearing import HeardGoal
from rpglab.analysis.goals.judging import Comparison
from rpglab.formula.functions import Numbers, tidy
from rpglab.formula.values import Integers, Mask

# `cases` and `misses` are counts. `shortfall` adds up how far the misses are from passing, and `margin` is the
# least of any case. `slack` adds up all margins and gaps, and so moves whenever a figure does. `faults` counts
# the cases that cannot be worked out.
SCORE = np.dtype([(name, float) for name in ("cases", "misses", "shortfall", "slack", "faults", "margin")])
_ADDED_UP = ("cases", "misses", "shortfall", "slack", "faults")
# An array of any shape, with `SCORE` for its type. A table of them has a row for each candidate and a column for
# each goal.
Scores: TypeAlias = Any

# A miss counts for something even if its two sides are level, as they can be with `>`.
_LEAST_MISS = 0.001
# `lowest(hp) >= 0.5 * highest(hp)` has one margin for all builds, in which the weakest hides the second weakest.
# So each build is also measured as if it were the lowest, and as if it were the highest. The second counts for
# less, so that lifting a weak build is progress even while it leaves a weaker one further behind.
_WEIGHT_AS_IF = {"lowest": 1.0, "highest": 0.25}
# Sums that differ only in the order of their terms must tie.
_DECIMALS = 9


def no_scores(shape: int | tuple[int, ...]) -> Scores:
    """The scores of no cases at all."""
    scores = np.zeros(shape, dtype=SCORE)
    scores["margin"] = np.inf
    return scores


def together(scores: Scores) -> Scores:
    """The scores along the last axis, as one."""
    total = no_scores(scores.shape[:-1])
    for name in _ADDED_UP:
        total[name] = scores[name].sum(axis=-1).round(_DECIMALS)
    total["margin"] = scores["margin"].min(axis=-1, initial=np.inf)
    return total


def is_met(scores: Scores) -> Mask:
    return (scores["misses"] == 0) & (scores["faults"] == 0)


def missed_goals(scores: Scores, goal_ids: Sequence[str]) -> list[str]:
    """Of one candidate's row in a table."""
    return [goal for goal, misses in zip(goal_ids, scores["misses"], strict=True) if misses]


def differ(scores: Scores, others: Scores) -> Mask:
    """Whether any figure has moved between two sets of scores."""
    moved = [~np.isclose(scores[name], others[name], rtol=0, atol=1e-8) for name in _ADDED_UP]
    return np.logical_or.reduce(moved)


def _gaps(comparison: Comparison) -> Numbers:
    """How far apart the two sides are, on a scale that grows ever more slowly."""
    return np.nan_to_num(np.log1p(np.abs(comparison.value - comparison.limit)))


def _miss_sizes(comparison: Comparison, margins: Numbers) -> Numbers:
    """A margin is a share of the larger side, and so says nothing more once the sides have 0 between them."""
    is_beyond_shares = margins <= -1
    if is_beyond_shares.any():
        margins = np.where(is_beyond_shares, -1 - _gaps(comparison) / 10, margins)
    return np.fmax(-margins, 0)


def _shortfalls(heard: HeardGoal, margins: Numbers, is_missed: Mask) -> Numbers:
    if not is_missed.any():
        return np.zeros(len(margins))
    shortfalls = _LEAST_MISS + _miss_sizes(heard.comparison, margins)
    for extreme, weight in _WEIGHT_AS_IF.items():
        if as_if := heard.judgement.comparison_as_if(extreme):
            shortfalls += weight * _miss_sizes(as_if, as_if.margin)
    return np.where(is_missed, shortfalls, 0)


def scores_by_part(heard: HeardGoal, starts: Integers) -> Scores:
    """A score for each run of a goal's cases, from one of the `starts` to the next."""
    active = heard.active
    margins = heard.margins
    is_missed = active & ~heard.passed
    scores = no_scores(len(starts))
    scores["cases"] = np.add.reduceat(active, starts, dtype=float)
    scores["misses"] = np.add.reduceat(is_missed, starts, dtype=float)
    scores["shortfall"] = np.add.reduceat(_shortfalls(heard, margins, is_missed), starts)
    scores["slack"] = np.add.reduceat(np.where(active, margins + _gaps(heard.comparison), 0), starts)
    least = np.minimum.reduceat(np.where(active, margins, np.inf), starts)
    scores["margin"] = np.where(np.isinf(least), least, tidy(least))
    return scores


def score_of(heard: HeardGoal) -> Scores:
    """The score of all of a goal's cases."""
    return together(scores_by_part(heard, np.zeros(1, dtype=np.intp)))


def legality_scores(illegal: Integers) -> Scores:
    """The scores of having so many builds that break a rule. Each is a whole miss."""
    scores = no_scores(np.shape(illegal))
    scores["misses"] = scores["shortfall"] = illegal
    scores["margin"] = np.where(illegal, -1, np.inf)
    return scores
