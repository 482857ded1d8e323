"""The artists of one panel of curves: made once, and given new data as often as needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from rpglab.plots.drawing import placement, style
from rpglab.plots.drawing.end_names import EndNames
from rpglab.plots.drawing.labels import Ending
from rpglab.plots.drawing.lettering import DrawnPhrase
from rpglab.plots.drawing.table import CurveTable, FloatArray
from rpglab.text import number_text, one_line

# In points.
_WIDTH, _STRESSED_WIDTH, _UNSTRESSED_WIDTH, _QUIET_WIDTH = 1.7, 2.5, 1.2, 0.9
_COVERED_WIDTH = 0.5
_STRIPE = 5.0
# More colours than this in turn along one stretch cannot be told apart.
_MOST_STRIPES = 4
_QUIET = "#b9bec7"


class CurvePanel:
    """Curves on one Axes, named at their ends.

    Curves that are the same throughout make a *bundle*, which shows as one line in the colour of its first name.
    Bundles that share only a stretch have their colours in turn along it.
    """

    def __init__(self, ax: Axes, names: Sequence[str], end_names: EndNames) -> None:
        self.ax = ax
        self.end_names = end_names
        self._colours = {name: look.colour for name, look in style.looks(names).items()}
        self.lines = [ax.add_line(Line2D([], [], label=name, solid_capstyle="round")) for name in names]
        self._in_view: list[Line2D] = []
        self._baseline = self._add_strokes("baseline", linewidths=6, alpha=0.2, zorder=1.5, capstyle="round")
        self._stripes = self._add_strokes("shared", zorder=2.1)

    @property
    def artists(self) -> list[Artist]:
        """Everything in view that changes with the data, in drawing order."""
        return sorted([*self._in_view, self._baseline, self._stripes, self.end_names], key=Artist.get_zorder)

    def plot(
        self,
        table: CurveTable,
        *,
        baseline: CurveTable | None = None,
        step: bool | None = None,
        highlight: str | None = None,
    ) -> None:
        """Show the table's curves, within the limits already set."""
        is_stepped = table.stepped if step is None else step
        stressed = None if highlight is None else table.names.index(highlight)
        bundles = placement.bundles(table, first=stressed)
        colours = {lead: self._colours[table.names[lead]] for lead in bundles}
        if stressed is not None and placement.is_tangled(table.y[list(bundles)]):
            colours = dict.fromkeys(bundles, _QUIET) | {stressed: colours[stressed]}
        if table.names != ("",):
            unnamed = self._name(table, bundles, colours, stressed)
            colours |= dict.fromkeys(unnamed, _QUIET)
        width = _WIDTH if stressed is None else _UNSTRESSED_WIDTH
        self._in_view = [self.lines[lead] for lead in bundles]
        for lead, rows in bundles.items():
            for row in rows:
                self._trace(table, row, colours[lead], is_stepped=is_stepped)
            if lead == stressed:
                self.lines[lead].set(linewidth=_STRESSED_WIDTH, zorder=2.2)
            elif colours[lead] == _QUIET:
                self.lines[lead].set(linewidth=_QUIET_WIDTH, zorder=1.8)
            else:
                # Of two lines that nearly coincide, the one that stands for more builds shows.
                self.lines[lead].set(linewidth=width, zorder=2 + 0.05 * len(rows) / len(table.names))
        plain = {lead: colour for lead, colour in colours.items() if colour != _QUIET and lead != stressed}
        self._stripe(table, plain, width, is_stepped=is_stepped)
        changed = {} if baseline is None else _changed_curves(baseline, table)
        self._baseline.set_segments([_stairs(each) if is_stepped else each for each in changed.values()])
        self._baseline.set_color([self._colours.get(name, style.NEUTRAL) for name in changed])

    def _trace(self, table: CurveTable, row: int, colour: str, *, is_stepped: bool) -> None:
        """Give a line its data. It is left thin and low, as befits one that another covers."""
        line, points = self.lines[row], table.points(row)
        line.set_data(*points.T)
        line.set_drawstyle("steps-post" if is_stepped else "default")
        line.set_color(colour)
        line.set_linewidth(_COVERED_WIDTH)
        line.set_zorder(1.7)
        # A dot shows a point with no line on either side, and the end of a line that stops early.
        dots = []
        if len(points) == 1 or np.isnan(table.y[row]).any():
            dots = table.lone_points(row)
            drawn = np.flatnonzero(~np.isnan(points[:, 1]))
            if drawn.size and points[drawn[-1], 0] < table.x[-1]:
                dots.append(int(drawn[-1]))
        line.set_markevery(dots)
        marker = "o" if dots else "None"
        if marker != line.get_marker():  # setting one is slow
            line.set(marker=marker, markersize=4)

    def _name(
        self,
        table: CurveTable,
        bundles: Mapping[int, list[int]],
        colours: Mapping[int, str],
        stressed: int | None,
    ) -> list[int]:
        """Write the labels, and give the bundles for which there is no room."""
        by_end: dict[tuple[float, float] | None, list[int]] = {}
        for lead in bundles:
            drawn = np.flatnonzero(~np.isnan(table.y[lead]))
            end = (float(table.x[drawn[-1]]), float(table.y[lead, drawn[-1]])) if drawn.size else None
            by_end.setdefault(end, []).append(lead)
        endings = []
        for end, leads in by_end.items():
            names = tuple(
                DrawnPhrase(one_line(table.names[row]), style.readable(colours[lead]), row == stressed)
                for lead in leads
                for row in bundles[lead]
            )
            if end is None:
                endings.append(Ending(nan, nan, names, "(no values)"))
            else:
                remark = f"(to {number_text(end[0])})" if end[0] < table.x[-1] else ""
                endings.append(Ending(*end, names, remark))
        margin = self.end_names.margin
        chosen = margin.choose(endings)
        pairs = zip(endings, by_end.values(), strict=True)
        unnamed = [lead for ending, leads in pairs if ending not in chosen for lead in leads]
        self.end_names.show(margin.labels(chosen, sum(len(bundles[lead]) for lead in unnamed)))
        return unnamed

    def _stripe(
        self, table: CurveTable, colours: Mapping[int, str], width: float, *, is_stepped: bool
    ) -> None:
        segments, paints, dashes = [], [], []
        dash = _STRIPE / width  # matplotlib measures dashes in line widths
        for rows, points in placement.shared_stretches(table, list(colours)):
            shown = rows[:_MOST_STRIPES]
            for turn, row in enumerate(shown):
                segments.append(_stairs(points) if is_stepped else points)
                paints.append(colours[row])
                dashes.append((turn * dash, (dash, (len(shown) - 1) * dash)))
        self._stripes.set_segments(segments)
        self._stripes.set_color(paints)
        # Dashes and widths are repeated to match each other, so the old dashes must go first.
        self._stripes.set_linestyle("-")
        self._stripes.set_linewidth(width)
        self._stripes.set_linestyle(dashes or "-")

    def _add_strokes(self, gid: str, **options: Any) -> LineCollection:
        strokes = LineCollection([], gid=gid, joinstyle="round", **options)
        self.ax.add_collection(strokes, autolim=False)
        return strokes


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
