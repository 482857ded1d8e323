"""The bare odds inside a Distribution, and the arithmetic on them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from math import gcd, lcm, log2, prod
from typing import NamedTuple

from rpglab.dice import limits, polynomial
from rpglab.dice.numbers import Outcome, exact, tidy
from rpglab.errors import LimitError


class WeightTable(NamedTuple):
    """Outcomes in rising order, with positive weights in lowest terms, so equal odds make equal tables."""

    outcomes: tuple[Outcome, ...]
    weights: tuple[int, ...]
    total: int

    def items(self) -> zip[tuple[Outcome, int]]:
        return zip(self.outcomes, self.weights, strict=True)

    @property
    def bits(self) -> float:
        return log2(self.total)

    @property
    def is_whole(self) -> bool:
        return Fraction not in map(type, self.outcomes)

    def length(self, step: Outcome) -> int:
        """How many places, `step` apart, reach from the lowest outcome to the highest."""
        return (self.outcomes[-1] - self.outcomes[0]) // step + 1

    def dense(self, step: Outcome) -> Sequence[int]:
        """The weight at each of those places."""
        length = self.length(step)
        if length == len(self.weights):
            return self.weights
        weights, start = [0] * length, self.outcomes[0]
        for outcome, weight in self.items():
            weights[(outcome - start) // step] = weight
        return weights


ZERO = WeightTable((0,), (1,), 1)


def in_order(outcomes: Sequence[Outcome], weights: Sequence[int]) -> WeightTable:
    """A table from rising outcomes, leaving out those that cannot happen."""
    _check_magnitude(max(-outcomes[0], outcomes[-1]))
    if 0 in weights:
        outcomes, weights = tuple(compress(outcomes, weights)), tuple(filter(None, weights))
    if (common := gcd(*weights)) > 1:
        weights = [weight // common for weight in weights]
    return WeightTable(tuple(outcomes), tuple(weights), sum(weights))


def tabulate(weights: Mapping[Outcome, int]) -> WeightTable:
    outcomes = sorted(weights)
    return in_order(outcomes, [weights[outcome] for outcome in outcomes])


def spaced(start: Outcome, step: Outcome, weights: Sequence[int]) -> WeightTable:
    """The inverse of `Table.dense`."""
    if type(start) is int and type(step) is int:
        return in_order(range(start, start + step * len(weights), step), weights)
    places = compress(range(len(weights)), weights)
    return in_order([tidy(start + step * at) for at in places], tuple(filter(None, weights)))


def _check_magnitude(size: Outcome) -> None:
    if size > limits.MAX_MAGNITUDE:
        raise LimitError(f"This roll is too large: the limit for an outcome is {limits.MAX_MAGNITUDE:.0e}.")


def scaled(values: Sequence[Outcome]) -> tuple[list[int], int]:
    """The values as numerators over their common denominator."""
    scale = 1
    for denominator in {value.denominator for value in values}:
        if scale % denominator:
            scale = lcm(scale, denominator)
            limits.check_size(len(values), scale.bit_length())
    return [value.numerator * (scale // value.denominator) for value in values], scale


def stride(*runs: Sequence[Outcome]) -> Outcome:
    """The widest step that reaches every value of each run from its first: 1000 for `d6 * 1000`."""
    gaps = [value - run[0] for run in runs for value in run]
    if Fraction not in map(type, gaps):
        return gcd(*gaps) or 1  # type: ignore[arg-type]
    numerators, scale = scaled(gaps)
    return tidy(Fraction(gcd(*numerators), scale)) or 1


def mapped(table: WeightTable, fn: Callable[[Outcome], object]) -> WeightTable:
    weights: dict[Outcome, int] = {}
    for outcome, weight in table.items():
        image = exact(fn(outcome))
        weights[image] = weights.get(image, 0) + weight
    return tabulate(weights)


def mixed(parts: Sequence[tuple[int, WeightTable]]) -> WeightTable:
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


def combined(a: WeightTable, b: WeightTable, fn: Callable[[Outcome, Outcome], object]) -> WeightTable:
    """Any function of two independent rolls."""
    limits.check_size(len(a.outcomes) * len(b.outcomes), a.bits + b.bits, _pairwise_steps(a, b))
    return _pairwise(a, b, fn)


def _pairwise_steps(a: WeightTable, b: WeightTable) -> float:
    each = 2 * limits.LOOP_STEPS if a.is_whole and b.is_whole else limits.FRACTION_STEPS
    return len(a.outcomes) * len(b.outcomes) * (each + limits.multiply_steps(a.bits, b.bits))


def _pairwise(a: WeightTable, b: WeightTable, fn: Callable[[Outcome, Outcome], object]) -> WeightTable:
    weights: dict[Outcome, int] = {}
    for x, weight in a.items():
        for y, other in b.items():
            image = exact(fn(x, y))
            weights[image] = weights.get(image, 0) + weight * other
    return tabulate(weights)


def added(a: WeightTable, b: WeightTable) -> WeightTable:
    """The sum of two independent rolls, packed where the outcomes are close and pair by pair where not."""
    if len(a.outcomes) == 1:
        a, b = b, a
    if len(b.outcomes) == 1:
        return in_order([tidy(outcome + b.outcomes[0]) for outcome in a.outcomes], a.weights)
    step = stride(a.outcomes, b.outcomes)
    length, bits = a.length(step) + b.length(step) - 1, a.bits + b.bits
    pairs, pairwise_steps = len(a.outcomes) * len(b.outcomes), _pairwise_steps(a, b)
    if length <= limits.MAX_OUTCOMES:
        steps = polynomial.product_steps(a.length(step), b.length(step), bits)
        if steps < pairwise_steps:
            limits.check_size(length, bits, steps)
            weights = polynomial.product(a.dense(step), b.dense(step), a.total * b.total)
            return spaced(a.outcomes[0] + b.outcomes[0], step, weights)
    limits.check_size(min(length, pairs), bits, pairwise_steps)
    return _pairwise(a, b, operator.add)


def check_sum(parts: Sequence[tuple[WeightTable, int]], additions: int) -> None:
    """Refuse up front a long sum, of so many rolls of each table, that no one addition would give away."""
    if additions <= 2:
        return
    step = stride(*[table.outcomes for table, _ in parts])
    length = sum([(table.length(step) - 1) * count for table, count in parts]) + 1
    outcomes = min(length, prod([_hands(len(table.outcomes), count, length) for table, count in parts]))
    bits = sum([table.bits * count for table, count in parts])
    limits.check_size(outcomes, bits)
    widest = max([table for table, _ in parts], key=lambda table: len(table.outcomes))
    pair = 2 * limits.LOOP_STEPS + limits.multiply_steps(bits, widest.bits)
    steps = outcomes * len(widest.outcomes) * pair
    if length <= limits.MAX_OUTCOMES:
        steps = min(steps, polynomial.product_steps(length, widest.length(step), bits))
    limits.check_size(outcomes, bits, additions * steps / 3)  # The running total starts small.


def repeated(die: WeightTable, count: int) -> WeightTable:
    """The sum of `count` independent rolls."""
    limits.check(count, limits.MAX_DICE, "dice")
    if count <= 1:
        return die if count else ZERO
    faces, step = len(die.outcomes), stride(die.outcomes)
    sides, start, bits = die.length(step), die.outcomes[0] * count, die.bits * count
    length = count * (sides - 1) + 1
    if sides == die.total == faces:
        limits.check_size(length, bits)
        return spaced(start, step, polynomial.uniform_power(sides, count))
    if (hands := _hands(faces, count, length)) < length:
        return _repeated_sparse(die, count, hands)
    limits.check_size(length, bits)
    slot = polynomial.slot_bytes(die.total**count)
    by_squaring = 1.5 * limits.multiply_steps(4 * slot * length, 4 * slot * length)
    by_recurrence = length * faces * (limits.LOOP_STEPS + limits.multiply_steps(die.bits + 30, bits))
    limits.check_size(length, bits, min(by_squaring, by_recurrence))
    if by_recurrence < by_squaring:
        return spaced(start, step, polynomial.power(die.dense(step), count))
    packed = polynomial.pack(die.dense(step), slot) ** count
    return spaced(start, step, polynomial.unpack(packed, slot, length))


def _hands(faces: int, count: int, enough: int) -> int:
    """How many ways the dice can fall, order aside. Counting stops at `enough`."""
    hands = 1
    for die in range(1, count + 1):
        hands = hands * (faces + die - 1) // die
        if hands >= enough:
            return enough
    return hands


def _repeated_sparse(die: WeightTable, count: int, hands: int) -> WeightTable:
    """For faces so far apart, as in 1, 2 and 1000000, that most totals in between cannot happen."""
    limits.check_size(hands, die.bits * count)
    each = 4 * limits.LOOP_STEPS if die.is_whole else 2 * limits.FRACTION_STEPS
    limits.check_size(1, 0, hands * count * (each + limits.multiply_steps(die.bits, die.bits * count)))
    result = die
    for _ in range(count - 1):
        result = _pairwise(result, die, operator.add)
    return result
