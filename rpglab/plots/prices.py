"""What cards and items cost against what they are worth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import NDArray

from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.drawing.canvas import given_axes, new_axes, new_figure
from rpglab.plots.drawing.captions import CAPTION_SIZE, marker_boxes, name_points, settle
from rpglab.plots.drawing.table import all_whole
from rpglab.text import counted, number_text

_COLUMNS = ("card", "cost", "worth", "fair_cost", "underpriced", "overpriced")
_LOOKS = {
    "Fair": style.Look("#555555", "o", style.MARKER_SIZE, hollow=True),
    "Underpriced": style.Look("#0072b2", "v", style.MARKER_SIZE * 1.4, hollow=False),
    "Overpriced": style.Look("#d55e00", "^", style.MARKER_SIZE * 1.4, hollow=False),
    "No verdict": style.Look("#999999", "s", style.MARKER_SIZE, hollow=True),
}
_ITEM_COLUMNS = ("item", "price", "stat", "gain", "fair_price", "verdict", "group")
_MOST_PANELS = 6
# In a group with more items, only those that are mispriced are named.
_MOST_NAMED = 25


def _checked_table(
    frame: pd.DataFrame, columns: Sequence[str], numbers: Sequence[str], call: str
) -> pd.DataFrame:
    table = frame if columns[0] in frame.columns else frame.reset_index()
    if missing := [name for name in columns if name not in table.columns]:
        raise Error(f"The frame has no column `{missing[0]}`. `rpglab.{call}` makes one that has.")
    for name in numbers:
        if len(table) and not pd.api.types.is_numeric_dtype(table[name]):
            raise Error(f"The frame's column `{name}` holds something other than numbers.")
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


def _mark(ax: Axes, worths: pd.Series, costs: pd.Series, verdicts: NDArray[Any]) -> dict[str, style.Look]:
    """Draws each point as its verdict looks, and returns the looks that were used."""
    looks = {verdict: look for verdict, look in _LOOKS.items() if verdict in verdicts}
    for verdict, look in looks.items():
        ax.plot(worths[verdicts == verdict], costs[verdicts == verdict], linestyle="", **look.marks)
    return looks


def _key(owner: Axes | Figure, looks: Mapping[str, style.Look], **place: Any) -> Legend:
    key = style.legend(owner, looks, **place)
    for handle in key.get_lines():
        handle.set_linestyle("")
    return key


def _draw_fair_line(ax: Axes, worths: pd.Series, costs: pd.Series) -> None:
    ax.plot(worths, costs, color=style.NEUTRAL, linewidth=1, linestyle="--", zorder=1)


def _card_prices(frame: pd.DataFrame, ax: Axes | None, title: str | None) -> Axes:
    table = _checked_table(frame, _COLUMNS, ("cost", "worth", "fair_cost"), "price_traits(deck)")
    if table["worth"].isna().all():
        raise Error("The frame has no card with a worth, so there is nothing to plot. Check any filter.")
    unpriced = int(table["worth"].isna().sum())
    table = table.dropna(subset="worth")
    ax = new_axes(8.5, 5.6) if ax is None else given_axes(ax)
    style.dress(ax, x="Worth: change in the chance of success", y="Cost in points", title=title or "")
    ends = table.sort_values("worth").iloc[[0, -1]]
    _draw_fair_line(ax, ends["worth"], ends["fair_cost"])
    verdicts = np.select([table["underpriced"], table["overpriced"]], ["Underpriced", "Overpriced"], "Fair")
    looks = _mark(ax, table["worth"], table["cost"], verdicts)
    ax.margins(0.1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_locator(MaxNLocator(integer=all_whole(table["cost"].to_numpy(dtype=float))))
    key = _key(ax, looks, loc="upper left")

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


def _item_verdicts(table: pd.DataFrame) -> NDArray[Any]:
    verdicts = table["verdict"].str.capitalize()
    return verdicts.where(verdicts.isin(list(_LOOKS)), "No verdict").to_numpy()


def _draw_group(ax: Axes, group: pd.DataFrame, labels: Mapping[str, str]) -> dict[str, style.Look]:
    """Prices span several powers of ten, and are judged by ratio, so their axis is logarithmic."""
    stat = group["stat"].iloc[0]
    style.dress(ax, x=f"Gain in {labels.get(stat, stat)}", y="Price")
    ax.set_title(str(group["group"].iloc[0]), loc="left", **style.literal())
    ax.set_yscale("log")
    is_wide = group["price"].max() > 300 * group["price"].min()
    ax.yaxis.set_major_locator(LogLocator(subs=(1,) if is_wide else (1, 2, 5)))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda price, _: number_text(price)))
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.tick_params(axis="y", which="minor", length=0)
    by_gain = group.dropna(subset="fair_price").sort_values("gain")
    _draw_fair_line(ax, by_gain["gain"], by_gain["fair_price"])
    looks = _mark(ax, group["gain"], group["price"], _item_verdicts(group))
    ax.margins(0.12)
    return looks


def _name_items(ax: Axes, group: pd.DataFrame, names: Mapping[str, str], key: Legend) -> None:
    is_mispriced = group["verdict"].isin(["underpriced", "overpriced"])
    ordered = pd.concat([group[is_mispriced], group[~is_mispriced]])
    spots = _names_by_spot(ordered.rename(columns={"item": "card", "gain": "worth", "price": "cost"}), names)
    points = np.array(list(spots))
    named = len(spots) if len(group) <= _MOST_NAMED else len(group[is_mispriced].groupby(["gain", "price"]))
    # The points that get no name must not be covered by one either.
    others = marker_boxes(ax, points[named:])
    captions = list(map(_caption, spots.values()))[:named]
    name_points(ax, points[:named], captions, [key.get_window_extent(), *others])


def _item_prices(frame: pd.DataFrame, ax: Axes | None, title: str | None) -> Axes:
    table = _checked_table(frame, _ITEM_COLUMNS, ("price", "gain", "fair_price"), "price_items(rules)")
    priced = table[(table["gain"] > 0) & (table["price"] > 0)]
    groups = [group for _, group in priced.groupby("group", sort=False)]
    if not groups:
        raise Error(
            "The frame has no item with a gain and a price, so there is nothing to plot. Check any filter."
        )
    groups = sorted(groups, key=len, reverse=True)[: _MOST_PANELS if ax is None else 1]
    if ax is None:
        across = min(len(groups), 2)
        down = ceil(len(groups) / across)
        figure = new_figure(*((8.5, 5.6) if len(groups) == 1 else (11, 0.6 + 3.8 * down)))
        panels = [figure.add_subplot(down, across, number + 1) for number in range(len(groups))]
    else:
        panels = [given_axes(ax)]
    labels = frame.attrs.get("labels", {})
    used = [_draw_group(panel, group, labels) for panel, group in zip(panels, groups, strict=True)]
    looks = {verdict: look for verdict, look in _LOOKS.items() if any(verdict in each for each in used)}

    notes = ["Dashed: the fair price."] if any(group["fair_price"].notna().any() for group in groups) else []
    unseen = {
        "in smaller groups": len(priced) - sum(map(len, groups)),
        "with no gain or price": len(table) - len(priced),
    }
    notes += [f"Not shown: {counted(count, 'item')} {why}." for why, count in unseen.items() if count]
    if ax is None:
        key = _key(figure, looks, loc="outside upper right", ncols=len(looks))
        figure.supxlabel(" ".join(notes), x=0.99, ha="right", **style.literal(CAPTION_SIZE))
        if title:
            figure.suptitle(title, x=0.01, ha="left", **style.literal(style.TITLE_SIZE, bold=True))
    else:
        key = _key(ax, looks, loc="lower right")
        ax.set_title("\n".join(notes), loc="right", **style.literal(CAPTION_SIZE))
        if title:
            ax.set_title(title, loc="left", **style.literal(style.TITLE_SIZE, bold=True))
    settle(panels[0])
    for panel, group in zip(panels, groups, strict=True):
        _name_items(panel, group, frame.attrs.get("names", {}), key)
    return panels[0]


def prices(frame: pd.DataFrame, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Plot each card's cost against its worth, or each item's price against its gain, beside a dashed fair line.

    Cards below the line are bargains. Cards at one spot share a label, and in a crowd the mispriced are named
    first. A note counts the points with no room for a name, and the cards that have no worth to show.

    Items get a panel for each of their six largest groups, or on `ax` the largest alone. To see another, filter the
    frame by `group`.

    Args:
        frame: What `rpglab.price_traits` or `rpglab.price_items` gives.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        title: A heading. By default there is none.

    Returns:
        The Axes, or the first of the panels. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If `frame` lacks the columns of a table of prices, or nothing in it has a worth.

    Example:
        >>> import rpglab
        >>> ax = rpglab.plots.prices(rpglab.price_traits(rpglab.load("trait-deck")))
        >>> ax.get_ylabel()
        'Cost in points'
    """
    if not isinstance(frame, pd.DataFrame):
        raise Error(
            "Give the DataFrame from `rpglab.price_traits(deck)` or `rpglab.price_items(rules)`, "
            f"not a {type(frame).__name__}."
        )
    is_of_items = "item" in (*frame.columns, *frame.index.names)
    return (_item_prices if is_of_items else _card_prices)(frame, ax, title)
