"""What each level brings, drawn so that the empty levels stand out."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Patch, Rectangle
from matplotlib.transforms import ScaledTranslation
from matplotlib.typing import ColorType

from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes
from rpglab.plots.drawing.table import CurveTable, curve_tables
from rpglab.text import counted, joined, number_text

_WARNING = "#c24f00"
# Fill and hatching tell the kinds apart without colour.
_KINDS: dict[str, dict[str, Any]] = {
    "Features gained": {"facecolor": "#0072b2", "edgecolor": "#0072b2"},
    "Only a pick or an improvement": {"facecolor": "#c3dff0", "edgecolor": "#c3dff0"},
    "Empty level": {"facecolor": "#fff3e8", "edgecolor": _WARNING, "hatch": "////"},
}
_GAINED, _CHOICE, _EMPTY = _KINDS
_CELL = 0.82  # of the distance between cells
_ROW_INCHES = 0.32
_LINE_INCHES = 0.2
_LINE_LETTERS = 88
_SHORTEST_RUN = 3  # of empty levels that share a line of the list
_MOST_LABELLED = 60  # levels; beyond this a cell is narrower than its number


class _LevelCell(NamedTuple):
    """One level of the build in `row`. `kind` is a key of _KINDS, and `features` is how many it brings."""

    row: int
    level: float
    kind: str
    features: float


def timeline(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot what each level brings, so that the empty levels stand out.

    Several builds make a grid, with the number of features in each cell and the empty levels hatched. One
    build makes a list of its levels, with the names of what they bring.

    Args:
        frame: What `rpglab.features` gives.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of "Features by level", or of the name of a single build.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` has no rows, or lacks the columns or the values of a table of features.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"classes": {"monk": {}, "bard": {}}})
        >>> ax = rpglab.plots.timeline(rpglab.features(rules))
        >>> [text.get_text() for text in ax.texts]
        ['20 empty', '20 empty']
    """
    if not isinstance(frame, pd.DataFrame) or not {"gained", "count", "empty"} <= set(frame.columns):
        raise Error(
            "A timeline needs the table that `rpglab.features` makes, as in `timeline(rpglab.features(rules))`."
        )
    ax = None if ax is None else given_axes(ax)
    counts, empty = curve_tables(frame, ["count", "empty"], by="build", x="level", allow_unnamed=True)
    if np.isnan((counts.y + empty.y)[counts.given]).any():
        raise Error("The frame has a row with no `count` or no `empty`. Fill it in, or drop the row.")
    cells = _level_cells(counts, empty)
    if len(counts.names) > 1:
        return _draw_grid(ax, counts, cells, title or "Features by level")
    return _draw_list(ax, frame, cells, title or counts.names[0] or "Features by level")


def _level_cells(counts: CurveTable, empty: CurveTable) -> list[_LevelCell]:
    cells = []
    for row, column in np.argwhere(counts.given).tolist():
        count = counts.y[row, column]
        if empty.y[row, column]:
            kind = _EMPTY
        elif count:
            kind = _GAINED
        else:
            kind = _CHOICE
        cells.append(_LevelCell(row, counts.x[column], kind, count))
    return cells


def _draw_cells(
    ax: Axes, cells: Sequence[_LevelCell], boxes: Sequence[Rectangle], *, x: str, title: str
) -> None:
    style.dress(ax, x=x, title=title)
    style.bare(ax)
    for kind, look in _KINDS.items():
        own = [box for box, cell in zip(boxes, cells, strict=True) if cell.kind == kind]
        ax.add_collection(PatchCollection(own, linewidth=0.8, label=kind, **look))


