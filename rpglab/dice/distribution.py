"""The exact odds of a roll."""

from __future__ import annotations

import operator
import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import prod, sqrt
from typing import TYPE_CHECKING, Any, NoReturn, overload

from rpglab.dice import display, limits
from rpglab.dice.numbers import GivenNumber, Outcome, exact, whole
from rpglab.dice.table import (
    WeightTable,
    added,
    check_sum,
    combined,
    in_order,
    mapped,
    mixed,
    repeated,
    scaled,
    tabulate,
)
from rpglab.errors import DiceError

if TYPE_CHECKING:
    import pandas as pd

NEVER = Fraction(0)


class Distribution:
    """The exact odds of a roll, from a mapping of outcomes to relative weights.

    In arithmetic each side is rolled on its own: `d + d` is two rolls, and `2 * d` is one roll, doubled.
    Two distributions are equal if their odds are, whatever their labels and cut-offs.
    """

    __slots__ = ("_cut_off", "_hash", "_label", "_mean", "_running", "_table")
    __array_ufunc__ = None  # So that numpy's numbers leave `number + roll` to us.

    def __init__(self, weights: Mapping[Any, Any]) -> None:
        if not isinstance(weights, Mapping):
            raise DiceError("A Distribution is made from outcomes and their weights, as in `{1: 3, 2: 1}`.")
        limits.check_size(len(weights), 0)
        merged: dict[Outcome, int] = {}
        for key, share in zip(weights, _shares(weights.values()), strict=True):
            outcome = exact(key)
            merged[outcome] = merged.get(outcome, 0) + share
        self._fill(tabulate(merged), NEVER, None)

    def _fill(self, table: WeightTable, cut_off: Fraction, label: str | None) -> None:
        self._table, self._cut_off, self._label = table, cut_off, label
        self._hash: int | None = None
        self._mean: Fraction | None = None
        self._running: list[int] | None = None

    @property
    def label(self) -> str | None:
        """The name shown in displays and plots."""
        return self._label

    @property
    def cut_off(self) -> Fraction:
        """The chance that a die would have exploded again, had the depth limit not stopped it."""
        return self._cut_off

    def named(self, label: str | None) -> Distribution:
        """The same odds under another label."""
        return from_table(self._table, self._cut_off, None if label is None else str(label))

    def mean(self) -> Fraction:
        """The average outcome."""
        if self._mean is None:
            self._mean = self._moment(1)
        return self._mean

    def variance(self) -> Fraction:
        """The average squared distance from the mean."""
        return self._moment(2) - self.mean() ** 2

    def _moment(self, power: int) -> Fraction:
        values, scale = scaled(self._table.outcomes)
        total = sum([x**power * weight for x, weight in zip(values, self._table.weights, strict=True)])
        return Fraction(total, self._table.total * scale**power)

    def deviation(self) -> float:
        """The standard deviation."""
        return sqrt(self.variance())

    def quantile(self, q: GivenNumber) -> Outcome:
        """The lowest outcome `x` for which `at_most(x)` reaches `q`."""
        share = exact(q)
        if not 0 <= share <= 1:
            raise DiceError(f"A quantile runs from 0 to 1, not {q}. For the 90th percentile, write 0.9.")
        return self._table.outcomes[bisect_left(self._below(), share * self._table.total, 1) - 1]

    def median(self) -> Outcome:
        """The quantile at one half. It is always an outcome, so a d6 has the median 3."""
        return self.quantile(Fraction(1, 2))

    def min(self) -> Outcome:
        """The lowest possible outcome."""
        return self._table.outcomes[0]

    def max(self) -> Outcome:
        """The highest possible outcome."""
        return self._table.outcomes[-1]

    def probability(self, x: GivenNumber) -> Fraction:
        """The chance of exactly `x`."""
        value = exact(x)
        return Fraction(self._weight_up_to(value) - self._weight_under(value), self._table.total)

    def at_least(self, x: GivenNumber) -> Fraction:
        """The chance of `x` or more."""
        return Fraction(self._table.total - self._weight_under(exact(x)), self._table.total)

    def at_most(self, x: GivenNumber) -> Fraction:
        """The chance of `x` or less."""
        return Fraction(self._weight_up_to(exact(x)), self._table.total)

    def _below(self) -> list[int]:
        """The weight below each outcome, and lastly the total."""
        if self._running is None:
            self._running = list(accumulate(self._table.weights, initial=0))
        return self._running

    def _weight_under(self, x: Outcome) -> int:
        return self._below()[bisect_left(self._table.outcomes, x)]

    def _weight_up_to(self, x: Outcome) -> int:
        return self._below()[bisect_right(self._table.outcomes, x)]

    @overload
    def sample(self, n: None = None, *, seed: int | str | None = None) -> Outcome: ...
    @overload
    def sample(self, n: int, *, seed: int | str | None = None) -> list[Outcome]: ...
    def sample(self, n: int | None = None, *, seed: int | str | None = None) -> Outcome | list[Outcome]:
        """Roll once, or `n` times for a list. The same seed gives the same rolls."""
        rng = random.Random(seed if seed is None or isinstance(seed, str) else whole(seed, "A seed"))
        if n is None:
            return draw(self, rng)
        count = whole(n, "The number of samples")
        limits.check(count, limits.MAX_SAMPLES, "samples", "Ask for fewer, or use the exact odds.")
        return [draw(self, rng) for _ in range(count)]

    def to_frame(self) -> pd.DataFrame:
        """A row per outcome, with the columns `outcome`, `probability`, `at_least` and `at_most`."""
        import pandas as pd

        outcomes, weights, total = self._table
        fits_int64 = self._table.is_whole and max(-self.min(), self.max()) < 2**63
        below = self._below()
        return pd.DataFrame(
            {
                "outcome": list(outcomes) if fits_int64 else [float(outcome) for outcome in outcomes],
                "probability": [weight / total for weight in weights],
                "at_least": [(total - weight) / total for weight in below[:-1]],
                "at_most": [weight / total for weight in below[1:]],
            }
        )

    def map(self, fn: Callable[[Any], object]) -> Distribution:
        """The odds of `fn(outcome)`."""
        if not callable(fn):
            raise DiceError(f"`map` takes a function, as in `map(lambda total: total // 2)`, not {fn!r}.")
        return from_table(mapped(self._table, fn), self._cut_off)

    def repeat(self, n: int) -> Distribution:
        """The sum of `n` independent rolls."""
        count = whole(n, "The number of rolls")
        return from_table(repeated(self._table, count), cut_off_among(count, self._cut_off))

    def __add__(self, other: Distribution | GivenNumber) -> Distribution:
        roll = _as_roll(other)
        return from_table(added(self._table, roll._table), cut_off_in(self, roll))

    __radd__ = __add__

    def __neg__(self) -> Distribution:
        outcomes, weights, total = self._table
        return from_table(
            WeightTable(tuple([-x for x in outcomes[::-1]]), weights[::-1], total), self._cut_off
        )

    def __sub__(self, other: Distribution | GivenNumber) -> Distribution:
        return self + -_as_roll(other)

    def __rsub__(self, other: GivenNumber) -> Distribution:
        return -self + other

    def __mul__(self, other: Distribution | GivenNumber) -> Distribution:
        return combine(self, _as_roll(other), operator.mul)

    __rmul__ = __mul__

    def __truediv__(self, other: Distribution | GivenNumber) -> Distribution:
        return combine(self, _as_divisor(other), Fraction)

    def __rtruediv__(self, other: GivenNumber) -> Distribution:
        return constant(other) / self

    def __floordiv__(self, other: Distribution | GivenNumber) -> Distribution:
        return combine(self, _as_divisor(other), operator.floordiv)

    def __rfloordiv__(self, other: GivenNumber) -> Distribution:
        return constant(other) // self

    def __eq__(self, other: object) -> bool:
        return self._table == other._table if isinstance(other, Distribution) else NotImplemented

    def __lt__(self, other: object) -> NoReturn:
        raise DiceError(
            "A roll is not simply higher or lower. Ask for a chance, as in `(a - b).at_least(1)`."
        )

    __le__ = __gt__ = __ge__ = __lt__

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self._table)
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return from_table, (self._table, self._cut_off, self._label)

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_svg_(self) -> str:
        return display.as_svg(self)


