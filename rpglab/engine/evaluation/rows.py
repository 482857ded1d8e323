"""The characters that are worked out together: a row for each build and level."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from rpglab.engine.model.records import CompiledModifier, EntityId
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Column, Integers, Mask, take

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
NOTHING: Numbers = np.float64(0)


@dataclass(frozen=True)
class Rows:
    """Each column is an array, or one numpy value that holds for all rows."""

    size: int
    plans: tuple[ResolvedBuild, ...]
    # Which of the plans each row follows. Its classes come from the columns below, not from the plan's path.
    resolved: Integers
    level: Numbers
    class_levels: Mapping[str, Numbers]
    # For each class held, its place in the order taken, from 0.
    ranks: Mapping[str, Numbers]
    # Further columns that belong to the rows, such as the enemy that each one meets in a goal.
    values: dict[str, Column] = field(default_factory=dict)

    @classmethod
    def along(cls, paths: Sequence[tuple[ResolvedBuild, Sequence[int]]]) -> Rows:
        """Plans at the given levels. Level 0 is the character before it takes its first class."""
        levels = np.array([level for _, wanted in paths for level in wanted], dtype=np.intp)
        size, start = len(levels), 0
        class_levels: dict[str, Numbers] = defaultdict(lambda: np.zeros(size))
        ranks: dict[str, Numbers] = defaultdict(lambda: np.zeros(size))
        for resolved, wanted in paths:
            part = slice(start, start := start + len(wanted))
            placed = np.minimum(levels[part], len(resolved.path))
            for rank, name in enumerate(dict.fromkeys(resolved.path)):
                class_levels[name][part] = np.cumsum([False, *(taken == name for taken in resolved.path)])[
                    placed
                ]
                ranks[name][part] = rank
        index = np.repeat(np.arange(len(paths)), [len(wanted) for _, wanted in paths])
        return cls(
            size,
            tuple(resolved for resolved, _ in paths),
            _folded(index),
            _folded(np.maximum(levels, 1).astype(float)),
            {name: _folded(column) for name, column in class_levels.items() if column.any()},
            {name: _folded(column) for name, column in ranks.items()},
        )

    def only(self, rows: Integers) -> Rows:
        used, resolved = np.unique(take(self.resolved, rows), return_inverse=True)
        levels = {name: _folded(take(column, rows)) for name, column in self.class_levels.items()}
        return Rows(
            len(rows),
            tuple(self.plans[index] for index in used),
            _folded(resolved),
            _folded(take(self.level, rows)),
            {name: column for name, column in levels.items() if column.any()},
            {name: _folded(take(column, rows)) for name, column in self.ranks.items()},
            {name: take(column, rows) for name, column in self.values.items()},
        )

    def classes_in(self, row: int) -> dict[str, int]:
        held = [name for name, column in self.class_levels.items() if take(column, row)]
        held.sort(key=lambda name: float(take(self.ranks[name], row)))
        return {name: int(take(self.class_levels[name], row)) for name in held}

    def following(self, plans: Iterable[int]) -> Mask:
        """The rows that follow any of the given plans."""
        if len(self.plans) == 1:
            return np.True_
        chosen = np.zeros(len(self.plans), dtype=bool)
        chosen[list(plans)] = True
        return np.True_ if chosen.all() else chosen[self.resolved]

    def grouped(self, choice: Callable[[ResolvedBuild], K | None]) -> Iterator[tuple[K, Mask]]:
        """Each distinct choice that the plans make, with its rows."""
        groups: dict[K, list[int]] = defaultdict(list)
        for index, resolved in enumerate(self.plans):
            if (chosen := choice(resolved)) is not None:
                groups[chosen].append(index)
        return ((chosen, self.following(plans)) for chosen, plans in groups.items())

    def total(self, entries: Iterable[tuple[int, float, int]]) -> Numbers:
        """The sum of amounts, each given with its plan and the level from which it counts."""
        by_level: dict[int, Numbers] = defaultdict(lambda: np.zeros(len(self.plans)))
        for resolved, amount, level in entries:
            by_level[level][resolved] += amount
        result = NOTHING
        for level, amounts in by_level.items():
            column = _folded(amounts)
            column = column[self.resolved] if column.ndim else column
            result = result + (column * (self.level >= level) if level > 1 else column)
        return result

    @cached_property
    def holdings(self) -> dict[EntityId, list[tuple[int, Holding]]]:
        return self._filed(lambda resolved: ((holding.source, holding) for holding in resolved.holdings))

    @cached_property
    def modifiers(self) -> dict[str, list[tuple[int, CompiledModifier]]]:
        return self._filed(lambda resolved: resolved.modifiers)

    @cached_property
    def bonuses(self) -> dict[str, list[tuple[int, tuple[float, int]]]]:
        return self._filed(
            lambda resolved: ((bonus.stat, (bonus.add, bonus.level)) for bonus in resolved.bonuses)
        )

    @cached_property
    def skills(self) -> dict[str, list[tuple[int, int]]]:
        return self._filed(lambda resolved: resolved.skills)

    @cached_property
    def own_stats(self) -> set[str]:
        return {name for resolved in self.plans for name in resolved.stats}

    @cached_property
    def improved_stats(self) -> set[str]:
        return {name for resolved in self.plans for name in resolved.improve}

    def _filed(
        self, entries: Callable[[ResolvedBuild], Iterable[tuple[K, V]]]
    ) -> dict[K, list[tuple[int, V]]]:
        filed: dict[K, list[tuple[int, V]]] = {}
        for index, resolved in enumerate(self.plans):
            for key, value in entries(resolved):
                filed.setdefault(key, []).append((index, value))
        return filed


def _folded(column: Numbers) -> Numbers:
    """One value in place of an array that has no other, since that is cheaper in every later step."""
    if column.ndim and column.size and (column == column[0]).all():
        return column[0]
    return column[()]
