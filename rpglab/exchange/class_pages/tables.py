"""A class table as plain data, which is what this package reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rpglab.exchange.class_pages.pages import ClassPage


class LevelColumn(NamedTuple):
    """A column of plain numbers, with one for each row."""

    heading: str
    # What the ruleset's table calls it, unless it stands for a stat.
    id: str
    values: Sequence[float]


class ListedFeature(NamedTuple):
    """A feature as the table names it at one level."""

    level: int
    name: str
    # The ability that it is, unless one of the ruleset's phrases knows it. This need not exist yet.
    id: str


@dataclass(frozen=True)
class ClassTable:
    """One class. `columns` has only those that a phrase knows, since the caller writes the others."""

    id: str
    name: str
    # Whether the import makes the class, rather than changes one that the ruleset has.
    is_new: bool
    # The entry of the ruleset's `tables` that holds its columns. This need not exist yet.
    table_id: str
    # The levels that each row covers, in order.
    levels: Sequence[range]
    columns: Sequence[LevelColumn]
    features: Sequence[ListedFeature]
    page: ClassPage | None = None

    @property
    def last_level(self) -> int:
        return self.levels[-1][-1]

    def by_level(self, values: Sequence[float]) -> list[float]:
        """A number for each level from 1 on, from one for each row. Across a gap, the row above holds."""
        ends = [*(levels[0] for levels in self.levels[1:]), self.last_level + 1]
        starts = [1, *ends[:-1]]
        return [
            value for value, start, end in zip(values, starts, ends, strict=True) for _ in range(start, end)
        ]


def set_while_alone(stat: str, formula: str) -> dict[str, str]:
    """A modifier for a column. A class table speaks of the class alone: with several, the ruleset's own rule holds."""
    return {"stat": stat, "set": formula, "when": "classes == 1"}
