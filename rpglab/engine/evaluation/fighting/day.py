"""The adventuring day of each row: its moves are worked out on columns, and each distinct row is then solved once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.fighting.day_problem import (
    BuyBack,
    DayProblem,
    DayShape,
    Offer,
    OfferShape,
    Spending,
    Stock,
)
from rpglab.engine.evaluation.fighting.day_pruning import pruned
from rpglab.engine.evaluation.fighting.day_solver import best_day
from rpglab.engine.evaluation.fighting.facing import Facing, Use, reference_foe, require_plain_attack
from rpglab.engine.evaluation.memory import View
from rpglab.engine.evaluation.results import numbers_of
from rpglab.engine.evaluation.rows import NOTHING, ONE, Rows
from rpglab.engine.model.compiled_rules import CompiledRules, Wiring
from rpglab.engine.model.dependencies import fight_reads, reached_from
from rpglab.engine.model.fight_rules import FOES_LEFT, CompiledMove
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.resolved_build import Holding
from rpglab.errors import BuildError, LimitError, RulesetError
from rpglab.formula.blows import hit_figure
from rpglab.formula.functions import Numbers, some
from rpglab.formula.values import Integers, Mask, take
from rpglab.text import number_text

T = TypeVar("T")
MAX_DAY_FIGHTS = 100
MAX_DAY_ROUNDS = 1_000
MAX_BOOSTS = 8
"""Lasting effects and conditions that change one build's damage. Each set of them is worked out."""
# What is left of a fighter's health when it has paid all that it can.
_LAST_BREATH = 1e-6
_IS_INSIDE_A_DAY = ContextVar("is inside a day", default=False)
_BOOSTS: WeakKeyDictionary[Wiring, dict[object, frozenset[EntityId]]] = WeakKeyDictionary()


def _boosts_read_by(compiled: CompiledRules, move: CompiledMove | None) -> frozenset[EntityId]:
    """The abilities whose effects, and the conditions whose modifiers, a move may read; or, with None, any move."""
    known = _BOOSTS.setdefault(compiled.wiring, {})
    key = (move.source,) if move else ()
    if key not in known:
        moves = [move] if move else filter(None, (compiled.fights.plain, *compiled.fights.moves.values()))
        formulas = [formula for each in moves for formula in each.formulas.values()]
        read = reached_from(compiled, fight_reads(compiled, [*formulas, *compiled.fights.types.values()]))
        found = {EntityId(each.owner, each.name) for each in read if each[::2] == ("held", "conditions")}
        for stat, modifiers in compiled.modifiers.items():
            if Quantity("stat", stat) in read:
                found.update(modifier.source for modifier in modifiers if modifier.is_effect)
        known[key] = frozenset(found)
    return known[key]


def _boosts_of(compiled: CompiledRules, move: CompiledMove) -> list[EntityId]:
    """What a move brings its user that may change its damage."""
    if move.entry.takes in ("rest", "hit"):
        return []
    brought = [move.source if move.has_effects else None]
    if not move.entry.is_aimed_at_foes:
        brought.append(move.condition)
    return [each for each in brought if each and each in _boosts_read_by(compiled, None)]


def _adds_damage(compiled: CompiledRules, move: CompiledMove) -> bool:
    if move.entry.takes == "rest":
        return bool(move.buys)
    return bool("damage" in move.formulas or _boosts_of(compiled, move) or compiled.fights.toll_of(move))


class _UseFigures(NamedTuple):
    """The columns of one way to use a move. `allowed` and `damage` have one for each stance."""

    use: Use
    held: Mask
    cost: dict[EntityId, Numbers]
    allowed: list[Numbers]
    damage: list[Numbers]
    lasts: Numbers
    toll: Numbers
    returns: Numbers
    prices: dict[str, Numbers]

    def columns(self) -> list[Numbers]:
        of_all = (self.held, self.lasts, self.toll, self.returns)
        return [*of_all, *self.cost.values(), *self.allowed, *self.damage, *self.prices.values()]


