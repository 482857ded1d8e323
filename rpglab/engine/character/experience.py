"""Experience and pools: what a character gains and spends in play."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from rpglab.engine.character.legality import top_level
from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import number, numbers, stat_query
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula, EntityId
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers, order, plain, tidy
from rpglab.text import number_text


def thresholds(compiled: CompiledRules, resolved: ResolvedBuild) -> Numbers:
    """The total experience for each level from 1, by the first class's curve."""
    own = (
        compiled.formulas[EntityId("classes", resolved.path[0])].get(("exp_curve",))
        if resolved.path
        else None
    )
    site, top = (
        own or compiled.formulas[None]["exp_curve",],
        max(top_level(compiled, resolved), resolved.level),
    )
    if site.formula.calls or any(name.id != "level" for name in site.formula.names):
        return _curve(compiled, resolved, site, top)
    # This curve is the same for everyone, and a replay asks for it at every step.
    if (key := ("exp_curve", site, top)) not in compiled.caches:
        compiled.caches[key] = _curve(compiled, resolved, site, top)
    return compiled.caches[key]


def _curve(compiled: CompiledRules, resolved: ResolvedBuild, site: BoundFormula, top: int) -> Numbers:
    alone = replace(resolved, path=resolved.path[:1] * top)
    totals = numbers(
        evaluator_at(compiled, alone, range(1, top + 1)), partial(Evaluator.evaluate, site=site), "exp_curve"
    )
    totals = np.full(top, tidy(totals))
    totals[0] = 0
    if len(falls := np.flatnonzero(np.diff(totals) < 0)):
        message = (
            f"The experience curve falls at level {falls[0] + 2}. It gives the total needed, so it must rise."
        )
        raise BuildError(compiled.document.located(site.path, message))
    return totals


def experience_of(compiled: CompiledRules, resolved: ResolvedBuild) -> float:
    """What the character has; if nothing says so, the least for its level."""
    return plain(
        thresholds(compiled, resolved)[resolved.level - 1]
        if resolved.experience is None
        else resolved.experience
    )


def gains_levels(compiled: CompiledRules, resolved: ResolvedBuild) -> bool:
    return bool(resolved.path) or compiled.settings.leveling == "all"


def next_threshold(compiled: CompiledRules, resolved: ResolvedBuild) -> float | None:
    """The total experience for the next level, if experience can bring one."""
    totals = thresholds(compiled, resolved) if gains_levels(compiled, resolved) else ()
    return plain(totals[resolved.level]) if resolved.level < len(totals) else None


def keeps_experience(compiled: CompiledRules, before: ResolvedBuild, after: ResolvedBuild) -> bool:
    """Whether a new level or path leaves experience as it is. A lower level, or one not yet earned, resets it."""
    if before.experience is None or after.level < before.level:
        return False
    return after.level == before.level or before.experience >= experience_of(compiled, after)


def level_for(compiled: CompiledRules, resolved: ResolvedBuild, experience: float) -> int:
    if not gains_levels(compiled, resolved):
        return resolved.level
    return max(resolved.level, int((order(experience, thresholds(compiled, resolved)) >= 0).sum()))


def maximum(compiled: CompiledRules, resolved: ResolvedBuild, pool: str) -> float:
    return number(evaluator_at(compiled, resolved), stat_query(compiled, pool))


def current(compiled: CompiledRules, resolved: ResolvedBuild, pool: str) -> float:
    return plain(maximum(compiled, resolved, pool) - resolved.spent.get(pool, 0))


def spending(compiled: CompiledRules, resolved: ResolvedBuild, pool: str, amount: float) -> float:
    """What is spent of a pool after this much more."""
    if order(amount, left := current(compiled, resolved, pool)) > 0:
        raise BuildError(
            f"{resolved.name} has {number_text(left)} {compiled.name('stats', pool)} left, "
            f"and cannot spend {number_text(amount)}. Restore some first."
        )
    return plain(resolved.spent.get(pool, 0) + amount)


def carried_over(compiled: CompiledRules, before: ResolvedBuild, after: ResolvedBuild) -> Mapping[str, float]:
    """What is spent of each pool after a change: a gain fills it equally, and a loss only caps it."""
    losses = {
        pool: max(maximum(compiled, before, pool) - maximum(compiled, after, pool), 0)
        for pool in before.spent
    }
    return {pool: plain(spent - losses[pool]) for pool, spent in before.spent.items() if spent > losses[pool]}
