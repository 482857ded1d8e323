"""Round limits and ticks for curves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, StrMethodFormatter

from rpglab.plots.drawing.table import CurveTable, all_whole

ROUND_STEPS = [1, 2, 5, 10]


@dataclass(frozen=True)
class Scales:
    """The limits of a panel. Setting them is slow, so a caller can first compare them with the last."""

    left: float
    right: float
    is_x_whole: bool
    low: float
    high: float
    is_y_whole: bool
    most_steps: int

    @classmethod
    def around(
        cls, tables: Sequence[CurveTable], *, held_by: Axes | None = None, most_steps: int = 6
    ) -> Scales:
        """Scales that take in zero and the tables, and what is on `held_by` or an Axes that shares its scales."""
        xs = [table.x for table in tables]
        ys = [np.zeros(1), *(table.y.ravel() for table in tables)]
        if held_by is not None:
            xs += [each.dataLim.intervalx for each in held_by.get_shared_x_axes().get_siblings(held_by)]
            ys += [each.dataLim.intervaly for each in held_by.get_shared_y_axes().get_siblings(held_by)]
        x, y = np.concatenate(xs), np.concatenate(ys)
        x, y = x[np.isfinite(x)], y[np.isfinite(y)]
        top = y.max() if y.any() else 1
        ticks = MaxNLocator(most_steps, steps=ROUND_STEPS, integer=all_whole(y)).tick_values(y.min(), top)
        # Round limits hold still through small edits. Half steps waste less of the panel than whole ones.
        half = (ticks[1] - ticks[0]) / 2
        low = ticks[0] + half if ticks[0] + half <= y.min() else ticks[0]
        high = ticks[-1] - half if ticks[-1] - half >= top else ticks[-1]
        return cls(x.min(), x.max(), all_whole(x), low, high, all_whole(np.asarray(ticks)), most_steps)

    def apply(self, ax: Axes) -> None:
        low, high = self.low, self.high
        ax.update_datalim([(self.left, low), (self.right, high)])
        ax.set_xlim(_with_padding(self.left, self.right))
        ax.set_ylim(_with_padding(low, high))
        ax.xaxis.set_major_locator(
            MaxNLocator("auto", steps=ROUND_STEPS, integer=self.is_x_whole, min_n_ticks=1)
        )
        ax.yaxis.set_major_locator(
            MaxNLocator(self.most_steps + 1, steps=ROUND_STEPS, integer=self.is_y_whole)
        )
        is_large = max(-low, high) >= 1e5
        ax.yaxis.set_major_formatter(EngFormatter(sep="") if is_large else StrMethodFormatter("{x:,.6g}"))


def _with_padding(low: float, high: float) -> tuple[float, float]:
    pad = 0.03 * (high - low) or 0.5
    return low - pad, high + pad
