"""What happens to a party between its fights."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import partial

import numpy as np

from rpglab.combat.fighters import FighterState
from rpglab.combat.simulation.acting import Act, Users
from rpglab.combat.simulation.field import Battlefield
from rpglab.combat.simulation.kits import Kit
from rpglab.combat.simulation.weighing import in_order
from rpglab.combat.wording import move_name
from rpglab.engine import CompiledMove, EntityId
from rpglab.formula.functions import TOLERANCE
from rpglab.formula.values import Integers
from rpglab.text import brief

# A move that heals for nothing would otherwise be used without end on someone whom it heals next to nothing.
_MOST_USES_AT_A_REST = 200


def _each_fighter(field: Battlefield) -> Iterator[tuple[Kit, Integers]]:
    for place, entrant in enumerate(field.entrants):
        yield entrant.kit, np.arange(field.count) * field.width + place


def _rest_moves(kit: Kit) -> list[CompiledMove]:
    return [move for move in kit.by_move if move.entry.takes == "rest"]


def _use_once(field: Battlefield, kit: Kit, move: CompiledMove, cells: Integers, nth: int) -> Integers:
    """Uses a move, in its cheapest way, where it can be used and is of use. It gives back those who did."""
    uses = kit.by_move[move]
    allies = field.around(cells, field.side_of(cells))
    is_candidate = (field.health[allies] > 0) | move.entry.revives
    if move.entry.target not in ("ally", "allies"):
        is_candidate &= allies == cells[:, None]
    missing = field.whole_health[allies] - field.health[allies]
    ranks = -missing if "heal" in move.formulas else allies != cells[:, None]
    targets, are_open = in_order(allies, np.where(is_candidate, ranks, np.inf))
    first = targets[:, 0]
    pairs = field.pairs(cells, first)
    heal = field.tables.figures(uses.numbers, "heal", pairs)
    is_usable = field.can_afford(kit, cells)[:, uses.places] & ~np.isnan(heal) & are_open[:, :1]
    if "heal" in move.formulas:  # Nobody spends on healing of which more than half would be wasted.
        is_usable &= (heal > 0) & (2 * (field.whole_health[first] - field.health[first])[:, None] >= heal)
    rows = is_usable.any(axis=1) & ((field.health[cells] > 0) | (move.entry.revives & (first == cells)))
    if rows.any():
        places = uses.places[is_usable[rows].argmax(axis=1)]
        users = Users.of(cells[rows], kit.numbers[places])
        act = Act(field, move, ("rest", str(move.source), nth))
        field.pay(kit, users.cells, places)
        act.start(users, first[rows])
        act.on_each(users, targets[rows], are_open[rows])
    return cells[rows]


def _use_while_of_use(field: Battlefield, kit: Kit, move: CompiledMove, cells: Integers) -> None:
    for nth in range(_MOST_USES_AT_A_REST):
        if not len(cells):
            return
        cells = _use_once(field, kit, move, cells, nth)


def _buy_back(field: Battlefield, kit: Kit, move: CompiledMove, cells: Integers) -> None:
    """Buys the dearest points first, since those are the best. One use of the ability covers all of it."""
    assert move.source
    alone = FighterState(kit.fighter).alone()
    use = kit.uses[kit.by_move[move].places[0]]
    cost = {kit.stocks.index(stock): float(amount) for stock, amount in alone.cost(use).items()}
    own_uses = kit.stocks.index(move.source) if move.source in kit.stocks else None
    may_buy = (field.health[cells] > 0) & bool(alone.figure(use, "when"))
    if own_uses is not None:
        may_buy &= field.stock[cells, own_uses] >= cost.pop(own_uses)
    has_bought = np.zeros(len(cells), dtype=bool)
    prices = {pool: float(alone.mean(price)) for pool, price in move.buys.items()}
    for pool in sorted(prices, key=prices.__getitem__, reverse=True):
        place = kit.stocks.index(EntityId("stats", pool))
        points = (kit.sizes[place] - field.stock[cells, place]) * may_buy
        for payer, amount in cost.items():
            if amount * prices[pool] > 0:
                points = np.minimum(
                    points, np.floor(field.stock[cells, payer] / (amount * prices[pool]) + TOLERANCE)
                )
        field.stock[cells, place] += points
        for payer, amount in cost.items():
            field.stock[cells, payer] -= points * amount * prices[pool]
        has_bought |= points > 0
        words = f"regains {brief(points[0])} of {kit.fighter.compiled.names.of('stats', pool)}"
        field.tell(cells[points > 0], move_name(kit.fighter.compiled, move), cells, partial(str, words))
    field.credit(move, "uses", cells[has_bought])
    if own_uses is not None:
        field.stock[cells, own_uses] -= has_bought


def make_ready(field: Battlefield, sides: Container[int]) -> None:
    """Uses the moves that are made ready for the first fight after a long rest, and then hold until the next."""
    for kit, cells in _each_fighter(field):
        for move in _rest_moves(kit) if field.side_of(cells) in sides else ():
            mark = move.condition or (move.source if move.has_effects else None)
            if mark and "heal" not in move.formulas:
                unready = cells[field.timer[cells, field.tables.marks.index(mark)] == 0]
                if len(unready):
                    _use_once(field, kit, move, unready, 0)


def after_fight(field: Battlefield) -> None:
    field.end_passing_marks(np.arange(len(field.health)))
    for kit, cells in _each_fighter(field):
        field.stock[np.ix_(cells, np.flatnonzero(kit.back_after_fight))] = 1


def short_rest(field: Battlefield) -> None:
    for kit, cells in _each_fighter(field):
        places = np.flatnonzero(kit.back_at_short_rest)
        field.stock[np.ix_(cells, places)] = kit.sizes[places]
        health = kit.fighter.health_stat
        if health and kit.fighter.compiled.is_back_at_short_rest(EntityId("stats", health)):
            is_standing = field.health[cells] > 0
            field.heal(cells, field.whole_health[cells] * is_standing)
    for kit, everyone in _each_fighter(field):
        for move in _rest_moves(kit):
            if "heal" in move.formulas:
                _use_while_of_use(field, kit, move, everyone)
    for kit, cells in _each_fighter(field):
        for move in _rest_moves(kit):
            if move.buys:
                _buy_back(field, kit, move, cells)


def long_rest(field: Battlefield) -> None:
    field.end_marks(np.arange(len(field.health)), field.timer > 0)
    for kit, cells in _each_fighter(field):
        field.stock[cells, : len(kit.stocks)] = kit.sizes
        field.heal(cells, field.whole_health[cells])
