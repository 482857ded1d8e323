"""What cards cost against what they are worth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes
from rpglab.plots.drawing.captions import CAPTION_SIZE, name_points, settle
from rpglab.plots.drawing.table import all_whole

_COLUMNS = ("card", "cost", "worth", "fair_cost", "underpriced", "overpriced")
_LOOKS = {
    "Fair": style.Look("#555555", "o", style.MARKER_SIZE, hollow=True),
    "Underpriced": style.Look("#0072b2", "v", style.MARKER_SIZE * 1.4, hollow=False),
    "Overpriced": style.Look("#d55e00", "^", style.MARKER_SIZE * 1.4, hollow=False),
}


def _checked_table(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise Error(f"Give the DataFrame from `rpglab.price_traits(deck)`, not a {type(frame).__name__}.")
    table = frame if "card" in frame.columns else frame.reset_index()
    if missing := [name for name in _COLUMNS if name not in table.columns]:
        raise Error(
            f"The frame has no column `{missing[0]}`. `rpglab.price_traits(deck)` makes one that has."
        )
    for name in ("cost", "worth", "fair_cost"):
        if len(table) and not pd.api.types.is_numeric_dtype(table[name]):
            raise Error(f"The frame's column `{name}` holds something other than numbers.")
    if table["worth"].isna().all():
        raise Error("The frame has no card with a worth, so there is nothing to plot. Check any filter.")
    return table


def _names_by_spot(table: pd.DataFrame, names: Mapping[str, str]) -> dict[tuple[float, float], list[str]]:
    """The display names of the cards at each worth and cost, in the order of the rows. A rank is `Fencing 2`."""
    spots: dict[tuple[float, float], list[str]] = {}
    rows = table.to_dict("records")
    ranked = {row["card"] for row in rows if row.get("rank", 1) > 1}
    for row in rows:
        card = row["card"]
        name = str(names.get(card, card))
        spot = round(row["worth"], 9), row["cost"]
        spots.setdefault(spot, []).append(f"{name} {row['rank']}" if card in ranked else name)
    return spots


def _caption(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more"


def prices(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot each card's cost against its worth, beside a dashed line of fair costs.

    Cards below the line are bargains. Cards at one spot share a label, and in a crowd the mispriced are named
    first. A note counts the points with no room for a name, and the cards that have no worth to show.

    Args:
        frame: What `rpglab.price_traits` gives.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default there is none.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` lacks the columns of a table of prices, or no card in it has a worth.

    Example:
        >>> import rpglab
        >>> ax = rpglab.plots.prices(rpglab.price_traits(rpglab.load("trait-deck")))
        >>> ax.get_ylabel()
        'Cost in points'
    """
    table = _checked_table(frame)
    unpriced = int(table["worth"].isna().sum())
    table = table.dropna(subset="worth")
    ax = new_axes(8.5, 5.6) if ax is None else given_axes(ax)
    style.dress(ax, x="Worth: change in the chance of success", y="Cost in points", title=title or "")
    ends = table.sort_values("worth").iloc[[0, -1]]
    ax.plot(ends["worth"], ends["fair_cost"], color=style.NEUTRAL, linewidth=1, linestyle="--", zorder=1)
    verdicts = np.select([table["underpriced"], table["overpriced"]], ["Underpriced", "Overpriced"], "Fair")
    looks = {verdict: look for verdict, look in _LOOKS.items() if verdict in verdicts}
    for verdict, look in looks.items():
        part = table[verdicts == verdict]
        ax.plot(part["worth"], part["cost"], linestyle="", **look.marks)
    ax.margins(0.1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_locator(MaxNLocator(integer=all_whole(table["cost"].to_numpy(dtype=float))))
    key = style.legend(ax, looks, loc="upper left")
    for handle in key.get_lines():
        handle.set_linestyle("")

    mispriced_first = table.iloc[np.argsort(verdicts == "Fair", kind="stable")]
    spots = _names_by_spot(mispriced_first, frame.attrs.get("names", {}))
    notes = ["Dashed: the fair cost."]
    # The notes take their room before the captions are fitted, and get their last words afterwards.
    ax.set_title(notes[0], loc="right", **style.literal(CAPTION_SIZE))
    settle(ax)
    captions = list(map(_caption, spots.values()))
    unnamed = name_points(ax, np.array(list(spots)), captions, [key.get_window_extent()])
    if unnamed:
        notes.append(f"Points with no room for a name: {unnamed}.")
    if unpriced:
        notes.append(f"{'Ranks' if 'rank' in table else 'Cards'} with no legal hand, not shown: {unpriced}.")
    ax.set_title(" ".join(notes), loc="right", **style.literal(CAPTION_SIZE))
    return ax
