"""A walk along one number's steps, to the ends of the stretch in which the goals hold.

A walk is a generator. It yields the steps that it wants tried, counted from the present value, and is sent whether
each of them passed. So many walks can go side by side, and share their batches.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Walk: TypeAlias = Generator[list[int], Sequence[bool], T]


class Pace(NamedTuple):
    """How a walk goes: step by step up to a distance, and then in strides that grow by a share of the distance."""

    stepwise_until: int
    growth: float
    # The same share, while it looks for a first value that passes.
    growth_when_looking: float
    # How many values it asks for at once: at first, and at most.
    first_batch: int
    largest_batch: int


CAREFUL = Pace(stepwise_until=1_000, growth=0.05, growth_when_looking=0.01, first_batch=32, largest_batch=512)
# For values that each need a ruleset of their own, or fights.
HASTY = Pace(stepwise_until=1, growth=1, growth_when_looking=0.25, first_batch=1, largest_batch=1)


def _distances(room: int, pace: Pace, growth: float) -> Iterator[int]:
    distance = 0
    while distance < room:
        stride = 1 if distance < pace.stepwise_until else max(1, int(distance * growth))
        distance = min(distance + stride, room)
        yield distance


def _in_batches(steps: Iterator[int], pace: Pace) -> Iterator[list[int]]:
    size = pace.first_batch
    while batch := list(islice(steps, size)):
        yield batch
        size = min(2 * size, pace.largest_batch)


def _nearest_passing(lowest: int, highest: int, pace: Pace) -> Walk[int | None]:
    up = _distances(highest, pace, pace.growth_when_looking)
    down = (-distance for distance in _distances(-lowest, pace, pace.growth_when_looking))
    by_turns = (step for step in chain.from_iterable(zip_longest(up, down)) if step is not None)
    for steps in _in_batches(by_turns, pace):
        passed = yield steps
        if any(passed):
            return steps[int(np.argmax(passed))]
    return None


def _last_passing(good: int, steps: list[int], passed: Sequence[bool]) -> tuple[int, int | None]:
    """Going on from a step that passed: the last of these that does too, and the first that fails."""
    for step, has_passed in zip(steps, passed, strict=True):
        if not has_passed:
            return good, step
        good = step
    return good, None


def _end(start: int, limit: int, pace: Pace) -> Walk[int]:
    """The last step that passes, on the way from one that does to a limit."""
    direction = 1 if limit > start else -1
    outward = (start + direction * each for each in _distances(abs(limit - start), pace, pace.growth))
    good, bad = start, None
    for steps in _in_batches(outward, pace):
        good, bad = _last_passing(good, steps, (yield steps))
        if bad is not None:
            break
    while bad is not None and abs(bad - good) > 1:
        gap = abs(bad - good)
        parts = min(pace.first_batch + 1, gap)
        steps = [good + direction * (gap * part // parts) for part in range(1, parts)]
        good, nearer = _last_passing(good, steps, (yield steps))
        bad = bad if nearer is None else nearer
    return good


def walk(lowest: int, highest: int, pace: Pace, *, passes_now: bool) -> Walk[tuple[int, int] | None]:
    """The first and last step of the stretch round the present value; or, if that fails, of the nearest stretch."""
    start = 0 if passes_now else (yield from _nearest_passing(lowest, highest, pace))
    if start is None:
        return None
    low = yield from _end(start, lowest, pace)
    high = yield from _end(start, highest, pace)
    return low, high
