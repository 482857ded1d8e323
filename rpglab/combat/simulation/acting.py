"""What using a move does: its blows, its healing, its shields and what it leaves behind."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from rpglab.combat.simulation.field import ALL_DAY, NOBODY, Battlefield
from rpglab.combat.simulation.lookups import CRITICAL_HIT, MISS
from rpglab.combat.wording import move_name, use_name
from rpglab.dice.limits import MAX_ATTACKS
from rpglab.engine import CompiledMove, EntityId
from rpglab.errors import LimitError
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers, Mask
from rpglab.text import brief, counted

# Called after each blow that lands on a foe who still stands, with the users, the foes, whether it was critical, and
# what tells this blow's luck from that of others.
AfterHit: TypeAlias = Callable[[Integers, Integers, Mask, tuple[object, ...]], None]
_LONGEST = 10**6
# The rank of a foe who is down. Infinity would not do, since 0 times that is no number.
_NEVER = np.finfo(float).max


def _random_foe(
    field: Battlefield, first_places: Integers, count: int, cells: Integers, luck: Numbers
) -> Integers:
    """Counts along the foes, one place at a time, until it has passed as many who stand as luck says."""
    to_pass = (luck * field.foes_left(cells)).astype(np.int16)
    chosen = np.zeros(len(cells), dtype=np.int16)
    for place in range(count - 1):
        to_pass -= field.health[place:].take(first_places) > 0
        chosen += to_pass >= 0
    return first_places + chosen


def first_foe(field: Battlefield, cells: Integers, aim: str, *purpose: object) -> Integers:
    """The foe whom each strikes. Rows of a few foes are slow in numpy, so it goes through them place by place."""
    places = field.sides[1 - field.side_of(cells)]
    first_places = field.first_cells.take(cells) + places[0]
    if aim == "random":
        return _random_foe(field, first_places, len(places), cells, field.luck(cells, "aim", *purpose))
    chosen = np.zeros(len(cells), dtype=np.int16)
    for place in range(len(places)):
        health = field.health[place:].take(first_places)
        rank = health + (health <= 0) * _NEVER if aim == "weakest" else -health
        if not place:
            lowest = rank
            continue
        chosen = np.maximum(chosen, (rank < lowest) * np.int16(place))
        lowest = np.minimum(lowest, rank)
    return first_places + chosen


def foe_ranks(field: Battlefield, cells: Integers, aim: str, *purpose: object) -> tuple[Integers, Numbers]:
    """Each one's foes, with a number for each. The lowest is struck first, and those who are down have infinity."""
    foes = field.around(cells, 1 - field.side_of(cells))
    health = field.health.take(foes)
    ranks = -health if aim == "strongest" else health
    if aim == "random":
        ranks = field.luck(foes, "aim", *purpose)
    return foes, np.where(health > 0, ranks, np.inf)


class Users(NamedTuple):
    """Some fighters of one side who use the same move. `uses` has the number of each one's way to use it."""

    cells: Integers
    uses: Integers
    # Of a rider: whether its hit was critical.
    are_critical: Mask

    @classmethod
    def of(cls, cells: Integers, uses: Integers | int) -> Users:
        return cls(cells, np.full(len(cells), uses), np.zeros(len(cells), dtype=bool))

    def only(self, rows: Mask) -> Users:
        return Users(self.cells[rows], self.uses[rows], self.are_critical[rows])


