"""A diff: a strip for each build and stat that changed, with a cell for each level."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from rpglab.analysis.wording import signed
from rpglab.errors import Error, suggest
from rpglab.plots import style
from rpglab.plots.canvas import given_axes, inner_size, new_axes
from rpglab.plots.table import label, spelling

MAX_STRIPS = 40
COLOURS = {"Buff": "#0072b2", "Nerf": "#d55e00", "Other change": "#6b7280"}
_COLUMNS = ["build", "level", "stat", "before", "after"]
# Sizes, in points.
_ROW, _CELL, _WIDEST, _NAME, _SMALLEST_TEXT = 21.0, 28.0, 600.0, 220.0, 6.0


class _ChangeCell(NamedTuple):
    level: int
    kind: str
    # NaN where one side is missing or text.
    amount: float
    # As a share of the larger side.
    share: float
    text: str


def _signed(amount: float) -> str:
    """Two digits, or a whole number: a cell has little room."""
    return signed(round(amount) if abs(amount) >= 10 else float(f"{amount:.2g}"))


def _cell(level: int, before: float | str, after: float | str, better: str) -> _ChangeCell:
    if pd.isna(before) or pd.isna(after):
        return _ChangeCell(level, "Other change", np.nan, 0, "new" if pd.isna(before) else "gone")
    if not (isinstance(before, Real) and isinstance(after, Real)):
        return _ChangeCell(level, "Other change", np.nan, 0, "text")
    amount = float(after) - float(before)
    kind = (
        "Other change" if better == "neither" else "Buff" if (amount > 0) == (better == "higher") else "Nerf"
    )
    return _ChangeCell(
        level, kind, amount, abs(amount) / (max(abs(before), abs(after)) or 1), _signed(amount)
    )


def _strips(
    frame: pd.DataFrame, stat: str | Sequence[str] | None
) -> dict[tuple[str, str], list[_ChangeCell]]:
    if not isinstance(frame, pd.DataFrame) or not set(_COLUMNS) <= set(frame.columns):
        raise Error("This plot needs the DataFrame that `rpglab.diff(old, new)` gives, with all its columns.")
    if stat is not None:
        wanted, known = [stat] if isinstance(stat, str) else list(stat), list(frame["stat"].unique())
        wanted = [spelling(frame, name, known) for name in wanted]
        for name in (name for name in wanted if name not in known):
            raise Error(f"The diff has no change in `{name}`.{suggest(str(name), known)}")
        frame = frame[frame["stat"].isin(wanted)]
    strips: dict[tuple[str, str], list[_ChangeCell]] = {}
    better = frame.attrs.get("better", {})
    for build, level, name, before, after in frame[_COLUMNS].itertuples(index=False, name=None):
        strips.setdefault((build, name), []).append(_cell(level, before, after, better.get(name, "higher")))
    builds, stats = list(frame["build"].unique()), list(dict.fromkeys([*better, *frame["stat"].unique()]))
    return dict(
        sorted(strips.items(), key=lambda strip: (builds.index(strip[0][0]), stats.index(strip[0][1])))
    )


def _span(cells: list[_ChangeCell]) -> str:
    amounts = [cell.amount for cell in cells if not np.isnan(cell.amount)]
    if not amounts:
        return ", ".join(dict.fromkeys(cell.text for cell in cells))
    return " to ".join(dict.fromkeys(map(_signed, sorted([min(amounts), max(amounts)], key=abs))))


def figure_size(frame: pd.DataFrame) -> tuple[float, float]:
    """In inches."""
    strips = frame[["build", "stat"]].drop_duplicates()
    names = [f"{build}: {label(frame, stat)}" for build, stat in strips.itertuples(index=False)]
    levels = frame["level"].max() - frame["level"].min() + 1 if names else 1
    width = np.clip(_CELL * levels, 150, _WIDEST) + min(max(map(style.text_width, [" ", *names])), _NAME)
    return float(width + 90) / 72, (_ROW * min(len(names), MAX_STRIPS) + 82) / 72


def changes(
    frame: pd.DataFrame,
    stat: str | Sequence[str] | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot what `rpglab.diff` gives, with a strip for each build and stat and a cell for each level.

    Buffs are blue and nerfs orange, and deeper where the change is a larger share of the stat. `stat` keeps only
    the stats named. Of more than 40 strips, those that change most are drawn, and the plot says so.
    """
    strips = _strips(frame, stat)
    largest = sorted(strips, key=lambda key: -max(cell.share for cell in strips[key]))[:MAX_STRIPS]
    drawn = {key: cells for key, cells in strips.items() if key in largest}
    shown = frame[frame["stat"].isin([name for _, name in strips])]
    ax = new_axes(*figure_size(shown)) if ax is None else given_axes(ax)
    left_out = f" (the {len(drawn)} largest of {len(strips)})" * (len(strips) > len(drawn))
    style.dress(
        ax, x="Level", title=(title or ("What changed" if strips else "No number changed")) + left_out
    )
    ax.grid(visible=False)
    if not strips:
        ax.set_axis_off()
        return ax
    cells = [(row, cell) for row, strip in enumerate(drawn.values()) for cell in strip]
    deepest = max(cell.share for _, cell in cells) or 1
    depths = [0.14 + 0.52 * cell.share / deepest for _, cell in cells]
    boxes = [Rectangle((cell.level - 0.47, row - 0.44), 0.94, 0.88) for row, cell in cells]
    fills = [to_rgba(COLOURS[cell.kind], depth) for (_, cell), depth in zip(cells, depths, strict=True)]
    ax.add_collection(PatchCollection(boxes, facecolors=fills, linewidths=0, gid="cells"))
    first, last = (pick(cell.level for _, cell in cells) for pick in (min, max))
    ax.set(xlim=(first - 0.5, last + 0.5), ylim=(len(drawn) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(21, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    names = [style.shortened(f"{build}: {label(frame, name)}", _NAME) for build, name in drawn]
    ax.set_yticks(range(len(drawn)), names, **style.literal())
    for row, strip in enumerate(drawn.values() if last > first else ()):
        ax.text(1.012, row, _span(strip), transform=ax.get_yaxis_transform(), va="center", **style.literal())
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
    _write_amounts(ax, cells)
    return ax


def _write_amounts(ax: Axes, cells: list[tuple[int, _ChangeCell]]) -> None:
    """In each cell, where there is room."""
    room = inner_size(ax)[0] / np.ptp(ax.get_xlim()) - 3
    widest = style.text_width(max((cell.text for _, cell in cells), key=len))
    if (size := min(style.TEXT_SIZE - 1, style.TEXT_SIZE * room / widest)) >= _SMALLEST_TEXT:
        look = style.literal(size)
        for row, cell in cells:
            ax.text(cell.level, row, cell.text, ha="center", va="center_baseline", in_layout=False, **look)
