"""Encounters against a party's level, and a day's damage by move."""

from __future__ import annotations

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from rpglab.arguments import glimpse, is_number
from rpglab.combat.encounter_table import SAFE_WIN, first_safe_levels
from rpglab.combat.wording import OTHER_PLAIN_ATTACK
from rpglab.engine import PLAIN_ATTACK
from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, inner_size, new_axes
from rpglab.plots.drawing.cells import MAX_SIDE
from rpglab.plots.drawing.scales import ROUND_STEPS
from rpglab.plots.drawing.spots import Spot, leave_spots
from rpglab.plots.drawing.table import require_table
from rpglab.plots.grids import heat_map
from rpglab.text import brief

_MARK_COLOUR = "#e69f00"
_MOST_ROWS_IN_USUAL_HEIGHT = 40
# In points.
_TIGHT_ROW = 14
# One build's levels have a key, and this many moves in it. The least of the rest are drawn as one.
_MOST_MOVES = 9
_MOST_BARS = 60
_OTHER_MOVES = "Other moves"
# Several builds' bars name their own parts, which then need only differ from their neighbours.
_PART_COLOURS = ("#8fc7e8", "#f3c56b", "#8fd4bd", "#e3a9c4")
_PLAIN_COLOUR = "#cfd3d9"


def _tall_axes(frame: pd.DataFrame) -> Axes:
    """A heat map of the usual height would run the names of so many encounters into each other."""
    names = frame["encounter"].map(str).unique()
    width = min(36 * frame["level"].nunique(), 760) + max(map(style.text_width, names)) + 130
    return new_axes(max(width, 480) / 72, (_TIGHT_ROW * min(len(names), MAX_SIDE) + 60) / 72)


