"""Where markers and labels go, so that curves which coincide can all be seen. No data point moves."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, isnan

import numpy as np

from rpglab.plots.drawing.table import CurveTable, FloatArray

_MOST_STOPS = 25  # more markers than this along one line would touch


def marker_spots(table: CurveTable, *, clearance: float, gap: int, room: float) -> list[tuple[int, int]]:
    """The (row, column) of each point to mark. Curves closer than `clearance` take turns.

    A curve that is on its own gets a marker at every `gap`th stop. `room` is how many fit side by side.
    """
    spots = []
    last = [-gap] * len(table.names)  # For each curve, the stop at which it was last marked.
    stops = max(1, int(min(room, _MOST_STOPS)))
    stride = ceil(len(table.x) / stops)
    # From the right, where curves have usually spread out and the eye looks for their names.
    for stop, column in enumerate(range(len(table.x) - 1, -1, -stride)):
        heights = table.y[:, column].tolist()
        taken: list[float] = []
        # The curve that has waited longest goes first.
        for row in sorted(range(len(last)), key=last.__getitem__):
            y = heights[row]
            is_due = stop - last[row] >= gap and not isnan(y)
            if is_due and all(abs(y - other) >= clearance for other in taken):
                taken.append(y)
                last[row] = stop
                spots.append((row, column))
    marked = {row for row, _ in spots}
    for row, given in enumerate(table.given):
        drawn = np.concatenate([[False], ~np.isnan(table.y[row, given]), [False]])
        columns = np.flatnonzero(given)
        before, here, after = drawn[:-2], drawn[1:-1], drawn[2:]
        # A point with no line on either side would not show at all without its marker.
        spots += [(row, column) for column in columns[here & ~before & ~after].tolist()]
        if row not in marked and here.any():  # too short to meet a stop, or crowded out
            spots.append((row, int(columns[here][-1])))
    return list(dict.fromkeys(spots))


def shared_stretches(table: CurveTable) -> list[FloatArray]:
    """The runs of points along which two or more curves coincide."""
    same = table.y[:, None] == table.y[None]
    # For each curve, each earlier curve and each step along x: whether they agree at both ends of the step.
    together = (same[..., :-1] & same[..., 1:]) & np.tri(len(table.y), k=-1, dtype=bool)[..., None]
    runs = []
    # Each stretch is taken once, from the second of the curves on it.
    for row, shared in enumerate(together.sum(axis=1) == 1):
        edges = np.flatnonzero(np.diff(np.concatenate([[0], shared, [0]])))
        for start, end in edges.reshape(-1, 2):
            runs.append(np.column_stack([table.x[start : end + 1], table.y[row, start : end + 1]]))
    return runs


def endings(table: CurveTable) -> dict[float, list[int]]:
    """The rows that reach the last column, grouped by their value there, lowest first."""
    groups: dict[float, list[int]] = {}
    for row in np.flatnonzero(~np.isnan(table.y[:, -1])).tolist():
        groups.setdefault(float(table.y[row, -1]), []).append(row)
    return dict(sorted(groups.items()))


def spread(wanted: Sequence[float], heights: Sequence[float], low: float, high: float) -> list[float]:
    """Centres for blocks of these heights, near the ascending `wanted` ones, in order and not overlapping."""
    packed = np.cumsum(heights) - np.asarray(heights) / 2
    # Each block wants some lift above the tightly packed stack. Neighbours that clash share their mean.
    pools: list[list[float]] = []
    for lift in (wanted - packed).tolist():
        pools.append([lift])
        while len(pools) > 1 and sum(pools[-2]) / len(pools[-2]) > sum(pools[-1]) / len(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    lifts = [max(low, min(sum(pool) / len(pool), high - sum(heights))) for pool in pools for _ in pool]
    return [float(centre) for centre in packed + lifts]
