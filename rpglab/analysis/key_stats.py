"""Which stats matter in a game, and how two values of one compare.

`_StatFacts` is all that is known about a stat. Analyses, the report and the studio each rank those facts with a short
sort key, which says why it is not one of the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rpglab.engine import (
    Build,
    CompiledRules,
    Evaluator,
    Quantity,
    Query,
    Ruleset,
    compiled_of,
    evaluator_of,
    reads_of,
    reported,
    stat_query,
)
from rpglab.errors import Error
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers

_FEWEST_MAIN, _MOST_MAIN = 3, 6
# The studio works out at most so many stats before it draws.
_MOST_TRIED = 10
_SIGNS = {"higher": 1, "lower": -1, "neither": 0}


def sign_of(compiled: CompiledRules, query: Query) -> int:
    """1 if more is stronger, -1 if less is, and 0 if neither. Of a formula, more is stronger."""
    return 1 if query.formula else _SIGNS[compiled.stats[query.name].entry.better]


def lead(ahead: Any, behind: Any, sign: Any) -> Numbers:
    """How much stronger one value is than another, as a share of the larger."""
    larger = np.maximum(np.abs(ahead), np.abs(behind))
    shares: Numbers = np.round(sign * (ahead - behind) / np.where(larger > 0, larger, 1), 9)
    return shares


class _Evidence:
    """The rules and builds from which all stats' facts come. Each part is gathered once, when first needed."""

    def __init__(self, builds: Ruleset | Sequence[Build]) -> None:
        self._builds = builds
        self.compiled = compiled_of(builds if isinstance(builds, Ruleset) else builds[0])

    @cached_property
    def evaluator(self) -> Evaluator:
        builds = self._builds
        return evaluator_of(builds.default_builds() if isinstance(builds, Ruleset) else builds)

    @cached_property
    def read_by_goals(self) -> set[str]:
        found: set[str] = set()
        for goal in self.compiled.goals.values():
            for formula in (goal.require, goal.where):
                stats = {read.name for read in reads_of(self.compiled, formula) if read.kind == "stat"}
                # A goal that adds up every skill, say, singles none of them out.
                if len(stats) < _MOST_MAIN:
                    found |= stats
        return found

    @cached_property
    def formula_reads(self) -> dict[str, list[Quantity]]:
        """What the `formula` of each stat that has one names."""
        stats = self.compiled.stats.items()
        return {name: list(reads_of(self.compiled, stat.base)) for name, stat in stats if stat.entry.formula}

    @cached_property
    def times_read(self) -> Counter[str]:
        """How often the stats' formulas name each stat, alone or with a suffix."""
        counts: Counter[str] = Counter()
        for reads in self.formula_reads.values():
            counts.update(read.name for read in reads if read.kind == "stat")
            counts.update(read.owner for read in reads if read.kind == "suffix")
        return counts


class _StatFacts:
    """What is known about one stat: what the rules say of it, and then what the builds' values show.

    The values are worked out only when a fact needs them. That may be slow, and may raise an `Error`.
    """

    def __init__(self, name: str, evidence: _Evidence) -> None:
        compiled = evidence.compiled
        entry = compiled.stats[name].entry
        self._evidence = evidence
        self.name = name
        self.query = stat_query(compiled, name)
        self.group = entry.group
        self.binds = entry.binds
        self.has_better_way = entry.better != "neither"
        self.has_formula = entry.formula is not None
        self.has_check = name in compiled.check_of
        self.is_score = compiled.is_score(name)

    @property
    def is_read_by_goals(self) -> bool:
        return self.name in self._evidence.read_by_goals

    @property
    def is_fed_by_classes(self) -> bool:
        return any(read.kind == "class" for read in self._evidence.formula_reads.get(self.name, ()))

    @property
    def times_read(self) -> int:
        return self._evidence.times_read[self.name]

    @cached_property
    def _values(self) -> NDArray[Any]:
        """A value for each build and level."""
        values: NDArray[Any] = reported(self._evidence.evaluator, self.query)
        return values

    def _values_per_group(self, groups: Numbers | Integers) -> float:
        """How many different values a group of rows has, on average. A `groupby` for each stat is far slower."""
        keys = np.full(len(self._values), groups).tolist()
        return len(set(zip(keys, self._values.tolist(), strict=True))) / len(set(keys))

    @property
    def is_numeric(self) -> bool:
        return self._values.dtype.kind in "if"

    @cached_property
    def values_per_level(self) -> float:
        """How many different values the builds have at one level, on average."""
        return self._values_per_group(self._evidence.evaluator.rows.level)

    @property
    def tells_builds_apart(self) -> bool:
        return self.values_per_level > 1

    @property
    def is_constant(self) -> bool:
        """Whether it is the same in every build at every level. One lone value does not show that."""
        return len(self._values) > 1 and bool((self._values == self._values[0]).all())

    @property
    def grows(self) -> bool:
        """Whether it changes with level in some build."""
        return self._values_per_group(self._evidence.evaluator.rows.which) > 1

    @property
    def is_mostly_zero(self) -> bool:
        """Whether most builds have none of it at any level."""
        builds = np.full(len(self._values), self._evidence.evaluator.rows.which)
        return len(np.unique(builds[self._values != 0])) < len(np.unique(builds)) / 2


