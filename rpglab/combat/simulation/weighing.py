"""What each of a fighter's moves is worth at one moment, counted in damage. choosing.py decides by it.

A point of damage that is avoided counts as a point that is dealt.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from rpglab.combat.simulation.acting import foe_ranks
from rpglab.combat.simulation.field import Battlefield
from rpglab.combat.simulation.kits import Kit, UseGroup
from rpglab.combat.simulation.tables import Pairs
from rpglab.engine import CompiledMove, EntityId
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers, Mask

_TINY = 1e-9


def in_order(cells: Integers, ranks: Numbers) -> tuple[Integers, Mask]:
    """Each row of cells with the lowest rank first, and which of them have a finite one."""
    order = ranks.argsort(axis=1, kind="stable")
    rows = np.arange(len(cells))[:, None]
    return cells[rows, order], np.isfinite(ranks[rows, order])


def _known(figures: Numbers) -> Numbers:
    """Means with 0 where `when` has failed."""
    return np.fmax(figures, 0)


class Weighing:
    """For some fighters with one kit. These attributes go by fighter and use.

    Attributes:
        is_at_hand: It can be paid for, and nothing that is going on rules it out.
        usable: Besides that, its part of the turn is free, and its `when` holds.
        worth: The damage that it deals or saves, now and while it lasts.
        need: The health that it gives back, where healing is called for.
        is_new: It would start or heal something, whether or not that pays.
    """

    def __init__(
        self, field: Battlefield, kit: Kit, cells: Integers, free: Mask, foes: tuple[Integers, Mask]
    ) -> None:
        self.field = field
        self.tables = field.tables
        self.kit = kit
        self.cells = cells
        self.foes, self.foes_stand = foes
        self.first_foe = self.foes[:, 0]
        self.pairs = field.pairs(cells, self.first_foe)
        self.allies = field.around(cells, field.side_of(cells))
        self.is_at_hand = field.can_afford(kit, cells)
        self._bar_by_marks()
        self.usable = free & self.is_at_hand
        self.worth = np.zeros(free.shape)
        self.need = np.zeros(free.shape)
        self.is_new = np.zeros(free.shape, dtype=bool)
        # The part of an area move's worth that it deals to others than the first foe.
        self._on_further_foes = np.zeros(free.shape)
        self._helped: dict[CompiledMove, tuple[Integers, Mask]] = {}

    @classmethod
    def of_turn(
        cls, field: Battlefield, kit: Kit, cells: Integers, free: Mask, turn: tuple[object, ...]
    ) -> Weighing:
        weighing = cls(field, kit, cells, free, in_order(*foe_ranks(field, cells, kit.conduct.aim, *turn)))
        if kit.draws_blindly:
            weighing.find_usable()
        else:
            weighing.weigh(kit.strikes)
        return weighing

    def targets_of(self, move: CompiledMove, rows: Integers) -> tuple[Integers, Mask]:
        """For some of the fighters, a move's targets in order, and which of them are open to it."""
        targets, are_open = self._helped.get(move, (self.foes, self.foes_stand))
        return targets[rows], are_open[rows]

    def _timers(self, cells: Integers, mark: EntityId) -> Integers:
        return self.field.timer[cells, self.tables.marks.index(mark)]

    def _bar_by_marks(self) -> None:
        """A repeat needs its move to be going on. A move that is going on is not started again."""
        kit = self.kit
        for move, first_uses in kit.first_uses.items():
            if move.entry.sustained:
                self.is_at_hand[:, first_uses.places] &= ~self._are_sustaining[:, None]
            if move.source and move.is_lasting and (move.entry.again or "damage" not in move.formulas):
                is_going = self._timers(self.cells, move.source) > 0
                self.is_at_hand[:, first_uses.places] &= ~is_going[:, None]
                if move.entry.again:
                    started = self.field.started_with[self.cells, self.tables.marks.index(move.source)]
                    repeats, starts = kit.repeats[move]
                    self.is_at_hand[:, repeats] &= is_going[:, None] & (started[:, None] == starts)

    @cached_property
    def _are_sustaining(self) -> Mask:
        return self.field.are_sustaining(self.cells)

    # The fight as a whole.

    def _steady(self, own: Integers, foe: Integers) -> Numbers:
        own, foe = np.broadcast_arrays(own, foe)
        return self.tables.steady_damage(own.ravel(), foe.ravel()).reshape(own.shape)

    @cached_property
    def _allies_stand(self) -> Mask:
        return self.field.health[self.allies] > 0

    @cached_property
    def _side_damage(self) -> Numbers:
        """What the fighter's side deals in a round."""
        each = self._steady(self.field.state[self.allies], self.pairs.foe[:, None])
        return (each * self._allies_stand).sum(axis=1) + _TINY

    @cached_property
    def _foes_per_ally(self) -> Numbers:
        return self.foes_stand.sum(axis=1) / self._allies_stand.sum(axis=1)

    @cached_property
    def _rounds_to_go(self) -> Numbers:
        """How long the fight will take at the present pace, with this round."""
        field = self.field
        taken = (self._steady(field.state[self.foes], self.pairs.own[:, None]) * self.foes_stand).sum(axis=1)
        to_win = field.health[self.foes].sum(axis=1) / self._side_damage
        to_lose = field.health[self.allies].sum(axis=1) / (taken + _TINY)
        return np.minimum(to_win, to_lose).clip(1, 1000)

    def _rounds(self, uses: UseGroup, pairs: Pairs) -> Numbers:
        """For how many rounds each use will be of any good."""
        lasts = _known(self.tables.figures(uses.numbers, "lasts", pairs))
        return np.minimum(np.floor(lasts), self._rounds_to_go[:, None])

    def _gain_from(
        self, mark: EntityId, holder: Integers, opponent: Integers
    ) -> tuple[Numbers, Numbers, Numbers]:
        """By states: how much more the holder of a mark deals, takes from its opponent, and takes from the mark."""
        marked = self.tables.with_mark(holder.ravel(), self.tables.marks.index(mark)).reshape(holder.shape)
        toll = self.tables.toll_taken(marked.ravel()) - self.tables.toll_taken(holder.ravel())
        return (
            self._steady(marked, opponent) - self._steady(holder, opponent),
            self._steady(opponent, marked) - self._steady(opponent, holder),
            toll.reshape(holder.shape),
        )

    # The parts of a move's worth.

    def _riders_add(self, pairs: Pairs) -> Numbers:
        """What the plain attack gains from the riders that can be paid for, if each goes with every hit that it may."""
        added = np.zeros(len(self.cells))
        for move, uses in self.kit.by_move.items():
            if move.entry.takes == "hit" and "damage" in move.formulas:
                damage = _known(self.tables.figures(uses.numbers, "damage", pairs))
                hits, any_hit = self.tables.plain_hits(pairs).T
                each = (damage * self.is_at_hand[:, uses.places]).max(axis=1)
                added += each * (any_hit if move.entry.one_a_turn else hits)
        return added

    def _best_attack(self, pairs: Pairs, allowed: Mask) -> Numbers:
        attacks = self.kit.attacks
        damage = _known(self.tables.figures(attacks.numbers, "damage", pairs))
        damage += self._on_further_foes[:, attacks.places]
        damage[:, attacks.places == self.kit.plain_place] += self._riders_add(pairs)[:, None]
        return (damage * allowed[:, attacks.places]).max(axis=1)

    def _worth_on_self(self, move: CompiledMove, mark: EntityId, rounds: Numbers) -> Numbers:
        """A fighter knows what it would really strike with, and whether it has yet to strike in this turn."""
        marked = self.pairs._replace(own=self.tables.with_mark(self.pairs.own, self.tables.marks.index(mark)))
        taken = self._steady(marked.foe, marked.own) - self._steady(marked.foe, self.pairs.own)
        toll = self.tables.toll_taken(marked.own) - self.tables.toll_taken(self.pairs.own)
        later = self._best_attack(marked, self.is_at_hand) - self._best_attack(self.pairs, self.is_at_hand)
        later_rounds = (rounds - 1).clip(0)
        price_each_round = taken * self._foes_per_ally + toll
        worth = later[:, None] * later_rounds - price_each_round[:, None] * rounds
        if move.entry.takes != "action":
            now = self._best_attack(marked, self.usable) - self._best_attack(self.pairs, self.usable)
            worth += now[:, None]
        return worth

    def _reached(self, move: CompiledMove, uses: UseGroup, pairs: Pairs, are_open: Mask) -> Mask:
        """By fighter, use and target."""
        reach = (
            _known(self.tables.figures(uses.numbers, "reach", pairs))
            if move.entry.is_area
            else np.ones((1, 1))
        )
        return are_open[:, None, :] & (np.arange(1, are_open.shape[1] + 1) <= reach[:, :, None])

    def _weigh_condition_on_foes(self, move: CompiledMove, uses: UseGroup) -> None:
        assert move.condition
        is_new = self._timers(self.foes, move.condition) == 0
        count = (self._reached(move, uses, self.pairs, self.foes_stand) & is_new[:, None, :]).sum(axis=2)
        dealt, taken, toll = self._gain_from(move.condition, self.pairs.foe, self.pairs.own)
        each_round = toll - dealt + taken * self._allies_stand.sum(axis=1)
        stays_for = 100 / (_known(self.tables.figures(uses.numbers, "escape", self.pairs)) + _TINY)
        lives_for = self.field.health[self.first_foe] / self._side_damage
        rounds = np.minimum(np.minimum(self._rounds(uses, self.pairs), stays_for), lives_for[:, None])
        chance = np.minimum(_known(self.tables.figures(uses.numbers, "chance", self.pairs)) / 100, 1)
        if "damage" in move.formulas:  # A move that can only miss puts nothing on its target.
            chance = chance * (self.worth[:, uses.places] > 0)
        self.worth[:, uses.places] += chance * rounds * count * each_round[:, None]
        self.is_new[:, uses.places] |= (count > 0) & (chance > 0)

    def _weigh_repeats(self, move: CompiledMove, uses: UseGroup) -> None:
        """A repeat that takes the action is worth only what it deals beyond the attack that it replaces."""
        each = self.worth[:, uses.places]
        if move.entry.again == "action":
            each = (each - self._steady(self.pairs.own, self.pairs.foe)[:, None]).clip(0)
        self.worth[:, uses.places] += each * (self._rounds(uses, self.pairs) - 1).clip(0)

    def _candidates(self, move: CompiledMove) -> Mask:
        """The allies whom a move can help."""
        if move.entry.target not in ("ally", "allies"):
            return self.allies == self.cells[:, None]
        return self._allies_stand | move.entry.revives

    def _gains_of_allies(self, move: CompiledMove, uses: UseGroup) -> Numbers:
        """What a move's condition is worth on each ally, over the time that it will last."""
        assert move.condition
        rounds = self._rounds(uses, self.field.pairs(self.cells, self.cells)).max(axis=1, keepdims=True)
        gains = np.zeros(self.allies.shape)
        if move.entry.target != "self":
            dealt, taken, toll = self._gain_from(
                move.condition, self.field.state[self.allies], self.pairs.foe[:, None]
            )
            gains = (dealt - taken * self._foes_per_ally[:, None] - toll) * rounds
        return np.where(
            self.allies == self.cells[:, None], self._worth_on_self(move, move.condition, rounds), gains
        )

    def _weigh_help(self, move: CompiledMove, uses: UseGroup) -> None:
        field = self.field
        shares = field.health[self.allies] / np.maximum(field.whole_health[self.allies], _TINY)
        candidates = self._candidates(move)
        ranks, gains = shares, None
        if move.condition and not move.entry.is_aimed_at_foes and "heal" not in move.formulas:
            candidates = candidates & (self._timers(self.allies, move.condition) == 0)
            gains = self._gains_of_allies(move, uses)
            ranks = -gains
        ranks = np.where(candidates, ranks, np.inf)
        helped, are_open = in_order(self.allies, ranks)
        pairs = self.pairs
        if not move.entry.is_aimed_at_foes:
            self._helped[move] = helped, are_open
            pairs = field.pairs(self.cells, helped[:, 0])
            is_allowed = self.tables.figures(uses.numbers, "when", pairs) == 1
            self.usable[:, uses.places] &= is_allowed & are_open[:, :1]
        reached = self._reached(move, uses, pairs, are_open)

        if "heal" in move.formulas:
            missing = field.whole_health[helped] - field.health[helped]
            heal = _known(self.tables.figures(uses.numbers, "heal", pairs))
            healed = (np.minimum(heal[:, :, None], missing[:, None, :]) * reached).sum(axis=2)
            is_called_for = ranks.min(axis=1) * 100 < self.kit.conduct.heal_below
            self.need[:, uses.places] = healed * is_called_for[:, None]
            self.is_new[:, uses.places] |= (healed > 0) & self.kit.conduct.has_own_condition(move)
        if "shield" in move.formulas:
            shield = _known(self.tables.figures(uses.numbers, "shield", pairs))
            added = ((shield[:, :, None] - field.shield[helped][:, None, :]).clip(0) * reached).sum(axis=2)
            self.is_new[:, uses.places] |= added > 0
            # A shield that is still up is worth topping up only by what it will be made to stop.
            threat = self._steady(self.pairs.foe, self.pairs.own) * self._foes_per_ally * self._rounds_to_go
            self.worth[:, uses.places] += np.minimum(added, threat[:, None] * reached.sum(axis=2))
        if gains is not None:
            chance = np.minimum(_known(self.tables.figures(uses.numbers, "chance", pairs)) / 100, 1)
            best_first = -np.where(are_open, np.sort(ranks, axis=1), 0)
            self.worth[:, uses.places] += chance * (best_first[:, None, :] * reached).sum(axis=2)
            self.is_new[:, uses.places] |= reached.any(axis=2)

    def _weigh_areas(self) -> None:
        areas = self.kit.areas
        if not self.usable[:, areas.places].any():
            return
        reach = _known(self.tables.figures(areas.numbers, "reach", self.pairs))
        further = np.zeros(reach.shape)
        for nth in range(1, int(min(reach.max(), self.foes_stand.sum(axis=1).max()))):
            damage = self.tables.figures(
                areas.numbers, "damage", self.field.pairs(self.cells, self.foes[:, nth])
            )
            further += _known(damage) * ((nth + 1 <= reach) & self.foes_stand[:, nth, None])
        self._on_further_foes[:, areas.places] = further
        on_first_foe = np.where(reach >= 1, self.worth[:, areas.places], 0)
        self.worth[:, areas.places] = on_first_foe + further

    def _is_nobody_to_heal(self, move: CompiledMove) -> bool:
        """A quick look, which spares most turns the weighing of most healing."""
        is_only_healing = not (
            move.condition or move.has_effects or move.formulas.keys() & {"damage", "shield"}
        )
        if not is_only_healing or self.kit.conduct.has_own_condition(move):
            return False
        threshold = self.kit.conduct.heal_below / 100 * self.field.whole_health[self.allies]
        is_low = self.field.health[self.allies] < threshold + _TINY
        return not (is_low & self._candidates(move)).any()

    def find_usable(self) -> None:
        """For a fighter who does not care what its moves are worth. It only needs targets for them."""
        strikes = self.kit.strikes
        self.usable[:, strikes.places] &= self.tables.figures(strikes.numbers, "when", self.pairs) == 1
        for move, uses in self.kit.by_move.items():
            is_in_turn = self.usable[:, uses.places].any()
            if is_in_turn and not move.entry.is_aimed_at_foes:
                self._weigh_help(move, uses)

    def weigh(self, aimed_at_foes: UseGroup) -> None:
        """Fills in the attributes, given those of the free uses that are aimed at foes."""
        kit = self.kit
        if self.usable[:, aimed_at_foes.places].any():
            damage = self.tables.figures(aimed_at_foes.numbers, "damage", self.pairs)
            self.usable[:, aimed_at_foes.places] &= ~np.isnan(damage)
            self.worth[:, aimed_at_foes.places] = _known(damage)
            self._weigh_areas()
            if len(kit.riders.places) and self.usable[:, kit.plain_place].any():
                self.worth[:, kit.plain_place] += self._riders_add(self.pairs)
        is_ever_usable = self.usable.any(axis=0)
        for move in kit.subtle_moves:
            uses = kit.by_move[move] if "heal" in move.formulas else kit.first_uses[move]
            if not is_ever_usable[uses.places].any():
                continue
            if move.entry.again and move.entry.is_aimed_at_foes:
                self._weigh_repeats(move, kit.first_uses[move])
            if move.condition and move.entry.is_aimed_at_foes:
                self._weigh_condition_on_foes(move, uses)
            is_help = not move.entry.is_aimed_at_foes or move.formulas.keys() & {"heal", "shield"}
            if is_help and not self._is_nobody_to_heal(move):
                self._weigh_help(move, uses)
            if move.has_effects and move.source and self.usable[:, uses.places].any():
                is_off = self._timers(self.cells, move.source) == 0
                pairs = (
                    self.pairs if move.entry.is_aimed_at_foes else self.field.pairs(self.cells, self.cells)
                )
                worth = self._worth_on_self(move, move.source, self._rounds(uses, pairs))
                self.worth[:, uses.places] += worth * is_off[:, None]
                self.is_new[:, uses.places] |= is_off[:, None]
