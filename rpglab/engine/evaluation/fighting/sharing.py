"""Lets fighters share what a formula has given, where all that it reads of them is the same.

A fighter has an evaluator for each set of conditions that it holds, and most of those leave most moves as they are.
"""

from __future__ import annotations

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import reference
from rpglab.formula.functions import SIGNATURES
from rpglab.formula.values import Column

_MOST_RESULTS = 50_000
_STATS_READ: WeakKeyDictionary[CompiledRules, dict[BoundFormula, list[Quantity] | None]] = WeakKeyDictionary()
_RESULTS: WeakKeyDictionary[CompiledRules, dict[object, Column]] = WeakKeyDictionary()


def _stats_read(compiled: CompiledRules, formula: BoundFormula) -> list[Quantity] | None:
    """The stats that a formula reads, or None if its value may depend on anything but those and its local names."""
    if not formula.calls or any(call.name not in {*SIGNATURES, *formula.functions} for call in formula.calls):
        # One with no calls is worked out as quickly as it is looked up.
        return None
    inside = (name.id for name in formula.names[len(formula.parsed.names) :])
    names = dict.fromkeys(
        [*(name.id for name in formula.parsed.names if name.id not in formula.locals), *inside]
    )
    read = [reference(compiled, name) for name in names]
    stats = [quantity for quantity in read if quantity and quantity.kind == "stat"]
    return stats if len(stats) == len(read) else None


def shared_result(
    user: Evaluator, formula: BoundFormula, local_values: object, work: Callable[[], Column]
) -> Column:
    """What `work` gives for a formula, unless that is known from another fighter with the same stats."""
    compiled, rows = user.compiled, user.rows
    known_reads = _STATS_READ.setdefault(compiled, {})
    if formula not in known_reads:
        known_reads[formula] = _stats_read(compiled, formula)
    stats = known_reads[formula]
    # With several classes, a move may read a stat by its own class's formula.
    if stats is None or rows.size > 1 or len(rows.class_levels) > 1 or rows.variation.numbers:
        return work()
    values: list[Column] = []

    def read_stats(evaluator: Evaluator) -> Column:
        values[:] = map(evaluator.get, stats)
        return np.float64(0)

    has_failed = np.isnan(user.unchecked(read_stats))
    if has_failed or not all(isinstance(value, float) and value == value for value in values):
        return work()
    results = _RESULTS.setdefault(compiled, {})
    key = (formula, local_values, *values)
    result = results.get(key)
    if result is None:
        if len(results) >= _MOST_RESULTS:
            results.clear()
        result = results[key] = work()
    return result
