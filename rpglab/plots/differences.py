"""A diff: a strip for each build and stat that changed, with a cell for each level."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import nlargest
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from rpglab.analysis.wording import signed, tone_of
from rpglab.arguments import as_list, name_glimpse
from rpglab.errors import Error, suggest
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, inner_size, new_axes
from rpglab.plots.drawing.scales import ROUND_STEPS
from rpglab.plots.drawing.table import label, spelling

MAX_STRIPS = 40
COLOURS = {"Buff": "#0072b2", "Nerf": "#d55e00", "Other change": "#6b7280"}
_KIND_BY_TONE = {"good": "Buff", "bad": "Nerf", "": "Other change"}
_COLUMNS = ["build", "level", "stat", "before", "after"]
# Sizes, in points.
_ROW_HEIGHT = 21.0
_CELL_WIDTH = 28.0
_WIDEST_STRIP = 600.0
_WIDEST_NAME = 220.0
_SMALLEST_TEXT = 6.0


class _ChangeCell(NamedTuple):
    """How one stat of one build changed at one level. `kind` is a key of COLOURS."""

    level: int
    kind: str
    # NaN where one side is missing or text.
    amount: float
    # As a share of the larger side.
    share: float
    text: str


def _short_amount(amount: float) -> str:
    """Two digits, or a whole number: a cell has little room."""
    return signed(round(amount) if abs(amount) >= 10 else float(f"{amount:.2g}"))


def _cell(level: int, before: float | str, after: float | str, better: str) -> _ChangeCell:
    if pd.isna(before) or pd.isna(after):
        return _ChangeCell(level, "Other change", np.nan, 0, "new" if pd.isna(before) else "gone")
    if not (isinstance(before, Real) and isinstance(after, Real)):
        return _ChangeCell(level, "Other change", np.nan, 0, "text")
    amount = float(after) - float(before)
    kind = _KIND_BY_TONE[tone_of(better, is_rise=amount > 0)]
    share = abs(amount) / (max(abs(before), abs(after)) or 1)
    return _ChangeCell(level, kind, amount, share, _short_amount(amount))


def _strips(
    frame: pd.DataFrame, stat: str | Sequence[str] | None
) -> dict[tuple[str, str], list[_ChangeCell]]:
    """The cells of each build and stat, in the order in which the strips are drawn."""
    if not isinstance(frame, pd.DataFrame) or not set(_COLUMNS) <= set(frame.columns):
        raise Error("This plot needs the DataFrame that `rpglab.diff(old, new)` gives, with all its columns.")
    if stat is not None:
        frame = _keep_stats(frame, as_list(stat))
    strips: dict[tuple[str, str], list[_ChangeCell]] = {}
    better = frame.attrs.get("better", {})
    for build, level, name, before, after in frame[_COLUMNS].itertuples(index=False, name=None):
        strips.setdefault((build, name), []).append(_cell(level, before, after, better.get(name, "higher")))
    builds = {build: place for place, build in enumerate(frame["build"].unique())}
    stats = {name: place for place, name in enumerate(dict.fromkeys([*better, *frame["stat"].unique()]))}
    in_order = sorted(strips, key=lambda key: (builds[key[0]], stats[key[1]]))
    return {key: strips[key] for key in in_order}


def _keep_stats(frame: pd.DataFrame, typed: list[str]) -> pd.DataFrame:
    known = list(frame["stat"].unique())
    wanted = [spelling(frame, name, known) for name in typed]
    for name in wanted:
        if name not in known:
            unknown = name_glimpse(name)
            raise Error(f"The diff has no change in `{unknown}`.{suggest(unknown, known)}")
    return frame[frame["stat"].isin(wanted)]


def _range_text(cells: list[_ChangeCell]) -> str:
    """A strip's changes in a few words, such as `+1 to +20`."""
    amounts = [cell.amount for cell in cells if not np.isnan(cell.amount)]
    if not amounts:
        return ", ".join(dict.fromkeys(cell.text for cell in cells))
    ends = sorted([min(amounts), max(amounts)], key=abs)
    return " to ".join(dict.fromkeys(map(_short_amount, ends)))


def figure_size(frame: pd.DataFrame) -> tuple[float, float]:
    """The width and height, in inches, that `changes` gives a new figure for this diff."""
    strips = frame[["build", "stat"]].drop_duplicates()
    names = [f"{build}: {label(frame, stat)}" for build, stat in strips.itertuples(index=False)]
    levels = frame["level"].max() - frame["level"].min() + 1 if names else 1
    # Measuring is slow, and the widest of thousands of names is among the longest.
    longest = nlargest(MAX_STRIPS, names, key=len)
    name_width = min(max(map(style.text_width, [" ", *longest])), _WIDEST_NAME)
    width = np.clip(_CELL_WIDTH * levels, 150, _WIDEST_STRIP) + name_width
    return float(width + 90) / 72, (_ROW_HEIGHT * min(len(names), MAX_STRIPS) + 82) / 72


