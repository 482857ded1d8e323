"""Experience: how much each level takes, and which level an amount brings."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.engine.character.class_legality import top_level
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.results import number_column
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers, order, plain, tidy

# The curves that are the same for everyone, by formula and top level. A replay asks for one at every step.
_CURVES: WeakKeyDictionary[CompiledRules, dict[tuple[BoundFormula, int], Numbers]] = WeakKeyDictionary()


def _curve(compiled: CompiledRules, resolved: ResolvedBuild, formula: BoundFormula, top: int) -> Numbers:
    alone = replace(resolved, path=resolved.path[:1] * top)
    evaluator = evaluator_at(compiled, alone, range(1, top + 1))
    totals = tidy(number_column(evaluator, partial(Evaluator.evaluate, formula=formula), "exp_curve"))
    totals[0] = 0
    falls = np.flatnonzero(np.diff(totals) < 0)
    if len(falls):
        message = (
            f"The experience curve falls at level {falls[0] + 2}. It gives the total needed, so it must rise."
        )
        raise BuildError(compiled.document.located(formula.path, message))
    return totals


def _thresholds(compiled: CompiledRules, resolved: ResolvedBuild) -> Numbers:
    """The total experience for each level from 1, by the first class's curve."""
    own = compiled.classes[resolved.path[0]].exp_curve if resolved.path else None
    formula = own or compiled.growth.exp_curve
    top = max(top_level(compiled, resolved), resolved.level)
    if formula.calls or any(name.id != "level" for name in formula.names):
        return _curve(compiled, resolved, formula, top)
    curves = _CURVES.setdefault(compiled, {})
    if (formula, top) not in curves:
        curves[formula, top] = _curve(compiled, resolved, formula, top)
    return curves[formula, top]


def experience_of(compiled: CompiledRules, resolved: ResolvedBuild) -> float:
    """What the character has; if nothing says so, the least for its level."""
    if resolved.experience is not None:
        return plain(resolved.experience)
    return plain(_thresholds(compiled, resolved)[resolved.level - 1])


def gains_levels(compiled: CompiledRules, resolved: ResolvedBuild) -> bool:
    return bool(resolved.path) or compiled.settings.leveling == "all"


def next_threshold(compiled: CompiledRules, resolved: ResolvedBuild) -> float | None:
    """The total experience for the next level, if experience can bring one."""
    totals = _thresholds(compiled, resolved) if gains_levels(compiled, resolved) else ()
    return plain(totals[resolved.level]) if resolved.level < len(totals) else None


def keeps_experience(compiled: CompiledRules, before: ResolvedBuild, after: ResolvedBuild) -> bool:
    """Whether a new level or path leaves experience as it is. A lower level, or one not yet earned, resets it."""
    if before.experience is None or after.level < before.level:
        return False
    return after.level == before.level or before.experience >= experience_of(compiled, after)


def level_for(compiled: CompiledRules, resolved: ResolvedBuild, experience: float) -> int:
    """The level that a total brings a build to. It never lowers one."""
    if not gains_levels(compiled, resolved):
        return resolved.level
    return max(resolved.level, int((order(experience, _thresholds(compiled, resolved)) >= 0).sum()))
