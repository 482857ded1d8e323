"""The odds of several rolls, laid over one another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rpglab.arguments import require_flag
from rpglab.errors import Error
from rpglab.formula.roll import Rolls, named_rolls
from rpglab.plots.chances import chance_lines
from rpglab.plots.drawing import style
from rpglab.plots.drawing.table import CurveTable, FloatArray, all_whole, curve_tables, label
from rpglab.text import number_text

_ROUNDING = 1e-6  # How far from 1 a roll's chances may add up.
_TAIL = 1e-4  # The chance below which a wide plot leaves out a tail.
_WIDE = 50  # A plot with more outcomes than this is wide.
_MOST_PLACES = 300_000
_MARKERS = 60  # Markers are spaced out further for each time this many outcomes.


def distributions(
    rolls: pd.DataFrame | Rolls, *, ax: Axes | None = None, at_least: bool = False, title: str | None = None
) -> Axes:
    """Plot the chance of each outcome, with a line for each roll.

    Past 50 outcomes, the tails that come up less than once in 10,000 rolls are left out.

    Args:
        rolls: One roll, or a list or dict of them, each a text, a number or a Distribution. A dict's keys name
            the lines. A long DataFrame with the columns `roll`, `outcome` and `probability` works too.
        ax: The matplotlib Axes to draw on. Without it, a new figure is made.
        at_least: True to draw the chance of each outcome or more.
        title: A heading. By default there is none.

    Returns:
        The Axes. Save the picture with `ax.figure.savefig("name.png")`.

    Raises:
        Error: If there are no rolls, one cannot be read, or a DataFrame lacks a column or has a roll whose
            chances do not add up to 1.

    Example:
        >>> import rpglab
        >>> ax = rpglab.plots.distributions({"Dagger": "1d4", "Darts": "2d2"}, at_least=True)
        >>> ax.lines[0].get_ydata().tolist()
        [1.0, 0.75, 0.5, 0.25]
    """
    require_flag("at_least", at_least)
    if isinstance(rolls, pd.DataFrame):
        frame = rolls
    else:
        frame = pd.concat([odds.to_frame().assign(roll=name) for name, odds in named_rolls(rolls).items()])
        frame.attrs["labels"] = {"outcome": "Result"}
    (table,) = curve_tables(frame, ["probability"], by="roll", x="outcome", allow_unnamed=True)
    _check_totals(table)
    table = _visible_part(_fill_gaps(table, shared=at_least), at_least=at_least)
    return chance_lines(
        ax,
        table,
        style.looks(table.names),
        x=label(frame, "outcome"),
        y="Chance of at least this" if at_least else "Chance",
        title=title or "",
        up_to_certain=at_least,
        marker_gap=1 + len(table.x) // _MARKERS,
    )


def _check_totals(table: CurveTable) -> None:
    for name, row in zip(table.names, np.nan_to_num(table.y), strict=True):
        if row.min() < 0 or abs(row.sum() - 1) > _ROUNDING:
            raise Error(
                f"The probabilities{f' of `{name}`' if name else ''} add up to {number_text(row.sum())}. "
                "Give a row for every outcome, with chances from 0 to 1 that add up to 1."
            )


def _visible_part(table: CurveTable, *, at_least: bool) -> CurveTable:
    """The heights to draw, from the first outcome that is worth showing to the last."""
    chances = np.nan_to_num(table.y)
    or_more = np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    if len(table.x) > _WIDE:
        or_less = np.cumsum(chances, axis=1)
        shown = (or_more >= _TAIL) & (or_less >= _TAIL)
    else:
        shown = chances > 0
    first, last = np.flatnonzero(shown.any(axis=0))[[0, -1]]
    part = slice(first, last + 1)
    heights = or_more if at_least else table.y
    return CurveTable(table.names, table.x[part], heights[:, part], table.given[:, part])


def _places(outcomes: FloatArray) -> FloatArray:
    """Whole outcomes, with the places between them that their own step reaches."""
    if len(outcomes) < 2 or not all_whole(outcomes) or np.abs(outcomes).max() > 2**53:
        return outcomes
    step = np.gcd.reduce(np.diff(outcomes).astype(np.int64))
    if (outcomes[-1] - outcomes[0]) / step > _MOST_PLACES:
        return outcomes
    return np.arange(outcomes[0], outcomes[-1] + 1, step)


def _fill_gaps(table: CurveTable, *, shared: bool) -> CurveTable:
    """A zero for each impossible outcome, so that a line across a gap claims no chance there."""
    places = [_places(table.x if shared else table.x[given]) for given in table.given]
    x = np.unique(np.concatenate(places))
    given = np.array([np.isin(x, own) for own in places])
    y = np.zeros(given.shape)
    y[:, np.searchsorted(x, table.x)] = np.nan_to_num(table.y)
    return replace(table, x=x, y=np.where(given, y, np.nan), given=given)
