"""Whether a class is too strong or too weak, measured against the range of the other classes.

A build's *edge* in a band of levels is a product with a factor for each stat: its value over the best of the others
where it is above them all, over the worst where it is below them all, and 1 where it is within their range. So a
strength and a weakness cancel, and a class that does nothing that others do not also do has an edge of exactly 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rpglab.analysis.findings.measuring import Measure, Measured, measure_builds, measures_of
from rpglab.analysis.key_stats import comparable_stats
from rpglab.formula.functions import Numbers

# A class is too strong with the first edge in half of its bands, or the second in any one. It is too weak with their
# inverses.
LASTING_EDGE, PASSING_EDGE = 1.8, 3
# So large a gap in mean chance counts as much as the lasting edge. Chances seldom differ by large factors.
CHANCE_GAP = 0.15
# A stat that this share of the others lack is a speciality, as healing is. Only what goes beyond so many times the
# best of the others counts towards the edge.
LACKED_BY, SPECIALITY_TIMES = 0.25, 3
# A class that has so many times the others' median in some stat has a strength, and is not too weak.
STRENGTH = 1.25
# The smallest factor, so that one stat at 0 does not hide everything else.
_LEAST_FACTOR = 0.1


def on_ratio_scale(values: Numbers, measure: Measure) -> Numbers | None:
    """The values as amounts of which twice as much is twice as strong, or None if they cannot be read so."""
    if measure.is_chance:
        amounts: Numbers = LASTING_EDGE ** (values / CHANCE_GAP)
        return amounts
    if measure.sign > 0:
        return values if values.min() >= 0 else None
    return 1 / values if values.min() > 0 else None


def _factor(values: Numbers, measure: Measure) -> float:
    """How far the first value lies outside the range of the rest."""
    amounts = on_ratio_scale(values, measure)
    if amounts is None:
        return 1
    own, others = amounts[0], amounts[1:]
    if own < others.min():
        return max(float(own / others.min()), _LEAST_FACTOR)
    if others.max() == 0:
        return 1
    allowed = SPECIALITY_TIMES if np.mean(others == 0) >= LACKED_BY else 1
    return max(float(own / others.max() / allowed), 1)


def _stands_out(values: Numbers, measure: Measure, rival: float) -> bool:
    """Whether the first value is clearly better than a rival value."""
    amounts = on_ratio_scale(np.array([values[0], rival]), measure)
    if amounts is None:
        return bool(measure.sign * (values[0] - rival) > 0)
    return bool(amounts[0] > 0 and amounts[0] >= STRENGTH * amounts[1])


@dataclass(frozen=True)
class Standing:
    """One build against the builds of the other classes."""

    measured: Measured
    build: int

    @property
    def name(self) -> str:
        return self.measured.names[self.build]

    @cached_property
    def others(self) -> list[int]:
        families = self.measured.families
        return [other for other, family in enumerate(families) if family != families[self.build]]

    @cached_property
    def values(self) -> dict[int, Numbers]:
        """By each band that it shares with some other: a row for it, then for each other, with each stat's mean."""
        found = {}
        for band in range(len(self.measured.bands)):
            means = self.measured.means[[self.build, *self.others], band]
            is_present = ~np.isnan(means).any(axis=1)
            if is_present[0] and is_present.sum() > 1:
                found[band] = means[is_present]
        return found

    @cached_property
    def factors(self) -> dict[int, Numbers]:
        """By band, the factor of each stat."""
        measures = self.measured.measures
        return {
            band: np.array([_factor(*pair) for pair in zip(values.T, measures, strict=True)])
            for band, values in self.values.items()
        }

    def edge(self, band: int) -> float:
        return round(float(self.factors[band].prod()), 9)

    def _pays_an_unknown_price(self, band: int) -> bool:
        """Whether it is last in a stat whose gaps have no size, as one with negative values."""
        return any(
            on_ratio_scale(values, measure) is None and (measure.sign * (values[1:] - values[0]) > 0).all()
            for values, measure in zip(self.values[band].T, self.measured.measures, strict=True)
        )

    def _has_a_strength(self, band: int) -> bool:
        return any(
            _stands_out(values, measure, float(np.median(values[1:])))
            for values, measure in zip(self.values[band].T, self.measured.measures, strict=True)
        )

    def _is_best_elsewhere(self) -> bool:
        """Whether it clearly leads in any stat of the sheet. A guess at the main stats may have missed its job."""
        builds = self.measured.builds
        measures = measures_of(self.measured.compiled, comparable_stats(list(builds.values())))
        _, means = measure_builds(builds, measures).overall()
        return any(
            _stands_out(values, measure, measure.sign * (measure.sign * values[1:]).max())
            for values, measure in zip(means[[self.build, *self.others]].T, measures, strict=True)
        )

    def _bands_that_count(self, sizes: dict[int, float]) -> list[int]:
        """The bands with a large edge, if they are enough for a verdict."""
        large = [band for band, size in sizes.items() if size >= LASTING_EDGE]
        is_enough = 2 * len(large) >= len(self.values) or any(sizes[band] >= PASSING_EDGE for band in large)
        return large if is_enough else []

    @cached_property
    def strong_bands(self) -> list[int]:
        """The bands in which it is too strong."""
        bands = [band for band in self.values if not self._pays_an_unknown_price(band)]
        return self._bands_that_count({band: self.edge(band) for band in bands})

    @cached_property
    def weak_bands(self) -> list[int]:
        """The bands in which it is too weak."""
        bands = [band for band in self.values if not self._has_a_strength(band)]
        weak = self._bands_that_count({band: round(1 / self.factors[band].prod(), 9) for band in bands})
        # The mean chance takes in every action, so where it is the only measure it has missed no job.
        may_have_missed = self.measured.is_guessed and not all(
            each.is_chance for each in self.measured.measures
        )
        return [] if weak and may_have_missed and self._is_best_elsewhere() else weak
