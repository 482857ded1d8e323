"""The artists of one panel of curves: made once, and given new data as often as needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import EngFormatter, MaxNLocator, StrMethodFormatter
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation, blended_transform_factory

from rpglab.plots.drawing import placement, style
from rpglab.plots.drawing.table import CurveTable, FloatArray, all_whole

# The margin to the right of a panel, in points.
_LEAD = 15.0
_TAG_PITCH = 8.5
_TAGS_IN_ROW = 4
TAG_MARGIN = _LEAD + _TAG_PITCH * _TAGS_IN_ROW
NAME_PITCH = 11.5
GROUP_GAP = 0.5  # in rows

_ROUND_STEPS = [1, 2, 5, 10]
_FADED = 0.5


class CurvePanel:
    """Curves on one Axes. Where several coincide the line is grey, and their markers take turns along it."""

    def __init__(self, ax: Axes, looks: Mapping[str, style.Look]) -> None:
        self.ax = ax
        self.looks = looks
        # What is already on this Axes, or on one that shares its scales, must stay in view.
        sharing_x = ax.get_shared_x_axes().get_siblings(ax)
        sharing_y = ax.get_shared_y_axes().get_siblings(ax)
        self._held_x = [x for sibling in sharing_x for x in sibling.dataLim.intervalx]
        self._held_y = [y for sibling in sharing_y for y in sibling.dataLim.intervaly]
        # What the limits were last fitted to. Setting them again is slow, so `fit` compares first.
        self._scales: object = None
        self.lines = [
            ax.add_line(Line2D([], [], label=name, color=look.colour)) for name, look in looks.items()
        ]
        # Across in points from the panel's right edge, up in the data's units.
        edge = ScaledTranslation(1, 0, ax.transAxes)  # type: ignore[arg-type]  # any transform will do
        self._from_edge = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans + edge
        self._margin = blended_transform_factory(self._from_edge, ax.transData)
        self._baseline = self._add_strokes("baseline", linewidths=6, alpha=0.22, zorder=1.5)
        self._shared = self._add_strokes("shared", linewidths=style.LINE_WIDTH + 0.3, zorder=2.1)
        self._leaders = self._add_strokes("leaders", linewidths=0.6, transform=self._margin, clip_on=False)
        self._markers = self._add_symbols("markers", offset_transform=ax.transData)
        self._tags = self._add_symbols("tags", offset_transform=self._margin, clip_on=False)

    @property
    def artists(self) -> list[Artist]:
        """Everything that changes with the data, in drawing order."""
        others = [self._baseline, self._shared, self._leaders, self._markers, self._tags]
        return sorted([*self.lines, *others], key=Artist.get_zorder)

    def fit(self, table: CurveTable, baseline: CurveTable | None = None) -> bool:
        """Set round limits that take in zero and all the data, and say whether they changed."""
        both = [table] if baseline is None else [table, baseline]
        x = np.concatenate([self._held_x, *(each.x for each in both)])
        y = np.concatenate([[0.0], self._held_y, *(each.y.ravel() for each in both)])
        x, y = x[np.isfinite(x)], y[np.isfinite(y)]
        top = y.max() if y.any() else 1
        ticks = MaxNLocator(6, steps=_ROUND_STEPS, integer=all_whole(y)).tick_values(y.min(), top)
        scales = x.min(), x.max(), all_whole(x), list(ticks)
        if scales == self._scales:
            return False
        self._scales = scales
        self.ax.update_datalim([(x.min(), y.min()), (x.max(), y.max())])
        self.ax.set_xlim(_with_padding(x.min(), x.max()))
        self.ax.set_ylim(_with_padding(ticks[0], ticks[-1]))
        self.ax.xaxis.set_major_locator(
            MaxNLocator("auto", steps=_ROUND_STEPS, integer=all_whole(x), min_n_ticks=1)
        )
        self.ax.yaxis.set_major_locator(
            MaxNLocator(7, steps=_ROUND_STEPS, integer=all_whole(np.asarray(ticks)))
        )
        large = np.abs(ticks).max() >= 1e5
        self.ax.yaxis.set_major_formatter(EngFormatter(sep="") if large else StrMethodFormatter("{x:,.6g}"))
        return True

    def plot(
        self,
        table: CurveTable,
        *,
        baseline: CurveTable | None = None,
        step: bool | None = None,
        highlight: str | None = None,
        marker_gap: int = 3,
    ) -> None:
        """Show the table's curves, within the limits already set."""
        stepped = table.stepped if step is None else step
        for row, (name, line) in enumerate(zip(table.names, self.lines, strict=True)):
            line.set_data(*table.points(row).T)
            line.set_drawstyle("steps-post" if stepped else "default")
            line.set_linewidth(style.LINE_WIDTH * (1.7 if name == highlight else 1))
            line.set_zorder(2.2 if name == highlight else 2)
            line.set_alpha(None if highlight in (None, name) else _FADED)
        trace = _stairs if stepped else np.asarray
        self._shared.set_segments([trace(run) for run in placement.shared_stretches(table)])
        changed = {} if baseline is None else _changed_curves(baseline, table)
        self._baseline.set_segments([trace(points) for points in changed.values()])
        self._baseline.set_color(
            [self.looks[name].colour if name in self.looks else style.NEUTRAL for name in changed]
        )
        clearance = self._in_data_units(style.MARKER_SIZE + 1)
        room = self.ax.bbox.width * 72 / self.ax.figure.dpi / (1.3 * style.MARKER_SIZE)
        spots = placement.marker_spots(table, clearance=clearance, gap=marker_gap, room=room)
        self._place(self._markers, [(row, table.x[column], table.y[row, column]) for row, column in spots])

    def tag(self, table: CurveTable, *, named: bool = False) -> None:
        """Beside the end of each line, show the marker of every curve that ends there, and maybe its name."""
        groups = placement.endings(table)
        across = 1 if named else _TAGS_IN_ROW
        lead = 2 * _LEAD if named else _LEAD
        pitch = self._in_data_units(NAME_PITCH if named else _TAG_PITCH)
        depths = [ceil(len(rows) / across) for rows in groups.values()]
        heights = [(depth + GROUP_GAP) * pitch for depth in depths]
        centres = placement.spread(list(groups), heights, *self.ax.get_ylim())
        tags = []
        leaders = []
        for (y, rows), depth, centre in zip(groups.items(), depths, centres, strict=True):
            half = (depth - 1) / 2 * pitch
            for place, row in enumerate(rows):
                down, along = divmod(place, across)
                tags.append((row, lead + along * _TAG_PITCH, centre + half - down * pitch))
            bar = lead - 6
            leaders.append([(0, y), (bar - 2, centre), (bar, centre)])
            if len(rows) > 1:
                leaders.append([(bar, centre - half - 0.4 * pitch), (bar, centre + half + 0.4 * pitch)])
        self._leaders.set_segments(leaders)
        self._place(self._tags, tags)
        if named:
            for row, x, y in tags:
                self.ax.text(
                    x + 7, y, table.names[row], transform=self._margin, va="center", **style.literal()
                )

    def has_room_for_names(self, table: CurveTable) -> bool:
        """Whether every curve ends at the margin, and all the names fit there."""
        tall = (len(table.names) + GROUP_GAP * len(placement.endings(table))) * NAME_PITCH
        one_line = not any("\n" in name for name in table.names)
        return one_line and tall <= self._height() and not np.isnan(table.y[:, -1]).any()

    def reserve_margin(self) -> None:
        """Make a layout engine leave room for the tags, which it cannot measure."""
        points = blended_transform_factory(self._from_edge, self.ax.transAxes)
        self.ax.add_artist(Rectangle((0, 0), TAG_MARGIN, 1, transform=points, color="none", clip_on=False))

    def _height(self) -> float:
        return self.ax.bbox.height * 72 / self.ax.figure.dpi

    def _in_data_units(self, points: float) -> float:
        """A height in points, in the data's units."""
        low, high = self.ax.get_ylim()
        return points * (high - low) / self._height()

    def _add_strokes(self, gid: str, **options: Any) -> LineCollection:
        strokes = LineCollection(
            [], gid=gid, colors=style.NEUTRAL, capstyle="round", joinstyle="round", **options
        )
        self.ax.add_collection(strokes, autolim=False)
        return strokes

    def _add_symbols(self, gid: str, **options: Any) -> PathCollection:
        symbols = PathCollection([], gid=gid, offsets=np.empty((0, 2)), linewidths=1, zorder=3, **options)
        symbols.set_transform(IdentityTransform())
        self.ax.add_collection(symbols, autolim=False)
        return symbols

    def _place(self, symbols: PathCollection, spots: Sequence[tuple[int, float, float]]) -> None:
        """Show a curve's marker at each spot, given as the curve's row, x and y."""
        by_row = list(self.looks.values())
        looks = [by_row[row] for row, _, _ in spots]
        symbols.set_offsets(np.reshape([spot[1:] for spot in spots], (-1, 2)))
        symbols.set_paths([style.outline(look.marker) for look in looks])
        symbols.set_sizes(np.array([look.size**2 for look in looks]))
        symbols.set_facecolor([look.fill for look in looks])
        symbols.set_edgecolor([look.colour for look in looks])


def _with_padding(low: float, high: float) -> tuple[float, float]:
    pad = 0.03 * (high - low) or 0.5
    return low - pad, high + pad


def _stairs(points: FloatArray) -> FloatArray:
    """The corners of a line on which each value holds until the next x."""
    doubled = np.repeat(points, 2, axis=0)
    return np.column_stack([doubled[1:, 0], doubled[:-1, 1]])


def _changed_curves(baseline: CurveTable, table: CurveTable) -> dict[str, FloatArray]:
    """The baseline's curves that differ from the table's. The rest would only blur the lines that cover them."""
    now = {name: table.points(row) for row, name in enumerate(table.names)}
    before = {name: baseline.points(row) for row, name in enumerate(baseline.names)}
    return {
        name: points
        for name, points in before.items()
        if name not in now or not np.array_equal(points, now[name], equal_nan=True)
    }
