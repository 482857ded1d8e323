"""Stats against level, with a curve for each build."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any, overload

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from rpglab.arguments import as_list, require_flag
from rpglab.errors import Error
from rpglab.plots.drawing import placement, style
from rpglab.plots.drawing.bar_panel import BAR_ROW, LEAST_BAR_ROW, BarPanel
from rpglab.plots.drawing.canvas import inner_size, new_figure, present_size
from rpglab.plots.drawing.curve_panel import CurvePanel
from rpglab.plots.drawing.end_names import LEAD, EndNames
from rpglab.plots.drawing.labels import Margin
from rpglab.plots.drawing.scales import Scales
from rpglab.plots.drawing.table import CurveTable, curve_tables, label
from rpglab.text import counted, number_text

# Names take at most this share of a panel's width, and this many points.
_MARGIN_SHARE, _WIDEST_MARGIN = 0.42, 150.0
# A new figure grows to name this many lines, or to hold this many bars.
_MOST_LABELS, _MOST_BARS = 32, 100
_LABEL_INCHES = 0.2


@overload
def curves(  # type: ignore[overload-overlap]  # a str is a Sequence[str] too
    frame: pd.DataFrame,
    stat: str,
    *,
    ax: Axes | None = ...,
    by: str = ...,
    x: str = ...,
    baseline: pd.DataFrame | None = ...,
    step: bool | None = ...,
    title: str | None = ...,
) -> Axes: ...
@overload
def curves(
    frame: pd.DataFrame,
    stat: Sequence[str],
    *,
    ax: Sequence[Axes] | NDArray[Any] | None = ...,
    by: str = ...,
    x: str = ...,
    baseline: pd.DataFrame | None = ...,
    step: bool | None = ...,
    title: str | None = ...,
) -> NDArray[Any]: ...
def curves(
    frame: pd.DataFrame,
    stat: str | Sequence[str],
    *,
    ax: Axes | Sequence[Axes] | NDArray[Any] | None = None,
    by: str = "build",
    x: str = "level",
    baseline: pd.DataFrame | None = None,
    step: bool | None = None,
    title: str | None = None,
) -> Axes | NDArray[Any]:
    """Plot a stat against level, with a curve for each build.

    Each line is named at its end. Builds that are the same throughout share one line and one label, in the colour
    of the first of them, and lines that share a stretch are striped along it. A table with only one level gets a
    bar for each build. A column may be named in any letter case, or by its display name.

    Args:
        frame: What `rpglab.compare` or `build.progression` gives, or any table with a row for each curve and
            level.
        stat: The column to plot. A list of columns gives a panel for each.
        ax: The matplotlib Axes to draw on, or for a list of stats one Axes for each. Without it, a new figure
            is made.
        by: The column that tells the curves apart.
        x: The column of numbers along the bottom.
        baseline: A second such table, as from before an edit. Its curves that differ show faintly behind.
        step: True to draw stairs, or False for straight lines. By default, stats that take a few whole
            values and often stay level are drawn as stairs.
        title: A heading. By default each panel is headed by the name of its stat.

    Returns:
        The Axes, or for a list of stats an array of Axes. Save the picture with
        `ax.figure.savefig("name.png")`.

    Raises:
        Error: If a table has no rows, a column is missing, `stat` or `x` does not hold numbers, a curve has
            two rows at one `x`, or `ax` does not hold one Axes for each stat.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": "6 * level"}, "classes": {"monk": {}}})
        >>> ax = rpglab.plots.curves(rpglab.compare(rules, ["hp"]), "hp")
        >>> ax.lines[0].get_ydata()[:3].tolist()
        [6.0, 12.0, 18.0]
    """
    require_flag("step", step)
    stats = as_list(stat)
    if not stats:
        raise Error('There is no stat to plot. Name a column, as in `curves(frame, "hp")`.')
    allow_unnamed = by == "build"
    now = curve_tables(frame, stats, by=by, x=x, allow_unnamed=allow_unnamed)
    before: Sequence[CurveTable | None] = [None] * len(stats)
    if baseline is not None:
        before = curve_tables(baseline, stats, by=by, x=x, allow_unnamed=allow_unnamed, what="The baseline")
    axes = _new_panels(now) if ax is None else _given_panels(ax, len(stats))
    single = len(stats) == 1
    if title and not single:
        axes[0].figure.suptitle(title, x=0.01, ha="left", **style.literal(style.TEXT_SIZE + 3, bold=True))
    for each, column in zip(axes, stats, strict=True):
        if single and title:
            style.dress(each, x=label(frame, x), y=label(frame, column), title=title)
        else:
            style.dress(each, x=label(frame, x), title=label(frame, column))
    inner_size(axes[0])  # lays out the figure, which says how much room there is for names
    for each, table, old in zip(axes, now, before, strict=True):
        width, height = present_size(each)
        if len(table.x) == 1 and height >= LEAST_BAR_ROW * len(table.names):
            _draw_bars(each, table, old, width)
        else:
            _draw_curves(each, table, old, step, (width, height))
    return axes[0] if isinstance(stat, str) else axes


def _draw_curves(
    ax: Axes, table: CurveTable, baseline: CurveTable | None, step: bool | None, size: tuple[float, float]
) -> None:
    width, height = size
    Scales.around([table] if baseline is None else [table, baseline], held_by=ax).apply(ax)
    margin = Margin(min(_MARGIN_SHARE * width, _WIDEST_MARGIN), height, style.TEXT_SIZE)
    # Labels may rise beside a heading that stops short of them.
    heading = style.text_width(ax.get_title("left"), size=style.TITLE_SIZE, bold=True)
    names = EndNames(
        ax, margin, headroom=style.TITLE_SIZE if 0 < heading < width - margin.width - LEAD else 0
    )
    CurvePanel(ax, table.names, names).plot(table, baseline=baseline, step=step)
    # Curves that were drawn here before keep their names, which must make way for the new ones.
    for earlier in ax.findobj(EndNames):
        if earlier is not names:
            names.show([*earlier.labels, *names.labels])
            earlier.remove()
    _leave_room(ax, right=names.width)


def _draw_bars(ax: Axes, table: CurveTable, baseline: CurveTable | None, width: float) -> None:
    panel = BarPanel(ax, table.names)
    panel.name_rows(_MARGIN_SHARE * width)
    _leave_room(ax, left=min(max(map(style.text_width, table.names)), _MARGIN_SHARE * width) + LEAD)
    # Bars have no axis of values, so the stat's name goes below them.
    where = f"at {ax.get_xlabel()} {number_text(table.x[0])}"
    ax.set_xlabel(f"{ax.get_ylabel()} {where}".strip(), loc="left")
    ax.set_ylabel("")
    inner_size(ax)
    panel.plot(table, baseline=baseline)


def _leave_room(ax: Axes, *, left: float = 0, right: float = 0) -> None:
    """Narrow the Axes to keep so many points free beside it, unless a layout engine sees to that."""
    figure, place = ax.get_figure(root=True), ax.get_subplotspec()
    if figure is None or place is None or figure.get_layout_engine() is not None:
        return
    slot, box = place.get_position(figure), ax.get_position()
    points = ax.figure.bbox.width * 72 / figure.dpi
    start = max(box.x0, (0 if place.is_first_col() else slot.x0) + left / points)
    end = min(box.x1, (0.99 if place.is_last_col() else slot.x1) - right / points)
    ax.set_position((start, box.y0, end - start, box.height))
    ax.set_in_layout(True)  # so that `tight_layout` still moves it


def _new_panels(tables: Sequence[CurveTable]) -> NDArray[Any]:
    """A figure with room for the names, and panels in rows of up to three."""
    count, builds = len(tables), len(tables[0].names)
    columns = 2 if count == 4 else min(count, 3)
    rows = ceil(count / columns)
    width = {1: 7.5, 2: 8.4, 3: 12.5}[columns]
    if len(tables[0].x) == 1 and builds <= _MOST_BARS:
        row_height = BAR_ROW if builds <= _MOST_LABELS else LEAST_BAR_ROW + 2
        width, height = 0.8 * width, 0.9 + row_height * builds / 72
    else:
        lines = max(len(placement.bundles(table)) for table in tables)
        height = max(4.2 if count == 1 else 3.6, 1 + _LABEL_INCHES * lines if lines <= _MOST_LABELS else 0)
    figure = new_figure(width, height * rows)
    grid = figure.add_gridspec(rows, columns, wspace=0.04)
    return np.array([figure.add_subplot(grid[place]) for place in range(count)], dtype=object)


def _given_panels(ax: object, count: int) -> NDArray[Any]:
    axes = np.asarray(ax, dtype=object).ravel()
    if len(axes) != count or not all(isinstance(each, Axes) for each in axes):
        raise Error(
            f"`ax=` must hold one matplotlib Axes for each stat, and there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'stat')}. Leave it out, or use `figure, ax = plt.subplots(1, {count})`."
        )
    return axes
