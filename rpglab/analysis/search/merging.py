"""Adds classes one at a time, merging the partial splits that agree on every tally."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rpglab.analysis.search.space import BATCH, Space, SplitBatch
from rpglab.engine import Combining
from rpglab.formula.values import Integers

MAX_STATES = 1_500_000
# Sums are packed side by side into numbers up to this size.
_WORD = 2**56
# New partial splits are merged whenever so many are waiting, which bounds the memory.
_MOST_PENDING = 3_000_000


class Tally(NamedTuple):
    """A whole number that a split's classes come to together.

    A class's table has its part for each level beside others, first as the first class and then as a later one.
    For "max" and "first" the parts are codes from 1 up, and 0 stands for none.
    """

    how: Combining
    tables: Mapping[str, Integers]


class TooManyStates(Exception):
    """Too few partial splits merge, so the search must try every split instead."""


class _PartialSplits(NamedTuple):
    """Splits among the classes so far, as columns. Each row stands for `weight` splits that agree on their `marks`."""

    # The levels used, whether a first class is among them, and then the tallies.
    marks: list[Integers]
    # The fewest classes that any of them has.
    classes: Integers
    weight: Integers
    # The row before the latest class, and what that class took: 0 for nothing, or 1 + a place in its tables.
    parent: Integers
    option: Integers


class _ClassStep(NamedTuple):
    """What is kept of one class's partial splits, to find the way back from a whole split to its levels."""

    number: int
    parent: Integers
    option: Integers


def _packed(tallies: Sequence[Tally]) -> list[Tally]:
    """The same information in fewer tallies: sums side by side in the digits of one number."""
    distinct = {}
    for tally in tallies:
        if any(table.any() for table in tally.tables.values()):
            distinct[tally.how, *((name, table.tobytes()) for name, table in tally.tables.items())] = tally
    words: list[dict[str, Integers]] = []
    unit = _WORD
    for tally in (tally for tally in distinct.values() if tally.how == "sum"):
        span = 1 + sum(max(int(table.max()), 0) - min(int(table.min()), 0) for table in tally.tables.values())
        if unit * span > _WORD:
            words.append({})
            unit = 1
        for name, table in tally.tables.items():
            words[-1][name] = words[-1].get(name, 0) + table * unit
        unit *= span
    return [
        *(Tally("sum", word) for word in words),
        *(tally for tally in distinct.values() if tally.how != "sum"),
    ]


def _sort_key(marks: Sequence[Integers], room: int) -> Integers:
    """One number under `room` for each row, which sorts as its marks do. Sparse numbers are renumbered to fit."""
    key = np.zeros(len(marks[0]), dtype=np.int64)
    width = 1
    for mark in marks:
        digit = mark - mark.min()
        if width * (int(digit.max()) + 1) > room:
            digit = np.unique(digit, return_inverse=True)[1]
        span = int(digit.max()) + 1
        if width * span > room:
            key = np.unique(key, return_inverse=True)[1]
            width = int(key.max()) + 1
        # In place, since these arrays are long enough for fresh memory to cost more than the arithmetic.
        key *= span
        key += digit
        width *= span
    return key


