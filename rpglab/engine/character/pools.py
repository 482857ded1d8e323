"""Pools and health: how much of each a character has spent, and what is left."""

from __future__ import annotations

from collections.abc import Mapping

from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.results import one_number, stat_query
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import BuildError, suggest
from rpglab.formula.functions import order, plain
from rpglab.text import number_text


def pools_of(compiled: CompiledRules) -> list[str]:
    """The stats that can be spent: the pools, and the one that binds health."""
    return [name for name, stat in compiled.stats.items() if stat.entry.pool or stat.entry.binds == "health"]


def find_pool(compiled: CompiledRules, typed: str) -> str:
    stat = compiled.names.index["stats"].find(typed)
    if stat not in pools_of(compiled):
        raise BuildError(f"`{stat}` is not a pool. Give it `pool: true`.{suggest(stat, pools_of(compiled))}")
    return stat


def _maximum(compiled: CompiledRules, resolved: ResolvedBuild, pool: str) -> float:
    return one_number(evaluator_at(compiled, resolved), stat_query(compiled, pool))


def amount_left(compiled: CompiledRules, resolved: ResolvedBuild, pool: str) -> float:
    return plain(_maximum(compiled, resolved, pool) - resolved.spent.get(pool, 0))


def spent_after(compiled: CompiledRules, resolved: ResolvedBuild, pool: str, amount: float) -> float:
    """What is spent of a pool after this much more. It is refused if there is not enough."""
    left = amount_left(compiled, resolved, pool)
    if order(amount, left) > 0:
        raise BuildError(
            f"{resolved.name} has {number_text(left)} {compiled.names.of('stats', pool)} left, "
            f"and cannot spend {number_text(amount)}. Restore some first."
        )
    return plain(resolved.spent.get(pool, 0) + amount)


def spent_after_change(
    compiled: CompiledRules, before: ResolvedBuild, after: ResolvedBuild
) -> Mapping[str, float]:
    """What is spent of each pool once its maximum has changed: a gain fills it equally, and a loss only caps it."""
    found = {}
    for pool, spent in before.spent.items():
        loss = max(_maximum(compiled, before, pool) - _maximum(compiled, after, pool), 0)
        if spent > loss:
            found[pool] = plain(spent - loss)
    return found