class Act:
    """One move, made in many fights at once. `purpose` tells its luck from that of all else in the round."""

    def __init__(
        self,
        field: Battlefield,
        move: CompiledMove,
        purpose: tuple[object, ...],
        aim: str = "weakest",
        after_hit: AfterHit | None = None,
    ) -> None:
        self.field = field
        self.tables = field.tables
        self.move = move
        self.entry = move.entry
        self.purpose = purpose
        self.aim = aim
        self.after_hit = after_hit

    def _tell(self, users: Users, targets: Integers, outcome: Callable[[], str]) -> None:
        compiled = self.tables.compiled
        self.field.tell(
            users.cells, lambda: use_name(compiled, self.tables.uses[users.uses[0]]), targets, outcome
        )

    def _luck(self, users: Users, *purpose: object) -> Numbers:
        return self.field.luck(users.cells, *self.purpose, *purpose)

    def _figure(self, users: Users, key: str, targets: Integers) -> Numbers:
        return self.tables.figure(self.move, users.uses, key, self.field.pairs(users.cells, targets))

    def _roll(self, users: Users, key: str, targets: Integers, nth: object = 0) -> Numbers:
        """One key of the move, rolled whole."""
        pairs = self.field.pairs(users.cells, targets)
        volley = self.tables.volleys(self.move, users.uses, key, pairs, users.are_critical)
        total = np.zeros(len(targets))
        for blow in range(volley.count.max()):
            rolls = self.tables.rolls.blows(volley.start + blow % volley.count)[0]
            amounts, _ = self.tables.rolls.draw(rolls, self._luck(users, key, nth, blow))
            total += amounts * (blow < volley.count)
        return total * volley.scale

    # What a move leaves behind.

    def _rounds(self, users: Users, targets: Integers, nth: object) -> Numbers:
        return np.floor(self._roll(users, "lasts", targets, nth)).clip(0, _LONGEST)

    def _mark(
        self, users: Users, targets: Integers, mark: EntityId, rounds: Numbers, escapes: Numbers | None = None
    ) -> None:
        timers = np.full(len(targets), ALL_DAY) if self.entry.takes == "rest" else 2 * rounds.astype(np.int32)
        is_sustained = self.entry.sustained and self.entry.takes != "rest"
        place = self.tables.marks.index(mark)
        self.field.put_mark(
            targets, place, timers, users.cells, users.uses, is_sustained=is_sustained, escapes=escapes
        )

    def _lasting_text(self, rounds: Numbers) -> str:
        return "until a long rest" if self.entry.takes == "rest" else f"for {counted(rounds[0], 'round')}"

    def start(self, users: Users, targets: Integers) -> None:
        """Counts a first use, and starts whatever stays with its user."""
        self.field.credit(self.move, "uses", users.cells)
        if self.move.is_lasting and self.move.source:
            rounds = self._rounds(users, targets, "own")
            self._mark(users, users.cells, self.move.source, rounds)
            if "damage" not in self.move.formulas:
                self._tell(users, users.cells, lambda: f"starts, {self._lasting_text(rounds)}")

    def _put_condition(self, users: Users, targets: Integers, nth: object) -> None:
        condition = self.move.condition
        assert condition
        name = self.tables.compiled.names.of(*condition)
        holds = self._luck(users, "condition", nth) * 100 < self._figure(users, "chance", targets)
        self._tell(users.only(~holds), targets, lambda: f"{name} does not take hold")
        if not holds.any():
            return
        users, targets = users.only(holds), targets[holds]
        rounds = self._rounds(users, targets, nth)
        escapes = self._figure(users, "escape", targets) / 100 if "escape" in self.move.formulas else None
        self._tell(users, targets, lambda: f"{name}, {self._lasting_text(rounds)}")
        self._mark(users, targets, condition, rounds, escapes)

    # Moves on foes.

    def _win_contests(self, users: Users, targets: Integers) -> Mask:
        """Everyone has one roll for the whole round, and the wounds that it began the round with."""
        states = self.field.state_at_round_start
        mine, theirs = (
            self.tables.contest_totals(states[one], states[other], self.field.luck(one, "contest"))
            for one, other in ((users.cells, targets), (targets, users.cells))
        )
        self._tell(
            users.only(mine <= theirs), targets, lambda: f"rolls {brief(mine[0])} against {brief(theirs[0])}"
        )
        return mine > theirs

    def _land(self, users: Users, targets: Integers, damage: Numbers, results: Integers, nth: object) -> None:
        field = self.field

        def outcome() -> str:
            if results[0] == MISS:
                return "no damage"
            words = f"{brief(damage[0])} damage{', critical' if results[0] == CRITICAL_HIT else ''}"
            return words if field.health[targets[0]] > 0 else f"{words}, falls"

        told = len(field.ledger.story or ())
        purpose = (*self.purpose, nth)
        lost = field.hurt(targets, damage, pierces=self.entry.pierces, purpose=purpose)
        field.credit(self.move, "damage", users.cells, lost)
        self._tell(users, targets, outcome)
        if field.ledger.story:  # The blow comes before what it leads to.
            field.ledger.story.insert(told, field.ledger.story.pop())
        if self.move.condition or self.after_hit:
            is_open = (results != MISS) & (field.health[targets] > 0)
            if is_open.any() and self.move.condition:
                self._put_condition(users.only(is_open), targets[is_open], nth)
            if is_open.any() and self.after_hit:
                self.after_hit(
                    users.cells[is_open], targets[is_open], results[is_open] == CRITICAL_HIT, purpose
                )

    def _hits(self, users: Users, targets: Integers, nth: int) -> Integers:
        if "hits" not in self.move.formulas:
            return np.ones(len(targets), dtype=np.intp)
        hits = np.floor(self._roll(users, "hits", targets, nth))
        if hits.max() > MAX_ATTACKS:
            name = move_name(self.tables.compiled, self.move)
            raise LimitError(f"{name} makes {hits.max():,.0f} hits, and the limit is {MAX_ATTACKS:,}.")
        return hits.astype(np.intp)

    def strike(self, users: Users, targets: Integers, nth: int = 0) -> None:
        """All of a move's blows, starting at one target. `nth` is that target's place among those of an area."""
        field = self.field
        if "damage" not in self.move.formulas:
            if self.move.condition:
                self._put_condition(users, targets, nth)
            return
        hits = self._hits(users, targets, nth)
        goes_on = hits > 0
        if field.fights.contest and self.move.source is None:
            goes_on = self._win_contests(users, targets)
        # Whether no blow of the present run has landed yet.
        is_first = np.ones(len(targets), dtype=bool)
        for blow in count():
            if not goes_on.all():
                users, targets, hits, is_first = (
                    users.only(goes_on),
                    targets[goes_on],
                    hits[goes_on],
                    is_first[goes_on],
                )
            if not len(targets):
                return
            if blow and self.entry.target == "foe" and self.entry.takes != "hit":
                targets = first_foe(field, users.cells, self.aim, *self.purpose, blow)
            volley = self.tables.volleys(
                self.move, users.uses, "damage", field.pairs(users.cells, targets), users.are_critical
            )
            usual, first, starts_run = self.tables.rolls.blows(
                volley.start + (blow % volley.count if blow else 0)
            )
            is_first |= starts_run > 0
            rolls = np.where(is_first, first, usual) if blow else first
            amounts, results = self.tables.rolls.draw(rolls, self._luck(users, nth, blow))
            results[volley.scale == 0] = MISS
            is_first &= results == MISS
            self._land(users, targets, amounts * volley.scale, results, (nth, blow))
            goes_on = blow + 1 < hits * volley.count
            if not goes_on.any():
                return
            keeps_target = self.entry.is_area or self.entry.takes == "hit"
            goes_on &= field.health[targets] > 0 if keeps_target else field.foes_left(users.cells) > 0

    def take_toll(self, holders: Users, givers: Integers) -> None:
        """A condition's damage. It counts for whoever put the condition there, by their place, if anyone did."""
        field = self.field
        cells = holders.cells
        damage = self._roll(holders, "damage", cells)
        lost = field.hurt(cells, damage, pierces=False, purpose=self.purpose)
        is_given = givers != NOBODY
        field.credit(self.move, "damage", givers[is_given], lost[is_given])
        self._tell(
            holders, cells, lambda: f"takes {brief(damage[0])}{'' if field.health[cells[0]] else ', falls'}"
        )

    # Moves on allies.

    def help(self, users: Users, targets: Integers, nth: int = 0) -> None:
        """Healing and a shield, and the condition of a move that is not aimed at foes."""
        field = self.field
        # A move that is aimed at foes reads its target, and helps its user.
        helped = users.cells if self.entry.is_aimed_at_foes else targets
        if "heal" in self.move.formulas:
            gained = field.heal(helped, self._roll(users, "heal", targets, nth))
            field.credit(self.move, "healing", users.cells, gained)
            self._tell(users, helped, lambda: f"heals {brief(gained[0])}")
        if "shield" in self.move.formulas:
            field.give_shield(helped, self._roll(users, "shield", targets, nth))
            self._tell(users, helped, lambda: f"a shield of {brief(field.shield[helped[0]])}")
        if self.move.condition and not self.entry.is_aimed_at_foes:
            self._put_condition(users, targets, nth)

    def on_each(self, users: Users, targets: Integers, are_open: Mask) -> None:
        """The whole move. Each user has a row of targets in order, of which the open ones come first."""
        do = self.strike if self.entry.is_aimed_at_foes else self.help
        first = targets[:, 0]
        if self.entry.is_aimed_at_foes:
            self.help(users, first)
        if not self.entry.is_area:
            do(users, first)
            return
        reach = self._figure(users, "reach", first)
        for nth in range(targets.shape[1]):
            is_reached = are_open[:, nth] & (nth + 1 <= reach)
            if nth and "when" in self.move.formulas and is_reached.any():
                is_reached &= self._figure(users, "when", targets[:, nth]) != 0
            if is_reached.any():
                do(users.only(is_reached), targets[is_reached, nth], nth)
