"""A ruleset's check, rolled for a stat or an action: its total and its outcomes, as rolls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import check_inputs
from rpglab.formula import tree
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Name, Op
from rpglab.formula.values import Coded, Column, single, where
from rpglab.schema.models.ruleset import Check
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator


@dataclass(frozen=True)
class Attempt:
    """One stat or action, rolled with its check. The methods are for `Frame.result`."""

    compiled: CompiledRules
    stat: str
    # What the caller says in place of the defaults, by folded name.
    inputs: Mapping[str, BoundFormula | Column] = field(default_factory=dict)

    @classmethod
    def of(cls, compiled: CompiledRules, typed: str, inputs: Mapping[str, object] | None = None) -> Attempt:
        stat, sites = check_inputs(compiled, typed, inputs or ()), {}
        for name, value in (inputs or {}).items():
            value = int(value) if isinstance(value, bool | np.bool_) else value
            sites[fold(name)] = ad_hoc_formula(compiled, value, (name,), ("check", stat), names=["rating"])
        return cls(compiled, stat, sites)

    @property
    def check(self) -> Check:
        return self.compiled.rules.checks[self.compiled.check_of[self.stat]]

    @property
    def outcomes(self) -> list[str]:
        return list(dict.fromkeys([*self.check.outcomes, self.check.otherwise]))

    @property
    def successes(self) -> list[str]:
        return list(self.check.successes or self.check.outcomes)

    def _parts(self, evaluator: Evaluator) -> tuple[dict[str, Column], list[tuple[str, Column]]]:
        """What each local name stands for, and the rolls to bind. A roll is made once, however often it is read."""
        compiled = self.compiled
        rules = compiled.checks[compiled.check_of[self.stat]]
        given = {**compiled.action_inputs.get(self.stat, {}), **self.inputs}
        sites = {fold(name): given.get(fold(name), site) for name, site in rules.inputs.items()}
        values, rolls = dict[str, Column](), list[tuple[str, Column]]()

        def bind(name: str, value: Column) -> None:
            if isinstance(value, Coded) and any(isinstance(item, Op | Name) for item in value.items):
                rolls.append((name, value))
                value = single(Name(name))
            values[name] = value

        bind("rating", evaluator.get(("rating", self.stat)))
        for name, site in (sites | {fold(name): site for name, site in rules.rolls.items()}).items():
            bind(
                name,
                evaluator.evaluate(site, values=values, stat=self.stat)
                if isinstance(site, BoundFormula)
                else site,
            )
        return values, rolls

    def total(self, evaluator: Evaluator) -> Column:
        values, rolls = self._parts(evaluator)
        return (
            _bound(evaluator, rolls[:-1], rolls[-1][1])
            if rolls and rolls[-1][0] == "roll"
            else _bound(evaluator, rolls, values["roll"])
        )

    def _scored(self, evaluator: Evaluator, scores: Mapping[str, float]) -> Column:
        values, rolls = self._parts(evaluator)
        result: Column = np.float64(scores[self.check.otherwise])
        for name, site in reversed(self.compiled.checks[self.compiled.check_of[self.stat]].outcomes.items()):
            holds = evaluator.evaluate(site, values=values, stat=self.stat)
            result = evaluator.operate(tree.CHOOSE, holds, np.float64(scores[name]), result)
        return _bound(evaluator, rolls, result)

    def outcome(self, evaluator: Evaluator) -> Column:
        """A roll that comes up as a place in `outcomes`."""
        return self._scored(evaluator, {name: place for place, name in enumerate(self.outcomes)})

    def chance(self, evaluator: Evaluator) -> Numbers:
        """The chance of success, which is 0 without a needed item."""
        succeeds = self._scored(evaluator, {name: name in self.successes for name in self.outcomes})
        return where(
            evaluator.get(("usable", self.stat)) > 0, mean(succeeds, strict=evaluator.strict), NOTHING
        )


def _bound(evaluator: Evaluator, rolls: list[tuple[str, Column]], body: Column) -> Column:
    def bind(inner: Column, roll: tuple[str, Column]) -> Column:
        read = isinstance(inner, Coded) and any(roll[0] in tree.free_ids(item) for item in inner.items)
        return evaluator.operate(tree.LET, roll[1], inner, extra=roll[0]) if read else inner

    return reduce(bind, reversed(rolls), body)
