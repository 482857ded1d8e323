"""What a build brings to a duel, by its ruleset's `combat`: its health, its damage and its contest roll."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rpglab.dice import Distribution
from rpglab.dice.distribution import weights
from rpglab.dice.numbers import Outcome
from rpglab.engine import (
    Attempt,
    BoundFormula,
    Build,
    CompiledRules,
    EntityId,
    Evaluator,
    Holding,
    Quantity,
    ResolvedBuild,
    ad_hoc_formula,
    compiled_of,
    evaluator_at,
    foe_names,
    numbers_of,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError, Error, RulesetError
from rpglab.formula.functions import exact
from rpglab.formula.rolls import distribution_of
from rpglab.formula.tree import Name, Node, Number
from rpglab.formula.values import item, single
from rpglab.schema.models.combat import Combat
from rpglab.text import number_text

T = TypeVar("T")
# Each amount with its chance, in rising order.
Odds: TypeAlias = list[tuple[Outcome, float]]


class Stance(NamedTuple):
    """A fighter, and the damage that it has taken in this fight."""

    fighter: Fighter
    taken: Outcome = 0


def _completed(compiled: CompiledRules) -> Combat:
    """The ruleset's combat, with what it leaves out taken from the bound stats."""
    combat = compiled.spec.combat or Combat()
    bound = {stat.entry.binds: name for name, stat in compiled.stats.items() if stat.entry.binds}
    health = combat.health or ("health" in bound and f"`{bound['health']}`")
    damage = combat.damage or (combat.contest and "1")
    if not damage and "attack" in bound:
        damage = (
            f"max(0, `{bound['attack']}`{f' - `foe.{guard}`' if (guard := bound.get('defence')) else ''})"
        )
    if not health:
        raise RulesetError(
            "This ruleset does not say what fells a fighter. "
            "Give a stat `binds: health`, or write `combat: {health: ...}`."
        )
    if not damage:
        raise RulesetError(
            "This ruleset does not say what a fighter deals. "
            "Give a stat `binds: attack`, or write `combat: {damage: ...}`."
        )
    return combat.model_copy(update={"health": health, "damage": damage})


