"""Running totals of a table's weights, which answer questions about ranges of outcomes by bisection."""

from __future__ import annotations

import random
from bisect import bisect_left, bisect_right
from itertools import accumulate

from rpglab.dice.numbers import Outcome
from rpglab.dice.table import WeightTable


class RunningWeights:
    """A table's weights added up once, so that no chance, quantile or draw has to pass over them again."""

    __slots__ = ("below", "outcomes", "total")

    def __init__(self, table: WeightTable) -> None:
        self.outcomes = table.outcomes
        self.total = table.total
        # The weight below each outcome, and lastly the total.
        self.below = list(accumulate(table.weights, initial=0))

    def under(self, value: Outcome) -> int:
        """The weight of the outcomes that are less than `value`."""
        return self.below[bisect_left(self.outcomes, value)]

    def up_to(self, value: Outcome) -> int:
        """The weight of the outcomes that are `value` or less."""
        return self.below[bisect_right(self.outcomes, value)]

    def quantile(self, share: Outcome) -> Outcome:
        """The lowest outcome at which the running weight reaches this share of the total."""
        return self.outcomes[bisect_left(self.below, share * self.total, 1) - 1]

    def draw(self, rng: random.Random) -> Outcome:
        """One outcome, picked by weight."""
        return self.outcomes[bisect_right(self.below, rng.randrange(self.total)) - 1]