def _merged(parts: Sequence[_PartialSplits]) -> _PartialSplits:
    """Rows with equal marks as one, which is that with the fewest classes. They come sorted by their marks."""
    all_marks, *others = zip(*parts, strict=True)
    marks = [np.concatenate(column) for column in zip(*all_marks, strict=True)]
    classes, weight, parent, option = map(np.concatenate, others)
    if not len(classes):
        return _PartialSplits(marks, classes, weight, parent, option)
    class_span = int(classes.max()) + 1
    key = _sort_key(marks, 2**62 // class_span)
    order = np.argsort(key * class_span + classes, kind="stable")
    starts = np.flatnonzero(np.diff(key[order], prepend=-1))
    if len(starts) > MAX_STATES:
        raise TooManyStates
    kept = order[starts]
    merged_weight = np.add.reduceat(weight[order], starts)
    return _PartialSplits(
        [mark[kept] for mark in marks], classes[kept], merged_weight, parent[kept], option[kept]
    )


def _with_part(how: Combining, before: Integers, part: int, *, is_first: bool) -> Integers:
    """A tally, after one more class has brought its part."""
    if not part:
        return before
    if how == "first":
        return np.where((before == 0) | is_first, part, before)
    return before + part if how == "sum" else np.maximum(before, part)


def _grown(
    space: Space, splits: _PartialSplits, tallies: Sequence[Tally], number: int
) -> Iterator[_PartialSplits]:
    """Each way for one more class to take part, or not. The splits are sorted by the levels used."""
    name = space.classes[number]
    cap = space.beside[number]
    room_later = sum(space.beside[number + 1 :])
    used, has_first, *marks = splits.marks
    for option in range(2 * cap + 1):
        is_first = 0 < option <= cap
        levels = option if option <= cap else option - cap
        # Only these can still come to exactly the level.
        low, high = np.searchsorted(used, [space.level - levels - room_later, space.level - levels + 1])
        if is_first:
            fits = has_first[low:high] == 0
        else:
            fits = (has_first[low:high] > 0) | (used[low:high] + levels < space.level)
        if option:
            fits &= splits.classes[low:high] < space.most
        rows = low + np.flatnonzero(fits)
        grown = [used[rows] + levels, has_first[rows] + is_first]
        for tally, mark in zip(tallies, marks, strict=True):
            part = tally.tables[name][option - 1] if option and name in tally.tables else 0
            grown.append(_with_part(tally.how, mark[rows], part, is_first=is_first))
        classes = splits.classes[rows] + bool(option)
        yield _PartialSplits(grown, classes, splits.weight[rows], rows, np.full(len(rows), option))


def _traced_back(space: Space, steps: Sequence[_ClassStep], rows: Integers) -> tuple[Integers, Integers]:
    """For whole splits: the level in each class, and the classes' numbers with the first ahead and the unused last."""
    levels = np.zeros((len(rows), len(space.classes)), dtype=np.int32)
    first = np.zeros(len(rows), dtype=np.intp)
    for number, parent, option in reversed(steps):
        taken = option[rows]
        cap = space.beside[number]
        levels[:, number] = np.where(taken > cap, taken - cap, taken)
        first[(taken > 0) & (taken <= cap)] = number
        rows = parent[rows]
    is_first = np.arange(len(space.classes)) == first[:, None]
    return levels, np.argsort(np.where(is_first, -1, levels == 0), axis=1, kind="stable")


def _before_any_class(tallies: Sequence[Tally]) -> _PartialSplits:
    """The one partial split that all others grow from."""
    zero = np.zeros(1, dtype=np.int64)
    levels_used = has_first = zero
    marks = [levels_used, has_first, *(zero for _ in tallies)]
    return _PartialSplits(marks, classes=zero, weight=np.ones(1), parent=zero, option=zero)


def merged_batches(space: Space, tallies: Sequence[Tally]) -> list[SplitBatch]:
    """One split into several classes for each distinct set of tallies, weighted by how many it stands for."""
    caps = {name: cap for name, cap in zip(space.classes, space.beside, strict=True) if cap}
    if space.most < len(caps) or space.fewest > 2:
        class_count = Tally("sum", {name: np.ones(2 * cap, dtype=np.int64) for name, cap in caps.items()})
        tallies = [*tallies, class_count]
    tallies = _packed(tallies)
    splits = _before_any_class(tallies)
    steps = []
    for number in np.flatnonzero(space.beside).tolist():
        pending: list[_PartialSplits] = []
        for part in _grown(space, splits, tallies, number):
            pending.append(part)
            if sum(len(each.classes) for each in pending) > _MOST_PENDING:
                pending = [_merged(pending)]
        splits = _merged(pending)
        steps.append(_ClassStep(number, splits.parent.astype(np.int32), splits.option.astype(np.int16)))

    whole = np.flatnonzero((splits.marks[0] == space.level) & (splits.classes >= max(space.fewest, 2)))
    levels, order = _traced_back(space, steps, whole)
    sizes = splits.classes[whole]
    batches = []
    for size in np.unique(sizes):
        of_size = np.flatnonzero(sizes == size)
        for rows in np.array_split(of_size, len(of_size) // BATCH + 1):
            classes = order[rows, :size]
            batches.append(SplitBatch(classes, levels[rows[:, None], classes], splits.weight[whole[rows]]))
    return batches