def _facts_about(builds: Ruleset | Sequence[Build]) -> list[_StatFacts]:
    """The stats of a sheet, in its order. A ruleset stands for its default builds."""
    evidence = _Evidence(builds)
    return [_StatFacts(name, evidence) for name in evidence.compiled.shown_stats]


def _judging_order(stat: _StatFacts) -> tuple[bool, bool, float]:
    """Builds are judged by what comes out of the rules, and best by what differs most between them."""
    return stat.is_score, stat.has_check, -stat.values_per_level


def _report_order(stat: _StatFacts) -> tuple[bool, bool, bool]:
    """A curve should show something of most builds. This key has many ties, so that groups can take turns."""
    says_little = not stat.tells_builds_apart or stat.is_mostly_zero or not stat.has_better_way
    return says_little, stat.has_check, not stat.has_formula


def _studio_order(stat: _StatFacts) -> tuple[bool, bool, bool, bool, int]:
    """The studio shows what editing a class moves. It must open at once, so this key reads no values."""
    is_health = stat.binds == "health"
    return not is_health, not stat.is_fed_by_classes, not stat.binds, not stat.has_formula, -stat.times_read


def _main(stats: list[_StatFacts]) -> list[_StatFacts]:
    """Those that bind or that goals read. Where those are few, also the best of the others. The order is kept."""
    candidates = [stat for stat in stats if stat.has_better_way]
    bound = [stat for stat in candidates if stat.binds]
    read = [stat for stat in candidates if stat.is_read_by_goals and not stat.binds]
    chosen = [stat for stat in bound + read if stat.is_numeric][:_MOST_MAIN]
    if len(chosen) < _FEWEST_MAIN:
        others = [stat for stat in candidates if stat not in chosen and stat.is_numeric]
        ranked = sorted((stat for stat in others if not stat.is_constant), key=_judging_order)
        chosen += ranked[: _FEWEST_MAIN - len(chosen)]
    return [stat for stat in stats if stat in chosen]


def main_stats(builds: Sequence[Build], without: Container[str] = ()) -> list[Query]:
    """The few stats by which builds are judged, unless the user names others."""
    return [stat.query for stat in _main([stat for stat in _facts_about(builds) if stat.name not in without])]


def comparable_stats(builds: Sequence[Build]) -> list[Query]:
    """Every stat in which one build can be stronger than another."""
    return [stat.query for stat in _facts_about(builds) if stat.has_better_way and stat.is_numeric]


def rolled_with_checks(compiled: CompiledRules) -> list[str]:
    """The actions that have a check or, in a game with none, the stats of the sheet that have one."""
    rollable = [stat for stat in compiled.shown_stats if stat in compiled.check_of]
    return [stat for stat in rollable if stat in compiled.spec.actions] or rollable


def _in_turns(stats: list[_StatFacts]) -> list[_StatFacts]:
    """In the report's order. Among equals the groups take turns, so that no one group fills the page."""
    turns: Counter[object] = Counter()
    places = {}
    for stat in stats:
        rank = _report_order(stat)
        turns[rank, stat.group] += 1
        places[stat] = rank, turns[rank, stat.group]
    return sorted(stats, key=lambda stat: places[stat])


def report_stats(rules: Ruleset, count: int) -> list[str]:
    """The stats whose curves the report draws: the main ones in which builds differ, then others that grow."""
    stats = _facts_about(rules)
    first = [stat for stat in _main(stats) if stat.tells_builds_apart]
    first.sort(key=lambda stat: not stat.binds)
    growing = [stat for stat in stats if stat not in first and stat.is_numeric and stat.grows]
    return [stat.name for stat in first + _in_turns(growing)][:count]


def studio_stats(rules: Ruleset, count: int) -> list[str]:
    """The stats that the studio plots at first. No more are worked out than it takes to find them."""
    ranked = sorted(_facts_about(rules), key=_studio_order)
    varied: list[_StatFacts] = []
    alike: list[_StatFacts] = []
    for stat in ranked[:_MOST_TRIED]:
        # A game that is being edited may well have a stat that cannot be worked out.
        with suppress(Error):
            if stat.is_numeric and stat.tells_builds_apart and not stat.is_mostly_zero:
                varied.append(stat)
            elif stat.is_numeric:
                alike.append(stat)
        if len(varied) == count:
            break
    alike.sort(key=lambda stat: not stat.tells_builds_apart)
    return [stat.name for stat in varied + alike or ranked][:count]
