"""Names beside the points of a scatter plot, wherever they cover nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from rpglab.plots.drawing import style
from rpglab.plots.drawing.table import FloatArray

CAPTION_SIZE = style.TEXT_SIZE - 1
# How far from its marker a label may stand, in points. All but the nearest get a line.
_DISTANCES = (6, 16, 28, 42, 60)
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0.7, -0.7), (-0.7, 0.7), (0.7, 0.7), (-0.7, -0.7))


def _places(spot: FloatArray, text: str) -> Iterator[tuple[float, FloatArray, Bbox]]:
    """Where a label could go, nearest first: its distance, the way to its middle, and the room it takes."""
    width = style.text_width(text, size=CAPTION_SIZE)
    half = np.array([width / 2 + 2, CAPTION_SIZE * 0.62])
    for distance in _DISTANCES:
        # With no line, a label at a corner seems to be a neighbour's. A level line would run through them.
        directions = _DIRECTIONS[:4] if distance == _DISTANCES[0] else _DIRECTIONS[2:]
        for direction in np.array(directions):
            offset = direction * distance + np.sign(direction) * half
            yield distance, offset, Bbox([spot + offset - half, spot + offset + half])


def settle(ax: Axes) -> None:
    """Give the axes their final size and limits, to which captions are fitted."""
    if figure := ax.get_figure(root=True):
        figure.draw_without_rendering()


def marker_boxes(ax: Axes, points: FloatArray) -> list[Bbox]:
    """The room that the markers of some points take, as obstacles for `name_points`."""
    return [Bbox([spot - 4, spot + 4]) for spot in ax.transData.transform(points)]


def name_points(ax: Axes, points: FloatArray, captions: Sequence[str], obstacles: Sequence[Bbox]) -> int:
    """Name the points of settled axes, in order, wherever there is room, and return how many found none."""
    scale = 72 / ax.figure.dpi
    spots = ax.transData.transform(points) * scale
    inside = Bbox(ax.bbox.get_points() * scale)
    taken = [Bbox([spot - 3.5, spot + 3.5]) for spot in spots]
    taken += [Bbox(box.get_points() * scale) for box in obstacles]
    unnamed = 0
    for point, spot, text in zip(points.tolist(), spots, captions, strict=True):
        for distance, offset, room in _places(spot, text):
            if inside.count_contains(room.get_points()) == 2 and not room.count_overlaps(taken):
                _write(ax, text, point, offset, with_line=distance > _DISTANCES[0])
                taken.append(room)
                break
        else:
            unnamed += 1
    return unnamed


def _write(ax: Axes, text: str, point: tuple[float, float], offset: FloatArray, *, with_line: bool) -> None:
    line = {"arrowstyle": "-", "color": style.ink(0.4), "linewidth": 0.6, "shrinkA": 0, "shrinkB": 4}
    caption = ax.annotate(
        text,
        point,
        tuple(offset),
        textcoords="offset points",
        ha="center",
        va="center",
        arrowprops=line if with_line else None,
        bbox={"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 0.4, "alpha": 0.8},
        **style.literal(CAPTION_SIZE),
    )
    caption.set_in_layout(False)
