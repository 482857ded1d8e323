"""A turn of the fighters who have moves to choose from."""

from __future__ import annotations

from functools import partial

import numpy as np

from rpglab.combat.simulation.acting import Act, Users
from rpglab.combat.simulation.field import Battlefield
from rpglab.combat.simulation.kits import Kit
from rpglab.combat.simulation.weighing import Weighing
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers, Mask

_NONE = -1
# Healing that is called for comes before any damage, and a rank by tactics before either.
_URGENT = 1e15
_LAST_RESORT = -1e300
_WORTHLESS = 1e-9


def _best(scores: Numbers, allowed: Mask) -> Integers:
    """The place of each row's highest allowed score, or `_NONE`. Of several that are as high, the first."""
    places = np.where(allowed, scores, -np.inf).argmax(axis=1)
    return np.where(allowed[np.arange(len(places)), places], places, _NONE)


def _by_default(weighing: Weighing, scores: Numbers) -> Integers:
    """The use that is worth the most. But a boost that goes with it in the same turn is started first."""
    kit = weighing.kit
    pays = weighing.usable & (scores > _WORTHLESS)
    best = _best(scores, pays)
    if not (pays & kit.is_boost).any():
        return best
    is_calm = scores[np.arange(len(best)), best] < _URGENT
    beside = pays & ~kit.clashes[best] & is_calm[:, None]
    second = _best(scores, beside)
    free_boost = _best(scores, beside & kit.is_free_boost)
    best = np.where((second != _NONE) & kit.is_boost[second] & ~kit.is_boost[best], second, best)
    return np.where((free_boost != _NONE) & ~kit.is_boost[best], free_boost, best)


def _by_own_tactics(weighing: Weighing, scores: Numbers, purpose: tuple[object, ...]) -> Integers:
    kit, field = weighing.kit, weighing.field
    ranks = np.full(scores.shape, -np.inf)
    if not kit.conduct.is_blind:
        ranks[:, kit.by_move[kit.fighter.plain_attack.move].places] = _LAST_RESORT
    for place, (move, formula) in enumerate(kit.conduct.listed):
        if move not in kit.by_move:
            continue
        amount = field.tables.formula(formula, weighing.pairs) if formula else np.ones(len(scores))
        rank = np.full(len(scores), -float(place))
        if kit.conduct.is_weighted:
            # The highest of these falls to each move as often as its weight says.
            rank = np.log(1 - field.luck(weighing.cells, "weight", *purpose, place)) / np.maximum(
                amount, 1e-200
            )
        places = kit.by_move[move].places
        ranks[:, places] = np.maximum(ranks[:, places], np.where(amount > 0, rank, -np.inf)[:, None])
    is_wanted = (scores > _WORTHLESS) | weighing.is_new | kit.conduct.is_blind
    is_useful = weighing.usable & is_wanted & (ranks > -np.inf)
    top_rank = np.where(is_useful, ranks, -np.inf).max(axis=1, keepdims=True)
    return _best(scores, is_useful & (ranks == top_rank))


def _choose(weighing: Weighing, purpose: tuple[object, ...]) -> Integers:
    # Rounding lets the cheaper of two uses win where they differ only by a float's noise.
    scores = np.where(weighing.need > 0, _URGENT * (1 + weighing.need), weighing.worth).astype(np.float32)
    if weighing.kit.conduct.listed:
        return _by_own_tactics(weighing, scores.astype(float), purpose)
    return _by_default(weighing, scores)


class Turn:
    """The fighters go on choosing until none has anything left that is worth doing."""

    def __init__(self, field: Battlefield, kit: Kit, cells: Integers, slot: int) -> None:
        self.field = field
        self.kit = kit
        self.cells = cells
        self.slot = slot
        # By fighter and use: whether the turn still has room for it.
        self.has_room = np.ones((len(cells), len(kit.uses)), dtype=bool)

    def _use(self, weighing: Weighing, chosen: Integers, purpose: tuple[object, ...], critical: Mask) -> None:
        """Each fighter of a weighing uses what it has chosen."""
        field, kit = self.field, self.kit
        moves = list(kit.by_move)
        move_of = np.where(chosen == _NONE, _NONE, kit.move_places[chosen])
        for place in np.unique(move_of[chosen != _NONE]).tolist():
            move = moves[place]
            rows = np.flatnonzero(move_of == place)
            users = Users(weighing.cells[rows], kit.numbers[chosen[rows]], critical[rows])
            targets, are_open = weighing.targets_of(move, rows)
            self.has_room[self.cells.searchsorted(users.cells)] &= ~kit.clashes[chosen[rows]]
            after_hit = self._ride if move.source is None and len(kit.riders.places) else None
            act = Act(field, move, purpose, kit.conduct.aim, after_hit)
            is_first_use = ~kit.is_repeat[chosen[rows]]
            if is_first_use.any():
                if move.source:
                    field.pay(kit, users.cells, chosen[rows])
                act.start(users.only(is_first_use), targets[is_first_use, 0])
            act.on_each(users, targets, are_open)

    def _ride(self, cells: Integers, targets: Integers, are_critical: Mask, blow: tuple[object, ...]) -> None:
        """Adds riders to a hit, each at most once."""
        kit = self.kit
        is_unused = np.tile(kit.is_rider, (len(cells), 1))
        for step in range(len(kit.by_move)):
            free = is_unused & self.has_room[self.cells.searchsorted(cells)]
            can_ride = (free & self.field.can_afford(kit, cells)).any(axis=1) & (
                self.field.health[targets] > 0
            )
            if not can_ride.any():
                return
            cells, targets = cells[can_ride], targets[can_ride]
            are_critical, is_unused = are_critical[can_ride], is_unused[can_ride]
            foes = targets[:, None], np.ones((len(cells), 1), dtype=bool)
            weighing = Weighing(self.field, kit, cells, free[can_ride], foes)
            weighing.weigh(kit.riders)
            chosen = _choose(weighing, (*blow, step))
            self._use(weighing, chosen, (*blow, "rider", step), are_critical)
            is_unused &= (chosen != _NONE)[:, None] & (kit.move_places != kit.move_places[chosen][:, None])

    def play(self) -> None:
        field, kit = self.field, self.kit
        rows = np.arange(len(self.cells))
        weigh = partial(Weighing.of_turn, field, kit, turn=(self.slot,))
        for step in range(len(kit.by_move)):
            cells = self.cells[rows]
            weighing = weigh(cells, self.has_room[rows] & kit.is_in_turn)
            chosen = _choose(weighing, (self.slot, step))
            if not step:
                field.tell(cells[chosen == _NONE], "", cells, lambda: "can do nothing of use")
            self._use(weighing, chosen, (self.slot, step), np.zeros(len(rows), dtype=bool))
            may_go_on = (self.has_room[rows] & weighing.is_at_hand & kit.is_in_turn).any(axis=1)
            rows = rows[(chosen != _NONE) & may_go_on & (field.foes_left(cells) > 0)]
            if not len(rows):
                return