def from_table(table: WeightTable, cut_off: Fraction = NEVER, label: str | None = None) -> Distribution:
    roll = object.__new__(Distribution)
    roll._fill(table, cut_off, label)
    return roll


def constant(x: GivenNumber) -> Distribution:
    return from_table(in_order((exact(x),), (1,)))


def from_weights(weights: Mapping[Any, Any]) -> Distribution:
    return Distribution(weights)


def uniform(lo: int, hi: int) -> Distribution:
    """Each whole number from `lo` to `hi`, equally likely."""
    first, last = exact(lo), exact(hi)
    if not isinstance(first, int) or not isinstance(last, int) or last < first:
        raise DiceError(f"A die cannot run from {lo} to {hi}: it needs a whole number of faces, at least 1.")
    limits.check(last - first + 1, limits.MAX_OUTCOMES, "outcomes")
    return from_table(in_order(range(first, last + 1), (1,) * (last - first + 1)))


def weights(d: Distribution) -> Sequence[tuple[Outcome, int]]:
    """Each possible outcome with its weight, in rising order."""
    return list(d._table.items())


def draw(d: Distribution, rng: random.Random) -> Outcome:
    return d._table.outcomes[bisect_right(d._below(), rng.randrange(d._table.total)) - 1]


def combine(a: Distribution, b: Distribution, fn: Callable[[Any, Any], object]) -> Distribution:
    """The odds of `fn(x, y)`, for independent rolls."""
    return from_table(combined(a._table, b._table, fn), cut_off_in(a, b))


