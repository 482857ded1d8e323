"""The mix of moves that deals the most in a day, as an integer programme.

Its unknowns are, for each stretch between two short rests: how many fights follow each schedule, and how often each
other move is used in each stance. A schedule gives room, such as actions, and a move takes room up.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

import numpy as np

from rpglab.engine.evaluation.fighting.day_problem import DayProblem, Offer, Spending, Stance
from rpglab.engine.evaluation.fighting.schedules import Part, Schedule, TurnKind, parts_of, schedules_of
from rpglab.engine.model.keys import EntityId
from rpglab.errors import LimitError

_PLAIN = 0
_WHOLE = 1e-7


class _Deed(NamedTuple):
    """One thing that is done with an offer: a use in a stance, a repeat, or a round of its condition's damage."""

    place: int
    stance: Stance
    kind: str = "use"


@dataclass
class _Unknown:
    """What each one of something does, and how much it takes of each limited thing. What it gives is negative."""

    deeds: Mapping[_Deed, float]
    takes: dict[Hashable, float] = field(default_factory=lambda: defaultdict(float))
    is_whole: bool = True
    # Of a purchase at a rest.
    move: str = ""


def _damage_of(problem: DayProblem, deed: _Deed) -> float:
    offer = problem.offers[deed.place]
    return offer.toll if deed.kind == "toll" else offer.damage[deed.stance]


def _rooms(parts: frozenset[Part]) -> Iterator[frozenset[Part]]:
    """A move that takes two parts needs a turn with each of them free, and one with both."""
    return (frozenset(some) for size in (1, 2) for some in combinations(sorted(parts), size))


def _is_harmless(problem: DayProblem, offer: Offer) -> bool:
    """Whether what an offer brings leaves every move as strong and as usable as it was."""
    brings = offer.shape.brings
    return not brings or all(
        each.damage[stance | brings] >= each.damage[stance] and stance | brings in each.shape.allowed
        for each in problem.offers
        for stance in each.shape.allowed
    )


def _is_free(offer: Offer) -> bool:
    shape = offer.shape
    return shape.takes == "nothing" and not (
        offer.cost or shape.one_a_turn or shape.is_sustained or offer.most_per_fight
    )


def _stance_of_start(offer: Offer, turn: TurnKind, going: Stance) -> Stance:
    """A move strikes with all the boosts of its turn, unless it has to be started before some that forbid it."""
    possible = (each | offer.shape.brings for each in offer.shape.allowed if each & going == going)
    return max(
        (each for each in possible if each | turn.stance == turn.stance),
        key=lambda each: (each.bit_count(), offer.damage[each], each),
    )


