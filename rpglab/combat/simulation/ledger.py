"""What is written down as fights go on: totals for all of them, or the story of one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rpglab.engine import CompiledMove
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers


class Combatant(NamedTuple):
    """Whom totals are kept for: a member of the party, or all the enemies of one name."""

    is_in_party: bool
    name: str


class StoryLine(NamedTuple):
    """One thing that happened in a fight. `health_left` is the target's afterwards."""

    fight: str
    round: int
    fighter: str
    move: str
    target: str
    outcome: str
    health_left: float


class Ledger:
    """`totals` goes by the combatant, the move, and one of "uses", "damage" and "healing"."""

    def __init__(self, *, tells_story: bool = False) -> None:
        self.totals: dict[tuple[Combatant, CompiledMove, str], float] = defaultdict(float)
        self.story: list[StoryLine] | None = [] if tells_story else None
        # The totals of the stage that is under way, by each fighter's place in it.
        self._open: dict[tuple[CompiledMove, str], Numbers] = {}

    def add(
        self, move: CompiledMove, what: str, who: Integers, amounts: Numbers | None, fighters: int
    ) -> None:
        """Without `amounts`, each counts as 1."""
        self._open[move, what] = self._open.get((move, what), 0) + np.bincount(who, amounts, fighters)

    def close_stage(self, combatants: Sequence[Combatant]) -> None:
        for (move, what), amounts in self._open.items():
            for combatant, amount in zip(combatants, amounts.tolist(), strict=True):
                if amount:
                    self.totals[combatant, move, what] += amount
        self._open = {}

    def tell(self, line: Callable[[], StoryLine]) -> None:
        if self.story is not None:
            self.story.append(line())
