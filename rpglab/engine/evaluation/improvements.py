"""Spends a build's improvement points by its priority list: each score up to the cap, then the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation import stats
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Mask

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator

_IN_HISTORY = "#history"


def _points(evaluator: Evaluator) -> Numbers:
    return mean(
        evaluator.evaluate(evaluator.compiled.formulas[None]["improvements", "points"]),
        strict=evaluator.strict,
    )


def _room(evaluator: Evaluator, stat: str) -> Numbers:
    """How far a score is under the cap, before any improvement."""
    cap = evaluator.compiled.formulas[None].get(("improvements", "cap"))
    highest = mean(evaluator.evaluate(cap), strict=evaluator.strict) if cap else np.inf
    return np.maximum(highest - stats.permanent(evaluator, stat), 0)


def depends_on_history(compiled: CompiledRules, resolved: ResolvedBuild) -> bool:
    """Whether a score on the list also grows in other ways, so that it matters when each point came."""
    for stat in resolved.improve:
        own, cap = resolved.stats.get(stat), compiled.formulas[None].get(("improvements", "cap"))
        may_grow = (own or compiled.stat_rules[stat].base).formula.names or (
            not own and compiled.bases.get(stat)
        )
        if cap and (may_grow or any(bonus.stat == stat and bonus.level > 1 for bonus in resolved.bonuses)):
            return True
    return False


def _level_by_level(evaluator: Evaluator, resolved: ResolvedBuild, name: str, _: Mask) -> Numbers:
    """A point stays where it was spent, whatever comes later."""
    rows = replace(Rows.along([(resolved, range(1, resolved.level + 1))]), values={_IN_HISTORY: np.True_})
    history = type(evaluator)(evaluator.compiled, rows)
    points = np.full(resolved.level, history.unchecked(_points))
    rooms = np.array(
        [np.full(resolved.level, history.unchecked(partial(_room, stat=stat))) for stat in resolved.improve]
    )
    spent, shares = np.zeros(len(resolved.improve)), np.zeros(resolved.level + 1)
    for level in range(1, resolved.level + 1):
        for place, room in enumerate(rooms[:, level - 1]):
            spent[place] += np.maximum(np.minimum(points[level - 1] - spent.sum(), room - spent[place]), 0)
        shares[level] = spent[resolved.improve.index(name)]
    return shares[np.minimum(evaluator.rows.level, resolved.level).astype(np.intp)]


def _at_once(evaluator: Evaluator, order: Sequence[str], name: str, _: Mask) -> Numbers:
    left = _points(evaluator) - sum(_room(evaluator, stat) for stat in order[: order.index(name)])
    return np.minimum(np.maximum(left, 0), _room(evaluator, name))


def improved(evaluator: Evaluator, name: str) -> Numbers:
    """The points that have gone to a stat."""
    rows = evaluator.rows
    historic = (
        (rows.following([number]), partial(_level_by_level, evaluator, resolved, name))
        for number, resolved in enumerate(rows.plans)
        if name in resolved.improve
        and _IN_HISTORY not in rows.values
        and depends_on_history(evaluator.compiled, resolved)
    )
    orders = rows.grouped(lambda resolved: resolved.improve if name in resolved.improve else None)
    return evaluator.first_of(
        [*historic, *((mask, partial(_at_once, evaluator, order, name)) for order, mask in orders)]
    )
