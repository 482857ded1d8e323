"""The chances of a duel, round by round.

Where neither side's blows depend on the other's, the duel is a race, and each side is followed alone. A contest or a
condition ties the two together, and then every pair of damage totals is a state of one Markov chain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import product, repeat
from math import ceil, gcd, lcm
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.combat.fighters import Fighter, Odds, higher_total
from rpglab.dice.numbers import Outcome
from rpglab.errors import LimitError

MAX_CONDITIONS = 50
MAX_MOVES = 500_000
"""Between the states of a chain."""
MAX_TOTALS = 2_000_000
"""Of damage, in a race."""
MAX_WORK = 20_000_000_000
"""Multiplications, for one side of a race or for a chain."""

# The damage that each side has taken.
DamageTaken: TypeAlias = tuple[Outcome, Outcome]
# For each turn, the chance that a target falls in it, and that it still stands.
Turns: TypeAlias = Iterator[tuple[float, float]]
# How a fight ends. These are the fields of `Round`, in their order.
WIN, LOSE, BOTH_FALL, STALLED, UNRESOLVED = range(5)
# A chain's first places are the first four of those.
_ENDS = 4
# A chain's multiplications are scattered through memory, and cost about this many of a race's.
_SCATTERED = 40
# And one in a Python loop costs about this many.
_ONE_BY_ONE = 1000


class Round(NamedTuple):
    """The chance that the fight ends in this round, in each way, and that it goes on."""

    win: float = 0.0
    lose: float = 0.0
    both: float = 0.0
    stalled: float = 0.0
    going: float = 0.0


def _require_within(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise LimitError(
            f"This duel is too large: it needs more than {limit:,} {unit}. "
            "Use less health, rounder damage or a lower `max_rounds`."
        )


def felling(damage: Odds, health: Outcome) -> Turns:
    """The turns of one side of a race, without end."""
    if not any(amount for amount, _ in damage):
        yield from repeat((0.0, 1.0))
    # Damage is counted in a unit of which every amount is a whole number.
    units = lcm(*(amount.denominator for amount, _ in damage))
    room = ceil(health * units)
    blow = [(int(amount * units), chance) for amount, chance in damage]
    least = blow[0][0]
    # The totals of one turn lie a multiple of this apart. Amounts that fell at once need not fit that grid.
    stride = gcd(*(amount - least for amount, _ in blow if amount < room)) or room
    places = [ceil(Fraction(min(amount, max(room, least)) - least, stride)) for amount, _ in blow]
    if places[-1] <= min(_ONE_BY_ONE * len(blow), MAX_TOTALS):
        yield from _felling_on_a_grid(
            np.bincount(places, [chance for _, chance in blow]), least, stride, room
        )
    else:
        yield from _felling_one_by_one(blow, room)
    yield from repeat((0.0, 0.0))


def _felling_on_a_grid(blow: NDArray[Any], least: int, stride: int, room: int) -> Turns:
    """Where amounts lie close together. `blow` has the chances of `least`, `least + stride` and so on."""
    # The chance of each total of damage that the target has survived.
    standing = np.ones(1)
    work = 0
    while len(standing):
        work += len(standing) * len(blow)
        _require_within(work, MAX_WORK, "steps of work")
        totals = np.convolve(standing, blow)
        # Totals are counted from the least possible, which rises each turn.
        room -= least
        standing = totals[: max(min(ceil(Fraction(room, stride)), len(totals)), 0)]
        yield float(totals[len(standing) :].sum()), float(standing.sum())


def _felling_one_by_one(blow: list[tuple[int, float]], room: int) -> Turns:
    """Where amounts share no handy unit, as 0 and a square root do, only the totals that can occur are kept."""
    standing = {0: 1.0}
    # Many unlike fractions make the totals long numbers, which cost more time and memory.
    weight = 1 + room.bit_length() // 256
    work = 0
    while standing:
        work += _ONE_BY_ONE * weight * len(standing) * len(blow)
        _require_within(work, MAX_WORK, "steps of work")
        falls = 0.0
        survived: dict[int, float] = defaultdict(float)
        for total, chance in standing.items():
            for amount, share in blow:
                if total + amount < room:
                    survived[total + amount] += chance * share
                else:
                    falls += chance * share
            _require_within(len(survived), MAX_TOTALS // weight, "damage totals")
        standing = survived
        yield falls, sum(standing.values())


def race(a: Fighter, b: Fighter, first: str) -> Iterator[Round]:
    """The rounds of a duel in which neither side's blows depend on the other's."""
    by_a, by_b = a.damage(a.after(0), b.after(0)), b.damage(b.after(0), a.after(0))
    if not any(amount for amount, _ in by_a + by_b):
        yield Round(stalled=1.0)
        return
    # Who is first matters only where both would fall in the same round.
    to_a, to_b = {"a": (1, 0), "b": (0, 1), "coin": (0.5, 0.5), "together": (0, 0)}[first]
    turns = zip(felling(by_a, b.health(a)), felling(by_b, a.health(b)), strict=False)
    for (b_falls, b_stands), (a_falls, a_stands) in turns:
        both = a_falls * b_falls
        yield Round(
            b_falls * a_stands + both * to_a,
            a_falls * b_stands + both * to_b,
            both * (1 - to_a - to_b),
            going=a_stands * b_stands,
        )


class _Fight:
    """What one round can do to a state of the chain. Side 0 is `a`, and side 1 is `b`."""

    def __init__(self, a: Fighter, b: Fighter, first: str) -> None:
        self.sides = (a, b)
        self.first = first
        self.health = (a.health(b), b.health(a))
        for side, health in zip(self.sides, self.health, strict=True):
            if side.condition and health > MAX_CONDITIONS:
                raise LimitError(
                    f"{side.name} falls after {ceil(health):,} of `{side.condition.id}`, and the limit is "
                    f"{MAX_CONDITIONS}. Lower `combat.health`, or leave `combat.condition` out."
                )
        self._contests: dict[DamageTaken, tuple[float, float, float]] = {}
        self._blows: dict[tuple[int, DamageTaken], Odds] = {}

    def _felt(self, state: DamageTaken) -> DamageTaken:
        """The part of the damage that formulas can notice."""
        return state[0] if self.sides[0].condition else 0, state[1] if self.sides[1].condition else 0

    def _blow(self, side: int, state: DamageTaken) -> Odds:
        """The damage that one side deals in a state."""
        felt = self._felt(state)
        if (side, felt) not in self._blows:
            own, foe = (self.sides[each].after(felt[each]) for each in (side, 1 - side))
            self._blows[side, felt] = self.sides[side].damage(own, foe)
        return self._blows[side, felt]

    def _struck(self, side: int, state: DamageTaken, chance: float = 1.0) -> list[tuple[DamageTaken, float]]:
        """The states after one side's blow, each with its share of the `chance` that it strikes."""
        to_a, to_b = state
        blow = self._blow(side, state)
        if side == 0:
            return [((to_a, to_b + amount), chance * share) for amount, share in blow]
        return [((to_a + amount, to_b), chance * share) for amount, share in blow]

    def end(self, state: DamageTaken) -> int | None:
        """The way in which the fight has ended, or None while both stand."""
        a_down, b_down = state[0] >= self.health[0], state[1] >= self.health[1]
        if a_down:
            return BOTH_FALL if b_down else LOSE
        return WIN if b_down else None

    def moves(self, state: DamageTaken) -> Iterator[tuple[DamageTaken, float]]:
        """Each state that a round can lead to, with its chance. A state may come more than once."""
        a, b = self.sides
        if a.fights.contest:
            felt = self._felt(state)
            if felt not in self._contests:
                now_a, now_b = a.after(felt[0]), b.after(felt[1])
                self._contests[felt] = higher_total(a.contest(now_a, now_b), b.contest(now_b, now_a))
            *wins, tie = self._contests[felt]
            yield state, tie
            for side, chance in enumerate(wins):
                if chance:
                    yield from self._struck(side, state, chance)
        elif self.first == "together":
            blows = product(self._struck(0, state), self._struck(1, state))
            for (after_a, chance_a), (after_b, chance_b) in blows:
                yield (after_b[0], after_a[1]), chance_a * chance_b
        else:
            side = "ab".index(self.first)
            for after, chance in self._struck(side, state):
                if self.end(after) is None:
                    yield from self._struck(1 - side, after, chance)
                else:
                    yield after, chance


