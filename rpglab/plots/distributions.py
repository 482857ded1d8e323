"""The odds of several rolls, laid over one another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rpglab.arguments import require_flag
from rpglab.errors import Error
from rpglab.formula.roll import Rolls, named_rolls
from rpglab.plots import style
from rpglab.plots.chances import chance_lines
from rpglab.plots.table import CurveTable, FloatArray, label, tables, whole
from rpglab.text import number_text

_ROUNDING = 1e-6
_TAIL = 1e-4
_WIDE = 50
_MOST_PLACES = 300_000
_MARKERS = 60


def distributions(
    rolls: pd.DataFrame | Rolls, *, ax: Axes | None = None, at_least: bool = False, title: str | None = None
) -> Axes:
    """Plot the chance of each outcome, or of at least that outcome, with a line for each roll.

    `rolls` is a list or dict of Distributions or texts, or a long DataFrame with the columns `roll`,
    `outcome` and `probability`. A wide plot leaves out the tails that come up less than once in 10,000 rolls.
    """
    require_flag("at_least", at_least)
    if isinstance(rolls, pd.DataFrame):
        frame = rolls
    else:
        frame = pd.concat([odds.to_frame().assign(roll=name) for name, odds in named_rolls(rolls).items()])
        frame.attrs["labels"] = {"outcome": "Result"}
    (table,) = tables(frame, ["probability"], by="roll", x="outcome", lone=True)
    table = _filled(_checked(table), shared=at_least)
    chances = np.nan_to_num(table.y)
    upper = np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    shown = (upper >= _TAIL) & (np.cumsum(chances, axis=1) >= _TAIL) if len(table.x) > _WIDE else chances > 0
    first, last = np.flatnonzero(shown.any(axis=0))[[0, -1]]
    part = slice(first, last + 1)
    table = CurveTable(
        table.names, table.x[part], (upper if at_least else table.y)[:, part], table.given[:, part]
    )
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


def _checked(table: CurveTable) -> CurveTable:
    for name, row in zip(table.names, np.nan_to_num(table.y), strict=True):
        if row.min() < 0 or abs(row.sum() - 1) > _ROUNDING:
            raise Error(
                f"The probabilities{f' of `{name}`' if name else ''} add up to {number_text(row.sum())}. "
                "Give a row for every outcome, with chances from 0 to 1 that add up to 1."
            )
    return table


def _places(outcomes: FloatArray) -> FloatArray:
    """Whole outcomes, with the places between them that their own step reaches."""
    if len(outcomes) < 2 or not whole(outcomes) or np.abs(outcomes).max() > 2**53:
        return outcomes
    step = np.gcd.reduce(np.diff(outcomes).astype(np.int64))
    if (outcomes[-1] - outcomes[0]) / step > _MOST_PLACES:
        return outcomes
    return np.arange(outcomes[0], outcomes[-1] + 1, step)


def _filled(table: CurveTable, *, shared: bool) -> CurveTable:
    """A zero for each impossible outcome, so that a line across a gap claims no chance there."""
    places = [_places(table.x if shared else table.x[given]) for given in table.given]
    x = np.unique(np.concatenate(places))
    given = np.array([np.isin(x, own) for own in places])
    y = np.zeros(given.shape)
    y[:, np.searchsorted(x, table.x)] = np.nan_to_num(table.y)
    return replace(table, x=x, y=np.where(given, y, np.nan), given=given)
