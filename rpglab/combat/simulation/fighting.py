"""One fight from its first round to its last, in all the runs of a field."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from rpglab.combat.simulation.acting import Act, Users, first_foe
from rpglab.combat.simulation.choosing import Turn
from rpglab.combat.simulation.field import ENEMIES, NOBODY, PARTY, Battlefield, are_running
from rpglab.combat.simulation.kits import RETURNING, Kit
from rpglab.combat.simulation.tables import Pairs
from rpglab.combat.solvers import BOTH_FALL, LOSE, STALLED, UNRESOLVED, WIN
from rpglab.engine import Use
from rpglab.formula.values import Integers, Mask


class Fight:
    """Steps through the places in the order of turns. At each, whoever stands there acts, in all fights at once."""

    def __init__(self, field: Battlefield) -> None:
        self.field = field
        self.tables = field.tables
        # Fighters who can act together: those of one side who have the same kit, or no choice and the same aim.
        teams: dict[object, list[int]] = defaultdict(list)
        for place, entrant in enumerate(field.entrants):
            kit = entrant.kit
            teams[entrant.combatant.is_in_party, kit.conduct.aim if kit.is_plain else kit].append(place)
        self._kits = [field.entrants[places[0]].kit for places in teams.values()]
        self._team_of = np.zeros(field.width, dtype=np.int16)
        for team, places in enumerate(teams.values()):
            self._team_of[places] = team
        conditions = self.tables.compiled.spec.conditions.values()
        self._has_stuns = any(condition.stuns for condition in conditions)
        everyone = np.arange(field.count * field.width).reshape(field.count, field.width)
        self._tie_breaks = field.luck(everyone, "order")

    def _order(self, fights: Integers) -> Integers:
        """For each place in the order of turns, a row with who stands there in each of the fights."""
        field = self.field
        if not field.fights.initiative:
            return self._tie_breaks[fights].argsort(axis=1).T.copy()
        places = (fights * field.width + place for place in range(field.width))
        totals = np.column_stack(
            [
                self.tables.initiative(field.state.take(cells), field.luck(cells, "initiative"))
                for cells in places
            ]
        )
        # A tie-break is made smaller than any gap between two totals, so that one sort does for both.
        gap = self.tables.least_initiative_gap()
        keys = self._tie_breaks.take(fights, axis=0) * (gap / 2) - totals
        return keys.argsort(axis=1).T.copy()

    def _pay_tolls(self, cells: Integers, slot: int) -> None:
        field = self.field
        has_toll = self.tables.tolls_held(field.state[cells])
        for place in np.flatnonzero(has_toll.any(axis=0)).tolist():
            toll = self.tables.tolls[place]
            holders = cells[has_toll[:, place] & (field.health[cells] > 0)]
            if len(holders):
                givers = np.full(len(holders), NOBODY)
                if toll.source in self.tables.marks:
                    mark = self.tables.marks.index(toll.source)
                    givers = np.where(field.timer[holders, mark] > 0, field.giver[holders, mark], NOBODY)
                act = Act(field, toll, (slot, "toll", place))
                act.take_toll(Users.of(holders, self.tables.number_of_use(Use(toll))), givers)

    def _bring_back(self, kit: Kit, cells: Integers) -> None:
        """Rolls for the spent moves that come back on a roll."""
        field = self.field
        for place, stock in enumerate(kit.stocks):
            waiting = cells[field.stock[cells, place] < 1] if stock.section == RETURNING else ()
            if len(waiting):
                move = field.fights.moves[stock.id]
                uses = np.full(len(waiting), kit.first_uses[move].numbers[0])
                chance = self.tables.figure(move, uses, "returns", field.pairs(waiting, waiting))
                field.stock[waiting, place] = field.luck(waiting, "returns", place) * 100 < chance

    def _take_turn(self, kit: Kit, cells: Integers, slot: int) -> None:
        field = self.field
        field.run_timers(cells)
        able = cells
        if self.tables.tolls:
            self._pay_tolls(cells, slot)
            able = able[field.health[able] > 0]
        if len(able):
            self._bring_back(kit, able)
        if self._has_stuns and len(able):
            is_stunned = self.tables.are_stunned(field.state[able])
            field.tell(able[is_stunned], "", able, lambda: "loses the turn")
            able = able[~is_stunned]
        if len(able) and kit.is_plain:
            act = Act(field, kit.uses[0].move, (slot, 0), kit.conduct.aim)
            field.credit(act.move, "uses", able)
            act.strike(Users.of(able, kit.numbers[0]), first_foe(field, able, kit.conduct.aim, slot))
        elif len(able):
            Turn(field, kit, able, slot).play()
        field.run_timers(cells)
        field.roll_escapes(cells)

    def _play_round(self, fights: Integers, order: Integers) -> None:
        field = self.field
        starts = fights * field.width
        for slot, who in enumerate(order):
            cells = starts + who
            goes_on = (np.minimum(*field.standing) > 0).take(fights)
            is_acting = goes_on & (field.health.take(cells) > 0)
            teams = self._team_of.take(who)
            for team, kit in enumerate(self._kits):
                acting = cells.compress(is_acting & (teams == team))
                if len(acting):
                    self._take_turn(kit, acting, slot)

    def _would_linger(self, uses: tuple[int, ...], pairs: Pairs) -> Mask:
        """For each pair and use, whether a move with no damage of its own may put on a condition that has some."""
        tables = self.tables
        would = np.zeros((len(pairs.foe), len(uses)), dtype=bool)
        for place, use in enumerate(uses):
            move = tables.uses[use].move
            if move.condition and self.field.fights.toll_of(move) and "damage" not in move.formulas:
                marked = tables.with_mark(pairs.foe, tables.marks.index(move.condition))
                may_take_hold = tables.figures((use,), "chance", pairs)[:, 0] > 0
                would[:, place] = may_take_hold & (tables.toll_taken(marked) > 0)
        return would

    def _can_hurt(self, place: int, fights: Integers) -> Mask:
        """Whether the fighter at a place can, or will be able to, hurt some foe who stands."""
        field = self.field
        kit = field.entrants[place].kit
        cells = fights * field.width + place
        foes = field.around(cells, 1 - field.side_of(cells))
        users = np.repeat(cells, foes.shape[1])
        pairs = field.pairs(users, foes.ravel())
        can_hurt: Mask = (self.tables.steady_damage(pairs.own, pairs.foe) > 0) & kit.may_attack
        if not kit.is_plain:
            paid = kit.paid_strikes
            is_at_hand = field.can_afford(kit, users)[:, paid.places] | kit.comes_back[paid.places]
            if len(paid.places):
                is_harmful = self.tables.figures(paid.numbers, "damage", pairs) > 0
                is_harmful |= self._would_linger(paid.numbers, pairs)
                can_hurt |= (is_harmful & is_at_hand).any(axis=1)
        can_hurt = np.any(can_hurt.reshape(foes.shape) & (field.health[foes] > 0), axis=1)
        return (can_hurt | (self.tables.toll_taken(field.state[cells]) > 0)) & (field.health[cells] > 0)

    def _stalled(self, fights: Integers) -> Integers:
        """Of some fights in which a round has changed nothing, those in which nobody can ever be hurt."""
        field = self.field
        timers = field.timer.reshape(field.count, -1).take(fights, axis=0)
        fights = fights[~are_running(timers).any(axis=1)]
        for place in range(field.width):
            if len(fights):
                fights = fights[~self._can_hurt(place, fights)]
        return fights

    def play(self, max_rounds: int) -> tuple[Integers, Integers]:
        """How each fight ends, and in which round."""
        field = self.field
        endings = np.full(field.count, UNRESOLVED)
        lengths = np.zeros(field.count, dtype=np.intp)
        fights = np.arange(field.count)
        order = None
        vigour = np.full(field.count, np.nan)
        while True:
            party_is_down, enemies_are_down = (
                field.standing[side].take(fights) == 0 for side in (PARTY, ENEMIES)
            )
            endings[fights[enemies_are_down]] = WIN
            endings[fights[party_is_down]] = np.where(enemies_are_down[party_is_down], BOTH_FALL, LOSE)
            earlier_vigour, vigour = vigour, field.vigour()
            is_quiet = (vigour == earlier_vigour) & (endings == UNRESOLVED)
            endings[self._stalled(np.flatnonzero(is_quiet))] = STALLED
            lengths[fights] = field.round
            goes_on = endings[fights] == UNRESOLVED
            fights = fights[goes_on]
            if not len(fights) or field.round == max_rounds:
                return endings, lengths
            field.round += 1
            if field.fights.contest:
                field.state_at_round_start = field.state.copy()
            if order is None or field.fights.entry.initiative_each_round:
                order = self._order(fights)
            else:
                order = order.compress(goes_on, axis=1)
            self._play_round(fights, order)
