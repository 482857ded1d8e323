"""The curve of price against gain that a group of like items follows.

Games charge more than twice as much for twice the gain, so the logarithm of the price is fitted. Medians do the
fitting, so that a mispriced item cannot pull the curve towards itself.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rpglab.formula.functions import Numbers

# With fewer items, any one of them could be the odd one out.
FEWEST_ITEMS = 4
# How the gain is bent before a line is fitted. With 0 the price is a power of the gain, and with 1 it multiplies at
# each step.
_BENDS = (0.0, 0.5, 1.0)
# Each item's slope is taken to no more than so many others, which keeps a long list quick.
_MOST_PARTNERS = 40
# A stat's rate is tried at these multiples of its present one, in one round after another. The present one is first.
_RATE_STEPS = [2.0 ** (step * np.array([0, -1, 1, -2, 2, -3, 3])) for step in (1, 1 / 3, 1 / 9)]
# For a normal scatter, the standard deviation over the median distance from the middle.
_DEVIATIONS_PER_MEDIAN = 1.4826


def _bent(gains: Numbers, bend: float) -> Numbers:
    return gains**bend if bend else np.log(gains)


@dataclass(frozen=True)
class PriceCurve:
    """log(price) = `start` + `slope` * the bent gain."""

    bend: float
    start: float
    slope: float

    def log_prices(self, gains: Numbers) -> Numbers:
        return self.start + self.slope * _bent(gains, self.bend)

    def misses(self, gains: Numbers, prices: Numbers) -> Numbers:
        """How far each price is from the curve, as the logarithm of a factor."""
        return np.abs(np.log(prices) - self.log_prices(gains))

    def scatter(self, gains: Numbers, prices: Numbers) -> float:
        """The usual miss, as a standard deviation."""
        return _DEVIATIONS_PER_MEDIAN * float(np.median(self.misses(gains, prices)))


def _line(gains: Numbers, prices: Numbers, bend: float) -> PriceCurve:
    """Siegel's repeated median: the median, over the items, of each one's median slope to the others."""
    across, up = _bent(gains, bend), np.log(prices)
    places = np.linspace(0, len(gains) - 1, min(len(gains), _MOST_PARTNERS)).round().astype(int)
    partners = np.argsort(across, kind="stable")[places]
    runs = across[partners] - across[:, None]
    rises = up[partners] - up[:, None]
    has_slope = np.abs(runs) > 1e-9
    slope = 0.0
    if has_slope.any():
        # A pair with equal gains has no slope. It is sorted to the end of its row, beyond the median.
        slopes = np.sort(np.where(has_slope, rises / np.where(has_slope, runs, 1), np.inf), axis=1)
        counts = has_slope.sum(axis=1)
        rows = np.flatnonzero(counts)
        medians = (slopes[rows, (counts[rows] - 1) // 2] + slopes[rows, counts[rows] // 2]) / 2
        # More gain is never worth less.
        slope = max(float(np.median(medians)), 0.0)
    return PriceCurve(bend, float(np.median(up - slope * across)), slope)


def _badness(curve: PriceCurve, gains: Numbers, prices: Numbers) -> float:
    """The mean miss, in which one beyond a factor of 2 counts for no more than that."""
    return round(float(np.minimum(curve.misses(gains, prices), np.log(2)).mean()), 9)


def fitted_curve(gains: Numbers, prices: Numbers) -> PriceCurve:
    """Of gains and prices that are all above 0."""
    curves = [_line(gains, prices, bend) for bend in _BENDS]
    return min(curves, key=lambda curve: _badness(curve, gains, prices))


def rated_stats(changes: Numbers, main: int) -> list[int]:
    """The stats besides the main one that enough items change for their prices to say what it is worth.

    `changes` has a row for each item and a column for each stat.
    """
    counts = np.count_nonzero(changes, axis=0)
    common = [int(stat) for stat in np.argsort(-counts) if stat != main and counts[stat] >= FEWEST_ITEMS]
    # Each rate takes two items more, beyond those for the curve.
    return common[: max(len(changes) - FEWEST_ITEMS, 0) // 2]


def fitted_rates(changes: Numbers, prices: Numbers, guessed: Numbers, fitted: list[int]) -> Numbers:
    """What a point of each stat counts for. That is what the prices say for the `fitted` ones, and else the guess."""

    def badness(rates: Numbers) -> float:
        gains = changes @ rates
        if (gains <= 0).any():
            return np.inf
        # A rate has to earn its distance from the guess, or a short list would be explained away.
        distance = float(np.abs(np.log(rates / guessed)).sum())
        return _badness(fitted_curve(gains, prices), gains, prices) + 0.1 * distance / len(prices)

    rates = guessed.copy()
    for steps in _RATE_STEPS:
        for stat in fitted:
            is_this = np.arange(len(rates)) == stat
            rates = min((rates * np.where(is_this, step, 1) for step in steps), key=badness)
    return rates
