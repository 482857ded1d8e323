"""Curves as a PNG, redrawn fast enough to follow a slider."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from threading import Lock
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from rpglab.arguments import as_list
from rpglab.errors import Error, suggest
from rpglab.plots.drawing import style
from rpglab.plots.drawing.bar_panel import BAR_ROW, LEAST_BAR_ROW, BarPanel
from rpglab.plots.drawing.canvas import CSS_PIXELS_PER_INCH, PICTURE_DPI
from rpglab.plots.drawing.curve_panel import CurvePanel
from rpglab.plots.drawing.end_names import HINTING, LEAD, EndNames
from rpglab.plots.drawing.labels import Margin
from rpglab.plots.drawing.scales import Scales
from rpglab.plots.drawing.table import CurveTable, curve_tables, label
from rpglab.text import number_text

WIDTH = 520
"""The width at which to show the picture, in CSS pixels."""


# The layout, in points. It is fixed, because a layout engine costs more than all the drawing.
_FIGURE_WIDTH = WIDTH * 72 / CSS_PIXELS_PER_INCH
_LEFT = 35
_ABOVE = 23  # each panel, for its title
_BELOW = 29
# By the number of stats.
_PANEL_HEIGHTS = {1: 236, 2: 144, 3: 97}
_NAME_SIZE = 8.25
_NARROWEST_MARGIN, _WIDEST_MARGIN = 85.0, 136.0
# How far a panel's labels may rise beside its title.
_HEADROOM = 9
_TALLEST_BARS = 330
_WIDEST_BAR_NAME = 110.0


class _Layout(NamedTuple):
    """All that the places of the panels, and the words that no edit moves, depend on."""

    names: tuple[str, ...]
    titles: tuple[str, ...]
    x: str
    has_bars: bool
    # Only the names of bars are among those words.
    bold: str | None


class LiveCurves:
    """One figure, reused for every edit. It never touches pyplot, and any thread may draw."""

    def __init__(self) -> None:
        self.figure = Figure(dpi=PICTURE_DPI)
        self.figure.set_layout_engine("none")
        self._canvas: Any = FigureCanvasAgg(self.figure)  # its methods have no annotations
        self._lock = Lock()
        self._layout: _Layout | None = None
        self._panels: list[CurvePanel | BarPanel] = []
        self._scales: dict[Axes, Scales] = {}
        # Saved pixels: the whole picture without what edits move, and each panel's part with its value axis.
        self._backdrop: object = None
        self._value_axes: dict[Axes, object] = {}

    def draw(
        self,
        frame: pd.DataFrame,
        stats: Sequence[str],
        *,
        baseline: pd.DataFrame | None = None,
        highlight: str | None = None,
    ) -> bytes:
        """A PNG with a panel for each stat, as `curves` draws them.

        `highlight` names a build to stress. Where a stat's curves tangle, it alone is in colour.
        """
        stats = as_list(stats)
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
        names, levels = now[0].names, now[0].x
        if highlight is not None and highlight not in names:
            raise Error(f"There is no build `{highlight}` to highlight.{suggest(highlight, names)}")
        titles, x = tuple(label(frame, stat) for stat in stats), label(frame, "level")
        if len(levels) == 1 and len(names) * LEAST_BAR_ROW <= _TALLEST_BARS:
            layout = _Layout(names, titles, f"at {x} {number_text(levels[0])}", True, highlight)
        else:
            layout = _Layout(names, titles, x, False, None)
        with self._lock:
            if layout != self._layout:
                self._lay_out(layout)
            for panel, stat, table in zip(self._panels, stats, now, strict=True):
                if not layout.has_bars:
                    self._fit(panel.ax, table, before.get(stat), [*now, *before.values()])
                panel.plot(table, baseline=before.get(stat), highlight=highlight)
            return self._png()

    def _fit(
        self, ax: Axes, table: CurveTable, baseline: CurveTable | None, tables: Sequence[CurveTable]
    ) -> None:
        """Set a panel's limits, and forget the saved pixels that this outdates. All `tables` share the levels."""
        scales = replace(
            Scales.around([table] if baseline is None else [table, baseline], most_steps=self._most_steps),
            left=min(each.x[0] for each in tables),
            right=max(each.x[-1] for each in tables),
        )
        if scales != self._scales.get(ax):
            levels = ax.get_xlim()
            scales.apply(ax)
            self._scales[ax] = scales
            self._value_axes.pop(ax, None)
            if ax.get_xlim() != levels:
                self._backdrop = None

    @property
    def _most_steps(self) -> int:
        return 4 if len(self._panels) == 3 else 6

    def _lay_out(self, layout: _Layout) -> None:
        """Make the panels afresh, which is needed only when the builds or the stats change."""
        self._layout = self._backdrop = None
        self.figure.clear()
        self._scales = {}
        self._panels = [*self._bar_panels(layout)] if layout.has_bars else [*self._curve_panels(layout)]
        self._layout = layout

    def _curve_panels(self, layout: _Layout) -> Iterator[CurvePanel]:
        """Panels over one another, which share the axis of levels."""
        count = len(layout.titles)
        height = _PANEL_HEIGHTS[count]
        self.figure.set_size_inches(_FIGURE_WIDTH / 72, (_BELOW + count * (height + _ABOVE)) / 72)
        # The margin suits all names in a row, and not the present labels, so that no edit moves the panels.
        all_names = sum(style.text_width(name) + _NAME_SIZE for name in layout.names[:20])
        margin = Margin(
            min(max(all_names, _NARROWEST_MARGIN), _WIDEST_MARGIN),
            height + _HEADROOM + _NAME_SIZE,
            _NAME_SIZE,
        )
        width = _FIGURE_WIDTH - _LEFT - (LEAD if layout.names == ("",) else LEAD + HINTING * margin.width)
        for place, title in enumerate(layout.titles):
            below = count - 1 - place
            ax = self._add_axes(_LEFT, _BELOW + below * (height + _ABOVE), width, height)
            heading = style.shortened(title, width, size=style.TITLE_SIZE, bold=True)
            style.dress(ax, x="" if below else layout.x, title=heading)
            ax.tick_params(labelbottom=not below)
            ax.yaxis.set_animated(True)  # keeps it out of the saved backdrop
            yield CurvePanel(ax, layout.names, EndNames(ax, margin, stamped=True, headroom=_HEADROOM))

    def _bar_panels(self, layout: _Layout) -> Iterator[BarPanel]:
        """Panels side by side, which share the names."""
        height = min(BAR_ROW * len(layout.names), _TALLEST_BARS)
        self.figure.set_size_inches(_FIGURE_WIDTH / 72, (_BELOW + height + _ABOVE) / 72)
        name_width = min(max(map(style.text_width, layout.names)), _WIDEST_BAR_NAME)
        left = 1.15 * name_width + LEAD  # one may be bold
        pitch = (_FIGURE_WIDTH - left) / len(layout.titles)
        for place, title in enumerate(layout.titles):
            ax = self._add_axes(left + place * pitch, _BELOW, pitch - 8, height)
            style.dress(ax, x="")
            ax.set_title(style.shortened(title, pitch - 6, bold=True), loc="left", **style.literal(bold=True))
            panel = BarPanel(ax, layout.names, stamped=True)
            if place == 0:
                panel.name_rows(name_width, layout.bold)
                ax.set_xlabel(layout.x, loc="left")
            yield panel

    def _add_axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """An Axes at a place that is given in points."""
        to_shares = Affine2D().scale(*(1 / 72 / self.figure.get_size_inches()))
        return self.figure.add_axes(
            Bbox.from_bounds(left, bottom, width, height).transformed(to_shares).bounds
        )

    def _draw_backdrop(self) -> None:
        """Draw and save all that edits do not move."""
        moving = [each for ax in self.figure.axes for each in (*ax.lines, *ax.collections, *ax.artists)]
        for artist in moving:
            artist.set_animated(True)
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        self._value_axes = {}

    def _png(self) -> bytes:
        """Draw what edits move over the saved pixels of all that stays, and encode the picture."""
        canvas = self._canvas
        if self._backdrop is None:
            self._draw_backdrop()
        canvas.restore_region(self._backdrop)
        for ax in self._scales:
            if ax in self._value_axes:
                canvas.restore_region(self._value_axes[ax])
            else:
                self.figure.draw_artist(ax.yaxis)
                around = ax.bbox.padded(8 * self.figure.dpi / 72)
                self._value_axes[ax] = canvas.copy_from_bbox(Bbox([(0, around.y0), around.max]))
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
