"""What one fighter can do in any fight: its moves, the stocks that pay for them, and its tactics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rpglab.combat.fighters import Fighter, FighterState
from rpglab.combat.simulation.lookups import Memo
from rpglab.combat.simulation.tables import Tables
from rpglab.combat.tactics import Conduct
from rpglab.engine import CompiledMove, EntityId, Use
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers, Mask

# The section of the stock, of one point, that a move has if it comes back on a roll.
RETURNING = "returning"


class UseGroup(NamedTuple):
    """Some of a kit's uses: their places in the kit, and their numbers in the tables."""

    places: Integers
    numbers: tuple[int, ...]


def marks_of(fighters: Iterable[Fighter]) -> list[EntityId]:
    """All that these fighters' moves can leave on anyone."""
    moves = [use.move for fighter in fighters for use in fighter.uses]
    marks = [*(move.source for move in moves if move.is_lasting), *(move.condition for move in moves)]
    return list(dict.fromkeys(filter(None, marks)))


def _parts(use: Use) -> set[object]:
    """What a turn has only one of. A move is itself such a thing, except a rider, which each hit allows anew."""
    parts: set[object] = set() if use.takes == "hit" else {use.move}
    if use.takes in ("action", "bonus"):
        parts.add(use.takes)
    if use.move.entry.one_a_turn and not use.is_again:
        parts.add(("one_a_turn", use.move.entry.one_a_turn))
    return parts


def _padded(numbers: Sequence[float], width: int) -> list[float]:
    """With zeros at the end, up to a width."""
    zeros = [0] * (width - len(numbers))
    return [*numbers, *zeros]


