"""What a page is made of, as data for the templates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rpglab.engine import CompiledRules

T = TypeVar("T")
# Builds are searched and days planned at this share of the top level, which more games reach than the top itself.
_USUAL_SHARE_OF_LEVELS = 0.55


@dataclass(frozen=True)
class Section:
    """One headed part of the page, with what it adds to the verdict at the top."""

    title: str
    # How to read it.
    guide: str
    # Each names a macro of `blocks.html`, and gives it its data.
    blocks: list[tuple[str, Any]] = field(default_factory=list)
    # Sentences for the verdict: its opening, what to look at first, what is in order, and what it rests on.
    verdict: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    all_clear: str = ""
    basis: list[str] = field(default_factory=list)


class GridCell(NamedTuple):
    """`tone` is a class of the style sheet, and `depth`, from 0 to 1, is how deeply the cell is tinted."""

    text: str
    tone: str = ""
    depth: float = 0
    # Shown on pointing at the cell. It must not be the only place where something needed is said.
    hint: str = ""


class ShadedGrid(NamedTuple):
    """A table whose rows have names. It stands in for a heat map, since its text stays legible at any width."""

    # The heading of the rows' names, and then those of the columns.
    headings: Sequence[str]
    rows: Sequence[tuple[str, Sequence[GridCell]]]
    title: str = ""
    caption: str = ""
    # `heat` for tinted cells of one width, or `records` for a plain table.
    look: str = "heat"

    def blocks(self, most_columns: int) -> list[tuple[str, Any]]:
        """The table in parts of about equal width, since paper does not scroll. The last part has the caption."""
        count = len(self.headings) - 1
        step = ceil(count / ceil(count / most_columns))
        parts = [
            self._replace(
                headings=[self.headings[0], *self.headings[1 + start : 1 + start + step]],
                rows=[(name, cells[start : start + step]) for name, cells in self.rows],
                caption=self.caption if start + step >= count else "",
            )
            for start in range(0, count, step)
        ]
        return [("grid", part) for part in parts]


def usual_level(compiled: CompiledRules, top: int) -> int:
    """A little over half way to a top level."""
    return max(round(_USUAL_SHARE_OF_LEVELS * top), compiled.classes.start.level, 1)


def evenly_spaced(entries: Sequence[T], most: int) -> list[T]:
    """All the entries; or, if there are too many, `most` of them at even steps from the first to the last."""
    if len(entries) <= most:
        return list(entries)
    return [entries[place] for place in np.linspace(0, len(entries) - 1, most).round().astype(int)]