def _transitions(fight: _Fight) -> tuple[list[int], list[int], list[float]]:
    """Each move's origin, goal and chance. The ends have the first places, and the start has the next."""
    states: list[DamageTaken] = [(0, 0)]
    places = {states[0]: _ENDS}
    origins: list[int] = []
    goals: list[int] = []
    chances: list[float] = []
    tried = 0
    # The list grows as the loop finds new states.
    for origin, state in enumerate(states, _ENDS):
        reached: dict[int, float] = defaultdict(float)
        for after, chance in fight.moves(state):
            tried += 1
            _require_within(tried, MAX_MOVES, "moves between states")
            if not chance:
                continue
            place = fight.end(after)
            if place is None:
                place = places.get(after)
            if place is None:
                place = places[after] = _ENDS + len(states)
                states.append(after)
            reached[place] += chance
        if list(reached) == [origin]:
            reached = {STALLED: 1.0}
        origins += [origin] * len(reached)
        goals += reached
        chances += reached.values()
    return origins, goals, chances


def chain(a: Fighter, b: Fighter, first: str) -> Iterator[Round]:
    """The rounds of a duel in which a contest or a condition ties the two sides together."""
    if first == "coin" and not a.fights.contest:
        for pair in zip(chain(a, b, "a"), chain(a, b, "b"), strict=False):
            yield Round(*np.mean(pair, axis=0).tolist())
        return
    origins, goals, chances = map(np.array, _transitions(_Fight(a, b, first)))
    # The chance of being at each place. No move leaves an end, so those hold only the latest round's.
    now = np.zeros(origins.max() + 1)
    now[_ENDS] = 1
    work = 0
    while True:
        work += _SCATTERED * len(chances)
        _require_within(work, MAX_WORK, "steps of work")
        now = np.bincount(goals, now[origins] * chances, len(now))
        yield Round(now[WIN], now[LOSE], now[BOTH_FALL], now[STALLED], now[_ENDS:].sum())
