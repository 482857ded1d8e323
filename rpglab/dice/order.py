"""Which of several independent rolls is higher, from running totals rather than pair by pair."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from math import prod

from rpglab.dice import limits
from rpglab.dice.distribution import Distribution, cut_off_in, from_table, running_weights, table_of
from rpglab.dice.table import from_sorted
from rpglab.errors import DiceError, suggest

# For each comparison, the cases in which it holds: the left roll is lower, equal or higher.
_HOLDS_WHEN = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "==": "=", "!=": "<>"}


def compare(op: str, left_roll: Distribution, right_roll: Distribution) -> Distribution:
    """1 where `left_roll op right_roll` holds, and 0 where not."""
    if op not in _HOLDS_WHEN:
        raise DiceError(f"`{op}` is not a comparison.{suggest(op, _HOLDS_WHEN)}")
    left, right = table_of(left_roll), table_of(right_roll)
    limits.check_size(
        2, left.bits + right.bits, 2 * len(left.outcomes) * limits.multiply_steps(left.bits, right.bits)
    )
    ways = dict.fromkeys("<=>", 0)
    # One walk up both tables. `under` is the weight of the right outcomes that have been passed.
    place = under = 0
    for outcome, weight in left.items():
        while place < len(right.outcomes) and right.outcomes[place] < outcome:
            under += right.weights[place]
            place += 1
        ways[">"] += weight * under
        if place < len(right.outcomes) and right.outcomes[place] == outcome:
            ways["="] += weight * right.weights[place]
    total = left.total * right.total
    ways["<"] = total - ways[">"] - ways["="]
    holds = sum(ways[case] for case in _HOLDS_WHEN[op])
    return from_table(from_sorted((0, 1), (total - holds, holds)), cut_off_in(left_roll, right_roll))


def highest(*rolls: Distribution) -> Distribution:
    """The highest of independent rolls."""
    if not rolls:
        raise DiceError("The highest or lowest of no rolls has no value. Give at least one.")
    kinds = Counter(rolls)
    floor = max(roll.min() for roll in kinds)
    bits = sum(table_of(roll).bits for roll in rolls)
    possible = {outcome for roll in kinds for outcome in table_of(roll).outcomes if outcome >= floor}
    steps_each = 4 * limits.LOOP_STEPS + limits.multiply_steps(bits, bits / len(kinds))
    limits.check_size(len(possible), bits, len(possible) * len(kinds) * steps_each)
    outcomes = sorted(possible)
    # The highest is at most some outcome exactly when every roll is.
    totals = [(running_weights(roll), count) for roll, count in kinds.items()]
    up_to = [prod([running.up_to(outcome) ** count for running, count in totals]) for outcome in outcomes]
    weights = [through - before for before, through in pairwise([0, *up_to])]
    return from_table(from_sorted(outcomes, weights), cut_off_in(*rolls))


def lowest(*rolls: Distribution) -> Distribution:
    """The lowest of independent rolls."""
    return -highest(*[-roll for roll in rolls])
