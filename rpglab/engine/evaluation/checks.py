"""A ruleset's check, rolled for a stat or an action: its total and its outcomes, as rolls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.records import BoundFormula, CompiledCheck
from rpglab.engine.model.references import find_checked_stat
from rpglab.formula import tree
from rpglab.formula.evaluate import mean, within_lets
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Name, Op
from rpglab.formula.values import Coded, Column, single, where
from rpglab.text import fold


class _CheckParts:
    """The named parts of one check. A roll is made once however often it is read, so its name stands in for it."""

    def __init__(self) -> None:
        self.values: dict[str, Column] = {}
        self.rolls: list[tuple[str, Column]] = []

    def add(self, name: str, value: Column) -> None:
        if isinstance(value, Coded) and any(isinstance(item, Op | Name) for item in value.items):
            self.rolls.append((name, value))
            value = single(Name(name))
        self.values[name] = value

    def around(self, evaluator: Evaluator, body: Column) -> Column:
        """The body, inside a `let` for each roll that it reads."""
        return within_lets(self.rolls, body, strict=evaluator.strict)


@dataclass(frozen=True)
class Attempt:
    """One stat or action, rolled with its check. `total`, `outcome` and `chance` are work for an evaluator."""

    compiled: CompiledRules
    stat: str
    # What the caller says in place of the defaults, by folded name.
    inputs: Mapping[str, BoundFormula | Column] = field(default_factory=dict)

    @classmethod
    def of(cls, compiled: CompiledRules, typed: str, inputs: Mapping[str, object] | None = None) -> Attempt:
        """An attempt from a name and inputs as a user types them."""
        stat = find_checked_stat(compiled, typed, inputs or ())
        formulas = {}
        for name, value in (inputs or {}).items():
            text = int(value) if isinstance(value, bool | np.bool_) else value
            formulas[fold(name)] = ad_hoc_formula(
                compiled, text, (name,), Quantity("check", stat), names=["rating"]
            )
        return cls(compiled, stat, formulas)

    @property
    def check(self) -> CompiledCheck:
        return self.compiled.checks[self.compiled.check_of[self.stat]]

    @property
    def takes_difficulty(self) -> bool:
        return "difficulty" in map(fold, self.check.inputs)

    @property
    def outcomes(self) -> list[str]:
        return list(dict.fromkeys([*self.check.outcomes, self.check.entry.otherwise]))

    def _parts(self, evaluator: Evaluator) -> _CheckParts:
        given = {**self.compiled.stats[self.stat].inputs, **self.inputs}
        steps = {fold(name): given.get(fold(name), default) for name, default in self.check.inputs.items()}
        steps |= {fold(name): formula for name, formula in self.check.rolls.items()}
        parts = _CheckParts()
        parts.add("rating", evaluator.get(Quantity("rating", self.stat)))
        for name, step in steps.items():
            if isinstance(step, BoundFormula):
                parts.add(name, evaluator.evaluate(step, values=parts.values, stat=self.stat))
            else:
                parts.add(name, step)
        return parts

    def total(self, evaluator: Evaluator) -> Column:
        parts = self._parts(evaluator)
        if parts.rolls and parts.rolls[-1][0] == "roll":
            _, total = parts.rolls.pop()
            return parts.around(evaluator, total)
        return parts.around(evaluator, parts.values["roll"])

    def difficulty(self, evaluator: Evaluator) -> Column:
        """What a check that takes a difficulty is made against. It may itself be a roll."""
        parts = self._parts(evaluator)
        return parts.around(evaluator, dict(parts.rolls).get("difficulty", parts.values["difficulty"]))

    def _scored(self, evaluator: Evaluator, scores: Mapping[str, float]) -> Column:
        """A roll that comes up as the score of the first outcome that holds."""
        parts = self._parts(evaluator)
        result: Column = np.float64(scores[self.check.entry.otherwise])
        for name, condition in reversed(self.check.outcomes.items()):
            holds = evaluator.evaluate(condition, values=parts.values, stat=self.stat)
            result = evaluator.operate(tree.CHOOSE, holds, np.float64(scores[name]), result)
        return parts.around(evaluator, result)

    def outcome(self, evaluator: Evaluator) -> Column:
        """A roll that comes up as a place in `outcomes`."""
        return self._scored(evaluator, {name: place for place, name in enumerate(self.outcomes)})

    def chance(self, evaluator: Evaluator) -> Numbers:
        """The chance of success, which is 0 without a needed item."""
        successes = self.check.entry.successes or self.check.outcomes
        succeeds = self._scored(evaluator, {name: name in successes for name in self.outcomes})
        is_usable = evaluator.get(Quantity("usable", self.stat)) > 0
        return where(is_usable, mean(succeeds, strict=evaluator.strict), NOTHING)
