"""The numbers behind standings and verdicts: each default build's mean in each stat, by band of levels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.analysis.key_stats import main_stats, rolled_with_checks, sign_of
from rpglab.engine import (
    Attempt,
    Build,
    CompiledRules,
    Evaluator,
    Quantity,
    Query,
    Ruleset,
    compiled_of,
    default_builds_by_entry,
    evaluator_of,
    named_builds,
    number_column,
    reached_from,
    resolved_of,
    stat_query,
)
from rpglab.formula.functions import Numbers
from rpglab.text import brief, percent_text

MOST_BANDS = 4
# The name of the mean chance over a game's rolls. It has a space, so that no stat's id is the same.
MEAN_CHANCE = "mean chance"

# By the query's name, its values for the default builds. A day's damage takes seconds, and many calls want it.
_VALUES: WeakKeyDictionary[CompiledRules, dict[str, Numbers]] = WeakKeyDictionary()
_UNROLLED: WeakKeyDictionary[CompiledRules, Ruleset] = WeakKeyDictionary()


class Measure(NamedTuple):
    """A stat or a formula by which builds are judged."""

    query: Query
    # 1 if more is stronger, and -1 if less is.
    sign: int
    is_chance: bool = False

    @property
    def label(self) -> str:
        return self.query.label

    def text(self, value: float) -> str:
        return percent_text(value) if self.is_chance else brief(value)


@dataclass(frozen=True)
class Measured:
    """Some builds, and how they do."""

    builds: dict[str, Build]
    measures: list[Measure]
    # Whether the measures are a guess, since neither the caller nor the ruleset names any.
    is_guessed: bool
    bands: list[range]
    # By build, band and measure. It is NaN where a build stops before the end of a band.
    means: Numbers
    # By build, level from 0, and measure. It is NaN where a build has no such level.
    by_level: Numbers

    @property
    def names(self) -> list[str]:
        return list(self.builds)

    @property
    def compiled(self) -> CompiledRules:
        return compiled_of(next(iter(self.builds.values())))

    @property
    def signs(self) -> Numbers:
        return np.array([measure.sign for measure in self.measures], dtype=float)

    @property
    def are_classes(self) -> bool:
        """Whether the builds stand for classes. Where no class may stand alone, they are the ruleset's named ones."""
        rules = next(iter(self.builds.values())).rules
        return any(entry.section == "classes" for entry in default_builds_by_entry(rules))

    @cached_property
    def families(self) -> list[str]:
        """For each build, its class, which the builds of its other subclasses share; or else its own name."""
        if self.are_classes:
            return [resolved_of(build).path[0] for build in self.builds.values()]
        return self.names

    def overall(self) -> tuple[list[int], Numbers]:
        """The levels of the bands that all builds reach, and by build and measure the mean over them."""
        shared = np.flatnonzero(~np.isnan(self.means).any(axis=(0, 2)))
        levels = [level for band in shared for level in self.bands[band]]
        widths = [len(self.bands[band]) for band in shared]
        return levels, np.round(np.average(self.means[:, shared], axis=1, weights=widths), 9)


def ranks_of(values: Numbers, sign: float) -> list[int]:
    """1 for the best. Equal values share the better rank."""
    return [1 + int((sign * values > sign * value).sum()) for value in values]


def without_luck(rules: Ruleset) -> Ruleset:
    """The rules with each rolled stat at its mean, since one lucky draw would look like a strength or a spike."""
    compiled = compiled_of(rules)
    rolled = [name for name, stat in compiled.stats.items() if stat.entry.rolled]
    if not rolled:
        return rules
    if compiled not in _UNROLLED:
        _UNROLLED[compiled] = rules.edit({("stats", name, "rolled"): False for name in rolled})
    return _UNROLLED[compiled]


def _mean_chance(compiled: CompiledRules, rolls: Sequence[str]) -> Measure:
    def work(evaluator: Evaluator) -> Numbers:
        chances = [number_column(evaluator, Attempt.of(compiled, stat).chance, stat) for stat in rolls]
        actions = compiled.spec.actions
        weights = [actions[stat].weight if stat in actions else 1 for stat in rolls]
        mean: Numbers = np.average(chances, axis=0, weights=weights if any(weights) else None)
        return mean

    return Measure(Query(MEAN_CHANCE, "Mean chance", work), 1, is_chance=True)


