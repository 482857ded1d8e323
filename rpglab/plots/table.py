"""A long DataFrame, checked and turned into arrays with a row for each curve."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rpglab.errors import Error, suggest
from rpglab.text import loose, number_text

FloatArray = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class CurveTable:
    """One column of a frame. `y` and `given` have a row for each name and a column for each `x`."""

    names: tuple[str, ...]
    x: FloatArray
    y: FloatArray
    given: Flags

    def points(self, row: int) -> FloatArray:
        """A curve's (x, y) pairs. An empty cell is NaN, and leaves a gap."""
        return np.column_stack([self.x, self.y[row]]).compress(self.given[row], axis=0)

    @property
    def stepped(self) -> bool:
        """Whether these are a few whole values that often stay the same from one level to the next."""
        values = np.unique(self.y[~np.isnan(self.y)])
        moves = np.diff(self.y)
        moves = moves[~np.isnan(moves)]
        return bool(len(values) <= 25 and whole(values) and moves.size and np.mean(moves == 0) >= 0.25)


def whole(values: FloatArray) -> bool:
    return bool(np.all(values == np.round(values)))


def spelling(frame: pd.DataFrame, typed: str, known: Iterable[str]) -> str:
    """The one name that `typed` stands for, in any letter case or by its display name; or else `typed`."""
    names, labels = list(dict.fromkeys(known)), frame.attrs.get("labels", {})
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
    column = spelling(frame, column, _names(frame))
    return str(frame.attrs.get("labels", {}).get(column, column))


def tables(
    frame: pd.DataFrame, columns: Sequence[str], *, by: str, x: str, lone: bool, what: str = "The frame"
) -> list[CurveTable]:
    """A table for each column. With `lone`, a frame that has no `by` column may hold one unnamed curve."""
    if not isinstance(frame, pd.DataFrame):
        raise Error(
            f"{what} must be a DataFrame, not a {type(frame).__name__}. "
            "`rpglab.compare(builds)` and `build.progression()` each make one."
        )
    if len(frame) == 0:
        raise Error(f"{what} has no rows, so there is nothing to plot. Check any filter that made it.")
    xs, across = np.unique(numbers_in(frame, x, what), return_inverse=True)
    if np.isnan(xs).any():
        raise Error(f"{what} has a row with no `{x}`. Fill it in, or drop the row.")
    if lone and by not in _names(frame) and len(xs) == len(frame):
        names, down = ("",), np.zeros(len(frame), dtype=np.intp)
    else:
        down, found = pd.factorize(np.array([str(name) for name in column_of(frame, by, what).tolist()]))
        names = tuple(found.tolist())
    counts = np.zeros((len(names), len(xs)), dtype=int)
    np.add.at(counts, (down, across), 1)
    if counts.max() > 1:
        row, at = np.argwhere(counts > 1)[0]
        raise Error(
            f"{what} has {counts[row, at]} rows for `{names[row]}` at {x} {number_text(xs[at])}. "
            f"Give each {by} its own name, or use `by=` to name the column that tells them apart."
        )
    result = []
    for column in columns:
        y = np.full(counts.shape, np.nan)
        y[down, across] = numbers_in(frame, column, what)
        result.append(CurveTable(names, xs, y, counts > 0))
    return result


def _names(frame: pd.DataFrame) -> list[str]:
    return [name for name in [*frame.index.names, *frame.columns.tolist()] if isinstance(name, str)]


def column_of(frame: pd.DataFrame, name: str, what: str) -> pd.Series | pd.Index:
    name = spelling(frame, name, _names(frame))
    if name in frame.columns:
        if isinstance(column := frame[name], pd.Series):
            return column
        raise Error(f"{what} has more than one column called `{name}`. Rename or drop the others.")
    if name in frame.index.names:
        return frame.index.get_level_values(name)
    raise Error(f"{what} has no column `{name}`.{suggest(str(name), _names(frame))}")


def numbers_in(frame: pd.DataFrame, name: str, what: str) -> FloatArray:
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
