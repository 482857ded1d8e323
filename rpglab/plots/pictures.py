"""A figure as a PNG, with what a browser needs to tell the numbers under the pointer."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from rpglab.exchange.export import as_text
from rpglab.plots.drawing.canvas import CSS_PIXELS_PER_INCH, PICTURE_DPI
from rpglab.plots.drawing.end_names import EndNames
from rpglab.plots.drawing.spots import Spot, spots_on
from rpglab.plots.drawing.table import FloatArray

# What matplotlib calls a line that was given no name.
_NO_NAME = re.compile(r"_child\d+|_nolegend_")


class Readout(NamedTuple):
    """What is where in a picture. Places are shares of its width and height, from the top left corner.

    `panels` is a JSON list with an entry for each Axes that has `curves` and their `labels`, or `rows` of spots.
    `points` has four little-endian doubles for each point of each curve in turn: its x and y, and its place. They
    are kept out of the JSON because writing thousands of numbers as text would slow every edit.
    """

    panels: str
    points: bytes


@dataclass(frozen=True, eq=False)
class Picture:
    """A finished plot, which can be pickled and so drawn in another process."""

    png: bytes
    # In CSS pixels.
    width: int
    readout: Readout
    table: pd.DataFrame | None = None

    def csv(self) -> bytes:
        """The table, as `rpglab.export` writes it to a .csv file."""
        return as_text(self.table, "csv").encode("utf-8-sig")


def picture_of(figure: Figure, table: pd.DataFrame | None = None, *, png: bytes | None = None) -> Picture:
    """Draw a figure, and note what its curves, cells and bars stand for.

    Args:
        figure: Any figure. Its lines are known by their labels.
        table: The numbers to offer for download, if any.
        png: The figure's picture, if it is drawn already.
    """
    if png is None:
        png = _png_of(figure)  # comes first, since drawing settles the layout
    return Picture(png, round(figure.get_figwidth() * CSS_PIXELS_PER_INCH), _readout_of(figure), table)


def _png_of(figure: Figure) -> bytes:
    # Not `savefig`, which draws twice, and which a user's settings may tell to crop the picture.
    canvas: Any = figure.canvas if isinstance(figure.canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    usual = figure.dpi
    figure.set_dpi(PICTURE_DPI)
    png = BytesIO()
    try:
        canvas.print_png(png, pil_kwargs={"compress_level": 1})
    finally:
        figure.set_dpi(usual)
    return png.getvalue()


def _readout_of(figure: Figure) -> Readout:
    # Panels that stand over one another name their common x once.
    common_x = next((ax.get_xlabel() for ax in figure.axes if ax.get_xlabel()), "")
    panels = []
    points = []
    for ax in figure.axes:
        spots = spots_on(ax)
        lines = [] if spots else _curves_on(ax)
        if not (spots or lines):
            continue
        panel: dict[str, Any] = {
            "title": ax.get_title("left") or ax.get_title() or ax.get_ylabel(),
            "box": _boxes(figure, ax.bbox.get_points())[0],
        }
        if spots:
            panel["rows"] = _rows_of(figure, ax, spots)
        else:
            panel["x"] = ax.get_xlabel() or common_x
            panel["percent"] = isinstance(ax.yaxis.get_major_formatter(), PercentFormatter)
            panel["curves"] = [_curve_of(line) for line in lines]
            panel["labels"] = _labels_of(figure, ax, [_name_of(line) for line in lines])
            values = np.concatenate([line.get_xydata() for line in lines])
            points.append(np.hstack([values, _places(figure, ax.transData.transform(values))]))
        panels.append(panel)
    return Readout(json.dumps(panels), b"".join(each.astype("<f8").tobytes() for each in points))


def _places(figure: Figure, pixels: FloatArray) -> FloatArray:
    """Points in matplotlib's pixels, as places in the picture."""
    width, height = figure.bbox.size
    places: FloatArray = pixels / (width, -height) + (0, 1)
    return places


def _boxes(figure: Figure, corners: FloatArray) -> list[dict[str, float]]:
    """The places of rectangles' edges, from two opposite corners of each in matplotlib's pixels."""
    edges = np.sort(_places(figure, corners.reshape(-1, 2, 2)), axis=1).reshape(-1, 4).round(4)
    return [dict(zip(("left", "top", "right", "bottom"), each, strict=True)) for each in edges.tolist()]


def _name_of(line: Line2D) -> str:
    label = str(line.get_label())
    return "" if _NO_NAME.fullmatch(label) else label


def _curves_on(ax: Axes) -> list[Line2D]:
    """The lines that have names, or else the only one. A rule across the Axes is no curve."""
    lines = [line for line in ax.lines if line.get_visible() and line.get_transform() is ax.transData]
    return lines if len(lines) == 1 else [line for line in lines if _name_of(line)]


def _curve_of(line: Line2D) -> dict[str, Any]:
    colour = line.get_color()
    return {
        "name": _name_of(line),
        "colour": colour if isinstance(colour, str) and colour.startswith("#") else to_hex(colour),
        "stepped": line.get_drawstyle() == "steps-post",
        "count": len(np.asarray(line.get_xydata())),
    }


def _labels_of(figure: Figure, ax: Axes, names: list[str]) -> list[dict[str, Any]]:
    """Where the curves' names are written at their ends. One that was cut short or broken is left out."""
    lettering = next((artist for artist in ax.artists if isinstance(artist, EndNames)), None)
    if lettering is None:
        return []
    scale = lettering.pixels_per_point
    widths = [phrase.width(lettering.size) * scale for phrase in lettering.phrases]
    half = lettering.size * scale / 2
    starts = lettering.places(widths)
    corners = [(x, y - half, x + width, y + half) for (x, y), width in zip(starts, widths, strict=True)]
    name_by_text = {name + comma: name for comma in (",", ";", "") for name in names}
    return [
        {"name": name_by_text[phrase.text], "box": box}
        for phrase, box in zip(lettering.phrases, _boxes(figure, np.array(corners)), strict=True)
        if phrase.text in name_by_text
    ]


def _rows_of(figure: Figure, ax: Axes, spots: list[Spot]) -> list[dict[str, Any]]:
    """The spots by row, from the top down and from left to right."""
    corners = [corner for spot in spots for corner in zip(spot.across, spot.up, strict=True)]
    boxes = _boxes(figure, ax.transData.transform(corners))
    rows: dict[str, list[dict[str, Any]]] = {}
    for box, spot in sorted(zip(boxes, spots, strict=True), key=lambda pair: pair[0]["left"]):
        rows.setdefault(spot.row, []).append({"place": spot.place, "text": spot.text, "box": box})
    from_the_top = sorted(rows, key=lambda name: rows[name][0]["box"]["top"])
    return [{"name": name, "spots": rows[name]} for name in from_the_top]
