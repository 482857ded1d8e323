"""Who is strong and who is weak: a grid of standings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap, Normalize

from rpglab.analysis.findings.strength import LACKED_BY
from rpglab.errors import Error, LimitError
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, inner_size, new_axes
from rpglab.plots.drawing.cells import MAX_SIDE
from rpglab.plots.drawing.spots import Spot, leave_spots
from rpglab.plots.drawing.table import (
    FloatArray,
    column_of,
    numbers_in,
)
from rpglab.text import number_text, percent_text

# Orange is weak and blue is strong, as with nerfs and buffs. Dark text is legible on all of it.
_COLOURS = LinearSegmentedColormap.from_list("standings", ["#ec8f2e", "#fbfbfa", "#4f9fd8"]).with_extremes(
    bad="#e9ebee"
)
# The colours are deepest at the furthest share of the median, but at no less and no more than these.
_LEAST_REACH, _MOST_REACH = 1.25, 2.0
# The gap between two stats' columns, in cells.
_GAP = 0.25
_SMALLEST_TEXT = 5.5


def _value_text(value: float, is_chance: bool) -> str:
    if is_chance:
        return percent_text(value)
    if abs(value) >= 1e6 or 0 < abs(value) < 0.1:
        return f"{value:.2g}"
    return f"{value:,.0f}" if abs(value) >= 100 else number_text(round(value, 1 if abs(value) >= 10 else 2))


def _grids(frame: pd.DataFrame) -> tuple[list[list[str]], FloatArray, FloatArray]:
    """The names of the builds, stats and bands, and by those three the values and the shares."""
    if not isinstance(frame, pd.DataFrame) or frame.empty:
        raise Error("This plot needs the table of `rpglab.standings(rules)`, with at least one row.")
    sides = [
        pd.factorize(np.array([str(each) for each in column_of(frame, name, "The frame")]))
        for name in ("build", "stat", "levels")
    ]
    places = tuple(codes for codes, _ in sides)
    names: list[list[str]] = [found.tolist() for _, found in sides]
    if max(len(names[0]), len(names[1]) * len(names[2])) > MAX_SIDE:
        raise LimitError(f"The limit for a side of this plot is {MAX_SIDE} cells. Filter the rows first.")
    if len(set(zip(*places, strict=True))) < len(frame):
        raise Error(
            "The frame has several rows for one build, stat and band of levels, but a cell shows one."
        )
    values, shares = np.full((2, *map(len, names)), np.nan)
    values[places] = numbers_in(frame, "value", "The frame")
    shares[places] = numbers_in(frame, "share", "The frame")
    return names, values, shares


def _tints(values: FloatArray, shares: FloatArray) -> FloatArray:
    """Each share as a power of two, so that half and double are equally deep. NaN is left grey."""
    tints: FloatArray = np.log2(np.clip(shares, 1 / _MOST_REACH, _MOST_REACH))
    # Where many have none of a stat, as with healing, having none is no weakness. So nor is having a little.
    is_speciality = (values == 0).mean(axis=0) >= LACKED_BY
    medians = pd.DataFrame(values.reshape(len(values), -1)).median().to_numpy().reshape(values.shape[1:])
    is_little = (tints < 0) & (values < medians)
    tints[is_speciality & ((values == 0) | is_little)] = np.nan
    return tints


def standings_size(frame: pd.DataFrame) -> tuple[float, float]:
    """The width and height in inches that the plot of a table needs."""
    (builds, stats, bands), _, _ = _grids(frame)
    width = max(len(stats) * max(0.55 * len(bands), 1.4), 3.5) + max(map(style.text_width, builds)) / 72 + 1.3
    return min(width, 16), float(np.clip(1.3 + 0.28 * len(builds), 2.4, 40))


def _add_key(ax: Axes, mesh: QuadMesh, reach: float) -> None:
    bar = ax.figure.colorbar(mesh, ax=ax, fraction=0.03, pad=0.015, aspect=18)
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(length=0)
    words = [f"Weaker\n{2**-reach:.2g}×", "Median", f"Stronger\n{2**reach:.3g}×"]
    bar.set_ticks([-reach, 0, reach], labels=words, **style.literal(style.TEXT_SIZE - 1))


def standings(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot who is strong and who is weak: a row for each build, and a cell for each stat and band of levels.

    A cell shows the value, in bold if no build does better. It is blue where the build is stronger than the median,
    and orange where it is weaker. It is grey where there is no share, and where a build has little or none of a stat
    that many lack. The builds that are strongest in what all of them have come first.

    Args:
        frame: What `rpglab.standings` gives, or some of its rows.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of the usual one.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If the table has no rows, a column is missing, or two rows fall in one cell.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 1},
        ...     "stats": {"hp": "class.hp"},
        ...     "classes": {"scout": {"values": {"hp": 8}}, "guard": {"values": {"hp": 12}}},
        ... })
        >>> ax = rpglab.plots.standings(rpglab.standings(rules))
        >>> [name.get_text() for name in ax.get_yticklabels()]
        ['Guard', 'Scout']
    """
    (builds, stats, bands), values, shares = _grids(frame)
    # One that is best at nothing, as where no build heals, is not worth the bold.
    is_first = (numbers_in(frame, "rank", "The frame") == 1) & (numbers_in(frame, "value", "The frame") != 0)
    firsts = frame[is_first]
    keys = (map(str, column_of(firsts, name, "The frame")) for name in ("build", "stat", "levels"))
    leaders = set(zip(*keys, strict=True))
    tints = _tints(values, shares)
    # A stat that many lack would swamp the rest, so it only breaks ties.
    in_all = tints[:, ~np.isnan(tints).any(axis=0)].sum(axis=1)
    order = np.lexsort((-np.nansum(tints, axis=(1, 2)), -in_all))
    reach = max(float(np.abs(np.nan_to_num(tints)).max()), float(np.log2(_LEAST_REACH)))
    ax = new_axes(*standings_size(frame)) if ax is None else given_axes(ax)
    lefts = np.arange(len(stats)) * (len(bands) + _GAP)
    for stat, left in enumerate(lefts):
        mesh = ax.pcolormesh(
            left + np.arange(len(bands) + 1),
            np.arange(len(builds) + 1) - 0.5,
            np.ma.masked_invalid(tints[order, stat]),
            cmap=_COLOURS,
            norm=Normalize(-reach, reach),
            edgecolors=ax.get_facecolor(),
            linewidth=0.8,
        )
    has_levels = bands != ["1"]
    notes = ["Levels"] if has_levels else []
    if (np.isnan(tints) & ~np.isnan(values)).any():
        notes.append("Grey is not judged")
    style.dress(ax, x=". ".join(notes), title=title or "Each build against the median")
    style.bare(ax)
    # The stats' names stand in a row of their own, above the first build.
    ax.set(xlim=(0, lefts[-1] + len(bands)), ylim=(len(builds) - 0.5, -1.4))
    ax.set_yticks(range(len(builds)), [builds[build] for build in order], **style.literal())
    ax.set_xticks([])
    _add_key(ax, mesh, reach)

    cell = inner_size(ax)[0] / (lefts[-1] + len(bands))
    if has_levels:
        size = min(style.TEXT_SIZE - 1, style.TEXT_SIZE * (cell - 3) / max(map(style.text_width, bands)))
        middles = (lefts[:, None] + np.arange(len(bands)) + 0.5).ravel()
        ax.set_xticks(middles, bands * len(stats), **style.literal(max(size, _SMALLEST_TEXT)))
    labels = frame.attrs.get("labels", {})
    centred: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
    for name, left in zip(stats, lefts, strict=True):
        heading = style.shortened(str(labels.get(name, name)), 0.88 * cell * len(bands))
        ax.text(left + len(bands) / 2, -0.95, heading, **centred, **style.literal(bold=True))
    texts = {
        (row, stat, band): _value_text(value, stats[stat] in frame.attrs.get("chances", ()))
        for (row, stat, band), value in np.ndenumerate(values[order])
        if not np.isnan(value)
    }

    def spots() -> Iterator[Spot]:
        for (row, stat, band), text in texts.items():
            share = shares[order[row], stat, band]
            said = text if np.isnan(share) else f"{text}\n{share:.2f}× as strong as the median"
            levels = f", level{'' if bands[band].isdigit() else 's'} {bands[band]}" if has_levels else ""
            place = f"{labels.get(stats[stat], stats[stat])}{levels}"
            left = lefts[stat] + band
            yield Spot(builds[order[row]], place, said, (left, left + 1), (row - 0.5, row + 0.5))

    leave_spots(ax, spots)
    widest = style.text_width(max(texts.values(), key=len, default="0"))
    size = min(style.TEXT_SIZE - 0.5, style.TEXT_SIZE * (cell - 4) / widest / 1.1)
    if size >= _SMALLEST_TEXT:
        for (row, stat, band), text in texts.items():
            is_leader = (builds[order[row]], stats[stat], bands[band]) in leaders
            look = style.literal(size, bold=is_leader, colour=style.DARK_INK)
            ax.text(lefts[stat] + band + 0.5, row, text, **centred, **look)
    return ax
