"""The round in which a duel ends, and how."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rpglab.combat.endings import FightOdds, likely_rounds
from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes
from rpglab.plots.drawing.scales import ROUND_STEPS
from rpglab.text import percent_text

_OUTCOMES = ["win", "lose", "draw"]


def rounds(frame: pd.DataFrame | FightOdds, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot the chance that a fight ends in each round, stacked by who wins.

    The key gives each outcome's chance in all. The thin tails, under 0.1% of the endings, are not drawn.

    Args:
        frame: What `rpglab.duel` or `rpglab.encounter` gives, or its `.rounds`.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default there is none.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` is neither. For a matrix of duels, use `heat_map`.

    Example:
        One hit wins, each blow hits half the time, and Ann strikes first.

        >>> import rpglab
        >>> rules = rpglab.load({"combat": {"health": 1, "damage": "chance(50)"}})
        >>> fight = rpglab.duel(rules.build(name="Ann"), rules.build(name="Bob"), first="a")
        >>> ax = rpglab.plots.rounds(fight)
        >>> [text.get_text() for text in ax.get_legend().get_texts()][:2]
        ['Ann wins: 66.7%', 'Bob wins: 33.3%']
    """
    table = frame.rounds if isinstance(frame, FightOdds) else frame
    if not isinstance(table, pd.DataFrame) or table.empty or not set(_OUTCOMES) <= set(table.columns):
        raise Error("Give a duel, as in `plots.rounds(rpglab.duel(a, b))`, or its `.rounds`.")
    if table.index.name != "round":
        raise Error("This table is not indexed by `round`. For a matrix of duels, use `plots.heat_map`.")
    ax = new_axes(7, 3.6) if ax is None else given_axes(ax)
    shown = likely_rounds(table[_OUTCOMES])
    labels = table.attrs.get("labels", {})
    colours = [*(look.colour for look in style.looks(_OUTCOMES[:2]).values()), style.NEUTRAL]
    bar_width = 0.85 if len(shown) < 60 else 1  # Gaps between many thin bars would look like stripes.
    floor = np.zeros(len(shown))
    key_entries = []
    for outcome, colour in zip(_OUTCOMES, colours, strict=True):
        if outcome != "draw" or table[outcome].any():
            ax.bar(shown.index, shown[outcome], bar_width, floor, color=colour)
            floor = floor + shown[outcome].to_numpy()
            words = f"{labels.get(outcome, outcome)}: {percent_text(table[outcome].sum(), 1)}"
            key_entries.append((Patch(color=colour), words))
    style.dress(ax, x="Round", y="Chance of ending in this round", title=title or "")
    ax.set_ylim(0, 1.05 * floor.max() or 1)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=ROUND_STEPS))
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=ROUND_STEPS))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    style.literal_legend(ax, key_entries)
    return ax
