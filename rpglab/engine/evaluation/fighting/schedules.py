"""The ways to go through one fight, as far as the moves that last are concerned.

A schedule says which of those start in which round. What is left of each turn is room for moves that are over at
once. Since foes never fall, the order of turns makes no difference, so a schedule is kept only as counts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rpglab.engine.evaluation.fighting.day_problem import OfferShape, Stance
from rpglab.errors import LimitError

MAX_SCHEDULES = 50_000

# Something that a turn has one of, such as its action. A move that takes nothing has a part of its own.
Part: TypeAlias = tuple[str, str]
# Each offer that is going on, by its place, with the rounds that it has left.
_Going: TypeAlias = frozenset[tuple[int, int]]


class TurnKind(NamedTuple):
    """A turn, once its lasting moves are started. These and those that go on are given by their places."""

    stance: Stance
    started: frozenset[int]
    going_on: frozenset[int]


# How many turns of each kind a fight has.
Schedule: TypeAlias = frozenset[tuple[TurnKind, int]]


class _Opening(NamedTuple):
    """The first rounds of a schedule."""

    turns: Schedule
    going: _Going
    # The harmless offers that would have lasted out the fight, and were not started although they could be. To
    # start one later can only be worse.
    passed_over: frozenset[int]


def parts_of(shape: OfferShape, *, is_again: bool = False) -> frozenset[Part]:
    takes = str(shape.again) if is_again else shape.takes
    parts = {(takes, "" if takes in ("action", "bonus") else shape.move)}
    if shape.one_a_turn and not is_again:
        parts.add(("one_a_turn", shape.one_a_turn))
    return frozenset(parts)


class _Scheduler:
    def __init__(
        self, shapes: Sequence[OfferShape], harmless: frozenset[int], always: frozenset[int]
    ) -> None:
        self.shapes = shapes
        self.harmless = harmless
        self.always = always
        self.lasting = [place for place, shape in enumerate(shapes) if shape.lasts]
        self.parts = {place: parts_of(shapes[place]) for place in self.lasting}

    def stance(self, places: frozenset[int]) -> Stance:
        stance = 0
        for place in places:
            stance |= self.shapes[place].brings
        return stance

    def startable(self, going_on: frozenset[int], started: frozenset[int]) -> list[int]:
        running = [self.shapes[place] for place in going_on | started]
        moves = {shape.move for shape in running}
        is_sustaining = any(shape.is_sustained for shape in running)
        used = {part for place in started for part in self.parts[place]}
        stance = self.stance(going_on | started)
        return [
            place
            for place in self.lasting
            if self.shapes[place].move not in moves
            and stance in self.shapes[place].allowed
            and used.isdisjoint(self.parts[place])
            and not (is_sustaining and self.shapes[place].is_sustained)
        ]

    def starts(
        self, going_on: frozenset[int], barred: frozenset[int]
    ) -> Iterator[tuple[frozenset[int], list[int]]]:
        """Each set of offers that can start together in one turn, with those that could still join them."""
        waiting: list[frozenset[int]] = [frozenset()]
        seen = set(waiting)
        while waiting:
            started = waiting.pop()
            more = [place for place in self.startable(going_on, started) if place not in barred]
            if self.always.isdisjoint(more):
                yield started, more
            larger = {started | {place} for place in more} - seen
            seen |= larger
            waiting += larger

    def next_round(self, opening: _Opening, rounds_left: int) -> Iterator[_Opening]:
        going_on = frozenset(place for place, _ in opening.going)
        for started, unstarted in self.starts(going_on, opening.passed_over):
            turns = Counter(dict(opening.turns))
            turns[TurnKind(self.stance(going_on | started), started, going_on)] += 1
            running = (*opening.going, *((place, self.shapes[place].lasts) for place in started))
            going = frozenset((place, min(left, rounds_left) - 1) for place, left in running if left > 1)
            lasting_out = (place for place in unstarted if self.shapes[place].lasts >= rounds_left)
            passed_over = self.harmless.intersection(lasting_out)
            yield _Opening(frozenset(turns.items()), going, opening.passed_over | passed_over)


@lru_cache(maxsize=256)
def schedules_of(
    shapes: tuple[OfferShape, ...], harmless: frozenset[int], always: frozenset[int], rounds: int
) -> list[Schedule]:
    """Every schedule that may be the best.

    The `harmless` offers make no other worse. Those in `always` cost nothing either, and start whenever they can.
    """
    scheduler = _Scheduler(shapes, harmless, always)
    if not scheduler.lasting:
        return [frozenset([(TurnKind(0, frozenset(), frozenset()), rounds)])]
    # Dicts serve as sets with a steady order, so that a tie is always settled in the same way.
    openings = {_Opening(frozenset(), frozenset(), frozenset()): None}
    for rounds_left in range(rounds, 0, -1):
        following = {}
        for opening in openings:
            following.update(dict.fromkeys(scheduler.next_round(opening, rounds_left)))
            if len(following) > MAX_SCHEDULES:
                raise LimitError(
                    f"There are more ways to time this build's lasting moves than the limit of {MAX_SCHEDULES:,}. "
                    "Ask for shorter fights, or give it fewer such moves."
                )
        openings = following
    return list(dict.fromkeys(opening.turns for opening in openings))
