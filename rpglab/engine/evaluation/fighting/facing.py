"""What a fight's formulas come to for some characters against some others.

Duels, encounters, move tables and days all read their numbers here, so they cannot disagree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.audience import advice
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.fighting.sharing import shared_result
from rpglab.engine.evaluation.memory import Memory
from rpglab.engine.evaluation.results import numbers, numbers_of, stat_query
from rpglab.engine.evaluation.rows import NOTHING, ONE, Rows
from rpglab.engine.evaluation.variation import Variation
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.fight_rules import (
    CRITICAL,
    FOE,
    FOES_LEFT,
    HEALTH_LEFT,
    MOMENT_NAMES,
    ROUND_NUMBER,
    SHIELD_LEFT,
    TIER,
    CompiledMove,
)
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import reference
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import Error, RulesetError, listed, suggest
from rpglab.formula.blows import is_never_negative, mean_damage
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers, some
from rpglab.formula.rolls import distribution_of
from rpglab.formula.tree import Node, Number, Text
from rpglab.formula.values import Coded, Column, Mask, by_item, coded, item, put, single, take, where
from rpglab.text import fold, number_text

T = TypeVar("T")
# What a move's key counts as where it is left out.
_UNSTATED = {"hits": 1.0, "reach": np.inf, "chance": 100.0, "lasts": 1.0, "when": 1.0, "uses": 1.0}
# What a formula has given, by the values of its local names. A fight asks the same of many foes that look alike.
_KNOWN: WeakKeyDictionary[Memory, dict[object, Column]] = WeakKeyDictionary()


class Use(NamedTuple):
    """One way to use a move. A move with a `tier` has one for each pool that can pay for it."""

    move: CompiledMove
    pool: str | None = None
    # Whether it is a repeat of a move that lasts, and so costs nothing.
    is_again: bool = False

    @property
    def takes(self) -> str:
        entry = self.move.entry
        return str(entry.again) if self.is_again else entry.takes


def require_fight_rules(compiled: CompiledRules, *, with_moves: bool = True) -> None:
    fights = compiled.fights
    if not fights.health:
        raise RulesetError(
            "This ruleset does not say what fells a fighter. "
            + advice(
                python="Give a stat `binds: health`, or write `combat: {health: ...}`.",
                screen="In the Classes tab, choose Stats, and set Binds to Health for one of them.",
            )
        )
    require_plain_attack(compiled, with_moves=with_moves)


def require_plain_attack(compiled: CompiledRules, *, with_moves: bool = True) -> None:
    if not compiled.fights.plain:
        raise RulesetError(
            "This ruleset does not say what a fighter deals. "
            + advice(
                python="Give a stat `binds: attack`, or write `combat: {damage: ...}`.",
                screen="In the Classes tab, set a stat's Binds to Attack, or give Combat a Damage.",
            )
        )
    if with_moves and compiled.fights.postponed_faults:
        raise RulesetError(listed(compiled.fights.postponed_faults))


def _is_one_value(column: Column) -> bool:
    return not np.ndim(column.codes if isinstance(column, Coded) else column)


def reference_foe(user: Evaluator) -> Evaluator:
    """For each row, a character of the same level with no class, whose stats `combat.target` may replace."""
    rows = user.rows
    alone = Facing(user, user)
    scores = {stat: alone.column(formula) for stat, formula in user.compiled.fights.target.items()}
    nobody = ResolvedBuild(name="the reference foe")
    variation = Variation(scores, rows.variation.numbers)
    return user.over(Rows(rows.size, (nobody,), np.intp(0), rows.level, {}, {}, variation))


class Facing:
    """Each row of `user` against the same row of `foe`.

    `moment` has columns for `health_left` and the like. Without them, it is the first round, everyone is fresh,
    and there is one foe.
    """

    def __init__(self, user: Evaluator, foe: Evaluator, moment: Mapping[str, Column] | None = None) -> None:
        self.user = user
        self.foe = foe
        self.moment = moment or {}
        self.compiled = user.compiled
        self.fights = user.compiled.fights

    # Formulas.

    def _reads_rounded(self, formula: BoundFormula) -> bool:
        """Whether it reads stats as a sheet shows them. A stat pack's engine rounds only what a move comes to."""
        return not (self.compiled.document.has_pack and formula.path[2:3] == ("move",))

    def _of_the_moment(self, name: str) -> Column:
        if name.startswith(FOE):
            return Facing(self.foe, self.user)._of_the_moment(name.removeprefix(FOE))  # noqa: SLF001
        formula = {HEALTH_LEFT: self.fights.health, SHIELD_LEFT: self.fights.shield}.get(name)
        return self.column(formula) if formula else ONE * (name in (FOES_LEFT, ROUND_NUMBER))

    def _local(self, name: str, reader: BoundFormula) -> Column:
        if name in MOMENT_NAMES and not reference(self.compiled, name.removeprefix(FOE)):
            return self.moment[name] if name in self.moment else self._of_the_moment(name)
        if name in self.fights.pools_left:
            pool = EntityId("stats", self.fights.pools_left[name])
            return self.moment[name] if name in self.moment else self.capacity(pool)
        if name.startswith(FOE):
            path = ("combat",) if self._reads_rounded(reader) else reader.path
            known = _KNOWN.setdefault(self.foe.memory, {})
            if (name, path) not in known:
                asked = ad_hoc_formula(self.foe.compiled, f"`{name.removeprefix(FOE)}`", path)
                known[name, path] = Facing(self.foe, self.foe).column(asked)
            return known[name, path]
        return single(Text(name))  # It is a type of damage.

    def column(self, formula: BoundFormula, mask: Mask = np.True_, **given: Column) -> Column:
        """A formula in the masked rows, and 0 in the others. `given` has values for some of its local names."""
        if not some(mask):
            return NOTHING
        values = {
            name: given[name] if name in given else self._local(name, formula) for name in formula.locals
        }
        if np.ndim(mask) and self.user.rows.size == 1:
            # One fighter at many moments. Its evaluator has a single row, and so cannot take this mask.
            rows = np.flatnonzero(mask)
            at_those = self.column(formula, **{name: take(column, rows) for name, column in values.items()})
            return put(NOTHING, rows, at_those, len(mask))
        if np.ndim(mask) or not all(map(_is_one_value, values.values())):
            return self._evaluate(formula, mask, values)
        known = _KNOWN.setdefault(self.user.memory, {})
        key = (formula, *map(item, values.values()))
        if key not in known:
            known[key] = shared_result(
                self.user, formula, key[1:], partial(self._evaluate, formula, mask, values)
            )
        return known[key]

    def _evaluate(self, formula: BoundFormula, mask: Mask, values: Mapping[str, Column]) -> Column:
        view = self.user.view

        def work(evaluator: Evaluator) -> Column:
            # A row that fails is worked out again by an evaluator of its own, which has no view yet.
            seen = evaluator if evaluator.view == view else evaluator.seen_as(view)
            inputs = evaluator.rows.values
            return seen.evaluate(
                formula, inputs["#mask"], values=inputs, rounded=self._reads_rounded(formula)
            )

        # These go with the rows, so that the evaluator can take that one row's share of them.
        inputs = self.user.rows.values
        inputs.clear()
        inputs.update(values, **{"#mask": mask})
        return self.user.result(work, formula.text)

    def refusal(self, formula: BoundFormula, fault: str) -> Error:
        builds = self.user.rows.builds
        whom = f"For {builds[0].name}, " if len(builds) == 1 else ""
        return RulesetError(self.compiled.document.located(formula.path, f"{whom}`{formula.text}` {fault}"))

    def rolled(self, formula: BoundFormula, work: Callable[[], T]) -> T:
        """Some work on a formula's rolls, whose faults point at the formula."""
        try:
            return work()
        except RulesetError:
            raise
        except Error as problem:
            raise type(problem)(str(self.refusal(formula, f"cannot be rolled. {problem}"))) from None

    def mean(self, formula: BoundFormula, mask: Mask = np.True_, **given: Column) -> Numbers:
        return self.rolled(formula, partial(mean, self.column(formula, mask, **given), strict=True))

    def bases_against_foe(self) -> dict[str, Numbers]:
        """What `combat.stats` gives the user while it faces this foe."""
        return {stat: self.plain_number(formula) for stat, formula in self.fights.stats.items()}

    def plain_number(self, formula: BoundFormula) -> Numbers:
        column = self.column(formula)
        if isinstance(column, Coded):
            fix = "Use `mean(...)`, or mark the stat `rolled: true`."
            raise self.refusal(formula, f"must be one number, not a roll or text. {fix}")
        return column

    # Moves.

    def holds(self, move: CompiledMove) -> Mask:
        """The rows that have a move."""
        if move.source is None or (move.is_common and not move.entry.is_ruled_out):
            return np.True_
        if move.entry.is_ruled_out or move.source not in self.user.possible:
            return np.False_
        return numbers_of(self.user, move.source.held) > 0

    def capacity(self, stock: EntityId) -> Numbers:
        """How much there is of a pool, or how many uses of an ability."""
        if stock.section == "abilities":
            return numbers_of(self.user, Quantity("uses", stock.id))
        return numbers(self.user, stat_query(self.compiled, stock.id).work, stock.id)

    def tier(self, use: Use) -> Numbers:
        return self.mean(self.fights.tiers[use.pool]) if use.pool else NOTHING

    def uses(self) -> Iterator[tuple[Use, Mask]]:
        """The plain attack, and each way to use a move, with the rows that have it. The lower pools come first."""
        assert self.fights.plain, "callers require a plain attack first"
        yield Use(self.fights.plain), np.True_
        for move in self.fights.moves.values():
            held = self.holds(move)
            if move.entry.tier is None and some(held):
                yield Use(move), held
            elif some(held):
                for pool in self.fights.tiers:
                    is_high_enough = self.tier(Use(move, pool)) >= move.entry.tier
                    has_way = held & is_high_enough & (self.capacity(EntityId("stats", pool)) >= 1)
                    if some(has_way):
                        yield Use(move, pool), has_way

    def cost(self, use: Use, mask: Mask = np.True_) -> dict[EntityId, Numbers]:
        """What one use takes from each pool, and from the ability's own uses."""
        move = use.move
        if use.is_again or move.source is None:
            return {}
        cost = {EntityId("stats", pool): self.mean(formula, mask) for pool, formula in move.cost.items()}
        for pool, formula in move.cost.items():
            if some(cost[EntityId("stats", pool)] < 0):
                raise self.refusal(formula, "is below 0, and a cost cannot give anything back.")
        if use.pool:
            slot = EntityId("stats", use.pool)
            cost[slot] = cost[slot] + ONE if slot in cost else ONE
        if self.compiled.abilities[move.source.id].uses:
            cost[move.source] = self.figure(use, "uses", mask)
        return cost

    def roll(self, use: Use, key: str, mask: Mask = np.True_, *, is_critical: bool = False) -> Column:
        """What one of a move's keys comes to, as a number or a roll."""
        formula = use.move.formulas.get(key)
        if formula is None:
            return np.float64(_UNSTATED.get(key, 0.0))
        return self.column(formula, mask, **{TIER: self.tier(use), CRITICAL: ONE * is_critical})

    def share(self, use: Use, mask: Mask = np.True_) -> Numbers:
        """How much of a move's damage gets through, by its type."""
        formula = use.move.formulas.get("type")
        if formula is None or not some(mask):
            return ONE
        types = coded(self.column(formula, mask))
        share = ONE
        for code, name in enumerate(types.items):
            is_this = mask & (types.codes == code)
            # 0 stands for no type, as it does for a value that an item lacks.
            if name != Number(0) and some(is_this):
                if not isinstance(name, Text) or fold(name.value) not in self.fights.types:
                    typed = str(name.value) if isinstance(name, Text | Number) else "a roll"
                    fix = suggest(typed, self.fights.types)
                    raise self.refusal(formula, f"gives `{typed}`, which is not one of `combat.types`.{fix}")
                share = where(is_this, self.mean(self.fights.types[fold(name.value)], is_this), share)
        return np.maximum(share, 0)

    def damage(self, use: Use, mask: Mask = np.True_, *, is_critical: bool = False) -> Column:
        """The roll of one hit. A move's counts as 0 where it falls below, but a plain attack's is refused."""
        column = self.roll(use, "damage", mask, is_critical=is_critical)
        if use.move.source is None:
            formula = use.move.formulas["damage"]
            self.rolled(formula, partial(by_item, partial(self._require_no_healing, formula), [column]))
        return column

    def _require_no_healing(self, formula: BoundFormula, nodes: tuple[Node, ...]) -> Node:
        if not is_never_negative(nodes[0]):
            least = number_text(distribution_of(nodes[0]).min())
            fault = f"can come to {least} against {self.foe.rows.builds[0].name}, and damage cannot heal."
            raise self.refusal(formula, f"{fault} Put it inside `max(0, ...)`.")
        return nodes[0]

    def figure(self, use: Use, key: str, mask: Mask = np.True_, *, is_critical: bool = False) -> Numbers:
        """The mean of one of a move's keys, which is never below 0. That of `damage` is over all hits."""
        formula = use.move.formulas.get(key)
        if formula is None:
            return np.float64(_UNSTATED.get(key, 0.0))
        if key == "when":
            return ONE * (self.plain_condition(formula, self.roll(use, key, mask)) & mask)
        if key != "damage":
            return self._mean_amount(formula, self.roll(use, key, mask), ONE)
        damage = self.damage(use, mask, is_critical=is_critical)
        hits = self.figure(use, "hits", mask)
        if not isinstance(self.roll(use, "hits", mask), Coded):
            hits = np.floor(hits)
        return self._mean_amount(formula, damage, self.share(use, mask)) * hits

    def plain_condition(self, formula: BoundFormula, column: Column) -> Mask:
        if isinstance(column, Coded):
            raise self.refusal(formula, "cannot be a roll or text. Compare `mean(...)` or `prob(...)`.")
        return column != 0

    def _mean_amount(self, formula: BoundFormula, amount: Column, share: Numbers) -> Numbers:
        if not isinstance(amount, Coded):
            return amount_getting_through(amount, share)

        def mean_of_pair(nodes: tuple[Node, ...]) -> Node:
            assert isinstance(nodes[1], Number)
            return Number(float(mean_damage(nodes[0], nodes[1].value)))

        return self.rolled(formula, partial(by_item, mean_of_pair, [amount, share]))

    def with_user(self, user: Evaluator) -> Facing:
        return Facing(user, self.foe, self.moment)

    def using(self, move: CompiledMove) -> Facing:
        """The same, with a move's own `effects` in force, as they are when it strikes."""
        view = self.user.view
        if not (move.has_effects and move.source) or move.source.id in view.active:
            return self
        return self.with_user(self.user.seen_as(view._replace(active=view.active | {move.source.id})))


def amount_getting_through(amount: Numbers, share: Numbers) -> Numbers:
    """As `blows.getting_through`, for columns of plain numbers. What is below 0 counts as 0."""
    amount = np.maximum(amount, 0)
    if not some(share != 1):
        return amount
    return np.where(amount == np.floor(amount), np.floor(amount * share + 1e-9), amount * share)[()]


def with_bases(user: Evaluator, bases: Mapping[str, Numbers]) -> Evaluator:
    """The same characters in the same view, with other bases for some stats."""
    rows = user.rows
    variation = replace(rows.variation, scores={**rows.variation.scores, **bases})
    return user.over(replace(rows, variation=variation, values={})).seen_as(user.view)
