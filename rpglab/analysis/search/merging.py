"""Adds classes one at a time, merging the partial splits that agree on every tally."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rpglab.analysis.search.space import BATCH, Space, SplitBatch
from rpglab.engine import Combining
from rpglab.formula.values import Integers

MAX_STATES = 1_500_000
_WORD = 2**56
_PENDING = 3_000_000


class Tally(NamedTuple):
    """A whole number that a split's classes come to together.

    A class's table has its part for each level beside others, first as the first class and then as a later one.
    For "max" and "first" the parts are codes from 1 up, and 0 stands for none.
    """

    how: Combining
    tables: Mapping[str, Integers]


class TooManyStates(Exception):
    """Too little merges."""


def _packed(tallies: Sequence[Tally]) -> list[Tally]:
    """The same information in fewer tallies: sums side by side in the digits of one number."""
    distinct = {
        (tally.how, *((name, table.tobytes()) for name, table in tally.tables.items())): tally
        for tally in tallies
        if any(table.any() for table in tally.tables.values())
    }
    words: list[dict[str, Integers]] = []
    unit = _WORD
    for tally in (tally for tally in distinct.values() if tally.how == "sum"):
        span = 1 + sum(max(int(t.max()), 0) - min(int(t.min()), 0) for t in tally.tables.values())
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


class _PartialSplits(NamedTuple):
    """Partial splits. `marks` has the levels used, whether a first class is among them, and then the tallies."""

    marks: list[Integers]
    classes: Integers
    weight: Integers
    # The state before the latest class, and what that class took: 0, or 1 + a place in its tables.
    parent: Integers
    option: Integers


def _merged(parts: Sequence[_PartialSplits]) -> _PartialSplits:
    """Equal states as one, which keeps the fewest classes."""
    marks = [np.concatenate(column) for column in zip(*(part.marks for part in parts), strict=True)]
    classes, weight, parent, option = (
        np.concatenate(column) for column in list(zip(*parts, strict=True))[1:]
    )
    if not len(classes):
        return _PartialSplits(marks, classes, weight, parent, option)
    key, width, room = np.zeros(len(classes), dtype=np.int64), 1, 2**62 // (int(classes.max()) + 1)
    for mark in marks:
        mark = mark - mark.min()
        if width * (int(mark.max()) + 1) > room:
            mark = np.unique(mark, return_inverse=True)[1]
        if width * (span := int(mark.max()) + 1) > room:
            key = np.unique(key, return_inverse=True)[1]
            width = int(key.max()) + 1
        key, width = key * span + mark, width * span
    order = np.argsort(key * (int(classes.max()) + 1) + classes, kind="stable")
    starts = np.flatnonzero(np.diff(key[order], prepend=-1))
    if len(starts) > MAX_STATES:
        raise TooManyStates
    kept = order[starts]
    return _PartialSplits(
        [mark[kept] for mark in marks],
        classes[kept],
        np.add.reduceat(weight[order], starts),
        parent[kept],
        option[kept],
    )


def _grown(
    space: Space, states: _PartialSplits, tallies: Sequence[Tally], number: int
) -> Iterator[_PartialSplits]:
    """Each way for one more class to take part, or none. The states are sorted by the levels used."""
    name, cap, later = space.classes[number], space.beside[number], sum(space.beside[number + 1 :])
    used, has_first, *marks = states.marks
    for option in range(2 * cap + 1):
        levels, is_first = (option - 1) % cap + 1 if option else 0, 0 < option <= cap
        low, high = np.searchsorted(used, [space.level - levels - later, space.level - levels + 1])
        fits = (
            ~has_first[low:high].astype(bool)
            if is_first
            else (has_first[low:high] > 0) | (used[low:high] + levels < space.level)
        )
        if option:
            fits &= states.classes[low:high] < space.most
        rows = low + np.flatnonzero(fits)
        grown = [used[rows] + levels, has_first[rows] + is_first]
        for tally, mark in zip(tallies, marks, strict=True):
            part, before = (
                tally.tables[name][option - 1] if option and name in tally.tables else 0,
                mark[rows],
            )
            if part and tally.how == "first":
                grown.append(np.where((before == 0) | is_first, part, before))
            else:
                grown.append(
                    before if not part else before + part if tally.how == "sum" else np.maximum(before, part)
                )
        yield _PartialSplits(
            grown, states.classes[rows] + bool(option), states.weight[rows], rows, np.full(len(rows), option)
        )


def merged_batches(space: Space, tallies: Sequence[Tally]) -> list[SplitBatch]:
    """One split into several classes for each distinct set of tallies, weighted by how many it stands for."""
    caps = {name: cap for name, cap in zip(space.classes, space.beside, strict=True) if cap}
    if space.most < len(caps) or space.fewest > 2:
        tallies = [
            *tallies,
            Tally("sum", {name: np.ones(2 * cap, dtype=np.int64) for name, cap in caps.items()}),
        ]
    tallies, nothing = _packed(tallies), np.zeros(1, dtype=np.int64)
    states = _PartialSplits([nothing] * (2 + len(tallies)), nothing, np.ones(1), nothing, nothing)
    trail = []
    for number in np.flatnonzero(space.beside).tolist():
        pending: list[_PartialSplits] = []
        for part in _grown(space, states, tallies, number):
            pending.append(part)
            if sum(len(part.classes) for part in pending) > _PENDING:
                pending = [_merged(pending)]
        states = _merged(pending)
        trail.append((number, states.parent.astype(np.int32), states.option.astype(np.int16)))
    at = final = np.flatnonzero((states.marks[0] == space.level) & (states.classes >= max(space.fewest, 2)))
    levels, first = np.zeros((len(at), len(space.classes)), dtype=np.int32), np.zeros(len(at), dtype=np.intp)
    for number, parent, option in reversed(trail):
        taken, cap = option[at], space.beside[number]
        levels[:, number] = np.where(taken > cap, taken - cap, taken)
        first[(taken > 0) & (taken <= cap)] = number
        at = parent[at]
    order = np.argsort(
        np.where(np.arange(len(space.classes)) == first[:, None], -1, levels == 0), axis=1, kind="stable"
    )
    batches = []
    for size in np.unique(sizes := states.classes[final]):
        for rows in np.array_split(chosen := np.flatnonzero(sizes == size), len(chosen) // BATCH + 1):
            classes = order[rows, :size]
            batches.append(SplitBatch(classes, levels[rows[:, None], classes], states.weight[final[rows]]))
    return batches