def summed(rolls: Sequence[Distribution]) -> Distribution:
    """The sum of independent rolls. Equal ones are added at once, and a sum too large is refused up front."""
    kinds = Counter([roll._table for roll in rolls])
    check_sum(list(kinds.items()), len(kinds) - 1)
    table = reduce(added, [repeated(kind, count) for kind, count in kinds.items()])
    return from_table(table, cut_off_in(*rolls))


def megabytes(d: Distribution) -> float:
    """The memory that the odds take, with Python's 80 bytes or so for each outcome."""
    return len(d._table.outcomes) * (80 + d._table.bits / 8) / 1e6


def steps_to_read(d: Distribution) -> float:
    """The cost of one pass over the odds."""
    return len(d._table.outcomes) * (10 * limits.LOOP_STEPS + d._table.bits / 4)


def mixture(
    parts: Iterable[tuple[Outcome, Distribution]], *, after: Distribution | None = None
) -> Distribution:
    """One of the rolls, chosen by relative weight. `after` is the roll that chose, whose cut-off carries.

    That cut-off counts as independent of the choice, which matters only if the chosen roll has one too.
    """
    given = list(parts)
    shares = _shares([share for share, _ in given])
    rolls = [(share, roll) for share, (_, roll) in zip(shares, given, strict=True) if share]
    table = mixed([(share, roll._table) for share, roll in rolls])
    cut = [share * roll._cut_off for share, roll in rolls if roll._cut_off]
    result = from_table(table, sum(cut, NEVER) / sum(shares) if cut else NEVER)
    return result if after is None else from_table(table, cut_off_in(result, after))


def cut_off_in(*rolls: Distribution) -> Fraction:
    """The chance that any of these independent rolls is cut off."""
    spared = [1 - roll._cut_off for roll in rolls if roll._cut_off]
    if len(spared) > 2:
        limits.check_size(1, sum([share.denominator.bit_length() - 1 for share in spared]))
    return 1 - prod(spared, start=Fraction(1)) if spared else NEVER


def cut_off_among(count: int, each: Fraction) -> Fraction:
    if not each:
        return NEVER
    limits.check_size(1, count * (each.denominator.bit_length() - 1))
    return 1 - (1 - each) ** count


def _shares(weights: Iterable[object]) -> list[int]:
    """Relative weights as whole numbers."""
    given = [exact(weight) for weight in weights]
    if not any(given) or min(given) < 0:
        raise DiceError("A roll needs at least one outcome with a weight above 0, and no weight below 0.")
    return scaled(given)[0]


def _as_roll(value: Distribution | GivenNumber) -> Distribution:
    return value if isinstance(value, Distribution) else constant(value)


def _as_divisor(value: Distribution | GivenNumber) -> Distribution:
    roll = _as_roll(value)
    if 0 in roll._table.outcomes:
        raise DiceError("This divides by zero: the divisor can be 0. Keep it above 0, as in `max(1, ...)`.")
    return roll
