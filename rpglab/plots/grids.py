"""A heat map: one number for each pair of values from two columns."""

from __future__ import annotations

import re
from math import isfinite
from numbers import Real

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rpglab.arguments import glimpse, require_flag
from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes
from rpglab.plots.drawing.cells import (
    cells_of,
    figure_size,
    label_cells,
    number_writer,
    paint_cells,
    side_of,
    widest_number,
)
from rpglab.plots.drawing.table import FloatArray, all_whole, label
from rpglab.text import percent_text

_CHANCE_WORDS = {"chance", "probability", "win", "lose", "draw", "share"}
_ROUNDING = 1e-9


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
    """Plot a long table as a grid of coloured cells, each with its number if there is room.

    Numbers along a side rise, and names keep the order of the rows. Missing cells are blank. A column may be
    named in any letter case, or by its display name.

    Args:
        frame: Any table with a row for each cell, such as `rpglab.duel_matrix` or `rpglab.odds_table` gives.
        x: The column whose values run along the bottom.
        y: The column whose values run along the side.
        value: The column of numbers that colours the cells.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        center: The value at which the colours turn: those above it are blue, and those below it red.
            Without it, higher values are darker.
        percent: Whether to show the values as percentages. By default they are if all lie from 0 to 1, and
            `value` has the word `chance`, `probability`, `win`, `lose`, `draw` or `share` in it.
        title: A heading in place of the name of `value`.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If the table has no rows, a column is missing, `value` does not hold numbers, two rows fall in
            one cell, or a side has more than 500 values.

    Example:
        >>> import rpglab
        >>> table = rpglab.odds_table(["1d4", "1d10"], [2, 3])
        >>> ax = rpglab.plots.heat_map(table, x="difficulty", y="roll", value="chance")
        >>> [text.get_text() for text in ax.texts]
        ['75%', '50%', '90%', '80%']
    """
    require_flag("percent", percent)
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise Error("A heat map needs a DataFrame with a row for each cell. Check any filter that made it.")
    if center is not None and not (isinstance(center, Real) and isfinite(center)):
        raise Error(f"`center` is the number at which the colours turn, such as 0.5, not {glimpse(center)}.")
    rows = side_of(frame, y, [])
    columns = side_of(frame, x, rows.names)
    cells = cells_of(frame, columns, rows, x, y, value)
    known = cells[~np.isnan(cells)]
    if percent is None:
        is_share = known.min() >= -_ROUNDING and known.max() <= 1 + _ROUNDING
        percent = bool(is_share and _CHANCE_WORDS & set(re.findall("[a-z]+", str(value).lower())))
    write = percent_text if percent else number_writer(known)
    ax = new_axes(*figure_size(columns, rows, widest_number(cells, write))) if ax is None else given_axes(ax)
    mesh = paint_cells(ax, cells, *_colours(known, center, percent))
    style.dress(ax, x=label(frame, x), y=label(frame, y), title=title or label(frame, value))
    bar = _add_colour_bar(ax, mesh, known, percent)
    if title:
        bar.set_label(label(frame, value), **style.literal())
    label_cells(ax, columns, rows, mesh, cells, write)
    return ax


def _add_colour_bar(ax: Axes, mesh: QuadMesh, known: FloatArray, percent: bool) -> Colorbar:
    bar = ax.figure.colorbar(mesh, ax=ax, fraction=0.04, pad=0.02, aspect=25)
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(labelsize=style.TEXT_SIZE - 0.5, labelcolor=style.ink(0.7), length=0)
    bar.locator = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=all_whole(known) and not percent)
    if percent:
        bar.formatter = PercentFormatter(1)
    return bar


def _colours(values: FloatArray, center: float | None, percent: bool) -> tuple[str, Normalize]:
    """The name of a colour map, and the range of values that it spans."""
    low, high = float(values.min()), float(values.max())
    if center is not None:
        reach = max(high - center, center - low) or 0.5
        return "RdBu", Normalize(center - reach, center + reach)
    if percent:
        low, high = min(low, 0), max(high, 1)
    return "YlGnBu", Normalize(low, high if high > low else low + 1)
