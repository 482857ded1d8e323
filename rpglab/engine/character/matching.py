"""Gives each choice a slot of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from rpglab.formula.functions import Numbers
from rpglab.formula.values import Mask


class Matching:
    """Choices in slots, both known by number. A new choice may move earlier ones to other slots that they fit."""

    def __init__(self) -> None:
        self.choice_in: dict[int, int] = {}
        self.slot_of: dict[int, int] = {}
        self._fits: dict[int, Sequence[int]] = {}

    def place(self, choice: int, slots: Sequence[int]) -> bool:
        """Places a choice in one of these slots, preferring the first. False if there is no way."""
        self._fits[choice] = slots
        wanted_by: dict[int, int] = {}
        waiting = deque([choice])
        while waiting:
            mover = waiting.popleft()
            for slot in self._fits[mover]:
                if slot in wanted_by:
                    continue
                wanted_by[slot] = mover
                if slot not in self.choice_in:
                    self._shift(slot, wanted_by)
                    return True
                waiting.append(self.choice_in[slot])
        return False

    def narrow(self, choice: int, slots: Sequence[int]) -> None:
        """From now on a placed choice moves only among these slots."""
        self._fits[choice] = [slot for slot in self._fits[choice] if slot in slots]

    def _shift(self, free: int | None, wanted_by: dict[int, int]) -> None:
        """Gives a free slot to the choice that wants it, then that one's old slot likewise, and so on."""
        while free is not None:
            mover = wanted_by[free]
            vacated = self.slot_of.get(mover)
            self.choice_in[free] = mover
            self.slot_of[mover] = free
            free = vacated


def _one_can_be_matched(fits: Sequence[Sequence[int]], wanted: Sequence[int], sizes: Sequence[int]) -> bool:
    ends = np.cumsum(sizes).tolist()
    matching = Matching()
    for groups, count in zip(fits, wanted, strict=True):
        if count:
            slots = [slot for group in groups for slot in range(ends[group] - sizes[group], ends[group])]
            if not all(matching.place(len(matching.slot_of), slots) for _ in range(count)):
                return False
    return True


def can_be_matched(wanted: Mapping[tuple[int, ...], Numbers], sizes: Sequence[Numbers]) -> Mask:
    """The rows in which every choice can have a slot.

    Slots come in groups, and `sizes` has a column for each. `wanted` has a column for the choices that fit each set of
    groups. Rows with the same numbers are matched only once.
    """
    table = np.column_stack([*wanted.values(), *sizes]).astype(np.int64)
    distinct, kind_of_row = np.unique(table, axis=0, return_inverse=True)
    answers = [
        _one_can_be_matched(list(wanted), row[: len(wanted)], row[len(wanted) :]) for row in distinct.tolist()
    ]
    return np.array(answers)[kind_of_row.ravel()]
