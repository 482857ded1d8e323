"""The values that a number may take: those that the user lists, a knob's own, or a range round its present value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from math import ceil, floor
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from rpglab.arguments import glimpse, is_number
from rpglab.errors import LimitError, RulesetError
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.ruleset import Knob

MAX_VALUES = 100_000
# A knob with no `step`, whose numbers are not all whole, is tried in so many steps.
_STEPS = 10
# A number with no range may shrink or grow by this factor, which is from -75% to +300%. From 0 it may rise so far.
WIDEST_FACTOR = 4
_FROM_ZERO = 10
# Where such a range would have more values, its step is made ten times as large.
_MOST_ASSUMED = 5_000

# What a knob or a path can be set to. Text may be a formula.
DialValue: TypeAlias = bool | int | float | str


class Span(NamedTuple):
    """The numbers from `low` to `high` by `step`. In decimals, three steps of 0.1 are 0.3."""

    low: Decimal
    high: Decimal
    step: Decimal

    @property
    def size(self) -> int:
        return int((self.high - self.low) / self.step) + 1

    def values(self) -> list[float]:
        return [from_decimal(self.low + self.step * place) for place in range(self.size)]


def number_in(value: Any) -> float | None:
    """None unless the value is a finite number, or the text of one. An int stays one."""
    with suppress(ValueError, OverflowError):
        number = read_number(value) if isinstance(value, str) else value
        if is_number(number):
            return cast("float", number)
    return None


def as_decimal(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")


def from_decimal(number: Decimal) -> float:
    return int(number) if number == int(number) else float(number)


def _decimal_places(number: float) -> int:
    """`1.0` has one, since whoever writes that means a number that may have a fraction."""
    places = -int(as_decimal(number).normalize().as_tuple().exponent)
    return max(places, 1 if isinstance(number, float) else 0)


def own_step(numbers: Iterable[float], knob: Knob | None = None) -> Decimal:
    """A knob's `step`; or else the last decimal place that any of the numbers has."""
    if knob and knob.step:
        return abs(as_decimal(knob.step))
    return Decimal(10) ** -max(map(_decimal_places, numbers))


def _too_many(count: str, name: str) -> LimitError:
    return LimitError(
        f"That makes {count} candidates for `{name}`, and the limit is {MAX_VALUES:,}. "
        "Give a larger step or a narrower range."
    )


def values_of_span(name: str, span: Span, present: float | None) -> list[DialValue]:
    """The numbers of a span, with the present value among them."""
    if span.step <= 0 or span.high < span.low:
        raise RulesetError(f"`{name}` needs a `step` above 0, and a `min` that is not above its `max`.")
    if span.size > MAX_VALUES:
        raise _too_many(f"{span.size:,}", name)
    kept = [] if present is None else [from_decimal(as_decimal(present))]
    return sorted({*kept, *span.values()})


def knobs_own_values(name: str, knob: Knob | None) -> Sequence[DialValue] | None:
    """None unless it is a knob with `choices`, a switch, or a number with both `min` and `max`."""
    if knob and (knob.choices or isinstance(knob.value, bool)):
        return knob.choices or (False, True)
    if not knob or knob.min is None or knob.max is None or isinstance(knob.value, str):
        return None
    low, high, value = map(as_decimal, (knob.min, knob.max, knob.value))
    is_whole = all(number == int(number) for number in (low, high, value))
    if knob.step:
        step = as_decimal(knob.step)
    elif is_whole or high == low:
        step = Decimal(1)
    else:
        step = (high - low) / _STEPS
    return values_of_span(name, Span(low, high, step), knob.value)


def assumed_span(present: float, knob: Knob | None) -> Span:
    """From a quarter of a number to four times it, on its own step. A knob's lone `min` or `max` is kept to."""
    value = as_decimal(present)
    low, high = sorted((value / WIDEST_FACTOR, value * WIDEST_FACTOR)) if value else (value, _FROM_ZERO)
    if knob and knob.min is not None:
        low = min(as_decimal(knob.min), value)
    if knob and knob.max is not None:
        high = max(as_decimal(knob.max), value)
    step = own_step([present], knob)
    while (high - low) / step > _MOST_ASSUMED:
        step *= 10
    return Span(step * ceil(low / step), step * floor(high / step), step)


def _plain_value(name: str, given: Any) -> DialValue:
    """A candidate as a ruleset's file can hold it: with no numpy type, and no float's rounding error."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    if isinstance(given, Real | Decimal):
        return int(given) if isinstance(given, Integral) else float(f"{float(given):.15g}")
    if not isinstance(given, str):
        raise RulesetError(f"A candidate for `{name}` is a number or text, and {glimpse(given)} is neither.")
    return given


def listed_values(name: str, given: Any) -> list[DialValue]:
    """The values that the user gives: one, or any number."""
    if isinstance(given, Mapping):
        raise RulesetError(f"Give the values of `{name}` as a list or a range, as in `range(2, 9)`.")
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    listed = list(islice(given, MAX_VALUES + 1))
    if len(listed) > MAX_VALUES:
        # `len` overflows on a vast range.
        is_counted = isinstance(given, Sized) and not (isinstance(given, range) and given[2**62 :])
        raise _too_many(f"{len(given):,}" if is_counted else f"over {MAX_VALUES:,}", name)
    if not listed:
        raise RulesetError(f"There are no candidates for `{name}`. Give at least one value.")
    return list(dict.fromkeys(_plain_value(name, each) for each in listed))
