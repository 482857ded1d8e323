"""Why no candidate meets all the goals: some are out of reach, and some pull against each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rpglab.analysis.tuning.scores import Scores, is_met


class Obstacles(NamedTuple):
    """Goals, each as its column in a table of scores."""

    # Those that cannot be met even alone.
    out_of_reach: list[int]
    # Some that cannot be met together, though they can if any one of them is given up.
    at_odds: list[int]


def some_row_meets(scores: Scores, goals: list[int]) -> bool:
    is_sound = ~scores["faults"].any(axis=1)
    return bool((is_met(scores[:, goals]).all(axis=1) & is_sound).any())


def obstacles(scores: Scores, can_meet: Callable[[list[int]], bool]) -> Obstacles:
    """`scores` are those of all candidates tried. `can_meet` may try more."""
    ever_missed = np.flatnonzero(scores["misses"].any(axis=0)).tolist()
    if len(ever_missed) == 1:
        return Obstacles(ever_missed, [])
    out_of_reach = [goal for goal in ever_missed if not can_meet([goal])]
    at_odds = [goal for goal in ever_missed if goal not in out_of_reach]
    if len(at_odds) < 2 or (out_of_reach and can_meet(at_odds)):
        return Obstacles(out_of_reach, [])
    for goal in list(at_odds):
        others = [other for other in at_odds if other != goal]
        if len(others) > 1 and not can_meet(others):
            at_odds = others
    return Obstacles(out_of_reach, at_odds)
