"""The characters that are worked out together: a row for each, and a column for each thing in which they differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from rpglab.engine.evaluation.variation import NumberPlace, Variation
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.records import CompiledModifier
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.formula.functions import Numbers, every
from rpglab.formula.values import Column, Integers, Mask, take

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
# The columns that are 0, and 1, in every row.
NOTHING: Numbers = np.float64(0)
ONE: Numbers = np.float64(1)


@dataclass(frozen=True)
class Rows:
    """Any number of characters. Each column is an array, or one numpy value that holds for all rows.

    A row follows one of a few resolved builds in everything but its level, its classes and its `variation`.
    """

    size: int
    builds: tuple[ResolvedBuild, ...]
    # The number of the build that each row follows.
    which: Integers
    level: Numbers
    # These stand in for the builds' paths, so that a search can try classes with no build for each. Unlike
    # other columns they may hold small integers, so they are not to be used in arithmetic as they stand.
    class_levels: Mapping[str, Numbers]
    # For each class held, its place in the order taken, from 0.
    ranks: Mapping[str, Numbers]
    variation: Variation = field(default_factory=Variation)
    # Further columns that belong to the rows, such as the enemy that each one meets in a goal.
    values: dict[str, Column] = field(default_factory=dict)

    @classmethod
    def along(cls, paths: Sequence[tuple[ResolvedBuild, Sequence[int]]]) -> Rows:
        """Builds at the given levels. Level 0 is the character before it takes its first class."""
        levels = np.array([level for _, wanted in paths for level in wanted], dtype=np.intp)
        size = len(levels)
        class_levels: dict[str, Numbers] = defaultdict(lambda: np.zeros(size))
        ranks: dict[str, Numbers] = defaultdict(lambda: np.zeros(size))
        start = 0
        for resolved, wanted in paths:
            part = slice(start, start + len(wanted))
            start += len(wanted)
            placed = np.minimum(levels[part], len(resolved.path))
            for rank, name in enumerate(dict.fromkeys(resolved.path)):
                by_level = np.cumsum([False, *(taken == name for taken in resolved.path)])
                class_levels[name][part] = by_level[placed]
                ranks[name][part] = rank
        which = np.repeat(np.arange(len(paths)), [len(wanted) for _, wanted in paths])
        return cls(
            size,
            tuple(resolved for resolved, _ in paths),
            _as_one_if_alike(which),
            _as_one_if_alike(np.maximum(levels, 1).astype(float)),
            {name: _as_one_if_alike(column) for name, column in class_levels.items() if column.any()},
            {name: _as_one_if_alike(column) for name, column in ranks.items()},
        )

    @classmethod
    def of(cls, resolved: ResolvedBuild, size: int = 1, level: int | None = None) -> Rows:
        """One build, at its own level or another, in as many rows as are to be varied."""
        classes = resolved.classes(level)
        return cls(
            size,
            (resolved,),
            np.intp(0),
            np.float64(max(resolved.level if level is None else level, 1)),
            {name: np.float64(levels) for name, levels in classes.items()},
            {name: np.float64(rank) for rank, name in enumerate(dict.fromkeys(resolved.path))},
        )

    @property
    def build(self) -> ResolvedBuild:
        """The build of rows that all follow the same one."""
        (resolved,) = self.builds
        return resolved

    def only(self, rows: Integers) -> Rows:
        """The rows with the given numbers, which may repeat."""
        used, which = np.unique(take(self.which, rows), return_inverse=True)
        levels = {name: _as_one_if_alike(take(column, rows)) for name, column in self.class_levels.items()}
        return Rows(
            len(rows),
            tuple(self.builds[number] for number in used),
            _as_one_if_alike(which),
            _as_one_if_alike(take(self.level, rows)),
            {name: column for name, column in levels.items() if column.any()},
            {name: _as_one_if_alike(take(column, rows)) for name, column in self.ranks.items()},
            self.variation.only(rows),
            {name: take(column, rows) for name, column in self.values.items()},
        )

    def at_level(self, level: int) -> Rows:
        """Rows of one build, as they were at a level on its path."""
        return replace(Rows.of(self.build, self.size, level), variation=self.variation)

    def through_levels(self) -> Rows:
        """Rows of one build, each at every level from 1 in turn. A result reshapes to a row each, by level."""
        top = self.build.level
        path = Rows.along([(self.build, range(1, top + 1))])
        if self.size > 1:
            path = path.only(np.tile(np.arange(top), self.size))
        return replace(path, variation=self.variation.only(np.repeat(np.arange(self.size), top)))

    def without(self, is_left_out: Callable[[Holding], bool]) -> Rows:
        """The same characters with some holdings taken away."""
        builds = tuple(
            replace(resolved, holdings=tuple(each for each in resolved.holdings if not is_left_out(each)))
            for resolved in self.builds
        )
        varied = tuple((each, counts) for each, counts in self.variation.holdings if not is_left_out(each))
        return replace(self, builds=builds, variation=replace(self.variation, holdings=varied))

    def holding(self, more: Iterable[tuple[Holding, Numbers]]) -> Rows:
        """The same characters with further holdings, each as many times as its column says."""
        return replace(self, variation=replace(self.variation, holdings=(*self.variation.holdings, *more)))

    def with_numbers(self, numbers: Mapping[NumberPlace, Numbers]) -> Rows:
        """The same characters, each under the rules with its own numbers in these places."""
        return replace(self, variation=replace(self.variation, numbers={**self.variation.numbers, **numbers}))

    def build_in(self, row: int) -> ResolvedBuild:
        return self.builds[int(take(self.which, row))]

    def classes_in(self, row: int) -> dict[str, int]:
        held = [name for name, column in self.class_levels.items() if take(column, row)]
        held.sort(key=lambda name: float(take(self.ranks[name], row)))
        return {name: int(take(self.class_levels[name], row)) for name in held}

    def following(self, builds: Sequence[int]) -> Mask:
        """The rows that follow any of the builds with these numbers, which all differ."""
        if len(builds) == len(self.builds):
            return np.True_
        is_wanted = np.zeros(len(self.builds), dtype=bool)
        is_wanted[builds] = True
        return is_wanted[self.which]

    def grouped(self, choice: Callable[[ResolvedBuild], K | None]) -> Iterator[tuple[K, Mask]]:
        """Each distinct choice that the builds make, with its rows."""
        groups: dict[K, list[int]] = defaultdict(list)
        for number, resolved in enumerate(self.builds):
            chosen = choice(resolved)
            if chosen is not None:
                groups[chosen].append(number)
        return ((chosen, self.following(numbers)) for chosen, numbers in groups.items())

    def total(self, entries: Iterable[tuple[int, float, int]]) -> Numbers:
        """The sum of amounts, each given after its build's number and before the level from which it counts."""
        if len(self.builds) == 1:
            return sum((self._from_level(np.float64(amount), level) for _, amount, level in entries), NOTHING)
        by_level: dict[int, Numbers] = defaultdict(lambda: np.zeros(len(self.builds)))
        for number, amount, level in entries:
            by_level[level][number] += amount
        result = NOTHING
        for level, amounts in by_level.items():
            result = result + self._from_level(take(_as_one_if_alike(amounts), self.which), level)
        return result

    def _from_level(self, column: Numbers, level: int) -> Numbers:
        return column * (self.level >= level) if level > 1 else column

    def times_held(self, source: EntityId) -> Numbers:
        """How many of something each row has among its holdings, by its level."""
        result = NOTHING
        if own := self._own_holdings.get(source):
            result = self.total((number, each.times, each.from_level) for number, each in own)
        for each, counts in self._varied_holdings.get(source, ()):
            result = result + self._from_level(counts, each.from_level)
        return result

    def picked_through(self, ability: EntityId) -> Iterator[tuple[str, Mask]]:
        """Each class with which an ability is picked, with the rows that do so."""
        for number, each in self._own_holdings.get(ability, ()):
            if each.through:
                yield each.through, self.following([number])
        for each, counts in self._varied_holdings.get(ability, ()):
            if each.through:
                yield each.through, counts > 0

    @property
    def holdings(self) -> list[tuple[Holding, Numbers]]:
        """Of rows that follow one build: its holdings and then the varied ones, with how many each row has."""
        return [*((each, np.float64(each.times)) for each in self.build.holdings), *self.variation.holdings]

    @property
    def sources(self) -> list[EntityId]:
        """All that any row has among its holdings."""
        return list(self._own_holdings | self._varied_holdings)

    @cached_property
    def _varied_holdings(self) -> dict[EntityId, list[tuple[Holding, Numbers]]]:
        filed: dict[EntityId, list[tuple[Holding, Numbers]]] = {}
        for each, counts in self.variation.holdings:
            filed.setdefault(each.source, []).append((each, counts))
        return filed

    # The builds' own choices, filed under what they affect. Each entry starts with its build's number.

    @cached_property
    def _own_holdings(self) -> dict[EntityId, list[tuple[int, Holding]]]:
        return self._filed(lambda resolved: ((each.source, each) for each in resolved.holdings))

    @cached_property
    def modifiers(self) -> dict[str, list[tuple[int, CompiledModifier]]]:
        return self._filed(lambda resolved: resolved.modifiers)

    @cached_property
    def bonuses(self) -> dict[str, list[tuple[int, tuple[float, int]]]]:
        return self._filed(
            lambda resolved: ((each.stat, (each.add, each.level)) for each in resolved.bonuses)
        )

    @cached_property
    def skills(self) -> dict[str, list[tuple[int, int]]]:
        return self._filed(lambda resolved: resolved.skills)

    @cached_property
    def own_stats(self) -> set[str]:
        return {name for resolved in self.builds for name in resolved.stats}

    @cached_property
    def improved_stats(self) -> set[str]:
        return {name for resolved in self.builds for name in resolved.improve}

    def _filed(
        self, entries: Callable[[ResolvedBuild], Iterable[tuple[K, V]]]
    ) -> dict[K, list[tuple[int, V]]]:
        filed: dict[K, list[tuple[int, V]]] = {}
        for number, resolved in enumerate(self.builds):
            for key, value in entries(resolved):
                filed.setdefault(key, []).append((number, value))
        return filed


def _as_one_if_alike(column: Numbers) -> Numbers:
    """One value in place of an array that has no other, since that is cheaper in every later step."""
    if column.ndim and (column.size == 1 or (column.size and every(column == column[0]))):
        return column[0]
    return column[()]