def measures_of(compiled: CompiledRules, wanted: Iterable[Query]) -> list[Measure]:
    return [Measure(query, sign_of(compiled, query)) for query in wanted if sign_of(compiled, query)]


def _counted_once(compiled: CompiledRules, stats: list[Query]) -> list[Query]:
    """Without those that only feed another, as a weapon's die feeds the mean damage. One lead would count twice."""
    fed: set[Quantity] = set()
    for stat in stats:
        own = Quantity("stat", stat.name)
        if not compiled.stats[stat.name].entry.binds:
            fed |= reached_from(compiled, [own]) - {own}
    return [
        stat
        for stat in stats
        if compiled.stats[stat.name].entry.binds or Quantity("stat", stat.name) not in fed
    ]


def _guessed_measures(compiled: CompiledRules, builds: Sequence[Build]) -> list[Measure]:
    """The main stats and the mean chance. In a game of actions in which no stat binds, the chance alone."""
    rolls = rolled_with_checks(compiled)
    chance = [_mean_chance(compiled, rolls)] if rolls else []
    binds = any(stat.entry.binds for stat in compiled.stats.values())
    if rolls and rolls[0] in compiled.spec.actions and not binds:
        return chance
    return measures_of(compiled, _counted_once(compiled, main_stats(builds))) + chance


def _bands(first: int, tops: Sequence[int]) -> list[range]:
    """Runs of levels of about equal width. The first stops where the lowest build does, so that all are in one."""
    levels = np.arange(first, max(tops) + 1)
    ends = [int(run[-1]) for run in np.array_split(levels, min(MOST_BANDS, len(levels)))]
    ends[0] = min(ends[0], *tops)
    starts = [first, *(end + 1 for end in ends[:-1])]
    return [range(start, end + 1) for start, end in zip(starts, ends, strict=True)]


def measure_builds(
    builds: Mapping[str, Build],
    measures: list[Measure],
    *,
    is_guessed: bool = False,
    known: dict[str, Numbers] | None = None,
) -> Measured:
    """`known` has the values that were worked out before for these builds, and gains the rest."""
    known = {} if known is None else known
    evaluator = evaluator_of(builds.values())
    rows = evaluator.rows
    which = np.full(rows.size, rows.which)
    level = np.full(rows.size, rows.level, dtype=np.int64)
    tops = [int(level[which == build].max()) for build in range(len(builds))]
    firsts = [int(level[which == build].min()) for build in range(len(builds))]
    by_level = np.full((len(builds), max(tops) + 1, len(measures)), np.nan)
    for place, (query, _, _) in enumerate(measures):
        if query.name not in known:
            known[query.name] = number_column(evaluator, query.work, query.name)
        by_level[which, level, place] = known[query.name]
    bands = _bands(min(max(firsts), *tops), tops)
    means = np.stack([by_level[:, band.start : band.stop].mean(axis=1) for band in bands], axis=1)
    # Rounded, so that sums in another order still tie.
    return Measured(dict(builds), measures, is_guessed, bands, np.round(means, 9), by_level)


def measure(rules: Ruleset, asked: list[Query] | None, builds: Mapping[str, Build] | None = None) -> Measured:
    """By what was asked, or else by the ruleset's `judged_by`, or else by a guess. By default, the default builds."""
    compiled = compiled_of(rules)
    known = None
    if builds is None:
        builds = named_builds(rules)
        known = _VALUES.setdefault(compiled, {})
    stated = asked or [stat_query(compiled, stat) for stat in compiled.growth.judged_by]
    measures = measures_of(compiled, stated)
    if measures:
        return measure_builds(builds, measures, known=known)
    guessed = _guessed_measures(compiled, list(builds.values()))
    return measure_builds(builds, guessed, is_guessed=True, known=known)
