"""A grid of coloured cells, each with its number if there is room."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, Normalize
from numpy.typing import NDArray

from rpglab.errors import Error, LimitError
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import inner_size
from rpglab.plots.drawing.spots import Spot, leave_spots
from rpglab.plots.drawing.table import FloatArray, all_whole, column_of, numbers_in
from rpglab.text import number_text

MAX_SIDE = 500
# Sizes, in points.
_ROW_HEIGHT = 24.0
_SMALLEST_TEXT = 5.5
_WIDEST = 760.0
_TALLEST = 560.0
# How much red, green and blue each add to the brightness that the eye sees.
_LUMA = (0.299, 0.587, 0.114)


class GridAxis(NamedTuple):
    """One side of a heat map: the names along it, and where each row of the frame falls."""

    names: list[str]
    # For each row of the frame, its place among the names.
    places: NDArray[np.intp]
    numeric: bool


def side_of(frame: pd.DataFrame, name: str, other: list[str]) -> GridAxis:
    """Numbers rise, and names keep their order. Names that the other side has too follow its order."""
    values = pd.Series(column_of(frame, name, "The frame"))
    if values.isna().any():
        raise Error(f"The frame has a row with no `{name}`. Fill it in, or drop the row.")
    numeric = values.dtype.kind in "iuf"
    ordered = numeric or isinstance(values.dtype, pd.CategoricalDtype)
    places, found = pd.factorize(values if ordered else values.map(str), sort=ordered)
    if len(found) > MAX_SIDE:
        raise LimitError(
            f"`{name}` has {len(found):,} values, and the limit for a side of a heat map is {MAX_SIDE}. "
            "Filter or group the rows first."
        )
    names = [number_text(each) if numeric else str(each) for each in found]
    shared = [] if ordered else [each for each in other if each in names]
    if len(shared) > 1:
        unshared = [each for each in names if each not in other]
        arranged = list(dict.fromkeys([*unshared, *shared]))
        new_places = np.array([arranged.index(each) for each in names])
        return GridAxis(arranged, new_places[places], numeric)
    return GridAxis(names, places, numeric)


def cells_of(
    frame: pd.DataFrame, columns: GridAxis, rows: GridAxis, x: str, y: str, value: str
) -> FloatArray:
    """The grid of values, with NaN where the frame has no row."""
    counts = np.zeros((len(rows.names), len(columns.names)), dtype=int)
    np.add.at(counts, (rows.places, columns.places), 1)
    if counts.max() > 1:
        row, column = np.argwhere(counts > 1)[0]
        raise Error(
            f"The frame has {counts[row, column]} rows where `{x}` is {columns.names[column]} and `{y}` is "
            f"{rows.names[row]}, but a cell shows one. Filter the rows, or average them with `groupby`."
        )
    cells = np.full(counts.shape, np.nan)
    cells[rows.places, columns.places] = numbers_in(frame, value, "The frame")
    if np.isnan(cells).all():
        raise Error(f"The column `{value}` is empty, so there is nothing to plot.")
    return cells


def number_writer(values: FloatArray) -> Callable[[float], str]:
    """About three digits for the largest value, and as many decimals for the others."""
    largest = np.abs(values).max()
    if largest >= 1e7 or 0 < largest < 0.01:
        return lambda number: f"{number:.3g}"
    decimals = 0 if all_whole(values) else int(np.clip(2 - np.floor(np.log10(largest)), 0, 3))
    return lambda number: f"{round(number, decimals) + 0.0:,.{decimals}f}"


def figure_size(columns: GridAxis, rows: GridAxis, widest: float) -> tuple[float, float]:
    """The width and height in inches, with room in each cell for a number `widest` points wide."""
    across = max(map(style.text_width, columns.names))
    width = float(np.clip((max(widest, 18) + 9) * len(columns.names), 240, _WIDEST))
    slant = 0.7 * across if across + 4 > width / len(columns.names) else 0
    height = float(np.clip(_ROW_HEIGHT * len(rows.names), 100, _TALLEST))
    return (width + max(map(style.text_width, rows.names)) + 95) / 72, (height + slant + 60) / 72


def _cell_size(ax: Axes, columns: GridAxis, rows: GridAxis) -> tuple[float, float]:
    """The width and height in points, as the figure is laid out at present."""
    width, height = inner_size(ax)
    return width / len(columns.names), height / len(rows.names)


def _name_sides(ax: Axes, columns: GridAxis, rows: GridAxis) -> None:
    """Crowded numbers are thinned out, and crowded names are slanted."""
    look = style.literal(style.TEXT_SIZE - 0.5)
    gap = int(11 // _cell_size(ax, columns, rows)[1]) + 1 if rows.numeric else 1
    ax.set_yticks(range(0, len(rows.names), gap), rows.names[::gap], **look)
    crowding = (max(map(style.text_width, columns.names)) + 3) / _cell_size(ax, columns, rows)[0]
    shown = _round_places(columns.names, crowding) if columns.numeric else range(len(columns.names))
    if crowding > 1 and not columns.numeric:
        look |= {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(shown, [columns.names[place] for place in shown], **look)


def _round_places(numbers: list[str], crowding: float) -> range:
    """The places to name, where each name takes `crowding` places. In a run such as 1 to 99, the round ones."""
    if crowding < 1:
        return range(len(numbers))
    gap = next(gap for gap in (2, 5, 10, 20, 50, 100, MAX_SIDE) if gap > 1.3 * crowding or gap == MAX_SIDE)
    is_round = [number.isdecimal() and int(number) % gap == 0 for number in numbers[:gap]]
    return range(is_round.index(True) if any(is_round) else 0, len(numbers), gap)


def paint_cells(ax: Axes, shades: FloatArray, colours: str | Colormap, scale: Normalize) -> QuadMesh:
    """Colours a cell round each pair of whole numbers. One that is NaN stays blank."""
    height, width = shades.shape
    mesh = ax.pcolormesh(
        np.arange(width + 1) - 0.5,
        np.arange(height + 1) - 0.5,
        np.ma.masked_invalid(shades),
        cmap=colours,
        norm=scale,
        edgecolors=ax.get_facecolor(),
        linewidth=0.6 if max(shades.shape) <= 60 else 0,
    )
    if height <= 60 < width:  # the cells are too narrow for edges, but the rows must still stand apart
        ax.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, colors=[ax.get_facecolor()], linewidth=1)
    return mesh


def widest_number(cells: FloatArray, write: Callable[[float], str]) -> float:
    return style.text_width(max(map(write, cells[~np.isnan(cells)]), key=len, default=""))


def describe_cells(ax: Axes, columns: GridAxis, rows: GridAxis, text_of: Callable[[int, int], str]) -> None:
    """Leaves a spot for each cell of which `text_of`, given its row and column, has something to say."""
    across = f"{ax.get_xlabel()} " if columns.numeric else ""

    def spots() -> Iterator[Spot]:
        for row, column in np.ndindex(len(rows.names), len(columns.names)):
            text = text_of(row, column)
            if text:
                place = across + columns.names[column]
                yield Spot(rows.names[row], place, text, (column - 0.5, column + 0.5), (row - 0.5, row + 0.5))

    leave_spots(ax, spots)


def label_cells(
    ax: Axes,
    columns: GridAxis,
    rows: GridAxis,
    mesh: QuadMesh,
    cells: FloatArray,
    write: Callable[[float], str],
) -> None:
    """Names the sides, and writes each cell's number in it, in white where the cell is dark. It comes last."""
    style.bare(ax)
    ax.yaxis.set_inverted(not rows.numeric)  # names read downwards, and numbers rise
    _name_sides(ax, columns, rows)
    describe_cells(ax, columns, rows, lambda *cell: "" if np.isnan(cells[cell]) else write(cells[cell]))
    width, height = _cell_size(ax, columns, rows)
    fitting = style.TEXT_SIZE * (width - 2) / (widest_number(cells, write) or 1)
    size = min(style.TEXT_SIZE - 0.5, fitting, height * 0.8)
    if size < _SMALLEST_TEXT:
        return
    is_dark = mesh.to_rgba(np.ma.asarray(mesh.get_array()))[..., :3] @ _LUMA < 0.53
    for row, column in np.argwhere(~np.isnan(cells)):
        look = style.literal(size, colour="white" if is_dark[row, column] else style.DARK_INK)
        text = write(cells[row, column])
        ax.text(column, row, text, ha="center", va="center_baseline", in_layout=False, **look)