def encounters(
    frame: pd.DataFrame,
    *,
    value: str = "win",
    safe: float = SAFE_WIN,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Plot each encounter against the party's level, with a frame around the first level at which it is safe.

    Args:
        frame: What `rpglab.encounter_table` gives.
        value: The column that colours the cells, such as `fights_to_level` or `falls`.
        safe: The chance to win from which a level counts as safe.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading in place of the name of `value`.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` is no such table, or `safe` is not a chance.

    Example:
        >>> import rpglab
        >>> table = rpglab.encounter_table(rpglab.load("classic-rpg"), "troll_bridge", levels=[1, 30], runs=10)
        >>> [text.get_text() for text in rpglab.plots.encounters(table).texts]
        ['0%', '100%']
    """
    require_table(frame, ("encounter", "level", "win"), "encounter_table")
    if not (is_number(safe) and 0 < safe <= 1):
        raise Error(f"`safe` is a chance above 0 and up to 1, such as 0.9, not {glimpse(safe)}.")
    titles = frame.attrs.get("titles", {})
    named = frame["encounter"].map(lambda name: titles.get(name, name))
    shown = frame.assign(encounter=named) if named.nunique() == frame["encounter"].nunique() else frame
    is_share = value in ("win", "lose", "draw", "unresolved", "health_left")
    if ax is None and shown["encounter"].nunique() > _MOST_ROWS_IN_USUAL_HEIGHT:
        ax = _tall_axes(shown)
    ax = heat_map(shown, x="level", y="encounter", value=value, ax=ax, percent=is_share, title=title)
    rows = list(dict.fromkeys(shown["encounter"].map(str)))
    levels = sorted(shown["level"].unique())
    for name, level in first_safe_levels(shown, safe).items():
        corner = (levels.index(level) - 0.5, rows.index(name) - 0.5)
        ax.add_patch(
            Rectangle(corner, 1, 1, fill=False, edgecolor=_MARK_COLOUR, linewidth=2.4, clip_on=False)
        )
    ax.set_ylabel("")
    ax.set_xlabel(f"{ax.get_xlabel()}. Framed: the first with a {100 * safe:g}% win", **style.literal())
    return ax


def _are_plain(frame: pd.DataFrame) -> pd.Series:
    """The rows of the plain attack."""
    are_renamed = frame["move"] == OTHER_PLAIN_ATTACK
    return are_renamed if are_renamed.any() else frame["move"] == PLAIN_ATTACK


def _part_text(damage: float, total: float) -> str:
    return f"{brief(damage)} of the day's {brief(total)}"


def _levels_of_one_build(ax: Axes, frame: pd.DataFrame) -> None:
    damage = frame.pivot_table(index="level", columns="name", values="damage", aggfunc="sum", sort=False)
    damage = damage.fillna(0).sort_index()
    plain = list(dict.fromkeys(frame.loc[_are_plain(frame), "name"]))
    others = [name for name in damage.columns if name not in plain and damage[name].any()]
    largest = set(others)
    if len(others) > _MOST_MOVES + 1:  # One move alone is never called "other moves".
        largest = set(damage[others].sum().nlargest(_MOST_MOVES).index)
    named = [str(name) for name in others if name in largest]
    parts = {name: damage[name] for name in (*plain, *named)}
    colours = [_PLAIN_COLOUR for _ in plain] + [look.colour for look in style.looks(named).values()]
    if len(largest) < len(others):
        parts[_OTHER_MOVES] = damage[[name for name in others if name not in largest]].sum(axis=1)
        colours.append("#5f6670")
    floor = np.zeros(len(damage))
    totals = damage.sum(axis=1)
    spots = []
    for (move, heights), colour in zip(parts.items(), colours, strict=True):
        ax.bar(damage.index, heights, 0.82, floor, color=colour, edgecolor="white", linewidth=0.4)
        for level, bottom, height, total in zip(damage.index, floor, heights, totals, strict=True):
            if height:
                edges = (level - 0.41, level + 0.41), (bottom, bottom + height)
                spots.append(Spot(str(move), f"Level {level}", _part_text(height, total), *edges))
        floor = floor + heights.to_numpy()
    leave_spots(ax, lambda: spots)
    ax.set_ylim(0, 1.05 * floor.max() or 1)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=ROUND_STEPS))
    key = [(Patch(color=colour), str(name)) for name, colour in zip(parts, colours, strict=True)]
    style.literal_legend(ax, key[::-1], loc="center left", bbox_to_anchor=(1, 0.5))


def _name_part(ax: Axes, name: str, left: float, width: float, row: int, points_per_unit: float) -> None:
    """Writes a move's name in its part of a bar, on two lines if need be. Too narrow a part stays bare."""
    room = width * points_per_unit - 3
    words = name.split()
    middle = ceil(len(words) / 2)
    on_two_lines = f"{' '.join(words[:middle])}\n{' '.join(words[middle:])}".strip()
    size = style.TEXT_SIZE - 1.5
    fitting = [text for text in (name, on_two_lines) if style.text_width(text, size=size) <= room]
    if fitting:
        look = style.literal(size, colour=style.DARK_INK)
        look.update(ha="center", va="center", linespacing=0.95, in_layout=False)
        ax.text(left + width / 2, row, fitting[0], **look)


def _bars_of_builds(ax: Axes, frame: pd.DataFrame) -> None:
    bars = frame["build"].astype(str)
    if frame.groupby("build")["level"].nunique().max() > 1:
        bars = bars + ", level " + frame["level"].astype(str)
    totals = frame.groupby(bars, sort=False)["damage"].sum().sort_values(ascending=False, kind="stable")
    ax.set_yticks(range(len(totals)), list(totals.index), **style.literal())
    ax.set(xlim=(0, 1.08 * totals.max() or 1), ylim=(len(totals) - 0.5, -0.5))
    points_per_unit = inner_size(ax)[0] / ax.get_xlim()[1]
    are_plain = _are_plain(frame)
    spots: list[Spot] = []
    leave_spots(ax, lambda: spots)
    for row, (bar, total) in enumerate(totals.items()):
        parts = frame[bars == bar]
        left = 0.0
        entries = zip(parts["name"], parts["damage"], are_plain[bars == bar], strict=True)
        for place, (name, damage, is_plain) in enumerate(entries):
            colour = _PLAIN_COLOUR if is_plain else _PART_COLOURS[(place - 1) % len(_PART_COLOURS)]
            ax.barh(row, damage, 0.82, left, color=colour, edgecolor="white", linewidth=0.6)
            _name_part(ax, str(name), left, damage, row, points_per_unit)
            edges = (left, left + damage), (row - 0.41, row + 0.41)
            spots.append(Spot(str(bar), str(name), _part_text(damage, total), *edges))
            left += damage
        rounded = round(total, 1) if total < 100 else round(total)
        ax.text(total, row, f" {brief(rounded)}", va="center", **style.literal())


def day(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot a day's damage, stacked by move. Grey is the plain attack.

    One build gets a column for each of its levels, and a key. Several builds get a bar each, the longest first, with
    each move named where it has room.

    Args:
        frame: What `rpglab.day` gives.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default it is a lone build's name.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` is no such table, or has too many bars to read.

    Example:
        >>> import rpglab
        >>> fighter = rpglab.load("srd51").build("fighter 5", sample=True)
        >>> ax = rpglab.plots.day(rpglab.day(fighter, levels=range(1, 6)))
        >>> [text.get_text() for text in ax.get_legend().get_texts()]
        ['Action Surge', 'Attack']
    """
    require_table(frame, ("build", "level", "move", "name", "damage"), "day")
    count = len(frame[["build", "level"]].drop_duplicates())
    if frame["build"].nunique() == 1 and count > 1:
        ax = new_axes(7.5, 3.8) if ax is None else given_axes(ax)
        style.dress(ax, x="Level", y="Damage over the day", title=title or str(frame["build"].iloc[0]))
        _levels_of_one_build(ax, frame)
        return ax
    if count > _MOST_BARS:
        raise Error(
            f"This table has {count:,} builds and levels, too many for a bar each. Take one build, or one level."
        )
    ax = new_axes(8.5, 1.0 + 0.4 * count) if ax is None else given_axes(ax)
    style.dress(ax, x="Damage over the day", title=title or "")
    ax.grid(visible=False)
    _bars_of_builds(ax, frame)
    return ax
