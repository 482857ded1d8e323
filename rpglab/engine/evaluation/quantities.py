"""Leads from each kind of quantity to the function that works it out, and so completes the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rpglab.engine.evaluation import class_levels, class_values, holdings, improvements, stats
from rpglab.engine.evaluation.evaluator import Evaluator, FormulaOptions
from rpglab.engine.evaluation.memory import FunctionUse, Read
from rpglab.engine.evaluation.rows import NOTHING, ONE, Rows
from rpglab.engine.evaluation.scope import FormulaScope
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import ALL_ACTIONS, EntityId, Quantity, QuantityKind
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula.evaluate import evaluate
from rpglab.formula.tree import Text
from rpglab.formula.values import Column, Integers, single


def _knob(evaluator: Evaluator, name: str) -> Column:
    varied = evaluator.rows.variation.numbers.get(Quantity("knob", name))
    if varied is not None:
        return varied
    value = evaluator.compiled.knobs[name]
    return single(Text(value)) if isinstance(value, str) else np.float64(value)


# A function takes the evaluator, and then the quantity's owner and name as far as its kind has them.
_WITH_NEITHER: dict[QuantityKind, Callable[[Evaluator], Column]] = {
    "true": lambda _: ONE,
    "false": lambda _: NOTHING,
    "level": lambda evaluator: evaluator.rows.level,
    "classes": class_levels.classes_held,
    "mastered": class_levels.classes_mastered,
    "experience": class_levels.experience,
}
_WITH_NAME: dict[QuantityKind, Callable[[Evaluator, str], Column]] = {
    "stat": stats.final,
    "base": stats.base,
    "rating": stats.rating,
    "reserve": stats.reserve,
    "improved": improvements.improved,
    "knob": _knob,
    "classlevel": class_levels.class_level,
    "classfirst": class_levels.class_first,
    "scaled": class_levels.scaled_level,
    "class": class_values.combined_value,
    "place": class_values.place_in_table,
    "has": holdings.has,
    "learned": holdings.learned,
    "uses": holdings.uses,
    "trained": holdings.trained,
    "usable": holdings.usable,
}
_WITH_OWNER_AND_NAME: dict[QuantityKind, Callable[[Evaluator, str, str], Column]] = {
    "suffix": stats.with_suffix,
    "own": class_values.own_value,
    "held": lambda evaluator, section, name: holdings.held(evaluator, EntityId(section, name)),
    "ability": holdings.ability_value,
    "gear": holdings.gear_value,
}


def has_column(quantity: Quantity) -> bool:
    """False for the nodes of the dependency graph that stand only for a group of formulas."""
    if quantity == Quantity("stat", ALL_ACTIONS) or (quantity.kind == "suffix" and not quantity.owner):
        return False
    return any(quantity.kind in kinds for kinds in (_WITH_NEITHER, _WITH_NAME, _WITH_OWNER_AND_NAME))


class _GameEvaluator(Evaluator):
    """The evaluator, told what quantities and names mean."""

    def _work_out(self, quantity: Quantity) -> Column:
        kind, name, owner = quantity
        if kind in _WITH_NAME:
            return _WITH_NAME[kind](self, name)
        if kind in _WITH_OWNER_AND_NAME:
            return _WITH_OWNER_AND_NAME[kind](self, owner, name)
        return _WITH_NEITHER[kind](self)

    def _read_formula(
        self, formula: BoundFormula, rows: Integers | None, options: FormulaOptions
    ) -> tuple[Column, list[Read | FunctionUse]]:
        scope = FormulaScope(self, formula, rows, options)
        return evaluate(formula.parsed, scope), scope.reads


def evaluator_for(compiled: CompiledRules, rows: Rows, *, tracing: bool = False) -> Evaluator:
    """An evaluator for any rows. Many builds in one are far quicker than one for each."""
    return _GameEvaluator(compiled, rows, tracing=tracing)


def evaluator_at(
    compiled: CompiledRules, resolved: ResolvedBuild, levels: Sequence[int] | None = None
) -> Evaluator:
    """An evaluator for one build, with a row for each of the levels; by default, for its own."""
    return evaluator_for(compiled, Rows.of(resolved) if levels is None else Rows.along([(resolved, levels)]))
