"""One build in colour over the grey band of the others, alone or in a small panel for each build."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from rpglab.arguments import as_list, name_glimpse, require_whole
from rpglab.errors import Error, LimitError, suggest
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes, new_figure
from rpglab.plots.drawing.scales import Scales
from rpglab.plots.drawing.table import CurveTable, curve_tables, label, spelling

MAX_PANELS = 60
_USUAL_COLUMNS = 4
# In inches: one small panel, and what the heading and the axes' labels add to the grid of them.
_PANEL_WIDTH, _PANEL_HEIGHT = 1.8, 1.3
_BESIDE, _ABOVE_AND_BELOW = 0.4, 0.9


def _draw_others(ax: Axes, table: CurveTable, row: int) -> list[tuple[Artist, str]]:
    """Draw the band and the median of all curves but one, and give their entries in a legend."""
    others = np.delete(table.y, row, axis=0)
    is_reached = ~np.isnan(others).all(axis=0)
    if not is_reached.any():
        return []
    x, others = table.x[is_reached], others[:, is_reached]
    # A band over one level would have no width.
    across = x + np.array([-0.3, 0.3]) if len(x) == 1 else x
    low, middle, high = (
        np.resize(summary(others, axis=0), len(across)) for summary in (np.nanmin, np.nanmedian, np.nanmax)
    )
    step: Any = "post" if table.stepped else None
    band = ax.fill_between(across, low, high, step=step, color=style.NEUTRAL, alpha=0.25, linewidth=0)
    (median,) = ax.plot(
        across, middle, color=style.ink(0.5), linewidth=1, dashes=(3, 2), drawstyle=table.drawstyle
    )
    return [(median, "Median of the others"), (band, "Range of the others")]


def _draw_own(ax: Axes, table: CurveTable, row: int) -> Line2D:
    """Draw one curve, in the colour that `curves` gives it."""
    name = table.names[row]
    (line,) = ax.plot(
        *table.points(row).T,
        label=name,
        color=style.looks(table.names)[name].colour,
        linewidth=1.5 * style.LINE_WIDTH,
        drawstyle=table.drawstyle,
        marker="o" if table.lone_points(row) else "",
        markevery=table.lone_points(row),
    )
    return line


def _row_of(frame: pd.DataFrame, table: CurveTable, build: str) -> int:
    name = spelling(frame, build, table.names)
    if not isinstance(name, str) or name not in table.names:
        typed = name_glimpse(build)
        raise Error(f"The frame has no build `{typed}`.{suggest(typed, table.names)}")
    return table.names.index(name)


def against_others(
    frame: pd.DataFrame, stat: str, build: str, *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """Plot one build's stat against level, over the range and the median of the other builds.

    Args:
        frame: What `rpglab.compare` gives, or any table with a row for each `build` and `level`.
        stat: The column to plot, in any letter case or by its display name.
        build: The name of the build to show in colour.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default, the name of the stat.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If the table has no rows, a column is missing, `stat` does not hold numbers, or `build` is not in the
            table.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 3},
        ...     "stats": {"hp": "class.hp"},
        ...     "classes": {"guard": {"values": {"hp": "7 * classlevel"}}, "scout": {"values": {"hp": 2}}},
        ... })
        >>> ax = rpglab.plots.against_others(rpglab.compare(rules, "hp"), "hp", "Guard")
        >>> ax.lines[-1].get_ydata().tolist()
        [7.0, 14.0, 21.0]
    """
    (table,) = curve_tables(frame, [stat], by="build", x="level", allow_unnamed=False)
    row = _row_of(frame, table, build)
    ax = new_axes(6.4, 3.8) if ax is None else given_axes(ax)
    style.dress(
        ax, x=label(frame, "level"), y=label(frame, stat) if title else "", title=title or label(frame, stat)
    )
    Scales.around([table], held_by=ax).apply(ax)
    entries = _draw_others(ax, table, row)
    style.literal_legend(ax, [(_draw_own(ax, table, row), table.names[row]), *entries], loc="best")
    return ax


def _grid_shape(count: int, columns: int | None) -> tuple[int, int]:
    """The rows and columns that `count` panels take."""
    if columns is None:
        rows = ceil(count / _USUAL_COLUMNS)
        return rows, ceil(count / rows)
    require_whole("columns", columns, least=1)
    return ceil(count / columns), min(int(columns), count)


def small_multiples_size(count: int, columns: int | None = None) -> tuple[float, float]:
    """The width and height in inches that the panels of `count` builds need. Two columns suit a phone."""
    rows, columns = _grid_shape(count, columns)
    return _BESIDE + _PANEL_WIDTH * max(columns, 2), _ABOVE_AND_BELOW + _PANEL_HEIGHT * rows


def small_multiples(
    frame: pd.DataFrame,
    stat: str,
    *,
    builds: Sequence[str] | None = None,
    columns: int | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> NDArray[Any]:
    """Plot a small panel for each build: its stat in colour, over the range and the median of the others.

    All panels have the same scales. Use this where the lines of `curves` would tangle.

    Args:
        frame: What `rpglab.compare` gives, or any table with a row for each `build` and `level`.
        stat: The column to plot, in any letter case or by its display name.
        builds: The builds that get a panel, in order. By default, all. The band always covers all others.
        columns: How many panels stand side by side. By default, up to four. Two suit a phone.
        ax: A matplotlib Axes, whose room is divided among the panels. Without it, a new figure is made.
        title: A heading. By default, the name of the stat.

    Returns:
        An array with the Axes of each panel. Save the picture with `axes[0].figure.savefig("name.png")`.

    Raises:
        Error: If the table has no rows, a column is missing, `stat` does not hold numbers, one of `builds` is
            not in the table, or there would be more than 60 panels.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 3},
        ...     "stats": {"hp": "class.hp"},
        ...     "classes": {"guard": {"values": {"hp": "7 * classlevel"}}, "scout": {"values": {"hp": 2}}},
        ... })
        >>> axes = rpglab.plots.small_multiples(rpglab.compare(rules, "hp"), "hp")
        >>> [ax.get_title("left") for ax in axes]
        ['Guard', 'Scout']
    """
    (table,) = curve_tables(frame, [stat], by="build", x="level", allow_unnamed=False)
    wanted = table.names if builds is None else as_list(builds)
    shown = [_row_of(frame, table, build) for build in wanted]
    if not shown:
        raise Error("`builds=` names no build. Leave it out to give every build a panel.")
    if len(shown) > MAX_PANELS:
        raise LimitError(
            f"That would be {len(shown)} panels, and the limit is {MAX_PANELS}. Choose some with `builds=`."
        )
    rows, across = _grid_shape(len(shown), columns)
    if ax is None:
        room: Any = new_figure(*small_multiples_size(len(shown), columns))
    else:
        room = _room_of(given_axes(ax))
    # Without a layout engine, nothing else leaves room for the names and the key.
    spacing = {} if room.get_figure(root=True).get_layout_engine() else {"bottom": 0.18, "hspace": 0.45}
    grid = room.add_gridspec(rows, across, **spacing)
    scales = Scales.around([table], most_steps=4)
    name_width = room.bbox.width * 72 / room.dpi / across - 25
    axes = []
    for place, row in enumerate(shown):
        panel = room.add_subplot(grid[place])
        is_lowest = place + across >= len(shown)
        style.dress(panel, x=label(frame, "level") if place // across == rows - 1 else "")
        panel.tick_params(labelleft=place % across == 0, labelbottom=is_lowest)
        scales.apply(panel)
        entries = _draw_others(panel, table, row)
        colour = style.readable(_draw_own(panel, table, row).get_color())
        heading = style.shortened(table.names[row], name_width, bold=True)
        panel.set_title(heading, loc="left", pad=3, **style.literal(bold=True, colour=colour))
        axes.append(panel)
    heading = title or label(frame, stat)
    room.suptitle(heading, x=0.01, ha="left", **style.literal(style.TEXT_SIZE + 2, bold=True))
    if entries:
        style.literal_legend(room, entries, loc="outside lower center", ncols=2, columnspacing=1)
    return np.array(axes, dtype=object)


def _room_of(ax: Axes) -> Any:
    """The place that an Axes took, as a figure or a part of one. The Axes itself goes."""
    figure, place = ax.figure, ax.get_subplotspec()
    if place is None:
        raise Error("`ax=` must be one matplotlib Axes of a grid. Use `figure, ax = plt.subplots()`.")
    ax.remove()
    return figure if place.get_geometry()[:2] == (1, 1) else figure.add_subfigure(place)