class _Day:
    """Rows that have the same boosts, and a day of the same shape."""

    def __init__(self, user: Evaluator, boosts: list[EntityId], shape: DayShape) -> None:
        if len(boosts) > MAX_BOOSTS:
            raise LimitError(
                f"This build has {len(boosts)} lasting effects that change its damage, and the limit for a day is "
                f"{MAX_BOOSTS}. Give the least useful ones `move: false`."
            )
        self.compiled = user.compiled
        self.shape = shape
        self.boosts = boosts
        self.base = Facing(user, reference_foe(user), {FOES_LEFT: np.float64(shape.targets)})
        self.stances = [self._in_stance(stance) for stance in range(2 ** len(boosts))]
        uses = [(use, held) for use, held in self.base.uses() if _adds_damage(self.compiled, use.move)]
        has_riders = any(use.takes == "hit" for use, _ in uses)
        self.hits = [self._plain_hits(facing, has_riders) for facing in self.stances]
        self.figures = [self._figures(use, held) for use, held in uses]
        spent = [stock for each in self.figures for stock in each.cost]
        spent += [EntityId("stats", pool) for each in self.figures for pool in each.prices]
        self.sizes = {stock: self.base.capacity(stock) for stock in dict.fromkeys(spent)}

    def _in_stance(self, stance: int) -> Facing:
        user = self.base.user
        marks = [boost for place, boost in enumerate(self.boosts) if stance >> place & 1]
        view = user.view._replace(active=user.view.active | {m.id for m in marks if m.section == "abilities"})
        # A condition that a build has already is not put on it a second time.
        conditions = [
            (Holding(mark), ONE * (numbers_of(user, mark.held) == 0))
            for mark in marks
            if mark.section != "abilities"
        ]
        if conditions:
            user = user.over(replace(user.rows.holding(conditions), values={}))
        return self.base.with_user(user.seen_as(view))

    def _plain_hits(self, facing: Facing, has_riders: bool) -> dict[str, Numbers]:
        if not has_riders:
            return dict.fromkeys(("hits", "crits", "any"), NOTHING)
        assert self.compiled.fights.plain
        plain = Use(self.compiled.fights.plain)
        roll, share = facing.damage(plain), facing.share(plain)
        return {each: hit_figure(roll, each, share) for each in ("hits", "crits", "any")}

    def _by_stance(self, move: CompiledMove, work: Callable[[Facing], T]) -> list[T]:
        """Something about a move in each stance. Stances that differ only in what it cannot read share a result."""
        read = _boosts_read_by(self.compiled, move)
        seen = sum(1 << place for place, boost in enumerate(self.boosts) if boost in read)
        results = {
            stance: work(facing) for stance, facing in enumerate(self.stances) if stance & seen == stance
        }
        return [results[stance & seen] for stance in range(len(self.stances))]

    def _damage(self, use: Use, allowed: Mask) -> list[Numbers]:
        damage = self._by_stance(use.move, lambda facing: facing.figure(use, "damage", allowed))
        if use.takes == "hit":
            critical = self._by_stance(
                use.move, lambda facing: facing.figure(use, "damage", allowed, is_critical=True)
            )
            damage = [
                usual + (on_critical - usual) * hits["crits"] / np.maximum(hits["hits"], 1e-12)
                for usual, on_critical, hits in zip(damage, critical, self.hits, strict=True)
            ]
        reach = self._reach(use, allowed)
        return [each * reach for each in damage]

    def _reach(self, use: Use, mask: Mask) -> Numbers:
        if not use.move.entry.is_area:
            return ONE
        return np.minimum(np.floor(self.base.figure(use, "reach", mask)), self.shape.targets)

    def _toll(self, use: Use, held: Mask) -> Numbers:
        toll = self.compiled.fights.toll_of(use.move)
        if toll is None:
            return NOTHING
        chance = np.minimum(self.base.figure(use, "chance", held) / 100, 1)
        if "damage" in use.move.formulas:
            chance = chance * hit_figure(self.base.damage(use, held), "any", self.base.share(use, held))
        foe = self.base.foe
        # What a foe may shake off deals less in each later round. This is the mean over the rounds that it could last.
        stays = 1 - np.minimum(self.base.figure(use, "escape", held) / 100, 1)
        rounds = self._lasts(use, held)
        share = sum(stays**round_ * (round_ < rounds) for round_ in range(self.shape.rounds)) / rounds
        return chance * share * Facing(foe, foe).figure(Use(toll), "damage") * self._reach(use, held)

    def _lasts(self, use: Use, held: Mask) -> Numbers:
        return np.clip(np.floor(self.base.figure(use, "lasts", held)), 1, self.shape.rounds)

    def _figures(self, use: Use, held: Mask) -> _UseFigures:
        base = self.base
        if not use.move.entry.is_aimed_at_foes and use.move.condition:
            # A day is planned, and so it cannot count on a boost that may fail.
            held = held & (base.figure(use, "chance", held) >= 100)
        allowed = self._by_stance(use.move, lambda facing: facing.figure(use, "when", held) * held)
        # One with effects of its own is allowed in one stance, and strikes in another.
        strikes = reduce(np.logical_or, allowed) != 0
        return _UseFigures(
            use,
            held,
            base.cost(use, held),
            allowed,
            self._damage(use, strikes),
            self._lasts(use, held),
            self._toll(use, held),
            base.figure(use, "returns", held),
            {pool: base.mean(price, held) for pool, price in use.move.buys.items()},
        )

    # One row, in plain numbers.

    def _offers(self, figures: _UseFigures, row: int) -> Iterator[Offer]:
        move = figures.use.move
        entry = move.entry
        allowed = frozenset(stance for stance, column in enumerate(figures.allowed) if _at(column, row))
        shape = OfferShape(move.source.id if move.source else "", entry.takes, entry.one_a_turn, allowed)
        most = None
        if "returns" in move.formulas:
            most = 1 + (self.shape.rounds - 1) * min(_at(figures.returns, row) / 100, 1)
        cost = tuple((stock, _at(amount, row)) for stock, amount in figures.cost.items() if _at(amount, row))
        offer = Offer(shape, cost, tuple(_at(column, row) for column in figures.damage), 0, most)
        brings = sum(1 << self.boosts.index(each) for each in _boosts_of(self.compiled, move))
        toll = _at(figures.toll, row)
        goes_on = entry.takes != "hit" and bool(brings or entry.sustained or entry.again)
        if not goes_on:
            yield offer
        if goes_on or (toll and entry.takes != "hit"):
            # A sustained move that leaves nothing of use behind is dropped at once.
            lasts = int(_at(figures.lasts, row)) if brings or toll or entry.again else 1
            shape = shape._replace(
                lasts=lasts, brings=brings, is_sustained=entry.sustained, again=entry.again
            )
            yield offer._replace(shape=shape, toll=toll)

    def _buy_backs(self, figures: _UseFigures, row: int) -> Iterator[BuyBack]:
        source = figures.use.move.source
        assert source
        rests = min(self.shape.short_rests, self.shape.fights - 1)
        if source in figures.cost:  # One use covers all that is bought at one rest.
            rests = min(rests, int(_at(self.sizes[source], row)))
        for pool, price in figures.prices.items():
            stock = EntityId("stats", pool)
            payers = (payer for payer in figures.cost if payer != source)
            cost = tuple((payer, _at(figures.cost[payer], row) * _at(price, row)) for payer in payers)
            yield BuyBack(source.id, stock, cost, rests * _at(self.sizes[stock], row))

    def _stock(self, stock: EntityId, row: int) -> Stock:
        size = max(_at(self.sizes[stock], row), 0)
        if stock.section == "stats" and self.compiled.stats[stock.id].entry.binds == "health":
            size = max(size - _LAST_BREATH, 0)
        return Stock(stock, size, self.compiled.is_back_at_short_rest(stock))

    def problem(self, row: int) -> DayProblem:
        offers: list[Offer] = []
        buy_backs: list[BuyBack] = []
        for figures in self.figures:
            if figures.use.takes == "rest" and _at(figures.allowed[0], row):
                buy_backs += self._buy_backs(figures, row)
            elif figures.use.takes != "rest" and _at(figures.held, row):
                offers += self._offers(figures, row)
        stocks = tuple(self._stock(stock, row) for stock in self.sizes)
        hits = tuple((_at(each["hits"], row), _at(each["any"], row)) for each in self.hits)
        return pruned(DayProblem(self.shape, tuple(offers), stocks, tuple(buy_backs), hits))

    def columns(self) -> list[Numbers]:
        """All that a row's problem is made from."""
        of_uses = (column for figures in self.figures for column in figures.columns())
        return [*of_uses, *self.sizes.values(), *(column for hits in self.hits for column in hits.values())]


