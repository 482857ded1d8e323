"""What stands in for curves where there is only one level: a bar for each build, with its number."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan, nan

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.lines import Line2D

from rpglab.plots.drawing import style
from rpglab.plots.drawing.lettering import DrawnPhrase, Lettering
from rpglab.plots.drawing.spots import Spot, leave_spots
from rpglab.plots.drawing.table import CurveTable
from rpglab.text import number_text, one_line

# In points: the height that a bar's row likes, and the least in which its name can be read.
BAR_ROW, LEAST_BAR_ROW = 22.0, 11.0
# Half the thickness of a bar, and of the baseline's behind it, in rows.
_HALF, _OLD_HALF = 0.28, 0.44


class _BarNumbers(Lettering):
    """A number to the right of each bar."""

    ends: Sequence[tuple[float, int]] = ()

    def places(self, widths: Sequence[float]) -> list[tuple[float, float]]:
        return [(x + 3 * self.pixels_per_point, y) for x, y in self.ax.transData.transform(self.ends)]


class BarPanel:
    """Bars on one Axes, in the order of the names, so that an edit moves none to another row."""

    def __init__(self, ax: Axes, names: Sequence[str], *, stamped: bool = False) -> None:
        self.ax = ax
        self._colours = [look.colour for look in style.looks(names).values()]
        # Whoever reads the numbers from the Axes finds them where curves would have them.
        self.lines = [ax.add_line(Line2D([], [], label=name, visible=False)) for name in names]
        self._baseline = PolyCollection([], gid="baseline", facecolors=self._colours, alpha=0.2)
        self._bars = PolyCollection([], gid="bars")
        ax.add_collection(self._baseline, autolim=False)
        ax.add_collection(self._bars, autolim=False)
        self._numbers = _BarNumbers(ax, size=style.TEXT_SIZE, stamped=stamped)
        ax.grid(visible=False)
        ax.spines["bottom"].set_visible(False)
        ax.set(xticks=[], yticks=[], ylim=(len(names) - 0.5, -0.5))

    @property
    def artists(self) -> list[Artist]:
        """Everything that changes with the data, in drawing order."""
        return [self._baseline, self._bars, self._numbers]

    def name_rows(self, width: float, highlight: str | None = None) -> None:
        """Write the names on the left, in at most `width` points."""
        names = [str(line.get_label()) for line in self.lines]
        shown = [style.shortened(one_line(name), width) for name in names]
        self.ax.set_yticks(range(len(names)), shown, **style.literal())
        if highlight is not None:
            self.ax.get_yticklabels()[names.index(highlight)].set_fontweight("bold")

    def plot(
        self, table: CurveTable, *, baseline: CurveTable | None = None, highlight: str | None = None
    ) -> None:
        """Show the table's one column, and set the limits to suit."""
        values = table.y[:, 0].tolist()
        before = _changed_values(baseline, table)
        for line, value in zip(self.lines, values, strict=True):
            line.set_data(table.x, [value])
        self._bars.set_verts([_bar(value, row, _HALF) for row, value in enumerate(values)])
        self._baseline.set_verts([_bar(value, row, _OLD_HALF) for row, value in enumerate(before)])
        strengths = [1 if highlight in (None, name) else 0.6 for name in table.names]
        self._bars.set_facecolor(list(map(to_rgba, self._colours, strengths)))
        texts = [_number(value) for value in values]
        ink = to_hex(style.ink())
        self._numbers.write(
            DrawnPhrase(text, ink, name == highlight) for name, text in zip(table.names, texts, strict=True)
        )
        ends = np.fmax(np.fmax(values, before), 0).tolist()
        self._numbers.ends = [(end, row) for row, end in enumerate(ends)]
        low = float(np.nanmin([0, *values, *before]))
        for_numbers = max(phrase.width(style.TEXT_SIZE) for phrase in self._numbers.phrases) + 6
        share = min(0.7, for_numbers * self._numbers.pixels_per_point / self.ax.bbox.width)
        high = low + (max(ends) - low or 1) / (1 - share)
        self.ax.set_xlim(low, high)
        spots = [
            Spot(name, "", text, (low, high), (row - 0.5, row + 0.5))
            for row, (name, text) in enumerate(zip(table.names, texts, strict=True))
        ]
        leave_spots(self.ax, lambda: spots)


def _number(value: float) -> str:
    if isnan(value):
        return "no value"
    return f"{value:,.0f}" if abs(value) >= 1000 else number_text(float(f"{value:.4g}"))


def _bar(value: float, row: int, half: float) -> list[tuple[float, float]]:
    end = 0 if isnan(value) else value
    return [(0, row - half), (end, row - half), (end, row + half), (0, row + half)]


def _changed_values(baseline: CurveTable | None, table: CurveTable) -> list[float]:
    """For each build, its value in the baseline at the table's level, or NaN if that is the same or missing."""
    old: dict[str, float] = {}
    if baseline is not None and table.x[0] in baseline.x:
        old = dict(zip(baseline.names, baseline.y[:, baseline.x == table.x[0]].ravel(), strict=True))
    pairs = zip(table.names, table.y[:, 0], strict=True)
    return [nan if old.get(name) == value else old.get(name, nan) for name, value in pairs]
