"""Spends a build's improvement points by its priority list: each score up to the cap, then the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation import stats
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.resolved_build import Plan
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Mask

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame

_IN_HISTORY = "#history"


def _points(frame: Frame) -> Numbers:
    return mean(frame.evaluate(frame.book.formulas[None]["improvements", "points"]), strict=frame.strict)


def _room(frame: Frame, stat: str) -> Numbers:
    """How far a score is under the cap, before any improvement."""
    cap = frame.book.formulas[None].get(("improvements", "cap"))
    highest = mean(frame.evaluate(cap), strict=frame.strict) if cap else np.inf
    return np.maximum(highest - stats.permanent(frame, stat), 0)


def depends_on_history(book: Book, plan: Plan) -> bool:
    """Whether a score on the list also grows in other ways, so that it matters when each point came."""
    for stat in plan.improve:
        own, cap = plan.stats.get(stat), book.formulas[None].get(("improvements", "cap"))
        may_grow = (own or book.stat_rules[stat].base).formula.names or (not own and book.bases.get(stat))
        if cap and (may_grow or any(bonus.stat == stat and bonus.level > 1 for bonus in plan.bonuses)):
            return True
    return False


def _level_by_level(frame: Frame, plan: Plan, name: str, _: Mask) -> Numbers:
    """A point stays where it was spent, whatever comes later."""
    rows = replace(Rows.along([(plan, range(1, plan.level + 1))]), values={_IN_HISTORY: np.True_})
    history = type(frame)(frame.book, rows)
    points = np.full(plan.level, history.unchecked(_points))
    rooms = np.array(
        [np.full(plan.level, history.unchecked(partial(_room, stat=stat))) for stat in plan.improve]
    )
    spent, shares = np.zeros(len(plan.improve)), np.zeros(plan.level + 1)
    for level in range(1, plan.level + 1):
        for place, room in enumerate(rooms[:, level - 1]):
            spent[place] += np.maximum(np.minimum(points[level - 1] - spent.sum(), room - spent[place]), 0)
        shares[level] = spent[plan.improve.index(name)]
    return shares[np.minimum(frame.rows.level, plan.level).astype(np.intp)]


def _at_once(frame: Frame, order: Sequence[str], name: str, _: Mask) -> Numbers:
    left = _points(frame) - sum(_room(frame, stat) for stat in order[: order.index(name)])
    return np.minimum(np.maximum(left, 0), _room(frame, name))


def improved(frame: Frame, name: str) -> Numbers:
    """The points that have gone to a stat."""
    rows = frame.rows
    historic = (
        (rows.following([number]), partial(_level_by_level, frame, plan, name))
        for number, plan in enumerate(rows.plans)
        if name in plan.improve and _IN_HISTORY not in rows.values and depends_on_history(frame.book, plan)
    )
    orders = rows.grouped(lambda plan: plan.improve if name in plan.improve else None)
    return frame.first_of(
        [*historic, *((mask, partial(_at_once, frame, order, name)) for order, mask in orders)]
    )
