"""Gives each choice a slot of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence


class Matching:
    """Choices and slots are numbers. A new choice may move earlier ones to other slots that they fit."""

    def __init__(self) -> None:
        self.choice_in: dict[int, int] = {}
        self.slot_of: dict[int, int] = {}
        self._fits: dict[int, Sequence[int]] = {}

    def place(self, choice: int, slots: Sequence[int]) -> bool:
        wanted_by: dict[int, int] = {}
        waiting, self._fits[choice] = deque([choice]), slots
        while waiting:
            mover = waiting.popleft()
            for slot in self._fits[mover]:
                if slot not in wanted_by:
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
        while free is not None:
            mover = self.choice_in[free] = wanted_by[free]
            self.slot_of[mover], free = free, self.slot_of.get(mover)
