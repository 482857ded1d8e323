"""Where a goal holds: case by case, and how far each number may move."""

from __future__ import annotations

import os

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from rpglab.analysis.wording import signed
from rpglab.arguments import glimpse, name_glimpse
from rpglab.errors import Error, LimitError, suggest
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, inner_size, new_axes
from rpglab.plots.drawing.cells import (
    MAX_SIDE,
    cells_of,
    describe_cells,
    figure_size,
    label_cells,
    number_writer,
    paint_cells,
    side_of,
    widest_number,
)
from rpglab.plots.drawing.spots import Spot, leave_spots
from rpglab.plots.drawing.table import require_table
from rpglab.text import loose, number_text, one_line, titled

# The kinds of cell, from best to worst. They differ in lightness, so that they can be told apart without colour.
_CELLS = {
    "Met": "#d5e8f4",
    "Missed through other builds": "#e4e0da",
    "Missed by up to 10%": "#f6c48a",
    "Missed by up to 25%": "#e58a3c",
    "Missed by over 25%": "#a63603",
}
_MISSES_UP_TO = (0.1, 0.25)
_HOLDS = "#8fc7e8"
_OUTSIDE = "#a63603"
# A bar is cut off at this change from the present value, as a share of it.
_LONGEST_BAR = 2.0


def _goal_to_draw(frame: pd.DataFrame, typed: str | None) -> str:
    goals = list(dict.fromkeys(frame["goal"]))
    if typed is None:
        return str(next(iter(frame.loc[~frame["passed"], "goal"]), goals[0]))
    titles = frame.attrs.get("titles", {})
    for goal in goals:
        if loose(str(typed)) in (loose(goal), loose(titles.get(goal, goal))):
            return str(goal)
    raise Error(f"The table has no goal `{name_glimpse(typed)}`.{suggest(name_glimpse(typed), goals)}")


def _worst_in_each_cell(rows: pd.DataFrame, x: str) -> pd.DataFrame:
    """With the `kind` of each, as its place in `_CELLS`. The cells keep the order in which they first come."""
    depth = np.searchsorted(_MISSES_UP_TO, -rows["margin"].to_numpy(dtype=float))
    rows = rows.assign(kind=np.select([rows["passed"], ~rows["blamed"]], [0, 1], 2 + depth))
    rows = rows.assign(cell=rows.groupby(["build", x], sort=False).ngroup())
    return rows.sort_values(["cell", "kind", "margin"], ascending=[True, False, True]).drop_duplicates("cell")


def _is_one_value_for_all(rows: pd.DataFrame) -> bool:
    """As with `lowest(hp)`. Written in each build's cell, it would be taken for that build's own."""
    values = rows.groupby(["level", "against"], dropna=False)["value"].nunique()
    return rows["build"].nunique() > 1 and bool(values.max() <= 1)


