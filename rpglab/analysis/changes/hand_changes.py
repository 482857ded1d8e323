"""What a change to a deck's rules does to the best hands that its budgets buy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.deck.chances import KindChances, SharedChances, attempts_at
from rpglab.analysis.deck.hands import surest_hand, terms_of, top_rated
from rpglab.analysis.deck.search import HandSearch, Searches
from rpglab.engine import Ruleset, compiled_of, find_budget
from rpglab.formula.functions import TOLERANCE
from rpglab.text import fold


class BestNumbers(NamedTuple):
    """The most that a budget buys in one action. Different hands may reach the two."""

    rating: float
    # NaN where no check rolls the action.
    chance: float


class HandMove(NamedTuple):
    """One number of the best hands within one budget, before and after."""

    who: str
    # What stands in the column `stat` of a diff.
    stat: str
    label: str
    is_chance: bool
    # As the key of a stat: "higher", "lower" or "neither".
    better: str
    was: float
    now: float


def _best_numbers(
    rules: Ruleset, action: str, budgets: Sequence[float], shared: SharedChances
) -> list[BestNumbers]:
    """For each budget's points, the best rating and the best chance in an action."""
    searches = Searches(terms_of(rules), action, max(budgets))
    compiled = compiled_of(rules)
    chances = (
        KindChances(attempts_at(compiled, action, None), shared) if action in compiled.check_of else None
    )

    def best_rating(search: HandSearch, points: float) -> float:
        return top_rated(search, points).rating

    def best_chance(search: HandSearch, points: float) -> float:
        if chances is None:
            return np.nan
        found = surest_hand(search, points, chances)
        return chances.of(search)[found.kind]

    return [
        BestNumbers(*(searches.answer(partial(best, points=points)) for best in (best_rating, best_chance)))
        for points in budgets
    ]


def _usual_budget(rules: Ruleset) -> tuple[str, float]:
    """The id, if it has one, and the points of the budget of a build that names none."""
    name, points = find_budget(compiled_of(rules), None)
    return fold(name), np.inf if points is None else points


def _budget_pairs(old: Ruleset, new: Ruleset) -> dict[str, tuple[float, float]]:
    """By a heading, the points before and after: of each budget that both have, and of the usual one."""
    before = {fold(name): points for name, points in compiled_of(old).spec.budgets.items()}
    pairs = {
        f"Best hands ({name})": (before[fold(name)], points)
        for name, points in compiled_of(new).spec.budgets.items()
        if fold(name) in before
    }
    (old_name, was), (new_name, now) = _usual_budget(old), _usual_budget(new)
    if not new_name or old_name != new_name:
        pairs["Best hands (usual budget)" if pairs else "Best hands"] = was, now
    return pairs


def _moves(rules: Ruleset, who: str, action: str, was: BestNumbers, now: BestNumbers) -> Iterator[HandMove]:
    compiled = compiled_of(rules)
    name = compiled.names.of("stats", action)
    better = compiled.stats[action].entry.better
    yield HandMove(who, f"{action} rating", f"{name} rating", False, better, was.rating, now.rating)
    yield HandMove(who, f"{action} chance", f"{name} chance", True, "higher", was.chance, now.chance)


def hand_moves(old: Ruleset, new: Ruleset) -> list[HandMove]:
    """The best ratings and best chances that differ, in the actions that both have. A game with no deck has none."""
    before, after = compiled_of(old), compiled_of(new)
    if not (before.cards and after.cards):
        return []
    old_ids = {fold(action): action for action in before.spec.actions or before.check_of}
    actions = [action for action in after.spec.actions or after.check_of if fold(action) in old_ids]
    budgets = _budget_pairs(old, new)
    old_points, new_points = zip(*budgets.values(), strict=True)
    by_budget: dict[str, list[HandMove]] = {who: [] for who in budgets}
    old_chances: SharedChances = {}
    new_chances: SharedChances = {}
    for action in actions:
        old_numbers = _best_numbers(old, old_ids[fold(action)], old_points, old_chances)
        new_numbers = _best_numbers(new, action, new_points, new_chances)
        for who, was, now in zip(budgets, old_numbers, new_numbers, strict=True):
            by_budget[who] += _moves(new, who, action, was, now)
    return [move for moves in by_budget.values() for move in moves if abs(move.now - move.was) > TOLERANCE]


def with_hand_rows(frame: pd.DataFrame, moves: Sequence[HandMove], level: int) -> pd.DataFrame:
    """A diff with a further row for each move. A budget's best hands stand in it as one build."""
    if not moves:
        return frame
    rows = [(move.who, max(level, 1), move.stat, move.was, move.now) for move in moves]
    more = pd.DataFrame(rows, columns=frame.columns)
    result = more if frame.empty else pd.concat([frame, more], ignore_index=True)
    result.attrs = {
        "labels": frame.attrs["labels"] | {move.stat: move.label for move in moves},
        "better": frame.attrs["better"] | {move.stat: move.better for move in moves},
    }
    return result