class _Programme:
    def __init__(self, problem: DayProblem) -> None:
        self.problem = problem
        self.offers = problem.offers
        self.stocks = {stock.id: stock for stock in problem.stocks}
        self.unknowns: list[_Unknown] = []
        self._turns: dict[tuple[int, TurnKind], _Unknown] = {}
        # Whatever is not named here is limited to 0, and so to what the unknowns give.
        self.limits: dict[Hashable, float] = {}
        self._most_bought: dict[Hashable, float] = defaultdict(float)
        for purchase in problem.buy_backs:
            self._most_bought[self._stock_key(purchase.pool, 0)] += purchase.most
        self.passing = [place for place, offer in enumerate(self.offers) if not offer.shape.lasts]
        self.riders = [place for place in self.passing if self.offers[place].shape.takes == "hit"]
        in_turn = [parts_of(self.offers[place].shape) for place in self.passing if place not in self.riders]
        in_turn += [parts_of(offer.shape, is_again=True) for offer in self.offers if offer.shape.again]
        in_turn += [self._rider_parts(place) for place in self.riders]
        self.rooms = list(dict.fromkeys(room for parts in in_turn for room in _rooms(parts)))

        harmless = frozenset(place for place, offer in enumerate(self.offers) if _is_harmless(problem, offer))
        always = frozenset(place for place in harmless if _is_free(self.offers[place]))
        shapes = tuple(offer.shape for offer in self.offers)
        schedules = schedules_of(shapes, harmless, always, problem.shape.rounds)
        # Each set of offers that some turn can repeat with one and the same part of it, and that turn's stance.
        self.repeatable: dict[tuple[frozenset[int], Stance], None] = {}
        for stretch, fights in enumerate(self._stretches()):
            self._add_stretch(stretch, fights, schedules)
        self._add_buy_backs()

    def _rider_parts(self, place: int) -> frozenset[Part]:
        return frozenset(part for part in parts_of(self.offers[place].shape) if part[0] == "one_a_turn")

    def _stretches(self) -> list[int]:
        """The fights between one short rest and the next, spread as evenly as they can be."""
        fights, _, short_rests, _ = self.problem.shape
        count = min(short_rests + 1, fights)
        if not any(stock.returns_at_short_rest for stock in self.problem.stocks):
            count = 1
        return [fights // count + (place < fights % count) for place in range(count)]

    def _stock_key(self, stock: EntityId, stretch: int) -> Hashable:
        key = (stock, stretch if self.stocks[stock].returns_at_short_rest else 0)
        self.limits[key] = self.stocks[stock].size
        return key

    def _charge(self, unknown: _Unknown, place: int, stretch: int) -> None:
        offer = self.offers[place]
        for stock, amount in offer.cost:
            unknown.takes[self._stock_key(stock, stretch)] += amount
        if offer.most_per_fight is not None:
            unknown.takes["returns", offer.shape.move, stretch] += 1

    def _repeats_in(self, turn: TurnKind, used: set[Part]) -> list[frozenset[int]]:
        """For each part of a turn that is still free, the offers that it can repeat."""
        by_part = defaultdict(set)
        for place in sorted(turn.going_on):
            if self.offers[place].shape.again:
                by_part[parts_of(self.offers[place].shape, is_again=True)].add(place)
        return [frozenset(places) for parts, places in by_part.items() if used.isdisjoint(parts)]

    def _one_turn(self, stretch: int, turn: TurnKind) -> _Unknown:
        """What one turn of a schedule does and takes. Thousands of schedules are made of the same few turns."""
        if (stretch, turn) in self._turns:
            return self._turns[stretch, turn]
        deeds: Counter[_Deed] = Counter()
        unknown = self._turns[stretch, turn] = _Unknown(deeds)
        used = {part for place in turn.started for part in parts_of(self.offers[place].shape)}
        for room in self.rooms:
            if used.isdisjoint(room):
                unknown.takes[room, turn.stance, stretch] -= 1
        going = reduce(or_, (self.offers[each].shape.brings for each in turn.going_on), 0)
        for place in turn.started:
            deeds[_Deed(place, _stance_of_start(self.offers[place], turn, going))] += 1
            self._charge(unknown, place, stretch)
        for place in turn.started | turn.going_on:
            if self.offers[place].toll:
                deeds[_Deed(place, 0, "toll")] += 1
        for rivals in self._repeats_in(turn, used):
            self.repeatable[rivals, turn.stance] = None
            unknown.takes["again", rivals, turn.stance, stretch] -= 1
        return unknown

    def _add_schedule(self, stretch: int, schedule: Schedule) -> None:
        deeds: dict[_Deed, float] = defaultdict(float)
        unknown = _Unknown(deeds)
        unknown.takes["fights", stretch] = 1
        for turn, count in schedule:
            one = self._one_turn(stretch, turn)
            for deed, times in one.deeds.items():
                deeds[deed] += count * times
            for key, amount in one.takes.items():
                unknown.takes[key] += count * amount
        # Most schedules of a character with few uses are beyond its means.
        if all(unknown.takes[key] <= self._most(key) for key in unknown.takes if key in self.limits):
            self.unknowns.append(unknown)

    def _most(self, key: Hashable) -> float:
        return self.limits[key] + self._most_bought[key] + _WHOLE

    def _add_use(self, stretch: int, place: int, stance: Stance) -> None:
        offer = self.offers[place]
        # What costs nothing takes up what is left, and that is a fraction where it follows from a roll.
        follows_a_roll = place in self.riders or any(each.most_per_fight for each in self.offers)
        unknown = _Unknown({_Deed(place, stance): 1}, is_whole=bool(offer.cost) or not follows_a_roll)
        self._charge(unknown, place, stretch)
        parts = self._rider_parts(place) if place in self.riders else parts_of(offer.shape)
        for room in _rooms(parts):
            unknown.takes[room, stance, stretch] += 1
        if place in self.riders:
            unknown.takes["hits", offer.shape.move, stance, stretch] += 1
        if place == _PLAIN:
            hits, any_hit = self.problem.hits[stance]
            for shape in (self.offers[rider].shape for rider in self.riders):
                unknown.takes["hits", shape.move, stance, stretch] = -(any_hit if shape.one_a_turn else hits)
        self.unknowns.append(unknown)

    def _add_repeat(self, stretch: int, rivals: frozenset[int], stance: Stance) -> None:
        place = max(sorted(rivals), key=lambda each: self.offers[each].damage[stance])
        unknown = _Unknown({_Deed(place, stance, "again"): 1}, is_whole=False)
        unknown.takes["again", rivals, stance, stretch] += 1
        unknown.takes[parts_of(self.offers[place].shape, is_again=True), stance, stretch] += 1
        self.unknowns.append(unknown)

    def _add_stretch(self, stretch: int, fights: int, schedules: list[Schedule]) -> None:
        self.limits["fights", stretch] = fights
        for offer in self.offers:
            if offer.most_per_fight is not None:
                self.limits["returns", offer.shape.move, stretch] = fights * offer.most_per_fight
        for schedule in schedules:
            self._add_schedule(stretch, schedule)
        for rivals, stance in self.repeatable:
            self._add_repeat(stretch, rivals, stance)
        for stance in sorted({turn.stance for schedule in schedules for turn, _ in schedule}):
            for place, offer in enumerate(self.offers):
                is_worth_using = offer.damage[stance] or place == _PLAIN
                if is_worth_using and place in self.passing and stance in offer.shape.allowed:
                    self._add_use(stretch, place, stance)

    def _add_buy_backs(self) -> None:
        for purchase in self.problem.buy_backs:
            unknown = _Unknown({}, move=purchase.move)
            unknown.takes[self._stock_key(purchase.pool, 0)] -= 1
            for stock, amount in purchase.cost:
                unknown.takes[self._stock_key(stock, 0)] += amount
            unknown.takes[purchase] = 1
            self.limits[purchase] = purchase.most
            self.unknowns.append(unknown)

    def solve(self) -> list[tuple[_Unknown, float]]:
        """How many there are of each unknown in the best day."""
        # Here, since importing it takes longer than most of what rpglab does.
        from scipy.optimize import LinearConstraint, milp

        keys = list(dict.fromkeys(key for unknown in self.unknowns for key in unknown.takes))
        row_of = {key: row for row, key in enumerate(keys)}
        matrix = np.zeros((len(keys), len(self.unknowns)))
        for column, unknown in enumerate(self.unknowns):
            matrix[[row_of[key] for key in unknown.takes], column] = list(unknown.takes.values())
        limits = LinearConstraint(matrix, ub=[self.limits.get(key, 0) for key in keys])
        gains = np.array(
            [
                sum(_damage_of(self.problem, deed) * times for deed, times in unknown.deeds.items())
                for unknown in self.unknowns
            ]
        )
        costs = -gains / (gains.max() or 1) * 1000
        is_whole = np.array([unknown.is_whole for unknown in self.unknowns])
        # Without the demand for whole numbers it is far quicker, and they often come out whole anyway.
        found = milp(costs, constraints=limits, options={"presolve": False})
        if found.success and np.abs(found.x - found.x.round())[is_whole].max() > _WHOLE:
            found = milp(costs, constraints=limits, integrality=is_whole, options={"mip_rel_gap": 0})
        if not found.success:
            raise LimitError(
                "The numbers of this build's moves and pools are too far apart to plan a day with."
            )
        counts = np.where(np.abs(found.x - found.x.round()) < 1e-5, found.x.round(), found.x)
        return [
            (unknown, count) for unknown, count in zip(self.unknowns, counts.tolist(), strict=True) if count
        ]


def _credits(problem: DayProblem, deed: _Deed, bringers: Mapping[Stance, str]) -> Iterator[tuple[str, float]]:
    """A deed's damage: to its own move what it would deal alone, and to each lasting move what that adds in turn."""
    offer = problem.offers[deed.place]
    if deed.kind == "toll":
        yield offer.shape.move, offer.toll
        return
    stance = 0
    yield offer.shape.move, offer.damage[stance]
    for brings, move in bringers.items():
        if brings & deed.stance & ~stance:
            before = offer.damage[stance]
            stance |= brings & deed.stance
            added = offer.damage[stance] - before
            # What a boost takes from one move for the sake of another comes off that move's own damage.
            yield move if added > 0 else offer.shape.move, added


@lru_cache(maxsize=20_000)
def best_day(problem: DayProblem) -> dict[str, Spending]:
    """By move, with the plain attack under an empty id. Only a first use counts as one, and a repeat does not."""
    turns = problem.shape.fights * problem.shape.rounds
    if len(problem.offers) == 1:
        return {"": Spending(turns, turns * problem.offers[_PLAIN].damage[0])}
    uses: dict[str, float] = defaultdict(float, {"": 0})
    deeds: dict[_Deed, float] = defaultdict(float)
    for unknown, count in _Programme(problem).solve():
        if unknown.move:
            uses[unknown.move] += count
        for deed, times in unknown.deeds.items():
            deeds[deed] += count * times
    started = [problem.offers[deed.place].shape for deed in sorted(deeds) if deed.kind == "use"]
    bringers = {shape.brings: shape.move for shape in started if shape.brings}
    damage: dict[str, float] = defaultdict(float)
    for deed, count in sorted(deeds.items()):
        uses[problem.offers[deed.place].shape.move] += count * (deed.kind == "use")
        for move, amount in _credits(problem, deed, bringers):
            damage[move] += count * amount
    return {move: Spending(count, damage[move]) for move, count in uses.items()}
