"""A heat map: one number for each pair of values from two columns."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from rpglab.arguments import require_flag
from rpglab.errors import Error, LimitError
from rpglab.plots import style
from rpglab.plots.canvas import given_axes, inner_size, new_axes
from rpglab.plots.table import FloatArray, column_of, label, numbers_in, whole
from rpglab.text import number_text, percent_text

MAX_SIDE = 500
_CHANCE_WORDS = {"chance", "probability", "win", "lose", "draw", "share"}
_ROUNDING = 1e-9
# Sizes, in points.
_ROW, _SMALLEST_TEXT, _WIDEST, _TALLEST = 24.0, 5.5, 760.0, 560.0


class _GridAxis(NamedTuple):
    names: list[str]
    # For each row of the frame, its place among the names.
    places: NDArray[np.intp]
    numeric: bool


def heat_map(
    frame: pd.DataFrame,
    *,
    x: str,
    y: str,
    value: str,
    ax: Axes | None = None,
    center: float | None = None,
    percent: bool | None = None,
    title: str | None = None,
) -> Axes:
    """Plot a cell for each row of a long DataFrame, with its number in it, and return the Axes.

    With `center`, values above it are blue and those below it red. Missing cells are blank. A column named
    as a chance (`chance`, `probability`, `win`...) shows in percent, unless `percent` says otherwise.
    """
    require_flag("percent", percent)
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise Error("A heat map needs a DataFrame with a row for each cell. Check any filter that made it.")
    if center is not None and not (isinstance(center, Real) and isfinite(center)):
        raise Error(f"`center` is the number at which the colours turn, such as 0.5, not {center!r}.")
    rows = _side(frame, y, [])
    columns = _side(frame, x, rows.names)
    cells = _cells(frame, columns, rows, x, y, value)
    known = cells[~np.isnan(cells)]
    if percent is None:
        is_share = known.min() >= -_ROUNDING and known.max() <= 1 + _ROUNDING
        percent = bool(is_share and _CHANCE_WORDS & set(re.findall("[a-z]+", str(value).lower())))
    write = percent_text if percent else _writer(known)
    widest = style.text_width(max(map(write, known), key=len))
    ax = new_axes(*_figure_size(columns, rows, widest)) if ax is None else given_axes(ax)
    colours, scale = _colours(known, center, percent)
    mesh = ax.pcolormesh(
        np.arange(len(columns.names) + 1) - 0.5,
        np.arange(len(rows.names) + 1) - 0.5,
        np.ma.masked_invalid(cells),
        cmap=colours,
        norm=scale,
        edgecolors=ax.get_facecolor(),
        linewidth=0.6 if max(cells.shape) <= 40 else 0,
    )
    style.dress(ax, x=label(frame, x), y=label(frame, y), title=title or label(frame, value))
    ax.grid(visible=False)
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(length=0)
    ax.yaxis.set_inverted(not rows.numeric)  # names read downwards, and numbers rise
    bar = ax.figure.colorbar(mesh, ax=ax, fraction=0.04, pad=0.02, aspect=25)
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(labelsize=style.TEXT_SIZE - 0.5, labelcolor=style.ink(0.7), length=0)
    bar.locator = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=whole(known) and not percent)
    if percent:
        bar.formatter = PercentFormatter(1)
    if title:
        bar.set_label(label(frame, value), **style.literal())
    _name_sides(ax, columns, rows)
    width, height = _cell_size(ax, columns, rows)
    size = min(style.TEXT_SIZE - 0.5, style.TEXT_SIZE * (width - 2) / widest, height * 0.8)
    for row, column in np.argwhere(~np.isnan(cells)) if size >= _SMALLEST_TEXT else ():
        number = cells[row, column]
        is_dark = np.dot(mesh.to_rgba(number)[:3], (0.299, 0.587, 0.114)) < 0.53
        look: dict[str, Any] = style.literal(size) | {"color": "white" if is_dark else "#1a1a1a"}
        ax.text(column, row, write(number), ha="center", va="center_baseline", in_layout=False, **look)
    return ax


def _side(frame: pd.DataFrame, name: str, other: list[str]) -> _GridAxis:
    """Numbers rise, and names keep their order. Names that the other side has too follow its order."""
    values = pd.Series(column_of(frame, name, "The frame"))
    if values.isna().any():
        raise Error(f"The frame has a row with no `{name}`. Fill it in, or drop the row.")
    numeric = values.dtype.kind in "iuf"
    ordered = numeric or isinstance(values.dtype, pd.CategoricalDtype)
    places, found = pd.factorize(values if ordered else values.map(str), sort=ordered)
    if len(found) > MAX_SIDE:
        raise LimitError(
            f"`{name}` has {len(found):,} values, and the limit for a side of a heat map is {MAX_SIDE}. "
            "Filter or group the rows first."
        )
    names = [number_text(each) if numeric else str(each) for each in found]
    if not ordered and len(shared := [each for each in other if each in names]) > 1:
        arranged = list(dict.fromkeys([*(each for each in names if each not in other), *shared]))
        places, names = np.array([arranged.index(each) for each in names])[places], arranged
    return _GridAxis(names, places, numeric)


def _cells(
    frame: pd.DataFrame, columns: _GridAxis, rows: _GridAxis, x: str, y: str, value: str
) -> FloatArray:
    counts = np.zeros((len(rows.names), len(columns.names)), dtype=int)
    np.add.at(counts, (rows.places, columns.places), 1)
    if counts.max() > 1:
        row, column = np.argwhere(counts > 1)[0]
        raise Error(
            f"The frame has {counts[row, column]} rows where `{x}` is {columns.names[column]} and `{y}` is "
            f"{rows.names[row]}, but a cell shows one. Filter the rows, or average them with `groupby`."
        )
    cells = np.full(counts.shape, np.nan)
    cells[rows.places, columns.places] = numbers_in(frame, value, "The frame")
    if np.isnan(cells).all():
        raise Error(f"The column `{value}` is empty, so there is nothing to plot.")
    return cells


def _writer(values: FloatArray) -> Callable[[float], str]:
    """About three digits for the largest value, and as many decimals for the others."""
    largest = np.abs(values).max()
    if largest >= 1e7 or 0 < largest < 0.01:
        return lambda number: f"{number:.3g}"
    decimals = 0 if whole(values) else int(np.clip(2 - np.floor(np.log10(largest)), 0, 3))
    return lambda number: f"{round(number, decimals) + 0.0:,.{decimals}f}"


def _colours(values: FloatArray, center: float | None, percent: bool) -> tuple[str, Normalize]:
    low, high = float(values.min()), float(values.max())
    if center is not None:
        reach = max(high - center, center - low) or 0.5
        return "RdBu", Normalize(center - reach, center + reach)
    if percent:
        low, high = min(low, 0), max(high, 1)
    return "YlGnBu", Normalize(low, high if high > low else low + 1)


def _figure_size(columns: _GridAxis, rows: _GridAxis, widest: float) -> tuple[float, float]:
    """In inches."""
    across = max(map(style.text_width, columns.names))
    width = float(np.clip((max(widest, 18) + 9) * len(columns.names), 240, _WIDEST))
    slant = 0.7 * across if across + 4 > width / len(columns.names) else 0
    height = float(np.clip(_ROW * len(rows.names), 100, _TALLEST))
    return (width + max(map(style.text_width, rows.names)) + 95) / 72, (height + slant + 60) / 72


def _cell_size(ax: Axes, columns: _GridAxis, rows: _GridAxis) -> tuple[float, float]:
    width, height = inner_size(ax)
    return width / len(columns.names), height / len(rows.names)


def _name_sides(ax: Axes, columns: _GridAxis, rows: _GridAxis) -> None:
    """Crowded numbers are thinned out, and crowded names are slanted."""
    look = style.literal(style.TEXT_SIZE - 0.5)
    gap = int(11 // _cell_size(ax, columns, rows)[1]) + 1 if rows.numeric else 1
    ax.set_yticks(range(0, len(rows.names), gap), rows.names[::gap], **look)
    crowding = (max(map(style.text_width, columns.names)) + 3) / _cell_size(ax, columns, rows)[0]
    gap = int(crowding) + 1 if columns.numeric else 1
    if crowding > gap:
        look |= {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(0, len(columns.names), gap), columns.names[::gap], **look)
