"""Curves as a PNG, redrawn fast enough to follow a slider."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from threading import Lock
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from rpglab.errors import Error, suggest
from rpglab.plots.drawing import style
from rpglab.plots.drawing.table import CurveTable, curve_tables, label
from rpglab.plots.panel import TAG_MARGIN, CurvePanel

WIDTH = 520
"""The width at which to show the picture, in CSS pixels. It has more pixels than that, to stay sharp."""

_DENSITY = 1.5
# The layout, in points. It is fixed, because a layout engine costs more than all the drawing.
_FIGURE_WIDTH = WIDTH * 72 / 96
_LEFT = 35
_ABOVE = 20
_BELOW = 30
_LEGEND_ROW = 13.5


class _Place(NamedTuple):
    """Where one panel stands in the fixed layout."""

    # As shares of the width.
    left: float
    width: float
    # In points.
    bottom: float
    height: float


# By the number of stats. The first is on top, and the largest.
_PLACES = {
    1: [_Place(0, 1, 0, 240)],
    2: [_Place(0, 1, 160, 135), _Place(0, 1, 0, 125)],
    3: [_Place(0, 1, 150, 145), _Place(0, 0.5, 0, 115), _Place(0.5, 0.5, 0, 115)],
}


class LiveCurves:
    """One figure, reused for every edit. It never touches pyplot, and any thread may draw."""

    def __init__(self) -> None:
        self.figure = Figure(dpi=96 * _DENSITY)
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)  # its methods have no annotations
        self._lock = Lock()
        # Each panel, with the part of the picture that its value axis may draw on.
        self._panels: dict[CurvePanel, Bbox] = {}
        # The arguments that the figure was last laid out for.
        self._layout: object = None
        # Saved pixels: the whole picture without what edits move, and each panel's part with its value axis.
        self._backdrop: object = None
        self._value_axes: dict[CurvePanel, object] = {}

    def draw(
        self,
        frame: pd.DataFrame,
        stats: Sequence[str],
        *,
        baseline: pd.DataFrame | None = None,
        highlight: str | None = None,
    ) -> bytes:
        """A PNG with a panel for each stat, as `curves` draws them. `highlight` names a build to stress."""
        stats = [stats] if isinstance(stats, str) else list(stats)
        if not 1 <= len(stats) <= 3:
            raise Error(f"There is room for 1 to 3 stats, not {len(stats)}. Choose up to three.")
        now = curve_tables(frame, stats, by="build", x="level", allow_unnamed=True)
        before: dict[str, CurveTable] = {}
        if baseline is not None:
            old = [stat for stat in stats if stat in baseline.columns]  # an edit may have added a stat
            found = curve_tables(
                baseline, old, by="build", x="level", allow_unnamed=True, what="The baseline"
            )
            before = dict(zip(old, found, strict=True))
        names = now[0].names
        if highlight is not None and highlight not in names:
            raise Error(f"There is no build `{highlight}` to highlight.{suggest(highlight, names)}")
        layout = names, [label(frame, stat) for stat in stats], label(frame, "level"), highlight
        with self._lock:
            if layout != self._layout:
                self._lay_out(*layout)
                self._layout = layout
            for panel, stat, table in zip(self._panels, stats, now, strict=True):
                levels = panel.ax.get_xlim()
                if panel.fit(table, before.get(stat)):
                    self._value_axes.pop(panel, None)
                if panel.ax.get_xlim() != levels:
                    self._backdrop = None
                panel.plot(table, baseline=before.get(stat), highlight=highlight)
                if names != ("",):
                    panel.tag(table)
            return self._png()

    def _lay_out(self, names: Sequence[str], titles: Sequence[str], x: str, highlight: str | None) -> None:
        """Make the panels and the key afresh, which is needed only when the builds or the stats change."""
        self._layout = self._backdrop = None
        self.figure.clear()
        looks = style.looks(names)
        legend_rows, legend_columns = style.legend_shape(names, _FIGURE_WIDTH)
        floor = _BELOW + 10 + legend_rows * _LEGEND_ROW
        places = _PLACES[len(titles)]
        height = floor + places[0].bottom + places[0].height + _ABOVE
        self.figure.set_size_inches(_FIGURE_WIDTH / 72, height / 72)
        self._panels = {}
        for title, place in zip(titles, places, strict=True):
            start = place.left * _FIGURE_WIDTH
            span = place.width * _FIGURE_WIDTH
            bottom = floor + place.bottom
            box = Bbox.from_bounds(start + _LEFT, bottom, span - _LEFT - TAG_MARGIN + 4, place.height)
            ax = self.figure.add_axes(box.transformed(Affine2D().scale(1 / _FIGURE_WIDTH, 1 / height)).bounds)
            title = style.shortened(title, (span - _LEFT) / 1.35)  # a title's letters are that much wider
            style.dress(ax, x="" if place.bottom else x, title=title)
            panel = CurvePanel(ax, looks)
            for artist in (ax.yaxis, *panel.artists):
                artist.set_animated(True)  # keeps it out of the saved backdrop
            slot = Bbox.from_extents(max(0, start - _LEFT), box.y0 - 10, box.x1 + 2, box.y1 + 10)
            self._panels[panel] = slot.transformed(Affine2D().scale(self.figure.dpi / 72))
        if names != ("",):
            style.legend(self.figure, looks, bold=highlight, loc="lower center", ncols=legend_columns)

    def _png(self) -> bytes:
        """Draw what edits move over the saved pixels of all that stays, and encode the picture."""
        canvas = self._canvas
        if self._backdrop is None:
            canvas.draw()
            self._backdrop = canvas.copy_from_bbox(self.figure.bbox)
            self._value_axes = {}
        canvas.restore_region(self._backdrop)
        for panel, slot in self._panels.items():
            if panel in self._value_axes:
                canvas.restore_region(self._value_axes[panel])
            else:
                self.figure.draw_artist(panel.ax.yaxis)
                self._value_axes[panel] = canvas.copy_from_bbox(slot)
        for panel in self._panels:
            for artist in panel.artists:
                self.figure.draw_artist(artist)
        pixels = Image.frombuffer(
            "RGBA", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBA", 0, 1
        )
        return _encode_png(pixels)


def _encode_png(pixels: Image.Image) -> bytes:
    # Finding a palette takes less time than it saves in compression.
    indexed = pixels.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    # It blurs the paper's colour, though, so that is put back from the corner pixel.
    palette = indexed.getpalette() or []
    paper = 3 * indexed.tobytes()[0]
    palette[paper : paper + 3] = pixels.crop((0, 0, 1, 1)).tobytes()[:3]
    indexed.putpalette(palette)
    png = BytesIO()
    indexed.save(png, "png", compress_level=1)
    return png.getvalue()