class Fighter:
    """One side of any number of duels. It works each formula out once for each situation that it meets."""

    def __init__(self, build: Build, level: int | None = None) -> None:
        if not isinstance(build, Build):
            raise BuildError(f"A duel is fought by builds, made with `rules.build(...)`, not by {build!r}.")
        self.name, self._compiled, self._level = (
            build.name,
            compiled_of(build),
            state_of(build).checked_level(level),
        )
        self._resolved = (
            resolved_of(build) if self._level == build.level else replace(resolved_of(build), spent={})
        )
        self.combat = _completed(self._compiled)
        name = self.combat.condition
        self.condition = (
            EntityId("conditions", self._compiled.names.index["conditions"].find(name)) if name else None
        )
        self._held = sum(h.times for h in self._resolved.holdings if h.source == self.condition)
        self._known: dict[object, Any] = {}

    def _once(self, key: object, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        found: T = self._known[key]
        return found

    def _hurt(self, taken: Outcome) -> ResolvedBuild:
        if not (self.condition and taken):
            return self._resolved
        others = (holding for holding in self._resolved.holdings if holding.source != self.condition)
        return replace(self._resolved, holdings=(*others, Holding(self.condition, self._held + int(taken))))

    def _evaluator(self, taken: Outcome, bases: tuple[tuple[str, float], ...] = ()) -> Evaluator:
        def made() -> Evaluator:
            resolved, compiled = self._hurt(taken), self._compiled
            own = {stat: ad_hoc_formula(compiled, value, ("combat", "stats", stat)) for stat, value in bases}
            return evaluator_at(compiled, replace(resolved, stats={**resolved.stats, **own}), [self._level])

        return self._once(("frame", taken if self.condition else 0, bases), made)

    def _site(self, text: str, *path: str) -> BoundFormula:
        return self._once(
            (text, path),
            lambda: ad_hoc_formula(self._compiled, text, ("combat", *path), names=foe_names(text)),
        )

    def _worked(self, evaluator: Evaluator, formula: BoundFormula, foe: Stance | None = None) -> Node:
        seen = (
            {name: foe.fighter.shown_to_foe(name, foe.taken) for name in sorted(formula.locals)}
            if foe
            else {}
        )
        values = {name: single(node) for name, node in seen.items()}
        work = partial(Evaluator.evaluate, formula=formula, values=values, rounded=True)
        return self._once(
            (evaluator, formula, *seen.values()), lambda: item(evaluator.result(work, formula.text))
        )

    def shown_to_foe(self, name: str, taken: Outcome) -> Node:
        """What a foe reads as `foe.<name>`."""
        (text,) = self._once(name, lambda: foe_names(f"`{name}`")).values()
        return self._worked(self._evaluator(taken), self._site(text))

    def _number(self, evaluator: Evaluator, formula: BoundFormula, foe: Stance) -> float:
        if not isinstance(node := self._worked(evaluator, formula, foe), Number):
            raise self._refusal(
                formula,
                "must be one number, not a roll or text. Use `mean(...)`, or mark the stat `rolled: true`.",
            )
        return node.value

    def _refusal(self, formula: BoundFormula, fault: str) -> Error:
        return RulesetError(
            self._compiled.document.located(formula.path, f"For {self.name}, `{formula.text}` {fault}")
        )

    def _facing(self, taken: Outcome, foe: Stance) -> Evaluator:
        find, plain = self._compiled.names.index["stats"].find, self._evaluator(taken)
        bases = (
            (find(stat), self._number(plain, self._site(text, "stats", stat), foe))
            for stat, text in self.combat.stats.items()
        )
        return self._evaluator(taken, tuple(bases))

    def _odds(self, node: Node, formula: BoundFormula) -> Odds:
        def listed() -> Odds:
            try:
                roll: Distribution = distribution_of(node)
            except Error as problem:
                raise type(problem)(str(self._refusal(formula, f"cannot be rolled. {problem}"))) from None
            total = sum(weight for _, weight in weights(roll))
            return [(x, weight / total) for x, weight in weights(roll)]

        return self._once(("odds", node), listed)

    def health(self, foe: Fighter) -> Outcome:
        """The damage that it can still take."""
        formula = self._site(str(self.combat.health), "health")
        whole = self._number(self._facing(0, Stance(foe)), formula, Stance(foe))
        spent = self._resolved.spent.get(self._stat_named(formula) or "", 0)
        return exact(whole - spent - self._held)

    def _stat_named(self, formula: BoundFormula) -> str | None:
        tree = formula.tree
        return self._compiled.names.index["stats"].by_fold.get(tree.id) if isinstance(tree, Name) else None

    def damage(self, taken: Outcome, foe: Stance) -> Odds:
        formula = self._site(str(self.combat.damage), "damage")
        odds = self._odds(self._worked(self._facing(taken, foe), formula, foe), formula)
        if odds[0][0] < 0:
            raise self._refusal(
                formula,
                f"can come to {number_text(odds[0][0])} against {foe.fighter.name}, and damage cannot heal. "
                "Put it inside `max(0, ...)`.",
            )
        if foe.fighter.condition and any(amount != int(amount) for amount, _ in odds):
            raise self._refusal(formula, "must be whole, since it counts conditions. Use `floor(...)`.")
        return odds

    def contest(self, taken: Outcome, foe: Stance) -> Odds:
        """Its total in a round's contest. It has none if it lacks an item that the action needs."""
        formula, evaluator = self._site(str(self.combat.contest), "contest"), self._facing(taken, foe)
        if (stat := self._stat_named(formula)) is None or stat not in self._compiled.check_of:
            return self._odds(self._worked(evaluator, formula, foe), formula)

        def rolled() -> Odds:
            if not numbers_of(evaluator, Quantity("usable", stat)):
                return []
            return self._odds(item(evaluator.result(Attempt(self._compiled, stat).total, stat)), formula)

        return self._once((evaluator, stat), rolled)