def changes(
    frame: pd.DataFrame,
    stat: str | Sequence[str] | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot what an edit changed, with a strip for each build and stat and a cell for each level.

    Buffs are blue and nerfs orange, and deeper where the change is a larger share of the stat. Other changes
    are grey. Of more than 40 strips, those that change most are drawn, and the heading says so.

    Args:
        frame: What `rpglab.diff` gives.
        stat: A stat, or a list of them, to keep. By default every stat that changed is drawn.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of "What changed".

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` lacks the columns of a diff, or has no change in a stat that is named.

    Example:
        >>> import rpglab
        >>> old = rpglab.load({"stats": {"hp": "6 * level"}, "classes": {"monk": {}}})
        >>> new = rpglab.load({"stats": {"hp": "8 * level"}, "classes": {"monk": {}}})
        >>> ax = rpglab.plots.changes(rpglab.diff(old, new))
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['Buff']
    """
    strips = _strips(frame, stat)
    largest = sorted(strips, key=lambda key: -max(cell.share for cell in strips[key]))[:MAX_STRIPS]
    drawn = {key: cells for key, cells in strips.items() if key in largest}
    shown = frame[frame["stat"].isin([name for _, name in strips])]
    ax = new_axes(*figure_size(shown)) if ax is None else given_axes(ax)
    heading = title or ("What changed" if strips else "No number changed")
    if len(strips) > len(drawn):
        heading += f" (the {len(drawn)} largest of {len(strips)})"
    style.dress(ax, x="Level", title=heading)
    ax.grid(visible=False)
    if not strips:
        ax.set_axis_off()
        return ax
    cells = [(row, cell) for row, strip in enumerate(drawn.values()) for cell in strip]
    _fill_cells(ax, cells)
    levels = [cell.level for _, cell in cells]
    first, last = min(levels), max(levels)
    ax.set(xlim=(first - 0.5, last + 0.5), ylim=(len(drawn) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(21, steps=ROUND_STEPS, integer=True, min_n_ticks=1))
    names = [style.shortened(f"{build}: {label(frame, name)}", _WIDEST_NAME) for build, name in drawn]
    ax.set_yticks(range(len(drawn)), names, **style.literal())
    if last > first:  # At a single level, the range would only repeat the cell.
        for row, strip in enumerate(drawn.values()):
            ax.text(
                1.012,
                row,
                _range_text(strip),
                transform=ax.get_yaxis_transform(),
                va="center",
                **style.literal(),
            )
    _add_key(ax, cells)
    _write_amounts(ax, cells)
    return ax


def _fill_cells(ax: Axes, cells: list[tuple[int, _ChangeCell]]) -> None:
    """Colour each cell, given with its row, by its kind and more deeply for a larger share."""
    deepest = max(cell.share for _, cell in cells) or 1
    depths = [0.14 + 0.52 * cell.share / deepest for _, cell in cells]
    boxes = [Rectangle((cell.level - 0.47, row - 0.44), 0.94, 0.88) for row, cell in cells]
    fills = [to_rgba(COLOURS[cell.kind], depth) for (_, cell), depth in zip(cells, depths, strict=True)]
    ax.add_collection(PatchCollection(boxes, facecolors=fills, linewidths=0, gid="cells"))


def _add_key(ax: Axes, cells: list[tuple[int, _ChangeCell]]) -> None:
    kinds = [kind for kind in COLOURS if any(cell.kind == kind for _, cell in cells)]
    ax.legend(
        handles=[Patch(color=COLOURS[kind], alpha=0.6, linewidth=0, label=kind) for kind in kinds],
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=3,
        frameon=False,
        fontsize=style.TEXT_SIZE,
        handlelength=1,
        borderpad=0,
        columnspacing=1,
    )


def _write_amounts(ax: Axes, cells: list[tuple[int, _ChangeCell]]) -> None:
    """Write each cell's change in it, if there is room."""
    room = inner_size(ax)[0] / np.ptp(ax.get_xlim()) - 3
    widest = style.text_width(max((cell.text for _, cell in cells), key=len))
    size = min(style.TEXT_SIZE - 1, style.TEXT_SIZE * room / widest)
    if size >= _SMALLEST_TEXT:
        look = style.literal(size)
        for row, cell in cells:
            ax.text(cell.level, row, cell.text, ha="center", va="center_baseline", in_layout=False, **look)