def cases(
    frame: pd.DataFrame,
    goal: str | None = None,
    *,
    x: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot one goal as a heat map of build against enemy or level, with its misses in orange.

    A cell shows the worst of its cases, and that case's `value` if there is room and the builds differ in it.

    Args:
        frame: What `rpglab.check(rules, cases=True)` gives.
        goal: The goal to draw. By default the first that fails, or else the first.
        x: `"against"` or `"level"`. By default the first, if the goal has a table.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of the goal's name.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` is no such table, or lacks the goal.

    Example:
        >>> import rpglab
        >>> table = rpglab.check(rpglab.load("classic-rpg"), cases=True)
        >>> ax = rpglab.plots.cases(table, "fights_take_a_few_hits")
        >>> [label.get_text() for label in ax.get_xticklabels()]
        ['Rat', 'Wolf', 'Bandit', 'Troll', 'Dragon']
    """
    needed = ("goal", "build", "level", "against", "passed", "value", "margin", "blamed")
    require_table(frame, needed, "check(rules, cases=True)")
    if not (x is None or (isinstance(x, str) and x in ("against", "level"))):
        raise Error(f'`x` is "against" or "level", not {glimpse(x)}.')
    goal = _goal_to_draw(frame, goal)
    of_goal = frame[frame["goal"] == goal]
    has_table = bool(of_goal["against"].fillna("").ne("").any())
    if x == "against" and not has_table:
        raise Error(f'The goal `{goal}` has no `table` to be against. Use `x="level"`.')
    x = x or ("against" if has_table else "level")
    worst = _worst_in_each_cell(of_goal, x)
    rows = side_of(worst, "build", [])
    columns = side_of(worst, x, [])
    kinds = cells_of(worst, columns, rows, x, "build", "kind")
    values = np.full(kinds.shape, np.nan)
    if not _is_one_value_for_all(of_goal):
        values[rows.places, columns.places] = worst["value"]
    write = number_writer(np.nan_to_num(values))

    width, height = figure_size(columns, rows, widest_number(values, write))
    ax = new_axes(max(width, 6.4), height + 0.5) if ax is None else given_axes(ax)
    mesh = paint_cells(ax, kinds, ListedColormap(list(_CELLS.values())), Normalize(-0.5, len(_CELLS) - 0.5))
    heading = title or frame.attrs.get("titles", {}).get(goal, titled(goal))
    style.dress(ax, x="Level" if x == "level" else "", title=heading)
    formula = one_line(frame.attrs.get("formulas", {}).get(goal, ""))
    _add_key(ax, set(worst["kind"]), heading, formula)
    label_cells(ax, columns, rows, mesh, values, write)

    def verdict(row: int, column: int) -> str:
        kind, value = kinds[row, column], values[row, column]
        words = "" if np.isnan(kind) else list(_CELLS)[int(kind)]
        return words if np.isnan(value) else f"{write(value)}\n{words}"

    describe_cells(ax, columns, rows, verdict)
    return ax


def _add_key(ax: Axes, kinds: set[int], heading: str, formula: str) -> None:
    """The goal's formula under its name, and the key beside the cells."""
    entries = [(Patch(color=colour), name) for name, colour in _CELLS.items()]
    shown = [entry for kind, entry in enumerate(entries) if kind in kinds]
    style.literal_legend(ax, shown, loc="upper left", bbox_to_anchor=(1, 1))
    if formula:
        ax.set_title(heading, loc="left", pad=19, **style.literal(style.TITLE_SIZE, bold=True))
        look = style.literal(style.TEXT_SIZE - 0.5, colour=style.ink(0.65))
        text = style.shortened(formula, inner_size(ax)[0] + 100)
        ax.annotate(text, (0, 1), (0, 5), "axes fraction", "offset points", in_layout=False, **look)


def _short_names(paths: list[str]) -> tuple[list[str], str]:
    """What differs between some paths; and what they share, with a `*` for the rest."""
    split = [path.split(".") for path in paths]
    head = os.path.commonprefix(split)  # noqa: RUF071
    tail = os.path.commonprefix([keys[::-1] for keys in split])[::-1]  # noqa: RUF071
    if not head or len(head) + len(tail) >= min(map(len, split)):
        return paths, ""
    middles = [".".join(keys[len(head) : len(keys) - len(tail)]) for keys in split]
    return middles, ".".join([*head, "*", *tail])


def _write_beside(ax: Axes, text: str, x: float, row: int, side: int, colour: str | None = None) -> None:
    look = style.literal(style.TEXT_SIZE - 0.5, colour=colour)
    align = "left" if side > 0 else "right"
    ax.annotate(
        text, (x, row), (10 * side, 0), textcoords="offset points", ha=align, va="center_baseline", **look
    )


def _draw_range(ax: Axes, row: int, value: float, low: float, high: float) -> None:
    if np.isnan(low):
        ax.plot(0, row, "x", color=_OUTSIDE)
        _write_beside(ax, "no value meets the goals", 0, row, 1, _OUTSIDE)
        return
    # No share can be taken of 0, so such a bar only shows which way is open.
    size = abs(value) or max((abs(end) for end in (low, high) if np.isfinite(end)), default=0) or 1
    shares = (np.array([low, high]) - value) / size
    ends = np.clip(shares, -_LONGEST_BAR, _LONGEST_BAR)
    ax.barh(row, ends[1] - ends[0], 0.56, ends[0], color=_HOLDS, edgecolor=_HOLDS, linewidth=2)
    for side, number, share, end in zip((-1, 1), (low, high), shares, ends, strict=True):
        if share != end:
            ax.plot(end, row, ">" if side > 0 else "<", color=_HOLDS, markersize=15)
        _write_beside(ax, number_text(number) if np.isfinite(number) else "no limit", end, row, side)
    is_inside = low <= value <= high
    ax.plot(0, row, "o" if is_inside else "x", color=style.ink() if is_inside else _OUTSIDE, markersize=5)


def _range_text(low: float, high: float) -> str:
    if np.isnan(low):
        return "No value meets the goals"
    ends = [
        f"{word} {number_text(end)}" for word, end in (("from", low), ("up to", high)) if np.isfinite(end)
    ]
    return f"The goals hold {' '.join(ends) or 'at any value'}"


def safe_ranges(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot each number's safe range as a bar round its present value, with the ends written beside it.

    Bars are drawn as shares of the present value, so that a rat's hit points can be read beside a dragon's. A cross
    marks a present value that fails a goal.

    Args:
        frame: What `rpglab.safe_range` gives.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of the usual one.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` is no such table, or has more than 500 rows.

    Example:
        >>> import rpglab
        >>> table = rpglab.safe_range(rpglab.load("classic-rpg"), "tables.enemies.*.hp")
        >>> [label.get_text() for label in rpglab.plots.safe_ranges(table).get_yticklabels()][:2]
        ['Rat: 24', 'Wolf: 40']
    """
    require_table(frame, ("path", "value", "low", "high"), "safe_range")
    if len(frame) > MAX_SIDE:
        raise LimitError(
            f"This table has {len(frame):,} rows, and the limit is {MAX_SIDE}. Filter them first."
        )
    names, shared = _short_names([str(path) for path in frame["path"]])
    numbers = frame[["value", "low", "high"]].to_numpy(dtype=float)
    labels = [f"{name}: {number_text(value)}" for name, value in zip(names, numbers[:, 0], strict=True)]
    width = 6.2 + max(map(style.text_width, labels)) / 72
    ax = new_axes(width, 1.2 + 0.27 * len(frame)) if ax is None else given_axes(ax)
    heading = f"Where the goals hold: {shared}" if shared else "Where the goals hold"
    style.dress(ax, x="Change from the present value, with all other numbers held", title=title or heading)
    ax.grid(axis="y", visible=False)
    ax.axvline(0, color=style.ink(0.25), linewidth=0.8, zorder=0)
    for row, (value, low, high) in enumerate(numbers):
        _draw_range(ax, row, value, low, high)
    ax.set_yticks(range(len(labels)), labels, **style.literal())
    ax.set_ylim(len(labels) - 0.4, -0.6)
    left, right = min(ax.dataLim.x0, -0.05), max(ax.dataLim.x1, 0.05)
    room = 0.17 * (right - left)
    right_end = max(right + room, -left) if np.isnan(numbers).any() else right + room
    ax.set_xlim(left - room, right_end)
    across = ax.get_xlim()
    spots = [
        Spot(str(path), f"now {number_text(value)}", _range_text(low, high), across, (row - 0.5, row + 0.5))
        for row, (path, (value, low, high)) in enumerate(zip(frame["path"], numbers, strict=True))
    ]
    leave_spots(ax, lambda: spots)
    ax.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{signed(100 * x)}%" if abs(x) > 1e-9 else "now")
    )
    return ax
