"""The chance of success against difficulty, with a line for each roll."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MultipleLocator, PercentFormatter

from rpglab.errors import Error
from rpglab.plots.drawing import placement, style
from rpglab.plots.drawing.canvas import given_axes, new_axes, present_size
from rpglab.plots.drawing.scales import Scales
from rpglab.plots.drawing.table import CurveTable, curve_tables, label
from rpglab.text import number_text

_ROUNDING = 1e-9  # a sum of floats can pass 1 by a hair


def odds(
    frame: pd.DataFrame,
    *,
    ax: Axes | None = None,
    by: str = "roll",
    x: str = "difficulty",
    y: str = "chance",
    title: str | None = None,
) -> Axes:
    """Plot the chance of success against difficulty, with a line for each roll.

    Colours run from light to dark in the order of the rows, so list a ladder of rolls weakest first. A column
    may be named in any letter case, or by its display name.

    Args:
        frame: What `rpglab.odds_table` gives, or any table with a row for each roll and difficulty.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        by: The column that tells the lines apart.
        x: The column of numbers along the bottom.
        y: The column of chances, from 0 to 1. They show as percentages.
        title: A heading. By default there is none.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If a column is missing, `x` or `y` does not hold numbers, a chance is not from 0 to 1, or a line
            has two rows at one `x`.

    Example:
        >>> import rpglab
        >>> ax = rpglab.plots.odds(rpglab.odds_table(["1d4", "1d8"], [1, 2, 3]))
        >>> ax.lines[0].get_ydata().tolist()
        [1.0, 0.75, 0.5]
    """
    (table,) = curve_tables(frame, [y], by=by, x=x, allow_unnamed=by == "roll")
    outside = table.y[(table.y < -_ROUNDING) | (table.y > 1 + _ROUNDING)]
    if outside.size:
        raise Error(
            f"The column `{y}` holds {number_text(outside[0])}, but a chance lies between 0 and 1. "
            "Divide percentages by 100."
        )
    looks = style.looks(table.names, ordered=True)
    return chance_lines(
        ax, table, looks, x=label(frame, x), y=label(frame, y), title=title or "", up_to_certain=True
    )


def chance_lines(
    ax: Axes | None,
    table: CurveTable,
    looks: dict[str, style.Look],
    *,
    x: str,
    y: str,
    title: str,
    up_to_certain: bool,
    marker_gap: int = 1,
) -> Axes:
    """A line of chances for each roll, with a key beside them."""
    if ax is None:
        width = 7 + max(map(style.text_width, table.names)) / 72
        ax = new_axes(width, max(4.2, 1 + 0.2 * len(table.names)))
    style.dress(given_axes(ax), x=x, y=y, title=title)
    Scales.around([table], held_by=ax).apply(ax)
    if up_to_certain:
        ax.set_ylim(-0.03, 1.03)
        ax.yaxis.set_major_locator(MultipleLocator(0.25))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if ax.get_ylim()[1] > 0.05 else None))
    _draw_marked_lines(ax, table, list(looks.values()), marker_gap)
    if table.names != ("",):
        style.legend(ax, looks, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _draw_marked_lines(ax: Axes, table: CurveTable, looks: list[style.Look], marker_gap: int) -> None:
    """Lines of chances mostly end together at 0, where names would tell nothing, so markers tell them apart.

    Where several coincide the line is grey, and their markers take turns along it.
    """
    low, high = ax.get_ylim()
    width, height = present_size(ax)
    clearance = (style.MARKER_SIZE + 1) * (high - low) / height
    room = width / (1.3 * style.MARKER_SIZE)
    spots = placement.marker_spots(table, clearance=clearance, gap=marker_gap, room=room)
    for row, (name, look) in enumerate(zip(table.names, looks, strict=True)):
        ax.add_line(Line2D(*table.points(row).T, label=name, color=look.colour, linewidth=style.LINE_WIDTH))
    shared = [points for _, points in placement.shared_stretches(table, range(len(looks)))]
    grey = LineCollection(shared, gid="shared", colors=style.NEUTRAL, linewidths=style.LINE_WIDTH + 0.3)
    ax.add_collection(grey, autolim=False).set_zorder(2.1)
    rows, columns = np.array(spots, dtype=int).reshape(-1, 2).T
    markers = ax.scatter(
        table.x[columns],
        table.y[rows, columns],
        s=[looks[row].size ** 2 for row in rows],
        facecolors=[looks[row].fill for row in rows],
        edgecolors=[looks[row].colour for row in rows],
        linewidths=1,
        zorder=3,
        gid="markers",
    )
    markers.set_paths([style.outline(looks[row].marker) for row in rows])