class Kit:
    """Fighters of the same build and conduct share one. Its uses are in order of cost, which settles ties."""

    def __init__(self, fighter: Fighter, conduct: Conduct, tables: Tables) -> None:
        self.fighter = fighter
        self.conduct = conduct
        self.tables = tables
        alone = FighterState(fighter).alone()
        repeats = [use._replace(is_again=True) for use in fighter.uses if use.move.entry.again]
        costs = {use: self._cost(FighterState(fighter), use) for use in (*fighter.uses, *repeats)}
        self.uses = sorted(
            costs, key=lambda use: (float(alone.tier(use)) * bool(costs[use]), sum(costs[use].values()))
        )
        self.numbers = np.array([tables.number_of_use(use) for use in self.uses])

        bought = (EntityId("stats", pool) for use in self.uses for pool in use.move.buys)
        self.stocks = list(dict.fromkeys([*(stock for cost in costs.values() for stock in cost), *bought]))
        self.sizes = np.array(
            [
                1.0 if stock.section == RETURNING else max(float(alone.capacity(stock)), 0)
                for stock in self.stocks
            ]
        )
        # For each use, the places of the stocks that pay for it. Those that need fewer take nothing from the first.
        width = max(map(len, costs.values()))
        places = [[self.stocks.index(stock) for stock in costs[use]] for use in self.uses]
        self.payers = np.array([_padded(each, width) for each in places], dtype=np.intp)
        self._prices = Memo(self._prices_in)

    @staticmethod
    def _cost(state: FighterState, use: Use) -> dict[EntityId, float]:
        cost = {stock: float(amount) for stock, amount in state.alone().cost(use).items()}
        if use.move.source and use.move.entry.returns is not None and not use.is_again:
            cost[EntityId(RETURNING, use.move.source.id)] = 1
        return cost

    def _prices_in(self, state: int, _: None) -> Iterator[float]:
        for use in self.uses:
            amounts = list(self._cost(self.tables.states[state], use).values())
            yield from _padded(amounts, self.payers.shape[1])

    def prices(self, states: Integers) -> Numbers:
        """By state, use and payer. A condition may change what a move costs."""
        return self._prices(states).reshape(len(states), *self.payers.shape)

    @property
    def is_plain(self) -> bool:
        """Whether it has nothing to choose."""
        return len(self.uses) == 1 and not self.conduct.is_blind

    @cached_property
    def may_attack(self) -> bool:
        """Whether its tactics ever let it make the plain attack."""
        return not self.conduct.is_blind or any(move.source is None for move, _ in self.conduct.listed)

    @cached_property
    def draws_blindly(self) -> bool:
        """Whether the worth of its moves decides nothing, not even between two ways to use one."""
        return self.conduct.is_blind and len(self.uses) == len(self.by_move)

    @cached_property
    def plain_place(self) -> int:
        return self.uses.index(self.fighter.plain_attack)

    @cached_property
    def health_place(self) -> int | None:
        """The place of the stock that is its health, if some move is paid for with that."""
        health = EntityId("stats", self.fighter.health_stat or "")
        return self.stocks.index(health) if health in self.stocks else None

    @property
    def stocks_at_start(self) -> Numbers:
        spent = self.fighter.resolved.spent
        return self.sizes - [
            spent.get(stock.id, 0) if stock.section == "stats" else 0 for stock in self.stocks
        ]

    @cached_property
    def pools(self) -> dict[str, tuple[int, float]]:
        """By pool: its place among the stocks; or, if none of its moves spends from it, -1 and what it holds."""
        found = {}
        for name in self.fighter.fights.pools_left.values():
            pool = EntityId("stats", name)
            if pool in self.stocks:
                found[name] = self.stocks.index(pool), 0.0
            else:
                size = float(FighterState(self.fighter).alone().capacity(pool))
                found[name] = -1, size - self.fighter.resolved.spent.get(name, 0)
        return found

    @cached_property
    def back_after_fight(self) -> Mask:
        return np.array([stock.section == RETURNING for stock in self.stocks], dtype=bool)

    @cached_property
    def back_at_short_rest(self) -> Mask:
        return np.array(
            [self.fighter.compiled.is_back_at_short_rest(stock) for stock in self.stocks], dtype=bool
        )

    @cached_property
    def clashes(self) -> Mask:
        """For each two uses, whether one of them rules the other out for the rest of the turn."""
        parts = [_parts(use) for use in self.uses]
        return np.array([[not mine.isdisjoint(theirs) for theirs in parts] for mine in parts])

    def group(self, uses: Iterable[Use]) -> UseGroup:
        places = np.array([self.uses.index(use) for use in uses], dtype=np.intp)
        return UseGroup(places, tuple(self.numbers[places].tolist()))

    def _in_turn(self) -> list[Use]:
        return [use for use in self.uses if use.takes not in ("hit", "rest")]

    @cached_property
    def strikes(self) -> UseGroup:
        """What it can aim at foes in its turn."""
        return self.group(use for use in self._in_turn() if use.move.entry.is_aimed_at_foes)

    @cached_property
    def attacks(self) -> UseGroup:
        """Those of them that take its action and deal damage."""
        strikes = (self.uses[place] for place in self.strikes.places)
        return self.group(use for use in strikes if use.takes == "action" and "damage" in use.move.formulas)

    @cached_property
    def areas(self) -> UseGroup:
        return self.group(use for use in self._in_turn() if use.move.entry.target == "foes")

    @cached_property
    def riders(self) -> UseGroup:
        return self.group(use for use in self.uses if use.takes == "hit")

    @cached_property
    def by_move(self) -> dict[CompiledMove, UseGroup]:
        moves = dict.fromkeys(use.move for use in self.uses)
        return {move: self.group(use for use in self.uses if use.move is move) for move in moves}

    @cached_property
    def first_uses(self) -> dict[CompiledMove, UseGroup]:
        """As `by_move`, without the repeats."""
        return {
            move: self.group(use for use in self.uses if use.move is move and not use.is_again)
            for move in self.by_move
        }

    @cached_property
    def move_places(self) -> Integers:
        """For each use, the place of its move in `by_move`."""
        moves = list(self.by_move)
        return np.array([moves.index(use.move) for use in self.uses])

    @cached_property
    def is_boost(self) -> Mask:
        """The uses that may make the rest of the same turn stronger."""
        is_friendly = np.array([not use.move.entry.is_aimed_at_foes for use in self.uses])
        return is_friendly & [bool(use.move.has_effects or use.move.condition) for use in self.uses]

    def _taking(self, *timings: str) -> Mask:
        return np.array([use.takes in timings for use in self.uses])

    @cached_property
    def is_free_boost(self) -> Mask:
        return self.is_boost & self._taking("nothing")

    @cached_property
    def is_rider(self) -> Mask:
        return self._taking("hit")

    @cached_property
    def is_in_turn(self) -> Mask:
        return self._taking("action", "bonus", "nothing")

    @cached_property
    def is_repeat(self) -> Mask:
        return np.array([use.is_again for use in self.uses])

    @cached_property
    def comes_back(self) -> Mask:
        return np.array([use.move.entry.returns is not None for use in self.uses])

    @cached_property
    def paid_strikes(self) -> UseGroup:
        """The strikes beside the plain attack and the repeats."""
        strikes = (self.uses[place] for place in self.strikes.places)
        return self.group(use for use in strikes if use.move.source and not use.is_again)

    @cached_property
    def repeats(self) -> dict[CompiledMove, tuple[Integers, Integers]]:
        """By move: the places of its repeats, and for each the number of the use that must have started it."""
        found = {}
        for move in self.by_move:
            repeats = [use for use in self.uses if use.move is move and use.is_again]
            starts = [self.tables.number_of_use(use._replace(is_again=False)) for use in repeats]
            found[move] = self.group(repeats).places, np.array(starts)
        return found

    @cached_property
    def subtle_moves(self) -> list[CompiledMove]:
        """Those that do more than deal damage at once."""
        return [
            move
            for move in self.by_move
            if move.is_lasting or move.condition or move.formulas.keys() & {"heal", "shield"}
        ]
