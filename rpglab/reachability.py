"""What can be reached in a graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

V = TypeVar("V", bound=Hashable)


def reachable(starts: Iterable[V], neighbours: Callable[[V], Iterable[V]]) -> set[V]:
    """The starts, and all that their neighbours lead to. `neighbours` is asked once about each, depth first."""
    reached: set[V] = set()
    waiting = list(starts)
    while waiting:
        vertex = waiting.pop()
        if vertex not in reached:
            reached.add(vertex)
            waiting.extend(neighbours(vertex))
    return reached
