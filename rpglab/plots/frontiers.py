"""The builds that nothing beats, on two of their objectives."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes
from rpglab.plots.drawing.captions import marker_boxes, name_points, settle
from rpglab.plots.drawing.scales import ROUND_STEPS
from rpglab.plots.drawing.table import FloatArray, all_whole, column_of, label, numbers_in
from rpglab.text import number_text

_MOST_SERIES = 12
_MOST_NAMES = 10


def _points(frame: pd.DataFrame, x: str, y: str, what: str) -> FloatArray:
    """An (x, y) pair for each row. `what` names the table in a refusal."""
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise Error(
            f"{what} must be a DataFrame with rows, such as `rpglab.frontier` or `rpglab.splits` makes."
        )
    points = np.column_stack([numbers_in(frame, name, what) for name in (x, y)])
    if np.isnan(points).any():
        raise Error(f"{what} has a row with no `{x}` or no `{y}`. Fill it in, or drop the row.")
    return points


def _series(frame: pd.DataFrame, by: str | None) -> dict[str, list[int]]:
    """The rows of each value of a column, in its order."""
    if by is None:
        return {"": list(range(len(frame)))}
    codes, values = pd.factorize(column_of(frame, by, "The frame"), sort=True, use_na_sentinel=False)
    if len(values) > _MOST_SERIES:
        raise Error(
            f"`{by}` has {len(values)} values, and {_MOST_SERIES} can be told apart. Put it on an axis."
        )
    names = (number_text(value) if isinstance(value, float) else value for value in values)
    return {
        f"{label(frame, by)} {name}": np.flatnonzero(codes == code).tolist()
        for code, name in enumerate(names)
    }


def _far_apart(points: FloatArray) -> list[int]:
    """A few rows to name: the topmost, then each time the one that is farthest from those chosen."""
    scaled = points / np.maximum(np.ptp(points, axis=0), 1e-12)
    chosen = [int(points[:, 1].argmax())]
    while len(chosen) < _MOST_NAMES:
        gaps = np.linalg.norm(scaled[:, None] - scaled[chosen], axis=2).min(axis=1)
        if not gaps.any():
            break
        chosen.append(int(gaps.argmax()))
    return chosen


def frontier(
    frame: pd.DataFrame,
    x: str,
    y: str,
    *,
    by: str | None = None,
    among: pd.DataFrame | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot the builds that nothing beats, as a point for each on two of the objectives.

    Up to ten points that lie far apart are named, as room allows. A column may be named in any letter case,
    or by its display name.

    Args:
        frame: What `rpglab.frontier` gives, or any table with a row for each build. The names come from its
            column `build`.
        x: The objective along the bottom.
        y: The objective up the side.
        by: A third objective, with up to 12 values. Each value gets its own marker.
        among: A table of other builds, such as `rpglab.splits` gives, to show in grey behind.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default there is none.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If a table has no rows, a column is missing, a row has no number for `x` or `y`, or `by` has
            more than 12 values.

    Example:
        >>> import rpglab
        >>> import pandas as pd
        >>> front = pd.DataFrame({"build": ["Knight", "Mage"], "spells": [0, 9], "hp": [40, 20]})
        >>> ax = rpglab.plots.frontier(front, "spells", "hp")
        >>> [text.get_text() for text in ax.texts]
        ['Knight', 'Mage']
    """
    points = _points(frame, x, y, "The frame")
    series = _series(frame, by)
    others = points[:0] if among is None else np.unique(_points(among, x, y, "`among`"), axis=0)
    ax = new_axes(8.5, 5.2) if ax is None else given_axes(ax)
    style.dress(ax, x=label(frame, x), y=label(frame, y), title=title or "")
    if len(others):
        ax.scatter(others[:, 0], others[:, 1], s=7, color=style.NEUTRAL, alpha=0.45, linewidths=0)
    looks = style.looks(list(series))
    for look, rows in zip(looks.values(), series.values(), strict=True):
        own = np.unique(points[rows], axis=0)
        rises = np.diff(own[:, 1])
        # Points that a further objective scatters are no curve, and a line through them would zigzag.
        is_curve = (rises < 0).all() or (rises > 0).all()
        ax.plot(*own.T, linewidth=0.8, linestyle="-" if is_curve else "", **look.marks)
    ax.margins(0.16, 0.1)
    for axis, values in zip((ax.xaxis, ax.yaxis), np.vstack([points, others]).T, strict=True):
        axis.set_major_locator(MaxNLocator("auto", steps=ROUND_STEPS, integer=all_whole(values)))
    if by is not None:
        style.legend(ax, looks, loc="upper left", bbox_to_anchor=(1, 1))
    if "build" in frame.columns:
        settle(ax)
        named = _far_apart(points)
        markers = marker_boxes(ax, points)
        name_points(ax, points[named], [str(name) for name in frame["build"].iloc[named]], markers)
    return ax
