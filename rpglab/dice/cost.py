"""What a finished roll costs to keep and to read, in the units that `limits` counts."""

from __future__ import annotations

from rpglab.dice.distribution import Distribution, table_of
from rpglab.dice.limits import LOOP_STEPS


def megabytes(roll: Distribution) -> float:
    """The memory that the odds take, with Python's 80 bytes or so for each outcome."""
    table = table_of(roll)
    return len(table.outcomes) * (80 + table.bits / 8) / 1e6


def steps_to_read(roll: Distribution) -> float:
    """The cost of one pass over the odds."""
    table = table_of(roll)
    return len(table.outcomes) * (10 * LOOP_STEPS + table.bits / 4)
