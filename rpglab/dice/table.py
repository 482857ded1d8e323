"""The bare odds inside a Distribution, and the arithmetic on them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from math import gcd, lcm, log2, prod
from typing import NamedTuple

from rpglab.dice import limits, polynomial
from rpglab.dice.numbers import Outcome, exact, tidy
from rpglab.errors import DiceError, LimitError


class WeightTable(NamedTuple):
    """Outcomes in rising order, with positive weights in lowest terms, so equal odds make equal tables."""

    outcomes: tuple[Outcome, ...]
    weights: tuple[int, ...]
    total: int

    def items(self) -> zip[tuple[Outcome, int]]:
        return zip(self.outcomes, self.weights, strict=True)

    @property
    def bits(self) -> float:
        """The size of the total weight, which sets the cost of arithmetic on the table."""
        return log2(self.total)

    @property
    def is_whole(self) -> bool:
        """Whether every outcome is a whole number."""
        return Fraction not in map(type, self.outcomes)

    def length(self, step: Outcome) -> int:
        """How many places, `step` apart, reach from the lowest outcome to the highest."""
        return (self.outcomes[-1] - self.outcomes[0]) // step + 1

    def dense(self, step: Outcome) -> Sequence[int]:
        """The weight at each of those places."""
        length = self.length(step)
        if length == len(self.weights):
            return self.weights
        weights = [0] * length
        start = self.outcomes[0]
        for outcome, weight in self.items():
            weights[(outcome - start) // step] = weight
        return weights


ZERO = WeightTable((0,), (1,), 1)


def from_sorted(outcomes: Sequence[Outcome], weights: Sequence[int]) -> WeightTable:
    """A table from rising outcomes, leaving out those that cannot happen."""
    _check_magnitude(max(-outcomes[0], outcomes[-1]))
    if 0 in weights:
        outcomes, weights = tuple(compress(outcomes, weights)), tuple(filter(None, weights))
    common = gcd(*weights)
    if common > 1:
        weights = [weight // common for weight in weights]
    return WeightTable(tuple(outcomes), tuple(weights), sum(weights))


def tabulate(weights: Mapping[Outcome, int]) -> WeightTable:
    """A table from outcomes in any order."""
    outcomes = sorted(weights)
    return from_sorted(outcomes, [weights[outcome] for outcome in outcomes])


def from_dense(start: Outcome, step: Outcome, weights: Sequence[int]) -> WeightTable:
    """The inverse of `WeightTable.dense`."""
    if type(start) is int and type(step) is int:
        return from_sorted(range(start, start + step * len(weights), step), weights)
    places = compress(range(len(weights)), weights)
    return from_sorted([tidy(start + step * place) for place in places], tuple(filter(None, weights)))


def _check_magnitude(size: Outcome) -> None:
    if size > limits.MAX_MAGNITUDE:
        raise LimitError(f"This roll is too large: the limit for an outcome is {limits.MAX_MAGNITUDE:.0e}.")


def over_common_denominator(values: Sequence[Outcome]) -> tuple[list[int], int]:
    """The values as numerators over their common denominator."""
    scale = 1
    for denominator in {value.denominator for value in values}:
        if scale % denominator:
            scale = lcm(scale, denominator)
            limits.check_size(len(values), scale.bit_length())
    return [value.numerator * (scale // value.denominator) for value in values], scale


def whole_shares(weights: Iterable[object]) -> list[int]:
    """Relative weights as whole numbers."""
    given = [exact(weight) for weight in weights]
    if not any(given) or min(given) < 0:
        raise DiceError("A roll needs at least one outcome with a weight above 0, and no weight below 0.")
    return over_common_denominator(given)[0]


def stride(*runs: Sequence[Outcome]) -> Outcome:
    """The widest step that reaches every value of each run from its first: 1000 for `d6 * 1000`."""
    gaps = [value - run[0] for run in runs for value in run]
    if Fraction not in map(type, gaps):
        return gcd(*gaps) or 1  # type: ignore[arg-type]
    numerators, scale = over_common_denominator(gaps)
    return tidy(Fraction(gcd(*numerators), scale)) or 1


def map_table(table: WeightTable, fn: Callable[[Outcome], object]) -> WeightTable:
    """The table of `fn(outcome)`."""
    weights: dict[Outcome, int] = {}
    for outcome, weight in table.items():
        image = exact(fn(outcome))
        weights[image] = weights.get(image, 0) + weight
    return tabulate(weights)


def mix_tables(parts: Sequence[tuple[int, WeightTable]]) -> WeightTable:
    """One of the tables, chosen by weight."""
    scale = 1
    for _, table in parts:
        if scale % table.total:
            scale = lcm(scale, table.total)
            limits.check_size(1, scale.bit_length())
    bits = log2(scale * sum([share for share, _ in parts]))
    entries = sum([len(table.outcomes) for _, table in parts])
    limits.check_size(1, bits, entries * (limits.LOOP_STEPS + limits.multiply_steps(bits / 2, bits / 2)))
    weights: dict[Outcome, int] = {}
    for share, table in parts:
        factor = share * (scale // table.total)
        for outcome, weight in table.items():
            weights[outcome] = weights.get(outcome, 0) + weight * factor
        limits.check_size(len(weights), bits)
    return tabulate(weights)


def combine_tables(
    left: WeightTable, right: WeightTable, fn: Callable[[Outcome, Outcome], object]
) -> WeightTable:
    """Any function of two independent rolls."""
    limits.check_size(
        len(left.outcomes) * len(right.outcomes), left.bits + right.bits, _pairwise_steps(left, right)
    )
    return _pairwise(left, right, fn)


def _pairwise_steps(left: WeightTable, right: WeightTable) -> float:
    steps_each = 2 * limits.LOOP_STEPS if left.is_whole and right.is_whole else limits.FRACTION_STEPS
    return (
        len(left.outcomes) * len(right.outcomes) * (steps_each + limits.multiply_steps(left.bits, right.bits))
    )


def _pairwise(left: WeightTable, right: WeightTable, fn: Callable[[Outcome, Outcome], object]) -> WeightTable:
    weights: dict[Outcome, int] = {}
    for x, weight in left.items():
        for y, other_weight in right.items():
            image = exact(fn(x, y))
            weights[image] = weights.get(image, 0) + weight * other_weight
    return tabulate(weights)


def add_tables(left: WeightTable, right: WeightTable) -> WeightTable:
    """The sum of two independent rolls, packed where the outcomes are close and pair by pair where not."""
    if len(left.outcomes) == 1:
        left, right = right, left
    if len(right.outcomes) == 1:
        return from_sorted([tidy(outcome + right.outcomes[0]) for outcome in left.outcomes], left.weights)
    step = stride(left.outcomes, right.outcomes)
    length = left.length(step) + right.length(step) - 1
    bits = left.bits + right.bits
    pairs = len(left.outcomes) * len(right.outcomes)
    pairwise_steps = _pairwise_steps(left, right)
    if length <= limits.MAX_OUTCOMES:
        steps = polynomial.product_steps(left.length(step), right.length(step), bits)
        if steps < pairwise_steps:
            limits.check_size(length, bits, steps)
            weights = polynomial.product(left.dense(step), right.dense(step), left.total * right.total)
            return from_dense(left.outcomes[0] + right.outcomes[0], step, weights)
    limits.check_size(min(length, pairs), bits, pairwise_steps)
    return _pairwise(left, right, operator.add)


def check_sum(parts: Sequence[tuple[WeightTable, int]], additions: int) -> None:
    """Refuse up front a long sum, of so many rolls of each table, that no one addition would give away."""
    if additions <= 2:
        return
    step = stride(*[table.outcomes for table, _ in parts])
    length = sum([(table.length(step) - 1) * count for table, count in parts]) + 1
    outcomes = min(length, prod([_count_hands(len(table.outcomes), count, length) for table, count in parts]))
    bits = sum([table.bits * count for table, count in parts])
    limits.check_size(outcomes, bits)
    widest = max([table for table, _ in parts], key=lambda table: len(table.outcomes))
    steps_per_pair = 2 * limits.LOOP_STEPS + limits.multiply_steps(bits, widest.bits)
    steps = outcomes * len(widest.outcomes) * steps_per_pair
    if length <= limits.MAX_OUTCOMES:
        steps = min(steps, polynomial.product_steps(length, widest.length(step), bits))
    limits.check_size(outcomes, bits, additions * steps / 3)  # The running total starts small.


def repeat_table(die: WeightTable, count: int) -> WeightTable:
    """The sum of `count` independent rolls, by whichever method is estimated to cost least."""
    limits.check(count, limits.MAX_DICE, "dice")
    if count <= 1:
        return die if count else ZERO
    faces = len(die.outcomes)
    step = stride(die.outcomes)
    sides = die.length(step)
    start = die.outcomes[0] * count
    bits = die.bits * count
    length = count * (sides - 1) + 1
    if sides == die.total == faces:  # A fair die with no gaps.
        limits.check_size(length, bits)
        return from_dense(start, step, polynomial.uniform_power(sides, count))
    hands = _count_hands(faces, count, length)
    if hands < length:
        return _repeat_sparse(die, count, hands)
    limits.check_size(length, bits)
    slot = polynomial.slot_bytes(die.total**count)
    by_squaring = 1.5 * limits.multiply_steps(4 * slot * length, 4 * slot * length)
    by_recurrence = length * faces * (limits.LOOP_STEPS + limits.multiply_steps(die.bits + 30, bits))
    limits.check_size(length, bits, min(by_squaring, by_recurrence))
    if by_recurrence < by_squaring:
        return from_dense(start, step, polynomial.power(die.dense(step), count))
    packed = polynomial.pack(die.dense(step), slot) ** count
    return from_dense(start, step, polynomial.unpack(packed, slot, length))


def _count_hands(faces: int, count: int, enough: int) -> int:
    """How many ways the dice can fall, order aside. Counting stops at `enough`."""
    hands = 1
    for die in range(1, count + 1):
        hands = hands * (faces + die - 1) // die
        if hands >= enough:
            return enough
    return hands


def _repeat_sparse(die: WeightTable, count: int, hands: int) -> WeightTable:
    """For faces so far apart, as in 1, 2 and 1000000, that most totals in between cannot happen."""
    limits.check_size(hands, die.bits * count)
    steps_each = 4 * limits.LOOP_STEPS if die.is_whole else 2 * limits.FRACTION_STEPS
    limits.check_size(1, 0, hands * count * (steps_each + limits.multiply_steps(die.bits, die.bits * count)))
    result = die
    for _ in range(count - 1):
        result = _pairwise(result, die, operator.add)
    return result
