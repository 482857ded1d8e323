"""What a build brings to a duel, by its ruleset's `combat`: its health, its damage and its contest roll."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rpglab.dice import Distribution
from rpglab.dice.distribution import weights
from rpglab.dice.numbers import Outcome
from rpglab.engine.build import Build
from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.compiler.combat import foe_names
from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula, EntityId
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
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
    combat = compiled.rules.combat or Combat()
    bound = {stat.binds: name for name, stat in compiled.stats.items() if stat.binds}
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
        self.name, self._compiled, self._level = build.name, build._compiled, build._level(level)
        self._resolved = build._resolved if self._level == build.level else replace(build._resolved, spent={})
        self.combat = _completed(self._compiled)
        name = self.combat.condition
        self.condition = (
            EntityId("conditions", self._compiled.index["conditions"].find(name)) if name else None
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

    def _worked(self, evaluator: Evaluator, site: BoundFormula, foe: Stance | None = None) -> Node:
        seen = {name: foe.fighter._shown(name, foe.taken) for name in sorted(site.locals)} if foe else {}
        values = {name: single(node) for name, node in seen.items()}
        work = partial(Evaluator.evaluate, site=site, values=values, rounded=True)
        return self._once(
            (evaluator, site, *seen.values()), lambda: item(evaluator.result(work, site.formula.text))
        )

    def _shown(self, name: str, taken: Outcome) -> Node:
        """What a foe reads as `foe.<name>`."""
        (text,) = self._once(name, lambda: foe_names(f"`{name}`")).values()
        return self._worked(self._evaluator(taken), self._site(text))

    def _number(self, evaluator: Evaluator, site: BoundFormula, foe: Stance) -> float:
        if not isinstance(node := self._worked(evaluator, site, foe), Number):
            raise self._refusal(
                site,
                "must be one number, not a roll or text. Use `mean(...)`, or mark the stat `rolled: true`.",
            )
        return node.value

    def _refusal(self, site: BoundFormula, fault: str) -> Error:
        return RulesetError(
            self._compiled.document.located(site.path, f"For {self.name}, `{site.formula.text}` {fault}")
        )

    def _facing(self, taken: Outcome, foe: Stance) -> Evaluator:
        find, plain = self._compiled.index["stats"].find, self._evaluator(taken)
        bases = (
            (find(stat), self._number(plain, self._site(text, "stats", stat), foe))
            for stat, text in self.combat.stats.items()
        )
        return self._evaluator(taken, tuple(bases))

    def _odds(self, node: Node, site: BoundFormula) -> Odds:
        def listed() -> Odds:
            try:
                roll: Distribution = distribution_of(node)
            except Error as problem:
                raise type(problem)(str(self._refusal(site, f"cannot be rolled. {problem}"))) from None
            total = sum(weight for _, weight in weights(roll))
            return [(x, weight / total) for x, weight in weights(roll)]

        return self._once(("odds", node), listed)

    def health(self, foe: Fighter) -> Outcome:
        """The damage that it can still take."""
        site = self._site(str(self.combat.health), "health")
        whole = self._number(self._facing(0, Stance(foe)), site, Stance(foe))
        spent = self._resolved.spent.get(self._stat_named(site) or "", 0)
        return exact(whole - spent - self._held)

    def _stat_named(self, site: BoundFormula) -> str | None:
        tree = site.formula.tree
        return self._compiled.index["stats"].by_fold.get(tree.id) if isinstance(tree, Name) else None

    def damage(self, taken: Outcome, foe: Stance) -> Odds:
        site = self._site(str(self.combat.damage), "damage")
        odds = self._odds(self._worked(self._facing(taken, foe), site, foe), site)
        if odds[0][0] < 0:
            raise self._refusal(
                site,
                f"can come to {number_text(odds[0][0])} against {foe.fighter.name}, and damage cannot heal. "
                "Put it inside `max(0, ...)`.",
            )
        if foe.fighter.condition and any(amount != int(amount) for amount, _ in odds):
            raise self._refusal(site, "must be whole, since it counts conditions. Use `floor(...)`.")
        return odds

    def contest(self, taken: Outcome, foe: Stance) -> Odds:
        """Its total in a round's contest. It has none if it lacks an item that the action needs."""
        site, evaluator = self._site(str(self.combat.contest), "contest"), self._facing(taken, foe)
        if (stat := self._stat_named(site)) is None or stat not in self._compiled.check_of:
            return self._odds(self._worked(evaluator, site, foe), site)

        def rolled() -> Odds:
            if not numbers(evaluator, partial(Evaluator.get, key=("usable", stat)), stat):
                return []
            return self._odds(item(evaluator.result(Attempt(self._compiled, stat).total, stat)), site)

        return self._once((evaluator, stat), rolled)
