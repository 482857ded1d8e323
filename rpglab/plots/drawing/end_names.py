"""The labels in the margin of a panel of curves, and the leaders that tie them to their lines."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox, IdentityTransform

from rpglab.plots.drawing import placement
from rpglab.plots.drawing.labels import EndLabel, Margin
from rpglab.plots.drawing.lettering import Lettering

LEAD = 11.0
"""From the right edge of a panel to its labels, in points."""

HINTING = 1.05
"""Letters that are fitted to pixels can be this much wider than they measure."""

# In points. A label that has moved less than this from its line needs no leader.
_SLIGHT = 2.0
# A line that ends further than this share of the width from the edge has ended early.
_NEAR_EDGE = 0.04


class EndNames(Lettering):
    """Labels in the order of their lines' ends, each as near to its own as the others allow."""

    def __init__(self, ax: Axes, margin: Margin, *, stamped: bool = False, headroom: float = 0) -> None:
        """The labels may rise `headroom` points above the Axes."""
        super().__init__(ax, size=margin.size, stamped=stamped)
        self.margin = margin
        self.labels: list[EndLabel] = []
        self._headroom = headroom
        self.leaders = LineCollection([], linewidths=0.6, transform=IdentityTransform())
        self.leaders.set_figure(ax.figure)

    def show(self, labels: Sequence[EndLabel]) -> None:
        # From the bottom up, where those that belong to no line come first.
        self.labels = sorted(labels, key=lambda label: -np.inf if isnan(label.y) else label.y)
        self.write(phrase for label in self.labels for row in label.rows for phrase in row)

    @property
    def width(self) -> float:
        """How far the labels reach beyond the Axes, in points."""
        rows = [row for label in self.labels for row in label.rows]
        return LEAD + HINTING * max(map(self.margin.row_width, rows)) if rows else 0

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        """The room that a layout engine must leave."""
        box = self.ax.bbox
        return Bbox.from_bounds(box.x1, box.y0, self.width * self.pixels_per_point, box.height)

    def _ends_and_centres(self) -> tuple[list[list[float]], list[float]]:
        """For each label, where its line ends and how high its own middle stands, in pixels."""
        if not self.labels:
            return [], []
        scale, box, margin = self.pixels_per_point, self.ax.bbox, self.margin
        ends = self.ax.transData.transform([(label.x, label.y) for label in self.labels])
        wanted = np.clip(np.nan_to_num(ends[:, 1], nan=box.y0), box.y0, box.y1)
        gap = margin.gap(len(self.labels))
        heights = np.array([len(label.rows) * margin.pitch + gap for label in self.labels]) * scale
        order = np.argsort(wanted, kind="stable")  # the user may have turned the axis over
        low, high = box.y0 - margin.pitch / 2 * scale, box.y1 + (self._headroom + margin.pitch / 2) * scale
        centres = np.empty(len(order))
        centres[order] = placement.spread(wanted[order].tolist(), heights[order].tolist(), low, high)
        return ends.tolist(), centres.tolist()

    def places(self, widths: Sequence[float]) -> list[tuple[float, float]]:
        scale, margin = self.pixels_per_point, self.margin
        places: list[tuple[float, float]] = []
        for label, centre in zip(self.labels, self._ends_and_centres()[1], strict=True):
            for down, row in enumerate(label.rows):
                x = self.ax.bbox.x1 + LEAD * scale
                y = centre + ((len(label.rows) - 1) / 2 - down) * margin.pitch * scale
                for width in widths[len(places) : len(places) + len(row)]:
                    places.append((x, y))
                    x += width + margin.space * scale
        return places

    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible():
            self._aim_leaders()
            self.leaders.draw(renderer)
        super().draw(renderer)

    def _aim_leaders(self) -> None:
        scale, box = self.pixels_per_point, self.ax.bbox
        segments, colours, dashes = [], [], []
        for label, (x, y), centre in zip(self.labels, *self._ends_and_centres(), strict=True):
            if not box.contains(x, y):
                continue
            is_early = box.x1 - x > _NEAR_EDGE * box.width
            if is_early or abs(centre - y) > _SLIGHT * scale:
                start = [(x + 2 * scale, y), (box.x1, y)] if is_early else [(x + 2.5 * scale, y)]
                bend, end = (box.x1 + (LEAD - short) * scale for short in (5, 2))
                segments.append([*start, (bend, centre), (end, centre)])
                colours.append(label.rows[0][0].colour)
                dashes.append(":" if is_early else "-")  # a solid one would pass for more of the curve
        self.leaders.set(segments=segments, color=colours, linestyle=dashes or "-", alpha=0.7)
