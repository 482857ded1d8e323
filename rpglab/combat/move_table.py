"""What each of a build's moves does to one enemy, worked out exactly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import inf, nan
from typing import Any

import pandas as pd

from rpglab.arguments import glimpse, require_flag
from rpglab.combat.coverage import coverage_notes
from rpglab.combat.endings import MAX_ROUNDS, NEGLIGIBLE
from rpglab.combat.fighters import Fighter, FighterState, odds_of
from rpglab.combat.sides import FoeReader, require_one_game
from rpglab.combat.solvers import felling
from rpglab.combat.wording import move_id, move_name
from rpglab.dice import Distribution, Outcome, mixture, weights
from rpglab.engine import Build, EntityId, Facing, Use, reference_foe
from rpglab.errors import BuildError, LimitError
from rpglab.formula.blows import total_damage
from rpglab.formula.functions import TOLERANCE, tidy
from rpglab.formula.rolls import distribution_of
from rpglab.formula.values import item
from rpglab.noted_frame import with_note

_LABELS = {
    "damage": "Mean damage",
    "lingering": "Mean damage in each later round",
    "heal": "Mean healing",
    "boost": "Added to the plain attack",
    "damage_per_cost": "Damage for each point of cost",
    "casts_to_kill": "Mean casts to kill",
    "casts_from_full": "Casts from a full pool",
}


def _damage_of_a_cast(facing: Facing, use: Use) -> Distribution:
    def work() -> Distribution:
        hit = total_damage(item(facing.damage(use)), float(facing.share(use)))
        hits = weights(distribution_of(item(facing.roll(use, "hits"))))
        return mixture([(weight, hit.repeat(max(int(count), 0))) for count, weight in hits])

    return facing.rolled(use.move.formulas["damage"], work)


def _mean_casts(damage: Distribution, health: Outcome) -> float:
    """The mean number of casts that it takes to deal so much. It is NaN if that is too much work to find."""
    if health <= 0 or damage.max() == 0:
        return 0.0 if health <= 0 else inf
    casts = 1.0
    try:
        for _, stands in islice(felling(odds_of(damage), health), MAX_ROUNDS):
            if stands < NEGLIGIBLE:
                return casts
            casts += stands
    except LimitError:
        pass
    return nan


class _MoveRows:
    def __init__(self, user: Fighter, foe: Fighter | None) -> None:
        self.user = user
        self.own = FighterState(user)
        evaluator = self.own.evaluator
        self.facing = (
            self.own.facing(FighterState(foe)) if foe else Facing(evaluator, reference_foe(evaluator))
        )
        self.foe = foe

    def _health_against(self, use: Use) -> Outcome:
        assert self.foe
        return self.foe.health(self.user) - (self.foe.shield if use.move.entry.pierces else 0)

    def _boost(self, use: Use) -> float:
        move = use.move
        marks = [
            move.source if move.has_effects else None,
            None if move.entry.is_aimed_at_foes else move.condition,
        ]
        if not any(marks):
            return 0.0
        boosted = self.own._replace(marks=frozenset(filter(None, marks)))
        facing = (
            boosted.facing(FighterState(self.foe)) if self.foe else self.facing.with_user(boosted.evaluator)
        )
        plain = self.user.plain_attack
        return float(facing.figure(plain, "damage") - self.facing.figure(plain, "damage"))

    def _lingering(self, use: Use, damage: float) -> float:
        """What a move goes on dealing in a round: by a repeat, and by its condition once that has taken hold."""
        move = use.move
        toll = self.user.compiled.fights.toll_of(move)
        foe = self.facing.foe
        by_condition = Facing(foe, foe).figure(Use(toll), "damage") if toll else 0
        return (damage if move.entry.again else 0) + float(by_condition)

    def _casts_from_full(self, use: Use) -> float:
        """With every pool that can pay for it from its own upwards."""
        alone = self.own.alone()
        limits = [inf]
        for stock, amount in alone.cost(use).items():
            size = float(alone.capacity(stock))
            if stock.id == use.pool:
                ways = (each for each in self.user.uses if each.move is use.move and each.pool)
                higher = (each for each in ways if alone.tier(each) >= alone.tier(use))
                size = sum(float(alone.capacity(EntityId("stats", str(each.pool)))) // 1 for each in higher)
            if stock == EntityId("stats", self.user.health_stat or ""):
                size -= 2 * TOLERANCE * max(float(amount), 1)
            if amount:
                limits.append(max((size / float(amount) + TOLERANCE) // 1, 0))
        return min(limits)

    def row(self, use: Use) -> dict[str, Any]:
        compiled = self.user.compiled
        entry = use.move.entry
        facing = self.facing if entry.is_aimed_at_foes else self.own.facing(self.own)
        is_usable = bool(facing.figure(use, "when"))
        facing = facing.using(use.move)
        damage = float(facing.figure(use, "damage"))
        cost = {stock: float(amount) for stock, amount in self.own.alone().cost(use).items() if amount}
        pools = {stock.id: amount for stock, amount in cost.items() if stock.section == "stats"}
        points = sum(pools.values())
        casts = nan
        if self.foe and "damage" in use.move.formulas and entry.takes != "hit":
            casts = _mean_casts(_damage_of_a_cast(facing, use), self._health_against(use))
        return {
            "move": move_id(compiled, use.move),
            "name": move_name(compiled, use.move),
            "target": entry.target,
            "takes": entry.takes,
            "usable": is_usable,
            "damage": damage,
            "lingering": self._lingering(use, damage),
            "heal": float(facing.figure(use, "heal")),
            "boost": self._boost(use),
            "cost": points,
            "pool": ", ".join(pools),
            "damage_per_cost": damage / points if points and damage else nan,
            "casts_to_kill": casts,
            "casts_from_full": self._casts_from_full(use),
        }

    def uses(self, *, upcast: bool) -> Iterator[Use]:
        alone = self.own.alone()
        for move in dict.fromkeys(use.move for use in self.user.uses):
            ways = sorted((use for use in self.user.uses if use.move is move), key=alone.tier)
            yield from ways if upcast else ways[:1]


def move_table(build: Build, against: str | Build | None = None, *, upcast: bool = False) -> pd.DataFrame:
    """What each of a build's moves does to one enemy. The figures are computed, not sampled.

    Args:
        build: Whose moves.
        against: An enemy's name, or a build. By default it is the foe that `day` faces, who never falls.
        upcast: Whether a move with a `tier` gets a row for each pool that can pay for it, and not only the lowest.

    Returns:
        A row for each `move`, the plain `attack` first, with its display `name`, its `target`, what it `takes` of a
        turn, and whether its `when` makes it `usable` at the start of a fight. `damage` and `heal` are the means of one
        use on one target, and `boost` is what the move adds to the plain attack while it lasts. `cost` is the points
        that it takes from its `pool`, and `damage_per_cost` divides by that. `casts_to_kill` is the mean number that
        fell the enemy, and `casts_from_full` is how many can be paid for after a long rest. `lingering` is what a move
        goes on dealing in each round that it lasts, by a repeat or a condition. The other columns leave that out.

    Raises:
        Error: If the enemy is unknown, or the ruleset does not say how it fights.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "stats": {"hp": {"default": 20, "binds": "health"}, "mp": {"default": 9, "pool": True}},
        ...     "combat": {"damage": 5},
        ...     "abilities": {"fire": {"cost": {"mp": 4}, "move": {"damage": 12}}},
        ...     "enemies": {"wolf": {}},
        ... })
        >>> table = rpglab.move_table(rules.build(abilities="fire"), against="wolf")
        >>> table[["move", "damage", "damage_per_cost", "casts_to_kill", "casts_from_full"]]
             move  damage  damage_per_cost  casts_to_kill  casts_from_full
        0  attack     5.0              NaN            4.0              inf
        1    fire    12.0              3.0            2.0              2.0
    """
    require_flag("upcast", upcast)
    if not isinstance(build, Build):
        raise BuildError(f"`move_table` takes one build, made with `rules.build(...)`, not {glimpse(build)}.")
    if isinstance(against, str):
        against = FoeReader(build.rules, 1).foe_named(against).build
    if against is not None and not isinstance(against, Build):
        raise BuildError(f"`against` is an enemy's name or a build, not {glimpse(against)}.")
    require_one_game([build, against or build])
    rows = _MoveRows(Fighter(build), Fighter(against) if against else None)
    table = pd.DataFrame([rows.row(use) for use in rows.uses(upcast=upcast)])
    for column in ("damage", "lingering", "heal", "boost", "casts_to_kill"):
        table[column] = tidy(table[column].to_numpy())
    table.attrs["labels"] = dict(_LABELS)
    whom = against.name if against else "the reference foe"
    lead = f"One use by {build.name} on {whom}, with both unhurt and nothing else in force."
    if table["lingering"].any():
        lead += " Only `lingering` counts what a move deals in later rounds."
    return with_note(table, "\n".join([lead, *coverage_notes({build.name: build})]))
