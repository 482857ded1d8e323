"""The state of many fights between the same fighters, and the few ways in which it changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rpglab.combat.fighters import FighterState
from rpglab.combat.simulation import draws
from rpglab.combat.simulation.kits import Kit
from rpglab.combat.simulation.ledger import Combatant, Ledger, StoryLine
from rpglab.combat.simulation.lookups import Moment
from rpglab.combat.simulation.tables import Pairs, Tables
from rpglab.engine import FOE, FOES_LEFT, HEALTH_LEFT, ROUND_NUMBER, SHIELD_LEFT, CompiledMove
from rpglab.formula.functions import TOLERANCE, Numbers
from rpglab.formula.values import Integers, Mask

PARTY, ENEMIES = 0, 1
NOBODY = -1
# The timer of a mark that is made ready at a long rest, and holds until the next.
ALL_DAY = 2**30


def are_running(timers: Integers) -> Mask:
    """The marks that are on, and will run out."""
    return (timers > 0) & (timers < ALL_DAY)


class Entrant(NamedTuple):
    """One fighter of a stage."""

    name: str
    combatant: Combatant
    kit: Kit
    whole_health: float


class Battlefield:
    """Every array here has an entry for each cell: fight by fight, and in each the party and then its enemies.

    A call takes at most one cell from each fight. A mark's timer counts halves of its holder's turns, since it runs
    down at both the start and the end of one. So a stun of one round costs a foe its next turn, and a fighter's own
    boost of one round holds until its next turn starts.
    """

    def __init__(
        self, title: str, entrants: Sequence[Entrant], tables: Tables, ledger: Ledger, keys: Integers
    ) -> None:
        self.title = title
        self.entrants = entrants
        self.tables = tables
        self.ledger = ledger
        self.fights = tables.compiled.fights
        self._keys = keys
        self.width = len(entrants)
        self.count = len(keys) // self.width
        party_size = sum(entrant.combatant.is_in_party for entrant in entrants)
        # The places of each side's fighters.
        self.sides = (np.arange(party_size), np.arange(party_size, self.width))
        self.round = 0
        # For each cell: its fight, its place in that, and that fight's first cell. Dividing takes longer than looking.
        self.fight_of: Integers = np.repeat(np.arange(self.count), self.width)
        self.place_of = np.tile(np.arange(self.width), self.count)
        self.first_cells: Integers = self.fight_of * self.width

        fighters = [entrant.kit.fighter for entrant in entrants]
        self.whole_health = self._for_each([entrant.whole_health for entrant in entrants])
        self.health = np.maximum(
            self.whole_health - self._for_each([each.health_gone for each in fighters]), 0
        )
        self.shield = self._for_each([float(each.shield) for each in fighters])
        self.has_fallen = self.health <= 0
        self.state = self._for_each([tables.number_of_state(FighterState(each)) for each in fighters])
        self.state_at_round_start = self.state
        self.stock = np.zeros((len(keys), max(len(entrant.kit.stocks) for entrant in entrants)))
        for place, entrant in enumerate(entrants):
            self.stock[place :: self.width, : len(entrant.kit.stocks)] = entrant.kit.stocks_at_start

        # By cell and mark: the timer; the place of whoever put it there; whether they sustain it; and with what use.
        by_mark = (len(keys), len(tables.marks))
        self.timer = np.zeros(by_mark, dtype=np.int32)
        self.giver = np.full(by_mark, NOBODY, dtype=np.int16)
        self.is_sustained = np.zeros(by_mark, dtype=bool)
        self.started_with = np.zeros(by_mark, dtype=np.int16)
        # For each mark that can be shaken off, the chance of that by cell.
        self._escapes: dict[int, Numbers] = {}
        # False only for those who certainly sustain nothing.
        self._may_sustain = np.zeros(len(keys), dtype=bool)
        self.has_shields = bool(self.shield.any())
        # By side and fight, how many stand.
        self.standing: Integers = np.zeros((2, self.count), dtype=np.intp)
        self.count_standing()

    def _for_each(self, values: Sequence[float]) -> Numbers:
        return np.tile(values, self.count)

    def count_standing(self) -> None:
        is_up = self.health.reshape(self.count, self.width) > 0
        for side, places in enumerate(self.sides):
            self.standing[side] = sum(is_up[:, place] for place in places)

    # Looking.

    def vigour(self) -> Numbers:
        """By fight, all health and shields together. While that changes, a fight is getting somewhere."""
        each = self.health + self.shield if self.has_shields else self.health
        return each.reshape(self.count, self.width) @ np.ones(self.width)

    def side_of(self, cells: Integers) -> int:
        """That of some cells which are all on one side."""
        return int(int(cells[0]) % self.width >= len(self.sides[PARTY]))

    def around(self, cells: Integers, side: int) -> Integers:
        """For each cell, a row with the cells of one side in its fight."""
        return self.first_cells.take(cells)[:, None] + self.sides[side]

    def foes_left(self, cells: Integers) -> Integers:
        return self.standing[1 - self.side_of(cells)].take(self.fight_of.take(cells))

    def luck(self, cells: Integers, *purpose: object) -> Numbers:
        return draws.uniform(self._keys.take(cells), (self.round, *purpose))

    def _moment(self, cells: Integers, targets: Integers) -> Moment:
        return {
            HEALTH_LEFT: self.health[cells],
            SHIELD_LEFT: self.shield[cells],
            FOE + HEALTH_LEFT: self.health[targets],
            FOE + SHIELD_LEFT: self.shield[targets],
            FOES_LEFT: self.foes_left(cells).astype(float),
            ROUND_NUMBER: np.full(len(cells), float(max(self.round, 1))),
            **{name: self._left_of(pool, cells) for name, pool in self.fights.pools_left.items()},
        }

    def _left_of(self, pool: str, cells: Integers) -> Numbers:
        by_entrant = np.array([entrant.kit.pools[pool] for entrant in self.entrants])
        places, untouched = by_entrant[self.place_of[cells]].T
        is_spent_from = places >= 0
        untouched[is_spent_from] = self.stock[cells[is_spent_from], places[is_spent_from].astype(np.intp)]
        return untouched

    def pairs(self, cells: Integers, targets: Integers) -> Pairs:
        return Pairs(self.state.take(cells), self.state.take(targets), partial(self._moment, cells, targets))

    def stocks_of(self, kit: Kit, cells: Integers) -> Numbers:
        """What each can spend. Nobody pays with the last of its health."""
        stocks = self.stock[cells]
        if kit.health_place is not None:
            stocks[:, kit.health_place] = self.health[cells] - 1e-6
        return stocks

    def can_afford(self, kit: Kit, cells: Integers) -> Mask:
        """By cell and use."""
        affordable = np.ones((len(cells), len(kit.uses)), dtype=bool)
        if kit.stocks:
            stocks = self.stocks_of(kit, cells).clip(0) + TOLERANCE
            prices = kit.prices(self.state.take(cells))
            for payer in range(kit.payers.shape[1]):
                affordable &= stocks.take(kit.payers[:, payer], axis=1) >= prices[:, :, payer]
        return affordable

    def _sustained_by(self, cells: Integers) -> tuple[Integers, Mask]:
        """All the cells of each one's fight, and by mark whether that one sustains it there."""
        who = cells % self.width
        everyone = (cells - who)[:, None] + np.arange(self.width)
        return everyone, self.is_sustained[everyone] & (self.giver[everyone] == who[:, None, None])

    def are_sustaining(self, cells: Integers) -> Mask:
        unsure = cells[self._may_sustain[cells]]
        if len(unsure):
            self._may_sustain[unsure] = self._sustained_by(unsure)[1].reshape(len(unsure), -1).any(axis=1)
        return self._may_sustain[cells]

    # Changing.

    def pay(self, kit: Kit, cells: Integers, places: Integers) -> None:
        """Takes what a use costs from each cell. `places` are those of the uses in the kit."""
        if not kit.stocks:
            return
        prices = kit.prices(self.state.take(cells))[np.arange(len(cells)), places]
        for payer in range(kit.payers.shape[1]):
            stocks = kit.payers[places, payer]
            amounts = prices[:, payer]
            self.stock[cells, stocks] -= amounts
            if kit.health_place is not None:
                self._set_health(cells, self.health[cells] - amounts * (stocks == kit.health_place))

    def _set_health(self, cells: Integers, health: Numbers) -> None:
        self.health[cells] = health
        if self.fights.wound:
            wounds = np.floor(self.whole_health[cells] - health + TOLERANCE).astype(np.intp)
            self.state[cells] = self.tables.with_wounds(self.state[cells], wounds)

    def hurt(
        self, cells: Integers, damage: Numbers, *, pierces: bool, purpose: tuple[object, ...]
    ) -> Numbers:
        """Gives back what each really loses, of its shield and its health. All of them are standing."""
        before = self.health.take(cells)
        after = before - damage
        if self.has_shields and not pierces:
            absorbed = np.minimum(self.shield[cells], damage)
            self.shield[cells] -= absorbed
            before, after = before + absorbed, after + absorbed
        # Blows that add up to just the health may fall short by a hair.
        (felled,) = (after <= TOLERANCE).nonzero()
        after[felled] = 0
        self._set_health(cells, after)
        if len(felled):
            self._fall(cells.take(felled))
        if self.fights.concentration and self.tables.marks:
            self._test_concentration(cells, damage, purpose)
        return before - after

    def _test_concentration(self, cells: Integers, damage: Numbers, purpose: tuple[object, ...]) -> None:
        is_tested = self._may_sustain[cells] & (damage > 0)
        if is_tested.any():
            cells = cells[is_tested]
            chances = self.tables.keeps_concentration(self.state[cells], damage[is_tested])
            self.stop_sustaining(cells[self.luck(cells, "concentration", *purpose) >= chances])

    def _fall(self, cells: Integers) -> None:
        self.has_fallen[cells] = True
        self.standing[self.side_of(cells)][self.fight_of.take(cells)] -= 1
        if self.tables.marks:
            self.stop_sustaining(cells)
            self.end_passing_marks(cells)

    def heal(self, cells: Integers, amounts: Numbers) -> Numbers:
        """Gives back what each really gains."""
        before = self.health[cells]
        after = np.minimum(before + amounts, self.whole_health[cells])
        self._set_health(cells, after)
        self.standing[self.side_of(cells), cells[(before <= 0) & (after > 0)] // self.width] += 1
        return after - before

    def give_shield(self, cells: Integers, amounts: Numbers) -> None:
        self.has_shields = True
        self.shield[cells] = np.maximum(self.shield[cells], amounts)

    def put_mark(
        self,
        cells: Integers,
        mark: int,
        timers: Integers,
        givers: Integers,
        uses: Integers,
        *,
        is_sustained: bool,
        escapes: Numbers | None,
    ) -> None:
        """A mark that is there already stays as it is, unless the new one lasts longer."""
        is_longer = timers > self.timer[cells, mark]
        cells, givers = cells[is_longer], givers[is_longer]
        if not len(cells):
            return
        self.timer[cells, mark] = timers[is_longer]
        self.giver[cells, mark] = givers % self.width
        self.is_sustained[cells, mark] = is_sustained
        self.started_with[cells, mark] = uses[is_longer]
        if escapes is not None or mark in self._escapes:
            chances = self._escapes.setdefault(mark, np.zeros(len(self.health)))
            chances[cells] = 0 if escapes is None else escapes[is_longer]
        self._may_sustain[givers] |= is_sustained
        self.state[cells] = self.tables.with_mark(self.state[cells], mark)
        self.stop_sustaining(cells[self.tables.are_stunned(self.state[cells])])

    def _end_mark(self, holders: Integers, mark: int) -> None:
        if len(holders):
            self.timer[holders, mark] = 0
            self.is_sustained[holders, mark] = False
            self.state[holders] = self.tables.with_mark(self.state[holders], mark, is_on=False)

    def end_marks(self, cells: Integers, ending: Mask) -> None:
        """`ending` says by cell and mark which. Here a fight may have several cells."""
        rows, marks = np.nonzero(ending)
        for mark in set(marks.tolist()):
            self._end_mark(cells[rows[marks == mark]], mark)

    def end_passing_marks(self, cells: Integers) -> None:
        self.end_marks(cells, are_running(self.timer[cells]))

    def stop_sustaining(self, cells: Integers) -> None:
        cells = cells[self._may_sustain[cells]]
        if len(cells):
            everyone, sustained = self._sustained_by(cells)
            if sustained.any():
                self.tell(cells, "", cells, lambda: "loses concentration")
            self.end_marks(everyone.ravel(), sustained.reshape(everyone.size, -1))
            self._may_sustain[cells] = False

    def run_timers(self, cells: Integers) -> None:
        """Half a turn passes for some fighters."""
        if self.tables.marks:
            timers = self.timer.take(cells, axis=0)
            is_running = are_running(timers)
            if np.count_nonzero(is_running):
                self.timer[cells] = timers - is_running
                self.end_marks(cells, timers == 1)

    def roll_escapes(self, cells: Integers) -> None:
        """At the end of their turn, some fighters try to shake off their conditions."""
        for mark, chances in self._escapes.items():
            holders = cells[self.timer[cells, mark] > 0]
            if len(holders):
                freed = holders[self.luck(holders, "escape", mark) < chances[holders]]
                name = self.tables.compiled.names.of(*self.tables.marks[mark])
                self.tell(freed, "", freed, partial("shakes off {}".format, name))
                self._end_mark(freed, mark)

    def take_party_from(self, earlier: Battlefield, fights: Integers) -> None:
        """Carries the party over from some fights of an earlier field, one for each of these."""
        theirs = earlier.around(fights * earlier.width, PARTY).ravel()
        mine = self.around(np.arange(self.count) * self.width, PARTY).ravel()
        for name in ("health", "has_fallen", "state", "timer", "giver", "started_with"):
            getattr(self, name)[mine] = getattr(earlier, name)[theirs]
        shared = min(self.stock.shape[1], earlier.stock.shape[1])
        self.stock[mine, :shared] = earlier.stock[theirs, :shared]
        self.count_standing()

    # Writing down.

    def credit(self, move: CompiledMove, what: str, cells: Integers, amounts: Numbers | None = None) -> None:
        self.ledger.add(move, what, self.place_of.take(cells), amounts, self.width)

    def tell(
        self, cells: Integers, move: str | Callable[[], str], targets: Integers, outcome: Callable[[], str]
    ) -> None:
        """A line of the story, if one is being told. There is then just one fight."""

        def line() -> StoryLine:
            fighter, target = (self.entrants[int(each[0])].name for each in (cells, targets))
            name = move if isinstance(move, str) else move()
            health = float(self.health[targets[0]])
            return StoryLine(self.title, self.round, fighter, name, target, outcome(), health)

        if len(cells):
            self.ledger.tell(line)
