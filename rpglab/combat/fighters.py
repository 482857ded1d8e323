"""What a build brings to a fight, by its ruleset's `combat`: its health, its damage and its contest roll."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from rpglab.arguments import glimpse
from rpglab.combat.coverage import changes_fights
from rpglab.dice import Distribution
from rpglab.dice.distribution import weights
from rpglab.dice.numbers import Outcome
from rpglab.engine import (
    Attempt,
    BoundFormula,
    Build,
    EntityId,
    Evaluator,
    Facing,
    Holding,
    Quantity,
    Use,
    View,
    compiled_of,
    evaluator_at,
    numbers_of,
    require_fight_rules,
    resolved_of,
    state_of,
    with_bases,
)
from rpglab.errors import BuildError
from rpglab.formula.blows import total_damage
from rpglab.formula.functions import TOLERANCE, exact
from rpglab.formula.rolls import distribution_of
from rpglab.formula.tree import Name, Node
from rpglab.formula.values import item

T = TypeVar("T")
# The share of its health within which a fighter counts as having none left.
_HAIR = Fraction(1, 10**12)
# Each amount with its chance, in rising order.
Odds: TypeAlias = list[tuple[Outcome, float]]


class FighterState(NamedTuple):
    """A fighter at one moment, with all that can change its stats."""

    fighter: Fighter
    # The damage that it has taken in this fight, where that is counted in conditions.
    wounds: int = 0
    # The conditions that moves have put on it, and the abilities whose effects are in force.
    marks: frozenset[EntityId] = frozenset()

    @property
    def evaluator(self) -> Evaluator:
        return self.fighter.evaluator(self.wounds, self.marks)

    def facing(self, foe: FighterState) -> Facing:
        return self.fighter.facing(self, foe)

    def alone(self) -> Facing:
        """For the formulas that read no foe."""
        return Facing(self.evaluator, self.evaluator)


def odds_of(roll: Distribution) -> Odds:
    total = sum(weight for _, weight in weights(roll))
    return [(amount, weight / total) for amount, weight in weights(roll)]


def higher_total(mine: Odds, theirs: Odds) -> tuple[float, float, float]:
    """The chances that the first total is higher, lower and the same. No total loses to any."""
    if not mine or not theirs:
        return float(bool(mine)), float(bool(theirs)), float(not mine and not theirs)
    my_totals, my_chances = np.array(mine, dtype=float).T
    their_totals, their_chances = np.array(theirs, dtype=float).T
    # For each of my totals, how many of theirs are under it, and how many are no higher.
    under = np.searchsorted(their_totals, my_totals, "left")
    up_to = np.searchsorted(their_totals, my_totals, "right")
    # By such a count, the chance of that many of their lowest totals, and of all the rest.
    below = np.append(0, their_chances.cumsum())
    above = np.append(their_chances[::-1].cumsum()[::-1], 0)
    higher, lower, same = below[under], above[up_to], below[up_to] - below[under]
    return float(my_chances @ higher), float(my_chances @ lower), float(my_chances @ same)


class Fighter:
    """A build in any number of fights. It works each formula out once for each situation that it meets."""

    def __init__(self, build: Build, level: int | None = None) -> None:
        if not isinstance(build, Build):
            raise BuildError(
                f"A duel is fought by builds, made with `rules.build(...)`, not by {glimpse(build)}."
            )
        self.build = build
        self.name = build.name
        self.compiled = compiled_of(build)
        self.fights = self.compiled.fights
        self.level = state_of(build).checked_level(level)
        self.resolved = resolved_of(build)
        if self.level != build.level:
            # What it has spent belongs to its present level.
            self.resolved = replace(self.resolved, spent={})
        require_fight_rules(self.compiled, with_moves=False)
        assert self.fights.plain
        self.plain_attack = Use(self.fights.plain)
        # The condition in which its damage is counted, if there is one.
        self.condition = self.fights.wound
        self._held_at_start = sum(
            holding.times for holding in self.resolved.holdings if holding.source == self.condition
        )
        self._known: dict[object, Any] = {}

    def _once(self, key: object, work: Callable[[], T]) -> T:
        """The result of some work, which is done only the first time that its key is asked for."""
        if key not in self._known:
            self._known[key] = work()
        found: T = self._known[key]
        return found

    def evaluator(self, wounds: int = 0, marks: frozenset[EntityId] = frozenset()) -> Evaluator:
        """The build with so many more wounds, and with those marks. A condition that it has is not added again."""
        held = self.resolved.conditions()
        conditions = sorted(mark for mark in marks if mark.section == "conditions" and mark.id not in held)
        active = frozenset(mark.id for mark in marks if mark.section == "abilities")

        def without_effects() -> Evaluator:
            holdings = [*self.resolved.holdings, *map(Holding, conditions)]
            if self.condition and wounds:
                holdings = [holding for holding in holdings if holding.source != self.condition]
                holdings.append(Holding(self.condition, self._held_at_start + wounds))
            return evaluator_at(self.compiled, replace(self.resolved, holdings=tuple(holdings)), [self.level])

        plain = self._once(("evaluator", wounds, *conditions), without_effects)
        return self._once((plain, active), lambda: plain.seen_as(View(active)))

    def facing(self, own: FighterState, foe: FighterState) -> Facing:
        """The build with the bases that `combat.stats` gives it against a foe. Foes that give the same share them."""

        def make() -> Facing:
            user = own.evaluator
            bases = Facing(user, foe.evaluator).bases_against_foe()
            if bases:
                user = self._once((user, *bases.values()), partial(with_bases, user, bases))
            return Facing(user, foe.evaluator)

        return self._once((own, foe), make)

    @cached_property
    def uses(self) -> list[Use]:
        """The plain attack, and each way to use one of its moves."""
        require_fight_rules(self.compiled)
        uses = (use for use, _ in FighterState(self).alone().uses())
        return [use for use in uses if not use.move.is_assumed or changes_fights(self.compiled, use.move)]

    @cached_property
    def free_attacks(self) -> list[Use]:
        """The moves that can take the plain attack's place in any turn."""
        alone = FighterState(self).alone()
        attacks = (use for use in self.uses[1:] if use.takes == "action" and "damage" in use.move.formulas)
        unlimited = (
            use for use in attacks if use.move.entry.returns is None and not use.move.entry.sustained
        )
        return [use for use in unlimited if not any(alone.cost(use).values())]

    def after(self, taken: Outcome) -> FighterState:
        """The fighter once it has taken so much in a duel."""
        return FighterState(self, int(max(taken - self.shield, 0)) if self.condition else 0)

    def odds(self, facing: Facing, formula: BoundFormula, node: Node) -> Odds:
        return self._once(
            ("odds", node), lambda: odds_of(facing.rolled(formula, partial(distribution_of, node)))
        )

    @cached_property
    def shield(self) -> Outcome:
        formula = self.fights.shield
        return max(exact(float(FighterState(self).alone().plain_number(formula))), 0) if formula else 0

    def whole_health(self, foe: Fighter) -> float:
        assert self.fights.health
        return float(FighterState(self).facing(FighterState(foe)).plain_number(self.fights.health))

    @property
    def health_stat(self) -> str | None:
        return self._stat_named(self.fights.health)

    @property
    def health_gone(self) -> float:
        """What it has lost before the fight."""
        return self.resolved.spent.get(self.health_stat or "", 0) + self._held_at_start

    def health(self, foe: Fighter) -> Outcome:
        """The damage that it can still take in a duel, with its shield."""
        left = exact(self.whole_health(foe) - self.health_gone)
        if left <= 0:
            return left
        # Thirds and roots are rounded, so blows that add up to just the health may fall short by a hair.
        return left + self.shield - (0 if self.condition else min(left * _HAIR, exact(TOLERANCE)))

    def _stat_named(self, formula: BoundFormula | None) -> str | None:
        """The stat, if the formula is nothing but its name."""
        tree = formula.tree if formula else None
        return self.compiled.names.index["stats"].by_fold.get(tree.id) if isinstance(tree, Name) else None

    def damage(self, own: FighterState, foe: FighterState) -> Odds:
        """What its plain attack deals to a foe."""
        facing = own.facing(foe)
        formula = self.plain_attack.move.formulas["damage"]
        hit = (item(facing.damage(self.plain_attack)), float(facing.share(self.plain_attack)))
        odds = self._once(
            ("damage", *hit), lambda: odds_of(facing.rolled(formula, partial(total_damage, *hit)))
        )
        if foe.fighter.condition and any(amount != int(amount) for amount, _ in odds):
            raise facing.refusal(formula, "must be whole, since it counts conditions. Use `floor(...)`.")
        return odds

    def contest(self, own: FighterState, foe: FighterState) -> Odds:
        """Its total in a round's contest. It has none if it lacks an item that the action needs."""
        formula = self.fights.contest
        assert formula
        facing = own.facing(foe)
        stat = self._stat_named(formula)
        if stat is None or stat not in self.compiled.check_of:
            return self.odds(facing, formula, item(facing.column(formula)))

        def check_odds() -> Odds:
            if not numbers_of(facing.user, Quantity("usable", stat)):
                return []
            return self.odds(
                facing, formula, item(facing.user.result(Attempt(self.compiled, stat).total, stat))
            )

        return self._once((facing.user, stat), check_odds)


class FighterCache:
    """One fighter for each build, for as long as the cache is kept."""

    def __init__(self) -> None:
        # A fighter holds on to its build, so no other build can come to have the same id.
        self._by_id: dict[int, Fighter] = {}

    def of(self, build: Build) -> Fighter:
        if id(build) not in self._by_id:
            self._by_id[id(build)] = Fighter(build)
        return self._by_id[id(build)]
