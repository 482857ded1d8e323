"""Where markers and labels go, so that curves which coincide can all be seen. No data point moves."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import ceil, isnan

import numpy as np

from rpglab.plots.drawing.table import CurveTable, FloatArray

_MOST_STOPS = 25  # more markers than this along one line would touch
_FEWEST_TO_TANGLE, _MOST_COLOURS = 5, 12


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
        columns = np.flatnonzero(given)
        spots += [(row, column) for column in columns[table.lone_points(row)].tolist()]
        drawn = np.flatnonzero(~np.isnan(table.y[row]))
        if row not in marked and drawn.size:  # too short to meet a stop, or crowded out
            spots.append((row, int(drawn[-1])))
    return list(dict.fromkeys(spots))


def bundles(table: CurveTable, first: int | None = None) -> dict[int, list[int]]:
    """The rows of the curves that are the same throughout, under the first of them. `first` leads them all."""
    rows = sorted(range(len(table.names)), key=lambda row: row != first)
    alike: dict[bytes, list[int]] = {}
    for row in rows:
        # Adding zero makes -0.0 the same bytes as 0.0.
        alike.setdefault((table.points(row) + 0.0).tobytes(), []).append(row)
    return {members[0]: members for members in alike.values()}


def is_tangled(y: FloatArray) -> bool:
    """Whether these different curves are too many, or cross too often, for the eye to follow by colour."""
    if len(y) > _MOST_COLOURS:
        return True
    is_ever_above = (y[:, None] > y[None]).any(axis=2)
    crossing_pairs = (is_ever_above & is_ever_above.T).sum() / 2
    return bool(len(y) >= _FEWEST_TO_TANGLE and crossing_pairs >= len(y))


def shared_stretches(table: CurveTable, rows: Sequence[int]) -> list[tuple[tuple[int, ...], FloatArray]]:
    """The runs of points along which two or more of these curves coincide, each with the rows that are on it."""
    y = table.y[list(rows)]
    same = y[:, None] == y[None]
    # For each two curves and each step along x: whether they agree at both ends of the step.
    together = same[..., :-1] & same[..., 1:]
    stretches = []
    for place in range(len(rows)):
        # Each stretch is taken once, from the first of the curves on it.
        is_first = ~together[place, :place].any(axis=0) & together[place, place + 1 :].any(axis=0)
        steps: dict[tuple[int, ...], list[int]] = {}
        for step in np.flatnonzero(is_first).tolist():
            steps.setdefault(tuple(compress(rows, together[place, :, step])), []).append(step)
        for members, shared in steps.items():
            for run in np.split(shared, np.flatnonzero(np.diff(shared) > 1) + 1):
                part = slice(run[0], run[-1] + 2)
                stretches.append((members, np.column_stack([table.x[part], y[place, part]])))
    return stretches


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
