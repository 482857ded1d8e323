"""Weights of evenly spaced outcomes, as the coefficients of a polynomial: adding rolls multiplies them.

Everything is in integers, since a floating-point FFT gives negative odds in the tails.
"""

from __future__ import annotations

import decimal
import struct
from collections.abc import Sequence
from math import log2

from rpglab.dice import limits

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
_STEPS_PER_DECIMAL_DIGIT = 150


def slot_bytes(total: int) -> int:
    """The room that one packed weight needs, if none exceeds `total`."""
    return max(8, (total.bit_length() + 7) // 8)


def pack(weights: Sequence[int], slot: int) -> int:
    """All the weights side by side in one integer, so that one multiplication convolves them."""
    if slot == 8:
        return int.from_bytes(struct.pack(f"<{len(weights)}Q", *weights), "little")
    return int.from_bytes(b"".join([weight.to_bytes(slot, "little") for weight in weights]), "little")


def unpack(packed: int, slot: int, length: int) -> Sequence[int]:
    """The inverse of `pack`."""
    data = packed.to_bytes(slot * length, "little")
    if slot == 8:
        return struct.unpack(f"<{length}Q", data)
    return [int.from_bytes(data[at : at + slot], "little") for at in range(0, len(data), slot)]


def product(left: Sequence[int], right: Sequence[int], total: int) -> Sequence[int]:
    """The weights of the sum of two rolls, which add up to `total`."""
    bits = log2(total)
    length = len(left) + len(right) - 1
    if _binary_steps(len(left), len(right), bits) <= _decimal_steps(length, bits):
        slot = slot_bytes(total)
        return unpack(pack(left, slot) * pack(right, slot), slot, length)
    # `decimal` multiplies huge numbers by an exact number-theoretic transform, which `int` lacks.
    slot = len(str(total))
    packed = _EXACT.multiply(_pack_decimal(left, slot), _pack_decimal(right, slot))
    digits = str(packed).zfill(slot * length)
    return [int(digits[at : at + slot]) for at in range(0, len(digits), slot)]


def _pack_decimal(weights: Sequence[int], slot: int) -> decimal.Decimal:
    """As `pack`, with `slot` decimal digits for each weight."""
    return decimal.Decimal("".join([str(weight).zfill(slot) for weight in weights]))


def product_steps(length: int, other: int, bits: float) -> float:
    """The cost of `product`."""
    steps = min(_binary_steps(length, other, bits), _decimal_steps(length + other, bits))
    return steps + (length + other) * limits.LOOP_STEPS


def _binary_steps(length: int, other: int, bits: float) -> float:
    slot = max(64, bits)
    return limits.multiply_steps(slot * length, slot * other)


def _decimal_steps(length: int, bits: float) -> float:
    return length * (bits / limits.BITS_PER_DIGIT * _STEPS_PER_DECIMAL_DIGIT + 4 * limits.LOOP_STEPS)


def uniform_power(sides: int, count: int) -> list[int]:
    """The weights of `count` fair dice.

    Differentiating ((1 - x^sides) / (1 - x))^count gives each from three earlier ones, and half is a mirror.
    """
    top = count * (sides - 1)
    ways = [0] * sides + [1]
    for place in range(top // 2):
        ways.append(
            (
                (place + count) * ways[-1]
                + (place + 1 - sides - count * sides) * ways[place + 1]
                + (top + sides - place) * ways[place]
            )
            // (place + 1)
        )
    half = ways[sides:]
    return half + half[: (top + 1) // 2][::-1]


def power(weights: Sequence[int], count: int) -> list[int]:
    """The weights of `count` dice of any kind, by J. C. P. Miller's recurrence. The first weight is not 0."""
    terms = [(at, weight) for at, weight in enumerate(weights) if at and weight]
    ways = [weights[0] ** count]
    for place in range(1, count * (len(weights) - 1) + 1):
        total = sum(
            [((count + 1) * at - place) * weight * ways[place - at] for at, weight in terms if at <= place]
        )
        ways.append(total // (place * weights[0]))
    return ways