def _draw_grid(ax: Axes | None, table: CurveTable, cells: Sequence[_LevelCell], title: str) -> Axes:
    """Several builds: a row of cells for each, with its count of empty levels at the end."""
    names = table.names
    span = table.x[-1] - table.x[0] + 1
    if ax is None:
        width = float(np.clip(0.36 * span, 5, 9.5)) + 1 + max(map(style.text_width, names)) / 72
        ax = new_axes(width, 1.3 + _ROW_INCHES * len(names))
    boxes = [Rectangle((cell.level - _CELL / 2, cell.row - _CELL / 2), _CELL, _CELL) for cell in cells]
    _draw_cells(ax, cells, boxes, x="Level", title=title)
    ax.set(xlim=(table.x[0] - 0.5, table.x[-1] + 0.5), ylim=(len(names) - 0.5, -0.5))
    ticks = table.x if span <= 30 else table.x[table.x % (5 * np.ceil(span / 100)) == 0]
    ax.set_xticks(ticks, [number_text(level) for level in ticks])
    ax.set_yticks(range(len(names)), names, **style.literal())
    number = style.literal(style.TEXT_SIZE - (0.5 if span <= 30 else 2), colour="white")
    if span <= _MOST_LABELLED:
        for cell in cells:
            if cell.kind == _GAINED:
                ax.text(cell.level, cell.row, number_text(cell.features), ha="center", va="center", **number)
    for row in range(len(names)):
        empties = sum(cell.row == row and cell.kind == _EMPTY for cell in cells)
        ax.annotate(
            f"{empties} empty",
            (1, row),
            xycoords=("axes fraction", "data"),
            xytext=(6, 0),
            textcoords="offset points",
            va="center",
            **style.literal(colour=_WARNING if empties else style.ink(0.5)),
        )
    below_label = ax.transAxes + ScaledTranslation(0, -0.4, ax.figure.dpi_scale_trans)
    ax.legend(
        handles=[Patch(label=kind, linewidth=0.8, **look) for kind, look in _KINDS.items()],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below_label,
        ncols=len(_KINDS),
        frameon=False,
        fontsize=style.TEXT_SIZE,
        labelcolor=style.ink(),
    )
    return ax


def _words(row: dict[Any, Any]) -> str:
    """What one level brings."""
    nouns = {"picks": "pick", "improvements": "improvement point"}
    choices = joined(counted(row[key], noun) for key, noun in nouns.items() if row.get(key, 0) > 0)
    if row["count"]:
        return f"{row['gained']}  ({choices})" if choices else str(row["gained"])
    return "Nothing new" if row["empty"] else choices


def _runs(rows: Sequence[dict[Any, Any]]) -> list[list[int]]:
    """The places of the rows on each line of the list. A long run of empty levels in one class takes one line."""
    runs = []
    for (is_empty, *_), places in groupby(
        range(len(rows)),
        key=lambda place: (rows[place]["empty"], str(rows[place].get("class")), rows[place]["level"] - place),
    ):
        run = list(places)
        runs += [run] if is_empty and len(run) >= _SHORTEST_RUN else [[place] for place in run]
    return runs


def _draw_list(ax: Axes | None, frame: pd.DataFrame, cells: Sequence[_LevelCell], title: str) -> Axes:
    """One build: its levels from the top down, each beside the names of what it brings."""
    levels = frame if "level" in frame.columns else frame.reset_index()
    rows = levels.reset_index(drop=True).sort_values("level").to_dict("records")
    runs = _runs(rows)
    spans = ["–".join(dict.fromkeys(number_text(cells[run[end]].level) for end in (0, -1))) for run in runs]
    rows, cells = [rows[run[0]] for run in runs], [cells[run[0]] for run in runs]
    texts = [textwrap.wrap(_words(row), _LINE_LETTERS) or [""] for row in rows]
    tops = np.cumsum([0, *map(len, texts)]).tolist()
    owners = [row["class"] if isinstance(row.get("class"), str) else "" for row in rows]
    names = frame.attrs.get("classes", {})
    # Classes are named only where there are several, and then each time that the class changes.
    class_names = [
        names.get(owner, owner) if owner != before and len(set(owners)) > 1 else ""
        for owner, before in zip(owners, [None, *owners], strict=False)
    ]
    if ax is None:
        widest = max(style.text_width(line) for lines in texts for line in lines)
        width = 1.4 + (1.05 * widest + max(map(style.text_width, class_names))) / 72
        ax = new_axes(max(width, 5), 0.55 + _LINE_INCHES * max(tops[-1], 2))
    boxes = [
        Rectangle((0.002, top - _CELL / 2), 0.03, len(lines) - 1 + _CELL)
        for top, lines in zip(tops, texts, strict=False)
    ]
    _draw_cells(ax, cells, boxes, x="", title=title)
    ax.set(xlim=(0, 1), ylim=(tops[-1] - 0.5, -0.5), xticks=[])
    ax.set_ylabel("Level", **style.literal())
    labels = [f"{name}   {span}".strip() for name, span in zip(class_names, spans, strict=True)]
    ax.set_yticks(tops[:-1], labels, **style.literal())
    colours: dict[str, ColorType] = {_GAINED: style.ink(), _CHOICE: style.ink(0.6), _EMPTY: _WARNING}
    for top, lines, cell in zip(tops, texts, cells, strict=False):
        colour = colours[cell.kind]
        for place, line in enumerate(lines):
            ax.text(0.05, top + place, line, va="center", **style.literal(colour=colour))
    return ax
