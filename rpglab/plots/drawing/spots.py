"""What a plot's cells and bars stand for, which their artists do not say. A chart's read-out tells it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes


class Spot(NamedTuple):
    """One cell, or one part of a bar."""

    # The whole name of its row.
    row: str
    # Where it is in the row, such as "Level 3", and what it says there.
    place: str
    text: str
    # Its edges, in the data's units.
    across: tuple[float, float]
    up: tuple[float, float]


_listers: WeakKeyDictionary[Axes, Callable[[], Iterable[Spot]]] = WeakKeyDictionary()


def leave_spots(ax: Axes, lister: Callable[[], Iterable[Spot]]) -> None:
    """Say how to list an Axes' spots. Most plots are never pointed at, so the list is made only on request.

    `lister` must not hold the Axes, which would then never be freed.
    """
    _listers[ax] = lister


def spots_on(ax: Axes) -> list[Spot]:
    """The spots that a plot left, if any."""
    return list(_listers[ax]()) if ax in _listers else []