def _at(column: Any, row: int) -> float:
    return float(column[row] if column.ndim else column)


def _alike(columns: Sequence[Numbers], size: int) -> tuple[Integers, Integers]:
    """One row of each kind, and the kind of every row."""
    varying = [column for column in columns if np.ndim(column)]
    if not varying:
        return np.zeros(1, dtype=np.intp), np.zeros(size, dtype=np.intp)
    table = np.ascontiguousarray(np.column_stack(varying), dtype=float)
    as_bytes = table.view(np.dtype((np.void, table.strides[0]))).ravel()
    _, examples, kinds = np.unique(as_bytes, return_index=True, return_inverse=True)
    return examples, kinds


def checked_shape(numbers: Sequence[float]) -> DayShape:
    for name, number in zip(DayShape._fields, numbers, strict=True):
        least = 0 if name == "short_rests" else 1
        if not (number >= least and float(number).is_integer()):
            raise BuildError(
                f"A day's `{name}` must be a whole number from {least} up, and is {number_text(number)}."
            )
    shape = DayShape(*map(int, numbers))
    for name, number, limit in (
        ("fights", shape.fights, MAX_DAY_FIGHTS),
        ("rounds", shape.rounds, MAX_DAY_ROUNDS),
    ):
        if number > limit:
            raise LimitError(f"A day's `{name}` is {number:,}, and the limit is {limit:,}.")
    return shape


