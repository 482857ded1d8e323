"""A long DataFrame, checked and turned into arrays with a row for each curve."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rpglab.arguments import name_glimpse
from rpglab.errors import Error, suggest
from rpglab.text import loose, number_text

FloatArray = NDArray[np.float64]
"""Numbers to draw, with NaN where there is none."""

Flags = NDArray[np.bool_]
"""A yes or no for each of those numbers."""


@dataclass(frozen=True)
class CurveTable:
    """One column of a frame, as a grid in which curves are easy to compare.

    `y` and `given` have a row for each name and a column for each `x`. `given` says where the frame has a
    row at all: a line joins up across a missing row, but breaks at a row whose value is empty.
    """

    names: tuple[str, ...]
    x: FloatArray
    y: FloatArray
    given: Flags

    def points(self, row: int) -> FloatArray:
        """A curve's (x, y) pairs. An empty cell is NaN, and leaves a gap."""
        return np.column_stack([self.x, self.y[row]]).compress(self.given[row], axis=0)

    def lone_points(self, row: int) -> list[int]:
        """The places among a curve's `points` that have no line on either side, and so need a dot to show."""
        drawn = np.concatenate([[False], ~np.isnan(self.y[row, self.given[row]]), [False]])
        return [int(place) for place in np.flatnonzero(drawn[1:-1] & ~drawn[:-2] & ~drawn[2:])]

    @property
    def drawstyle(self) -> Literal["steps-post", "default"]:
        return "steps-post" if self.stepped else "default"

    @cached_property
    def stepped(self) -> bool:
        """Whether these are a few whole values that often stay the same from one level to the next."""
        values = np.unique(self.y[~np.isnan(self.y)])
        moves = np.diff(self.y)
        moves = moves[~np.isnan(moves)]
        return bool(len(values) <= 25 and all_whole(values) and moves.size and np.mean(moves == 0) >= 0.25)


def require_table(frame: object, columns: Sequence[str], source: str) -> None:
    if not isinstance(frame, pd.DataFrame) or not set(columns) <= set(frame.columns):
        raise Error(f"Give the table of `rpglab.{source}`, with its columns {', '.join(columns)}.")
    if frame.empty:
        raise Error("This table has no rows. Check any filter that made it.")


def all_whole(values: FloatArray) -> bool:
    return bool(np.all(values == np.round(values)))


def spelling(frame: pd.DataFrame, typed: str, known: Iterable[str]) -> str:
    """The one name that `typed` stands for, in any letter case or by its display name; or else `typed`."""
    names = list(dict.fromkeys(known))
    labels = frame.attrs.get("labels", {})
    if not isinstance(typed, str) or typed in names:
        return typed
    by_id = [name for name in names if _alike(name, typed)]
    found = by_id or [name for name in names if _alike(str(labels.get(name, name)), typed)]
    return found[0] if len(found) == 1 else typed


def _alike(name: str, typed: str) -> bool:
    # A column may be a formula, in which a hyphen is a minus.
    return loose(name) == loose(typed) and name.count("-") == typed.count("-")


def label(frame: pd.DataFrame, column: str) -> str:
    """A column's display name."""
    column = spelling(frame, column, _column_names(frame))
    return str(frame.attrs.get("labels", {}).get(column, column))


def curve_tables(
    frame: pd.DataFrame,
    columns: Sequence[str],
    *,
    by: str,
    x: str,
    allow_unnamed: bool,
    what: str = "The frame",
) -> list[CurveTable]:
    """A table for each column.

    With `allow_unnamed`, a frame that has no `by` column may hold one curve, whose name is "". `what` names
    the frame in a refusal.
    """
    if not isinstance(frame, pd.DataFrame):
        raise Error(
            f"{what} must be a DataFrame, not a {type(frame).__name__}. "
            "`rpglab.compare(builds)` and `build.progression()` each make one."
        )
    if len(frame) == 0:
        raise Error(f"{what} has no rows, so there is nothing to plot. Check any filter that made it.")
    xs, place_of_row = np.unique(numbers_in(frame, x, what), return_inverse=True)
    if np.isnan(xs).any():
        raise Error(f"{what} has a row with no `{x}`. Fill it in, or drop the row.")
    if allow_unnamed and by not in _column_names(frame) and len(xs) == len(frame):
        names: tuple[str, ...] = ("",)
        curve_of_row = np.zeros(len(frame), dtype=np.intp)
    else:
        curve_of_row, found = pd.factorize(
            np.array([str(name) for name in column_of(frame, by, what).tolist()])
        )
        names = tuple(found.tolist())
    counts = np.zeros((len(names), len(xs)), dtype=int)
    np.add.at(counts, (curve_of_row, place_of_row), 1)
    if counts.max() > 1:
        row, at = np.argwhere(counts > 1)[0]
        raise Error(
            f"{what} has {counts[row, at]} rows for `{names[row]}` at {x} {number_text(xs[at])}. "
            f"Give each {by} its own name, or use `by=` to name the column that tells them apart."
        )
    result = []
    for column in columns:
        y = np.full(counts.shape, np.nan)
        y[curve_of_row, place_of_row] = numbers_in(frame, column, what)
        result.append(CurveTable(names, xs, y, counts > 0))
    return result


def _column_names(frame: pd.DataFrame) -> list[str]:
    return [name for name in [*frame.index.names, *frame.columns.tolist()] if isinstance(name, str)]


def column_of(frame: pd.DataFrame, name: str, what: str) -> pd.Series | pd.Index:
    """A column or a level of the index, by a name as typed. `what` names the table in a refusal."""
    name = spelling(frame, name, _column_names(frame))
    if name in frame.columns:
        column = frame[name]
        if isinstance(column, pd.Series):
            return column
        raise Error(f"{what} has more than one column called `{name}`. Rename or drop the others.")
    if name in frame.index.names:
        return frame.index.get_level_values(name)
    typed = name_glimpse(name)
    raise Error(f"{what} has no column `{typed}`.{suggest(typed, _column_names(frame))}")


def numbers_in(frame: pd.DataFrame, name: str, what: str) -> FloatArray:
    """As `column_of`, for a column that must hold finite numbers or be empty."""
    column = column_of(frame, name, what)
    try:
        values: FloatArray = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        raise Error(
            f"{what}'s column `{name}` holds something other than numbers. Choose a column of numbers."
        ) from None
    if np.isinf(values).any():
        raise Error(f"{what}'s column `{name}` holds an infinite value, which cannot be drawn. Drop its row.")
    return values
