"""Stats against level, with a curve for each build."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any, overload

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation
from numpy.typing import NDArray

from rpglab.arguments import require_flag
from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import new_figure
from rpglab.plots.drawing.table import CurveTable, curve_tables, label
from rpglab.plots.panel import GROUP_GAP, NAME_PITCH, TAG_MARGIN, CurvePanel
from rpglab.text import counted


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

    Where builds coincide, the line is grey and their markers take turns along it. A column may be named in
    any letter case, or by its display name.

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
    stats = [stat] if isinstance(stat, str) else list(stat)
    if not stats:
        raise Error('There is no stat to plot. Name a column, as in `curves(frame, "hp")`.')
    allow_unnamed = by == "build"
    now = curve_tables(frame, stats, by=by, x=x, allow_unnamed=allow_unnamed)
    before: Sequence[CurveTable | None] = [None] * len(stats)
    if baseline is not None:
        before = curve_tables(baseline, stats, by=by, x=x, allow_unnamed=allow_unnamed, what="The baseline")
    names = now[0].names
    looks = style.looks(names)
    axes = _new_panels(len(stats), names) if ax is None else _given_panels(ax, len(stats))
    single = len(stats) == 1
    panels = []
    for each, column, table, old in zip(axes, stats, now, before, strict=True):
        if single and title:
            style.dress(each, x=label(frame, x), y=label(frame, column), title=title)
        else:
            style.dress(each, x=label(frame, x), title=label(frame, column))
        panel = CurvePanel(each, looks)
        panel.fit(table, old)
        panels.append(panel)
    # Names stand at the ends of the lines where they fit, and in a key where not.
    named = single and panels[0].has_room_for_names(now[0])
    needs_key = names != ("",) and not named
    for panel, table, old in zip(panels, now, before, strict=True):
        panel.plot(table, baseline=old, step=step)
        if names != ("",):
            panel.tag(table, named=named)
            panel.reserve_margin()
    figure = axes[0].figure
    if title and not single:
        figure.suptitle(title, x=0.01, ha="left", **style.literal(style.TEXT_SIZE + 3, bold=True))
    if needs_key and ax is None and not single:
        _, columns = style.legend_shape(names, figure.bbox.width * 72 / figure.dpi)
        style.legend(figure, looks, loc="outside lower center", ncols=columns)
    elif needs_key:
        past_tags = axes[-1].transAxes + ScaledTranslation(TAG_MARGIN / 72, 0, figure.dpi_scale_trans)
        style.legend(axes[-1], looks, loc="upper left", bbox_to_anchor=(1, 1), bbox_transform=past_tags)
    return axes[0] if isinstance(stat, str) else axes


def _new_panels(count: int, names: Sequence[str]) -> NDArray[Any]:
    """A figure with room for the names: beside one panel, or below rows of up to three."""
    columns = 2 if count == 4 else min(count, 3)
    rows = ceil(count / columns)
    if count == 1:
        width = 7 + max(map(style.text_width, names)) / 72
        height = max(4.2, (1 + GROUP_GAP) * len(names) * NAME_PITCH / 72 / 0.76)
    else:
        width = 11
        height = 3.3 * rows + 0.2 * style.legend_shape(names, 72 * width)[0]
    figure = new_figure(width, height)
    grid = figure.add_gridspec(rows, columns)
    return np.array([figure.add_subplot(grid[place]) for place in range(count)], dtype=object)


def _given_panels(ax: object, count: int) -> NDArray[Any]:
    axes = np.asarray(ax, dtype=object).ravel()
    if len(axes) != count or not all(isinstance(each, Axes) for each in axes):
        raise Error(
            f"`ax=` must hold one matplotlib Axes for each stat, and there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'stat')}. Leave it out, or use `figure, ax = plt.subplots(1, {count})`."
        )
    return axes