def _with_own_values(rows: Rows) -> Rows:
    """A `Facing` keeps its inputs among the rows' values, and must not disturb those of a goal."""
    return replace(rows, values={})


def best_days(
    evaluator: Evaluator, active: frozenset[str], shape: Sequence[Numbers]
) -> Iterator[tuple[Integers, dict[str, Spending]]]:
    """Rows that have the same day, with what each move does in it. `active` abilities are in use throughout."""
    compiled = evaluator.compiled
    require_plain_attack(compiled)
    rows = evaluator.rows
    alone = Facing(evaluator, evaluator)
    holders: dict[EntityId, Mask] = {}
    for move in compiled.fights.moves.values():
        boosts = _boosts_of(compiled, move)
        held = alone.holds(move) if boosts else np.False_
        for boost in boosts if some(held) else ():
            holders[boost] = holders.get(boost, np.False_) | held

    examples, groups = _alike([*shape, *holders.values()], rows.size)
    for group, example in enumerate(examples):
        places = np.flatnonzero(groups == group)
        user = evaluator.over(_with_own_values(rows.only(places))).seen_as(View(active))
        boosts = [boost for boost, held in holders.items() if take(held, example)]
        day = _Day(user, boosts, checked_shape([float(take(column, example)) for column in shape]))
        distinct, kinds = _alike(day.columns(), len(places))
        by_kind = np.split(places[np.argsort(kinds, kind="stable")], np.bincount(kinds).cumsum()[:-1])
        for row, alike in zip(distinct, by_kind, strict=True):
            yield alike, best_day(day.problem(row))


def day_damage(evaluator: Evaluator, active: frozenset[str], shape: Sequence[Numbers]) -> Numbers:
    """The total of each row's best day."""
    # A day has evaluators of its own, none of which can see that it is being asked for by an outer one.
    if _IS_INSIDE_A_DAY.get():
        raise RulesetError(
            "This goes in a circle: a move of the day reads the day itself. Make it not read that."
        )
    totals = np.zeros(evaluator.rows.size)
    outside = _IS_INSIDE_A_DAY.set(True)
    try:
        for places, day in best_days(evaluator, active, shape):
            totals[places] = sum(spending.damage for spending in day.values())
    finally:
        _IS_INSIDE_A_DAY.reset(outside)
    return totals if len(totals) > 1 else totals[0]
