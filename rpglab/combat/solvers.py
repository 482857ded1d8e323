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
from typing import NamedTuple, TypeAlias

import numpy as np

from rpglab.combat.fighters import Fighter, Odds, Stance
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
_WIN, _LOSE, _BOTH, _STALLED = range(4)
_ENDS = 4
# A chain's multiplications are scattered through memory, and cost about this many of a race's.
_SCATTERED = 40


class Round(NamedTuple):
    """The chance that the fight ends in this round, in each way, and that it goes on."""

    win: float = 0.0
    lose: float = 0.0
    both: float = 0.0
    stalled: float = 0.0
    going: float = 0.0


def _within(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise LimitError(
            f"This duel is too large: it needs more than {limit:,} {unit}. "
            "Use less health, rounder damage or a lower `max_rounds`."
        )


def _felling(damage: Odds, health: Outcome) -> Iterator[tuple[float, float]]:
    """For each turn, the chance that the target falls in it, and that it still stands."""
    amounts = [amount for amount, _ in damage]
    if not any(amounts):
        yield from repeat((0.0, 1.0))
    unit = Fraction(gcd(*(x.numerator for x in amounts)), lcm(*(x.denominator for x in amounts)))
    room = ceil(health / unit)
    steps = [min(x * unit.denominator // unit.numerator, room) for x in amounts]
    _within(steps[-1] - steps[0], MAX_TOTALS, "damage totals")
    blow = np.bincount([step - steps[0] for step in steps], [chance for _, chance in damage])
    standing, work = np.ones(1), 0
    while len(standing):
        _within(work := work + len(standing) * len(blow), MAX_WORK, "steps of work")
        # Totals are counted from the least possible, which rises each turn.
        totals, room = np.convolve(standing, blow), room - steps[0]
        standing = totals[: max(min(room, len(totals)), 0)]
        yield float(totals[len(standing) :].sum()), float(standing.sum())
    yield from repeat((0.0, 0.0))


def race(a: Fighter, b: Fighter, first: str) -> Iterator[Round]:
    by_a, by_b = a.damage(0, Stance(b)), b.damage(0, Stance(a))
    if not by_a[-1][0] and not by_b[-1][0]:
        yield Round(stalled=1.0)
        return
    # Who is first matters only where both would fall in the same round.
    to_a, to_b = {"a": (1, 0), "b": (0, 1), "coin": (0.5, 0.5), "together": (0, 0)}[first]
    turns = zip(_felling(by_a, b.health(a)), _felling(by_b, a.health(b)), strict=False)
    for (b_falls, b_stands), (a_falls, a_stands) in turns:
        both = a_falls * b_falls
        yield Round(
            b_falls * a_stands + both * to_a,
            a_falls * b_stands + both * to_b,
            both * (1 - to_a - to_b),
            going=a_stands * b_stands,
        )


def _higher(mine: Odds, theirs: Odds) -> tuple[float, float, float]:
    """The chances that the first total is higher, lower and the same. No total loses to any."""
    if not mine or not theirs:
        return float(bool(mine)), float(bool(theirs)), float(not mine and not theirs)
    (x, p), (y, q) = (np.array(odds, dtype=float).T for odds in (mine, theirs))
    under, up_to = np.searchsorted(y, x, "left"), np.searchsorted(y, x, "right")
    below, above = np.append(0, q.cumsum()), np.append(q[::-1].cumsum()[::-1], 0)
    return float(p @ below[under]), float(p @ above[up_to]), float(p @ (below[up_to] - below[under]))


class _Fight:
    """What one round can do to a state."""

    def __init__(self, a: Fighter, b: Fighter, first: str) -> None:
        self.sides, self.first, self.health = (a, b), first, (a.health(b), b.health(a))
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
        if (side, felt := self._felt(state)) not in self._blows:
            foe = Stance(self.sides[1 - side], felt[1 - side])
            self._blows[side, felt] = self.sides[side].damage(felt[side], foe)
        return self._blows[side, felt]

    def _struck(self, side: int, state: DamageTaken, chance: float = 1.0) -> list[tuple[DamageTaken, float]]:
        x, y = state
        return [((x + d, y) if side else (x, y + d), chance * p) for d, p in self._blow(side, state)]

    def end(self, state: DamageTaken) -> int | None:
        a_down, b_down = state[0] >= self.health[0], state[1] >= self.health[1]
        return _BOTH if a_down and b_down else _WIN if b_down else _LOSE if a_down else None

    def moves(self, state: DamageTaken) -> Iterator[tuple[DamageTaken, float]]:
        a, b = self.sides
        if a.combat.contest:
            if (felt := self._felt(state)) not in self._contests:
                totals = a.contest(felt[0], Stance(b, felt[1])), b.contest(felt[1], Stance(a, felt[0]))
                self._contests[felt] = _higher(*totals)
            *wins, tie = self._contests[felt]
            yield state, tie
            for side, chance in enumerate(wins):
                yield from self._struck(side, state, chance) if chance else ()
        elif self.first == "together":
            for (to_b, p), (to_a, q) in product(self._struck(0, state), self._struck(1, state)):
                yield (to_a[0], to_b[1]), p * q
        else:
            side = "ab".index(self.first)
            for after, chance in self._struck(side, state):
                yield from (
                    self._struck(1 - side, after, chance) if self.end(after) is None else [(after, chance)]
                )


def _transitions(fight: _Fight) -> tuple[list[int], list[int], list[float]]:
    """Each move's origin, goal and chance. The ends have the first places, and the start has the next."""
    states: list[DamageTaken] = [(0, 0)]
    places = {states[0]: _ENDS}
    origins, goals, chances, tried = list[int](), list[int](), list[float](), 0
    for origin, state in enumerate(states, _ENDS):
        reached: dict[int, float] = defaultdict(float)
        for after, chance in fight.moves(state):
            _within(tried := tried + 1, MAX_MOVES, "moves between states")
            if chance:
                if (place := fight.end(after)) is None and (place := places.get(after)) is None:
                    place = places[after] = _ENDS + len(states)
                    states.append(after)
                reached[place] += chance
        if list(reached) == [origin]:
            reached = {_STALLED: 1.0}
        origins += [origin] * len(reached)
        goals += reached
        chances += reached.values()
    return origins, goals, chances


def chain(a: Fighter, b: Fighter, first: str) -> Iterator[Round]:
    if first == "coin" and not a.combat.contest:
        for pair in zip(chain(a, b, "a"), chain(a, b, "b"), strict=False):
            yield Round(*np.mean(pair, axis=0).tolist())
        return
    origins, goals, chances = map(np.array, _transitions(_Fight(a, b, first)))
    now, work = np.zeros(origins.max() + 1), 0
    now[_ENDS] = 1
    while True:
        _within(work := work + _SCATTERED * len(chances), MAX_WORK, "steps of work")
        now = np.bincount(goals, now[origins] * chances, len(now))
        yield Round(now[_WIN], now[_LOSE], now[_BOTH], now[_STALLED], now[_ENDS:].sum())
